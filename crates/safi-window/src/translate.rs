//! winit's events as Safi's.

use safi_core::glam::Vec2;
use safi_core::{Button, InputEvent, Key, MouseButton};
use winit::event::{ElementState, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};
#[cfg(not(target_family = "wasm"))]
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

/// A touchpad scrolls in pixels; this many points count as one notch of a wheel.
const POINTS_PER_NOTCH: f32 = 40.0;

pub(crate) fn window_event(event: &WindowEvent, scale: f32) -> Option<InputEvent> {
    let points = |x: f64, y: f64| Vec2::new(x as f32, y as f32) / scale;
    Some(match event {
        // winit makes up presses for keys that are down when the focus arrives, Alt+Tab's among them.
        WindowEvent::KeyboardInput {
            event,
            is_synthetic: false,
            ..
        } if !event.repeat => match event.physical_key {
            PhysicalKey::Code(code) => change(key(code)?.into(), event.state),
            PhysicalKey::Unidentified(_) => return None,
        },
        WindowEvent::MouseInput { button, state, .. } => {
            change(mouse_button(*button)?.into(), *state)
        }
        WindowEvent::MouseWheel { delta, .. } => InputEvent::Wheel(match *delta {
            MouseScrollDelta::LineDelta(x, y) => Vec2::new(x, y),
            MouseScrollDelta::PixelDelta(by) => points(by.x, by.y) / POINTS_PER_NOTCH,
        }),
        WindowEvent::CursorMoved { position, .. } => {
            InputEvent::Cursor(Some(points(position.x, position.y)))
        }
        WindowEvent::CursorLeft { .. } => InputEvent::Cursor(None),
        WindowEvent::Focused(false) => InputEvent::FocusLost,
        _ => return None,
    })
}

/// The characters that an event types, repeats included.
pub(crate) fn text(event: &WindowEvent) -> impl Iterator<Item = char> {
    let text = match event {
        WindowEvent::KeyboardInput { event, .. } if event.state.is_pressed() => {
            event.text.as_deref()
        }
        _ => None,
    };
    let characters = text.unwrap_or_default().chars();
    characters.filter(|character| !character.is_control())
}

/// The key that an event presses, and the character that it types with no other key held.
pub(crate) fn marking(event: &WindowEvent) -> Option<(Key, char)> {
    let WindowEvent::KeyboardInput { event, .. } = event else {
        return None;
    };
    let PhysicalKey::Code(code) = event.physical_key else {
        return None;
    };
    #[cfg(not(target_family = "wasm"))]
    let plain = event.key_without_modifiers();
    // A browser gives only what was typed, which with Shift is the key's own only for a letter.
    #[cfg(target_family = "wasm")]
    let plain = match event.logical_key.to_text()?.to_lowercase() {
        text if text.chars().all(char::is_alphabetic) => winit::keyboard::Key::Character(text),
        _ => return None,
    };
    let typed = match plain {
        winit::keyboard::Key::Character(text) => text.parse().ok()?,
        winit::keyboard::Key::Dead(accent) => accent?,
        _ => return None,
    };
    Some((key(code)?, typed))
}

fn change(button: Button, state: ElementState) -> InputEvent {
    match state {
        ElementState::Pressed => InputEvent::Down(button),
        ElementState::Released => InputEvent::Up(button),
    }
}

fn mouse_button(button: winit::event::MouseButton) -> Option<MouseButton> {
    use winit::event::MouseButton as From;
    Some(match button {
        From::Left => MouseButton::Left,
        From::Right => MouseButton::Right,
        From::Middle => MouseButton::Middle,
        From::Back => MouseButton::Back,
        From::Forward => MouseButton::Forward,
        From::Other(_) => return None,
    })
}

macro_rules! keys {
    ($($code:ident = $letter:ident)*; $($same:ident)*) => {
        &[$((KeyCode::$code, Key::$letter),)* $((KeyCode::$same, Key::$same),)*]
    };
}

const KEYS: &[(KeyCode, Key)] = keys! {
    KeyA=A KeyB=B KeyC=C KeyD=D KeyE=E KeyF=F KeyG=G KeyH=H KeyI=I KeyJ=J KeyK=K KeyL=L KeyM=M
    KeyN=N KeyO=O KeyP=P KeyQ=Q KeyR=R KeyS=S KeyT=T KeyU=U KeyV=V KeyW=W KeyX=X KeyY=Y KeyZ=Z;
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
    Space Enter Escape Tab Backspace Insert Delete Home End PageUp PageDown
    ArrowLeft ArrowRight ArrowUp ArrowDown
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight SuperLeft SuperRight
    Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Backquote Comma Period Slash
    CapsLock NumLock ScrollLock PrintScreen Pause ContextMenu IntlBackslash
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
    NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter
};

fn key(code: KeyCode) -> Option<Key> {
    let found = KEYS.iter().find(|(known, _)| *known == code);
    found.map(|&(_, key)| key)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_can_be_pressed() {
        let reached: Vec<Key> = KEYS.iter().filter_map(|&(code, _)| key(code)).collect();
        assert_eq!(reached, Key::ALL);
    }
}
