// Edges, rows and slices.
#pragma once

#include "consumers.hpp"

namespace vx {

//: aligned
// Tells the compiler of a field's alignment. One view serves every direction, which rustc has checked.
template <unsigned Align, class T> VX_INLINE T *aligned(const T *first) {
  return static_cast<T *>(__builtin_assume_aligned(first, Align));
}

//: View
// An edge or a slice. Its memory may also be viewed as another type.
template <class T> struct View {
  using Element __attribute__((may_alias)) = T;
  T *first;
  unsigned len;

  VX_INLINE Element &operator[](unsigned at) const { return first[at]; }
  template <class Index, class = typename Index::IsLanes> VX_INLINE auto operator[](Index index) const {
    return index.load(first);
  }
  template <class Index, class Values> VX_INLINE void set(Index index, Values values) const {
    index.store(first, values);
  }
};

//: view
template <class T> VX_INLINE View<T> view(T *first, unsigned len = 0) { return {first, len}; }

//: as_slice
template <class T, unsigned N> VX_INLINE View<T> as_slice(const Array<T, N> &array) {
  return {const_cast<T *>(array.elements), N};
}

//: slice
template <class T> VX_INLINE View<T> slice(View<T> whole, Range<unsigned> range) {
  return {whole.first + range.start, range.len()};
}

//: from
template <class T> VX_INLINE View<T> from(View<T> whole, unsigned start) {
  return {whole.first + start, whole.len > start ? whole.len - start : 0};
}

//: view_as
template <class U, class T> VX_INLINE View<U> view_as(View<T> whole) {
  return {reinterpret_cast<U *>(whole.first), unsigned(whole.len * sizeof(T) / sizeof(U))};
}

//: is_aligned
template <class T> VX_INLINE bool is_aligned(View<T> edge, unsigned align) {
  return reinterpret_cast<std::uintptr_t>(edge.first) % align == 0;
}

//: rows
template <class Field, unsigned Align, bool HasLengths> struct Rows {
  Field *field;

  VX_INLINE unsigned len() const { return field->size(); }
  VX_INLINE auto operator[](unsigned row) const {
    if constexpr (HasLengths) {
      return view(aligned<Align>(&(*field)[row][0]), (*field)[row].size());
    } else {
      return view(aligned<Align>(&(*field)[row][0]));
    }
  }
};
template <unsigned Align, bool HasLengths, class Field> VX_INLINE Rows<Field, Align, HasLengths> rows(Field &field) {
  return {&field};
}

//: scalar_rows
template <class Field, bool ArePointers> struct ScalarRows {
  Field *field;

  VX_INLINE unsigned len() const { return field->size(); }
  VX_INLINE auto &operator[](unsigned row) const {
    if constexpr (ArePointers) {
      return (*field)[row][0];
    } else {
      return *(*field)[row];
    }
  }
};
template <bool ArePointers, class Field> VX_INLINE ScalarRows<Field, ArePointers> scalar_rows(Field &field) {
  return {&field};
}

//: iter_rows
template <class Table> VX_INLINE auto iter_rows(Table table) {
  return map(Range<unsigned>{0, table.len()}, [=](unsigned row) { return table[row]; });
}

//: iter
template <class T> VX_INLINE auto iter(View<T> edge) {
  return map(Range<unsigned>{0, edge.len}, [=](unsigned at) -> T { return edge[at]; });
}

//: iter_ref
template <class T> VX_INLINE auto iter_ref(View<T> whole) {
  return map(Range<unsigned>{0, whole.len}, [=](unsigned at) { return borrow(whole.first[at]); });
}

//: iter_mut
template <class T> VX_INLINE auto iter_mut(View<T> whole) {
  return map(Range<unsigned>{0, whole.len}, [=](unsigned at) { return whole.first + at; });
}

//: get_ref
template <class T> VX_INLINE auto get_ref(View<T> whole, unsigned at) {
  return then(at < whole.len, [&] { return borrow(whole.first[at]); });
}

//: get_mut
template <class T> VX_INLINE Option<T *> get_mut(View<T> whole, unsigned at) {
  return at < whole.len ? some(whole.first + at) : Option<T *>{};
}

//: last_ref
template <class T> VX_INLINE auto last_ref(View<T> whole) { return get_ref(whole, whole.len - 1); }

//: windows
template <class T> VX_INLINE auto windows(View<T> whole, unsigned size) {
  return map(Range<unsigned>{0, saturating_sub(whole.len, size - 1)},
             [=](unsigned at) { return view(whole.first + at, size); });
}

//: chunks
template <class T> VX_INLINE auto chunks(View<T> whole, unsigned size) {
  return map(Range<unsigned>{0, div_ceil(whole.len, size)},
             [=](unsigned at) { return view(whole.first + at * size, min(size, whole.len - at * size)); });
}

//: chunks_exact
template <class T> VX_INLINE auto chunks_exact(View<T> whole, unsigned size) {
  return chunks(view(whole.first, whole.len - whole.len % size), size);
}

//: split_at
template <class T> VX_INLINE Tuple2<View<T>, View<T>> split_at(View<T> whole, unsigned middle) {
  return {view(whole.first, middle), from(whole, middle)};
}

//: partition_point
template <class T, class Test> VX_INLINE unsigned partition_point(View<T> whole, Test test) {
  if (whole.len == 0) {
    return 0;
  }
  unsigned base = 0;
  for (unsigned size = whole.len; size > 1; size -= size / 2) {
    base += test(borrow(whole.first[base + size / 2])) ? size / 2 : 0;
  }
  return base + test(borrow(whole.first[base]));
}

//: contains
template <class T> VX_INLINE bool contains(View<T> whole, T wanted) {
  return any(iter(whole), [&](T item) { return order(item, wanted) == 0; });
}

//: swap_at
template <class T> VX_INLINE void swap_at(View<T> whole, unsigned a, unsigned b) {
  const T at_a = whole[a];
  const T at_b = whole[b];
  whole[a] = at_b;
  whole[b] = at_a;
}

//: fill_slice
template <class T> VX_INLINE void fill_slice(View<T> whole, T value) {
  for (unsigned at = 0; at != whole.len; ++at) {
    whole[at] = value;
  }
}

//: reverse_slice
template <class T> VX_INLINE void reverse_slice(View<T> whole) {
  for (unsigned at = 0; at != whole.len / 2; ++at) {
    swap_at(whole, at, whole.len - 1 - at);
  }
}

//: rotate_left_slice
template <class T> VX_INLINE void rotate_left_slice(View<T> whole, unsigned places) {
  reverse_slice(view(whole.first, places));
  reverse_slice(from(whole, places));
  reverse_slice(whole);
}

//: rotate_right_slice
template <class T> VX_INLINE void rotate_right_slice(View<T> whole, unsigned places) {
  rotate_left_slice(whole, whole.len - places);
}

//: copy_from_slice
template <class T> VX_INLINE void copy_from_slice(View<T> whole, View<T> source) {
  for (unsigned at = 0; at != whole.len; ++at) {
    whole[at] = source[at];
  }
}

//: copy_within
template <class T> VX_INLINE void copy_within(View<T> whole, Range<unsigned> source, unsigned start) {
  for (unsigned done = 0; done != source.len(); ++done) {
    const unsigned at = start <= source.start ? done : source.len() - 1 - done;
    whole[start + at] = whole[source.start + at];
  }
}

//: sort_by
// An insertion sort, which is stable, and suits the short arrays that a stack can hold.
template <class T, class Compare> VX_INLINE void sort_by(View<T> whole, Compare compare) {
  for (unsigned end = 1; end < whole.len; ++end) {
    for (unsigned at = end; at != 0 && compare(borrow(whole.first[at]), borrow(whole.first[at - 1])) == Ordering::Less;
         --at) {
      swap_at(whole, at, at - 1);
    }
  }
}

//: sort_by_key
template <class T, class Function> VX_INLINE void sort_by_key(View<T> whole, Function key_of) {
  sort_by(whole, [&](auto a, auto b) { return cmp(key_of(a), key_of(b)); });
}

//: sort
template <class T> VX_INLINE void sort(View<T> whole) {
  sort_by(whole, [](T a, T b) { return cmp(a, b); });
}

//: last_mut
template <class T> VX_INLINE Option<T *> last_mut(View<T> whole) { return get_mut(whole, whole.len - 1); }

} // namespace vx
