// Dynamic programming, which reads and rewrites one table many times.

#include <algorithm>
#include <poplar/Vertex.hpp>

using namespace poplar;

namespace plain {

class EditDistance : public Vertex {
public:
  Input<Vector<unsigned char>> a;
  Input<Vector<unsigned char>> b;
  Output<Vector<unsigned short, VectorLayout::ONE_PTR>> distances;

  void compute() {
    unsigned short *row = &distances[0];
    for (unsigned j = 0; j < b.size() + 1; ++j) {
      row[j] = j;
    }
    for (unsigned i = 0; i < a.size(); ++i) {
      unsigned diagonal = row[0];
      row[0] = i + 1;
      for (unsigned j = 0; j < b.size(); ++j) {
        const unsigned replaced = diagonal + (a[i] != b[j] ? 1 : 0);
        diagonal = row[j + 1];
        row[j + 1] = std::min(replaced, std::min<unsigned>(diagonal, row[j]) + 1);
      }
    }
  }
};

class Knapsack : public Vertex {
public:
  Input<Vector<unsigned>> weights;
  Input<Vector<unsigned, VectorLayout::ONE_PTR>> profits;
  Output<Vector<unsigned>> best;

  void compute() {
    for (unsigned capacity = 0; capacity < best.size(); ++capacity) {
      best[capacity] = 0;
    }
    for (unsigned item = 0; item < weights.size(); ++item) {
      const unsigned weight = weights[item];
      const unsigned profit = profits[item];
      for (unsigned capacity = best.size(); capacity-- > weight;) {
        best[capacity] = std::max(best[capacity], best[capacity - weight] + profit);
      }
    }
  }
};

} // namespace plain
