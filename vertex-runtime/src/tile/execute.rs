//! Runs one launch: the path that a single tile and a graph share.

use std::{any::Any, cell::Cell};

use super::{Launch, Mode, Settings, halt, screening, values};
use crate::{
    descriptor::VertexKind,
    execution::{
        self, ActiveWorkers, progress, stack,
        state::{self, Checking},
        unwind,
    },
    field::Context,
    finding::{Finding, Kind},
    memory::{Memory, poison},
    numbers::{
        FloatEnvironment, Rounding,
        control::{self, Generators},
    },
    shadow::{Checker, FieldSet, Observer, Scope, Scratch, members},
    simd::status,
    vertex::Copies,
};

/// The workers that returned false, or what a body was unwound with.
pub(super) type Ending = Result<u8, Box<dyn Any + Send>>;

/// [`Settings`], with what each launch would otherwise work out from them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Executor {
    settings: Settings,
    /// Whether the settings let a launch run with no checker.
    is_fast: bool,
    /// Whether they let a launch that needs one try the screen first.
    screens: bool,
    /// The accesses that a launch may make.
    budget: u64,
}

/// The tile that a launch runs on.
pub(crate) struct LaunchTile<'a> {
    pub memory: &'a mut Memory,
    pub generators: &'a Generators,
    /// The bytes that are left for the workers' stacks.
    pub free_bytes: u32,
    /// Some fields, and who is told of every access to them in checked mode.
    pub observer: Option<(FieldSet, Observer<'a>)>,
}

impl Executor {
    pub fn new(settings: Settings) -> Self {
        unwind::install_hook();
        let is_general = settings.plain || settings.environment != FloatEnvironment::DEFAULT;
        let budget = if settings.mode == Mode::Checked { settings.access_budget } else { progress::UNLIMITED };
        let screens = !is_general && budget == progress::UNLIMITED && status::is_kept();
        Self { settings, is_fast: !is_general && settings.mode == Mode::Fast, screens, budget }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Runs `launch`, and adds what it finds to `findings`.
    #[inline(always)]
    pub fn run(&self, launch: &Launch, mut machine: LaunchTile<'_>, findings: &mut Vec<Finding>) {
        if !state::with(|state| state.begin_launch()) {
            return findings.push(halt::nested(launch));
        }
        let (plan, unwritten) = (&launch.plan, launch.plan.unwritten(machine.memory));
        let may_be_fast = self.is_fast && unwritten & plan.sparse == 0;
        match launch.instance.copies() {
            Some(copies) if may_be_fast && !plan.overlaps => {
                let (copy, generators) = (copies.fast(self.settings.instruction_set), machine.generators);
                self.run_fast(launch, &mut machine, unwritten, findings, |bytes| {
                    copy(bytes, &mut (), &plan.slots, generators)
                })
            }
            Some(copies)
                if launch.intervals.is_empty()
                    && self.is_cleared_by_screen(copies, launch, &mut machine, unwritten) => {}
            _ => self.run_otherwise(launch, machine, unwritten, may_be_fast, findings),
        }
        state::with(|state| state.end_launch());
    }

    #[inline(always)]
    fn run_fast(
        &self,
        launch: &Launch,
        machine: &mut LaunchTile<'_>,
        unwritten: FieldSet,
        findings: &mut Vec<Finding>,
        body: impl FnOnce(&mut [u8]) -> u8,
    ) {
        let bytes = machine.memory.lend().0;
        match unwind::quietly(|| body(bytes)) {
            Ok(0) => {}
            ending => {
                findings.push(halt::explain(launch, ending, bytes.as_ptr().addr()));
                state::with(|state| state.end_body());
            }
        }
        if unwritten != 0 {
            infer_written(launch, unwritten, machine.memory);
        }
    }

    /// Runs all but the usual copies of a Rust body, whose shortest launches would pay for these tests.
    ///
    /// `may_be_fast` is whether the settings and the memory allow a fast copy.
    #[inline(never)]
    fn run_otherwise(
        &self,
        launch: &Launch,
        mut machine: LaunchTile<'_>,
        unwritten: FieldSet,
        may_be_fast: bool,
        findings: &mut Vec<Finding>,
    ) {
        let (instance, known) = (launch.instance, findings.len());
        if may_be_fast && let Some(body) = instance.foreign_body().filter(|body| body.has_fast_copy()) {
            let (plan, generators) = (&launch.plan, machine.generators);
            self.run_fast(launch, &mut machine, unwritten, findings, |bytes| {
                body.run(plan, &Context::without_checker(bytes, &plan.slots, generators))
            });
        } else if launch.intervals.is_empty() || self.settings.mode == Mode::Fast {
            self.run_watched(launch, &mut machine, unwritten, findings);
        } else if values::check_given(launch, machine.memory, findings) {
            self.run_watched(launch, &mut machine, unwritten, findings);
            values::check_outputs(launch, machine.memory, findings);
        }
        if let Some(body) = instance.foreign_body() {
            findings[known..].iter_mut().for_each(|finding| finding.hint = finding.hint.or(body.remedy(finding.kind)));
        }
    }

    #[inline(always)]
    fn run_watched(
        &self,
        launch: &Launch,
        machine: &mut LaunchTile<'_>,
        unwritten: FieldSet,
        findings: &mut Vec<Finding>,
    ) {
        if !launch.intervals.is_empty()
            && launch
                .instance
                .copies()
                .is_some_and(|copies| self.is_cleared_by_screen(copies, launch, machine, unwritten))
        {
            return;
        }
        // Only lanes can tell that edges overlap, and C++ has none.
        if launch.plan.overlaps && launch.instance.foreign_body().is_none() {
            self.run_overlapping(launch, machine, unwritten, findings);
        } else {
            self.run_general(launch, machine, unwritten, false, findings);
        }
        status::clear();
    }

    /// Runs the screening copy if there is one to run, and gives whether that has done the launch.
    #[inline(never)]
    fn is_cleared_by_screen(
        &self,
        copies: &Copies,
        launch: &Launch,
        machine: &mut LaunchTile<'_>,
        unwritten: FieldSet,
    ) -> bool {
        let Some(copy) = copies.screening(self.settings.instruction_set).filter(|_| self.screens) else { return false };
        if machine.observer.is_some() && self.settings.mode == Mode::Checked || !launch.plan.screening.is_due() {
            return false;
        }
        self.begin_checking(Checking::Screening, launch.plan.kind, machine, false);
        screening::run(copy, launch, machine, unwritten)
    }

    /// Readies the thread for a checked copy.
    #[inline(always)]
    fn begin_checking(&self, checking: Checking, kind: VertexKind, machine: &LaunchTile<'_>, plain: bool) {
        let settings = &self.settings;
        state::with(|state| state.begin_checking(checking, first_workers(kind), settings.worker_order.0, plain));
        control::set_environment(settings.environment);
        progress::set_budget(self.budget);
        stack::begin_launch(machine.free_bytes, kind != VertexKind::Vertex);
    }

    /// Where edges overlap, a body that is right can have lanes that depend on each other. That is no fault of its own,
    /// so it is undone and takes the plain reading. Lanes give the same result sooner in every other case.
    #[inline(never)]
    fn run_overlapping(
        &self,
        launch: &Launch,
        machine: &mut LaunchTile<'_>,
        unwritten: FieldSet,
        findings: &mut Vec<Finding>,
    ) {
        let ranges = || launch.plan.ranges(launch.plan.writable);
        let (before, generators, known) = (machine.memory.save(ranges()), machine.generators.clone(), findings.len());
        let is_stopped = self.run_general(launch, machine, unwritten, false, findings);
        if is_stopped || findings[known..].iter().any(|finding| finding.kind == Kind::LaneDependence) {
            findings.truncate(known);
            machine.memory.restore(ranges(), &before);
            machine.generators.iter().zip(generators).for_each(|(own, old)| own.set(Cell::into_inner(old)));
            self.run_general(launch, machine, unwritten, true, findings);
        }
    }

    /// Runs the general copy, and gives whether it was stopped. In fast mode it reports only what stops it.
    #[inline(never)]
    fn run_general(
        &self,
        launch: &Launch,
        machine: &mut LaunchTile<'_>,
        unwritten: FieldSet,
        plain: bool,
        findings: &mut Vec<Finding>,
    ) -> bool {
        let (settings, plan) = (&self.settings, &launch.plan);
        let (reports, draws) = (settings.mode == Mode::Checked, settings.environment.rounding == Rounding::Stochastic);
        // Stochastic rounding draws in the order of the operations, which lanes would change.
        let plain = plain || settings.plain || draws;
        self.begin_checking(Checking::General, plan.kind, machine, plain);
        let (scratch, observer) = (Scratch::take(), machine.observer.filter(|_| reports));
        let (bytes, written) = machine.memory.share();
        let (observed, sees_all) =
            (observer.map_or(0, |it| it.0), observer.is_some() || self.budget != progress::UNLIMITED);
        let is_on = reports || plan.overlaps || unwritten != 0;
        let watched_inputs = if sees_all { FieldSet::MAX } else { unwritten | plan.aliased };
        let scope = Scope { plan, memory: bytes, written, unwritten, observed, watched_inputs, sees_all, is_on };
        let checker = Checker::new(scope, &scratch, observer.map(|it| it.1));

        let enter = |generators: &Generators| {
            let context = Context::new(bytes, &plan.slots, generators, Some(&checker));
            unwind::quietly(|| launch.instance.run_general(plan, &context))
        };
        let ending = if draws { control::lending(machine.generators, enter) } else { enter(machine.generators) };

        let is_stopped = ending.is_err();
        if matches!(ending, Ok(0)) {
            checker.conclude();
        } else {
            checker.abandon();
            findings.push(halt::explain(launch, ending, bytes.as_ptr().addr()));
        }
        state::with(|state| state.end_body());
        let known = findings.len();
        scratch.finish((unwritten != 0).then(|| machine.memory.written_mut()), findings);
        for incident in execution::take_reports() {
            findings.extend(halt::at_its_level(launch, incident));
        }
        if findings.len() > known {
            drop_incidental(findings, known, reports);
        }
        is_stopped
    }
}

/// Drops those of the findings from `first` on that say nothing new, or that fast mode does not report.
#[cold]
fn drop_incidental(findings: &mut Vec<Finding>, first: usize, reports: bool) {
    let has_read_poison = findings[first..].iter().any(|finding| finding.kind == Kind::UnwrittenRead);
    let is_incidental = |finding: &mut Finding| match finding.kind {
        Kind::LaneDependence => false,
        Kind::NonFinite | Kind::InvalidOperation if has_read_poison => true,
        _ => !reports,
    };
    findings.extract_if(first.., is_incidental).for_each(drop);
}

fn first_workers(kind: VertexKind) -> ActiveWorkers {
    match kind {
        VertexKind::Vertex => ActiveWorkers::only(0),
        VertexKind::MultiVertex => ActiveWorkers::TEAM,
        VertexKind::SupervisorVertex => ActiveWorkers::SUPERVISOR,
    }
}

/// A fast copy does not say what it wrote, so that is taken to be whatever no longer holds poison.
///
/// No arithmetic gives a float or a half those bits, but an integer can have them. So a launch that need not fill an
/// edge of integers runs a checked copy. In one that it must fill, only a long stretch or a tail counts as left out.
#[inline(never)]
fn infer_written(launch: &Launch, unwritten: FieldSet, memory: &mut Memory) {
    for field in members(unwritten & launch.plan.writable) {
        let element = launch.plan.descriptor.fields[field].element;
        let gaps: Vec<_> = launch.plan.ranges(1 << field).flat_map(|range| memory.written().gaps(range)).collect();
        for gap in gaps {
            memory.written_mut().insert(gap.clone());
            for left in poison::stretches(memory.bytes(gap.clone()), gap.start, element.bytes()) {
                if element.is_float() || left.len() >= if left.end == gap.end { 4 } else { 8 } {
                    memory.written_mut().remove(left);
                }
            }
        }
    }
}
