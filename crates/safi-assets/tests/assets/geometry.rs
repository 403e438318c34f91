//! Primitives and accessors.

use std::sync::Arc;

use glam::Vec3;
use safi_assets::Topology::{Lines, Points, Triangles};
use serde_json::json;

use crate::builder::{Gltf, TRIANGLE, png};

const STRIP: [f32; 12] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0];

#[test]
fn every_mode_becomes_a_plain_list() {
    for (mode, topology, indices) in [
        (0, Points, &[0, 1, 2, 3][..]),
        (1, Lines, &[0, 1, 2, 3]),
        (2, Lines, &[0, 1, 1, 2, 2, 3, 3, 0]),
        (3, Lines, &[0, 1, 1, 2, 2, 3]),
        (5, Triangles, &[0, 1, 2, 1, 3, 2]),
        (6, Triangles, &[1, 2, 0, 2, 3, 0]),
    ] {
        let mut gltf = Gltf::with_positions(&STRIP);
        gltf.attribute("NORMAL", "VEC3", &[0.0, 0.0, 1.0].repeat(4));
        gltf.primitive()["mode"] = json!(mode);
        let mesh = gltf.mesh();
        assert_eq!(
            (mesh.topology, &mesh.indices[..]),
            (topology, indices),
            "mode {mode}"
        );
    }
    let model = Gltf::with_positions(&STRIP).load_with_warning("form nothing");
    assert_eq!(model.triangles(), 1);
}

#[test]
fn interleaved_attributes_are_taken_apart() {
    let mut gltf = Gltf::triangle();
    let vertices: Vec<f32> = TRIANGLE
        .chunks(3)
        .flat_map(|p| [p[0], p[1], p[2], p[0], 0.5])
        .collect();
    let view = gltf.view(bytemuck::cast_slice(&vertices));
    gltf.json["bufferViews"][view]["byteStride"] = json!(20);
    gltf.json["accessors"][0]["bufferView"] = json!(view);
    let uvs = json!({ "bufferView": view, "byteOffset": 12, "componentType": 5126, "type": "VEC2", "count": 3 });
    let uvs = gltf.push("accessors", uvs);
    gltf.primitive()["attributes"]["TEXCOORD_1"] = json!(uvs);
    let mesh = gltf.mesh();
    assert_eq!(mesh.positions.as_flattened(), TRIANGLE);
    assert_eq!(mesh.uvs, [vec![], vec![[0.0, 0.5], [1.0, 0.5], [0.0, 0.5]]]);
}

#[test]
fn sparse_values_replace_stored_ones_or_zeros() {
    let mut gltf = Gltf::triangle();
    let (indices, values) = (
        gltf.view(&[2]),
        gltf.view(bytemuck::cast_slice(&[7.0_f32, 8.0, 9.0])),
    );
    gltf.json["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": { "bufferView": indices, "componentType": 5121 },
        "values": { "bufferView": values },
    });
    assert_eq!(
        gltf.mesh().positions,
        [[0.0; 3], [1.0, 0.0, 0.0], [7.0, 8.0, 9.0]]
    );
    gltf.json["accessors"][0]["bufferView"] = json!(null);
    assert_eq!(gltf.mesh().positions, [[0.0; 3], [0.0; 3], [7.0, 8.0, 9.0]]);
    gltf.binary[36] = 3;
    gltf.assert_refused("sparse index 3 is not below 3");
}

#[test]
fn quantized_attributes_are_scaled_only_if_normalized() {
    let mut gltf = Gltf::triangle();
    gltf.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    let positions = gltf.accessor(5122, "VEC3", &[0_i16, 0, 0, 300, 0, 0, 0, -300, 0]);
    let normals = gltf.accessor(5120, "VEC3", &[0_i8, 0, -128].repeat(3));
    let uvs = gltf.accessor(5123, "VEC2", &[0_u16, 65_535].repeat(3));
    let colors = gltf.accessor(5121, "VEC3", &[255_u8, 51, 0].repeat(3));
    for accessor in [normals, uvs] {
        gltf.json["accessors"][accessor]["normalized"] = json!(true);
    }
    gltf.primitive()["attributes"] =
        json!({ "POSITION": positions, "NORMAL": normals, "TEXCOORD_0": uvs, "COLOR_0": colors });
    let mesh = gltf.mesh();
    assert_eq!(mesh.positions[2], [0.0, -300.0, 0.0]);
    assert_eq!(
        (mesh.normals[0], mesh.uvs[0][0]),
        ([0.0, 0.0, -1.0], [0.0, 1.0])
    );
    assert_eq!(mesh.colors[0], [1.0, 0.2, 0.0, 1.0]);
}

#[test]
fn missing_normals_are_flat_and_follow_morph_targets() {
    let mut gltf = Gltf::with_positions(&[&TRIANGLE[..], &[0.0, 0.0, 1.0]].concat());
    gltf.indices(&[0, 1, 2, 0, 2, 3]);
    let mesh = gltf.mesh();
    let normals: Vec<Vec3> = mesh
        .indices
        .iter()
        .map(|&v| mesh.normals[v as usize].into())
        .collect();
    assert_eq!(normals, [[Vec3::Z; 3], [Vec3::X; 3]].concat());

    let mut gltf = Gltf::triangle();
    let fold = gltf.floats("VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, -1.0, -1.0]);
    gltf.primitive()["targets"] = json!([{ "POSITION": fold }]);
    assert_eq!(gltf.mesh().morph_targets[0].normals, [[0.0, 1.0, -1.0]; 3]);
}

#[test]
fn unusable_numbers_are_repaired() {
    let mut gltf = Gltf::triangle();
    gltf.attribute(
        "NORMAL",
        "VEC3",
        &[0.0, 0.0, 5.0, 0.0, 0.0, 0.0, f32::NAN, 0.0, 0.0],
    );
    let model = gltf.load_with_warning("accessors[1]: NaN or infinite values are read as 0");
    assert_eq!(model.nodes[0].parts[0].mesh.normals, [[0.0, 0.0, 1.0]; 3]);
}

#[test]
fn a_normal_map_gets_tangents_from_its_own_uv_set() {
    let mut gltf = Gltf::with_image(&png());
    assert!(gltf.mesh().tangents.is_empty());
    gltf.json["materials"][0]["normalTexture"] = json!({ "index": 0 });
    assert_eq!(gltf.mesh().tangents, [[1.0, 0.0, 0.0, 1.0]; 3]);
    gltf.attribute("TEXCOORD_1", "VEC2", &[1.0, 1.0, 0.0, 1.0, 1.0, 0.0]);
    gltf.json["materials"][0]["normalTexture"]["texCoord"] = json!(1);
    assert_eq!(gltf.mesh().tangents, [[-1.0, 0.0, 0.0, -1.0]; 3]);
}

#[test]
fn a_vertex_keeps_its_four_strongest_joints() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("JOINTS_0", "VEC4", &[0.0, 1.0, 2.0, 3.0].repeat(3));
    gltf.attribute("WEIGHTS_0", "VEC4", &[2.0, 0.5, 1.0, 1.0].repeat(3));
    gltf.attribute("JOINTS_1", "VEC4", &[4.0, 99.0, 99.0, 99.0].repeat(3));
    gltf.attribute("WEIGHTS_1", "VEC4", &[4.0, 0.0, 0.0, 0.0].repeat(3));
    let model = gltf.load_with_warning("four strongest");
    let mesh = &model.nodes[0].parts[0].mesh;
    assert_eq!(
        (mesh.joints[0], mesh.weights[0]),
        ([4, 0, 2, 3], [0.5, 0.25, 0.125, 0.125])
    );
}

#[test]
fn shared_geometry_is_not_copied_for_each_user() {
    let mut gltf = Gltf::with_positions(&STRIP);
    gltf.indices(&[0, 1, 2]);
    let first = gltf.primitive().clone();
    gltf.indices(&[3, 2, 1]);
    let second = gltf.primitive().clone();
    gltf.json["meshes"] = json!([{ "primitives": [first, second] }, { "primitives": [first] }]);
    gltf.json["nodes"] = json!([{ "mesh": 0, "children": [1] }, { "mesh": 1 }]);
    let model = gltf.load();
    assert!(Arc::ptr_eq(
        &model.nodes[0].parts[0].mesh,
        &model.nodes[1].parts[0].mesh
    ));
    let compacted = &model.nodes[0].parts[1].mesh;
    assert_eq!(
        (compacted.positions.as_flattened(), &compacted.indices[..]),
        (&STRIP[3..], &[2, 1, 0][..])
    );
}

/// A triangle whose indices are a meshopt sequence: a header, three zigzag deltas and padding.
fn with_meshopt_indices() -> Gltf {
    let mut gltf = Gltf::triangle();
    gltf.indices(&[0, 0, 0]);
    let packed = gltf.view(&[0xD1, 8, 2, 2, 0, 0, 0, 0]);
    let mut extension = gltf.json["bufferViews"][packed].clone();
    (
        extension["mode"],
        extension["count"],
        extension["byteStride"],
    ) = (json!("INDICES"), json!(3), json!(2));
    gltf.json["bufferViews"][1]["extensions"] = json!({ "EXT_meshopt_compression": extension });
    gltf.json["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    gltf
}

#[cfg(feature = "compression")]
#[test]
fn compressed_data_is_unpacked_or_refused_if_damaged() {
    let mut gltf = with_meshopt_indices();
    assert_eq!(gltf.mesh().indices, [2, 1, 0]);
    gltf.binary[44] = 0;
    gltf.assert_refused("bufferViews[1].extensions.EXT_meshopt_compression: ");

    let mut gltf = Gltf::triangle();
    gltf.primitive()["extensions"] = json!({ "KHR_draco_mesh_compression": { "bufferView": 0, "attributes": { "POSITION": 0 } } });
    gltf.assert_refused("the Draco data is damaged");
}

#[cfg(not(feature = "compression"))]
#[test]
fn a_build_without_decoders_names_the_feature() {
    with_meshopt_indices()
        .assert_refused("EXT_meshopt_compression; build with the `compression` feature");
}
