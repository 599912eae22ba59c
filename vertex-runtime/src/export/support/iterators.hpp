// Rust's iterator adaptors. An iterator has `next`, and where Rust's has them `next_back` and `len`.
#pragma once

#include "floats.hpp"

namespace vx {

//: Item
template <class Iterator> using Item = decltype(std::declval<Iterator &>().next().value);

//: items
// What a `for` loop goes over.
template <class Inner> struct Items {
  Inner inner;
  Option<Item<Inner>> current;

  struct Cursor {
    Items *all;

    VX_INLINE bool operator!=(Cursor /*end*/) const {
      all->current = all->inner.next();
      return all->current.is_some;
    }
    VX_INLINE Item<Inner> operator*() const { return all->current.value; }
    VX_INLINE void operator++() const {}
  };

  VX_INLINE Cursor begin() { return {this}; }
  VX_INLINE Cursor end() { return {this}; }
};
template <class Inner> VX_INLINE Items<Inner> items(Inner inner) { return {inner, {}}; }

//: nth
template <class Inner> VX_INLINE auto nth(Inner &&inner, unsigned skipped) {
  auto item = inner.next();
  for (; skipped != 0 && item.is_some; --skipped) {
    item = inner.next();
  }
  return item;
}

//: nth with Range
VX_INLINE Option<unsigned> nth(Range<unsigned> &range, unsigned skipped) {
  range.start += min(skipped, range.len());
  return range.next();
}

//: nth_back
template <class Inner> VX_INLINE auto nth_back(Inner &inner, unsigned skipped) {
  auto item = inner.next_back();
  for (; skipped != 0 && item.is_some; --skipped) {
    item = inner.next_back();
  }
  return item;
}

//: overwrite
// A closure cannot be assigned to, and so nor can an iterator that holds one.
template <class T> VX_INLINE void overwrite(T &place, const T &value) {
  __builtin_memcpy(static_cast<void *>(&place), &value, sizeof(T));
}

//: by_ref
template <class Inner> struct ByRef {
  Inner *inner;

  VX_INLINE auto next() { return inner->next(); }
  VX_INLINE auto next_back() { return inner->next_back(); }
  VX_INLINE unsigned len() const { return inner->len(); }
};
template <class Inner> VX_INLINE auto by_ref(Inner &&inner) {
  if constexpr (std::is_reference_v<Inner>) {
    return ByRef<std::remove_reference_t<Inner>>{&inner};
  } else {
    return inner;
  }
}

//: once
template <class T> struct Once {
  Option<T> item;

  VX_INLINE Option<T> next() { return replace(&item, Option<T>{}); }
  VX_INLINE Option<T> next_back() { return next(); }
  VX_INLINE unsigned len() const { return item.is_some; }
};
template <class T> VX_INLINE Once<T> once(T item) { return {some(item)}; }

//: successors
template <class T, class Function> struct Successors {
  Option<T> item;
  Function function;

  VX_INLINE Option<T> next() { return item.is_some ? replace(&item, function(borrow(item.value))) : item; }
};
template <class T, class Function> VX_INLINE Successors<T, Function> successors(Option<T> first, Function function) {
  return {first, function};
}

//: map
template <class Inner, class Function> struct Map {
  Inner inner;
  Function function;

  VX_INLINE auto apply(Option<Item<Inner>> item) {
    return item.is_some ? some(function(item.value)) : Option<decltype(function(item.value))>{};
  }
  VX_INLINE auto next() { return apply(inner.next()); }
  VX_INLINE auto next_back() { return apply(inner.next_back()); }
  VX_INLINE unsigned len() const { return inner.len(); }
};
template <class Inner, class Function> VX_INLINE Map<Inner, Function> map(Inner inner, Function function) {
  return {inner, function};
}

//: copied
template <class T, class Inner> VX_INLINE auto copied(Inner inner) {
  return map(inner, [](Item<Inner> item) { return value_of<T>(item); });
}

//: into_iter
template <class T, unsigned N> VX_INLINE auto into_iter(Array<T, N> array) {
  return map(Range<unsigned>{0, N}, [=](unsigned at) { return array[at]; });
}

//: rev
template <class Inner> struct Rev {
  Inner inner;

  VX_INLINE auto next() { return inner.next_back(); }
  VX_INLINE auto next_back() { return inner.next(); }
  VX_INLINE unsigned len() const { return inner.len(); }
};
template <class Inner> VX_INLINE Rev<Inner> rev(Inner inner) { return {inner}; }

//: cycle
template <class Inner> struct Cycle {
  Inner whole, rest;

  VX_INLINE auto next() {
    const auto item = rest.next();
    if (item.is_some) {
      return item;
    }
    overwrite(rest, whole);
    return rest.next();
  }
};
template <class Inner> VX_INLINE Cycle<Inner> cycle(Inner inner) { return {inner, inner}; }

//: step_by
template <class Inner> struct StepBy {
  Inner inner;
  unsigned step;
  // The items that come before the next one.
  unsigned gap;

  VX_INLINE auto next() { return nth(inner, replace(&gap, step - 1)); }
  VX_INLINE auto next_back() {
    return len() == 0 ? Option<Item<Inner>>{} : nth_back(inner, (inner.len() - gap - 1) % step);
  }
  VX_INLINE unsigned len() const { return inner.len() > gap ? (inner.len() - gap - 1) / step + 1 : 0; }
};
template <class Inner> VX_INLINE StepBy<Inner> step_by(Inner inner, unsigned step) { return {inner, step, 0}; }

//: take
template <class Inner> struct Take {
  Inner inner;
  unsigned left;

  VX_INLINE Option<Item<Inner>> next() {
    if (left == 0) {
      return {};
    }
    --left;
    return inner.next();
  }
  VX_INLINE Option<Item<Inner>> next_back() {
    if (left == 0) {
      return {};
    }
    return nth_back(inner, saturating_sub(inner.len(), left--));
  }
  VX_INLINE unsigned len() const { return min(inner.len(), left); }
};
template <class Inner> VX_INLINE Take<Inner> take(Inner inner, unsigned left) { return {inner, left}; }

//: skip
template <class Inner> struct Skip {
  Inner inner;
  unsigned skipped;

  VX_INLINE auto next() { return nth(inner, replace(&skipped, 0U)); }
  VX_INLINE auto next_back() { return len() == 0 ? Option<Item<Inner>>{} : inner.next_back(); }
  VX_INLINE unsigned len() const { return saturating_sub(inner.len(), skipped); }
};
template <class Inner> VX_INLINE Skip<Inner> skip(Inner inner, unsigned skipped) { return {inner, skipped}; }

//: enumerate
template <class Inner> struct Enumerate {
  using Pair = Tuple2<unsigned, Item<Inner>>;
  Inner inner;
  unsigned at;

  VX_INLINE Option<Pair> next() {
    const auto item = inner.next();
    return {item.is_some, {at++, item.value}};
  }
  VX_INLINE Option<Pair> next_back() {
    const auto item = inner.next_back();
    return {item.is_some, {at + inner.len(), item.value}};
  }
  VX_INLINE unsigned len() const { return inner.len(); }
};
template <class Inner> VX_INLINE Enumerate<Inner> enumerate(Inner inner) { return {inner, 0}; }

//: zip
template <class A, class B> struct Zip {
  using Pair = Tuple2<Item<A>, Item<B>>;
  A a;
  B b;

  VX_INLINE Option<Pair> next() {
    const auto first = a.next();
    return first.is_some ? zip_some(first, b.next()) : Option<Pair>{};
  }
  VX_INLINE Option<Pair> next_back() {
    while (a.len() > b.len()) {
      a.next_back();
    }
    while (b.len() > a.len()) {
      b.next_back();
    }
    const auto first = a.next_back();
    return zip_some(first, b.next_back());
  }
  VX_INLINE unsigned len() const { return min(a.len(), b.len()); }
};
template <class A, class B> VX_INLINE Zip<A, B> zip(A a, B b) { return {a, b}; }

//: chain
template <class A, class B> struct Chain {
  A a;
  B b;
  bool has_a, has_b;

  VX_INLINE Option<Item<A>> next() {
    const auto item = has_a ? a.next() : Option<Item<A>>{};
    has_a = item.is_some;
    return has_a || !has_b ? item : b.next();
  }
  VX_INLINE Option<Item<A>> next_back() {
    const auto item = has_b ? b.next_back() : Option<Item<A>>{};
    has_b = item.is_some;
    return has_b || !has_a ? item : a.next_back();
  }
};
template <class A, class B> VX_INLINE Chain<A, B> chain(A a, B b) { return {a, b, true, true}; }

//: filter_map
template <class Inner, class Function> struct FilterMap {
  using Result = decltype(std::declval<Function &>()(std::declval<Item<Inner>>()));
  Inner inner;
  Function function;

  VX_INLINE Result next() {
    for (auto item = inner.next(); item.is_some; item = inner.next()) {
      if (const Result result = function(item.value); result.is_some) {
        return result;
      }
    }
    return {};
  }
  VX_INLINE Result next_back() {
    for (auto item = inner.next_back(); item.is_some; item = inner.next_back()) {
      if (const Result result = function(item.value); result.is_some) {
        return result;
      }
    }
    return {};
  }
};
template <class Inner, class Function> VX_INLINE FilterMap<Inner, Function> filter_map(Inner inner, Function function) {
  return {inner, function};
}

//: filter
template <class Inner, class Test> VX_INLINE auto filter(Inner inner, Test test) {
  return filter_map(inner, [=](Item<Inner> item) mutable { return then_some(test(borrow(item)), item); });
}

//: skip_while
template <class Inner, class Test> VX_INLINE auto skip_while(Inner inner, Test test) {
  return filter(inner, [=, is_skipping = true](auto item) mutable {
    is_skipping = is_skipping && test(item);
    return !is_skipping;
  });
}

//: map_while
template <class Inner, class Function> struct MapWhile {
  Inner inner;
  Function function;

  VX_INLINE auto next() {
    const auto item = inner.next();
    return item.is_some ? function(item.value) : decltype(function(item.value)){};
  }
};
template <class Inner, class Function> VX_INLINE MapWhile<Inner, Function> map_while(Inner inner, Function function) {
  return {inner, function};
}

//: take_while
template <class Inner, class Test> struct TakeWhile {
  Inner inner;
  Test test;
  bool is_taking;

  VX_INLINE Option<Item<Inner>> next() {
    if (!is_taking) {
      return {};
    }
    const auto item = inner.next();
    is_taking = !item.is_some || test(borrow(item.value));
    return {item.is_some && is_taking, item.value};
  }
};
template <class Inner, class Test> VX_INLINE TakeWhile<Inner, Test> take_while(Inner inner, Test test) {
  return {inner, test, true};
}

//: scan
template <class Inner, class State, class Function> VX_INLINE auto scan(Inner inner, State state, Function function) {
  return map_while(inner, [=](Item<Inner> item) mutable { return function(&state, item); });
}

//: flat_map
template <class Inner, class Function> struct FlatMap {
  using Part = decltype(std::declval<Function &>()(std::declval<Item<Inner>>()));
  Inner inner;
  Function function;
  bool has_part;
  union {
    char nothing;
    Part part;
  };

  VX_INLINE Option<Item<Part>> next() {
    while (true) {
      if (const auto item = has_part ? part.next() : Option<Item<Part>>{}; item.is_some) {
        return item;
      }
      const auto outer = inner.next();
      has_part = outer.is_some;
      if (!has_part) {
        return {};
      }
      overwrite(part, function(outer.value));
    }
  }
};
template <class Inner, class Function> VX_INLINE FlatMap<Inner, Function> flat_map(Inner inner, Function function) {
  return {inner, function, false, {0}};
}

//: flatten
template <class Inner> VX_INLINE auto flatten(Inner inner) {
  return filter_map(inner, [](Item<Inner> item) { return item; });
}

//: repeat_n
template <class T> VX_INLINE auto repeat_n(T item, unsigned times) {
  return map(Range<unsigned>{0, times}, [=](unsigned /*turn*/) { return item; });
}

//: peekable
template <class Inner> struct Peekable {
  Inner inner;
  bool has_peeked;
  Option<Item<Inner>> peeked;

  VX_INLINE auto peek() {
    if (!replace(&has_peeked, true)) {
      peeked = inner.next();
    }
    return Option<decltype(borrow(peeked.value))>{peeked.is_some, borrow(peeked.value)};
  }
  VX_INLINE auto next() { return replace(&has_peeked, false) ? peeked : inner.next(); }
  VX_INLINE auto next_back() {
    const auto item = has_peeked && !peeked.is_some ? peeked : inner.next_back();
    return !item.is_some && replace(&has_peeked, false) ? peeked : item;
  }
  VX_INLINE unsigned len() const { return !has_peeked ? inner.len() : peeked.is_some ? inner.len() + 1 : 0; }
};
template <class Inner> VX_INLINE Peekable<Inner> peekable(Inner inner) { return {inner, false, {}}; }

//: next_if
template <class Inner, class Test> VX_INLINE auto next_if(Inner &&inner, Test test) {
  return is_some_and(inner.peek(), test) ? inner.next() : decltype(inner.next()){};
}

} // namespace vx
