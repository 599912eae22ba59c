//! Takes consecutive slices of a tensor, from an offset that is known only at run time.

use vertex_runtime::{prelude::*, sweep::Case};

/// The bit of `numBaseElements` that makes an offset out of range mean 0.
pub const REMAP_INVALID: usize = 1 << 31;

/// For each region, copies `numSubElements` rows of `baseT` from `offset` on, wrapping at the end.
#[vertex(
    name = "popops::DynamicSlice2D",
    instances([f32, Half, i32, bool]),
    requires(num_base_elements % REMAP_INVALID > 0),
    assembly,
    generate = generate
)]
pub struct DynamicSlice2D<T: Element> {
    /// The first row to take.
    offset: Input<u32>,
    /// Each region's rows in turn. The rows of a region are equally long.
    #[edge(layout = CompactDeltaN, len = num_regions * (num_base_elements % REMAP_INVALID))]
    #[rows(len = base_t[row - row % (num_base_elements % REMAP_INVALID)].len())]
    base_t: Rows<Input<[T]>>,
    /// The rows to take of each region.
    #[state(stored = u16)]
    num_sub_elements: usize,
    /// The rows taken. An offset out of range leaves them as they are, unless it is remapped.
    #[edge(layout = CompactDeltaN, len = num_regions * num_sub_elements, allow(unwritten_output, non_finite))]
    #[rows(len = base_t[row / num_sub_elements * (num_base_elements % REMAP_INVALID)].len())]
    sub_t: Rows<Output<[T]>>,
    /// The number of regions.
    #[state(stored = u16)]
    num_regions: usize,
    /// The rows in each region of `baseT`, plus 2^31 to remap an offset that is out of range.
    num_base_elements: usize,
}

#[vertex]
impl<T: Element> DynamicSlice2D<T> {
    fn compute(&self) {
        let rows = self.num_base_elements % REMAP_INVALID;
        let first = match self.offset.get() as usize {
            offset if offset < rows => offset,
            _ if self.num_base_elements >= REMAP_INVALID => 0,
            _ => return,
        };
        for region in 0..self.num_regions {
            for (taken, row) in (0..self.num_sub_elements).zip((first..rows).chain((0..rows).cycle())) {
                let (from, to) = (self.base_t[region * rows + row], self.sub_t[region * self.num_sub_elements + taken]);
                lanes(from.len()).each(|i| to[i] = from[i]);
            }
        }
    }
}

fn generate(case: &mut Case) {
    let (regions, rows, taken) = (case.below(4), 1 + case.below(5), case.below(7));
    let (offset, remap) = (case.below(rows + 1), case.below(2) * REMAP_INVALID);
    let lens: Vec<usize> = (0..regions).flat_map(|_| vec![case.size(); rows]).collect();
    case.fill_rows("baseT", lens);
    case.set("offset", offset);
    case.set("numRegions", regions);
    case.set("numSubElements", taken);
    case.set("numBaseElements", rows + remap);
}
