//! Where the screen must look for the marks of one field.

use std::{cell::Cell, ops::Range};

use crate::shadow::Plan;

/// The arrays have an entry for reads, and then one for writes.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct FieldUses {
    /// Whether this phase has marks that may be anywhere in the field.
    pub is_marked: [Cell<bool>; 2],
    /// What covers its other marks.
    pub marked: [Hull; 2],
    /// What covers this phase's scalar reads in loops that take 32 indices at once.
    pub read_in_loops: Hull,
    /// What covers the `FRESH` marks that outlast a phase.
    pub fresh: Hull,
}

impl FieldUses {
    /// Whether this phase has left nothing here.
    #[inline(always)]
    pub fn is_idle(&self) -> bool {
        let ends = self.marked[0].end.get() | self.marked[1].end.get() | self.read_in_loops.end.get();
        !(self.is_marked[0].get() | self.is_marked[1].get()) & (ends == 0)
    }
}

/// Passes `visit` some ranges that cover what `field` has of `hull`. Its rows may be few, and a whole tile apart.
#[inline(always)]
pub(super) fn for_each_part(plan: &Plan, field: usize, hull: Range<usize>, mut visit: impl FnMut(Range<usize>)) {
    /// Passing over so many marks takes about as long as starting on another row.
    const WORTH_A_ROW: usize = 256;
    let pieces = plan.pieces(field);
    if hull.len() <= WORTH_A_ROW * pieces.len() {
        return visit(hull);
    }
    let parts = pieces.iter().map(|slot| slot.range().start.max(hull.start)..slot.range().end.min(hull.end));
    parts.filter(|part| !part.is_empty()).for_each(visit);
}

/// The least range of offsets that covers some accesses.
pub(super) struct Hull {
    start: Cell<u32>,
    end: Cell<u32>,
}

impl Default for Hull {
    fn default() -> Self {
        Self { start: Cell::new(u32::MAX), end: Cell::new(0) }
    }
}

impl Hull {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn add(&self, offsets: Range<usize>) {
        self.start.set(self.start.get().min(offsets.start as u32));
        self.end.set(self.end.get().max(offsets.end as u32));
    }

    #[inline(always)]
    pub fn get(&self) -> Range<usize> {
        self.start.get() as usize..self.end.get() as usize
    }

    /// Empties it, and gives what it covered if that was anything.
    #[inline(always)]
    pub fn take(&self) -> Option<Range<usize>> {
        (self.end.get() != 0).then(|| self.start.replace(u32::MAX) as usize..self.end.replace(0) as usize)
    }
}
