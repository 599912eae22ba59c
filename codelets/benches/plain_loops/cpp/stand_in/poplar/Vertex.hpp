// As much of Poplar's header as the twins need: raw pointers, with no checks.

#pragma once

#include <cstddef>
#include <cstdint>

namespace poplar {

class Vertex {};

class MultiVertex {
public:
  static constexpr unsigned numWorkers() { return 6; }
};

enum class VectorLayout : std::uint8_t { SPAN, ONE_PTR };

// The length is a `size_t`, which no store to an edge can alias, so that the compiler keeps it in a register.
template <typename T, VectorLayout Layout = VectorLayout::SPAN, unsigned Align = alignof(T)> struct Vector {
  T *first;
  std::size_t length;

  T &operator[](std::size_t at) const { return first[at]; }
  unsigned size() const { return length; }
  T *begin() const { return first; }
  T *end() const { return first + length; }
};

template <typename T> struct Scalar {
  T *element;

  T &operator*() const { return *element; }
};

template <typename T> struct Edge {
  using ReadOnly = Scalar<const T>;
  using Writable = Scalar<T>;
};

template <typename T, VectorLayout Layout, unsigned Align> struct Edge<Vector<T, Layout, Align>> {
  using ReadOnly = Vector<const T, Layout, Align>;
  using Writable = Vector<T, Layout, Align>;
};

template <typename T> using Input = typename Edge<T>::ReadOnly;
template <typename T> using Output = typename Edge<T>::Writable;
template <typename T> using InOut = typename Edge<T>::Writable;

} // namespace poplar
