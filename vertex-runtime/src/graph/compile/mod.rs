//! From a graph and a program to an engine.
//!
//! Each variable's part on a tile becomes a [block](blocks). The program is [lowered](lower) to steps, and each edge
//! of a step is [routed](route): used in place, or given a temporary block and the moves that fill and empty it.
//! Then the blocks are [placed](place), and the vertices [linked](link) to their addresses. Every stage before the
//! last goes on after a problem, so that all are reported together.

mod blocks;
mod homes;
mod link;
mod lower;
mod place;
mod route;
mod writers;

use blocks::Blocks;
pub(super) use homes::Homes;
pub(super) use writers::check_destination;

use super::{CompileError, Engine, Graph, Options, Program, Record, run::Chip};

pub(super) fn compile(mut graph: Graph, program: &Program, options: Options) -> Result<Engine, CompileError> {
    let mut blocks = Blocks::new(graph.target);
    let mut homes = Homes::new(&graph.variables, &mut blocks, &mut graph.problems);
    let (flow, plans) = lower::lower(program, &mut graph, &homes, &mut blocks);
    let tiles = place::place(&mut blocks, &mut graph);
    let mut record = Record {
        target: graph.target,
        mode: options.settings.mode,
        tiles,
        variables: homes.memory(&graph.variables),
        steps: Vec::new(),
        findings: Vec::new(),
        problems: std::mem::take(&mut graph.problems.list),
    };
    if !record.problems.is_empty() {
        return Err(CompileError(Box::new(record)));
    }

    homes.settle(&blocks);
    let mut chip = Chip::new(graph.target, &blocks.extents(), &options);
    homes.load_constants(&graph.variables, &mut chip);
    let mut linker = link::Linker { graph: &mut graph, blocks: &blocks, homes: &homes, chip: &mut chip };
    let actions;
    (actions, record.steps) = plans.into_iter().map(|plan| linker.link(plan)).unzip();
    let flow = flow.into_iter().map(|node| node.map_predicate(|intervals| homes.port(intervals))).collect();
    Ok(Engine::new(graph, homes, chip, flow, actions, record, options))
}
