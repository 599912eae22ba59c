//! Overflow fails a sweep on values that are modest or that a contract allows, and on no others.

use vertex_runtime::{finding::Kind, prelude::*, sweep::sweep};

use crate::outcome::{failure, given, kind};

#[vertex]
struct Unpromised {
    x: InOut<[i32]>,
    factor: i32,
    bias: u8,
    shifted: Output<u8>,
}

#[vertex]
impl Unpromised {
    fn compute(&self) {
        for i in 0..self.x.len() {
            self.x[i] *= self.factor;
        }
        self.shifted.set(self.bias + 100);
    }
}

#[test]
fn overflow_on_extremes_passes() {
    sweep("Unpromised").unwrap();
}

#[vertex(instances([181, 182]))]
struct Squared<const MOST: i16> {
    #[edge(values = -MOST..=MOST)]
    x: InOut<i16>,
}

#[vertex]
impl<const MOST: i16> Squared<MOST> {
    fn compute(&self) {
        self.x.set(self.x.get() * self.x.get());
    }
}

#[test]
fn overflow_within_a_contract_fails() {
    sweep("Squared<181>").unwrap();
    let found = failure(sweep("Squared<182>"));
    assert_eq!(kind(&found), Some(Kind::IntegerOverflow));
    assert!(given(&found).ends_with("182"), "{found}");
}

#[vertex(instances([32, 33]), requires(bits < LIMIT))]
struct Shifted<const LIMIT: usize> {
    bits: u32,
    out: Output<u32>,
}

#[vertex]
impl<const LIMIT: usize> Shifted<LIMIT> {
    fn compute(&self) {
        self.out.set(1 << self.bits);
    }
}

#[test]
fn a_requirement_that_limits_state_vouches_for_it() {
    sweep("Shifted<32>").unwrap();
    assert_eq!(given(&failure(sweep("Shifted<33>"))), "bits: 32; out: unwritten");
}

#[vertex]
struct ShortTally {
    x: Input<[u8]>,
    count: Output<u16>,
}

#[vertex]
impl ShortTally {
    fn compute(&self) {
        let mut count = 0;
        for _ in self.x {
            count += 1;
        }
        self.count.set(count);
    }
}

#[test]
fn a_length_is_never_an_extreme() {
    let found = failure(sweep("ShortTally"));
    assert_eq!(
        (kind(&found), given(&found).as_str()),
        (Some(Kind::IntegerOverflow), "x: length 65536; count: unwritten")
    );
}
