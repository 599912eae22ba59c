//! The two output streams. Colour reaches them only on a terminal.

use std::{
    fmt::Display,
    io::{self, Write},
};

use anstream::adapter::strip_str;
use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;
use serde_json::json;

use super::failure::Failure;
use crate::{finding::Finding, text::table};

pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
#[cfg(feature = "cpp")]
pub(super) const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const BAD: Style = AnsiColor::BrightRed.on_default().bold();

pub(super) fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Lines up `rows` behind `indent`. The escape codes of a styled cell take no room.
pub(super) fn columns<const N: usize>(indent: &str, rows: &[[String; N]]) -> String {
    let lines = table(rows, N, |cell| strip_str(cell).flat_map(str::chars).count());
    lines.iter().map(|line| format!("{indent}{line}\n")).collect()
}

/// Writes to standard output. A closed pipe is no failure: a reader such as `head` has all that it wants.
pub(super) fn print(text: &str) -> Result<(), Failure> {
    let mut stream = anstream::stdout().lock();
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::Print(error)),
        _ => Ok(()),
    }
}

pub(super) fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    print(&(serde_json::to_string(value).map_err(|error| Failure::Print(error.into()))? + "\n"))
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub(super) fn complain(text: &str) {
    let _ = writeln!(anstream::stderr().lock(), "{text}");
}

pub(super) fn report(findings: &[Finding]) {
    findings.iter().for_each(|finding| complain(&format!("{finding:#}\n")));
}

/// Says why a command failed. With `json`, standard output still gets its one value.
pub(super) fn report_failure(failure: &Failure, json: bool) {
    complain(&format!("{}: {failure}", styled(BAD, "error")));
    if json && !matches!(failure, Failure::Faulted(_) | Failure::Print(_)) {
        let mistakes = if let Failure::Bind(refusal) = failure { &refusal.mistakes[..] } else { &[] };
        let error = failure.to_string();
        let _ =
            print_json(&json!({ "ok": false, "error": error, "mistakes": mistakes, "cycles": null, "findings": [] }));
    }
}
