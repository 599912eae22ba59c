//! Spreads the tiles of one phase over the host's threads.

use std::time::{Duration, Instant};

/// A phase that is quicker than this on one thread would lose more by waking the others than it gained.
const WORTH_THREADS: Duration = Duration::from_micros(100);
/// Pieces of a phase for each thread. With fewer, a thread that starts late or runs slowly keeps the others waiting.
const PIECES: usize = 32;

/// One item of work for each of some tiles, in the order of the tiles.
#[derive(Debug)]
pub(super) struct PerTile<W> {
    pub works: Vec<(u32, W)>,
    /// Whether it took long enough last time to be worth other threads. No result depends on this.
    is_slow: bool,
}

/// The part of a phase that one thread has: some items of work, and their tiles, which start at number `first`.
struct Partition<'a, T, W> {
    first: u32,
    tiles: &'a mut [T],
    works: &'a mut [(u32, W)],
}

impl<T: Send, W: Send> Partition<'_, T, W> {
    fn run_in_pieces(self, piece: usize, task: &(impl Fn(u32, &mut T, &mut W) + Sync)) {
        if self.works.len() <= piece {
            return self.run(task);
        }
        let (works, later_works) = self.works.split_at_mut(self.works.len() / 2);
        let middle = later_works[0].0;
        let (tiles, later_tiles) = self.tiles.split_at_mut((middle - self.first) as usize);
        let earlier = Self { first: self.first, tiles, works };
        let later = Self { first: middle, tiles: later_tiles, works: later_works };
        rayon::join(|| earlier.run_in_pieces(piece, task), || later.run_in_pieces(piece, task));
    }

    fn run(self, task: &impl Fn(u32, &mut T, &mut W)) {
        for (tile, work) in self.works {
            task(*tile, &mut self.tiles[(*tile - self.first) as usize], work);
        }
    }
}

impl<W: Send> PerTile<W> {
    pub fn new(works: Vec<(u32, W)>) -> Self {
        Self { works, is_slow: true }
    }

    /// Calls `task` for each item, with the number of its tile and that tile's entry in `tiles`.
    pub fn run<T: Send>(&mut self, tiles: &mut [T], task: impl Fn(u32, &mut T, &mut W) + Sync) {
        let all = Partition { first: 0, tiles, works: &mut self.works };
        let threads = if all.works.len() < 2 { 1 } else { rayon::current_num_threads() };
        if threads < 2 {
            return all.run(&task);
        }
        let start = Instant::now();
        if self.is_slow {
            let piece = all.works.len().div_ceil(PIECES * threads);
            all.run_in_pieces(piece, &task);
        } else {
            all.run(&task);
        }
        self.is_slow = start.elapsed() > if self.is_slow { WORTH_THREADS / 2 } else { WORTH_THREADS };
    }
}
