//! Scales and offsets the channels of an image, and pads each pixel from three to four.

use vertex_runtime::{prelude::*, sweep::Case};

/// Computes `(in * inScale - offset) * scale` for each channel of each pixel, rounding every step to the output
/// type, and adds a fourth channel of zero.
#[vertex(
    name = "popops::NormaliseImage",
    instances(f32, f32),
    instances([Half, u8], Half),
    requires(packed_n_pixels % 8 <= WORKERS),
    cycles = cycles::<In>(pixels(packed_n_pixels)),
    assembly = size_of::<In>() == 1,
    generate = generate
)]
pub struct NormaliseImage<In: Number, Out: Float> {
    /// Three channels for each pixel.
    #[edge(layout = OnePtr, align = 4, len = 3 * pixels(packed_n_pixels))]
    r#in: Input<[In]>,
    /// Four channels for each pixel.
    #[edge(layout = OnePtr, align = 8, len = 4 * pixels(packed_n_pixels))]
    out: Output<[Out]>,
    /// What each channel is multiplied by at the end.
    #[edge(layout = OnePtr, align = 8, len = 3)]
    scales: Input<[Out]>,
    /// What is subtracted from each channel.
    #[edge(layout = OnePtr, align = 8, len = 3)]
    offsets: Input<[Out]>,
    /// What every channel is multiplied by first.
    in_scale: Out,
    /// 8 times the pixels that every worker has, plus the number of workers that have one more.
    packed_n_pixels: usize,
}

#[vertex]
impl<In: Number, Out: Float> NormaliseImage<In, Out> {
    fn compute(&self, team: Team) {
        let offsets = Lanes::cycle([self.offsets[0], self.offsets[1], self.offsets[2], Out::ZERO]);
        let scales = Lanes::cycle([self.scales[0], self.scales[1], self.scales[2], Out::ZERO]);
        // Zero in the fourth lane too, so that the padding is +0 even if `inScale` is negative or infinite.
        let in_scale = Lanes::cycle([self.in_scale, self.in_scale, self.in_scale, Out::ZERO]).widen();
        let channels = self.r#in.padded::<3, 4>();
        team.interleaved(4 * pixels(self.packed_n_pixels), 4).each(|i| {
            // Every input is exact in the output type, so this is the product in that type.
            let scaled: Lanes<Out> = (channels[i].cast::<f32>() * in_scale).narrow();
            self.out[i] = (scaled - offsets) * scales;
        });
    }
}

/// The `packedNPixels` of an image of `pixels` pixels.
pub const fn pack_pixels(pixels: usize) -> usize {
    8 * (pixels / WORKERS) + pixels % WORKERS
}

#[vertex]
fn pixels(packed: usize) -> usize {
    packed / 8 * WORKERS + packed % 8
}

fn cycles<In>(pixels: usize) -> usize {
    let (start, each) = match size_of::<In>() {
        1 => (29, 8),
        2 => (52, 11),
        _ => (52, 17),
    };
    WORKERS * (start + each * (pixels / WORKERS + usize::from(pixels % WORKERS > 1)))
}

fn generate(case: &mut Case) {
    let pixels = case.size();
    case.set("packedNPixels", pack_pixels(pixels));
}
