//! The Assets panel: the files under the asset folder that the engine can use.

use std::path::Path;

use egui::{ScrollArea, Sense, Ui};
use safi_core::store::{AssetStore, LoadError};
use safi_core::{AssetPath, AssetRoot};

use crate::asset_files::AssetFile;
use crate::context::EditorContext;
use crate::panel::Panel;
use crate::panel_info::{DockPlace, PanelInfo};
use crate::theme::{self, ROW};
use crate::{icons, widgets};

#[derive(Default)]
pub(crate) struct AssetsPanel {
    search: String,
}

impl Panel for AssetsPanel {
    fn info(&self) -> PanelInfo {
        let info = PanelInfo::new("Assets", "Assets").icon(icons::ASSETS);
        info.place(DockPlace::BottomLeft).scrolls(false)
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut EditorContext) {
        let root = AssetRoot::of(cx.world()).to_owned();
        let files = cx.asset_files();
        if files.is_empty() {
            let folder = std::path::absolute(root.join(".")).unwrap_or(root);
            let message = format!(
                "Models, scenes, images and sounds in {} show here",
                folder.display()
            );
            return widgets::placeholder(ui, &message);
        }
        widgets::search(ui, &mut self.search, "Search assets");
        let needle = self.search.to_lowercase();
        let shown = files.iter().filter(|f| widgets::matches(f.path(), &needle));
        let shown: Vec<_> = shown.collect();
        let errors = cx
            .world()
            .singleton()
            .map(AssetStore::errors)
            .unwrap_or_default();
        ui.spacing_mut().item_spacing.y = 0.0;
        let scroll = ScrollArea::vertical().auto_shrink(false);
        scroll.show_rows(ui, ROW, shown.len(), |ui, range| {
            for file in &shown[range] {
                let failed = errors.iter().find(|(path, _)| path.as_str() == file.path());
                row(ui, cx, &root, file, failed.map(|(_, error)| error));
            }
        });
    }
}

fn row(
    ui: &mut Ui,
    cx: &mut EditorContext,
    root: &Path,
    file: &AssetFile,
    error: Option<&LoadError>,
) {
    let (folder, name) = file.path().rsplit_once('/').unwrap_or(("", file.path()));
    let response = widgets::list_row(ui, file.path(), false, Sense::CLICK | Sense::DRAG);
    let rect = response.rect;
    let (left, right) = rect.split_left_right_at_x(rect.left() + ROW + 2.0);
    match error {
        Some(_) => widgets::icon(ui, left, icons::ERROR, theme::RED),
        None => widgets::icon(ui, left, file.icon(), theme::WEAK),
    }
    widgets::text(ui, right, name, theme::body(), theme::TEXT);
    let named = ui
        .painter()
        .layout_no_wrap(name.into(), theme::body(), theme::TEXT);
    let rest = right.with_min_x(right.left() + named.size().x + 8.0);
    if rest.width() > 30.0 {
        widgets::text(ui, rest, folder, theme::small(), theme::FAINT);
    }
    response.dnd_set_drag_payload(file.clone());
    if response.dragged() {
        widgets::carried(ui, file.icon(), name);
    }
    let placeable = file.is_placeable();
    response.context_menu(|ui| {
        if placeable && !is_open_scene(cx, root, file) && ui.button("Add to the scene").clicked() {
            cx.add_to_scene(file);
        }
        if file.is_openable() && ui.button("Open").clicked() {
            cx.open_file(AssetPath::new(file.path()).under(root));
        }
        if let Some(store) = cx.world().singleton::<AssetStore>()
            && (error.is_some() || store.loaded().contains(&AssetPath::new(file.path())))
            && ui.button("Reload").clicked()
        {
            store.reload(file.path());
        }
        if ui.button("Copy path").clicked() {
            ui.ctx().copy_text(file.path().to_owned());
        }
    });
    if response.double_clicked() && is_open_scene(cx, root, file) {
        cx.open_file(AssetPath::new(file.path()).under(root));
    } else if placeable && response.double_clicked() {
        cx.add_to_scene(file);
    }
    response.on_hover_ui(|ui| {
        ui.label(if folder.is_empty() { name } else { file.path() });
        if let Some(error) = error {
            ui.colored_label(theme::RED, error.to_string());
        }
        ui.weak(match placeable {
            true if is_open_scene(cx, root, file) => "This is the open scene",
            true => "Drag it into the viewport, or double-click",
            false => "Drag it onto a field in the Inspector",
        });
    });
}

fn is_open_scene(cx: &EditorContext, root: &Path, file: &AssetFile) -> bool {
    let own = cx
        .document
        .path()
        .map(|path| AssetPath::between(root, path));
    own.is_some_and(|own| own.as_str() == file.path())
}
