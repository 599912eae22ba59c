//! Finds where taking 32 indices at once would change what a loop does.
//!
//! Lanes finish one statement for many indices before the next begins. That swaps two accesses just when the later
//! statement has the earlier index. The loop is refused if such a pair meet in memory and one is a write, however
//! far apart the indices are, so that no verdict depends on the number of lanes.

use super::{Run, run::overlap};

/// How the accesses of a run follow the indices of its loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Indexing {
    /// The `n`th access is that of the `n`th index.
    Lanes,
    /// Scalar code makes it, with the same value for every index.
    Scalar,
    /// In some other way, as those of a padded view do.
    Irregular,
}

/// One access of the loop's closure, with the first and the last of the times at which the closure makes it.
#[derive(Clone, Copy, Debug)]
struct Statement {
    run: Run,
    indexing: Indexing,
    first: u64,
    last: u64,
}

/// Two accesses that lanes would swap: `sink` must follow `source`, which is later in the closure.
pub(super) struct Dependence {
    pub source: Run,
    pub sink: Run,
    /// Where they meet.
    pub offset: usize,
}

/// The accesses of one lane loop.
#[derive(Default)]
pub(super) struct LoopAccesses {
    statements: Vec<Statement>,
    clock: u64,
    /// The length at which repeats are next merged, so that memory follows the distinct accesses.
    limit: usize,
}

impl LoopAccesses {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.statements.is_empty()
    }

    #[inline(always)]
    pub fn push(&mut self, run: Run, indexing: Indexing) {
        self.clock += 1;
        self.statements.push(Statement { run, indexing, first: self.clock, last: self.clock });
        if self.statements.len() > self.limit + 64 {
            self.merge_repeats();
        }
    }

    #[cold]
    fn merge_repeats(&mut self) {
        self.statements.sort_by_key(|it| (it.run.start, it.run.touch.write, it.run.stride, it.run.touch.width));
        self.statements.dedup_by(|later, earlier| {
            let is_repeat =
                (Run { site: earlier.run.site, ..later.run }, later.indexing) == (earlier.run, earlier.indexing);
            earlier.last = if is_repeat { later.last } else { earlier.last };
            is_repeat
        });
        self.statements.sort_by_key(|it| it.first);
        self.limit = 2 * self.statements.len();
    }

    /// Passes the part of each run that the first `done` indices make to `visit`, in order, and forgets them.
    #[inline(always)]
    pub fn drain(&mut self, done: u32, mut visit: impl FnMut(&Run)) {
        for statement in self.statements.iter_mut().filter(|_| done > 0) {
            if done < statement.run.count {
                statement.run.count = done;
            }
            for _ in 0..1 + usize::from(statement.first != statement.last) {
                visit(&statement.run);
            }
        }
        self.statements.clear();
        self.limit = 0;
    }

    #[inline]
    pub fn find_dependence(&self) -> Option<Dependence> {
        const FEW: usize = 8;
        if self.statements.len() > FEW {
            return self.find_among_many();
        }
        let mut rest = &self.statements[..];
        while let [a, later @ ..] = rest {
            for b in later {
                if !are_plainly_independent((&a.run, a.indexing), (&b.run, b.indexing))
                    && let Some(found) = self.between(a, b)
                {
                    return Some(found);
                }
            }
            rest = later;
        }
        None
    }

    /// Sweeps upwards through memory, so that only accesses whose hulls meet are compared.
    #[inline(never)]
    fn find_among_many(&self) -> Option<Dependence> {
        let mut sorted: Vec<_> = self.statements.iter().collect();
        sorted.sort_by_key(|it| it.run.hull().start);
        let (mut reads, mut writes): (Vec<&Statement>, Vec<&Statement>) = Default::default();
        sorted.into_iter().find_map(|next| {
            let is_live = |it: &&Statement| it.run.hull().end > next.run.hull().start;
            writes.retain(is_live);
            let found = writes.iter().find_map(|write| self.between(write, next).or_else(|| self.between(next, write)));
            if !next.run.touch.write {
                reads.push(next);
                return found;
            }
            reads.retain(is_live);
            writes.push(next);
            found
                .or_else(|| reads.iter().find_map(|read| self.between(read, next).or_else(|| self.between(next, read))))
        })
    }

    /// The dependence, if `a` comes before `b` in the closure and meets it with a later index.
    fn between(&self, a: &Statement, b: &Statement) -> Option<Dependence> {
        let offset = match (a.indexing, b.indexing) {
            _ if a.first > b.last => return None,
            (Indexing::Irregular, _) | (_, Indexing::Irregular) => a.run.hull().start.max(b.run.hull().start),
            // Every index stores the same scalar, so it does not matter whose a later statement reads or replaces.
            (Indexing::Scalar, Indexing::Scalar) if a.run.touch.write || self.is_set_before(a) => return None,
            _ => meeting(&a.run, &b.run)?,
        };
        Some(Dependence { source: b.run, sink: a.run, offset })
    }

    /// Whether the closure writes all that a scalar `read` takes, before it.
    fn is_set_before(&self, read: &Statement) -> bool {
        self.statements.iter().take_while(|it| it.first < read.first).any(|it| {
            let (stored, taken) = (it.run.hull(), read.run.hull());
            it.indexing == Indexing::Scalar
                && it.run.touch.write
                && stored.start <= taken.start
                && taken.end <= stored.end
        })
    }
}

/// Whether two statements only read, keep apart, or keep each index to its own element as those of `x[i] += 1` do.
#[inline(always)]
pub(super) fn are_plainly_independent((a, of_a): (&Run, Indexing), (b, of_b): (&Run, Indexing)) -> bool {
    let are_alike = (a.start, a.stride, a.touch.width, of_a) == (b.start, b.stride, b.touch.width, of_b);
    are_alike && of_a == Indexing::Lanes && a.stride != 0
        || !(a.touch.write || b.touch.write)
        || !overlap(&a.hull(), &b.hull())
}

/// An offset that some access of `b` shares with an access of `a` that has a later index.
fn meeting(a: &Run, b: &Run) -> Option<usize> {
    // With equal strides, or a fixed `b`, the first access of `b` meets `a` if any does.
    let tried = if b.stride == a.stride || b.stride == 0 { 1 } else { b.count };
    (0..tried).find_map(|n| {
        // The accesses of `a` that overlap this one start strictly between these distances from its first.
        let distance = b.offset(n) - i64::from(a.start);
        let (below, above) = (distance - i64::from(a.touch.width), distance + i64::from(b.touch.width));
        let stride = i64::from(a.stride);
        let least = match stride {
            0 => 0,
            1.. => below.div_euclid(stride) + 1,
            _ => (-above).div_euclid(-stride) + 1,
        };
        let later = least.max(i64::from(n) + 1);
        let meets = later < a.count.into() && below < later * stride && later * stride < above;
        meets.then(|| b.offset(n).max(a.offset(later as u32)) as usize)
    })
}
