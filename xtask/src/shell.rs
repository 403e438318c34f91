//! Running other programs.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use crate::Result;

/// The repository's top folder.
pub(crate) fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

/// `cargo SUBCOMMAND` on this workspace. It keeps the caller's working directory, so that the
/// paths they typed still hold.
pub(crate) fn cargo(subcommand: &str) -> Command {
    cargo_in("", subcommand)
}

/// The same on the package in one of the repository's folders.
pub(crate) fn cargo_in(folder: &str, subcommand: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.arg(subcommand);
    command
        .arg("--manifest-path")
        .arg(root().join(folder).join("Cargo.toml"));
    forget_own_package(&mut command);
    command
}

/// Cargo's variables describe xtask itself; build scripts that watch them would run again.
pub(crate) fn forget_own_package(command: &mut Command) {
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
}

/// Where Cargo builds: two folders above this program.
pub(crate) fn target_folder() -> PathBuf {
    let program = std::env::current_exe().unwrap_or_default();
    program.ancestors().nth(2).unwrap_or(&program).to_owned()
}

pub(crate) fn is_root() -> bool {
    output(Command::new("id").arg("-u")).is_ok_and(|user| user.trim() == "0")
}

/// Runs a command to its end, and gives what it printed.
pub(crate) fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let printed = output.as_ref().map_or(&[][..], |output| &output.stdout);
    let printed = String::from_utf8_lossy(printed).into_owned();
    check(command, output.map(|output| output.status)).map(|()| printed)
}

/// Runs a command to its end, and fails if it does.
pub(crate) fn run(command: &mut Command) -> Result {
    let status = command.status();
    check(command, status)
}

fn check(command: &Command, status: std::io::Result<ExitStatus>) -> Result {
    let program = Path::new(command.get_program()).file_name();
    let program = program.unwrap_or_default().to_string_lossy().into_owned();
    match status {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(Failed { program, status }.into()),
        Err(error) => Err(format!("cannot start {program}: {error}").into()),
    }
}

/// A program that ran and reported failure.
#[derive(Debug)]
pub(crate) struct Failed {
    program: String,
    status: ExitStatus,
}

impl Failed {
    pub(crate) fn exit_code(&self) -> u8 {
        let code = self.status.code().and_then(|code| code.try_into().ok());
        code.unwrap_or(1)
    }
}

impl fmt::Display for Failed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} failed ({})", self.program, self.status)
    }
}

impl std::error::Error for Failed {}
