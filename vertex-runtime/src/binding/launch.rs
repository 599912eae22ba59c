//! A vertex that is bound to addresses, and ready to run.

use std::{
    cell::Cell,
    ops::{Deref, Range},
};

use crate::{
    descriptor::Interval,
    memory::{AllocationId, Buffer, Extent, Generation, MemoryError, Slot},
    numbers::{Element, ElementType},
    shadow::Plan,
    vertex::Instance,
};

/// A vertex bound to addresses in one tile's memory. It borrows nothing, and can run any number of times.
///
/// [`Binding`](crate::tile::Binding) has an example. A typed binding gives a [`Bound`], which also has each field by name.
#[derive(Debug)]
pub struct Launch {
    pub(crate) instance: &'static Instance,
    pub(crate) plan: Plan,
    state: Range<u32>,
    cycles: Option<u64>,
    /// The fields with a `values` contract that a launch must check, by position.
    pub(crate) intervals: Box<[(usize, Interval)]>,
    /// The memory that binding took for it.
    pub(crate) allocation: AllocationId,
    /// The buffers that it was given, in order of field and row.
    pub(crate) given: Box<[GivenBuffer]>,
    /// The generation of its tile's ledger at which all of its memory was last seen to be live.
    pub(crate) live_at: Cell<Generation>,
}

/// A buffer that a launch uses but does not own, with the position of its field and its row.
#[derive(Debug)]
pub(crate) struct GivenBuffer {
    pub field: usize,
    pub row: usize,
    pub extent: Extent,
}

impl Launch {
    pub(super) fn new(instance: &'static Instance, plan: Plan, state: Range<u32>, cycles: Option<u64>) -> Self {
        let (intervals, allocation, given, live_at) = Default::default();
        Self { instance, plan, state, cycles, intervals, allocation, given, live_at }
    }

    /// The same launch, with the owners of its memory on a single tile.
    pub(crate) fn with_owners(self, allocation: AllocationId, given: Box<[GivenBuffer]>) -> Self {
        Self { allocation, given, ..self }
    }

    /// The instantiation.
    pub fn instance(&self) -> &'static Instance {
        self.instance
    }

    /// The vertex's own estimate of its cycles, if it declares one.
    pub fn cycles(&self) -> Option<u64> {
        self.cycles
    }

    /// The bytes of its vertex state.
    pub fn state(&self) -> Buffer<u8> {
        Buffer::new(self.allocation, self.state.start, self.state.len())
    }

    /// Where the field at `position` is: one extent, or one for each row.
    ///
    /// # Panics
    /// If the vertex has fewer fields.
    pub fn extents(&self, position: usize) -> Vec<Extent> {
        let (element, base) = (self.plan.descriptor.fields[position].element, self.plan.target.memory().start);
        let extent = |(row, slot): (usize, &Slot)| match self
            .given
            .binary_search_by_key(&(position, row), |given| (given.field, given.row))
        {
            Ok(found) => self.given[found].extent,
            Err(_) => Extent {
                address: base + slot.start,
                len: slot.len / element.bytes() as u32,
                element,
                allocation: self.allocation,
            },
        };
        self.plan.pieces(position).iter().enumerate().map(extent).collect()
    }

    /// Where a field without rows is.
    ///
    /// # Errors
    /// If there is no such field, or it has rows, or its elements are not `T`.
    pub fn buffer<T: Element>(&self, field: &str) -> Result<Buffer<T>, MemoryError> {
        Ok(self.buffers(field, false)?[0])
    }

    /// Where each row of a field is.
    ///
    /// # Errors
    /// If there is no such field, or it has no rows, or its elements are not `T`.
    pub fn rows<T: Element>(&self, field: &str) -> Result<Vec<Buffer<T>>, MemoryError> {
        self.buffers(field, true)
    }

    fn buffers<T: Element>(&self, name: &str, nested: bool) -> Result<Vec<Buffer<T>>, MemoryError> {
        let descriptor = self.plan.descriptor;
        let refuse = |why: String| MemoryError::Field(format!("`{name}` of {} {why}", descriptor.name()));
        let position = descriptor.field_position(name).ok_or_else(|| refuse("is not one of its fields".to_owned()))?;
        let field = &descriptor.fields[position];
        let kind = |nested, element: ElementType| format!("{} of {element}", if nested { "rows" } else { "a buffer" });
        if (field.form.is_nested(), field.element) != (nested, T::TYPE) {
            return Err(refuse(format!(
                "is {}, not {}",
                kind(field.form.is_nested(), field.element),
                kind(nested, T::TYPE)
            )));
        }
        Ok(self.extents(position).into_iter().filter_map(Extent::typed).collect())
    }
}

impl AsRef<Self> for Launch {
    fn as_ref(&self) -> &Self {
        self
    }
}

/// A vertex's typed view of a launch. `#[vertex]` implements it.
pub trait Typed {
    /// A struct with the vertex's fields, each a [`Buffer`] or a `Vec` of them.
    type Buffers;

    #[doc(hidden)]
    fn buffers(launch: &Launch) -> Self::Buffers;
}

/// A [`Launch`] that was bound by type. It has the vertex's fields, each a [`Buffer`] or a `Vec` of them.
pub struct Bound<V: Typed> {
    launch: Launch,
    buffers: V::Buffers,
}

impl<V: Typed> From<Launch> for Bound<V> {
    fn from(launch: Launch) -> Self {
        Self { buffers: V::buffers(&launch), launch }
    }
}

impl<V: Typed> From<Bound<V>> for Launch {
    fn from(bound: Bound<V>) -> Self {
        bound.launch
    }
}

impl<V: Typed> AsRef<Launch> for Bound<V> {
    fn as_ref(&self) -> &Launch {
        &self.launch
    }
}

impl<V: Typed> Deref for Bound<V> {
    type Target = V::Buffers;

    fn deref(&self) -> &V::Buffers {
        &self.buffers
    }
}

impl<V: Typed> std::fmt::Debug for Bound<V> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.launch.fmt(f)
    }
}
