//! The `safi` program's command line, errors and exit codes.

use safi::assets::Image;

use crate::support::{Sandbox, assert_refused, text, triangle};

#[test]
fn a_wrong_command_line_exits_2_and_names_the_option() {
    let sandbox = Sandbox::new();
    let wrong = [
        "--fps 0",
        "--fps -60",
        "--fps nan",
        "--fps inf",
        "--max-fps 1e-300",
        "--frames 1.5",
        "--size 0x10",
        "--size 99999x10",
        "--size big",
        "--key F1",
        "--key F1@0",
        "--key Banana@3",
        "--screenshot a.jpg",
        "--state fox.glb",
        "--save Fox.GLTF",
        "--record level.scene.json",
        "--no-such-option",
    ];
    for words in wrong {
        let output = sandbox.safi(&format!("view {words}")).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{words}");
        assert!(
            text(&output.stderr).contains(words.split(' ').next().unwrap()),
            "{words}"
        );
    }
}

#[test]
fn a_bad_file_gets_one_line_before_any_window_is_tried() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.glb", "");
    sandbox.write("cut.gltf", &triangle("")[..100]);
    sandbox.write("cut.glb", b"glTF\x02\0\0\0\xff\0\0\0");
    sandbox.write("notes.txt", "not a model");
    sandbox.write("folder.gltf/inside", "");
    for file in [
        "missing.glb",
        "empty.glb",
        "cut.gltf",
        "cut.glb",
        "notes.txt",
        "folder.gltf",
    ] {
        for command in ["", "view", "info"] {
            assert_refused(&mut sandbox.safi(&format!("{command} {file}")), &[file]);
        }
    }
    sandbox.write("cut.scene.json", "{\"version\": 1,\n\"entities\": [");
    assert_refused(&mut sandbox.safi("cut.scene.json"), &["cut.scene.json:2"]);
}

#[cfg(target_os = "linux")]
#[test]
fn no_display_and_no_gpu_each_say_what_to_do() {
    let sandbox = Sandbox::new();
    assert_refused(&mut sandbox.safi("view"), &["no display", "--headless"]);
    let mut bare = sandbox.safi("view");
    assert_refused(bare.env_remove("XDG_RUNTIME_DIR"), &["no display"]);
    let mut gone = sandbox.safi("view");
    assert_refused(
        gone.env("WAYLAND_DISPLAY", "gone"),
        &["no display", "--headless"],
    );

    let without_gpu = |words| {
        let mut command = sandbox.safi(words);
        command.env("WGPU_BACKEND", "metal");
        command
    };
    let picture = "--headless --frames 1 --screenshot a.png";
    assert_refused(&mut without_gpu(picture), &["no usable GPU", "install"]);
    assert!(
        without_gpu("--headless --frames 1")
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_the_run() {
    let sandbox = Sandbox::new();
    for option in ["--state", "--save", "--trace", "--screenshot"] {
        // With no --frames, a run that started would never end.
        let run = |path| sandbox.safi(&format!("--headless {option} {path}"));
        assert_refused(&mut run("nowhere/out"), &["nowhere/out", "no folder"]);
        assert_refused(&mut run("."), &["folder"]);
    }
}

#[test]
fn errors_are_coloured_only_on_request_and_never_by_a_files_name() {
    let sandbox = Sandbox::new();
    let errors = |colour: &str| {
        let mut command = sandbox.safi("info \x1b[2Jgone.glb");
        text(
            &command
                .env("CLICOLOR_FORCE", colour)
                .output()
                .unwrap()
                .stderr,
        )
    };
    assert!(!errors("").contains('\x1b'));
    let coloured = errors("1");
    assert!(
        coloured.contains("\x1b[31m") && !coloured.contains("\x1b[2J"),
        "{coloured:?}"
    );
}

#[test]
fn info_describes_a_model_in_words_and_in_json() {
    let sandbox = Sandbox::new();
    sandbox.write("a.gltf", triangle(r#""scale": [2, 3, 1],"#));
    assert!(sandbox.run("info a.gltf").starts_with("triangles   1\n"));
    let json: serde_json::Value = serde_json::from_str(&sandbox.run("info a.gltf --json")).unwrap();
    assert_eq!(json["bounds"]["max"], serde_json::json!([2.0, 3.0, 0.0]));
    assert_eq!(
        [&json["triangles"], &json["animations"], &json["skins"]],
        [1, 0, 0]
    );
}

#[test]
fn the_version_and_completions_are_printed() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.run("--version"),
        format!("safi {}\n", env!("CARGO_PKG_VERSION"))
    );
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            sandbox
                .run(&format!("completions {shell}"))
                .contains("screenshot")
        );
    }
}

#[test]
fn every_option_is_in_the_manual() {
    let manual = include_str!("../../docs/command-line.md");
    let help = Sandbox::new().run("view --help");
    let words = help.split(|c: char| !c.is_ascii_lowercase() && c != '-');
    for option in words.filter(|word| word.starts_with("--")) {
        assert!(manual.contains(&format!("`{option}")), "{option}");
    }
}

#[test]
fn the_schedule_is_printed_with_no_display_and_the_trace_names_systems() {
    let sandbox = Sandbox::new();
    let schedule = sandbox.run("--schedule");
    assert!(
        schedule.find("physics").unwrap() < schedule.find("spin").unwrap(),
        "{schedule}"
    );
    sandbox.run("--headless --play --frames 3 --trace trace.json");
    let trace = sandbox.json("trace.json");
    let events = trace["traceEvents"].as_array().unwrap().iter();
    assert_eq!(events.filter(|event| event["name"] == "physics").count(), 3);
}

#[test]
fn a_headless_screenshot_has_the_size_asked_for_and_shows_the_last_frame() {
    let sandbox = Sandbox::new();
    let [early, late] = [1, 40].map(|frames| {
        sandbox.run(&format!(
            "--headless --play --frames {frames} --size 160x90 --screenshot a.png"
        ));
        let image = Image::load(sandbox.path("a.png")).unwrap();
        assert_eq!((image.width, image.height), (160, 90));
        image.encode_png().unwrap()
    });
    assert!(early != late);
}

#[cfg(target_os = "linux")]
#[test]
fn signals_end_a_run_cleanly_with_its_files() {
    let sandbox = Sandbox::new();
    for signal in ["-INT", "-TERM"] {
        let words = format!("--headless --play --state state{signal}.json");
        let mut run = sandbox.safi(&words).spawn().unwrap();
        let catches_signals = || {
            let status = std::fs::read_to_string(format!("/proc/{}/status", run.id())).unwrap();
            let mask = status
                .lines()
                .find_map(|line| line.strip_prefix("SigCgt:\t"));
            u64::from_str_radix(mask.unwrap(), 16).unwrap() & (1 << (15 - 1)) != 0
        };
        while !catches_signals() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        let kill = format!("kill {signal} {}", run.id());
        assert!(
            sandbox
                .command("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
        assert!(run.wait().unwrap().success());
        assert!(sandbox.json(&format!("state{signal}.json"))["checksum"].is_string());
    }
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let sandbox = Sandbox::new();
    sandbox.run("--headless --frames 2 --record run.rec --save level.json");
    let contents =
        || ["run.rec", "level.json"].map(|name| std::fs::read(sandbox.path(name)).unwrap());
    let before = contents();
    for (words, advice) in [
        (
            "--replay run.rec --state ./run.rec",
            "--state would overwrite the file of --replay",
        ),
        (
            "level.json --trace level.json",
            "--trace would overwrite the file of the scene",
        ),
        (
            "--record new --state new",
            "--state would overwrite the file of --record",
        ),
        ("run.rec", "play it with `--replay run.rec`"),
    ] {
        let output = sandbox
            .safi(&format!("{words} --headless --frames 1"))
            .output()
            .unwrap();
        let errors = text(&output.stderr);
        assert!(
            output.status.code() == Some(2) && errors.contains(advice),
            "{words}: {errors}"
        );
    }
    assert_eq!(contents(), before);
}
