//! The strip of tools above the picture.

use egui::{DragValue, Popup, PopupCloseBehavior, Rect, Ui, vec2};

use super::ViewportPanel;
use crate::command::Command;
use crate::desk::Desk;
use crate::settings::{Settings, Tool};
use crate::widgets::{self, IconButton};
use crate::{icons, looks};

pub(super) const HEIGHT: f32 = 30.0;

pub(super) fn show(ui: &mut Ui, rect: Rect, desk: &mut Desk, panel: &mut ViewportPanel) {
    let rect = rect.shrink2(vec2(5.0, 4.0));
    let left = &mut widgets::strip(ui, rect);
    left.spacing_mut().item_spacing.x = 2.0;
    for (tool, icon) in [
        (Tool::Select, icons::SELECT),
        (Tool::Move, icons::MOVE),
        (Tool::Rotate, icons::ROTATE),
        (Tool::Scale, icons::SCALE),
    ] {
        let on = desk.settings.tool == tool;
        Command::Use(tool).button(left, desk, icon, |button| button.on(on));
    }
    left.separator();
    let Settings {
        local_axes, snap, ..
    } = *desk.settings;
    Command::LocalAxes.button(left, desk, icons::LOCAL, |button| button.on(local_axes));
    Command::Snap.button(left, desk, icons::SNAP, |button| button.on(snap));
    Popup::menu(&left.add(IconButton::new(icons::OPEN, "Snap steps")))
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| snap_steps(ui, desk.settings));
    left.separator();
    Command::FrameSelection.button(left, desk, icons::FRAME, |button| button);

    let right = &mut widgets::strip_from_right(ui, rect.with_min_x(left.min_rect().right()));
    right.shrink_clip_rect(right.max_rect());
    right.spacing_mut().item_spacing.x = 2.0;
    Popup::menu(&right.add(IconButton::new(icons::OPEN, "Cameras")))
        .show(|ui| cameras(ui, desk, panel));
    let on = panel.uses_game_camera(desk);
    let text = format!("{}  {}", icons::CAMERA, if on { "Game" } else { "Editor" });
    let switch = egui::Button::selectable(on, text).sense(egui::Sense::CLICK);
    let switch = right.add(switch).accessible_name("Game camera");
    if switch
        .on_hover_text("Switch between the editor's camera and the game's (0)")
        .clicked()
    {
        desk.commands.push(Command::GameCamera);
    }
    right.separator();
    let settings = &mut *desk.settings;
    for (on, icon, name) in [
        (
            &mut settings.markers,
            icons::LIGHT,
            "Show lights and cameras",
        ),
        (
            &mut settings.all_colliders,
            icons::COLLIDER,
            "Show all colliders",
        ),
        (&mut settings.grid, icons::GRID, "Show the grid"),
    ] {
        *on ^= right.add(IconButton::new(icon, name).on(*on)).clicked();
    }
}

fn snap_steps(ui: &mut Ui, settings: &mut Settings) {
    egui::Grid::new("snap").show(ui, |ui| {
        for (name, step, unit, most) in [
            ("Move by", &mut settings.snap_metres, " m", 100.0),
            ("Rotate by", &mut settings.snap_degrees, "°", 180.0),
            ("Scale by", &mut settings.snap_scale, "", 10.0),
        ] {
            ui.weak(name);
            let field = DragValue::new(step)
                .range(0.001..=most)
                .speed(most / 2000.0);
            let field = field.suffix(unit).min_size(vec2(70.0, 0.0));
            ui.add(field).accessible_name(name);
            ui.end_row();
        }
    });
}

fn cameras(ui: &mut Ui, desk: &mut Desk, panel: &mut ViewportPanel) {
    ui.set_min_width(170.0);
    crate::bars::view_items(ui, desk);
    for found in safi_assets::cameras(desk.world()).into_iter().take(20) {
        let name = (found.node).unwrap_or_else(|| looks::name(desk.world(), found.entity).into());
        if ui.button(format!("Go to {name}")).clicked() {
            panel.camera.look_through(&found.camera);
            panel.use_game_camera(desk.status, false);
        }
    }
}
