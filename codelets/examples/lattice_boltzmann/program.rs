//! The graph: a band of rows on each tile, and two grids that take turns.

use vertex_runtime::{
    graph::{Engine, Graph, Program, RunError, Tensor},
    prelude::*,
};

use super::vertices::{DENSITY, MeanSpeed, PLANE, Push, Update, WEIGHTS};

/// The tensors that the host reads and writes. A grid has the shape `[row, plane, ghosted column]`.
pub struct Lattice {
    size: usize,
    first: Tensor<f32>,
    last: Tensor<f32>,
    mean: Tensor<f32>,
}

impl Lattice {
    /// A program of `steps` time steps on a grid with `size` cells a side.
    pub fn new(graph: &mut Graph, size: usize, steps: u64) -> (Program, Self) {
        let [even, odd] = ["even", "odd"].map(|name| graph.variable::<f32>(name, [size, 9, size + 2]));
        let (speeds, mean) = (graph.variable::<f32>("speeds", [size]), graph.variable::<f32>("mean speed", []));

        // A row for each worker, if a tile can hold both grids' and a halo, and more if there are too few tiles.
        let rows_that_fit = graph.room() / (2 * 9 * (size + 2) * size_of::<f32>());
        let band = WORKERS.min(rows_that_fit.saturating_sub(1)).max(size.div_ceil(graph.target().tiles()));
        for row in 0..size {
            [&even, &odd, &speeds].into_iter().for_each(|tensor| graph.map(&tensor.index(row), row / band));
        }
        graph.map(&mean, 0);

        let average = graph.compute_set("mean speed");
        let fluid_cells = ((size - 2) * (size - 2)) as f32;
        graph.add_vertex(average, 0, MeanSpeed::binding().speeds(&speeds).mean(&mean).fluid_cells(fluid_cells));
        let [forth, back] = [("even", &even, &odd), ("odd", &odd, &even)].map(|(name, from, to)| {
            let [push, update] = ["push", "update"].map(|verb| graph.compute_set(format!("{verb} {name}")));
            graph.add_vertex(push, (size - 2) / band, Push::binding().row(from.index(size - 2)).size(size));
            for row in 0..size {
                let vertex = Update::binding()
                    .below(from.index((row + size - 1) % size).slice(0..3))
                    .level(from.index(row).slice(3..6))
                    .above(from.index((row + 1) % size).slice(6..9))
                    .next(to.index(row))
                    .speeds(speeds.index(row));
                graph.add_vertex(update, row / band, vertex.size(size).is_wall(row == 0 || row == size - 1));
            }
            Program::sequence([push, update, average])
        });
        let pairs = Program::repeat(steps / 2, Program::sequence([forth.clone(), back]));
        let last = if steps.is_multiple_of(2) { even.clone() } else { odd };
        (Program::sequence([pairs, Program::repeat(steps % 2, forth)]), Self { size, first: even, last, mean })
    }

    /// Puts the fluid at rest.
    pub fn start(&self, engine: &mut Engine) -> Result<(), RunError> {
        PLANE.into_iter().zip(WEIGHTS).try_for_each(|(plane, weight)| {
            let cells = self.first.slice_axis(1, plane..plane + 1);
            engine.write(&cells, &vec![DENSITY * weight; cells.len()])
        })
    }

    /// The mean speed of the fluid in the last step.
    pub fn mean_speed(&self, engine: &Engine) -> Result<f32, RunError> {
        Ok(engine.read(&self.mean)?[0])
    }

    /// The nine directions of each cell after the last step, row by row.
    pub fn cells(&self, engine: &Engine) -> Result<Vec<[f32; 9]>, RunError> {
        let (size, planes) = (self.size, engine.read(&self.last.slice_axis(2, 1..self.size + 1))?);
        Ok((0..size * size)
            .map(|cell| PLANE.map(|plane| planes[(cell / size * 9 + plane) * size + cell % size]))
            .collect())
    }
}
