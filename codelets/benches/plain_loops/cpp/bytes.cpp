// Elements of one byte, four of which share a word.

#include <algorithm>
#include <poplar/Vertex.hpp>

using namespace poplar;

namespace plain {

class Hash : public Vertex {
public:
  Input<Vector<unsigned char>> text;
  Output<unsigned> hash;

  void compute() {
    unsigned state = 0x811C9DC5;
    for (const unsigned char byte : text) {
      state = (state ^ byte) * 0x01000193;
    }
    *hash = state;
  }
};

class Brighten : public MultiVertex {
public:
  Input<Vector<unsigned char>> pixels;
  Output<Vector<unsigned char, VectorLayout::ONE_PTR, 4>> out;
  const unsigned short gain;

  void compute(unsigned worker) {
    const unsigned len = pixels.size();
    const unsigned block = (len + 4 * numWorkers() - 1) / (4 * numWorkers()) * 4;
    const unsigned end = std::min((worker + 1) * block, len);
    const unsigned char *from = &pixels[0];
    unsigned char *to = &out[0];
    const unsigned factor = gain;
    for (unsigned i = worker * block; i < end; ++i) {
      to[i] = std::min((from[i] * factor) >> 8, 255U);
    }
  }
};

} // namespace plain
