//! Where each element of each variable lives.

use std::{cmp::Reverse, ops::Range};

use super::blocks::{Blocks, Owner, Span};
use crate::graph::{
    ProblemKind, VariableMemory,
    interval::Interval,
    problem::Problems,
    run::{Chip, Port, Stretch},
    variable::{Variable, describe},
};

/// Consecutive elements of a variable that are consecutive on a tile.
#[derive(Debug)]
struct Piece {
    start: u32,
    end: u32,
    block: u32,
    offset: u32,
}

#[derive(Debug)]
struct Home {
    width: u32,
    pieces: Vec<Piece>,
    /// One for each tile that has a part of the variable.
    blocks: Range<usize>,
}

#[derive(Debug)]
pub(in crate::graph) struct Homes {
    variables: Vec<Home>,
    /// All of each variable's blocks. Their offsets are known once they are [settled](Self::settle).
    blocks: Vec<Stretch>,
}

impl Homes {
    /// Gives each variable a block on each of its tiles. They are the first of `blocks`.
    pub(super) fn new(variables: &[Variable], blocks: &mut Blocks, problems: &mut Problems) -> Self {
        let mut latest_on: Vec<Option<u32>> = vec![None; blocks.target.tiles()];
        let home = |(index, variable): (u32, &Variable)| {
            let (width, first) = (variable.element.bytes() as u32, blocks.list.len());
            let mut pieces: Vec<Piece> = Vec::new();
            variable.mapping.visit(0..variable.len(), |Range { start, end }, tile| {
                let Some(tile) = tile else {
                    let elements = || describe(variables, Interval { variable: index, start, end });
                    return problems.add(ProblemKind::Unmapped, index, || format!("no tile has {}", elements()));
                };
                let own = latest_on[tile as usize].filter(|&block| block as usize >= first);
                let block = own.unwrap_or_else(|| blocks.add(tile, Owner::Variable(index), 0).block);
                latest_on[tile as usize] = Some(block);
                let bytes = &mut blocks.list[block as usize].bytes;
                match pieces.last_mut() {
                    Some(last) if (last.block, last.end) == (block, start) => last.end = end,
                    _ => pieces.push(Piece { start, end, block, offset: *bytes }),
                }
                *bytes += (end - start) * width;
            });
            blocks.list[first..].iter_mut().for_each(|block| block.align = block.align.max(width));
            Home { width, pieces, blocks: first..blocks.list.len() }
        };
        let variables = (0..).zip(variables).map(home).collect();
        let blocks = blocks.list.iter().map(|block| Stretch { tile: block.tile, offset: 0, bytes: block.bytes });
        Self { variables, blocks: blocks.collect() }
    }

    /// Sets `spans` to the bytes of `intervals`, in as few as there can be. What is on no tile is left out.
    pub(super) fn find(&self, intervals: &[Interval], spans: &mut Vec<Span>) {
        spans.clear();
        for interval in intervals {
            let Home { width, pieces, .. } = &self.variables[interval.variable as usize];
            let first = pieces.partition_point(|piece| piece.end <= interval.start);
            for piece in pieces[first..].iter().take_while(|piece| piece.start < interval.end) {
                let (start, end) = (piece.start.max(interval.start), piece.end.min(interval.end));
                let (offset, bytes) = (piece.offset + (start - piece.start) * width, (end - start) * width);
                match spans.last_mut() {
                    Some(last) if (last.block, last.offset + last.bytes) == (piece.block, offset) => {
                        last.bytes += bytes
                    }
                    _ => spans.push(Span { block: piece.block, offset, bytes }),
                }
            }
        }
    }

    /// Learns where the blocks have been placed.
    pub(super) fn settle(&mut self, blocks: &Blocks) {
        for (block, whole) in (0..).zip(&mut self.blocks) {
            *whole = blocks.stretch(Span { block, offset: 0, bytes: whole.bytes });
        }
    }

    /// The host's way to `intervals`.
    pub fn port(&self, intervals: Vec<Interval>) -> Port {
        let mut spans = Vec::new();
        self.find(&intervals, &mut spans);
        let stretch = |span: Span| {
            let whole = self.blocks[span.block as usize];
            Stretch { offset: whole.offset + span.offset, bytes: span.bytes, ..whole }
        };
        Port { stretches: spans.into_iter().map(stretch).collect(), intervals }
    }

    pub(super) fn load_constants(&self, variables: &[Variable], chip: &mut Chip) {
        for (index, variable) in (0..).zip(variables) {
            if let Some(values) = variable.constant.as_ref().filter(|values| !values.is_empty()) {
                let port = self.port(vec![Interval { variable: index, start: 0, end: variable.len() }]);
                chip.write::<u8>(&port.stretches, values.bytes());
            }
        }
    }

    /// The memory of each variable, largest first.
    pub(super) fn memory(&self, variables: &[Variable]) -> Vec<VariableMemory> {
        let memory = variables.iter().zip(&self.variables).map(|(variable, home)| VariableMemory {
            name: variable.name.clone(),
            element: variable.element.name(),
            shape: variable.shape.clone(),
            bytes: variable.len() as usize * variable.element.bytes(),
            tiles: home.blocks.len(),
            most_on_a_tile: self.blocks[home.blocks.clone()].iter().map(|part| part.bytes as usize).fold(0, usize::max),
        });
        let mut memory: Vec<_> = memory.collect();
        memory.sort_by_key(|variable| Reverse(variable.bytes));
        memory
    }
}
