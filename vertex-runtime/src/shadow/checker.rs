//! The log of a launch's runs, and what is decided from it.

use std::cell::{Cell, RefCell};

use super::{
    Plan, Scene, Touch,
    cursor::{CURSORS, Cursor},
    findings::Findings,
    plan::{Fields, members},
    run::{Owners, Run},
    screen,
    words::WordShadow,
};
use crate::{
    descriptor::MAX_FIELDS,
    finding::{Finding, Kind},
    memory::{ByteSet, Memory},
    numbers::registers::{self, Site},
};

/// Runs in the log before they are judged and dropped, which bounds its memory.
const LOG_LIMIT: usize = 4096;

/// Scratch space for checking one launch at a time. Between launches it is empty.
pub(crate) struct Checker {
    pub(super) cursors: [Cursor; CURSORS],
    /// The cursors that have a run, one bit each.
    open: Cell<u64>,
    log: RefCell<Log>,
}

struct Log {
    runs: Vec<Run>,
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
    /// Bytes of Outputs that are certainly written, none of them counted twice.
    filled: usize,
    must_fill: Fields,
    /// Every run on the fields in `traced`.
    trace: Vec<Run>,
    traced: Fields,
    findings: Findings,
}

impl Checker {
    pub fn new() -> Self {
        let log = Log {
            runs: Vec::new(),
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
        };
        Self { cursors: [const { Cursor::closed() }; CURSORS], open: Cell::new(0), log: RefCell::new(log) }
    }

    #[inline]
    pub fn start(&self, plan: &Plan, traced: Fields) {
        let log = &mut *self.log.borrow_mut();
        (log.must_fill, log.traced) = (plan.must_fill, traced);
    }

    /// Handles an access that its cursor did not expect.
    #[cold]
    #[inline(never)]
    pub(super) fn miss(&self, scene: &Scene<'_>, touch: &mut Touch) {
        let log = &mut *self.log.borrow_mut();
        let (position, key) = (touch.cursor(), touch.key().without_care());
        let (cursor, end) = (&self.cursors[position], touch.offset + (touch.count - 1) * touch.stride + touch.width);
        let turn = registers::with(|registers| registers.turn.get());
        let owners = match touch.lanes {
            Some((origin, grain)) if grain != 0 => Owners::Split { origin, grain },
            _ => Owners::Each(turn.workers),
        };
        let Touch { site, offset: start, stride, width, field, write, .. } = *touch;
        let run = Run { site, start, end, stride, width, owners, field, write };
        if touch.verify {
            self.verify(log, scene, &run);
            if scene.log_reads >> field & 1 == 0 {
                return;
            }
        }
        if self.open.get() >> position & 1 == 1 {
            if stride == width && self.extend(log, cursor, touch) {
                return;
            }
            self.close(log, 1 << position);
        }

        // A store is about to destroy the value that tells a race from a harmless repeat, so take that first.
        // In a shared loop that goes for every scalar store, since each stands for several workers.
        let overwrites = write && scene.plan.multi_worker && matches!(owners, Owners::Each(_));
        let each_time = overwrites && turn.grain != 0;
        if each_time || overwrites && log.judged < log.turn_start && log.may_have_stored(scene.plan, &run) {
            self.judge_exactly(log, scene);
        }
        if log.runs.len() >= LOG_LIMIT {
            self.judge_exactly(log, scene);
            log.mark(scene.plan);
            log.drop_runs();
        }

        cursor.expected.set(key.after(touch.count * stride));
        cursor.stride.set(stride);
        cursor.run.set(log.runs.len() as u32);
        self.open.set(self.open.get() | 1 << position);
        log.runs.push(run);
        if each_time || stride != width {
            self.close(log, 1 << position);
        }
    }

    /// Continues an open run with an access that was careful, or that shows a scalar run its stride.
    fn extend(&self, log: &Log, cursor: &Cursor, touch: &Touch) -> bool {
        let (key, expected) = (touch.key().without_care(), cursor.expected.get());
        if touch.lanes.is_some() {
            return cursor.advance(key, touch.count * touch.stride);
        }
        let start = log.runs[cursor.run.get() as usize].start;
        if key != expected
            && key.is_like(expected)
            && expected.offset() == start + cursor.stride.get()
            && touch.offset >= start
        {
            cursor.stride.set(touch.offset - start);
            cursor.expected.set(key);
        }
        cursor.advance(key, cursor.stride.get())
    }

    /// Ends the runs of those of `cursors` that are open.
    #[inline]
    fn close(&self, log: &mut Log, cursors: u64) {
        for position in members(self.open.get() & cursors) {
            let cursor = &self.cursors[position];
            let run = &mut log.runs[cursor.run.get() as usize];
            run.stride = cursor.stride.get();
            run.end = cursor.expected.get().offset() - run.stride + run.width;
            cursor.close();
            if run.write {
                let (field, bit) = (usize::from(run.field) % MAX_FIELDS, 1 << run.field);
                let high_water = if log.stored & bit == 0 { 0 } else { log.high_water[field] };
                if run.is_dense() && log.must_fill & bit != 0 {
                    log.filled += run.end.saturating_sub(run.start.max(high_water)) as usize;
                }
                log.high_water[field] = high_water.max(run.end);
                log.stored |= bit;
            }
        }
        self.open.set(self.open.get() & !cursors);
    }

    #[inline(always)]
    pub(super) fn end_turn(&self) {
        #[inline(never)]
        fn close_all(checker: &Checker) {
            let log = &mut *checker.log.borrow_mut();
            checker.close(log, u64::MAX);
            log.turn_start = log.runs.len();
        }
        close_all(self);
    }

    #[inline(never)]
    pub(super) fn end_phase(&self, scene: &Scene<'_>) {
        self.judge(&mut self.log.borrow_mut(), scene);
    }

    #[inline(always)]
    fn judge(&self, log: &mut Log, scene: &Scene<'_>) {
        self.close(log, u64::MAX);
        let plan = scene.plan;
        if plan.multi_worker && (log.exact || !screen::is_race_free(&log.runs[log.judged..], plan.entangled)) {
            self.judge_exactly(log, scene);
        }
        (log.judged, log.exact) = (log.runs.len(), false);
    }

    #[inline(never)]
    fn judge_exactly(&self, log: &mut Log, scene: &Scene<'_>) {
        self.close(log, u64::MAX);
        if scene.plan.multi_worker {
            if !std::mem::replace(&mut log.exact, true) {
                log.words.start_phase();
            }
            log.words
                .replay(&log.runs[log.judged..], scene.memory, |conflict| log.findings.race(scene.plan, &conflict));
        }
        log.judged = log.runs.len();
    }

    /// Reports a read of bytes that are not written, or of an Output that this launch has not written.
    fn verify(&self, log: &mut Log, scene: &Scene<'_>, read: &Run) {
        let must_be_fresh = scene.plan.write_first >> read.field & 1 == 1;
        log.use_fresh(scene.plan);
        read.for_each_range(|range| {
            if log.fresh.contains_all(range.clone()) || !must_be_fresh && scene.written.contains_all(range.clone()) {
                return;
            }
            self.close(log, u64::MAX);
            log.mark(scene.plan);
            for element in range.step_by(read.width as usize) {
                let mut old = (element..element + read.width as usize).filter(|&byte| !log.fresh.contains(byte));
                if let Some(byte) = old.clone().find(|&byte| !scene.written.contains(byte)) {
                    log.findings.bad_read(scene.plan, Kind::UnwrittenRead, read, byte as u32);
                } else if let Some(byte) = old.next().filter(|_| must_be_fresh) {
                    log.findings.bad_read(scene.plan, Kind::StaleOutput, read, byte as u32);
                }
            }
        });
    }

    /// Reports a wide access that needs `align`, and either lacks it or has it by luck.
    #[cold]
    #[inline(never)]
    pub fn doubt_alignment(&self, scene: &Scene<'_>, field: u8, offset: usize, align: usize, site: Site) {
        if scene.warns {
            self.log.borrow_mut().findings.alignment(scene.plan, field, offset as u32, align, site);
        }
    }

    /// Reports the store of a float that is not finite, by `lane` of the current chunk.
    #[cold]
    #[inline(never)]
    pub fn non_finite(&self, scene: &Scene<'_>, field: u8, offset: usize, value: f32, lane: usize, site: Site) {
        use registers::Exception::{DivisionByZero, Invalid, Overflow};
        let worker = registers::with(|registers| {
            // Which operation made an infinity cannot be known, so either trap takes it.
            let causes: &[_] = if value.is_nan() { &[Invalid] } else { &[Overflow, DivisionByZero] };
            causes.iter().for_each(|&cause| registers.trap(cause, value, site, lane));
            registers.worker_of(lane)
        });
        if scene.warns {
            self.log.borrow_mut().findings.non_finite(scene.plan, field, offset as u32, value, worker, site);
        }
    }

    /// Ends the last phase, and looks for unwritten Outputs if the body ran to its end.
    #[inline]
    pub fn conclude(&self, scene: &Scene<'_>, completed: bool) {
        let (log, plan) = (&mut *self.log.borrow_mut(), scene.plan);
        self.judge(log, scene);
        if completed && log.filled != plan.must_fill_bytes {
            log.look_for_gaps(plan);
        }
    }

    /// Records in `memory` what the launch wrote of the `unwritten` fields, and empties the checker.
    #[inline]
    pub fn finish(&self, plan: &Plan, memory: &mut Memory, unwritten: Fields, findings: &mut Vec<Finding>) {
        let log = &mut *self.log.borrow_mut();
        if unwritten != 0 || log.fresh_in_use {
            log.hand_in_fresh(plan, memory);
        }
        log.drop_runs();
        (log.stored, log.filled) = (0, 0);
        log.findings.move_into(findings);
    }

    /// The runs of the last launch on its traced fields.
    pub fn take_trace(&self) -> Vec<Run> {
        std::mem::take(&mut self.log.borrow_mut().trace)
    }
}

impl Log {
    /// Whether a closed run may have stored where `run` starts or anywhere above, which is the way that runs grow.
    fn may_have_stored(&self, plan: &Plan, run: &Run) -> bool {
        let bit = 1 << run.field;
        let rivals = if plan.entangled & bit == 0 { bit } else { plan.entangled };
        members(self.stored & rivals).any(|field| run.start < self.high_water[field])
    }

    fn use_fresh(&mut self, plan: &Plan) {
        if !std::mem::replace(&mut self.fresh_in_use, true) {
            self.fresh.grow(plan.slots.end());
        }
    }

    /// Brings `fresh` up to date. No run may be open.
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
