//! What all panels share during one pass.

use std::path::PathBuf;
use std::sync::Arc;

use egui::Ui;
use safi_core::ecs::{Component, Entity, World};
use safi_core::{Edit, Engine, Mode, ModeKey, Schedule};
use safi_document::{Document, SceneEdit};
use safi_timeline::{Seek, Timeline};
use serde::Serialize;

use crate::asset_files::{AssetFile, Listing};
use crate::command::{Brush, Command};
use crate::live::LiveStatus;
use crate::log::{Level, Log};
use crate::looks;
use crate::panel_info::PanelInfo;
use crate::previews::Previews;
use crate::recipe::{Recipe, Spot};
use crate::selection::Selection;
use crate::settings::Settings;
use crate::status::Status;

/// What a [`Panel`](crate::Panel) can read, and how it asks for changes.
///
/// The world is read-only here. Edits enter the next frame, so they are recorded and replayed, and
/// the world shows them from the next pass on. One that is refused is reported in the log.
pub struct EditorContext<'a> {
    pub(crate) engine: &'a mut Engine,
    pub(crate) document: &'a mut Document,
    pub(crate) timeline: Option<&'a mut Timeline>,
    pub(crate) selection: &'a mut Selection,
    pub(crate) settings: &'a mut Settings,
    pub(crate) log: &'a Log,
    pub(crate) panels: &'a [PanelInfo],
    pub(crate) assets: &'a Listing,
    pub(crate) previews: &'a mut Previews,
    pub(crate) status: Status,
    /// What files are being placed with.
    pub(crate) brush: Option<Brush>,
    /// Whether the last picture showed what is being placed.
    pub(crate) shows_ghost: bool,
    /// Set under `--live`.
    pub(crate) live: Option<&'a LiveStatus>,
    /// Edits that are no part of the scene, such as a change of mode.
    pub(crate) edits: Vec<Edit>,
    /// Executed after the panels have been shown.
    pub(crate) commands: Vec<Command>,
    /// Whether the user changed the scene in this pass.
    pub(crate) edited: bool,
    /// Whether a panel has asked for systems' times in this pass.
    pub(crate) profiles: bool,
}

impl<'a> EditorContext<'a> {
    /// The world.
    pub fn world(&self) -> &World {
        self.engine.world()
    }

    /// The engine, for its mode and its clock.
    pub fn engine(&self) -> &Engine {
        self.engine
    }

    /// The run's history, if the host keeps one.
    pub fn timeline(&self) -> Option<&Timeline> {
        self.timeline.as_deref()
    }

    /// Every system in running order, with its outcome and time in the last frame. The engine is
    /// profiled for as long as some panel asks in every pass.
    pub fn schedule(&mut self) -> safi_core::Result<Schedule> {
        self.profiles = true;
        self.engine.schedule()
    }

    /// The files under the asset folder that the engine can load, as of a few seconds ago.
    pub fn asset_files(&self) -> &'a [AssetFile] {
        &self.assets.files
    }

    /// Makes an entity of a [placeable](AssetFile::is_placeable) file, in front of the camera.
    pub fn add_to_scene(&mut self, file: &AssetFile) {
        self.commands
            .extend(file.is_placeable().then(|| Command::Create {
                recipe: Recipe::File(Arc::new(file.clone())),
                as_child: false,
            }));
    }

    /// Opens a scene or a model, after asking about unsaved work.
    pub fn open_file(&mut self, path: impl Into<PathBuf>) {
        self.commands.push(Command::OpenFile(path.into()));
    }

    /// Where to send messages for the Log panel.
    pub fn log(&self) -> &Log {
        self.log
    }

    /// The selected entities. The Inspector shows the last.
    pub fn selection(&self) -> &[Entity] {
        self.selection.all()
    }

    /// Selects these entities and no others.
    pub fn select(&mut self, entities: impl IntoIterator<Item = Entity>) {
        self.selection.set(entities);
    }

    /// What the Hierarchy calls an entity.
    pub fn name_of(&self, entity: Entity) -> String {
        looks::name(self.world(), entity).into_owned()
    }

    /// Changes the scene, as one step of undo with this label. If one edit is refused, none is made.
    pub fn edit(&mut self, label: &str, edits: impl IntoIterator<Item = SceneEdit>) {
        self.edited = true;
        self.document.edit(label, edits);
    }

    /// Like [`edit`](Self::edit), for a slider or the like: all that one drag of the mouse changes
    /// is one step of undo.
    pub fn drag(&mut self, ui: &Ui, label: &str, edits: impl IntoIterator<Item = SceneEdit>) {
        match ui.ctx().dragged_id().or(ui.ctx().drag_stopped_id()) {
            Some(_) => self.document.drag(label, edits),
            None => self.document.edit(label, edits),
        }
    }

    /// Adds or replaces a whole component, through [`drag`](Self::drag). Its type must be registered.
    pub fn set<T: Component + Serialize>(&mut self, ui: &Ui, entity: Entity, component: &T) {
        let value = serde_json::to_value(component).map_err(|cause| cause.to_string());
        let name = self.world().component_name::<T>().map(str::to_owned);
        let name = name.ok_or_else(|| "it is not registered".to_owned());
        match name.and_then(|name| Ok((name, value?))) {
            Ok((component, value)) => {
                let label = self.label(&format!("Set {component} of"), &[entity]);
                let edit = SceneEdit::Set {
                    entity,
                    component,
                    pointer: String::new(),
                    value,
                };
                self.drag(ui, &label, [edit]);
            }
            Err(cause) => {
                let text = format!("`{}` cannot be set: {cause}", std::any::type_name::<T>());
                self.log.push(Level::Warning, text);
            }
        }
    }

    /// Puts an edit that is no part of the scene into the next frame, such as a change of mode or
    /// of a singleton. Undo does not cover it.
    pub fn send(&mut self, edit: Edit) {
        self.edits.push(edit);
    }

    /// Moves through the run's history, if the host keeps one.
    pub fn seek(&mut self, seek: Seek) {
        if let Some(timeline) = &mut self.timeline {
            timeline.go_to(seek);
        }
    }

    /// Opens the panel with this id, and brings it to the front.
    pub fn show_panel(&mut self, id: &str) {
        self.commands.push(Command::Show(id.to_owned().into()));
    }

    /// `Move Crate`, or `Move 3 entities`.
    pub(crate) fn label(&self, verb: &str, entities: &[Entity]) -> String {
        match entities {
            [one] => format!("{verb} {}", looks::name(self.world(), *one)),
            many => format!("{verb} {} entities", many.len()),
        }
    }

    pub(crate) fn create(&mut self, recipe: &Recipe, spot: &Spot) {
        let name = recipe.unused_names(self.world()).next().unwrap_or_default();
        self.edit(
            &format!("Create {name}"),
            [recipe.edit(name.clone(), spot.parent, recipe.pose(spot))],
        );
    }

    /// Logs a failure. Call it for what the document does at once, with files.
    pub(crate) fn attempt<T>(&mut self, result: Result<T, safi_level::SceneError>) -> Option<T> {
        self.edited = true;
        result
            .inspect_err(|error| self.log.push(Level::Error, error))
            .ok()
    }

    /// The prefab's instance that the selected entity is, or is a part of.
    pub(crate) fn selected_instance(&self) -> Option<Entity> {
        let (world, entity) = (self.world(), self.selection.primary()?);
        let instance = safi_level::locate_part(world, entity).map_or(entity, |part| part.0);
        world
            .has::<safi_level::Prefab>(instance)
            .then_some(instance)
    }

    pub(crate) fn allows(&self, command: &Command) -> bool {
        use Command::{Copy, Cut, Delete, Duplicate, Rename};
        match command {
            // A machine that has joined since an edit could not take it back.
            Command::Undo | Command::Redo if safi_net::Online::of(self.world()).is_in_match() => {
                false
            }
            Command::Undo => self.document.undo_label().is_some(),
            Command::Redo => self.document.redo_label().is_some(),
            Cut | Copy | Duplicate | Rename | Delete => self.selection.primary().is_some(),
            Command::Group
            | Command::Ungroup
            | Command::Lock
            | Command::Hide
            | Command::DropToFloor
            | Command::MoveToView
            | Command::MakePrefab => self.selection.primary().is_some(),
            Command::EditPrefab | Command::ApplyOverrides | Command::Unpack => {
                self.selected_instance().is_some()
            }
            Command::CloseTab | Command::NextTab => self.document.tabs().len() > 1,
            Command::Mode(ModeKey::Pause) => self.status.mode() != Mode::Edit,
            Command::Mode(ModeKey::Stop) => self.status.in_run(),
            Command::Adopt => self
                .timeline()
                .is_some_and(|timeline| timeline.what_if().is_some()),
            Command::Restart => self.live.is_some(),
            _ => true,
        }
    }
}
