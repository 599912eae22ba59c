//! Realistic bugs of unlike kinds. Each vertex has its bug if `BUG` is true, and is otherwise correct.

use vertex_runtime::sweep::Sweep;

use crate::outcome::{failure, given};

/// Declares vertices with a parameter `BUG`, and `PLANTED`: the name of each, and part of its smallest failing input.
macro_rules! planted {
    ($($(#[$doc:meta])* $name:ident($($options:tt)*) { $($fields:tt)* } $compute:tt => $smallest:literal;)*) => {
        $(planted!(@one $(#[$doc])* $name($($options)*) { $($fields)* } $compute);)*

        pub const PLANTED: &[(&str, &str)] = &[$((stringify!($name), $smallest)),*];
    };
    (@one $(#[$doc:meta])* $name:ident($($options:tt)*) { $($fields:tt)* } { $($compute:tt)* }) => {
        $(#[$doc])*
        #[vertex(instances([true, false]), $($options)*)]
        struct $name<const BUG: bool> { $($fields)* }

        #[vertex]
        impl<const BUG: bool> $name<BUG> { $($compute)* }
    };
}

mod contracts;
mod placement;
mod sizes;
mod values;
mod workers;

fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    [placement::PLANTED, sizes::PLANTED, contracts::PLANTED, values::PLANTED, workers::PLANTED].concat().into_iter()
}

fn assert_found(seed: u64) {
    for (name, smallest) in all() {
        let name = format!("{name}<true>");
        let outcome = Sweep { seed, ..Sweep::default() }.run(&name);
        assert!(outcome.is_err(), "the sweep from seed {seed} misses {name}");
        let found = failure(outcome);
        assert!(given(&found).contains(smallest), "it should shrink to `{smallest}`: {found}");
        let replayed = failure(Sweep { seed: found.seed, cases: 1, target: None }.run(&name));
        assert_eq!(replayed.to_string(), found.to_string());
    }
}

fn assert_twins_pass(sweep: Sweep) {
    for (name, _) in all() {
        assert_eq!(sweep.run(&format!("{name}<false>")).unwrap().warnings, []);
    }
}

/// Twenty seeds whose cases do not overlap.
fn seeds() -> impl Iterator<Item = u64> {
    (0..20).map(|nth| nth * 1_000_003)
}

#[test]
fn each_bug_is_found_shrunk_and_replayed() {
    assert_found(0);
}

#[test]
fn each_corrected_twin_passes() {
    assert_twins_pass(Sweep { cases: 4, seed: 1, target: None });
}

#[test]
#[ignore = "takes minutes unless it is optimised"]
fn each_bug_is_found_under_twenty_seeds() {
    seeds().for_each(assert_found);
}

#[test]
#[ignore = "takes minutes unless it is optimised"]
fn each_corrected_twin_passes_under_twenty_seeds() {
    seeds().for_each(|seed| assert_twins_pass(Sweep { seed, ..Sweep::default() }));
}
