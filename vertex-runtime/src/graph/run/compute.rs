//! Runs the vertices of one compute set.

use std::{
    cell::{Cell, RefCell},
    sync::atomic::{AtomicU32, Ordering},
};

use super::{Chip, Exchange, TileRange, chip::TileState, parallel::PerTile, sharing::Accesses};
use crate::{
    execution::state,
    finding::{Finding, Kind, Severity},
    numbers::control::Generators,
    shadow::Run,
    tile::{
        Launch,
        execute::{Executor, LaunchTile},
    },
};

/// One vertex, ready to run.
#[derive(Debug)]
pub(in crate::graph) struct VertexLaunch {
    pub launch: Launch,
    /// How many vertices were added to its compute set before it.
    pub number: u32,
    /// Its fields that are on shared tensors.
    pub traced: u64,
}

/// One tile's part in a compute set.
#[derive(Debug)]
pub(in crate::graph) struct TileWork {
    launches: Box<[VertexLaunch]>,
    /// The temporaries and transient variables that start unwritten.
    blank: Box<[TileRange]>,
    findings: Vec<Finding>,
}

impl TileWork {
    pub fn new(launches: Box<[VertexLaunch]>, blank: Box<[TileRange]>) -> Self {
        Self { launches, blank, findings: Vec::new() }
    }

    /// Runs the launches in order, up to the first that fails.
    fn run(&mut self, tile: &mut TileState, executor: &Executor, checked: bool) {
        let generators = Cell::from_mut(&mut tile.generators[..]).as_slice_of_cells();
        let generators: &Generators = generators.try_into().expect("one for each worker");
        for offsets in self.blank.iter().map(|stretch| stretch.offsets()) {
            if checked { tile.memory.refresh(offsets) } else { tile.memory.poison(offsets) }
        }
        let (accesses, mut found) = (RefCell::new(Accesses::default()), Vec::new());
        for &VertexLaunch { ref launch, number, traced: shared } in &self.launches {
            let observe = |run: &Run| accesses.borrow_mut().add(launch, number, run);
            let observer = if shared == 0 { None } else { Some((shared, &observe as _)) };
            executor.run(
                launch,
                LaunchTile { memory: &mut tile.memory, generators, free_bytes: tile.free_bytes, observer },
                &mut found,
            );
            if !found.is_empty() {
                let failed = found.iter().any(|finding| finding.severity == Severity::Error);
                found.drain(..).for_each(|finding| finding.of_vertex(number).collapse_into(&mut self.findings));
                if failed {
                    break;
                }
            }
        }
        accesses.into_inner().judge(&mut self.findings);
    }
}

#[derive(Debug)]
pub(in crate::graph) struct Compute(PerTile<TileWork>);

impl Compute {
    pub fn new(works: Vec<(u32, TileWork)>) -> Self {
        Self(PerTile::new(works))
    }

    /// Runs every tile after its part of the exchange `before`, and adds what they find to `findings` in the order of
    /// the tiles.
    pub fn run(&mut self, before: &mut Exchange, chip: &mut Chip, executor: &Executor, findings: &mut Vec<Finding>) {
        let checked = chip.checked;
        let (tiles, receive) = before.start(chip);
        // A vertex that spins takes long to stop, so the tiles after the first such one are given up.
        let first_spinning = AtomicU32::new(u32::MAX);
        self.0.run(tiles, |number, tile, work| {
            if number < first_spinning.load(Ordering::Relaxed) {
                receive(number, &mut tile.memory);
                let mut run = || work.run(tile, executor, checked);
                // A body that waits on rayon lends its thread to other tiles, and a thread has room for one launch.
                if state::with(|state| state.launching.get()) {
                    std::thread::scope(|scope| _ = scope.spawn(run));
                } else {
                    run();
                }
                if work.findings.iter().any(|finding| finding.kind == Kind::AccessBudget) {
                    first_spinning.fetch_min(number, Ordering::Relaxed);
                }
            }
        });
        let last = first_spinning.into_inner();
        for (tile, work) in self.0.works.iter_mut().filter(|(_, work)| !work.findings.is_empty()) {
            for finding in work.findings.drain(..).filter(|_| *tile <= last) {
                Finding { tile: Some(*tile as usize), ..finding }.collapse_into(findings);
            }
        }
    }
}
