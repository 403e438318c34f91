//! Plays any of a model's clips outside Play. It changes the picture and nothing else.

use egui::{Slider, Ui};
use safi_core::ecs::Entity;
use safi_visual::{ClipPreview, ModelData};

use super::form::Form;
use crate::icons;
use crate::widgets::{IconButton, combo};

const OFF: &str = "Off";

#[derive(Default)]
pub(crate) struct Preview {
    current: Option<ClipPreview>,
    playing: bool,
    shown: bool,
}

impl Preview {
    /// A preview ends when its controls go out of sight.
    pub(crate) fn take_shown(&mut self) -> Option<ClipPreview> {
        let shown = std::mem::take(&mut self.shown);
        self.current = self.current.filter(|_| shown);
        self.current
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, form: &mut Form, entity: Entity, model: &ModelData) {
        self.shown = true;
        let clips = &model.clips;
        self.current = (self.current).filter(|now| now.entity == entity && now.clip < clips.len());
        if clips.is_empty() {
            return;
        }
        let mut names = vec![OFF];
        names.extend(clips.iter().map(|clip| clip.name()));
        let chosen = names[self.current.map_or(0, |now| now.clip + 1)];
        if let Some(index) = combo(
            &mut form.row(ui, "preview clip"),
            "Preview clip",
            chosen,
            &names,
        ) {
            self.playing = true;
            self.current = index.checked_sub(1).map(|clip| ClipPreview {
                entity,
                clip,
                seconds: 0.0,
            });
        }
        let Some(now) = &mut self.current else { return };
        let duration = clips[now.clip].duration();
        let mut row = form.row(ui, "preview time");
        let (icon, name) = match self.playing {
            true => (icons::PAUSE, "Hold the preview"),
            false => (icons::PLAY, "Run the preview"),
        };
        self.playing ^= row.add(IconButton::new(icon, name)).clicked();
        row.spacing_mut().slider_width = (row.available_width() - 52.0).max(20.0);
        let slider = Slider::new(&mut now.seconds, 0.0..=duration).show_value(false);
        if row.add(slider).accessible_name("Preview time").changed() {
            self.playing = false;
        }
        row.weak(format!("{:.2} s", now.seconds));
        if self.playing && duration > 0.0 {
            now.seconds = (now.seconds + ui.input(|input| input.stable_dt)) % duration;
        }
    }
}
