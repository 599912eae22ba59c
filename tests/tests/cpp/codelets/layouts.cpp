// One class for each way in which a field can be laid out.

#include <poplar/Vertex.hpp>

using namespace poplar;

namespace layouts {

template <VectorLayout Layout> class Flat : public Vertex {
public:
  Input<Vector<short, Layout>> in;
  Output<Vector<short, Layout, 16>> out;
  unsigned count;

  void compute() {
    for (unsigned i = 0; i < count; ++i) {
      out[i] = 2 * in[i];
    }
  }
};

template class Flat<VectorLayout::SPAN>;
template class Flat<VectorLayout::SHORT_SPAN>;
template class Flat<VectorLayout::ONE_PTR>;
template class Flat<VectorLayout::SCALED_PTR32>;
template class Flat<VectorLayout::SCALED_PTR64>;
template class Flat<VectorLayout::SCALED_PTR128>;
template class Flat<VectorLayout::COMPACT_PTR>;

template <class Rows> void doubleEach(Rows &rows) {
  for (auto &row : rows) {
    for (auto &value : row) {
      value *= 2;
    }
  }
}

template <VectorListLayout Layout> class List : public Vertex {
public:
  InOut<VectorList<short, Layout>> rows;

  void compute() { doubleEach(rows); }
};

template class List<VectorListLayout::DELTAN>;
template class List<VectorListLayout::DELTANELEMENTS>;
template class List<VectorListLayout::COMPACT_DELTAN>;

class Nested : public Vertex {
public:
  Vector<InOut<Vector<short, VectorLayout::SHORT_SPAN, 8, true>>> rows;

  void compute() { doubleEach(rows); }
};

enum class Sign : signed char { MINUS = -1, PLUS = 1 };

class Rest : public SupervisorVertex {
public:
  Input<float> scalar;
  Vector<Input<float>> scalars;
  Output<float> total;
  Vector<float> history;
  const half weights[2];
  Sign sign;
  bool enabled;
  unsigned long long launches;

  Rest();
  float weighted(unsigned at) const { return scalars[at] * weights[at]; }

  bool compute() {
    *total = float(sign) * (scalar + weighted(0) + weighted(1));
    history[launches++] = total;
    return enabled;
  }
};

#define APART                                                                                                          \
  [[poplar::constraint("elem(*a) != "                                                                                  \
                       "elem(**b)",                                                                                    \
                       "region(*a)!=region(*c)")]]

template <bool IsApart> class Constrained : public Vertex {
public:
  Input<Vector<float>> a, c;
  Vector<Input<Vector<float>>> b;

  void compute() {}
};

template <> class APART Constrained<true> : public Vertex {
public:
  Input<Vector<float>> a, c;
  Vector<Input<Vector<float>>> b;
  static const bool isExternalCodelet = true;

  void compute();
};

template class Constrained<false>;

struct Point {
  float x, y;
};

class OfStructs : public Vertex {
public:
  Input<Vector<Point>> points;

  void compute() {}
};

} // namespace layouts
