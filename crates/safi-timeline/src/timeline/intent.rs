//! What a live frame asks of a timeline that is not live.

use safi_core::{Button, Edit, Frame, InputEvent, Key, Mode};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Intent {
    None,
    Pause,
    Play,
    /// Anything that needs a new frame of its own: an edit, a step, Stop.
    Change,
}

impl Intent {
    /// While the timeline is `still`, the mode keys mean what they do in Paused.
    pub(super) fn of(frame: &Frame, mode_keys: bool, still: bool) -> Self {
        let edits = frame.edits.iter().map(|edit| match edit {
            Edit::SetMode(Mode::Play) => Self::Play,
            Edit::SetMode(Mode::Paused) => Self::Pause,
            _ => Self::Change,
        });
        let keys = frame.input.iter().map(|event| match *event {
            InputEvent::Down(button) if mode_keys && button.is_mode_key() => match button {
                _ if !still => Self::Pause,
                Button::Key(Key::F1 | Key::F7) => Self::Play,
                _ => Self::Change,
            },
            _ => Self::None,
        });
        edits.chain(keys).max().unwrap_or(Self::None)
    }
}
