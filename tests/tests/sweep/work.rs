//! The bound on the work of a case, which must not take honest work for a spin.

use vertex_runtime::{
    finding::Kind,
    prelude::*,
    sweep::{Sweep, sweep},
};

use crate::outcome::{failure, given, kind};

#[vertex(instances([1, 48]), requires(n % UNIT == 0))]
struct Cubic<const UNIT: usize> {
    #[edge(layout = OnePtr, len = n * n)]
    a: Input<[f32]>,
    #[edge(layout = OnePtr, len = n * n)]
    square: Output<[f32]>,
    n: usize,
}

#[vertex]
impl<const UNIT: usize> Cubic<UNIT> {
    fn compute(&self, worker: usize) {
        let n = self.n;
        for row in (worker..n).step_by(WORKERS) {
            for column in 0..n {
                self.square[row * n + column] = 0.0;
                for k in 0..n {
                    self.square[row * n + column] += self.a[row * n + k] * self.a[k * n + column];
                }
            }
        }
    }
}

#[test]
fn a_matrix_product_is_no_spin() {
    let summary = Sweep { cases: 10, ..Sweep::default() }.run("Cubic").unwrap();
    for coverage in summary.coverage {
        assert!(*coverage.lengths[0].elements.as_ref().unwrap().end() >= 32 * 32, "{coverage}");
    }
}

/// Its work is decided by state that sizes nothing, and by an element.
#[vertex]
struct Repeats {
    times: u32,
    more: Input<u32>,
    x: InOut<u32>,
}

#[vertex]
impl Repeats {
    fn compute(&self) {
        for _ in (0..self.times).chain(0..self.more.get()) {
            self.x.set(self.x.get().wrapping_mul(5).wrapping_add(1));
        }
    }
}

#[test]
fn a_count_of_turns_is_no_spin() {
    Sweep { cases: 10, ..Sweep::default() }.run("Repeats").unwrap();
}

/// Its loop touches no edge.
#[vertex]
struct Iterates {
    times: u32,
    x: InOut<f32>,
}

#[vertex]
impl Iterates {
    fn compute(&self) {
        let mut x = self.x.get();
        for _ in 0..self.times {
            x = x * 0.5 + 1.0;
        }
        self.x.set(x);
    }
}

#[test]
fn a_loop_in_registers_is_not_given_billions_of_turns() {
    Sweep { cases: 10, ..Sweep::default() }.run("Iterates").unwrap();
}

/// The same, with no loop that the runtime can see.
#[vertex]
struct Folds {
    times: u32,
    x: InOut<u32>,
}

#[vertex]
impl Folds {
    fn compute(&self) {
        self.x.set((0..self.times).fold(self.x.get(), |x, turn| x.wrapping_mul(x) ^ turn));
    }
}

#[test]
fn nor_is_an_iterator() {
    Sweep { cases: 2, ..Sweep::default() }.run("Folds").unwrap();
}

#[vertex(instances([1000, 200_000]))]
struct Locals<const WORDS: usize> {
    out: Output<[u32]>,
}

#[vertex]
impl<const WORDS: usize> Locals<WORDS> {
    fn compute(&self) {
        let table = [7; WORDS];
        self.out.fill(table[self.out.len() % WORDS]);
    }
}

#[test]
fn data_that_leaves_no_room_for_locals_is_no_fault_of_the_body() {
    sweep("Locals<1000>").unwrap();
    assert_eq!(kind(&failure(sweep("Locals<200000>"))), Some(Kind::StackOverflow));
}

/// It steps over the end of an odd length, and starts again.
#[vertex]
struct SpinsIfOdd {
    x: InOut<[u32]>,
}

#[vertex]
impl SpinsIfOdd {
    fn compute(&self) {
        let mut i = 0;
        while i != self.x.len() {
            self.x[i] = 0;
            i = if i + 2 > self.x.len() { 0 } else { i + 2 };
        }
    }
}

#[test]
fn a_spin_at_some_sizes_is_found() {
    let found = failure(sweep("SpinsIfOdd"));
    assert_eq!((kind(&found), given(&found).as_str()), (Some(Kind::AccessBudget), "x: length 1"));
}
