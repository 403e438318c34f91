//! Input as it is sent: what has changed at a player's seat since their last step, in whole numbers.

mod seat;
mod seating;

use safi_core::glam::{I16Vec2, U16Vec2, Vec2};
use safi_core::{Button, GamepadAxis, InputEvent, PlayerInput};
use serde::{Deserialize, Serialize};

pub(crate) use self::seating::Seating;

/// The parts into which an axis is divided on each side of its rest.
const AXIS_PARTS: f32 = 127.0;
/// The parts of a pixel of the mouse's motion, and of a line of the wheel's.
const MOTION_PARTS: f32 = 8.0;

/// A prediction is a step with no changes: what is held stays held, and nothing is pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Change {
    Joined,
    Left,
    /// The player's machine has gone. Only the host says so.
    Dropped,
    Down(Button),
    Up(Button),
    LeftStick([i8; 2]),
    RightStick([i8; 2]),
    Triggers([i8; 2]),
    Motion(I16Vec2),
    Wheel(I16Vec2),
    Cursor(Option<I16Vec2>),
    ViewSize(U16Vec2),
}

/// A change, with its player.
pub(crate) type PlayerChange = (u8, Change);

/// Makes the change of a pair of axes.
type AxisChange = fn([i8; 2]) -> Change;

const AXIS_PAIRS: [([GamepadAxis; 2], AxisChange); 3] = {
    use GamepadAxis::*;
    [
        ([LeftStickX, LeftStickY], Change::LeftStick),
        ([RightStickX, RightStickY], Change::RightStick),
        ([LeftTrigger, RightTrigger], Change::Triggers),
    ]
};

impl Change {
    /// Whether it is a press or the like, which is worth a packet and a rollback of its own. A
    /// stick or a mouse changes a little in every step.
    pub(crate) fn is_sudden(self) -> bool {
        matches!(
            self,
            Self::Joined | Self::Left | Self::Dropped | Self::Down(_) | Self::Up(_)
        )
    }

    pub(crate) fn add_events(self, player: u8, events: &mut Vec<InputEvent>) {
        let mut add = |input| events.push(InputEvent::Player(player, input));
        let mut axes = |pair: usize, values: [i8; 2]| {
            for (axis, value) in AXIS_PAIRS[pair].0.into_iter().zip(values) {
                add(PlayerInput::Axis(axis, f32::from(value) / AXIS_PARTS));
            }
        };
        let motion = |parts: I16Vec2| -> Vec2 { parts.as_vec2() / MOTION_PARTS };
        match self {
            Self::LeftStick(values) => axes(0, values),
            Self::RightStick(values) => axes(1, values),
            // A trigger has no side below its rest.
            Self::Triggers(values) => axes(2, values.map(|value| value.max(0))),
            Self::Joined => add(PlayerInput::Joined),
            Self::Left | Self::Dropped => add(PlayerInput::Left),
            Self::Down(button) => add(PlayerInput::Down(button)),
            Self::Up(button) => add(PlayerInput::Up(button)),
            Self::Motion(by) => add(PlayerInput::MouseMotion(motion(by))),
            Self::Wheel(by) => add(PlayerInput::Wheel(motion(by))),
            Self::Cursor(at) => add(PlayerInput::Cursor(at.map(|at| at.as_vec2()))),
            Self::ViewSize(size) => add(PlayerInput::ViewSize(size.as_vec2())),
        }
    }
}
