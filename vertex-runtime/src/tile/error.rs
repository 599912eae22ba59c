//! One error type for everything that a tile can refuse.

use crate::{binding::BindError, finding::Fault, memory::MemoryError, registry::LookupError, text::debug_as_display};

/// Anything that can go wrong with a tile, for `?` in a test or in `main`.
///
/// ```
/// # use vertex_runtime::prelude::*;
/// fn room_for(len: usize) -> Result<(), Error> {
///     Tile::default().reserve::<f32>(len)?;
///     Ok(())
/// }
///
/// assert!(matches!(room_for(1 << 20), Err(Error::Memory(_))));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name was not found.
    #[error(transparent)]
    Lookup(#[from] LookupError),
    /// A binding was refused.
    #[error(transparent)]
    Bind(#[from] BindError),
    /// Memory was refused.
    #[error(transparent)]
    Memory(#[from] MemoryError),
    /// A launch failed.
    #[error(transparent)]
    Fault(#[from] Fault),
}

debug_as_display!(Error);
