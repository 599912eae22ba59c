//! The vertex, the graph, and the same stencil without either.

use vertex_runtime::{
    graph::{Graph, Program, Tensor},
    prelude::*,
};

/// The weight of each neighbour, row by row.
const WEIGHTS: [f32; 9] = [0.05, 0.1, 0.05, 0.1, 0.4, 0.1, 0.05, 0.1, 0.05];

/// Applies the stencil to one block.
#[vertex]
struct NinePoint {
    /// The block, with one more cell on every side.
    #[edge(len = (rows + 2) * (columns + 2))]
    haloed: Input<[f32]>,
    #[edge(len = rows * columns)]
    block: Output<[f32]>,
    rows: usize,
    columns: usize,
}

#[vertex]
impl NinePoint {
    fn compute(&self, worker: usize) {
        let pitch = self.columns + 2;
        for row in (worker..self.rows).step_by(WORKERS) {
            lanes(self.columns).each(|column| {
                let mut sum = Lanes::splat(0.0);
                for (neighbour, weight) in WEIGHTS.into_iter().enumerate() {
                    sum += self.haloed[column + (row + neighbour / 3) * pitch + neighbour % 3] * weight;
                }
                self.block[column + row * self.columns] = sum;
            });
        }
    }
}

/// Applies the stencil `steps` times to a square grid with a border of zeros.
pub fn stencil(graph: &mut Graph, size: usize, steps: u64) -> (Program, Tensor<f32>) {
    let [grid, next] = ["grid", "next"].map(|name| graph.variable::<f32>(name, [size, size]));
    let zero = graph.constant("zero", [], &[0.0_f32]);
    graph.map(&zero, 0);
    let (side, end) = (zero.broadcast([size, 1]), zero.broadcast([1, size + 2]));
    let bordered = Tensor::concat([&end, &Tensor::concat([&side, &grid, &side], 1), &end], 0);

    let set = graph.compute_set("stencil");
    let block_side = size.div_ceil(graph.target().tiles().isqrt());
    let cuts = (0..size).step_by(block_side).map(|start| (start, block_side.min(size - start)));
    let blocks = cuts.clone().flat_map(|rows| cuts.clone().map(move |columns| (rows, columns)));
    for (tile, ((top, rows), (left, columns))) in blocks.enumerate() {
        let block =
            |of: &Tensor<f32>, more| of.slice(top..top + rows + more).slice_axis(1, left..left + columns + more);
        graph.map(&block(&grid, 0), tile);
        graph.map(&block(&next, 0), tile);
        let vertex = NinePoint::binding().haloed(block(&bordered, 2)).block(block(&next, 0));
        graph.add_vertex(set, tile, vertex.rows(rows).columns(columns));
    }
    (Program::repeat(steps, Program::sequence([set.into(), Program::copy(&next, &grid)])), grid)
}

/// One application of the stencil, on the host.
pub fn on_one_array(grid: &[f32], size: usize) -> Vec<f32> {
    let bordered = |row: usize, column: usize| {
        let inside = (1..=size).contains(&row) && (1..=size).contains(&column);
        if inside { grid[(row - 1) * size + column - 1] } else { 0.0 }
    };
    let blurred = |cell: usize| {
        (0..9).fold(0.0, |sum, at| sum + bordered(cell / size + at / 3, cell % size + at % 3) * WEIGHTS[at])
    };
    (0..grid.len()).map(blurred).collect()
}
