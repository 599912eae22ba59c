//! Vertices of each kind that make whatever accesses their `program` lists.

use vertex_runtime::prelude::*;

/// `count` accesses to elements of `width` bytes, `step` elements apart, from byte `start` of an edge.
#[derive(Clone, Copy, Debug, Plain)]
#[repr(C)]
pub struct Step {
    pub how: u32,
    /// The workers that make all of them, one bit each, unless the team shares them out.
    pub workers: u32,
    pub grain: u32,
    pub edge: u32,
    pub start: u32,
    pub width: u32,
    pub step: u32,
    pub count: u32,
    /// What every byte is set to, or 0 to read.
    pub value: u32,
    pub phase: u32,
}

const UPWARDS: u32 = 0;
pub const DOWNWARDS: u32 = 1;
const BY_LANES: u32 = 2;
pub const SPLIT: u32 = BY_LANES + 1;
pub const INTERLEAVED: u32 = SPLIT + 1;
pub const EVERYONE: u32 = (1 << WORKERS) - 1;
pub const OUTPUT: u32 = 2;
pub const PHASES: u32 = 2;

/// Makes the accesses of `step`, as `team` or else as whoever calls it.
#[vertex]
fn perform(step: Step, bytes: Output<[u8]>, team: Option<Team>) {
    let (bytes, value) = (bytes.skip(step.start as usize), step.value as u8);
    match step.width {
        1 => access(step, bytes, value, team),
        2 => access(step, bytes.cast(), u16::from_le_bytes([value; 2]), team),
        _ => access(step, bytes.cast(), u32::from_le_bytes([value; 4]), team),
    }
}

#[vertex]
fn access<T: Element>(step: Step, edge: Output<[T]>, value: T, team: Option<Team>) {
    let (count, stride, writes) = (step.count as usize, step.step as usize, step.value != 0);
    let one = |i: usize| if writes { edge[i * stride] = value } else { _ = edge[i * stride] };
    let many = |i: LaneIndex| match (stride, writes) {
        (1, true) => edge[i] = Lanes::splat(value),
        (1, false) => _ = edge[i],
        (_, true) => edge[i * stride] = Lanes::splat(value),
        (_, false) => _ = edge[i * stride],
    };
    match (step.how, team) {
        (UPWARDS, _) => (0..count).for_each(one),
        (DOWNWARDS, _) => (0..count).rev().for_each(one),
        (SPLIT, Some(team)) => team.split(count).each(many),
        (INTERLEAVED, Some(team)) => team.interleaved(count, step.grain as usize).each(many),
        _ => lanes(count).each(many),
    }
}

#[vertex]
fn perform_as_team(step: Step, bytes: Output<[u8]>, team: Team) {
    if step.how >= SPLIT || step.workers == EVERYONE {
        perform(step, bytes, Some(team));
    } else {
        team.each_worker(|worker| {
            if step.workers >> worker & 1 == 1 {
                perform(step, bytes, None);
            }
        });
    }
}

macro_rules! interpreters {
    ($($name:ident { $($compute:tt)* })*) => {$(
        #[vertex(allow(lucky_alignment))]
        struct $name {
            program: Input<[u32]>,
            a: InOut<[u8]>,
            b: InOut<[u8]>,
            out: Output<[u8]>,
        }

        #[vertex]
        impl $name {
            $($compute)*

            fn steps(&self) -> impl Iterator<Item = (Step, Output<[u8]>)> {
                let edges = [self.a.as_output(), self.b.as_output(), self.out];
                self.program.cast::<Step>().iter().map(move |step| (step, edges[step.edge as usize]))
            }
        }
    )*};
}

interpreters! {
    Alone {
        fn compute(&self) {
            self.steps().for_each(|(step, bytes)| perform(step, bytes, None));
        }
    }
    ByWorker {
        fn compute(&self, worker: usize) {
            // With a plain loop, it is screened as a body without lanes is.
            for (step, bytes) in self.steps().filter(|(step, _)| step.workers >> worker & 1 == 1) {
                perform(step, bytes, None);
            }
        }
    }
    ByTeam {
        fn compute(&self, team: Team) {
            self.steps().for_each(|(step, bytes)| perform_as_team(step, bytes, team));
        }
    }
    InPhases {
        fn compute(&self, supervisor: Supervisor) {
            for phase in 0..PHASES {
                let steps = || self.steps().filter(|(step, _)| step.phase == phase);
                supervisor.run_all(|team| steps().for_each(|(step, bytes)| perform_as_team(step, bytes, team)));
            }
        }
    }
}
