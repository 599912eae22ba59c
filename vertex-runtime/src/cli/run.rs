//! `vertex run`.

use std::{collections::BTreeMap, path::PathBuf};

use serde::Serialize;
use serde_json::Value as Json;

use super::{
    console::{self, FAINT, styled},
    describe::ASSEMBLY_NOTE,
    failure::Failure,
    results,
    selection::Selection,
    settings::TileFlags,
};
use crate::{
    descriptor::VertexKind,
    files::{Destination, Inputs, Outputs},
    finding::{Finding, Severity},
    numbers::Precision,
    target::Target,
    tile::{Launch, Mode, Tile},
};

const EXAMPLES: &str = "\
Examples:
  vertex run 'ReduceAdd<float,float,false,false>' --set 'partials=[[1,2],[3,4]]' --set numPartials=2 --set numElems=2
  vertex run LayerNormApply --input in.npz --set scale=@scale.npy --output out.safetensors
  vertex run LayerNormApply --input in.npz --mode fast --repeat 1000 --json";

/// Run a vertex on one emulated tile
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct RunArgs {
    /// The vertex, as `list` shows it. The namespace is optional
    name: String,
    /// An .npz or .safetensors file with one array a field, and rows as FIELD.0, FIELD.1, .. A later file wins
    #[arg(short, long, value_name = "FILE")]
    input: Vec<PathBuf>,
    /// One field or row, as JSON, as Unwritten(LEN) or as @FILE.npy. It wins over --input
    #[arg(short, long, value_name = "FIELD=VALUE")]
    set: Vec<String>,
    /// Let arrays round to their fields' types. Without it they must convert exactly
    #[arg(long)]
    round: bool,
    /// Write the results to this .npz or .safetensors file, instead of printing them. An input file keeps its other arrays
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Bind once, and execute this many times
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    repeat: u64,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    tile: TileFlags,
    #[command(flatten)]
    selection: Selection,
}

/// What `--json` prints.
#[derive(Serialize)]
struct JsonReport<'a> {
    ok: bool,
    name: String,
    target: Target,
    mode: Mode,
    launches: u64,
    cycles: Option<u64>,
    assembly: bool,
    findings: &'a [Finding],
    state: BTreeMap<&'static str, Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outputs: Option<BTreeMap<&'static str, Json>>,
}

impl RunArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        let instance = self.selection.find(&self.name)?;
        let inputs = self.input.iter().try_fold(Inputs::new(instance), Inputs::read)?;
        let inputs = self.set.iter().try_fold(inputs, |inputs, assignment| inputs.set(assignment))?;
        let destination = self.output.as_deref().map(|path| Destination::new(path, &inputs)).transpose()?;
        let mut tile = self.tile.tile();
        let launch = tile.bind(inputs.binding(if self.round { Precision::Rounded } else { Precision::Exact }))?;

        let before = Outputs::of(&tile, &launch);
        let (launches, findings) = repeat(&mut tile, &launch, self.repeat);
        console::report(&findings);
        let after = Outputs::of(&tile, &launch);
        let ok = findings.iter().all(|finding| finding.severity == Severity::Warning);
        if let (true, Some(destination)) = (ok, destination) {
            destination.write(&after)?;
        }

        let shows_edges = ok && self.output.is_none();
        if self.json {
            console::print_json(&JsonReport {
                ok,
                name: instance.name(),
                target: tile.target(),
                mode: tile.settings().mode,
                launches,
                cycles: launch.cycles(),
                assembly: instance.descriptor().assembly,
                findings: &findings,
                state: results::json(after.iter().filter(|(field, _)| field.role.is_state())),
                outputs: shows_edges.then(|| results::json(after.iter().filter(|(field, _)| !field.role.is_state()))),
            })?;
        } else if ok {
            console::print(&(results::text(&before, &after, shows_edges) + &self.summary(&launch)))?;
        }
        let which = if self.repeat > 1 { format!(" in launch {launches} of {}", self.repeat) } else { String::new() };
        if ok { Ok(()) } else { Err(Failure::Faulted(format!("{} faulted{which}", instance.name()))) }
    }

    fn summary(&self, launch: &Launch) -> String {
        let whose = if launch.instance().kind() == VertexKind::Vertex { "one worker" } else { "the tile" };
        let cycles = match launch.cycles() {
            Some(cycles) => format!("cycles: {cycles} of {whose}, an estimate for one launch"),
            None => "cycles: unknown, since the vertex declares no estimate".to_owned(),
        };
        let lines = [
            self.output.as_ref().map(|path| format!("wrote {}", path.display())),
            (self.repeat > 1).then(|| format!("ran {} times", self.repeat)),
            Some(cycles),
            launch.instance().descriptor().assembly.then(|| styled(FAINT, ASSEMBLY_NOTE)),
        ];
        lines.into_iter().flatten().map(|line| line + "\n").collect()
    }
}

/// Runs `launch` so many times, or until it faults. Gives the number of launches, and each distinct finding.
fn repeat(tile: &mut Tile, launch: &Launch, times: u64) -> (u64, Vec<Finding>) {
    let (mut findings, mut found) = (Vec::new(), Vec::new());
    for done in 0..times {
        tile.run_into(launch, &mut found);
        if !found.is_empty() {
            found.drain(..).for_each(|finding| finding.collapse_into(&mut findings));
            if findings.iter().any(|finding| finding.severity == Severity::Error) {
                findings.sort_by_key(|finding| finding.severity);
                return (done + 1, findings);
            }
        }
    }
    (times, findings)
}
