//! `safi new`.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_refused, succeeded};

/// The package in a folder, as Cargo reads it.
fn package(sandbox: &Sandbox, folder: &str) -> Value {
    let mut cargo = sandbox.command(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]);
    let text = succeeded(cargo.current_dir(sandbox.path(folder)).output().unwrap());
    serde_json::from_str::<Value>(&text).unwrap()["packages"][0].take()
}

#[test]
fn a_new_game_is_the_tested_template_and_depends_on_this_checkout() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("new games/rover").contains("cargo run"));
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR"));
    for folder in ["src", "assets"] {
        for file in checkout.join("template").join(folder).read_dir().unwrap() {
            let file = file.unwrap();
            let made = sandbox
                .path("games/rover")
                .join(folder)
                .join(file.file_name());
            assert_eq!(
                std::fs::read(made).unwrap(),
                std::fs::read(file.path()).unwrap()
            );
        }
    }
    let package = package(&sandbox, "games/rover");
    assert_eq!(package["name"], "rover");
    assert_eq!(package["dependencies"][0]["path"], json!(checkout));
}

#[test]
fn any_folder_gives_a_name_that_cargo_takes() {
    let sandbox = Sandbox::new();
    for (folder, name) in [
        ("My \"Game\" 2", "my-game-2"),
        ("2048", "game-2048"),
        ("safi", "game-safi"),
        ("游戏", "game"),
        ("{origin}", "origin"),
    ] {
        succeeded(sandbox.safi("new").arg(folder).output().unwrap());
        assert_eq!(package(&sandbox, folder)["name"], name);
    }
}

#[test]
fn nothing_is_overwritten() {
    let sandbox = Sandbox::new();
    let notes = sandbox.write("old/README.md", "mine");
    assert_refused(&mut sandbox.safi("new old"), &["old", "not empty"]);
    assert_refused(&mut sandbox.safi("new old/README.md"), &["README.md"]);
    assert_eq!(std::fs::read_to_string(notes).unwrap(), "mine");

    sandbox.write("cloned/.git/HEAD", "ref: refs/heads/main");
    sandbox.run("new cloned");
}

#[test]
fn an_installed_safi_names_where_it_came_from() {
    let (version, commit) = (
        env!("CARGO_PKG_VERSION"),
        "0123456789abcdef0123456789abcdef01234567",
    );
    let built = Path::new(env!("CARGO_BIN_EXE_safi"));
    // On the same file system, so that the program need not be copied.
    let root = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let program = root.path().join("bin").join(built.file_name().unwrap());
    std::fs::create_dir(program.parent().unwrap()).unwrap();
    std::fs::hard_link(built, &program).unwrap();

    let dependency_from = |source: &str| {
        let notes = json!({"installs": {format!("safi {version} ({source})"): {"bins": ["safi"]}}});
        std::fs::write(root.path().join(".crates2.json"), notes.to_string()).unwrap();
        let sandbox = Sandbox::new();
        succeeded(
            sandbox
                .command(&program)
                .args(["new", "a"])
                .output()
                .unwrap(),
        );
        package(&sandbox, "a")["dependencies"][0].take()
    };
    let git = dependency_from(&format!("git+file:///srv/safi?branch=next#{commit}"));
    assert_eq!(git["source"], format!("git+file:///srv/safi?rev={commit}"));
    assert_eq!(
        dependency_from("registry+file:///srv/index")["req"],
        format!("={version}")
    );
}
