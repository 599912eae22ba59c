//! Linear mappings, and the least that they and the operations give a tile.

use codelets::ops;
use vertex_runtime::{
    graph::{Graph, MIN_BYTES_PER_TILE, Program, Tensor, split_evenly},
    prelude::*,
};

use crate::fixtures::only_problem;

/// How many elements of `tensor` each tile has, given that each has one stretch.
fn shares<T: Element>(graph: &Graph, tensor: &Tensor<T>) -> Vec<usize> {
    let stretches = graph.mapping(tensor).into_iter().enumerate();
    stretches.inspect(|(at, (_, tile))| assert_eq!(*tile, Some(*at))).map(|(_, (elements, _))| elements.len()).collect()
}

fn poplar_shares<T: Element>(len: usize) -> Vec<usize> {
    let mut graph = Graph::default();
    let tensor = graph.variable::<T>("tensor", [len]);
    graph.map_tensor_linearly(&tensor);
    shares(&graph, &tensor)
}

#[test]
fn poplars_mapping_keeps_128_bytes_on_a_tile() {
    assert_eq!(poplar_shares::<f32>(4096), [32; 128]);
    assert_eq!(poplar_shares::<Half>(4096), [64; 64]);
    assert_eq!(poplar_shares::<f32>(62), [62]);
    assert_eq!(poplar_shares::<f32>(64), [32, 32]);
    assert_eq!(poplar_shares::<u8>(401), [136, 136, 129]);
    assert_eq!(poplar_shares::<f32>(1472 * 100), [100; 1472]);
    assert!(poplar_shares::<f32>(0).is_empty());
}

#[test]
fn a_mapping_by_grain_has_no_minimum() {
    let mut graph = Graph::default();
    let tensor = graph.variable::<f32>("tensor", [4096]);
    graph.map_linearly(&tensor, 2);
    assert_eq!(shares(&graph, &tensor), [4; 1024]);
}

#[test]
fn a_view_with_a_flaw_is_refused() {
    let mut graph = Graph::default();
    let tensor = graph.variable::<f32>("tensor", [2, 8]);
    graph.map_tensor_linearly(&tensor);
    graph.map_tensor_linearly(&tensor.index(2));
    let problem = only_problem(graph, Program::sequence(Vec::<Program>::new()));
    assert!(problem.to_string().contains("index 2"), "{problem}");
}

#[test]
fn a_split_takes_any_arguments() {
    assert_eq!(Vec::from_iter(split_evenly(3, 0, 0, 3)), [0..1, 1..2, 2..3]);
    assert!(split_evenly(3, usize::MAX, usize::MAX, 0).eq(std::iter::once(0..3)));
    assert_eq!(
        Vec::from_iter(split_evenly(usize::MAX, 2, 1, 2)),
        [0..usize::MAX / 2 + 1, usize::MAX / 2 + 1..usize::MAX]
    );
}

#[test]
fn the_operations_keep_the_minimum_too() -> Result<(), ops::ShapeError> {
    let (graph, steps) = (&mut Graph::default(), &mut Vec::new());
    let (vector, scalar) = (graph.variable::<Half>("vector", [4096]), graph.constant("scalar", [], &[2.0_f32]));
    let partials = graph.variable::<f32>("partials", [8, 4096]);
    let mut outputs = vec![
        ops::scalar_multiply(graph, steps, &vector, &scalar, 0.0)?,
        ops::reduce_add::<Half, f32>(graph, steps, &partials)?,
    ];
    for shape in [[512, 8], [32, 128]] {
        let (rows, row) = (graph.variable("rows", shape), graph.variable("row", [shape[1]]));
        outputs.push(ops::layer_norm(graph, steps, &rows, &row, &row)?);
    }
    for output in outputs {
        assert_eq!(shares(graph, &output), [MIN_BYTES_PER_TILE / size_of::<Half>(); 64]);
    }
    Ok(())
}
