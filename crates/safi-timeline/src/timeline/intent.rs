//! What a live frame asks of a timeline that is not live.

use safi_core::{Edit, Frame, InputEvent, Mode, ModeKey};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Intent {
    None,
    Pause,
    Step,
    Play,
    /// Anything that needs a new frame of its own: an edit, or Stop.
    Change,
}

impl Intent {
    /// While the timeline is `still`, the mode keys mean what they do in Paused.
    pub(super) fn of(frame: &Frame, mode_keys: bool, still: bool) -> Self {
        let keys = frame.input.iter().filter_map(|event| match *event {
            InputEvent::Down(button) if mode_keys => ModeKey::of(button),
            _ => None,
        });
        let keys = keys.map(|key| match still {
            true => key
                .edit(Mode::Paused)
                .as_ref()
                .map_or(Self::None, Self::of_edit),
            false => Self::Pause,
        });
        let edits = frame.edits.iter().map(Self::of_edit);
        edits.chain(keys).max().unwrap_or(Self::None)
    }

    fn of_edit(edit: &Edit) -> Self {
        match edit {
            Edit::SetMode(Mode::Play) => Self::Play,
            Edit::SetMode(Mode::Paused) => Self::Pause,
            Edit::Step => Self::Step,
            _ => Self::Change,
        }
    }
}
