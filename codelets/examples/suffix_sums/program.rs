//! The vertex and the graph.

use vertex_runtime::{
    graph::{Graph, Program, Tensor},
    prelude::*,
};

/// Adds up a vector.
#[vertex]
struct SumSuffix {
    values: Input<[f32]>,
    sum: Output<f32>,
}

#[vertex]
impl SumSuffix {
    fn compute(&self) {
        self.sum.set(self.values.iter().sum());
    }
}

/// Tile `i` has value `i`, and adds up the values from there on.
pub fn suffix_sums(graph: &mut Graph, values: &[f32]) -> (Program, Tensor<f32>) {
    let len = values.len();
    let (values, sums) = (graph.constant("values", [len], values), graph.variable("sums", [len]));
    let set = graph.compute_set("sum each suffix");
    for tile in 0..len {
        graph.map(&values.index(tile), tile);
        graph.map(&sums.index(tile), tile);
        graph.add_vertex(set, tile, SumSuffix::binding().values(values.slice(tile..len)).sum(sums.index(tile)));
    }
    (set.into(), sums)
}
