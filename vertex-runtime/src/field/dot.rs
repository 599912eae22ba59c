//! The dot products of rows of two edges, which are the inner loop of a matrix product.

use fearless_simd::Simd;

use super::{Edge, Execution, View, window::Window};
use crate::{
    descriptor::layout::Span,
    execution::Site,
    lanes::{LANES, LaneIndex, Lanes},
    numbers::{ElementType, Float},
    simd::{
        dot,
        isa::Isa,
        kernels::{
            may_be_non_finite,
            operation::{ADD, MULTIPLY},
        },
    },
};

impl<T: Float, D, M: Execution> Edge<[T], D, Span, M> {
    /// The dot product, in float, of each of its first `R` rows with row `index` of `right`. A row has `len` elements.
    ///
    /// Result `r` has the bits of `lanes(len).sum(|k| self[r * len + k].widen() * right[index * len + k].widen())`, and
    /// is checked as that would be, but comes several times sooner. It is zero if this edge has no whole row `r`.
    ///
    /// ```
    /// use vertex_runtime::prelude::*;
    ///
    /// #[vertex]
    /// struct MatrixTimesVector {
    ///     matrix: Input<[f32]>,
    ///     vector: Input<[f32]>,
    ///     #[edge(len = matrix.len() / vector.len())]
    ///     out: Output<[f32]>,
    /// }
    ///
    /// #[vertex]
    /// impl MatrixTimesVector {
    ///     fn compute(&self, team: Team) {
    ///         team.split(self.out.len()).each(|row| {
    ///             let [product] = self.vector.dot_products(self.matrix, self.vector.len(), row);
    ///             self.out[row] = product;
    ///         });
    ///     }
    /// }
    ///
    /// let mut tile = Tile::default();
    /// let launch = tile.bind(MatrixTimesVector::binding().matrix([1.0, 2.0, 3.0, 4.0]).vector([10.0, 1.0]))?;
    /// tile.run(&launch)?;
    /// assert_eq!(tile.read(launch.out), [12.0, 34.0]);
    /// # Ok::<(), Error>(())
    /// ```
    #[inline(always)]
    #[track_caller]
    pub fn dot_products<const R: usize>(
        &self,
        right: Edge<[T], impl Sized, impl Sized, M>,
        len: usize,
        index: LaneIndex<M>,
    ) -> [Lanes<f32, M>; R] {
        let mut results = [Lanes::splat(0.0); R];
        // Comparing is quicker than dividing, and most calls have all the rows.
        let rows = if len > 0 && self.len() / R.max(1) >= len { R } else { self.len().checked_div(len).unwrap_or(0) };
        if rows.min(R) == 0 {
            return results;
        }
        if let Some(products) = unwatched::<T, M, R>(self.view, rows, right.view, len, index) {
            for row in 0..R {
                results[row] = Lanes::from_raw(products[row]);
            }
        } else {
            for (row, result) in results[..rows].iter_mut().enumerate() {
                *result = term_by_term::<T, M>(self.view, row * len, right.view, len, index, Site::caller());
            }
        }
        results
    }
}

/// The products by the kernel that checks nothing, if there is nothing in them for a launch to hear of.
#[inline(always)]
fn unwatched<T: Float, M: Execution, const R: usize>(
    left: View<M>,
    rows: usize,
    right: View<M>,
    len: usize,
    index: LaneIndex<M>,
) -> Option<[[f32; LANES]; R]> {
    let is_watched = |view: View<M>| view.traits.is_tracked || view.traits.is_wary;
    if M::GENERAL || index.single.is_some() || M::CHECKED && (is_watched(left) || is_watched(right)) {
        return None;
    }
    let counts = [rows * len, index.count.checked_mul(len)?];
    let windows =
        [left.window.part::<T>(0, counts[0]), right.window.part::<T>(index.start.checked_mul(len)?, counts[1])];
    if windows[0].len::<T>() < counts[0] || windows[1].len::<T>() < counts[1] {
        return None;
    }
    let products = Window::with_bytes(windows, len * size_of::<T>(), |[left, right], row_bytes| match T::TYPE {
        ElementType::Half => Some(dot::products::<M::Isa, { dot::HALVES }, R>(left, right, row_bytes)),
        _ if M::CHECKED && (dot::any_tiny::<M::Isa>(left) || dot::any_tiny::<M::Isa>(right)) => None,
        _ => Some(dot::products::<M::Isa, { dot::FLOATS }, R>(left, right, row_bytes)),
    })?;
    // Whatever overflows or is invalid on the way leaves an infinity or a NaN at the end.
    let mut is_finite = true;
    for row in &products {
        is_finite &= !may_be_non_finite::<M::Isa>(row);
    }
    is_finite.then_some(products)
}

/// The products of the row that starts at `left[first]`, by ordinary loads and operators.
#[inline(never)]
fn term_by_term<T: Float, M: Execution>(
    left: View<M>,
    first: usize,
    right: View<M>,
    len: usize,
    index: LaneIndex<M>,
    site: Site,
) -> Lanes<f32, M> {
    M::Isa::simd().vectorize(
        #[inline(always)]
        || {
            let mut sums = [Lanes::splat(0.0); LANES];
            for at in 0..len {
                let factor = Lanes::splat(left.read::<T>(first + at, site).widen());
                let term = factor.wrapping::<MULTIPLY>(right.gather::<T>(index * len + at, site).widen(), site);
                sums[at % LANES] = sums[at % LANES].wrapping::<ADD>(term, site);
            }
            for level in (0..LANES.ilog2()).rev() {
                for at in 0..1 << level {
                    sums[at] = sums[2 * at].wrapping::<ADD>(sums[2 * at + 1], site);
                }
            }
            sums[0]
        },
    )
}
