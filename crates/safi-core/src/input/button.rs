//! The names of keys, buttons and sticks.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

// Recordings store a variant by its position: add new ones at the end, and raise their version.
macro_rules! named {
    ($(#[$doc:meta])* $type:ident { $($variant:ident)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $type {
            $(#[doc = concat!("`", stringify!($variant), "`.")] $variant,)*
        }

        impl $type {
            /// Every one, in the order of their numbers.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name, as written in code.
            pub fn name(self) -> &'static str {
                [$(stringify!($variant)),*][self as usize]
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.name())
            }
        }

        /// Reads the name, in any case.
        impl FromStr for $type {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                let name = unabbreviated(text);
                let found = Self::ALL.iter().find(|known| known.name().eq_ignore_ascii_case(&name));
                found.copied().ok_or_else(|| Error::UnknownButton(text.to_owned()))
            }
        }
    };
}

named! {
    /// A key by its place on the keyboard, named as on a US layout.
    Key {
        A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
        Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
        F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
        Space Enter Escape Tab Backspace Insert Delete Home End PageUp PageDown
        ArrowLeft ArrowRight ArrowUp ArrowDown
        ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight SuperLeft SuperRight
        Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Backquote Comma Period Slash
        CapsLock NumLock ScrollLock PrintScreen Pause ContextMenu IntlBackslash
        Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
        NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter
    }
}

named! {
    /// A mouse button.
    MouseButton { Left Right Middle Back Forward }
}

named! {
    /// A gamepad button by its place: `South` is A on an Xbox pad and the cross on a PlayStation's.
    GamepadButton {
        South East West North LeftBumper RightBumper LeftTrigger RightTrigger
        Select Start Guide LeftStick RightStick DPadUp DPadDown DPadLeft DPadRight
    }
}

named! {
    /// A stick's direction, from -1 to 1 with up and right positive, or a trigger, from 0 to 1.
    GamepadAxis { LeftStickX LeftStickY RightStickX RightStickY LeftTrigger RightTrigger }
}

fn unabbreviated(text: &str) -> String {
    match text.to_ascii_lowercase().as_str() {
        digit if digit.len() == 1 && digit.parse::<u8>().is_ok() => format!("digit{digit}"),
        "esc" => "escape".to_owned(),
        "return" => "enter".to_owned(),
        "ctrl" => "controlleft".to_owned(),
        modifier @ ("shift" | "control" | "alt") => format!("{modifier}left"),
        other => other.to_owned(),
    }
}

/// Anything that is up or down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Button {
    /// On the keyboard.
    Key(Key),
    /// On the mouse.
    Mouse(MouseButton),
    /// On any gamepad.
    Gamepad(GamepadButton),
}

impl Button {
    pub(super) const COUNT: usize =
        Key::ALL.len() + MouseButton::ALL.len() + GamepadButton::ALL.len();

    /// Every button.
    pub fn all() -> impl Iterator<Item = Self> {
        let keys = Key::ALL.iter().map(|&key| key.into());
        let mouse = MouseButton::ALL.iter().map(|&button| button.into());
        keys.chain(mouse)
            .chain(GamepadButton::ALL.iter().map(|&button| button.into()))
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        match self {
            Self::Key(key) => key as usize,
            Self::Mouse(button) => Key::ALL.len() + button as usize,
            Self::Gamepad(button) => Key::ALL.len() + MouseButton::ALL.len() + button as usize,
        }
    }
}

impl From<Key> for Button {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for Button {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

impl From<GamepadButton> for Button {
    fn from(button: GamepadButton) -> Self {
        Self::Gamepad(button)
    }
}

/// `W`, `MouseLeft` or `GamepadSouth`.
impl fmt::Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => write!(f, "{key}"),
            Self::Mouse(button) => write!(f, "Mouse{button}"),
            Self::Gamepad(button) => write!(f, "Gamepad{button}"),
        }
    }
}

/// Reads what `Display` writes, in any case, and short forms such as `1`, `Up` and `Esc`.
impl FromStr for Button {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let names = [unabbreviated(text), format!("arrow{text}")];
        Self::all()
            .find(|button| {
                names
                    .iter()
                    .any(|name| name.eq_ignore_ascii_case(&button.to_string()))
            })
            .ok_or_else(|| Error::UnknownButton(text.to_owned()))
    }
}
