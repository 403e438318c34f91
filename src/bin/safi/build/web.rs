//! A folder for any static web host: the page, the game as WebAssembly, and its assets.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use safi::Result;
use safi::serde_json::{Value, json};

use super::assets::Asset;
use super::cargo::{Missing, Package, build_command, cargo, executable_of, output_of};
use super::{Options, failure, read, write};

const TARGET: &str = "wasm32-unknown-unknown";
/// The list of files, by which a folder is known as one that this command has made.
const LIST: &str = "game.json";

macro_rules! file {
    ($name:literal) => {
        ($name, include_str!(concat!("../../../../web/", $name)))
    };
}

const PAGE: [(&str, &str); 4] = [
    file!("index.html"),
    file!("page.js"),
    file!("files.js"),
    file!("link.js"),
];

/// Players wait for every byte.
const PROFILE: [&str; 6] = [
    "inherits='release'",
    "opt-level='s'",
    "lto=true",
    "codegen-units=1",
    "panic='abort'",
    // wasm-bindgen needs the sections that stripping more would take.
    "strip='debuginfo'",
];

pub(super) fn build(
    package: &Package,
    options: &Options,
    assets: &[Asset],
    out: &Path,
) -> Result<PathBuf> {
    let (work, folder) = (package.target_folder.join("safi-web"), out.join("web"));
    let old = made_before(&folder)?;
    let module = executable_of(&mut compile_command(options, &work)?)?;
    let name = module.file_stem().unwrap_or_default().to_string_lossy();
    let bindgen = build_bindgen(&work)?;

    for name in old
        .iter()
        .filter(|name| !assets.iter().any(|asset| asset.name == **name))
    {
        _ = std::fs::remove_file(folder.join(name));
    }
    let list = |files, module_bytes| {
        let list = json!({"name": name, "moduleBytes": module_bytes, "files": files});
        write(&folder.join(LIST), list.to_string())
    };
    // First, so that a build which fails below leaves a folder that the next may use.
    list(Vec::new(), 0)?;
    output_of(
        Command::new(bindgen)
            .arg(&module)
            .arg(&folder)
            .args(options.debug.then_some("debug")),
    )?;
    let mut files = Vec::new();
    for asset in assets {
        let bytes = read(&asset.file)?;
        files.push(json!({"path": asset.name, "bytes": bytes.len()}));
        write(&folder.join(&asset.name), bytes)?;
    }
    for (name, text) in PAGE {
        write(&folder.join(name), text)?;
    }
    list(files, read(&folder.join("game_bg.wasm"))?.len()).map(|()| folder)
}

/// The assets that the last build has put in a folder. A folder with another page in it is refused.
fn made_before(folder: &Path) -> Result<Vec<String>> {
    let list = std::fs::read_to_string(folder.join(LIST)).unwrap_or_default();
    let list = list.parse::<Value>().unwrap_or_default();
    let is_taken = ["index.html", LIST]
        .iter()
        .any(|name| folder.join(name).exists());
    if is_taken && list["moduleBytes"].is_null() {
        return Err(failure(format!(
            "{} holds another page; move it, or choose another --out",
            folder.display()
        )));
    }
    let paths = list["files"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|file| file["path"].as_str());
    let is_asset = |path: &&str| {
        path.starts_with("assets/") && !path.split(['/', '\\']).any(|part| part == "..")
    };
    Ok(paths.filter(is_asset).map(str::to_owned).collect())
}

/// The folders of wasi-libc's headers and of its `libc.a`, as Debian or the WASI SDK has them.
fn find_libc() -> Option<[PathBuf; 2]> {
    let root = PathBuf::from(env::var_os("WASI_SYSROOT").unwrap_or("/usr".into()));
    let pairs = ["wasm32-wasip1", "wasm32-wasi"]
        .map(|name| ["include", "lib"].map(|part| root.join(part).join(name)));
    pairs
        .into_iter()
        .find(|[_, library]| library.join("libc.a").is_file())
}

/// flecs is C, so it is compiled as if for WASI, and linked with the pure part of its C library.
fn compile_command(options: &Options, work: &Path) -> Result<Command> {
    let (mut missing, libc) = (Missing::default(), find_libc());
    missing.check_target(TARGET)?;
    missing.check_program("clang", "clang");
    missing.check_program("llvm-ar", "llvm");
    if libc.is_none() {
        missing.note(
            "wasi-libc",
            "sudo apt install wasi-libc, or set WASI_SYSROOT",
        );
    }
    missing.refuse()?;
    let [headers, library] = libc.unwrap_or_default();
    let (name, text) = file!("pthread.h");
    write(&work.join("include").join(name), text)?;

    let mut command = build_command(options, Some(TARGET), "web");
    for setting in PROFILE {
        command.arg(format!("--config=profile.web.{setting}"));
    }
    let own = env::var("RUSTFLAGS").unwrap_or_default();
    let mut flags: Vec<_> = own.split_whitespace().map(str::to_owned).collect();
    flags.extend([
        // flecs's bindings name a type that the libc crate has only for WASI.
        "--cfg=target_env=\"wasi\"".to_owned(),
        "-Aexplicit_builtin_cfgs_in_flags".to_owned(),
        format!("-Lnative={}", library.display()),
        // As much as a main thread has on Linux.
        format!("-Clink-arg=-zstack-size={}", 8 << 20),
    ]);
    // With this name defined, flecs assumes POSIX and leaves out its stack traces.
    let c_flags = "--target=wasm32-wasi -D__COSMOCC__ -w";
    command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    command.envs(
        [("CC", "clang"), ("AR", "llvm-ar")].map(|(name, tool)| (format!("{name}_{TARGET}"), tool)),
    );
    let quoted = [work.join("include"), headers].map(|folder| {
        format!(
            " -I '{}'",
            folder.display().to_string().replace('\'', r"'\''")
        )
    });
    command.env(
        format!("CFLAGS_{TARGET}"),
        c_flags.to_owned() + &quoted.concat(),
    );
    command.env("CC_SHELL_ESCAPED_FLAGS", "1");
    Ok(command)
}

/// wasm-bindgen's program must be of just the version that the game uses, so it is built here.
fn build_bindgen(work: &Path) -> Result<PathBuf> {
    let id = output_of(cargo("pkgid").arg("wasm-bindgen"))?;
    let version = id.trim().rsplit('@').next().unwrap_or_default();
    let folder = work.join("bindgen");
    write(
        &folder.join("Cargo.toml"),
        file!("bindgen/Cargo.toml.in")
            .1
            .replace("{version}", version),
    )?;
    write(&folder.join("src/main.rs"), file!("bindgen/main.rs").1)?;
    let mut command = cargo("build");
    command.args([
        "--message-format=json-render-diagnostics",
        "--target-dir=target",
    ]);
    executable_of(command.current_dir(folder))
}

#[cfg(test)]
mod tests {
    use std::fs;

    #[test]
    fn only_the_last_builds_assets_are_ever_removed() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, list) = (folder.path(), folder.path().join(super::LIST));
        fs::write(folder.join("CNAME"), "").unwrap();
        assert!(super::made_before(folder).unwrap().is_empty());

        fs::write(&list, r#"{"files": [{"path": "assets/a"}]}"#).unwrap();
        let refusal = super::made_before(folder).unwrap_err().to_string();
        assert!(refusal.contains("holds another page"), "{refusal}");

        let files = r#"[{"path": "assets/a"}, {"path": "CNAME"}, {"path": "assets/../CNAME"}]"#;
        fs::write(&list, format!(r#"{{"moduleBytes": 1, "files": {files}}}"#)).unwrap();
        assert_eq!(super::made_before(folder).unwrap(), ["assets/a"]);
    }
}
