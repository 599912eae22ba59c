//! Data with a structure: whole structs, and rows.

use vertex_runtime::{prelude::*, tile::Bindable};

use super::data::Data;

#[derive(Clone, Copy, Plain)]
#[repr(C)]
struct Particle {
    position: [f32; 3],
    velocity: [f32; 3],
}

/// Moves each particle, and turns it back if it is past a wall.
#[vertex(name = "plain::Particles", requires(particles.len() % 6 == 0))]
struct Particles {
    particles: InOut<[f32]>,
    step: f32,
    wall: f32,
}

#[vertex]
impl Particles {
    fn compute(&self, worker: usize) {
        let particles = self.particles.cast::<Particle>();
        for i in (worker..particles.len()).step_by(WORKERS) {
            let mut particle = particles[i];
            for axis in 0..3 {
                particle.position[axis] += particle.velocity[axis] * self.step;
                if particle.position[axis].abs() > self.wall {
                    particle.velocity[axis] = -particle.velocity[axis];
                }
            }
            particles[i] = particle;
        }
    }
}

/// Subtracts from each row its mean.
#[vertex(name = "plain::CentreRows")]
struct CentreRows {
    x: Rows<Input<[f32]>>,
    #[edge(layout = OnePtr, len = x.len())]
    #[rows(layout = OnePtr, len = x[row].len())]
    out: Rows<Output<[f32]>>,
}

#[vertex]
impl CentreRows {
    fn compute(&self, worker: usize) {
        for row in (worker..self.x.len()).step_by(WORKERS) {
            let len = self.x[row].len();
            let mut sum = 0.0;
            for i in 0..len {
                sum += self.x[row][i];
            }
            let mean = sum / len.max(1) as f32;
            for i in 0..len {
                self.out[row][i] = self.x[row][i] - mean;
            }
        }
    }
}

pub fn cases(data: &mut Data) -> Vec<Binding> {
    let rows: Vec<Vec<f32>> = data.integers::<u16>(120, 1..60).iter().map(|&len| data.floats(len.into())).collect();
    vec![
        Particles::binding().particles(data.floats::<f32>(6 * 1000)).step(0.01).wall(10.0).into_binding(),
        CentreRows::binding().x(rows).into_binding(),
    ]
}
