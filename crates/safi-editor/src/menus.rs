//! Commands as menu items and buttons, and the menus that several panels share.

use egui::{Button, Ui};
use safi_core::glam::Vec3;

use crate::command::{Brush, Command};
use crate::context::EditorContext;
use crate::recipe;
use crate::widgets::IconButton;

impl Command {
    pub(crate) fn menu_item(self, ui: &mut Ui, cx: &mut EditorContext) {
        let (name, keys) = self.name_and_keys(ui.ctx());
        let step = match self {
            Self::Undo => cx.document.undo_label(),
            Self::Redo => cx.document.redo_label(),
            _ => None,
        };
        let text = step.map_or(name.to_owned(), |step| format!("{name}: {step}"));
        let button = Button::new(&text).shortcut_text(keys);
        let response = ui.add_enabled(cx.allows(&self), button);
        if response.accessible_name(text).clicked() {
            cx.commands.push(self);
        }
    }

    pub(crate) fn text_button(self, ui: &mut Ui, cx: &mut EditorContext) {
        let (name, keys) = self.name_and_keys(ui.ctx());
        let button = ui.add_enabled(
            cx.allows(&self),
            Button::new(name).sense(egui::Sense::CLICK),
        );
        let button = if keys.is_empty() {
            button
        } else {
            button.on_hover_text(keys)
        };
        if button.clicked() {
            cx.commands.push(self);
        }
    }

    pub(crate) fn button(
        self,
        ui: &mut Ui,
        cx: &mut EditorContext,
        icon: &str,
        style: impl for<'a> FnOnce(IconButton<'a>) -> IconButton<'a>,
    ) {
        let (name, keys) = self.name_and_keys(ui.ctx());
        let button = style(IconButton::new(icon, name).keys(&keys));
        if ui.add_enabled(cx.allows(&self), button).clicked() {
            cx.commands.push(self);
        }
    }
}

pub(crate) fn items(ui: &mut Ui, cx: &mut EditorContext, groups: &[&[Command]]) {
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for command in *group {
            command.clone().menu_item(ui, cx);
        }
    }
}

pub(crate) fn view_items(ui: &mut Ui, cx: &mut EditorContext) {
    let sides = [Vec3::Z, Vec3::X, Vec3::Y].map(Command::ViewFrom);
    let lenses = [Command::Orthographic, Command::GameCamera];
    items(ui, cx, &[&[Command::FrameSelection], &sides, &lenses]);
}

pub(crate) fn arrange_items(ui: &mut Ui, cx: &mut EditorContext) {
    use Command as C;
    let brushes = [Brush::Stamp, Brush::Scatter].map(|brush| C::Place(brush, None));
    items(
        ui,
        cx,
        &[
            &[C::Group, C::Ungroup],
            &[C::DropToFloor, C::MoveToView],
            &brushes,
            &[C::Lock, C::Hide, C::ShowAll, C::Isolate],
        ],
    );
}

pub(crate) fn prefab_items(ui: &mut Ui, cx: &mut EditorContext) {
    use Command as C;
    items(
        ui,
        cx,
        &[&[C::MakePrefab, C::EditPrefab, C::ApplyOverrides, C::Unpack]],
    );
}

pub(crate) fn create(ui: &mut Ui, cx: &mut EditorContext, as_child: bool) {
    ui.set_min_width(150.0);
    for (index, mut group) in recipe::groups().into_iter().enumerate() {
        group.retain(|recipe| recipe.is_known(cx.world()));
        if index > 0 && !group.is_empty() {
            ui.separator();
        }
        for recipe in group {
            let (icon, name) = recipe.look();
            let button = ui.button(format!("{icon}   {name}"));
            if button.accessible_name(format!("Create {name}")).clicked() {
                cx.commands.push(Command::Create { recipe, as_child });
            }
        }
    }
}
