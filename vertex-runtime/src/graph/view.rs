//! The arithmetic of views, whatever their element type.
//!
//! A view is an offset and strides over a base: a variable, or a listing of intervals. Indexing, slicing, transposing
//! and broadcasting change only the strides. Concatenating, and reshaping what is not dense, make a new listing.

use std::{
    hash::{Hash, Hasher},
    ops::Range,
    panic::Location,
    sync::Arc,
};

use super::{
    interval::{Interval, IntervalList},
    unusable::{Flaw, MAX_INTERVALS, Unusable},
};
use crate::{binding::Located, numbers::ElementType};

/// The most bytes in a tensor. It is more than any chip has, and keeps every offset within 32 bits.
const MAX_BYTES: usize = 1 << 30;

/// A [`Tensor`](super::Tensor) whose element type is known at run time, as a binding holds it.
#[derive(Clone, Debug)]
pub struct AnyTensor {
    pub(super) graph: u64,
    pub(super) element: ElementType,
    /// The shape, and then the strides.
    axes: Vec<usize>,
    offset: usize,
    base: Base,
}

#[derive(Clone, Debug)]
enum Base {
    Variable(u32),
    Listed(Arc<IntervalList>),
    /// The view could not be made, for this reason. Whatever uses it is refused.
    Flawed(Arc<Flaw>),
}

/// Equal keys mean the same elements in the same order, although equal views need not have equal keys.
#[derive(Debug)]
pub(super) struct ViewKey(pub AnyTensor);

impl ViewKey {
    /// The key holds its listing, so no other can have the same address.
    fn parts(&self) -> impl Eq + Hash {
        let AnyTensor { axes, offset, base, .. } = &self.0;
        let base = match base {
            Base::Variable(variable) => (Some(*variable), 0),
            Base::Listed(listing) => (None, Arc::as_ptr(listing).addr()),
            Base::Flawed(_) => (None, 0),
        };
        (base, offset, axes)
    }
}

impl PartialEq for ViewKey {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl Eq for ViewKey {}

impl Hash for ViewKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts().hash(state);
    }
}

/// The number of elements in `shape`, if a tensor may have so many.
pub(super) fn len_of(shape: &[usize], element: ElementType) -> Result<usize, String> {
    let bytes = shape.iter().try_fold(element.bytes(), |bytes, &len| bytes.checked_mul(len.max(1)));
    match bytes {
        Some(..=MAX_BYTES) => Ok(shape.iter().product()),
        _ => Err(format!("shape {shape:?} of {element} is more than the {MAX_BYTES} bytes that a tensor may have")),
    }
}

fn dense_axes(shape: &[usize]) -> Vec<usize> {
    let strides = (1..=shape.len()).map(|next| shape[next..].iter().product());
    shape.iter().copied().chain(strides).collect()
}

impl AnyTensor {
    pub(super) fn of_variable(graph: u64, variable: u32, element: ElementType, shape: &[usize]) -> Self {
        Self { graph, element, axes: dense_axes(shape), offset: 0, base: Base::Variable(variable) }
    }

    #[track_caller]
    pub(super) fn flawed(element: ElementType, why: &str) -> Self {
        let origin = Location::caller();
        let base = Base::Flawed(Arc::new(Flaw { message: format!("{why}, at {origin}"), origin }));
        Self { graph: 0, element, axes: vec![0, 1], offset: 0, base }
    }

    pub(super) fn flaw(&self) -> Option<&str> {
        if let Base::Flawed(flaw) = &self.base { Some(&flaw.message) } else { None }
    }

    /// Why `graph` cannot use it.
    pub(super) fn check(&self, graph: u64) -> Result<(), Unusable> {
        match &self.base {
            Base::Flawed(flaw) => Err(Unusable::Flawed(flaw.clone())),
            _ if self.graph != graph => Err(Unusable::Foreign),
            _ => Ok(()),
        }
    }

    pub(super) fn shape(&self) -> &[usize] {
        &self.axes[..self.axes.len() / 2]
    }

    fn strides(&self) -> &[usize] {
        &self.axes[self.axes.len() / 2..]
    }

    pub(super) fn len(&self) -> usize {
        self.shape().iter().product()
    }

    /// How many axes come before those that are dense in the base, and how many elements the dense ones hold.
    fn dense_tail(&self) -> (usize, usize) {
        let (mut outer, mut inner) = (self.shape().len(), 1);
        while outer > 0 && (self.shape()[outer - 1] == 1 || self.strides()[outer - 1] == inner) {
            outer -= 1;
            inner *= self.shape()[outer];
        }
        (outer, inner)
    }

    /// Appends its elements, in row-major order, to `intervals`.
    pub(super) fn list_into(&self, intervals: &mut Vec<Interval>) -> Result<(), Unusable> {
        self.list_part_into(0..self.len(), intervals, intervals.len())
    }

    /// Appends the elements at `positions` of its row-major order to the list `intervals[first..]`.
    fn list_part_into(
        &self,
        positions: Range<usize>,
        intervals: &mut Vec<Interval>,
        first: usize,
    ) -> Result<(), Unusable> {
        if positions.is_empty() {
            return Ok(());
        }
        let (outer, inner) = self.dense_tail();
        let runs = positions.start / inner..positions.end.div_ceil(inner);
        for run in runs.clone() {
            if runs.len().max(intervals.len() - first) > MAX_INTERVALS {
                return Err(Unusable::TooScattered);
            }
            let axes = self.shape()[..outer].iter().zip(self.strides()).rev();
            let (origin, _) =
                axes.fold((self.offset, run), |(start, rest), (len, stride)| (start + rest % len * stride, rest / len));
            let start = origin + positions.start.saturating_sub(run * inner);
            let end = origin + inner.min(positions.end - run * inner);
            match &self.base {
                &Base::Variable(variable) => {
                    Interval { variable, start: start as u32, end: end as u32 }.append_to(intervals, first);
                }
                Base::Listed(listing) => listing.cut(start..end).for_each(|it| it.append_to(intervals, first)),
                Base::Flawed(_) => {}
            }
        }
        Ok(())
    }

    /// Its elements, in row-major order, if `graph` can use it.
    pub(super) fn intervals(&self, graph: u64) -> Result<Vec<Interval>, Unusable> {
        self.check(graph)?;
        let mut intervals = Vec::new();
        self.list_into(&mut intervals).map(|()| intervals)
    }

    fn with_axes(&self, axes: Vec<usize>, offset: usize) -> Self {
        Self { graph: self.graph, element: self.element, axes, offset, base: self.base.clone() }
    }

    fn listed(&self, intervals: Vec<Interval>, shape: &[usize]) -> Self {
        Self { base: Base::Listed(Arc::new(IntervalList::new(intervals))), ..self.with_axes(dense_axes(shape), 0) }
    }

    /// The part that is within a range along each of some different axes.
    pub(super) fn slice(&self, cuts: impl IntoIterator<Item = (usize, Range<usize>)>) -> Result<Self, String> {
        let mut slice = self.clone();
        for (axis, range) in cuts {
            if self.shape().get(axis).is_none_or(|&len| range.start > range.end || range.end > len) {
                return Err(format!("{range:?} is not within axis {axis} of shape {:?}", self.shape()));
            }
            slice.offset += range.start * self.strides()[axis];
            slice.axes[axis] = range.len();
        }
        Ok(slice)
    }

    pub(super) fn index(&self, at: usize) -> Result<Self, String> {
        if self.shape().first().is_none_or(|&len| at >= len) {
            return Err(format!("index {at} is not within shape {:?}", self.shape()));
        }
        Ok(self.with_axes([&self.shape()[1..], &self.strides()[1..]].concat(), self.offset + at * self.strides()[0]))
    }

    pub(super) fn reshape(&self, shape: &[usize]) -> Result<Self, String> {
        if len_of(shape, self.element)? != self.len() {
            return Err(format!("shape {:?} cannot be reshaped to {shape:?}", self.shape()));
        }
        match self.dense_tail() {
            (0, _) => Ok(self.with_axes(dense_axes(shape), self.offset)),
            _ => Ok(self.listed(self.intervals(self.graph)?, shape)),
        }
    }

    pub(super) fn regions(&self, ranges: &[Range<usize>]) -> Result<Self, String> {
        if let Some(range) = ranges.iter().find(|range| range.start > range.end || range.end > self.len()) {
            return Err(format!("{range:?} is not within the {} elements of shape {:?}", self.len(), self.shape()));
        }
        let shape = [ranges.iter().map(Range::len).fold(0, usize::saturating_add)];
        len_of(&shape, self.element)?;
        if let ([only], (0, _)) = (ranges, self.dense_tail()) {
            return Ok(self.with_axes(vec![only.len(), 1], self.offset + only.start));
        }
        let mut intervals = Vec::new();
        ranges.iter().try_for_each(|range| self.list_part_into(range.clone(), &mut intervals, 0))?;
        Ok(self.listed(intervals, &shape))
    }

    pub(super) fn permute(&self, order: &[usize]) -> Result<Self, String> {
        let rank = self.shape().len();
        if order.len() != rank || !(0..rank).all(|axis| order.contains(&axis)) {
            return Err(format!("{order:?} is not an order of the axes of shape {:?}", self.shape()));
        }
        let axes = [self.shape(), self.strides()].into_iter().flat_map(|of| order.iter().map(|&axis| of[axis]));
        Ok(self.with_axes(axes.collect(), self.offset))
    }

    pub(super) fn broadcast(&self, shape: &[usize]) -> Result<Self, String> {
        len_of(shape, self.element)?;
        let refusal = || format!("shape {:?} cannot be broadcast to {shape:?}", self.shape());
        let added = shape.len().checked_sub(self.shape().len()).ok_or_else(refusal)?;
        let mut axes = [shape, &vec![0; added]].concat();
        for ((&len, &stride), &wanted) in self.shape().iter().zip(self.strides()).zip(&shape[added..]) {
            if len != wanted && len != 1 {
                return Err(refusal());
            }
            axes.push(if len == wanted { stride } else { 0 });
        }
        Ok(self.with_axes(axes, self.offset))
    }

    pub(super) fn concat(parts: &[&Self], axis: usize) -> Result<Self, String> {
        let first = parts.first().ok_or("there are no tensors to concatenate")?;
        let listings = parts.iter().map(|part| part.intervals(first.graph).map(IntervalList::new));
        let listings = listings.collect::<Result<Vec<_>, _>>()?;
        let others = |part: &Self| Some([part.shape().get(..axis)?, part.shape().get(axis + 1..)?].concat());
        if let Some(odd) = parts.iter().find(|part| others(part).is_none() || others(part) != others(first)) {
            return Err(format!("shapes {:?} and {:?} cannot be joined along axis {axis}", first.shape(), odd.shape()));
        }
        let mut shape = first.shape().to_vec();
        shape[axis] = parts.iter().map(|part| part.shape()[axis]).sum();
        len_of(&shape, first.element)?;
        let (rounds, mut intervals) = (shape[..axis].iter().product(), Vec::new());
        for round in 0..rounds {
            for (part, listing) in parts.iter().zip(&listings) {
                let each = part.len() / rounds;
                listing.cut(round * each..(round + 1) * each).for_each(|it| it.append_to(&mut intervals, 0));
            }
            if intervals.len() > MAX_INTERVALS {
                return Err(Unusable::TooScattered.into());
            }
        }
        Ok(first.listed(intervals, &shape))
    }
}

impl Located for AnyTensor {
    fn element_and_len(&self) -> (ElementType, usize) {
        (self.element, self.len())
    }
}
