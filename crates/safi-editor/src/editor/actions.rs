//! What each command does.

use egui::Context;
use safi_core::ecs::Entity;
use safi_document::SceneEdit;

use super::Tools;
use crate::command::Command;
use crate::context::EditorContext;
use crate::dock::Dock;
use crate::log::Level;
use crate::panel_info::{HIERARCHY, TIMELINE};

/// With nothing selected, framing looks at this many entities at most.
const MAX_FRAMED: usize = 20_000;

impl Tools {
    pub(super) fn execute(
        &mut self,
        command: Command,
        ctx: &Context,
        cx: &mut EditorContext,
        dock: &mut Dock,
    ) {
        if !cx.allows(&command) {
            return;
        }
        let viewport = &mut self.panels.viewport;
        match command {
            Command::New | Command::Open | Command::OpenFile(_) => self.due.push(command),
            Command::Save | Command::SaveAs | Command::Quit | Command::Restart => {
                self.due.push(command)
            }
            Command::Undo => {
                cx.edited = true;
                cx.document.undo();
            }
            Command::Redo => {
                cx.edited = true;
                cx.document.redo();
            }
            Command::Copy => drop(self.copy(ctx, cx)),
            Command::Cut => {
                if self.copy(ctx, cx) {
                    on_selection(cx, "Cut", SceneEdit::Delete);
                }
            }
            Command::Paste(text) => {
                if let Some(text) = text.or_else(|| self.copied.clone()) {
                    cx.edit("Paste", [SceneEdit::Paste { text, parent: None }]);
                }
            }
            Command::Duplicate => on_selection(cx, "Duplicate", SceneEdit::Duplicate),
            Command::Delete => on_selection(cx, "Delete", SceneEdit::Delete),
            Command::Rename => {
                dock.reveal(HIERARCHY, cx.panels);
                self.panels
                    .hierarchy
                    .rename(cx.selection.primary().unwrap_or_default());
            }
            Command::SelectAll => cx.selection.set(cx.engine.world().entities()),
            Command::SelectNone => cx.selection.set([]),
            Command::Create { recipe, as_child } => {
                let parent = cx.selection.primary().filter(|_| as_child);
                let spot = viewport.spot(cx.world(), None, parent);
                cx.create(&recipe, &spot);
            }
            Command::Use(tool) => cx.settings.tool = tool,
            Command::LocalAxes => cx.settings.local_axes ^= true,
            Command::Snap => cx.settings.snap ^= true,
            Command::FrameSelection => {
                let world = cx.world();
                let mut entities = cx.selection.tops(world);
                if entities.is_empty() {
                    let roots = world
                        .entities()
                        .filter(|&e| world.hierarchy().parent(e).is_none());
                    entities = roots.take(MAX_FRAMED).collect();
                }
                viewport.frame(world, entities.into_iter());
                viewport.cameras.use_game_camera(cx.status, false);
            }
            Command::ViewFrom(side) => {
                viewport.cameras.own.view_from(side);
                viewport.cameras.use_game_camera(cx.status, false);
            }
            Command::Orthographic => viewport.cameras.own.orthographic ^= true,
            Command::GameCamera => {
                let on = viewport.cameras.uses_game_camera(cx);
                viewport.cameras.use_game_camera(cx.status, !on);
            }
            Command::Mode(key) => cx.edits.extend(key.edit(cx.status.mode())),
            Command::Show(id) => {
                if !dock.reveal(&id, cx.panels) {
                    cx.log
                        .push(Level::Warning, format!("there is no panel `{id}`"));
                }
            }
            Command::ShowGraphs => {
                dock.reveal(TIMELINE, cx.panels);
                dock.make_room_below(TIMELINE);
            }
            Command::Adopt => {
                if let Some(Err(error)) = cx
                    .timeline
                    .as_mut()
                    .map(|timeline| timeline.adopt_what_if())
                {
                    cx.log.push(Level::Error, error);
                }
            }
            Command::ResetLayout => *dock = Dock::new(cx.panels),
        }
    }

    /// Says whether it worked.
    fn copy(&mut self, ctx: &Context, cx: &EditorContext) -> bool {
        let entities = cx.selection.tops(cx.world());
        match safi_level::copy_entities(cx.world(), &entities) {
            Ok(text) => {
                ctx.copy_text(text.clone());
                self.copied = Some(text);
                true
            }
            Err(error) => {
                cx.log.push(Level::Warning, error);
                false
            }
        }
    }
}

fn on_selection(cx: &mut EditorContext, verb: &str, edit: fn(Vec<Entity>) -> SceneEdit) {
    let entities = cx.selection.tops(cx.world());
    let label = cx.label(verb, &entities);
    cx.edit(&label, [edit(entities)]);
}
