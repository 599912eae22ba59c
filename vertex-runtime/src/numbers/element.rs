//! What tile memory can hold.

use std::fmt;

use super::{Half, Part, Plain, Quarter, Widened, lanewise::Stored};

/// The type of an edge's elements, as data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each variant is named after its Rust type")]
pub enum ElementType {
    Bool,
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    Quarter,
    Half,
    F32,
}

impl ElementType {
    /// Every element type.
    pub const ALL: [Self; 12] = {
        use ElementType::*;
        [Bool, U8, I8, U16, I16, U32, I32, U64, I64, Quarter, Half, F32]
    };

    /// Bytes in one element, which is also its natural alignment.
    pub const fn bytes(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 | Self::Quarter => 1,
            Self::U16 | Self::I16 | Self::Half => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 => 8,
        }
    }

    /// Poplar's name for the type.
    pub const fn name(self) -> &'static str {
        self.spellings()[0]
    }

    /// Every name that the type goes by, Poplar's first.
    pub(crate) const fn spellings(self) -> &'static [&'static str] {
        match self {
            Self::Bool => &["bool"],
            Self::U8 => &["unsigned char", "u8"],
            Self::I8 => &["signed char", "i8", "char"],
            Self::U16 => &["unsigned short", "u16"],
            Self::I16 => &["short", "i16"],
            Self::U32 => &["unsigned int", "u32", "unsigned"],
            Self::I32 => &["int", "i32"],
            Self::U64 => &["unsigned long long", "u64"],
            Self::I64 => &["long long", "i64"],
            Self::Quarter => &["quarter", "Quarter"],
            Self::Half => &["half", "Half", "f16"],
            Self::F32 => &["float", "f32"],
        }
    }

    /// Whether this is half or float.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::F32)
    }

    /// The least and greatest value, unless this is half or float. A quarter counts as the byte that encodes it.
    pub const fn integer_range(self) -> Option<(i128, i128)> {
        let bits = 8 * self.bytes();
        match self {
            Self::Half | Self::F32 => None,
            Self::Bool => Some((0, 1)),
            Self::I8 | Self::I16 | Self::I32 | Self::I64 => Some((-(1 << (bits - 1)), (1 << (bits - 1)) - 1)),
            Self::U8 | Self::U16 | Self::U32 | Self::U64 | Self::Quarter => Some((0, (1 << bits) - 1)),
        }
    }
}

impl fmt::Display for ElementType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A type that an edge can carry.
#[diagnostic::on_unimplemented(
    message = "a tile has no element type `{Self}`",
    label = "not an element type",
    note = "use `bool`, an integer of 8 to 64 bits, `f32`, `Half` or `Quarter`"
)]
pub trait Element: Plain + Stored + Widened + Default + PartialEq + fmt::Debug + Send + Sync {
    /// This type, as data.
    const TYPE: ElementType;
}

macro_rules! elements {
    ($($element:ty => $variant:ident),* $(,)?) => {$(
        impl Element for $element {
            const TYPE: ElementType = ElementType::$variant;
        }

        impl Plain for $element {
            const ALIGN: usize = size_of::<Self>();

            #[inline(always)]
            fn read(bytes: &[u8]) -> Self {
                let bytes = *bytes.first_chunk().expect("a whole element");
                Self::from_raw(<Self as Stored>::Raw::from_le_bytes(bytes))
            }

            #[inline(always)]
            fn write(self, bytes: &mut [u8]) {
                *bytes.first_chunk_mut().expect("a whole element") = self.to_raw().to_le_bytes();
            }

            #[inline(always)]
            fn for_each_part(&self, offset: usize, visit: impl Fn(usize, Part) + Copy) {
                let raw = self.to_raw();
                if const { matches!(Self::TYPE, ElementType::F32) } {
                    visit(offset, Part::Float(raw as f32));
                } else if const { size_of::<Self>() == 8 } {
                    visit(offset, Part::Bits { bits: raw as u32, width: 4 });
                    visit(offset + 4, Part::Bits { bits: (raw as u64 >> 32) as u32, width: 4 });
                } else {
                    let mask = const { (u64::MAX >> (64 - 8 * size_of::<Self>())) as u32 };
                    visit(offset, Part::Bits { bits: raw as u32 & mask, width: size_of::<Self>() });
                }
            }
        }
    )*};
}

elements! {
    bool => Bool, u8 => U8, i8 => I8, u16 => U16, i16 => I16, u32 => U32, i32 => I32, u64 => U64, i64 => I64,
    Quarter => Quarter, Half => Half, f32 => F32,
}
