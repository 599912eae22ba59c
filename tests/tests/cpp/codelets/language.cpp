// Legal C++ of many kinds. Each class turns the same `x`, which is {1, 2, 3, 4}, into four results.

#include <algorithm>
#include <array>
#include <ipu_intrinsics>
#include <numeric>
#include <poplar/Vertex.hpp>

using namespace poplar;

float fromOtherFile(float value);

namespace language {

struct Fields : Vertex {
  Input<Vector<float, VectorLayout::SPAN, 8>> x;
  Output<Vector<float, VectorLayout::SPAN, 8>> y;

  void give(float a, float b, float c, float d) {
    const std::array<float, 4> results = {a, b, c, d};
    std::copy(results.begin(), results.end(), y.begin());
  }
};

struct Algorithms : Fields {
  void compute() {
    std::partial_sum(x.begin(), x.end(), y.begin());
    std::sort(y.begin(), y.end(), [&](float a, float b) { return a * x[0] > b; });
  }
};

struct Shape {
  virtual float area(float side) const = 0;
};

struct Square : Shape {
  float area(float side) const override { return side * side; }
};

struct Big {
  float values[8];
};

float spoil(Big copy) { return copy.values[0] = 9; }

float negate(float value) { return -value; }

struct Calls : Fields {
  void compute() {
    static float (*const functions[])(float) = {negate, fromOtherFile};
    const Square square;
    const Shape &shape = square;
    Big big = {{x[0]}};
    give(shape.area(x[2]), functions[0](x[1]), functions[1](x[3]), spoil(big) + big.values[0]);
  }
};

float counter = negate(5);
const char *const words[] = {"one", "three"};

struct Globals : Fields {
  void compute() {
    counter += x[1];
    give(counter, std::strlen(words[1]), words[0][unsigned(x[0])], std::memcmp(words[0], words[1], 2) < 0);
  }
};

struct Pointers : Fields {
  void compute() {
    const unsigned back = -1;
    const float *last = x.end() + back;
    const auto *second = (const float *)((unsigned)&x[0] + 4);
    const auto copy = x;
    give(*last, *second, x.end() - copy.begin(), (unsigned)&x[1] % 8);
  }
};

struct Halves : Fields {
  void compute() {
    const half big = 2048, one = x[0];
    const half4 lanes = half4{big, big, one, one} + half4{one, half(x[2]), one, one};
    give(big + one + one, lanes[1], half(x[0] / 3), big * one + x[0]);
  }
};

struct Builtins : Fields {
  void compute() {
    const auto *from = reinterpret_cast<const float2 *>(&x[0]);
    auto *to = reinterpret_cast<float2 *>(&y[0]);
    const float2 first = ipu::load_postinc(&from, 1), second = ipu::load_postinc(&from, 1);
    ipu::store_postinc(&to, ipu::fmax(ipu::sqrt(second * second), first), 1);
    ipu::store_postinc(&to, float2{ipu::rsqrt(x[3]), __builtin_ipu_exp2(x[2]) + std::log(x[0])}, 1);
  }
};

struct Control : Fields {
  void compute() {
    for (unsigned i = 0; i != 4; ++i) {
      switch (unsigned(x[i])) {
      case 1:
        y[i] = std::min(x[i], x[3]) + std::max<int>(-7, -9);
        continue;
      case 2:
      case 3:
        y[i] = x[i] > 2 && i != 0 ? __builtin_popcount(i + 5) : __builtin_clz(i);
        break;
      default:
        y[i] = std::abs(int(-x[i])) % 3;
      }
    }
  }
};

struct WorkerNumbers : MultiVertex {
  Output<Vector<unsigned>> y;

  void compute(unsigned worker) { y[worker] = __builtin_ipu_get(CSR_W_WSR__INDEX) & CSR_W_WSR__CTXTID_M1__MASK; }
};

struct Narrow : Vertex {
  Input<float> x;
  Output<Vector<half>> y;

  // The second conversion is made with the control register cleared.
  void compute() {
    y[0] = *x;
    const unsigned control = __builtin_ipu_uget(CSR_W_FP_CTL__INDEX & CSR_UPPER_MASK);
    __builtin_ipu_uput(0, CSR_W_FP_CTL__INDEX & CSR_UPPER_MASK);
    y[1] = *x;
    __builtin_ipu_uput(control, CSR_W_FP_CTL__INDEX & CSR_UPPER_MASK);
  }
};

struct Saturate : Vertex {
  Input<Vector<float>> x;
  Output<Vector<half>> y;

  void compute() { std::copy(x.begin(), x.end(), y.begin()); }
};

} // namespace language
