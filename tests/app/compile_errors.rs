//! What rustc says about a mistake in a system's parameters.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use crate::support::{Sandbox, text};

/// The ways to add a system, which stands at `{}`.
const PLACES: [&str; 6] = [
    "{}",
    "(fine, {})",
    "(fine, {}).chain()",
    "(({}, fine).chain(), fine).chain().in_set(\"all\")",
    "{}.after(fine)",
    "fine.before({})",
];

/// rustc's errors for a program with one system, added in one of those ways.
fn check(library: &Path, parameters: &str, place: &str) -> String {
    let sandbox = Sandbox::new();
    let program = format!(
        "use safi::prelude::*;
        #[derive(Component, Clone)] struct Score;
        struct Lives;
        fn fine(_: &mut World) {{}}
        fn system({parameters}) {{}}
        fn main() {{ _ = App::new().add_system(Phase::Game, {}); }}",
        place.replace("{}", "system")
    );
    let output = sandbox
        .command(Path::new(env!("CARGO")).with_file_name("rustc"))
        .args(["--edition=2024", "--emit=metadata", "-Awarnings", "-L"])
        .arg(library.parent().unwrap())
        .arg(format!("--extern=safi={}", library.display()))
        .arg(sandbox.write("main.rs", program))
        // The derive would look for its crate among Safi's own dependencies.
        .env_remove("CARGO_MANIFEST_DIR")
        .output()
        .unwrap();
    text(&output.stderr).replace("safi::prelude::", "")
}

/// The newest build of `safi` beside this test with which a correct program compiles.
static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let files = fs::read_dir(env::current_exe().unwrap().parent().unwrap()).unwrap();
    let mut builds: Vec<_> = files
        .map(|file| file.unwrap().path())
        .filter(|path| {
            let name = path.file_name().unwrap().to_string_lossy();
            name.starts_with("libsafi-") && name.ends_with(".rlib")
        })
        .collect();
    builds.sort_by_key(|path| path.metadata().unwrap().modified().unwrap());
    let works = |path: &PathBuf| check(path, "_: Dt", "{}").is_empty();
    builds.into_iter().rfind(works).expect("`safi` is built")
});

#[track_caller]
fn assert_explained(parameters: &str, headline: &str, cure: &str) {
    for place in PLACES {
        let errors = check(&LIBRARY, parameters, place);
        let mut headlines = errors.lines().filter(|line| line.starts_with("error["));
        assert!(
            errors.contains(cure) && headlines.all(|line| line.contains(headline)),
            "as {place}:\n{errors}"
        );
    }
}

#[test]
fn correct_parameters_compile_in_every_place() {
    let twelve = "_: &Score, _: Input, _: Hierarchy, _: (Dt, Dt), ".repeat(3);
    for place in PLACES {
        assert_eq!(check(&LIBRARY, &twelve, place), "");
    }
}

#[test]
fn a_singleton_without_the_derive() {
    assert_explained(
        "_: &mut Lives",
        "`&mut Lives` cannot be a system parameter",
        "needs `#[derive(Component, Clone)]`",
    );
}

#[test]
fn a_queried_type_without_the_derive() {
    let errors = check(&LIBRARY, "_: Query<&Lives>", "(fine, {}).chain()");
    assert!(
        errors.starts_with("error[E0277]: `Lives` is not a component")
            && errors.contains("add `#[derive(Component, Clone)]` to `Lives`"),
        "{errors}"
    );
}

#[test]
fn a_singleton_by_value() {
    assert_explained(
        "_: Dt, _: Score",
        "`Score` cannot be a system parameter",
        "take a singleton by reference",
    );
}

#[test]
fn input_by_reference() {
    assert_explained(
        "_: &Input, _: &Score",
        "`&Input<'_>` cannot be a system parameter",
        "by value, without `&`",
    );
}

#[test]
fn the_world_with_other_parameters() {
    assert_explained(
        "_: &mut World, _: Dt",
        "`&mut World` cannot be a system parameter",
        "as the system's only parameter",
    );
}

#[test]
fn too_many_parameters() {
    assert_explained(
        &"_: Dt, ".repeat(13),
        "a system has too many parameters",
        "group some in a tuple",
    );
}
