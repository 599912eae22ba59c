// What every export starts with. `../body/support.rs` says how the other headers are cut into pieces.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <poplar/HalfFloat.hpp>
#include <poplar/Vertex.hpp>
#include <type_traits>
#include <utility>

#ifdef __IPU__
#include <ipu_vector_math>
#include <poplar/TileConstants.hpp>
#define VX_CONSTANT [[maybe_unused]] constexpr
#else
#define VX_CONSTANT [[maybe_unused]] const
#endif
#define VX_INLINE __attribute__((always_inline, unused)) inline

// Each operation is rounded by itself, as it is in Rust.
#pragma STDC FP_CONTRACT OFF
