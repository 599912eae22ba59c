//! Handles to data that is in a tile's memory.

use std::{marker::PhantomData, ops::Range};

use crate::numbers::{Element, ElementType};

/// Consecutive elements in a tile's memory, whose type is known at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub(crate) address: u32,
    pub(crate) len: u32,
    pub(crate) element: ElementType,
}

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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buffer<T>(Extent, PhantomData<T>);

impl<T: Element> Buffer<T> {
    pub(crate) fn new(address: u32, len: usize) -> Self {
        Self(Extent { address, len: len as u32, element: T::TYPE }, PhantomData)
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
        Self::new(self.address() + (range.start * size_of::<T>()) as u32, range.len())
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
