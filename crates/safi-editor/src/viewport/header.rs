//! The strip of tools above the picture.

use egui::{DragValue, Popup, PopupCloseBehavior, Rect, Ui, vec2};
use safi_core::gizmo::GizmoScope;

use super::cameras::Cameras;
use super::overlay::Overlay;
use crate::command::{Brush, Command};
use crate::context::EditorContext;
use crate::settings::{COLLIDERS, Cling, MARKERS, Settings, Tool};
use crate::widgets::{self, IconButton};
use crate::{icons, looks, menus};

pub(super) const HEIGHT: f32 = 30.0;

pub(super) fn show(
    ui: &mut Ui,
    rect: Rect,
    cx: &mut EditorContext,
    cameras: &mut Cameras,
    overlay: &mut Overlay,
    brush: Option<Brush>,
) {
    let rect = rect.shrink2(vec2(5.0, 4.0));
    let left = &mut widgets::strip(ui, rect);
    left.spacing_mut().item_spacing.x = 2.0;
    for (tool, icon) in [
        (Tool::Select, icons::SELECT),
        (Tool::Move, icons::MOVE),
        (Tool::Rotate, icons::ROTATE),
        (Tool::Scale, icons::SCALE),
    ] {
        let on = cx.settings.tool == tool && brush.is_none();
        Command::Use(tool).button(left, cx, icon, |button| button.on(on));
    }
    left.separator();
    let Settings {
        local_axes, snap, ..
    } = *cx.settings;
    Command::LocalAxes.button(left, cx, icons::LOCAL, |button| button.on(local_axes));
    Command::Snap.button(left, cx, icons::SNAP, |button| button.on(snap));
    Popup::menu(&left.add(IconButton::new(icons::OPEN, "Snap steps")))
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| snap_steps(ui, cx.settings));
    for (cling, icon) in [
        (Cling::Surfaces, icons::FLOOR),
        (Cling::Vertices, icons::VERTEX),
    ] {
        let on = cx.settings.cling == Some(cling);
        Command::Cling(cling).button(left, cx, icon, |button| button.on(on));
    }
    left.separator();
    for (own, icon) in [
        (Brush::Stamp, icons::STAMP),
        (Brush::Scatter, icons::SCATTER),
    ] {
        Command::Place(own, None).button(left, cx, icon, |button| button.on(brush == Some(own)));
    }
    left.separator();
    Command::FrameSelection.button(left, cx, icons::FRAME, |button| button);

    let right = &mut widgets::strip_from_right(ui, rect.with_min_x(left.min_rect().right()));
    right.shrink_clip_rect(right.max_rect());
    right.spacing_mut().item_spacing.x = 2.0;
    Popup::menu(&right.add(IconButton::new(icons::OPEN, "Cameras")))
        .show(|ui| camera_menu(ui, cx, cameras));
    let on = cameras.uses_game_camera(cx);
    let text = format!("{}  {}", icons::CAMERA, if on { "Game" } else { "Editor" });
    let switch = egui::Button::selectable(on, text).sense(egui::Sense::CLICK);
    let switch = right.add(switch).accessible_name("Game camera");
    if switch
        .on_hover_text("Switch between the editor's camera and the game's (0)")
        .clicked()
    {
        cx.commands.push(Command::GameCamera);
    }
    right.separator();
    let gizmos = egui::Button::selectable(false, format!("Gizmos  {}", icons::OPEN));
    let gizmos = right.add(gizmos.sense(egui::Sense::CLICK));
    Popup::menu(&gizmos.accessible_name("Gizmos"))
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| overlay.menu(ui, cx.settings));
    let settings = &mut *cx.settings;
    for (ids, off, icon, name) in [
        (
            &MARKERS[..],
            GizmoScope::Off,
            icons::LIGHT,
            "Show lights and cameras",
        ),
        (
            &[COLLIDERS],
            GizmoScope::Selected,
            icons::COLLIDER,
            "Show all colliders",
        ),
    ] {
        let gizmos = cx.engine.gizmos().iter();
        let gizmos: Vec<_> = gizmos.filter(|gizmo| ids.contains(&gizmo.id())).collect();
        let on = (gizmos.iter()).any(|gizmo| settings.scope_of(gizmo) == GizmoScope::All);
        if !gizmos.is_empty() && right.add(IconButton::new(icon, name).on(on)).clicked() {
            for gizmo in gizmos {
                overlay.choose(settings, gizmo.id(), if on { off } else { GizmoScope::All });
            }
        }
    }
    let grid = IconButton::new(icons::GRID, "Show the grid").on(settings.grid);
    settings.grid ^= right.add(grid).clicked();
}

fn snap_steps(ui: &mut Ui, settings: &mut Settings) {
    egui::Grid::new("snap").show(ui, |ui| {
        for (name, step, unit, most) in [
            ("Grid", &mut settings.snap_metres, " m", 100.0),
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

fn camera_menu(ui: &mut Ui, cx: &mut EditorContext, cameras: &mut Cameras) {
    ui.set_min_width(170.0);
    menus::view_items(ui, cx);
    for found in safi_visual::cameras(cx.world()).into_iter().take(20) {
        let name = (found.node).unwrap_or_else(|| looks::name(cx.world(), found.entity).into());
        if ui.button(format!("Go to {name}")).clicked() {
            cameras.own.look_through(&found.camera);
            cameras.use_game_camera(cx.status, false);
        }
    }
}
