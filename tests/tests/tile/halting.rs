//! Bodies that return false, panic or spin.

use vertex_runtime::{finding::Kind, prelude::*};

use crate::{
    faulty::{Barrier, CheckSorted, Smooth, Total},
    outcome::{findings, findings_on, kinds, line_of, only},
};

/// Succeeds on the workers whose element is 1, and panics on those whose element is more.
#[vertex]
struct Vote {
    votes: Input<[u8]>,
}

#[vertex]
impl Vote {
    fn compute(&self, worker: usize) -> bool {
        assert!(self.votes[worker] <= 1);
        self.votes[worker] == 1
    }
}

#[test]
fn returning_false_fails_the_launch_in_either_mode() {
    for mode in [Mode::Checked, Mode::Fast] {
        let mut tile = Tile::default().with(mode);
        let finding = only(Kind::ReturnedFalse, findings_on(&mut tile, Vote::binding().votes([1, 1, 0, 1, 0, 1])));
        assert_eq!((finding.access.worker, finding.count), (Some(2), 2));
        assert_eq!(line_of(&finding.access), "fn compute(&self, worker: usize) -> bool {");
        assert_eq!(findings_on(&mut tile, Vote::binding().votes([1; 6])), []);
    }
}

#[test]
fn a_failed_assertion_is_quoted_as_it_was_written() {
    let finding = only(Kind::Panic, findings(Vote::binding().votes([1, 1, 1, 2, 1, 1])));
    assert_eq!(finding.message, "the body panicked: assertion failed: self.votes[worker] <= 1");
    assert_eq!(finding.access.worker, Some(3));
    assert_eq!(line_of(&finding.access), "assert!(self.votes[worker] <= 1);");
}

#[test]
fn the_tile_is_usable_after_a_panic() -> Result<(), Error> {
    for mode in [Mode::Checked, Mode::Fast] {
        let mut tile = Tile::default().with(mode);
        let total = tile.bind(Total::binding().x([1.0, 2.0]).clear(true))?;
        let finding = only(Kind::Panic, findings_on(&mut tile, CheckSorted::binding().x([0; 0])));
        assert!(line_of(&finding.access).contains("expect(\"no elements\")"));
        assert_eq!(tile.run(&total)?.warnings, []);
        assert_eq!(tile.read(total.sum), [3.0]);
    }
    Ok(())
}

#[test]
fn a_spin_barrier_is_stopped_by_the_budget() {
    let mut tile = Tile::default().with(Settings { access_budget: 1000, ..Settings::default() });
    let finding = only(Kind::AccessBudget, findings_on(&mut tile, Barrier::binding().arrived([0; 6])));
    assert_eq!(finding.access.worker, Some(0));
    assert_eq!(line_of(&finding.access), "while self.arrived[other] == 0 {}");
    assert_eq!(findings_on(&mut tile, Smooth::binding().x([1.0; 5])), [], "nothing of it is left over");
}

#[test]
fn a_barrier_that_never_waits_is_still_a_race() {
    assert!(kinds(Barrier::binding().arrived([1; 6])).iter().all(|&kind| kind == Kind::ReadRace));
    assert_ne!(kinds(Barrier::binding().arrived([1; 6])), []);
}

#[test]
fn the_budget_is_exact_and_for_one_launch() -> Result<(), Error> {
    let with_budget = |access_budget| Tile::default().with(Settings { access_budget, ..Settings::default() });
    let twenty_reads = || CheckSorted::binding().x([0; 11]);
    only(Kind::AccessBudget, findings_on(&mut with_budget(19), twenty_reads()));
    let mut tile = with_budget(20);
    let launch = tile.bind(twenty_reads())?;
    for _ in 0..3 {
        assert_eq!(tile.run(&launch)?.warnings, []);
    }
    Ok(())
}

#[test]
fn a_mode_keeps_the_other_settings_and_whole_settings_replace_all() {
    let mut settings = Settings { access_budget: 7, ..Settings::default() };
    settings.environment.traps.overflow = true;
    let mut tile = Tile::default().with(settings).with(Mode::Fast);
    assert_eq!(tile.settings(), Settings { mode: Mode::Fast, ..settings });
    tile.configure(Mode::Checked);
    assert_eq!(tile.settings(), settings);
    assert_eq!(tile.with(Mode::Fast).with(Settings::default()).settings(), Settings::default());
}
