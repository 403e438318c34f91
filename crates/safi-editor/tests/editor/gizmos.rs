use std::fs;
use std::path::Path;

use egui::{Key, Modifiers};
use safi_assets::Camera;
use safi_core::ecs::{Component, Entity};
use safi_core::gizmo::{Gizmo, GizmoColor, GizmoIcon};
use safi_core::glam::Vec3;
use safi_core::{Engine, Shape, Transform};
use safi_physics::Body;
use serde_json::Value;
use tempfile::tempdir;

use crate::rig::{Host, Rig};

#[derive(Component, Clone)]
struct Post;

fn with_posts(layout: &Path) -> (Rig, [Entity; 2]) {
    let mut host = Host::new();
    host.editor.remember_layout_in(layout);
    host.engine
        .add_gizmo(Gizmo::new("test/posts", "Posts", |_, painter| {
            painter.each(|painter, entity, _: &Post| {
                painter.line(Vec3::ZERO, Vec3::Y, GizmoColor::hex(0xff0000));
                painter.marker(entity, Vec3::Y, GizmoIcon::Char('P'), GizmoColor::RED);
            });
        }));
    let posts = [-2.0, 2.0].map(|x| host.spawn("Post", (Post, Transform::at(x, 0.0, 0.0))));
    (host.start(), posts)
}

fn choose(rig: &mut Rig, choice: &str) {
    rig.click("Gizmos");
    rig.click(choice);
    rig.click("Gizmos");
}

#[test]
fn a_gizmo_draws_and_its_marker_selects() {
    let folder = tempdir().unwrap();
    let (mut rig, posts) = with_posts(&folder.path().join("layout.json"));
    let top = Vec3::new(2.0, 1.0, 0.0);
    let line = rig.draw_list().lines[1];
    assert_eq!(
        (line.to, line.color.to_array()),
        (top, [1.0, 0.0, 0.0, 1.0])
    );
    rig.click_at(rig.pixel(top), Modifiers::NONE);
    assert_eq!(rig.selection(), [posts[1]]);

    rig.key(Key::Escape);
    choose(&mut rig, "Posts: Off");
    rig.click_at(rig.pixel(top), Modifiers::NONE);
    assert_eq!(rig.selection(), []);
}

#[test]
fn the_menu_sets_a_scope_which_is_remembered() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("layout.json");
    choose(&mut with_posts(&file).0, "Posts: Selected");
    let (mut rig, posts) = with_posts(&file);
    assert_eq!(rig.draw_list().lines.len(), 0);
    rig.host().editor.select([posts[0]]);
    rig.settle();
    assert_eq!(rig.draw_list().lines.len(), 1);
    choose(&mut rig, "Posts: All");
    assert_eq!(rig.draw_list().lines.len(), 2);
}

#[test]
fn the_first_releases_two_switches_are_read_and_written() {
    let folder = tempdir().unwrap();
    let file = folder.path().join("layout.json");
    let text = r#"{"version": 1, "settings": {"all_colliders": true, "markers": false},
        "layout": {"tabs": [["Viewport"], 0]}}"#;
    fs::write(&file, text).unwrap();
    let mut host = Host::new();
    host.editor.remember_layout_in(&file);
    host.spawn(
        "Box",
        (Shape::cube(1.0), Body::fixed(), Transform::IDENTITY),
    );
    host.spawn("Camera", (Camera::default(), Transform::IDENTITY));
    let mut rig = host.start();
    assert_eq!(rig.draw_list().lines.len(), 12, "the box");
    rig.click("Show lights and cameras");
    rig.click("Show all colliders");
    assert_eq!(rig.draw_list().lines.len(), 8, "the camera");
    let saved: Value = serde_json::from_str(&fs::read_to_string(&file).unwrap()).unwrap();
    assert_eq!(saved["settings"]["all_colliders"], false);
    assert_eq!(saved["settings"]["markers"], true);
}

#[test]
fn a_gizmo_that_panics_is_reported_and_the_others_carry_on() {
    let mut host = Host::new();
    host.engine
        .add_gizmo(Gizmo::new("test/bad", "Bad", |_, _| panic!("no ink")));
    host.engine
        .add_gizmo(Gizmo::new("test/good", "Good", |_, painter| {
            painter.line(Vec3::ZERO, Vec3::X, GizmoColor::BLUE);
        }));
    let rig = host.start();
    assert!(rig.shows("The Bad gizmo panicked: no ink"));
    assert_eq!(rig.draw_list().lines.len(), 1);
}

#[test]
fn bodies_and_colliders_are_offered_only_with_physics() {
    let mut rig = Host::new().start();
    for (recipe, body) in [("Ground", Body::fixed()), ("Dynamic box", Body::dynamic())] {
        rig.click("Create");
        rig.click(&format!("Create {recipe}"));
        assert_eq!(rig.get::<Body>(rig.find(recipe).unwrap()), body);
    }

    let mut host = Host::new();
    host.engine = Engine::new();
    safi_assets::install(&mut host.engine).unwrap();
    safi_scene::install(&mut host.engine).unwrap();
    let mut rig = host.start();
    rig.click("Create");
    assert!(rig.shows("Create Cube") && !rig.shows("Create Ground"));
    assert!(!rig.shows("Show all colliders"));
}
