//! Damages a file that uses most of glTF, and checks that whatever opens is fit to use.

use safi_assets::{LoadOptions, ModelData};
use serde_json::{Value, json};

use crate::builder::{Gltf, png};

fn rich_file() -> Gltf {
    let mut gltf = Gltf::with_image(&png());
    gltf.json["materials"][0]["normalTexture"] = json!({ "index": 0 });
    gltf.indices(&[0, 1, 2]);
    let joint = gltf.skin();
    let inverse_bind = gltf.floats("MAT4", &glam::Mat4::IDENTITY.to_cols_array());
    gltf.json["skins"][0]["inverseBindMatrices"] = json!(inverse_bind);
    let indices = gltf.view(&[1]);
    let sparse = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": 0 } });
    let target = gltf.push(
        "accessors",
        json!({ "componentType": 5126, "type": "VEC3", "count": 3, "sparse": sparse }),
    );
    gltf.primitive()["targets"] = json!([{ "POSITION": target }]);
    gltf.primitive()["mode"] = json!(4);
    gltf.json["bufferViews"][0]["byteStride"] = json!(12);
    gltf.animate(joint, "rotation", "CUBICSPLINE", &[0.0, 1.0], &[0.5; 24]);
    gltf.animate(0, "weights", "LINEAR", &[0.0, 1.0], &[0.0, 1.0]);
    gltf.push(
        "cameras",
        json!({ "type": "perspective", "perspective": { "yfov": 1, "znear": 1 } }),
    );
    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } });
    let matrix = glam::Mat4::from_rotation_x(1.0).to_cols_array();
    let child = gltf.push(
        "nodes",
        json!({ "mesh": 0, "camera": 0, "matrix": matrix, "extensions": instancing }),
    );
    gltf.json["nodes"][joint]["children"] = json!([child]);
    gltf.load();
    gltf
}

/// Whether the file opened.
fn check(bytes: &[u8]) -> bool {
    let options = LoadOptions::default().memory_limit(16 << 20);
    let model = match ModelData::from_bytes("mutant", bytes, &options) {
        Ok(model) => model,
        Err(error) => {
            assert_eq!(error.to_string().lines().count(), 1);
            return false;
        }
    };
    for (index, node) in model.nodes.iter().enumerate() {
        assert!(node.parent.is_none_or(|parent| parent < index));
        assert!(node.rotation.is_normalized() && node.scale.is_finite());
        for mesh in node.parts.iter().map(|part| &part.mesh) {
            assert_eq!(mesh.validate(), Ok(()));
            let joints = node
                .skin
                .map_or(usize::MAX, |skin| model.skins[skin].joints.len());
            assert!(
                mesh.joints
                    .iter()
                    .flatten()
                    .all(|&joint| usize::from(joint) < joints)
            );
        }
    }
    let mut pose = model.rest_pose();
    model
        .clips
        .iter()
        .for_each(|clip| clip.sample(clip.duration() * 0.4, &mut pose));
    assert!(
        model
            .posed_bounds(&pose)
            .is_none_or(|b| b.min.is_finite() && b.max.is_finite())
    );
    true
}

fn pointers(value: &Value, path: String, all: &mut Vec<String>) {
    match value {
        Value::Object(members) => members
            .iter()
            .for_each(|(k, v)| pointers(v, format!("{path}/{k}"), all)),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(i, v)| pointers(v, format!("{path}/{i}"), all)),
        _ => {}
    }
    all.push(path);
}

#[test]
fn any_value_may_be_replaced() {
    let original = rich_file();
    let mut all = Vec::new();
    pointers(&original.json, String::new(), &mut all);
    let values = json!([
        null,
        0,
        1,
        2,
        -1,
        5121,
        4_000_000_000_u32,
        3e38,
        "VEC4",
        [],
        {}
    ]);
    let mut outcomes = [0; 2];
    for pointer in &all {
        for value in values.as_array().unwrap() {
            let mut mutant = original.clone();
            *mutant.json.pointer_mut(pointer).unwrap() = value.clone();
            outcomes[usize::from(check(&mutant.glb()))] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}

#[test]
fn any_bytes_may_be_changed() {
    let original = rich_file();
    let glb = original.glb();
    let mut outcomes = [0; 2];
    for seed in 0..1_500_u64 {
        let random =
            |draw: u64| xxhash_rust::xxh3::xxh3_64_with_seed(&draw.to_le_bytes(), seed) as usize;
        // Two rounds in three spare the JSON, which hardly any change leaves valid.
        let reach = if seed % 3 == 0 {
            glb.len()
        } else {
            original.binary.len()
        };
        let mut mutant = glb.clone();
        for change in 0..=seed % 8 {
            let byte = [0, 0x7F, 0xFF, random(change + 10) as u8][random(change + 20) % 4];
            mutant[glb.len() - 1 - random(change) % reach] = byte;
        }
        outcomes[usize::from(check(&mutant))] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
