//! Finds addresses for what a binding brings to a tile.

use std::{cmp::Reverse, ops::Range};

use super::{Mistake, MistakeKind, link::Addresses, resolve::Operand};
use crate::{
    descriptor::{Descriptor, FieldDescriptor, Separation},
    memory::{Allocator, CACHE_LINE, Extent, Request},
    target::Target,
    text::counted,
};

/// How closely to pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Packing {
    /// On the host's cache lines, where it runs fastest.
    CacheAligned,
    /// With no more than the declared alignment.
    Tight,
    /// With the declared alignment and never twice that, to show what a body assumes.
    LeastAligned,
}

impl Packing {
    /// Takes room for `bytes` with alignment `align`, at or above `from` if it can.
    pub fn allocate(self, allocator: &mut Allocator, request: Request<'_>, from: u32) -> Option<Range<u32>> {
        let Request { bytes, align, .. } = request;
        let request = match self {
            Self::CacheAligned => {
                Request { bytes: bytes.next_multiple_of(CACHE_LINE), align: align.max(CACHE_LINE), ..request }
            }
            Self::Tight => request,
            Self::LeastAligned => Request { align: 2 * align, phase: align, ..request },
        };
        // Starting where the last one ended keeps a field of many rows from rescanning the gaps between them.
        let onward = Request { within: from.max(request.within.start)..request.within.end, ..request.clone() };
        let address = allocator.allocate(&onward).or_else(|| allocator.allocate(&request))?;
        Some(address..address + request.bytes)
    }
}

/// The addresses that data may have.
pub(crate) fn region(target: Target, interleaved: bool) -> Range<u32> {
    if interleaved { target.interleaved() } else { target.memory() }
}

/// What `bytes` of data must keep out of, and the addresses that it must keep within, to stay apart from `rivals`.
///
/// A rival's pieces are empty until they have been placed.
pub(crate) fn room(
    target: Target,
    interleaved: bool,
    bytes: usize,
    rivals: impl Iterator<Item = (Separation, impl Iterator<Item = Range<u32>>)>,
) -> (Vec<Range<u32>>, Range<u32>) {
    let (mut avoid, mut within) = (Vec::new(), region(target, interleaved));
    for (separation, pieces) in rivals {
        let before = avoid.len();
        avoid.extend(pieces.filter(|piece| !piece.is_empty()).map(|piece| separation.cover(target, piece)));
        if separation == Separation::Region && avoid.len() == before {
            // Leave a whole region for the rival: the larger one, if this data fits the other.
            let lower = target.region_at(within.start);
            within = if bytes <= lower.len() { lower } else { target.interleaved() };
        }
    }
    avoid.sort_unstable_by_key(|cover| (cover.start, cover.end));
    avoid.dedup();
    (avoid, within)
}

/// Places the state, the tables and the data that has no address yet.
/// It gives the addresses and the ranges that it took, or the reason and takes nothing.
pub(crate) fn place(
    descriptor: &'static Descriptor,
    operands: &[Vec<Operand<Extent>>],
    target: Target,
    allocator: &mut Allocator,
    packing: Packing,
) -> Result<(Addresses, Vec<Range<u32>>), Mistake> {
    let mut placer = Placer { descriptor, operands, target, allocator, packing, taken: Vec::new(), next: 0 };
    let fits = placer.total_bytes() <= target.tile_bytes();
    for packing in [packing, Packing::Tight].into_iter().filter(|_| fits) {
        placer.packing = packing;
        match placer.place_all() {
            Some(addresses) => return Ok((addresses, placer.taken)),
            None => placer.taken.drain(..).for_each(|range| placer.allocator.release(range)),
        }
    }
    Err(placer.does_not_fit())
}

struct Placer<'a> {
    descriptor: &'static Descriptor,
    operands: &'a [Vec<Operand<Extent>>],
    target: Target,
    allocator: &'a mut Allocator,
    packing: Packing,
    taken: Vec<Range<u32>>,
    /// Where to start looking.
    next: u32,
}

/// The bytes of each piece of `field` that needs a place.
fn new_pieces(field: &FieldDescriptor, operands: &[Operand<Extent>]) -> impl Iterator<Item = usize> {
    let new = operands.iter().filter(|operand| !field.form.is_inline() && !matches!(operand, Operand::Located(_)));
    new.map(|operand| operand.len().saturating_mul(field.element.bytes()))
}

impl Placer<'_> {
    /// The bytes that each field needs for its table of rows and its new pieces.
    fn field_bytes(&self) -> Vec<usize> {
        let bytes = |(field, operands): (&'static FieldDescriptor, &Vec<Operand<Extent>>)| {
            let table = operands.len() * field.table_entry_bytes(self.target);
            new_pieces(field, operands).fold(table, usize::saturating_add)
        };
        self.descriptor.fields.iter().zip(self.operands).map(bytes).collect()
    }

    fn total_bytes(&self) -> usize {
        self.field_bytes().into_iter().fold(self.descriptor.state_layout(self.target).bytes, usize::saturating_add)
    }

    fn place_all(&mut self) -> Option<Addresses> {
        let fields = self.descriptor.fields;
        let located =
            |operand: &Operand<Extent>| if let Operand::Located(extent) = operand { extent.addresses() } else { 0..0 };
        let mut pieces: Vec<Vec<Range<u32>>> =
            self.operands.iter().map(|rows| rows.iter().map(located).collect()).collect();
        let mut order: Vec<usize> = (0..fields.len()).filter(|&field| !fields[field].form.is_inline()).collect();
        order.sort_by_key(|&field| (!fields[field].data().interleaved, Reverse(fields[field].data().align)));
        let interleaved = fields.iter().zip(self.operands).filter(|(field, _)| field.data().interleaved);
        let interleaved_bytes: usize = interleaved
            .flat_map(|(field, rows)| new_pieces(field, rows).map(|bytes| bytes.next_multiple_of(field.data().align)))
            .sum();
        for position in order {
            let (avoid, within) = self.allowed(position, &pieces);
            // Packed tightly, interleaved data goes at the top, and leaves the rest of memory in one piece.
            let at_top = self.packing == Packing::Tight && fields[position].data().interleaved;
            self.next = if at_top { within.end.saturating_sub(interleaved_bytes as u32) } else { 0 };
            for (operand, piece) in self.operands[position].iter().zip(&mut pieces[position]) {
                if !matches!(operand, Operand::Located(_)) {
                    let bytes = (operand.len() * fields[position].element.bytes()) as u32;
                    let address = self.take(bytes, fields[position].data().align, within.clone(), &avoid)?;
                    *piece = address..address + bytes;
                }
            }
        }
        self.next = 0;
        let mut tables = vec![0; fields.len()];
        for (position, field) in fields.iter().enumerate().filter(|(_, field)| field.form.is_nested()) {
            let bytes = (pieces[position].len() * field.table_entry_bytes(self.target)) as u32;
            tables[position] =
                self.take(bytes, field.outer.align, region(self.target, field.outer.interleaved), &[])?;
        }
        let layout = self.descriptor.state_layout(self.target);
        let state = self.take(layout.bytes as u32, layout.align, self.target.memory(), &[])?;
        Some(Addresses { state, tables, pieces })
    }

    /// What the field must keep out of, for its constraints, and the addresses that it must keep within.
    fn allowed(&self, position: usize, pieces: &[Vec<Range<u32>>]) -> (Vec<Range<u32>>, Range<u32>) {
        let field = &self.descriptor.fields[position];
        let bytes = self.operands[position].iter().map(Operand::len).sum::<usize>() * field.element.bytes();
        let constraints = self.descriptor.constraints().filter(|constraint| constraint.fields.contains(&position));
        let rivals = constraints.map(|constraint| {
            let other = constraint.fields[usize::from(constraint.fields[0] == position)];
            (constraint.separation, pieces[other].iter().cloned())
        });
        room(self.target, field.data().interleaved, bytes, rivals)
    }

    fn take(&mut self, bytes: u32, align: usize, within: Range<u32>, avoid: &[Range<u32>]) -> Option<u32> {
        let range = self.packing.allocate(
            self.allocator,
            Request { bytes, align: align as u32, phase: 0, within, avoid },
            self.next,
        )?;
        self.taken.push(range.clone());
        self.next = range.end;
        Some(range.start)
    }

    fn does_not_fit(&self) -> Mistake {
        let (bytes, free) = (self.total_bytes(), self.allocator.free_bytes());
        let largest = self.field_bytes().into_iter().enumerate().max_by_key(|&(_, bytes)| bytes);
        let largest = largest.filter(|&(_, bytes)| bytes > 0);
        let share = largest.map_or(String::new(), |(position, bytes)| {
            let (field, rows) = (&self.descriptor.fields[position], self.operands[position].len());
            let table = format!(" and its table of {}", counted(rows, "row"));
            format!(", {bytes} of them in `{}`{}", field.name, if field.form.is_nested() { &table } else { "" })
        });
        let needed = if bytes > free {
            format!("{} fewer, since {free} are free on this {} tile", bytes - free, self.target)
        } else {
            let interleaved = self.target.interleaved().len();
            format!(
                "room with the declared alignments and constraints: {free} bytes are free, and the interleaved region has {interleaved} in all"
            )
        };
        let mistake = Mistake::of_vertex(MistakeKind::Memory, format!("{bytes} bytes in all{share}"), needed);
        match largest {
            Some((position, _)) => mistake.about(&self.descriptor.fields[position].name),
            None => mistake,
        }
    }
}
