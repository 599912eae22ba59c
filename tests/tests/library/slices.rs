//! MultiSlice and DynamicSlice2D, against plain indexing.

use codelets::dynamic_slice::REMAP_INVALID;
use vertex_runtime::prelude::*;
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
            binding.set("indicesAreSorted", false).set("splitSingleRegion", false).set("maxElementsPerWorker", 2);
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

fn dynamic_slice<T: Convert>() {
    let (widths, row) = ([3, 40], |region: usize, row: usize| vec![(10 * region + row) as f64; [3, 40][region]]);
    let base: Vec<_> = (0..2).flat_map(|region| (0..4).map(move |at| row(region, at))).collect();
    let before: Vec<_> = widths.into_iter().flat_map(|width| vec![vec![UNTOUCHED; width]; 3]).collect();
    for (offset, remap, first) in [(0, 0, Some(0)), (3, 0, Some(3)), (4, 0, None), (4, REMAP_INVALID, Some(0))] {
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
