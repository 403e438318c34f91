//! Changing level, and levels beside one another.

use safi_core::ecs::{Component, World};
use safi_core::store::{AssetStore, poll_loads};
use safi_core::{Edit, EventReader, Frame, Mode, Name, Phase, Transform};
use safi_scene::{LevelEvent, Levels, SaveOptions, Scene, SceneEdit, SceneError, Seek, Timeline};

use crate::rig::*;

const FIELD: &str = r#"{"version": 2, "singletons": {"Spin": {"speed": 1}}, "entities": [
    {"id": "fan", "name": "Mill", "components": {"Spin": {}, "Transform": {"position": [3, 0, 0]}}},
    {"id": "hero", "name": "Hero", "parent": "fan", "components": {"safi.CarryOver": null, "Spin": {}, "Transform": {}}},
    {"id": "hat", "name": "Hat", "parent": "hero"},
    {"id": "dog", "name": "Dog", "components": {"Follow": {"target": "hero"}}}
]}"#;
const CAVE: &str = r#"{"version": 1, "entities": [
    {"id": "fan", "name": "Vent", "components": {"Spin": {}}},
    {"id": "hat", "name": "Rock", "components": {"Follow": {"target": "fan"}}}
]}"#;

#[derive(Component, Clone, Default)]
struct Heard(Vec<LevelEvent>);

fn game() -> (Project, Rig) {
    let project = Project::with(&[("field", FIELD), ("cave", CAVE), ("bad", "{")]);
    let mut rig = project.open("field");
    rig.engine.world_mut().init_singleton::<Heard>();
    let listen = |mut events: EventReader<LevelEvent>, heard: &mut Heard| {
        heard.0.extend(events.read().cloned())
    };
    rig.engine.add_system(Phase::OnUpdate, listen).unwrap();
    rig.engine
        .on_edit("level", |world: &mut World, order: &str| {
            let (verb, name) = order.split_once(' ').unwrap();
            let (mut levels, path) = (Levels::of(world), format!("{name}.scene.json"));
            match verb {
                "add" => levels.add(path),
                "remove" => levels.remove(path),
                _ => levels.change_to(path),
            }
            Ok(())
        });
    (project, rig)
}

fn order(text: &str) -> Edit {
    Edit::Custom {
        kind: "level".into(),
        data: text.into(),
    }
}

fn names(rig: &Rig) -> String {
    let mut names: Vec<_> = rig
        .engine
        .world()
        .read::<&Name>()
        .into_iter()
        .map(Name::as_str)
        .collect();
    names.sort_unstable();
    names.join(" ")
}

fn speed(rig: &Rig) -> f32 {
    rig.engine.world().singleton::<Spin>().unwrap().speed
}

#[test]
fn marked_entities_carry_over_and_are_not_doubled_on_coming_back() {
    let (_project, mut rig) = game();
    rig.play(2);
    let hero = rig.named("Hero");
    rig.try_frame([order("go bad"), order("go cave")]);
    assert_eq!(
        (names(&rig), speed(&rig)),
        ("Hat Hero Rock Vent".into(), 5.0)
    );
    assert_eq!(
        (rig.named("Hero"), rig.get::<Transform>("Hero").position.x),
        (hero, 3.0)
    );
    assert_eq!(rig.get::<Follow>("Rock").target, rig.named("Vent"));

    rig.try_frame([order("go field")]);
    assert_eq!(
        (names(&rig), speed(&rig)),
        ("Dog Hat Hero Mill".into(), 1.0)
    );
    assert_eq!(rig.get::<Follow>("Dog").target, hero);
    let [bad, cave, field] =
        ["bad", "cave", "field"].map(|name| format!("{name}.scene.json").into());
    let heard = &rig.engine.world().singleton::<Heard>().unwrap().0;
    assert_eq!(
        *heard,
        [
            LevelEvent::Failed(bad),
            LevelEvent::Entered(cave),
            LevelEvent::Entered(field)
        ]
    );
}

#[test]
fn a_chosen_singleton_carries_over() {
    let (_project, mut rig) = game();
    Levels::carry_over::<Spin>(rig.engine.world_mut());
    rig.play(1);
    rig.engine
        .world_mut()
        .singleton_mut::<Spin>()
        .unwrap()
        .speed = 8.0;
    for level in ["go cave", "go field"] {
        rig.try_frame([order(level)]);
        assert_eq!(speed(&rig), 8.0);
    }
}

#[test]
fn a_level_is_added_once_and_removed_alone() {
    let (_project, mut rig) = game();
    rig.play(1);
    rig.try_frame([order("add cave")]);
    rig.try_frame([order("add cave")]);
    assert_eq!(names(&rig), "Dog Hat Hero Mill Rock Vent");
    let vent = Levels::id_in(&"cave.scene.json".into(), "fan").find(rig.engine.world());
    assert_eq!(
        [Some(rig.get::<Follow>("Rock").target), vent],
        [Some(rig.named("Vent")); 2]
    );
    let save = rig.engine.save_game("test").unwrap();
    let (_other_project, mut loaded) = game();
    loaded.engine.load_game(&save).unwrap();
    for rig in [&mut rig, &mut loaded] {
        rig.try_frame([order("remove cave")]);
        assert_eq!(names(rig), "Dog Hat Hero Mill");
    }
}

#[test]
fn in_a_window_a_level_loads_while_the_game_goes_on_and_a_seek_repeats_that() {
    let (_project, mut rig) = game();
    let mut timeline = Timeline::new();
    timeline.keep_history(Some(1 << 24)).unwrap();
    let mut seen = Vec::new();
    for nth in 0..8 {
        let mut frame = Frame::at_fps(60).with_edit(Edit::SetMode(Mode::Play));
        frame.edits.extend((nth == 2).then(|| order("go cave")));
        // The news of the load is held back for some frames, as by a slow disk.
        if !(3..6).contains(&nth) {
            AssetStore::of(rig.engine.world()).wait_until_idle();
            poll_loads(rig.engine.world(), &mut frame.edits);
        }
        timeline.tick(&mut rig.engine, frame).unwrap();
        seen.push((
            timeline.frame(),
            Levels::progress(rig.engine.world()),
            names(&rig),
        ));
    }
    let loading: Vec<_> = seen
        .iter()
        .map(|(_, progress, _)| progress.is_some())
        .collect();
    assert_eq!(
        loading,
        [false, false, true, true, true, true, false, false]
    );
    assert_eq!(
        [&seen[5].2, &seen[6].2],
        ["Dog Hat Hero Mill", "Hat Hero Rock Vent"]
    );
    for (frame, progress, expected) in seen.into_iter().rev() {
        timeline.seek(&mut rig.engine, Seek::Frame(frame)).unwrap();
        assert_eq!(
            (Levels::progress(rig.engine.world()), names(&rig)),
            (progress, expected)
        );
    }
}

#[test]
fn a_change_in_any_level_is_offered_to_its_own_file() {
    for verb in ["go", "add"] {
        let (project, mut rig) = game();
        rig.play(2);
        rig.edit(rig.set("Mill", "Spin/speed", 6));
        rig.try_frame([order(&format!("{verb} cave"))]);
        rig.edit(rig.set("Vent", "Spin/speed", 7));
        rig.edit(create("Bat", Some(rig.named("Vent"))));
        rig.edit(rig.set("Rock", "Follow/target", rig.named("Bat").to_string()));
        rig.edit(rig.set("Hero", "Spin/speed", 8));
        rig.stop();
        let offer = rig.offer();
        assert_eq!(
            offer[..2],
            [
                "Mill: Spin.speed from 5 to 6",
                "Hero: Spin.speed from 5 to 8"
            ]
        );
        assert_eq!(
            offer[2..4],
            [
                "cave.scene.json: Vent: Spin.speed from 5 to 7",
                "cave.scene.json: Create Bat"
            ]
        );
        rig.doc.keep(|_| true);
        rig.tick();
        assert_eq!(
            ["Mill", "Hero"].map(|name| rig.get::<Spin>(name).speed),
            [6.0, 8.0]
        );
        assert_eq!(
            (names(&rig), project.read("field")),
            ("Dog Hat Hero Mill".into(), FIELD.into())
        );
        let cave = project.open("cave");
        assert_eq!(
            cave.get::<Spin>("Vent"),
            &Spin {
                speed: 7.0,
                turns: 3
            }
        );
        assert_eq!(
            (cave.get::<Follow>("Rock").target, cave.parent("Bat")),
            (cave.named("Bat"), Some(cave.named("Vent")))
        );
    }
}

#[test]
fn a_carried_entity_whose_id_another_level_has_still_belongs_to_its_file() {
    let hat = r#"{"id": "hat", "name": "Hat", "components": {"safi.CarryOver": null, "Spin": {}}}"#;
    let (project, mut rig) = game();
    project.write("shop", &format!(r#"{{"version": 1, "entities": [{hat}]}}"#));
    rig.play(2);
    rig.edit(SceneEdit::Delete(vec![rig.named("Hero")]));
    rig.try_frame([order("go shop"), order("go cave")]);
    rig.edit(rig.set("Hat", "Spin/speed", 7));
    rig.try_frame([order("go shop")]);
    assert_eq!(
        (names(&rig), rig.get::<Spin>("Hat").speed),
        ("Hat".into(), 7.0)
    );
    rig.stop();
    assert_eq!(
        rig.offer()[1..],
        ["shop.scene.json: Hat: Spin.speed from 5 to 7"]
    );
    rig.doc.keep(|nth| nth == 1);
    rig.tick();
    assert_eq!(project.open("shop").get::<Spin>("Hat").speed, 7.0);
}

#[test]
fn a_save_of_an_older_scene_does_not_replace_the_file_unasked() {
    let (project, rig) = game();
    let save = rig.engine.save_game("report").unwrap();
    let newer = FIELD.replace("Mill", "Windmill");
    project.write("field", &newer);
    let mut rig = Rig::new();
    Scene::read(project.path("field"))
        .unwrap()
        .open(rig.engine.world_mut())
        .unwrap();
    rig.engine.load_game(&save).unwrap();
    rig.tick();
    let saved = rig.doc.save(&mut rig.engine, SaveOptions::default());
    assert!(
        matches!(saved, Err(SceneError::ChangedOnDisk(_))),
        "{saved:?}"
    );
    assert_eq!(project.read("field"), newer);
}

#[test]
fn a_kept_change_whose_file_cannot_be_written_is_still_unsaved_work() {
    let (project, mut rig) = game();
    rig.play(1);
    rig.try_frame([order("go cave")]);
    rig.edit(rig.set("Vent", "Spin/speed", 7));
    rig.stop();
    project.write("cave", "<<<<<<<");
    rig.doc.keep(|_| true);
    rig.tick();
    assert!(rig.doc.is_dirty());
    project.write("cave", CAVE);
    rig.doc.save(&mut rig.engine, Default::default()).unwrap();
    assert!(!rig.doc.is_dirty() && project.open("cave").get::<Spin>("Vent").speed == 7.0);
}

#[test]
fn one_deletion_in_two_levels_goes_to_each_file() {
    for both in [["Vent", "Dog"], ["Dog", "Vent"]] {
        let (project, mut rig) = game();
        rig.play(1);
        rig.try_frame([order("add cave")]);
        rig.edit(SceneEdit::Delete(both.map(|name| rig.named(name)).into()));
        rig.doc.keep(|_| true);
        rig.stop();
        rig.doc.keep(|_| true);
        rig.tick();
        assert_eq!(
            [names(&rig), names(&project.open("cave"))],
            ["Hat Hero Mill", "Rock"]
        );
    }
}

#[test]
fn undo_ends_at_a_change_of_level() {
    let (_project, mut rig) = game();
    rig.play(1);
    rig.edit(rig.set("Mill", "Spin/speed", 6));
    rig.try_frame([order("go cave")]);
    rig.doc.undo();
    let edits: Vec<_> = rig.doc.take_edits().into_iter().collect();
    assert!(
        rig.try_frame(edits)
            .concat()
            .contains("the level has changed")
    );
    rig.stop();
    assert_eq!(rig.offer(), ["Mill: Spin.speed from 5 to 6"]);
}

#[test]
fn after_save_as_the_old_file_is_another_level() {
    let (project, mut rig) = game();
    let copy = rig.doc.path().unwrap().with_file_name("copy.scene.json");
    let mut options = SaveOptions::default();
    options.path = Some(copy);
    rig.doc.save(&mut rig.engine, options).unwrap();
    rig.play(1);
    rig.edit(rig.set("Mill", "Spin/speed", 6));
    rig.try_frame([order("go field")]);
    rig.edit(rig.set("Mill", "Spin/speed", 7));
    rig.stop();
    rig.doc.keep(|_| true);
    rig.tick();
    assert_eq!(
        [&rig, &project.open("field")].map(|rig| rig.get::<Spin>("Mill").speed),
        [6.0, 7.0]
    );
}

#[test]
fn the_last_request_wins_and_the_open_level_is_not_added() {
    let (_project, mut rig) = game();
    rig.play(1);
    rig.try_frame(["go cave", "go field", "go cave", "add cave"].map(order));
    assert_eq!(names(&rig), "Hat Hero Rock Vent");
}

#[test]
fn a_mark_on_a_prefabs_root_carries_its_instance_once() {
    let (project, mut rig) = game();
    project.write("pet", r#"{"version": 1, "entities": [{"id": "b", "name": "Body", "components": {"safi.CarryOver": null}}]}"#);
    project.write("yard", r#"{"version": 1, "entities": [{"id": "p", "name": "Pet", "components": {"Prefab": {"path": "pet.scene.json"}}}]}"#);
    rig.play(1);
    rig.try_frame([order("go yard")]);
    let pet = rig.named("Pet");
    for level in ["go cave", "go yard"] {
        rig.try_frame([order(level)]);
    }
    assert_eq!(
        (names(&rig), rig.named("Pet")),
        ("Body Hat Hero Pet".into(), pet)
    );
}
