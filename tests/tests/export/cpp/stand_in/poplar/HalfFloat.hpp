// A half: the compiler's own on a tile, and a class on Poplar's CPU target.
#pragma once

#ifdef __IPU__
using half = _Float16;
#else
class half {
  _Float16 value;

public:
  half() = default;
  half(float wide) : value(wide) {}
  operator float() const { return value; }
  half &operator+=(half other) { return *this = *this + other; }
  half &operator-=(half other) { return *this = *this - other; }
  half &operator*=(half other) { return *this = *this * other; }
  half &operator/=(half other) { return *this = *this / other; }
};
#endif
