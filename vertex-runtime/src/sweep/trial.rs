//! Runs one case under every setting.

use super::Cause;
use crate::{
    binding::{BindError, Binding, block::Packing},
    descriptor::{FieldRow, VertexKind},
    finding::{Fault, Finding},
    lanes::InstructionSet,
    numbers::Values,
    target::Target,
    tile::{Mode, Settings, Tile, WorkerOrder},
};

/// Cases are small, so a body that makes this many accesses is spinning.
const ACCESS_BUDGET: u64 = 1 << 24;

pub(super) enum Verdict {
    /// With the warnings that do not depend on the made-up data.
    Passed(Vec<Finding>),
    Failed(Settings, Cause),
}

/// Checked mode comes first, since only it can stop a body that spins.
fn settings(kind: VertexKind) -> Vec<Settings> {
    let usual = Settings { access_budget: ACCESS_BUDGET, ..Settings::default() };
    let scrambled = WorkerOrder::new([3, 0, 5, 1, 4, 2]);
    let orders = scrambled.into_iter().chain([WorkerOrder::DESCENDING]).filter(|_| kind != VertexKind::Vertex);
    let mut all = vec![usual];
    all.extend(orders.map(|worker_order| Settings { worker_order, ..usual }));
    all.push(Settings { plain: true, ..usual });
    for mode in [Mode::Checked, Mode::Fast] {
        let each_set = InstructionSet::available().map(|instruction_set| Settings {
            mode,
            instruction_set,
            ..Settings::default()
        });
        all.extend(each_set);
    }
    all
}

/// The contents of every writable edge and row.
type Results = Vec<(FieldRow, Values)>;

fn run(
    binding: &Binding,
    target: Target,
    settings: Settings,
) -> Result<Result<(Results, Vec<Finding>), Fault>, BindError> {
    let mut tile = Tile::new(target).with(settings);
    tile.packing = Packing::LeastAligned;
    let launch = tile.bind(binding.clone())?;
    Ok(tile.run(&launch).map(|report| {
        let fields =
            binding.instance().descriptor().fields.iter().enumerate().filter(|(_, field)| field.role.is_writable());
        let pieces = fields
            .flat_map(|(position, field)| (0..).map(move |row| FieldRow(field, row)).zip(launch.extents(position)));
        (pieces.map(|(row, extent)| (row, tile.read_values(extent))).collect(), report.warnings)
    }))
}

pub(super) fn try_out(binding: &Binding, target: Target) -> Result<Verdict, BindError> {
    let mut first: Option<(Results, Vec<Finding>)> = None;
    for settings in settings(binding.instance().kind()) {
        let (results, warnings) = match run(binding, target, settings)? {
            Ok(outcome) => outcome,
            Err(fault) => return Ok(Verdict::Failed(settings, Cause::Fault(fault))),
        };
        let Some((expected, _)) = &first else {
            first = Some((results, warnings));
            continue;
        };
        for ((row, values), (_, expected)) in results.iter().zip(expected) {
            if let Some(element) = values.first_difference(expected) {
                let [value, expected] =
                    [values, expected].map(|values| values.iter().nth(element).expect("it is where they differ"));
                let cause = Cause::Difference { field: row.to_string(), element, value, expected };
                return Ok(Verdict::Failed(settings, cause));
            }
        }
    }
    let warnings = first.into_iter().flat_map(|(_, warnings)| warnings);
    Ok(Verdict::Passed(warnings.filter(|warning| !warning.kind.is_arithmetic()).collect()))
}
