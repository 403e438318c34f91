//! The viewer's scene, headless.

use safi::glam::Vec3;
use safi::prelude::*;

use crate::support::{Sandbox, cube_position, entity, triangle};

#[test]
fn the_cube_hangs_until_f1_and_then_falls_under_gravity() {
    let sandbox = Sandbox::new();
    let waiting = sandbox.state("view --frames 30");
    assert_eq!(waiting["mode"], "edit");
    assert_eq!(cube_position(&waiting).y, 4.0);

    let falling = sandbox.state("view --frames 40 --key F1@11");
    assert_eq!(falling["mode"], "play");
    assert_eq!(falling["time"]["fixed_steps"], 30);
    let fallen = 4.0 - cube_position(&falling).y;
    assert!((fallen - 9.81 * 0.5 * 0.5 / 2.0).abs() < 0.05, "{fallen}");

    let landed = cube_position(&sandbox.state("--play --frames 400"));
    assert!(landed.y > 0.0 && landed.y < 0.6, "{landed}");
}

#[test]
fn thirty_steps_give_the_same_bits_at_any_rate_and_across_a_freeze() {
    let sandbox = Sandbox::new();
    let runs = [
        "--frames 30",
        "--fps 30 --frames 15",
        "--fps 144 --frames 72",
        "--fps 59.94 --frames 30",
        "--frames 50 --key F1@11 --key F1@31",
        "--frames 50 --key F7@11 --key F7@31",
        "--frames 60 --key F8@21 --key F1@31",
    ];
    let bits = runs.map(|words| {
        let state = sandbox.state(&format!("--play {words}"));
        assert_eq!(state["time"]["fixed_steps"], 30, "{words}");
        cube_position(&state).to_array().map(f32::to_bits)
    });
    assert_eq!(bits, [bits[0]; 7]);
}

#[test]
fn a_model_of_any_size_and_place_stands_two_metres_tall_and_turns_only_in_play() {
    let sandbox = Sandbox::new();
    for placement in [
        r#""scale": [0.001, 0.002, 1],"#,
        r#""translation": [900, -70, 5], "scale": [30, 80, 1],"#,
    ] {
        let file = sandbox.write("a.gltf", triangle(placement));
        let app = safi::Viewer::new().file(file).app().unwrap();
        let mut viewer = app.mode(Mode::Edit).headless().unwrap();
        let bounds = |viewer: &mut Runner, frames| {
            viewer.step(frames).unwrap();
            let world = viewer.world();
            let model = world.entities().find(|&entity| world.has::<Model>(entity));
            safi::assets::bounds(world, model.unwrap()).unwrap()
        };
        let standing = bounds(&mut viewer, 30);
        assert!(standing.center().abs_diff_eq(Vec3::Y, 0.01), "{standing:?}");
        assert!((standing.size().y - 2.0).abs() < 0.01 && standing.size().z < 0.01);
        let turned = bounds(viewer.tap(Key::F1), 120);
        assert!(turned.center().abs_diff_eq(Vec3::Y, 0.01) && turned.size().z > 0.1);
    }
}

#[test]
fn a_model_with_no_extent_opens() {
    let sandbox = Sandbox::new();
    sandbox.write("point.gltf", triangle(r#""scale": [0, 0, 0],"#));
    sandbox.write("nothing.gltf", r#"{"asset": {"version": "2.0"}}"#);
    for file in ["point.gltf", "nothing.gltf"] {
        let state = sandbox.state(&format!("{file} --play --frames 2"));
        assert!(cube_position(&state).y < 4.0);
    }
}

#[test]
fn bare_leaves_out_the_ground_and_the_cube() {
    let sandbox = Sandbox::new();
    for (words, present) in [("--frames 1", true), ("--frames 1 --bare", false)] {
        let state = sandbox.state(words);
        for name in ["Ground", "Falling Cube"] {
            assert_eq!(entity(&state, name).is_some(), present);
        }
    }
}

#[test]
fn the_saved_scene_is_the_authored_one_and_opens_from_another_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("models/a.gltf", triangle(""));
    sandbox.write("levels/.keep", "");
    let played = sandbox.state("models/a.gltf --play --frames 30 --save levels/a.scene.json");
    assert_eq!(cube_position(&sandbox.json("levels/a.scene.json")).y, 4.0);

    let mut again =
        sandbox.safi("a.scene.json --headless --play --frames 30 --state ../again.json");
    let output = again.current_dir(sandbox.path("levels")).output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{output:?}"
    );
    assert_eq!(
        cube_position(&sandbox.json("again.json")),
        cube_position(&played)
    );
}
