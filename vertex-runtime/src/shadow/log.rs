//! The runs of one launch, and what follows from them.

use super::{
    Plan, Scene,
    findings::Findings,
    plan::{Fields, members},
    run::Run,
    screen,
    words::WordShadow,
};
use crate::{
    descriptor::MAX_FIELDS,
    finding::{Finding, Kind},
    memory::{ByteSet, Memory},
};

/// Runs in the log before they are judged and dropped, which bounds its memory.
const LIMIT: usize = 4096;

/// Except where one says otherwise, the methods need every run to have been closed.
pub(super) struct Log {
    pub runs: Vec<Run>,
    /// Runs before this position have been judged for races.
    judged: usize,
    /// Runs before this position have had their writes added to `fresh`.
    marked: usize,
    /// The position of this turn's first run.
    turn_start: usize,
    /// Whether this phase has put runs into `words`, so that the rest must follow.
    exact: bool,
    words: WordShadow,
    /// The bytes that this launch has written. It is only kept up when something asks.
    fresh: ByteSet,
    fresh_in_use: bool,
    /// Where the highest closed write to each field ends, for the fields in `stored`.
    high_water: [u32; MAX_FIELDS],
    stored: Fields,
    /// Bytes of the `must_fill` fields that are certainly written, none of them counted twice.
    filled: usize,
    pub must_fill: Fields,
    /// Every run on the fields in `traced`.
    pub trace: Vec<Run>,
    pub traced: Fields,
    pub findings: Findings,
}

impl Log {
    pub fn new() -> Self {
        Self {
            runs: Vec::with_capacity(LIMIT),
            judged: 0,
            marked: 0,
            turn_start: 0,
            exact: false,
            words: WordShadow::default(),
            fresh: ByteSet::default(),
            fresh_in_use: false,
            high_water: [0; MAX_FIELDS],
            stored: 0,
            filled: 0,
            must_fill: 0,
            trace: Vec::new(),
            traced: 0,
            findings: Findings::default(),
        }
    }

    /// Whether [`make_room`](Self::make_room) must come before another run. Runs may be open.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.runs.len() == self.runs.capacity()
    }

    /// Closes the run at `position`, whose next access would have been at `next`.
    #[inline(always)]
    pub fn close(&mut self, position: usize, stride: u32, next: u32) {
        let run = &mut self.runs[position];
        let end = next - stride + run.width;
        (run.stride, run.end) = (stride, end);
        if run.write {
            let field = usize::from(run.field) % MAX_FIELDS;
            let high_water = if self.stored >> field & 1 == 0 { 0 } else { self.high_water[field] };
            if run.is_dense() && self.must_fill >> field & 1 == 1 {
                self.filled += end.saturating_sub(run.start.max(high_water)) as usize;
            }
            self.high_water[field] = high_water.max(end);
            self.stored |= 1 << field;
        }
    }

    #[inline(always)]
    pub fn end_turn(&mut self) {
        self.turn_start = self.runs.len();
    }

    /// Whether an earlier turn, not yet judged, may have stored where `run` starts or anywhere above, which is the
    /// way that runs grow. Runs may be open.
    #[inline]
    pub fn may_overwrite(&self, plan: &Plan, run: &Run) -> bool {
        let rivals = if plan.entangled >> run.field & 1 == 0 { 1 << run.field } else { plan.entangled };
        self.judged < self.turn_start && members(self.stored & rivals).any(|field| run.start < self.high_water[field])
    }

    #[inline(always)]
    pub fn end_phase(&mut self, scene: &Scene<'_>) {
        let plan = scene.plan;
        if plan.multi_worker && (self.exact || !screen::is_race_free(&self.runs[self.judged..], plan.entangled)) {
            self.end_phase_exactly(scene);
        }
        (self.judged, self.exact) = (self.runs.len(), false);
    }

    #[inline(never)]
    fn end_phase_exactly(&mut self, scene: &Scene<'_>) {
        self.judge_exactly(scene);
        self.words.end_phase(|conflict| self.findings.race(scene.plan, &conflict));
    }

    #[inline(never)]
    pub fn judge_exactly(&mut self, scene: &Scene<'_>) {
        if scene.plan.multi_worker {
            if !std::mem::replace(&mut self.exact, true) {
                self.words.start_phase();
            }
            let runs = &self.runs[self.judged..];
            self.words.replay(runs, scene.memory, |conflict| self.findings.race(scene.plan, &conflict));
        }
        self.judged = self.runs.len();
    }

    /// Judges the runs and drops them, in the middle of a launch.
    pub fn make_room(&mut self, scene: &Scene<'_>) {
        self.judge_exactly(scene);
        self.mark(scene.plan);
        self.drop_runs();
    }

    /// Whether all that `read` touches is known to be fit to read. Runs may be open, and then it may not be known yet.
    #[inline]
    pub fn is_readable(&mut self, scene: &Scene<'_>, read: &Run) -> bool {
        let (may_be_old, mut readable) = (scene.plan.write_first >> read.field & 1 == 0, true);
        self.use_fresh(scene.plan);
        read.for_each_range(|range| {
            readable &= self.fresh.contains_all(range.clone()) || may_be_old && scene.written.contains_all(range);
        });
        readable
    }

    /// Reports each element of `read` that is not written, or is an Output that this launch has not written.
    pub fn verify(&mut self, scene: &Scene<'_>, read: &Run) {
        self.mark(scene.plan);
        if self.is_readable(scene, read) {
            return;
        }
        for element in read.offsets() {
            let mut old = (element..element + read.width).filter(|&byte| !self.fresh.contains(byte as usize));
            if let Some(byte) = old.clone().find(|&byte| !scene.written.contains(byte as usize)) {
                self.findings.bad_read(scene.plan, Kind::UnwrittenRead, read, byte);
            } else if let Some(byte) = old.next().filter(|_| scene.plan.write_first >> read.field & 1 == 1) {
                self.findings.bad_read(scene.plan, Kind::StaleOutput, read, byte);
            }
        }
    }

    #[inline(always)]
    pub fn check_outputs(&mut self, plan: &Plan) {
        if self.filled != plan.must_fill_bytes {
            self.look_for_gaps(plan);
        }
    }

    /// Records in `memory` what the launch wrote of the `unwritten` fields, and empties the log.
    #[inline(always)]
    pub fn finish(&mut self, plan: &Plan, memory: &mut Memory, unwritten: Fields, findings: &mut Vec<Finding>) {
        if unwritten != 0 || self.fresh_in_use {
            self.hand_in_fresh(plan, memory);
        }
        self.drop_runs();
        (self.stored, self.filled) = (0, 0);
        self.findings.move_into(findings);
    }

    fn use_fresh(&mut self, plan: &Plan) {
        if !std::mem::replace(&mut self.fresh_in_use, true) {
            self.fresh.grow(plan.slots.end());
        }
    }

    /// Brings `fresh` up to date.
    fn mark(&mut self, plan: &Plan) {
        self.use_fresh(plan);
        for run in self.runs[self.marked..].iter().filter(|run| run.write) {
            run.for_each_range(|range| self.fresh.insert(range));
        }
        self.marked = self.runs.len();
    }

    #[inline(never)]
    fn look_for_gaps(&mut self, plan: &Plan) {
        self.mark(plan);
        for field in members(plan.must_fill) {
            let ranges = || plan.ranges(1 << field);
            if let Some(first) = ranges().find_map(|range| self.fresh.first_missing(range)) {
                let missing = ranges().map(|range| self.fresh.count_missing(range)).sum();
                self.findings.unwritten_output(plan, field as u8, first as u32, missing);
            }
        }
    }

    #[inline(never)]
    fn hand_in_fresh(&mut self, plan: &Plan, memory: &mut Memory) {
        self.mark(plan);
        for range in plan.ranges(plan.writable) {
            memory.written_mut().merge(&self.fresh, range.clone());
            self.fresh.remove(range);
        }
        self.fresh_in_use = false;
    }

    #[inline]
    fn drop_runs(&mut self) {
        if self.traced != 0 {
            self.trace.extend(self.runs.iter().filter(|run| self.traced >> run.field & 1 == 1));
        }
        self.runs.clear();
        (self.judged, self.marked, self.turn_start) = (0, 0, 0);
    }
}
