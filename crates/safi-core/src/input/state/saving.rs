//! Waiting input in a save game.

use glam::Vec2;
use safi_ecs::BoxError;
use safi_ecs::save::{SaveAs, SaveReader, SaveWriter};
use serde::{Deserialize, Serialize};

use super::{Channel, InputState, Levels, View};
use crate::{Button, GamepadAxis};

/// A [`View`] with its buttons by name, so that it outlasts new ones.
#[derive(Serialize, Deserialize)]
struct SavedView {
    /// Whether each is held, and its presses and releases.
    buttons: Vec<(Button, bool, u16, u16)>,
    motion: Vec2,
    wheel: Vec2,
    axes_before: [f32; GamepadAxis::ALL.len()],
    eventful: bool,
}

impl From<&View> for SavedView {
    fn from(view: &View) -> Self {
        let buttons = Button::all().enumerate();
        let buttons =
            buttons.map(|(nth, one)| (one, view.held[nth], view.presses[nth], view.releases[nth]));
        Self {
            buttons: buttons
                .filter(|one| (one.1, one.2, one.3) != (false, 0, 0))
                .collect(),
            motion: view.motion,
            wheel: view.wheel,
            axes_before: view.axes_before,
            eventful: view.eventful,
        }
    }
}

impl From<SavedView> for View {
    fn from(saved: SavedView) -> Self {
        let mut view = Self {
            motion: saved.motion,
            wheel: saved.wheel,
            axes_before: saved.axes_before,
            eventful: saved.eventful,
            ..Self::default()
        };
        for (button, held, presses, releases) in saved.buttons {
            let nth = button.index();
            (view.held[nth], view.presses[nth], view.releases[nth]) = (held, presses, releases);
        }
        view
    }
}

/// An [`InputState`] in a save game.
#[derive(Serialize, Deserialize)]
pub struct SavedInput {
    channels: [(SavedView, SavedView, [f32; GamepadAxis::ALL.len()]); 3],
    levels: Levels,
}

impl SaveAs for InputState {
    type Data = SavedInput;

    fn save(&self, _: &mut SaveWriter) -> Result<SavedInput, BoxError> {
        let save = |one: &Channel| ((&one.waiting).into(), (&one.current).into(), one.axes_seen);
        Ok(SavedInput {
            channels: self.channels.each_ref().map(save),
            levels: self.levels,
        })
    }

    fn load(saved: SavedInput, _: &mut SaveReader) -> Result<Self, BoxError> {
        let channels = saved.channels.map(|(waiting, current, axes_seen)| Channel {
            waiting: waiting.into(),
            current: current.into(),
            axes_seen,
        });
        let levels = saved.levels;
        Ok(Self { channels, levels })
    }
}
