; What every rewritten body is built on. support.rs gives each name in capitals its value.
;
; The tags at the end tell the optimiser that a body's data, the table of regions and the rest of the context never
; overlap. That is what lets it keep an edge's bounds in registers through a loop that stores. A store to the table
; has no tag, since the hooks that are tagged as leaving the table alone do read it.

define internal ptr @at(ptr %base, i64 %offset) alwaysinline {
  %at = getelementptr inbounds i8, ptr %base, i64 %offset
  ret ptr %at
}

define internal ptr @hook(ptr %cx, i64 %offset) alwaysinline {
  %at = call ptr @at(ptr %cx, i64 %offset)
  %hook = load ptr, ptr %at, !tbaa $CONTEXT
  ret ptr %hook
}

define internal void @stop(ptr %cx, i32 %site, i32 %reason) cold noinline noreturn uwtable {
  %hook = call ptr @hook(ptr %cx, i64 $HOOK_STOP)
  call void %hook(ptr %cx, i32 %site, i32 %reason)
  unreachable
}

define internal void @stop_if(ptr %cx, i32 %site, i1 %condition, i32 %reason) alwaysinline {
  br i1 %condition, label %stop, label %done
stop:
  call void @stop(ptr %cx, i32 %site, i32 %reason)
  unreachable
done:
  ret void
}

define internal i64 @service(ptr %cx, i32 %site, i32 %service, i64 %argument) alwaysinline {
  %hook = call ptr @hook(ptr %cx, i64 $HOOK_SERVICE)
  %result = call i64 %hook(ptr %cx, i32 %site, i32 %service, i64 %argument), !tbaa $CHANGING
  ret i64 %result
}

; Pointers and regions.

define internal i32 @number_of(i64 %pointer) alwaysinline {
  %high = lshr i64 %pointer, 32
  %number = trunc i64 %high to i32
  ret i32 %number
}

define internal i64 @pointer(i32 %number, i32 %address) alwaysinline {
  %wide = zext i32 %number to i64
  %high = shl i64 %wide, 32
  %low = zext i32 %address to i64
  %pointer = or i64 %high, %low
  ret i64 %pointer
}

define internal i64 @advance(i64 %pointer, i32 %bytes) alwaysinline {
  %number = call i32 @number_of(i64 %pointer)
  %from = trunc i64 %pointer to i32
  %to = add i32 %from, %bytes
  %moved = call i64 @pointer(i32 %number, i32 %to)
  ret i64 %moved
}

; A member of the region with this number.
define internal ptr @entry(ptr %cx, i32 %number, i64 %member) alwaysinline {
  %within = and i32 %number, $REGION_MASK
  %index = zext i32 %within to i64
  %table = call ptr @at(ptr %cx, i64 $REGIONS)
  %region = getelementptr inbounds [$REGION_BYTES x i8], ptr %table, i64 %index
  %entry = call ptr @at(ptr %region, i64 %member)
  ret ptr %entry
}

define internal i32 @word(ptr %cx, i32 %number, i64 %member) alwaysinline {
  %at = call ptr @entry(ptr %cx, i32 %number, i64 %member)
  %word = load i32, ptr %at, !tbaa $TABLE, !range !{i32 0, i32 16777216}
  ret i32 %word
}

define internal void @set_word(ptr %cx, i32 %number, i64 %member, i32 %word) alwaysinline {
  %at = call ptr @entry(ptr %cx, i32 %number, i64 %member)
  store i32 %word, ptr %at
  ret void
}

define internal i32 @byte(ptr %cx, i32 %number, i64 %member) alwaysinline {
  %at = call ptr @entry(ptr %cx, i32 %number, i64 %member)
  %byte = load i8, ptr %at, !tbaa $TABLE
  %wide = zext i8 %byte to i32
  ret i32 %wide
}

define internal i64 @begin(ptr %cx, i32 %number) alwaysinline {
  %address = call i32 @word(ptr %cx, i32 %number, i64 $ADDRESS)
  %pointer = call i64 @pointer(i32 %number, i32 %address)
  ret i64 %pointer
}

define internal i32 @offset_of(ptr %cx, i64 %pointer) alwaysinline {
  %number = call i32 @number_of(i64 %pointer)
  %start = call i32 @word(ptr %cx, i32 %number, i64 $ADDRESS)
  %address = trunc i64 %pointer to i32
  %offset = sub i32 %address, %start
  ret i32 %offset
}

; Whether so many bytes at an offset lie within the first %limit. Widths and limits are below 2^31. In this form the
; optimiser can work out at which turn of a loop the test would fail, which it must know to vectorise the loop.
define internal i1 @fits(i32 %offset, i32 %width, i32 %limit) alwaysinline {
  %last = sub i32 %width, 1
  %room = sub i32 %limit, %last
  %starts = call i32 @llvm.smax.i32(i32 %room, i32 0)
  %within = icmp ult i32 %offset, %starts
  %empty = icmp eq i32 %width, 0
  %fits = or i1 %within, %empty
  ret i1 %fits
}

; The host address of a pointer. It can be used only once the access is known to fit.
define internal ptr @host(ptr %cx, i64 %pointer) alwaysinline {
  %number = call i32 @number_of(i64 %pointer)
  %at = call ptr @entry(ptr %cx, i32 %number, i64 $HOST)
  %first = load ptr, ptr %at, !tbaa $TABLE
  %offset = call i32 @offset_of(ptr %cx, i64 %pointer)
  %wide = zext i32 %offset to i64
  %host = getelementptr i8, ptr %first, i64 %wide
  ret ptr %host
}

define internal void @expose(ptr %cx, i64 %pointer) alwaysinline {
  %number = call i32 @number_of(i64 %pointer)
  %at = call ptr @entry(ptr %cx, i32 %number, i64 $EXPOSED)
  store i8 1, ptr %at, !tbaa $CONTEXT
  ret void
}

; An integer that has been through 32 bits has lost its region, and the emulator finds it again.
define internal i64 @adopt(ptr %cx, i32 %site, i64 %integer) alwaysinline {
  %number = call i32 @number_of(i64 %integer)
  %lost = icmp eq i32 %number, 0
  br i1 %lost, label %find, label %kept
find:
  %found = call i64 @service(ptr %cx, i32 %site, i32 $ADOPT, i64 %integer)
  ret i64 %found
kept:
  ret i64 %integer
}

define internal void @copy(ptr %cx, i32 %site, i64 %to, i64 %from, i32 %width) alwaysinline {
  %source = call ptr @read(ptr %cx, i32 %site, i64 %from, i32 %width, i32 1, i32 0)
  %target = call ptr @write(ptr %cx, i32 %site, i64 %to, i32 %width, i32 1, ptr null)
  call void @llvm.memmove.p0.p0.i32(ptr %target, ptr %source, i32 %width, i1 false)
  ret void
}

; Local variables.

; The host address of part of a variable that only its own function can reach.
define internal ptr @private(ptr %cx, i32 %site, ptr %variable, i32 %bytes, i32 %offset, i32 %width, i32 %reason)
    alwaysinline {
  %fits = call i1 @fits(i32 %offset, i32 %width, i32 %bytes)
  %outside = xor i1 %fits, true
  call void @stop_if(ptr %cx, i32 %site, i1 %outside, i32 %reason)
  %wide = zext i32 %offset to i64
  %host = getelementptr i8, ptr %variable, i64 %wide
  ret ptr %host
}

define internal void @set_bytes(ptr %cx, i32 %number, i32 %bytes) alwaysinline {
  call void @set_word(ptr %cx, i32 %number, i64 $BYTES, i32 %bytes)
  call void @set_word(ptr %cx, i32 %number, i64 $READABLE, i32 %bytes)
  call void @set_word(ptr %cx, i32 %number, i64 $OVER_READABLE, i32 %bytes)
  call void @set_word(ptr %cx, i32 %number, i64 $WRITABLE, i32 %bytes)
  ret void
}

define internal i32 @mark(ptr %cx) alwaysinline {
  %at = call ptr @at(ptr %cx, i64 $NEXT_REGION)
  %next = load i32, ptr %at, !tbaa $CONTEXT
  ret i32 %next
}

; Makes a region for a variable whose address is passed on.
define internal i64 @push(ptr %cx, i32 %site, i64 %wide_bytes) uwtable {
  %top_at = call ptr @at(ptr %cx, i64 $STACK_BYTES)
  %top = load i32, ptr %top_at, !tbaa $CONTEXT
  %number = call i32 @mark(ptr %cx)
  %room = sub i32 $PRIVATE_BYTES, %top
  %wide_room = zext i32 %room to i64
  %too_big = icmp ugt i64 %wide_bytes, %wide_room
  %too_many = icmp uge i32 %number, $REGION_MASK
  %full = or i1 %too_big, %too_many
  call void @stop_if(ptr %cx, i32 %site, i1 %full, i32 $STACK_FULL)

  %bytes = trunc i64 %wide_bytes to i32
  %padded = add i32 %bytes, 7
  %rounded = and i32 %padded, -8
  %new_top = add i32 %top, %rounded
  store i32 %new_top, ptr %top_at, !tbaa $CONTEXT
  %next = add i32 %number, 1
  %next_at = call ptr @at(ptr %cx, i64 $NEXT_REGION)
  store i32 %next, ptr %next_at, !tbaa $CONTEXT

  %stack = call ptr @hook(ptr %cx, i64 $STACK)
  %host = getelementptr i8, ptr %stack, i32 %top
  call void @llvm.memset.p0.i32(ptr %host, i8 $POISON, i32 %bytes, i1 false), !tbaa $DATA
  %host_at = call ptr @entry(ptr %cx, i32 %number, i64 $HOST)
  store ptr %host, ptr %host_at
  %address = add i32 %top, $STACK_ADDRESS
  call void @set_word(ptr %cx, i32 %number, i64 $ADDRESS, i32 %address)
  call void @set_bytes(ptr %cx, i32 %number, i32 %bytes)
  %align_at = call ptr @entry(ptr %cx, i32 %number, i64 $ALIGN)
  store i8 8, ptr %align_at
  %pointer = call i64 @pointer(i32 %number, i32 %address)
  ret i64 %pointer
}

; Empties the regions made since a mark, so that a pointer which outlives its variable reaches nothing.
define internal void @pop(ptr %cx, i32 %mark) {
start:
  %end = call i32 @mark(ptr %cx)
  br label %test
test:
  %above = phi i32 [ %end, %start ], [ %number, %empty ]
  %more = icmp ugt i32 %above, %mark
  br i1 %more, label %empty, label %done
empty:
  %number = sub i32 %above, 1
  call void @set_bytes(ptr %cx, i32 %number, i32 0)
  %address = call i32 @word(ptr %cx, i32 %number, i64 $ADDRESS)
  %top = sub i32 %address, $STACK_ADDRESS
  %top_at = call ptr @at(ptr %cx, i64 $STACK_BYTES)
  store i32 %top, ptr %top_at, !tbaa $CONTEXT
  br label %test
done:
  %next_at = call ptr @at(ptr %cx, i64 $NEXT_REGION)
  store i32 %above, ptr %next_at, !tbaa $CONTEXT
  ret void
}

; Comes before each call that can be part of a recursion.
define internal void @descend(ptr %cx, i32 %site) alwaysinline {
  %probe = alloca i8
  %floor = call ptr @hook(ptr %cx, i64 $HOST_STACK_FLOOR)
  %deep = icmp ult ptr %probe, %floor
  call void @stop_if(ptr %cx, i32 %site, i1 %deep, i32 $TOO_DEEP)
  ret void
}

; Loops. A function counts their turns in a register, and settles with the context when it returns.

define internal i64 @fuel(ptr %cx) alwaysinline {
  %at = call ptr @at(ptr %cx, i64 $FUEL)
  %fuel = load i64, ptr %at, !tbaa $CONTEXT
  ret i64 %fuel
}

define internal void @turn(ptr %cx, i32 %site, ptr %turns, i64 %fuel) alwaysinline {
  %before = load i64, ptr %turns
  %after = add i64 %before, 1
  store i64 %after, ptr %turns
  %spent = icmp eq i64 %before, %fuel
  call void @stop_if(ptr %cx, i32 %site, i1 %spent, i32 $FUEL_SPENT)
  ret void
}

define internal void @settle(ptr %cx, i32 %site, ptr %turns) alwaysinline {
  %used = load i64, ptr %turns
  %fuel = call i64 @fuel(ptr %cx)
  %left = sub i64 %fuel, %used
  %at = call ptr @at(ptr %cx, i64 $FUEL)
  store i64 %left, ptr %at, !tbaa $CONTEXT
  %spent = icmp slt i64 %left, 0
  call void @stop_if(ptr %cx, i32 %site, i1 %spent, i32 $FUEL_SPENT)
  ret void
}

declare i32 @llvm.smax.i32(i32, i32)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
declare void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)

!0 = !{!"vertex"}
!1 = !{!"data", !9, i64 0}
!2 = !{!"table", !0, i64 0}
!3 = !{!"context", !9, i64 0}
!4 = !{!"field", !0, i64 0}
!9 = !{!"changing", !0, i64 0}
!10 = !{!"shadow", !9, i64 0}
$CHANGING = !{!9, !9, i64 0}
$SHADOW = !{!10, !10, i64 0}
$LIKELY = !{!"branch_weights", i32 2000, i32 1}
$DATA = !{!1, !1, i64 0}
$TABLE = !{!2, !2, i64 0}
$CONTEXT = !{!3, !3, i64 0}
$FIELD = !{!4, !4, i64 0}
