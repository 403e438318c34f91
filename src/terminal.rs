//! Writing to the terminal, which may be a pipe that has closed.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use clap::builder::styling::AnsiColor;
use tracing::Level;

/// Writes to standard output. A reader that stops early, such as `head`, is not an error.
pub(crate) fn print(text: impl Display) -> std::io::Result<()> {
    print_if_read(text).map(drop)
}

/// The same, and says whether anyone is still reading.
pub(crate) fn print_if_read(text: impl Display) -> std::io::Result<bool> {
    #[cfg(target_family = "wasm")]
    safi_host::page::log("info", &text.to_string());
    let mut out = std::io::stdout().lock();
    match write!(out, "{}", without_controls(&text.to_string())).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        result => result.map(|()| true),
    }
}

/// Writes one labelled line to standard error, in colour if that is a terminal.
pub(crate) fn say(level: Level, message: impl Display) {
    let (label, color) = match level {
        Level::ERROR => ("error", AnsiColor::Red),
        Level::WARN => ("warning", AnsiColor::Yellow),
        Level::INFO => ("info", AnsiColor::Green),
        _ => ("debug", AnsiColor::Blue),
    };
    let style = color.on_default().bold();
    let message = without_controls(&message.to_string());
    #[cfg(target_family = "wasm")]
    safi_host::page::log(label, &message);
    let _ = writeln!(
        anstream::stderr().lock(),
        "{style}{label}:{style:#} {message}"
    );
}

/// Messages quote names from users' files, which must not be able to command the terminal.
fn without_controls(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        match character.is_control() && !matches!(character, '\n' | '\t') {
            true => plain.extend(character.escape_default()),
            false => plain.push(character),
        }
    }
    plain
}
