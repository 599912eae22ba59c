//! The calls that `#[vertex]` inserts in a body, so that its ordinary Rust behaves as it would on a tile.
//!
//! The macro cannot see types. So each call takes any value, and asks which type it has. The compiler knows the
//! answer, and keeps only the check that applies: none at all, in a fast copy or for a type that is not a number.

mod locals;
mod methods;
mod operators;
mod types;

use std::marker::PhantomData;

pub use locals::{Fingerprint, NoFingerprint, StackGuard};
pub use methods::{IsPrimitive, NotPrimitive, Receiver, TileNumber};

use crate::execution::Engine;

/// The receiver of the calls. `TILE` is false in a contract, which is checked in every mode and has the host's `usize`.
#[derive(Clone, Copy, Debug)]
pub struct Probe<M, const TILE: bool = true>(PhantomData<M>);

impl<M: Engine, const TILE: bool> Probe<M, TILE> {
    /// The only value.
    pub const NEW: Self = Self(PhantomData);

    /// Whether to check now. Where that is known to be false, `CAN_CHECK` is too.
    #[inline(always)]
    fn is_on() -> bool {
        !TILE || M::is_checked()
    }

    /// A constant, so that a fast copy never instantiates a check.
    const CAN_CHECK: bool = !TILE || M::MAY_CHECK;
}
