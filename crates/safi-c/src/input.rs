//! Keys, mouse and gamepads.

use std::ffi::c_uint;

use safi::engine::{
    Button, GamepadAxis, GamepadButton, Input, InputEvent, Key, MouseButton, WindowOptions,
};

use crate::app::{SafiApp, between_ticks};
use crate::error::{Result, or_zero, worked};
use crate::pointers::Out;
use crate::world::{WorldMut, WorldRef};

pub(crate) type SafiButton = c_uint;
pub(crate) type SafiAxis = c_uint;

/// Each device has 256 numbers, so that a new key moves no others.
pub(crate) fn button(code: SafiButton) -> Result<Button> {
    let nth = (code % 256) as usize;
    let known = match code / 256 {
        0 => Key::ALL.get(nth).map(|&key| key.into()),
        1 => MouseButton::ALL.get(nth).map(|&button| button.into()),
        2 => GamepadButton::ALL.get(nth).map(|&button| button.into()),
        _ => None,
    };
    Ok(known.ok_or_else(|| format!("{} is not a SafiButton", code.cast_signed()))?)
}

pub(crate) fn axis(code: SafiAxis) -> Result<GamepadAxis> {
    let known = GamepadAxis::ALL.get(code as usize).copied();
    Ok(known.ok_or_else(|| format!("{} is not a SafiAxis", code.cast_signed()))?)
}

fn input<'a>(world: WorldRef) -> Result<Input<'a>> {
    Ok(Input::of(world.unsynced()?))
}

#[unsafe(no_mangle)]
extern "C" fn safi_input_held(world: WorldRef, code: SafiButton) -> bool {
    or_zero(|| Ok(input(world)?.held(button(code)?)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_input_pressed(world: WorldRef, code: SafiButton) -> bool {
    or_zero(|| Ok(input(world)?.pressed(button(code)?)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_input_any_pressed(world: WorldRef, found: Out<SafiButton>) -> bool {
    or_zero(|| {
        let input = input(world)?;
        let of_device = |device: SafiButton| {
            (device * 256..).map_while(|code| Some((code, button(code).ok()?)))
        };
        let pressed = (0..3)
            .flat_map(of_device)
            .find(|(_, button)| input.pressed(*button));
        Ok(pressed.map(|(code, _)| found.set(code)).is_some())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_input_released(world: WorldRef, code: SafiButton) -> bool {
    or_zero(|| Ok(input(world)?.released(button(code)?)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_input_presses(world: WorldRef, code: SafiButton) -> u32 {
    or_zero(|| Ok(input(world)?.presses(button(code)?)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_input_axis(world: WorldRef, code: SafiAxis) -> f32 {
    or_zero(|| Ok(input(world)?.axis(axis(code)?)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_input_mouse_motion(world: WorldRef, motion: Out<[f32; 2]>) {
    motion.set(or_zero(|| Ok(input(world)?.mouse_motion().into())));
}

#[unsafe(no_mangle)]
extern "C" fn safi_input_wheel(world: WorldRef, lines: Out<[f32; 2]>) {
    lines.set(or_zero(|| Ok(input(world)?.wheel().into())));
}

#[unsafe(no_mangle)]
extern "C" fn safi_input_view_size(world: WorldRef, size: Out<[f32; 2]>) {
    size.set(or_zero(|| Ok(input(world)?.view_size().into())));
}

#[unsafe(no_mangle)]
extern "C" fn safi_input_cursor(world: WorldRef, position: Out<[f32; 2]>) -> bool {
    let cursor = or_zero(|| Ok(input(world)?.cursor()));
    position.set(cursor.unwrap_or_default().into());
    cursor.is_some()
}

#[unsafe(no_mangle)]
extern "C" fn safi_window_capture_cursor(world: WorldMut, on: bool) -> bool {
    worked(|| {
        world.change(move |world| {
            world.init_singleton::<WindowOptions>().capture_cursor = on;
            Ok(())
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_window_fullscreen(world: WorldMut, on: bool) -> bool {
    worked(|| {
        world.change(move |world| {
            world.init_singleton::<WindowOptions>().fullscreen = on;
            Ok(())
        })
    })
}

fn send(app: &Out<SafiApp>, event: InputEvent) -> Result {
    between_ticks(app, |runner| {
        runner.send(event);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_press(app: Out<SafiApp>, code: SafiButton) -> bool {
    worked(|| send(&app, InputEvent::Down(button(code)?)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_release(app: Out<SafiApp>, code: SafiButton) -> bool {
    worked(|| send(&app, InputEvent::Up(button(code)?)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_move_mouse(app: Out<SafiApp>, right: f32, down: f32) -> bool {
    worked(|| send(&app, InputEvent::MouseMotion([right, down].into())))
}

#[unsafe(no_mangle)]
extern "C" fn safi_app_move_axis(app: Out<SafiApp>, code: SafiAxis, value: f32) -> bool {
    worked(|| send(&app, InputEvent::Axis(axis(code)?, value)))
}
