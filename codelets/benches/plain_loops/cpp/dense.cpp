// Arithmetic on vectors and matrices of floats.

#include <ipu_vector_math>
#include <poplar/Vertex.hpp>

using namespace poplar;

namespace plain {

class ShortAdd : public Vertex {
public:
  Input<Vector<float>> a;
  Input<Vector<float, VectorLayout::ONE_PTR>> b;
  Output<Vector<float, VectorLayout::ONE_PTR>> sums;

  void compute() {
    for (unsigned i = 0; i < a.size(); ++i) {
      sums[i] = a[i] + b[i];
    }
  }
};

class Axpy : public MultiVertex {
public:
  Input<Vector<float>> x;
  InOut<Vector<float, VectorLayout::ONE_PTR>> y;
  const float a;

  void compute(unsigned worker) {
    for (unsigned i = worker; i < x.size(); i += numWorkers()) {
      y[i] += a * x[i];
    }
  }
};

class Float2Blend : public MultiVertex {
public:
  Input<Vector<float, VectorLayout::SPAN, 8>> x;
  Input<Vector<float, VectorLayout::ONE_PTR, 8>> y;
  Output<Vector<float, VectorLayout::ONE_PTR, 8>> out;
  const float weight;

  void compute(unsigned worker) {
    const auto *x2 = reinterpret_cast<const float2 *>(&x[0]);
    const auto *y2 = reinterpret_cast<const float2 *>(&y[0]);
    auto *out2 = reinterpret_cast<float2 *>(&out[0]);
    const float2 weights = {weight, weight};
    const unsigned pairs = x.size() / 2;
    for (unsigned i = worker; i < pairs; i += numWorkers()) {
      out2[i] = x2[i] + (y2[i] - x2[i]) * weights;
    }
  }
};

class MatrixProduct : public MultiVertex {
public:
  Input<Vector<float, VectorLayout::ONE_PTR>> a;
  Input<Vector<float, VectorLayout::ONE_PTR>> b;
  Output<Vector<float, VectorLayout::ONE_PTR>> out;
  const unsigned size;

  void compute(unsigned worker) {
    const unsigned n = size;
    for (unsigned row = worker; row < n; row += numWorkers()) {
      for (unsigned column = 0; column < n; ++column) {
        out[row * n + column] = 0.0f;
      }
      for (unsigned k = 0; k < n; ++k) {
        for (unsigned column = 0; column < n; ++column) {
          out[row * n + column] += a[row * n + k] * b[k * n + column];
        }
      }
    }
  }
};

class Stencil : public MultiVertex {
public:
  Input<Vector<float, VectorLayout::ONE_PTR>> grid;
  Output<Vector<float, VectorLayout::ONE_PTR>> out;
  const unsigned size;

  void compute(unsigned worker) {
    const unsigned n = size;
    for (unsigned row = worker + 1; row < n - 1; row += numWorkers()) {
      for (unsigned column = 1; column < n - 1; ++column) {
        const unsigned at = row * n + column;
        const float sum = grid[at] + grid[at - 1] + grid[at + 1] + grid[at - n] + grid[at + n];
        out[(row - 1) * (n - 2) + column - 1] = sum * 0.2f;
      }
    }
  }
};

class Transpose : public MultiVertex {
public:
  Input<Vector<float, VectorLayout::ONE_PTR>> x;
  Output<Vector<float, VectorLayout::ONE_PTR>> out;
  const unsigned rows;
  const unsigned columns;

  void compute(unsigned worker) {
    for (unsigned row = worker; row < rows; row += numWorkers()) {
      for (unsigned column = 0; column < columns; ++column) {
        out[column * rows + row] = x[row * columns + column];
      }
    }
  }
};

} // namespace plain
