//! Pipes and colour.

use crate::driver::{DOUBLE, SUM, Shell};

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_status() {
    let closed = || std::io::pipe().unwrap().1;
    let shell = Shell::new();
    for line in ["list", "list --json", "describe LayerNormApply", "export ReduceAdd --as cpp", "completions zsh", SUM]
    {
        let output = shell.command(line).stdout(closed()).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{line}");
    }
    let refused = shell.command(&format!("{DOUBLE} --json")).stdout(closed()).stderr(closed()).status().unwrap();
    assert_eq!(refused.code(), Some(1));
}

#[test]
fn a_pipe_gets_colour_only_when_it_is_forced() {
    let shell = Shell::new();
    let line = format!("{DOUBLE} --set in1Out=60000");
    let coloured = |output: std::process::Output| [output.stdout, output.stderr].map(|bytes| bytes.contains(&0x1b));
    assert_eq!(coloured(shell.command(&line).output().unwrap()), [false; 2]);
    assert_eq!(coloured(shell.command(&line).env("CLICOLOR_FORCE", "1").output().unwrap()), [true; 2]);
}
