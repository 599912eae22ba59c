//! Takes every access that the inline tests do not settle, and sends it to the hulls or to the tables.

use std::{
    cell::{Cell, RefCell},
    ops::Range,
};

use super::{
    Run, Scope, Tables, Touch,
    dependence::{Indexing, LoopAccesses},
    findings::Findings,
    hulls::Hulls,
    pages::Pages,
    plan::members,
    tables::key_of,
};
use crate::{
    execution::{
        Site,
        lane_loop::{self, Pace},
        progress, state,
    },
    finding::{Finding, Kind},
    memory::ByteSet,
};

/// Is told of the accesses to the observed fields.
pub(crate) type Observer<'t> = &'t dyn Fn(&Run);

/// What a thread keeps from launch to launch, so that a launch allocates nothing. Between launches it is empty.
pub(crate) struct Scratch {
    tables: Box<Tables>,
    log: RefCell<Log>,
}

struct Log {
    /// The accesses of the last lane loop, or one scalar access. They are settled at the next event after it.
    unsettled: LoopAccesses,
    /// The number of that loop.
    unsettled_loop: Option<u64>,
    /// Whether this phase has had a scalar access. The first is kept as a run, since it may well be the only one.
    has_scalars: bool,
    hulls: Hulls,
    pages: Pages,
    findings: Findings,
}

thread_local! {
    static SPARE: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

impl Scratch {
    /// This thread's. If a launch unwinds before it is [given back](Self::finish), the next one gets a new one.
    #[inline]
    pub fn take() -> Box<Self> {
        SPARE.take().unwrap_or_else(Self::new)
    }

    #[cold]
    fn new() -> Box<Self> {
        let (hulls, pages, unsettled, findings) =
            (Hulls::new(), Pages::new(), LoopAccesses::default(), Findings::default());
        let log = Log { unsettled, unsettled_loop: None, has_scalars: false, hulls, pages, findings };
        Box::new(Self { tables: Tables::new(), log: RefCell::new(log) })
    }

    /// Adds the findings to `findings`, and what the launch wrote to `written`.
    #[inline]
    pub fn finish(mut self: Box<Self>, written: Option<&mut ByteSet>, findings: &mut Vec<Finding>) {
        let log = self.log.get_mut();
        if let Some(written) = written {
            log.pages.fresh.add_to(written);
        }
        log.pages.fresh.clear();
        log.findings.move_into(findings);
        SPARE.set(Some(self));
    }
}

/// The checker of one launch.
pub struct Checker<'t> {
    pub(crate) scope: Scope<'t>,
    pub(crate) tables: &'t Tables,
    log: &'t RefCell<Log>,
    observer: Option<Observer<'t>>,
}

impl<'t> Checker<'t> {
    #[inline(always)]
    pub(crate) fn new(scope: Scope<'t>, scratch: &'t Scratch, observer: Option<Observer<'t>>) -> Self {
        Self { scope, tables: &scratch.tables, log: &scratch.log, observer }
    }

    /// Notes a scalar access that is about to happen.
    #[inline(never)]
    pub(crate) fn scalar(&self, offset: usize, touch: Touch, site: Site) {
        let (current, scope) = (lane_loop::current(), &self.scope);
        let run = Run::of_scalar(offset, touch, site);
        if !scope.is_on || touch.width == 0 {
            return;
        }
        progress::spend(1, site);
        if current.pace == Some(Pace::Chunks) {
            if state::chunk().position() == 0 {
                self.record(Run { count: current.count, ..run }, Indexing::Scalar, Some(state::loops_started()));
            }
            return;
        }
        let mut log = self.log.borrow_mut();
        if touch.width > 32 || !std::mem::replace(&mut log.has_scalars, true) {
            drop(log);
            state::set_key(state::AccessKey::CLOSED);
            return self.record(run, Indexing::Scalar, None);
        }
        self.settle(&mut log);
        let key = key_of(run.workers.set);
        if (scope.plan.writable | scope.plan.aliased) >> touch.field & 1 == 1 {
            log.pages.open(run.hull(), self.tables, scope);
        }
        if !scope.sees_all {
            state::set_key(key);
            // Most often only the key or the page was closed.
            let (width, concurrent) = (touch.width as usize, scope.plan.concurrent);
            if matches!(width, 1 | 2 | 4)
                && offset.is_multiple_of(width)
                && scope.plan.writable >> touch.field & 1 == 1
                && match touch.write {
                    true => self.tables.try_write(offset, width, key, concurrent, site),
                    false => self.tables.try_read(offset, width, key, concurrent, site),
                }
            {
                return;
            }
        }
        if touch.write && scope.plan.concurrent {
            log.pages.before_store(&run, self.tables, scope);
        }
        let Log { pages, findings, .. } = &mut *log;
        self.apply(pages, findings, &run);
    }

    /// Notes the accesses that a statement will make in the whole of the current loop, whose first chunk is executing.
    #[inline(never)]
    pub(crate) fn lanes(&self, run: &Run, indexing: Indexing) {
        self.record(*run, indexing, Some(state::loops_started()));
    }

    #[inline(always)]
    fn record(&self, run: Run, indexing: Indexing, of_loop: Option<u64>) {
        let (log, scope) = (&mut *self.log.borrow_mut(), &self.scope);
        if !scope.is_on {
            return;
        }
        if of_loop.is_none() || log.unsettled_loop != of_loop {
            self.settle(log);
            log.unsettled_loop = of_loop;
        }
        if self.can_race(&run) {
            if !log.hulls.clears(&run, scope.plan) {
                log.pages.open_for(run, self.tables, scope);
            }
            if run.touch.write && log.pages.any_open() {
                log.pages.before_store(&{ run }, self.tables, scope);
            }
        }
        log.unsettled.push(run, indexing);
    }

    #[inline(always)]
    fn can_race(&self, run: &Run) -> bool {
        let plan = self.scope.plan;
        plan.concurrent && (plan.writable | plan.aliased) >> run.touch.field & 1 == 1
    }

    #[inline(always)]
    fn settle(&self, log: &mut Log) {
        if !log.unsettled.is_empty() {
            self.settle_first(log, u32::MAX);
        }
    }

    /// Settles the last loop, which has finished its first `done` indices.
    #[inline(never)]
    fn settle_first(&self, log: &mut Log, done: u32) {
        let Log { unsettled, pages, findings, hulls, .. } = log;
        if let Some(dependence) = unsettled.find_dependence() {
            findings.dependence(self.scope.plan, &dependence);
        }
        let scope = &self.scope;
        let matters = if scope.plan.concurrent { u64::MAX } else { scope.filled() | scope.observed };
        // With no dependence, doing each statement for all the indices in turn is as good as the plain order.
        unsettled.drain(
            done,
            #[inline(always)]
            |run| {
                if matters >> run.touch.field & 1 == 1 {
                    // The hulls may have cleared it before they failed on a later statement of the same loop.
                    let is_cleared = hulls.failed >> run.touch.field & 1 == 0;
                    if !is_cleared {
                        pages.open_for(*run, self.tables, scope);
                    }
                    self.apply(pages, findings, run);
                    if is_cleared && self.can_race(run) {
                        pages.defer(run, self.tables, scope);
                    }
                }
            },
        );
    }

    /// Checks `run` for unwritten memory, and enters it in the pages that are open.
    #[inline(always)]
    fn apply(&self, pages: &mut Pages, findings: &mut Findings, run: &Run) {
        let (scope, has) = (&self.scope, |fields: u64| fields >> run.touch.field & 1 == 1);
        if let Some(observer) = self.observer.filter(|_| has(scope.observed)) {
            observer(run);
        }
        if run.touch.write && has(scope.filled()) {
            run.for_each_range(|range| pages.set_fresh(range, self.tables));
        } else if !run.touch.write && has(scope.verified()) {
            self.verify(pages, findings, run);
        }
        if pages.any_open() && self.can_race(run) {
            pages.enter(run, self.tables);
        }
    }

    #[inline(never)]
    fn verify(&self, pages: &mut Pages, findings: &mut Findings, read: &Run) {
        let Scope { plan, written, .. } = self.scope;
        let must_be_fresh = plan.write_first >> read.touch.field & 1 == 1;
        read.for_each_range(|range| {
            if !must_be_fresh && written.contains_all(range.clone()) {
                return;
            }
            pages.collect_fresh(&range, self.tables);
            if pages.fresh.contains_all(range.clone()) {
                return;
            }
            for gap in pages.fresh.bits().gaps(range) {
                match written.first_missing(gap.clone()) {
                    Some(offset) => findings.bad_read(plan, Kind::UnwrittenRead, read, offset),
                    None if must_be_fresh => findings.bad_read(plan, Kind::StaleOutput, read, gap.start),
                    None => {}
                }
            }
        });
    }

    /// Whether the byte at `offset` had a value before the launch, or has been stored to since.
    ///
    /// The stores of a lane loop count once it has ended.
    pub(crate) fn is_written(&self, offset: usize) -> bool {
        if !self.scope.is_on || self.scope.written.contains(offset) {
            return true;
        }
        let log = &mut *self.log.borrow_mut();
        if lane_loop::current().pace != Some(Pace::Chunks) || log.unsettled_loop != Some(state::loops_started()) {
            self.settle(log);
        }
        log.pages.collect_fresh(&(offset..offset + 1), self.tables);
        log.pages.fresh.contains_all(offset..offset + 1)
    }

    /// Counts the padding after a member that is stored as written, so that storing every member fills a struct.
    #[inline(never)]
    pub(crate) fn fill_padding(&self, offsets: Range<usize>) {
        self.log.borrow_mut().pages.set_fresh(offsets, self.tables);
    }

    /// Reports an access that needs `align`, if it lacks it or has it by luck.
    #[inline(never)]
    pub(crate) fn check_alignment(&self, field: u8, offset: usize, align: usize, site: Site) {
        let plan = self.scope.plan;
        if self.scope.is_on && !(offset | plan.descriptor.fields[usize::from(field)].data().align).is_multiple_of(align)
        {
            self.log.borrow_mut().findings.alignment(plan, field, offset, align, site);
        }
    }

    /// Reports a load that ends so many bytes `beyond` its edge, which a tile can make but the field does not declare.
    #[cfg(feature = "cpp")]
    pub(crate) fn over_read(&self, place: super::FieldElement<'_>, beyond: usize, site: Site) {
        self.log.borrow_mut().findings.over_read(place, beyond, site);
    }

    /// Reports the store of a float that is not finite, by `lane` of the current chunk.
    #[cold]
    #[inline(never)]
    pub(crate) fn non_finite(&self, field: u8, offset: usize, value: f32, lane: usize, site: Site) {
        if self.scope.is_on {
            self.log.borrow_mut().findings.non_finite(
                self.scope.plan,
                field,
                offset,
                value,
                state::worker_of(lane),
                site,
            );
        }
    }

    /// Reports the `active` lanes just stored at `offset`. Reading them back spares the hot path from keeping them.
    #[cold]
    #[inline(never)]
    pub(crate) fn non_finite_lanes(&self, field: u8, offset: usize, active: u32, site: Site) {
        for lane in members(active.into()) {
            let offset = offset + lane * size_of::<f32>();
            let value = f32::from_le_bytes(std::array::from_fn(|byte| self.scope.memory[offset + byte].get()));
            if !value.is_finite() {
                self.non_finite(field, offset, value, lane, site);
            }
        }
    }

    /// A barrier: no access before it races with one after it.
    #[inline]
    pub(crate) fn end_phase(&self) {
        let (log, scope) = (&mut *self.log.borrow_mut(), &self.scope);
        self.settle(log);
        if !log.pages.sharing.contests.is_empty() {
            log.pages
                .sharing
                .contests
                .judge(self.tables, scope.memory)
                .for_each(|race| log.findings.race(scope.plan, &race));
        }
        log.pages.close_all(self.tables, scope);
        log.hulls.end_phase();
        log.has_scalars = false;
    }

    /// Ends the launch of a body that was stopped, perhaps in the middle of a loop.
    #[cold]
    pub(crate) fn abandon(&self) {
        let mut log = self.log.borrow_mut();
        if lane_loop::current().pace == Some(Pace::Chunks) && log.unsettled_loop == Some(state::loops_started()) {
            self.settle_first(&mut log, state::chunk().position());
        }
        drop(log);
        self.end_phase();
    }

    /// Ends the launch of a body that ran to its end, and looks for Outputs that it left unwritten.
    #[inline]
    pub(crate) fn conclude(&self) {
        self.end_phase();
        let (Log { pages, findings, .. }, plan) = (&mut *self.log.borrow_mut(), self.scope.plan);
        for field in members(if self.scope.is_on { plan.must_fill } else { 0 }) {
            if !plan.pieces(field).iter().all(|slot| pages.fresh.contains_all(slot.range())) {
                findings.unwritten_output(plan, field, pages.fresh.bits());
            }
        }
    }
}
