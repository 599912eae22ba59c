//! A tile's memory: its bytes, which of them have been written, and who has which addresses.

mod allocator;
mod backup;
mod buffer;
mod byte_set;
mod error;
mod ledger;
pub(crate) mod poison;
mod slots;
mod storage;

pub(crate) use allocator::{Allocator, Request};
pub(crate) use backup::Backup;
pub use buffer::{Buffer, Extent};
pub(crate) use byte_set::{ByteSet, words_of};
pub use error::MemoryError;
pub(crate) use ledger::{Allocation, AllocationId, Generation, Ledger};
pub(crate) use poison::POISON;
pub(crate) use slots::{Slot, SlotTable};
pub(crate) use storage::{CACHE_LINE, Memory, PADDING};
