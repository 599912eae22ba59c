//! The library's codelets, against models written apart from them.

use codelets as _;

mod cycles;
mod declarations;
mod element_wise;
mod reference;
mod slices;
mod uniform;

use vertex_runtime::{
    prelude::*,
    registry,
    sweep::{Sweep, SweepError},
};

fn named(name: &str) -> Binding {
    Binding::named(name).unwrap()
}

/// Numbers of both signs that a half holds exactly, none of them zero.
fn samples(len: usize, salt: usize) -> Vec<f64> {
    (0..len).map(|at| ((at * 37 + salt * 11) % 101) as f64 / 16.0 - 3.03125).collect()
}

#[test]
fn the_whole_library_sweeps_without_a_warning() -> Result<(), SweepError> {
    let summary = Sweep { cases: 2, seed: 1, target: Some(Target::Ipu2) }.run("")?;
    assert_eq!(summary.warnings, []);
    assert_eq!(summary.instances, registry::all()?.len());
    Ok(())
}

#[test]
fn compressed_layouts_and_quarters_sweep_on_ipu1() -> Result<(), SweepError> {
    for pattern in ["ReduceAdd<half", "DynamicSlice2D", "ScaledAdd2D", "Cast1D<half"] {
        assert_eq!(Sweep { cases: 3, seed: 101, target: Some(Target::Ipu1) }.run(pattern)?.warnings, []);
    }
    Ok(())
}
