//! The bits of each layout, with its limits on each target.

use std::fmt;

use crate::target::Target;

/// A [layout](super::layout), as data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant is documented by the type of the same name")]
pub enum LayoutKind {
    Span,
    ShortSpan,
    OnePtr,
    ScaledPtr32,
    ScaledPtr64,
    ScaledPtr128,
    CompactPtr,
    DeltaN,
    DeltaNElements,
    CompactDeltaN,
}

const fn low_bits(value: u64, count: u32) -> u32 {
    (value & ((1 << count) - 1)) as u32
}

impl LayoutKind {
    /// Poplar's name for it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Span => "SPAN",
            Self::ShortSpan => "SHORT_SPAN",
            Self::OnePtr => "ONE_PTR",
            Self::ScaledPtr32 => "SCALED_PTR32",
            Self::ScaledPtr64 => "SCALED_PTR64",
            Self::ScaledPtr128 => "SCALED_PTR128",
            Self::CompactPtr => "COMPACT_PTR",
            Self::DeltaN => "DELTAN",
            Self::DeltaNElements => "DELTANELEMENTS",
            Self::CompactDeltaN => "COMPACT_DELTAN",
        }
    }

    /// Whether it is a vector list, which lays out a field and its rows together.
    pub const fn is_list(self) -> bool {
        matches!(self, Self::DeltaN | Self::DeltaNElements | Self::CompactDeltaN)
    }

    /// The least alignment of the data that it can point at.
    pub const fn least_align(self) -> usize {
        match self {
            Self::ScaledPtr32 | Self::DeltaN | Self::DeltaNElements | Self::CompactDeltaN => 4,
            Self::ScaledPtr64 => 8,
            Self::ScaledPtr128 => 16,
            Self::Span | Self::ShortSpan | Self::OnePtr | Self::CompactPtr => 1,
        }
    }

    /// What it is on `target` for data aligned to `align`, or `None` if the target does not have it.
    pub const fn on(self, target: Target, align: usize) -> Option<Self> {
        match (self, matches!(target, Target::Ipu1)) {
            (Self::CompactPtr, true) if align >= 8 => Some(Self::ScaledPtr64),
            (Self::CompactPtr, true) if align == 4 => Some(Self::ScaledPtr32),
            (Self::CompactPtr, _) => Some(Self::OnePtr),
            (Self::CompactDeltaN, true) => Some(Self::DeltaN),
            (Self::CompactDeltaN, false) => Some(Self::DeltaNElements),
            (Self::ScaledPtr32 | Self::ScaledPtr64 | Self::DeltaN, false) | (Self::DeltaNElements, true) => None,
            _ => Some(self),
        }
    }

    /// Its size and alignment in vertex state. The compact layouts give those of their larger form.
    pub(crate) const fn bytes_and_align(self) -> (usize, usize) {
        match self {
            Self::Span | Self::DeltaNElements | Self::CompactDeltaN => (8, 4),
            Self::DeltaN => (6, 2),
            Self::ShortSpan | Self::OnePtr | Self::CompactPtr => (4, 4),
            Self::ScaledPtr32 | Self::ScaledPtr64 | Self::ScaledPtr128 => (2, 2),
        }
    }

    /// The most elements, or rows of a list, that it can count. `None` if it stores no length.
    pub const fn max_len(self) -> Option<usize> {
        match self {
            Self::Span => Some(u32::MAX as usize),
            Self::ShortSpan => Some(2047),
            Self::DeltaN => Some(4095),
            Self::DeltaNElements | Self::CompactDeltaN => Some(65535),
            _ => None,
        }
    }

    /// The bits of a list's table entry that hold the row's offset, and the log of that offset's unit in bytes.
    const fn row_offset_format(self, align: usize) -> (u32, u32) {
        if matches!(self, Self::DeltaN) { (18, 0) } else { (21 - align.ilog2(), align.ilog2()) }
    }

    /// The most elements in one row of a list whose rows are aligned to `align`.
    pub(crate) const fn max_row_len(self, align: usize) -> usize {
        (1 << (32 - self.row_offset_format(align).0)) - 1
    }

    /// One past the highest address that it can point at.
    pub const fn reach(self, target: Target) -> u32 {
        match self {
            Self::ScaledPtr32 | Self::DeltaN => target.memory().start + (4 << 16),
            Self::ScaledPtr64 => 8 << 16,
            Self::ScaledPtr128 | Self::ShortSpan => 1 << 20,
            Self::DeltaNElements | Self::CompactDeltaN => 1 << 24,
            Self::Span | Self::OnePtr | Self::CompactPtr => u32::MAX,
        }
    }

    /// Encodes a vector that is within this layout's limits.
    pub(crate) fn encode(self, target: Target, address: u32, len: u32) -> u64 {
        let (address, len) = (u64::from(address), u64::from(len));
        match self {
            Self::Span => address | len << 32,
            Self::ShortSpan => address | len << 20,
            Self::ScaledPtr32 => (address - u64::from(target.memory().start)) / 4,
            Self::ScaledPtr64 | Self::ScaledPtr128 => address / self.least_align() as u64,
            _ => address,
        }
    }

    /// The address of a vector, and its length if that is stored.
    pub(crate) fn decode(self, target: Target, bits: u64) -> (u32, Option<u32>) {
        match self {
            Self::Span => (bits as u32, Some((bits >> 32) as u32)),
            Self::ShortSpan => (low_bits(bits, 20), Some(low_bits(bits >> 20, 12))),
            Self::ScaledPtr32 => (target.memory().start + 4 * bits as u32, None),
            Self::ScaledPtr64 | Self::ScaledPtr128 => (self.least_align() as u32 * bits as u32, None),
            _ => (bits as u32, None),
        }
    }

    /// Encodes a list of `rows` rows, whose table at `table` holds their offsets from `base`.
    pub(crate) fn encode_list(self, target: Target, base: u32, table: u32, rows: u32) -> u64 {
        if self == Self::DeltaN {
            u64::from(base | rows << 20) | Self::ScaledPtr32.encode(target, table, 0) << 32
        } else {
            u64::from(base | rows >> 8 << 24) | u64::from(table | rows << 24) << 32
        }
    }

    /// The base, table and row count of a list.
    pub(crate) fn decode_list(self, target: Target, bits: u64) -> (u32, u32, u32) {
        if self == Self::DeltaN {
            (low_bits(bits, 20), Self::ScaledPtr32.decode(target, bits >> 32).0, low_bits(bits >> 20, 12))
        } else {
            (low_bits(bits, 24), low_bits(bits >> 32, 24), low_bits(bits >> 24, 8) << 8 | (bits >> 56) as u32)
        }
    }

    /// Encodes a list's table entry for a row that starts `offset` bytes above the base.
    pub(crate) fn encode_row(self, align: usize, offset: u32, len: u32) -> u64 {
        let (offset_bits, unit) = self.row_offset_format(align);
        u64::from(offset >> unit | len << offset_bits)
    }

    /// The offset in bytes and the length of a list's row.
    pub(crate) fn decode_row(self, align: usize, bits: u64) -> (u32, u32) {
        let (offset_bits, unit) = self.row_offset_format(align);
        (low_bits(bits, offset_bits) << unit, (bits >> offset_bits) as u32)
    }
}

impl fmt::Display for LayoutKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
