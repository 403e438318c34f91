//! One file or folder in the Assets panel, and what the mouse does with it.

use std::path::Path;
use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Color32, FontId, Rect, Response, Role, Sense, StrokeKind, Ui, WidgetInfo, pos2,
    vec2,
};
use safi_core::AssetPath;
use safi_core::store::{AssetStore, LoadError};

use crate::asset_files::{AssetFile, Kind, split};
use crate::command::{Brush, Command, Naming};
use crate::context::EditorContext;
use crate::{icons, theme, widgets};

#[derive(Clone, Copy)]
pub(super) enum Item<'a> {
    Folder(&'a str),
    File(&'a AssetFile),
}

/// What a drag of a folder carries.
struct DraggedFolder(String);

pub(super) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}

impl<'a> Item<'a> {
    pub(super) fn path(self) -> &'a str {
        match self {
            Self::Folder(path) => path,
            Self::File(file) => file.path(),
        }
    }

    /// Says whether it is a folder that has been opened.
    pub(super) fn show(
        self,
        ui: &mut Ui,
        cx: &mut EditorContext,
        rect: Rect,
        root: &Path,
        error: Option<&LoadError>,
    ) -> bool {
        let response = ui.interact(
            rect,
            ui.make_persistent_id(self.path()),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| match self {
            Self::Folder(path) => {
                WidgetInfo::labeled(Role::ListItem, true, format!("Folder {path}"))
            }
            Self::File(file) => WidgetInfo::labeled(Role::ListItem, true, file.path()),
        });
        if response.contains_pointer() {
            ui.painter().rect_filled(rect, theme::ROUND, theme::RAISED);
        }
        let icon = match self {
            _ if error.is_some() => (icons::ERROR, theme::RED),
            Self::Folder(_) => (icons::FOLDER, theme::AMBER),
            Self::File(file) => (file.icon(), theme::WEAK),
        };
        match cx.settings.thumbnails {
            true => self.paint_tile(ui, cx, rect, icon, error.is_none()),
            false => widgets::name_in_row(ui, rect, icon, split(self.path())),
        }
        // Over the picture, the thing itself shows where it will land.
        if response.dragged() && !cx.shows_ghost {
            widgets::carried(ui, icon.0, split(self.path()).1);
        }
        response.context_menu(|ui| {
            if let Self::File(file) = self {
                file_menu(ui, cx, root, file, error.is_some());
            }
            if ui.button("Rename or move…").clicked() {
                cx.commands.push(Command::Name(
                    Naming::Move(self.path().to_owned()),
                    self.path().to_owned(),
                ));
            }
            if ui.button("Copy path").clicked() {
                ui.ctx().copy_text(self.path().to_owned());
            }
        });
        match self {
            Self::Folder(path) => {
                response.dnd_set_drag_payload(DraggedFolder(path.to_owned()));
                take_drop(ui, cx, &response, path);
                response.clicked()
            }
            Self::File(file) => {
                respond(cx, response, root, file, error);
                false
            }
        }
    }

    fn paint_tile(
        self,
        ui: &Ui,
        cx: &mut EditorContext,
        rect: Rect,
        (icon, color): (&str, Color32),
        is_sound: bool,
    ) {
        let square = Rect::from_min_size(
            rect.min + vec2(7.0, 3.0),
            egui::Vec2::splat(rect.width() - 14.0),
        );
        let (texture, name) = match self {
            Self::File(file) => (
                cx.previews.thumbnail(file).filter(|_| is_sound),
                file.stem(),
            ),
            Self::Folder(path) => (None, split(path).1),
        };
        match texture {
            Some(texture) => {
                _ = ui.painter().image(
                    texture,
                    square,
                    Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                    Color32::WHITE,
                )
            }
            None => {
                _ = ui.painter().text(
                    square.center(),
                    Align2::CENTER_CENTER,
                    icon,
                    FontId {
                        size: 30.0,
                        ..theme::icon()
                    },
                    color,
                )
            }
        }
        if texture.is_some() && icon == icons::SCENE {
            widgets::icon(
                ui,
                Rect::from_center_size(square.right_bottom() - vec2(4.0, 6.0), vec2(14.0, 14.0)),
                icon,
                theme::ICE,
            );
        }
        // Lines break at spaces, and names have underscores in their place.
        let mut job = LayoutJob::simple(name.replace('_', " "), theme::small(), theme::TEXT, 0.0);
        (job.wrap, job.halign) = (
            TextWrapping {
                max_width: rect.width() - 4.0,
                max_rows: 2,
                ..Default::default()
            },
            Align::Center,
        );
        ui.painter().galley(
            square.center_bottom() + vec2(0.0, 2.0),
            ui.painter().layout_job(job),
            theme::TEXT,
        );
    }
}

/// Moves a file or a folder that is dropped on `target` into `folder`.
pub(super) fn take_drop(ui: &Ui, cx: &mut EditorContext, target: &Response, folder: &str) {
    let file = target
        .dnd_hover_payload::<AssetFile>()
        .map(|file| file.path.clone());
    let dragged = file.or_else(|| Some(target.dnd_hover_payload::<DraggedFolder>()?.0.clone()));
    let Some(from) = dragged.filter(|from| from != folder && split(from).0 != folder) else {
        return;
    };
    ui.painter().rect_stroke(
        target.rect,
        theme::ROUND,
        (1.5, theme::ACCENT),
        StrokeKind::Inside,
    );
    if ui.input(|input| input.pointer.primary_released()) {
        let moved = cx.document.move_file(
            cx.engine,
            &AssetPath::new(&from),
            &AssetPath::new(&join(folder, split(&from).1)),
        );
        cx.attempt(moved);
    }
}

fn file_menu(ui: &mut Ui, cx: &mut EditorContext, root: &Path, file: &AssetFile, has_failed: bool) {
    let path = AssetPath::new(file.path());
    if file.is_placeable() && !is_open_scene(cx, root, file) {
        if ui.button("Add to the scene").clicked() {
            cx.add_to_scene(file);
        }
        for (name, brush) in [
            ("Place again and again", Brush::Stamp),
            ("Scatter", Brush::Scatter),
        ] {
            cx.commands.extend(
                ui.button(name)
                    .clicked()
                    .then(|| Command::Place(brush, Some(Arc::new(file.clone())))),
            );
        }
        ui.separator();
    }
    if file.is_openable() && ui.button("Open").clicked() {
        cx.open_file(path.under(root));
    }
    if file.kind == Kind::Scene && ui.button("Open in a new tab").clicked() {
        cx.commands.push(Command::OpenFileInTab(path.under(root)));
    }
    if let Some(store) = cx.world().singleton::<AssetStore>()
        && (has_failed || store.loaded().contains(&path))
        && ui.button("Reload").clicked()
    {
        store.reload(path);
    }
}

fn respond(
    cx: &mut EditorContext,
    response: Response,
    root: &Path,
    file: &AssetFile,
    error: Option<&LoadError>,
) {
    response.dnd_set_drag_payload(file.clone());
    if response.double_clicked() && is_open_scene(cx, root, file) {
        cx.open_file(AssetPath::new(file.path()).under(root));
    } else if response.double_clicked() {
        cx.add_to_scene(file);
    } else if response.clicked() && file.is_placeable() {
        cx.commands.extend(
            cx.brush
                .map(|brush| Command::Place(brush, Some(Arc::new(file.clone())))),
        );
    }
    response.on_hover_ui(|ui| {
        ui.label(file.path());
        if let Some(error) = error {
            ui.colored_label(theme::RED, error.to_string());
        }
        ui.weak(match file.kind {
            Kind::Scene if is_open_scene(cx, root, file) => "This is the open scene",
            Kind::Image | Kind::Material => {
                "Drag it onto a thing in the viewport, or a field in the Inspector"
            }
            kind if kind.is_placeable() => {
                "Drag it into the viewport, or right-click to place many"
            }
            _ => "Drag it onto a field in the Inspector",
        });
    });
}

fn is_open_scene(cx: &EditorContext, root: &Path, file: &AssetFile) -> bool {
    cx.document
        .path()
        .is_some_and(|path| AssetPath::between(root, path).as_str() == file.path())
}
