// The methods of floats and halves, and those that any number has. A half is computed in float, and rounded once.
#pragma once

#include "integers.hpp"

namespace vx {

//: widen
template <class T> VX_INLINE float widen(T x) { return float(x); }

//: is_nan
template <class T> VX_INLINE bool is_nan(T x) {
  if constexpr (std::is_integral_v<T>) {
    return false;
  } else {
    return __builtin_isnan(float(x));
  }
}

//: cast
// As Rust's `as`: a float is truncated and saturates, and NaN gives 0.
template <class To, class From> VX_INLINE To cast(From x) {
  if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
    return To(x);
  } else {
    const auto wide = float(x);
    if constexpr (std::is_same_v<To, bool>) {
      return wide != 0.0F;
    } else if constexpr (std::is_integral_v<To>) {
      return __builtin_isnan(wide)         ? To(0)
             : wide <= float(LEAST<To>)    ? LEAST<To>
             : wide >= float(GREATEST<To>) ? GREATEST<To>
                                           : To(wide);
    } else {
      return To(wide);
    }
  }
}

//: min
// The lesser, or the one that is not NaN.
template <class T> VX_INLINE T min(T a, T b) { return pick(b < a || is_nan(a), b, a); }

//: max
// The greater, or the one that is not NaN.
template <class T> VX_INLINE T max(T a, T b) { return pick(a < b || is_nan(a), b, a); }

//: clamp
template <class T> VX_INLINE T clamp(T x, T low, T high) {
  const T raised = pick(x < low, low, x);
  return pick(high < raised, high, raised);
}

//: negate
template <class T> VX_INLINE T negate(T x) {
  if constexpr (std::is_integral_v<T>) {
    return wrapping_neg(x);
  } else if constexpr (sizeof(T) == 2) {
    return bit_cast<T>(uint16_t(bit_cast<uint16_t>(x) ^ 0x8000));
  } else {
    return -x;
  }
}

//: abs
template <class T> VX_INLINE T abs(T x) {
  if constexpr (std::is_integral_v<T>) {
    return wrapping_abs(x);
  } else if constexpr (sizeof(T) == 2) {
    return bit_cast<T>(uint16_t(bit_cast<uint16_t>(x) & 0x7FFF));
  } else {
    return T(std::fabs(float(x)));
  }
}

//: from_f32
template <class T> VX_INLINE T from_f32(float x) {
  if constexpr (std::is_same_v<T, float>) {
    return x;
  } else {
    return T(is_nan(x) ? x : clamp(x, -65504.0F, 65504.0F));
  }
}

//: nearest
VX_INLINE float nearest(float x) { return float(from_f32<half>(x)); }

//: recip
template <class T> VX_INLINE T recip(T x) { return T(1.0F / float(x)); }

//: rsqrt
template <class T> VX_INLINE T rsqrt(T x) { return T(1.0F / std::sqrt(float(x))); }

//: sqrt
template <class T> VX_INLINE T sqrt(T x) { return T(std::sqrt(float(x))); }

//: floor
template <class T> VX_INLINE T floor(T x) { return T(std::floor(float(x))); }

//: ceil
template <class T> VX_INLINE T ceil(T x) { return T(std::ceil(float(x))); }

//: erf
template <class T> VX_INLINE T erf(T x) { return T(std::erf(float(x))); }

//: exp
template <class T> VX_INLINE T exp(T x) { return T(std::exp(float(x))); }

//: ln
template <class T> VX_INLINE T ln(T x) { return T(std::log(float(x))); }

//: sin
template <class T> VX_INLINE T sin(T x) { return T(std::sin(float(x))); }

//: cos
template <class T> VX_INLINE T cos(T x) { return T(std::cos(float(x))); }

//: tanh
template <class T> VX_INLINE T tanh(T x) { return T(std::tanh(float(x))); }

//: powf
template <class T> VX_INLINE T powf(T x, T y) { return T(std::pow(float(x), float(y))); }

//: round
VX_INLINE float round(float x) { return std::round(x); }

//: round_ties_even
VX_INLINE float round_ties_even(float x) { return std::nearbyint(x); }

//: trunc
VX_INLINE float trunc(float x) { return std::trunc(x); }

//: exp2
VX_INLINE float exp2(float x) { return std::exp2(x); }

//: exp_m1
VX_INLINE float exp_m1(float x) { return std::expm1(x); }

//: ln_1p
VX_INLINE float ln_1p(float x) { return std::log1p(x); }

//: log2
VX_INLINE float log2(float x) { return std::log2(x); }

//: log10
VX_INLINE float log10(float x) { return std::log10(x); }

//: tan
VX_INLINE float tan(float x) { return std::tan(x); }

//: asin
VX_INLINE float asin(float x) { return std::asin(x); }

//: acos
VX_INLINE float acos(float x) { return std::acos(x); }

//: atan
VX_INLINE float atan(float x) { return std::atan(x); }

//: sinh
VX_INLINE float sinh(float x) { return std::sinh(x); }

//: cosh
VX_INLINE float cosh(float x) { return std::cosh(x); }

//: cbrt
VX_INLINE float cbrt(float x) { return std::cbrt(x); }

//: atan2
VX_INLINE float atan2(float x, float y) { return std::atan2(x, y); }

//: hypot
VX_INLINE float hypot(float x, float y) { return std::hypot(x, y); }

//: copysign
VX_INLINE float copysign(float x, float y) { return std::copysign(x, y); }

//: remainder
VX_INLINE float remainder(float x, float y) { return std::fmod(x, y); }

//: mul_add
VX_INLINE float mul_add(float x, float factor, float addend) { return std::fma(x, factor, addend); }

//: fract
VX_INLINE float fract(float x) { return x - std::trunc(x); }

//: signum
VX_INLINE float signum(float x) { return is_nan(x) ? x : std::copysign(1.0F, x); }

//: to_degrees
VX_INLINE float to_degrees(float x) { return x * 57.29578F; }

//: to_radians
VX_INLINE float to_radians(float x) { return x * (3.1415927F / 180.0F); }

//: rem_euclid
VX_INLINE float rem_euclid(float a, float b) {
  const float rest = std::fmod(a, b);
  return rest < 0.0F ? rest + std::fabs(b) : rest;
}

//: powi
VX_INLINE float powi(float base, int exponent) {
  float power = 1.0F;
  for (unsigned rest = unsigned_abs(exponent); rest != 0; rest /= 2) {
    power = rest % 2 != 0 ? power * base : power;
    base = rest > 1 ? base * base : base;
  }
  return exponent < 0 ? 1.0F / power : power;
}

//: is_finite
VX_INLINE bool is_finite(float x) { return __builtin_isfinite(x); }

//: is_infinite
VX_INLINE bool is_infinite(float x) { return __builtin_isinf(x); }

//: is_sign_negative
VX_INLINE bool is_sign_negative(float x) { return bit_cast<int>(x) < 0; }

//: is_sign_positive
VX_INLINE bool is_sign_positive(float x) { return bit_cast<int>(x) >= 0; }

//: total_cmp
VX_INLINE Ordering total_cmp(float a, float b) {
  const auto key = [](float x) {
    const int bits = bit_cast<int>(x);
    return bits < 0 ? bits ^ 0x7FFFFFFF : bits;
  };
  return cmp(key(a), key(b));
}

} // namespace vx
