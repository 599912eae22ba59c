//! From a graph and a program to an engine.
//!
//! Each variable's part on a tile becomes a [block](blocks). The program is [lowered](lower) to steps, and each edge
//! of a step is [routed](route): used in place, or given a temporary block and the moves that fill and empty it.
//! [Liveness](liveness) finds when each transient variable is needed. Then the blocks are [measured](measure) and
//! [placed](place). If a tile's constraints cannot be met, more edges are [copied](fallback) and
//! the program is lowered again. Last, the vertices are [linked](link) to their addresses. Every stage before that
//! goes on after a problem, so that all are reported together.

mod blocks;
mod copies;
mod exchange;
mod fallback;
mod link;
mod liveness;
mod lower;
mod measure;
mod place;
mod route;
mod storage;
mod unplaced;
mod writers;

use blocks::Blocks;
use fallback::ForcedCopies;
pub(super) use storage::VariableStorage;
pub(super) use writers::check_destination;

use std::cmp::Reverse;

use super::{
    CompileError, Engine, Graph, Options, Program, Record,
    run::{Chip, Programs},
};

pub(super) fn compile(mut graph: Graph, programs: &[Program], options: Options) -> Result<Engine, CompileError> {
    let mut variable_blocks = Blocks::new(graph.target);
    let mut storage = VariableStorage::new(&graph.variables, &mut variable_blocks, &mut graph.problems);
    let marked = Vec::from_iter(graph.variables.iter().map(|it| it.is_transient.unwrap_or(graph.all_transient)));
    let (earlier_problems, mut forced) = (graph.problems.clone(), ForcedCopies::default());
    let (blocks, lowered, tiles) = loop {
        let mut blocks = variable_blocks.clone();
        let lowered = lower::lower(programs, &mut graph, &storage, &forced, &mut blocks);
        blocks.lifetimes = liveness::lifetimes(&graph, &lowered, marked.clone());
        let tiles = measure::measure(&blocks);
        let failed = place::place_tiles(&mut blocks, &tiles, graph.reserve);
        if !forced.revise(&blocks, &failed) {
            unplaced::report(&mut graph, &blocks, &lowered, &tiles, failed);
            break (blocks, lowered, tiles);
        }
        graph.problems = earlier_problems.clone();
    };
    storage.record_lifetimes(&blocks);
    let fullest = (0..tiles.len()).min_by_key(|&tile| Reverse(tiles[tile].memory.total())).unwrap_or(0);
    let mut record = Record {
        target: graph.target,
        mode: options.settings.mode,
        reserve: graph.reserve,
        tiles: tiles.iter().map(|tile| tile.memory).collect(),
        peak: tiles[fullest].peak(fullest, &graph, &blocks, &lowered.steps),
        variables: storage.memory(&graph.variables),
        variable_groups: storage.groups(&graph.variables),
        runs: 0,
        steps: Vec::new(),
        findings: Vec::new(),
        problems: std::mem::take(&mut graph.problems.list),
    };
    if !record.problems.is_empty() {
        return Err(CompileError(Box::new(record)));
    }

    storage.record_addresses(&blocks);
    let mut chip = Chip::new(graph.target, &blocks.tile_ends(), graph.reserve, &options);
    storage.load_constants(&graph.variables, &mut chip);
    let actions;
    (actions, record.steps) = link::link_steps(lowered.steps, &graph.sets, &blocks, &storage, &mut chip);
    tiles.iter().for_each(|tile| tile.add_to(&mut record.steps));
    let flow = lowered.flow.into_iter().map(|node| node.map_predicate(|intervals| storage.view(intervals))).collect();
    Ok(Engine::new(graph, storage, chip, Programs::new(flow, lowered.roots), actions, record, options))
}
