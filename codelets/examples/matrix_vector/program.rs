//! The vertices and the graph, with data whose product is known.

use vertex_runtime::{
    graph::{Engine, Graph, Program, RunError, Tensor},
    prelude::*,
};

/// The dot products that each row is cut into.
const SEGMENTS: usize = 7;

/// The dot product of two vectors.
#[vertex]
struct Dot {
    left: Input<[f32]>,
    #[edge(layout = OnePtr, len = left.len())]
    right: Input<[f32]>,
    product: Output<f32>,
}

#[vertex]
impl Dot {
    fn compute(&self) {
        self.product.set(lanes(self.left.len()).sum(|i| self.left[i] * self.right[i]));
    }
}

/// Adds up the dot products of one row.
#[vertex]
struct SumRow {
    partials: Input<[f32]>,
    sum: Output<f32>,
}

#[vertex]
impl SumRow {
    fn compute(&self) {
        self.sum.set(self.partials.iter().sum());
    }
}

/// The tensors of `result = matrix * vector`.
pub struct Product {
    matrix: Tensor<f32>,
    vector: Tensor<f32>,
    result: Tensor<f32>,
}

impl Product {
    /// Deals the segments of the rows evenly over the tiles.
    pub fn new(graph: &mut Graph, rows: usize, columns: usize) -> (Program, Self) {
        let (matrix, vector) = (graph.variable("matrix", [rows, columns]), graph.variable("vector", [columns]));
        let (partials, result) =
            (graph.variable::<f32>("partials", [rows, SEGMENTS]), graph.variable("result", [rows]));
        graph.map_linearly(&vector, 32);
        let (dots, sums, tiles) =
            (graph.compute_set("dot products"), graph.compute_set("sums"), graph.target().tiles());
        for (number, row) in matrix.rows().into_iter().enumerate() {
            let tile_of = |segment| (number * SEGMENTS + segment) * tiles / (rows * SEGMENTS);
            let (partials, sum) = (partials.index(number), result.index(number));
            for segment in 0..SEGMENTS {
                let cut = segment * columns / SEGMENTS..(segment + 1) * columns / SEGMENTS;
                let (left, product, tile) = (row.slice(cut.clone()), partials.index(segment), tile_of(segment));
                graph.map(&left, tile);
                graph.map(&product, tile);
                graph.add_vertex(dots, tile, Dot::binding().left(left).right(vector.slice(cut)).product(product));
            }
            graph.map(&sum, tile_of(0));
            graph.add_vertex(sums, tile_of(0), SumRow::binding().partials(partials).sum(sum));
        }
        (Program::sequence([dots, sums]), Self { matrix, vector, result })
    }

    /// Sets `matrix[r][c] = r * c` and `vector[c] = c`.
    pub fn load(&self, engine: &mut Engine) -> Result<(), RunError> {
        let times =
            |factor: usize| Vec::from_iter((0..self.vector.len() as u32).map(|column| factor as f32 * column as f32));
        engine.write(&self.vector, &times(1))?;
        self.matrix.rows().iter().enumerate().try_for_each(|(number, row)| engine.write(row, &times(number)))
    }

    /// The first row `r` that is not `r` times the sum of the columns' squares, to 1e-5.
    pub fn first_wrong_row(&self, engine: &Engine) -> Result<Option<usize>, RunError> {
        let squares: f64 = (0..self.vector.len()).map(|column| (column * column) as f64).sum();
        let is_right =
            |row: usize, sum: f32| (f64::from(sum) - row as f64 * squares).abs() <= 1e-5 * row as f64 * squares;
        Ok(engine.read(&self.result)?.into_iter().enumerate().position(|(row, sum)| !is_right(row, sum)))
    }
}
