//! One sum for each worker, from one pass over the data.

use std::{cell::Cell, fmt};

use super::{Team, TeamLoop, declaring::out_of_line, team};
use crate::{
    execution::{Chunk, Host, Site, state},
    field::{Assignable, Edge, Execution, direction::Writable},
    lanes::{ExactSum, LANES, LaneIndex, Lanes},
    numbers::{Element, Number},
    simd::{isa::Isa, kernels::operation::ADD},
    target::WORKERS,
};

/// The lanes in which each worker adds. Three [`Lanes`] then hold the accumulators of all six.
const WIDTH: usize = LANES / 2;

/// What [`Team::sum`] gives. Workers have no barrier, so their sums can meet only in memory, in a later phase.
///
/// [`Supervisor`](super::Supervisor) has an example.
#[derive(Clone, Copy)]
pub struct WorkerSums<T: Element, M = Host> {
    team: Team<M>,
    /// Four partial sums for each worker in turn.
    quads: Lanes<T, M>,
}

impl<T: Element, M> fmt::Debug for WorkerSums<T, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("WorkerSums")
    }
}

#[repr(align(64))]
struct OnCacheLines<T>(T);

#[inline(always)]
fn add_pairs<T: Number, M: Execution>(low: Lanes<T, M>, high: Lanes<T, M>, site: Site) -> Lanes<T, M> {
    // Every lane counts here, whichever index of an outer loop is executing.
    let outer = if M::GENERAL { state::replace_chunk(Chunk::WHOLE) } else { Chunk::WHOLE };
    let sums = low.pair_up(
        high,
        #[inline(always)]
        |even, odd| even.wrapping::<ADD>(odd, site),
    );
    if M::GENERAL {
        state::set_chunk(outer);
    }
    sums
}

impl<T: Number, M: Execution> WorkerSums<T, M> {
    pub(super) const GRAIN: usize = WIDTH;

    #[inline(always)]
    #[track_caller]
    pub(super) fn add_up(team: Team<M>, indices: TeamLoop<M>, term: impl Fn(LaneIndex<M>) -> Lanes<T, M>) -> Self {
        // The chunks take the three accumulators in turn, so that `term` is inlined once. Where there are registers
        // for them, they queue for the last place. Otherwise they stay in memory, and the turn moves.
        let (zero, site) = (Lanes::splat(T::ZERO), Site::caller());
        let queues = M::Isa::HAS_SPARE_REGISTERS && !M::GENERAL;
        let OnCacheLines(sums) = &OnCacheLines([Cell::new(zero), Cell::new(zero), Cell::new(zero)]);
        let exact: [_; WORKERS] = std::array::from_fn(|_| ExactSum::new());
        let last = if team.one_by_one { indices.one_by_one() } else { indices }.drive(
            2,
            site,
            #[inline(always)]
            |mut turn, index| {
                if M::GENERAL {
                    turn = index.position / LANES % 3;
                } else if index.position.is_multiple_of(LANES) {
                    turn = if turn == 2 { 0 } else { turn + 1 };
                    if queues {
                        sums[0].set(sums[1].replace(sums[2].replace(sums[0].get())));
                    }
                }
                let sum = &sums[if queues { 2 } else { turn }];
                sum.set(index.update(
                    sum.get(),
                    #[inline(always)]
                    |sum, index| {
                        let term = term(index);
                        let of = |position: usize| &exact[if team.alone { 0 } else { position / WIDTH % WORKERS }];
                        of(index.position)
                            .add(term, index.single.map_or(0..index.count.min(WIDTH), |lane| lane..lane + 1));
                        of(index.position + WIDTH).add(term, WIDTH..index.count.max(WIDTH));
                        sum.wrapping::<ADD>(term, site)
                    },
                ));
                turn
            },
        );
        exact.iter().for_each(|exact| exact.check(site));
        let (a, b, c) = match (sums[0].get(), sums[1].get(), sums[2].get()) {
            (b, c, a) if queues && last == 0 => (a, b, c),
            (c, a, b) if queues && last == 1 => (a, b, c),
            in_order => in_order,
        };
        let quads = add_pairs(add_pairs(a, b, site), add_pairs(c, zero, site), site);
        Self { team, quads: if team.alone { all_to_first(quads, site) } else { quads } }
    }

    /// `PARTS` partial sums for each worker in turn.
    #[inline(always)]
    fn folded<const PARTS: usize>(self, site: Site) -> Lanes<T, M> {
        const { assert!(matches!(PARTS, 1 | 2 | 4), "each worker can keep 1, 2 or 4 partial sums") };
        let pairs = if PARTS < 4 { add_pairs(self.quads, self.quads, site) } else { self.quads };
        if PARTS < 2 { add_pairs(pairs, pairs, site) } else { pairs }
    }

    /// The sum of `worker`, for its own use in [`Team::each_worker`]. A checked launch refuses any other worker.
    #[inline(always)]
    #[track_caller]
    pub fn of(self, worker: usize) -> T {
        assert!(worker < WORKERS, "there is no worker {worker}");
        if M::CHECKED {
            let hint =
                "workers have no barrier: `store` the sums in an edge, and add them in a later phase of a supervisor";
            team::require_own(worker, "sum", hint, Site::caller());
        }
        self.folded::<1>(Site::caller()).lane(worker)
    }

    /// Has each worker store its sum in `edge`, as `PARTS` (1, 2 or 4) partial sums from `PARTS * worker` on.
    #[inline(always)]
    #[track_caller]
    pub fn store<const PARTS: usize>(self, edge: Edge<[T], impl Writable, impl Sized, M>) {
        let site = Site::caller();
        let sums = self.folded::<PARTS>(site);
        self.team.interleaved(PARTS * WORKERS, PARTS).drive(
            (),
            site,
            #[inline(always)]
            |(), index| index.store(&edge, sums, site),
        );
    }
}

/// When worker 0 has taken every index, all the partial sums are its own.
#[cold]
#[inline(never)]
fn all_to_first<T: Number, M: Execution>(quads: Lanes<T, M>, site: Site) -> Lanes<T, M> {
    out_of_line::<M, _>(
        #[inline(always)]
        || {
            let mut sums = Lanes::splat(T::ZERO);
            for worker in 0..WORKERS {
                let own = Lanes::build(|lane| if lane < 4 { quads.lane(4 * worker + lane) } else { T::ZERO });
                sums = sums.wrapping::<ADD>(own, site);
            }
            sums
        },
    )
}
