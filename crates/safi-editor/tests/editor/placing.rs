use egui::{Key, Modifiers};
use safi_core::glam::{Vec3, vec3};
use safi_core::{Shape, Transform};
use safi_visual::{Color, Model};
use serde_json::json;

use crate::rig::CTRL;
use crate::site::{Site, model};

#[test]
fn drops_and_moves_land_on_the_absolute_grid() {
    let mut site = Site::new(&[]);
    site.place("floor.scene.json", vec3(0.23, 0.0, 1.1));
    site.key(Key::Y);
    site.place("wall.scene.json", vec3(0.4, 0.05, 1.4));
    assert_eq!(
        (site.places("floor"), site.places("wall")),
        (vec![[0.23, 0.0, 1.1]], vec![[0.5, 0.0, 1.5]])
    );
    site.click("floor");
    let handle = site.pixel(vec3(0.23, 0.0, 1.1)) + egui::vec2(55.0, 0.0);
    let way = site.pixel(vec3(3.1, 0.0, 1.1)) - site.pixel(vec3(0.23, 0.0, 1.1));
    site.drag(handle, handle + way);
    assert_eq!(site.places("floor"), [[3.0, 0.0, 1.1]]);
}

#[test]
fn a_drag_lays_a_floor_or_a_row_of_walls_as_one_step() {
    let mut site = Site::new(&[]);
    site.key(Key::Y);
    site.place("floor.scene.json", Vec3::ZERO);
    site.key(Key::P);
    site.drag_between(Vec3::ZERO, vec3(4.3, 0.0, 2.4));
    let tiles: Vec<_> = [0.0, 2.0, 4.0]
        .iter()
        .flat_map(|&x| [[x, 0.0, 0.0], [x, 0.0, 2.0]])
        .collect();
    assert_eq!(site.places("floor"), tiles);

    site.click("wall.scene.json");
    let (start, drawn) = (site.pixel(vec3(-1.0, 0.0, 0.0)), site.drawn());
    site.hover(start);
    site.wait_until(|site| site.drawn() > drawn);
    site.drag_between(vec3(-1.0, 0.0, 0.0), vec3(0.4, 0.0, 2.2));
    assert_eq!(site.places("wall"), [[-1.0, 0.0, 0.0], [-1.0, 0.0, 2.0]]);
    let wall = site.get::<Transform>(site.find("wall 2").unwrap());
    assert!((wall.rotation * Vec3::X).abs_diff_eq(Vec3::NEG_Z, 1e-6));
    site.key(Key::Escape);
    site.press(CTRL, Key::Z);
    assert_eq!(
        (
            site.places("wall").len(),
            site.places("floor").len(),
            site.drawn()
        ),
        (0, 6, 6)
    );
}

#[test]
fn the_brush_scatters_within_its_ring_and_keeps_its_spacing() {
    let mut site = Site::new(&[("rock.gltf", &model(0.2))]);
    let tile = site.at("rock.gltf");
    site.right_click(tile, "Scatter");
    site.drag_between(Vec3::ZERO, vec3(4.0, 0.0, 0.0));
    let rocks: Vec<_> = site.places("rock").into_iter().map(Vec3::from).collect();
    assert!(rocks.len() > 5, "{rocks:?}");
    for (nth, rock) in rocks.iter().enumerate() {
        assert!(
            rock.y == 0.0 && rock.distance(Vec3::X * rock.x.clamp(0.0, 4.0)) < 2.05,
            "{rock}"
        );
        assert!(
            rocks[..nth]
                .iter()
                .all(|other| other.distance(*rock) >= 1.0)
        );
    }
    site.press(CTRL, Key::Z);
    assert_eq!(site.world().entity_count(), 0);
}

#[test]
fn only_a_piece_with_its_origin_in_its_middle_is_lifted() {
    let piece = |height: f32| {
        let parts =
            json!({"Shape": Shape::cube(4.0), "Transform": Transform::at(0.0, height, 0.0)});
        json!({"version": 1, "entities": [{"id": "a", "components": parts}]}).to_string()
    };
    let mut site = Site::new(&[
        ("block.scene.json", &piece(0.0)),
        ("footed.scene.json", &piece(-1.0)),
    ]);
    site.place("block.scene.json", vec3(-4.0, 0.0, 0.0));
    site.place("footed.scene.json", vec3(4.0, 0.0, 0.0));
    assert_eq!(
        (site.places("block"), site.places("footed")),
        (vec![[-4.0, 2.0, 0.0]], vec![[4.0, 0.0, 0.0]])
    );
}

#[test]
fn pieces_take_after_the_selected_entity() {
    let mut site = Site::new(&[("rock.gltf", &model(0.2))]);
    let place = Transform::IDENTITY.with_scale(Vec3::splat(3.0));
    let rock = site
        .host()
        .spawn("First", (Model::new("rock.gltf"), Color::RED, place));
    site.host().editor.select([rock]);
    site.key(Key::P);
    site.drag_between(vec3(2.0, 0.0, 0.0), vec3(2.5, 0.0, 0.0));
    let copy = site.find("rock").unwrap();
    assert_eq!(
        (site.get::<Color>(copy), site.get::<Transform>(copy).scale),
        (Color::RED, place.scale)
    );
}

#[test]
fn things_are_carried_onto_surfaces_and_vertices_and_dropped_to_the_floor() {
    let mut site = Site::new(&[]);
    site.host().spawn(
        "Table",
        (Shape::cuboid(3.0, 1.0, 3.0), Transform::at(5.0, 0.5, 0.0)),
    );
    let cube = site
        .host()
        .spawn("Cube", (Shape::cube(2.0), Transform::at(-2.0, 3.0, 0.0)));
    site.host().editor.select([cube]);
    site.key(Key::End);
    assert_eq!(site.places("Cube"), [[-2.0, 1.0, 0.0]]);
    site.key(Key::U);
    site.drag_between(vec3(-2.8, 2.0, -0.8), vec3(5.2, 1.0, 0.4));
    assert_eq!(site.places("Cube"), [[5.2, 2.0, 0.4]]);
    site.press(CTRL, Key::Z);
    site.key(Key::V);
    site.drag_between(vec3(-2.9, 2.0, -0.85), vec3(6.4, 1.0, -1.3));
    assert_eq!(site.places("Cube"), [[7.5, 0.0, -0.5]]);
    site.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(site.places("Cube"), [[-2.0, 1.0, 0.0]]);
}

#[test]
fn a_model_in_other_units_gets_an_offer() {
    let mut site = Site::new(&[("giant.gltf", &model(100.0)), ("rock.gltf", &model(1.0))]);
    site.place("rock.gltf", Vec3::ZERO);
    assert!(!site.shows("across"));
    site.place("giant.gltf", vec3(3.0, 0.0, 3.0));
    assert!(site.shows("giant is 200 m across"));
    site.click("Scale it to 2.00 m");
    assert_eq!(
        site.get::<Transform>(site.find("giant").unwrap()).scale,
        Vec3::splat(0.01)
    );
    assert!(!site.shows("across"));
}

#[test]
fn files_are_browsed_by_folder_filtered_and_moved() {
    let mut site = Site::new(&[("props/rock.gltf", &model(1.0))]);
    site.place("floor.scene.json", Vec3::ZERO);
    assert!(!site.shows("rock.gltf"));
    let (from, to) = (site.at("floor.scene.json"), site.at("Folder props"));
    site.drag(from, to);
    site.click("Folder props");
    site.wait_until(|site| site.shows("props/floor.scene.json"));
    assert_eq!(
        site.get::<safi_scene::Prefab>(site.find("floor").unwrap())
            .path
            .as_str(),
        "props/floor.scene.json"
    );
    let tile = site.at("props/rock.gltf");
    site.right_click(tile, "Rename or move…");
    site.write("stone");
    site.key(Key::Enter);
    site.click("Back to All");
    site.click("Filter by kind");
    site.click("Models");
    site.wait_until(|site| site.shows("props/stone.gltf"));
    assert!(!site.shows("wall.scene.json"));
}

#[test]
fn a_drop_on_a_bevel_stays_on_the_grid() {
    let mut site = Site::new(&[]);
    let steep = safi_core::glam::Quat::from_rotation_z(0.82);
    let slope = Transform::at(0.23, 0.0, 1.1).with_rotation(steep);
    site.host()
        .spawn("Bevel", (Shape::cuboid(1.0, 0.01, 1.0), slope));
    site.key(Key::Y);
    site.place("wall.scene.json", vec3(0.23, 0.0, 1.1));
    assert_eq!(site.places("wall"), [[0.0, 0.0, 1.0]]);
}
