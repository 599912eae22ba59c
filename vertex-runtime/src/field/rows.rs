//! A vector of edges.

use std::{any::Any, fmt, marker::PhantomData};

use super::{Assignable, Edge, Execution, Frame, OutOfBounds, Position, View, direction::Writable, view::Traits};
use crate::{
    descriptor::layout::{Span, StoresLength},
    execution::{Host, Site},
    numbers::Element,
    text::write_list,
};

/// A vector of edges: `Rows<Input<[T]>>` is Poplar's `Vector<Input<Vector<T>>>`, or with a list layout its `VectorList`.
///
/// Indexing gives a row, which is an [`Edge`]. For `Rows<Input<T>>`, whose edges are single values, it gives the value.
///
/// ```
/// # use vertex_runtime::prelude::*;
/// #[vertex]
/// struct RowSums {
///     rows: Rows<Input<[f32]>>,
///     #[edge(len = rows.len())]
///     sums: Output<[f32]>,
/// }
///
/// #[vertex]
/// impl RowSums {
///     fn compute(&self) {
///         for (number, row) in self.rows.iter().enumerate() {
///             self.sums[number] = row.iter().sum();
///         }
///     }
/// }
///
/// let mut tile = Tile::default();
/// let launch = tile.bind(RowSums::binding().rows([vec![1.0, 2.0], vec![5.0]]))?;
/// tile.run(&launch)?;
/// assert_eq!(tile.read(launch.sums), [3.0, 5.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Rows<E, L = Span, M = Host> {
    table: Frame<M>,
    /// They leave out what is not constant, so that the compiler keeps track of the rest.
    traits: Traits,
    marker: PhantomData<(E, L)>,
}

impl<E, L, M> std::panic::RefUnwindSafe for Rows<E, L, M> {}

impl<T: ?Sized, D, R, L, M: Execution> fmt::Debug for Rows<Edge<T, D, R, M>, L, M>
where
    Edge<T, D, R, M>: fmt::Debug,
{
    /// Shows each row as an edge shows itself.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rows, site) = (self.table.len(), Site::caller());
        write_list(f, rows, rows, ", ", |f, row| Edge::<T, D, R, M>::new(self.view(row, site), usize::MAX).fmt(f))
    }
}

impl<E, L, M: Execution> Rows<E, L, M> {
    #[inline(always)]
    pub(super) fn new(frame: Frame<M>, traits: Traits) -> Self {
        Self {
            table: frame.rows(traits.field.into()),
            traits: Traits { is_wary: false, ..traits },
            marker: PhantomData,
        }
    }

    #[inline(always)]
    fn view(&self, row: usize, site: Site) -> View<M> {
        let Some(view) = View::new(self.table, row, self.traits.watched(self.table.mode())) else {
            OutOfBounds::row(self.traits.field, row, site)
        };
        view
    }

    /// Comes before a loop that uses `row`, and loads its slot for the compiler to reuse. It is no access.
    #[doc(hidden)]
    #[inline(always)]
    pub fn __look_ahead<I: 'static>(&self, row: &I) {
        if const { !cfg!(debug_assertions) && !M::GENERAL }
            && let Some(&row) = (row as &dyn Any).downcast_ref::<usize>()
        {
            self.table.load_ahead(row);
        }
    }

    /// One row, or the value of one edge.
    #[inline(always)]
    #[track_caller]
    pub fn get<I: Position<Self>>(&self, row: I) -> I::Value {
        row.load(self, Site::caller())
    }

    /// Stores the value of one edge.
    #[inline(always)]
    #[track_caller]
    pub fn set<I: Assignable<Self, Direction: Writable>>(&self, row: I, value: I::Value) {
        row.store(self, value, Site::caller());
    }

    /// The number of rows, if the layout stores it.
    #[inline(always)]
    pub fn len(&self) -> usize
    where
        L: StoresLength,
    {
        self.table.len()
    }

    /// Whether there are no rows, if the layout stores their number.
    #[inline(always)]
    pub fn is_empty(&self) -> bool
    where
        L: StoresLength,
    {
        self.len() == 0
    }

    /// The rows in order, if the layout stores their number.
    #[inline(always)]
    #[track_caller]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = <usize as Position<Self>>::Value> + DoubleEndedIterator
    where
        L: StoresLength,
        usize: Position<Self>,
    {
        let site = Site::caller();
        (0..self.len()).map(
            #[inline(always)]
            move |row| row.load(self, site),
        )
    }

    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    pub fn __iterated(self) -> impl Iterator<Item = <usize as Position<Self>>::Value>
    where
        L: StoresLength,
        usize: Position<Self>,
    {
        let site = Site::caller();
        (0..self.len()).map(
            #[inline(always)]
            move |row| row.load(&self, site),
        )
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, D, R, L, M: Execution> Position<Rows<Edge<[T], D, R, M>, L, M>> for usize {
    type Value = Edge<[T], D, R, M>;

    #[inline(always)]
    fn load(self, rows: &Rows<Edge<[T], D, R, M>, L, M>, site: Site) -> Self::Value {
        let view = rows.view(self, site);
        Edge::new(view, view.window.len::<T>())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, D, R, L, M: Execution> Position<Rows<Edge<T, D, R, M>, L, M>> for usize {
    type Value = T;

    #[inline(always)]
    fn load(self, rows: &Rows<Edge<T, D, R, M>, L, M>, site: Site) -> T {
        rows.view(self, site).read(0, site)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, D, R, L, M: Execution> Assignable<Rows<Edge<T, D, R, M>, L, M>> for usize {
    type Direction = D;

    #[inline(always)]
    fn store(self, rows: &Rows<Edge<T, D, R, M>, L, M>, value: T, site: Site) {
        rows.view(self, site).write(0, value, site);
    }
}
