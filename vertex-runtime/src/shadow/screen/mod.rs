//! The screen: a quick check that can show a launch to be clean, and says nothing of one that is not.
//!
//! Nearly every launch is clean, and most of the [checker's](super::Checker) work is to be ready with a report. So a
//! checked launch first runs a copy of the body that keeps no sites and makes few tests as it goes. At the least
//! [doubt] the launch is undone, and runs again under the checker, from which all findings come.
//!
//! - A scalar access ORs its workers into the [`marks`] of its bytes, whatever they held.
//! - A statement of a lane loop adds one run to a log.
//! - A store that carries on from the start of its edge only moves a count of the bytes that are filled.
//!
//! The marks and the log are examined when a [`phase`] ends.
#![expect(unsafe_code, reason = "the screen is too big to build on the stack")]

mod backoff;
mod log;
mod marks;
mod phase;
mod uses;

use std::{
    cell::{Cell, RefCell},
    ops::Range,
};

pub(crate) use self::backoff::Backoff;
use self::{
    log::Log,
    marks::{FRESH, Marks, WRITTEN},
    phase::Analysis,
    uses::{FieldUses, for_each_part},
};
use super::{FieldSet, Plan, Run, Touch, dependence::Indexing, members};
use crate::{
    execution::{doubt, lane_loop, state},
    memory::{Backup, ByteSet},
    numbers::control::Generators,
};

/// What a thread keeps from launch to launch. Between launches the marks, the uses and the log are empty.
pub(crate) struct Screen {
    marks: Marks,
    log: Log,
    uses: [FieldUses; FieldSet::BITS as usize],
    /// The fields in which it matters what the launch has stored to.
    followed: FieldSet,
    /// For each slot of those, an offset below which all of it may be read.
    filled: Vec<Cell<u32>>,
    analysis: RefCell<Analysis>,
    /// What the saved fields held before this launch.
    saved: Backup,
    /// The tile's generators before this launch, if it has drawn from them.
    generators: RefCell<Option<Generators>>,
}

/// What the screen needs to know of the launch that is running.
pub(crate) struct ScreenScope<'t> {
    pub plan: &'t Plan,
    /// The bytes that were written before the launch.
    pub written: &'t ByteSet,
    /// The fields that have a byte which is not among them.
    pub unwritten: FieldSet,
}

impl ScreenScope<'_> {
    /// The fields, other than Outputs, that need more care than their role suggests.
    #[inline(always)]
    pub fn wary(&self) -> FieldSet {
        self.unwritten | self.plan.aliased & !self.plan.writable
    }
}

/// How a body's scalar accesses are noted. It is a constant in each body.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    /// Whether one worker runs it.
    pub is_alone: bool,
    /// Whether to note which part of a field has marks. That costs at each access, and pays when there are lanes to
    /// keep apart from them, or many phases at whose ends to look at them.
    pub keeps_hulls: bool,
}

thread_local! {
    static SPARE: Cell<Option<Box<Screen>>> = const { Cell::new(None) };
}

impl Screen {
    /// This thread's, ready for a launch on `memory`.
    #[inline(always)]
    pub fn take(scope: &ScreenScope<'_>, memory: &[u8]) -> Box<Self> {
        let (mut screen, plan) = (SPARE.take().unwrap_or_else(Self::new), scope.plan);
        if plan.saved != 0 {
            screen.saved.take(memory, plan.ranges(plan.saved));
        }
        let slots = plan.slots.padded();
        if screen.filled.len() < slots.len() {
            screen.filled.resize(slots.len(), Cell::new(0));
        }
        screen.followed = plan.outputs | scope.wary();
        for field in members(screen.followed) {
            let has = |fields: FieldSet| fields >> field & 1 == 1;
            for at in plan.positions(field) {
                let range = slots[at].range();
                let filled = match (has(plan.write_first | plan.must_fill), has(scope.unwritten)) {
                    (true, _) => range.start,
                    (false, true) => scope.written.first_missing(range.clone()).unwrap_or(range.end),
                    (false, false) => range.end,
                };
                screen.filled[at].set(filled as u32);
            }
        }
        screen
    }

    /// The host commits a page of the marks only when it is first used.
    #[cold]
    fn new() -> Box<Self> {
        let mut screen = Box::<Self>::new_zeroed();
        let place = screen.as_mut_ptr();
        // SAFETY: the marks and the set are numbers, for which zero is valid, and each other field is written.
        unsafe {
            (&raw mut (*place).log).write(Log::new());
            (&raw mut (*place).uses).write(std::array::from_fn(|_| FieldUses::default()));
            (&raw mut (*place).filled).write(Vec::new());
            (&raw mut (*place).analysis).write(RefCell::new(Analysis::new()));
            (&raw mut (*place).generators).write(RefCell::new(None));
            (&raw mut (*place).saved).write(Backup::default());
            screen.assume_init()
        }
    }

    /// Notes a scalar access to a writable field, which is about to happen.
    ///
    /// `is_followed` is whether its field may have bytes that cannot be read until they are stored to.
    #[inline(always)]
    pub fn scalar(&self, offset: usize, touch: Touch, is_followed: bool, style: Style, slot: u32) {
        let (Touch { write, .. }, bytes, uses) = (touch, touch.width as usize, self.uses(touch.field));
        let Style { is_alone, keeps_hulls } = style;
        if lane_loop::is_in_chunks() {
            std::hint::cold_path();
            if write {
                doubt();
            }
            uses.read_in_loops.add(offset..offset + bytes);
        }
        if is_followed && !write && !self.marks.are_fresh(offset, bytes, is_alone) {
            std::hint::cold_path();
            if self.filled.get(slot as usize).is_none_or(|filled| offset + bytes > filled.get() as usize) {
                doubt();
            }
        }
        let fresh = if write && is_followed { FRESH } else { 0 };
        if !is_alone {
            self.marks.add(offset, bytes, state::workers().set | fresh | if write { WRITTEN } else { 0 });
        } else if fresh != 0 {
            self.marks.set(offset, bytes, fresh);
        } else {
            return;
        }
        if keeps_hulls {
            uses.marked[write as usize].add(offset..offset + bytes);
        } else {
            uses.is_marked[write as usize].set(true);
        }
    }

    /// Notes the accesses that a statement will make in the whole of the current loop.
    #[inline(always)]
    pub fn lanes(&self, scope: &ScreenScope<'_>, run: Run, indexing: Indexing, is_followed: bool, slot: u32) {
        if is_followed {
            let (filled, is_forwards) = (&self.filled[slot as usize], run.stride as u32 == run.touch.width);
            let end = run.start.wrapping_add(run.count.wrapping_mul(run.touch.width));
            if is_forwards && run.touch.write && run.start <= filled.get() {
                filled.set(filled.get().max(end));
            } else if !is_forwards || run.touch.write || end > filled.get() {
                self.follow(scope, &{ run }, filled);
            }
        }
        self.record(scope, run, indexing);
    }

    /// Marks what `run` stores as fresh, or makes sure that what it loads may be read.
    #[cold]
    #[inline(never)]
    fn follow(&self, scope: &ScreenScope<'_>, run: &Run, filled: &Cell<u32>) {
        let may_be_stale = scope.plan.write_first >> run.touch.field & 1 == 0;
        run.for_each_range(|range| {
            let rest = range.start.max(filled.get() as usize)..range.end;
            if rest.is_empty() {
                return;
            }
            if !run.touch.write {
                if !(may_be_stale && scope.written.contains_all(rest.clone()) || self.marks.are_all_fresh(rest)) {
                    doubt();
                }
            } else if rest.start == filled.get() as usize {
                filled.set(rest.end as u32);
            } else {
                self.keep_fresh(run.touch.field, rest);
            }
        });
    }

    /// Counts the bytes at `offsets` as stored to, with no access to them.
    pub fn keep_fresh(&self, field: u8, offsets: Range<usize>) {
        self.uses(field).fresh.add(offsets.clone());
        self.marks.add_to_all(offsets, FRESH);
    }

    /// Comes before each use of the tile's generators.
    #[inline]
    pub fn keep_generators(&self, generators: &Generators) {
        self.generators.borrow_mut().get_or_insert_with(|| generators.clone());
    }

    #[inline(always)]
    fn uses(&self, field: u8) -> &FieldUses {
        &self.uses[field as usize % FieldSet::BITS as usize]
    }

    /// Ends the launch of a body that ran to its end, and gives whether it is clean.
    #[inline(always)]
    pub fn conclude(&self, plan: &Plan) -> bool {
        let (mut is_clean, slots) = (self.end_phase(plan), plan.slots.padded());
        for field in members(plan.must_fill) {
            for at in plan.positions(field) {
                let rest = self.filled[at].get() as usize..slots[at].range().end;
                is_clean &= rest.is_empty() || self.marks.are_all_fresh(rest);
            }
        }
        is_clean
    }

    /// Adds to `written` what a clean launch has stored in `fields`.
    #[inline(never)]
    pub fn add_stores(&self, plan: &Plan, fields: FieldSet, written: &mut ByteSet) {
        for field in members(fields) {
            let (marked, is_filled) = (self.uses[field].fresh.get(), plan.must_fill >> field & 1 == 1);
            for (slot, filled) in plan.pieces(field).iter().zip(&self.filled[plan.positions(field)]) {
                let Range { start, end } = slot.range();
                let filled = if is_filled { end } else { filled.get() as usize };
                written.insert(start..filled);
                self.marks.for_each_fresh(filled.max(marked.start)..end.min(marked.end), |range| written.insert(range));
            }
        }
    }

    /// Ends a launch that is not known to be clean, and puts back the saved fields and the generators.
    #[cold]
    pub fn undo(&self, plan: &Plan, memory: &mut [u8], generators: &Generators) {
        self.saved.restore(memory, plan.ranges(plan.saved));
        self.abandon_phase(plan);
        generators.iter().zip(self.generators.take().iter().flatten()).for_each(|(own, old)| own.swap(old));
    }

    /// Keeps it for the thread's next launch.
    #[inline(always)]
    pub fn give_back(mut self: Box<Self>, plan: &Plan) {
        *self.generators.get_mut() = None;
        for field in members(self.followed) {
            if let Some(offsets) = self.uses(field as u8).fresh.take() {
                for_each_part(plan, field, offsets, |part| self.marks.clear(part));
            }
        }
        SPARE.set(Some(self));
    }
}
