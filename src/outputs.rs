//! The files that a run leaves.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use safi_core::Engine;

use crate::{Error, Result, RunOptions};

/// Refuses now what would fail at the end, when a long run's results would be lost.
pub(crate) fn prepare(
    engine: &mut Engine,
    options: &RunOptions,
    opened: Option<&Path>,
) -> Result<()> {
    if !safi_host::IS_WEB {
        refuse_clashes(options, opened)?;
        check_places(options)?;
    }
    if options.screenshot.is_some() && !cfg!(feature = "window") {
        return Err(Error::MissingFeature {
            what: "--screenshot",
            feature: "window",
        });
    }
    if options.trace.is_some() {
        engine.start_trace();
    }
    Ok(())
}

fn check_places(options: &RunOptions) -> Result<()> {
    let paths = [
        &options.screenshot,
        &options.state,
        &options.save,
        &options.save_game,
        &options.trace,
    ];
    for path in paths.into_iter().flatten() {
        check_place(path).map_err(Error::write(path))?;
    }
    for file in [&options.save, &options.save_game]
        .into_iter()
        .filter_map(|path| real_path(path.as_deref()?))
    {
        // A scene or a save is written beside its file first.
        let beside = file.with_file_name(format!(".safi-{}.tmp", std::process::id()));
        try_writing(&beside).map_err(Error::write(&file))?;
    }
    Ok(())
}

/// No output may replace another, or a file that the run reads. `--save` may update its own scene,
/// and `--save-game` its own save.
fn refuse_clashes(options: &RunOptions, opened: Option<&Path>) -> Result<()> {
    const SCENE: &str = "the scene";
    let inputs = [
        (SCENE, opened),
        ("--replay", options.replay.as_deref()),
        ("--load-game", options.load_game.as_deref()),
    ];
    let outputs = [
        ("--record", options.record.as_deref()),
        ("--save", options.save.as_deref()),
        ("--save-game", options.save_game.as_deref()),
        ("--state", options.state.as_deref()),
        ("--trace", options.trace.as_deref()),
        ("--screenshot", options.screenshot.as_deref()),
    ];
    let named = |(name, path): (&'static str, Option<&Path>)| Some((name, real_path(path?)?));
    let mut taken: Vec<_> = inputs.into_iter().filter_map(named).collect();
    for (option, path) in outputs.into_iter().filter_map(named) {
        let clashes = |(other, file): &&(&str, PathBuf)| {
            *file == path
                && ![("--save", SCENE), ("--save-game", "--load-game")].contains(&(option, *other))
        };
        if let Some((other, _)) = taken.iter().find(clashes) {
            return Err(Error::Usage(format!(
                "{option} would overwrite the file of {other}: name another"
            )));
        }
        taken.push((option, path));
    }
    Ok(())
}

/// With links resolved, even if the file is not there yet. A device, such as `/dev/null`, has none.
fn real_path(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return path.canonicalize().ok().filter(|path| path.is_file());
    }
    let path = std::path::absolute(path).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

/// Writes the trace and the state, whichever fails.
pub(crate) fn write(engine: &mut Engine, options: &RunOptions) -> Result<()> {
    let trace = options.trace.as_deref().map_or(Ok(()), |path| {
        let mut bytes = Vec::new();
        engine.write_trace(&mut bytes)?;
        write_file(path, &bytes)
    });
    let state = options.state.as_deref().map_or(Ok(()), |path| {
        write_file(path, safi_scene::state_json(engine).as_bytes())
    });
    first_error([trace, state])
}

/// The file of `--save`, and what it held when the run began.
pub(crate) struct Save {
    path: PathBuf,
    held: Option<Vec<u8>>,
}

impl Save {
    pub(crate) fn to(path: PathBuf) -> Self {
        let held = contents(&path);
        Self { path, held }
    }

    /// Leaves a file that another program has changed as it is, and writes the scene beside it.
    /// `is_known` says whether the editor has itself read or written what a file holds.
    pub(crate) fn write(self, engine: &mut Engine, is_known: impl Fn(&Path) -> bool) -> Result<()> {
        let now = contents(&self.path);
        if now.is_none() || now == self.held || is_known(&self.path) {
            return Ok(safi_scene::save_scene(engine, &self.path)?);
        }
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        let beside = (1..).map(|nth| self.path.with_file_name(format!("unsaved-{nth}.{name}")));
        let beside = beside
            .into_iter()
            .find(|path| !path.exists())
            .unwrap_or_default();
        safi_scene::save_scene(engine, &beside)?;
        let cause = format!(
            "it has changed since the run began, so the scene is in {}",
            beside.display()
        );
        Err(Error::write(&self.path)(io::Error::other(cause)))
    }
}

/// Reading a pipe or a device could wait for ever.
fn contents(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then(|| std::fs::read(path).ok())?
}

/// Saving in a run takes a snapshot to come back to. If a `Clone` forbids that, the run is given up
/// so that the scene is not.
pub(crate) fn leave_run_that_cannot_be_copied(engine: &mut Engine) {
    if let Some(start) = engine.run_start().cloned()
        && engine.try_snapshot().is_err()
    {
        _ = engine.restore(&start);
    }
}

pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    safi_host::fs::write(path, bytes).map_err(Error::write(path))
}

/// Gives the first error, and logs the others.
pub(crate) fn first_error(results: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    let mut errors = results.into_iter().filter_map(Result::err);
    let Some(first) = errors.next() else {
        return Ok(());
    };
    for error in errors.filter(|error| error.to_string() != first.to_string()) {
        tracing::error!("{error}");
    }
    Err(first)
}

fn check_place(path: &Path) -> io::Result<()> {
    if path.is_dir() || path.file_name().is_none() {
        return Err(io::Error::new(
            ErrorKind::IsADirectory,
            "that is a folder; name a file",
        ));
    }
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() && !folder.is_dir() => {
            let cause = format!("there is no folder {}", folder.display());
            Err(io::Error::new(ErrorKind::NotFound, cause))
        }
        _ => try_writing(path),
    }
}

/// Permissions alone do not tell: the disk may be read-only, or the user may be root.
fn try_writing(path: &Path) -> io::Result<()> {
    match std::fs::metadata(path) {
        Ok(about) if about.is_file() => File::options().write(true).open(path).map(drop),
        // A pipe, a device, or a link whose file is yet to be made.
        Ok(_) => Ok(()),
        Err(_) if path.is_symlink() => Ok(()),
        Err(_) => File::create_new(path).and_then(|_| std::fs::remove_file(path)),
    }
}
