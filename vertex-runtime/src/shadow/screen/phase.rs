//! What the screen makes of a phase's log and marks.

use std::{cell::Cell, ops::Range};

use super::{
    Screen, ScreenScope,
    log::{Entry, Log},
    marks::WRITTEN,
    uses::{Hull, for_each_part},
};
use crate::{
    execution::{doubt, state},
    shadow::{
        FieldSet, Plan, Run,
        dependence::{Indexing, LoopAccesses, are_plainly_independent},
        hulls::{Hulls, is_clear_alone},
        members,
        run::overlap,
    },
    target::WORD,
};

/// The room in which a log is examined.
pub(super) struct Analysis {
    accesses: LoopAccesses,
    hulls: Hulls,
}

impl Analysis {
    pub fn new() -> Self {
        Self { accesses: LoopAccesses::default(), hulls: Hulls::new() }
    }

    /// Whether taking 32 indices at once changes nothing in the loop that made `entries`.
    #[inline(never)]
    fn is_independent(&mut self, entries: &[Cell<Entry>]) -> bool {
        entries.iter().map(Cell::get).for_each(|entry| self.accesses.push(entry.run, entry.indexing));
        let is_independent = self.accesses.find_dependence().is_none();
        self.accesses.drain(0, |_| {});
        is_independent
    }
}

impl Screen {
    #[inline(always)]
    pub(super) fn record(&self, scope: &ScreenScope<'_>, run: Run, indexing: Indexing) {
        if self.log.len.get() >= Log::ROOM {
            self.make_room(scope.plan);
        }
        let len = self.log.len.get();
        self.log.entries[len % Log::ROOM].set(Entry { run, indexing, of_loop: state::loops_started() as u32 });
        self.log.len.set(len + 1);
    }

    /// Moves the runs of the loops that have ended to the marks.
    #[cold]
    #[inline(never)]
    fn make_room(&self, plan: &Plan) {
        let entries = &self.log.entries;
        let running = entries.iter().rev().take_while(|it| it.get().of_loop == state::loops_started() as u32).count();
        let (ended, rest) = entries.split_at(Log::ROOM - running);
        if ended.is_empty()
            || !self.has_no_dependence(ended)
            || ended.iter().any(|it| self.feeds_scalars(&it.get().run, plan))
        {
            doubt();
        }
        if plan.concurrent {
            self.mark(ended, FieldSet::MAX);
        }
        entries.iter().zip(rest).for_each(|(to, from)| to.set(from.get()));
        self.log.len.set(running);
    }

    #[inline(always)]
    fn has_no_dependence(&self, mut entries: &[Cell<Entry>]) -> bool {
        while let [first, second, ..] = entries {
            let of_loop = first.get().of_loop;
            if second.get().of_loop != of_loop {
                entries = &entries[1..];
                continue;
            }
            let own;
            (own, entries) = entries.split_at(entries.iter().take_while(|it| it.get().of_loop == of_loop).count());
            let is_plain = matches!(own, [a, b] if {
                let (a, b) = (a.get(), b.get());
                are_plainly_independent((&a.run, a.indexing), (&b.run, b.indexing))
            });
            if !is_plain && !self.analysis.borrow_mut().is_independent(own) {
                return false;
            }
        }
        true
    }

    /// Enters the runs of `fields` in the marks.
    #[inline(never)]
    fn mark(&self, entries: &[Cell<Entry>], fields: FieldSet) {
        for run in entries.iter().map(|entry| entry.get().run).filter(|run| fields >> run.touch.field & 1 == 1) {
            let (hull, written) = (run.hull(), if run.touch.write { WRITTEN } else { 0 });
            self.uses(run.touch.field).marked[usize::from(run.touch.write)].add(hull.clone());
            run.for_each_share(hull, |range, workers| self.marks.add_to_all(range, workers | written));
        }
    }

    /// Whether `run` may share a word with an access that is in the marks, where one of the two is a write.
    #[inline(always)]
    fn may_meet_marks(&self, run: &Run, plan: &Plan) -> bool {
        let Range { start, end } = run.hull();
        let words = start - start % WORD as usize..end.next_multiple_of(WORD as usize);
        members(plan.group_of(run.touch.field)).any(|field| {
            let uses = self.uses(field as u8);
            let meets = |of: usize| uses.is_marked[of].get() || overlap(&uses.marked[of].get(), &words);
            meets(1) || run.touch.write && meets(0)
        })
    }

    /// Whether `run` may store what scalar code reads in a lane loop.
    #[inline(always)]
    fn feeds_scalars(&self, run: &Run, plan: &Plan) -> bool {
        let is_read = |field| overlap(&self.uses(field as u8).read_in_loops.get(), &run.hull());
        run.touch.write && members(plan.group_of(run.touch.field)).any(is_read)
    }

    /// A barrier. It is false if the phase may have had a race or a dependence, and the launch must then be given up.
    #[inline(always)]
    pub(crate) fn end_phase(&self, plan: &Plan) -> bool {
        let (len, mut are_idle) = (self.log.len.replace(0), true);
        for field in members(plan.writable | plan.aliased) {
            are_idle &= self.uses(field as u8).is_idle();
        }
        // Many a phase is one statement of one loop.
        let is_plain = len == 0 || len == 1 && (!plan.concurrent || is_clear_alone(&self.log.entries[0].get().run));
        are_idle && is_plain || self.examine(&self.log.entries[..len], plan)
    }

    #[inline(never)]
    fn examine(&self, entries: &[Cell<Entry>], plan: &Plan) -> bool {
        let mut is_clean = self.has_no_dependence(entries);
        if plan.concurrent && !entries.is_empty() {
            let (hulls, mut meeting) = (&mut self.analysis.borrow_mut().hulls, 0);
            hulls.end_phase();
            for run in entries.iter().map(|entry| entry.get().run) {
                if !hulls.clears(&run, plan) || self.may_meet_marks(&run, plan) {
                    meeting |= plan.group_of(run.touch.field);
                }
            }
            if meeting != 0 {
                self.mark(entries, meeting);
            }
        }
        for field in members(plan.writable | plan.aliased) {
            if !self.uses(field as u8).is_idle() {
                is_clean &= self.end_phase_of(field, entries, plan);
            }
        }
        is_clean
    }

    #[inline(always)]
    fn end_phase_of(&self, field: usize, entries: &[Cell<Entry>], plan: &Plan) -> bool {
        let (uses, mut is_clean) = (self.uses(field as u8), true);
        if !uses.read_in_loops.get().is_empty() {
            is_clean = !entries.iter().any(|entry| self.feeds_scalars(&entry.get().run, plan));
            uses.read_in_loops.take();
        }
        if uses.is_marked[0].take() | uses.is_marked[1].take() {
            plan.pieces(field).iter().for_each(|slot| uses.marked[1].add(slot.range()));
        }
        if self.followed >> field & 1 == 1 {
            uses.fresh.add(uses.marked[1].get());
        }
        for hull in uses.marked.iter().filter_map(Hull::take).filter(|_| plan.concurrent) {
            for_each_part(plan, field, hull, |part| is_clean &= self.marks.end_phase(part));
        }
        is_clean
    }

    /// Forgets a phase that did not end.
    #[cold]
    pub(super) fn abandon_phase(&self, plan: &Plan) {
        self.log.len.set(0);
        self.end_phase(plan);
    }
}
