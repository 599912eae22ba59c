//! Whole programs on many tiles.

mod constraints;
mod control;
mod edges;
mod estimates;
mod fixtures;
mod flat_model;
mod mapping;
mod operations;
mod profile;
mod programs;
mod refusals;
mod sharing;
mod threads;
