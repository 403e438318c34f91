//! The editor's state between frames, and one pass of it.

mod actions;

use std::path::PathBuf;
use std::time::Instant;

use egui::{CentralPanel, Frame, Popup, Ui};
use egui_dock::DockState;
use safi_assets::{DrawList, Line, Viewport};
use safi_core::ecs::{Entity, World};
use safi_core::glam::Vec3;
use safi_core::{AssetRoot, Fault};

use crate::command::{Command, Keyboard};
use crate::desk::{Desk, Status};
use crate::dialogs::{Dialogs, banners};
use crate::dock::{Layout, Panels, Tab};
use crate::log::{Level, Log};
use crate::selection::Selection;
use crate::settings::{Memory, Settings};
use crate::viewport::{OrbitCamera, overlay};
use crate::workspace::{EditorOutput, Workspace};
use crate::{bars, theme};

/// The panels, the selection and the editor's camera. None of it is in the world.
pub struct Editor {
    dock: DockState<Tab>,
    settings: Settings,
    selection: Selection,
    log: Log,
    memory: Option<Memory>,
    tools: Tools,
    status: Status,
    /// Whether the last pass changed the scene, which this one is the first to see.
    edited: bool,
    /// The lines last added to the draw list.
    lines: Vec<Line>,
    seeking: bool,
}

/// What commands act on, beside the [`Desk`].
#[derive(Default)]
struct Tools {
    panels: Panels,
    dialogs: Dialogs,
    fault: Option<Fault>,
    copied: Option<String>,
    /// Escape ends typing before a pass begins, and is still the field's to see.
    was_typing: bool,
    /// File commands wait one frame, so that what was being typed is in the scene by then.
    arriving: Vec<Command>,
    due: Vec<Command>,
}

impl Default for Editor {
    fn default() -> Self {
        Self::new()
    }
}

impl Editor {
    /// The default layout, with nothing selected.
    pub fn new() -> Self {
        Self {
            dock: Layout::default().build(),
            settings: Settings::default(),
            selection: Selection::default(),
            log: Log::default(),
            memory: None,
            tools: Tools::default(),
            status: Status::Editing,
            edited: false,
            lines: Vec::new(),
            seeking: false,
        }
    }

    /// Keeps the layout and the tools' settings in the user's configuration folder, as
    /// `safi/PROGRAM.layout.json`.
    pub fn remember_layout(&mut self, program: &str) {
        if let Some(path) = Memory::default_path(program) {
            self.remember_layout_in(path);
        }
    }

    /// Takes the layout and the tools' settings from this file, and writes it when they change. A
    /// file that cannot be read gives a warning and the defaults, and one from a newer Safi is kept.
    pub fn remember_layout_in(&mut self, path: impl Into<PathBuf>) {
        let memory = self.memory.insert(Memory::new(path.into()));
        match memory.read() {
            Ok(Some(found)) => (self.settings, self.dock) = found,
            Ok(None) => {}
            Err(cause) => {
                let path = memory.path().display();
                let text =
                    format!("{path}: the layout cannot be read, so the default is used: {cause}");
                self.log.push(Level::Warning, text);
            }
        }
    }

    /// Where to send messages for the Log panel.
    pub fn log(&self) -> Log {
        self.log.clone()
    }

    /// Puts the editor's camera at `eye`, orbiting `target`.
    pub fn look_at(&mut self, eye: Vec3, target: Vec3) {
        if eye.is_finite() && target.is_finite() {
            self.tools.panels.viewport.camera = OrbitCamera::looking_at(eye, target);
        }
    }

    /// Whether Play switches to the world's active camera, and gives the game the mouse, as it does
    /// at first. Either way the user can switch.
    pub fn play_through_game_camera(&mut self, on: bool) {
        self.tools.panels.viewport.stays_on_own_camera = !on;
    }

    /// Says that the host adds an opened model to the scene, so that there is nothing to save first.
    pub fn models_are_added(&mut self, on: bool) {
        self.tools.dialogs.models_are_added = on;
    }

    /// The selected entities. The Inspector shows the last.
    pub fn selection(&self) -> &[Entity] {
        self.selection.all()
    }

    /// Selects these entities and no others.
    pub fn select(&mut self, entities: impl IntoIterator<Item = Entity>) {
        self.selection.set(entities);
    }

    /// Asks about unsaved work, and then comes back as [`Request::Open`](crate::Request::Open).
    pub fn request_open(&mut self, path: impl Into<PathBuf>) {
        self.tools.arriving.push(Command::OpenFile(path.into()));
    }

    /// Asks about unsaved work, and then comes back as [`Request::Quit`](crate::Request::Quit).
    pub fn request_close(&mut self) {
        self.tools.arriving.push(Command::Quit);
    }

    /// Shows a system's failure over the viewport until the game is played again or stopped.
    pub fn show_fault(&mut self, fault: &Fault) {
        self.log.push(Level::Error, fault);
        self.tools.panels.log.skip_notices(&self.log);
        self.tools.fault = Some(fault.clone());
    }

    /// Fills `ui` with the editor. Call it before each tick.
    ///
    /// It updates the document and takes its edits, and logs the edits that the engine refused, so
    /// the host does neither. The first call gives the egui context the editor's theme and fonts.
    pub fn show(&mut self, ui: &mut Ui, workspace: Workspace<'_>) -> EditorOutput {
        let mut output = EditorOutput::default();
        if !theme::ensure(ui.ctx()) {
            return output;
        }
        let Workspace {
            engine,
            document,
            timeline,
            picture,
        } = workspace;
        document.update(engine, Instant::now());
        let status = Status::of(engine, timeline.as_deref());
        self.seeking = (timeline.as_deref()).is_some_and(|timeline| timeline.seeking().is_some());
        let mut desk = Desk {
            engine,
            document,
            timeline,
            selection: &mut self.selection,
            settings: &mut self.settings,
            log: &self.log,
            status,
            edits: Vec::new(),
            commands: Vec::new(),
            edited: false,
        };
        let tools = &mut self.tools;
        let changed = std::mem::replace(&mut self.status, status) != status;
        tools.catch_up(ui, &mut desk, changed, self.edited);
        tools.panels.viewport.picture = picture;
        for command in std::mem::take(&mut tools.due) {
            tools.dialogs.begin(command, &mut desk);
        }
        let keyboard = tools.keyboard(ui, &desk);
        if status == Status::Playing && keyboard != Keyboard::Typing {
            // Tab and the arrows are the game's, and must not lead into the panels.
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        desk.commands = Command::pressed(ui.ctx(), keyboard);
        desk.commands.append(&mut tools.arriving);
        if desk.commands.iter().any(Command::is_about_files) {
            ui.memory_mut(|memory| memory.stop_text_input());
        }

        output.title = title(&desk);
        tools.lay_out(ui, &mut desk, &mut self.dock, &output.title);
        for command in std::mem::take(&mut desk.commands) {
            tools.carry_out(command, ui.ctx(), &mut desk, &mut self.dock);
        }
        tools.aim_picture(&mut desk);
        tools.answer(ui, &mut desk, &mut output);
        self.edited = desk.edited;
        if !ui.input(|input| input.pointer.any_down()) {
            self.write_layout();
        }
        output
    }

    fn write_layout(&mut self) {
        if let Some(memory) = &mut self.memory
            && let Err(cause) = memory.write(&self.settings, &self.dock)
        {
            let text = format!(
                "{}: the layout cannot be saved: {cause}",
                memory.path().display()
            );
            self.log.push(Level::Warning, text);
            self.memory = None;
        }
    }

    /// Adds colliders, lights and cameras to the world's [`DrawList`]. Call it after each tick, or
    /// in place of one while the timeline looks back, and before drawing.
    pub fn decorate(&mut self, world: &mut World) {
        let viewport = &self.tools.panels.viewport;
        let (Some(view), Some(list)) = (viewport.view, world.singleton_mut::<DrawList>()) else {
            return;
        };
        // With no tick since the last call, the list still holds that call's lines.
        if list.lines.ends_with(&self.lines) {
            list.lines.truncate(list.lines.len() - self.lines.len());
        }
        self.lines.clear();
        if self.seeking {
            list.camera = view.lens;
            return;
        }
        if self.status == Status::Past {
            safi_assets::redraw(world);
        }
        if !viewport.is_the_games {
            overlay::lines(
                world,
                &self.selection,
                &self.settings,
                view,
                &mut self.lines,
            );
        }
        if let Some(list) = world.singleton_mut::<DrawList>() {
            list.lines.extend(&self.lines);
        }
    }
}

impl Tools {
    /// Takes in what the last frame did.
    fn catch_up(&mut self, ui: &Ui, desk: &mut Desk, status_changed: bool, edited: bool) {
        for refusal in desk.engine.take_refused_edits() {
            desk.log.push(Level::Warning, refusal);
        }
        let created = desk.document.take_created();
        if !created.is_empty() {
            desk.selection.set(created);
        }
        desk.selection.forget_dead(desk.engine.world());
        self.panels.hierarchy.is_stale |= edited || status_changed && !desk.status.in_run();
        if status_changed && matches!(desk.status, Status::Playing | Status::Editing) {
            self.fault = None;
        }
        if !desk.status.in_run() {
            self.panels.viewport.end_run();
        }
        if std::mem::take(&mut self.dialogs.started_anew) {
            self.panels.viewport.camera = OrbitCamera::default();
        }
        let now = ui.input(|input| input.time);
        self.panels.assets.refresh(AssetRoot::of(desk.world()), now);
    }

    fn keyboard(&self, ui: &Ui, desk: &Desk) -> Keyboard {
        let viewport = &self.panels.viewport;
        let busy = viewport.flying || viewport.is_dragging() || ui.ctx().dragged_id().is_some();
        if busy || self.dialogs.is_open(desk) || Popup::is_any_open(ui.ctx()) {
            Keyboard::Taken
        } else if self.was_typing || ui.ctx().text_edit_focused() {
            Keyboard::Typing
        } else if desk.status != Status::Playing {
            Keyboard::Free
        } else if viewport.hovered {
            Keyboard::Taken
        } else {
            Keyboard::Shared
        }
    }

    fn lay_out(&mut self, ui: &mut Ui, desk: &mut Desk, dock: &mut DockState<Tab>, title: &str) {
        let panels = &mut self.panels;
        panels.viewport.begin_pass();
        bars::toolbar(ui, desk, title);
        bars::status(ui, desk, panels.schedule.frames_per_second());
        let whole = ui.available_rect_before_wrap();
        let backdrop = CentralPanel::no_frame().frame(Frame::NONE.fill(theme::BACKDROP));
        backdrop.show(ui, |ui| panels.show(ui, dock, desk));
        panels.schedule.observe(desk);
        let picture = panels.viewport.view.map_or(whole, |view| view.rect);
        panels.log.notices(ui, desk.log, picture);
        banners::show(ui, picture, desk, &mut self.fault, &mut self.dialogs);
        self.dialogs.show(ui.ctx(), desk);
    }

    /// Tells the drawing systems how the editor wants to see the next frame.
    fn aim_picture(&mut self, desk: &mut Desk) {
        let panel = &self.panels.viewport;
        let own_camera = !panel.uses_game_camera(desk);
        let preview = self.panels.inspector.take_preview();
        let Some(viewport) = desk.engine.world_mut().singleton_mut::<Viewport>() else {
            return;
        };
        viewport.camera = own_camera.then(|| panel.camera.lens());
        viewport.grid = own_camera && desk.settings.grid;
        viewport.preview = preview;
        viewport.selected.clear();
        if !panel.is_the_games {
            viewport.selected.extend(desk.selection.all());
        }
    }

    fn answer(&mut self, ui: &Ui, desk: &mut Desk, output: &mut EditorOutput) {
        if !ui.input(|input| input.pointer.any_down()) {
            desk.document.end_drag();
        }
        output.edits = desk.document.take_edits();
        output.edits.append(&mut desk.edits);
        output.requests = self.dialogs.take_requests();
        let viewport = &self.panels.viewport;
        let asking = self.dialogs.is_open(desk);
        output.viewport = viewport.view.map(|view| view.rect);
        // The Enter or Escape that ends typing is not the game's either.
        let was_typing = std::mem::replace(&mut self.was_typing, ui.ctx().text_edit_focused());
        output.game_keyboard = !(asking || viewport.flying || was_typing || self.was_typing);
        output.game_pointer = !asking && viewport.is_the_games && viewport.hovered;
        output.capture_cursor = viewport.flying;
    }
}

fn title(desk: &Desk) -> String {
    let name = desk.document.path().and_then(|path| path.file_name());
    let name = name.map_or("Untitled".into(), |name| name.to_string_lossy());
    format!("{name}{}", if desk.document.is_dirty() { " •" } else { "" })
}
