//! One tile, from a declaration to the report of a launch.

mod arithmetic;
mod binding;
mod bounds;
mod halting;
mod handles;
mod initialisation;
mod interpreters;
mod levels;
mod lookup;
mod memory;
mod model;
mod outcome;
mod printing;
mod races;
mod reports;
mod shadow;
mod sweep;
mod values;
mod views;

#[path = "../../../codelets/examples/mistakes/faulty.rs"]
mod faulty;
#[path = "../../../codelets/examples/mistakes/gallery.rs"]
mod gallery;
