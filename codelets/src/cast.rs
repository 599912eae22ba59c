//! Conversion from one element type to another.

use vertex_runtime::prelude::*;

/// Converts each element. Floats round to nearest, and become integers by truncating and saturating.
#[vertex(
    name = "popops::Cast",
    instances([f32, Half, i32, u8], [f32, Half, i32, u8]),
    except(f32, f32),
    except(Half, Half),
    except([i32, u8], [i32, u8]),
    constraints(elem(src) != elem(dst))
)]
pub struct Cast<Src: Convert, Dst: Convert> {
    /// The elements.
    #[edge(layout = CompactPtr, align = 8, len = num_elems)]
    src: Input<[Src]>,
    /// The same, converted.
    #[edge(layout = CompactPtr, align = if size_of::<Dst>() > size_of::<Src>() { 8 } else { 4 }, len = num_elems)]
    dst: Output<[Dst]>,
    /// How many there are.
    num_elems: usize,
}

#[vertex]
impl<Src: Convert, Dst: Convert> Cast<Src, Dst> {
    fn compute(&self) {
        lanes(self.num_elems).each(|i| self.dst[i] = self.src[i].cast());
    }
}

/// Converts each quarter, with its scale applied.
#[vertex(name = "popops::Cast<quarter, Dst>", instances([f32, Half]), constraints(elem(src) != elem(dst)))]
pub struct CastFromQuarter<Dst: Float> {
    /// The quarters.
    #[edge(layout = OnePtr, align = 8, len = num_elems)]
    src: Input<[Quarter]>,
    /// The same, converted.
    #[edge(layout = OnePtr, align = 8, len = num_elems)]
    dst: Output<[Dst]>,
    /// How many there are.
    num_elems: usize,
    /// The format and scale of `src`.
    metadata: Input<u8>,
}

#[vertex]
impl<Dst: Float> CastFromQuarter<Dst> {
    fn compute(&self) {
        let metadata = QuarterMetadata::from_bits(self.metadata.get());
        lanes(self.num_elems).each(|i| self.dst[i] = self.src[i].to_f32(metadata).narrow());
    }
}

/// Converts each element to a quarter. A float goes by way of half, as it does on the tile.
#[vertex(name = "popops::Cast<Src, quarter>", instances([f32, Half]), constraints(elem(src) != elem(dst)))]
pub struct CastToQuarter<Src: Float> {
    /// The elements.
    #[edge(layout = OnePtr, align = 8, len = num_elems)]
    src: Input<[Src]>,
    /// The same, converted.
    #[edge(layout = OnePtr, align = 8, len = num_elems)]
    dst: Output<[Quarter]>,
    /// How many there are.
    num_elems: usize,
    /// The format and scale of `dst`.
    metadata: Input<u8>,
}

#[vertex]
impl<Src: Float> CastToQuarter<Src> {
    fn compute(&self) {
        let metadata = QuarterMetadata::from_bits(self.metadata.get());
        lanes(self.num_elems).each(|i| self.dst[i] = self.src[i].narrow::<Half>().to_quarter(metadata));
    }
}
