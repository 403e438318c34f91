//! Dropping a texture or a material on a thing.

use egui::{Response, Ui};
use safi_core::AssetPath;
use safi_document::SceneEdit;
use safi_visual::{LoadedModel, Material, MaterialFile, ModelMaterials, tool};
use serde_json::json;

use super::landing::Aim;
use crate::arrange::set;
use crate::asset_files::{AssetFile, Kind};
use crate::context::EditorContext;
use crate::theme;

pub(super) fn show(ui: &Ui, cx: &mut EditorContext, aim: Aim, picture: &Response) -> Option<()> {
    let file = picture
        .dnd_hover_payload::<AssetFile>()
        .filter(|file| matches!(file.kind, Kind::Image | Kind::Material))?;
    let (world, path) = (cx.engine.world(), AssetPath::new(&file.path));
    let met = tool::surface(world, aim.view.ray(aim.at), |_| true)?;
    let (entity, is_image) = (met.hit.entity, file.kind == Kind::Image);
    // On a model it goes to the one material that is under the pointer.
    let own = world
        .get::<LoadedModel>(entity)
        .filter(|_| !world.has::<Material>(entity) && !world.has::<MaterialFile>(entity));
    let name = own.and_then(|model| {
        let mut parts = model.data().nodes.iter().flat_map(|node| &node.parts);
        let part = parts.find(|part| std::sync::Arc::ptr_eq(&part.mesh, met.batch.mesh()))?;
        model
            .data()
            .materials
            .iter()
            .find(|named| std::sync::Arc::ptr_eq(&named.1, &part.material))
    });
    let label = cx.label(&format!("Put {} on", file.stem()), &[entity]);
    if !ui.input(|input| input.pointer.primary_released()) {
        let text = name.map_or(label.clone(), |(name, _)| format!("{label}: {name}"));
        let galley = ui
            .painter()
            .layout_no_wrap(text, theme::body(), theme::STRONG);
        let at = aim.at + egui::vec2(20.0, -24.0);
        ui.painter().rect_filled(
            egui::Rect::from_min_size(at, galley.size()).expand2(egui::vec2(7.0, 4.0)),
            theme::ROUND,
            theme::SELECTED,
        );
        ui.painter().galley(at, galley, theme::STRONG);
        return None;
    }
    let edits = match name {
        Some((name, _)) => {
            let mut all = world
                .get::<ModelMaterials>(entity)
                .cloned()
                .unwrap_or_default();
            match is_image {
                true => all.of(name).texture = path,
                false => (*all.of(name), all.of(name).file) = (Default::default(), path),
            }
            vec![set(entity, "safi.ModelMaterials", "", json!(all))]
        }
        None if is_image => {
            let own = world.get::<Material>(entity).cloned().unwrap_or_default();
            vec![set(entity, "Material", "", json!(own.with_texture(path)))]
        }
        None => {
            let component = "Material".to_owned();
            vec![
                SceneEdit::Remove { entity, component },
                set(
                    entity,
                    "safi.MaterialFile",
                    "",
                    json!(MaterialFile::new(path)),
                ),
            ]
        }
    };
    cx.edit(&label, edits);
    Some(())
}
