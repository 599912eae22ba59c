// Short vectors, such as Rust's `Float2` and `Half4`.
#pragma once

#include "views.hpp"

namespace vx {

//: Packed
template <class T, unsigned N> struct alignas(sizeof(T) * N > 4 ? 8 : sizeof(T) * N > 2 ? 4 : sizeof(T) * N) Packed {
  static constexpr bool is_large = true;
  Array<T, N> _0;

  VX_INLINE T &operator[](unsigned at) { return _0[at]; }
  VX_INLINE const T &operator[](unsigned at) const { return _0[at]; }
};

//: pack
template <unsigned N, class T> VX_INLINE Packed<T, N> pack(T value) { return {filled<N>(value)}; }

//: cast_packed
template <class To, class T, unsigned N> VX_INLINE Packed<To, N> cast_packed(Packed<T, N> x) {
  return {map_array(x._0, [](T value) { return cast<To>(value); })};
}

//: negate with Packed
template <class T, unsigned N> VX_INLINE Packed<T, N> negate(Packed<T, N> x) {
  return {map_array(x._0, [](T value) { return negate(value); })};
}

//: PackedOperators
// The tile's own type for a short vector, if it has one.
template <class T, unsigned N> struct Native {
  using Type = void;
};
#ifdef __IPU__
template <> struct Native<half, 2> {
  using Type = half2;
};
template <> struct Native<half, 4> {
  using Type = half4;
};
template <> struct Native<float, 2> {
  using Type = float2;
};
#endif
template <class T, unsigned N, class Function>
VX_INLINE Packed<T, N> combine_packed(Packed<T, N> a, Packed<T, N> b, Function function) {
  using Type = typename Native<T, N>::Type;
  if constexpr (std::is_void_v<Type>) {
    return {from_fn<N>([&](unsigned at) { return T(function(a[at], b[at])); })};
  } else {
    return bit_cast<Packed<T, N>>(Type(function(bit_cast<Type>(a), bit_cast<Type>(b))));
  }
}
template <class T, unsigned N> VX_INLINE Packed<T, N> operator+(Packed<T, N> a, Packed<T, N> b) {
  return combine_packed(a, b, [](auto x, auto y) { return x + y; });
}
template <class T, unsigned N> VX_INLINE Packed<T, N> operator-(Packed<T, N> a, Packed<T, N> b) {
  return combine_packed(a, b, [](auto x, auto y) { return x - y; });
}
template <class T, unsigned N> VX_INLINE Packed<T, N> operator*(Packed<T, N> a, Packed<T, N> b) {
  return combine_packed(a, b, [](auto x, auto y) { return x * y; });
}
template <class T, unsigned N> VX_INLINE Packed<T, N> operator/(Packed<T, N> a, Packed<T, N> b) {
  return combine_packed(a, b, [](auto x, auto y) { return x / y; });
}

} // namespace vx
