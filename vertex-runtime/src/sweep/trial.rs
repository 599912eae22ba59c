//! Runs one input in several ways, and judges the results.

use super::{
    Cause, Model, Reference, Tolerance,
    budget::{Budget, Measured},
    compare::{Difference, FieldContents, Oracle, Provenance, contents, first_difference},
    input::SweepInput,
    subject::{Rejection, SweptVertex},
};
use crate::{
    binding::{Binding, Launch, block::Offset},
    descriptor::{FieldRow, VertexKind},
    execution::unwind,
    finding::{Fault, Finding, Kind, Severity},
    simd::InstructionSet,
    tile::{Mode, Settings, Tile, WorkerOrder},
};

/// The greatest bulk that lane loops take one index at a time. Unoptimised, each index costs as much as 32.
const MOST_PLAIN: u64 = 800;

/// An input on which nothing went wrong.
pub(super) struct Pass {
    /// The warnings that do not depend on the made-up data or placement.
    pub warnings: Vec<Finding>,
    /// The work of the first launch.
    pub work: u64,
    /// Whether it was held against a reference.
    pub compared: bool,
}

/// How an input failed.
#[derive(Clone)]
pub(super) struct CaseFailure {
    pub settings: Settings,
    pub cause: Box<Cause>,
}

/// Why an input did not pass.
pub(super) enum Stop {
    Failed(CaseFailure),
    /// The first launch used up its budget. It may spin, or may only have much to do.
    OverBudget(CaseFailure),
    /// Arithmetic overflowed, on extremes that no contract vouches for.
    Excused,
    Refused(Rejection),
}

impl Stop {
    fn failed(settings: Settings, cause: Cause) -> Self {
        Self::Failed(CaseFailure { settings, cause: Box::new(cause) })
    }
}

/// The ways to run an input once it is known to end. The default is among them, since a budget takes the checker down
/// a path of its own.
pub(super) fn other_settings(kind: VertexKind) -> Vec<Settings> {
    let usual = Settings::default();
    let scrambled = WorkerOrder::new([3, 0, 5, 1, 4, 2]);
    let orders = scrambled.into_iter().chain([WorkerOrder::DESCENDING]).filter(|_| kind != VertexKind::Vertex);
    let mut all: Vec<Settings> = orders.map(|worker_order| Settings { worker_order, ..usual }).collect();
    all.push(Settings { plain: true, ..usual });
    for mode in [Mode::Checked, Mode::Fast] {
        all.extend(InstructionSet::available().map(|instruction_set| Settings { mode, instruction_set, ..usual }));
    }
    all
}

pub(super) struct Trial<'a> {
    pub subject: &'a SweptVertex<'a>,
    pub input: &'a SweepInput,
}

impl Trial<'_> {
    /// Checked mode comes first, within `budget`, since only it can stop a body that spins.
    pub fn run(&self, budget: Budget, others: &[Settings]) -> Result<Pass, Stop> {
        let (mut tile, launch) = self.bind(self.input.binding.clone())?;
        let Measured { outcome, work, has_lanes, ran_out_of_steps, .. } = budget.run(self.input, &mut tile, &launch);
        let mut warnings = match outcome.map_err(|fault| self.blame(Settings::default(), fault, Cause::Fault)) {
            Ok(report) => report.warnings,
            Err(_) if ran_out_of_steps && budget == Budget::Patient => {
                return Err(Stop::Refused("its loops are too long to wait for".to_owned()));
            }
            Err(Stop::Failed(flaw)) if is_over_budget(&flaw.cause) => return Err(Stop::OverBudget(flaw)),
            Err(stop) => return Err(stop),
        };
        let results = contents(&tile, &launch, true);
        let is_too_slow = |settings: &Settings| settings.plain && has_lanes && self.input.bulk() > MOST_PLAIN;
        for &settings in others.iter().filter(|settings| !is_too_slow(settings)) {
            let (mut tile, launch) = self.bind(self.input.binding.clone())?;
            tile.configure(settings);
            tile.run(&launch).map_err(|fault| self.blame(settings, fault, Cause::Fault))?;
            if let Some(difference) = first_difference(&contents(&tile, &launch, true), &results, None) {
                let (field, Difference { element, value, expected, .. }) = (self.name(&difference), difference);
                return Err(Stop::failed(settings, Cause::Difference { field, element, value, expected }));
            }
        }
        let overflowed = warnings.iter().any(|warning| warning.kind.is_arithmetic());
        let compared = match self.subject.oracle {
            Some(oracle) if self.is_comparable(oracle.tolerance, overflowed) => self.consult(oracle, &results)?,
            _ => false,
        };
        // Alignment that the sweep chose is not luck, nor is that of a tile so full that it was packed tightly.
        let is_least_aligned = !self.input.is_large()
            && self.input.draft.fields.iter().all(|field| field.offsets == [Offset::LEAST_ALIGNED; 2]);
        warnings.retain(|it| !it.kind.is_arithmetic() && (it.kind != Kind::LuckyAlignment || is_least_aligned));
        Ok(Pass { warnings, work, compared })
    }

    fn bind(&self, binding: Binding) -> Result<(Tile, Launch), Stop> {
        self.input.bind(binding, self.subject.target).map_err(|refusal| Stop::Refused(refusal.mistakes[0].to_string()))
    }

    /// A fault is the body's own, unless extremes made it overflow or a large input left its locals no room.
    fn blame(&self, settings: Settings, fault: Fault, cause: fn(Fault) -> Cause) -> Stop {
        // The standard library, and a helper that is not marked, overflow by panicking.
        let is_overflow =
            |it: &Finding| it.kind.is_arithmetic() || it.kind == Kind::Panic && it.message.ends_with("with overflow");
        // Recursion that is too deep is of the same kind, with a hint of its own.
        let lacks_room =
            |it: &Finding| it.kind == Kind::StackOverflow && it.hint.is_none_or(|hint| hint == it.kind.hint());
        if !self.input.extremes.is_empty() && errors(&fault).all(is_overflow) {
            Stop::Excused
        } else if self.input.is_large() && errors(&fault).all(lacks_room) {
            Stop::Refused(fault.findings[0].message.clone())
        } else {
            Stop::failed(settings, cause(fault))
        }
    }

    /// On extremes, no reference is expected to overflow as the vertex does. Nor does a tolerance hold for extreme
    /// floats, whose sums may cancel to nothing but rounding error.
    fn is_comparable(&self, tolerance: Tolerance, overflowed: bool) -> bool {
        let (fields, extremes) = (self.subject.instance.descriptor().fields, &self.input.extremes);
        let may_cancel = tolerance != Tolerance::EXACT && fields.iter().any(|field| field.element.is_float());
        extremes.is_empty() || !overflowed && !may_cancel
    }

    /// Whether the reference had anything to say.
    fn consult(&self, oracle: Oracle<'_>, results: &FieldContents) -> Result<bool, Stop> {
        let fail = |cause| Stop::failed(Settings::default(), cause);
        let (reference, expected) = match oracle.source {
            Provenance::Twin(instance) => {
                let (mut tile, launch) = self.bind(Binding { instance, ..self.input.binding.clone() })?;
                let outcome = Budget::Patient.run(self.input, &mut tile, &launch).outcome;
                outcome.map_err(|fault| self.blame(Settings::default(), fault, Cause::TwinFault))?;
                (Reference::Twin, contents(&tile, &launch, true))
            }
            Provenance::Model(closure) => {
                let (tile, launch) = self.bind(self.input.binding.clone())?;
                let mut model = Model::new(self.subject.instance.descriptor(), contents(&tile, &launch, false));
                match unwind::quietly(|| closure(&mut model)) {
                    Ok(()) => (Reference::Model, model.expected),
                    Err(_) if !self.input.extremes.is_empty() => return Ok(false),
                    Err(payload) => return Err(fail(Cause::ModelPanic(unwind::explain(&*payload).0))),
                }
            }
        };
        // Two bodies of one declaration must agree even in the sign of a zero, unless it has a tolerance.
        let by_bits = reference == Reference::Twin
            && self.subject.instance.twin().is_some()
            && oracle.tolerance == Tolerance::EXACT;
        match first_difference(results, &expected, (!by_bits).then_some(oracle.tolerance)) {
            Some(difference) => {
                let (field, Difference { element, value, expected, .. }) = (self.name(&difference), difference);
                Err(fail(Cause::Mismatch { reference, field, element, value, expected }))
            }
            None => Ok(expected.iter().any(|rows| !rows.is_empty())),
        }
    }

    fn name(&self, difference: &Difference) -> String {
        FieldRow(&self.subject.instance.descriptor().fields[difference.field], difference.row).to_string()
    }
}

fn errors(fault: &Fault) -> impl Iterator<Item = &Finding> {
    fault.findings.iter().filter(|finding| finding.severity == Severity::Error)
}

pub(super) fn is_over_budget(cause: &Cause) -> bool {
    matches!(cause, Cause::Fault(fault) if errors(fault).all(|error| error.kind == Kind::AccessBudget))
}
