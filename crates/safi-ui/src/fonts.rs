//! Gives egui the game's fonts, and warns of the characters that none has.

use std::sync::Arc;

use egui::epaint::{ClippedShape, Shape};
use egui::{Context, FontData, FontDefinitions, FontFamily};
use safi_core::ecs::World;
use safi_draw::{FontList, MissingGlyphs};
use safi_visual::Fonts;

#[derive(Default)]
pub(crate) struct GameFonts {
    installed: FontList,
    missing: MissingGlyphs,
}

impl GameFonts {
    /// Call it before a pass. A game with no fonts keeps whatever it has given the context itself.
    pub(crate) fn install(&mut self, world: &World, context: &Context) {
        let mut wanted = FontList::default();
        Fonts::load_into(world, &mut wanted);
        if wanted == self.installed {
            return;
        }
        let mut definitions = FontDefinitions::default();
        for (nth, font) in wanted.0.iter().enumerate() {
            let name = format!("game font {nth}");
            let data = FontData::from_blob(font.clone(), 0);
            definitions.font_data.insert(name.clone(), Arc::new(data));
            for (family, names) in &mut definitions.families {
                // Columns of digits must stay aligned.
                let place = nth + usize::from(*family == FontFamily::Monospace);
                names.insert(place.min(names.len()), name.clone());
            }
        }
        context.set_fonts(definitions);
        self.installed = wanted;
    }

    /// Call it after a pass, with what that drew.
    pub(crate) fn check(&mut self, context: &Context, shapes: &[ClippedShape]) {
        shapes
            .iter()
            .for_each(|clipped| self.check_shape(context, &clipped.shape));
        if let Some(warning) = self.missing.take_warning() {
            tracing::warn!("{warning}");
        }
    }

    fn check_shape(&mut self, context: &Context, shape: &Shape) {
        match shape {
            Shape::Vec(shapes) => shapes
                .iter()
                .for_each(|shape| self.check_shape(context, shape)),
            Shape::Text(text) if !text.galley.text().is_ascii() => context.fonts_mut(|fonts| {
                let job = &text.galley.job;
                let Some(font) = job.sections.first().map(|section| &section.format.font_id) else {
                    return;
                };
                let visible = job
                    .text
                    .chars()
                    .filter(|c| !c.is_control() && !c.is_whitespace());
                visible
                    .filter(|&c| !fonts.has_glyph(font, c))
                    .for_each(|c| self.missing.add(c));
            }),
            _ => {}
        }
    }
}
