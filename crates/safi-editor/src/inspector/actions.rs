//! The buttons beside some components' fields.

use egui::Ui;
use safi_core::ecs::{Entity, Owner};
use safi_core::glam::{Vec3, Vec3Swizzles};
use safi_core::store::AssetStore;
use safi_document::SceneEdit;
use safi_level::space_of;
use safi_visual::{Color, LoadedModel, Material, MaterialData, MaterialFile, ModelMaterials, tool};
use serde_json::json;

use super::prefab;
use crate::arrange::{collider_shape, set, tidy};
use crate::command::{Command, Naming};
use crate::context::EditorContext;
use crate::log::Level;
use crate::settings::Tool;
use crate::widgets;

/// A material has so many fields that a button under them would not be found.
pub(super) fn show_above(
    ui: &mut Ui,
    cx: &mut EditorContext,
    entities: &[Entity],
    component: &str,
) {
    if let ("Material", &[entity]) = (component, entities) {
        own_material(ui, cx, entity);
    }
}

pub(super) fn show(ui: &mut Ui, cx: &mut EditorContext, entities: &[Entity], component: &str) {
    match (component, entities) {
        ("Collider", [_, ..]) => {
            ui.horizontal_wrapped(|ui| collider(ui, cx, entities));
            name_layers(ui, cx);
        }
        ("Prefab", &[instance]) => prefab::instance(ui, cx, instance),
        ("safi.MaterialFile", &[entity]) => shared_material(ui, cx, entity),
        ("Model", &[entity]) => model_materials(ui, cx, entity),
        _ => {}
    }
}

fn collider(ui: &mut Ui, cx: &mut EditorContext, entities: &[Entity]) {
    ui.spacing_mut().item_spacing.x = 4.0;
    ui.weak(" Fit");
    for (name, kind) in [
        ("Box", "Cuboid"),
        ("Sphere", "Sphere"),
        ("Capsule", "Capsule"),
        ("Cylinder", "Cylinder"),
    ] {
        if !ui
            .button(name)
            .accessible_name(format!("Fit a {name}"))
            .on_hover_text("Fits it to what is drawn, and shows handles that resize it")
            .clicked()
        {
            continue;
        }
        let world = cx.world();
        let fit = |&entity: &Entity| {
            let bounds = tool::bounds_in(world, entity, space_of(world, Some(entity)).inverse())?;
            let size = match (kind, bounds.size()) {
                ("Cuboid", size) => size,
                ("Sphere", size) => Vec3::splat(size.max_element()),
                (_, size) => size.with_x(size.xz().max_element()),
            };
            Some([
                set(entity, "Collider", "/shape", collider_shape(kind, size)),
                set(entity, "Collider", "/offset", json!(tidy(bounds.center()))),
            ])
        };
        let edits: Vec<_> = entities.iter().filter_map(fit).flatten().collect();
        if edits.is_empty() {
            cx.log.push(
                Level::Warning,
                "there is no shape or model to fit the collider to",
            );
        }
        cx.edit(&cx.label("Fit the collider of", entities), edits);
        cx.commands.push(Command::Use(Tool::Select));
    }
}

/// Goes to the singleton that holds the names, which a scene has only once it is asked for.
fn name_layers(ui: &mut Ui, cx: &mut EditorContext) {
    const LAYERS: &str = "safi.PhysicsLayers";
    if !ui.button("Name the layers…").clicked() {
        return;
    }
    if cx.world().get_json(Owner::World, LAYERS).is_err() {
        let (component, pointer) = (LAYERS.to_owned(), String::new());
        cx.edit(
            "Name the layers",
            [SceneEdit::SetSingleton {
                component,
                pointer,
                value: json!({}),
            }],
        );
    }
    ui.data_mut(|data| data.insert_temp(egui::Id::unique(("folded", LAYERS)), false));
    cx.select([]);
}

fn own_material(ui: &mut Ui, cx: &mut EditorContext, entity: Entity) {
    let (shared, own) = (
        cx.world().get::<MaterialFile>(entity).cloned(),
        cx.world().get::<Material>(entity).cloned(),
    );
    let shared = shared.filter(|shared| shared.path.is_file());
    if shared.is_some() {
        ui.weak("This is the entity's own copy.");
    }
    match shared.zip(own) {
        Some((shared, own))
            if ui
                .button("Save to its file")
                .on_hover_text("Everything that shares the file changes too")
                .clicked() =>
        {
            let edit = SceneEdit::Remove {
                entity,
                component: "Material".to_owned(),
            };
            let saved = cx.document.edit_with_file(
                cx.engine,
                format!("Save {}", shared.path),
                &shared.path,
                &shared.text_for(&own),
                [edit],
            );
            cx.attempt(saved);
        }
        None if ui.button("Share as a file…").clicked() => {
            cx.commands.push(Command::Name(
                Naming::Material(entity),
                format!("materials/{}", cx.name_of(entity)),
            ));
        }
        _ => {}
    }
}

fn shared_material(ui: &mut Ui, cx: &mut EditorContext, entity: Entity) {
    let world = cx.world();
    if world.has::<Material>(entity) {
        ui.weak("The entity's own Material is used instead.");
    } else if let Some(shared) = world
        .get::<MaterialFile>(entity)
        .filter(|shared| shared.path.is_file())
        && ui
            .button("Edit the material")
            .on_hover_text("Try changes on this entity, and then save them to the file")
            .clicked()
    {
        match AssetStore::of(world).load::<Material>(&shared.path) {
            Ok(material) => cx.edit(
                &cx.label("Edit the material of", &[entity]),
                [set(entity, "Material", "", json!(*material))],
            ),
            Err(error) => cx.log.push(Level::Warning, error),
        }
    }
}

/// Offers each of the model's materials that has no change yet. One starts with the values that it has.
fn model_materials(ui: &mut Ui, cx: &mut EditorContext, entity: Entity) {
    let (world, mut all) = (
        cx.engine.world(),
        cx.world()
            .get::<ModelMaterials>(entity)
            .cloned()
            .unwrap_or_default(),
    );
    let materials = world
        .get::<LoadedModel>(entity)
        .into_iter()
        .flat_map(|model| &model.data().materials);
    let offered: Vec<_> = materials
        .filter(|(name, _)| !all.0.contains_key(name))
        .collect();
    let names: Vec<_> = offered.iter().map(|(name, _)| name).collect();
    let picked = (!names.is_empty())
        .then(|| widgets::combo(ui, "Adjust a material", "Adjust a material", &names));
    if let Some((name, own)) = picked.flatten().map(|nth| offered[nth]) {
        let (
            change,
            MaterialData {
                base_color,
                emissive,
                ..
            },
        ) = (all.of(name), &**own);
        let strength = emissive.max_element().max(1.0);
        (change.color, change.emissive) = (
            Some(from_linear(base_color.truncate()).with_alpha(base_color.w)),
            Some(from_linear(*emissive / strength)),
        );
        (change.metallic, change.roughness, change.emissive_strength) =
            (Some(own.metallic), Some(own.roughness), Some(strength));
        cx.edit(
            &cx.label(&format!("Adjust {name} of"), &[entity]),
            [set(entity, "safi.ModelMaterials", "", json!(all))],
        );
    }
}

fn from_linear(light: Vec3) -> Color {
    let [r, g, b] = tidy(light.map(egui::ecolor::gamma_from_linear)).to_array();
    Color::rgb(r, g, b)
}
