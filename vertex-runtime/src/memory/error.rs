//! Why a request for tile memory, or for its contents, is refused.

use std::ops::Range;

use crate::numbers::ElementType;

/// A request for tile memory, or for its contents, that was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what the fields are")]
pub enum MemoryError {
    /// There is no room.
    #[error("{bytes} bytes do not fit the tile, which has {free} free")]
    Full { bytes: usize, free: usize },
    /// The addresses are taken, or are not the tile's.
    #[error("addresses {addresses:#x?} are not all free; the tile has {memory:#x?}")]
    Taken { addresses: Range<u64>, memory: Range<u32> },
    /// The address does not suit the element type.
    #[error("address {address:#x} is not aligned for {element}")]
    Misaligned { address: u32, element: ElementType },
    /// The number of values is not the buffer's.
    #[error("{given} values were given for a buffer of {len}")]
    Length { given: usize, len: usize },
    /// The buffer is not this tile's.
    #[error("the buffer at {address:#x} is not in this tile's memory")]
    Foreign { address: u32 },
    /// The launch has no such field, or it has another type or nesting.
    #[error("{0}")]
    Field(String),
}
