// `half`, and the standard library's functions of it. Each computes in float and rounds once.
#pragma once

#include <limits>
#include <math.h>
#include <type_traits>

using half = __fp16;

// clang-format off
#define VERTEX_UNARY_FUNCTIONS(X)                                                                                      \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(ceil) X(cos) X(cosh) X(erf) X(erfc) X(exp) X(exp2)      \
  X(expm1) X(fabs) X(floor) X(lgamma) X(log) X(log10) X(log1p) X(log2) X(nearbyint) X(rint) X(round) X(sin) X(sinh)    \
  X(sqrt) X(tan) X(tanh) X(tgamma) X(trunc)
// clang-format on
#define VERTEX_BINARY_FUNCTIONS(X) X(atan2) X(copysign) X(fdim) X(fmax) X(fmin) X(fmod) X(hypot) X(pow) X(remainder)
#define VERTEX_CLASSIFIERS(X) X(isfinite) X(isinf) X(isnan) X(signbit)

// These are templates so that an argument of another type is never converted to half to match one.
#define VERTEX_OF_HALF template <class H, enable_if_t<is_same_v<H, half>, int> = 0>
#define VERTEX_UNARY(name)                                                                                             \
  VERTEX_OF_HALF H name(H x) { return name(float(x)); }
#define VERTEX_BINARY(name)                                                                                            \
  VERTEX_OF_HALF H name(H x, H y) { return name(float(x), float(y)); }
#define VERTEX_CLASSIFIER(name)                                                                                        \
  VERTEX_OF_HALF bool name(H x) { return name(float(x)); }
#define VERTEX_USING(name) using std::name;

namespace std {

VERTEX_UNARY_FUNCTIONS(VERTEX_UNARY)
VERTEX_UNARY(abs)
VERTEX_BINARY_FUNCTIONS(VERTEX_BINARY)
VERTEX_CLASSIFIERS(VERTEX_CLASSIFIER)

template <> struct numeric_limits<half> : numeric_limits<float> {
  static constexpr int digits = 11, digits10 = 3, max_digits10 = 5;
  static constexpr int min_exponent = -13, max_exponent = 16, min_exponent10 = -4, max_exponent10 = 4;

  static constexpr half min() { return 0x1p-14F; }
  static constexpr half max() { return 65504.0F; }
  static constexpr half lowest() { return -65504.0F; }
  static constexpr half epsilon() { return 0x1p-10F; }
  static constexpr half round_error() { return 0.5F; }
  static constexpr half denorm_min() { return 0x1p-24F; }
  static constexpr half infinity() { return __builtin_inff(); }
  static constexpr half quiet_NaN() { return __builtin_nanf(""); }
  static constexpr half signaling_NaN() { return __builtin_nansf(""); }
};

} // namespace std

VERTEX_UNARY_FUNCTIONS(VERTEX_USING)
VERTEX_USING(abs)
VERTEX_BINARY_FUNCTIONS(VERTEX_USING)
VERTEX_CLASSIFIERS(VERTEX_USING)

#undef VERTEX_OF_HALF
#undef VERTEX_UNARY
#undef VERTEX_BINARY
#undef VERTEX_CLASSIFIER
#undef VERTEX_USING
