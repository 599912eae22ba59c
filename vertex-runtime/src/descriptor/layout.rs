//! The layouts as types, for `layout = ...`. The layout decides whether a body can ask an edge for its `len()`.

use super::LayoutKind;

/// How vertex state records where an edge is.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a layout",
    label = "not a layout",
    note = "use `Span`, `ShortSpan`, `OnePtr`, `CompactPtr`, `ScaledPtr32`, `ScaledPtr64` or `ScaledPtr128`"
)]
pub trait Layout: Copy {
    /// This layout, as data.
    const KIND: LayoutKind;
    /// How a body sees it: as [`Span`] if it stores a length, and otherwise as [`OnePtr`].
    type Seen: Layout;
}

/// A layout that stores a length.
#[diagnostic::on_unimplemented(
    message = "this edge is a bare pointer, so the tile does not know its length",
    label = "its layout stores no length",
    note = "declare it with `layout = Span`, keep the count in a state field, or take `.slice(0..count)`"
)]
pub trait StoresLength {}

#[diagnostic::do_not_recommend]
impl StoresLength for Span {}

macro_rules! layouts {
    ($($(#[$doc:meta])* $name:ident as $seen:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        #[diagnostic::do_not_recommend]
        impl Layout for $name {
            const KIND: LayoutKind = LayoutKind::$name;
            type Seen = $seen;
        }
    )*};
}

layouts! {
    /// An address and a length, in 8 bytes. The default.
    Span as Span;
    /// An address and a length of up to 2,047, in 4 bytes.
    ShortSpan as Span;
    /// An address, in 4 bytes.
    OnePtr as OnePtr;
    /// An address aligned to 4, in 2 bytes. Only on ipu1.
    ScaledPtr32 as OnePtr;
    /// An address aligned to 8, in 2 bytes. Only on ipu1.
    ScaledPtr64 as OnePtr;
    /// An address aligned to 16, in 2 bytes.
    ScaledPtr128 as OnePtr;
    /// The smallest pointer that the target and the alignment allow.
    CompactPtr as OnePtr;
    /// A vector list in 6 bytes, and 4 a row. Only on ipu1.
    DeltaN as Span;
    /// A vector list in 8 bytes, and 4 a row. Not on ipu1.
    DeltaNElements as Span;
    /// Whichever vector list the target has.
    CompactDeltaN as Span;
}
