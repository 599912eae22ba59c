//! Keeps the cursors and the log in step.

use std::cell::{Cell, RefCell};

use super::{
    Plan, Scene, Sharing, Touch,
    cursor::{CURSORS, Cursor, Key},
    log::Log,
    plan::{Fields, members},
    run::{Owners, Run},
};
use crate::{
    finding::Finding,
    memory::Memory,
    numbers::registers::{self, Site},
};

/// Scratch space for checking one launch at a time. Between launches it is empty.
pub(crate) struct Checker {
    pub(super) cursors: [Cursor; CURSORS],
    /// The cursors that have a run, one bit each.
    open: Cell<u64>,
    /// Whether this turn has logged anything.
    busy: Cell<bool>,
    log: RefCell<Log>,
}

impl Checker {
    pub fn new() -> Self {
        let cursors = [const { Cursor::closed() }; CURSORS];
        Self { cursors, open: Cell::new(0), busy: Cell::new(false), log: RefCell::new(Log::new()) }
    }

    #[inline(always)]
    pub fn start(&self, plan: &Plan, traced: Fields) {
        let log = &mut *self.log.borrow_mut();
        (log.must_fill, log.traced) = (plan.must_fill, traced);
    }

    /// Handles an access that its cursor did not expect. That is usually the first of a loop, which is kept short.
    #[inline(never)]
    pub(super) fn miss<const WRITE: bool>(
        &self,
        position: usize,
        key: Key,
        touch: Touch,
        sharing: Sharing,
        site: Site,
        scene: &Scene<'_>,
    ) {
        let (position, touch) = (position % CURSORS, Touch { write: WRITE, ..touch });
        let may_repeat_a_store = WRITE && sharing.grain == 0 && scene.plan.multi_worker;
        let mut log = self.log.borrow_mut();
        let is_open = self.open.get() >> position & 1 == 1;
        if key.is_careful() || may_repeat_a_store || is_open && !touch.lanes || log.is_full() {
            drop(log);
            return self.miss_with_care(position, key, touch, sharing, site, scene);
        }
        let (run, next) = (Run::new(key.offset(), touch, touch.width, sharing, site), log.runs.len());
        log.runs.push(run);
        if is_open {
            self.close_one(&mut log, position);
        }
        self.open(next, position, key, touch);
    }

    #[inline(never)]
    fn miss_with_care(&self, position: usize, key: Key, touch: Touch, sharing: Sharing, site: Site, scene: &Scene<'_>) {
        let (log, position) = (&mut *self.log.borrow_mut(), position % CURSORS);
        let run = Run::new(key.offset(), touch, touch.width, sharing, site);
        if key.is_careful() && !self.verify(log, &run, scene) {
            return;
        }
        let key = key.without_care();
        if self.open.get() >> position & 1 == 1 {
            if self.extend(log, &self.cursors[position], key, touch) {
                return;
            }
            self.close_one(log, position);
        }
        let stands_alone = self.prepare_for(log, &run, scene);
        self.open(log.runs.len(), position, key, touch);
        log.runs.push(run);
        if stands_alone {
            self.close_one(log, position);
        }
    }

    /// Logs lanes that are not consecutive, which no cursor follows.
    pub(super) fn add_strided(&self, run: Run, verify: bool, scene: &Scene<'_>) {
        let log = &mut *self.log.borrow_mut();
        if !verify || self.verify(log, &run, scene) {
            self.prepare_for(log, &run, scene);
            self.busy.set(true);
            log.runs.push(run);
            log.close(log.runs.len() - 1, run.stride, run.end - run.width + run.stride);
        }
    }

    /// Looks `read` up among the written bytes, and returns whether it must be logged as well.
    #[inline]
    fn verify(&self, log: &mut Log, read: &Run, scene: &Scene<'_>) -> bool {
        if !log.is_readable(scene, read) {
            self.close_all(log);
            log.verify(scene, read);
        }
        scene.log_reads >> read.field & 1 == 1
    }

    /// Readies the log for `run`, and returns whether no later access may extend it.
    ///
    /// A store is about to destroy the value that tells a race from a harmless repeat, so that is taken first.
    /// This goes for every store that several workers make, as all do outside a shared loop or away from its index.
    #[inline]
    fn prepare_for(&self, log: &mut Log, run: &Run, scene: &Scene<'_>) -> bool {
        let may_repeat = run.write && scene.plan.multi_worker && matches!(run.owners, Owners::Each(_));
        let stands_alone = may_repeat && !run.owners.keep_words_whole();
        if log.is_full() {
            self.close_all(log);
            log.make_room(scene);
        } else if stands_alone || may_repeat && log.may_overwrite(scene.plan, run) {
            self.close_all(log);
            log.judge_exactly(scene);
        }
        stands_alone
    }

    /// Continues an open run with an access that was careful, or that shows a scalar run its stride.
    fn extend(&self, log: &Log, cursor: &Cursor, key: Key, touch: Touch) -> bool {
        if touch.lanes {
            return cursor.advance(key, u32::from(touch.count) * touch.width);
        }
        let (expected, start) = (cursor.expected.get(), log.runs[cursor.run.get() as usize].start);
        let has_one_place = expected.offset() == start + cursor.stride.get();
        if has_one_place && key != expected && key.is_like(expected) && key.offset() >= start {
            cursor.stride.set(key.offset() - start);
            cursor.expected.set(key);
        }
        cursor.advance(key, cursor.stride.get())
    }

    /// Points a cursor at a new run.
    #[inline(always)]
    fn open(&self, run: usize, position: usize, key: Key, touch: Touch) {
        let cursor = &self.cursors[position];
        cursor.expected.set(key.after(u32::from(touch.count) * touch.width));
        cursor.stride.set(touch.width);
        cursor.run.set(run as u32);
        self.open.set(self.open.get() | 1 << position);
        self.busy.set(true);
    }

    #[inline(always)]
    fn close_one(&self, log: &mut Log, position: usize) {
        let cursor = &self.cursors[position];
        log.close(cursor.run.get() as usize, cursor.stride.get(), cursor.expected.get().offset());
        cursor.close();
        self.open.set(self.open.get() & !(1 << position));
    }

    #[inline(always)]
    fn close_all(&self, log: &mut Log) {
        for position in members(self.open.get()) {
            self.close_one(log, position);
        }
    }

    #[inline(always)]
    pub(super) fn end_turn(&self) {
        #[inline(never)]
        fn close(checker: &Checker) {
            let log = &mut *checker.log.borrow_mut();
            checker.close_all(log);
            checker.busy.set(false);
            log.end_turn();
        }
        if self.busy.get() {
            close(self);
        }
    }

    /// The last turn has ended.
    #[inline(never)]
    pub(super) fn end_phase(&self, scene: &Scene<'_>) {
        self.log.borrow_mut().end_phase(scene);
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

    /// Reports the `active` lanes just stored at `offset`. Reading them back spares the hot path from keeping them.
    #[cold]
    #[inline(never)]
    pub fn non_finite_lanes(&self, scene: &Scene<'_>, field: u8, offset: usize, active: u32, site: Site) {
        for lane in members(active.into()) {
            let offset = offset + lane * size_of::<f32>();
            let value = f32::from_le_bytes(std::array::from_fn(|byte| scene.memory[offset + byte].get()));
            if !value.is_finite() {
                self.non_finite(scene, field, offset, value, lane, site);
            }
        }
    }

    /// Ends the last phase, and looks for unwritten Outputs if the body ran to its end.
    #[inline(always)]
    pub fn conclude(&self, scene: &Scene<'_>, completed: bool) {
        self.end_turn();
        let log = &mut *self.log.borrow_mut();
        log.end_phase(scene);
        if completed {
            log.check_outputs(scene.plan);
        }
    }

    /// Records in `memory` what the launch wrote of the `unwritten` fields, and empties the checker.
    #[inline(always)]
    pub fn finish(&self, plan: &Plan, memory: &mut Memory, unwritten: Fields, findings: &mut Vec<Finding>) {
        self.log.borrow_mut().finish(plan, memory, unwritten, findings);
    }

    /// The runs of the last launch on its traced fields.
    #[cfg(feature = "graph")]
    pub fn take_trace(&self) -> Vec<Run> {
        std::mem::take(&mut self.log.borrow_mut().trace)
    }
}
