//! `cargo xtask platforms`: Safi on Linux, Windows, ARM and the web, all from one Linux machine.

mod emberdeep;
mod live;
mod online;
mod same_bits;
mod screen;
mod starter;
mod wine;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use self::wine::Wine;
use crate::targets::{self, ARM, CHECKED_ONLY, WEB, WINDOWS};
use crate::{Result, install_c, packages, shell};

/// What the checks share.
struct Bench {
    /// For everything that they make.
    folder: PathBuf,
    wine: Wine,
}

impl Bench {
    /// The `safi` program.
    fn safi(&self) -> Command {
        let mut command = Command::new(shell::target_folder().join("debug/safi"));
        shell::forget_own_package(&mut command);
        command.env("CARGO_TARGET_DIR", shell::target_folder());
        command
    }

    /// An empty folder of this name.
    fn fresh(&self, name: &str) -> Result<PathBuf> {
        let folder = self.folder.join(name);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        Ok(folder)
    }
}

const PROGRAMS: [&str; 4] = [
    "--bin=safi",
    "--example=torture",
    "--example=online",
    "--features=safi/net",
];

type Check = fn(&Bench) -> Result;

const CHECKS: [(&str, Check); 8] = [
    ("same-bits", same_bits::check),
    ("windows-game", starter::under_wine),
    ("windows-c", c_library),
    ("windows-live", live::under_wine),
    ("web-game", starter::in_chromium),
    ("online", online::check),
    ("emberdeep", emberdeep::check),
    ("msvc-macos", |_| {
        CHECKED_ONLY.into_iter().try_for_each(targets::check)
    }),
];

/// Runs the checks whose names hold an argument, or all.
pub(crate) fn run(arguments: &[std::ffi::OsString], ask: bool) -> Result {
    if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        return Err("this needs Linux on x86-64".into());
    }
    let is_named = |name: &str| {
        arguments.is_empty()
            || arguments
                .iter()
                .any(|word| name.contains(&*word.to_string_lossy()))
    };
    let chosen: Vec<_> = CHECKS
        .into_iter()
        .filter(|(name, _)| is_named(name))
        .collect();
    if chosen.is_empty() {
        return Err(format!("the checks are {}", CHECKS.map(|(name, _)| name).join(", ")).into());
    }
    use packages::{BUILD, MINGW, PLATFORMS, RUN, TEST, node};
    packages::ensure(&[BUILD, RUN, TEST, MINGW, PLATFORMS, node()], ask)?;
    targets::ensure(
        &[[WINDOWS, WEB, ARM].as_slice(), &CHECKED_ONLY].concat(),
        ask,
    )?;
    shell::run(shell::cargo("build").args(PROGRAMS).arg("--workspace"))?;

    let folder = shell::target_folder().join("platforms");
    let bench = Bench {
        wine: Wine::set_up(&folder)?,
        folder,
    };
    let (mut results, mut has_failed) = (Vec::new(), false);
    for (name, check) in chosen {
        eprintln!("\n==> {name}");
        let result = check(&bench).inspect_err(|error| eprintln!("error: {name}: {error}"));
        has_failed |= result.is_err();
        results.push(format!(
            "{name} {}",
            if result.is_ok() { "ok" } else { "FAILED" }
        ));
    }
    let results = format!("platforms: {}", results.join(", "));
    if has_failed {
        return Err(results.into());
    }
    println!("{results}");
    Ok(())
}

/// Builds all programs in one go, so that the checks share one build.
fn build_for_windows() -> Result {
    shell::run(
        shell::cargo("build")
            .args(PROGRAMS)
            .args(["--target", WINDOWS]),
    )
}

/// Runs a `cargo build` for ARM, and gives its folder. It is a release build, since ARM is emulated and slow.
fn build_for_arm(cargo: &mut Command) -> Result<PathBuf> {
    cargo.env(
        "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER",
        "aarch64-linux-gnu-gcc",
    );
    shell::run(cargo.args(["--target", ARM, "--release"]))?;
    Ok(shell::target_folder().join(ARM).join("release"))
}

fn emulate_arm(program: &Path) -> Command {
    let mut command = Command::new("qemu-aarch64");
    command.args(["-L", "/usr/aarch64-linux-gnu"]).arg(program);
    command
}

/// Runs the folder `web` of the working directory, with no window.
fn run_web_build() -> Command {
    let mut command = Command::new("node");
    command
        .arg(shell::root().join("tests/platforms/node.mjs"))
        .arg("web");
    command
}

/// Installs the DLL, and builds a C game by hand and a C++ one with CMake.
fn c_library(bench: &Bench) -> Result {
    let folder = bench.fresh("c")?;
    let sdk = folder.join("sdk");
    let words = ["--for", "windows", "--debug", "--prefix"].map(Into::into);
    install_c::run(&[&words[..], &[sdk.clone().into()]].concat(), false)?;
    let script = r#"
        x86_64-w64-mingw32-gcc -Wall -Werror "$TESTS/arena.c" -Isdk/include -Lsdk/lib -lsafi -o sdk/bin/arena.exe
        cmake -S "$TESTS/cmake" -B build -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++ \
            -DCMAKE_PREFIX_PATH="$PWD/sdk" -DCMAKE_EXE_LINKER_FLAGS=-static
        cmake --build build
        cp build/game_safi.exe sdk/bin"#;
    let tests = shell::root().join("crates/safi-c/tests");
    shell::run(
        Command::new("sh")
            .args(["-ec", script])
            .env("TESTS", tests)
            .current_dir(&folder),
    )?;
    shell::run(&mut bench.wine.command(&sdk.join("bin/game_safi.exe")))?;
    let arena = |words: &str| {
        let mut command = bench.wine.command(&sdk.join("bin/arena.exe"));
        shell::output(
            command
                .arg("--headless")
                .args(words.split(' '))
                .current_dir(&folder),
        )
    };
    arena("--frames 100 --save-game slot")?;
    let (whole, rest) = (
        arena("--frames 200")?,
        arena("--frames 100 --load-game slot")?,
    );
    match whole == rest && whole.contains("30 rounds") {
        true => Ok(()),
        false => Err(format!("the C game's save goes on otherwise:\n{whole}{rest}").into()),
    }
}
