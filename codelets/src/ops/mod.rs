//! Operations on whole tensors, which plan over the tiles and add vertices to a graph.
//!
//! Each appends its steps to a `Vec` of programs, and maps its result. Whatever part of an input is on no tile yet is
//! mapped where the operation needs it. A result lasts until it is
//! [marked transient](vertex_runtime::graph::Graph::mark_transient), and what an operation needs only for itself is.
//!
//! Besides the errors that it lists, each refuses a tensor that has a flaw, and work that is too large for the chip.
//!
//! ```
//! use codelets::ops;
//! use vertex_runtime::{graph::{Graph, Program}, prelude::*};
//!
//! let (mut graph, steps) = (Graph::default(), &mut Vec::new());
//! let x = graph.constant("x", [1, 2], &[1.0_f32, 2.0]);
//! let weights = graph.constant("weights", [2, 2], &[1.0_f32, 3.0, 2.0, 1.0]);
//! let logits = ops::matmul(&mut graph, steps, &x, &weights)?;
//! let probabilities = ops::softmax(&mut graph, steps, &logits, 1)?;
//! let mut engine = graph.compile(Program::sequence(steps.drain(..)), Mode::Checked)?;
//! engine.run()?;
//! assert_eq!(engine.read(&probabilities)?, [0.5, 0.5]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod elementwise;
mod gather;
mod layer_norm;
mod mapping;
mod matmul;
mod plan;
mod reduce;
mod scaling;
mod shape;
mod softmax;
mod transpose;

pub use crate::{
    binary_op::{BinaryOp, Comparison},
    unary_op::UnaryOp,
};
pub use elementwise::{add, binary, cast, compare, divide, gelu, multiply, subtract, unary};
pub use gather::gather;
pub use layer_norm::{add_layer_norm, layer_norm};
pub use matmul::matmul;
pub use reduce::{all, any, max, reduce_add, sum};
pub use scaling::{Normalisation, inverse_std_deviation, normalise_image, scalar_multiply, scalar_multiply_in_place};
pub use shape::ShapeError;
pub use softmax::softmax;
