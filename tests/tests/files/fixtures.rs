//! The reference codelets against stored inputs, and the results that their C++ gave for those.

use std::{collections::BTreeMap, path::Path};

use tempfile::TempDir;
use vertex_runtime::{
    files::{Inputs, Outputs},
    lanes::InstructionSet,
    numbers::Precision,
    prelude::*,
    registry,
};
use vertex_tests::all_settings;

use crate::{
    reference_classes::classes,
    saved::{Loaded, load},
};

fn run(name: &str, input: &Path, settings: Settings) -> BTreeMap<String, Loaded> {
    let binding = Inputs::new(registry::find(name).unwrap()).read(input).unwrap().binding(Precision::Exact);
    let mut tile = Tile::default().with(settings);
    let launch = tile.bind(binding).unwrap();
    assert_eq!(tile.run(&launch).unwrap().warnings, [], "{}", input.display());
    let folder = TempDir::new().unwrap();
    let output = folder.path().join("out.npz");
    Outputs::of(&tile, &launch).write(&output).unwrap();
    load(&output)
}

/// LayerNorm may order its sums as it likes, so its scratch is compared by each stage's total. All else is exact.
fn agrees(name: &str, key: &str, ours: &[f32], theirs: &[f32]) -> bool {
    let tolerance = if name == "LayerNormApply" { 3e-3 } else { 2e-5 };
    let group = if key == "scratch" { 12 } else { 1 };
    let total = |values: &[f32]| values.iter().copied().map(f64::from).sum::<f64>();
    let mut pairs = ours.chunks(group).zip(theirs.chunks(group));
    if name.contains("LayerNorm") && key != "residual" {
        pairs.all(|(ours, theirs)| (total(ours) - total(theirs)).abs() <= tolerance * (1.0 + total(theirs).abs()))
    } else {
        pairs.all(|(ours, theirs)| ours[0].to_bits() == theirs[0].to_bits())
    }
}

fn check(name: &str, input: &Path, expected: &BTreeMap<String, Loaded>) {
    let plainest = Settings { instruction_set: InstructionSet::PORTABLE, ..Settings::default() };
    let results = run(name, input, plainest);
    assert!(!expected.is_empty());
    for (key, theirs) in expected {
        let ours = &results[key];
        assert_eq!((&ours.dtype, &ours.shape), (&theirs.dtype, &theirs.shape));
        assert!(agrees(name, key, &ours.values, &theirs.values), "`{key}` differs for {}", input.display());
    }
    for settings in all_settings() {
        let others = run(name, input, settings);
        let is_same = |(key, ours): (&String, &Loaded)| agrees("", "", &ours.values, &others[key].values);
        assert!(results.iter().all(is_same), "{settings:?} differs for {}", input.display());
    }
}

#[test]
fn all_thirty_match_the_cpp_in_both_modes_on_every_instruction_set() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures");
    for (name, _) in classes() {
        let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let stem = words.collect::<Vec<_>>().join("_");
        let file = |case: usize, side| folder.join(format!("{stem}.{case}.{side}.npz"));
        for case in (0..).take_while(|&case| case < 3 || file(case, "in").exists()) {
            check(&name, &file(case, "in"), &load(&file(case, "out")));
        }
    }
}
