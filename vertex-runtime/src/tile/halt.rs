//! Findings for a body that stopped early, and for what its arithmetic raised.

use std::any::Any;

use crate::{
    binding::Launch,
    descriptor::VertexKind,
    field::OutOfBounds,
    finding::{Access, Finding, Kind, Severity},
    numbers::{
        Value,
        registers::{BudgetSpent, Exception, Raised, Registers},
    },
    shadow::Place,
    text::counted,
    vertex::unwind,
};

fn error(launch: &Launch, kind: Kind, message: String, access: Access) -> Finding {
    Finding::new(kind, Severity::Error, launch.instance.name(), message, access)
}

/// `ending` is the workers that returned false, or the payload of an unwind. `origin` is the host address of memory.
#[cold]
pub(super) fn explain(
    launch: &Launch,
    ending: Result<u8, Box<dyn Any + Send>>,
    origin: usize,
    registers: Option<&Registers>,
) -> Finding {
    let worker_of = |lane| registers.and_then(|registers| registers.worker_of(lane));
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
    if let Some(bounds) = payload.downcast_ref::<OutOfBounds>() {
        out_of_bounds(launch, bounds, origin, worker_of)
    } else if let Some(raised) = payload.downcast_ref::<Raised>() {
        error(
            launch,
            Kind::Trap,
            format!("trapped: {}", exception_text(raised).1),
            Access::by(raised.worker, raised.site, "raises it"),
        )
    } else if let Some(BudgetSpent(site)) = payload.downcast_ref() {
        let message = "the launch has used up its access budget, and seems to spin for ever".to_owned();
        error(launch, Kind::AccessBudget, message, Access::by(worker_of(0), site, "was stopped here"))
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
            let finding = error(launch, Kind::OutOfBounds, message, Access::by(worker_of(0), site, "takes the row"));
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
            let place = Place { plan, field, row, offset };
            let whole = slots[slot].len as usize / plan.descriptor.fields[field].element.bytes();
            let message = if (0..whole as i64).contains(&place.element()) {
                let has = counted(len, "element");
                format!("index {}, at {place}, is out of bounds: the view has {has}", index as isize)
            } else {
                let piece = if row.is_some() { "row" } else { "edge" };
                format!("{place} is out of bounds: the {piece} has {}", counted(whole, "element"))
            };
            let access = Access::by(worker_of(lane), site, if write { "writes it" } else { "reads it" });
            place.finding(Kind::OutOfBounds, message, access).expect("the macro does not let this kind be allowed")
        }
    }
}

fn exception_text(raised: &Raised) -> (Kind, String) {
    let value = Value::Float(raised.value.into());
    match raised.exception {
        Exception::Overflow => (Kind::Overflow, format!("a result of {value} overflows its type")),
        Exception::Invalid if raised.value.is_nan() => (Kind::InvalidOperation, "a result is NaN".to_owned()),
        Exception::Invalid => (Kind::InvalidOperation, format!("a result of {value} overflows to NaN")),
        Exception::DivisionByZero => (Kind::DivisionByZero, "a division by zero".to_owned()),
    }
}

/// The finding for an exception that did not trap, unless the vertex allows it.
pub(super) fn arithmetic(launch: &Launch, raised: &Raised) -> Option<Finding> {
    let (kind, message) = exception_text(raised);
    let severity = Severity::at(launch.plan.descriptor.levels.of(kind))?;
    let finding = error(launch, kind, message, Access::by(raised.worker, raised.site, "computes it"));
    Some(Finding { severity, count: raised.count, ..finding })
}
