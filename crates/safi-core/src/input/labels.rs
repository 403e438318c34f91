//! What is printed on the player's keys.

use std::collections::HashMap;

use safi_ecs::Component;

use crate::{Binding, Button, Key};

/// The names to show a player for keys: a singleton outside the simulation.
///
/// A [`Key`] is a place on the keyboard, named as on a US one, so `Key::Q` is marked A in France.
/// A window fills this in as keys are pressed, since that is when the desktop tells their marks.
#[derive(Component, Clone, Debug, Default)]
#[component(transient, path = "safi::KeyLabels")]
pub struct KeyLabels(HashMap<Key, String>);

impl KeyLabels {
    /// Notes the character that a key types when no other is held.
    pub fn learn(&mut self, key: Key, typed: char) {
        let Some(usual) = us_character(key).filter(|_| !typed.is_control()) else {
            return;
        };
        // The capital of `ß` is two letters, and no key is marked so.
        let capital: String = typed.to_uppercase().collect();
        let label = match capital.chars().count() {
            _ if usual.eq_ignore_ascii_case(&typed) => key.to_string(),
            1 => capital,
            _ => typed.into(),
        };
        self.0.insert(key, label);
    }

    /// Until a key is pressed, the best guess is that layouts swap letters, as A and Q or Y and Z.
    fn of_key(&self, key: Key) -> String {
        let swapped = || self.0.iter().find(|(_, label)| *label == key.name());
        (self.0.get(&key).cloned())
            .unwrap_or_else(|| swapped().map_or(key, |(other, _)| *other).to_string())
    }

    /// A binding's short text, such as `Z/Q/S/D`, with its keys as they are marked.
    pub fn of(&self, binding: impl Into<Binding>) -> String {
        let name = |button: &Button| match button {
            Button::Key(key) => self.of_key(*key),
            other => other.to_string(),
        };
        let buttons = match binding.into() {
            Binding::Button(button) => vec![button],
            Binding::Pair { negative, positive } => vec![negative, positive],
            Binding::Cross {
                up,
                left,
                down,
                right,
            } => vec![up, left, down, right],
            other => return other.to_string(),
        };
        buttons.iter().map(name).collect::<Vec<_>>().join("/")
    }
}

/// `None` for the keys that are marked alike everywhere.
fn us_character(key: Key) -> Option<char> {
    Some(match key {
        Key::Minus => '-',
        Key::Equal => '=',
        Key::BracketLeft => '[',
        Key::BracketRight => ']',
        Key::Backslash | Key::IntlBackslash => '\\',
        Key::Semicolon => ';',
        Key::Quote => '\'',
        Key::Backquote => '`',
        Key::Comma => ',',
        Key::Period => '.',
        Key::Slash => '/',
        _ => key.name().trim_start_matches("Digit").parse().ok()?,
    })
}
