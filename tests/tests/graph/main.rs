//! Whole programs on many tiles.

mod constraints;
mod control;
mod debugging;
mod edges;
mod estimates;
mod fixtures;
mod flat_model;
mod liveness;
mod mapping;
mod operations;
mod profile;
mod programs;
mod refusals;
mod sharing;
mod tensor_operations;
mod threads;
