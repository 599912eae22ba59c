//! The hidden parameter, as far as arithmetic and lanes need it.

use std::panic::RefUnwindSafe;

use super::state;
use crate::simd::isa::{Isa, Portable, f16c::Conversions};

/// The hidden parameter of [`Lanes`](crate::lanes::Lanes): how this copy of a body computes.
pub trait Engine: Copy + RefUnwindSafe {
    #[doc(hidden)]
    type Isa: Isa;
    /// Whether this copy reports what goes wrong.
    #[doc(hidden)]
    const CHECKED: bool;
    /// Whether this is the one copy that follows any floating-point environment and can take the plain reading.
    /// It is also checked.
    #[doc(hidden)]
    const GENERAL: bool;

    /// Whether this is a checked copy that reports nothing itself, and gives way to the general copy instead.
    #[doc(hidden)]
    const SCREENS: bool = Self::CHECKED && !Self::GENERAL;

    /// How its scalar halves are converted.
    #[doc(hidden)]
    const CONVERSIONS: Conversions = Conversions::of::<Self::Isa>(false);

    /// False if [`is_checked`](Self::is_checked) always is.
    #[doc(hidden)]
    const MAY_CHECK: bool = Self::CHECKED;

    /// Whether scalar arithmetic is checked now.
    #[doc(hidden)]
    #[inline(always)]
    fn is_checked() -> bool {
        Self::CHECKED
    }

    /// Whether that is by a screening copy.
    #[doc(hidden)]
    #[inline(always)]
    fn is_screening() -> bool {
        Self::SCREENS
    }
}

/// The hidden parameter outside a body.
#[derive(Clone, Copy, Debug)]
pub struct Host;

impl Engine for Host {
    type Isa = Portable;
    const CHECKED: bool = false;
    const GENERAL: bool = false;
    const MAY_CHECK: bool = true;

    /// A helper that takes no edge or lanes is compiled once for every mode, so it asks the thread.
    #[inline(always)]
    fn is_checked() -> bool {
        state::is_checked()
    }

    #[inline(always)]
    fn is_screening() -> bool {
        state::is_screening()
    }
}

/// A closure whose calls cannot affect each other through what it captures.
///
/// The closure of a lane loop runs once for 32 indices, and a team's locals exist once for six workers. A `Cell` that
/// either could change would show that. `RefUnwindSafe` is the standard library's name for "has no such cell".
#[diagnostic::on_unimplemented(
    message = "the closure of a lane loop or of a team cannot capture a `Cell` or a `RefCell`",
    label = "this closure captures one",
    note = "lanes take 32 indices at once: accumulate with `sum` or `fold`, or write a `for` loop",
    note = "each worker has locals of its own: workers combine results in memory, in a later phase of a supervisor"
)]
pub trait Independent {}

#[diagnostic::do_not_recommend]
impl<T: RefUnwindSafe + ?Sized> Independent for T {}
