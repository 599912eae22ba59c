// The bodies of the declarations in declarations.rs.

#include <poplar/Vertex.hpp>

using namespace poplar;

namespace declared {

template <class T> class Scale : public MultiVertex {
public:
  Input<Vector<T>> x;
  Output<Vector<T, VectorLayout::ONE_PTR, 4>> y;
  T factor;

  void compute(unsigned worker) {
    for (unsigned pair = 2 * worker; pair < x.size(); pair += 2 * numWorkers()) {
      for (unsigned i = pair; i < pair + 2 && i < x.size(); ++i) {
        y[i] = x[i] * factor * SIGN;
      }
    }
  }
};

template class Scale<float>;
template class Scale<half>;

// It sums backwards, and from `Limit` elements on it drops the first.
template <unsigned Limit> class Total : public Vertex {
public:
  Input<Vector<float>> x;
  Output<float> sum;

  void compute() {
    float total = 0;
    for (unsigned i = x.size(); i > (x.size() >= Limit ? 1 : 0); --i) {
      total += x[i - 1] / 3;
    }
    *sum = total;
  }
};

template class Total<5>;
template class Total<1000>;
template class Total<2000>;

class Unlike : public Vertex {
public:
  Input<Vector<half>> a;
  InOut<Vector<float, VectorLayout::ONE_PTR, 8>> b;
  Input<float> c;

  void compute() {}
};

} // namespace declared
