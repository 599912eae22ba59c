//! Every codelet of the library.

use std::hint::black_box;

use vertex_runtime::{descriptor::Role, lanes::InstructionSet, prelude::*, registry};

use crate::{inputs::input, ratios::Suite};

/// An input of about so many elements for each instantiation that has one.
fn library(elements: usize) -> impl Iterator<Item = Binding> {
    registry::all().expect("the library is linked").into_iter().filter_map(move |instance| input(instance, elements))
}

/// Bytes read and written by one launch, if it touches each of its edges once.
fn bytes_moved(binding: &Binding) -> usize {
    let launch = Tile::default().bind(binding.clone()).expect("the benchmark's input is valid");
    let fields = binding.instance().descriptor().fields.iter().enumerate();
    let of_field = |position| launch.extents(position).iter().map(|extent| extent.addresses().len()).sum::<usize>();
    fields.map(|(position, field)| of_field(position) * if field.role == Role::InOut { 2 } else { 1 }).sum()
}

/// The baseline is a `memcpy` that moves as many bytes.
pub fn against_memcpy(suite: &mut Suite) {
    for elements in [16, 500, 30_000] {
        for binding in library(elements) {
            let group = format!("library/{elements}/{}", binding.instance().name());
            let from = vec![1_u8; bytes_moved(&binding) / 2];
            let mut to = from.clone();
            suite.time(&group, "memcpy", || black_box(&mut to).copy_from_slice(black_box(&from)));
            suite.time_both_modes(&group, &binding);
        }
    }
}

/// The baseline is the host's fastest instruction set, in fast mode.
pub fn instruction_sets(suite: &mut Suite) {
    let sets: Vec<_> = InstructionSet::available().collect();
    for binding in library(30_000) {
        let group = format!("sets/{}", binding.instance().name());
        for &instruction_set in sets.iter().rev() {
            let settings = Settings { instruction_set, ..Mode::Fast.into() };
            suite.time_launch(&group, &instruction_set.to_string(), &binding, settings);
        }
    }
}
