//! Gathers slices of a tensor by index.

use vertex_runtime::{prelude::*, sweep::Case};

/// Copies slice `offsets[n] - baseOffset` of `baseT` to slice `n` of `subT`, for each offset that this tile has.
#[vertex(name = "popops::MultiSlice", instances([f32, Half, i32, u8]), assembly, generate = generate)]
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
    /// A hint for the assembly, with no effect on the result.
    indices_are_sorted: bool,
    /// A hint for the assembly, with no effect on the result.
    split_single_region: bool,
    /// A hint for the assembly, with no effect on the result.
    max_elements_per_worker: usize,
}

#[vertex]
impl<T: Element> MultiSlice<T> {
    fn compute(&self, worker: usize) {
        // Sharing out elements, and not slices, keeps each word to one worker whatever the size of a slice.
        let (size, mine) = (self.region_size, share(self.offsets.len() * self.region_size, worker));
        if mine.is_empty() {
            return;
        }
        for slice in mine.start / size..mine.end.div_ceil(size) {
            let position = self.offsets[slice].wrapping_sub(self.base_offset) as usize;
            if position < self.num_base_elements {
                let (from, to) = (self.base_t.skip(position * size), self.sub_t.skip(slice * size));
                lanes(mine.start.saturating_sub(slice * size)..size.min(mine.end - slice * size))
                    .each(|i| to[i] = from[i]);
            }
        }
    }
}

/// Offsets on this tile, and just to either side of it.
fn generate(case: &mut Case) {
    let (first, slices) = (case.size(), case.below(12));
    let offsets: Vec<u32> =
        (0..case.below(20)).map(|_| (first + case.below(slices + 2)).saturating_sub(1) as u32).collect();
    case.set("offsets", offsets);
    case.set("baseOffset", first);
    case.set("numBaseElements", slices);
}
