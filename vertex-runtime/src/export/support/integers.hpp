// The methods of Rust's integers.
#pragma once

#include "values.hpp"

namespace vx {

//: Unsigned
template <class T> using Unsigned = std::make_unsigned_t<T>;

//: Wrapping
// A type in which arithmetic on a `T` wraps, and is not promoted to `int`.
template <class T> using Wrapping = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;

//: BITS
template <class T> [[maybe_unused]] constexpr unsigned BITS = 8 * sizeof(T);

//: LEAST
template <class T> [[maybe_unused]] constexpr T LEAST = std::numeric_limits<T>::min();

//: GREATEST
template <class T> [[maybe_unused]] constexpr T GREATEST = std::numeric_limits<T>::max();

//: is_negative
template <class T> VX_INLINE bool is_negative(T x) {
  if constexpr (std::is_signed_v<T>) {
    return x < 0;
  }
  return false;
}

//: is_positive
template <class T> VX_INLINE bool is_positive(T x) { return x > 0; }

//: wrapping_add
template <class T> VX_INLINE T wrapping_add(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return T(Wrapping<T>(a) + Wrapping<T>(b));
  } else {
    return T(a + b);
  }
}

//: wrapping_sub
template <class T> VX_INLINE T wrapping_sub(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return T(Wrapping<T>(a) - Wrapping<T>(b));
  } else {
    return T(a - b);
  }
}

//: wrapping_mul
template <class T> VX_INLINE T wrapping_mul(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return T(Wrapping<T>(a) * Wrapping<T>(b));
  } else {
    return T(a * b);
  }
}

//: wrapping_neg
template <class T> VX_INLINE T wrapping_neg(T x) { return wrapping_sub(T(0), x); }

//: wrapping_abs
template <class T> VX_INLINE T wrapping_abs(T x) { return is_negative(x) ? wrapping_neg(x) : x; }

//: unsigned_abs
template <class T> VX_INLINE Unsigned<T> unsigned_abs(T x) { return Unsigned<T>(wrapping_abs(x)); }

//: abs_diff
template <class T> VX_INLINE Unsigned<T> abs_diff(T a, T b) {
  return Unsigned<T>(a < b ? wrapping_sub(b, a) : wrapping_sub(a, b));
}

//: is_minus_one
template <class T> VX_INLINE bool is_minus_one(T x) { return is_negative(x) && x == T(-1); }

//: wrapping_div
template <class T> VX_INLINE T wrapping_div(T a, T b) { return is_minus_one(b) ? wrapping_neg(a) : T(a / b); }

//: wrapping_rem
template <class T> VX_INLINE T wrapping_rem(T a, T b) { return is_minus_one(b) ? T(0) : T(a % b); }

//: wrapping_shl
template <class T, class Count> VX_INLINE T wrapping_shl(T x, Count places) {
  return T(Wrapping<T>(x) << (unsigned(places) % BITS<T>));
}

//: wrapping_shr
template <class T, class Count> VX_INLINE T wrapping_shr(T x, Count places) {
  return T(x >> (unsigned(places) % BITS<T>));
}

//: wrapping_add_signed
template <class T, class Signed> VX_INLINE T wrapping_add_signed(T a, Signed b) { return wrapping_add(a, T(b)); }

//: wrapping_pow
template <class T> VX_INLINE T wrapping_pow(T base, unsigned exponent) {
  T power = 1;
  for (; exponent != 0; exponent /= 2, base = wrapping_mul(base, base)) {
    power = exponent % 2 != 0 ? wrapping_mul(power, base) : power;
  }
  return power;
}

//: pow
template <class T> VX_INLINE T pow(T base, unsigned exponent) { return wrapping_pow(base, exponent); }

//: overflowing_add
template <class T> VX_INLINE Tuple2<T, bool> overflowing_add(T a, T b) {
  const T total = wrapping_add(a, b);
  return {total, (total < a) != is_negative(b)};
}

//: overflowing_sub
template <class T> VX_INLINE Tuple2<T, bool> overflowing_sub(T a, T b) {
  const T rest = wrapping_sub(a, b);
  return {rest, (rest > a) != is_negative(b)};
}

//: overflowing_mul
template <class T> VX_INLINE Tuple2<T, bool> overflowing_mul(T a, T b) {
  T result;
  const bool overflows = __builtin_mul_overflow(a, b, &result);
  return {result, overflows};
}

//: checked_add
template <class T> VX_INLINE Option<T> checked_add(T a, T b) {
  const auto result = overflowing_add(a, b);
  return {!result._1, result._0};
}

//: checked_sub
template <class T> VX_INLINE Option<T> checked_sub(T a, T b) {
  const auto result = overflowing_sub(a, b);
  return {!result._1, result._0};
}

//: checked_mul
template <class T> VX_INLINE Option<T> checked_mul(T a, T b) {
  const auto result = overflowing_mul(a, b);
  return {!result._1, result._0};
}

//: checked_add_signed
template <class T, class Signed> VX_INLINE Option<T> checked_add_signed(T a, Signed b) {
  const T total = wrapping_add(a, T(b));
  return {(total < a) == (b < 0), total};
}

//: divides
template <class T> VX_INLINE bool divides(T a, T b) { return b != 0 && !(is_minus_one(b) && a == LEAST<T>); }

//: checked_div
template <class T> VX_INLINE Option<T> checked_div(T a, T b) { return divides(a, b) ? some(T(a / b)) : Option<T>{}; }

//: checked_rem
template <class T> VX_INLINE Option<T> checked_rem(T a, T b) { return divides(a, b) ? some(T(a % b)) : Option<T>{}; }

//: checked_shl
template <class T> VX_INLINE Option<T> checked_shl(T x, unsigned places) {
  return {places < BITS<T>, wrapping_shl(x, places)};
}

//: checked_shr
template <class T> VX_INLINE Option<T> checked_shr(T x, unsigned places) {
  return {places < BITS<T>, wrapping_shr(x, places)};
}

//: saturating_add
template <class T> VX_INLINE T saturating_add(T a, T b) {
  return unwrap_or(checked_add(a, b), is_negative(b) ? LEAST<T> : GREATEST<T>);
}

//: saturating_sub
template <class T> VX_INLINE T saturating_sub(T a, T b) {
  return unwrap_or(checked_sub(a, b), is_negative(b) ? GREATEST<T> : LEAST<T>);
}

//: saturating_mul
template <class T> VX_INLINE T saturating_mul(T a, T b) {
  return unwrap_or(checked_mul(a, b), is_negative(a) != is_negative(b) ? LEAST<T> : GREATEST<T>);
}

//: saturating_add_signed
template <class T, class Signed> VX_INLINE T saturating_add_signed(T a, Signed b) {
  return unwrap_or(checked_add_signed(a, b), b < 0 ? T(0) : GREATEST<T>);
}

//: saturating_neg
template <class T> VX_INLINE T saturating_neg(T x) { return saturating_sub(T(0), x); }

//: saturating_abs
template <class T> VX_INLINE T saturating_abs(T x) { return x < 0 ? saturating_neg(x) : x; }

//: signum
template <class T> VX_INLINE T signum(T x) { return T((x > 0) - (x < 0)); }

//: div_ceil
template <class T> VX_INLINE T div_ceil(T a, T b) { return T(a / b + (a % b != 0)); }

//: div_euclid
template <class T> VX_INLINE T div_euclid(T a, T b) {
  return T(is_negative(T(a % b)) ? a / b + (is_negative(b) ? 1 : -1) : a / b);
}

//: rem_euclid
template <class T> VX_INLINE T rem_euclid(T a, T b) {
  const T rest = T(a % b);
  return is_negative(rest) ? wrapping_add(rest, wrapping_abs(b)) : rest;
}

//: midpoint
template <class T> VX_INLINE T midpoint(T a, T b) {
  const T below = T(((a ^ b) >> 1) + (a & b));
  return is_negative(below) ? T(below + ((a ^ b) & 1)) : below;
}

//: next_multiple_of
template <class T> VX_INLINE T next_multiple_of(T a, T b) { return T(div_ceil(a, b) * b); }

//: is_multiple_of
template <class T> VX_INLINE bool is_multiple_of(T a, T b) { return b == 0 ? a == 0 : a % b == 0; }

//: is_power_of_two
template <class T> VX_INLINE bool is_power_of_two(T x) { return x != 0 && (x & (x - 1)) == 0; }

//: count_ones
template <class T> VX_INLINE unsigned count_ones(T x) {
  return sizeof(T) == 8 ? __builtin_popcountll(x) : __builtin_popcount(Unsigned<T>(x));
}

//: count_zeros
template <class T> VX_INLINE unsigned count_zeros(T x) { return count_ones(T(~x)); }

//: leading_zeros
template <class T> VX_INLINE unsigned leading_zeros(T x) {
  if (x == 0) {
    return BITS<T>;
  }
  return sizeof(T) == 8 ? __builtin_clzll(x) : __builtin_clz(Unsigned<T>(x)) - (32 - BITS<T>);
}

//: trailing_zeros
template <class T> VX_INLINE unsigned trailing_zeros(T x) { return count_ones(T(~x & wrapping_sub(x, T(1)))); }

//: leading_ones
template <class T> VX_INLINE unsigned leading_ones(T x) { return leading_zeros(T(~x)); }

//: trailing_ones
template <class T> VX_INLINE unsigned trailing_ones(T x) { return trailing_zeros(T(~x)); }

//: ilog2
template <class T> VX_INLINE unsigned ilog2(T x) { return BITS<T> - 1 - leading_zeros(x); }

//: ilog10
template <class T> VX_INLINE unsigned ilog10(T x) {
  unsigned digits = 0;
  for (; x >= 10; x = T(x / 10)) {
    ++digits;
  }
  return digits;
}

//: isqrt
template <class T> VX_INLINE T isqrt(T x) {
  Wrapping<T> root = 0;
  for (Wrapping<T> bit = Wrapping<T>(1) << (BITS<T> / 2 - 1); bit != 0; bit /= 2) {
    root += (root + bit) * (root + bit) <= Wrapping<T>(x) ? bit : 0;
  }
  return T(root);
}

//: next_power_of_two
template <class T> VX_INLINE T next_power_of_two(T x) { return x <= 1 ? T(1) : wrapping_shl(T(2), ilog2(T(x - 1))); }

//: rotate_left
template <class T> VX_INLINE T rotate_left(T x, unsigned places) {
  return T(wrapping_shl(Unsigned<T>(x), places) | wrapping_shr(Unsigned<T>(x), -places));
}

//: rotate_right
template <class T> VX_INLINE T rotate_right(T x, unsigned places) { return rotate_left(x, -places); }

//: reverse_bits
template <class T> VX_INLINE T reverse_bits(T x) {
  return T(sizeof(T) == 8 ? __builtin_bitreverse64(x) : __builtin_bitreverse32(x) >> (-BITS<T> % 32));
}

//: swap_bytes
template <class T> VX_INLINE T swap_bytes(T x) {
  return T(sizeof(T) == 8 ? __builtin_bswap64(x) : __builtin_bswap32(x) >> (-BITS<T> % 32));
}

//: sizeof
template <class T> VX_INLINE Array<unsigned char, sizeof(T)> to_le_bytes(T x) {
  return bit_cast<Array<unsigned char, sizeof(T)>>(x);
}

//: sizeof
template <class T> VX_INLINE Array<unsigned char, sizeof(T)> to_be_bytes(T x) { return to_le_bytes(swap_bytes(x)); }

//: from_le_bytes
template <class T> VX_INLINE T from_le_bytes(Array<unsigned char, sizeof(T)> bytes) { return bit_cast<T>(bytes); }

//: from_be_bytes
template <class T> VX_INLINE T from_be_bytes(Array<unsigned char, sizeof(T)> bytes) {
  return swap_bytes(bit_cast<T>(bytes));
}

//: try_from
template <class To, class From> VX_INLINE Option<To> try_from(From x) {
  return {From(To(x)) == x && is_negative(To(x)) == is_negative(x), To(x)};
}

//: is_ascii_digit
VX_INLINE bool is_ascii_digit(unsigned char x) { return x >= '0' && x <= '9'; }

//: is_ascii_lowercase
VX_INLINE bool is_ascii_lowercase(unsigned char x) { return x >= 'a' && x <= 'z'; }

//: is_ascii_uppercase
VX_INLINE bool is_ascii_uppercase(unsigned char x) { return x >= 'A' && x <= 'Z'; }

//: is_ascii_alphabetic
VX_INLINE bool is_ascii_alphabetic(unsigned char x) { return is_ascii_lowercase(x) || is_ascii_uppercase(x); }

//: is_ascii_alphanumeric
VX_INLINE bool is_ascii_alphanumeric(unsigned char x) { return is_ascii_alphabetic(x) || is_ascii_digit(x); }

//: is_ascii_whitespace
VX_INLINE bool is_ascii_whitespace(unsigned char x) {
  return x == ' ' || x == '\t' || x == '\n' || x == '\f' || x == '\r';
}

//: to_ascii_lowercase
VX_INLINE unsigned char to_ascii_lowercase(unsigned char x) { return is_ascii_uppercase(x) ? x + 32 : x; }

//: to_ascii_uppercase
VX_INLINE unsigned char to_ascii_uppercase(unsigned char x) { return is_ascii_lowercase(x) ? x - 32 : x; }

//: checked_neg
template <class T> VX_INLINE Option<T> checked_neg(T x) { return checked_sub(T(0), x); }

//: checked_pow
template <class T> VX_INLINE Option<T> checked_pow(T base, unsigned exponent) {
  Option<T> power = some(T(1)), square = some(base);
  for (; exponent != 0 && power.is_some; exponent /= 2) {
    if (exponent % 2 != 0) {
      power = square.is_some ? checked_mul(power.value, square.value) : square;
    }
    square = square.is_some ? checked_mul(square.value, square.value) : square;
  }
  return power;
}

//: saturating_pow
template <class T> VX_INLINE T saturating_pow(T base, unsigned exponent) {
  return unwrap_or(checked_pow(base, exponent), is_negative(base) && exponent % 2 != 0 ? LEAST<T> : GREATEST<T>);
}

} // namespace vx
