//! A program in which two vertices have one name.

use vertex_runtime::{
    prelude::*,
    registry::{self, LookupError},
};

const FIRST: u32 = line!() + 2;
#[vertex(name = "demo::Twice", instances([f32, Half]))]
struct Generic<T: Float> {}

#[vertex]
impl<T: Float> Generic<T> {
    fn compute(&self) {}
}

const SECOND: u32 = line!() + 2;
#[vertex(name = "demo::Twice<float>")]
struct Special {}

#[vertex]
impl Special {
    fn compute(&self) {}
}

#[test]
fn the_error_names_both_places() {
    let symbol = "__runCodelet_demo__Twice___float";
    for error in [registry::find("Twice<f32>").err(), registry::find(symbol).err(), registry::all().err()] {
        let Some(LookupError::Duplicate { name, first, second }) = &error else { panic!("{error:?}") };
        assert_eq!(
            (name.as_str(), first.file, first.line, second.line),
            ("demo::Twice<float>", file!(), FIRST, SECOND)
        );
    }
}

#[test]
fn other_names_and_binding_by_type_still_work() {
    assert!(registry::find("Twice<half>").is_ok());
    assert!(Tile::default().bind(Special::binding()).is_ok());
}
