//! The Assets panel: the files under the asset folder that the engine can use.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use egui::{ScrollArea, Sense, Ui};
use safi_core::{AssetPath, AssetRoot};

use crate::command::Command;
use crate::create::Recipe;
use crate::desk::Desk;
use crate::theme::{self, ROW};
use crate::{icons, widgets};

const RESCAN_SECONDS: f64 = 3.0;
/// The folder may be someone's whole home.
const MAX_ENTRIES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Scene,
    Model,
    Image,
    Sky,
    Sound,
    Shader,
}

impl Kind {
    pub(crate) fn of(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        Some(match name.rsplit_once('.')?.1 {
            "json" if name.ends_with(".scene.json") => Self::Scene,
            "gltf" | "glb" => Self::Model,
            "png" | "jpg" | "jpeg" | "webp" | "ktx2" => Self::Image,
            "hdr" => Self::Sky,
            "wav" | "ogg" => Self::Sound,
            "wgsl" => Self::Shader,
            _ => return None,
        })
    }

    pub(crate) fn icon(self) -> &'static str {
        match self {
            Self::Scene => icons::SCENE,
            Self::Model => icons::MODEL,
            Self::Image => icons::IMAGE,
            Self::Sky => icons::SKY,
            Self::Sound => icons::SOUND,
            Self::Shader => icons::FILE,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AssetFile {
    /// From the asset folder, with forward slashes.
    pub(crate) path: String,
    pub(crate) kind: Kind,
}

impl AssetFile {
    /// Whether to offer it for the field with this name, such as `Material texture`.
    pub(crate) fn suits(&self, field: &str) -> bool {
        let wanted = match field.split(' ').next() {
            Some("Model") => Kind::Model,
            Some("Prefab") => Kind::Scene,
            Some("Sky") => Kind::Sky,
            Some("Sound") => Kind::Sound,
            Some("Material") if field.contains("shader") => Kind::Shader,
            Some("Material") => Kind::Image,
            _ => return true,
        };
        self.kind == wanted
    }
}

#[derive(Default)]
pub(crate) struct AssetsPanel {
    files: Vec<AssetFile>,
    scan: Option<JoinHandle<Vec<AssetFile>>>,
    /// The folder last scanned, and when.
    scanned: Option<(PathBuf, f64)>,
    search: String,
}

impl AssetsPanel {
    pub(crate) fn files(&self) -> &[AssetFile] {
        &self.files
    }

    /// Keeps the list fresh from another thread, since a disk can be slow.
    pub(crate) fn refresh(&mut self, root: &Path, now: f64) {
        if let Some(scan) = self.scan.take_if(|scan| scan.is_finished()) {
            self.files = scan.join().unwrap_or_default();
        }
        let fresh = |(folder, at): &(PathBuf, f64)| folder == root && now - at < RESCAN_SECONDS;
        if self.scan.is_none() && !self.scanned.as_ref().is_some_and(fresh) {
            self.scanned = Some((root.to_owned(), now));
            let root = root.to_owned();
            self.scan = thread::Builder::new().spawn(move || scan(&root)).ok();
        }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let root = AssetRoot::of(desk.world()).to_owned();
        if self.files.is_empty() {
            let folder = std::path::absolute(root.join(".")).unwrap_or(root);
            let message = format!(
                "Models, scenes, images and sounds in {} show here",
                folder.display()
            );
            return widgets::placeholder(ui, &message);
        }
        widgets::search(ui, &mut self.search, "Search assets");
        let needle = self.search.to_lowercase();
        let shown = self
            .files
            .iter()
            .filter(|f| widgets::matches(&f.path, &needle));
        let shown: Vec<_> = shown.collect();
        ui.spacing_mut().item_spacing.y = 0.0;
        let scroll = ScrollArea::vertical().auto_shrink(false);
        scroll.show_rows(ui, ROW, shown.len(), |ui, range| {
            for file in &shown[range] {
                row(ui, desk, &root, file);
            }
        });
    }
}

fn row(ui: &mut Ui, desk: &mut Desk, root: &Path, file: &AssetFile) {
    let (folder, name) = file.path.rsplit_once('/').unwrap_or(("", &file.path));
    let response = widgets::list_row(ui, &file.path, false, Sense::CLICK | Sense::DRAG);
    let rect = response.rect;
    let (left, right) = rect.split_left_right_at_x(rect.left() + ROW + 2.0);
    widgets::icon(ui, left, file.kind.icon(), theme::WEAK);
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
        widgets::carried(ui, file.kind.icon(), name);
    }
    let recipe = Recipe::File(Arc::new(file.clone()));
    let add = Command::Create {
        recipe,
        as_child: false,
    };
    let placeable = !matches!(file.kind, Kind::Image | Kind::Shader);
    response.context_menu(|ui| {
        if placeable && ui.button("Add to the scene").clicked() {
            desk.commands.push(add.clone());
        }
        if matches!(file.kind, Kind::Scene | Kind::Model) && ui.button("Open").clicked() {
            let path = AssetPath::new(&file.path).under(root);
            desk.commands.push(Command::OpenFile(path));
        }
        if ui.button("Copy path").clicked() {
            ui.ctx().copy_text(file.path.clone());
        }
    });
    if placeable && response.double_clicked() {
        desk.commands.push(add);
    }
    response.on_hover_ui(|ui| {
        ui.label(if folder.is_empty() { name } else { &file.path });
        ui.weak(match placeable {
            true => "Drag it into the viewport, or double-click",
            false => "Drag it onto a field in the Inspector",
        });
    });
}

/// Nearest first, without hidden folders, build output, or links to folders.
fn scan(root: &Path) -> Vec<AssetFile> {
    let mut files = Vec::new();
    let mut folders = VecDeque::from([String::new()]);
    let mut budget = MAX_ENTRIES;
    while let Some(folder) = folders.pop_front().filter(|_| budget > 0) {
        let entries = fs::read_dir(root.join(".").join(&folder))
            .into_iter()
            .flatten();
        for entry in entries.flatten().take(budget) {
            budget -= 1;
            let name = entry.file_name();
            let Some(name) = name.to_str().filter(|name| !name.starts_with('.')) else {
                continue;
            };
            let path = format!("{folder}{name}");
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.extend((name != "target").then(|| path + "/"));
            } else if let Some(kind) = Kind::of(name) {
                files.push(AssetFile { path, kind });
            }
        }
    }
    files.sort_by_cached_key(|file| (file.kind as u8, file.path.to_lowercase()));
    files
}
