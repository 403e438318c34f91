//! What all panels share during one pass.

use egui::{Color32, Ui};
use safi_core::ecs::{Entity, World};
use safi_core::{Edit, Engine, Mode};
use safi_scene::{Document, SceneEdit, Timeline};

use crate::command::Command;
use crate::log::Log;
use crate::selection::Selection;
use crate::settings::Settings;
use crate::{icons, looks, theme};

pub(crate) struct Desk<'a> {
    pub(crate) engine: &'a mut Engine,
    pub(crate) document: &'a mut Document,
    pub(crate) timeline: Option<&'a mut Timeline>,
    pub(crate) selection: &'a mut Selection,
    pub(crate) settings: &'a mut Settings,
    pub(crate) log: &'a Log,
    pub(crate) status: Status,
    /// Edits that are no part of the scene, such as a change of mode.
    pub(crate) edits: Vec<Edit>,
    /// Carried out after the panels have been shown.
    pub(crate) commands: Vec<Command>,
    /// Whether the user changed the scene in this pass.
    pub(crate) edited: bool,
}

impl Desk<'_> {
    pub(crate) fn world(&self) -> &World {
        self.engine.world()
    }

    /// Makes one step of undo.
    pub(crate) fn edit(&mut self, label: &str, edits: impl IntoIterator<Item = SceneEdit>) {
        self.edited = true;
        self.document.edit(label, edits);
    }

    /// As [`edit`](Self::edit), but all that one press of a mouse button changes is one step.
    pub(crate) fn adjust(&mut self, ui: &Ui, label: &str, edits: Vec<SceneEdit>) {
        if ui
            .ctx()
            .dragged_id()
            .or(ui.ctx().drag_stopped_id())
            .is_some()
        {
            self.document.drag(label, edits);
        } else {
            self.document.edit(label, edits);
        }
    }

    /// `Move Crate`, or `Move 3 entities`.
    pub(crate) fn label(&self, verb: &str, entities: &[Entity]) -> String {
        match entities {
            [one] => format!("{verb} {}", looks::name(self.world(), *one)),
            many => format!("{verb} {} entities", many.len()),
        }
    }
}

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
