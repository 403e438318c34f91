//! The offer to scale a model that was made in other units.

use std::collections::HashSet;

use egui::Ui;
use safi_core::ecs::{Entity, World};
use safi_core::glam::Vec3;
use safi_core::{AssetPath, Transform};
use safi_visual::{LoadedModel, Model};
use serde_json::json;

use crate::arrange::set;
use crate::context::EditorContext;
use crate::widgets::banner;
use crate::{icons, theme};

/// In metres. A model outside this is probably a hundred times too small or too large.
const USUAL: std::ops::Range<f32> = 0.04..60.0;

#[derive(Default)]
pub(crate) struct Rescale {
    /// New entities whose models have yet to load.
    waiting: Vec<Entity>,
    /// Those on offer, which share a model, and its size.
    offer: Option<(Vec<Entity>, AssetPath, f32)>,
    declined: HashSet<AssetPath>,
}

impl Rescale {
    pub(crate) fn is_open(&self) -> bool {
        self.offer.is_some()
    }

    pub(crate) fn watch(&mut self, world: &World, created: &[Entity]) {
        let is_unscaled = |&entity: &Entity| {
            world.has::<Model>(entity)
                && world
                    .get::<Transform>(entity)
                    .is_some_and(|own| own.scale == Vec3::ONE)
        };
        self.waiting.extend(created.iter().take(100));
        self.waiting.retain(is_unscaled);
        for entity in self
            .waiting
            .extract_if(.., |entity| world.has::<LoadedModel>(*entity))
        {
            let Some(model) = world
                .get::<LoadedModel>(entity)
                .filter(|own| !self.declined.contains(own.path()))
            else {
                continue;
            };
            match &mut self.offer {
                Some((entities, path, _)) if path == model.path() => entities.push(entity),
                _ => {
                    let size = model
                        .data()
                        .bounds()
                        .map(|bounds| bounds.size().max_element());
                    let odd = size.filter(|size| *size > 0.0 && !USUAL.contains(size));
                    self.offer = odd
                        .map(|size| (vec![entity], model.path().clone(), size))
                        .or(self.offer.take());
                }
            }
        }
        self.offer.take_if(|(entities, ..)| {
            entities.retain(is_unscaled);
            entities.is_empty()
        });
    }

    pub(super) fn show(&mut self, ui: &mut Ui, cx: &mut EditorContext) {
        let Some((entities, path, size)) = self.offer.clone() else {
            return;
        };
        let (factor, length) = match size > 1.0 {
            true => (0.01, format!("{size:.0} m")),
            false => (100.0, format!("{:.1} mm", size * 1e3)),
        };
        banner(
            ui,
            theme::ICE,
            format!(
                "{}  {} is {length} across",
                icons::INFO,
                cx.name_of(entities[0])
            ),
            |ui| {
                ui.horizontal(|ui| {
                    if ui
                        .button(format!("Scale it to {:.2} m", size * factor))
                        .clicked()
                    {
                        let edits = entities.iter().map(|&one| {
                            set(one, "Transform", "/scale", json!(Vec3::splat(factor)))
                        });
                        cx.edit(&cx.label("Scale", &entities), edits);
                    }
                    if ui.button("Keep its size").clicked() {
                        self.declined.insert(path);
                        self.offer = None;
                    }
                });
            },
        );
    }
}
