//! What the checker works out about a launch once, when it is bound.

use std::{cell::Cell, ops::Range};

use super::Backoff;
use crate::{
    descriptor::{Descriptor, Role, VertexKind},
    finding::{Kind, Level},
    memory::{ByteSet, Memory, Slot, SlotTable},
    target::{Target, WORD},
};

/// A set of fields, one bit each.
pub(crate) type FieldSet = u64;

pub(crate) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}

#[derive(Debug)]
pub(crate) struct Plan {
    pub descriptor: &'static Descriptor,
    pub kind: VertexKind,
    pub target: Target,
    pub slots: SlotTable,
    /// The fields that have rows.
    nested: FieldSet,
    /// Whether more than one worker runs it.
    pub concurrent: bool,
    pub writable: FieldSet,
    pub outputs: FieldSet,
    /// Outputs that a launch must write in full.
    pub must_fill: FieldSet,
    /// Outputs that a body must write before it reads them.
    pub write_first: FieldSet,
    /// Their offsets, in order and apart.
    pub write_first_ranges: Vec<Range<usize>>,
    /// Writable fields of integers that a launch need not fill. Their contents cannot show what it has written.
    pub sparse: FieldSet,
    /// Fields that share a word with another, where one of the two is writable.
    pub aliased: FieldSet,
    /// Whether a writable edge or row has a byte in common with another.
    pub overlaps: bool,
    /// The fields that must be saved if a launch is to be undone, and their size.
    pub saved: FieldSet,
    pub saved_bytes: usize,
    /// The epoch of memory at which every field was last seen to be wholly written.
    written_at: Cell<u64>,
    pub screening: Backoff,
}

impl Plan {
    pub fn new(descriptor: &'static Descriptor, kind: VertexKind, target: Target, slots: SlotTable) -> Self {
        let fields_where = |test: fn(Role, Level, Level) -> bool| {
            let chosen = descriptor.fields.iter().enumerate().filter(|(_, field)| {
                test(field.role, field.levels.of(Kind::UnwrittenOutput), field.levels.of(Kind::StaleOutput))
            });
            chosen.map(|(position, _)| 1 << position).sum()
        };
        let mut plan = Self {
            descriptor,
            kind,
            target,
            slots,
            nested: (0..).zip(descriptor.fields).map(|(at, field)| FieldSet::from(field.form.is_nested()) << at).sum(),
            concurrent: kind != VertexKind::Vertex,
            writable: fields_where(|role, _, _| role.is_writable()),
            outputs: fields_where(|role, _, _| role == Role::Output),
            must_fill: fields_where(|role, unwritten, _| role == Role::Output && unwritten != Level::Allow),
            write_first: fields_where(|role, _, stale| role == Role::Output && stale != Level::Allow),
            write_first_ranges: Vec::new(),
            sparse: 0,
            aliased: 0,
            overlaps: false,
            saved: 0,
            saved_bytes: 0,
            written_at: Cell::new(0),
            screening: Backoff::default(),
        };
        let is_integer = |&field: &usize| !descriptor.fields[field].element.is_float();
        plan.sparse = members(plan.writable & !plan.must_fill).filter(is_integer).map(|field| 1 << field).sum();
        let mut ranges: Vec<_> = plan.ranges(plan.write_first).collect();
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|later, earlier| {
            let joins = later.start <= earlier.end;
            earlier.end = if joins { earlier.end.max(later.end) } else { earlier.end };
            joins
        });
        plan.write_first_ranges = ranges;
        plan.find_overlaps();
        plan.saved = if plan.overlaps { plan.writable } else { plan.writable & !(plan.write_first & plan.must_fill) };
        plan.saved_bytes = plan.ranges(plan.saved).map(|range| range.len()).sum();
        plan
    }

    /// The field's one slot, or those of its rows.
    #[inline]
    pub fn pieces(&self, field: usize) -> &[Slot] {
        &self.slots.padded()[self.positions(field)]
    }

    /// Where those are in the table.
    #[inline(always)]
    pub fn positions(&self, field: usize) -> Range<usize> {
        if self.nested >> field & 1 == 1 { self.slots.padded()[field].range() } else { field..field + 1 }
    }

    /// The fields that may share a word with `field`, itself included.
    #[inline(always)]
    pub fn group_of(&self, field: u8) -> FieldSet {
        if self.aliased >> field & 1 == 1 { self.aliased } else { 1 << field }
    }

    /// The offsets of all the data of `fields`.
    pub fn ranges(&self, fields: FieldSet) -> impl Iterator<Item = Range<usize>> {
        members(fields).flat_map(|field| self.pieces(field)).map(|slot| slot.range())
    }

    fn find_overlaps(&mut self) {
        let mut pieces: Vec<(Slot, usize)> = Vec::with_capacity(self.slots.all().len());
        for (position, field) in self.descriptor.fields.iter().enumerate() {
            if field.role != Role::Constant {
                pieces.extend(self.pieces(position).iter().filter(|slot| slot.len > 0).map(|&slot| (slot, position)));
            }
        }
        pieces.sort_unstable_by_key(|(slot, _)| slot.start);
        let (mut aliased, mut overlaps) = (0, false);
        // A cluster is a chain of pieces, each of which shares a word with one before it.
        let mut rest = &pieces[..];
        while let Some(&(first, _)) = rest.first() {
            let (mut end, mut fields, mut overlapping, mut count) = (first.start + 1, 0, false, 0);
            while let Some(&(slot, field)) = rest.get(count).filter(|(slot, _)| slot.start < end.next_multiple_of(WORD))
            {
                overlapping |= count > 0 && slot.start < end;
                (end, fields, count) = (end.max(slot.start + slot.len), fields | 1 << field, count + 1);
            }
            if count > 1 && fields & self.writable != 0 {
                overlaps |= overlapping;
                aliased |= if fields.count_ones() > 1 { fields } else { 0 };
            }
            rest = &rest[count..];
        }
        (self.aliased, self.overlaps) = (aliased, overlaps);
    }

    /// The fields that have a byte which is not written.
    #[inline]
    pub fn unwritten(&self, memory: &Memory) -> FieldSet {
        if self.written_at.get() == memory.epoch() {
            0
        } else {
            self.look_for_unwritten(memory.written(), memory.epoch())
        }
    }

    #[inline(never)]
    fn look_for_unwritten(&self, written: &ByteSet, epoch: u64) -> FieldSet {
        let has_gap = |&field: &usize| self.pieces(field).iter().any(|slot| !written.contains_all(slot.range()));
        let unwritten = (0..self.descriptor.fields.len()).filter(has_gap).map(|field| 1 << field).sum();
        if unwritten == 0 {
            self.written_at.set(epoch);
        }
        unwritten
    }
}
