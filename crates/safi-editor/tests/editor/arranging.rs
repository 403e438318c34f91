use egui::{Key, Modifiers, vec2};
use safi_assets::{Camera, Hidden};
use safi_core::ecs::Entity;
use safi_core::glam::{Vec3, vec3};
use safi_core::{Shape, Transform};
use safi_physics::{Collider, ColliderShape};

use crate::rig::CTRL;
use crate::site::Site;

fn three_cubes() -> (Site, [Entity; 3]) {
    let mut site = Site::new(&[]);
    let cubes = [("A", 0.0), ("B", 2.0), ("C", 5.0)].map(|(name, x)| {
        site.host()
            .spawn(name, (Shape::cube(1.0), Transform::at(x, 0.5, 0.0)))
    });
    site.settle();
    (site, cubes)
}

#[test]
fn a_box_selects_all_but_what_is_locked_and_they_can_be_grouped() {
    let (mut site, [a, b, c]) = three_cubes();
    site.key(Key::Q);
    site.drag_between(vec3(-1.0, 0.0, -2.0), vec3(3.0, 0.0, 2.0));
    assert_eq!(site.selection(), [a, b]);
    site.key(Key::L);
    site.drag_between(vec3(-1.0, 0.0, -2.0), vec3(7.0, 0.0, 2.0));
    assert_eq!(site.selection(), [c]);
    let on_a = site.pixel(Vec3::Y);
    site.click_at(on_a, Modifiers::NONE);
    assert_eq!(site.selection(), []);

    site.host().editor.select([a, b]);
    site.press(CTRL, Key::G);
    let group = site.find("Group").unwrap();
    assert_eq!(
        (site.selection(), site.places("A")),
        (&[group][..], vec![[-2.0, 0.0, 0.0]])
    );
    site.press(CTRL | Modifiers::SHIFT, Key::G);
    assert_eq!(
        (site.find("Group"), site.places("A")),
        (None, vec![[0.0, 0.5, 0.0]])
    );
}

#[test]
fn hiding_and_isolating_leave_the_game_alone() {
    let (mut site, [a, b, _]) = three_cubes();
    site.host().editor.select([a]);
    site.key(Key::H);
    assert_eq!((site.drawn(), site.world().has::<Hidden>(a)), (2, false));
    site.host().editor.select([b]);
    site.key(Key::I);
    assert_eq!(site.drawn(), 1);
    site.key(Key::Num0);
    assert_eq!(site.drawn(), 3);
    site.key(Key::Num0);
    site.click("Show the rest");
    assert_eq!(site.drawn(), 2);
    site.press(Modifiers::SHIFT, Key::H);
    assert_eq!(site.drawn(), 3);
}

#[test]
fn roots_keep_an_order_of_their_own_through_a_save() {
    let (mut site, _) = three_cubes();
    let order = |site: &Site| {
        let mut names = ["A", "B", "C"];
        names.sort_by_key(|name| site.at(name).y as i32);
        names.concat()
    };
    for (moved, beside, side, expected) in [
        ("C", "A", -9.0, "CAB"),
        ("C", "B", 9.0, "ABC"),
        ("A", "B", 9.0, "BAC"),
    ] {
        let (from, to) = (site.at(moved), site.at(beside) + vec2(0.0, side));
        site.drag(from, to);
        assert_eq!(order(&site), expected);
    }
    site.press(CTRL, Key::S);
    let host = site.host();
    host.document.reload(&host.engine).unwrap();
    site.settle();
    assert_eq!(order(&site), "BAC");
}

#[test]
fn a_collider_is_fitted_and_resized_by_one_face() {
    let mut site = Site::new(&[]);
    site.key(Key::Y);
    site.place("wall.scene.json", Vec3::ZERO);
    let wall = site.find("wall").unwrap();
    site.host()
        .engine
        .world_mut()
        .insert(wall, Collider::auto())
        .unwrap();
    site.settle();
    site.click("Fit a Box");
    let form = |site: &Site| {
        (
            site.get::<Collider>(wall).shape,
            site.get::<Collider>(wall).offset,
        )
    };
    let cuboid = |width| ColliderShape::Cuboid {
        size: vec3(width, 2.0, 0.4),
    };
    assert_eq!(form(&site), (cuboid(2.0), Vec3::Y));
    let (from, to) = (site.at("Collider +X"), site.pixel(vec3(2.1, 1.0, 0.0)));
    site.drag(from, to);
    assert_eq!(form(&site), (cuboid(3.0), vec3(0.5, 1.0, 0.0)));
    site.press(CTRL, Key::Z);
    assert_eq!(form(&site), (cuboid(2.0), Vec3::Y));
}

#[test]
fn the_palette_finds_a_camera_which_is_previewed_and_moved_to_the_view() {
    let mut site = Site::new(&[]);
    let camera = site.host().spawn(
        "Overview",
        (Camera::default(), Transform::at(2.0, 0.0, 1.0)),
    );
    site.press(CTRL, Key::P);
    site.write("overv");
    site.key(Key::Enter);
    assert_eq!(site.selection(), [camera]);
    assert_eq!(
        site.draw_list().more_views[0]
            .camera
            .world_from_view
            .translation,
        vec3(2.0, 0.0, 1.0).into()
    );
    site.click("Move it to my view");
    assert!(
        site.get::<Transform>(camera)
            .affine()
            .abs_diff_eq(site.draw_list().camera.world_from_view, 1e-3)
    );
    site.key(Key::Escape);
    assert!(site.draw_list().more_views.is_empty());
}

#[test]
fn the_palette_takes_the_verb_that_it_shows() {
    let (mut site, [_, second, _]) = three_cubes();
    let name = site.get::<safi_core::Name>(second).to_string();
    site.press(CTRL, Key::P);
    site.write(&format!("go to {name}"));
    site.key(Key::Enter);
    assert_eq!(site.selection(), [second]);
}
