//! A body that is not compiled with the program, such as one that is loaded or interpreted.

use std::fmt;

use super::declaring::on_each_worker;
use crate::{
    descriptor::{Descriptor, VertexKind},
    execution::{ActiveWorkers, Site, state},
    field::{Context, Execution, Frame, General, RawEdge},
};

/// The body of a vertex that is [registered](crate::registry::register) at run time.
///
/// Every access through its [`Fields`] is checked as a Rust body's is, and a finding points at the [`Site`] given.
pub trait DynamicBody: Send + Sync {
    /// Runs on `worker`, and gives whether it succeeded. For a plain vertex and a supervisor, `worker` is 0.
    fn compute(&self, fields: Fields<'_>, worker: usize) -> bool;
}

/// The fields of the launch that a [`DynamicBody`] is running.
#[derive(Clone, Copy)]
pub struct Fields<'t> {
    frame: Frame<General<'t>>,
    descriptor: &'static Descriptor,
}

impl fmt::Debug for Fields<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Fields of {}", self.descriptor.name())
    }
}

impl<'t> Fields<'t> {
    /// The bytes of the field at `position`, or of one of its rows. A field without rows has only row 0.
    ///
    /// # Panics
    /// If the vertex has no such field. A row that it lacks is an `out_of_bounds` finding at `site`.
    pub fn edge(self, position: usize, row: usize, site: Site) -> RawEdge<'t> {
        RawEdge::new(self.frame, self.descriptor, position, row, site)
    }

    /// The number of rows of the field at `position`, or 1 if it has none.
    pub fn rows(self, position: usize) -> usize {
        self.frame.mode().monitor().checker.scope.plan.pieces(position).len()
    }

    /// For a supervisor: runs `phase` on each worker, with a barrier before and after.
    pub fn run_all(self, site: Site, phase: impl Fn(usize)) {
        let mode = self.frame.mode();
        super::team::require(ActiveWorkers::SUPERVISOR, site, "a worker starts a phase, which only the supervisor can");
        mode.monitor().checker.end_phase();
        on_each_worker(mode, phase);
        mode.monitor().checker.end_phase();
        state::switch_to::<General<'_>>(ActiveWorkers::SUPERVISOR);
    }
}

/// Gives the set of workers that failed.
pub(super) fn run(
    body: &dyn DynamicBody,
    descriptor: &'static Descriptor,
    kind: VertexKind,
    context: &Context<'_>,
) -> u8 {
    let fields = Fields { frame: context.general(kind != VertexKind::Vertex), descriptor };
    match kind {
        VertexKind::MultiVertex => on_each_worker(fields.frame.mode(), |worker| body.compute(fields, worker)),
        VertexKind::Vertex | VertexKind::SupervisorVertex => (!body.compute(fields, 0)).into(),
    }
}
