//! The sizes of types that an edge can be viewed as, which Rust and C++ must agree on.

use super::{
    check::Record,
    files::listed_in,
    items::Items,
    types::{Head, Ty},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Layout {
    pub size: usize,
    align: usize,
    pub has_padding: bool,
}

impl Layout {
    /// As rustc lays it out, if the language fixes that.
    pub fn on_host<'a>(items: &'a Items<'a>, ty: &Ty) -> Option<Self> {
        Self::of(items, ty, false)
    }

    /// As the exported type is laid out, whose short vectors have the alignment of the tile's.
    pub fn on_tile<'a>(items: &'a Items<'a>, ty: &Ty) -> Option<Self> {
        Self::of(items, ty, true)
    }

    fn of<'a>(items: &'a Items<'a>, ty: &Ty, is_tile: bool) -> Option<Self> {
        let scalar = |size| Some(Self { size, align: size, has_padding: false });
        match ty.head()? {
            Head::Bool => scalar(1),
            Head::Half => scalar(2),
            Head::F32 => scalar(4),
            Head::Int(int) if !int.is_pointer_sized() => scalar(int.bits as usize / 8),
            head @ (Head::Array | Head::Packed) => {
                let element = Self::of(items, &ty.argument(0), is_tile)?;
                let size = element.size * ty.argument(1).value()? as usize;
                let align =
                    if head == Head::Packed && is_tile { size.next_power_of_two().min(8) } else { element.align };
                Some(Self { size: size.next_multiple_of(align), align, ..element })
            }
            _ => {
                let record = Record::of(items, ty)?
                    .ok()
                    .filter(|it| !it.is_enum && listed_in(it.attributes, "repr") == ["C"])?;
                let mut whole = Self { size: 0, align: 1, has_padding: false };
                for (_, member) in &record.variants[0].members {
                    let member = Self::of(items, member, is_tile)?;
                    whole.has_padding |= member.has_padding || !whole.size.is_multiple_of(member.align);
                    whole.size = whole.size.next_multiple_of(member.align) + member.size;
                    whole.align = whole.align.max(member.align);
                }
                let size = whole.size.next_multiple_of(whole.align);
                Some(Self { size, has_padding: whole.has_padding || size != whole.size, ..whole })
            }
        }
    }
}
