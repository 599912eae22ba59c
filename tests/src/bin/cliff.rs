//! Two helpers that are not inlined, for `.ci/inlining` to tell apart.

use vertex_runtime::{lanes::Engine, prelude::*};

#[vertex]
struct Cube {
    x: InOut<[f32]>,
}

#[vertex]
impl Cube {
    fn compute(&self) {
        lanes(self.x.len()).each(|i| self.x[i] = lost(self.x[i]) - kept(self.x[i]));
    }
}

/// Without `#[vertex]`, it is compiled for the baseline instruction set.
#[inline(never)]
fn lost<M: Engine>(x: Lanes<f32, M>) -> Lanes<f32, M> {
    x * x * x
}

#[vertex]
#[inline(never)]
fn kept(x: Lanes<f32>) -> Lanes<f32> {
    x * x * x
}

fn main() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(Cube::binding().x([2.0, 3.0]))?;
    tile.run(&launch)?;
    assert_eq!(tile.read(launch.x), [0.0, 0.0]);
    Ok(())
}
