// Lanes. The emulator takes 32 at a time and a tile 4, which no body that exports can tell apart.
#pragma once

#include "packed.hpp"

namespace vx {

//: Lanes
template <class T> struct Lanes {
  T values[4];

  VX_INLINE static Lanes of(T a, T b, T c, T d) { return {{a, b, c, d}}; }
  VX_INLINE T operator[](unsigned lane) const { return values[lane]; }
};
#ifdef __IPU__
template <> struct Lanes<half> {
  half4 values;

  VX_INLINE static Lanes of(half a, half b, half c, half d) { return {half4{a, b, c, d}}; }
  VX_INLINE half operator[](unsigned lane) const { return values[lane]; }
};
template <> struct Lanes<float> {
  float2 low, high;

  VX_INLINE static Lanes of(float a, float b, float c, float d) { return {float2{a, b}, float2{c, d}}; }
  VX_INLINE float operator[](unsigned lane) const { return lane < 2 ? low[lane % 2] : high[lane % 2]; }
};
#endif

//: VX_EACH_LANE
// The lanes of `formula`, in which `lane` is the number of each.
#define VX_EACH_LANE(formula) each_lane([&](unsigned lane) __attribute__((always_inline)) { return formula; })
template <class Function> VX_INLINE auto each_lane(Function function) {
  return Lanes<decltype(function(0U))>::of(function(0), function(1), function(2), function(3));
}

//: VX_LANEWISE_1
#define VX_LANEWISE_1(name)                                                                                            \
  template <class T> VX_INLINE auto name(Lanes<T> x) { return VX_EACH_LANE(name(x[lane])); }

//: VX_LANEWISE_2
#define VX_LANEWISE_2(name)                                                                                            \
  template <class T> VX_INLINE auto name(Lanes<T> a, Lanes<T> b) { return VX_EACH_LANE(name(a[lane], b[lane])); }

//: splat
template <class T> VX_INLINE Lanes<T> splat(T value) { return Lanes<T>::of(value, value, value, value); }

//: pattern
template <class T, unsigned N> VX_INLINE Lanes<T> pattern(Array<T, N> values) { return VX_EACH_LANE(values[lane % N]); }

//: cast with Lanes
template <class To, class T> VX_INLINE Lanes<To> cast(Lanes<T> x) {
#ifdef __IPU__
  if constexpr (std::is_same_v<T, half> && std::is_same_v<To, float>) {
    const float4 wide = __builtin_convertvector(x.values, float4);
    return {__builtin_shufflevector(wide, wide, 0, 1), __builtin_shufflevector(wide, wide, 2, 3)};
  } else if constexpr (std::is_same_v<T, float> && std::is_same_v<To, half>) {
    return {__builtin_convertvector(__builtin_shufflevector(x.low, x.high, 0, 1, 2, 3), half4)};
  }
#endif
  if constexpr (std::is_same_v<T, To> && !std::is_same_v<T, half>) {
    return x;
  } else {
    return VX_EACH_LANE(cast<To>(x[lane]));
  }
}

//: widen with Lanes
template <class T> VX_INLINE Lanes<float> widen(Lanes<T> x) { return cast<float>(x); }

//: VX_ASSIGNMENT
#define VX_ASSIGNMENT(op)                                                                                              \
  template <class T> VX_INLINE void operator op##=(Lanes<T> &a, Lanes<T> b) { a = a op b; }

//: FloatLaneOperators
#ifdef __IPU__
#define VX_OPERATOR(op)                                                                                                \
  VX_INLINE Lanes<half> operator op(Lanes<half> a, Lanes<half> b) { return {a.values op b.values}; }                   \
  VX_INLINE Lanes<float> operator op(Lanes<float> a, Lanes<float> b) { return {a.low op b.low, a.high op b.high}; }
#else
#define VX_OPERATOR(op)                                                                                                \
  VX_INLINE Lanes<half> operator op(Lanes<half> a, Lanes<half> b) { return VX_EACH_LANE(half(a[lane] op b[lane])); }   \
  VX_INLINE Lanes<float> operator op(Lanes<float> a, Lanes<float> b) { return VX_EACH_LANE(a[lane] op b[lane]); }
#endif
VX_OPERATOR(+)
VX_OPERATOR(-)
VX_OPERATOR(*)
VX_OPERATOR(/)
#undef VX_OPERATOR

//: IntegerLaneOperators
// They wrap, since a lane that does not count must not overflow. As in the emulator, `x / 0` is 0.
template <class T> VX_INLINE Lanes<T> operator+(Lanes<T> a, Lanes<T> b) {
  return VX_EACH_LANE(wrapping_add(a[lane], b[lane]));
}
template <class T> VX_INLINE Lanes<T> operator-(Lanes<T> a, Lanes<T> b) {
  return VX_EACH_LANE(wrapping_sub(a[lane], b[lane]));
}
template <class T> VX_INLINE Lanes<T> operator*(Lanes<T> a, Lanes<T> b) {
  return VX_EACH_LANE(wrapping_mul(a[lane], b[lane]));
}
template <class T> VX_INLINE Lanes<T> operator/(Lanes<T> a, Lanes<T> b) {
  return VX_EACH_LANE(b[lane] == 0 ? T(0) : wrapping_div(a[lane], b[lane]));
}
template <class T> VX_INLINE Lanes<T> operator<<(Lanes<T> a, Lanes<T> b) {
  return VX_EACH_LANE(wrapping_shl(a[lane], b[lane]));
}
template <class T> VX_INLINE Lanes<T> operator>>(Lanes<T> a, Lanes<T> b) {
  return VX_EACH_LANE(wrapping_shr(a[lane], b[lane]));
}

//: IntegerLaneOperators MaskOperators
template <class T> VX_INLINE Lanes<T> operator&(Lanes<T> a, Lanes<T> b) {
  return VX_EACH_LANE(T(Wrapping<T>(a[lane]) & Wrapping<T>(b[lane])));
}
template <class T> VX_INLINE Lanes<T> operator|(Lanes<T> a, Lanes<T> b) {
  return VX_EACH_LANE(T(Wrapping<T>(a[lane]) | Wrapping<T>(b[lane])));
}
template <class T> VX_INLINE Lanes<T> operator^(Lanes<T> a, Lanes<T> b) {
  return VX_EACH_LANE(T(Wrapping<T>(a[lane]) ^ Wrapping<T>(b[lane])));
}

//: LaneAssignments
VX_ASSIGNMENT(+)
VX_ASSIGNMENT(-)
VX_ASSIGNMENT(*)
VX_ASSIGNMENT(/)

//: LaneAssignments with IntegerLaneOperators
VX_ASSIGNMENT(&)
VX_ASSIGNMENT(|)
VX_ASSIGNMENT(^)
VX_ASSIGNMENT(<<)
VX_ASSIGNMENT(>>)

//: invert
template <class T> VX_INLINE Lanes<T> invert(Lanes<T> x) {
  if constexpr (std::is_same_v<T, bool>) {
    return VX_EACH_LANE(!x[lane]);
  } else {
    return VX_EACH_LANE(T(~x[lane]));
  }
}

//: select
template <class T> VX_INLINE Lanes<T> select(Lanes<bool> mask, Lanes<T> yes, Lanes<T> no) {
  return VX_EACH_LANE(pick(mask[lane], yes[lane], no[lane]));
}

//: clamp with Lanes
template <class T> VX_INLINE Lanes<T> clamp(Lanes<T> x, Lanes<T> low, Lanes<T> high) {
  return VX_EACH_LANE(clamp(x[lane], low[lane], high[lane]));
}

//: eq
template <class T> VX_INLINE Lanes<bool> eq(Lanes<T> a, Lanes<T> b) { return VX_EACH_LANE(a[lane] == b[lane]); }

//: ne
template <class T> VX_INLINE Lanes<bool> ne(Lanes<T> a, Lanes<T> b) { return VX_EACH_LANE(a[lane] != b[lane]); }

//: lt
template <class T> VX_INLINE Lanes<bool> lt(Lanes<T> a, Lanes<T> b) { return VX_EACH_LANE(a[lane] < b[lane]); }

//: le
template <class T> VX_INLINE Lanes<bool> le(Lanes<T> a, Lanes<T> b) { return VX_EACH_LANE(a[lane] <= b[lane]); }

//: gt
template <class T> VX_INLINE Lanes<bool> gt(Lanes<T> a, Lanes<T> b) { return VX_EACH_LANE(a[lane] > b[lane]); }

//: ge
template <class T> VX_INLINE Lanes<bool> ge(Lanes<T> a, Lanes<T> b) { return VX_EACH_LANE(a[lane] >= b[lane]); }

//: add_lanes
template <class T> VX_INLINE Lanes<T> add_lanes(Lanes<T> a, Lanes<T> b) {
#ifdef __IPU__
  if constexpr (std::is_same_v<T, half>) {
    return {a.values + b.values};
  } else if constexpr (std::is_same_v<T, float>) {
    return {a.low + b.low, a.high + b.high};
  }
#endif
  return VX_EACH_LANE(wrapping_add(a[lane], b[lane]));
}

//: sub_lanes
template <class T> VX_INLINE Lanes<T> sub_lanes(Lanes<T> a, Lanes<T> b) {
#ifdef __IPU__
  if constexpr (std::is_same_v<T, half>) {
    return {a.values - b.values};
  } else if constexpr (std::is_same_v<T, float>) {
    return {a.low - b.low, a.high - b.high};
  }
#endif
  return VX_EACH_LANE(wrapping_sub(a[lane], b[lane]));
}

//: mul_lanes
template <class T> VX_INLINE Lanes<T> mul_lanes(Lanes<T> a, Lanes<T> b) {
#ifdef __IPU__
  if constexpr (std::is_same_v<T, half>) {
    return {a.values * b.values};
  } else if constexpr (std::is_same_v<T, float>) {
    return {a.low * b.low, a.high * b.high};
  }
#endif
  return VX_EACH_LANE(wrapping_mul(a[lane], b[lane]));
}

//: is_nan with Lanes
VX_LANEWISE_1(is_nan)

//: negate with Lanes
VX_LANEWISE_1(negate)

//: abs with Lanes
VX_LANEWISE_1(abs)

//: wrapping_neg with Lanes
VX_LANEWISE_1(wrapping_neg)

//: recip with Lanes
VX_LANEWISE_1(recip)

//: rsqrt with Lanes
VX_LANEWISE_1(rsqrt)

//: sqrt with Lanes
VX_LANEWISE_1(sqrt)

//: floor with Lanes
VX_LANEWISE_1(floor)

//: ceil with Lanes
VX_LANEWISE_1(ceil)

//: erf with Lanes
VX_LANEWISE_1(erf)

//: exp with Lanes
VX_LANEWISE_1(exp)

//: ln with Lanes
VX_LANEWISE_1(ln)

//: sin with Lanes
VX_LANEWISE_1(sin)

//: cos with Lanes
VX_LANEWISE_1(cos)

//: tanh with Lanes
VX_LANEWISE_1(tanh)

//: min with Lanes
VX_LANEWISE_2(min)

//: max with Lanes
VX_LANEWISE_2(max)

//: powf with Lanes
VX_LANEWISE_2(powf)

//: LaneIndex
// Four consecutive indices, or else one. One index loads the same element into each lane, and stores its own lane.
struct LaneIndex {
  using IsLanes = void;
  unsigned start;
  bool is_whole;
  unsigned own_lane;

  VX_INLINE static LaneIndex four(unsigned start) { return {start, true, 0}; }
  VX_INLINE static LaneIndex one(unsigned at) { return {at, false, at % 4}; }

  // The compiler makes each copy as wide as the alignment that it can prove.
  template <class T> VX_INLINE Lanes<T> load(const T *first) const {
    if (!is_whole) {
      return splat(first[start]);
    }
    Lanes<T> loaded;
    __builtin_memcpy(&loaded, first + start, sizeof loaded);
    return loaded;
  }
  template <class T> VX_INLINE void store(T *first, Lanes<T> stored) const {
    if (is_whole) {
      __builtin_memcpy(first + start, &stored, sizeof stored);
    } else {
      first[start] = stored[own_lane];
    }
  }
};

//: values
VX_INLINE Lanes<unsigned> values(LaneIndex index) { return VX_EACH_LANE(index.start + (index.is_whole ? lane : 0)); }

//: IndexOperators
VX_INLINE LaneIndex operator+(LaneIndex index, unsigned offset) {
  return {index.start + offset, index.is_whole, index.own_lane};
}
VX_INLINE LaneIndex operator+(unsigned offset, LaneIndex index) { return index + offset; }
VX_INLINE LaneIndex operator-(LaneIndex index, unsigned offset) { return index + -offset; }

//: Strided
struct Strided {
  using IsLanes = void;
  LaneIndex index;
  unsigned step, offset;

  VX_INLINE unsigned at(unsigned lane) const { return (index.start + lane) * step + offset; }
  template <class T> VX_INLINE Lanes<T> load(const T *first) const {
    return index.is_whole ? VX_EACH_LANE(first[at(lane)]) : splat(first[at(0)]);
  }
  template <class T> VX_INLINE void store(T *first, Lanes<T> stored) const {
    for (unsigned lane = 0; lane != (index.is_whole ? 4 : 1); ++lane) {
      first[at(lane)] = stored[index.own_lane + lane];
    }
  }
};
VX_INLINE Strided operator*(LaneIndex index, unsigned step) { return {index, step, 0}; }
VX_INLINE Strided operator*(unsigned step, LaneIndex index) { return index * step; }
VX_INLINE Strided operator+(Strided strided, unsigned offset) {
  return {strided.index, strided.step, strided.offset + offset};
}
VX_INLINE Strided operator+(unsigned offset, Strided strided) { return strided + offset; }
VX_INLINE Strided operator-(Strided strided, unsigned offset) { return strided + -offset; }

//: Padded padded
template <class T, unsigned From, unsigned To> struct Padded {
  View<T> edge;

  VX_INLINE T element(unsigned group, unsigned within) const {
    if (within < From) {
      return edge[group * From + within];
    }
    return T(0);
  }
  VX_INLINE T operator[](unsigned at) const { return element(at / To, at % To); }
  VX_INLINE Lanes<T> operator[](LaneIndex index) const {
    return index.is_whole ? VX_EACH_LANE(element(index.start / To + lane / To, lane % To))
                          : splat((*this)[index.start]);
  }
};
template <unsigned From, unsigned To, class T> VX_INLINE Padded<T, From, To> padded(View<T> edge) { return {edge}; }

//: active
// No lane is past the end of its loop.
VX_INLINE Lanes<bool> active(LaneIndex /*index*/) { return splat(true); }

} // namespace vx
