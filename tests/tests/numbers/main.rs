//! The tile's arithmetic: conversions, lanes against plain loops, and the floating-point environment.

use codelets as _;

mod dot_products;
mod environment;
mod halves;
mod lane_loops;
mod lane_operations;
mod maths;
mod quarters;
