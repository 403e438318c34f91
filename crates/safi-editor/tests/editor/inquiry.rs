//! Asking the timeline questions from the panels.

use egui::{Key, Modifiers, PointerButton, vec2};
use safi_core::ecs::{Component, Entity, Query};
use safi_core::glam::{Vec2, Vec3};
use safi_core::{Clock, Phase, Transform};
use safi_editor::live::{Diagnostic, LiveStatus, Problem};
use safi_editor::{Level, Request};
use safi_scene::Seek;
use serde::{Deserialize, Serialize};

use crate::rig::{CTRL, Host, Rig};

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Rover {
    speed: f32,
    laps: u32,
}

fn drive(clock: &Clock, mut rovers: Query<(&mut Rover, &mut Transform)>) {
    for (rover, mut place) in &mut rovers {
        place.position.x += rover.speed / 60.0;
        rover.laps = clock.steps() as u32 / 50;
    }
}

/// Paused after 130 steps or so, with the rover selected.
fn paused() -> (Rig, Entity) {
    let mut host = Host::new();
    host.engine.add_system(Phase::FixedUpdate, drive).unwrap();
    let rover = host.spawn(
        "Buggy",
        (
            Rover {
                speed: 1.0,
                laps: 0,
            },
            Transform::IDENTITY,
        ),
    );
    host.editor.select([rover]);
    let mut rig = host.start();
    rig.click("Play or freeze");
    rig.0.run_steps(125);
    rig.click("Pause");
    (rig, rover)
}

fn right_click(rig: &mut Rig, label: &str) {
    let at = rig.at(label);
    rig.hover(at);
    rig.button(at, PointerButton::Secondary, true);
    rig.button(at, PointerButton::Secondary, false);
    rig.settle();
}

#[test]
fn a_right_click_on_a_field_goes_to_its_changes_and_names_the_writer() {
    let (mut rig, rover) = paused();
    right_click(&mut rig, "Rover laps");
    rig.click("Go to previous change");
    assert!(
        rig.shows("Buggy/Rover.laps changes in step 100")
            && rig.shows("By the system drive:  1  to  2")
    );
    rig.click("Previous match");
    assert_eq!(
        (rig.host().timeline.step(), rig.get::<Rover>(rover).laps),
        (50, 1)
    );

    rig.click("Whole step");
    rig.click("drive: 2 changes");
    rig.click("All systems");
    rig.click("Previous system");
    assert_eq!(rig.get::<Rover>(rover).laps, 0);
    rig.click("To the end of the frame");
    assert_eq!(rig.get::<Rover>(rover).laps, 1);
}

#[test]
fn a_break_waits_for_the_game_to_cross_a_value() {
    let (mut rig, _) = paused();
    right_click(&mut rig, "Transform position x");
    rig.click("Break when it");
    rig.fill("Value to cross", "2.99");
    rig.click("Search forward");
    assert!(rig.shows("The game will stop when Buggy/Transform.position crosses 2.99"));
    rig.click("Pause");
    rig.0.run_steps(90);
    assert_eq!(rig.host().timeline.step(), 180);
}

#[test]
fn a_graph_and_the_marks_cover_the_past_and_a_click_goes_there() {
    let (mut rig, _) = paused();
    right_click(&mut rig, "Rover laps");
    rig.click("Watch as a graph");
    assert!(rig.shows("Graph of Buggy/Rover.laps: 2"));
    rig.click("Stop watching Buggy/Rover.laps");
    assert!(rig.host().timeline.watches().is_empty());

    let logged_at = rig.host().timeline.step();
    rig.host().editor.log().push(Level::Error, "it broke");
    rig.click("Pause");
    rig.0.run_steps(40);
    rig.click("Marks");
    let lanes = rig.node("Lanes of marks").rect();
    let x = 8.0 + (lanes.width() - 16.0) * logged_at as f32 / 300.0;
    rig.click_at(lanes.left_bottom() + vec2(x, -5.0), Modifiers::NONE);
    assert_eq!(rig.host().timeline.step(), logged_at);
}

#[test]
fn a_drag_in_the_past_moves_the_new_path_as_it_goes_and_one_key_adopts_it() {
    let (mut rig, rover) = paused();
    let last = rig.host().timeline.step();
    rig.host().timeline.go_to(Seek::Step(60));
    rig.settle();
    let (field, mut ends) = (rig.at("Rover speed"), Vec::new());
    rig.pull(PointerButton::Primary, field, field + vec2(20.0, 0.0));
    for by in [30.0, 60.0] {
        rig.hover(field + vec2(by, 0.0));
        rig.settle();
        ends.push(
            rig.host().timeline.what_if().unwrap().ghosts()[0]
                .new
                .last()
                .unwrap()
                .position,
        );
    }
    rig.button(field + vec2(60.0, 0.0), PointerButton::Primary, false);
    assert!(
        ends[0].x > last as f32 / 60.0
            && ends[1].x > ends[0].x
            && rig.shows("The futures part at step 61")
    );
    rig.key(Key::F6);
    assert_eq!(
        (
            rig.host().timeline.step(),
            rig.get::<Transform>(rover).position
        ),
        (last, ends[1])
    );
    assert!(rig.host().document.run_changes()[0].label.contains("speed"));
}

#[test]
fn the_camera_turns_to_a_what_if_that_is_out_of_sight_and_comes_back() {
    let (mut rig, _) = paused();
    let eye = |rig: &mut Rig| rig.draw_list().camera.world_from_view.translation;
    rig.host().editor.look_at(Vec3::Z * 50.0, Vec3::Z * 60.0);
    rig.host().timeline.go_to(Seek::Step(60));
    rig.settle();
    let before = eye(&mut rig);
    rig.fill("Rover speed", "3");
    rig.0.run_steps(10);
    let lens = rig.draw_list().camera;
    let fork = lens.project(Vec3::X, Vec2::ONE).unwrap();
    assert_eq!(fork, fork.clamp(Vec2::ZERO, Vec2::ONE));
    rig.click("Close what if");
    assert_eq!(eye(&mut rig), before);
}

#[test]
fn the_profiler_gives_totals_and_a_click_on_a_frame_goes_there() {
    let (mut rig, _) = paused();
    rig.click("Schedule panel");
    rig.click("Slowest first");
    assert!(rig.shows("All systems: ") && rig.shows("Parts of the frame: systems"));
    let (graph, last) = (
        rig.node("Frame: 16.7 ms, 1 step").rect(),
        rig.host().timeline.step(),
    );
    rig.click_at(graph.right_center() - vec2(84.0, 0.0), Modifiers::NONE);
    assert!(
        (last - 45..last - 35).contains(&rig.host().timeline.step()) && rig.shows("Mode: Rewound")
    );
}

#[test]
fn a_compile_error_shows_with_its_place_and_a_live_game_can_be_restarted() {
    let mut rig = Host::new().start();
    rig.press(CTRL, Key::R);
    let diagnostics = vec![Diagnostic {
        place: Some("src/game.rs:7:3".into()),
        text: "expected `;`".into(),
    }];
    let problem = Some(Problem {
        title: "It does not compile".into(),
        advice: String::new(),
        diagnostics,
    });
    LiveStatus {
        problem,
        ..LiveStatus::default()
    }
    .show_in(&mut rig.host().editor);
    rig.settle();
    assert!(rig.shows("src/game.rs:7:3") && rig.host().requests.is_empty());
    rig.press(CTRL, Key::R);
    assert_eq!(rig.host().requests, [Request::Restart]);
}
