//! Starts the binary, and checks how it ends.

use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// Sums two rows to `[4, 6]`.
pub const SUM: &str =
    "run ReduceAdd<float,float,false,false> --set partials=[[1,2],[3,4]] --set numPartials=2 --set numElems=2";
/// Lacks only `in1Out`, which it doubles in place.
pub const DOUBLE: &str = "run ScalarMultiply1DInplace<half,float> --set in2=2 --set tolerance=0";

/// A folder to run commands in.
pub struct Shell(pub TempDir);

#[derive(Debug)]
pub struct Ended {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Shell {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_vertex"));
        command.args(line.split_whitespace()).current_dir(&self.0).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    pub fn vertex(&self, line: &str) -> Ended {
        let output = self.command(line).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ended { status: output.status.code().unwrap(), out, err }
    }
}

pub fn vertex(line: &str) -> Ended {
    Shell::new().vertex(line)
}

impl Ended {
    /// The output of a command that succeeded, and had nothing to say on standard error.
    #[track_caller]
    pub fn text(self) -> String {
        assert_eq!((self.status, self.err.as_str()), (0, ""));
        self.out
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.text()).unwrap()
    }

    #[track_caller]
    pub fn fails(&self, status: i32, cause: &str) {
        assert!(self.status == status && self.err.contains(cause), "wanted {status} and {cause:?}: {self:?}");
    }
}
