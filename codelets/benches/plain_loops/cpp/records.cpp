// Data with a structure: whole structs, and rows.

#include <algorithm>
#include <cmath>
#include <poplar/Vertex.hpp>

using namespace poplar;

namespace plain {

struct Particle {
  float position[3];
  float velocity[3];
};

class Particles : public MultiVertex {
public:
  InOut<Vector<float>> particles;
  const float step;
  const float wall;

  void compute(unsigned worker) {
    auto *all = reinterpret_cast<Particle *>(&particles[0]);
    const unsigned count = particles.size() / 6;
    for (unsigned i = worker; i < count; i += numWorkers()) {
      Particle particle = all[i];
      for (unsigned axis = 0; axis < 3; ++axis) {
        particle.position[axis] += particle.velocity[axis] * step;
        if (std::fabs(particle.position[axis]) > wall) {
          particle.velocity[axis] = -particle.velocity[axis];
        }
      }
      all[i] = particle;
    }
  }
};

class CentreRows : public MultiVertex {
public:
  Vector<Input<Vector<float>>> x;
  Vector<Output<Vector<float, VectorLayout::ONE_PTR>>, VectorLayout::ONE_PTR> out;

  void compute(unsigned worker) {
    for (unsigned row = worker; row < x.size(); row += numWorkers()) {
      const unsigned len = x[row].size();
      float sum = 0.0f;
      for (unsigned i = 0; i < len; ++i) {
        sum += x[row][i];
      }
      const float mean = sum / static_cast<float>(std::max(len, 1U));
      for (unsigned i = 0; i < len; ++i) {
        out[row][i] = x[row][i] - mean;
      }
    }
  }
};

} // namespace plain
