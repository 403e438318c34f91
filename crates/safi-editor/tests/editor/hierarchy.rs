use egui::{Event, Key, Modifiers, vec2};
use safi_assets::Hidden;
use safi_core::ecs::Entity;
use safi_core::{GlobalTransform, Name, Shape, Transform};

use crate::rig::{CTRL, Host, Rig};

fn crates() -> (Rig, [Entity; 3]) {
    let mut host = Host::new();
    let entities =
        [10, 2, 1].map(|n| host.spawn(&format!("Crate {n}"), Transform::at(n as f32, 0.0, 0.0)));
    (host.start(), entities)
}

#[test]
fn names_sort_as_people_count_and_clicks_select_one_some_or_a_range() {
    let (mut rig, [ten, two, one]) = crates();
    rig.click("Crate 1");
    rig.click_at(rig.at("Crate 10"), Modifiers::SHIFT);
    assert_eq!(rig.selection(), [one, two, ten]);
    rig.click_at(rig.at("Crate 2"), CTRL);
    assert_eq!(rig.selection(), [one, ten]);
    rig.key(Key::ArrowUp);
    assert_eq!(rig.selection(), [two]);
}

#[test]
fn search_finds_entities_inside_closed_parents() {
    let (mut rig, [ten, two, _]) = crates();
    rig.host()
        .engine
        .world_mut()
        .set_parent(two, Some(ten))
        .unwrap();
    rig.settle();
    assert!(!rig.shows("Crate 2"));
    rig.fill("Search", "TE 2");
    assert!(rig.shows("Crate 2") && !rig.shows("Crate 1"));
}

#[test]
fn dragging_reparents_in_place_and_never_makes_a_loop() {
    let (mut rig, [ten, two, one]) = crates();
    let parent = |rig: &Rig, entity| rig.world().hierarchy().parent(entity);
    rig.drag(rig.at("Crate 10"), rig.at("Crate 1"));
    rig.drag(rig.at("Crate 2"), rig.at("Crate 10"));
    assert_eq!(
        [parent(&rig, ten), parent(&rig, two)],
        [Some(one), Some(ten)]
    );
    assert_eq!(rig.get::<GlobalTransform>(two).position().x, 2.0);
    rig.drag(rig.at("Crate 10"), rig.at("Crate 2"));
    assert_eq!(parent(&rig, ten), Some(one));
    rig.drag(rig.at("Crate 10"), rig.at("Crate 2") + vec2(0.0, 80.0));
    assert_eq!(parent(&rig, ten), None);
}

#[test]
fn f2_renames_and_typing_is_no_shortcut() {
    let (mut rig, [_, two, _]) = crates();
    rig.click("Crate 2");
    rig.key(Key::F2);
    assert!(!rig.host().output.game_keyboard);
    rig.key(Key::Delete);
    rig.write("Barrel");
    rig.key(Key::Enter);
    assert_eq!(rig.get::<Name>(two).as_str(), "Barrel");
    rig.key(Key::F2);
    rig.write("Oops");
    rig.key(Key::Escape);
    assert_eq!(rig.get::<Name>(two).as_str(), "Barrel");
    assert_eq!(rig.selection(), [two]);
}

#[test]
fn create_duplicate_paste_hide_and_delete_all_undo() {
    let (mut rig, _) = crates();
    let before = rig.scene_text();
    rig.click("Create");
    rig.click("Create Sphere");
    let sphere = rig.find("Sphere").unwrap();
    assert_eq!(rig.selection(), [sphere]);
    assert_eq!(rig.get::<Shape>(sphere), Shape::sphere(0.5));
    rig.press(CTRL, Key::D);
    rig.0.event(Event::Copy);
    rig.click("Edit");
    rig.click("Paste");
    assert_eq!(rig.world().read::<&Shape>().into_iter().count(), 3);
    rig.hover(rig.at("Crate 1"));
    let row = rig.at("Crate 1");
    rig.right_click(row, "Hide in the game");
    assert!(rig.world().has::<Hidden>(rig.find("Crate 1").unwrap()));
    rig.press(CTRL, Key::A);
    rig.key(Key::Delete);
    assert_eq!(rig.world().entity_count(), 0);
    for _ in 0..5 {
        rig.press(CTRL, Key::Z);
    }
    assert_eq!(rig.scene_text(), before);
    rig.press(CTRL | Modifiers::SHIFT, Key::Z);
    assert!(rig.find("Sphere").is_some());
}

#[test]
fn everything_in_the_create_menu_makes_an_entity() {
    let mut rig = Host::new().start();
    for name in [
        "Empty",
        "Cube",
        "Capsule",
        "Cylinder",
        "Cone",
        "Ground",
        "Dynamic box",
        "Camera",
        "Sun",
        "Point light",
        "Spot light",
        "Sky",
        "Cube",
    ] {
        rig.click("Create an entity");
        rig.click(&format!("Create {name}"));
        assert!(rig.find(name).is_some(), "{name}");
    }
    assert!(rig.find("Cube 2").is_some());
}

#[test]
fn pasting_other_text_is_a_warning() {
    let (mut rig, _) = crates();
    rig.0.event(Event::Paste("hello".into()));
    rig.settle();
    assert_eq!(rig.world().entity_count(), 3);
    assert!(rig.shows("Dismiss"));
}

#[test]
fn a_big_world_shows_only_what_fits_and_scrolls_to_the_selection() {
    let mut host = Host::new();
    let all: Vec<_> = (0..5000)
        .map(|n| host.spawn(&format!("Ant {n}"), ()))
        .collect();
    let mut rig = host.start();
    assert!(rig.shows("Ant 0") && !rig.shows("Ant 4321"));
    rig.host().editor.select([all[4321]]);
    rig.settle();
    assert!(rig.shows("Ant 4322") && !rig.shows("Ant 0"));

    rig.host().spawn("Ant 4321b", ());
    rig.0.run_steps(8);
    assert!(rig.shows("Ant 4321b"));
}
