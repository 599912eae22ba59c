; Gives back the results of an operation on $N lanes of floats. Those that are out of the ordinary go to the emulator,
; which reports them and, if they are on their way to half, rounds them as the launch asks.

define internal <$N x float> @judge.$N(ptr %cx, i32 %site, i32 %operation, i1 %to_half, <$N x float> %results,
    <$N x float> %left, <$N x float> %right) #0 {
  %plain_half_at = call ptr @at(ptr %cx, i64 $PLAIN_HALF)
  %plain_half = load i32, ptr %plain_half_at, !tbaa $CONTEXT
  ; The bits of magnitudes are ordered as they are. 2139095040 is infinity, and 8388608 the least normal float.
  %bits = bitcast <$N x float> %results to <$N x i32>
  %all_but_sign = call <$N x i32> @splat.$N(i32 2147483647)
  %magnitudes = and <$N x i32> %bits, %all_but_sign
  %limit = select i1 %to_half, i32 %plain_half, i32 2139095040
  %limits = call <$N x i32> @splat.$N(i32 %limit)
  %large = icmp uge <$N x i32> %magnitudes, %limits
  %ones = call <$N x i32> @splat.$N(i32 1)
  %less_one = sub <$N x i32> %magnitudes, %ones
  %least = select i1 %to_half, i32 0, i32 8388607
  %leasts = call <$N x i32> @splat.$N(i32 %least)
  %small = icmp ult <$N x i32> %less_one, %leasts
  %unusual = or <$N x i1> %large, %small
  %mask = bitcast <$N x i1> %unusual to i$N
  %usual = icmp eq i$N %mask, 0
  br i1 %usual, label %done, label %judge, !prof $LIKELY
done:
  ret <$N x float> %results
judge:
  %judged = call <$N x float> @judge_unusual.$N(ptr %cx, i32 %site, i32 %operation, i1 %to_half,
      <$N x float> %results, <$N x float> %left, <$N x float> %right), !tbaa $CHANGING
  ret <$N x float> %judged
}

define internal <$N x float> @judge_unusual.$N(ptr %cx, i32 %site, i32 %operation, i1 %to_half, <$N x float> %results,
    <$N x float> %left, <$N x float> %right) cold noinline uwtable {
  %results_at = call ptr @at(ptr %cx, i64 $RESULTS)
  store <$N x float> %results, ptr %results_at, align 4
  %left_at = call ptr @at(ptr %cx, i64 $LEFT)
  store <$N x float> %left, ptr %left_at, align 4
  %right_at = call ptr @at(ptr %cx, i64 $RIGHT)
  store <$N x float> %right, ptr %right_at, align 4
  %rounds = zext i1 %to_half to i32
  %hook = call ptr @hook(ptr %cx, i64 $HOOK_ARITHMETIC)
  call void %hook(ptr %cx, i32 %site, i32 %operation, i32 $N, i32 %rounds)
  %judged = load <$N x float>, ptr %results_at, align 4
  ret <$N x float> %judged
}

define internal <$N x i32> @splat.$N(i32 %value) alwaysinline {
  %first = insertelement <$N x i32> zeroinitializer, i32 %value, i32 0
  %all = shufflevector <$N x i32> %first, <$N x i32> zeroinitializer, <$N x i32> zeroinitializer
  ret <$N x i32> %all
}
