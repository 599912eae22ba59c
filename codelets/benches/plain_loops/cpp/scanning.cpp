// One pass that carries a value from each element to the next.

#include <poplar/Vertex.hpp>

using namespace poplar;

namespace plain {

class PrefixSum : public Vertex {
public:
  Input<Vector<unsigned>> x;
  Output<Vector<unsigned, VectorLayout::ONE_PTR>> sums;

  void compute() {
    unsigned sum = 0;
    for (unsigned i = 0; i < x.size(); ++i) {
      sum += x[i];
      sums[i] = sum;
    }
  }
};

class ShortArgMax : public Vertex {
public:
  Input<Vector<float>> x;
  Output<unsigned> index;

  void compute() {
    unsigned best = 0;
    for (unsigned i = 1; i < x.size(); ++i) {
      if (x[i] > x[best]) {
        best = i;
      }
    }
    *index = best;
  }
};

} // namespace plain
