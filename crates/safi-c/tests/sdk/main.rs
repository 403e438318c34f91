//! Installs the SDK outside the checkout, and builds and runs C and C++ programs against it.

#![cfg(target_os = "linux")]

mod agreement;
mod saves;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

struct Sdk(TempDir);

impl Sdk {
    fn install() -> Self {
        let sdk = Self(TempDir::new().unwrap());
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(Path::new(PACKAGE).join("../.."));
        cargo.args(["xtask", "install-c", "--debug", "--yes", "--prefix"]);
        succeed(cargo.arg(sdk.path("first")));
        // Nothing in it may depend on where it was installed.
        fs::rename(sdk.path("first"), sdk.path("sdk")).unwrap();
        sdk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs a shell command as a user would, and gives what it printed.
    fn shell(&self, command: &str) -> String {
        let mut shell = Command::new("sh");
        shell.args(["-ec", command]).current_dir(self.0.path());
        shell
            .env("PKG_CONFIG_PATH", self.path("sdk/lib/pkgconfig"))
            .env("PACKAGE", PACKAGE);
        succeed(
            shell
                .env("STRICT", "-Wall -Wextra -Werror")
                .env_remove("LD_LIBRARY_PATH"),
        )
    }

    fn state(&self, name: &str) -> Value {
        serde_json::from_str(&fs::read_to_string(self.path(name)).unwrap()).unwrap()
    }
}

fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(
        output.status.success(),
        "{command:?}: {}\n{printed}",
        output.status
    );
    printed
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// One test, because installing takes longer than all the checks.
#[test]
fn the_installed_sdk_works() {
    let sdk = &Sdk::install();
    let checks = [
        headers_stand_alone,
        agreement::headers_match_the_library,
        the_c_tests_pass,
        cmake_links_cpp_both_ways,
        the_viewer_runs,
        the_released_example_builds_and_replays,
        draw_systems_reach_the_picture,
        flecs_asserts_are_on,
        saves::saves_outlast_the_process_and_the_build,
    ];
    std::thread::scope(|scope| {
        checks
            .into_iter()
            .for_each(|check| _ = scope.spawn(move || check(sdk)))
    });
}

fn headers_stand_alone(sdk: &Sdk) {
    for header in files(&sdk.path("sdk/include/safi")) {
        let header = header.display();
        let flags = "$STRICT -fsyntax-only $(pkg-config --cflags safi)";
        sdk.shell(&format!(
            "echo '#include \"{header}\"' | cc -std=c99 -pedantic {flags} -x c -
             echo '#include \"{header}\"' | c++ -DFLECS_NO_CPP {flags} -x c++ -"
        ));
    }
}

fn the_c_tests_pass(sdk: &Sdk) {
    let printed = sdk.shell(
        r#"mkdir objects; cd objects; cc -std=c99 -g $STRICT -c "$PACKAGE"/tests/c/*.c $(pkg-config --cflags safi); cd ..
        cc objects/*.o $(pkg-config --libs safi) -o shared
        cc objects/*.o $(pkg-config --static --libs safi | sed s/-lsafi/-l:libsafi.a/) -o static
        if ldd static | grep libsafi; then exit 1; fi
        ./shared
        ./static history
        valgrind --quiet --error-exitcode=1 --leak-check=full ./shared history_stop
        valgrind --quiet --error-exitcode=1 --leak-check=full --errors-for-leak-kinds=definite ./shared game_systems
        valgrind --quiet --error-exitcode=1 --leak-check=full --errors-for-leak-kinds=definite ./shared saves_come"#,
    );
    assert!(
        printed.contains("system `Stranded` will never run"),
        "{printed}"
    );
}

fn cmake_links_cpp_both_ways(sdk: &Sdk) {
    sdk.shell(
        r#"cmake -S "$PACKAGE/tests/cmake" -B build -DCMAKE_PREFIX_PATH="$PWD/sdk"
        cmake --build build
        build/game_safi
        build/game_static"#,
    );
}

fn the_viewer_runs(sdk: &Sdk) {
    let schedule = sdk.shell(
        r#"cc $STRICT "$PACKAGE/../../examples/c/gltf_viewer.c" $(pkg-config --cflags --libs safi) -o viewer
        ./viewer --headless --frames 120 --state edit.json
        ./viewer --headless --frames 120 --key F1@1 --state play.json
        ./viewer --headless --frames 90 --play --key Space@50 --key Left@9 --record run.rec --state live.json
        ./viewer --headless --replay run.rec --state replayed.json
        ./viewer --headless --frames 20 --play --check-determinism
        cmp live.json replayed.json
        ./viewer missing.glb --headless 2>/dev/null || test $? = 1
        ./viewer --schedule"#,
    );
    assert!(
        schedule.contains("Kick") && schedule.contains("physics"),
        "{schedule}"
    );
    let height = |state: &str| {
        let state = sdk.state(state);
        let cube = state["entities"]
            .as_array()
            .unwrap()
            .iter()
            .find(|entity| entity["name"] == "Falling Cube");
        cube.unwrap()["components"]["Transform"]["position"][1]
            .as_f64()
            .unwrap()
    };
    assert_eq!(height("edit.json"), 4.0);
    assert!((height("play.json") - 0.3).abs() < 0.02);
}

fn the_released_example_builds_and_replays(sdk: &Sdk) {
    sdk.shell(
        r#"cp -r "$PACKAGE/../../tests/app/release/0.1.0" released; cd released
        cc $STRICT gltf_viewer.c $(pkg-config --cflags --libs safi) -o viewer"#,
    );
    // The recording gives the same bits only on the kind of machine that made it.
    if cfg!(target_arch = "x86_64") {
        let printed =
            sdk.shell("cd released; ./viewer assets/pyramid.gltf --headless --replay c.rec");
        // The cube lands then, and that release rounded its rotation in x86's own way.
        assert!(
            printed.contains("differs at frame 57,") && printed.contains("all 90 frames"),
            "{printed}"
        );
    }
}

fn draw_systems_reach_the_picture(sdk: &Sdk) {
    sdk.shell(r#"cc $STRICT "$PACKAGE/tests/picture.c" $(pkg-config --cflags --libs safi) -o picture; ./picture"#);
    let picture = image::open(sdk.path("picture.png")).unwrap().into_rgb8();
    let dominant = |(x, y)| {
        let color = picture.get_pixel(x, y).0;
        (0..3).find(|&channel| {
            color
                .iter()
                .filter(|&&other| color[channel].saturating_sub(other) > 60)
                .count()
                == 2
        })
    };
    assert_eq!(
        [(16, 16), (48, 16), (16, 48), (48, 48)].map(dominant),
        [Some(0), Some(1), Some(2), None]
    );
}

fn flecs_asserts_are_on(sdk: &Sdk) {
    let program = "#include <safi/safi.h>
        int main(void) { ecs_world_t *world = safi_ecs_create(); ecs_add(world, 999999, SafiTransform); }";
    fs::write(sdk.path("dead.c"), program).unwrap();
    let printed = sdk.shell("cc -DNDEBUG $STRICT dead.c $(pkg-config --cflags --libs safi) -o dead; ulimit -c 0; ! ./dead");
    assert!(
        printed.contains("assert") || printed.contains("abort"),
        "{printed}"
    );
}
