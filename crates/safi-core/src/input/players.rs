//! Input that belongs to one of several players, and rumble for them.

use glam::Vec2;
use safi_ecs::Component;
use serde::{Deserialize, Serialize};

use super::{Button, GamepadAxis, InputEvent};

/// Players are numbered from 0, and there are up to this many.
pub const MAX_PLAYERS: u8 = 16;

/// Something that one player's own device did. See [`InputEvent::Player`].
// Recordings store a variant by its position.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PlayerInput {
    /// The device is there, for the first time or again.
    Joined,
    /// It is gone, so everything held is released.
    Left,
    /// A button went down.
    Down(Button),
    /// A button came up.
    Up(Button),
    /// A stick or trigger is now here.
    Axis(GamepadAxis, f32),
    /// A mouse moved this far, with right and down positive.
    MouseMotion(Vec2),
    /// Online, their own wheel turned this many lines.
    Wheel(Vec2),
    /// Online, their own cursor is here, or has left their picture.
    Cursor(Option<Vec2>),
    /// Online, their own picture is now this large.
    ViewSize(Vec2),
}

impl PlayerInput {
    /// The same for a player, if it is of a kind that one can have.
    pub fn of(event: InputEvent) -> Option<Self> {
        match event {
            InputEvent::Down(button) => Some(Self::Down(button)),
            InputEvent::Up(button) => Some(Self::Up(button)),
            InputEvent::Axis(axis, value) => Some(Self::Axis(axis, value)),
            InputEvent::MouseMotion(by) => Some(Self::MouseMotion(by)),
            InputEvent::Wheel(by) => Some(Self::Wheel(by)),
            InputEvent::Cursor(at) => Some(Self::Cursor(at)),
            InputEvent::ViewSize(size) => Some(Self::ViewSize(size)),
            _ => None,
        }
    }

    /// What it does to the player's buttons and sticks.
    pub fn event(self) -> Option<InputEvent> {
        match self {
            Self::Joined => None,
            Self::Left => Some(InputEvent::FocusLost),
            Self::Down(button) => Some(InputEvent::Down(button)),
            Self::Up(button) => Some(InputEvent::Up(button)),
            Self::Axis(axis, value) => Some(InputEvent::Axis(axis, value)),
            Self::MouseMotion(by) => Some(InputEvent::MouseMotion(by)),
            Self::Wheel(by) => Some(InputEvent::Wheel(by)),
            Self::Cursor(at) => Some(InputEvent::Cursor(at)),
            Self::ViewSize(size) => Some(InputEvent::ViewSize(size)),
        }
    }
}

/// The singleton through which a system shakes gamepads. It is outside the simulation: nothing
/// shakes in a seek or a replay, and gameplay cannot read it.
#[derive(Component, Clone, Debug, Default)]
#[component(transient, path = "safi::Rumble")]
pub struct Rumble([Option<(f32, f32)>; MAX_PLAYERS as usize]);

impl Rumble {
    /// Shakes a player's gamepad with a strength from 0 to 1, for up to 10 seconds, in place of
    /// any shaking before. A strength of 0 stops it.
    pub fn play(&mut self, player: u8, strength: f32, seconds: f32) {
        if let Some(own) = self.0.get_mut(usize::from(player)) {
            let within = |value: f32, most| if value > 0.0 { value.min(most) } else { 0.0 };
            *own = Some((within(strength, 1.0), within(seconds, 10.0)));
        }
    }

    /// For a platform or a test: each player, strength and length asked for since the last call.
    pub fn take(&mut self) -> impl Iterator<Item = (u8, f32, f32)> + use<> {
        let all = (0..).zip(std::mem::take(&mut self.0));
        all.filter_map(|(player, own)| own.map(|(strength, seconds)| (player, strength, seconds)))
    }
}
