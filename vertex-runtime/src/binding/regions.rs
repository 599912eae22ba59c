//! Chooses a region for each block that is under a `region` constraint.
//!
//! A tile has two regions, so this is the two-colouring of a graph. The constraints join blocks into components, each
//! with two parties that must be in opposite regions. An interleaved or a pinned block fixes which party of its
//! component is in the upper region. In any other component that is free to choose, and is chosen by size.

use std::collections::BTreeMap;

use super::block::{Block, BlockConstraint, live_bytes};
use crate::{descriptor::Separation, target::Target};

/// For each block, whether it must be in the upper region, or `None` if no `region` constraint names it.
pub(super) type Regions = Vec<Option<bool>>;

/// A union-find forest, in which each node knows whether it is in the opposite region to its parent.
struct Forest {
    parents: Vec<(usize, bool)>,
    sizes: Vec<usize>,
}

impl Forest {
    fn new(nodes: usize) -> Self {
        Self { parents: (0..nodes).map(|node| (node, false)).collect(), sizes: vec![1; nodes] }
    }

    /// The root of `node`, and whether the two are in opposite regions.
    fn find(&self, mut node: usize) -> (usize, bool) {
        let mut opposite = false;
        while self.parents[node].0 != node {
            opposite ^= self.parents[node].1;
            node = self.parents[node].0;
        }
        (node, opposite)
    }

    /// Puts the nodes of `sides` in opposite regions. If that contradicts what is known, it changes nothing.
    fn separate(&mut self, sides: [&[usize]; 2]) -> bool {
        let mut side_of_root = BTreeMap::new();
        for (nodes, side) in sides.into_iter().zip([false, true]) {
            for (root, opposite) in nodes.iter().map(|&node| self.find(node)) {
                if *side_of_root.entry(root).or_insert(side ^ opposite) != side ^ opposite {
                    return false;
                }
            }
        }
        // Hanging the smaller trees from the largest keeps every path logarithmic.
        if let Some((&largest, &its_side)) = side_of_root.iter().max_by_key(|&(&root, _)| self.sizes[root]) {
            for (&root, &side) in side_of_root.iter().filter(|&(&root, _)| root != largest) {
                self.parents[root] = (largest, side != its_side);
                self.sizes[largest] += self.sizes[root];
            }
        }
        true
    }
}

/// Blocks that constraints join. Party 0 goes in the lower region, and party 1 in the upper.
#[derive(Default)]
struct Component {
    parties: [Vec<usize>; 2],
    bytes: [i64; 2],
    is_fixed: bool,
}

/// Every way to meet the `region` constraints on a tile's blocks.
pub(super) struct Colouring {
    blocks: usize,
    components: Vec<Component>,
}

impl Colouring {
    /// The error has the position of each constraint that contradicts those before it, or a block's fixed region.
    pub fn new(target: Target, blocks: &[Block], constraints: &[BlockConstraint]) -> Result<Self, Vec<usize>> {
        let applies =
            |it: &BlockConstraint| it.separation == Separation::Region && it.sides.iter().all(|side| !side.is_empty());
        if !constraints.iter().any(applies) {
            return Ok(Self { blocks: 0, components: Vec::new() });
        }
        // One more node stands for the lower region itself.
        let (mut forest, lower) = (Forest::new(blocks.len() + 1), blocks.len());
        let mut fixed = [vec![lower], Vec::new()];
        for (position, block) in blocks.iter().enumerate().filter(|(_, it)| it.interleaved || it.pinned.is_some()) {
            let is_upper = block.pinned.is_none_or(|address| address >= target.interleaved().start);
            fixed[usize::from(is_upper)].push(position);
        }
        forest.separate([&fixed[0], &fixed[1]]);

        let (mut members, mut contradictions) = (fixed[1].clone(), Vec::new());
        for (position, constraint) in constraints.iter().enumerate().filter(|(_, it)| applies(it)) {
            members.extend(constraint.sides.iter().flatten());
            if !forest.separate([&constraint.sides[0], &constraint.sides[1]]) {
                contradictions.push(position);
            }
        }
        if !contradictions.is_empty() {
            return Err(contradictions);
        }

        members.sort_unstable();
        members.dedup();
        let (fixed_root, lower_party) = forest.find(lower);
        let mut components = BTreeMap::<usize, Component>::new();
        for block in members {
            let (root, party) = forest.find(block);
            let component = components.entry(root).or_default();
            component.is_fixed = root == fixed_root;
            component.parties[usize::from(party != lower_party)].push(block);
        }
        for component in components.values_mut() {
            component.bytes = component.parties.each_ref().map(|party| peak_bytes(blocks, party));
            if !component.is_fixed && component.bytes[0] > component.bytes[1] {
                component.parties.reverse();
                component.bytes.reverse();
            }
        }
        Ok(Self { blocks: blocks.len(), components: components.into_values().collect() })
    }

    /// The choice that puts least in the lower region, which is the smaller.
    pub fn lightest(&self) -> Regions {
        self.regions(&[])
    }

    /// The choice that leaves about as much spare in each region, given the bytes that are `free` in the lower and in
    /// the upper. It is `None` if that is the [lightest](Self::lightest).
    pub fn balanced(&self, free: [usize; 2]) -> Option<Regions> {
        let spare =
            |region: usize| free[region] as i64 - self.components.iter().map(|it| it.bytes[region]).sum::<i64>();
        // Swapping a component's parties moves their difference down, so this is a subset sum over the differences.
        let (least, most) = (-spare(1), spare(0));
        let (goal, tolerance) = (least.midpoint(most), (most - least).max(0) / 4);
        // For each sum that can be reached: the last component that is swapped for it, and the sum without that one.
        let (mut reached, mut best) = (BTreeMap::from([(0, None)]), 0_i64);
        for (position, component) in self.components.iter().enumerate().filter(|(_, it)| !it.is_fixed) {
            if (best - goal).abs() <= tolerance {
                break;
            }
            let moved = component.bytes[1] - component.bytes[0];
            for sum in Vec::from_iter(reached.range(..=most - moved).map(|(&sum, _)| sum)) {
                reached.entry(sum + moved).or_insert(Some((position, sum)));
                best = std::cmp::min_by_key(best, sum + moved, |sum| (sum - goal).abs());
            }
        }
        let path = std::iter::successors(reached[&best], |(_, sum)| reached[sum]);
        let swapped: Vec<usize> = path.map(|(position, _)| position).collect();
        (!swapped.is_empty()).then(|| self.regions(&swapped))
    }

    /// The regions when the components at `swapped`, which is in descending order, have their parties exchanged.
    fn regions(&self, swapped: &[usize]) -> Regions {
        let mut regions = vec![None; self.blocks];
        for (position, component) in self.components.iter().enumerate() {
            let is_swapped = swapped.binary_search_by(|other| position.cmp(other)).is_ok();
            for (party, is_upper) in component.parties.iter().zip([is_swapped, !is_swapped]) {
                party.iter().for_each(|&block| regions[block] = Some(is_upper));
            }
        }
        regions
    }
}

/// The most bytes that the blocks of `party` need at one time, beyond what pinned blocks already have.
fn peak_bytes(blocks: &[Block], party: &[usize]) -> i64 {
    let unpinned = party.iter().map(|&position| &blocks[position]).filter(|block| block.pinned.is_none());
    let sizes = unpinned.map(|block| (block.lifetime, block.bytes.next_multiple_of(block.align)));
    let lasting: i64 = sizes.clone().filter(|(life, _)| life.is_none()).map(|(_, bytes)| i64::from(bytes)).sum();
    let levels = live_bytes(sizes.filter_map(|(life, bytes)| Some((life?, bytes))));
    lasting + levels.into_iter().map(|(_, bytes)| bytes as i64).max().unwrap_or(0)
}
