// Rust's tuples, arrays, options and ranges.
#pragma once

#include "preamble.hpp"

namespace vx {

//: u64
using u64 = unsigned long long;

//: i64
using i64 = long long;

//: Unit
struct Unit {};

//: panic
[[noreturn]] VX_INLINE void panic() { __builtin_trap(); }

//: require
VX_INLINE void require(bool holds) {
  if (!holds) {
    panic();
  }
}

//: copy
template <class T> VX_INLINE T copy(const T &value) { return value; }

//: bit_cast
template <class To, class From> VX_INLINE To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  __builtin_memcpy(static_cast<void *>(&to), &from, sizeof to);
  return to;
}

//: pick
// `?:` would take halves to floats and back.
template <class T> VX_INLINE T pick(bool holds, T yes, T no) {
  if (holds) {
    return yes;
  }
  return no;
}

//: replace
template <class T> VX_INLINE T replace(T *place, T value) {
  const T old = *place;
  *place = value;
  return old;
}

//: swap
template <class T> VX_INLINE void swap(T *a, T *b) { *a = replace(b, *a); }

//: Large
// Whether a shared reference to a `T` is a pointer. Any other is a copy.
template <class T, class = void> struct Large : std::false_type {};
template <class T> struct Large<T, std::enable_if_t<T::is_large>> : std::true_type {};

//: borrow
template <class T> VX_INLINE auto borrow(const T &value) {
  if constexpr (Large<T>::value) {
    return &value;
  } else {
    return value;
  }
}

//: value_of
template <class T, class Reference> VX_INLINE T value_of(Reference reference) {
  if constexpr (Large<T>::value) {
    return *reference;
  } else {
    return reference;
  }
}

//: Tuple2
template <class A, class B> struct Tuple2 {
  static constexpr bool is_large = Large<A>::value || Large<B>::value;
  A _0;
  B _1;
};

//: Tuple3
template <class A, class B, class C> struct Tuple3 {
  static constexpr bool is_large = Large<A>::value || Large<B>::value || Large<C>::value;
  A _0;
  B _1;
  C _2;
};

//: Tuple4
template <class A, class B, class C, class D> struct Tuple4 {
  static constexpr bool is_large = Large<A>::value || Large<B>::value || Large<C>::value || Large<D>::value;
  A _0;
  B _1;
  C _2;
  D _3;
};

//: Tuple5
template <class A, class B, class C, class D, class E> struct Tuple5 {
  static constexpr bool is_large =
      Large<A>::value || Large<B>::value || Large<C>::value || Large<D>::value || Large<E>::value;
  A _0;
  B _1;
  C _2;
  D _3;
  E _4;
};

//: Tuple6
template <class A, class B, class C, class D, class E, class F> struct Tuple6 {
  static constexpr bool is_large =
      Large<A>::value || Large<B>::value || Large<C>::value || Large<D>::value || Large<E>::value || Large<F>::value;
  A _0;
  B _1;
  C _2;
  D _3;
  E _4;
  F _5;
};

//: Array
template <class T, unsigned N> struct Array {
  static constexpr bool is_large = true;
  T elements[N];

  VX_INLINE T &operator[](unsigned at) { return elements[at]; }
  VX_INLINE const T &operator[](unsigned at) const { return elements[at]; }
};

//: length
template <class T, unsigned N> VX_INLINE unsigned length(const Array<T, N> & /*array*/) { return N; }

//: as_array
template <class T, unsigned N> VX_INLINE const Array<T, N> &as_array(const T (&elements)[N]) {
  return reinterpret_cast<const Array<T, N> &>(elements);
}

//: from_fn
template <unsigned N, class Function> VX_INLINE auto from_fn(Function function) {
  Array<decltype(function(0U)), N> array;
  for (unsigned at = 0; at != N; ++at) {
    array[at] = function(at);
  }
  return array;
}

//: filled
template <unsigned N, class T> VX_INLINE Array<T, N> filled(T value) {
  return from_fn<N>([&](unsigned /*at*/) { return value; });
}

//: map_array
template <class T, unsigned N, class Function> VX_INLINE auto map_array(Array<T, N> array, Function function) {
  return from_fn<N>([&](unsigned at) { return function(array[at]); });
}

//: Option
template <class T> struct Option {
  static constexpr bool is_large = Large<T>::value;
  bool is_some;
  T value;
};

//: some
template <class T> VX_INLINE Option<T> some(T value) { return {true, value}; }

//: then_some
template <class T> VX_INLINE Option<T> then_some(bool holds, T value) { return {holds, value}; }

//: then
template <class Function> VX_INLINE auto then(bool holds, Function function) {
  return holds ? some(function()) : Option<decltype(function())>{};
}

//: unwrap
template <class T> VX_INLINE T unwrap(Option<T> option) {
  require(option.is_some);
  return option.value;
}

//: unwrap_or
template <class T> VX_INLINE T unwrap_or(Option<T> option, T other) {
  return pick(option.is_some, option.value, other);
}

//: unwrap_or_else
template <class T, class Function> VX_INLINE T unwrap_or_else(Option<T> option, Function other) {
  if (option.is_some) {
    return option.value;
  }
  return other();
}

//: map_some
template <class T, class Function> VX_INLINE auto map_some(Option<T> option, Function function) {
  return then(option.is_some, [&] { return function(option.value); });
}

//: map_or
template <class T, class U, class Function> VX_INLINE U map_or(Option<T> option, U other, Function function) {
  return unwrap_or(map_some(option, function), other);
}

//: map_or_else
template <class T, class Other, class Function>
VX_INLINE auto map_or_else(Option<T> option, Other other, Function function) {
  return unwrap_or_else(map_some(option, function), other);
}

//: and_then
template <class T, class Function> VX_INLINE auto and_then(Option<T> option, Function function) {
  return option.is_some ? function(option.value) : decltype(function(option.value)){};
}

//: filter_some
template <class T, class Test> VX_INLINE Option<T> filter_some(Option<T> option, Test test) {
  return {option.is_some && test(borrow(option.value)), option.value};
}

//: is_some_and
template <class T, class Test> VX_INLINE bool is_some_and(Option<T> option, Test test) {
  return option.is_some && test(option.value);
}

//: is_none_or
template <class T, class Test> VX_INLINE bool is_none_or(Option<T> option, Test test) {
  return !option.is_some || test(option.value);
}

//: either
template <class T> VX_INLINE Option<T> either(Option<T> option, Option<T> other) {
  return option.is_some ? option : other;
}

//: or_else
template <class T, class Function> VX_INLINE Option<T> or_else(Option<T> option, Function other) {
  return option.is_some ? option : other();
}

//: zip_some
template <class T, class U> VX_INLINE Option<Tuple2<T, U>> zip_some(Option<T> a, Option<U> b) {
  return {a.is_some && b.is_some, {a.value, b.value}};
}

//: get_or_insert
template <class T> VX_INLINE T *get_or_insert(Option<T> &option, T value) {
  option = either(option, some(value));
  return &option.value;
}

//: copied_some
template <class T, class Reference> VX_INLINE Option<T> copied_some(Option<Reference> option) {
  return map_some(option, [](Reference reference) { return value_of<T>(reference); });
}

//: Range
template <class T> struct Range {
  T start, end;

  VX_INLINE Option<T> next() { return start < end ? some(start++) : Option<T>{}; }
  VX_INLINE Option<T> next_back() { return start < end ? some(--end) : Option<T>{}; }
  VX_INLINE unsigned len() const { return start < end ? unsigned(end) - unsigned(start) : 0; }
};

//: RangeInclusive
template <class T> struct RangeInclusive {
  T start, end;
  bool is_spent = false;

  VX_INLINE Option<T> next() {
    if (is_spent || start > end) {
      return {};
    }
    is_spent = start == end;
    return some(is_spent ? start : start++);
  }
  VX_INLINE Option<T> next_back() {
    if (is_spent || start > end) {
      return {};
    }
    is_spent = start == end;
    return some(is_spent ? end : end--);
  }
  VX_INLINE unsigned len() const { return is_spent || start > end ? 0 : unsigned(end) - unsigned(start) + 1; }
};

//: RangeFrom
template <class T> struct RangeFrom {
  T start;

  VX_INLINE Option<T> next() { return some(start++); }
};

//: in_range with Range
template <class T> VX_INLINE bool in_range(Range<T> range, T value) {
  return range.start <= value && value < range.end;
}

//: in_range with RangeInclusive
template <class T> VX_INLINE bool in_range(RangeInclusive<T> range, T value) {
  return !range.is_spent && range.start <= value && value <= range.end;
}

//: is_empty_range
template <class T> VX_INLINE bool is_empty_range(Range<T> range) { return !(range.start < range.end); }

//: advance
// The next index of a loop in steps, which must not wrap round.
VX_INLINE unsigned advance(unsigned at, unsigned step, unsigned end) { return end - at > step ? at + step : end; }

//: Ordering
enum class Ordering : signed char { Less = -1, Equal, Greater };

//: reverse
VX_INLINE Ordering reverse(Ordering ordering) { return Ordering(-int(ordering)); }

//: and_next
VX_INLINE Ordering and_next(Ordering first, Ordering second) { return first == Ordering::Equal ? second : first; }

//: order
// -1, 0 or 1, or else 2 if there is no order.
template <class T> VX_INLINE int order(T a, T b) { return a < b ? -1 : a == b ? 0 : a > b ? 1 : 2; }

//: order with Option
template <class T> VX_INLINE int order(Option<T> a, Option<T> b) {
  return a.is_some && b.is_some ? order(a.value, b.value) : order(a.is_some, b.is_some);
}

//: order with Tuple2
template <class A, class B> VX_INLINE int order(Tuple2<A, B> a, Tuple2<A, B> b) {
  const int first = order(a._0, b._0);
  return first != 0 ? first : order(a._1, b._1);
}

//: order with Tuple3
template <class A, class B, class C> VX_INLINE int order(Tuple3<A, B, C> a, Tuple3<A, B, C> b) {
  const int first = order(Tuple2<A, B>{a._0, a._1}, Tuple2<A, B>{b._0, b._1});
  return first != 0 ? first : order(a._2, b._2);
}

//: order with Array
template <class T, unsigned N> VX_INLINE int order(Array<T, N> a, Array<T, N> b) {
  int first = 0;
  for (unsigned at = 0; at != N && first == 0; ++at) {
    first = order(a[at], b[at]);
  }
  return first;
}

//: cmp
template <class T> VX_INLINE Ordering cmp(T a, T b) { return Ordering(order(a, b)); }

//: partial_cmp
template <class T> VX_INLINE Option<Ordering> partial_cmp(T a, T b) {
  const int sign = order(a, b);
  return {sign != 2, Ordering(sign)};
}

//: then_with
template <class Function> VX_INLINE Ordering then_with(Ordering first, Function second) {
  return first == Ordering::Equal ? second() : first;
}

//: min_pair
template <class T> VX_INLINE T min_pair(T a, T b) { return order(a, b) == 1 ? b : a; }

//: max_pair
template <class T> VX_INLINE T max_pair(T a, T b) { return order(a, b) == 1 ? a : b; }

//: as_mut
template <class T> VX_INLINE Option<T *> as_mut(Option<T> &option) { return {option.is_some, &option.value}; }

} // namespace vx
