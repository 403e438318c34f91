//! Scene files at the command line.

use serde_json::json;

use crate::support::{Sandbox, text};

#[test]
fn a_saved_scene_saves_as_the_same_bytes() {
    let sandbox = Sandbox::new();
    sandbox.run("--headless --frames 1 --save one.scene.json");
    sandbox.run("one.scene.json --headless --play --frames 20 --save two.scene.json");
    let [one, two] =
        ["one", "two"].map(|name| std::fs::read(sandbox.path(&format!("{name}.scene.json"))));
    assert_eq!(text(&one.unwrap()), text(&two.unwrap()));
}

#[test]
fn saving_in_the_middle_of_a_run_does_not_disturb_physics() {
    let sandbox = Sandbox::new();
    let checksums = [false, true].map(|save| {
        let mut game = safi::Viewer::new().app().unwrap().headless().unwrap();
        for _ in 0..15 {
            game.step(8).unwrap();
            if save {
                safi::scene::save_scene(game.engine_mut(), sandbox.path("a.scene.json")).unwrap();
            }
        }
        game.engine().checksum()
    });
    assert_eq!(checksums[0], checksums[1]);
}

#[test]
fn saving_warns_once_of_what_is_unknown_and_of_lost_comments() {
    let sandbox = Sandbox::new();
    let scene = r#"{"version": 1, "entities": [ // The boss.
        {"id": "a", "components": {"Boss": {"lives": 3}}}, {"id": "b", "components": {"Boss": {}}}]}"#;
    sandbox.write("a.scene.json", scene);
    let output = sandbox
        .safi("a.scene.json --headless --frames 1 --save a.scene.json")
        .output();
    let errors = text(&output.unwrap().stderr);
    let warnings: Vec<_> = errors.lines().collect();
    assert!(
        matches!(warnings[..], [a, b] if a.ends_with(": Boss") && b.contains("comments")),
        "{errors}"
    );
    assert_eq!(
        sandbox.json("a.scene.json")["entities"][0]["components"]["Boss"]["lives"],
        3
    );
}

#[test]
fn merge_replaces_ours_and_fails_if_the_sides_disagree() {
    let sandbox = Sandbox::new();
    let write = |file: &str, entities| {
        sandbox.write(
            file,
            json!({"version": 1, "entities": entities}).to_string(),
        )
    };
    sandbox.write("base", "");
    write("ours", json!([{"id": "a", "name": "Ours"}]));
    write("theirs", json!([{"id": "b"}]));
    sandbox.run("merge base ours theirs");
    assert_eq!(
        sandbox.json("ours")["entities"].as_array().unwrap().len(),
        2
    );

    write("theirs", json!([{"id": "a", "name": "Theirs"}]));
    let output = sandbox.safi("merge base ours theirs").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(text(&output.stderr).contains("/entities/a/name: kept our \"Ours\""));
}
