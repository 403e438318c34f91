use egui::{Key, vec2};
use safi_core::ecs::{Component, Entity, Query};
use safi_core::{IntoSystems, Mode, Phase, Shape, Transform};
use safi_physics::Body;
use serde::{Deserialize, Serialize};

use crate::rig::{CTRL, Host, Rig};

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Spin {
    pub(crate) speed: f32,
    turns: u32,
}

fn spin(mut spinners: Query<&mut Spin>) {
    for spinner in &mut spinners {
        spinner.turns += 1;
    }
}

/// A selected cube 4 m up, with a speed of 5.
pub(crate) fn falling_cube() -> (Host, Entity) {
    let mut host = Host::new();
    host.engine.add_system(Phase::FixedUpdate, spin).unwrap();
    let spin = Spin {
        speed: 5.0,
        turns: 0,
    };
    let cube = host.spawn(
        "Cube",
        (
            Transform::at(0.0, 4.0, 0.0),
            Shape::cube(1.0),
            Body::dynamic(),
            spin,
        ),
    );
    host.editor.select([cube]);
    (host, cube)
}

fn playing() -> (Rig, Entity) {
    let (host, cube) = falling_cube();
    let mut rig = host.start();
    rig.click("Play or freeze");
    (rig, cube)
}

#[test]
fn the_toolbar_drives_the_mode_and_names_it() {
    let (host, cube) = falling_cube();
    let mut rig = host.start();
    rig.click("Time panel");
    assert!(rig.shows("Mode: Editing") && rig.shows("steps 0"));
    for (button, mode) in [
        ("Play or freeze", "Playing"),
        ("Play or freeze", "Frozen"),
        ("Play or freeze", "Playing"),
        ("Pause", "Paused"),
    ] {
        rig.click(button);
        assert!(rig.shows(&format!("Mode: {mode}")), "{mode}");
    }
    let steps = rig.host().engine.clock().steps();
    rig.click("Step");
    assert!(rig.shows(&format!("steps {}", steps + 1)));
    rig.click("Speed");
    rig.click("1/4×");
    assert_eq!(rig.host().engine.clock().scale(), 0.25);
    rig.click("Stop");
    assert!(rig.shows("Mode: Editing") && !rig.shows("Keep"));
    assert_eq!(rig.get::<Transform>(cube).position.y, 4.0);
}

#[test]
fn a_change_in_play_is_marked_offered_and_kept_as_one_undo() {
    let (mut rig, cube) = playing();
    rig.fill("Spin speed", "7");
    rig.fill("Body mass", "3");
    assert!(rig.shows("Changed during this run"));
    rig.click("Stop");
    assert!(rig.shows("Keep your changes?") && !rig.host().output.game_keyboard);
    let mass = rig.host().document.offer()[1].label.clone();
    rig.click(&mass);
    rig.click("Keep");
    assert_eq!(rig.get::<Spin>(cube).speed, 7.0);
    assert_eq!(rig.get::<Body>(cube).mass, Body::dynamic().mass);
    assert_eq!(rig.get::<Transform>(cube).position.y, 4.0);
    rig.press(CTRL, Key::Z);
    assert_eq!(rig.get::<Spin>(cube).speed, 5.0);
}

#[test]
fn a_moving_value_is_set_by_typing_and_not_by_looking() {
    let (mut rig, cube) = playing();
    rig.click("Transform position y");
    rig.0.run_steps(10);
    rig.key(Key::Enter);
    assert!(rig.host().document.run_changes().is_empty());
    rig.fill("Transform position y", "100");
    assert!(rig.get::<Transform>(cube).position.y > 95.0);
}

#[test]
fn the_scrub_bar_goes_back_and_play_goes_on_from_there() {
    let (mut rig, cube) = playing();
    rig.0.run_steps(40);
    let bar = rig.node("Scrub bar").rect();
    let tenth_step = bar.left_center() + vec2(8.0 + (bar.width() - 16.0) / 30.0, 0.0);
    rig.drag(bar.center(), tenth_step);
    while rig.host().timeline.seeking().is_some() {
        rig.0.step();
    }
    let turns = rig.get::<Spin>(cube).turns;
    assert!(
        (9..=11).contains(&turns) && rig.shows("Mode: Rewound"),
        "{turns}"
    );
    rig.click("One step back");
    assert_eq!(rig.get::<Spin>(cube).turns, turns - 1);
    rig.click("Play or freeze");
    assert!(rig.shows("Mode: Playing"));
    assert!((turns..turns + 10).contains(&rig.get::<Spin>(cube).turns));
}

#[test]
fn the_schedule_says_why_a_system_rests_and_switches_it() {
    let (host, cube) = falling_cube();
    let mut rig = host.start();
    rig.click("Schedule panel");
    rig.fill("Search systems", "spin");
    assert!(rig.shows("spin: runs only in Play"));
    rig.click("Run spin");
    rig.click("Play or freeze");
    assert!(rig.shows("spin: switched off") && rig.shows("ms, 1 step"));
    assert_eq!(rig.get::<Spin>(cube).turns, 0);
}

#[test]
fn a_fault_names_its_system_and_leaves_the_editor_usable() {
    let (mut host, cube) = falling_cube();
    let fail = || -> Result<(), &str> { Err("out of bananas") };
    host.engine
        .add_system(Phase::Game, fail.named("feed"))
        .unwrap();
    let mut rig = host.start();
    rig.click("Play or freeze");
    assert!(rig.shows("System feed failed") && rig.shows("out of bananas"));
    assert_eq!(rig.host().engine.mode(), Mode::Paused);
    rig.fill("Spin speed", "9");
    assert_eq!(rig.get::<Spin>(cube).speed, 9.0);
    rig.click("Play on");
    assert!(rig.shows("System feed failed"), "it fails again");
    rig.click("Stop");
    rig.click("Discard");
    assert!(!rig.shows("System feed failed"));
    rig.click("Log panel");
    assert!(rig.shows("system `feed` failed"));
}

#[test]
fn the_timeline_offers_the_future_that_a_branch_left() {
    use safi_core::Mode;
    use safi_scene::Seek;
    let mut rig = Host::new().start();
    rig.host().engine.set_mode(Mode::Play);
    rig.0.run_steps(60);
    let host = rig.host();
    let end = host.engine.clock().steps();
    host.timeline.seek(&mut host.engine, Seek::Step(6)).unwrap();
    host.timeline.branch().unwrap();
    host.engine.set_mode(Mode::Paused);
    rig.settle();
    rig.click("1 other future");
    rig.click(&format!("Return to 0.10 s – {:.2} s", end as f64 / 60.0));
    assert_eq!(rig.host().engine.clock().steps(), end);
}

#[test]
fn safis_own_bookkeeping_has_no_switch() {
    let mut rig = Host::new().start();
    rig.click("Schedule panel");
    for (system, has_switch) in [
        ("scene: mark the run", false),
        ("load_models_for_step", false),
        ("animate", true),
    ] {
        rig.fill("Search systems", system);
        assert!(rig.shows(&format!("{system}: ")), "{system}");
        assert_eq!(rig.shows(&format!("Run {system}")), has_switch, "{system}");
    }
}
