use egui::Key;
use safi_assets::{Material, MaterialFile, ModelMaterials};
use safi_core::glam::{Vec3, vec3};
use safi_core::{Shape, Transform};

use crate::rig::CTRL;
use crate::site::{Site, model};

fn roughness(site: &Site) -> Vec<f32> {
    let used = site.draw_list().batches().filter(|batch| !batch.is_empty());
    let mut all: Vec<_> = used
        .flat_map(|batch| vec![batch.material().roughness; batch.len()])
        .collect();
    all.sort_by(f32::total_cmp);
    all
}

#[test]
fn one_of_a_models_materials_is_adjusted_and_given_a_texture() {
    let mut site = Site::new(&[("rock.gltf", &model(3.0)), ("moss.png", "")]);
    site.place("rock.gltf", Vec3::ZERO);
    site.click("Adjust a material");
    site.click("stone");
    assert_eq!(roughness(&site), [1.0, 1.0]);
    site.fill("safi.ModelMaterials stone roughness", "0.25");
    assert_eq!(roughness(&site), [0.25, 1.0]);

    let (from, to) = (site.at("moss.png"), site.pixel(vec3(-2.5, 0.0, -0.5)));
    site.drag(from, to);
    let mut all = site.get::<ModelMaterials>(site.find("rock").unwrap());
    assert_eq!(
        ["moss", "stone"].map(|name| all.of(name).texture.to_string()),
        ["moss.png", ""]
    );
    assert_eq!(
        site.draw_list()
            .batches()
            .filter(|batch| !batch.is_empty() && batch.material().base_color_map.is_some())
            .count(),
        1
    );
}

#[test]
fn a_material_is_shared_as_a_file_and_edited_for_all() {
    let mut site = Site::new(&[]);
    let own = Material::metal(0.3).with_texture("art/rust.png");
    let first = site.host().spawn(
        "Iron",
        (Shape::cube(1.0), own.clone(), Transform::at(0.0, 0.5, 0.0)),
    );
    let second = site
        .host()
        .spawn("Other", (Shape::cube(1.0), Transform::at(4.0, 0.5, 0.0)));
    site.host().editor.select([first]);
    site.settle();
    site.node("Share as a file…").click_accesskit();
    site.settle();
    site.key(Key::Enter);
    assert!(
        site.read("materials/Iron.material.json")
            .contains("../art/rust.png")
    );
    site.fill("Search assets", "iron");
    site.wait_until(|site| site.shows("materials/Iron.material.json"));
    let (from, to) = (
        site.at("materials/Iron.material.json"),
        site.pixel(vec3(4.0, 1.0, 0.0)),
    );
    site.drag(from, to);
    assert_eq!(
        (site.get::<MaterialFile>(second), roughness(&site)),
        (site.get(first), vec![0.3, 0.3])
    );

    site.click("Edit the material");
    assert_eq!(site.get::<Material>(first), own);
    site.fill("Material roughness", "0.9");
    assert_eq!(roughness(&site), [0.3, 0.9]);
    site.node("Save to its file").click_accesskit();
    site.wait_until(|site| roughness(site) == [0.9, 0.9]);
    site.press(CTRL, Key::Z);
    site.wait_until(|site| roughness(site) == [0.3, 0.9]);
}

#[test]
fn a_bad_material_file_says_why() {
    for (text, cause) in [
        (r#"{"version": 2, "material": 7}"#, "newer Safi"),
        (
            r#"{"version": 1, "material": {"roughness": 4}}"#,
            "roughness",
        ),
        ("{\n[", "line 2"),
    ] {
        let site = Site::new(&[("bad.material.json", text)]);
        let error = safi_core::store::AssetStore::of(site.world())
            .load::<Material>("bad.material.json")
            .unwrap_err()
            .to_string();
        assert!(
            error.contains(cause) && error.contains("bad.material.json"),
            "{error}"
        );
    }
}
