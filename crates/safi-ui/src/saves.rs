//! Saving and loading from a menu.

use egui::{Button, ColorImage, Id, Image, Response, RichText, TextureHandle, Ui, vec2};
use safi_core::save::{SaveInfo, SaveRequest};
use safi_host::time::SystemTime;
use safi_save::{SaveSlots, Slot};

use crate::{Hud, Message};

const THUMBNAIL_HEIGHT: f32 = 54.0;

impl<'a, M: Message> Hud<'a, M> {
    /// The saves on the disk, and how saving is going.
    pub fn saves(&self) -> &'a SaveSlots {
        self.get()
    }

    /// Saves the game as the last frame left it. `label` is shown beside the slot.
    pub fn save_game(&self, slot: &str, label: &str) {
        let (slot, label) = (slot.to_owned(), label.to_owned());
        self.edit(SaveRequest::Save { slot, label }.to_edit());
    }

    /// Loads a slot, and plays on from it.
    pub fn load_game(&self, slot: &str) {
        self.edit(SaveRequest::Load(slot.to_owned()).to_edit());
    }

    /// Deletes a slot.
    pub fn delete_save(&self, slot: &str) {
        self.edit(SaveRequest::Delete(slot.to_owned()).to_edit());
    }

    /// Writes the last minute as a bug report, if the app keeps it.
    pub fn report_bug(&self) {
        self.edit(SaveRequest::ReportBug.to_edit());
    }

    /// A slot's thumbnail as a texture, if it has one.
    pub fn thumbnail(&self, slot: &Slot) -> Option<TextureHandle> {
        let info = slot.info.as_ref().ok()?;
        let (picture, id) = (
            info.thumbnail.as_ref()?,
            Id::unique(("thumbnail", &slot.name)),
        );
        let known = self
            .context()
            .data(|data| data.get_temp::<(u64, TextureHandle)>(id));
        if let Some((_, texture)) = known.filter(|(time, _)| *time == info.unix_milliseconds) {
            return Some(texture);
        }
        let image = ColorImage::from_rgb(picture.size(), picture.rgb());
        let texture = self
            .context()
            .load_texture(&slot.name, image, Default::default());
        let kept = (info.unix_milliseconds, texture.clone());
        self.context().data_mut(|data| data.insert_temp(id, kept));
        Some(texture)
    }

    /// A button with a slot's thumbnail, its label or name, how long it was played and how old it is.
    pub fn slot_button(&self, ui: &mut Ui, slot: &Slot) -> Response {
        let (title, details) = match &slot.info {
            Ok(info) if info.label.is_empty() => (&slot.name, details(info)),
            Ok(info) => (&info.label, details(info)),
            Err(_) => (&slot.name, "cannot be read".to_owned()),
        };
        let mut text = egui::text::LayoutJob::default();
        for part in [
            RichText::new(title),
            RichText::new(format!("\n{details}")).small(),
        ] {
            part.append_to(
                &mut text,
                ui.style(),
                egui::FontSelection::Default,
                egui::Align::Min,
            );
        }
        let mut atoms = egui::Atoms::new((text, egui::Atom::grow()));
        if let Some(texture) = self.thumbnail(slot) {
            let size = vec2(texture.aspect_ratio().min(2.0), 1.0) * THUMBNAIL_HEIGHT;
            atoms.push_left(Image::new((texture.id(), size)));
        }
        let response = ui.add(Button::new(atoms).gap(12.0));
        match &slot.info {
            Ok(_) => response,
            Err(why) => response.on_hover_text(why),
        }
    }
}

fn details(info: &SaveInfo) -> String {
    let played = info.played.as_secs_f64() as u64;
    let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH);
    let saved_at = std::time::Duration::from_millis(info.unix_milliseconds);
    let age = now.unwrap_or_default().saturating_sub(saved_at);
    let age = match age.as_secs() / 60 {
        0 => "just now".to_owned(),
        minutes @ ..120 => format!("{minutes} min ago"),
        minutes @ ..2880 => format!("{} h ago", minutes / 60),
        minutes => format!("{} days ago", minutes / 1440),
    };
    format!(
        "{}:{:02}:{:02} · {age}",
        played / 3600,
        played / 60 % 60,
        played % 60
    )
}
