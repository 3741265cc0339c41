//! Writes to stdout and stderr. Colour reaches only a terminal.
//!
//! A failed write must not stop an update halfway. It is recorded, and the command fails later, at a safe point.

use std::os::fd::{AsFd, BorrowedFd};
use std::sync::OnceLock;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use anyhow::{Result, bail};
use rustix::io::Errno;
use serde::Serialize;

const WAIT_FOR_READER: Duration = Duration::from_millis(5);

pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const MAGENTA: Style = AnsiColor::Magenta.on_default();

#[derive(Clone, Copy)]
pub enum Stream {
    Out,
    Err,
}

static FAILURES: [OnceLock<Errno>; 2] = [OnceLock::new(), OnceLock::new()];

/// Node leaves a pipe that it shares in non-blocking mode, where the standard library gives up once it is full.
fn write_all(to: BorrowedFd, mut bytes: &[u8]) -> Result<(), Errno> {
    while !bytes.is_empty() {
        match rustix::io::write(to, bytes) {
            Ok(written) => bytes = &bytes[written..],
            Err(Errno::AGAIN | Errno::INTR) => std::thread::sleep(WAIT_FOR_READER),
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

impl Stream {
    pub fn write(self, bytes: &[u8]) {
        let written = match self {
            Self::Out => write_all(std::io::stdout().as_fd(), bytes),
            Self::Err => write_all(std::io::stderr().as_fd(), bytes),
        };
        if let Err(error) = written {
            _ = FAILURES[self as usize].set(error);
        }
    }

    fn line(self, text: &str) {
        let colour = match self {
            Self::Out => AutoStream::choice(&std::io::stdout()),
            Self::Err => AutoStream::choice(&std::io::stderr()),
        };
        match colour {
            ColorChoice::Never => self.write(format!("{}\n", anstream::adapter::strip_str(text)).as_bytes()),
            _ => self.write(format!("{text}\n").as_bytes()),
        }
    }

    /// Fails unless all that was written so far has arrived.
    pub fn ensure_whole(self) -> Result<()> {
        match FAILURES[self as usize].get() {
            Some(error) => bail!("the report could not be written to {}: {error}", ["stdout", "stderr"][self as usize]),
            None => Ok(()),
        }
    }
}

pub fn out(text: &str) {
    Stream::Out.line(text);
}

pub fn err(text: &str) {
    Stream::Err.line(text);
}

/// Prints machine-readable output, with no colour handling.
pub fn data(text: &str) {
    Stream::Out.write(format!("{text}\n").as_bytes());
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

/// Whether the character is invisible, moves the cursor, or breaks or reorders the line.
fn acts(c: char) -> bool {
    (c.is_control() && c != '\t')
        || matches!(c, '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{e0000}'..='\u{e007f}')
}

/// Escapes each character that a terminal would interpret or hide.
pub fn visible(text: &str) -> String {
    text.chars().map(|c| if acts(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

/// One line of JSON that is safe at a terminal too. The library escapes only the control characters of ASCII.
pub fn json(value: &impl Serialize) -> String {
    let text = serde_json::to_string(value).expect("every key of a result is text");
    if text.is_ascii() {
        return text;
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match acts(c) {
            true => escaped.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
            false => escaped.push(c),
        }
    }
    escaped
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

/// Such as `a, b and c`.
pub fn listed(items: &[impl AsRef<str>], conjunction: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} {conjunction} {last}", others.join(", ")),
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;
    use std::os::unix::net::UnixStream;

    use super::*;

    #[test]
    fn json_has_no_character_that_acts_on_a_terminal() {
        let text = "é\u{1b}\u{9b}2J\u{202e}\u{e0041}";
        assert_eq!(json(&text), r#""é\u001b\u009b2J\u202e\udb40\udc41""#);
        assert_eq!(serde_json::from_str::<String>(&json(&text)).unwrap(), text);
    }

    #[test]
    fn a_non_blocking_reader_gets_the_whole_text() {
        let (writer, mut reader) = UnixStream::pair().unwrap();
        writer.set_nonblocking(true).unwrap();
        let reading = std::thread::spawn(move || reader.read_to_end(&mut Vec::new()).unwrap());
        write_all(writer.as_fd(), &vec![b'x'; 4_000_000]).unwrap();
        drop(writer);
        assert_eq!(reading.join().unwrap(), 4_000_000);
    }
}
