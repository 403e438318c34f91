//! `cargo xtask install-c`: the headers and libraries that a C or C++ game builds against.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Result, packages, shell};

/// Structs, flecs's among them, may grow with any release, so a game loads only the one that it was
/// compiled against.
const SONAME: &str = concat!("libsafi.so.", env!("CARGO_PKG_VERSION"));
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What Rust's standard library links to.
const SYSTEM_LIBRARIES: &[&str] = &["pthread", "m", "dl"];

/// How the names that the libraries export begin: Safi's own, and all of flecs's.
const EXPORTED: &[&str] = &[
    "safi_", "Safi", "ecs_", "Ecs", "ECS_", "flecs_", "Flecs", "FLECS_",
];

struct Options {
    prefix: PathBuf,
    debug: bool,
}

/// What Cargo has built.
struct Build {
    archive: PathBuf,
    flecs_folder: PathBuf,
    flecs_features: Vec<String>,
    /// Each as `-lNAME`.
    libraries: Vec<String>,
}

pub(crate) fn run(arguments: &[OsString], ask: bool) -> Result {
    let Options { prefix, debug } = options(arguments)?;
    if !cfg!(target_os = "linux") {
        return Err("the C libraries can only be installed on Linux".into());
    }
    // Checked first, because the build takes minutes.
    let lib = prefix.join("lib");
    for folder in [&lib, &prefix.join("include")] {
        fs::create_dir_all(folder).map_err(about(folder))?;
    }
    packages::ensure(&[packages::BUILD], ask)?;
    let build = build(debug)?;

    let package = shell::root().join("crates/safi-c");
    copy_folder(&package.join("include"), &prefix.join("include"))?;
    write(&prefix.join("include/flecs.h"), &flecs_header(&build)?)?;
    link(&build, &lib)?;
    for (template, folder) in [
        ("safi.pc", "pkgconfig"),
        ("safi-config.cmake", "cmake/safi"),
        ("safi-config-version.cmake", "cmake/safi"),
    ] {
        let text = read(&package.join("package").join(template))?
            .replace("@VERSION@", VERSION)
            .replace("@LIBRARIES@", &build.libraries.join(" "));
        write(&lib.join(folder).join(template), &text)?;
    }
    eprintln!(
        "Installed Safi {VERSION} in {}. To build a game:\n",
        prefix.display()
    );
    eprintln!(
        "  export PKG_CONFIG_PATH={}",
        lib.join("pkgconfig").display()
    );
    eprintln!("  cc game.c $(pkg-config --cflags --libs safi)");
    Ok(())
}

fn options(arguments: &[OsString]) -> Result<Options> {
    let (mut prefix, mut debug) = (None, false);
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy();
        match (&*text, text.strip_prefix("--prefix=")) {
            ("--debug", _) => debug = true,
            ("--prefix", _) => prefix = arguments.next().map(PathBuf::from),
            (_, Some(folder)) => prefix = Some(folder.into()),
            _ => {
                return Err(
                    format!("install-c takes --prefix DIR and --debug, not `{text}`").into(),
                );
            }
        }
    }
    let prefix = prefix.filter(|prefix| !prefix.as_os_str().is_empty());
    let prefix = std::path::absolute(prefix.ok_or("install-c needs --prefix DIR")?)?;
    Ok(Options { prefix, debug })
}

fn build(debug: bool) -> Result<Build> {
    let mut cargo = shell::cargo("build");
    match debug {
        // Naming a test selects the features that `cargo test` does, so its build is reused.
        true => cargo.args(["--workspace", "--lib", "--test", "sdk"]),
        false => cargo.args(["--package", "safi-c", "--profile", "c-sdk"]),
    };
    cargo.arg("--message-format=json-render-diagnostics");
    let output = cargo.stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err("the library did not build".into());
    }
    let messages = String::from_utf8_lossy(&output.stdout);
    let all = |key| messages.lines().flat_map(move |line| strings(line, key));
    let archive = all("filenames").find(|file| file.ends_with("/libsafi_c.a"));
    let flecs = messages
        .lines()
        .find(|line| line.contains(r#""name":"flecs_ecs_sys""#));
    let (archive, flecs) = archive
        .zip(flecs)
        .ok_or("Cargo did not report the library")?;

    // Static ones are inside the archive already.
    let native = all("linked_libs").filter(|name| !name.starts_with("static"));
    let mut libraries: Vec<String> = native
        .chain(SYSTEM_LIBRARIES.iter().map(|&name| name.to_owned()))
        .map(|name| format!("-l{}", name.trim_start_matches("dylib=")))
        .collect();
    libraries.sort();
    libraries.dedup();
    Ok(Build {
        archive: archive.into(),
        flecs_folder: Path::new(&strings(flecs, "manifest_path").concat()).with_file_name("src"),
        flecs_features: strings(flecs, "features"),
        libraries,
    })
}

/// The string, or list of strings, under a key in one line of Cargo's JSON.
fn strings(line: &str, key: &str) -> Vec<String> {
    let mut found = Vec::new();
    let value = line
        .split_once(&format!("\"{key}\":"))
        .unwrap_or_default()
        .1;
    let mut characters = value.strip_prefix('[').unwrap_or(value).chars();
    while characters.next() == Some('"') {
        let mut text = String::new();
        while let Some(character) = characters.next().filter(|&character| character != '"') {
            text.extend(if character == '\\' {
                characters.next()
            } else {
                Some(character)
            });
        }
        found.push(text);
        if !value.starts_with('[') || characters.next() != Some(',') {
            break;
        }
    }
    found
}

/// flecs's header behind the settings that it was built with, which change its structs.
fn flecs_header(build: &Build) -> Result<String> {
    let addons = build
        .flecs_features
        .iter()
        .filter_map(|feature| match feature.as_str() {
            "flecs_base" => None,
            "flecs_safety_locks" => Some("FLECS_MUT_ALIAS_LOCKS".to_owned()),
            other => other.starts_with("flecs_").then(|| other.to_uppercase()),
        });
    let always = ["FLECS_CUSTOM_BUILD", "FLECS_CPP", "FLECS_DEBUG"].map(str::to_owned);
    let define = |name| format!("#ifndef {name}\n#define {name}\n#endif\n");
    let defines: String = always.into_iter().chain(addons).map(define).collect();
    let template = read(&shell::root().join("crates/safi-c/package/flecs.h"))?;
    let header = read(&build.flecs_folder.join("flecs.h"))?;
    Ok(template
        .replace("@DEFINES@", &defines)
        .replace("@HEADER@", &header))
}

/// Makes both libraries from one object that holds only what the exports reach. Rust's symbols are
/// local in it, so that a game can link other Rust libraries too.
fn link(build: &Build, lib: &Path) -> Result {
    let work = lib.join(format!(".safi-{}", std::process::id()));
    let linked = link_in(build, &work).and_then(|()| {
        // Renaming leaves a running game with the library that it has loaded.
        ["libsafi.a", SONAME, "libsafi.so"]
            .into_iter()
            .try_for_each(|name| fs::rename(work.join(name), lib.join(name)).map_err(about(lib)))
    });
    fs::remove_dir_all(&work).map_err(about(&work))?;
    linked
}

fn link_in(build: &Build, work: &Path) -> Result {
    fs::create_dir_all(work).map_err(about(work))?;
    let tool = |variable, default: &str| {
        let mut command = Command::new(std::env::var_os(variable).unwrap_or(default.into()));
        command.current_dir(work);
        command
    };
    let exports = exports(&build.archive)?;
    write(&work.join("exports"), &exports.join("\n"))?;
    let roots = exports.iter().map(|name| format!("--undefined={name}"));
    let mut linker = fast_linker().unwrap_or_else(|| Command::new("ld"));
    linker
        .current_dir(work)
        .args(["--relocatable", "--gc-sections", "--force-group-allocation"]);
    linker
        .arg("--script")
        .arg(shell::root().join("crates/safi-c/package/merge.ld"));
    shell::run(
        linker
            .args(["--strip-debug", "-o", "safi.o"])
            .args(roots)
            .arg(&build.archive),
    )?;
    shell::run(tool("OBJCOPY", "objcopy").args(["--keep-global-symbols=exports", "safi.o"]))?;
    shell::run(tool("AR", "ar").args(["rcs", "libsafi.a", "safi.o"]))?;
    // Threads that the library starts may outlive a `dlclose`.
    let flags =
        format!("-Wl,-soname,{SONAME},--no-undefined,--as-needed,-z,nodelete,-z,noexecstack");
    let shared = ["-shared", "-o", SONAME, "safi.o", &flags];
    shell::run(tool("CC", "cc").args(shared).args(&build.libraries))?;
    shell::run(tool("LN", "ln").args(["-s", SONAME, "libsafi.so"]))
}

/// The linker that comes with Rust, which does this ten times as fast as GNU's.
fn fast_linker() -> Option<Command> {
    let printed = Command::new("rustc")
        .args(["--print", "target-libdir"])
        .output()
        .ok()?
        .stdout;
    let path = Path::new(str::from_utf8(&printed).ok()?.trim()).with_file_name("bin/rust-lld");
    let mut linker = Command::new(&path);
    linker.args(["-flavor", "gnu"]);
    path.exists().then_some(linker)
}

/// The names to export, from the index at the start of the archive.
fn exports(archive: &Path) -> Result<Vec<String>> {
    let output = Command::new("readelf")
        .arg("--archive-index")
        .arg(archive)
        .output();
    let listing = output
        .map_err(|error| format!("cannot start readelf: {error}"))?
        .stdout;
    let listing = String::from_utf8_lossy(&listing);
    let names = listing.lines().filter_map(|line| line.strip_prefix('\t'));
    let exported = names.filter(|name| EXPORTED.iter().any(|start| name.starts_with(start)));
    Ok(exported.map(str::to_owned).collect())
}

fn about(path: &Path) -> impl Fn(std::io::Error) -> Box<dyn std::error::Error> {
    move |error| format!("{}: {error}", path.display()).into()
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).map_err(about(path))
}

fn write(path: &Path, text: &str) -> Result {
    fs::create_dir_all(path.parent().unwrap_or(path)).map_err(about(path))?;
    fs::write(path, text).map_err(about(path))
}

fn copy_folder(from: &Path, to: &Path) -> Result {
    for entry in fs::read_dir(from).map_err(about(from))? {
        let entry = entry.map_err(about(from))?;
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name()))?,
            false => write(&to.join(entry.file_name()), &read(&entry.path())?)?,
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn cargo_messages_give_their_strings() {
        let line = r#"{"path":"/a \"b\"","files":["x,]","y"],"none":[],"next":"z"}"#;
        assert_eq!(super::strings(line, "path"), [r#"/a "b""#]);
        assert_eq!(super::strings(line, "files"), ["x,]", "y"]);
        assert!(super::strings(line, "none").is_empty() && super::strings(line, "no").is_empty());
    }
}
