//! Waiting input in a save game.

use std::sync::Arc;

use glam::Vec2;
use safi_ecs::BoxError;
use safi_ecs::save::{SaveAs, SaveReader, SaveWriter};
use serde::{Deserialize, Serialize};

use super::{Channel, InputState, Levels, View};
use crate::actions::BindingTable;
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
    #[serde(default)]
    presence: [bool; 2],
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
            presence: view.presence,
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
            presence: saved.presence,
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
    #[serde(default)]
    players: Vec<SavedInput>,
    #[serde(default)]
    is_online: bool,
    #[serde(default)]
    bindings: Option<Arc<BindingTable>>,
}

impl From<&InputState> for SavedInput {
    fn from(state: &InputState) -> Self {
        let save = |one: &Channel| ((&one.waiting).into(), (&one.current).into(), one.axes_seen);
        Self {
            channels: state.channels.each_ref().map(save),
            levels: state.levels,
            players: state.players.iter().map(Self::from).collect(),
            is_online: state.is_online,
            bindings: state.bindings.clone(),
        }
    }
}

impl From<SavedInput> for InputState {
    fn from(saved: SavedInput) -> Self {
        let channels = saved.channels.map(|(waiting, current, axes_seen)| Channel {
            waiting: waiting.into(),
            current: current.into(),
            axes_seen,
        });
        let players = saved.players.into_iter().take(crate::MAX_PLAYERS.into());
        Self {
            channels,
            levels: saved.levels,
            players: players.map(Self::from).collect(),
            is_online: saved.is_online,
            bindings: saved.bindings,
        }
    }
}

impl SaveAs for InputState {
    type Data = SavedInput;

    fn save(&self, _: &mut SaveWriter) -> Result<SavedInput, BoxError> {
        Ok(self.into())
    }

    fn load(saved: SavedInput, _: &mut SaveReader) -> Result<Self, BoxError> {
        Ok(saved.into())
    }
}
