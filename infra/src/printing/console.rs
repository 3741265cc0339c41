//! Writes for people. Colour reaches only a terminal, and one that has closed must not stop an update halfway.

use std::io::Write;

use anstyle::{AnsiColor, Style};

pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const MAGENTA: Style = AnsiColor::Magenta.on_default();

pub fn out(text: &str) {
    let _ = writeln!(anstream::stdout(), "{text}");
}

pub fn err(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// Bytes for a program to read, as they are.
pub fn data(text: &str) {
    let _ = writeln!(std::io::stdout(), "{text}");
}

/// A message under a label such as `error`.
pub fn labelled(label: &str, message: &str) {
    let style = match label {
        "error" => RED.bold(),
        "warning" => YELLOW.bold(),
        _ => Style::new().bold(),
    };
    err(&format!("{style}{label}:{style:#} {}", visible_lines(message)));
}

/// Spells out each character that would move the cursor, end the line, reorder it or not show.
pub fn visible(text: &str) -> String {
    let acts = |c: char| {
        (c.is_control() && c != '\t')
            || matches!(c, '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
    };
    text.chars().map(|c| if acts(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

pub fn visible_lines(text: &str) -> String {
    text.lines().map(visible).collect::<Vec<_>>().join("\n")
}

/// One word of a command that the user may paste into a shell.
pub fn shell_word(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| visible(text), Into::into)
}

/// Such as `1 object` and `2 objects`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
