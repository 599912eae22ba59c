// What Poplar's compiler gives every codelet without an #include.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <math.h>
#include <type_traits>
#include <utility>

#include "vertex_half.hpp"

#ifdef __IPU__
#include "ipu_builtins.h"
#include "ipudef.h"
#endif

// A call to a function of the C library that has no definition goes to the one here, so its accesses are checked.
extern "C" {
inline int __vertex_abs(int x) { return x < 0 ? -x : x; }
inline long __vertex_labs(long x) { return x < 0 ? -x : x; }
inline long long __vertex_llabs(long long x) { return x < 0 ? -x : x; }

inline std::size_t __vertex_strlen(const char *text) {
  std::size_t length = 0;
  while (text[length] != 0) {
    ++length;
  }
  return length;
}

inline int __vertex_memcmp(const unsigned char *a, const unsigned char *b, std::size_t bytes) {
  for (std::size_t i = 0; i != bytes; ++i) {
    if (a[i] != b[i]) {
      return a[i] - b[i];
    }
  }
  return 0;
}

inline int __vertex_strcmp(const unsigned char *a, const unsigned char *b) {
  for (; *a != 0 && *a == *b; ++a, ++b) {
  }
  return *a - *b;
}
}

// The host's compiler would refuse a tile's registers and constraints. These macros make the whole of an assembly
// statement one string, which it does not read. A launch stops if it reaches one.
#define asm(...) __asm__(#__VA_ARGS__)
#define volatile(...) (#__VA_ARGS__)
#define __volatile__(...) (#__VA_ARGS__)
#define goto(...) (#__VA_ARGS__)
