//! The subcommands, and their help.

use std::path::Path;

use clap::{
    CommandFactory, FromArgMatches, Parser,
    builder::{PossibleValuesParser, TypedValueParser},
};
use clap_complete::Shell;

use super::{console, describe::Describe, export::Export, failure::Failure, list::List, run::Run, sweep::Sweep};
use crate::target::Target;

const EXAMPLES: &str = "\
Examples:
  vertex list reduce
  vertex describe 'ReduceAdd<float,half,false,false>'
  vertex run 'ReduceAdd<float,half,false,false>' --input in.npz --output out.npz
  vertex sweep
  vertex export ReduceAdd --as cpp

Exit status:
  0  done; warnings go to standard error
  1  the binding or the run was refused, or faulted
  2  the command line, a name or a file is wrong";

/// Runs IPU codelets on an emulated tile that checks what silicon would break.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub(super) enum Command {
    List(List),
    Describe(Describe),
    Run(Run),
    Sweep(Sweep),
    Export(Export),
    /// Print a script that completes these commands in a shell
    #[command(after_help = "Examples:\n  source <(vertex completions bash)\n  vertex completions fish | source")]
    Completions {
        /// The shell
        shell: Shell,
    },
}

impl Command {
    /// Ends the process if the arguments are wrong, or ask for help.
    pub fn from_arguments() -> Self {
        Self::from_arg_matches(&grammar().get_matches()).unwrap_or_else(|error| error.exit())
    }

    pub fn is_json(&self) -> bool {
        matches!(
            self,
            Self::List(List { json: true, .. })
                | Self::Describe(Describe { json: true, .. })
                | Self::Run(Run { json: true, .. })
        )
    }

    pub fn execute(&self) -> Result<(), Failure> {
        match self {
            Self::List(list) => list.execute(),
            Self::Describe(describe) => describe.execute(),
            Self::Run(run) => run.execute(),
            Self::Sweep(sweep) => sweep.execute(),
            Self::Export(export) => export.execute(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(*shell, &mut grammar(), program(), &mut script);
                console::print(&String::from_utf8_lossy(&script))
            }
        }
    }
}

/// The grammar, with examples that name this program.
fn grammar() -> clap::Command {
    let renamed = format!("{} ", program());
    let rename = |command: clap::Command| {
        let examples = command.get_after_help().map(|examples| examples.to_string().replace("vertex ", &renamed));
        command.after_help(examples.unwrap_or_default())
    };
    rename(Command::command().name("vertex")).mut_subcommands(rename)
}

/// The name that the program was started by, which is not `vertex` in a user's own crate.
pub(super) fn program() -> String {
    let path = std::env::args_os().next().unwrap_or_default();
    Path::new(&path).file_stem().map_or("vertex".into(), |name| name.to_string_lossy().into_owned())
}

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
