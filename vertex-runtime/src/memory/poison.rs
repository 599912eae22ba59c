//! What fresh memory holds, so that a missing initialisation cannot pass by luck.

use std::ops::Range;

/// The bytes of each fresh word. They are a signalling NaN as a float and as either half, so no arithmetic gives them.
pub(crate) const POISON: [u8; 4] = [0xA5, 0x7D, 0xA5, 0x7F];

/// Fills `bytes`, of which the first is at `offset`.
pub(super) fn fill(bytes: &mut [u8], offset: usize) {
    let word: [u8; 4] = std::array::from_fn(|at| POISON[(offset + at) % 4]);
    let (words, rest) = bytes.as_chunks_mut();
    words.fill(word);
    rest.copy_from_slice(&word[..rest.len()]);
}

/// The stretches of `bytes`, in whole elements of `width`, that hold poison. The first byte is at `offset`.
pub(crate) fn stretches(bytes: &[u8], offset: usize, width: usize) -> Vec<Range<usize>> {
    // Any four bytes of poison, or an aligned two, have one of these pairs. This pass has no branch, and usually finds none.
    let pairs = bytes[(offset % 2).min(bytes.len())..].as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair));
    let mut found: Vec<Range<usize>> = Vec::new();
    if pairs.fold(false, |any, pair| any | (pair == 0x7DA5) | (pair == 0x7FA5)) {
        for (element, start) in bytes.chunks_exact(width).zip((offset..).step_by(width)) {
            if element.iter().zip(start..).all(|(&byte, at)| byte == POISON[at % 4]) {
                match found.last_mut().filter(|last| last.end == start) {
                    Some(last) => last.end += width,
                    None => found.push(start..start + width),
                }
            }
        }
    }
    found
}
