//! Moves the editor's camera by mouse and keys.

use egui::{Key, PointerButton, Response, Ui};
use safi_core::glam::{Vec2, Vec3};
use safi_visual::DrawList;

use super::cameras::Cameras;
use crate::context::EditorContext;

/// Says whether the camera is flying. `is_taken` is whether a tool has the left button.
pub(super) fn steer(
    ui: &Ui,
    cx: &EditorContext,
    cameras: &mut Cameras,
    response: &Response,
    is_taken: bool,
) -> bool {
    let held = response.is_pointer_button_down_on();
    let flying = held && ui.input(|input| input.pointer.secondary_down());
    let dragged = response.dragged_by(PointerButton::Middle)
        || response.dragged_by(PointerButton::Primary) && !is_taken;
    let (modifiers, seconds) = ui.input(|input| (input.modifiers, input.stable_dt.min(0.1)));
    let zoom = match response.hovered() {
        true => {
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y * 0.003).exp())
        }
        false => 1.0,
    };
    if !flying && !dragged && zoom == 1.0 {
        return false;
    }
    if cameras.uses_game_camera(cx) {
        // Moving away from the game's view starts where that is.
        if let Some(list) = cx.world().singleton::<DrawList>() {
            cameras.own.look_through(&list.camera);
        }
        cameras.use_game_camera(cx.status, false);
    }
    let camera = &mut cameras.own;
    if flying {
        let motion = response.drag_motion();
        camera.orthographic = false;
        camera.look(Vec2::new(motion.x, motion.y));
        camera.fly_speed = (camera.fly_speed * zoom).clamp(0.02, 50.0);
        let axis = |more, less| {
            ui.input(|input| f32::from(input.key_down(more)) - f32::from(input.key_down(less)))
        };
        let heading = Vec3::new(
            axis(Key::D, Key::A),
            axis(Key::E, Key::Q),
            axis(Key::S, Key::W),
        );
        camera.fly(heading, seconds * if modifiers.shift { 3.0 } else { 1.0 });
        return true;
    }
    camera.zoom(zoom);
    let motion = Vec2::new(response.drag_delta().x, response.drag_delta().y);
    match dragged {
        true if modifiers.shift => camera.pan(motion, response.rect.height()),
        true if modifiers.command => camera.zoom((-motion.y * 0.008).exp()),
        true => camera.orbit(motion),
        false => {}
    }
    false
}
