//! Damaged input is read or refused, and never panics.

use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};
use zip::CompressionMethod;

use crate::{
    probes::{Probe, probe},
    saved::*,
};

const MUTANTS: usize = 1500;

/// Text that means something to one of the parsers.
const TOKENS: &[&[u8]] = &[
    b"0",
    b"9",
    b"-",
    b",",
    b".",
    b"(",
    b")",
    b"[",
    b"]",
    b"{",
    b"\"",
    b"'",
    b"=",
    b"\\",
    b">",
    b"O",
    b"S",
    b"e99",
    b"True",
    b"4294967296",
    b"18446744073709551615",
    b"\xff\xff\xff\xff",
    b"\0\0\0\0",
    b"\xc3\xa9",
];

fn mutate(bytes: &mut Vec<u8>, below: &mut impl FnMut(usize) -> usize) {
    let (at, token) = (below(bytes.len()), TOKENS[below(TOKENS.len())]);
    match below(8) {
        0 => bytes.truncate(at + 1),
        1 => drop(bytes.splice(at..at, token.iter().copied())),
        2 | 3 => bytes[at] ^= 1 << below(8),
        4 => bytes[at] = below(256) as u8,
        _ => bytes[at..].iter_mut().zip(token).for_each(|(byte, new)| *byte = *new),
    }
}

/// Some mutants must be read and some refused, or the mutations do not reach past the first check.
fn survives(original: &[u8], give: impl Fn(Probe, &[u8]) -> Probe) {
    assert!(give(probe("Nested"), original).outputs().is_ok());
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(7);
    let mut below = |bound: usize| (generator.next_u64() % bound as u64) as usize;
    let is_read = |_: &usize| {
        let mut mutant = original.to_vec();
        (0..=below(3)).for_each(|_| mutate(&mut mutant, &mut below));
        give(probe("Nested"), &mutant).outputs().is_ok()
    };
    let read = (0..MUTANTS).filter(is_read).count();
    assert!(0 < read && read < MUTANTS, "{read} were read");
}

#[test]
fn npy_files() {
    let array = fortran_npy(">i2", "2, 1, 3         ", &le!(i16: 1, 2, 3, 4, 5, 6));
    survives(&array, |probe, bytes| probe.npy("myRows", bytes));
}

#[test]
fn npz_files() {
    for method in [CompressionMethod::Stored, CompressionMethod::Deflated] {
        let file = npz_by(method, &[("myRows.0", floats(&[1.0, 2.0])), ("myRows.1", floats(&[]))]);
        survives(&file, |probe, bytes| probe.file("in.npz", bytes));
    }
}

#[test]
fn safetensors_files() {
    let file = safetensors("myRows", "F32", &[2, 2], &le!(f32: 1.0, 2.0, 3.0, 4.0));
    survives(&file, |probe, bytes| probe.file("in.safetensors", bytes));
}

#[test]
fn assignments() {
    survives(b"myRows=[[1, -2.5e3, nan], [], [[true], [4]]]", |probe, bytes| {
        probe.set(&String::from_utf8_lossy(bytes))
    });
}
