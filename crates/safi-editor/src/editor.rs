//! The editor's state between frames, and one pass of it.

mod actions;
mod memory;
mod pass;

use std::path::PathBuf;

use egui::Ui;
use safi_core::Fault;
use safi_core::ecs::{Entity, World};
use safi_core::glam::Vec3;
use safi_host::time::Instant;
use safi_visual::{DrawList, Line};

pub use self::memory::EditorMemory;
use crate::asset_files::AssetIndex;
use crate::command::{Command, Keyboard};
use crate::context::EditorContext;
use crate::dialogs::Dialogs;
use crate::dock::Dock;
use crate::layout::Tab;
use crate::layout_file::{LayoutFile, Saved};
use crate::live::LiveStatus;
use crate::log::{Level, Log};
use crate::palette::Palette;
use crate::panel_info::PanelInfo;
use crate::panels::BuiltInPanels;
use crate::plugins::PluginPanels;
use crate::previews::Previews;
use crate::selection::Selection;
use crate::settings::Settings;
use crate::status::Status;
use crate::theme;
use crate::viewport::OrbitCamera;
use crate::workspace::{EditorOutput, Workspace};

/// The panels, the selection and the editor's camera. None of it is in the world.
pub struct Editor {
    dock: Dock,
    /// The built-in panels, and then the engine's.
    panels: Vec<PanelInfo>,
    assets: AssetIndex,
    previews: Previews,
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
    palette: Option<Palette>,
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
            previews: Previews::default(),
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
        let placing = &self.tools.panels.viewport.placing;
        let mut cx = EditorContext {
            engine,
            document,
            timeline,
            selection: &mut self.selection,
            settings: &mut self.settings,
            log: &self.log,
            panels: &self.panels,
            assets: &self.assets.listing,
            previews: &mut self.previews,
            brush: placing.active.as_ref().map(|own| own.0),
            shows_ghost: placing.ghost.is_some(),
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
            let next_tab = tools.panels.viewport.tabs.next_after_closing(&cx);
            tools.dialogs.begin(command, &mut cx, next_tab);
        }
        let keyboard = tools.keyboard(ui, &cx);
        tools.takes_escape = ui.input(|input| input.key_pressed(egui::Key::Escape))
            && tools.has_use_for_escape(ui, &cx);
        if status == Status::Playing && keyboard != Keyboard::Typing {
            // Tab and the arrows are the game's, and must not lead into the panels.
            ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
        if !tools.was_typing && !tools.dialogs.is_open(&cx) && !tools.panels.viewport.game_has_view
        {
            tools.panels.viewport.placing.take_keys(ui, &cx);
        }
        cx.commands.extend(Command::pressed(ui.ctx(), keyboard));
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
        let edited = cx.edited;
        self.previews
            .end_pass(ui.ctx(), safi_core::AssetRoot::of(engine.world()));
        // An edit, or its undo in the next frame, may have changed files.
        if std::mem::replace(&mut self.edited, edited) {
            self.assets.expire();
        }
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
            // With no tick to clear them, these would pile up.
            if self.status != Status::Past {
                if let Some((sketch, poses)) = &viewport.placing.ghost {
                    poses.iter().for_each(|&pose| sketch.draw(list, pose));
                }
                viewport
                    .tabs
                    .surroundings()
                    .inspect(|sketch| sketch.draw(list, Default::default()));
            }
        }
    }
}

fn title(cx: &EditorContext) -> String {
    let name = cx.document.path().and_then(|path| path.file_name());
    let name = name.map_or("Untitled".into(), |name| name.to_string_lossy());
    let mark = if cx.document.is_dirty() { " •" } else { "" };
    match safi_document::later_level(cx.world()) {
        Some(level) => format!("{name}{mark}, now in {level}"),
        None => format!("{name}{mark}"),
    }
}
