//! Gathers slices of a tensor by index.

use std::ops::Range;

use vertex_runtime::{prelude::*, sweep::Case};

/// Copies slice `offsets[n] - baseOffset` of `baseT` to slice `n` of `subT`, for each offset that this tile has.
///
/// The caller divides the work. With elements narrower than a word, it must give each worker whole words of `subT`.
#[vertex(
    name = "popops::MultiSlice",
    instances([f32, Half, i32, u8]),
    requires(
        split_single_region || max_elements_per_worker >= offsets.len().div_ceil(WORKERS),
        !split_single_region || max_elements_per_worker >= region_size.div_ceil(WORKERS),
        !split_single_region || offsets.len() == 1
    ),
    assembly,
    generate = generate
)]
pub struct MultiSlice<T: Element> {
    /// Which slices to take, as positions in the whole tensor.
    offsets: Input<[u32]>,
    /// This tile's slices, end to end.
    #[edge(layout = OnePtr, len = num_base_elements * region_size)]
    base_t: Input<[T]>,
    /// One slice for each offset. Those that another tile has are left as they are.
    #[edge(layout = OnePtr, align = 4, len = offsets.len() * region_size, allow(unwritten_output, non_finite))]
    sub_t: Output<[T]>,
    /// The position of this tile's first slice in the whole tensor.
    base_offset: u32,
    /// The slices on this tile.
    num_base_elements: usize,
    /// The elements in one slice.
    #[state(stored = u16)]
    region_size: usize,
    /// A promise that `offsets` never decrease. The launch fails if they do.
    indices_are_sorted: bool,
    /// Whether the workers divide the elements of a single slice among them, and not the offsets.
    split_single_region: bool,
    /// How many offsets each worker takes, or how many elements if `splitSingleRegion` is set.
    max_elements_per_worker: usize,
}

#[vertex]
impl<T: Element> MultiSlice<T> {
    fn compute(&self, worker: usize) {
        let (count, size) = (self.offsets.len(), self.region_size);
        let (slices, elements) = if self.split_single_region {
            (0..count, self.part(size, worker))
        } else {
            (self.part(count, worker), 0..size)
        };
        for slice in slices {
            let offset = self.offsets[slice];
            if self.indices_are_sorted && slice > 0 {
                assert!(
                    self.offsets[slice - 1] <= offset,
                    "`indicesAreSorted` is set, but `offsets[{slice}]` decreases"
                );
            }
            let position = offset.wrapping_sub(self.base_offset) as usize;
            if position < self.num_base_elements {
                let (from, to) = (self.base_t.skip(position * size), self.sub_t.skip(slice * size));
                lanes(elements.clone()).each(|i| to[i] = from[i]);
            }
        }
    }

    /// Which of `count` offsets or elements are `worker`'s.
    fn part(&self, count: usize, worker: usize) -> Range<usize> {
        let each = self.max_elements_per_worker.min(count);
        (worker * each).min(count)..((worker + 1) * each).min(count)
    }
}

/// Offsets on this tile and just to either side of it, with the work divided into whole words.
fn generate(case: &mut Case) {
    let (first, slices, size, sorted, split) = (case.size(), case.below(12), case.size(), case.flag(), case.flag());
    let count = if split { 1 } else { case.below(40) };
    let mut offsets: Vec<u32> = (0..count).map(|_| (first + case.below(slices + 2)).saturating_sub(1) as u32).collect();
    if sorted {
        offsets.sort_unstable();
    }
    case.set("offsets", offsets);
    case.set("baseOffset", first);
    case.set("numBaseElements", slices);
    case.set("regionSize", size);
    case.set("indicesAreSorted", sorted);
    case.set("splitSingleRegion", split);
    case.set("maxElementsPerWorker", if split { size } else { count }.div_ceil(WORKERS).next_multiple_of(4));
}
