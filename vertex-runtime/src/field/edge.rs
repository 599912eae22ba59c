//! An edge: one value or a vector, in tile memory.

use std::{fmt, marker::PhantomData, ops::Range};

use super::{
    Accepts, Assignable, Execution, Padded, Position, View,
    direction::{Own, Read, Writable, Write},
};
use crate::{
    descriptor::layout::{Span, StoresLength},
    execution::{Host, Site},
    lanes::{Lanes, lanes},
    numbers::{Element, Plain},
};

/// One `T`, or a vector `[T]`, that the body reads.
///
/// [`Edge`] has its methods, and an example.
pub type Input<T, L = Span, M = Host> = Edge<T, Read, L, M>;
/// One `T`, or a vector `[T]`, that the body writes in full. It may read back what it has written.
///
/// [`Edge`] has its methods, and an example.
pub type Output<T, L = Span, M = Host> = Edge<T, Write<false>, L, M>;
/// One `T`, or a vector `[T]`, that the body reads and writes.
///
/// [`Edge`] has its methods, and an example.
pub type InOut<T, L = Span, M = Host> = Edge<T, Write<true>, L, M>;
/// An [`InOut`] if `KEEPS`, and otherwise an [`Output`].
pub type InOutIf<const KEEPS: bool, T, L = Span, M = Host> = Edge<T, Write<KEEPS>, L, M>;
/// State that `compute` may change, and that lasts from launch to launch: one `T`, or a vector `[T]`.
///
/// ```
/// # use vertex_runtime::prelude::*;
/// #[vertex]
/// struct Counter {
///     launches: State<u32>,
/// }
///
/// #[vertex]
/// impl Counter {
///     fn compute(&self) {
///         self.launches.set(self.launches.get() + 1);
///     }
/// }
///
/// let mut tile = Tile::default();
/// let launch = tile.bind(Counter::binding().launches(0_u32))?;
/// tile.run(&launch)?;
/// tile.run(&launch)?;
/// assert_eq!(tile.read(launch.launches), [2]);
/// # Ok::<(), Error>(())
/// ```
pub type State<T, L = Span, M = Host> = Edge<T, Own, L, M>;

/// What [`Input`], [`Output`], [`InOut`] and [`State`] are: a view of tile memory, every access to which is checked.
///
/// It is `Copy`, like the pointer that it stands for. In a function marked `#[vertex]`, `edge[i]` is `edge.get(i)`
/// and `edge[i] = x` is `edge.set(i, x)`. `L` is [`Span`] if it has a length, and otherwise
/// [`OnePtr`](crate::descriptor::layout::OnePtr).
///
/// ```
/// # use vertex_runtime::prelude::*;
/// #[vertex]
/// struct Shift {
///     x: Input<[i32]>,
///     by: Input<i32>,
///     #[edge(len = x.len())]
///     y: Output<[i32]>,
/// }
///
/// #[vertex]
/// impl Shift {
///     fn compute(&self) {
///         for i in 0..self.x.len() {
///             self.y[i] = self.x[i] + self.by.get();
///         }
///     }
/// }
///
/// let mut tile = Tile::default();
/// let launch = tile.bind(Shift::binding().x([1, 2]).by(10))?;
/// tile.run(&launch)?;
/// assert_eq!(tile.read(launch.y), [11, 12]);
/// # Ok::<(), Error>(())
/// ```
pub struct Edge<T: ?Sized, D, L = Span, M = Host> {
    pub(super) view: View<M>,
    /// A view may claim more than its edge has, as a pointer may. Only an access is checked.
    len: usize,
    marker: PhantomData<(D, L, *const T)>,
}

impl<T: ?Sized, D, L, M: Copy> Clone for Edge<T, D, L, M> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized, D, L, M: Copy> Copy for Edge<T, D, L, M> {}

impl<T: ?Sized, D, L, M> std::panic::RefUnwindSafe for Edge<T, D, L, M> {}

impl<T: ?Sized, D, L, M: Execution> Edge<T, D, L, M> {
    #[inline(always)]
    pub(super) fn new(view: View<M>, len: usize) -> Self {
        Self { view, len, marker: PhantomData }
    }

    /// The same memory, for a function that takes an [`Input`].
    #[inline(always)]
    pub fn as_input(&self) -> Input<T, L, M> {
        Edge::new(self.view, self.len)
    }

    /// The same memory, for a function that takes an [`Output`].
    #[inline(always)]
    pub fn as_output(&self) -> Output<T, L, M>
    where
        D: Writable,
    {
        Edge::new(self.view, self.len)
    }

    /// Whether its tile address is a multiple of `align`, which is at most 64.
    #[inline(always)]
    pub fn is_aligned(&self, align: usize) -> bool {
        self.view.window.host_address().is_multiple_of(align)
    }
}

impl<T: Element, D, L, M: Execution> Edge<T, D, L, M> {
    /// The value.
    #[inline(always)]
    #[track_caller]
    pub fn get(&self) -> T {
        self.view.read(0, Site::caller())
    }

    /// Stores the value.
    #[inline(always)]
    #[track_caller]
    pub fn set(&self, value: T)
    where
        D: Writable,
    {
        self.view.write(0, value, Site::caller());
    }
}

impl<T: Plain, D, L, M: Execution> Edge<[T], D, L, M> {
    /// The element at a `usize`, the lanes at a lane index, or the view of a range.
    #[inline(always)]
    #[track_caller]
    pub fn get<I: Position<Self>>(&self, at: I) -> I::Value {
        at.load(self, Site::caller())
    }

    /// Stores an element or lanes. At a lane index, one element stands for all.
    #[inline(always)]
    #[track_caller]
    pub fn set<I: Assignable<Self, Direction: Writable, Value: Accepts<Given>>, Given>(&self, at: I, value: Given) {
        at.store(self, Accepts::accept(value), Site::caller());
    }

    /// The number of elements, if the layout stores it.
    #[inline(always)]
    pub fn len(&self) -> usize
    where
        L: StoresLength,
    {
        self.len
    }

    /// Whether there are no elements, if the layout stores their number.
    #[inline(always)]
    pub fn is_empty(&self) -> bool
    where
        L: StoresLength,
    {
        self.len == 0
    }

    /// The elements in order, if the layout stores their number.
    #[inline(always)]
    #[track_caller]
    pub fn iter(&self) -> Elements<T, M>
    where
        L: StoresLength,
    {
        Elements { view: self.view, indices: 0..self.len, site: Site::caller(), element: PhantomData }
    }

    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    pub fn __iterated(self) -> Elements<T, M>
    where
        L: StoresLength,
    {
        self.iter()
    }

    /// Exchanges two elements.
    #[inline(always)]
    #[track_caller]
    pub fn swap(&self, a: usize, b: usize)
    where
        D: Writable,
    {
        let (at_a, at_b): (T, T) = (self.get(a), self.get(b));
        self.set(a, at_b);
        self.set(b, at_a);
    }

    /// A view of `range`, with a length whatever the layout. The range may pass the end: only accesses are checked.
    #[inline(always)]
    pub fn slice(&self, range: Range<usize>) -> Edge<[T], D, Span, M> {
        let len = range.end.saturating_sub(range.start);
        Edge::new(self.view.part::<T>(range.start, len), len)
    }

    /// The view from element `count` on, as `pointer + count` is. It may pass the end: only accesses are checked.
    #[inline(always)]
    #[must_use]
    pub fn skip(&self, count: usize) -> Self {
        Self::new(self.view.part::<T>(count, usize::MAX), self.len.saturating_sub(count))
    }

    /// The same bytes as a vector of `U`, as `reinterpret_cast` gives. Each access is checked for alignment.
    #[inline(always)]
    pub fn cast<U: Plain>(&self) -> Edge<[U], D, L, M> {
        const { assert!(size_of::<U>() > 0, "an edge cannot be viewed as a type with no bytes") };
        Edge::new(self.view.cast::<U>(), self.len.saturating_mul(size_of::<T>()) / size_of::<U>())
    }
}

impl<T: Element, D, L, M: Execution> Edge<[T], D, L, M> {
    /// Stores `value` in every element, if the layout stores their number.
    #[inline(always)]
    #[track_caller]
    pub fn fill(&self, value: T)
    where
        D: Writable,
        L: StoresLength,
    {
        let site = Site::caller();
        lanes(self.len).drive(
            (),
            site,
            #[inline(always)]
            |(), i| self.view.store(i, Lanes::splat(value), site),
        );
    }

    /// A view for reading in which each group of `FROM` elements is filled out to `TO` with zeros, as RGB to RGB0.
    #[inline(always)]
    pub fn padded<const FROM: usize, const TO: usize>(&self) -> Padded<T, FROM, TO, M> {
        Padded::new(self.view)
    }
}

/// The iterator of [`Edge::iter`].
#[derive(Clone)]
pub struct Elements<T, M = Host> {
    view: View<M>,
    indices: Range<usize>,
    site: Site,
    element: PhantomData<T>,
}

impl<T, M> fmt::Debug for Elements<T, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Elements").field(&self.indices).finish()
    }
}

impl<T: Plain, M: Execution> Iterator for Elements<T, M> {
    type Item = T;

    #[inline(always)]
    fn next(&mut self) -> Option<T> {
        Some(self.view.read(self.indices.next()?, self.site))
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl<T: Plain, M: Execution> DoubleEndedIterator for Elements<T, M> {
    #[inline(always)]
    fn next_back(&mut self) -> Option<T> {
        Some(self.view.read(self.indices.next_back()?, self.site))
    }
}

impl<T: Plain, M: Execution> ExactSizeIterator for Elements<T, M> {}

impl<T: Plain, D, L: StoresLength, M: Execution> IntoIterator for Edge<[T], D, L, M> {
    type Item = T;
    type IntoIter = Elements<T, M>;

    #[inline(always)]
    #[track_caller]
    fn into_iter(self) -> Elements<T, M> {
        self.iter()
    }
}

impl<T: Plain, D, L: StoresLength, M: Execution> IntoIterator for &Edge<[T], D, L, M> {
    type Item = T;
    type IntoIter = Elements<T, M>;

    #[inline(always)]
    #[track_caller]
    fn into_iter(self) -> Elements<T, M> {
        self.iter()
    }
}
