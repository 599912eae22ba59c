//! Fresh memory holds poison in both modes, and output files hold zeros in its place.

use vertex_runtime::{files::Outputs, numbers::Values, prelude::*};

/// Writes only the elements that `at` names.
#[vertex(instances([f32, Half, u8, u32]))]
struct Mark<T: Number> {
    at: Input<[u32]>,
    #[edge(len = 5, allow(unwritten_output))]
    out: Output<[T]>,
    value: T,
}

#[vertex]
impl<T: Number> Mark<T> {
    fn compute(&self) {
        self.at.iter().for_each(|at| self.out[at as usize] = self.value);
    }
}

#[vertex]
struct Accumulate {
    sum: Output<f32>,
}

#[vertex]
impl Accumulate {
    fn compute(&self) {
        self.sum.set(self.sum.get() + 1.0);
    }
}

#[test]
fn fresh_memory_is_nan_as_a_float_and_as_a_half() -> Result<(), Error> {
    let mut tile = Tile::default();
    let used = tile.place(&[1.0_f32; 8])?;
    tile.free(used)?;
    let (floats, halves) = (tile.reserve::<f32>(8)?, tile.reserve::<Half>(7)?);
    assert!(tile.read(floats).into_iter().all(f32::is_nan) && tile.read(halves).into_iter().all(Half::is_nan));
    Ok(())
}

#[test]
fn a_missing_initialisation_does_not_pass_by_luck_in_fast_mode() -> Result<(), Error> {
    let mut tile = Tile::default().with(Mode::Fast);
    let launch = tile.bind(Accumulate::binding())?;
    tile.run(&launch)?;
    assert!(tile.read(launch.sum)[0].is_nan());
    Ok(())
}

#[test]
fn outputs_have_zero_just_where_nothing_was_written() -> Result<(), Error> {
    // The integers are what poison would be at those places.
    let values =
        [Values::new(&[2.0_f32]), Values::new(&[Half::ONE]), Values::new(&[0xA5_u8]), Values::new(&[0x7FA5_7DA5_u32])];
    for (mode, value) in
        [Mode::Checked, Mode::Fast].into_iter().flat_map(|mode| values.clone().map(|value| (mode, value)))
    {
        let mut tile = Tile::default().with(mode);
        let binding = Binding::named(&format!("Mark<{}>", value.element()))?;
        let launch = tile.bind(binding.set("at", [0_u32, 2]).set("value", value.clone()))?;
        tile.run(&launch)?;
        let (value, zero) = (value.bytes(), &vec![0; value.bytes().len()][..]);
        let outputs = Outputs::of(&tile, &launch);
        assert_eq!(outputs.iter().next().unwrap().1[0].bytes(), [value, zero, value, zero, zero].concat(), "{mode}");
    }
    Ok(())
}
