//! Runs one launch: the path that a single tile and a graph share.

use super::{Launch, Mode, Settings, halt};
use crate::{
    descriptor::VertexKind,
    field::{Context, Generators},
    finding::Finding,
    memory::Memory,
    numbers::{
        FloatEnvironment, Rounding,
        registers::{self, Chunk, Registers, Turn},
    },
    shadow::{Checker, Scene},
    vertex::{BodyCopy, unwind},
};

thread_local! {
    static CHECKER: Checker = Checker::new();
}

/// [`Settings`], with what each launch would otherwise work out from them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Executor {
    settings: Settings,
    copy: BodyCopy,
    /// Whether a launch can run with no checker and nothing in the registers.
    bare: bool,
}

impl Executor {
    pub fn new(settings: Settings) -> Self {
        let (checked, usual) = (settings.mode == Mode::Checked, settings.environment == FloatEnvironment::DEFAULT);
        let copy = if usual { BodyCopy::new(settings.instruction_set, checked) } else { BodyCopy::GENERAL };
        Self { settings, copy, bare: usual && !checked }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Runs `launch`, and adds what it finds to `findings`.
    #[inline]
    pub fn run(&self, launch: &Launch, memory: &mut Memory, generators: &Generators, findings: &mut Vec<Finding>) {
        if self.bare && !launch.plan.serial {
            let unwritten = launch.plan.unwritten(memory);
            let bytes = memory.share().0;
            let context = Context::new(bytes, &launch.plan.slots, generators, None);
            let entry = launch.instance.entry(self.copy);
            match unwind::quietly(|| entry(&context)) {
                Ok(0) => {}
                ending => findings.push(halt::explain(launch, ending, bytes.as_ptr().addr(), None)),
            }
            if unwritten != 0 {
                assume_written(launch, memory);
            }
        } else {
            self.run_watched(launch, memory, generators, 0, findings);
        }
    }

    /// Like [`run`](Self::run), and gives every access to the `traced` fields if the mode is checked.
    #[cfg(feature = "graph")]
    pub fn run_traced(
        &self,
        launch: &Launch,
        memory: &mut Memory,
        generators: &Generators,
        traced: u64,
        findings: &mut Vec<Finding>,
    ) -> Vec<crate::shadow::Run> {
        if self.settings.mode == Mode::Fast {
            self.run(launch, memory, generators, findings);
            return Vec::new();
        }
        self.run_watched(launch, memory, generators, traced, findings);
        CHECKER.with(Checker::take_trace)
    }

    #[inline(never)]
    fn run_watched(
        &self,
        launch: &Launch,
        memory: &mut Memory,
        generators: &Generators,
        traced: u64,
        findings: &mut Vec<Finding>,
    ) {
        CHECKER.with(
            #[inline(always)]
            |checker| {
                registers::with(
                    #[inline(always)]
                    |registers| self.watch(launch, memory, generators, traced, findings, (checker, registers)),
                );
            },
        );
    }

    #[inline(always)]
    fn watch(
        &self,
        launch: &Launch,
        memory: &mut Memory,
        generators: &Generators,
        traced: u64,
        findings: &mut Vec<Finding>,
        (checker, registers): (&Checker, &Registers),
    ) {
        let (plan, checked) = (&launch.plan, self.settings.mode == Mode::Checked);
        let copy = if plan.serial { BodyCopy::GENERAL } else { self.copy };
        let unwritten = plan.unwritten(memory);
        let (bytes, written) = memory.share();
        let mut scene = Scene::unwatched(plan, bytes, written);
        if checked {
            scene.watch(unwritten, traced, self.settings.worker_order.0);
        }
        // Stochastic rounding has no way to reach the tile's generators, so they are lent to the registers.
        let lends = self.settings.environment.rounding == Rounding::Stochastic;
        let swap = || registers.generators.iter().zip(generators).for_each(|(lent, own)| lent.swap(own));
        let in_use = if lends { &registers.generators } else { generators };
        let context = Context::new(bytes, &plan.slots, in_use, Some((checker, &scene)));
        let entry = launch.instance.entry(copy);
        let ending = unwind::quietly(
            #[inline(always)]
            || {
                if lends {
                    swap();
                }
                self.load(registers, launch);
                checker.start(plan, traced);
                entry(&context)
            },
        );
        registers.watched.set(false);
        if lends {
            swap();
        }
        checker.conclude(&scene, checked && matches!(ending, Ok(0)));
        if !matches!(ending, Ok(0)) {
            findings.push(halt::explain(launch, ending, bytes.as_ptr().addr(), Some(registers)));
        }
        checker.finish(plan, memory, if checked { unwritten } else { 0 }, findings);
        if registers.any_raised.get() {
            let raised = registers.take_raised().into_iter().filter(|_| checked);
            findings.extend(raised.filter_map(|raised| halt::arithmetic(launch, &raised)));
        }
        if !checked && unwritten != 0 {
            assume_written(launch, memory);
        }
    }

    #[inline(always)]
    fn load(&self, registers: &Registers, launch: &Launch) {
        let budget = if self.settings.mode == Mode::Checked { self.settings.access_budget } else { u64::MAX };
        registers.watched.set(true);
        registers.serial.set(launch.plan.serial);
        registers.environment.set(self.settings.environment);
        registers.budget.set(budget.try_into().unwrap_or(i64::MAX));
        registers.chunk.set(Chunk::WHOLE);
        registers.turn.set(match launch.instance.kind() {
            VertexKind::Vertex => Turn::of(0),
            VertexKind::MultiVertex => Turn::TEAM,
            VertexKind::SupervisorVertex => Turn::SUPERVISOR,
        });
    }
}

/// Fast mode does not know what a launch wrote. Taking it to be everything spares a later checked one false alarms.
#[inline(never)]
fn assume_written(launch: &Launch, memory: &mut Memory) {
    launch.plan.ranges(launch.plan.writable).for_each(|range| memory.written_mut().insert(range));
}
