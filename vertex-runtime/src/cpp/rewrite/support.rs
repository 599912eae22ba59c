//! The hand-written IR that rewritten functions call.

use std::mem::offset_of;

use super::reason::Reason;
use crate::{
    cpp::abi::{self, Context, Hooks, Region, Service},
    descriptor::VertexKind,
    execution::state::AccessKey,
    shadow::{Exposed, record, tag},
    target::WORKERS,
};

/// The tags of a body's own accesses, of the table of regions, and of the numbers that its fields hold.
pub(super) const DATA: &str = "!5";
pub(super) const TABLE: &str = "!6";
pub(super) const FIELD: &str = "!7";
/// What a local variable holds until it is written: NaN, or an integer that is far too large.
pub(super) const POISON: i8 = -1;

/// Which copy of a body is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::cpp) enum Variant {
    /// It checks only bounds, and rounds as the default environment does.
    Fast,
    /// It tells the emulator of accesses and of unusual results, and follows any environment.
    Checked,
}

pub(super) fn prelude(variant: Variant, kind: VertexKind) -> String {
    let accesses = match variant {
        Variant::Fast => include_str!("fast.ll"),
        Variant::Checked => concat!(include_str!("checked.ll"), include_str!("shadow.ll")),
    };
    expand(&[include_str!("support.ll"), accesses].concat(), ("CONCURRENT", (kind != VertexKind::Vertex).into()))
}

/// Defines `@judge.N`, for so many lanes.
pub(super) fn judge(lanes: u32) -> String {
    expand(include_str!("judge.ll"), ("N", lanes))
}

/// `parameter` is one more name, with its value.
fn expand(template: &str, parameter: (&str, u32)) -> String {
    let mut parts = template.split('$');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (name, rest) = part.split_at(part.find(|it: char| !it.is_ascii_uppercase() && it != '_').unwrap_or(0));
        text += &match name {
            "DATA" => DATA.to_owned(),
            "TABLE" => TABLE.to_owned(),
            "FIELD" => FIELD.to_owned(),
            "CONTEXT" => "!8".to_owned(),
            "CHANGING" => "!11".to_owned(),
            "SHADOW" => "!12".to_owned(),
            "LIKELY" => "!13".to_owned(),
            "POISON" => POISON.to_string(),
            _ if name == parameter.0 => parameter.1.to_string(),
            _ => constant(name).to_string(),
        };
        text += rest;
    }
    text
}

fn constant(name: &str) -> usize {
    let (hooks, shadow, key) = (offset_of!(Context, hooks), offset_of!(Context, shadow), offset_of!(Context, key));
    let each = |bits| u32::from_le_bytes([bits; 4]) as usize;
    match name {
        "HOOK_READ" => hooks + offset_of!(Hooks, read),
        "HOOK_WRITE" => hooks + offset_of!(Hooks, write),
        "HOOK_REFUSE" => hooks + offset_of!(Hooks, refuse),
        "HOOK_STOP" => hooks + offset_of!(Hooks, stop),
        "HOOK_REPORT" => hooks + offset_of!(Hooks, report),
        "HOOK_ARITHMETIC" => hooks + offset_of!(Hooks, arithmetic),
        "HOOK_SERVICE" => hooks + offset_of!(Hooks, service),
        "FUEL" => offset_of!(Context, fuel),
        "STACK" => offset_of!(Context, stack),
        "HOST_STACK_FLOOR" => offset_of!(Context, host_stack_floor),
        "STACK_BYTES" => offset_of!(Context, stack_bytes),
        "NEXT_REGION" => offset_of!(Context, next_region),
        "PLAIN_HALF" => offset_of!(Context, plain_half),
        "RESULTS" => offset_of!(Context, results),
        "LEFT" => offset_of!(Context, operands),
        "RIGHT" => offset_of!(Context, operands) + size_of::<[f32; abi::MAX_LANES]>(),
        "SITES" => offset_of!(Context, sites),
        "TAGS" => shadow + offset_of!(Exposed, tags),
        "RECORDS" => shadow + offset_of!(Exposed, records),
        "WRITE_SITES" => shadow + offset_of!(Exposed, write_sites),
        "READ_SITES" => shadow + offset_of!(Exposed, read_sites),
        "TO_READ" => key + offset_of!(AccessKey, to_read),
        "TO_WRITE" => key + offset_of!(AccessKey, to_write),
        "AFTER_READ" => key + offset_of!(AccessKey, after_read),
        "SHARED" => key + offset_of!(AccessKey, shared),
        "EACH_READABLE" => each(tag::READABLE),
        "EACH_WRITTEN_ALONE" => each(tag::ANYONE | tag::READABLE),
        "EACH_UNUSED" => each(tag::UNREAD | tag::UNWRITTEN),
        "EACH_UNREAD" => each(tag::UNREAD),
        "EACH_STEADY" => each(tag::STEADY),
        "NEVER" => record::NEVER as usize,
        "WORKERS" => WORKERS,
        "IS_FOLLOWED" => offset_of!(Region, is_followed),
        "REGIONS" => offset_of!(Context, regions),
        "HOST" => offset_of!(Region, host),
        "ADDRESS" => offset_of!(Region, address),
        "BYTES" => offset_of!(Region, bytes),
        "READABLE" => offset_of!(Region, readable),
        "WRITABLE" => offset_of!(Region, writable),
        "OVER_READABLE" => offset_of!(Region, over_readable),
        "ELEMENT" => offset_of!(Region, element),
        "ALIGN" => offset_of!(Region, align),
        "EXPOSED" => offset_of!(Region, exposed),
        "REGION_BYTES" => size_of::<Region>(),
        "REGION_MASK" => abi::REGIONS - 1,
        "PRIVATE_BYTES" => abi::PRIVATE_BYTES as usize,
        "STACK_ADDRESS" => abi::STACK_ADDRESS as usize,
        "ADOPT" => Service::Adopt as usize,
        "STACK_FULL" => Reason::FIRST.iter().take_while(|&it| *it != Reason::StackFull).count(),
        "TOO_DEEP" => Reason::FIRST.iter().take_while(|&it| *it != Reason::TooDeep).count(),
        "FUEL_SPENT" => Reason::FIRST.iter().take_while(|&it| *it != Reason::FuelSpent).count(),
        _ => unreachable!("the support IR names `${name}`, which has no value"),
    }
}
