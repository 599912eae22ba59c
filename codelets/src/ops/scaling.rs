//! Operations that scale each element, or each pixel, on the tile that has it.

use vertex_runtime::{
    graph::{Graph, Program, Tensor},
    prelude::*,
    vertex::Instantiated,
};

use super::{
    ShapeError,
    mapping::{among_workers, follow, rows, settle},
    shape::{require, shaped, sound},
};
use crate::{
    inverse_std_deviation::InverseStdDeviation,
    normalise_image::{NormaliseImage, pack_pixels},
    scalar_multiply::{ScalarMultiply1D, ScalarMultiply1DInplace, ScalarMultiply2D, ScalarMultiply2DInplace},
};

/// `input` times `scalar`, which is first rounded to half if that loses less than `tolerance` of it.
///
/// # Errors
/// If `scalar` does not have exactly one element.
pub fn scalar_multiply(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    input: &Tensor<Half>,
    scalar: &Tensor<f32>,
    tolerance: f32,
) -> Result<Tensor<Half>, ShapeError> {
    let scalar = &checked_scalar(graph, input, scalar)?;
    let (output, set) = (graph.variable("scalar_multiply/output", input.shape()), graph.compute_set("scalar_multiply"));
    let (values, products) = (input.flatten(), output.flatten());
    for (tile, regions) in follow(graph, input, 1) {
        if let [region] = &regions[..] {
            let [in1, out] = [&values, &products].map(|flat| settle(graph, flat.slice(region.clone()), tile));
            graph.add_vertex(set, tile, ScalarMultiply1D::binding().in1(in1).in2(scalar).tolerance(tolerance).out(out));
            continue;
        }
        for share in among_workers(&regions) {
            let [in1, out] = [&values, &products].map(|flat| rows(graph, flat, &share, tile));
            graph.add_vertex(set, tile, ScalarMultiply2D::binding().in1(in1).in2(scalar).tolerance(tolerance).out(out));
        }
    }
    steps.push(set.into());
    Ok(output)
}

/// [`scalar_multiply`], in place. As in PopLibs, a tile that has one region of `tensor` never rounds the scalar.
///
/// # Errors
/// As for [`scalar_multiply`].
pub fn scalar_multiply_in_place(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    tensor: &Tensor<Half>,
    scalar: &Tensor<f32>,
    tolerance: f32,
) -> Result<(), ShapeError> {
    let scalar = &checked_scalar(graph, tensor, scalar)?;
    let (values, set) = (tensor.flatten(), graph.compute_set("scalar_multiply_in_place"));
    for (tile, regions) in follow(graph, tensor, 1) {
        if let [region] = &regions[..] {
            let vertex = ScalarMultiply1DInplace::binding().in1_out(settle(graph, values.slice(region.clone()), tile));
            graph.add_vertex(set, tile, vertex.in2(scalar).tolerance(tolerance));
            continue;
        }
        for share in among_workers(&regions) {
            let vertex = ScalarMultiply2DInplace::binding().in1_out(rows(graph, &values, &share, tile));
            graph.add_vertex(set, tile, vertex.in2(scalar).tolerance(tolerance));
        }
    }
    steps.push(set.into());
    Ok(())
}

fn checked_scalar(graph: &mut Graph, input: &Tensor<Half>, scalar: &Tensor<f32>) -> Result<Tensor<f32>, ShapeError> {
    sound("input", input)?;
    require("scalar", scalar, scalar.len() == 1, "one element")?;
    Ok(settle(graph, scalar.clone(), 0))
}

/// `1 / sqrt((variance + eps) * scale_var)`, where `power` is the variance if `STABLE`, and else the mean square.
///
/// # Errors
/// If `mean` and `power` differ in shape.
pub fn inverse_std_deviation<Mean: Float, Power: Float, Out: Float, const STABLE: bool>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    mean: &Tensor<Mean>,
    power: &Tensor<Power>,
    scale_var: f32,
    eps: f32,
) -> Result<Tensor<Out>, ShapeError>
where
    InverseStdDeviation<Mean, Power, Out, STABLE>: Instantiated,
{
    sound("mean", mean)?;
    shaped("power", power, mean.shape())?;
    let output = graph.variable::<Out>("inverse_std_deviation/output", mean.shape());
    let set = graph.compute_set("inverse_std_deviation");
    let (means, powers, results) = (mean.flatten(), power.flatten(), output.flatten());
    for (tile, regions) in follow(graph, mean, 1) {
        for share in among_workers(&regions) {
            let vertex = InverseStdDeviation::<Mean, Power, Out, STABLE>::binding()
                .mean(rows(graph, &means, &share, tile))
                .power(rows(graph, &powers, &share, tile))
                .i_std_dev(rows(graph, &results, &share, tile));
            graph.add_vertex(set, tile, vertex.scale_var(scale_var).eps(eps));
        }
    }
    steps.push(set.into());
    Ok(output)
}

/// The terms of `(channel * in_scale - offset) * scale`, each of which is rounded to the output type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Normalisation {
    /// What every channel is multiplied by first.
    pub in_scale: f32,
    /// What is subtracted from each channel.
    pub offsets: [f32; 3],
    /// What each channel is multiplied by at the end.
    pub scales: [f32; 3],
}

/// Normalises pixels whose last axis is three channels, and adds a fourth channel of zero.
///
/// # Errors
/// If the last axis does not have length 3.
pub fn normalise_image<In: Number, Out: Float>(
    graph: &mut Graph,
    steps: &mut Vec<Program>,
    image: &Tensor<In>,
    normalisation: Normalisation,
) -> Result<Tensor<Out>, ShapeError>
where
    NormaliseImage<In, Out>: Instantiated,
{
    require("image", image, image.shape().last() == Some(&3), "a last axis of 3 channels")?;
    let shape = [&image.shape()[..image.shape().len() - 1], &[4]].concat();
    let (output, set) = (graph.variable::<Out>("normalise_image/output", shape), graph.compute_set("normalise_image"));
    let (channels, padded) = (image.reshape([image.len() / 3, 3]), output.reshape([image.len() / 3, 4]));
    let [offsets, scales] = [normalisation.offsets, normalisation.scales].map(|terms| terms.map(f32::narrow::<Out>));
    for (tile, regions) in follow(graph, image, 3) {
        for pixels in regions {
            let vertex = NormaliseImage::<In, Out>::binding()
                .packed_n_pixels(pack_pixels(pixels.len()))
                .r#in(settle(graph, channels.slice(pixels.clone()), tile))
                .out(settle(graph, padded.slice(pixels), tile))
                .in_scale(normalisation.in_scale.narrow::<Out>());
            graph.add_vertex(set, tile, vertex.offsets(offsets).scales(scales));
        }
    }
    steps.push(set.into());
    Ok(output)
}
