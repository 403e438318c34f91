//! The mode, as the toolbar shows it.

use egui::Color32;
use safi_core::{Engine, Mode};
use safi_timeline::Timeline;

use crate::{icons, theme};

/// The mode, as the user thinks of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Editing,
    Playing,
    Paused,
    /// Edit inside a run.
    Frozen,
    /// Looking at an earlier moment of the run.
    Past,
}

impl Status {
    pub(crate) fn of(engine: &Engine, timeline: Option<&Timeline>) -> Self {
        match engine.mode() {
            _ if timeline.is_some_and(Timeline::is_looking_back) => Self::Past,
            Mode::Play => Self::Playing,
            Mode::Paused => Self::Paused,
            Mode::Edit if engine.in_run() => Self::Frozen,
            Mode::Edit => Self::Editing,
        }
    }

    /// The mode that the toolbar's buttons act from. An earlier step stands still, whatever its mode.
    pub(crate) fn mode(self) -> Mode {
        match self {
            Self::Playing => Mode::Play,
            Self::Paused => Mode::Paused,
            Self::Editing | Self::Frozen | Self::Past => Mode::Edit,
        }
    }

    pub(crate) fn in_run(self) -> bool {
        self != Self::Editing
    }

    pub(crate) fn look(self) -> (&'static str, &'static str, Color32) {
        match self {
            Self::Editing => (icons::EDIT, "Editing", theme::WEAK),
            Self::Playing => (icons::PLAY, "Playing", theme::GREEN),
            Self::Paused => (icons::PAUSE, "Paused", theme::AMBER),
            Self::Frozen => (icons::FROZEN, "Frozen", theme::ICE),
            Self::Past => (icons::PAST, "Rewound", theme::VIOLET),
        }
    }

    pub(crate) fn advice(self) -> &'static str {
        match self {
            Self::Editing => "F1 plays",
            Self::Playing => "F1 freezes, F7 pauses, F8 stops and puts everything back",
            Self::Paused => "F7 plays on, F10 steps, F8 stops and puts everything back",
            Self::Frozen => {
                "Still in the run: F1 plays on, F8 stops and offers to keep your changes"
            }
            Self::Past => "Playing or editing from here starts a new future",
        }
    }
}
