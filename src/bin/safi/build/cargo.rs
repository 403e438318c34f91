//! Running Cargo, and seeing first that its tools are there.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use safi::Result;
use safi::serde_json::{self, Value};

use super::{Options, failure};

const NO_PROGRAM: &str = "the package has no program; name one with --bin or --example";

/// The game in the working directory.
pub(super) struct Package {
    pub(super) name: String,
    pub(super) folder: PathBuf,
    pub(super) target_folder: PathBuf,
    /// The one that `cargo run` would run, or else all of them.
    programs: Vec<String>,
}

pub(super) fn cargo(subcommand: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.arg(subcommand);
    command
}

/// What a command prints. Its complaints go to the terminal.
pub(super) fn output_of(command: &mut Command) -> Result<String> {
    let program = Path::new(command.get_program())
        .file_stem()
        .unwrap_or_default();
    let program = program.to_string_lossy().into_owned();
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.map_err(|cause| match &*program {
        "cargo" | "rustc" => failure(format!(
            "cannot start {program} ({cause}): install Rust from https://rustup.rs"
        )),
        _ => failure(format!("cannot start {program}: {cause}")),
    })?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(failure(format!("{program} failed ({})", output.status))),
    }
}

impl Package {
    pub(super) fn find() -> Result<Self> {
        let here = std::env::current_dir()?;
        let folder = here
            .ancestors()
            .find(|folder| folder.join("Cargo.toml").is_file());
        let folder = folder.ok_or_else(|| failure("there is no Cargo.toml here: run this in a game's folder, such as `safi new` makes"))?;
        let metadata = output_of(cargo("metadata").args(["--no-deps", "--format-version=1"]))?;
        let metadata: Value = serde_json::from_str(&metadata).map_err(std::io::Error::from)?;
        let manifest = folder.join("Cargo.toml");
        let is_own =
            |package: &&Value| package["manifest_path"].as_str().map(Path::new) == Some(&manifest);
        let own = items(&metadata["packages"])
            .find(is_own)
            .unwrap_or(&Value::Null);
        let all = items(&own["targets"]).filter(|target| target["kind"][0] == "bin");
        let programs = match own["default_run"].as_str() {
            Some(name) => vec![name.to_owned()],
            None => all
                .filter_map(|target| Some(target["name"].as_str()?.to_owned()))
                .collect(),
        };
        Ok(Self {
            name: own["name"].as_str().unwrap_or_default().to_owned(),
            programs,
            folder: folder.to_owned(),
            target_folder: metadata["target_directory"]
                .as_str()
                .unwrap_or("target")
                .into(),
        })
    }

    pub(super) fn only_program(&self) -> Result<String> {
        match &*self.programs {
            [only] => Ok(only.clone()),
            [] => Err(failure(NO_PROGRAM)),
            all => Err(failure(format!(
                "the package has the programs {}; name one with --bin",
                all.join(", ")
            ))),
        }
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The command that builds the game. Arguments for the compiler may follow a `--`.
pub(super) fn build_command(options: &Options, target: Option<&str>, profile: &str) -> Command {
    let mut command = cargo("rustc");
    command.args([
        "--no-default-features",
        "--message-format=json-render-diagnostics",
    ]);
    command.args(["--profile", if options.debug { "dev" } else { profile }]);
    let named = [
        ("--package", Some(&*options.package)),
        ("--target", target),
        ("--features", options.features.as_deref()),
        ("--bin", options.bin.as_deref()),
        ("--example", options.example.as_deref()),
    ];
    for (option, value) in named {
        command.args(value.map(|value| [option, value]).into_iter().flatten());
    }
    command
}

/// Runs a build that prints JSON, and gives the program that it has made.
pub(super) fn executable_of(build: &mut Command) -> Result<PathBuf> {
    let printed = output_of(build)?;
    let mut messages = printed
        .lines()
        .rev()
        .filter_map(|line| line.parse::<Value>().ok());
    let found = messages.find_map(|message| Some(message["executable"].as_str()?.into()));
    found.ok_or_else(|| failure(NO_PROGRAM))
}

/// What a build needs and the machine lacks.
#[derive(Default)]
pub(super) struct Missing(Vec<String>);

impl Missing {
    pub(super) fn note(&mut self, what: &str, command: &str) {
        self.0.push(format!("\n  {what}: {command}"));
    }

    pub(super) fn check_target(&mut self, target: &str) -> Result<()> {
        let rustc = std::env::var_os("RUSTC").unwrap_or(OsString::from("rustc"));
        let folder =
            output_of(Command::new(rustc).args(["--print", "target-libdir", "--target", target]))?;
        if !Path::new(folder.trim()).is_dir() {
            self.note(
                &format!("Rust's library for {target}"),
                &format!("rustup target add {target}"),
            );
        }
        Ok(())
    }

    /// `package` is the program's on Debian and Ubuntu.
    pub(super) fn check_program(&mut self, program: &str, package: &str) {
        if Command::new(program).arg("--version").output().is_err() {
            self.note(program, &format!("sudo apt install {package}"));
        }
    }

    pub(super) fn refuse(self) -> Result<()> {
        match self.0.is_empty() {
            true => Ok(()),
            false => Err(failure(format!(
                "this build needs tools that are missing. Install them, and try again:{}",
                self.0.concat()
            ))),
        }
    }
}
