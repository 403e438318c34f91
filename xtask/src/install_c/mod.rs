//! `cargo xtask install-c`: the headers and libraries that a C or C++ game builds against.

mod linux;
mod windows;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::targets::{self, WINDOWS};
use crate::{Result, packages, shell};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// How the names that the libraries export begin: Safi's own, and all of flecs's.
const EXPORTED: &[&str] = &[
    "safi_", "Safi", "ecs_", "Ecs", "ECS_", "flecs_", "Flecs", "FLECS_",
];

fn is_exported(name: &str) -> bool {
    EXPORTED.iter().any(|start| name.starts_with(start))
}

struct Options {
    prefix: PathBuf,
    debug: bool,
    for_windows: bool,
}

/// What Cargo has built.
struct Build {
    archive: PathBuf,
    flecs_folder: PathBuf,
    flecs_features: Vec<String>,
    /// Each as `-lNAME`.
    libraries: Vec<String>,
    /// Where crates keep libraries of their own.
    folders: Vec<String>,
}

pub(crate) fn run(arguments: &[OsString], ask: bool) -> Result {
    let Options {
        prefix,
        debug,
        for_windows,
    } = options(arguments)?;
    if !cfg!(target_os = "linux") {
        return Err("the C libraries can only be installed on Linux".into());
    }
    // Checked first, because the build takes minutes.
    let lib = prefix.join("lib");
    for folder in [&lib, &prefix.join("include")] {
        fs::create_dir_all(folder).map_err(about(folder))?;
    }
    packages::ensure(
        &[if for_windows {
            packages::MINGW
        } else {
            packages::BUILD
        }],
        ask,
    )?;
    targets::ensure(for_windows.then_some(WINDOWS).as_slice(), ask)?;
    let build = build(debug, for_windows)?;

    let package = shell::root().join("crates/safi-c");
    copy_folder(&package.join("include"), &prefix.join("include"))?;
    write(&prefix.join("include/flecs.h"), &flecs_header(&build)?)?;
    match for_windows {
        true => windows::link(&build, &prefix)?,
        false => linux::link(&build, &lib)?,
    }
    for (template, folder) in [
        ("safi.pc", "pkgconfig"),
        ("safi-config.cmake", "cmake/safi"),
        ("safi-config-version.cmake", "cmake/safi"),
    ]
    .into_iter()
    .skip(for_windows.into())
    {
        let text = read(&package.join("package").join(template))?
            .replace("@VERSION@", VERSION)
            .replace("@LIBRARIES@", &build.libraries.join(" "));
        write(&lib.join(folder).join(template), &text)?;
    }
    eprintln!(
        "Installed Safi {VERSION} in {}. To build a game:\n",
        prefix.display()
    );
    if for_windows {
        let prefix = prefix.display();
        eprintln!("  x86_64-w64-mingw32-gcc game.c -I{prefix}/include -L{prefix}/lib -lsafi");
        eprintln!("\nShip bin/safi.dll beside it.");
        return Ok(());
    }
    eprintln!(
        "  export PKG_CONFIG_PATH={}",
        lib.join("pkgconfig").display()
    );
    eprintln!("  cc game.c $(pkg-config --cflags --libs safi)");
    Ok(())
}

fn options(arguments: &[OsString]) -> Result<Options> {
    let (mut prefix, mut debug, mut for_windows) = (None, false, false);
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy();
        match (&*text, text.strip_prefix("--prefix=")) {
            ("--debug", _) => debug = true,
            ("--for", _) => match arguments.next().and_then(|word| word.to_str()) {
                Some(word @ ("linux" | "windows")) => for_windows = word == "windows",
                _ => return Err("--for takes linux or windows".into()),
            },
            ("--prefix", _) => prefix = arguments.next().map(PathBuf::from),
            (_, Some(folder)) => prefix = Some(folder.into()),
            _ => {
                return Err(format!(
                    "install-c takes --prefix DIR, --for and --debug, not `{text}`"
                )
                .into());
            }
        }
    }
    let prefix = prefix.filter(|prefix| !prefix.as_os_str().is_empty());
    let prefix = std::path::absolute(prefix.ok_or("install-c needs --prefix DIR")?)?;
    Ok(Options {
        prefix,
        debug,
        for_windows,
    })
}

fn build(debug: bool, for_windows: bool) -> Result<Build> {
    let mut cargo = shell::cargo("build");
    cargo.args(for_windows.then(|| format!("--target={WINDOWS}")));
    match debug {
        // `cargo xtask platforms` builds that example, and so has these features.
        true if for_windows => cargo.args(["--lib", "--example", "torture"]),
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

    let system = if for_windows {
        windows::SYSTEM_LIBRARIES
    } else {
        linux::SYSTEM_LIBRARIES
    };
    // Static ones are inside the archive already.
    let native = all("linked_libs").filter(|name| !name.starts_with("static"));
    let mut libraries: Vec<String> = native
        .chain(system.iter().map(|&name| name.to_owned()))
        .map(|name| format!("-l{}", name.trim_start_matches("dylib=")))
        .collect();
    libraries.sort();
    libraries.dedup();
    Ok(Build {
        archive: archive.into(),
        flecs_folder: Path::new(&strings(flecs, "manifest_path").concat()).with_file_name("src"),
        flecs_features: strings(flecs, "features"),
        libraries,
        folders: all("linked_paths")
            .map(|path| path.trim_start_matches("native=").to_owned())
            .collect(),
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
