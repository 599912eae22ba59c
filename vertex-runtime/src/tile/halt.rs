//! Findings for a body that stopped early, and for what it reported of itself.

use super::execute::Ending;
use crate::{
    binding::Launch,
    descriptor::VertexKind,
    execution::{Incident, state, unwind},
    field::OutOfBounds,
    finding::{Access, Finding, Kind, Severity},
    shadow::FieldElement,
    text::counted,
};

fn error(launch: &Launch, kind: Kind, message: String, access: Access) -> Finding {
    Finding::new(kind, Severity::Error, launch.instance.name(), message, access)
}

/// The finding for a launch that a running body starts.
#[cold]
pub(super) fn nested(launch: &Launch) -> Finding {
    let access =
        Access { worker: None, location: Some(launch.instance.compute_location()), label: "did not run".to_owned() };
    let finding = error(launch, Kind::Panic, "a body that is running starts this launch".to_owned(), access);
    Finding { hint: Some("a vertex cannot run another: call a shared helper function"), ..finding }
}

/// `origin` is the host address of memory. The thread's state is still that at which the body stopped.
#[cold]
pub(super) fn explain(launch: &Launch, ending: Ending, origin: usize) -> Finding {
    let worker_of = |lane| if state::is_checked() { state::worker_of(lane) } else { None };
    let payload = match ending {
        Ok(failed) => {
            let is_worker = launch.instance.kind() != VertexKind::SupervisorVertex;
            let worker = is_worker.then(|| failed.trailing_zeros() as u8);
            let who = worker.map_or("the supervisor".to_owned(), |worker| format!("worker {worker}"));
            let access =
                Access { worker, location: Some(launch.instance.compute_location()), label: format!("on {who}") };
            let finding = error(launch, Kind::ReturnedFalse, "`compute` returned false".to_owned(), access);
            return Finding { count: failed.count_ones().into(), ..finding };
        }
        Err(payload) => payload,
    };
    let payload = match payload.downcast::<Incident>() {
        Ok(incident) => return incident.into_finding(Severity::Error, launch.instance.name()),
        Err(payload) => payload,
    };
    if let Some(finding) = payload.downcast_ref::<Finding>() {
        finding.clone()
    } else if let Some(bounds) = payload.downcast_ref::<OutOfBounds>() {
        out_of_bounds(launch, bounds, origin, worker_of)
    } else {
        let ((text, location), worker) = (unwind::explain(&*payload), worker_of(0));
        let label = worker.map_or("here".to_owned(), |worker| format!("on worker {worker}"));
        let location = location.or(Some(launch.instance.compute_location()));
        error(launch, Kind::Panic, format!("the body panicked: {text}"), Access { worker, location, label })
    }
}

fn out_of_bounds(
    launch: &Launch,
    bounds: &OutOfBounds,
    origin: usize,
    worker_of: impl Fn(usize) -> Option<u8>,
) -> Finding {
    let plan = &launch.plan;
    match *bounds {
        OutOfBounds::Row { field, row, site } => {
            let (name, rows) = (plan.descriptor.fields[usize::from(field)].name, plan.pieces(field.into()).len());
            let message = format!("`{name}[{}]` is out of bounds: the edge has {}", row as isize, counted(rows, "row"));
            let finding =
                error(launch, Kind::OutOfBounds, message, Access::by(worker_of(0), site.location(), "takes the row"));
            Finding { field: Some(name), row: Some(row), ..finding }
        }
        OutOfBounds::Element { slot, view, len, width, index, lane, write, site } => {
            let (slots, slot) = (plan.slots.all(), slot as usize);
            let has_row =
                |&field: &usize| plan.descriptor.fields[field].form.is_nested() && slots[field].range().contains(&slot);
            let (field, row) = match (0..plan.descriptor.fields.len()).find(has_row) {
                Some(field) => (field, Some(slot - slots[field].start as usize)),
                None => (slot, None),
            };
            let offset = view.wrapping_sub(origin).wrapping_add(index.wrapping_mul(width)) as i64;
            let place = FieldElement { plan, field, row, offset };
            let whole = slots[slot].len as usize / plan.descriptor.fields[field].element.bytes();
            let message = if (0..whole as i64).contains(&place.element()) {
                let has = counted(len, "element");
                format!("index {}, at {place}, is out of bounds: the view has {has}", index as isize)
            } else {
                place.out_of_bounds()
            };
            let access = Access::by(worker_of(lane), site.location(), if write { "writes it" } else { "reads it" });
            place.finding(Kind::OutOfBounds, message, access).expect("the macro does not let this kind be allowed")
        }
    }
}

/// The finding for an incident that did not stop the launch, unless the vertex allows its kind.
pub(super) fn at_its_level(launch: &Launch, incident: Incident) -> Option<Finding> {
    let severity = Severity::at(launch.plan.descriptor.levels.of(incident.kind))?;
    Some(incident.into_finding(severity, launch.instance.name()))
}
