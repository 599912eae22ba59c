; Accesses in checked mode. The usual one is within bounds, aligned as its field promises, and nothing new to the shadow
; memory. That is settled here, and any other goes to a hook.

define internal i1 @is_plain(ptr %cx, i64 %pointer, i32 %width, i32 %align, i64 %limit_member) alwaysinline {
  %number = call i32 @number_of(i64 %pointer)
  %limit = call i32 @word(ptr %cx, i32 %number, i64 %limit_member)
  %offset = call i32 @offset_of(ptr %cx, i64 %pointer)
  %fits = call i1 @fits(i32 %offset, i32 %width, i32 %limit)
  %promised = call i32 @byte(ptr %cx, i32 %number, i64 $ALIGN)
  %address = trunc i64 %pointer to i32
  %either = or i32 %address, %promised
  %mask = sub i32 %align, 1
  %rest = and i32 %either, %mask
  %is_aligned = icmp eq i32 %rest, 0
  %plain = and i1 %fits, %is_aligned
  ret i1 %plain
}

define internal ptr @read(ptr %cx, i32 %site, i64 %pointer, i32 %width, i32 %align, i32 %reach) #0 {
  %host = call ptr @host(ptr %cx, i64 %pointer)
  %plain = call i1 @is_plain(ptr %cx, i64 %pointer, i32 %width, i32 %align, i64 $READABLE)
  br i1 %plain, label %usual, label %unusual, !prof $LIKELY
usual:
  %done = call i32 @record(ptr %cx, i32 %site, i64 %pointer, i32 %width, i32 %align, i1 false)
  %all = icmp uge i32 %done, %width
  br i1 %all, label %recorded, label %unusual, !prof $LIKELY
recorded:
  ret ptr %host
unusual:
  %skipped = phi i32 [ 0, %0 ], [ %done, %usual ]
  %rest = call i64 @advance(i64 %pointer, i32 %skipped)
  %rest_width = sub i32 %width, %skipped
  %is_whole = icmp eq i32 %skipped, 0
  %rest_align = select i1 %is_whole, i32 %align, i32 1
  %hook = call ptr @hook(ptr %cx, i64 $HOOK_READ)
  %given = call ptr %hook(ptr %cx, i32 %site, i64 %rest, i32 %rest_width, i32 %rest_align, i32 %reach), !tbaa $CHANGING
  %checked = select i1 %is_whole, ptr %given, ptr %host
  ret ptr %checked
}

define internal ptr @write(ptr %cx, i32 %site, i64 %pointer, i32 %width, i32 %align, ptr %floats) #0 {
  %host = call ptr @host(ptr %cx, i64 %pointer)
  %plain = call i1 @is_plain(ptr %cx, i64 %pointer, i32 %width, i32 %align, i64 $WRITABLE)
  %finite = icmp eq ptr %floats, null
  %both = and i1 %plain, %finite
  br i1 %both, label %usual, label %unusual, !prof $LIKELY
usual:
  %done = call i32 @record(ptr %cx, i32 %site, i64 %pointer, i32 %width, i32 %align, i1 true)
  %all = icmp uge i32 %done, %width
  br i1 %all, label %recorded, label %unusual, !prof $LIKELY
recorded:
  ret ptr %host
unusual:
  %skipped = phi i32 [ 0, %0 ], [ %done, %usual ]
  %rest = call i64 @advance(i64 %pointer, i32 %skipped)
  %rest_width = sub i32 %width, %skipped
  %is_whole = icmp eq i32 %skipped, 0
  %rest_align = select i1 %is_whole, i32 %align, i32 1
  %hook = call ptr @hook(ptr %cx, i64 $HOOK_WRITE)
  %given = call ptr %hook(ptr %cx, i32 %site, i64 %rest, i32 %rest_width, i32 %rest_align, ptr %floats), !tbaa $CHANGING
  %checked = select i1 %is_whole, ptr %given, ptr %host
  ret ptr %checked
}

define internal void @report(ptr %cx, i32 %site, i32 %reason) alwaysinline {
  %hook = call ptr @hook(ptr %cx, i64 $HOOK_REPORT)
  call void %hook(ptr %cx, i32 %site, i32 %reason)
  ret void
}

define internal void @service_if(ptr %cx, i32 %site, i1 %condition, i32 %service) alwaysinline {
  br i1 %condition, label %serve, label %done
serve:
  call i64 @service(ptr %cx, i32 %site, i32 %service, i64 0) cold
  br label %done
done:
  ret void
}
