//! What a sweep says.

use std::fmt;

use crate::{
    binding::{Argument, Binding},
    descriptor::Form,
    finding::{Fault, Finding},
    numbers::Value,
    registry::LookupError,
    target::Target,
    text::debug_as_display,
    tile::Settings,
};

/// A sweep that passed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// The instantiations that were swept.
    pub instances: usize,
    /// The cases that ran, each under every setting.
    pub cases: usize,
    /// What they warned of. Arithmetic warnings are left out, since the data is made up.
    pub warnings: Vec<Finding>,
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
}

/// The smallest failing case that was found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The case, ready to bind.
    pub binding: Binding,
    /// A sweep from this seed meets the case first.
    pub seed: u64,
    /// The target that it ran on.
    pub target: Target,
    /// The settings under which it failed.
    pub settings: Settings,
    /// What went wrong.
    pub cause: Cause,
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

fn summarise(argument: &Argument, form: Form) -> String {
    let len = |argument: &Argument| match argument {
        Argument::Values(values) => values.len(),
        Argument::Numbers(numbers) => numbers.len(),
        Argument::Unwritten(len) => *len,
        _ => 1,
    };
    match argument {
        Argument::Number(value) => value.to_string(),
        Argument::Values(values) if form.fixed_len() == Some(1) => {
            values.iter().map(|value| value.to_string()).collect::<Vec<_>>().join(", ")
        }
        Argument::Unwritten(_) if form.fixed_len() == Some(1) => "unwritten".to_owned(),
        Argument::Rows(rows) => format!("rows of lengths {:?}", rows.iter().map(len).collect::<Vec<_>>()),
        other => format!("length {}", len(other)),
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let instance = self.binding.instance();
        writeln!(f, "{} fails on {} in {}, given:", instance.name(), self.target, describe(&self.settings))?;
        for (field, argument) in instance.descriptor().fields.iter().zip(self.binding.arguments.iter().flatten()) {
            writeln!(f, "  {}: {}", field.name, summarise(argument, field.form))?;
        }
        writeln!(f, "Replay it with seed {}.\n", self.seed)?;
        match &self.cause {
            Cause::Fault(fault) => fmt::Display::fmt(fault, f),
            Cause::Difference { field, element, value, expected } => {
                write!(f, "`{field}[{element}]` is {value}, but with the default settings it is {expected}")
            }
        }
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
    /// No input could be made.
    #[error("cannot make an input for {vertex} from its contracts: give it `generate = function`\n  {reason}")]
    NoInput {
        /// The name of the instantiation.
        vertex: String,
        /// What was wrong with the last try.
        reason: String,
    },
}

debug_as_display!(SweepError);
