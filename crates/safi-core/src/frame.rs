//! All that can change a simulation from outside.

use serde::{Deserialize, Serialize};

use crate::{Button, Edit, InputEvent, Span};

/// Everything that one tick takes from outside. A list of frames is a complete recording.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Frame {
    /// How long the frame is.
    pub dt: Span,
    /// Whether `dt` was read off a real clock, so that its noise should be kept from the fixed steps.
    pub measured: bool,
    /// What the devices did, in order.
    pub input: Vec<InputEvent>,
    /// What tools did, in order. Edits are applied before input.
    pub edits: Vec<Edit>,
}

impl Frame {
    /// A frame of this length in which nothing happens.
    pub fn new(dt: impl Into<Span>) -> Self {
        Self {
            dt: dt.into(),
            ..Self::default()
        }
    }

    /// One frame at this rate.
    pub fn at_fps(rate: u32) -> Self {
        Self::new(Span::per_second(rate))
    }

    /// Adds an input event.
    #[must_use]
    pub fn with_input(mut self, event: InputEvent) -> Self {
        self.input.push(event);
        self
    }

    /// Adds a press and a release.
    #[must_use]
    pub fn with_tap(self, button: impl Into<Button>) -> Self {
        let button = button.into();
        self.with_input(InputEvent::Down(button))
            .with_input(InputEvent::Up(button))
    }

    /// Adds an edit.
    #[must_use]
    pub fn with_edit(mut self, edit: Edit) -> Self {
        self.edits.push(edit);
        self
    }
}
