//! Conversion from one element type to another.
//!
//! A float rounds to nearest, and becomes an integer by truncating and saturating. Each conversion has a form that all
//! six workers share, `Cast1D`, and those between floating-point types also have one for a single worker.

use vertex_runtime::{numbers::ElementType, prelude::*};

use crate::estimate::{shared, vectors};

/// Converts each element, on all six workers.
#[vertex(
    name = "popops::Cast1D",
    instances([f32, Half, i32, u8], [f32, Half, i32, u8]),
    except(f32, f32),
    except(Half, Half),
    except([i32, u8], [i32, u8]),
    cycles = shared(vectors::<Src>(num_elems).max(vectors::<Dst>(num_elems)), 3),
    constraints(elem(src) != elem(dst))
)]
pub struct Cast1D<Src: Convert, Dst: Convert> {
    /// The elements.
    #[edge(layout = OnePtr, align = src_align::<Src, Dst>(), len = num_elems)]
    src: Input<[Src]>,
    /// The same, converted.
    #[edge(layout = OnePtr, align = dst_align::<Src, Dst>(), len = num_elems)]
    dst: Output<[Dst]>,
    /// How many there are.
    num_elems: usize,
}

#[vertex]
impl<Src: Convert, Dst: Convert> Cast1D<Src, Dst> {
    fn compute(&self, team: Team) {
        // Halves that are made from ints need not start on a word, and workers that split them would then race.
        team.word_safe_for(self.dst).split(self.num_elems).each(|i| self.dst[i] = self.src[i].cast());
    }
}

/// Converts each element, on one worker.
#[vertex(
    name = "popops::Cast1DSingleWorker",
    instances(f32, Half),
    instances(Half, f32),
    constraints(elem(src) != elem(dst))
)]
pub struct Cast1DSingleWorker<Src: Convert, Dst: Convert> {
    /// The elements.
    #[edge(layout = OnePtr, align = src_align::<Src, Dst>(), len = num_elems)]
    src: Input<[Src]>,
    /// The same, converted.
    #[edge(layout = OnePtr, align = dst_align::<Src, Dst>(), len = num_elems)]
    dst: Output<[Dst]>,
    /// How many there are.
    num_elems: usize,
}

#[vertex]
impl<Src: Convert, Dst: Convert> Cast1DSingleWorker<Src, Dst> {
    fn compute(&self) {
        lanes(self.num_elems).each(|i| self.dst[i] = self.src[i].cast());
    }
}

/// Whether PopLibs converts these four at a time, for which it asks more alignment than the elements have.
const fn is_vectorised(src: ElementType, dst: ElementType) -> bool {
    use ElementType::{F32, Half, I8, U8};
    matches!((src, dst), (F32, Half) | (Half, F32) | (F32 | Half, I8 | U8) | (I8 | U8, F32 | Half))
}

const fn src_align<Src: Element, Dst: Element>() -> usize {
    if is_vectorised(Src::TYPE, Dst::TYPE) { 8 } else { size_of::<Src>() }
}

const fn dst_align<Src: Element, Dst: Element>() -> usize {
    if !is_vectorised(Src::TYPE, Dst::TYPE) {
        size_of::<Dst>()
    } else if size_of::<Dst>() > size_of::<Src>() {
        8
    } else {
        4
    }
}
