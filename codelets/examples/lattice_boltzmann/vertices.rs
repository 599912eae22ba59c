//! The vertices, each of which works on one row of the grid.
//!
//! A row is nine planes, one for each direction. A plane has a ghost at each end, which repeats the cell at the
//! other, so that streaming wraps round with no special case.

use vertex_runtime::prelude::*;

/// The weights of rest; of east, north, west and south; and of north-east, north-west, south-west and south-east.
pub const WEIGHTS: [f32; 9] =
    [4.0 / 9.0, 1.0 / 9.0, 1.0 / 9.0, 1.0 / 9.0, 1.0 / 9.0, 1.0 / 36.0, 1.0 / 36.0, 1.0 / 36.0, 1.0 / 36.0];
/// The plane of each direction. Those that go north come first and those that go south last, so that what a row
/// needs of its neighbour is one slice.
pub const PLANE: [usize; 9] = [3, 4, 0, 5, 6, 1, 2, 7, 8];
pub const DENSITY: f32 = 0.1;
pub const RELAXATION: f32 = 1.85;
/// What the push moves from west to east. A quarter as much moves between the diagonals.
pub const PUSH: f32 = DENSITY * 0.005 / 9.0;

/// Drives the fluid of one row east.
#[vertex(requires(size >= 3))]
pub struct Push {
    #[edge(layout = OnePtr, len = 9 * (size + 2))]
    row: InOut<[f32]>,
    size: usize,
}

#[vertex]
impl Push {
    fn compute(&self) {
        let plane = |direction: usize| self.row.skip(PLANE[direction] * (self.size + 2) + 1);
        lanes(1..self.size - 1).each(|x| {
            let has_enough = plane(3)[x].gt(PUSH) & plane(6)[x].gt(PUSH / 4.0) & plane(7)[x].gt(PUSH / 4.0);
            for (from, to, amount) in [(3, 1, PUSH), (6, 5, PUSH / 4.0), (7, 8, PUSH / 4.0)] {
                let moved = has_enough.select(amount, 0.0);
                plane(from)[x] -= moved;
                plane(to)[x] += moved;
            }
        });
    }
}

/// Streams into one row, and then bounces its walls back and relaxes its fluid.
#[vertex(requires(size >= 3))]
pub struct Update {
    /// The planes of the row below that go north.
    #[edge(layout = OnePtr, len = 3 * (size + 2))]
    below: Input<[f32]>,
    /// The planes of this row that stay in it.
    #[edge(layout = OnePtr, len = 3 * (size + 2))]
    level: Input<[f32]>,
    /// The planes of the row above that go south.
    #[edge(layout = OnePtr, len = 3 * (size + 2))]
    above: Input<[f32]>,
    #[edge(layout = OnePtr, len = 9 * (size + 2))]
    next: Output<[f32]>,
    /// The sum of the speeds of its fluid cells.
    speeds: Output<f32>,
    size: usize,
    /// Whether the whole row is wall.
    is_wall: bool,
}

#[vertex]
impl Update {
    fn compute(&self) {
        let (pitch, fluid_end) = (self.size + 2, if self.is_wall { 0 } else { self.size as u32 - 1 });
        let speeds = lanes(self.size).sum(|x| {
            // In each three planes, the first goes straight on, and the others sideways too.
            let (f2, f5, f6) = (self.below[x + 1], self.below[x + pitch], self.below[x + 2 * pitch + 2]);
            let (f0, f1, f3) = (self.level[x + 1], self.level[x + pitch], self.level[x + 2 * pitch + 2]);
            let (f4, f7, f8) = (self.above[x + 1], self.above[x + pitch + 2], self.above[x + 2 * pitch]);
            let density = f0 + f1 + f2 + f3 + f4 + f5 + f6 + f7 + f8;
            let east = (f1 + f5 + f8 - (f3 + f6 + f7)) / density;
            let north = (f2 + f5 + f6 - (f4 + f7 + f8)) / density;
            let square = east * east + north * north;
            let is_fluid = x.values().gt(0) & x.values().lt(fluid_end);
            let store = |direction: usize, own: Lanes<f32>, opposite: Lanes<f32>, along: Lanes<f32>| {
                let shape = along * 3.0 + along * along * 4.5 + (square * -1.5 + 1.0);
                let relaxed = own + (density * WEIGHTS[direction] * shape - own) * RELAXATION;
                self.next[x + PLANE[direction] * pitch + 1] = is_fluid.select(relaxed, opposite);
            };
            store(0, f0, f0, Lanes::splat(0.0));
            store(1, f1, f3, east);
            store(2, f2, f4, north);
            store(3, f3, f1, -east);
            store(4, f4, f2, -north);
            store(5, f5, f7, east + north);
            store(6, f6, f8, north - east);
            store(7, f7, f5, -east - north);
            store(8, f8, f6, east - north);
            is_fluid.select(square.sqrt(), 0.0)
        });
        self.speeds.set(speeds);
        for plane in 0..9 {
            let cells = self.next.skip(plane * pitch);
            cells[0] = cells[self.size];
            cells[self.size + 1] = cells[1];
        }
    }
}

/// Turns the rows' sums of speeds into the mean over the fluid.
#[vertex]
pub struct MeanSpeed {
    speeds: Input<[f32]>,
    mean: Output<f32>,
    fluid_cells: f32,
}

#[vertex]
impl MeanSpeed {
    fn compute(&self) {
        self.mean.set(lanes(self.speeds.len()).sum(|row| self.speeds[row]) / self.fluid_cells);
    }
}
