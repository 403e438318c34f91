//! Gamepads, all of which act as one.

use gilrs::{Axis, EventType, Gilrs};
use safi_core::{GamepadAxis, GamepadButton, InputEvent};

const BUTTONS: [(gilrs::Button, GamepadButton); 17] = [
    (gilrs::Button::South, GamepadButton::South),
    (gilrs::Button::East, GamepadButton::East),
    (gilrs::Button::West, GamepadButton::West),
    (gilrs::Button::North, GamepadButton::North),
    (gilrs::Button::LeftTrigger, GamepadButton::LeftBumper),
    (gilrs::Button::RightTrigger, GamepadButton::RightBumper),
    (gilrs::Button::LeftTrigger2, GamepadButton::LeftTrigger),
    (gilrs::Button::RightTrigger2, GamepadButton::RightTrigger),
    (gilrs::Button::Select, GamepadButton::Select),
    (gilrs::Button::Start, GamepadButton::Start),
    (gilrs::Button::Mode, GamepadButton::Guide),
    (gilrs::Button::LeftThumb, GamepadButton::LeftStick),
    (gilrs::Button::RightThumb, GamepadButton::RightStick),
    (gilrs::Button::DPadUp, GamepadButton::DPadUp),
    (gilrs::Button::DPadDown, GamepadButton::DPadDown),
    (gilrs::Button::DPadLeft, GamepadButton::DPadLeft),
    (gilrs::Button::DPadRight, GamepadButton::DPadRight),
];

/// `None` on a system that offers no gamepads, such as a container.
pub(crate) struct Gamepads(Option<Gilrs>);

impl Gamepads {
    pub(crate) fn open() -> Self {
        let gilrs = Gilrs::new().inspect_err(|error| tracing::debug!("no gamepads: {error}"));
        Self(gilrs.ok())
    }

    /// Gamepads report to every program, so their events count only while ours has the focus.
    pub(crate) fn poll(&mut self, focused: bool, input: &mut Vec<InputEvent>) {
        let Some(gilrs) = &mut self.0 else { return };
        while let Some(event) = gilrs.next_event() {
            if focused {
                translate(event.event, input);
            }
        }
    }
}

fn translate(event: EventType, input: &mut Vec<InputEvent>) {
    match event {
        EventType::ButtonPressed(from, _) => input.extend(button(from).map(InputEvent::Down)),
        EventType::ButtonReleased(from, _) => input.extend(button(from).map(InputEvent::Up)),
        EventType::ButtonChanged(gilrs::Button::LeftTrigger2, value, _) => {
            input.push(InputEvent::Axis(GamepadAxis::LeftTrigger, value));
        }
        EventType::ButtonChanged(gilrs::Button::RightTrigger2, value, _) => {
            input.push(InputEvent::Axis(GamepadAxis::RightTrigger, value));
        }
        EventType::AxisChanged(from, value, _) => {
            input.extend(axis(from).map(|axis| InputEvent::Axis(axis, value)));
        }
        // An unplugged pad sends no releases.
        EventType::Disconnected => {
            let (buttons, axes) = (GamepadButton::ALL.iter(), GamepadAxis::ALL.iter());
            input.extend(buttons.map(|&button| InputEvent::Up(button.into())));
            input.extend(axes.map(|&axis| InputEvent::Axis(axis, 0.0)));
        }
        _ => {}
    }
}

fn button(from: gilrs::Button) -> Option<safi_core::Button> {
    let found = BUTTONS.iter().find(|(known, _)| *known == from);
    found.map(|&(_, button)| button.into())
}

fn axis(from: Axis) -> Option<GamepadAxis> {
    match from {
        Axis::LeftStickX => Some(GamepadAxis::LeftStickX),
        Axis::LeftStickY => Some(GamepadAxis::LeftStickY),
        Axis::RightStickX => Some(GamepadAxis::RightStickX),
        Axis::RightStickY => Some(GamepadAxis::RightStickY),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_button_can_be_pressed_and_unplugging_lets_go_of_all() {
        let mut input = Vec::new();
        translate(EventType::Disconnected, &mut input);
        let reached = BUTTONS.iter().filter_map(|&(from, _)| button(from));
        let mut releases: Vec<_> = reached.map(InputEvent::Up).collect();
        let axes = GamepadAxis::ALL.iter();
        releases.extend(axes.map(|&axis| InputEvent::Axis(axis, 0.0)));
        assert_eq!(input, releases);
    }
}
