// The tile's builtins. One that is only declared compiles, and stops a launch that reaches it.
#pragma once

#include "ipu_vector_math"
#include "poplar/TileConstants.hpp"

extern "C" {
unsigned __vertex_worker();
unsigned __vertex_float_control();
void __vertex_set_float_control(unsigned bits);
unsigned long long __vertex_random_bits();
}

unsigned __ipu_read_unmodelled_register(unsigned index);
void __ipu_write_unmodelled_register(unsigned value, unsigned index);

inline unsigned __builtin_ipu_get(unsigned index) {
  return index == CSR_W_WSR__INDEX ? __vertex_worker() : __ipu_read_unmodelled_register(index);
}
inline void __builtin_ipu_put(unsigned value, unsigned index) { __ipu_write_unmodelled_register(value, index); }

inline unsigned __builtin_ipu_uget(unsigned index) {
  const bool isControl = (index & CSR_UPPER_MASK) == (CSR_W_FP_CTL__INDEX & CSR_UPPER_MASK);
  return isControl ? __vertex_float_control() : __ipu_read_unmodelled_register(index);
}
inline void __builtin_ipu_uput(unsigned value, unsigned index) {
  const bool isControl = (index & CSR_UPPER_MASK) == (CSR_W_FP_CTL__INDEX & CSR_UPPER_MASK);
  isControl ? __vertex_set_float_control(value) : __ipu_write_unmodelled_register(value, index);
}

inline unsigned __builtin_ipu_urand32() { return unsigned(__vertex_random_bits()); }
inline unsigned long long __builtin_ipu_urand64() { return __vertex_random_bits(); }

template <class T> T __builtin_ipu_max(T x, T y) { return ipu::fmax(x, y); }
template <class T> T __builtin_ipu_min(T x, T y) { return ipu::fmin(x, y); }
template <class T> T __builtin_ipu_absmax(T x, T y) { return ipu::fmax(ipu::fabs(x), ipu::fabs(y)); }
template <class T> T __builtin_ipu_absadd(T x, T y) { return ipu::fabs(x) + ipu::fabs(y); }
template <class T> T __builtin_ipu_exp(T x) { return ipu::exp(x); }
template <class T> T __builtin_ipu_exp2(T x) { return ipu::exp2(x); }
template <class T> T __builtin_ipu_ln(T x) { return ipu::log(x); }
template <class T> T __builtin_ipu_log2(T x) { return ipu::log2(x); }
template <class T> T __builtin_ipu_tanh(T x) { return ipu::tanh(x); }
template <class T> T __builtin_ipu_sigm(T x) { return ipu::sigmoid(x); }
template <class T> T __builtin_ipu_rsqrt(T x) { return ipu::rsqrt(x); }

template <class T, class Bounds> T __builtin_ipu_clamp(T value, Bounds bounds) {
  const float least = bounds[0], greatest = bounds[1];
  return ipu::detail::eachLane([=](float x) { return std::fmin(std::fmax(x, least), greatest); }, value);
}

template <class T> auto __builtin_ipu_isnan(T x) { return x != x; }
template <class T> auto __builtin_ipu_isinf(T x) { return ipu::fabs(x) == T{} + std::numeric_limits<half>::infinity(); }
template <class T> auto __builtin_ipu_isfinite(T x) { return !(__builtin_ipu_isnan(x) | __builtin_ipu_isinf(x)); }

// A comparison gives a mask in the type of its operands: all ones where it holds.
#define VERTEX_COMPARISON(name, operation)                                                                             \
  template <class T> T __builtin_ipu_##name(T x, T y) {                                                                \
    if constexpr (ipu::detail::isScalar<T>) {                                                                          \
      return __builtin_bit_cast(T, -int(x operation y));                                                               \
    } else {                                                                                                           \
      return __builtin_bit_cast(T, x operation y);                                                                     \
    }                                                                                                                  \
  }
VERTEX_COMPARISON(cmpeq, ==)
VERTEX_COMPARISON(cmpne, !=)
VERTEX_COMPARISON(cmplt, <)
VERTEX_COMPARISON(cmple, <=)
VERTEX_COMPARISON(cmpgt, >)
VERTEX_COMPARISON(cmpge, >=)
#undef VERTEX_COMPARISON

inline float __builtin_ipu_andc_f32(float x, float y) {
  return __builtin_bit_cast(float, __builtin_bit_cast(unsigned, x) & ~__builtin_bit_cast(unsigned, y));
}

unsigned __builtin_ipu_get_scount_l();
unsigned __builtin_ipu_get_scount_u();
unsigned __builtin_ipu_get_tile_id();
void *__builtin_ipu_get_vertex_base();
unsigned __builtin_ipu_shuf8x8lo(unsigned x, unsigned y);
unsigned __builtin_ipu_shuf8x8hi(unsigned x, unsigned y);
uint2 __builtin_ipu_tapack(const void *a, const void *b, const void *c);
void __builtin_ipu_ld64putcs(unsigned index);
void __builtin_ipu_ld128putcs(unsigned index);
float2 __builtin_ipu_f32v2axpy(float2 x, float2 y);
float2 __builtin_ipu_f32v2gina(float2 x, unsigned flags);
void __builtin_ipu_f32v2aop(float2 x, float2 y, unsigned flags);
void __builtin_ipu_f32v2mac(float2 x, float2 y);
