//! The files that a run leaves.

use std::io::{self, ErrorKind};
use std::path::Path;

use safi_core::Engine;

use crate::{Error, Result, RunOptions};

/// Refuses now what would fail at the end, when a long run's results would be lost.
pub(crate) fn prepare(engine: &mut Engine, options: &RunOptions) -> Result<()> {
    let paths = [
        &options.screenshot,
        &options.state,
        &options.save,
        &options.trace,
    ];
    for path in paths.into_iter().flatten() {
        check_place(path).map_err(Error::write(path))?;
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

/// Writes all that it can, whatever fails.
pub(crate) fn write(engine: &mut Engine, options: &RunOptions) -> Result<()> {
    let trace = options.trace.as_deref().map_or(Ok(()), |path| {
        let mut bytes = Vec::new();
        engine.write_trace(&mut bytes)?;
        write_file(path, &bytes)
    });
    let state = options.state.as_deref().map_or(Ok(()), |path| {
        write_file(path, safi_scene::state_json(engine).as_bytes())
    });
    let scene = options.save.as_deref();
    let scene = scene.map_or(Ok(()), |path| Ok(safi_scene::save_scene(engine, path)?));
    first_error([trace, state, scene])
}

pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    std::fs::write(path, bytes).map_err(Error::write(path))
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
        _ => Ok(()),
    }
}
