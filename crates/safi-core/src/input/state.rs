//! Input queued for each pipeline until that pipeline runs.

mod online;
mod saving;

use std::sync::Arc;

use glam::Vec2;
use safi_ecs::Component;
use serde::{Deserialize, Serialize};

use super::{Button, GamepadAxis, InputEvent, MAX_PLAYERS, PlayerInput};
use crate::Pipeline;
use crate::actions::BindingTable;

/// What one run of a pipeline sees.
#[derive(Clone, Copy)]
pub(super) struct View {
    pub(super) held: [bool; Button::COUNT],
    pub(super) presses: [u16; Button::COUNT],
    pub(super) releases: [u16; Button::COUNT],
    pub(super) motion: Vec2,
    pub(super) wheel: Vec2,
    pub(super) axes_before: [f32; GamepadAxis::ALL.len()],
    /// Whether the player's device was there when the pipeline last ran, and is now.
    pub(super) presence: [bool; 2],
    /// Whether it has anything but `held`.
    eventful: bool,
}

impl Default for View {
    fn default() -> Self {
        Self {
            held: [false; _],
            presses: [0; _],
            releases: [0; _],
            motion: Vec2::ZERO,
            wheel: Vec2::ZERO,
            axes_before: Default::default(),
            presence: [false; 2],
            eventful: false,
        }
    }
}

impl View {
    fn set(&mut self, button: usize, down: bool) {
        if std::mem::replace(&mut self.held[button], down) != down {
            let count = if down {
                &mut self.presses[button]
            } else {
                &mut self.releases[button]
            };
            *count = count.saturating_add(1);
            self.eventful = true;
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Channel {
    waiting: View,
    current: View,
    /// The sticks and triggers as the pipeline last saw them.
    axes_seen: [f32; GamepadAxis::ALL.len()],
}

/// Positions, which unlike presses are the same for every pipeline.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Levels {
    pub(super) cursor: Option<Vec2>,
    pub(super) view_size: Vec2,
    pub(super) axes: [f32; GamepadAxis::ALL.len()],
    #[serde(default)]
    is_present: bool,
}

/// The singleton behind [`Input`](super::Input).
#[derive(Component, Clone, Default)]
#[component(internal, path = "safi::InputState")]
pub struct InputState {
    /// For the ungated pipelines, the fixed one and the game one.
    channels: [Channel; 3],
    pub(super) levels: Levels,
    /// The same for each player, up to the last that has been heard from. Theirs is empty.
    pub(super) players: Vec<Self>,
    /// Whether each player has devices of their own, of which everyone's input is the sum.
    pub(super) is_online: bool,
    /// Online, a player's own.
    pub(super) bindings: Option<Arc<BindingTable>>,
}

fn channel_of(pipeline: Option<Pipeline>) -> usize {
    match pipeline {
        Some(Pipeline::Fixed) => 1,
        Some(Pipeline::Game) => 2,
        _ => 0,
    }
}

impl InputState {
    pub(crate) fn is_down(&self, button: Button) -> bool {
        self.channels[0].waiting.held[button.index()]
    }

    pub(crate) fn held(&self) -> Vec<InputEvent> {
        let buttons = Button::all().filter(|&button| self.is_down(button));
        let axes = GamepadAxis::ALL
            .iter()
            .zip(self.levels.axes)
            .filter(|(_, value)| *value != 0.0);
        let axes = axes.map(|(&axis, value)| InputEvent::Axis(axis, value));
        let players = (0..).zip(&self.players).flat_map(|(player, own)| {
            let held = own.held().into_iter().filter_map(PlayerInput::of);
            let all = own
                .levels
                .is_present
                .then_some(PlayerInput::Joined)
                .into_iter()
                .chain(held);
            all.map(move |input| InputEvent::Player(player, input))
        });
        buttons
            .map(InputEvent::Down)
            .chain(axes)
            .chain(players)
            .collect()
    }

    pub(crate) fn receive(&mut self, event: InputEvent, for_gameplay: bool) {
        // A match has no such events, so this machine has taken over from one or from its recording.
        if self.is_online && !matches!(event, InputEvent::Player(..)) {
            self.go_offline();
        }
        self.apply(event, for_gameplay);
    }

    fn player_mut(&mut self, player: u8) -> &mut Self {
        let nth = usize::from(player);
        (self.players).resize_with(self.players.len().max(nth + 1), Self::default);
        &mut self.players[nth]
    }

    /// Releases reach gameplay in any mode, so that nothing stays held across a pause.
    fn apply(&mut self, event: InputEvent, for_gameplay: bool) {
        let finite = |value: Vec2| if value.is_finite() { value } else { Vec2::ZERO };
        let reached = if for_gameplay { 3 } else { 1 };
        match event {
            InputEvent::Down(button) if self.is_down(button) => {}
            InputEvent::Down(button) => self.change(reached, |view| view.set(button.index(), true)),
            InputEvent::Up(button) => self.change(3, |view| view.set(button.index(), false)),
            InputEvent::MouseMotion(by) => self.change(reached, |view| view.motion += finite(by)),
            InputEvent::Wheel(by) => self.change(reached, |view| view.wheel += finite(by)),
            InputEvent::Cursor(at) => self.levels.cursor = at.map(finite),
            InputEvent::ViewSize(size) => self.levels.view_size = finite(size),
            InputEvent::Axis(axis, value) => {
                let value = if value.is_nan() {
                    0.0
                } else {
                    value.clamp(-1.0, 1.0)
                };
                self.levels.axes[axis as usize] = value;
                self.change(3, |_| {});
                self.hide_push(axis as usize, reached);
            }
            InputEvent::Player(MAX_PLAYERS.., _) => {}
            InputEvent::Player(player, input) => {
                let own = self.player_mut(player);
                if matches!(input, PlayerInput::Joined | PlayerInput::Left) {
                    own.levels.is_present = input == PlayerInput::Joined;
                    own.change(3, |_| {});
                }
                input
                    .event()
                    .into_iter()
                    .for_each(|event| own.apply(event, for_gameplay));
                if self.is_online {
                    self.share(player, input, for_gameplay);
                }
            }
            InputEvent::FocusLost => {
                self.players
                    .iter_mut()
                    .for_each(|own| own.apply(event, for_gameplay));
                self.levels.axes = Default::default();
                (0..GamepadAxis::ALL.len()).for_each(|axis| self.hide_push(axis, reached));
                self.change(3, |view| {
                    (0..Button::COUNT).for_each(|button| view.set(button, false))
                });
            }
        }
    }

    /// A push that gameplay is not to see must not look new to it later, nor its end like a release.
    fn hide_push(&mut self, axis: usize, reached: usize) {
        let now = self.levels.axes[axis];
        for channel in &mut self.channels[reached..] {
            let seen = channel.axes_seen[axis];
            channel.waiting.axes_before[axis] = if now.abs() > seen.abs() { now } else { seen };
        }
    }

    fn change(&mut self, channels: usize, change: impl Fn(&mut View)) {
        for channel in &mut self.channels[..channels] {
            channel.waiting.eventful = true;
            change(&mut channel.waiting);
        }
    }

    /// Hands a pipeline what has been waiting for it.
    #[inline]
    pub(crate) fn deliver(&mut self, pipeline: Pipeline) {
        self.deliver_own(pipeline);
        self.players
            .iter_mut()
            .for_each(|own| own.deliver_own(pipeline));
    }

    #[inline]
    fn deliver_own(&mut self, pipeline: Pipeline) {
        let Channel {
            waiting,
            current,
            axes_seen,
        } = &mut self.channels[channel_of(Some(pipeline))];
        if waiting.eventful || current.eventful {
            *axes_seen = self.levels.axes;
            waiting.presence = [current.presence[1], self.levels.is_present];
            *current = std::mem::replace(
                waiting,
                View {
                    held: waiting.held,
                    axes_before: self.levels.axes,
                    ..View::default()
                },
            );
        }
    }

    pub(crate) fn forget_gameplay(&mut self) {
        let mut quiet = Channel::default();
        quiet.waiting.axes_before = self.levels.axes;
        quiet.waiting.eventful = true;
        self.channels[1..].fill(quiet);
        self.players.iter_mut().for_each(Self::forget_gameplay);
    }

    #[inline]
    pub(super) fn view(&self, pipeline: Option<Pipeline>) -> &View {
        &self.channels[channel_of(pipeline)].current
    }
}
