//! What an editor hands to its successor in a live reload. The layout goes by its file.

use safi_core::ecs::Entity;
use serde::{Deserialize, Serialize};

use super::Editor;
use crate::inquiry::LogMarks;
use crate::live::LiveStatus;
use crate::log::Level;
use crate::viewport::Cameras;

/// So many of the latest messages are carried over.
const MESSAGES: usize = 200;

/// The part of an [`Editor`] that a reload keeps.
#[derive(Serialize, Deserialize)]
pub struct EditorMemory {
    cameras: Cameras,
    selection: Vec<Entity>,
    messages: Vec<(Level, String)>,
    log_marks: LogMarks,
}

impl EditorMemory {
    /// Copies it.
    pub fn of(editor: &Editor) -> Self {
        let (panels, log) = (&editor.tools.panels, editor.log.lock());
        let latest = log.list.range(log.list.len().saturating_sub(MESSAGES)..);
        Self {
            cameras: panels.viewport.cameras.clone(),
            selection: editor.selection.all().to_vec(),
            messages: latest
                .map(|message| (message.level, message.text.clone()))
                .collect(),
            log_marks: panels.timeline.log_marks.clone(),
        }
    }

    /// Gives it to a new editor.
    pub fn give_to(self, editor: &mut Editor) {
        let own = std::mem::take(&mut editor.log.lock().list);
        (self.messages.into_iter()).for_each(|(level, text)| editor.log.push(level, text));
        let panels = &mut editor.tools.panels;
        panels.log.skip_notices(&editor.log);
        own.into_iter()
            .for_each(|message| editor.log.push(message.level, message.text));
        (panels.viewport.cameras, panels.timeline.log_marks) = (self.cameras, self.log_marks);
        editor.selection.set(self.selection);
    }
}

impl LiveStatus {
    /// Has an editor show it from now on.
    pub fn show_in(self, editor: &mut Editor) {
        editor.live = Some(self);
    }
}
