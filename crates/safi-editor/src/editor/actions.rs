//! What each command does.

use egui::Context;
use egui_dock::DockState;
use safi_core::ecs::Entity;
use safi_core::{Edit, Mode};
use safi_scene::SceneEdit;

use super::Tools;
use crate::command::Command;
use crate::desk::{Desk, Status};
use crate::dock::{self, Layout, Tab};
use crate::log::Level;

/// With nothing selected, framing looks at this many entities at most.
const MAX_FRAMED: usize = 20_000;

impl Tools {
    pub(super) fn carry_out(
        &mut self,
        command: Command,
        ctx: &Context,
        desk: &mut Desk,
        dock: &mut DockState<Tab>,
    ) {
        if !command.is_possible(desk) {
            return;
        }
        let viewport = &mut self.panels.viewport;
        let set_mode = |desk: &mut Desk, usual, other, when| {
            let mode = if desk.status == when { other } else { usual };
            desk.edits.push(Edit::SetMode(mode));
        };
        match command {
            Command::New | Command::Open | Command::OpenFile(_) => self.due.push(command),
            Command::Save | Command::SaveAs | Command::Quit => self.due.push(command),
            Command::Undo => {
                desk.edited = true;
                desk.document.undo();
            }
            Command::Redo => {
                desk.edited = true;
                desk.document.redo();
            }
            Command::Copy => drop(self.copy(ctx, desk)),
            Command::Cut => {
                if self.copy(ctx, desk) {
                    on_selection(desk, "Cut", SceneEdit::Delete);
                }
            }
            Command::Paste(text) => {
                if let Some(text) = text.or_else(|| self.copied.clone()) {
                    desk.edit("Paste", [SceneEdit::Paste { text, parent: None }]);
                }
            }
            Command::Duplicate => on_selection(desk, "Duplicate", SceneEdit::Duplicate),
            Command::Delete => on_selection(desk, "Delete", SceneEdit::Delete),
            Command::Rename => {
                dock::reveal(dock, Tab::Hierarchy);
                self.panels
                    .hierarchy
                    .rename(desk.selection.primary().unwrap_or_default());
            }
            Command::SelectAll => desk.selection.set(desk.engine.world().entities()),
            Command::SelectNone => desk.selection.set([]),
            Command::Create { recipe, as_child } => {
                let parent = desk.selection.primary().filter(|_| as_child);
                let place = viewport.place(desk.world(), None, parent);
                recipe.make(desk, &place);
            }
            Command::Use(tool) => desk.settings.tool = tool,
            Command::LocalAxes => desk.settings.local_axes ^= true,
            Command::Snap => desk.settings.snap ^= true,
            Command::FrameSelection => {
                let world = desk.world();
                let mut entities = desk.selection.tops(world);
                if entities.is_empty() {
                    let roots = world
                        .entities()
                        .filter(|&e| world.hierarchy().parent(e).is_none());
                    entities = roots.take(MAX_FRAMED).collect();
                }
                viewport.frame(world, entities.into_iter());
                viewport.use_game_camera(desk.status, false);
            }
            Command::ViewFrom(side) => {
                viewport.camera.view_from(side);
                viewport.use_game_camera(desk.status, false);
            }
            Command::Orthographic => viewport.camera.orthographic ^= true,
            Command::GameCamera => {
                let on = viewport.uses_game_camera(desk);
                viewport.use_game_camera(desk.status, !on);
            }
            Command::Play => set_mode(desk, Mode::Play, Mode::Edit, Status::Playing),
            Command::Pause => set_mode(desk, Mode::Paused, Mode::Play, Status::Paused),
            Command::Step if desk.status == Status::Playing => {
                desk.edits.push(Edit::SetMode(Mode::Paused));
            }
            Command::Step => desk.edits.push(Edit::Step),
            Command::Stop => desk.edits.push(Edit::Stop),
            Command::Show(tab) => dock::reveal(dock, tab),
            Command::ResetLayout => *dock = Layout::default().build(),
        }
    }

    /// Says whether it worked.
    fn copy(&mut self, ctx: &Context, desk: &Desk) -> bool {
        let entities = desk.selection.tops(desk.world());
        match safi_scene::copy_entities(desk.world(), &entities) {
            Ok(text) => {
                ctx.copy_text(text.clone());
                self.copied = Some(text);
                true
            }
            Err(error) => {
                desk.log.push(Level::Warning, error);
                false
            }
        }
    }
}

fn on_selection(desk: &mut Desk, verb: &str, edit: fn(Vec<Entity>) -> SceneEdit) {
    let entities = desk.selection.tops(desk.world());
    let label = desk.label(verb, &entities);
    desk.edit(&label, [edit(entities)]);
}
