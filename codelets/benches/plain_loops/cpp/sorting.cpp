// Sorting and searching, whose accesses depend on comparisons.

#include <poplar/Vertex.hpp>

using namespace poplar;

namespace plain {

class ShellSort : public Vertex {
public:
  Input<Vector<int>> keys;
  Output<Vector<int, VectorLayout::ONE_PTR>> sorted;

  void compute() {
    const unsigned len = keys.size();
    for (unsigned i = 0; i < len; ++i) {
      sorted[i] = keys[i];
    }
    const unsigned gaps[] = {301, 132, 57, 23, 10, 4, 1};
    for (const unsigned gap : gaps) {
      for (unsigned i = gap; i < len; ++i) {
        const int key = sorted[i];
        unsigned at = i;
        while (at >= gap && sorted[at - gap] > key) {
          sorted[at] = sorted[at - gap];
          at -= gap;
        }
        sorted[at] = key;
      }
    }
  }
};

class Merge : public Vertex {
public:
  Input<Vector<unsigned>> left;
  Input<Vector<unsigned>> right;
  Output<Vector<unsigned>> merged;

  void compute() {
    unsigned i = 0;
    unsigned j = 0;
    for (unsigned at = 0; at < merged.size(); ++at) {
      if (j == right.size() || (i < left.size() && left[i] <= right[j])) {
        merged[at] = left[i++];
      } else {
        merged[at] = right[j++];
      }
    }
  }
};

class BinarySearch : public MultiVertex {
public:
  Input<Vector<unsigned>> table;
  Input<Vector<unsigned>> keys;
  Output<Vector<unsigned, VectorLayout::ONE_PTR>> ranks;

  void compute(unsigned worker) {
    for (unsigned i = worker; i < keys.size(); i += numWorkers()) {
      const unsigned key = keys[i];
      unsigned low = 0;
      unsigned high = table.size();
      while (low < high) {
        const unsigned middle = (low + high) / 2;
        if (table[middle] < key) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      ranks[i] = low;
    }
  }
};

} // namespace plain
