// The hot loops of six of the library's vertices, for halves, as one would write them for a tile. Each has the
// arithmetic of its Rust body. The elements after the last whole group are left out.
#include <ipu_vector_math>
#include <poplar/Vertex.hpp>

#pragma STDC FP_CONTRACT OFF

using namespace poplar;

namespace {

template <class T> using Pointer = Vector<T, VectorLayout::ONE_PTR>;

float4 widen(half4 x) { return __builtin_convertvector(x, float4); }
half4 narrow(float4 x) { return __builtin_convertvector(x, half4); }
float2 low(float4 x) { return __builtin_shufflevector(x, x, 0, 1); }
float2 high(float4 x) { return __builtin_shufflevector(x, x, 2, 3); }
float4 join(float2 a, float2 b) { return __builtin_shufflevector(a, b, 0, 1, 2, 3); }
const half4 *groups(const half *first) { return reinterpret_cast<const half4 *>(first); }
half4 *groups(half *first) { return reinterpret_cast<half4 *>(first); }

} // namespace

struct ScalarMultiply1D : MultiVertex {
  Input<Vector<half>> in1;
  Input<Pointer<float>> in2;
  Output<Pointer<half>> out;

  void compute(unsigned worker);
};

void ScalarMultiply1D::compute(unsigned worker) {
  const half4 *from = groups(&in1[0]);
  half4 *to = groups(&out[0]);
  const float scale = in2[0];
  for (unsigned at = worker, end = in1.size() / 4; at < end; at += 6) {
    const float4 x = widen(from[at]);
    to[at] = narrow(join(low(x) * scale, high(x) * scale));
  }
}

struct ReduceAdd : MultiVertex {
  Pointer<Input<Pointer<half>>> partials;
  Output<Pointer<half>> out;
  unsigned short numPartials, numElems;

  void compute(unsigned worker);
};

void ReduceAdd::compute(unsigned worker) {
  for (unsigned at = worker, end = numElems / 4; at < end; at += 6) {
    float2 a = {}, b = {};
    for (unsigned row = 0; row != numPartials; ++row) {
      const float4 x = widen(groups(&partials[row][0])[at]);
      a += low(x);
      b += high(x);
    }
    groups(&out[0])[at] = narrow(join(a, b));
  }
}

struct NormaliseImage : MultiVertex {
  Input<Pointer<half>> in, scales, offsets;
  Output<Pointer<half>> out;
  half inScale;
  unsigned pixels;

  void compute(unsigned worker);
};

void NormaliseImage::compute(unsigned worker) {
  const half4 scale = {scales[0], scales[1], scales[2], 0}, offset = {offsets[0], offsets[1], offsets[2], 0};
  const float2 both = {inScale, inScale}, first = {inScale, 0};
  const half *from = &in[0];
  half4 *to = groups(&out[0]);
  for (unsigned at = worker, end = pixels; at < end; at += 6) {
    const float4 x = widen(half4{from[3 * at], from[3 * at + 1], from[3 * at + 2], 0});
    to[at] = (narrow(join(low(x) * both, high(x) * first)) - offset) * scale;
  }
}

struct LayerNormApply : MultiVertex {
  Input<Pointer<half>> source, scale, bias;
  Input<Pointer<float>> statistics;
  Output<Pointer<half>> destination;
  unsigned rows, width;

  void compute(unsigned worker);
};

void LayerNormApply::compute(unsigned worker) {
  const half4 *scales = groups(&scale[0]), *biases = groups(&bias[0]);
  for (unsigned row = 0; row != rows; ++row) {
    const float mean = statistics[2 * row], inverse = statistics[2 * row + 1];
    const half4 *from = groups(&source[row * width]);
    half4 *to = groups(&destination[row * width]);
    for (unsigned at = worker, end = width / 4; at < end; at += 6) {
      const float4 x = widen(from[at]);
      to[at] = narrow(join((low(x) - mean) * inverse, (high(x) - mean) * inverse)) * scales[at] + biases[at];
    }
  }
}

struct ScaledAdd2D : Vertex {
  Vector<InOut<Vector<half>>> A;
  Pointer<Input<Pointer<half>>> B;
  Input<half> scaleB;

  void compute();
};

void ScaledAdd2D::compute() {
  const float scale = *scaleB;
  for (unsigned row = 0; row != A.size(); ++row) {
    half4 *sums = groups(&A[row][0]);
    const half4 *terms = groups(&B[row][0]);
    for (unsigned at = 0, end = A[row].size() / 4; at != end; ++at) {
      const float4 a = widen(sums[at]), b = widen(terms[at]);
      sums[at] = narrow(join(low(a) + low(b) * scale, high(a) + high(b) * scale));
    }
  }
}

struct BinaryOp1D : MultiVertex {
  Input<Pointer<half>> in1, in2;
  Output<Vector<half>> out;

  void compute(unsigned worker);
};

void BinaryOp1D::compute(unsigned worker) {
  const half4 *a = groups(&in1[0]), *b = groups(&in2[0]);
  half4 *to = groups(&out[0]);
  for (unsigned at = worker, end = out.size() / 4; at < end; at += 6) {
    to[at] = a[at] + b[at];
  }
}
