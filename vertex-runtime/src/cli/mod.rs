//! The `vertex` command, over whichever codelets are linked into the program.
//!
//! Two lines in `src/main.rs` give a crate the whole of it, for its own codelets:
//!
//! ```no_run
//! # use vertex_runtime as my_codelets;
//! use my_codelets as _;
//! fn main() -> std::process::ExitCode { vertex_runtime::cli::main() }
//! ```

mod choices;
mod command;
mod console;
#[cfg(feature = "cpp")]
mod cpp;
mod describe;
mod description;
mod export;
mod failure;
mod list;
mod program;
mod results;
mod run;
mod selection;
mod settings;
mod sweep;

use std::process::ExitCode;

use command::Command;

/// Runs the command that the program's arguments give.
///
/// The status is 0 when it is done, 1 when a binding or a run was refused or faulted, and 2 when the command line, a
/// name or a file is wrong.
pub fn main() -> ExitCode {
    let command = Command::from_arguments();
    match command.execute() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            console::report_failure(&failure, command.is_json());
            failure.status()
        }
    }
}
