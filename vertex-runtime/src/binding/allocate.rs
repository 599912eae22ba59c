//! Finds addresses on a single tile for the data, the tables of rows and the state of one launch.

use std::{cmp::Reverse, ops::Range};

use super::{
    block::{Block, BlockConstraint, Offset, Offsets, Packing},
    link::{Addresses, check_constraints},
    mistake::{Mistake, MistakeKind},
    place::{Placed, Unplaceable, place},
    resolve::Operand,
};
use crate::{
    descriptor::Descriptor,
    memory::{Allocator, Extent},
    target::Target,
    text::counted,
};

/// The memory of one launch.
pub(crate) struct Allocated {
    pub addresses: Addresses,
    /// The addresses that were taken for it, with their padding.
    pub taken: Vec<Range<u32>>,
    /// What is free afterwards.
    pub allocator: Allocator,
}

/// A resolved binding that needs memory on a tile.
pub(crate) struct Needs<'a> {
    pub descriptor: &'static Descriptor,
    pub operands: &'a [Vec<Operand<Extent>>],
    pub target: Target,
    /// Where each field is to lie, or nothing for the host's cache lines.
    pub offsets: &'a [Offsets],
}

impl Needs<'_> {
    /// Places whatever has no address yet in what `allocator` has free, and checks the constraints.
    pub fn allocate(&self, allocator: &Allocator) -> Result<Allocated, Vec<Mistake>> {
        let Self { descriptor, operands, target, .. } = *self;
        let given =
            |operand: &_| if let Operand::Located(extent) = operand { Extent::addresses(*extent) } else { 0..0 };
        let mut pieces: Vec<Vec<Range<u32>>> = operands.iter().map(|rows| rows.iter().map(given).collect()).collect();
        if self.total_bytes() > target.tile_bytes() {
            return Err(vec![self.does_not_fit(allocator)]);
        }
        let (blocks, rows) = self.blocks();
        let constraints = descriptor.constraints().map(|constraint| BlockConstraint {
            separation: constraint.separation,
            sides: constraint.fields.map(|field| rows[field].clone().filter(|&row| blocks[row].bytes > 0).collect()),
        });
        let Placed { mut ranges, allocator } = match place(target, allocator, &blocks, &Vec::from_iter(constraints)) {
            Ok(placed) => placed,
            Err(Unplaceable::NoRoom) => return Err(vec![self.does_not_fit(allocator)]),
            Err(Unplaceable::Contradictions(positions)) => return Err(self.contradictions(&positions, &pieces)),
        };

        for (pieces, rows) in pieces.iter_mut().zip(&rows) {
            for (piece, row) in pieces.iter_mut().zip(rows.clone()) {
                *piece = ranges[row].start..ranges[row].start + blocks[row].bytes;
            }
        }
        let broken = check_constraints(descriptor, &pieces, target);
        if !broken.is_empty() {
            return Err(broken);
        }
        let mut rest = ranges[rows.iter().map(Range::len).sum()..].iter().map(|range| range.start);
        let tables = descriptor.fields.iter().map(|field| field.form.is_nested().then(|| rest.next()).flatten());
        let tables = tables.map(Option::unwrap_or_default).collect();
        let state = rest.next().expect("the state is the last block");
        let mut is_new = blocks.iter().map(|block| block.pinned.is_none());
        ranges.retain(|_| is_new.next() == Some(true));
        Ok(Allocated { addresses: Addresses { state, tables, pieces }, taken: ranges, allocator })
    }

    /// The blocks of the data, then those of the tables in the order of their fields, and last that of the state. It
    /// also gives the positions of each field's data among them.
    fn blocks(&self) -> (Vec<Block>, Vec<Range<usize>>) {
        let fields = self.descriptor.fields;
        let packing =
            if self.offsets.is_empty() { Packing::CacheAligned } else { Packing::Offset(Offset::LEAST_ALIGNED) };
        let block = |bytes: usize, align: usize, interleaved| Block {
            bytes: bytes as u32,
            align: align as u32,
            interleaved,
            packing,
            pinned: None,
            lifetime: None,
            follows: true,
        };
        let (mut blocks, mut rows) = (Vec::with_capacity(fields.len() + 1), vec![0..0; fields.len()]);
        // The most aligned data goes first, so that less is lost to padding.
        let mut order: Vec<usize> = (0..fields.len()).filter(|&field| !fields[field].form.is_inline()).collect();
        order.sort_by_key(|&field| (!fields[field].data().interleaved, Reverse(fields[field].data().align)));
        for position in order {
            let (field, first) = (&fields[position], blocks.len());
            blocks.extend(self.operands[position].iter().enumerate().map(|(row, operand)| Block {
                pinned: if let Operand::Located(extent) = operand { Some(extent.address()) } else { None },
                follows: row > 0,
                packing: self.offsets.get(position).map_or(packing, |offsets| Packing::Offset(offsets[row % 2])),
                ..block(operand.len() * field.element.bytes(), field.data().align, field.data().interleaved)
            }));
            rows[position] = first..blocks.len();
        }
        let first_table = blocks.len();
        for (field, rows) in fields.iter().zip(self.operands).filter(|(field, _)| field.form.is_nested()) {
            let bytes = rows.len() * field.table_entry_bytes(self.target);
            blocks.push(block(bytes, field.outer.align, field.outer.interleaved));
        }
        let state = self.descriptor.state_layout(self.target);
        blocks.push(block(state.bytes, state.align, false));
        blocks[first_table].follows = false;
        (blocks, rows)
    }

    /// The bytes that each field needs for its table of rows, and for the data that has no address yet.
    fn field_bytes(&self) -> impl Iterator<Item = usize> {
        self.descriptor.fields.iter().zip(self.operands).map(|(field, rows)| {
            let new = rows.iter().filter(|operand| !field.form.is_inline() && !matches!(operand, Operand::Located(_)));
            let sizes = new.map(|operand| operand.len().saturating_mul(field.element.bytes()));
            sizes.fold(rows.len() * field.table_entry_bytes(self.target), usize::saturating_add)
        })
    }

    fn total_bytes(&self) -> usize {
        self.field_bytes().fold(self.descriptor.state_layout(self.target).bytes, usize::saturating_add)
    }

    /// The mistakes for the constraints at `positions`. Buffers that break one by themselves are the plainer cause.
    fn contradictions(&self, positions: &[usize], given: &[Vec<Range<u32>>]) -> Vec<Mistake> {
        let broken = check_constraints(self.descriptor, given, self.target);
        let constraints = positions.iter().filter_map(|&position| self.descriptor.constraints().nth(position));
        let contradicted = constraints.map(|constraint| {
            let given = "buffers, `interleaved` edges or other constraints that put both in one of the two regions";
            let needed = format!("`{}`", self.descriptor.constraint_text(constraint));
            Mistake::of_vertex(MistakeKind::Constraint, given.to_owned(), needed)
        });
        if broken.is_empty() { contradicted.collect() } else { broken }
    }

    fn does_not_fit(&self, allocator: &Allocator) -> Mistake {
        let (bytes, free) = (self.total_bytes(), allocator.free_bytes());
        let largest = self.field_bytes().enumerate().max_by_key(|&(_, bytes)| bytes);
        let largest = largest.filter(|&(_, bytes)| bytes > 0);
        let of_largest = largest.map_or(String::new(), |(position, bytes)| {
            let (field, rows) = (&self.descriptor.fields[position], self.operands[position].len());
            let table = format!(" and its table of {}", counted(rows, "row"));
            format!(", {bytes} of them in `{}`{}", field.name, if field.form.is_nested() { &table } else { "" })
        });
        let needed = if bytes > free {
            format!("{} fewer, since {free} are free on this {} tile", bytes - free, self.target)
        } else {
            let interleaved = self.target.interleaved().len();
            format!(
                "room with the declared alignments and constraints: {free} bytes are free, and the interleaved region \
                 has {interleaved} in all"
            )
        };
        let mistake = Mistake::of_vertex(MistakeKind::Memory, format!("{bytes} bytes in all{of_largest}"), needed);
        match largest {
            Some((position, _)) => mistake.about(&self.descriptor.fields[position].name),
            None => mistake,
        }
    }
}
