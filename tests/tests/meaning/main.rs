//! A clean run gives what a tile would: lanes, teams, arithmetic, structs, and what no tile can do.

#[macro_use]
mod fixtures;

mod floats;
mod integers;
mod lanes;
mod members;
mod names;
mod poison;
mod random_bodies;
mod resources;
mod run_time;
mod screen;
mod teams;
