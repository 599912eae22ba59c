//! For each layout, a vertex whose first field `x` has it, and a way to bind one.

use vertex_runtime::{
    prelude::*,
    tile::{Argument, BindError, Launch},
};

declare! {
    InSpan { x: Input<[u8]> }
    InShortSpan { #[edge(layout = ShortSpan)] x: Input<[u8]> }
    InOnePtr { #[edge(layout = OnePtr)] x: Input<[u8]> }
    InScaledPtr32 { #[edge(layout = ScaledPtr32)] x: Input<[u8]> }
    InScaledPtr64 { #[edge(layout = ScaledPtr64)] x: Input<[u8]> }
    InScaledPtr128 { #[edge(layout = ScaledPtr128)] x: Input<[u8]> }
    InScalar { x: Input<u8> }
    InDeltaN { #[edge(layout = DeltaN)] x: Rows<Input<[u8]>> }
    InDeltaNElements { #[edge(layout = DeltaNElements)] x: Rows<Input<[u8]>> }
    InRowsOfSpans { x: Rows<Input<[u8]>> }
    InRowsOfShortSpans { #[edge(layout = ShortSpan)] #[rows(layout = ShortSpan)] x: Rows<Input<[u8]>> }
    InRowsOfScaled { #[edge(layout = CompactPtr)] #[rows(layout = ScaledPtr128)] x: Rows<Input<[u8]>> }
    InRowsOfScalars { x: Rows<Input<u8>> }
    InQuarters { x: Input<[Quarter]> }
    InInterleaved { #[edge(interleaved)] x: Input<[u8]> }
}

#[vertex(instances([1, 2, 4, 8, 16]))]
struct InCompactPtr<const ALIGN: usize> {
    #[edge(layout = CompactPtr, align = ALIGN)]
    x: Input<[u8]>,
}

#[vertex]
impl<const ALIGN: usize> InCompactPtr<ALIGN> {
    fn compute(&self) {}
}

/// It reports what its body sees of each row.
#[vertex(instances([2, 16]))]
struct InCompactDeltaN<const ALIGN: usize> {
    #[edge(layout = CompactDeltaN)]
    #[rows(align = ALIGN)]
    x: Rows<Input<[u16]>>,
    #[edge(len = x.len())]
    sums: Output<[u32]>,
}

#[vertex]
impl<const ALIGN: usize> InCompactDeltaN<ALIGN> {
    fn compute(&self) {
        for (i, row) in self.x.iter().enumerate() {
            self.sums[i] = row.iter().map(u32::from).sum();
        }
    }
}

pub fn bind(tile: &mut Tile, name: &str, x: impl Into<Argument>) -> Result<Launch, BindError> {
    tile.bind(Binding::named(name).unwrap().set("x", x))
}
