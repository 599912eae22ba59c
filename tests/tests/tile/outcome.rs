//! Runs a launch, and reads its findings.

use std::{fs, path::Path};

use vertex_runtime::{
    finding::{Access, Finding, Kind},
    memory::Extent,
    prelude::*,
    tile::Bindable,
};

/// The findings of one launch on `tile`, whether or not it fails.
#[track_caller]
pub fn findings_on(tile: &mut Tile, binding: impl Bindable<Extent>) -> Vec<Finding> {
    let launch = tile.bind(binding.into_binding()).unwrap();
    tile.run(&launch).map_or_else(|fault| fault.findings, |report| report.warnings)
}

#[track_caller]
pub fn findings(binding: impl Bindable<Extent>) -> Vec<Finding> {
    findings_on(&mut Tile::default(), binding)
}

#[track_caller]
pub fn kinds(binding: impl Bindable<Extent>) -> Vec<Kind> {
    findings(binding).iter().map(|finding| finding.kind).collect()
}

/// The one finding of `findings`, which must be of this kind.
#[track_caller]
pub fn only(kind: Kind, mut findings: Vec<Finding>) -> Finding {
    assert!(findings.len() == 1 && findings[0].kind == kind, "expected one {kind}: {findings:#?}");
    findings.remove(0)
}

/// The line of the file on disk at which `access` is said to be.
pub fn line_of(access: &Access) -> String {
    let location = access.location.unwrap();
    let text = fs::read_to_string(Path::new("..").join(location.file)).unwrap();
    text.lines().nth(location.line as usize - 1).unwrap().trim().to_owned()
}

pub fn halves<const N: usize>(values: [f32; N]) -> [Half; N] {
    values.map(Half::from_f32)
}
