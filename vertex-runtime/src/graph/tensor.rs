//! A typed view of a graph's variables.

use std::{marker::PhantomData, ops::Range};

use super::AnyTensor;
use crate::{
    binding::{Argument, IntoArgument, SliceItem},
    field::Edge,
    numbers::Element,
};

/// An N-dimensional view of elements of a graph's variables, in row-major order. Making one copies no data.
///
/// A view that cannot be made, such as a slice out of range, is empty and has a [`flaw`](Self::flaw). A graph that
/// uses it is refused, with the reason and the line that asked for it.
///
/// ```
/// use vertex_runtime::graph::Graph;
///
/// let matrix = Graph::default().variable::<f32>("matrix", [4, 6]);
/// assert_eq!(matrix.slice(1..3).transpose().shape(), [6, 2]);
/// assert!(matrix.index(4).flaw().is_some());
/// ```
#[derive(Clone, Debug)]
#[must_use = "a view does nothing until a graph or a program takes it"]
pub struct Tensor<T>(pub(super) AnyTensor, PhantomData<T>);

impl<T: Element> Tensor<T> {
    #[track_caller]
    pub(super) fn new(made: Result<AnyTensor, String>) -> Self {
        match made {
            Ok(view) => Self(view, PhantomData),
            Err(why) => Self(AnyTensor::flawed(T::TYPE, &why), PhantomData),
        }
    }

    /// Keeps the first flaw, which is the cause of any later one.
    #[track_caller]
    fn derive(&self, make: impl FnOnce(&AnyTensor) -> Result<AnyTensor, String>) -> Self {
        if self.flaw().is_some() { self.clone() } else { Self::new(make(&self.0)) }
    }

    /// Why this view could not be made.
    pub fn flaw(&self) -> Option<&str> {
        self.0.flaw()
    }

    /// The length of each axis. A scalar has none.
    pub fn shape(&self) -> &[usize] {
        self.0.shape()
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether its elements, in row-major order, are consecutive in one variable.
    pub fn is_contiguous(&self) -> bool {
        self.0.intervals(self.0.graph).is_ok_and(|intervals| intervals.len() <= 1)
    }

    /// Position `at` of the first axis, without that axis.
    #[track_caller]
    pub fn index(&self, at: usize) -> Self {
        self.derive(|view| view.index(at))
    }

    /// Every [`index`](Self::index) in order, as a field with rows takes them. A scalar is its own only row.
    pub fn rows(&self) -> Vec<Self> {
        match self.shape().first().filter(|_| self.flaw().is_none()) {
            Some(&rows) => (0..rows).map(|row| self.index(row)).collect(),
            None => vec![self.clone()],
        }
    }

    /// A part of the first axis.
    #[track_caller]
    pub fn slice(&self, range: Range<usize>) -> Self {
        self.slice_axis(0, range)
    }

    /// A part of any axis.
    #[track_caller]
    pub fn slice_axis(&self, axis: usize, range: Range<usize>) -> Self {
        self.derive(|view| view.slice([(axis, range)]))
    }

    /// A part of each of the first axes.
    #[track_caller]
    pub fn slice_axes(&self, ranges: &[Range<usize>]) -> Self {
        self.derive(|view| view.slice(ranges.iter().cloned().enumerate()))
    }

    /// The elements at `ranges` of its row-major order, joined along one axis.
    #[track_caller]
    pub fn regions(&self, ranges: &[Range<usize>]) -> Self {
        self.derive(|view| view.regions(ranges))
    }

    /// The same elements, in the same order, under another shape.
    #[track_caller]
    pub fn reshape(&self, shape: impl AsRef<[usize]>) -> Self {
        self.derive(|view| view.reshape(shape.as_ref()))
    }

    /// The same elements along one axis.
    #[track_caller]
    pub fn flatten(&self) -> Self {
        self.reshape([self.len()])
    }

    /// The axes in another order: axis `i` of the result is axis `order[i]` of this.
    #[track_caller]
    pub fn permute(&self, order: impl AsRef<[usize]>) -> Self {
        self.derive(|view| view.permute(order.as_ref()))
    }

    /// The axes in reverse order.
    pub fn transpose(&self) -> Self {
        self.permute(Vec::from_iter((0..self.shape().len()).rev()))
    }

    /// Repeats axes of length 1, and adds new ones at the front, to make `shape`. The result cannot be written.
    #[track_caller]
    pub fn broadcast(&self, shape: impl AsRef<[usize]>) -> Self {
        self.derive(|view| view.broadcast(shape.as_ref()))
    }

    /// Joins `parts` along `axis`. Their other axes must agree.
    #[track_caller]
    pub fn concat<'a>(parts: impl IntoIterator<Item = &'a Self>, axis: usize) -> Self {
        Self::new(AnyTensor::concat(&Vec::from_iter(parts.into_iter().map(|part| &part.0)), axis))
    }
}

macro_rules! arguments {
    ($($given:ty, |$tensor:ident| $view:expr;)*) => {$(
        impl<T: Element> From<$given> for Argument<AnyTensor> {
            fn from($tensor: $given) -> Self {
                Self::Located($view)
            }
        }

        impl<T: Element> SliceItem<AnyTensor> for $given {
            fn collect(rows: &[Self]) -> Argument<AnyTensor> {
                Argument::Rows(rows.iter().map(|row| Argument::Located(row.0.clone())).collect())
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: Element, D> IntoArgument<Edge<T, D>, AnyTensor> for $given {
            fn into_argument(self) -> Argument<AnyTensor> {
                self.into()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: Element, D> IntoArgument<Edge<[T], D>, AnyTensor> for $given {
            fn into_argument(self) -> Argument<AnyTensor> {
                self.into()
            }
        }
    )*};
}

arguments! {
    Tensor<T>, |tensor| tensor.0;
    &Tensor<T>, |tensor| tensor.0.clone();
}
