//! Turns Safi's input into egui's, and decides which presses the game does not get.

use egui::{Event, Modifiers, PointerButton, Pos2};
use safi_core::{Button, GamepadAxis, GamepadButton, InputEvent, Key, ModeKey, MouseButton};

/// What the UI wanted when it last ran.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wants {
    pub(crate) menu: bool,
    pub(crate) text: bool,
    pub(crate) next_press: bool,
    /// Whether the engine takes the mode keys for itself.
    pub(crate) mode_keys: bool,
}

#[derive(Default)]
pub(crate) struct Devices {
    pub(crate) events: Vec<Event>,
    modifiers: Modifiers,
    /// Presses that went on to the game.
    pub(crate) presses: Vec<Button>,
    /// The press that `Hud::listen` was waiting for.
    pub(crate) heard: Option<Button>,
    cursor: Option<Pos2>,
    /// Buttons whose press the UI took, so that it takes their release too.
    taken: Vec<Button>,
    /// Where each axis of the left stick leans: -1, 0 or 1.
    lean: [i8; 2],
}

impl Devices {
    /// Returns whether the game should still get the event.
    pub(crate) fn feed(
        &mut self,
        event: &InputEvent,
        wants: Wants,
        is_widget_at: impl Fn(Pos2) -> bool,
    ) -> bool {
        let pointer = wants.menu || self.cursor.is_some_and(is_widget_at);
        match *event {
            InputEvent::Down(button) => return self.press(button, wants, pointer),
            InputEvent::Up(button) => {
                self.track_modifiers(button, false);
                if let Some(place) = self.taken.iter().position(|&taken| taken == button) {
                    self.taken.swap_remove(place);
                    self.forward(button, false);
                    return false;
                }
            }
            InputEvent::Cursor(place) => {
                self.cursor = place
                    .filter(|place| place.is_finite())
                    .map(|place| Pos2::new(place.x, place.y));
                self.events
                    .push(self.cursor.map_or(Event::PointerGone, Event::PointerMoved));
            }
            InputEvent::MouseMotion(_) => return !wants.menu,
            InputEvent::Wheel(lines) if pointer => {
                self.events.push(Event::MouseWheel {
                    unit: egui::MouseWheelUnit::Line,
                    delta: egui::vec2(lines.x, lines.y),
                    phase: egui::TouchPhase::Move,
                    source: egui::MouseWheelSource::Wheel,
                    modifiers: self.modifiers,
                });
                return false;
            }
            InputEvent::Axis(axis, value) => self.steer(axis, value, wants),
            // The same press comes for everyone too, and that one works the menu.
            InputEvent::Player(_, safi_core::PlayerInput::Down(button)) => {
                return !(wants.next_press || wants.menu && key_of(button).is_some());
            }
            InputEvent::FocusLost => {
                self.modifiers = Modifiers::NONE;
                self.events.push(Event::ModifiersChanged(self.modifiers));
                self.events.push(Event::PointerGone);
                for button in std::mem::take(&mut self.taken) {
                    if !matches!(button, Button::Mouse(_)) {
                        self.forward(button, false);
                    }
                }
            }
            _ => {}
        }
        true
    }

    fn press(&mut self, button: Button, wants: Wants, pointer: bool) -> bool {
        use egui::Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Enter, Space, Tab};
        self.track_modifiers(button, true);
        let listened_for = wants.next_press && self.heard.is_none();
        let navigates = matches!(
            key_of(button),
            Some(ArrowDown | ArrowLeft | ArrowRight | ArrowUp | Enter | Space | Tab)
        );
        let taken = match button {
            _ if wants.mode_keys && ModeKey::of(button).is_some() => false,
            _ if listened_for => true,
            Button::Mouse(_) => pointer,
            // In a menu Escape is the game's way out, which a text field must not block.
            Button::Key(Key::Escape) if wants.menu => false,
            Button::Key(_) if wants.text => true,
            _ => wants.menu && navigates,
        };
        if !taken {
            self.presses.push(button);
            return true;
        }
        if !self.taken.contains(&button) {
            self.taken.push(button);
        }
        if listened_for {
            self.heard = Some(button);
        } else {
            self.forward(button, true);
        }
        false
    }

    fn forward(&mut self, button: Button, pressed: bool) {
        let modifiers = self.modifiers;
        if let Some(key) = key_of(button) {
            self.events.push(Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers,
            });
        } else if let (Button::Mouse(button), Some(pos)) = (button, self.cursor) {
            let button = match button {
                MouseButton::Left => PointerButton::Primary,
                MouseButton::Right => PointerButton::Secondary,
                _ => PointerButton::Middle,
            };
            self.events.push(Event::PointerButton {
                pos,
                button,
                pressed,
                modifiers,
            });
        }
    }

    fn track_modifiers(&mut self, button: Button, held: bool) {
        match button {
            Button::Key(Key::ShiftLeft | Key::ShiftRight) => self.modifiers.shift = held,
            Button::Key(Key::ControlLeft | Key::ControlRight) => {
                (self.modifiers.ctrl, self.modifiers.command) = (held, held);
            }
            Button::Key(Key::SuperLeft | Key::SuperRight) if cfg!(target_os = "macos") => {
                (self.modifiers.mac_cmd, self.modifiers.command) = (held, held);
            }
            _ => return,
        }
        self.events.push(Event::ModifiersChanged(self.modifiers));
    }

    /// A flick of the left stick is an arrow key. It must come most of the way back before the next.
    fn steer(&mut self, axis: GamepadAxis, value: f32, wants: Wants) {
        let (lean, keys) = match axis {
            GamepadAxis::LeftStickX => (&mut self.lean[0], [Key::ArrowLeft, Key::ArrowRight]),
            GamepadAxis::LeftStickY => (&mut self.lean[1], [Key::ArrowDown, Key::ArrowUp]),
            _ => return,
        };
        let before = *lean;
        if value.abs() > 0.6 {
            *lean = value.signum() as i8;
        } else if value.abs() < 0.3 {
            *lean = 0;
        }
        if wants.menu && !wants.next_press && *lean != 0 && *lean != before {
            let key = Button::Key(keys[usize::from(*lean > 0)]);
            self.forward(key, true);
            self.forward(key, false);
        }
    }
}

fn key_of(button: Button) -> Option<egui::Key> {
    match button {
        Button::Key(key) => egui::Key::from_name(&key.to_string()),
        Button::Gamepad(GamepadButton::South) => Some(egui::Key::Enter),
        Button::Gamepad(GamepadButton::DPadUp) => Some(egui::Key::ArrowUp),
        Button::Gamepad(GamepadButton::DPadDown) => Some(egui::Key::ArrowDown),
        Button::Gamepad(GamepadButton::DPadLeft) => Some(egui::Key::ArrowLeft),
        Button::Gamepad(GamepadButton::DPadRight) => Some(egui::Key::ArrowRight),
        _ => None,
    }
}
