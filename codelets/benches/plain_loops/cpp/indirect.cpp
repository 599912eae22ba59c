// Gathers and scatters, whose indices are data.

#include <poplar/Vertex.hpp>

using namespace poplar;

namespace plain {

class Gather : public MultiVertex {
public:
  Input<Vector<float>> table;
  Input<Vector<unsigned short>> indices;
  Output<Vector<float, VectorLayout::ONE_PTR>> out;

  void compute(unsigned worker) {
    for (unsigned i = worker; i < indices.size(); i += numWorkers()) {
      out[i] = table[indices[i]];
    }
  }
};

class Scatter : public MultiVertex {
public:
  Input<Vector<float>> x;
  Input<Vector<unsigned, VectorLayout::ONE_PTR>> places;
  Output<Vector<float, VectorLayout::ONE_PTR>> out;

  void compute(unsigned worker) {
    for (unsigned i = worker; i < x.size(); i += numWorkers()) {
      out[places[i]] = x[i];
    }
  }
};

class Histogram : public MultiVertex {
public:
  Input<Vector<unsigned>> keys;
  Output<Vector<unsigned, VectorLayout::ONE_PTR>> counts;
  const unsigned bins;

  void compute(unsigned worker) {
    unsigned *mine = &counts[worker * bins];
    for (unsigned bin = 0; bin < bins; ++bin) {
      mine[bin] = 0;
    }
    for (unsigned i = worker; i < keys.size(); i += numWorkers()) {
      mine[keys[i]] += 1;
    }
  }
};

class SparseProduct : public MultiVertex {
public:
  Input<Vector<unsigned, VectorLayout::ONE_PTR>> starts;
  Input<Vector<unsigned short>> columns;
  Input<Vector<float, VectorLayout::ONE_PTR>> entries;
  Input<Vector<float>> x;
  Output<Vector<float>> y;

  void compute(unsigned worker) {
    for (unsigned row = worker; row < y.size(); row += numWorkers()) {
      float sum = 0.0f;
      for (unsigned k = starts[row]; k < starts[row + 1]; ++k) {
        sum += entries[k] * x[columns[k]];
      }
      y[row] = sum;
    }
  }
};

} // namespace plain
