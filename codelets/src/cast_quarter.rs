//! Conversion to and from quarters.
//!
//! Poplar attaches a format and a scale to an edge of quarters. Here that byte is the last field, `metadata`.

use vertex_runtime::prelude::*;

/// Converts each quarter and applies its scale, on all six workers.
#[vertex(name = "popops::Cast1D<quarter, Dst>", instances([f32, Half]), constraints(elem(src) != elem(dst)))]
pub struct Cast1DFromQuarter<Dst: Float> {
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
impl<Dst: Float> Cast1DFromQuarter<Dst> {
    fn compute(&self, team: Team) {
        let metadata = QuarterMetadata::from_bits(self.metadata.get());
        team.split(self.num_elems).each(|i| self.dst[i] = self.src[i].to_f32(metadata).narrow());
    }
}

/// Converts each quarter and applies its scale, on one worker.
#[vertex(
    name = "popops::Cast1DSingleWorker<quarter, Dst>",
    instances([f32, Half]),
    constraints(elem(src) != elem(dst))
)]
pub struct Cast1DSingleWorkerFromQuarter<Dst: Float> {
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
impl<Dst: Float> Cast1DSingleWorkerFromQuarter<Dst> {
    fn compute(&self) {
        let metadata = QuarterMetadata::from_bits(self.metadata.get());
        lanes(self.num_elems).each(|i| self.dst[i] = self.src[i].to_f32(metadata).narrow());
    }
}

/// Takes the scale out of each element and then rounds it once to a quarter, on all six workers.
#[vertex(name = "popops::Cast1D<Src, quarter>", instances([f32, Half]), constraints(elem(src) != elem(dst)))]
pub struct Cast1DToQuarter<Src: Float> {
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
impl<Src: Float> Cast1DToQuarter<Src> {
    fn compute(&self, team: Team) {
        let metadata = QuarterMetadata::from_bits(self.metadata.get());
        team.split(self.num_elems).each(|i| self.dst[i] = self.src[i].to_quarter(metadata));
    }
}

/// Takes the scale out of each element and then rounds it once to a quarter, on one worker.
#[vertex(
    name = "popops::Cast1DSingleWorker<Src, quarter>",
    instances([f32, Half]),
    constraints(elem(src) != elem(dst))
)]
pub struct Cast1DSingleWorkerToQuarter<Src: Float> {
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
impl<Src: Float> Cast1DSingleWorkerToQuarter<Src> {
    fn compute(&self) {
        let metadata = QuarterMetadata::from_bits(self.metadata.get());
        lanes(self.num_elems).each(|i| self.dst[i] = self.src[i].to_quarter(metadata));
    }
}
