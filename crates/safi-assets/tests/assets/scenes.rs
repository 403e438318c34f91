//! Scenes, nodes and bounds.

use glam::{Mat4, Quat, Vec3, vec3};
use safi_assets::{Bounds, LightKind, LoadOptions, ModelData, Projection};
use serde_json::json;

use crate::builder::{Gltf, assert_refused};

fn outline(model: &ModelData) -> Vec<(&str, Option<usize>)> {
    model
        .nodes
        .iter()
        .map(|node| (node.name.as_str(), node.parent))
        .collect()
}

#[test]
fn nodes_come_parent_first_and_once() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"] = json!([{ "mesh": 0 }, { "name": "B" }, { "name": "A", "children": [3, 1] }, { "children": [0] }]);
    gltf.json["scenes"][0]["nodes"] = json!([0, 2]);
    let expected = [
        ("A", None),
        ("Node 3", Some(0)),
        ("Node 0", Some(1)),
        ("B", Some(0)),
    ];
    assert_eq!(outline(&gltf.load()), expected);
    gltf.json["scenes"] = json!(null);
    assert_eq!(outline(&gltf.load()), expected);
    gltf.json["nodes"][1]["children"] = json!([0]);
    assert_eq!(
        outline(&gltf.load_with_warning("nodes[0]: it is listed twice")),
        expected
    );
}

#[test]
fn any_scene_can_be_chosen() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"] = json!([{ "name": "A", "mesh": 0 }, { "name": "B", "mesh": 0 }]);
    gltf.json["scenes"] = json!([{ "nodes": [0] }, { "name": "Night", "nodes": [1] }]);
    assert_eq!(outline(&gltf.load()), [("A", None)]);
    gltf.json["scene"] = json!(1);
    let model = gltf.load();
    assert_eq!((outline(&model), model.scene), (vec![("B", None)], 1));
    assert_eq!(model.scenes, ["Scene 0", "Night"]);
    let choose =
        |scene| ModelData::from_bytes("a", &gltf.glb(), &LoadOptions::default().scene(scene));
    assert_eq!(outline(&choose(0).unwrap()), [("A", None)]);
    assert_refused(choose(2), "there is no scene 2");
}

#[test]
fn matrices_survive_mirroring_and_flattening() {
    let rotation = Quat::from_axis_angle(vec3(1.0, 2.0, 3.0).normalize(), 1.0);
    for code in 0..27 {
        let scale = Vec3::from([1, 3, 9].map(|place| [2.0, -3.0, 0.0][code / place % 3]));
        let matrix = Mat4::from_scale_rotation_translation(scale, rotation, Vec3::Y);
        let mut gltf = Gltf::triangle();
        gltf.json["nodes"][0]["matrix"] = json!(matrix.to_cols_array());
        let found = Mat4::from(gltf.load().nodes[0].rest_pose().to_affine());
        assert!(found.abs_diff_eq(matrix, 1e-5), "{scale}: {found}");
    }
}

#[test]
fn cameras_and_lights_are_read() {
    let mut gltf = Gltf::triangle();
    gltf.json["cameras"] = json!([
        { "type": "perspective", "perspective": { "yfov": 0.5, "znear": 0.25 } },
        { "type": "orthographic", "orthographic": { "xmag": 9, "ymag": 2, "znear": 1, "zfar": 5 } },
    ]);
    let spot = json!({ "type": "spot", "color": [1, 0, 0], "intensity": 30, "range": 4, "spot": { "outerConeAngle": 0.5 } });
    gltf.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [spot] } });
    gltf.json["nodes"] = json!([
        { "mesh": 0, "camera": 0, "children": [1] },
        { "camera": 1, "extensions": { "KHR_lights_punctual": { "light": 0 } } },
    ]);
    let nodes = gltf.load().nodes;
    assert_eq!(
        nodes[0].camera,
        Some(Projection::Perspective {
            fov_y: 0.5,
            near: 0.25
        })
    );
    assert_eq!(
        nodes[1].camera,
        Some(Projection::Orthographic {
            height: 4.0,
            near: 1.0,
            far: 5.0
        })
    );
    let light = nodes[1].light.unwrap();
    assert_eq!(
        light.kind,
        LightKind::Spot {
            inner: 0.0,
            outer: 0.5
        }
    );
    assert_eq!(
        (light.color, light.intensity, light.range),
        (Vec3::X, 30.0, Some(4.0))
    );
}

#[test]
fn instances_count_in_triangles_and_bounds() {
    let mut gltf = Gltf::triangle();
    let positions = gltf.floats("VEC3", &[0.0, 0.0, 0.0, 5.0, 0.0, 0.0]);
    gltf.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    gltf.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": positions } } });
    let model = gltf.load();
    assert_eq!(
        (model.triangles(), model.bounds().unwrap().max),
        (2, vec3(12.0, 2.0, 0.0))
    );
}

#[test]
fn bounds_hug_the_vertices_of_a_turned_mesh() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"][0]["rotation"] =
        json!(Quat::from_rotation_z(45_f32.to_radians()).to_array());
    let top = gltf.load().bounds().unwrap().max.y;
    assert!((top - 0.5_f32.sqrt()).abs() < 1e-6, "{top}");
}

#[test]
fn bounds_follow_morph_weights_and_the_skin_but_not_the_skinned_node() {
    let mut gltf = Gltf::triangle();
    let lift = gltf.floats("VEC3", &[0.0, 0.0, 4.0].repeat(3));
    gltf.primitive()["targets"] = json!([{ "POSITION": lift }]);
    gltf.json["meshes"][0]["weights"] = json!([1]);
    gltf.json["nodes"][0]["weights"] = json!([0.5]);
    gltf.json["nodes"][0]["translation"] = json!([100, 0, 0]);
    assert_eq!(gltf.load().bounds().unwrap().min, vec3(100.0, 0.0, 2.0));

    let joint = gltf.skin();
    gltf.json["nodes"][joint]["scale"] = json!([3, 3, 3]);
    let inverse_bind = gltf.floats("MAT4", &Mat4::from_translation(Vec3::X).to_cols_array());
    gltf.json["skins"][0]["inverseBindMatrices"] = json!(inverse_bind);
    let expected = Some(Bounds {
        min: vec3(3.0, 0.0, 6.0),
        max: vec3(6.0, 3.0, 6.0),
    });
    assert_eq!(gltf.load().bounds(), expected);

    // An exporter may forget to put the skeleton in the scene.
    gltf.json["scenes"][0]["nodes"] = json!([0]);
    assert_eq!(gltf.load().bounds(), expected);

    gltf.attribute("JOINTS_0", "VEC4", &[1.0; 12]);
    assert_eq!(
        gltf.load_with_warning("uses 2 joints, but skins[0] has 1")
            .nodes[0]
            .skin,
        None
    );
}
