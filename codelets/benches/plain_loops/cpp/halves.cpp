// Halves, one at a time and four at a time.

#include <ipu_vector_math>
#include <poplar/HalfFloat.hpp>
#include <poplar/Vertex.hpp>

using namespace poplar;

namespace plain {

class HalfScale : public Vertex {
public:
  Input<Vector<half>> x;
  Output<Vector<half, VectorLayout::ONE_PTR>> out;
  const half scale;
  const half bias;

  void compute() {
    for (unsigned i = 0; i < x.size(); ++i) {
      out[i] = x[i] * scale + bias;
    }
  }
};

class HalfDot : public Vertex {
public:
  Input<Vector<half>> a;
  Input<Vector<half, VectorLayout::ONE_PTR>> b;
  Output<float> product;

  void compute() {
    float sum = 0.0f;
    for (unsigned i = 0; i < a.size(); ++i) {
      sum += static_cast<float>(a[i]) * static_cast<float>(b[i]);
    }
    *product = sum;
  }
};

class HalfSmooth : public Vertex {
public:
  Input<Vector<half>> x;
  Output<Vector<half, VectorLayout::ONE_PTR>> out;
  const half rate;

  void compute() {
    half average = 0;
    for (unsigned i = 0; i < x.size(); ++i) {
      average += (x[i] - average) * rate;
      out[i] = average;
    }
  }
};

class Half4Axpy : public MultiVertex {
public:
  Input<Vector<half, VectorLayout::SPAN, 8>> x;
  Input<Vector<half, VectorLayout::ONE_PTR, 8>> y;
  Output<Vector<half, VectorLayout::ONE_PTR, 8>> out;
  const half a;

  void compute(unsigned worker) {
    const auto *x4 = reinterpret_cast<const half4 *>(&x[0]);
    const auto *y4 = reinterpret_cast<const half4 *>(&y[0]);
    auto *out4 = reinterpret_cast<half4 *>(&out[0]);
    const half4 a4 = {a, a, a, a};
    const unsigned groups = x.size() / 4;
    for (unsigned i = worker; i < groups; i += numWorkers()) {
      out4[i] = x4[i] * a4 + y4[i];
    }
  }
};

} // namespace plain
