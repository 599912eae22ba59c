//! The `vertex` command, over this library's codelets.

use codelets as _;

fn main() -> std::process::ExitCode {
    vertex_runtime::cli::main()
}
