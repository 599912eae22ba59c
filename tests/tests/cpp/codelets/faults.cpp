// Each class is legal when `fault` is 0, and has one mistake when it is 1. The mistake is on the line that names it.

#include <algorithm>
#include <cassert>
#include <ipu_memory_intrinsics>
#include <poplar/Vertex.hpp>

using namespace poplar;

namespace faults {

// `x`, `y` and `h` have 12 elements each, and hold 1 to 12. `odd` has 3. `scratch` has 12 that are not written.
template <class Base> struct Fields : Base {
  Input<Vector<float>> x;
  InOut<Vector<float, VectorLayout::ONE_PTR, 8>> y;
  InOut<Vector<half, VectorLayout::SPAN, 4>> h;
  Input<Vector<half, VectorLayout::ONE_PTR, 4>> odd;
  Vector<Input<Vector<float>>, VectorLayout::ONE_PTR> rows;
  InOut<Vector<float>> scratch;
  unsigned fault;
  unsigned pair[2];
};

using One = Fields<Vertex>;
using Six = Fields<MultiVertex>;

struct ReadPastEnd : One {
  void compute() { y[0] = x[11 + fault]; } // ReadPastEnd
};

struct ReadBeforeStart : One {
  void compute() { y[0] = x[0U - fault]; } // ReadBeforeStart
};

struct WriteThroughCast : One {
  void compute() { reinterpret_cast<float2 *>(&y[0])[5 + fault] = float2{1, 2}; } // WriteThroughCast
};

struct MissingRow : One {
  void compute() { y[0] = rows[1 + fault][0]; } // MissingRow
};

struct IntoNextRow : One {
  void compute() { y[0] = rows[0][1 + fault]; } // IntoNextRow
};

struct InLibrary : One {
  void compute() { std::copy(x.begin(), x.end(), &y[fault]); } // InLibrary
};

struct LongMemset : One {
  void compute() { std::memset(&y[0], 0, 48 + fault); } // LongMemset
};

struct PastStateArray : One {
  void compute() { y[0] = pair[1 + fault]; } // PastStateArray
};

struct PastLocal : One {
  void compute() {
    float local[4] = {};
    local[3 + fault] = 1; // PastLocal
    y[0] = local[3];
  }
};

void setLast(float *values, unsigned count) { values[count - 1] = 1; } // PastLentLocal

struct PastLentLocal : One {
  void compute() {
    float local[4] = {};
    setLast(local, 4 + fault);
    y[0] = local[3];
  }
};

const float table[] = {1, 2, 3};

struct PastGlobal : One {
  void compute() { y[0] = table[2 + fault]; } // PastGlobal
};

struct PastLastLane : One {
  void compute() {
    const float2 lanes = {x[0], x[1]};
    y[0] = lanes[1 + fault]; // PastLastLane
  }
};

struct WildPointer : One {
  void compute() { *(fault ? reinterpret_cast<float *>(0x7F0012345678) : &y[0]) = 1; } // WildPointer
};

struct NullPointer : One {
  void compute() { y[0] = *(fault ? nullptr : &x[0]); } // NullPointer
};

const float *addressOf(const float &value) { return &value; }

const float *localCopy(float value) { return addressOf(value); }

struct Dangling : One {
  void compute() { y[0] = *(fault ? localCopy(x[0]) : addressOf(x[0])); } // Dangling
};

struct ThroughInteger : One {
  void compute() { *(float *)((unsigned)&y[0] + 44 + 4 * fault) = 1; } // ThroughInteger
};

float twice(float value) { return 2 * value; }

struct NullFunction : One {
  void compute() { y[0] = (fault ? nullptr : twice)(x[0]); } // NullFunction
};

struct WritesInput : One {
  void compute() { *const_cast<float *>(fault ? &x[0] : &y[0]) = 1; } // WritesInput
};

struct WideOverRead : One {
  void compute() { y[0] = reinterpret_cast<const half2 *>(&odd[0])[fault][0]; } // WideOverRead
};

struct PipelinedOverRead : One {
  void compute() {
    const float *next = &x[11 + fault];
    ipu::load_postinc(&next, 1); // PipelinedOverRead
  }
};

struct FarOverRead : One {
  void compute() { y[0] = reinterpret_cast<const half2 *>(&odd[0])[7 * fault][0]; } // FarOverRead
};

struct UnwrittenRead : One {
  void compute() {
    scratch[0] = 1;
    y[0] = scratch[fault]; // UnwrittenRead
  }
};

struct WriteRace : Six {
  void compute(unsigned worker) { y[worker >> fault] = worker; } // WriteRace
};

struct ReadRace : Six {
  void compute(unsigned worker) { y[worker] = y[worker + fault] + 1; } // ReadRace
};

struct WordRace : Six {
  void compute(unsigned worker) { h[worker * (2 - fault)] = 0.5F; } // WordRace
};

// These go round often enough for the inline tests of the shadow memory to take over from the checker.
template <class T> void bumpOften(T &value) {
  for (unsigned i = 0; i != 20; ++i) {
    value += 1;
  }
}

struct LateWriteRace : Six {
  void compute(unsigned worker) {
    bumpOften(y[worker]);
    y[6 + (worker >> fault)] = worker; // LateWriteRace
  }
};

struct LateReadRace : Six {
  void compute(unsigned worker) {
    bumpOften(y[worker]);
    y[6 + worker] = y[worker ? worker - fault : 0]; // LateReadRace
  }
};

struct ReadThenRace : Six {
  void compute(unsigned worker) {
    bumpOften(y[worker]);
    const float2 pair = reinterpret_cast<float2 *>(&y[0])[4];
    y[worker == 5 && fault ? 9 : worker] = pair[0]; // ReadThenRace
  }
};

struct LateWordRace : Six {
  void compute(unsigned worker) {
    bumpOften(y[worker]);
    for (unsigned i = 0; i != 2; ++i) {
      h[(2 * worker + i + fault) % 12] = 0.5F; // LateWordRace
    }
  }
};

struct LateUnwrittenRead : One {
  void compute() {
    std::fill(scratch.begin(), scratch.end() - fault, 0.0F);
    bumpOften(scratch[0]);
    std::memcpy(&y[0], &scratch[8], 16); // LateUnwrittenRead
  }
};

struct NonFinite : One {
  void compute() { y[3] = fault ? std::numeric_limits<float>::infinity() : 1; } // NonFinite
};

struct Underflow : One {
  void compute() { y[0] = x[0] * 1e-30F * (fault ? 1e-10F : 1); } // Underflow
};

struct SameValue : Six {
  void compute(unsigned worker) { y[fault ? 0 : worker] = 7; } // SameValue
};

struct Misaligned : One {
  void compute() { *reinterpret_cast<float2 *>(&y[2 + fault]) = float2{1, 2}; } // Misaligned
};

struct LuckyAlignment : One {
  void compute() { y[0] = (*reinterpret_cast<const float2 *>(fault ? &x[0] : &y[0]))[1]; } // LuckyAlignment
};

struct HalfOverflow : One {
  void compute() { h[0] = h[11] * half(5000 + 1000 * fault); } // HalfOverflow
};

struct HalfInvalid : One {
  void compute() { h[0] = std::sqrt(h[0] - half(2 * fault)); } // HalfInvalid
};

struct FloatDivision : One {
  void compute() { y[0] = std::min(x[0] / (x[0] - fault), 1.0F); } // FloatDivision
};

struct IntegerDivision : One {
  void compute() { y[0] = 6 / (1 - fault); } // IntegerDivision
};

struct LeastOverMinusOne : One {
  void compute() { y[0] = std::numeric_limits<int>::min() / (int(fault) - 2); } // LeastOverMinusOne
};

struct SignedOverflow : One {
  void compute() { y[0] = std::numeric_limits<int>::max() + int(fault) + (~0U + fault); } // SignedOverflow
};

struct WideShift : One {
  void compute() { y[0] = 1U << (31 + fault); } // WideShift
};

struct InDouble : One {
  void compute() { y[0] = fault ? float(x[0] * 0.1) : x[0] * 0.1F; } // InDouble
};

struct Assertion : One {
  void compute() { assert(fault == 0); } // Assertion
};

struct ReturnsFalse : Six {
  bool compute(unsigned worker) { return worker < 6 - fault; } // ReturnsFalse
};

unsigned depth(unsigned left) { return left == 0 ? 0 : 1 + depth(left - 1); } // Recursion

struct Recursion : One {
  void compute() { y[0] = depth(20 - 21 * fault); }
};

struct HugeLocal : One {
  void compute() {
    float local[1 + 1000000 * fault]; // HugeLocal
    setLast(local, 1);
  }
};

struct Spin : One {
  void compute() {
    // clang-format off
    while (fault) {} // Spin
    // clang-format on
  }
};

struct Heap : One {
  void compute() { *(fault ? new float : &y[0]) = 1; } // Heap
};

struct Assembly : One {
  void compute() {
    float value = x[0];
    asm volatile("# only a comment" : "+r"(value)::"memory");
    if (fault) {
      asm volatile("f32add %0, %0, $azero" : "+r"(value)::"$a0"); // Assembly
    }
    y[0] = value;
  }
};

float elsewhere(float value);

struct Undefined : One {
  void compute() { y[0] = fault ? elsewhere(x[0]) : twice(x[0]); } // Undefined
};

struct Atomic : One {
  void compute() {
    unsigned count = 0;
    y[0] = fault ? __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED) : count; // Atomic
  }
};

struct DroppedTail : Vertex {
  Output<Vector<float>> out; // DroppedTail
  unsigned fault;

  void compute() { std::fill(out.begin(), out.end() - fault, 1.0F); }
};

struct StaleOutput : Vertex {
  Output<float> out;
  unsigned fault;

  void compute() { *out = fault ? *out + 1 : 1; } // StaleOutput
};

struct StateRace : MultiVertex {
  unsigned last;
  unsigned fault;

  void compute(unsigned worker) {
    if (worker <= fault) {
      last = worker; // StateRace
    }
  }
};

} // namespace faults
