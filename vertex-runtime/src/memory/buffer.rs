//! Handles to data that is in a tile's memory.

use std::{marker::PhantomData, ops::Range};

use super::ledger::AllocationId;
use crate::numbers::{Element, ElementType};

/// Consecutive elements in a tile's memory, whose type is known at run time.
///
/// It serves only on the tile that made it, and only until its memory is freed. Equality compares the addresses and the
/// element type, and not whether either is still live.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub(crate) address: u32,
    pub(crate) len: u32,
    pub(crate) element: ElementType,
    /// The allocation that it is, or is a part of.
    pub(crate) allocation: AllocationId,
}

impl PartialEq for Extent {
    fn eq(&self, other: &Self) -> bool {
        (self.address, self.len, self.element) == (other.address, other.len, other.element)
    }
}

impl Eq for Extent {}

impl Extent {
    /// The tile address of the first element.
    pub fn address(self) -> u32 {
        self.address
    }

    /// The number of elements.
    pub fn len(self) -> usize {
        self.len as usize
    }

    /// Whether there are no elements.
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The type of the elements.
    pub fn element(self) -> ElementType {
        self.element
    }

    /// The addresses of its bytes.
    pub fn addresses(self) -> Range<u32> {
        self.address..self.address + self.len * self.element.bytes() as u32
    }

    /// The same elements, if they are of type `T`.
    pub fn typed<T: Element>(self) -> Option<Buffer<T>> {
        (self.element == T::TYPE).then_some(Buffer(self, PhantomData))
    }
}

/// Consecutive `T`s in a tile's memory. Launches share data by binding one buffer.
///
/// Like an [`Extent`], it and its slices are refused by any other tile, and once it has been freed.
///
/// ```
/// # use vertex_runtime::prelude::*;
/// let mut tile = Tile::default();
/// let buffer = tile.place(&[1_u32, 2, 3])?;
/// tile.write(buffer.slice(1..3), &[8_u32, 9])?;
/// assert_eq!(tile.read(buffer), [1, 8, 9]);
/// tile.free(buffer)?;
/// assert!(tile.try_read(buffer).is_err());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buffer<T>(Extent, PhantomData<T>);

impl<T: Element> Buffer<T> {
    pub(crate) fn new(allocation: AllocationId, address: u32, len: usize) -> Self {
        Self(Extent { address, len: len as u32, element: T::TYPE, allocation }, PhantomData)
    }

    /// A part of the buffer.
    ///
    /// # Panics
    /// If `range` is not within it, as for a slice.
    #[must_use]
    #[track_caller]
    pub fn slice(self, range: Range<usize>) -> Self {
        let len = self.len();
        assert!(range.start <= range.end && range.end <= len, "{range:?} is not within a buffer of {len} elements");
        Self::new(self.allocation, self.address() + (range.start * size_of::<T>()) as u32, range.len())
    }
}

impl<T> std::ops::Deref for Buffer<T> {
    type Target = Extent;

    fn deref(&self) -> &Extent {
        &self.0
    }
}

impl<T> From<Buffer<T>> for Extent {
    fn from(buffer: Buffer<T>) -> Self {
        buffer.0
    }
}
