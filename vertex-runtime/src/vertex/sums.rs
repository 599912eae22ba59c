//! One sum for each worker, from one pass over the data.

use std::{cell::Cell, ops::Range};

use super::Team;
use crate::{
    field::{Edge, Execution, direction::Writable},
    lanes::{Host, LANES, LaneIndex, Lanes, isa::Isa, keep_inactive},
    numbers::{Element, Number},
    target::WORKERS,
};

/// The lanes in which each worker adds. Three [`Lanes`] then hold the accumulators of all six.
const WIDTH: usize = LANES / 2;

/// What [`Team::sum`] gives. Workers have no barrier, so their sums can meet only in memory, in a later phase.
#[derive(Clone, Copy)]
pub struct WorkerSums<T: Element, M = Host> {
    team: Team<M>,
    /// Four partial sums for each worker in turn.
    quads: Lanes<T, M>,
}

#[repr(align(64))]
struct OnCacheLines<T>(T);

#[inline(always)]
fn add_pairs<T: Number, M: Execution>(low: Lanes<T, M>, high: Lanes<T, M>) -> Lanes<T, M> {
    low.pair_up(
        high,
        #[inline(always)]
        |even, odd| even + odd,
    )
}

impl<T: Number, M: Execution> WorkerSums<T, M> {
    #[inline(always)]
    #[track_caller]
    pub(super) fn add_up(team: Team<M>, indices: Range<usize>, term: impl Fn(LaneIndex<M>) -> Lanes<T, M>) -> Self {
        // The chunks take the three accumulators in turn, so that `term` is inlined once. Where there are registers
        // for them, they queue for the last place. Otherwise they stay in memory, and the turn moves.
        let (zero, queues) = (Lanes::splat(T::ZERO), M::Isa::HAS_SPARE_REGISTERS);
        let OnCacheLines(sums) = &OnCacheLines([Cell::new(zero), Cell::new(zero), Cell::new(zero)]);
        let last = team.interleaved(indices, WIDTH).drive(
            2,
            #[inline(always)]
            |mut turn, index| {
                if index.first == 0 {
                    turn = if turn == 2 { 0 } else { turn + 1 };
                    if queues {
                        sums[0].set(sums[1].replace(sums[2].replace(sums[0].get())));
                    }
                }
                let sum = &sums[if queues { 2 } else { turn }];
                sum.set(keep_inactive(index, sum.get(), sum.get() + term(index)));
                turn
            },
        );
        let (a, b, c) = match (sums[0].get(), sums[1].get(), sums[2].get()) {
            (b, c, a) if queues && last == 0 => (a, b, c),
            (c, a, b) if queues && last == 1 => (a, b, c),
            in_order => in_order,
        };
        Self { team, quads: add_pairs(add_pairs(a, b), add_pairs(c, zero)) }
    }

    /// `PARTS` partial sums for each worker in turn.
    #[inline(always)]
    fn folded<const PARTS: usize>(self) -> Lanes<T, M> {
        const { assert!(matches!(PARTS, 1 | 2 | 4), "each worker can keep 1, 2 or 4 partial sums") };
        let pairs = if PARTS < 4 { add_pairs(self.quads, self.quads) } else { self.quads };
        if PARTS < 2 { add_pairs(pairs, pairs) } else { pairs }
    }

    /// The sum of `worker`, for its own use in [`Team::each_worker`].
    #[inline(always)]
    #[track_caller]
    pub fn of(self, worker: usize) -> T {
        self.folded::<1>().to_array()[..WORKERS][worker]
    }

    /// Has each worker store its sum in `edge`, as `PARTS` (1, 2 or 4) partial sums from `PARTS * worker` on.
    #[inline(always)]
    #[track_caller]
    pub fn store<const PARTS: usize>(self, edge: Edge<[T], impl Writable, impl Sized, M>) {
        let (sums, site) = (self.folded::<PARTS>(), std::panic::Location::caller());
        self.team.interleaved(PARTS * WORKERS, PARTS).each(
            #[inline(always)]
            |index| crate::field::Assignable::store(index, &edge, sums, site),
        );
    }
}
