//! Chooses a file to open or to save in.

use std::fs;
use std::path::PathBuf;

use egui::{Context, Frame, ScrollArea, Ui};

use super::modal::{CANCEL, modal};
use crate::asset_files::Kind;
use crate::icons;
use crate::theme::{self, ROW};
use crate::widgets::{self, IconButton};

const ENDING: &str = ".scene.json";

pub(super) struct Browser {
    saving: bool,
    has_models: bool,
    folder: PathBuf,
    /// Each name with its kind, which is `None` for a folder; or why the folder cannot be listed.
    entries: Result<Vec<(Option<Kind>, String)>, String>,
    /// A name in the folder, or any path.
    name: String,
}

impl Browser {
    pub(super) fn to_open(folder: PathBuf, has_models: bool) -> Self {
        Self::new(false, has_models, folder, "")
    }

    pub(super) fn to_save(folder: PathBuf, name: &str) -> Self {
        Self::new(true, false, folder, name.trim_end_matches(ENDING))
    }

    fn new(saving: bool, has_models: bool, folder: PathBuf, name: &str) -> Self {
        let listed = fs::read_dir(&folder).map_err(|error| error.to_string());
        let entries = listed.map(|entries| {
            let usable = entries.flatten().filter_map(|entry| {
                let name = entry.file_name().into_string().ok()?;
                let kind = match Kind::of(&name) {
                    _ if name.starts_with('.') => return None,
                    _ if entry.path().is_dir() => None,
                    Some(Kind::Model) if has_models => Some(Kind::Model),
                    Some(Kind::Scene) => Some(Kind::Scene),
                    _ => return None,
                };
                Some((kind, name))
            });
            let mut usable: Vec<_> = usable.collect();
            usable.sort_by_cached_key(|(kind, name)| (kind.is_some(), name.to_lowercase()));
            usable
        });
        let name = name.to_owned();
        Self {
            saving,
            has_models,
            folder,
            entries,
            name,
        }
    }

    pub(super) fn chosen(&self) -> PathBuf {
        let name = self.name.trim();
        match self.saving {
            true => self
                .folder
                .join(format!("{}{ENDING}", name.trim_end_matches(ENDING))),
            false => self.folder.join(name),
        }
    }

    fn enter(&mut self, folder: PathBuf, keep_name: bool) {
        let folder = safi_host::fs::canonicalize(&folder).unwrap_or(folder);
        let name = if self.saving && keep_name {
            &self.name
        } else {
            ""
        };
        *self = Self::new(self.saving, self.has_models, folder, name);
    }

    /// Gives the button pressed, once a file is chosen or the user gives up.
    pub(super) fn show(&mut self, ctx: &Context) -> Option<&'static str> {
        let (title, verb) = match self.saving {
            true => ("Save the scene", "Save"),
            false if !self.has_models => ("Open a scene in a new tab", "Open"),
            false => ("Open a scene or a model", "Open"),
        };
        let mut double_clicked = false;
        let answer = modal(ctx, title, &[verb, CANCEL], |ui| {
            double_clicked = self.body(ui)
        });
        let answer = answer.or(double_clicked.then_some(verb))?;
        let typed = self.folder.join(self.name.trim());
        if answer != CANCEL && typed.is_dir() && !double_clicked {
            self.enter(typed, false);
            return None;
        }
        Some(answer)
    }

    /// Says whether a file was double-clicked.
    fn body(&mut self, ui: &mut Ui) -> bool {
        let mut go_to = None;
        ui.horizontal(|ui| {
            if ui
                .add(IconButton::new(icons::UP, "Up one folder"))
                .clicked()
            {
                go_to = self.folder.parent().map(PathBuf::from);
            }
            ui.add(egui::Label::new(self.folder.display().to_string()).truncate());
        });
        let mut double_clicked = false;
        let well = Frame::NONE.fill(theme::WELL).corner_radius(theme::ROUND);
        well.inner_margin(4).show(ui, |ui| {
            ui.set_height(240.0);
            ui.take_available_width();
            ui.spacing_mut().item_spacing.y = 0.0;
            let entries = match &self.entries {
                Ok(entries) => entries,
                Err(cause) => return widgets::placeholder(ui, cause),
            };
            let scroll = ScrollArea::vertical()
                .id_salt(&self.folder)
                .auto_shrink(false);
            scroll.show_rows(ui, ROW, entries.len(), |ui, range| {
                for (kind, name) in &entries[range] {
                    let icon = kind.map_or(icons::FOLDER, Kind::icon);
                    let typed = match self.saving {
                        true => name.trim_end_matches(ENDING),
                        false => name,
                    };
                    let row =
                        widgets::icon_row(ui, icon, name, kind.is_some() && self.name == typed);
                    if row.clicked() && kind.is_none() {
                        go_to = Some(self.folder.join(name));
                    } else if row.clicked() {
                        // Only a second click on the same file counts, not one after entering a folder.
                        double_clicked = row.double_clicked() && self.name == typed;
                        self.name = typed.to_owned();
                    }
                }
            });
        });
        let ending = if self.saving { ENDING } else { "" };
        let field = widgets::line_edit(&mut self.name).hint_text("A name or a path");
        let field = ui.add(field.suffix(egui::RichText::new(ending).weak()));
        if ui.memory(|memory| memory.focused().is_none()) {
            widgets::focus_and_select(&field, &self.name);
        }
        field.accessible_name("File name");
        if let Some(folder) = go_to {
            self.enter(folder, true);
        }
        double_clicked
    }
}
