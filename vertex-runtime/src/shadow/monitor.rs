//! The checker as a running body sees it.

use std::cell::Cell;

use super::{
    Checker, Plan, Run,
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
    #[inline(always)]
    pub fn unwatched(plan: &'t Plan, memory: &'t [Cell<u8>], written: &'t ByteSet) -> Self {
        let worker_order = std::array::from_fn(|worker| worker as u8);
        Self { plan, memory, written, worker_order, warns: false, log_reads: 0, log_writes: 0, verify_reads: 0 }
    }

    /// Watches only what could go wrong. An Input that is wholly written and overlaps nothing writable costs nothing,
    /// and neither does an InOut of a single worker. Every access to the `traced` fields is logged as well.
    #[inline]
    pub fn watch(&mut self, unwritten: Fields, traced: Fields, worker_order: [u8; WORKERS]) {
        let plan = self.plan;
        let contended = if plan.multi_worker { plan.writable | plan.entangled } else { 0 };
        (self.worker_order, self.warns) = (worker_order, true);
        self.log_reads = contended | traced;
        self.log_writes = contended | traced | unwritten | plan.must_fill | plan.write_first | plan.entangled;
        self.verify_reads = unwritten | plan.write_first;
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

/// One access to `count` elements of `width` bytes. It fits one register, and is mostly known at compile time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub width: u32,
    pub count: u8,
    pub field: u8,
    pub write: bool,
    pub lanes: bool,
}

/// Whose lanes they are: the offset of their loop's first index, and the bytes that go to each worker in turn, or 0.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(8))]
pub(crate) struct Sharing {
    pub origin: u32,
    pub grain: u32,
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

    /// Notes an access to consecutive elements that is about to happen, and looks a read up if it must `verify`.
    #[inline(always)]
    pub(crate) fn touch(self, offset: usize, touch: Touch, sharing: Sharing, verify: bool, site: Site) {
        let (position, key) = (Cursor::position(site, touch), Key::new(offset, touch, sharing, site, verify));
        let cursor = &self.checker.cursors[position];
        if !cursor.advance(key, if touch.lanes { u32::from(touch.count) * touch.width } else { cursor.stride.get() }) {
            std::hint::cold_path();
            let miss = if touch.write { Checker::miss::<true> } else { Checker::miss::<false> };
            miss(self.checker, position, key, touch, sharing, site, self.scene);
        }
    }

    /// The same for elements that are `step` apart.
    #[inline(never)]
    pub(crate) fn touch_strided(
        self,
        offset: usize,
        touch: Touch,
        step: usize,
        sharing: Sharing,
        verify: bool,
        site: Site,
    ) {
        self.checker.add_strided(
            Run::new(offset as u32, touch, step as u32 * touch.width, sharing, site),
            verify,
            self.scene,
        );
    }

    /// Hands over to other workers, and returns whose turn it was.
    #[inline]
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
