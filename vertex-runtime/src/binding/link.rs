//! Checks the addresses of a launch, encodes them into its vertex state, and decodes that for the body.

use std::ops::Range;

use super::{
    launch::Launch,
    mistake::{Mistake, MistakeKind},
    resolve::{Operand, shape_of},
    sizes::Sizes,
};
use crate::{
    descriptor::{Descriptor, FieldDescriptor, FieldRow, Interval, LayoutKind, Role},
    memory::{Extent, Memory, Slot, SlotTable},
    numbers::Values,
    shadow::Plan,
    target::Target,
    vertex::Instance,
};

/// Where everything of one launch is.
#[derive(Clone, Debug)]
pub(crate) struct Addresses {
    pub state: u32,
    /// For each field with rows, its table.
    pub tables: Vec<u32>,
    /// For each field outside the state, its data or that of each row.
    pub pieces: Vec<Vec<Range<u32>>>,
}

/// What is wrong with the address of one piece of a field.
pub(crate) fn check_piece(row: FieldRow, piece: &Range<u32>, target: Target) -> Option<Mistake> {
    let (field, data) = (row.0, row.0.data());
    let layout = field.layouts(target).map_or(data.layout, |(outer, rows)| rows.unwrap_or(outer));
    let (kind, needed) = if !piece.start.is_multiple_of(data.align as u32) {
        (MistakeKind::Alignment, format!("a multiple of {}", data.align))
    } else if data.interleaved && piece.start < target.interleaved().start {
        (MistakeKind::Alignment, format!("interleaved memory, from {:#x}", target.interleaved().start))
    } else if piece.start >= layout.reach(target) {
        (MistakeKind::Limit, format!("one below {:#x}, the reach of {layout}", layout.reach(target)))
    } else {
        return None;
    };
    Some(Mistake::new(kind, row, format!("address {:#x}", piece.start), needed))
}

/// The constraints that `pieces` break.
pub(crate) fn check_constraints(descriptor: &Descriptor, pieces: &[Vec<Range<u32>>], target: Target) -> Vec<Mistake> {
    let broken = descriptor.constraints().filter_map(|constraint| {
        let [first, second] = constraint.fields.map(|field| {
            let covers = pieces[field].iter().map(|piece| constraint.separation.cover(target, piece.clone()));
            let mut covers: Vec<_> = covers.collect();
            covers.sort_unstable_by_key(|cover| (cover.start, cover.end));
            covers.dedup();
            covers
        });
        let mut shared = first.iter().flat_map(|a| second.iter().map(|b| a.start.max(b.start)..a.end.min(b.end)));
        let given = format!("data of both in {:#x?}", shared.find(|shared| !shared.is_empty())?);
        Some(Mistake::of_vertex(
            MistakeKind::Constraint,
            given,
            format!("`{}`", descriptor.constraint_text(constraint)),
        ))
    });
    broken.collect()
}

/// Makes a launch of addresses that have been checked. `inline` gives the bytes of a field that is in the state.
pub(crate) fn link<'a>(
    instance: &'static Instance,
    addresses: &Addresses,
    inline: impl Fn(usize) -> &'a [u8],
    cycles: Option<u64>,
    memory: &mut Memory,
) -> Launch {
    let (descriptor, target) = (instance.descriptor(), memory.target());
    let layout = descriptor.state_layout(target);
    let mut codec = Codec { memory, target };
    codec.put(addresses.state, &vec![0; layout.bytes]);
    let rows: usize = addresses.pieces.iter().map(Vec::len).sum();
    let mut slots = Vec::with_capacity(descriptor.fields.len() + rows);
    slots.resize(descriptor.fields.len(), Slot::default());
    for (position, (field, bytes)) in descriptor.fields.iter().zip(&layout.fields).enumerate() {
        let (at, pieces) = (addresses.state + bytes.start as u32, &addresses.pieces[position][..]);
        if field.form.is_inline() {
            codec.put(at, inline(position));
            slots[position] = codec.slot(at, bytes.len() as u32);
        } else {
            codec.encode(field, at, addresses.tables[position], pieces);
            slots[position] = codec.decode(field, at, pieces, &mut slots);
        }
    }
    let slots = SlotTable::new(slots);
    memory.grow(slots.end());
    let state = addresses.state..addresses.state + layout.bytes as u32;
    let mut launch = Launch::new(instance, Plan::new(descriptor, instance.kind(), target, slots), state, cycles);
    launch.intervals = intervals(descriptor, target, addresses, inline);
    launch
}

/// What `values` allows in each field that can change after binding.
fn intervals<'a>(
    descriptor: &'static Descriptor,
    target: Target,
    addresses: &Addresses,
    inline: impl Fn(usize) -> &'a [u8],
) -> Box<[(usize, Interval)]> {
    let is_checked = |field: &FieldDescriptor| field.values.is_some() && field.role != Role::Constant;
    if !descriptor.fields.iter().any(is_checked) {
        return Box::default();
    }
    let mut sizes = Sizes::new(descriptor, target);
    for (position, (field, pieces)) in descriptor.fields.iter().zip(&addresses.pieces).enumerate() {
        let operands: Vec<Operand<Extent>> = if field.form.is_inline() {
            vec![Operand::Values(Values::from_bytes(field.element, inline(position).to_vec()))]
        } else {
            pieces.iter().map(|piece| Operand::Unwritten(piece.len() / field.element.bytes())).collect()
        };
        sizes.learn(position, shape_of(field, &operands));
    }
    let checked = descriptor.fields.iter().enumerate().filter(|(_, field)| is_checked(field));
    checked.filter_map(|(position, _)| Some((position, sizes.interval(position)?.ok()?))).collect()
}

/// Writes pointers into vertex state and tables of rows as the hardware encodes them, and reads them back.
struct Codec<'a> {
    memory: &'a mut Memory,
    target: Target,
}

impl Codec<'_> {
    fn slot(&self, address: u32, bytes: u32) -> Slot {
        Slot { start: address - self.target.memory().start, len: bytes }
    }

    fn put(&mut self, address: u32, bytes: &[u8]) {
        self.memory.write(self.slot(address, 0).start as usize, bytes);
    }

    fn put_bits(&mut self, address: u32, bytes: usize, bits: u64) {
        self.put(address, &bits.to_le_bytes()[..bytes]);
    }

    fn bits(&self, address: u32, bytes: usize) -> u64 {
        let stored = self.memory.bytes(self.slot(address, bytes as u32).range());
        stored.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }

    fn layouts(&self, field: &FieldDescriptor) -> (LayoutKind, Option<LayoutKind>) {
        field.layouts(self.target).expect("a layout that the target lacks has been refused")
    }

    fn encode(&mut self, field: &FieldDescriptor, at: u32, table: u32, pieces: &[Range<u32>]) {
        let ((outer, rows), target) = (self.layouts(field), self.target);
        let len = |piece: &Range<u32>| (piece.len() / field.element.bytes()) as u32;
        let base = pieces.iter().map(|piece| piece.start).min().unwrap_or(table);
        let bits = match rows {
            None => outer.encode(target, base, len(&pieces[0])),
            Some(_) if outer.is_list() => outer.encode_list(target, base, table, pieces.len() as u32),
            Some(_) => outer.encode(target, table, pieces.len() as u32),
        };
        self.put_bits(at, outer.bytes_and_align().0, bits);
        let Some(rows) = rows else { return };
        let entry_bytes = field.table_entry_bytes(target);
        for (entry, piece) in (table..).step_by(entry_bytes).zip(pieces) {
            let bits = match outer.is_list() {
                true => outer.encode_row(field.data().align, piece.start - base, len(piece)),
                false => rows.encode(target, piece.start, len(piece)),
            };
            self.put_bits(entry, entry_bytes, bits);
        }
    }

    /// Reads the field's slot out of the state, and appends those of its rows.
    /// A length that the layout does not store comes from `pieces`, which is how a bare pointer has bounds.
    fn decode(&self, field: &FieldDescriptor, at: u32, pieces: &[Range<u32>], slots: &mut Vec<Slot>) -> Slot {
        let ((outer, rows), target) = (self.layouts(field), self.target);
        let slot = |(address, len): (u32, Option<u32>), piece: &Range<u32>| {
            self.slot(address, len.map_or(piece.len() as u32, |len| len * field.element.bytes() as u32))
        };
        let bits = self.bits(at, outer.bytes_and_align().0);
        let Some(rows) = rows else { return slot(outer.decode(target, bits), &pieces[0]) };
        let (base, table, count) = if outer.is_list() {
            outer.decode_list(target, bits)
        } else {
            let (table, count) = outer.decode(target, bits);
            (0, table, count.unwrap_or(pieces.len() as u32))
        };
        let (first, entry_bytes) = (slots.len() as u32, field.table_entry_bytes(target));
        slots.extend((table..).step_by(entry_bytes).zip(&pieces[..count as usize]).map(|(entry, piece)| {
            let bits = self.bits(entry, entry_bytes);
            if outer.is_list() {
                let (offset, len) = outer.decode_row(field.data().align, bits);
                slot((base + offset, Some(len)), piece)
            } else {
                slot(rows.decode(target, bits), piece)
            }
        }));
        Slot { start: first, len: count }
    }
}
