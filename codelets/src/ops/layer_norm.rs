//! Layer normalisation, with rows split over tiles when there are too few to go round.

use std::ops::Range;

use vertex_runtime::{
    graph::{Graph, MIN_BYTES_PER_TILE, Program, Tensor, split_evenly},
    prelude::*,
    vertex::Instantiated,
};

use super::{
    ShapeError,
    mapping::{GRAIN, settle},
    shape::{require, shaped},
};
use crate::layer_norm::{AddLayerNormMoments, LayerNormApply, LayerNormMomentsSupervisor, SCRATCH};

/// The columns that take as many cycles as combining the moments of one more part of a row.
const PART_COST: usize = 12;

/// Normalises each row of `input`, and then scales and shifts each column.
///
/// # Errors
/// If the width is not a positive multiple of 4, or `scale` or `bias` is not a vector of that length.
pub fn layer_norm(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    input: &Tensor<Half>,
    scale: &Tensor<Half>,
    bias: &Tensor<Half>,
) -> Result<Tensor<Half>, ShapeError> {
    let (plan, set) = (Plan::new(graph, input, scale, bias)?, graph.compute_set("layer_norm/moments"));
    for block in &plan.blocks {
        let vertex = LayerNormMomentsSupervisor::binding()
            .source(block.of(graph, input))
            .destination(block.of_parts(graph, &plan.moments))
            .rows(block.rows.len())
            .width(block.columns.len());
        graph.add_vertex(set, block.tile, vertex.scratch(Unwritten(SCRATCH)));
    }
    steps.push(set.into());
    Ok(plan.apply(graph, steps, input))
}

/// [`layer_norm`] of `input + right`. It gives the result, and then that sum, for the next residual connection.
///
/// # Errors
/// As for [`layer_norm`], or if `right` has another shape than `input`.
pub fn add_layer_norm(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    input: &Tensor<Half>,
    right: &Tensor<Half>,
    scale: &Tensor<Half>,
    bias: &Tensor<Half>,
) -> Result<(Tensor<Half>, Tensor<Half>), ShapeError> {
    shaped("right", right, input.shape())?;
    // Each row has scratch and three vertices. Too many are refused here, before all those vertices are made.
    let (target, vertex) = (graph.target(), AddLayerNormMoments::instance().descriptor());
    let most =
        target.tiles() * (target.tile_bytes() / (SCRATCH * size_of::<f32>() + 3 * vertex.state_layout(target).bytes));
    require("input", input, input.shape().first().is_none_or(|&rows| rows <= most), &format!("at most {most} rows"))?;
    let plan = Plan::new(graph, input, scale, bias)?;
    let residual = graph.variable("layer_norm/residual", input.shape());
    let scratch = graph.variable::<f32>("layer_norm/scratch", [input.shape()[0], plan.parts, SCRATCH]);
    let stages = ["add and sum", "squares", "moments"].map(|stage| graph.compute_set(format!("layer_norm/{stage}")));
    for block in &plan.blocks {
        let [input, right, residual] = [input, right, &residual].map(|tensor| block.of(graph, tensor));
        let [moments, scratch] = [&plan.moments, &scratch].map(|tensor| block.of_parts(graph, tensor));
        for (stage, set) in stages.into_iter().enumerate() {
            for row in 0..block.rows.len() {
                let vertex = AddLayerNormMoments::binding()
                    .source(input.index(row))
                    .right(right.index(row))
                    .residual(residual.index(row))
                    .scratch(scratch.index(row))
                    .destination(moments.index(row));
                graph.add_vertex(set, block.tile, vertex.width(block.columns.len()).stage(stage));
            }
        }
    }
    steps.extend(stages.map(Program::execute));
    Ok((plan.apply(graph, steps, &residual), residual))
}

/// One tile's work: the same part of some rows.
struct Block {
    tile: usize,
    rows: Range<usize>,
    part: usize,
    columns: Range<usize>,
}

impl Block {
    /// Its share of a tensor of rows and columns.
    fn of(&self, graph: &mut Graph, tensor: &Tensor<Half>) -> Tensor<Half> {
        settle(graph, tensor.slice(self.rows.clone()).slice_axis(1, self.columns.clone()), self.tile)
    }

    /// Its share of a tensor of rows and parts.
    fn of_parts(&self, graph: &mut Graph, tensor: &Tensor<f32>) -> Tensor<f32> {
        settle(graph, tensor.slice(self.rows.clone()).slice_axis(1, self.part..self.part + 1), self.tile)
    }
}

struct Plan<'a> {
    blocks: Vec<Block>,
    /// How many equal parts each row is split into.
    parts: usize,
    /// The mean and the variance of each part of each row.
    moments: Tensor<f32>,
    scale: &'a Tensor<Half>,
    bias: &'a Tensor<Half>,
}

impl<'a> Plan<'a> {
    fn new(
        graph: &mut Graph,
        input: &Tensor<Half>,
        scale: &'a Tensor<Half>,
        bias: &'a Tensor<Half>,
    ) -> Result<Self, ShapeError> {
        let fits = matches!(*input.shape(), [_, width] if width > 0 && width.is_multiple_of(GRAIN));
        require("input", input, fits, "rows whose width is a positive multiple of 4")?;
        let (rows, width, tiles) = (input.shape()[0], input.shape()[1], graph.target().tiles());
        shaped("scale", scale, &[width])?;
        shaped("bias", bias, &[width])?;

        let min_elements = MIN_BYTES_PER_TILE / size_of::<Half>();
        let most_parts = (tiles / rows.max(1)).min(width / min_elements);
        let splits = (1..=most_parts).filter(|&parts| width.is_multiple_of(GRAIN * parts));
        let parts = splits.min_by_key(|&parts| PART_COST * parts + width / parts).unwrap_or(1);
        let bands = split_evenly(rows, 1, min_elements.div_ceil(width), tiles / parts);
        let blocks = bands.enumerate().flat_map(|(band, rows)| {
            let block = move |(part, columns)| Block { tile: band * parts + part, rows: rows.clone(), part, columns };
            split_evenly(width, GRAIN, GRAIN, parts).enumerate().map(block)
        });
        Ok(Self {
            blocks: blocks.collect(),
            parts,
            moments: graph.variable("layer_norm/moments", [rows, parts, 2]),
            scale,
            bias,
        })
    }

    fn apply(&self, graph: &mut Graph, steps: &mut Vec<Program>, source: &Tensor<Half>) -> Tensor<Half> {
        let (output, set) =
            (graph.variable("layer_norm/output", source.shape()), graph.compute_set("layer_norm/apply"));
        for block in &self.blocks {
            let [scale, bias] =
                [self.scale, self.bias].map(|row| settle(graph, row.slice(block.columns.clone()), block.tile));
            let vertex = LayerNormApply::binding()
                .source(block.of(graph, source))
                .destination(block.of(graph, &output))
                .moments(self.moments.slice(block.rows.clone()))
                .rows(block.rows.len())
                .width(block.columns.len());
            graph.add_vertex(set, block.tile, vertex.parts(self.parts).scale(scale).bias(bias));
        }
        // With no rows, no block has asked for these.
        for row in [self.scale, self.bias] {
            let _ = settle(graph, row.clone(), 0);
        }
        steps.push(set.into());
        output
    }
}
