; The inline tests of the shadow memory. They are those of `Tables::try_read` and `try_write`, which say what the tags
; and the records mean.

; Records an aligned access within its region, a word at a time at most. Gives how many of its bytes are settled.
define internal i32 @record(ptr %cx, i32 %site, i64 %pointer, i32 %width, i32 %align, i1 %writes) alwaysinline {
start:
  %number = call i32 @number_of(i64 %pointer)
  %followed = call i32 @byte(ptr %cx, i32 %number, i64 $IS_FOLLOWED)
  %unwatched = icmp eq i32 %followed, 0
  br i1 %unwatched, label %all, label %watched
watched:
  %is_narrow = icmp ult i32 %align, 4
  %unit = select i1 %is_narrow, i32 %align, i32 4
  %last = sub i32 %width, 1
  %is_short = icmp ult i32 %last, 32
  %mask = sub i32 %unit, 1
  %odd = and i32 %width, %mask
  %is_whole = icmp eq i32 %odd, 0
  %is_inline = and i1 %is_short, %is_whole
  %first = trunc i64 %pointer to i32
  br i1 %is_inline, label %step, label %none
step:
  %done = phi i32 [ 0, %watched ], [ %more, %next ]
  %address = add i32 %first, %done
  %settled = call i1 @try(ptr %cx, i32 %site, i32 %address, i32 %unit, i1 %writes)
  br i1 %settled, label %next, label %some, !prof $LIKELY
next:
  %more = add i32 %done, %unit
  %goes_on = icmp ult i32 %more, %width
  br i1 %goes_on, label %step, label %all
all:
  ret i32 %width
some:
  ret i32 %done
none:
  ret i32 0
}

; The entry for the word at an address, in one of the tables that have eight bytes for each.
define internal ptr @word_entry(ptr %cx, i64 %table_member, i32 %address) alwaysinline {
  %table = call ptr @hook(ptr %cx, i64 %table_member)
  %word = lshr i32 %address, 2
  %wide = zext i32 %word to i64
  %entry = getelementptr i64, ptr %table, i64 %wide
  ret ptr %entry
}

define internal void @set_site(ptr %cx, i32 %site, i64 %table_member, i32 %address) alwaysinline {
  %sites = call ptr @hook(ptr %cx, i64 $SITES)
  %site_at = getelementptr i64, ptr %sites, i32 %site
  %word = load i64, ptr %site_at, !tbaa $TABLE
  %entry = call ptr @word_entry(ptr %cx, i64 %table_member, i32 %address)
  store i64 %word, ptr %entry, !tbaa $SHADOW
  ret void
}

; The reader bits of so many bytes, within the record of their word.
define internal i64 @bits_of(i32 %address, i32 %unit) alwaysinline {
  %count = mul i32 %unit, $WORKERS
  %wide_count = zext i32 %count to i64
  %above = shl i64 1, %wide_count
  %ones = sub i64 %above, 1
  %places = sub i32 4, %unit
  %byte = and i32 %address, %places
  %shift = mul i32 %byte, $WORKERS
  %wide_shift = zext i32 %shift to i64
  %bits = shl i64 %ones, %wide_shift
  ret i64 %bits
}

define internal i32 @key(ptr %cx, i64 %member) alwaysinline {
  %at = call ptr @at(ptr %cx, i64 %member)
  %bits = load i32, ptr %at, !tbaa $CONTEXT
  ret i32 %bits
}

define internal ptr @tags_at(ptr %cx, i32 %address) alwaysinline {
  %tags = call ptr @hook(ptr %cx, i64 $TAGS)
  %wide = zext i32 %address to i64
  %at = getelementptr i8, ptr %tags, i64 %wide
  ret ptr %at
}

; The tags of 1, 2 or 4 bytes. The bits above them are set, so that they pass every test.
define internal i32 @tags(ptr %cx, i32 %address, i32 %unit) alwaysinline {
  %at = call ptr @tags_at(ptr %cx, i32 %address)
  switch i32 %unit, label %four [ i32 1, label %one  i32 2, label %two ]
one:
  %byte = load i8, ptr %at, !tbaa $SHADOW
  %wide_byte = zext i8 %byte to i32
  %of_one = or i32 %wide_byte, -256
  ret i32 %of_one
two:
  %pair = load i16, ptr %at, align 1, !tbaa $SHADOW
  %wide_pair = zext i16 %pair to i32
  %of_two = or i32 %wide_pair, -65536
  ret i32 %of_two
four:
  %of_four = load i32, ptr %at, align 1, !tbaa $SHADOW
  ret i32 %of_four
}

define internal void @set_tags(ptr %cx, i32 %address, i32 %unit, i32 %tags) alwaysinline {
  %at = call ptr @tags_at(ptr %cx, i32 %address)
  switch i32 %unit, label %four [ i32 1, label %one  i32 2, label %two ]
one:
  %byte = trunc i32 %tags to i8
  store i8 %byte, ptr %at, !tbaa $SHADOW
  ret void
two:
  %pair = trunc i32 %tags to i16
  store i16 %pair, ptr %at, align 1, !tbaa $SHADOW
  ret void
four:
  store i32 %tags, ptr %at, align 1, !tbaa $SHADOW
  ret void
}

; The tags of all the units of a word, combined. A narrow store rewrites the whole of it.
define internal i32 @tags_of_word(ptr %cx, i32 %address, i32 %unit, i32 %own) alwaysinline {
  %is_whole = icmp eq i32 %unit, 4
  br i1 %is_whole, label %whole, label %halves
whole:
  ret i32 %own
halves:
  %opposite = xor i32 %address, 2
  %second = call i32 @tags(ptr %cx, i32 %opposite, i32 %unit)
  %two = and i32 %own, %second
  %is_half = icmp eq i32 %unit, 2
  br i1 %is_half, label %both, label %bytes
both:
  ret i32 %two
bytes:
  %beside = xor i32 %address, 1
  %third = call i32 @tags(ptr %cx, i32 %beside, i32 1)
  %across = xor i32 %address, 3
  %fourth = call i32 @tags(ptr %cx, i32 %across, i32 1)
  %others = and i32 %third, %fourth
  %four = and i32 %two, %others
  ret i32 %four
}

define internal i1 @have(i32 %tags, i32 %needed) alwaysinline {
  %present = and i32 %tags, %needed
  %have = icmp eq i32 %present, %needed
  ret i1 %have
}

define internal i1 @try(ptr %cx, i32 %site, i32 %address, i32 %unit, i1 %writes) alwaysinline {
  %tags = call i32 @tags(ptr %cx, i32 %address, i32 %unit)
  %to_read = call i32 @key(ptr %cx, i64 $TO_READ)
  br i1 %writes, label %write, label %read

read:
  %may_read = call i1 @have(i32 %tags, i32 %to_read)
  br i1 $CONCURRENT, label %concurrent_read, label %lone_read
lone_read:
  ret i1 %may_read
concurrent_read:
  br i1 %may_read, label %own_read, label %shared_read, !prof $LIKELY
own_read:
  %after_read = call i32 @key(ptr %cx, i64 $AFTER_READ)
  %read_tags = and i32 %tags, %after_read
  call void @set_tags(ptr %cx, i32 %address, i32 %unit, i32 %read_tags)
  call void @set_site(ptr %cx, i32 %site, i64 $READ_SITES, i32 %address)
  ret i1 true
shared_read:
  %is_readable = call i1 @have(i32 %tags, i32 $EACH_READABLE)
  %entry = call ptr @word_entry(ptr %cx, i64 $RECORDS, i32 %address)
  %record = load i64, ptr %entry, !tbaa $SHADOW
  %bytes = call i64 @bits_of(i32 %address, i32 %unit)
  %or_never = or i64 %bytes, $NEVER
  %shared_at = call ptr @at(ptr %cx, i64 $SHARED)
  %shared = load i64, ptr %shared_at, !tbaa $CONTEXT
  %own = and i64 %shared, %or_never
  %recorded = and i64 %own, %record
  %is_repeat = icmp eq i64 %recorded, %own
  %is_settled = and i1 %is_readable, %is_repeat
  ret i1 %is_settled

write:
  %to_write = call i32 @key(ptr %cx, i64 $TO_WRITE)
  br i1 $CONCURRENT, label %concurrent_write, label %lone_write
lone_write:
  %is_open = call i1 @have(i32 %tags, i32 %to_write)
  br i1 %is_open, label %open, label %refer, !prof $LIKELY
open:
  call void @set_tags(ptr %cx, i32 %address, i32 %unit, i32 $EACH_WRITTEN_ALONE)
  ret i1 true
concurrent_write:
  %of_word = call i32 @tags_of_word(ptr %cx, i32 %address, i32 %unit, i32 %tags)
  %is_own = call i1 @have(i32 %of_word, i32 %to_write)
  br i1 %is_own, label %own_write, label %refer, !prof $LIKELY
own_write:
  %untouched = and i32 %tags, $EACH_UNUSED
  %carried = add i32 %untouched, 16843009
  %steady = and i32 %carried, $EACH_STEADY
  %unread = and i32 %tags, $EACH_UNREAD
  %kept = or i32 %unread, %steady
  %written_tags = or i32 %kept, %to_read
  call void @set_tags(ptr %cx, i32 %address, i32 %unit, i32 %written_tags)
  call void @set_site(ptr %cx, i32 %site, i64 $WRITE_SITES, i32 %address)
  ret i1 true
refer:
  ret i1 false
}
