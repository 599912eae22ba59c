//! MultiSlice and DynamicSlice2D, against plain indexing.

use codelets::dynamic_slice::REMAP_INVALID;
use vertex_runtime::{finding::Kind, prelude::*, tile::MistakeKind};
use vertex_tests::{every_way, rows_every_way};

use crate::named;

const UNTOUCHED: f64 = 255.0;

fn as_f64<T: Convert>(values: Vec<T>) -> Vec<f64> {
    values.into_iter().map(|value| value.cast::<f32>().into()).collect()
}

fn multi_slice<T: Convert>() {
    let offsets = [12_u32, 9, 10, 14, 15, 12, u32::MAX];
    for size in [0, 1, 3, 4, 45] {
        let base: Vec<f64> = (0..5 * size).map(|at| at as f64).collect();
        let slice = |&offset: &u32| match offset {
            10..15 => base[(offset as usize - 10) * size..][..size].to_vec(),
            _ => vec![UNTOUCHED; size],
        };
        let binding = named(&format!("MultiSlice<{}>", T::TYPE))
            .set("offsets", offsets)
            .set("baseT", &base)
            .set("subT", vec![UNTOUCHED; 7 * size]);
        let binding = binding.set("baseOffset", 10).set("numBaseElements", 5).set("regionSize", size);
        let binding =
            binding.set("indicesAreSorted", false).set("splitSingleRegion", false).set("maxElementsPerWorker", 4);
        assert_eq!(
            as_f64(every_way::<T>(&binding, "subT")),
            offsets.iter().flat_map(slice).collect::<Vec<_>>(),
            "{size}"
        );
    }
}

#[test]
fn multi_slice_takes_the_slices_on_this_tile_and_leaves_the_rest() {
    multi_slice::<f32>();
    multi_slice::<Half>();
    multi_slice::<i32>();
    multi_slice::<u8>();
}

/// A `MultiSlice` over 8 slices of `size` elements that count up from 0, with `each` offsets for a worker.
fn gather(element: &str, offsets: &[u32], size: usize, each: usize) -> Binding {
    let binding = named(&format!("MultiSlice<{element}>"))
        .set("offsets", offsets)
        .set("baseT", Vec::from_iter((0..8 * size).map(|at| at as f64)))
        .set("baseOffset", 0)
        .set("numBaseElements", 8)
        .set("regionSize", size);
    binding.set("indicesAreSorted", false).set("splitSingleRegion", false).set("maxElementsPerWorker", each)
}

#[track_caller]
fn assert_refused(binding: Binding, requirement: &str) {
    let error = Tile::default().bind(binding).unwrap_err();
    assert_eq!(Vec::from_iter(error.mistakes.iter().map(|mistake| mistake.kind)), [MistakeKind::Requirement]);
    assert!(error.to_string().contains(requirement), "{error}");
}

/// The kinds of finding that fail a launch.
fn faults(binding: Binding) -> Vec<Kind> {
    let mut tile = Tile::default();
    let launch = tile.bind(binding).unwrap();
    tile.run(&launch).err().iter().flat_map(|fault| &fault.findings).map(|finding| finding.kind).collect()
}

#[test]
fn the_workers_must_cover_every_offset() {
    let offsets = [7, 6, 5, 4, 3, 2, 1, 0];
    assert_refused(gather("int", &offsets, 1, 1), "offsets.len().div_ceil(WORKERS)");
    assert_eq!(every_way::<i32>(&gather("int", &offsets[..6], 1, 1), "subT"), [7, 6, 5, 4, 3, 2]);
    for each in [2, u32::MAX as usize] {
        assert_eq!(every_way::<i32>(&gather("int", &offsets, 1, each), "subT"), [7, 6, 5, 4, 3, 2, 1, 0]);
    }
}

#[test]
fn the_workers_can_split_a_single_slice_if_they_cover_it() {
    let split = |offsets, size| gather("int", offsets, size, 2).set("splitSingleRegion", true);
    assert_eq!(every_way::<i32>(&split(&[1], 12), "subT"), Vec::from_iter(12..24));
    assert_refused(split(&[1], 13), "region_size.div_ceil(WORKERS)");
    assert_refused(split(&[1, 2], 12), "offsets.len() == 1");
}

#[test]
fn workers_whose_slices_share_a_word_race() {
    assert_eq!(faults(gather("half", &[0, 1, 2], 3, 1)), [Kind::WordRace]);
    assert_eq!(faults(gather("half", &[0, 1, 2], 3, 2)), []);
}

#[test]
fn offsets_that_are_said_to_be_sorted_must_be() {
    let sorted = |offsets| gather("int", offsets, 1, 2).set("indicesAreSorted", true);
    assert_eq!(every_way::<i32>(&sorted(&[1, 3, 3, 4]), "subT"), [1, 3, 3, 4]);
    assert_eq!(faults(sorted(&[1, 3, 2, 4])), [Kind::Panic]);
}

#[test]
fn an_offset_wraps_around_the_base_offset() {
    let binding = gather("int", &[u32::MAX, 0, 6], 1, 1).set("baseOffset", u32::MAX);
    assert_eq!(every_way::<i32>(&binding, "subT"), [0, 1, 7]);
}

fn dynamic_slice<T: Convert>() {
    let (widths, row) = ([3, 40], |region: usize, row: usize| vec![(10 * region + row) as f64; [3, 40][region]]);
    let base: Vec<_> = (0..2).flat_map(|region| (0..4).map(move |at| row(region, at))).collect();
    let before: Vec<_> = widths.into_iter().flat_map(|width| vec![vec![UNTOUCHED; width]; 3]).collect();
    for (offset, remap, first) in [
        (0, 0, Some(0)),
        (3, 0, Some(3)),
        (4, 0, None),
        (4, REMAP_INVALID, Some(0)),
        (u32::MAX, REMAP_INVALID, Some(0)),
    ] {
        let binding = named(&format!("DynamicSlice2D<{}>", T::TYPE))
            .set("offset", offset)
            .set("baseT", &base)
            .set("subT", &before);
        let binding = binding.set("numSubElements", 3).set("numRegions", 2).set("numBaseElements", 4 + remap);
        let taken =
            |first: usize| (0..2).flat_map(|region| (0..3).map(move |at| row(region, (first + at) % 4))).collect();
        let got: Vec<_> = rows_every_way::<T>(&binding, "subT").into_iter().map(as_f64).collect();
        assert_eq!(got, first.map_or(before.clone(), taken), "offset {offset}");
    }
}

#[test]
fn dynamic_slice_wraps_and_skips_or_remaps_an_invalid_offset() {
    dynamic_slice::<f32>();
    dynamic_slice::<Half>();
    dynamic_slice::<i32>();
}
