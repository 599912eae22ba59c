//! The kinds of finding, and how seriously each is taken.

use std::fmt;

/// What becomes of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// It is dropped.
    Allow = 1,
    /// It is reported, and the launch succeeds.
    Warn,
    /// It is reported, and the launch fails.
    Deny,
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident, $name:literal, $level:ident, $hint:literal;)*) => {
        /// A kind of finding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
        #[non_exhaustive]
        pub enum Kind {
            $($(#[$doc])* $kind,)*
        }

        impl Kind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// Its name in `allow(..)`, in reports and in JSON.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$kind => $name,)* }
            }

            /// Its level unless a declaration sets another. Whatever gives a wrong result on hardware is denied.
            pub const fn default_level(self) -> Level {
                match self { $(Self::$kind => Level::$level,)* }
            }

            /// The usual remedy.
            pub const fn hint(self) -> &'static str {
                match self { $(Self::$kind => $hint,)* }
            }
        }
    };
}

kinds! {
    /// An access outside an edge, a view or a table of rows. It stops the launch, in either mode.
    OutOfBounds, "out_of_bounds", Deny,
        "a tile would use whatever lies there: check the index against the field's length";
    /// A wide load of a C++ body that passes the end of an edge, by no more than a tile allows.
    OverRead, "over_read", Warn,
        "a tile allows this, but the bytes are arbitrary: if they are never used, declare it with `over_read = ..`";
    /// A store of a C++ body to an Input or a constant. It stops the launch, in either mode.
    ReadOnlyWrite, "read_only_write", Deny,
        "others may be reading the same data: declare the field `InOut`, or write to a copy";
    /// A read of memory that nothing has written.
    UnwrittenRead, "unwritten_read", Deny,
        "write it before reading it, or give it contents when binding";
    /// A read of an Output before this launch has written it.
    StaleOutput, "stale_output", Warn,
        "an Output need not hold its old value: write it first, or declare it `InOut`";
    /// An Output that the launch left wholly or partly unwritten.
    UnwrittenOutput, "unwritten_output", Deny,
        "look for a dropped tail; if the old contents are meant to stay, declare it `InOut`";
    /// Two workers write one byte.
    WriteRace, "write_race", Deny,
        "give each element to one worker, with `team.split` or `share`";
    /// One worker reads a byte that another writes.
    ReadRace, "read_race", Deny,
        "workers have no barrier inside a phase: write to another edge, or read in a later phase";
    /// Two workers write different bytes of one 32-bit word.
    WordRace, "word_race", Deny,
        "a narrow store rewrites its whole word, so one of these can be lost\ndeclare `align = 4`, and split the work with `team.split` or `share`";
    /// Several workers store the same value in one place.
    SameValue, "same_value", Warn,
        "the result is right, but one worker is enough: use `team.leader`, or `allow(same_value)`";
    /// A wide access at an address that is not aligned for it.
    Misaligned, "misaligned", Deny,
        "declare the alignment with `align = ..`, and start the view on a multiple of it";
    /// A wide access that is aligned, although the declaration does not promise it.
    LuckyAlignment, "lucky_alignment", Warn,
        "another placement would fault: declare the alignment with `align = ..`";
    /// A lane loop that would not give what the loop over its indices gives.
    LaneDependence, "lane_dependence", Deny,
        "lanes take 32 indices at once: write a `for` loop, or put `.one_by_one()` before `.each`";
    /// A team whose six workers would not do what the body says. It stops the launch.
    TeamMisuse, "team_misuse", Deny,
        "workers share nothing but memory: store each one's result, and combine them in a later phase";
    /// An integer that does not fit its type, where a `usize` has 32 bits. It stops the launch.
    IntegerOverflow, "integer_overflow", Deny,
        "compute in a wider type or, if it is meant to wrap, write `wrapping_add`, `wrapping_mul` and so on";
    /// A float, a half or a quarter that is too big for its type.
    Overflow, "overflow", Warn,
        "compute in float with `widen`, and `narrow` the result";
    /// A float that is subnormal, which a tile very probably flushes to zero.
    Underflow, "underflow", Warn,
        "a tile very probably gives 0: scale the operands or, if that is as good, `allow(underflow)`";
    /// A result that is NaN, or a comparison with NaN.
    InvalidOperation, "invalid_operation", Warn,
        "look for 0 / 0, the root or logarithm of a negative number, or NaN in the input";
    /// A division by zero, or another exact infinity such as the logarithm of zero.
    DivisionByZero, "division_by_zero", Warn,
        "guard the divisor, or add a small epsilon to it";
    /// A float that is infinite or NaN when it is stored.
    NonFinite, "non_finite", Warn,
        "look upstream for a division by zero, an overflow or NaN; if it is meant, `allow(non_finite)`";
    /// Arithmetic in `f64`, which a tile can do only in software.
    DoublePrecision, "double_precision", Warn,
        "a tile has no `f64` hardware: compute in `f32`, and give float literals a type";
    /// A value on the heap, which a tile does not have.
    HeapAllocation, "heap_allocation", Warn,
        "a tile has no heap: use an array, or an edge for scratch";
    /// Local variables that the tile's memory cannot hold, or recursion without end. It stops the launch.
    StackOverflow, "stack_overflow", Deny,
        "every worker has a stack in the tile's memory: keep large data in an edge for scratch";
    /// An exception that the floating-point environment traps. It stops the launch, in either mode.
    Trap, "trap", Deny,
        "the floating-point environment traps this exception: avoid it, or turn its trap off";
    /// `compute` returned false. It fails the launch, in either mode.
    ReturnedFalse, "returned_false", Deny,
        "a worker that exits with false fails the run";
    /// A loop that never ends, or a launch that used up its access budget. It stops the launch.
    AccessBudget, "access_budget", Deny,
        "workers run one after another here, so one that waits for another waits for ever\nuse a supervisor's phases as the barrier or, if the work is real, set an access budget that covers it";
    /// A C++ body reaches assembly, or something else that cannot be emulated. It stops the launch, in either mode.
    Unsupported, "unsupported", Deny,
        "the manual's page on C++ lists the limits";
    /// The body panicked. It stops the launch, in either mode.
    Panic, "panic", Deny,
        "if this depends on sizes or state, rule it out with `requires(..)`";
    /// An element outside the `values` that its field declares. Unless it is in an Output, the launch does not run.
    OutOfRange, "out_of_range", Deny,
        "mend whatever wrote it or, if the body is meant to handle it, widen `values`";
}

impl Kind {
    /// Whether it depends on the values computed, more than on how the codelet is written.
    pub const fn is_arithmetic(self) -> bool {
        use Kind::*;
        matches!(self, IntegerOverflow | Overflow | Underflow | InvalidOperation | DivisionByZero | NonFinite)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The levels that a declaration sets: two bits a kind, and zero for the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Levels(u64);

impl Levels {
    /// No level set.
    pub const DEFAULT: Self = Self(0);

    /// These levels, with `kind` at `level`.
    #[must_use]
    pub const fn with(self, kind: Kind, level: Level) -> Self {
        let shift = 2 * kind as u32;
        Self(self.0 & !(3 << shift) | (level as u64) << shift)
    }

    /// The level of `kind`.
    pub const fn of(self, kind: Kind) -> Level {
        match self.0 >> (2 * kind as u32) & 3 {
            0 => kind.default_level(),
            1 => Level::Allow,
            2 => Level::Warn,
            _ => Level::Deny,
        }
    }
}
