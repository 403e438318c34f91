//! How Cargo built this program, so that it can do the same again.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use safi_editor::live::Diagnostic;
use serde_json::Value;

use super::process::stamp;
use crate::{Error, Result};

pub(super) struct Cargo {
    manifest: PathBuf,
    arguments: Vec<OsString>,
    /// The file that the executable is a link to.
    pub(super) twin: Option<PathBuf>,
}

fn cargo(subcommand: &str, manifest: &Path) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg(subcommand).arg("--manifest-path").arg(manifest);
    // `cargo run` sets these for the game. A build script that reads them would run again.
    for (name, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"]
            .iter()
            .any(|start| name.to_string_lossy().starts_with(start))
        {
            command.env_remove(name);
        }
    }
    command
}

impl Cargo {
    /// Reads it off the program's place: `TARGET/[TRIPLE/]PROFILE/[examples/]NAME`.
    pub(super) fn of(program: &Path) -> Result<Self> {
        let unknown = || {
            Error::Usage("--live: Cargo did not build this program, so give the command that does with --live-build".into())
        };
        let is_cargos = |folder: &&Path| folder.join("CACHEDIR.TAG").is_file();
        let (name, folder) = program
            .file_stem()
            .zip(program.parent())
            .ok_or_else(unknown)?;
        let is_example = folder.ends_with("examples");
        let profile = folder
            .ancestors()
            .nth(usize::from(is_example))
            .ok_or_else(unknown)?;
        let above = profile.parent().filter(is_cargos).ok_or_else(unknown)?;
        let packages = std::env::var_os("CARGO_MANIFEST_DIR")
            .map(PathBuf::from)
            .into_iter()
            .chain(above.ancestors().map(Path::to_owned));
        let manifest = packages
            .map(|package| package.join("Cargo.toml"))
            .find(|file| file.is_file())
            .ok_or_else(unknown)?;

        let kind = if is_example { "example" } else { "bin" };
        let mut arguments = vec![
            format!("--{kind}").into(),
            name.to_owned(),
            "--target-dir".into(),
        ];
        // A triple's folder is a cache too, but only the target folder has this file.
        match above
            .parent()
            .filter(|_| !above.join(".rustc_info.json").exists())
            .filter(is_cargos)
        {
            Some(target) => arguments.extend([
                target.into(),
                "--target".into(),
                above.file_name().unwrap_or_default().into(),
            ]),
            None => arguments.push(above.into()),
        }
        if !profile.ends_with("debug") {
            arguments.extend([
                "--profile".into(),
                profile.file_name().unwrap_or_default().into(),
            ]);
        }
        let twin = twin_of(
            program,
            &profile.join(if is_example { "examples" } else { "deps" }),
        );
        let record = format!("{kind}-{}.json", name.to_string_lossy());
        if let Some(features) = twin
            .as_deref()
            .and_then(|twin| features_of(twin, profile, &record))
        {
            arguments.extend(
                (!features.contains(&"default".into())).then(|| "--no-default-features".into()),
            );
            arguments.push(format!("--features={}", features.join(",")).into());
        } else {
            tracing::info!(
                "--live builds with the default features; for others, give the command with --live-build"
            );
        }
        Ok(Self {
            manifest,
            arguments,
            twin,
        })
    }

    pub(super) fn build(&self) -> Command {
        let mut command = cargo("build", &self.manifest);
        command
            .args(&self.arguments)
            .args(["--quiet", "--message-format=json"]);
        command
    }

    /// The workspace's folder, and those of any members outside it.
    pub(super) fn folders(&self) -> Result<Vec<PathBuf>> {
        let mut command = cargo("metadata", &self.manifest);
        let output = command
            .args(["--no-deps", "--format-version=1"])
            .stderr(Stdio::inherit())
            .output();
        let failed = |cause: &dyn std::fmt::Display| {
            Error::Other(format!("--live: `cargo metadata` failed: {cause}").into())
        };
        let output = output.map_err(|cause| failed(&cause))?;
        let about: Value =
            serde_json::from_slice(&output.stdout).map_err(|_| failed(&output.status))?;
        let root = PathBuf::from(about["workspace_root"].as_str().unwrap_or("."));
        let packages = about["packages"].as_array().into_iter().flatten();
        let members =
            packages.filter_map(|package| Path::new(package["manifest_path"].as_str()?).parent());
        let outside: Vec<_> = members
            .filter(|member| !member.starts_with(&root))
            .map(Path::to_owned)
            .collect();
        Ok([vec![root], outside].concat())
    }
}

fn twin_of(program: &Path, folder: &Path) -> Option<PathBuf> {
    let own = stamp(program).ok()?;
    let mut files = std::fs::read_dir(folder)
        .ok()?
        .flatten()
        .map(|entry| entry.path());
    files.find(|file| {
        file != program
            && file.extension() == program.extension()
            && stamp(file).is_ok_and(|other| other == own)
    })
}

/// Cargo tells a program nothing of its features, but notes them in a folder that has the twin's hash.
fn features_of(twin: &Path, profile: &Path, record: &str) -> Option<Vec<String>> {
    let hash = twin.file_stem()?.to_str()?.rsplit_once('-')?.1;
    let mut folders = std::fs::read_dir(profile.join(".fingerprint"))
        .ok()?
        .flatten();
    let folder = folders.find(|folder| folder.file_name().to_string_lossy().ends_with(hash))?;
    let record: Value =
        serde_json::from_slice(&std::fs::read(folder.path().join(record)).ok()?).ok()?;
    serde_json::from_str(record["features"].as_str()?).ok()
}

/// The compiler's message in a line of Cargo's output, and whether it is an error with a cause.
pub(super) fn diagnostic(line: &str) -> Option<(Diagnostic, bool)> {
    let message = serde_json::from_str::<Value>(line)
        .ok()?
        .get_mut("message")?
        .take();
    let span = message["spans"]
        .as_array()?
        .iter()
        .find(|span| span["is_primary"] == true);
    let place = span.and_then(|span| {
        Some(format!(
            "{}:{}:{}",
            span["file_name"].as_str()?,
            span["line_start"],
            span["column_start"]
        ))
    });
    let text = message["rendered"].as_str()?.to_owned();
    Some((Diagnostic { place, text }, message["level"] == "error"))
}
