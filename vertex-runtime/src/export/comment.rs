//! A declaration's own text, kept inside comments.

/// Each line of `text` behind `lead`, which opens a line comment.
pub(super) fn comment(lead: &str, text: &str) -> String {
    let one = |line: &str| {
        // A carriage return would end the comment, and a backslash at its end would swallow the next line.
        let line = format!("{lead} {}", line.replace(char::is_control, " "));
        let line = line.trim_end();
        let guard = if line.ends_with('\\') || line.ends_with("??/") { " //" } else { "" };
        format!("{line}{guard}\n")
    };
    text.lines().map(one).collect()
}
