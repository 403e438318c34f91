//! The Assets panel: the folders and files under the asset folder that the engine can use.

mod items;

use egui::{Popup, Rect, ScrollArea, Sense, Ui, vec2};
use safi_core::AssetRoot;
use safi_core::store::AssetStore;

use self::items::Item;
use crate::asset_files::{Kind, split};
use crate::command::{Command, Naming};
use crate::context::EditorContext;
use crate::icons;
use crate::panel::Panel;
use crate::panel_info::{DockPlace, PanelInfo};
use crate::theme::ROW;
use crate::widgets::{self, IconButton};

/// The least width of a thumbnail's tile.
const TILE: f32 = 66.0;
const FILTERS: [(&str, &[Kind]); 5] = [
    ("Models", &[Kind::Model]),
    ("Scenes and prefabs", &[Kind::Scene]),
    ("Materials", &[Kind::Material, Kind::Shader]),
    ("Images", &[Kind::Image, Kind::Sky]),
    ("Sounds", &[Kind::Sound]),
];

#[derive(Default)]
pub(crate) struct AssetsPanel {
    search: String,
    filter: Option<&'static [Kind]>,
    folder: String,
}

impl Panel for AssetsPanel {
    fn info(&self) -> PanelInfo {
        let info = PanelInfo::new("Assets", "Assets").icon(icons::ASSETS);
        info.place(DockPlace::BottomLeft).scrolls(false)
    }

    fn ui(&mut self, ui: &mut Ui, cx: &mut EditorContext) {
        let (root, listing) = (AssetRoot::of(cx.world()).to_owned(), cx.assets);
        if listing.files.is_empty() {
            let folder = std::path::absolute(root.join(".")).unwrap_or(root);
            return widgets::placeholder(
                ui,
                &format!(
                    "Models, scenes, images and sounds in {} show here",
                    folder.display()
                ),
            );
        }
        if !listing.folders.contains(&self.folder) {
            self.folder.clear();
        }
        self.tools(ui, cx);
        self.breadcrumbs(ui, cx);
        let items = self.items(cx);
        let errors = cx
            .world()
            .singleton()
            .map(AssetStore::errors)
            .unwrap_or_default();
        let background = ui.interact(
            ui.available_rect_before_wrap(),
            ui.make_persistent_id("background"),
            Sense::CLICK,
        );
        background.context_menu(|ui| {
            if ui.button("New folder…").clicked() {
                cx.commands.push(Command::Name(
                    Naming::Folder,
                    items::join(&self.folder, "folder"),
                ));
            }
        });
        if items.is_empty() {
            return widgets::placeholder(
                ui,
                if self.is_narrowed() {
                    "Nothing matches"
                } else {
                    "This folder is empty"
                },
            );
        }
        let (width, has_tiles) = (ui.available_width(), cx.settings.thumbnails);
        let columns = if has_tiles {
            ((width / TILE) as usize).max(1)
        } else {
            1
        };
        let size = vec2(
            width / columns as f32,
            if has_tiles {
                width / columns as f32 + 20.0
            } else {
                ROW
            },
        );
        ui.spacing_mut().item_spacing.y = 0.0;
        let scroll = ScrollArea::vertical()
            .id_salt((&self.folder, &self.search))
            .auto_shrink(false);
        scroll.show_rows(ui, size.y, items.len().div_ceil(columns), |ui, range| {
            for line in items.chunks(columns).skip(range.start).take(range.len()) {
                let corner = ui.allocate_space(vec2(width, size.y)).1.min;
                for (nth, item) in line.iter().enumerate() {
                    let rect = Rect::from_min_size(corner + vec2(size.x * nth as f32, 0.0), size);
                    let failed = errors.iter().find(|(path, _)| path.as_str() == item.path());
                    if item.show(ui, cx, rect, &root, failed.map(|(_, error)| error)) {
                        item.path().clone_into(&mut self.folder);
                    }
                }
            }
        });
    }
}

impl AssetsPanel {
    fn is_narrowed(&self) -> bool {
        !self.search.trim().is_empty() || self.filter.is_some()
    }

    /// What is in the folder, or for a search or a filter, the files that match at any depth below it.
    fn items<'a>(&self, cx: &EditorContext<'a>) -> Vec<Item<'a>> {
        let (needle, within, is_narrowed) = (
            self.search.to_lowercase(),
            items::join(&self.folder, ""),
            self.is_narrowed(),
        );
        let files = cx
            .assets
            .files
            .iter()
            .filter(|file| match file.path.strip_prefix(&within) {
                Some(rest) if is_narrowed => {
                    self.filter.is_none_or(|kinds| kinds.contains(&file.kind))
                        && needle
                            .split_whitespace()
                            .all(|word| widgets::matches(rest, word))
                }
                rest => rest.is_some_and(|rest| !rest.contains('/')),
            });
        let folders = cx
            .assets
            .folders
            .iter()
            .filter(|folder| !is_narrowed && split(folder).0 == self.folder);
        folders
            .map(|folder| Item::Folder(folder))
            .chain(files.map(Item::File))
            .collect()
    }

    fn tools(&mut self, ui: &mut Ui, cx: &mut EditorContext) {
        let (_, top) = ui.allocate_space(vec2(ui.available_width(), ROW));
        let (left, right) = top.split_left_right_at_x(top.right() - 2.0 * ROW - 4.0);
        widgets::search(
            &mut widgets::strip(ui, left),
            &mut self.search,
            "Search assets",
        );
        let right = &mut widgets::strip_from_right(ui, right);
        right.spacing_mut().item_spacing.x = 0.0;
        let (icon, name) = if cx.settings.thumbnails {
            (icons::LIST, "Show a list")
        } else {
            (icons::TILES, "Show thumbnails")
        };
        cx.settings.thumbnails ^= right.add(IconButton::new(icon, name)).clicked();
        Popup::menu(
            &right.add(IconButton::new(icons::FILTER, "Filter by kind").on(self.filter.is_some())),
        )
        .show(|ui| {
            ui.selectable_value(&mut self.filter, None, "Everything");
            for (name, kinds) in FILTERS {
                ui.selectable_value(&mut self.filter, Some(kinds), name);
            }
        });
    }

    /// The way back up. Files can be dropped on each step of it.
    fn breadcrumbs(&mut self, ui: &mut Ui, cx: &mut EditorContext) {
        if self.folder.is_empty() {
            return;
        }
        let (folder, (_, rect)) = (
            self.folder.clone(),
            ui.allocate_space(vec2(ui.available_width(), ROW - 4.0)),
        );
        let ends = folder
            .match_indices('/')
            .map(|(at, _)| at)
            .chain([folder.len()]);
        let steps: Vec<_> = [""]
            .into_iter()
            .chain(ends.map(|end| &folder[..end]))
            .collect();
        let row = &mut widgets::strip(ui, rect);
        row.spacing_mut().item_spacing.x = 4.0;
        // There is room for the top and the last two.
        for (nth, &step) in steps
            .iter()
            .enumerate()
            .filter(|(nth, _)| *nth == 0 || nth + 2 >= steps.len())
        {
            if nth > 0 {
                row.weak(if nth > 1 && nth + 2 == steps.len() {
                    "/ … /"
                } else {
                    "/"
                });
            }
            let name = if nth == 0 { "All" } else { split(step).1 };
            let button = row
                .add(egui::Button::new(widgets::shortened(name, 14)).frame(false))
                .accessible_name(format!("Back to {name}"));
            items::take_drop(row, cx, &button, step);
            if button.clicked() {
                step.clone_into(&mut self.folder);
            }
        }
    }
}
