//! The checker as a running body sees it.

use std::cell::Cell;

use super::{
    Checker, Plan,
    cursor::{Cursor, Key},
    plan::Fields,
};
use crate::{
    memory::ByteSet,
    numbers::registers::{self, Site, Turn},
    target::WORKERS,
};

/// The launch that is being checked.
pub(crate) struct Scene<'t> {
    pub plan: &'t Plan,
    pub memory: &'t [Cell<u8>],
    /// The bytes that were written before the launch.
    pub written: &'t ByteSet,
    pub worker_order: [u8; WORKERS],
    /// Whether to report floats that are stored when not finite.
    pub warns: bool,
    pub log_reads: Fields,
    pub log_writes: Fields,
    pub verify_reads: Fields,
}

impl<'t> Scene<'t> {
    /// A scene in which nothing is watched.
    pub fn unwatched(plan: &'t Plan, memory: &'t [Cell<u8>], written: &'t ByteSet) -> Self {
        let worker_order = std::array::from_fn(|worker| worker as u8);
        Self { plan, memory, written, worker_order, warns: false, log_reads: 0, log_writes: 0, verify_reads: 0 }
    }

    /// Watches only what could go wrong. An Input that is wholly written and overlaps nothing writable costs nothing,
    /// and neither does an InOut of a single worker. Every access to the `traced` fields is logged as well.
    #[inline]
    pub fn watching(self, unwritten: Fields, traced: Fields, worker_order: [u8; WORKERS]) -> Self {
        let plan = self.plan;
        let contended = if plan.multi_worker { plan.writable | plan.entangled } else { 0 };
        Self {
            worker_order,
            warns: true,
            log_reads: contended | traced,
            log_writes: contended | traced | unwritten | plan.must_fill | plan.write_first | plan.entangled,
            verify_reads: unwritten | plan.write_first,
            ..self
        }
    }
}

/// Which accesses through one view the checker must hear of.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Watch {
    pub reads: bool,
    pub writes: bool,
    /// Each read must be looked up among the written bytes.
    pub verify: bool,
}

/// One access: `count` elements of `width` bytes, `stride` bytes apart, from `offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub site: Site,
    pub offset: u32,
    pub width: u32,
    pub stride: u32,
    pub count: u32,
    /// For lanes: the offset of their loop's first index, and the bytes that go to each worker in turn, or 0.
    pub lanes: Option<(u32, u32)>,
    pub field: u8,
    pub write: bool,
    pub verify: bool,
}

impl Touch {
    #[inline(always)]
    pub(super) fn key(&self) -> Key {
        // An origin is a multiple of the element's width, which leaves room to tell the widths apart.
        let pattern = self.lanes.map_or(self.width, |(origin, _)| origin.wrapping_add(self.width / 2));
        let careful = self.verify || self.stride != self.width;
        Key::new(
            self.offset as usize,
            pattern as usize,
            self.lanes.is_some(),
            self.field,
            self.write,
            self.site,
            careful,
        )
    }

    #[inline(always)]
    pub(super) fn cursor(&self) -> usize {
        Cursor::position(self.site, self.field, self.write)
    }
}

/// A running body's link to the checker.
#[derive(Clone, Copy)]
pub struct Monitor<'t> {
    pub(crate) checker: &'t Checker,
    pub(crate) scene: &'t Scene<'t>,
    /// The host address of offset 0.
    pub(crate) origin: usize,
}

impl Monitor<'_> {
    #[inline(always)]
    pub(crate) fn watch(self, field: usize) -> Watch {
        let has = |fields: Fields| fields >> field & 1 == 1;
        let scene = self.scene;
        Watch {
            reads: has(scene.log_reads | scene.verify_reads),
            writes: has(scene.log_writes),
            verify: has(scene.verify_reads),
        }
    }

    /// Notes an access that is about to happen.
    #[inline(always)]
    pub(crate) fn touch(self, touch: Touch) {
        let cursor = &self.checker.cursors[touch.cursor()];
        let bytes = if touch.lanes.is_some() { touch.count * touch.stride } else { cursor.stride.get() };
        if !cursor.advance(touch.key(), bytes) {
            // A fresh copy keeps the stores that build it on this branch.
            self.checker.miss(self.scene, &mut { touch });
        }
    }

    /// Hands over to other workers, and returns whose turn it was.
    #[inline(always)]
    pub(crate) fn hand_over(self, turn: Turn) -> Turn {
        self.checker.end_turn();
        registers::with(|registers| registers.turn.replace(turn))
    }

    /// A barrier: no access before it races with one after it.
    #[inline(always)]
    pub(crate) fn end_phase(self) {
        self.checker.end_phase(self.scene);
    }
}
