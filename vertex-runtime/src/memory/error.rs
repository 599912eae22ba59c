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
    #[error("the buffer at {address:#x} belongs to another tile")]
    Foreign { address: u32 },
    /// The buffer has been freed, or was a field of a launch that has been unbound.
    #[error("the buffer at {address:#x} has been freed, by `free` or with its launch by `unbind`")]
    Freed { address: u32 },
    /// Only a whole buffer can be freed.
    #[error("addresses {addresses:#x?} are only a part of the buffer at {whole:#x?}: free the whole of it")]
    Partial { addresses: Range<u32>, whole: Range<u32> },
    /// The memory that binding took for a launch cannot be freed on its own.
    #[error("the buffer at {address:#x} belongs to a launch: `unbind` the launch to free it")]
    OwnedByLaunch { address: u32 },
    /// The launch has no such field, or it has another type or nesting.
    #[error("{0}")]
    Field(String),
}
