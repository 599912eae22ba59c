//! The subcommands, and their help.

use clap::{CommandFactory, FromArgMatches, Parser};
use clap_complete::Shell;

use super::{
    console, describe::DescribeArgs, export::ExportArgs, failure::Failure, list::ListArgs, program::program,
    run::RunArgs, sweep::SweepArgs,
};

const EXAMPLES: &str = "\
Examples:
  vertex list reduce
  vertex describe 'ReduceAdd<float,half,false,false>'
  vertex run 'ReduceAdd<float,half,false,false>' --input in.npz --output out.npz
  vertex run Scale --cpp scale.cpp --input in.npz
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
    List(ListArgs),
    Describe(DescribeArgs),
    Run(RunArgs),
    Sweep(SweepArgs),
    #[cfg(feature = "cpp")]
    Import(super::cpp::ImportArgs),
    Export(ExportArgs),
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
            Self::List(ListArgs { json: true, .. })
                | Self::Describe(DescribeArgs { json: true, .. })
                | Self::Run(RunArgs { json: true, .. })
        )
    }

    pub fn execute(&self) -> Result<(), Failure> {
        match self {
            Self::List(list) => list.execute(),
            Self::Describe(describe) => describe.execute(),
            Self::Run(run) => run.execute(),
            Self::Sweep(sweep) => sweep.execute(),
            #[cfg(feature = "cpp")]
            Self::Import(import) => import.execute(),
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
