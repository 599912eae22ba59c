//! Reads of what nothing has written, and Outputs that are left unwritten.

use vertex_runtime::{
    finding::{Kind, Severity},
    prelude::*,
};

use crate::{
    faulty::{Differences, Double, Total},
    outcome::{findings, findings_on, halves, kinds, line_of, only},
};

#[test]
fn an_output_can_be_read_once_it_is_written() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(Total::binding().x([1.0, 1.5, 2.0, 2.5]).clear(true))?;
    assert_eq!(tile.run(&launch)?.warnings, []);
    assert_eq!(tile.read(launch.sum), [7.0]);
    Ok(())
}

#[test]
fn reading_an_output_that_nothing_has_written_is_an_error() {
    let finding = only(Kind::UnwrittenRead, findings(Total::binding().x([1.0, 2.0]).clear(false)));
    assert_eq!((finding.severity, finding.field, finding.count), (Severity::Error, Some("sum"), 1));
    assert_eq!(line_of(&finding.access), "self.sum.set(self.sum.get() + value);");
}

#[test]
fn reading_an_output_that_an_earlier_launch_filled_is_a_warning() -> Result<(), Error> {
    let mut tile = Tile::default();
    let first = tile.bind(Total::binding().x([1.0]).clear(true))?;
    tile.run(&first)?;
    let second = tile.bind(Total::binding().x([2.0]).sum(first.sum).clear(false))?;
    let finding = only(Kind::StaleOutput, tile.run(&second)?.warnings);
    assert_eq!((finding.severity, finding.field), (Severity::Warning, Some("sum")));
    assert_eq!(tile.read(first.sum), [3.0]);
    Ok(())
}

#[test]
fn an_input_is_checked_element_by_element() -> Result<(), Error> {
    let mut tile = Tile::default();
    let x = tile.reserve::<f32>(8)?;
    tile.write(x.slice(0..5), &[1.0_f32; 5])?;
    assert_eq!(findings_on(&mut tile, Differences::binding().x(x).out(Unwritten(4))), []);
    let finding = only(Kind::UnwrittenRead, findings_on(&mut tile, Total::binding().x(x).clear(true)));
    assert_eq!((finding.field, finding.element, finding.count), (Some("x"), Some(5), 3));
    Ok(())
}

#[test]
fn a_dropped_tail_is_named() {
    let finding = only(Kind::UnwrittenOutput, findings(Double::binding().x([1.0; 10])));
    assert_eq!((finding.field, finding.element, finding.access.worker), (Some("out"), Some(6), None));
    assert_eq!(finding.message, "the launch leaves 4 of 10 elements unwritten, from `out[6]` on");
    assert_eq!(line_of(&finding.access), "out: Output<[f32]>,");
    assert_eq!(kinds(Double::binding().x([1.0; 12])), []);
    assert_eq!(kinds(Double::binding().x([1.0; 0])), []);
}

#[test]
fn old_contents_do_not_excuse_an_unwritten_output() {
    let finding = only(Kind::UnwrittenOutput, findings(Double::binding().x([1.0; 2]).out([0.0; 2])));
    assert_eq!(finding.message, "the launch writes nothing to its Output `out`");
}

#[test]
fn what_a_failed_launch_did_not_write_stays_unwritten() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(Double::binding().x([1.0; 7]))?;
    assert!(tile.run(&launch).is_err());
    assert!(tile.is_written(launch.out.slice(0..6)) && !tile.is_written(launch.out.slice(6..7)));
    Ok(())
}

#[test]
fn a_fast_launch_leaves_no_false_alarm_for_a_checked_one() -> Result<(), Error> {
    let mut tile = Tile::default().with(Mode::Fast);
    let doubled = tile.bind(Double::binding().x([1.0; 6]))?;
    tile.run(&doubled)?;
    tile.configure(Mode::Checked);
    assert_eq!(findings_on(&mut tile, Total::binding().x(doubled.out).clear(true)), []);
    Ok(())
}

#[test]
fn scratch_and_an_output_carry_from_stage_to_stage() -> Result<(), Error> {
    let mut tile = Tile::default();
    let (scratch, residual, moments) = (tile.reserve::<f32>(24)?, tile.reserve::<Half>(4)?, tile.reserve::<f32>(2)?);
    let stage = |stage: usize| {
        let binding = Binding::named("AddLayerNormMoments").unwrap().set("width", 4).set("stage", stage);
        let binding = binding.set("source", halves([0.0, 1.0, 0.0, 1.0])).set("right", halves([1.0, 2.0, 1.0, 2.0]));
        binding.set("scratch", scratch).set("residual", residual).set("destination", moments)
    };
    let too_early = findings_on(&mut tile, stage(2));
    assert_eq!((too_early[0].kind, too_early[0].field), (Kind::UnwrittenRead, Some("scratch")));
    for number in 0..3 {
        assert_eq!(findings_on(&mut tile, stage(number)), []);
    }
    assert_eq!(tile.read(moments), [2.0, 1.0]);
    Ok(())
}
