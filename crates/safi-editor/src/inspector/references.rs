//! Fields that refer to an entity or a file.

use egui::{Button, Popup, PopupCloseBehavior, Response, ScrollArea, StrokeKind, Ui};
use safi_core::ecs::Entity;
use serde_json::{Value, json};

use super::form::Form;
use crate::asset_files::{AssetFile, Kind, split};
use crate::selection::Dragged;
use crate::theme::{self, ROW};
use crate::widgets::{self, IconButton};
use crate::{icons, looks};

/// A picker lists this many; searching finds the rest.
const MAX_LISTED: usize = 60;

pub(crate) fn link(form: &mut Form, ui: &mut Ui, label: &str, value: &Value) {
    let world = form.subject.world;
    let target: Entity = serde_json::from_value(value.clone()).unwrap_or_default();
    let mut row = form.row(ui, label);
    let text = match target {
        Entity::NONE => "None".into(),
        _ => looks::name(world, target),
    };
    let button = Button::new(format!("{}  {text}", icons::LINK))
        .right_text("")
        .truncate()
        .min_size(row.available_size());
    let button = (row.add(button).accessible_name(form.name()))
        .on_hover_text("Choose an entity, or drop one here from the hierarchy");
    if let Some(dragged) = dropped::<Dragged>(&row, &button) {
        form.set(json!(dragged.0));
    }
    let picked = picker(&button, "Search entities", |ui, needle| {
        let named = world.entities().map(|e| (e, looks::name(world, e)));
        let mut picked = None;
        let found = named.filter(|(_, name)| widgets::matches(name, needle));
        for (entity, name) in found.take(MAX_LISTED) {
            let icon = looks::icon(world, entity).0;
            if widgets::icon_row(ui, icon, &name, entity == target).clicked() {
                picked = Some(entity);
            }
        }
        picked
    });
    if let Some(entity) = picked {
        form.set(json!(entity));
    }
}

pub(crate) fn asset(form: &mut Form, ui: &mut Ui, label: &str, value: &Value) {
    let path = value.as_str().unwrap_or_default();
    let mut row = form.row(ui, label);
    let whole = row.max_rect();
    let (left, right) = whole.split_left_right_at_x(whole.right() - ROW);
    let (field, typed) = widgets::abridged_text(
        &mut widgets::strip(&mut row, left),
        form.name(),
        path,
        split(path).1,
    );
    let field = if path.contains('/') {
        field.on_hover_text(path)
    } else {
        field
    };
    let name = format!("Browse for {}", form.name());
    let browse = widgets::strip(&mut row, right).add(IconButton::new(icons::ASSETS, &name));
    let picked = picker(&browse, "Search files", |ui, needle| {
        let mut picked = None;
        let files = form.subject.assets;
        let mut found: Vec<_> = (files.iter())
            .filter(|file| file.suits(form.name()) && widgets::matches(&file.path, needle))
            .collect();
        // A path does not say what it is for. The likeliest files are those of the kind that it
        // names now, and then those that only a plugin's component can use.
        let held = files
            .iter()
            .find(|file| file.path == path)
            .map(|file| file.kind);
        found.sort_by_key(|file| {
            (
                Some(file.kind) != held,
                !matches!(file.kind, Kind::Other(_)),
            )
        });
        for file in found.into_iter().take(MAX_LISTED) {
            let row = widgets::list_row(ui, &file.path, file.path == path, egui::Sense::CLICK);
            widgets::name_in_row(
                ui,
                row.rect,
                (file.kind.icon(), theme::WEAK),
                split(&file.path),
            );
            if row.clicked() {
                picked = Some(file.path.clone());
            }
        }
        picked
    });
    let dropped = dropped::<AssetFile>(&row, &field).map(|file| file.path.clone());
    if let Some(path) = typed.or(picked).or(dropped) {
        form.set(path);
    }
}

fn dropped<T: Send + Sync + 'static>(ui: &Ui, target: &Response) -> Option<std::sync::Arc<T>> {
    target.dnd_hover_payload::<T>()?;
    let stroke = (1.5, theme::ACCENT);
    (ui.painter()).rect_stroke(target.rect, theme::ROUND, stroke, StrokeKind::Inside);
    target.dnd_release_payload()
}

/// A searchable list under a button. Its first row, "None", gives the default.
fn picker<T: Default>(
    button: &Response,
    prompt: &str,
    list: impl FnOnce(&mut Ui, &str) -> Option<T>,
) -> Option<T> {
    search_popup(button, prompt, |ui, needle| {
        let none =
            needle.is_empty() && widgets::icon_row(ui, icons::CLOSE, "None", false).clicked();
        list(ui, needle).or(none.then(T::default))
    })
}

/// A popup under a button, in which `list` shows what matches the search, given in lower case.
pub(crate) fn search_popup<T>(
    button: &Response,
    prompt: &str,
    list: impl FnOnce(&mut Ui, &str) -> Option<T>,
) -> Option<T> {
    let id = button.id.with("search");
    let popup = Popup::menu(button).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = popup.show(|ui| {
        ui.set_width(button.rect.width().max(250.0) - 14.0);
        ui.spacing_mut().item_spacing.y = 1.0;
        let typed = ui.data_mut(|data| data.remove_temp::<String>(id));
        let mut search = typed.filter(|_| !button.clicked()).unwrap_or_default();
        widgets::search(ui, &mut search, prompt).request_focus();
        let needle = search.trim().to_lowercase();
        ui.data_mut(|data| data.insert_temp(id, search));
        ui.add_space(4.0);
        let scroll = ScrollArea::vertical().max_height(260.0);
        let picked = (scroll.min_scrolled_height(260.0).auto_shrink(false))
            .show(ui, |ui| list(ui, &needle))
            .inner;
        if picked.is_some() {
            ui.close();
        }
        picked
    });
    shown?.inner
}
