//! What a sweep that did not pass says.

use std::fmt;

use super::{Coverage, case::Recipe, input::joined};
use crate::{
    binding::{
        Argument, Binding,
        block::{Offset, Offsets},
    },
    descriptor::{Descriptor, FieldDescriptor},
    finding::{Fault, Kind},
    numbers::{Value, Values},
    registry::LookupError,
    target::Target,
    text::debug_as_display,
    tile::Settings,
    vertex::Instance,
};

/// A list in a message has at most this many items.
const SHOWN: usize = 12;

/// What a result was compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reference {
    /// A closure on the host.
    Model,
    /// Another body of the same vertex.
    Twin,
}

/// Why a case failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Cause {
    /// The launch failed.
    Fault(Fault),
    /// A result is not what the default settings give.
    #[expect(missing_docs, reason = "`Failure`'s message says what the fields are")]
    Difference { field: String, element: usize, value: Value, expected: Value },
    /// A result is not what a model or a twin gives.
    #[expect(missing_docs, reason = "`Failure`'s message says what the fields are")]
    Mismatch { reference: Reference, field: String, element: usize, value: Value, expected: Value },
    /// The twin's launch failed.
    TwinFault(Fault),
    /// The model panicked, with this message.
    ModelPanic(String),
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fault(fault) => fault.fmt(f),
            Self::Difference { field, element, value, expected } => {
                write!(f, "`{field}[{element}]` is {value}, but with the default settings it is {expected}")
            }
            Self::Mismatch { reference, field, element, value, expected } => {
                let reference = if *reference == Reference::Model { "model" } else { "twin" };
                write!(f, "`{field}[{element}]` is {value}, but the {reference} gives {expected}")
            }
            Self::TwinFault(fault) => f.write_str("Its twin fails:\n\n").and_then(|()| fault.fmt(f)),
            Self::ModelPanic(message) => write!(f, "the model panicked: {message}"),
        }
    }
}

/// The smallest failing input that was found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The input, ready to bind. A tile will place it as usual, and not as the sweep did.
    pub binding: Binding,
    /// A sweep from this seed meets the case first.
    pub seed: u64,
    /// The target that it ran on.
    pub target: Target,
    /// The settings under which it failed.
    pub settings: Settings,
    /// What went wrong.
    pub cause: Cause,
    pub(super) offsets: Vec<Offsets>,
}

/// The mode, and whatever else is not the default.
fn describe(settings: &Settings) -> String {
    let (usual, mut text) = (Settings::default(), format!("{} mode", settings.mode));
    if settings.instruction_set != usual.instruction_set {
        text += &format!(", using {} instructions", settings.instruction_set);
    }
    if settings.plain {
        text += ", under the plain reading";
    }
    if settings.worker_order != usual.worker_order {
        text += &format!(", with the workers in the order {:?}", settings.worker_order.0);
    }
    text
}

fn list(items: impl Iterator<Item = impl ToString>) -> String {
    let mut texts: Vec<String> = items.take(SHOWN + 1).map(|item| item.to_string()).collect();
    texts.iter_mut().skip(SHOWN).for_each(|text| *text = "..".to_owned());
    format!("[{}]", texts.join(", "))
}

/// The length of an argument, and its elements unless all are zero. Shrinking leaves only those that matter.
fn summarise(argument: &Argument, field: &FieldDescriptor) -> String {
    let len = |argument: &Argument| match argument {
        Argument::Values(values) => values.len(),
        Argument::Numbers(numbers) => numbers.len(),
        Argument::Unwritten(len) => *len,
        _ => 1,
    };
    let elements: Vec<Value> = match argument {
        Argument::Number(value) => return value.to_string(),
        Argument::Numbers(numbers) => numbers.clone(),
        _ => Values::from_bytes(field.element, joined(argument)).iter().collect(),
    };
    let shape = match argument {
        Argument::Rows(rows) if rows.len() > SHOWN => {
            format!("{} rows of lengths {}", rows.len(), list(rows.iter().map(len)))
        }
        Argument::Rows(rows) => format!("rows of lengths {}", list(rows.iter().map(len))),
        _ if field.form.fixed_len() == Some(1) => {
            return elements.first().map_or("unwritten".to_owned(), Value::to_string);
        }
        flat => format!("length {}", len(flat)),
    };
    let significant: Vec<_> = elements.iter().enumerate().filter(|(_, value)| value.to_f64() != 0.0).collect();
    match significant.len() {
        0 => shape,
        1..=SHOWN if elements.len() > SHOWN => {
            format!("{shape}, all zero but {}", list(significant.iter().map(|(at, value)| format!("{at}: {value}"))))
        }
        _ => format!("{shape}, holding {}", list(elements.iter())),
    }
}

fn placement(offset: Offset, field: &FieldDescriptor) -> String {
    match offset.residue(field.data().align as u32) {
        (_, remainder) if remainder.is_power_of_two() => format!("aligned to {remainder}"),
        (modulus, remainder) => format!("{remainder} bytes past a multiple of {modulus}"),
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let instance = self.binding.instance();
        writeln!(f, "{} fails on {} in {}, given:", instance.name(), self.target, describe(&self.settings))?;
        let arguments = self.binding.arguments.iter().flatten();
        for ((field, argument), &offsets) in instance.descriptor().fields.iter().zip(arguments).zip(&self.offsets) {
            write!(f, "  {}: {}", field.name, summarise(argument, field))?;
            let [even, odd] = offsets.map(|offset| placement(offset, field));
            match offsets {
                [Offset::LEAST_ALIGNED, Offset::LEAST_ALIGNED] => writeln!(f)?,
                _ if field.form.is_nested() && even != odd => writeln!(f, ", in turn {even} and {odd}")?,
                _ => writeln!(f, ", {even}")?,
            }
        }
        writeln!(f, "Replay it with seed {}.\n", self.seed)?;
        self.cause.fmt(f)?;
        if self.may_lack_contracts() {
            f.write_str("\n\nThe vertex has no contracts, so the sweep chose each length and value on its own.\n")?;
            f.write_str("If callers never give such an input, rule it out with `len`, `values` or `requires`.")?;
            f.write_str(where_contracts_go(instance))?;
        }
        Ok(())
    }
}

impl Failure {
    /// Whether the fault is of a kind that unrelated lengths give, in a vertex that says nothing to relate them.
    fn may_lack_contracts(&self) -> bool {
        let (Cause::Fault(fault), instance) = (&self.cause, self.binding.instance()) else { return false };
        let Descriptor { fields, requirements, .. } = instance.descriptor();
        let has_contract =
            |field: &FieldDescriptor| field.outer.len.is_some() || field.data().len.is_some() || field.values.is_some();
        fault.findings.first().is_some_and(|first| matches!(first.kind, Kind::OutOfBounds | Kind::UnwrittenOutput))
            && fields.len() > 1
            && !fields.iter().any(has_contract)
            && requirements.is_empty()
            && Recipe::of(instance).is_none()
    }
}

/// A further line for advice about contracts, if the body is one that has no attribute to put them in.
pub(super) fn where_contracts_go(instance: &Instance) -> &'static str {
    match instance.foreign_body() {
        Some(_) => "\nThe contracts of a C++ class go in a Rust declaration, which `vertex import FILE` starts.",
        None => "",
    }
}

/// A sweep that did not pass.
#[derive(Clone, thiserror::Error)]
#[non_exhaustive]
pub enum SweepError {
    /// The pattern matches nothing.
    #[error(transparent)]
    Lookup(#[from] LookupError),
    /// A case failed.
    #[error("{0}")]
    Failed(Box<Failure>),
    /// A body in C++ cannot be loaded, or disagrees with its declaration.
    #[error("cannot sweep {vertex}: {reason}")]
    Body {
        /// The name of the instantiation.
        vertex: String,
        /// What loading it gave.
        reason: String,
    },
    /// No input could be made.
    #[error("cannot make an input for {vertex} from its contracts: give it `generate = function`\n  {reason}")]
    NoInput {
        /// The name of the instantiation.
        vertex: String,
        /// What was wrong with the last try.
        reason: String,
    },
    /// Nothing failed, but the inputs are next to no evidence.
    #[error("the sweep could try next to nothing: {reason}\n  {coverage}")]
    TooLittle {
        /// What was tried.
        coverage: Box<Coverage>,
        /// What is lacking.
        reason: String,
    },
    /// Two vertices cannot be twins, since their fields differ.
    #[error("{twin} cannot be a twin of {vertex}: their fields must have the same names, order, types and directions")]
    Unlike {
        /// The name of the instantiation.
        vertex: String,
        /// The name of its twin.
        twin: String,
    },
}

debug_as_display!(SweepError);
