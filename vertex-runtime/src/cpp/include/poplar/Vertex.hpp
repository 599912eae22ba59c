// The base classes and field types of a vertex.
//
// A field holds only the number of a region, which the emulator sets up for each edge and row. Its type carries the
// rest of its declaration, and the loader reads that from the debug information.
#pragma once

#include "QuarterFloat.hpp"

// Aligning workers matters only to the timing of a real tile.
#define WORKER_ALIGN

extern "C" {
// The number in a field. Where the field is the vertex's own, this is a constant.
unsigned __vertex_region(const void *field);
void *__vertex_begin(unsigned region);
unsigned __vertex_count(unsigned region);
}

namespace poplar {

using ::half;

enum class VectorLayout { SPAN, SHORT_SPAN, ONE_PTR, SCALED_PTR32, SCALED_PTR64, SCALED_PTR128, COMPACT_PTR };
enum class VectorListLayout { DELTAN, DELTANELEMENTS, COMPACT_DELTAN };

class Vertex {};
class SupervisorVertex {};
class MultiVertex {
public:
  static constexpr unsigned numWorkers() { return 6; }
};

template <bool IsSupervisor> using SupervisorVertexIf = std::conditional_t<IsSupervisor, SupervisorVertex, Vertex>;

namespace detail {

// Older codelets take a `T *` to an Input. A file that needs this is compiled with it, and still may not write one.
#ifdef VERTEX_MUTABLE_INPUT
template <class T> using ReadOnly = T;
#else
template <class T> using ReadOnly = const T;
#endif

template <class T> class Field {
  unsigned region;

protected:
  T *first() const { return static_cast<T *>(__vertex_begin(__vertex_region(this))); }
  unsigned count() const { return __vertex_count(__vertex_region(this)); }

public:
  MetadataType *getMetadata() const;
};

template <class T> class Scalar : public Field<T> {
public:
  T &operator*() const { return *this->first(); }
  T *operator->() const { return this->first(); }
  operator T &() const { return *this->first(); }
  T &operator=(const T &value) const { return *this->first() = value; }
};

// The language's own operators take no half from a conversion, which would make `scale * x[i]` ambiguous.
template <class T, class U>
using IfHalf = std::enable_if_t<std::is_same_v<const T, const half> || std::is_same_v<U, half>, int>;
#define VERTEX_OPERATOR(op)                                                                                            \
  template <class T, class U, IfHalf<T, U> = 0> auto operator op(const Scalar<T> &a, const U &b)->decltype(*a op b) {  \
    return *a op b;                                                                                                    \
  }                                                                                                                    \
  template <class T, class U, IfHalf<T, U> = 0, std::enable_if_t<!std::is_class_v<U>, int> = 0>                        \
  auto operator op(const U &a, const Scalar<T> &b) {                                                                   \
    return a op * b;                                                                                                   \
  }
VERTEX_OPERATOR(+)
VERTEX_OPERATOR(-)
VERTEX_OPERATOR(*)
VERTEX_OPERATOR(/)
VERTEX_OPERATOR(<)
VERTEX_OPERATOR(<=)
VERTEX_OPERATOR(>)
VERTEX_OPERATOR(>=)
VERTEX_OPERATOR(==)
VERTEX_OPERATOR(!=)
#undef VERTEX_OPERATOR

template <class T, VectorLayout Layout> class Sequence : public Field<T> {
public:
  using value_type = std::remove_const_t<T>;
  using size_type = unsigned;
  using reference = T &;
  using const_reference = const T &;
  using iterator = T *;
  using const_iterator = const T *;

  T &operator[](unsigned index) const { return this->first()[index]; }
  const Sequence &operator*() const { return *this; }
  const Sequence *operator->() const { return this; }
  T *data() const { return this->first(); }
  T *begin() const { return this->first(); }
  T *end() const { return this->first() + size(); }
  bool empty() const { return size() == 0; }

  unsigned size() const {
    static_assert(Layout == VectorLayout::SPAN || Layout == VectorLayout::SHORT_SPAN,
                  "this field is a bare pointer, so the tile does not know its size");
    return this->count();
  }
};

template <class T> using List = Sequence<Sequence<T, VectorLayout::SPAN>, VectorLayout::SPAN>;

} // namespace detail

// Each `sizeof` makes an argument a complete type, without which the debug information leaves out its own arguments.
template <class T, VectorLayout Layout = VectorLayout::SPAN, unsigned Align = 1, bool Interleaved = false>
class Vector : public detail::Sequence<T, Layout> {
  static_assert(sizeof(T) != 0);
};

template <class T, VectorListLayout Layout, unsigned Align = 1, bool Interleaved = false>
class VectorList : public detail::List<T> {};

#define VERTEX_EDGE(Edge, Element)                                                                                     \
  template <class T> class Edge : public detail::Scalar<Element> {                                                     \
  public:                                                                                                              \
    using detail::Scalar<Element>::operator=;                                                                          \
  };                                                                                                                   \
                                                                                                                       \
  template <class T, VectorLayout Layout, unsigned Align, bool Interleaved>                                            \
  class Edge<Vector<T, Layout, Align, Interleaved>> : public detail::Sequence<Element, Layout> {                       \
    static_assert(sizeof(Vector<T, Layout, Align, Interleaved>) != 0);                                                 \
  };                                                                                                                   \
                                                                                                                       \
  template <class T, VectorListLayout Layout, unsigned Align, bool Interleaved>                                        \
  class Edge<VectorList<T, Layout, Align, Interleaved>> : public detail::List<Element> {                               \
    static_assert(sizeof(VectorList<T, Layout, Align, Interleaved>) != 0);                                             \
  };

VERTEX_EDGE(Input, detail::ReadOnly<T>)
VERTEX_EDGE(Output, T)
VERTEX_EDGE(InOut, T)
#undef VERTEX_EDGE

} // namespace poplar
