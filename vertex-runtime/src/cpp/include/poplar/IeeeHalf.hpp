// A half whose bits can be seen.
#pragma once

#include "../vertex_half.hpp"

namespace poplar {

class IeeeHalf {
  half value;

public:
  IeeeHalf(float wide = 0) : value(wide) {}
  static IeeeHalf fromBits(unsigned short bits) { return __builtin_bit_cast(IeeeHalf, bits); }
  unsigned short bit16() const { return __builtin_bit_cast(unsigned short, value); }
  operator float() const { return value; }
};

} // namespace poplar
