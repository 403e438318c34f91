use std::collections::BTreeMap;

use egui::{Key, Modifiers, vec2};
use safi_assets::{Color, Model, Viewport};
use safi_core::ecs::{Component, Entity, Owner};
use safi_core::glam::{Quat, Vec3};
use safi_core::{Shape, Transform};
use serde::{Deserialize, Serialize};

use crate::rig::{CTRL, Host, Rig};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Mood {
    #[default]
    Calm,
    Angry {
        fury: f32,
    },
    Sleepy(u8),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Senses {
    view_angle: f32,
    range: Option<f32>,
}

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Guard {
    mood: Mood,
    senses: Senses,
    route: Vec<u8>,
    friend: Option<Entity>,
    purse: BTreeMap<String, u32>,
    seed: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    motto: Option<String>,
}

fn with_guard(guard: Guard) -> (Rig, Entity) {
    let mut host = Host::new();
    let entity = host.spawn("Bob", guard);
    host.spawn("Alice", Transform::IDENTITY);
    host.editor.select([entity]);
    (host.start(), entity)
}

fn with_cube(pose: Transform) -> (Rig, Entity) {
    let mut host = Host::new();
    let cube = host.spawn("Cube", (pose, Shape::sphere(0.25), Color::WHITE));
    host.editor.select([cube]);
    (host.start(), cube)
}

#[test]
fn a_typed_number_changes_one_field_and_a_drag_is_one_undo() {
    let (mut rig, cube) = with_cube(Transform::at(0.123_456_7, 0.0, 0.0));
    rig.fill("Transform position y", "2.5");
    let typed = Vec3::new(0.123_456_7, 2.5, 0.0);
    assert_eq!(rig.get::<Transform>(cube).position, typed);
    let field = rig.at("Transform position z");
    rig.drag(field, field - vec2(100.0, 0.0));
    assert!(rig.get::<Transform>(cube).position.z < -0.5);
    rig.press(CTRL, Key::Z);
    assert_eq!(rig.get::<Transform>(cube).position, typed);
}

#[test]
fn visiting_fields_changes_nothing() {
    let turn = Quat::from_rotation_y(0.123_456_7);
    let (mut rig, _) = with_cube(Transform::at(0.123_456_7, 0.0, 0.0).with_rotation(turn));
    for field in [
        "Transform position x",
        "Transform rotation y",
        "Color hex",
        "Name",
    ] {
        rig.click(field);
        rig.key(Key::Enter);
    }
    rig.click("Transform position x");
    rig.write("8");
    rig.key(Key::Escape);
    for nonsense in ["nan", "inf", "1e99", "two"] {
        rig.fill("Transform position x", nonsense);
    }
    assert_eq!(rig.host().document.undo_label(), None);
}

#[test]
fn rotations_and_angles_are_in_degrees() {
    let (mut rig, cube) = with_cube(Transform::IDENTITY);
    // Past 90°, the angles that the rotation would give back are others.
    rig.fill("Transform rotation x", "120");
    rig.fill("Transform rotation z", "30");
    let expected =
        Quat::from_rotation_x(120f32.to_radians()) * Quat::from_rotation_z(30f32.to_radians());
    assert!(
        rig.get::<Transform>(cube)
            .rotation
            .abs_diff_eq(expected, 1e-5)
    );

    let (mut rig, guard) = with_guard(Guard::default());
    rig.fill("Guard senses view_angle", "90");
    assert_eq!(
        rig.get::<Guard>(guard).senses.view_angle,
        90f32.to_radians()
    );
}

#[test]
fn an_enum_offers_its_variants_and_keeps_shared_fields() {
    let (mut rig, guard) = with_guard(Guard::default());
    for (variant, expected) in [
        ("Angry", Mood::Angry { fury: 1.0 }),
        ("Sleepy", Mood::Sleepy(1)),
        ("Calm", Mood::Calm),
    ] {
        rig.click("Guard mood");
        rig.click(variant);
        assert_eq!(rig.get::<Guard>(guard).mood, expected);
    }
    let (mut rig, cube) = with_cube(Transform::IDENTITY);
    rig.click("Shape");
    rig.click("Cone");
    assert_eq!(rig.get::<Shape>(cube), Shape::cone(0.25, 1.0));
}

#[test]
fn options_lists_and_maps_grow_and_shrink() {
    let (mut rig, guard) = with_guard(Guard::default());
    rig.click("Set Guard senses range");
    rig.click("Set Guard motto");
    rig.fill("Guard motto", "Halt");
    rig.click("Add to Guard route");
    rig.click("Add to Guard route");
    rig.fill("Guard route 1", "300");
    rig.click("Move up Guard route 1");
    rig.fill("Guard purse new key", "gold/old");
    rig.fill("Guard purse gold/old", "7");
    let grown = rig.get::<Guard>(guard);
    assert_eq!(grown.senses.range, Some(1.0));
    assert_eq!(grown.motto.as_deref(), Some("Halt"));
    assert_eq!(grown.route, [255, 1]);
    assert_eq!(grown.purse, [("gold/old".into(), 7)].into());

    for button in [
        "Unset Guard senses range",
        "Unset Guard motto",
        "Remove Guard route 0",
        "Remove Guard route 0",
        "Remove Guard purse gold/old",
    ] {
        rig.click(button);
    }
    assert_eq!(rig.get::<Guard>(guard), Guard::default());
}

#[test]
fn a_big_whole_number_is_exact() {
    let (mut rig, guard) = with_guard(Guard::default());
    for seed in [u64::MAX - 2, (1 << 53) + 1] {
        rig.fill("Guard seed", &seed.to_string());
        assert_eq!(rig.get::<Guard>(guard).seed, seed);
    }
}

#[test]
fn a_link_is_picked_from_a_list_or_dragged_from_the_hierarchy() {
    let (mut rig, guard) = with_guard(Guard::default());
    let alice = rig.find("Alice");
    rig.drag(rig.at("Alice"), rig.at("Guard friend"));
    assert_eq!(rig.get::<Guard>(guard).friend, alice);
    rig.click("Guard friend");
    rig.click("None");
    assert_eq!(rig.get::<Guard>(guard).friend, None);
    let carol = rig.host().spawn("Carol", ());
    rig.host()
        .engine
        .world_mut()
        .set_parent(carol, alice)
        .unwrap();
    rig.click("Guard friend");
    rig.write("car");
    rig.click("Carol");
    assert_eq!(rig.get::<Guard>(guard).friend, Some(carol));
}

#[test]
fn a_colour_takes_hex() {
    let (mut rig, cube) = with_cube(Transform::IDENTITY);
    rig.fill("Color hex", "ff3300");
    assert_eq!(rig.get::<Color>(cube), Color::rgb(1.0, 0.2, 0.0));
}

#[test]
fn components_are_added_and_removed_with_or_without_a_default() {
    #[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Fuse {
        seconds: f32,
    }
    let (mut rig, cube) = with_cube(Transform::IDENTITY);
    rig.host().engine.world_mut().register::<Fuse>();
    rig.click("Add component");
    rig.write("fus");
    rig.key(Key::Enter);
    assert_eq!(rig.get::<Fuse>(cube), Fuse { seconds: 1.0 });
    rig.click("Fuse options");
    rig.click("Remove component");
    assert!(!rig.world().has::<Fuse>(cube));
}

#[test]
fn every_built_in_component_can_be_added_and_shown() {
    let (mut rig, _) = with_cube(Transform::IDENTITY);
    let world = rig.world();
    let offered = world.component_types().filter(|known| {
        let singleton = world.get_json(Owner::World, known.name()).is_ok();
        let is_shown_apart = [
            "Name",
            "safi.Overrides",
            "safi.AddedTo",
            "safi.Locked",
            "safi.HiddenInEditor",
            "safi.ListOrder",
        ]
        .contains(&known.name());
        known.is_serializable() && !known.is_internal() && !singleton && !is_shown_apart
    });
    let names: Vec<_> = offered.map(|known| known.name().to_owned()).collect();
    assert!(names.len() > 15);
    for name in names {
        let entity = rig.host().spawn("Sample", ());
        rig.host().editor.select([entity]);
        rig.settle();
        rig.click("Add component");
        let title = name.trim_start_matches("safi.");
        rig.write(title);
        rig.click(title);
        assert!(rig.shows(&format!("{name} component")), "{name}");
    }
}

#[test]
fn an_edit_reaches_every_selected_entity_that_has_the_field() {
    let mut host = Host::new();
    let shapes = [Shape::cube(1.0), Shape::sphere(1.0), Shape::sphere(2.0)];
    let all = shapes.map(|shape| host.spawn("Thing", shape));
    host.editor.select(all);
    let mut rig = host.start();
    rig.fill("Shape radius", "3");
    let expected = [Shape::cube(1.0), Shape::sphere(3.0), Shape::sphere(3.0)];
    assert_eq!(all.map(|entity| rig.get::<Shape>(entity)), expected);
}

#[test]
fn what_was_being_typed_goes_to_its_own_entity_when_another_is_clicked() {
    for (field, text) in [("Name", "Robert"), ("Guard seed", "5")] {
        let (mut rig, guard) = with_guard(Guard::default());
        rig.click(field);
        rig.press(CTRL, Key::A);
        rig.write(text);
        rig.click_at(rig.at("Alice"), Modifiers::NONE);
        assert!(
            rig.find("Robert") == Some(guard) || rig.get::<Guard>(guard).seed == 5,
            "{field}"
        );
        assert_eq!(rig.selection(), [rig.find("Alice").unwrap()]);
    }
}

#[test]
fn a_singleton_is_edited_when_nothing_is_selected() {
    let mut rig = Host::new().start();
    rig.click("PhysicsSettings component");
    rig.fill("PhysicsSettings gravity y", "-1.5");
    let settings = rig.world().singleton::<safi_physics::PhysicsSettings>();
    assert_eq!(settings.unwrap().gravity.y, -1.5);
}

#[test]
fn a_clip_is_previewed_without_touching_the_scene() {
    let mut host = Host::new();
    let model = host.spawn("Model", (Model::demo(), Transform::IDENTITY));
    host.editor.select([model]);
    let mut rig = host.start();
    let before = rig.scene_text();
    let clip = rig.get::<safi_assets::LoadedModel>(model).data().clips[0]
        .name()
        .to_owned();
    rig.click("Preview clip");
    rig.click(&clip);
    let preview = |rig: &Rig| rig.world().singleton::<Viewport>().unwrap().preview;
    assert!(preview(&rig).is_some_and(|now| now.entity == model && now.seconds > 0.0));
    assert_eq!(rig.scene_text(), before);
    rig.click("Play or freeze");
    assert_eq!(preview(&rig), None);
}

#[test]
fn an_animators_parameter_is_set_by_its_slider_and_previewed() {
    use safi_animation::{AnimationGraph, AnimationLayer, Animator, Motion};

    let mut host = Host::new();
    let blend = Motion::blend("pace", [(0.0, "Wave"), (4.0, "Wave")]);
    let graph = AnimationGraph::new([AnimationLayer::new("all").state("greet", blend)]);
    let graph = safi_assets::Assets::of(host.engine.world()).add("graph", graph);
    let robot = host.spawn(
        "Robot",
        (Model::demo(), Animator::new(graph), Transform::IDENTITY),
    );
    host.editor.select([robot]);
    let mut rig = host.start();
    // The label is that of the number, which is to the right of the rail.
    let on_the_rail = rig.at("Parameter pace") - egui::vec2(60.0, 0.0);
    rig.click_at(on_the_rail, Modifiers::NONE);
    let pace = rig.get::<Animator>(robot).get("pace").unwrap();
    assert!(pace > 1.0 && rig.get::<Animator>(robot).state("all").is_none());
    let shown = Animator::shown(rig.world(), robot).unwrap();
    assert_eq!(
        (shown.state("all"), shown.get("pace")),
        (Some("greet"), Some(pace))
    );
}

#[test]
fn a_collider_is_put_on_a_layer_by_its_name() {
    let mut host = Host::new();
    let layers = safi_physics::PhysicsLayers::new(["default", "player", "enemy"]);
    host.engine.world_mut().set_singleton(layers);
    let wall = host.spawn(
        "Wall",
        (safi_physics::Collider::sphere(1.0), Transform::IDENTITY),
    );
    host.editor.select([wall]);
    let mut rig = host.start();
    rig.click("Collider layers");
    rig.click("enemy");
    assert_eq!(rig.get::<safi_physics::Collider>(wall).layers, 0b101);
}
