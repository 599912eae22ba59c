//! Holds the contents of a launch's fields against their `values` contracts.

use crate::{
    binding::Launch,
    descriptor::Role,
    finding::{Access, Finding, Kind},
    memory::Memory,
    shadow::FieldElement,
};

/// Whether the fields that a body is given are in range. If not, it adds a finding for each that is not.
pub(super) fn check_given(launch: &Launch, memory: &Memory, findings: &mut Vec<Finding>) -> bool {
    let known = findings.len();
    findings.extend(outliers(launch, memory, |role| role != Role::Output));
    findings.len() == known
}

/// Adds a finding for each Output that a body has left out of range.
pub(super) fn check_outputs(launch: &Launch, memory: &Memory, findings: &mut Vec<Finding>) {
    findings.extend(outliers(launch, memory, |role| role == Role::Output));
}

/// An element that nothing has written has no value. Reading it is a finding of another kind.
fn outliers(launch: &Launch, memory: &Memory, is_due: fn(Role) -> bool) -> impl Iterator<Item = Finding> {
    let plan = &launch.plan;
    let due = launch.intervals.iter().filter(move |(position, _)| is_due(plan.descriptor.fields[*position].role));
    due.filter_map(move |&(position, ref interval)| {
        let field = &plan.descriptor.fields[position];
        let width = field.element.bytes();
        let outside = plan.ranges(1 << position).filter(|range| !range.is_empty()).flat_map(|range| {
            interval.outliers(memory.bytes(range.clone())).map(move |(at, value)| (range.start + at * width, value))
        });
        let mut outside = outside.filter(|&(offset, _)| memory.written().contains_all(offset..offset + width));
        let (offset, value) = outside.next()?;
        let place = FieldElement::of(plan, position as u8, offset);
        let message = format!("{place} is {value}, outside `values = {}`, which is {interval}", field.values?.text);
        let access = Access { worker: None, location: Some(field.location), label: "declared here".to_owned() };
        Some(Finding { count: 1 + outside.count() as u64, ..place.finding(Kind::OutOfRange, message, access)? })
    })
}
