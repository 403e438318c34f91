//! Damaged files are refused in one line, or opened with a warning.

use safi_assets::{Image, LoadErrorKind, LoadOptions, ModelData};
use serde_json::{Value, json};

use crate::builder::{Gltf, assert_refused, base_color_image, load, picture, png};

#[test]
fn files_that_are_not_gltf_say_what_they_are() {
    for (bytes, words) in [
        (&b""[..], "the file is empty"),
        (b"\n ", "the file is empty"),
        (b"v 0 0 0", "not a glTF file; open a .gltf or .glb"),
        (b"\x89PNG\r\n", "not a glTF file"),
        (b"{\"name\": 1}", "JSON, but not a glTF file"),
        (b"version https://git-lfs", "git lfs pull"),
        (b"PK\x03\x04", "ZIP archive"),
        (b"{\"asset\": {\"version\": \"1.0\"}}", "glTF 1.0"),
        (b"glTF\x01\0\0\0\x20\0\0\0", "glTF 1,"),
        (
            b"{\n\"asset\": oops}",
            "line 2, column 10: the JSON is not valid",
        ),
        (b"{\"asset\": {", "the JSON is cut short"),
    ] {
        assert_refused(load(bytes), words);
    }
}

#[test]
fn a_glb_cut_anywhere_is_refused_as_cut_short() {
    let glb = Gltf::triangle().glb();
    for length in 4..glb.len() {
        assert_refused(load(&glb[..length]), "cut short");
    }
}

#[test]
fn a_wrong_glb_length_is_refused_only_if_impossible() {
    let mut glb = Gltf::triangle().glb();
    glb[8..12].copy_from_slice(&4_u32.to_le_bytes());
    assert_refused(load(&glb), "impossible length of 4");
    glb[8..12].copy_from_slice(&100_u32.to_le_bytes());
    let model = load(&glb).unwrap();
    assert_eq!((model.triangles(), model.warnings.len()), (1, 1));
}

fn changed(pointer: &str, key: &str, value: Value) -> Gltf {
    let mut gltf = Gltf::triangle();
    gltf.indices(&[0, 1, 2]);
    gltf.json.pointer_mut(pointer).unwrap()[key] = value;
    gltf
}

#[test]
fn faults_in_geometry_and_hierarchy_name_their_place() {
    let attributes = "/meshes/0/primitives/0/attributes";
    for (pointer, key, value, words) in [
        (
            attributes,
            "POSITION",
            json!(9),
            "meshes[0].primitives[0].attributes.POSITION: accessors[9] does not exist",
        ),
        (
            attributes,
            "POSITION",
            json!(-1),
            "POSITION: expected a whole number",
        ),
        (
            "/accessors/0",
            "count",
            json!(4),
            "accessors[0]: it ends at byte 48, past the 36",
        ),
        (
            "/accessors/0",
            "count",
            json!(2),
            "index 2 is out of range for 2 vertices",
        ),
        (
            "/accessors/0",
            "byteOffset",
            json!(u64::MAX),
            "accessors[0]: it ends at byte",
        ),
        (
            "/accessors/0",
            "type",
            json!("VEC2"),
            "elements have 2 components, not 3",
        ),
        (
            "/accessors/0",
            "componentType",
            json!(1),
            "componentType 1 is unknown",
        ),
        (
            "/bufferViews/0",
            "byteStride",
            json!(4),
            "byteStride of 4 is less than",
        ),
        (
            "/bufferViews/0",
            "byteLength",
            json!(999),
            "buffers[0] is cut short at 44",
        ),
        (
            "/meshes/0/primitives/0",
            "mode",
            json!(7),
            "mode 7 is unknown",
        ),
        (
            "/nodes/0",
            "mesh",
            json!(1),
            "nodes[0].mesh: meshes[1] does not exist",
        ),
        (
            "/nodes/0",
            "children",
            json!([5]),
            "nodes[0].children: nodes[5] does not exist",
        ),
        (
            "/nodes/0",
            "children",
            json!([0]),
            "nodes[0]: it is its own ancestor",
        ),
        (
            "/nodes/0",
            "scale",
            json!([1, 1]),
            "nodes[0].scale: expected 3 numbers",
        ),
        ("/nodes/0", "scale", json!([1, 1, 1e99]), "finite numbers"),
        (
            "",
            "extensionsRequired",
            json!(["ACME_warp\ndrive"]),
            "not supported: ACME_warp\\ndrive",
        ),
    ] {
        changed(pointer, key, value).assert_refused(words);
    }
}

#[test]
fn float_indices_are_refused() {
    let mut gltf = Gltf::triangle();
    let indices = gltf.floats("SCALAR", &[0.0, 1.0, 2.0]);
    gltf.primitive()["indices"] = json!(indices);
    gltf.assert_refused("accessors[1]: indices must be single unsigned integers");
}

#[test]
fn a_cycle_is_named_by_a_node_inside_it() {
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"] = json!([{}, { "children": [2] }, { "children": [0, 2] }]);
    gltf.assert_refused("nodes[2]: it is its own ancestor");
}

#[test]
fn a_count_of_zero_leaves_the_primitive_out() {
    for accessor in ["/accessors/0", "/accessors/1"] {
        let model = changed(accessor, "count", json!(0)).load_with_warning("nothing to draw");
        assert_eq!((model.triangles(), model.bounds()), (0, None));
    }
}

#[test]
fn faults_in_the_rest_are_warnings() {
    let attributes = "/meshes/0/primitives/0/attributes";
    for (pointer, key, value, words) in [
        (
            attributes,
            "NORMAL",
            json!(9),
            "accessors[9] does not exist; NORMAL is left out",
        ),
        (
            "/meshes/0/primitives/0",
            "material",
            json!(3),
            "the default material is used",
        ),
        ("/nodes/0", "camera", json!(0), "the camera is left out"),
        ("/nodes/0", "skin", json!(0), "drawn without its skin"),
        ("", "scene", json!(4), "the first scene is shown"),
        ("", "asset", json!(null), "read as glTF 2.0"),
        (
            "",
            "extensionsUsed",
            json!(["ACME_sparkle"]),
            "ACME_sparkle is not supported",
        ),
    ] {
        assert_eq!(
            changed(pointer, key, value)
                .load_with_warning(words)
                .triangles(),
            1
        );
    }
}

#[test]
fn harmless_slips_of_exporters_pass_in_silence() {
    let expected = changed("/nodes/0", "name", json!(null)).mesh();
    for (pointer, key, value) in [
        ("/accessors/0", "count", json!(3.0)),
        ("/accessors/0", "min", json!([5, 5, 5])),
        ("/bufferViews/0", "byteStride", json!(0)),
        ("/buffers/0", "byteLength", json!(9999)),
        ("/nodes/0", "children", json!([])),
        ("/nodes/0", "rotation", json!([0, 0, 0, 0])),
        ("/nodes/0", "camera", json!(null)),
        ("/asset", "version", json!(2)),
    ] {
        assert_eq!(changed(pointer, key, value).mesh(), expected, "{key}");
    }
}

#[test]
fn a_track_for_a_node_that_does_not_exist_is_left_out() {
    let mut gltf = Gltf::triangle();
    gltf.animate(7, "scale", "LINEAR", &[0.0], &[1.0; 3]);
    let model =
        gltf.load_with_warning("target.node: nodes[7] does not exist; the track is left out");
    assert_eq!(model.clips[0].tracks(), []);
}

#[test]
fn an_image_needs_no_mime_type_but_does_need_data() {
    assert_eq!(
        *base_color_image(&Gltf::with_image(&png()).load()),
        picture()
    );
    let model = Gltf::textured(json!({})).load_with_warning("images[0]: it has no `uri`");
    assert_eq!(*base_color_image(&model), Image::placeholder());
}

#[test]
fn sizes_past_a_limit_are_refused_before_they_are_allocated() {
    let huge = changed("/accessors/0", "count", json!(1_u64 << 40));
    huge.assert_refused("limit of 4 GiB");
    assert_eq!(huge.try_load().unwrap_err().kind(), LoadErrorKind::TooLarge);

    let mut unbacked = changed("/accessors/0", "count", json!(50_000_000));
    unbacked.json["accessors"][0]["bufferView"] = json!(null);
    unbacked.assert_refused("50000000 elements but no data");

    let wide = Image::from_fn(16_385, 1, |_, _| [0; 4])
        .encode_png()
        .unwrap();
    Gltf::with_image(&wide)
        .assert_refused("images[0]: the image is 16385×1, past the limit of 16,384");

    let nested = format!("{{\"extras\": {}", "[".repeat(100_000));
    assert_refused(load(nested.as_bytes()), "128 deep");

    let square = Gltf::with_image(
        &Image::from_fn(256, 256, |_, _| [0; 4])
            .encode_png()
            .unwrap(),
    );
    let options = LoadOptions::default().memory_limit(200_000);
    assert_refused(
        ModelData::from_bytes("a", &square.glb(), &options),
        "limit of 200000 bytes",
    );
}

#[test]
fn a_hierarchy_may_be_ten_thousand_deep_and_no_more() {
    let chain = |depth: usize| {
        let mut gltf = Gltf::triangle();
        let links =
            (1..depth).map(|child| json!({ "children": [child], "translation": [1, 0, 0] }));
        gltf.json["nodes"] = links.chain([json!({ "mesh": 0 })]).collect();
        gltf
    };
    assert_eq!(chain(10_000).load().bounds().unwrap().min.x, 9_999.0);
    chain(10_001).assert_refused("limit of 10,000 deep");
}
