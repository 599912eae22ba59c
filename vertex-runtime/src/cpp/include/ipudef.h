// The tile's vector types.
#pragma once

#include "vertex_half.hpp"

#define VERTEX_VECTOR(name, element, lanes)                                                                            \
  typedef element name##lanes __attribute__((vector_size(lanes * sizeof(element))));
#define VERTEX_VECTORS(name, element)                                                                                  \
  VERTEX_VECTOR(name, element, 2) VERTEX_VECTOR(name, element, 4) VERTEX_VECTOR(name, element, 8)

VERTEX_VECTORS(half, half)
VERTEX_VECTORS(float, float)
VERTEX_VECTORS(char, char)
VERTEX_VECTORS(uchar, unsigned char)
VERTEX_VECTORS(short, short)
VERTEX_VECTORS(ushort, unsigned short)
VERTEX_VECTORS(int, int)
VERTEX_VECTORS(uint, unsigned)
// A tile's `long` has 32 bits and is not `int`. On the host, `wchar_t` is such a type.
VERTEX_VECTORS(long, wchar_t)
VERTEX_VECTOR(longlong, long long, 2)

#undef VERTEX_VECTORS
#undef VERTEX_VECTOR

// The count of a hardware loop.
using rptsize_t = unsigned short;
