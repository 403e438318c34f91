//! Building the game again.

use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use process_wrap::std::{ChildWrapper, CommandWrap};
use safi_editor::live::Diagnostic;

use super::cargo::{self, Cargo};
use crate::Result;

/// The editor shows this many errors, or else the last lines of a build's output.
const MAX_ERRORS: usize = 20;
const MAX_LINES: usize = 30;

pub(super) enum Recipe {
    Cargo(Cargo),
    /// The user's own command.
    Shell(String),
}

impl Recipe {
    pub(super) fn new(program: &Path, command: Option<&str>) -> Result<Self> {
        match command {
            Some(command) => Ok(Self::Shell(command.to_owned())),
            None => Cargo::of(program).map(Self::Cargo),
        }
    }

    /// Where the source is.
    pub(super) fn folders(&self) -> Result<Vec<PathBuf>> {
        match self {
            Self::Cargo(cargo) => cargo.folders(),
            Self::Shell(_) => Ok(vec![std::env::current_dir()?]),
        }
    }

    fn command(&self) -> Command {
        let line = match self {
            Self::Cargo(cargo) => return cargo.build(),
            Self::Shell(line) => line,
        };
        let mut command = Command::new(if cfg!(windows) { "cmd" } else { "sh" });
        #[cfg(windows)]
        std::os::windows::process::CommandExt::raw_arg(command.arg("/C"), line);
        #[cfg(not(windows))]
        command.arg("-c").arg(line);
        command
    }
}

/// A build under way. Dropping it ends all of its processes.
pub(super) struct Build {
    child: Box<dyn ChildWrapper>,
    /// They come when its output ends.
    errors: Receiver<Vec<Diagnostic>>,
}

impl Build {
    pub(super) fn start(recipe: &Recipe) -> io::Result<Self> {
        let (output, writer) = io::pipe()?;
        let mut command = recipe.command();
        command
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let (child, is_cargo, (sender, errors)) = (
            command.spawn()?,
            matches!(recipe, Recipe::Cargo(_)),
            mpsc::channel(),
        );
        std::thread::Builder::new().spawn(move || sender.send(read_errors(output, is_cargo)))?;
        Ok(Self { child, errors })
    }

    /// Only the command itself counts, since it may leave a compiler's server running.
    fn status(&mut self) -> Option<io::Result<ExitStatus>> {
        self.child.inner_mut().try_wait().transpose()
    }

    /// `None` while it runs.
    pub(super) fn outcome(&mut self) -> Option<Result<(), Vec<Diagnostic>>> {
        Some(match self.status()? {
            Ok(status) if status.success() => Ok(()),
            _ => Err(self
                .errors
                .recv_timeout(Duration::from_millis(500))
                .unwrap_or_default()),
        })
    }
}

impl Drop for Build {
    fn drop(&mut self) {
        if self.status().is_some() {
            return;
        }
        // SIGTERM lets `make` remove a file that is half written.
        #[cfg(unix)]
        if self.child.signal(signal_hook::consts::SIGTERM).is_ok() {
            for _ in (0..100).take_while(|_| self.status().is_none()) {
                std::thread::sleep(Duration::from_millis(2));
            }
        }
        let _ = self.child.start_kill();
        let _ = self.child.inner_mut().wait();
    }
}

/// Passes the output on to the terminal, and gives what to show if the build turns out to have failed.
fn read_errors(output: impl io::Read, is_cargo: bool) -> Vec<Diagnostic> {
    let (mut errors, mut lines) = (Vec::<Diagnostic>::new(), Vec::<String>::new());
    for line in BufReader::new(output).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line).trim_end().to_owned();
        if is_cargo && line.starts_with('{') {
            if let Some((diagnostic, is_error)) = cargo::diagnostic(&line) {
                let _ = write!(io::stderr(), "{}", diagnostic.text);
                errors.extend(is_error.then_some(diagnostic));
            }
            continue;
        }
        let _ = writeln!(io::stderr(), "{line}");
        // C compilers write `FILE:LINE:COLUMN: error: CAUSE`, and then indented lines of source.
        let place = [": error", ": fatal error"]
            .iter()
            .find_map(|mark| line.split_once(mark));
        match (place, errors.last_mut()) {
            (Some((place, _)), _) if !is_cargo => errors.push(Diagnostic {
                place: Some(place.to_owned()),
                text: line.clone(),
            }),
            (_, Some(last))
                if line.starts_with(' ')
                    && lines
                        .last()
                        .is_some_and(|before| last.text.ends_with(before)) =>
            {
                last.text += &format!("\n{line}");
            }
            _ => {}
        }
        lines.push(line);
        lines.drain(..lines.len().saturating_sub(MAX_LINES));
    }
    if errors.iter().all(|error| error.place.is_none()) {
        errors.push(Diagnostic {
            place: None,
            text: lines.join("\n"),
        });
    }
    errors.truncate(MAX_ERRORS);
    errors
}
