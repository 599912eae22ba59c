//! Refuses the buffers of a binding or of a launch that are another tile's, or have been freed.

use crate::{
    binding::{GivenBuffer, Launch, Mistake, MistakeKind, link::check_piece, resolve::Operand},
    descriptor::{Descriptor, FieldRow, Role},
    finding::{Access, Finding, Kind, Severity},
    memory::{Extent, Ledger, MemoryError},
    target::Target,
};

/// The buffers among `operands`. It adds their mistakes, and empties a field with a dead one so that nothing is placed
/// round its address.
pub(super) fn given_buffers(
    ledger: &Ledger,
    target: Target,
    descriptor: &Descriptor,
    operands: &mut [Vec<Operand<Extent>>],
    mistakes: &mut Vec<Mistake>,
) -> Box<[GivenBuffer]> {
    let mut given = Vec::new();
    for (position, (field, rows)) in descriptor.fields.iter().zip(operands).enumerate() {
        let mut is_dead = false;
        for (row, operand) in rows.iter().enumerate() {
            let &Operand::Located(extent) = operand else { continue };
            let name = FieldRow(field, row);
            if let Err(error) = ledger.get(extent.allocation, extent.address()) {
                let given = format!("a buffer at {:#x} that {}", extent.address(), cause(&error));
                mistakes.push(Mistake::new(MistakeKind::Handle, name, given, "a live buffer of this tile"));
                is_dead = true;
            } else {
                mistakes.extend(check_piece(name, &extent.addresses(), target));
                given.push(GivenBuffer { field: position, row, extent });
            }
        }
        if is_dead {
            rows.clear();
        }
    }
    given.into()
}

fn cause(error: &MemoryError) -> &'static str {
    if matches!(error, MemoryError::Foreign { .. }) { "belongs to another tile" } else { "has been freed" }
}

/// Whether all of the memory of `launch` is live in `ledger`. If not, it adds a finding that says which is not.
#[cold]
pub(super) fn check_launch(ledger: &Ledger, launch: &Launch, findings: &mut Vec<Finding>) -> bool {
    let descriptor = launch.instance.descriptor();
    let error = |kind, message, location, label: &str| {
        let access = Access { worker: None, location: Some(location), label: label.to_owned() };
        Finding::new(kind, Severity::Error, descriptor.name(), message, access)
    };
    let is_dead = |given: &&GivenBuffer| ledger.get(given.extent.allocation, given.extent.address()).is_err();
    // Unbinding consumes a launch, so its own memory can be missing only from another tile's ledger.
    let finding = if ledger.get(launch.allocation, launch.state().address()).is_err() {
        let message = "the launch was not run: another tile bound it".to_owned();
        let finding = error(Kind::OutOfBounds, message, descriptor.location, "its memory is on another tile");
        Finding { hint: Some("run it on the tile that bound it, or bind the vertex on this one"), ..finding }
    } else if let Some(&GivenBuffer { field, row, extent }) = launch.given.iter().find(is_dead) {
        let field = &descriptor.fields[field];
        let kind = if field.role == Role::Output { Kind::OutOfBounds } else { Kind::UnwrittenRead };
        let message = format!("the launch was not run: the buffer of `{}` has been freed", FieldRow(field, row));
        Finding {
            field: Some(field.name),
            row: field.form.is_nested().then_some(row),
            address: Some(extent.address()),
            hint: Some("`free` a buffer, or `unbind` the launch that owns it, only after the last run that uses it"),
            ..error(kind, message, field.location, "bound to freed memory")
        }
    } else {
        launch.live_at.set(ledger.generation());
        return true;
    };
    findings.push(finding);
    false
}
