//! From a graph and a program to an engine.
//!
//! Each variable's part on a tile becomes a [block](blocks). The program is [lowered](lower) to steps, and each edge
//! of a step is [routed](route): used in place, or given a temporary block and the moves that fill and empty it.
//! Then the blocks are [placed](place). If a tile's constraints cannot be met, more edges are [copied](fallback) and
//! the program is lowered again. Last, the vertices are [linked](link) to their addresses. Every stage before that
//! goes on after a problem, so that all are reported together.

mod blocks;
mod fallback;
mod link;
mod lower;
mod place;
mod route;
mod storage;
mod unplaced;
mod writers;

use blocks::Blocks;
use fallback::ForcedCopies;
pub(super) use storage::VariableStorage;
pub(super) use writers::check_destination;

use super::{CompileError, Engine, Graph, Options, Program, Record, run::Chip};

pub(super) fn compile(mut graph: Graph, program: &Program, options: Options) -> Result<Engine, CompileError> {
    let mut variable_blocks = Blocks::new(graph.target);
    let mut storage = VariableStorage::new(&graph.variables, &mut variable_blocks, &mut graph.problems);
    let (earlier_problems, mut forced) = (graph.problems.clone(), ForcedCopies::default());
    let (blocks, (flow, steps), tiles) = loop {
        let mut blocks = variable_blocks.clone();
        let lowered = lower::lower(program, &mut graph, &storage, &forced, &mut blocks);
        let (tiles, failed) = place::place_tiles(&mut blocks);
        if !forced.revise(&blocks, &failed) {
            unplaced::report(&mut graph, &blocks, &tiles, failed);
            break (blocks, lowered, tiles);
        }
        graph.problems = earlier_problems.clone();
    };
    let mut record = Record {
        target: graph.target,
        mode: options.settings.mode,
        tiles,
        variables: storage.memory(&graph.variables),
        variable_groups: storage.groups(&graph.variables),
        steps: Vec::new(),
        findings: Vec::new(),
        problems: std::mem::take(&mut graph.problems.list),
    };
    if !record.problems.is_empty() {
        return Err(CompileError(Box::new(record)));
    }

    storage.record_addresses(&blocks);
    let mut chip = Chip::new(graph.target, &blocks.tile_ends(), &options);
    storage.load_constants(&graph.variables, &mut chip);
    let mut linker = link::Linker { graph: &mut graph, blocks: &blocks, storage: &storage, chip: &mut chip };
    let actions;
    (actions, record.steps) = steps.into_iter().map(|step| linker.link(step)).unzip();
    let flow = flow.into_iter().map(|node| node.map_predicate(|intervals| storage.view(intervals))).collect();
    Ok(Engine::new(graph, storage, chip, flow, actions, record, options))
}
