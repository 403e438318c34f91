//! The keys that switch the mode.

use crate::{Button, Edit, Key, Mode};

/// A key that controls the mode, in an engine that [has them](crate::Engine::set_mode_keys).
///
/// ```
/// use safi_core::{Edit, Key, Mode, ModeKey};
///
/// assert_eq!(ModeKey::of(Key::F7), Some(ModeKey::Pause));
/// assert_eq!(ModeKey::Pause.edit(Mode::Paused), Some(Edit::SetMode(Mode::Play)));
/// assert_eq!(ModeKey::Pause.edit(Mode::Edit), None);
/// assert_eq!(ModeKey::of(Key::Space), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ModeKey {
    /// F1 goes from Play to Edit, and from any other mode to Play.
    Play,
    /// F7 goes from Play to Paused and back.
    Pause,
    /// F8 stops the run.
    Stop,
    /// F10 pauses a game that plays, and otherwise makes one step.
    Step,
}

impl ModeKey {
    /// Every mode key.
    pub const ALL: &[Self] = &[Self::Play, Self::Pause, Self::Stop, Self::Step];

    /// The mode key that this button is, if it is one.
    pub fn of(button: impl Into<Button>) -> Option<Self> {
        let button = button.into();
        let mut all = Self::ALL.iter().copied();
        all.find(|mode_key| button == Button::Key(mode_key.key()))
    }

    /// Its key on the keyboard.
    pub const fn key(self) -> Key {
        match self {
            Self::Play => Key::F1,
            Self::Pause => Key::F7,
            Self::Stop => Key::F8,
            Self::Step => Key::F10,
        }
    }

    /// What pressing it does in `mode`, if anything.
    pub fn edit(self, mode: Mode) -> Option<Edit> {
        Some(match (self, mode) {
            (Self::Play, Mode::Play) => Edit::SetMode(Mode::Edit),
            (Self::Play, _) | (Self::Pause, Mode::Paused) => Edit::SetMode(Mode::Play),
            (Self::Pause | Self::Step, Mode::Play) => Edit::SetMode(Mode::Paused),
            (Self::Pause, Mode::Edit) => return None,
            (Self::Stop, _) => Edit::Stop,
            (Self::Step, _) => Edit::Step,
        })
    }
}
