//! The codelets of the `plain_loops` benchmark are correct, so its figures are those of clean launches.

#[path = "../benches/plain_loops/cases/mod.rs"]
mod cases;

use vertex_runtime::prelude::*;

#[test]
fn each_codelet_is_clean_and_the_same_in_both_modes() -> Result<(), Error> {
    for case in cases::all() {
        let name = case.instance().name();
        let run = |mode: Mode| -> Result<_, Error> {
            let mut tile = Tile::default().with(mode);
            let launch = tile.bind(case.clone())?;
            let before = cases::contents(&tile, &launch);
            let warnings = tile.run(&launch)?.warnings;
            assert!(warnings.is_empty(), "{name} warns: {warnings:?}");
            let after = cases::contents(&tile, &launch);
            assert!(before != after, "{name} does nothing");
            Ok(after)
        };
        assert!(run(Mode::Checked)? == run(Mode::Fast)?, "{name} differs between the modes");
    }
    Ok(())
}
