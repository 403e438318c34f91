//! Building the game again.

use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::Sender;

use process_wrap::std::{ChildWrapper, CommandWrap};
use safi_editor::live::Diagnostic;

use super::News;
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

/// A build under way. Dropping it kills all of its processes.
pub(super) struct Build {
    child: Box<dyn ChildWrapper>,
}

impl Build {
    /// [`News::Built`] comes when its output ends.
    pub(super) fn start(recipe: &Recipe, news: Sender<News>) -> io::Result<Self> {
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
        let child = command.spawn()?;
        let (id, is_cargo) = (child.id(), matches!(recipe, Recipe::Cargo(_)));
        std::thread::Builder::new()
            .spawn(move || _ = news.send(News::Built(id, read_errors(output, is_cargo))))?;
        Ok(Self { child })
    }

    pub(super) fn id(&self) -> u32 {
        self.child.id()
    }

    /// Call it once its output has ended.
    pub(super) fn has_succeeded(&mut self) -> io::Result<bool> {
        Ok(self.child.wait()?.success())
    }
}

impl Drop for Build {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|ended| ended.is_none()) {
            let _ = self.child.kill();
        }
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
