//! What each command does.

use egui::Context;
use safi_core::ecs::Entity;
use safi_document::SceneEdit;

use super::Tools;
use crate::arrange;
use crate::asset_files::AssetFile;
use crate::command::{Command, Naming};
use crate::context::EditorContext;
use crate::dock::Dock;
use crate::log::Level;
use crate::panel_info::{HIERARCHY, TIMELINE};
use crate::settings::Tool;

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
            Command::New
            | Command::Open
            | Command::OpenFile(_)
            | Command::Save
            | Command::SaveAs => self.due.push(command),
            Command::OpenTab
            | Command::OpenFileInTab(_)
            | Command::SwitchTab(_)
            | Command::NextTab => self.due.push(command),
            Command::CloseTab
            | Command::FinishPrefab
            | Command::Merge
            | Command::Quit
            | Command::Restart => self.due.push(command),
            Command::Palette => self.palette = Some(Default::default()),
            Command::Name(purpose, suggested) => self.dialogs.ask_for_path(purpose, suggested),
            Command::Group => on_selection(cx, "Group", SceneEdit::Group),
            Command::Ungroup => arrange::ungroup(cx),
            Command::Lock => arrange::toggle(
                cx,
                &cx.selection.tops(cx.world()),
                arrange::LOCKED,
                ["Lock", "Unlock"],
            ),
            Command::Hide => arrange::toggle(
                cx,
                &cx.selection.tops(cx.world()),
                arrange::HIDDEN,
                ["Hide", "Show"],
            ),
            Command::ShowAll => {
                viewport.isolated.clear();
                arrange::toggle(
                    cx,
                    &arrange::hidden(cx.world()),
                    arrange::HIDDEN,
                    ["Hide", "Show"],
                );
            }
            Command::Isolate if viewport.isolated.is_empty() => {
                viewport.isolated.extend(cx.selection.all())
            }
            Command::Isolate => viewport.isolated.clear(),
            Command::DropToFloor => arrange::drop_to_floor(cx),
            Command::MoveToView => {
                arrange::move_to_view(cx, viewport.cameras.own.lens().world_from_view)
            }
            Command::MakePrefab => {
                let name = cx
                    .selection
                    .primary()
                    .map(|last| cx.name_of(last))
                    .unwrap_or_default();
                self.dialogs
                    .ask_for_path(Naming::Prefab, format!("prefabs/{name}"));
            }
            Command::EditPrefab => {
                let camera = viewport.cameras.own;
                cx.selected_instance()
                    .and_then(|instance| viewport.tabs.edit_in_place(cx, instance, camera));
            }
            Command::ApplyOverrides => {
                let applied = cx.selected_instance().map_or(Ok(()), |one| {
                    cx.document.apply_overrides(cx.engine, one, None)
                });
                cx.attempt(applied);
            }
            Command::Unpack => {
                let instance = Vec::from_iter(cx.selected_instance());
                cx.edit(
                    &cx.label("Unpack", &instance),
                    instance.into_iter().map(SceneEdit::Unpack),
                );
            }
            Command::Cling(cling) => {
                cx.settings.cling = Some(cling).filter(|_| cx.settings.cling != Some(cling));
                cx.settings.tool = Tool::Move;
            }
            Command::Place(brush, None) if cx.brush == Some(brush) => {
                viewport.placing.active = None
            }
            Command::Place(brush, file) => {
                let placing = &mut viewport.placing;
                if file.is_some() || placing.active.is_none() {
                    placing.original = cx.selection.primary().filter(|_| file.is_none());
                }
                let selected = || Some(AssetFile::of_entity(cx.world(), placing.original?)?.into());
                let file = file
                    .or(placing.active.take().map(|own| own.1))
                    .or_else(selected);
                if file.is_none() {
                    cx.log.push(
                        Level::Warning,
                        "select a model or a prefab first, or right-click one in Assets",
                    );
                }
                placing.active = file.map(|file| (brush, file));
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
                let spot = viewport.spot(cx, parent);
                cx.create(&recipe, &spot);
            }
            Command::Use(tool) => (cx.settings.tool, viewport.placing.active) = (tool, None),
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
