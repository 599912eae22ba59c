//! Which block, and which offset in it, holds each element of each variable.

use std::{cmp::Reverse, ops::Range};

use super::blocks::{BlockRange, Blocks, Owner};
use crate::binding::block::Lifetime;
use crate::graph::{
    ProblemKind, VariableGroup, VariableMemory,
    interval::Interval,
    names::group_by_pattern,
    problem::{Problems, Subject},
    run::{Chip, HostView, TileRange},
    variable::{Variable, describe},
};

/// Consecutive elements of a variable that are consecutive on a tile.
#[derive(Debug)]
struct Segment {
    start: u32,
    end: u32,
    block: u32,
    offset: u32,
}

#[derive(Debug)]
struct StoredVariable {
    width: u32,
    segments: Vec<Segment>,
    /// One for each tile that has a part of the variable.
    blocks: Range<usize>,
    /// `None` until [`VariableStorage::record_lifetimes`], and for a variable that lasts.
    lifetime: Option<Lifetime>,
}

#[derive(Debug)]
pub(in crate::graph) struct VariableStorage {
    variables: Vec<StoredVariable>,
    /// The memory of each block of a variable. The offsets are 0 until [`Self::record_addresses`].
    blocks: Vec<TileRange>,
}

impl VariableStorage {
    /// Gives each variable a block on each of its tiles. They are the first of `blocks`.
    pub(super) fn new(variables: &[Variable], blocks: &mut Blocks, problems: &mut Problems) -> Self {
        let mut latest_on: Vec<Option<u32>> = vec![None; blocks.target.tiles()];
        let stored = |(index, variable): (u32, &Variable)| {
            let (width, first) = (variable.element.bytes() as u32, blocks.list.len());
            let mut segments: Vec<Segment> = Vec::new();
            variable.mapping.visit(0..variable.len(), |Range { start, end }, tile| {
                let Some(tile) = tile else {
                    let elements = || describe(variables, Interval { variable: index, start, end });
                    return problems.add(ProblemKind::Unmapped, Subject::Variable(index), || {
                        format!("no tile has {}", elements())
                    });
                };
                let own = latest_on[tile as usize].filter(|&block| block as usize >= first);
                let block = own.unwrap_or_else(|| blocks.add(tile, Owner::Variable(index), 0).block);
                latest_on[tile as usize] = Some(block);
                let bytes = &mut blocks.list[block as usize].bytes;
                match segments.last_mut() {
                    Some(last) if (last.block, last.end) == (block, start) => last.end = end,
                    _ => segments.push(Segment { start, end, block, offset: *bytes }),
                }
                *bytes += (end - start) * width;
            });
            blocks.list[first..].iter_mut().for_each(|block| block.align = block.align.max(width));
            StoredVariable { width, segments, blocks: first..blocks.list.len(), lifetime: None }
        };
        let variables = (0..).zip(variables).map(stored).collect();
        let blocks = blocks.list.iter().map(|block| TileRange { tile: block.tile, offset: 0, bytes: block.bytes });
        Self { variables, blocks: blocks.collect() }
    }

    /// Appends the bytes of `intervals` to `ranges`, joined where they touch. What is on no tile is left out.
    pub(super) fn find(&self, intervals: &[Interval], ranges: &mut Vec<BlockRange>) {
        let earlier = ranges.len();
        for interval in intervals {
            let StoredVariable { width, segments, .. } = &self.variables[interval.variable as usize];
            let first = segments.partition_point(|segment| segment.end <= interval.start);
            for segment in segments[first..].iter().take_while(|segment| segment.start < interval.end) {
                let (start, end) = (segment.start.max(interval.start), segment.end.min(interval.end));
                let (offset, bytes) = (segment.offset + (start - segment.start) * width, (end - start) * width);
                match ranges[earlier..].last_mut() {
                    Some(last) if (last.block, last.offset + last.bytes) == (segment.block, offset) => {
                        last.bytes += bytes
                    }
                    _ => ranges.push(BlockRange { block: segment.block, offset, bytes }),
                }
            }
        }
    }

    /// Notes which variables are transient, once the programs have been analysed.
    pub(super) fn record_lifetimes(&mut self, blocks: &Blocks) {
        self.variables.iter_mut().zip(&blocks.lifetimes).for_each(|(variable, &life)| variable.lifetime = life);
    }

    /// Whether `variable` may give up its memory during a run.
    pub fn is_transient(&self, variable: u32) -> bool {
        self.variables[variable as usize].lifetime.is_some()
    }

    /// Copies the address of each block, once the blocks are placed.
    pub(super) fn record_addresses(&mut self, blocks: &Blocks) {
        for (block, whole) in (0..).zip(&mut self.blocks) {
            *whole = blocks.tile_range(BlockRange { block, offset: 0, bytes: whole.bytes });
        }
    }

    /// Where the host finds the elements of `intervals`.
    pub fn view(&self, intervals: Vec<Interval>) -> HostView {
        let mut ranges = Vec::new();
        self.find(&intervals, &mut ranges);
        let on_tile = |range: BlockRange| {
            let whole = self.blocks[range.block as usize];
            TileRange { offset: whole.offset + range.offset, bytes: range.bytes, ..whole }
        };
        HostView { ranges: ranges.into_iter().map(on_tile).collect(), intervals }
    }

    pub(super) fn load_constants(&self, variables: &[Variable], chip: &mut Chip) {
        for (index, variable) in (0..).zip(variables) {
            if let Some(values) = variable.constant.as_ref().filter(|values| !values.is_empty()) {
                let view = self.view(vec![Interval { variable: index, start: 0, end: variable.len() }]);
                chip.write::<u8>(&view.ranges, values.bytes());
            }
        }
    }

    /// The memory of each variable, largest first.
    pub(super) fn memory(&self, variables: &[Variable]) -> Vec<VariableMemory> {
        let memory = variables.iter().zip(&self.variables).map(|(variable, stored)| VariableMemory {
            name: variable.name.clone(),
            element: variable.element.name(),
            shape: variable.shape.clone(),
            bytes: variable.len() as usize * variable.element.bytes(),
            tiles: stored.blocks.len(),
            most_on_a_tile: self.blocks[stored.blocks.clone()]
                .iter()
                .map(|part| part.bytes as usize)
                .fold(0, usize::max),
            live: stored.lifetime.map(|life| life.first as usize..=life.last as usize),
        });
        let mut memory: Vec<_> = memory.collect();
        memory.sort_by_key(|variable| Reverse(variable.bytes));
        memory
    }

    /// The memory of the variables of each name, largest first.
    pub(super) fn groups(&self, variables: &[Variable]) -> Vec<VariableGroup> {
        let by_name = group_by_pattern(0..variables.len(), |&index| &variables[index].name);
        let group = |(name, members): (String, Vec<usize>)| {
            let (first, all) = (&variables[members[0]], members.iter().map(|&index| &variables[index]));
            let are_alike = all.clone().all(|it| (it.element, &it.shape) == (first.element, &first.shape));
            let parts = members.iter().flat_map(|&index| &self.blocks[self.variables[index].blocks.clone()]);
            let mut parts: Vec<&TileRange> = parts.collect();
            parts.sort_unstable_by_key(|part| part.tile);
            let on_tiles = parts.chunk_by(|a, b| a.tile == b.tile);
            VariableGroup {
                name,
                count: members.len(),
                is_transient: members.iter().all(|&index| self.variables[index].lifetime.is_some()),
                element_and_shape: are_alike.then(|| (first.element.name(), first.shape.clone())),
                bytes: all.map(|variable| variable.len() as usize * variable.element.bytes()).sum(),
                tiles: on_tiles.clone().count(),
                most_on_a_tile: on_tiles
                    .map(|own| own.iter().map(|part| part.bytes as usize).sum())
                    .fold(0, usize::max),
            }
        };
        let mut groups = Vec::from_iter(by_name.into_iter().map(group));
        groups.sort_by_key(|group| Reverse(group.bytes));
        groups
    }
}
