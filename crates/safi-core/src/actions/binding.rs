//! One way to trigger an action.

use std::fmt;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Button, GamepadAxis, GamepadButton, Key, MouseButton};

/// A control, or a group of them, that an action listens to. +X is right and +Y is up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Binding {
    /// 1 while held.
    Button(Button),
    /// Two buttons as an axis.
    Pair {
        /// Gives -1.
        negative: Button,
        /// Gives 1.
        positive: Button,
    },
    /// Four buttons as a direction.
    Cross {
        /// +Y.
        up: Button,
        /// -X.
        left: Button,
        /// -Y.
        down: Button,
        /// +X.
        right: Button,
    },
    /// One axis of a stick, or a trigger.
    Axis {
        /// Which.
        axis: GamepadAxis,
        /// Multiplies it; negative inverts it.
        scale: f32,
    },
    /// Two axes as a direction, with a round dead zone.
    Stick {
        /// The axis for X.
        x: GamepadAxis,
        /// The axis for Y.
        y: GamepadAxis,
        /// Multiplies it; negative inverts it.
        scale: Vec2,
    },
    /// The mouse's motion. It counts in [`Actions::motion`](crate::Actions::motion) only.
    Mouse {
        /// What a pixel is worth.
        scale: Vec2,
    },
    /// The wheel, likewise.
    Wheel {
        /// What a notch is worth.
        scale: Vec2,
    },
}

impl Binding {
    /// Two buttons as an axis.
    pub fn pair(negative: impl Into<Button>, positive: impl Into<Button>) -> Self {
        Self::Pair {
            negative: negative.into(),
            positive: positive.into(),
        }
    }

    /// Four buttons as a direction, in the order of W, A, S and D.
    pub fn cross(buttons: [impl Into<Button>; 4]) -> Self {
        let [up, left, down, right] = buttons.map(Into::into);
        Self::Cross {
            up,
            left,
            down,
            right,
        }
    }

    /// The keys that are W, A, S and D on a US keyboard.
    pub fn wasd() -> Self {
        Self::cross([Key::W, Key::A, Key::S, Key::D])
    }

    /// The arrow keys.
    pub fn arrows() -> Self {
        Self::cross([
            Key::ArrowUp,
            Key::ArrowLeft,
            Key::ArrowDown,
            Key::ArrowRight,
        ])
    }

    /// The gamepad's D-pad.
    pub fn dpad() -> Self {
        use GamepadButton::{DPadDown, DPadLeft, DPadRight, DPadUp};
        Self::cross([DPadUp, DPadLeft, DPadDown, DPadRight])
    }

    /// The left stick.
    pub fn left_stick() -> Self {
        Self::Stick {
            x: GamepadAxis::LeftStickX,
            y: GamepadAxis::LeftStickY,
            scale: Vec2::ONE,
        }
    }

    /// The right stick.
    pub fn right_stick() -> Self {
        Self::Stick {
            x: GamepadAxis::RightStickX,
            y: GamepadAxis::RightStickY,
            scale: Vec2::ONE,
        }
    }

    /// The mouse's motion, in pixels.
    pub fn mouse() -> Self {
        Self::Mouse { scale: Vec2::ONE }
    }

    /// The wheel, in notches.
    pub fn wheel() -> Self {
        Self::Wheel { scale: Vec2::ONE }
    }

    /// Multiplies an axis, a stick, the mouse or the wheel. Buttons stay at 1.
    pub fn scaled(mut self, factor: f32) -> Self {
        match &mut self {
            Self::Axis { scale, .. } => *scale *= factor,
            Self::Stick { scale, .. } | Self::Mouse { scale } | Self::Wheel { scale } => {
                *scale *= factor
            }
            Self::Button(_) | Self::Pair { .. } | Self::Cross { .. } => {}
        }
        self
    }

    /// Its buttons, each with the way that it pushes.
    pub(super) fn pushes(self) -> impl Iterator<Item = (Button, Vec2)> {
        let buttons = match self {
            Self::Button(button) => [Some(button), None, None, None],
            Self::Pair { negative, positive } => [Some(positive), Some(negative), None, None],
            Self::Cross {
                up,
                left,
                down,
                right,
            } => [right, left, up, down].map(Some),
            _ => [None; 4],
        };
        buttons
            .into_iter()
            .flatten()
            .zip([Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y])
    }

    /// How far its stick or axis is pushed, before scaling, and that scale.
    pub(super) fn lean(self, dead_zone: f32, read: impl Fn(GamepadAxis) -> f32) -> (Vec2, Vec2) {
        let (raw, scale) = match self {
            Self::Axis { axis, scale } => (Vec2::new(read(axis), 0.0), Vec2::splat(scale)),
            Self::Stick { x, y, scale } => (Vec2::new(read(x), read(y)), scale),
            _ => (Vec2::ZERO, Vec2::ZERO),
        };
        let (length, dead_zone) = (raw.length(), dead_zone.max(0.0));
        if length.min(1.0) <= dead_zone {
            return (Vec2::ZERO, scale);
        }
        (
            raw / length * ((length.min(1.0) - dead_zone) / (1.0 - dead_zone)),
            scale,
        )
    }
}

macro_rules! from_button {
    ($($type:ty),*) => {$(
        impl From<$type> for Binding {
            fn from(button: $type) -> Self {
                Self::Button(button.into())
            }
        }
    )*};
}
from_button!(Button, Key, MouseButton, GamepadButton);

impl From<GamepadAxis> for Binding {
    fn from(axis: GamepadAxis) -> Self {
        Self::Axis { axis, scale: 1.0 }
    }
}

/// A short text for a menu, such as `W/A/S/D`.
impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Button(button) => write!(f, "{button}"),
            Self::Pair { negative, positive } => write!(f, "{negative}/{positive}"),
            Self::Cross {
                up,
                left,
                down,
                right,
            } => write!(f, "{up}/{left}/{down}/{right}"),
            Self::Axis { axis, .. } => write!(f, "{axis}"),
            Self::Stick { x, y, .. } => write!(f, "{x}/{y}"),
            Self::Mouse { .. } => f.write_str("Mouse"),
            Self::Wheel { .. } => f.write_str("Wheel"),
        }
    }
}
