// Fields that are bare pointers and lengths, as on a tile. They have only what an export may use of Poplar's.
#pragma once

#include <poplar/HalfFloat.hpp>

namespace poplar {

enum class VectorLayout : char { SPAN, SHORT_SPAN, ONE_PTR, SCALED_PTR32, SCALED_PTR64, SCALED_PTR128, COMPACT_PTR };
enum class VectorListLayout : char { DELTAN, DELTANELEMENTS, COMPACT_DELTAN };

class Vertex {};
class MultiVertex {};

template <class T, VectorLayout Layout = VectorLayout::SPAN, unsigned Align = 1, bool Interleaved = false>
class Vector {
  T *first;

public:
  T &operator[](unsigned at) const { return first[at]; }
};

template <class T> class Span {
  T *first;
  unsigned length;

public:
  T &operator[](unsigned at) const { return first[at]; }
  unsigned size() const { return length; }
};

template <class T, unsigned Align, bool Interleaved>
class Vector<T, VectorLayout::SPAN, Align, Interleaved> : public Span<T> {};
template <class T, unsigned Align, bool Interleaved>
class Vector<T, VectorLayout::SHORT_SPAN, Align, Interleaved> : public Span<T> {};
template <class T, VectorListLayout Layout, unsigned Align = 1, bool Interleaved = false> class VectorList;

template <class T> class Scalar {
  T *element;

public:
  T &operator*() const { return *element; }
};

template <class T> struct Edge {
  using ReadOnly = Scalar<const T>;
  using Writable = Scalar<T>;
};

template <class T, VectorLayout Layout, unsigned Align, bool Interleaved>
struct Edge<Vector<T, Layout, Align, Interleaved>> {
  using ReadOnly = Vector<const T, Layout>;
  using Writable = Vector<T, Layout>;
};

template <class T, VectorListLayout Layout, unsigned Align, bool Interleaved>
struct Edge<VectorList<T, Layout, Align, Interleaved>> {
  using ReadOnly = Span<Span<const T>>;
  using Writable = Span<Span<T>>;
};

template <class T> using Input = typename Edge<T>::ReadOnly;
template <class T> using Output = typename Edge<T>::Writable;
template <class T> using InOut = typename Edge<T>::Writable;

} // namespace poplar
