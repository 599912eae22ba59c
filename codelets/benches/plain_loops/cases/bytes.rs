//! Elements of one byte, four of which share a word.

use vertex_runtime::{prelude::*, tile::Bindable};

use super::data::Data;

/// The 32-bit FNV-1a hash.
#[vertex(name = "plain::Hash")]
struct Hash {
    text: Input<[u8]>,
    hash: Output<u32>,
}

#[vertex]
impl Hash {
    fn compute(&self) {
        let mut hash = 0x811C_9DC5_u32;
        for byte in self.text {
            hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        }
        self.hash.set(hash);
    }
}

/// Scales pixels by `gain / 256`. Each worker takes one block of whole words.
#[vertex(name = "plain::Brighten")]
struct Brighten {
    pixels: Input<[u8]>,
    #[edge(layout = OnePtr, align = 4, len = pixels.len())]
    out: Output<[u8]>,
    gain: u16,
}

#[vertex]
impl Brighten {
    fn compute(&self, worker: usize) {
        for i in share(self.pixels.len(), worker) {
            self.out[i] = ((u32::from(self.pixels[i]) * u32::from(self.gain)) >> 8).min(255) as u8;
        }
    }
}

pub fn cases(data: &mut Data) -> Vec<Binding> {
    vec![
        Hash::binding().text(data.integers::<u8>(3000, 0..256)).into_binding(),
        Brighten::binding().pixels(data.integers::<u8>(20_000, 0..256)).gain(300).into_binding(),
    ]
}
