//! A panel that lists the guards, and a slider for their sight in the Inspector.

use std::task::Poll;

use safi::editor::{DockPlace, EditorContext, EditorExt, Panel, PanelInfo, egui};
use safi::prelude::*;
use safi::store::AssetStore;

use crate::{Patrol, Route};

pub(crate) fn add(engine: &mut Engine) -> Result<(), BoxError> {
    engine.add_panel(Patrols)?;
    engine.add_field_widget::<Patrol, f32>("sight", |ui, sight, _| {
        ui.add(egui::Slider::new(sight, 0.0..=10.0).suffix(" m"));
    })?;
    Ok(())
}

struct Patrols;

impl Panel for Patrols {
    fn info(&self) -> PanelInfo {
        PanelInfo::new("patrol/patrols", "Patrols").place(DockPlace::Bottom)
    }

    fn ui(&mut self, ui: &mut egui::Ui, cx: &mut EditorContext) {
        let store = AssetStore::of(cx.world());
        let guards = cx.world().read::<(Entity, &Patrol)>().into_iter();
        let guards: Vec<_> = guards
            .map(|(guard, patrol)| (guard, patrol.clone()))
            .collect();
        egui::Grid::new("patrols").show(ui, |ui| {
            for (guard, mut patrol) in guards {
                if ui.button(cx.name_of(guard)).clicked() {
                    cx.select([guard]);
                }
                if ui.button("Turn round").clicked() {
                    patrol.speed = -patrol.speed;
                    cx.set(ui, guard, &patrol);
                }
                ui.label(describe(&store, &patrol));
                ui.end_row();
            }
        });
    }
}

fn describe(store: &AssetStore, patrol: &Patrol) -> String {
    if patrol.route.is_empty() {
        return "no route".into();
    }
    match store.request::<Route>(&patrol.route) {
        Poll::Pending => "loading".into(),
        Poll::Ready(Err(error)) => error.to_string(),
        Poll::Ready(Ok(route)) => {
            let (length, laps) = (route.length(), patrol.walked / route.length());
            format!("{}, {length:.1} m round, {laps:.1} laps", patrol.route)
        }
    }
}
