use egui::{Key, Modifiers};
use safi_core::Transform;
use safi_core::glam::{Vec3, vec3};
use safi_editor::Request;
use safi_scene::{Overrides, Prefab};

use crate::rig::CTRL;
use crate::site::Site;

fn with_wall_and_floor() -> Site {
    let mut site = Site::new(&[]);
    site.key(Key::Y);
    site.place("floor.scene.json", Vec3::ZERO);
    site.place("wall.scene.json", vec3(4.0, 0.0, 0.0));
    site
}

#[test]
fn a_prefab_is_edited_in_place_and_the_level_keeps_its_view_and_undo() {
    let mut site = with_wall_and_floor();
    let (camera, wall) = (
        site.draw_list().camera.world_from_view,
        site.find("wall").unwrap(),
    );
    site.click("Edit the prefab");
    assert_eq!((site.world().entity_count(), site.drawn()), (1, 2));
    let inside = site.draw_list().camera.world_from_view.translation;
    assert!(inside.abs_diff_eq(camera.translation - Vec3::X.to_vec3a() * 4.0, 1e-3));
    site.click("Bricks");
    site.fill("Transform scale y", "3");
    site.click("Save and go back");
    site.settle();
    assert_eq!(
        (site.draw_list().camera.world_from_view, site.selection()),
        (camera, &[wall][..])
    );
    assert_eq!(
        (
            site.get::<Transform>(site.find("Bricks").unwrap()).scale.y,
            site.drawn()
        ),
        (3.0, 2)
    );
    site.press(CTRL, Key::Z);
    assert_eq!(site.find("wall"), None);
}

#[test]
fn overrides_are_listed_reverted_and_applied_one_by_one() {
    let mut site = with_wall_and_floor();
    let (wall, bricks) = (site.find("wall").unwrap(), site.find("Bricks").unwrap());
    for (verb, height) in [("Revert", 1.0), ("Apply", 3.0)] {
        site.host().editor.select([bricks]);
        site.settle();
        site.fill("Transform scale y", "3");
        site.click("wall");
        site.click(&format!("{verb} Bricks: Transform"));
        site.wait_until(|site| site.get::<Transform>(bricks).scale.y == height);
        assert!(!site.world().has::<Overrides>(wall));
    }
    assert!(site.read("wall.scene.json").contains("[1.0, 3.0, 1.0]"));
    site.click("Unpack the prefab");
    assert!(!site.world().has::<Prefab>(wall) && site.scene_text().contains("Bricks"));
}

#[test]
fn a_bad_name_for_a_prefab_is_explained() {
    let mut site = with_wall_and_floor();
    site.press(CTRL | Modifiers::SHIFT, Key::P);
    for (name, advice) in [
        ("floor", "exists already"),
        ("../up", "in the asset folder"),
        ("a:b", "cannot hold"),
    ] {
        site.fill("Path", name);
        assert!(site.shows(advice), "{name}");
    }
    site.fill("Path", "good");
    assert!(
        site.find("good").is_some() && site.read("good.scene.json").contains("wall.scene.json")
    );
}

#[test]
fn quitting_asks_about_every_tab() {
    let mut site = with_wall_and_floor();
    site.click("Edit the prefab");
    site.click("Bricks");
    site.key(Key::Delete);
    site.press(CTRL, Key::Q);
    site.click("Discard");
    site.wait_until(|site| site.shows("not in level.scene.json"));
    assert_eq!(site.host().requests, []);
    site.click("Save");
    assert_eq!(site.host().requests, [Request::Quit]);
    assert!(
        site.read("level.scene.json").contains("wall")
            && site.read("wall.scene.json").contains("Bricks")
    );
}
