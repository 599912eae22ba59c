//! Parsers for flags that take one of a fixed list of values.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::target::Target;

/// Parses one of `choices`, which help and completions then list.
pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|(name, _)| name).copied()).try_map(move |given| {
        choices.iter().find(|(name, _)| *name == given).map(|&(_, choice)| choice).ok_or("it is not a choice")
    })
}

pub(super) fn targets() -> impl TypedValueParser<Value = Target> {
    one_of(Target::ALL.map(|target| (target.name(), target)))
}
