//! Real models from `../shared/gltf`, where that folder is present.

use std::path::{Path, PathBuf};

use glam::Vec3;
use safi_assets::{Image, LoadOptions, ModelData, ModelSummary, Pixels};

pub(crate) fn folder() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/gltf");
    let found = cfg!(feature = "compression") && folder.join("expected.tsv").is_file();
    assert!(
        found || std::env::var_os("SAFI_REQUIRE_SAMPLES").is_none(),
        "SAFI_REQUIRE_SAMPLES is set, but {} has no expected.tsv or `compression` is off",
        folder.display()
    );
    found.then_some(folder)
}

fn load(name: &str) -> Option<ModelData> {
    Some(ModelData::load(folder()?.join(name)).unwrap())
}

#[test]
fn every_sample_loads_as_its_row_in_the_table_says() {
    let Some(folder) = folder() else { return };
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    assert!(table.lines().count() > 1);
    for row in table.lines().skip(1) {
        let cells: Vec<&str> = row.split('\t').collect();
        let name = cells[0];
        let model = ModelData::load(folder.join(name)).unwrap();
        let summary = ModelSummary::load(folder.join(name), &LoadOptions::default()).unwrap();
        assert_eq!(summary, model.summary(), "{name}");
        assert_eq!(summary.warnings, [""; 0], "{name}");
        let counts = [
            summary.triangles as usize,
            summary.animations,
            summary.skins,
        ];
        assert_eq!(
            counts,
            [1, 8, 9].map(|i| cells[i].parse::<usize>().unwrap()),
            "{name}"
        );
        if cells[2] != "-" {
            let corner = |at: usize| Vec3::from([0, 1, 2].map(|i| cells[at + i].parse().unwrap()));
            let (min, max, found) = (corner(2), corner(5), summary.bounds.unwrap());
            let slack = 1e-5 * (max - min).max_element();
            let close = found.min.abs_diff_eq(min, slack) && found.max.abs_diff_eq(max, slack);
            assert!(close, "{name}: {found:?}");
        }
        for part in model.nodes.iter().flat_map(|node| &node.parts) {
            assert_eq!(part.mesh.validate(), Ok(()), "{name}");
            assert!(
                part.mesh.triangles() == 0 || !part.mesh.normals.is_empty(),
                "{name}"
            );
            assert!(
                part.material.normal_map.is_none() || !part.mesh.tangents.is_empty(),
                "{name}"
            );
        }
    }
}

#[test]
fn generated_tangents_agree_with_an_exporters() {
    let Some(model) = load("WaterBottle/WaterBottle.gltf") else {
        return;
    };
    let exported = &model.nodes[0].parts[0].mesh;
    let mut generated = (**exported).clone();
    generated.generate_tangents().unwrap();
    let agrees = |&(&a, &b): &(&u32, &u32)| {
        let (a, b) = (
            exported.tangents[a as usize],
            generated.tangents[b as usize],
        );
        a[3] == b[3] && Vec3::from_slice(&a).dot(Vec3::from_slice(&b)) > 0.95
    };
    let agreeing = exported
        .indices
        .iter()
        .zip(&generated.indices)
        .filter(agrees)
        .count();
    assert!(agreeing * 100 > exported.indices.len() * 95, "{agreeing}");
}

#[test]
fn a_skinned_model_stands_upright_and_moves() {
    let Some(model) = load("CesiumMan.glb") else {
        return;
    };
    let rest = model.bounds().unwrap();
    assert!(
        rest.min.y.abs() < 0.05 && (1.4..1.6).contains(&rest.max.y),
        "{rest:?}"
    );
    let mut pose = model.rest_pose();
    model.clips[0].sample(1.0, &mut pose);
    let striding = model.posed_bounds(&pose).unwrap();
    assert!(striding.size().z > rest.size().z + 0.2, "{striding:?}");
}

#[test]
fn webp_and_ktx2_textures_decode_to_pictures() {
    for name in [
        "BoxWebp/box-textured-separate.gltf",
        "CesiumBalloonKTX2.glb",
    ] {
        let Some(model) = load(name) else { return };
        let mut parts = model.nodes.iter().flat_map(|node| &node.parts);
        let image = &parts
            .find_map(|part| part.material.base_color_map.as_ref())
            .unwrap()
            .image;
        assert_ne!(**image, Image::placeholder());
        let Pixels::Rgba8(bytes) = &image.pixels else {
            panic!("{name} is not 8-bit")
        };
        assert_eq!(bytes.len() as u32, image.width * image.height * 4);
        assert!(
            bytes.chunks(4).any(|pixel| pixel != &bytes[..4]),
            "{name} is one colour"
        );
    }
}

#[test]
fn all_but_two_pointers_of_the_animated_sample_are_understood() {
    let Some(model) = load("../gltf-materials/24_animation_pointer/24_animation_pointer.gltf")
    else {
        return;
    };
    let left_out = ["/materials/5/normalTexture/offset", "/meshes/33/weights"];
    assert_eq!(model.warnings.len(), left_out.len(), "{:?}", model.warnings);
    assert!((model.warnings.iter().zip(left_out)).all(|(line, pointer)| line.contains(pointer)));
    assert!(model.clips[0].sample_properties(0.0).count() > 20);
}
