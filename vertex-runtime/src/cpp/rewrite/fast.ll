; Accesses in fast mode. One that does not fit never comes back, so a loop of them can be vectorised.

define internal void @refuse(ptr %cx, i32 %site, i64 %pointer, i32 %width, i32 %writes) cold noinline noreturn uwtable {
  %hook = call ptr @hook(ptr %cx, i64 $HOOK_REFUSE)
  call void %hook(ptr %cx, i32 %site, i64 %pointer, i32 %width, i32 %writes)
  unreachable
}

define internal ptr @within(ptr %cx, i32 %site, i64 %pointer, i32 %width, i32 %limit, i32 %writes) alwaysinline {
  %host = call ptr @host(ptr %cx, i64 %pointer)
  %offset = call i32 @offset_of(ptr %cx, i64 %pointer)
  %fits = call i1 @fits(i32 %offset, i32 %width, i32 %limit)
  br i1 %fits, label %done, label %refuse
refuse:
  call void @refuse(ptr %cx, i32 %site, i64 %pointer, i32 %width, i32 %writes)
  unreachable
done:
  ret ptr %host
}

define internal ptr @read(ptr %cx, i32 %site, i64 %pointer, i32 %width, i32 %align, i32 %reach) #0 {
  %number = call i32 @number_of(i64 %pointer)
  %element = call i32 @byte(ptr %cx, i32 %number, i64 $ELEMENT)
  %readable = call i32 @word(ptr %cx, i32 %number, i64 $READABLE)
  %over_readable = call i32 @word(ptr %cx, i32 %number, i64 $OVER_READABLE)
  %wide = icmp ugt i32 %reach, %element
  %limit = select i1 %wide, i32 %over_readable, i32 %readable
  %host = call ptr @within(ptr %cx, i32 %site, i64 %pointer, i32 %width, i32 %limit, i32 0)
  ret ptr %host
}

define internal ptr @write(ptr %cx, i32 %site, i64 %pointer, i32 %width, i32 %align, ptr %floats) #0 {
  %number = call i32 @number_of(i64 %pointer)
  %limit = call i32 @word(ptr %cx, i32 %number, i64 $WRITABLE)
  %host = call ptr @within(ptr %cx, i32 %site, i64 %pointer, i32 %width, i32 %limit, i32 1)
  ret ptr %host
}
