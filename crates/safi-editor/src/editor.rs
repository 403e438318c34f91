//! The editor's state between frames, and one pass of it.

mod actions;
mod memory;

use std::path::PathBuf;

use egui::{CentralPanel, Frame, Popup, Ui};
use safi_core::Fault;
use safi_core::ecs::{Entity, World};
use safi_core::glam::Vec3;
use safi_host::time::Instant;
use safi_visual::{DrawList, Line, Viewport};

pub use self::memory::EditorMemory;
use crate::asset_files::AssetIndex;
use crate::command::{Command, Keyboard};
use crate::context::EditorContext;
use crate::dialogs::{Dialogs, banners};
use crate::dock::Dock;
use crate::layout::Tab;
use crate::layout_file::{LayoutFile, Saved};
use crate::live::LiveStatus;
use crate::log::{Level, Log};
use crate::panel_info::PanelInfo;
use crate::panels::BuiltInPanels;
use crate::plugins::PluginPanels;
use crate::selection::Selection;
use crate::settings::Settings;
use crate::status::Status;
use crate::viewport::OrbitCamera;
use crate::workspace::{EditorOutput, Workspace};
use crate::{bars, inquiry, theme};

/// The panels, the selection and the editor's camera. None of it is in the world.
pub struct Editor {
    dock: Dock,
    /// The built-in panels, and then the engine's.
    panels: Vec<PanelInfo>,
    assets: AssetIndex,
    settings: Settings,
    selection: Selection,
    log: Log,
    layout_file: Option<LayoutFile>,
    /// The tabs of a layout that was just read, to be checked against the engine's panels.
    unchecked_tabs: Vec<Tab>,
    tools: Tools,
    status: Status,
    /// Whether the last pass changed the scene, which this one is the first to see.
    edited: bool,
    /// The lines last added to the draw list.
    lines: Vec<Line>,
    seeking: bool,
    live: Option<LiveStatus>,
}

/// What commands act on, beside the [`EditorContext`].
#[derive(Default)]
struct Tools {
    panels: BuiltInPanels,
    dialogs: Dialogs,
    fault: Option<Fault>,
    copied: Option<String>,
    /// egui drops a field's focus on Escape before the pass, but that key must still go to the field.
    was_typing: bool,
    /// Whether this pass's Escape closes, cancels or deselects something in the editor.
    takes_escape: bool,
    /// Whether the panels have the engine's profiler on.
    profiles: bool,
    was_in_match: bool,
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
        let mut tools = Tools::default();
        let panels = tools.panels.infos();
        Self {
            dock: Dock::new(&panels),
            panels,
            assets: AssetIndex::default(),
            settings: Settings::default(),
            selection: Selection::default(),
            log: Log::default(),
            layout_file: None,
            unchecked_tabs: Vec::new(),
            tools,
            status: Status::Editing,
            edited: false,
            lines: Vec::new(),
            seeking: false,
            live: None,
        }
    }

    /// Keeps the layout and the tools' settings in the user's configuration folder, as
    /// `safi/PROGRAM.layout.json`.
    pub fn remember_layout(&mut self, program: &str) {
        if let Some(path) = LayoutFile::default_path(program) {
            self.remember_layout_in(path);
        }
    }

    /// Takes the layout and the tools' settings from this file, and writes it when they change. A
    /// file that cannot be read gives a warning and the defaults, and one from a newer Safi is kept.
    pub fn remember_layout_in(&mut self, path: impl Into<PathBuf>) {
        let file = self.layout_file.insert(LayoutFile::new(path.into()));
        match file.read() {
            Ok(Some(saved)) => {
                self.settings = saved.settings;
                self.unchecked_tabs = saved.layout.tabs();
                self.dock.restore(saved.layout, saved.known_panels);
            }
            Ok(None) => {}
            Err(cause) => {
                let path = file.path().display();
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
            self.tools.panels.viewport.cameras.own = OrbitCamera::looking_at(eye, target);
        }
    }

    /// Whether Play switches to the world's active camera, and gives the game the mouse, as it does
    /// at first. Either way the user can switch.
    pub fn play_through_game_camera(&mut self, on: bool) {
        self.tools.panels.viewport.cameras.stays_on_own_camera = !on;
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

    /// Shows a system's or a component's failure over the viewport until the game is played again or stopped.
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
            mut timeline,
            picture,
        } = workspace;
        timeline
            .iter_mut()
            .for_each(|timeline| timeline.compare_edits(true));
        document.update(engine, Instant::now());
        let status = Status::of(engine, timeline.as_deref());
        self.seeking = (timeline.as_deref()).is_some_and(|timeline| timeline.seeking().is_some());
        let plugins = engine
            .extension::<PluginPanels>()
            .cloned()
            .unwrap_or_default();
        self.list_panels(&plugins);
        let gizmos = &mut self.tools.panels.viewport.overlay.gizmos;
        engine.gizmos().clone_into(gizmos);
        (self.assets).refresh(engine.world(), ui.input(|input| input.time));
        let mut cx = EditorContext {
            engine,
            document,
            timeline,
            selection: &mut self.selection,
            settings: &mut self.settings,
            log: &self.log,
            panels: &self.panels,
            assets: self.assets.files(),
            status,
            live: self.live.as_ref(),
            edits: Vec::new(),
            commands: Vec::new(),
            edited: false,
            profiles: false,
        };
        let tools = &mut self.tools;
        let changed = std::mem::replace(&mut self.status, status) != status;
        tools.catch_up(&mut cx, changed, self.edited);
        tools.panels.viewport.picture = picture;
        for command in std::mem::take(&mut tools.due) {
            tools.dialogs.begin(command, &mut cx);
        }
        let keyboard = tools.keyboard(ui, &cx);
        tools.takes_escape = ui.input(|input| input.key_pressed(egui::Key::Escape))
            && tools.has_use_for_escape(ui, &cx);
        if status == Status::Playing && keyboard != Keyboard::Typing {
            // Tab and the arrows are the game's, and must not lead into the panels.
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        cx.commands = Command::pressed(ui.ctx(), keyboard);
        cx.commands.append(&mut tools.arriving);
        if cx.commands.iter().any(Command::is_about_files) {
            ui.memory_mut(|memory| memory.stop_text_input());
        }

        output.title = title(&cx);
        tools.lay_out(ui, &mut cx, &mut self.dock, &plugins, &output.title);
        for command in std::mem::take(&mut cx.commands) {
            tools.execute(command, ui.ctx(), &mut cx, &mut self.dock);
        }
        tools.update_viewport(&mut cx);
        tools.fill_output(ui, &mut cx, &mut output);
        self.edited = cx.edited;
        if !ui.input(|input| input.pointer.any_down()) {
            self.write_layout();
        }
        output
    }

    /// Takes in the engine's panels, and warns of those that only the saved layout has.
    fn list_panels(&mut self, plugins: &PluginPanels) {
        self.panels = self.tools.panels.infos();
        self.panels.extend(plugins.infos().cloned());
        self.dock.add_new(&self.panels);
        let mut missing = std::mem::take(&mut self.unchecked_tabs);
        missing.retain(|tab| !self.panels.iter().any(|panel| panel.id == *tab));
        if let (Some(file), false) = (&self.layout_file, missing.is_empty()) {
            let (path, ids) = (file.path().display(), missing.join("`, `"));
            let text = format!("{path}: the layout names panels that this program lacks: `{ids}`");
            self.log.push(Level::Warning, text);
        }
    }

    fn write_layout(&mut self) {
        if let Some(file) = &mut self.layout_file
            && let Err(cause) = file.write(Saved {
                settings: self.settings.clone(),
                layout: self.dock.layout(),
                known_panels: self.dock.known().clone(),
            })
        {
            let text = format!(
                "{}: the layout cannot be saved: {cause}",
                file.path().display()
            );
            self.log.push(Level::Warning, text);
            self.layout_file = None;
        }
    }

    /// Adds the gizmos' lines to the world's [`DrawList`]. Call it after each tick, or
    /// in place of one while the timeline looks back, and before drawing.
    pub fn decorate(&mut self, world: &mut World) {
        let viewport = &mut self.tools.panels.viewport;
        viewport.overlay.clear();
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
            safi_visual::redraw(world);
        }
        if !viewport.game_has_view {
            let (selection, settings) = (self.selection.all(), &self.settings);
            let overlay = &mut viewport.overlay;
            (self.lines).extend(overlay.draw(world, selection, settings, view, &self.log));
        }
        if let Some(list) = world.singleton_mut::<DrawList>() {
            list.lines.extend(&self.lines);
        }
    }
}

impl Tools {
    /// Takes in what the last frame did.
    fn catch_up(&mut self, cx: &mut EditorContext, status_changed: bool, edited: bool) {
        for refusal in cx.engine.take_refused_edits() {
            cx.log.push(Level::Warning, refusal);
        }
        let created = cx.document.take_created();
        if !created.is_empty() {
            cx.selection.set(created);
        }
        cx.selection.forget_dead(cx.engine.world());
        let is_in_match = safi_net::Online::of(cx.world()).is_in_match();
        if !std::mem::replace(&mut self.was_in_match, is_in_match) && is_in_match {
            self.arriving
                .push(Command::Show(crate::panel_info::NETWORK.into()));
        }
        self.panels.hierarchy.is_stale |= edited || status_changed && !cx.status.in_run();
        if status_changed && matches!(cx.status, Status::Playing | Status::Editing) {
            self.fault = None;
        }
        if !cx.status.in_run() {
            self.panels.viewport.cameras.end_run();
        }
        if std::mem::take(&mut self.dialogs.started_anew) {
            self.panels.viewport.cameras.own = OrbitCamera::default();
        }
    }

    fn keyboard(&self, ui: &Ui, cx: &EditorContext) -> Keyboard {
        let viewport = &self.panels.viewport;
        let busy = viewport.flying || viewport.is_dragging() || ui.ctx().dragged_id().is_some();
        if busy || self.dialogs.is_open(cx) || Popup::is_any_open(ui.ctx()) {
            Keyboard::Taken
        } else if self.was_typing || ui.ctx().text_edit_focused() {
            Keyboard::Typing
        } else if cx.status != Status::Playing {
            Keyboard::Free
        } else if viewport.hovered {
            Keyboard::Taken
        } else {
            Keyboard::Shared
        }
    }

    fn has_use_for_escape(&self, ui: &Ui, cx: &EditorContext) -> bool {
        let deselects = cx.status != Status::Playing && cx.selection.primary().is_some();
        let closes = self.dialogs.is_open(cx) || Popup::is_any_open(ui.ctx());
        deselects || closes || self.panels.viewport.is_dragging()
    }

    fn lay_out(
        &mut self,
        ui: &mut Ui,
        cx: &mut EditorContext,
        dock: &mut Dock,
        plugins: &PluginPanels,
        title: &str,
    ) {
        let panels = &mut self.panels;
        panels.viewport.begin_pass();
        bars::toolbar(ui, cx, title);
        bars::status(ui, cx, panels.schedule.frames_per_second());
        let whole = ui.available_rect_before_wrap();
        let backdrop = CentralPanel::no_frame().frame(Frame::NONE.fill(theme::BACKDROP));
        backdrop.show(ui, |ui| {
            let mut added = plugins.borrow_all();
            let mut all = panels.all();
            all.extend(added.iter_mut().map(|panel| &mut **panel));
            dock.show(ui, &mut all, cx);
        });
        panels.schedule.observe(cx);
        panels.timeline.observe(cx);
        panels.step.observe(cx);
        if std::mem::replace(&mut self.profiles, cx.profiles) != cx.profiles {
            cx.engine.set_profiling(cx.profiles);
        }
        let picture = panels.viewport.rect.unwrap_or(whole);
        let taken = inquiry::strips::show(ui, picture, cx);
        panels
            .log
            .notices(ui, cx.log, picture.with_max_y(picture.bottom() - taken));
        banners::show(ui, picture, cx, &mut self.fault, &mut self.dialogs);
        self.dialogs.show(ui.ctx(), cx);
    }

    /// Tells the drawing systems how the editor wants to see the next frame.
    fn update_viewport(&mut self, cx: &mut EditorContext) {
        let panel = &self.panels.viewport;
        let own_camera = !panel.cameras.uses_game_camera(cx);
        let preview = self.panels.inspector.take_preview();
        let Some(viewport) = cx.engine.world_mut().singleton_mut::<Viewport>() else {
            return;
        };
        viewport.camera = own_camera.then(|| panel.cameras.own.lens());
        viewport.grid = own_camera && cx.settings.grid;
        viewport.preview = preview;
        viewport.selected.clear();
        if !panel.game_has_view {
            viewport.selected.extend(cx.selection.all());
        }
    }

    fn fill_output(&mut self, ui: &Ui, cx: &mut EditorContext, output: &mut EditorOutput) {
        if !ui.input(|input| input.pointer.any_down()) {
            cx.document.end_drag();
        }
        output.edits = cx.document.take_edits();
        output.edits.append(&mut cx.edits);
        output.requests = self.dialogs.take_requests();
        let viewport = &self.panels.viewport;
        let asking = self.dialogs.is_open(cx);
        output.viewport = viewport.rect;
        // The Enter or Escape that ends typing is not the game's either.
        let was_typing = std::mem::replace(&mut self.was_typing, ui.ctx().text_edit_focused());
        output.game_keyboard =
            !(asking || viewport.flying || was_typing || self.was_typing || self.takes_escape);
        output.game_pointer = !asking && viewport.game_has_view && viewport.hovered;
        output.capture_cursor = viewport.flying;
    }
}

fn title(cx: &EditorContext) -> String {
    let name = cx.document.path().and_then(|path| path.file_name());
    let name = name.map_or("Untitled".into(), |name| name.to_string_lossy());
    format!("{name}{}", if cx.document.is_dirty() { " •" } else { "" })
}
