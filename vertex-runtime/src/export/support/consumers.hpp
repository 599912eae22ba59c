// The methods that run an iterator. Those that Rust gives `&mut self` take it by reference.
#pragma once

#include "iterators.hpp"

namespace vx {

//: for_each
template <class Inner, class Function> VX_INLINE void for_each(Inner inner, Function function) {
  for (const auto item : items(inner)) {
    function(item);
  }
}

//: fold
template <class Inner, class T, class Function> VX_INLINE T fold(Inner inner, T kept, Function function) {
  for (const auto item : items(inner)) {
    kept = function(kept, item);
  }
  return kept;
}

//: reduce
template <class Inner, class Function> VX_INLINE auto reduce(Inner inner, Function function) {
  const auto first = inner.next();
  return first.is_some ? some(fold(inner, first.value, function)) : first;
}

//: sum
// A sum of floats starts from -0, and one of halves from its first term.
template <class T, class Inner> VX_INLINE T sum(Inner inner) {
  const auto add = [](T total, T term) { return T(total + term); };
  if constexpr (std::is_same_v<T, half>) {
    return unwrap_or(reduce(inner, add), T(0.0F));
  } else {
    return fold(inner, T(-0.0F), add);
  }
}

//: product
template <class T, class Inner> VX_INLINE T product(Inner inner) {
  return fold(inner, T(1), [](T total, T factor) { return T(total * factor); });
}

//: count
template <class Inner> VX_INLINE unsigned count(Inner inner) {
  return fold(inner, 0U, [](unsigned total, Item<Inner> /*item*/) { return total + 1; });
}

//: last
template <class Inner> VX_INLINE auto last(Inner inner) {
  return reduce(inner, [](Item<Inner> /*kept*/, Item<Inner> item) { return item; });
}

//: find_map
template <class Inner, class Function> VX_INLINE auto find_map(Inner &&inner, Function function) {
  return filter_map(by_ref(inner), function).next();
}

//: find
template <class Inner, class Test> VX_INLINE auto find(Inner &&inner, Test test) {
  return filter(by_ref(inner), test).next();
}

//: position
template <class Inner, class Test> VX_INLINE Option<unsigned> position(Inner &&inner, Test test) {
  unsigned at = 0;
  for (const auto item : items(by_ref(inner))) {
    if (test(item)) {
      return some(at);
    }
    ++at;
  }
  return {};
}

//: rposition
template <class Inner, class Test> VX_INLINE Option<unsigned> rposition(Inner &&inner, Test test) {
  const bool is_found = position(rev(by_ref(inner)), test).is_some;
  return {is_found, inner.len()};
}

//: any
template <class Inner, class Test> VX_INLINE bool any(Inner &&inner, Test test) {
  return position(inner, test).is_some;
}

//: all
template <class Inner, class Test> VX_INLINE bool all(Inner &&inner, Test test) {
  return !any(inner, [&](Item<Inner> item) { return !test(item); });
}

//: min_by
// Of several that are equal, it gives the first.
template <class Inner, class Compare> VX_INLINE auto min_by(Inner inner, Compare compare) {
  return reduce(inner, [&](Item<Inner> kept, Item<Inner> item) {
    return pick(compare(borrow(kept), borrow(item)) == Ordering::Greater, item, kept);
  });
}

//: max_by
// Of several that are equal, it gives the last.
template <class Inner, class Compare> VX_INLINE auto max_by(Inner inner, Compare compare) {
  return reduce(inner, [&](Item<Inner> kept, Item<Inner> item) {
    return pick(compare(borrow(kept), borrow(item)) == Ordering::Greater, kept, item);
  });
}

//: extreme_by_key
// Each key is computed once, in order.
template <bool IsGreatest, class Inner, class Function> VX_INLINE auto extreme_by_key(Inner inner, Function key_of) {
  auto kept = inner.next();
  if (kept.is_some) {
    auto kept_key = key_of(borrow(kept.value));
    for (const auto item : items(inner)) {
      const auto key = key_of(borrow(item));
      if ((order(kept_key, key) == 1) != IsGreatest) {
        kept.value = item;
        kept_key = key;
      }
    }
  }
  return kept;
}

//: min_by_key
template <class Inner, class Function> VX_INLINE auto min_by_key(Inner inner, Function key_of) {
  return extreme_by_key<false>(inner, key_of);
}

//: max_by_key
template <class Inner, class Function> VX_INLINE auto max_by_key(Inner inner, Function key_of) {
  return extreme_by_key<true>(inner, key_of);
}

//: least
template <class Inner> VX_INLINE auto least(Inner inner) {
  return min_by_key(inner, [](Item<Inner> item) { return item; });
}

//: greatest
template <class Inner> VX_INLINE auto greatest(Inner inner) {
  return max_by_key(inner, [](Item<Inner> item) { return item; });
}

//: is_sorted
template <class Inner> VX_INLINE bool is_sorted(Inner inner) {
  auto previous = inner.next();
  return !previous.is_some ||
         all(inner, [&](Item<Inner> item) { return order(replace(&previous.value, item), item) <= 0; });
}

//: same_items
template <class A, class B> VX_INLINE bool same_items(A a, B b) {
  return all(a, [&](Item<A> item) { return order(some(item), b.next()) == 0; }) && !b.next().is_some;
}

} // namespace vx
