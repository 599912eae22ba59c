//! Chooses edges to copy when no placement of the variables meets a tile's constraints.
//!
//! A constraint on an edge in place binds all of its variable's elements on the tile, together with every other vertex
//! that uses them. On a copy it binds only that edge's bytes, for that one vertex.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use super::{
    blocks::{Blocks, CopyCost, Owner, Side, VertexConstraint},
    place::FailedTile,
};
use crate::binding::place::Unplaceable;

/// One field of one vertex, by their positions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct VertexField {
    pub set: u32,
    pub vertex: u32,
    pub field: usize,
}

/// The fields whose edges are copied although they could be used in place, by tile.
#[derive(Default)]
pub(super) struct ForcedCopies(BTreeMap<u32, TileCopies>);

#[derive(Default)]
struct TileCopies {
    /// Those that end a contradiction among `region` constraints.
    for_regions: BTreeSet<VertexField>,
    /// Those that free their variables to lie wherever there is room.
    for_room: BTreeSet<VertexField>,
    /// How many variables have been freed so.
    freed: usize,
    /// Whether copies have proved not to make room.
    is_hopeless: bool,
}

impl ForcedCopies {
    pub fn contains(&self, tile: u32, field: VertexField) -> bool {
        self.0.get(&tile).is_some_and(|copies| copies.for_regions.contains(&field) || copies.for_room.contains(&field))
    }

    /// Changes the copies on the tiles that `failed`, and returns whether there is anything new to try.
    ///
    /// The rounds end, because a tile's copies only grow, apart from the one time that they are found hopeless.
    pub fn revise(&mut self, blocks: &Blocks, failed: &[FailedTile]) -> bool {
        let mut is_changed = false;
        for FailedTile { tile, cause } in failed {
            let (copies, constraints) = (self.0.entry(*tile).or_default(), &blocks.constraints[*tile as usize]);
            is_changed |= match cause {
                Some(Unplaceable::Contradictions(positions)) => copies.end_contradictions(constraints, positions),
                Some(Unplaceable::NoRoom) => copies.free_variables(blocks, constraints) || copies.give_up(),
                None => copies.give_up(),
            };
        }
        is_changed
    }
}

impl TileCopies {
    /// Copies the cheaper field of each of the constraints at `positions`.
    fn end_contradictions(&mut self, constraints: &[VertexConstraint], positions: &[usize]) -> bool {
        let before = self.for_regions.len();
        let cheapest = positions.iter().filter_map(|&at| copyable(&constraints[at]).min_by_key(|&(_, _, cost)| cost));
        self.for_regions.extend(cheapest.map(|(field, ..)| field));
        self.for_regions.len() > before
    }

    /// Copies every constrained edge of the variables that most exceed those edges in size. Each round takes one more
    /// variable than all before it, so the rounds are few.
    fn free_variables(&mut self, blocks: &Blocks, constraints: &[VertexConstraint]) -> bool {
        let mut users = BTreeMap::<u32, (u32, Vec<VertexField>)>::new();
        for (field, side, cost) in constraints.iter().flat_map(copyable).filter(|_| !self.is_hopeless) {
            for &block in side.blocks.iter().filter(|&&it| matches!(blocks.list[it as usize].owner, Owner::Variable(_)))
            {
                let (largest_copy, fields) = users.entry(block).or_default();
                *largest_copy = cost.bytes.max(*largest_copy);
                fields.push(field);
            }
        }
        let mut variables = Vec::from_iter(users);
        variables.sort_by_key(|&(block, (copy, _))| Reverse(blocks.list[block as usize].bytes.saturating_sub(copy)));
        variables.truncate(self.freed + 1);
        self.freed += variables.len();
        let before = self.for_room.len();
        self.for_room.extend(variables.into_iter().flat_map(|(_, (_, fields))| fields));
        self.for_room.len() > before
    }

    /// Drops the copies that did not make room, so that the tile is reported as the user built it.
    fn give_up(&mut self) -> bool {
        self.is_hopeless = true;
        !std::mem::take(&mut self.for_room).is_empty()
    }
}

/// The fields of `constraint` that have edges which could be copied.
fn copyable(constraint: &VertexConstraint) -> impl Iterator<Item = (VertexField, &Side, CopyCost)> {
    let &VertexConstraint { set, vertex, declared, ref sides } = constraint;
    let fields = declared.fields.into_iter().zip(sides);
    fields.filter_map(move |(field, side)| Some((VertexField { set, vertex, field }, side, side.copy_cost?)))
}
