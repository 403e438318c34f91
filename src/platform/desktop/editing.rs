//! The editor's panels around the game's view.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use safi_core::glam::Vec2;
use safi_core::store::AssetStore;
use safi_core::{Engine, Fault, Mode};
use safi_editor::{Editor, EditorOutput, Level, Request, Workspace};
use safi_host::IS_WEB;
use safi_host::time::Instant;
use safi_render::Display;
use safi_scene::Document;
use safi_window::{Events, View};

use super::game_window::GameWindow;
use super::opening::Opener;
use super::shell::{Layout, Shell};
use crate::app::Settings;
use crate::game::Game;
use crate::{Result, log};

/// egui takes a pass to load fonts and another to measure, which the first picture should not show.
const FIRST_PASSES: u32 = 3;
/// How often hidden panels are still run, to keep the autosave going.
const HIDDEN_PASS: Duration = Duration::from_millis(250);

pub(super) struct Editing {
    context: egui::Context,
    pub(super) editor: Editor,
    pub(super) document: Document,
    pub(super) opener: Opener,
    app_title: String,
    last_pass: Option<Instant>,
    _listener: Arc<log::Listener>,
    /// The game's part of the window, in the editor's points.
    view: View,
    pixels_per_point: f32,
    flying: bool,
    quit: bool,
    /// The user wants a live game to start afresh.
    pub(super) restarts: bool,
}

impl Editing {
    pub(super) fn new(engine: &Engine, settings: &Settings) -> Self {
        let mut editor = Editor::new();
        let program = Some(safi_host::program()).filter(|path| path.file_stem().is_some());
        let program = program.unwrap_or_else(|| "safi".into());
        editor.remember_layout(&program.file_stem().unwrap_or_default().to_string_lossy());
        editor.models_are_added(settings.showroom.is_none());
        // The viewer has no game to give the mouse to, so its camera stays in the user's hands.
        editor.play_through_game_camera(settings.showroom.is_none());
        let mut document = Document::new();
        if !IS_WEB {
            document.autosave_in(Document::default_autosave_folder());
        }

        let messages = editor.log();
        let listener: Arc<log::Listener> = Arc::new(move |level, text| {
            let level = match level {
                tracing::Level::ERROR => Level::Error,
                tracing::Level::WARN => Level::Warning,
                _ => Level::Info,
            };
            messages.push(level, text);
        });
        log::listen(&listener);
        if !IS_WEB && let Err(error) = AssetStore::of(engine.world()).watch() {
            tracing::warn!("files that change will not be reloaded: {error}");
        }
        Self {
            context: egui::Context::default(),
            editor,
            document,
            opener: Opener::new(settings.showroom),
            app_title: settings.title.clone(),
            last_pass: None,
            _listener: listener,
            view: View::whole(Vec2::ZERO),
            pixels_per_point: 1.0,
            flying: false,
            quit: false,
            restarts: false,
        }
    }

    fn pass(&mut self, game: &mut Game, window: &mut dyn GameWindow, display: &mut Display) {
        let game_has_cursor = window.state().is_cursor_captured && !self.flying;
        let mut input = window.take_ui_input();
        if game_has_cursor {
            // Clicks would land on whatever the cursor was over when it vanished.
            input.events.retain(|event| !is_pointer_action(event));
        }
        let mut outputs = Vec::new();
        let painted = self.context.run_ui(input, |ui| {
            let workspace = Workspace::new(&mut game.engine, &mut self.document);
            let workspace = workspace
                .timeline(&mut game.timeline)
                .picture(display.picture());
            outputs.push(self.editor.show(ui, workspace));
        });
        window.apply_ui_output(painted.platform_output);
        self.pixels_per_point = painted.pixels_per_point;
        let primitives = self
            .context
            .tessellate(painted.shapes, self.pixels_per_point);
        display.set_panels(primitives, painted.textures_delta, self.pixels_per_point);
        for output in outputs {
            self.obey(output, game, window);
        }
        self.view.pointer |= game_has_cursor;
    }

    fn obey(&mut self, output: EditorOutput, game: &mut Game, window: &mut dyn GameWindow) {
        game.next.edits.extend(output.edits);
        let viewport = output.viewport.unwrap_or(egui::Rect::ZERO);
        self.view = View {
            origin: Vec2::new(viewport.min.x, viewport.min.y),
            size: Vec2::new(viewport.width(), viewport.height()),
            keyboard: output.game_keyboard,
            pointer: output.game_pointer,
        };
        self.flying = output.capture_cursor;
        window.set_title(&format!("{} – {}", output.title, self.app_title));
        for request in output.requests {
            match request {
                Request::Open(path) => {
                    log_failure(self.opener.open(&path, &game.engine, &mut self.document))
                }
                Request::Quit => self.quit = true,
                Request::Restart => self.restarts = true,
                _ => {}
            }
        }
    }
}

impl Shell for Editing {
    fn attach(&mut self, window: &mut dyn GameWindow, display: &Display) {
        let largest_texture = display.gpu().device.limits().max_texture_dimension_2d;
        window.attach_ui(&self.context, largest_texture as usize);
        self.pixels_per_point = window.state().scale;
    }

    fn lay_out(
        &mut self,
        game: &mut Game,
        events: &Events,
        window: &mut dyn GameWindow,
        display: &mut Display,
    ) -> Layout {
        if let Some(path) = &events.dropped {
            self.editor.request_open(path);
        }
        if events.close_requested {
            self.editor.request_close();
        }
        log_failure(
            self.opener
                .poll(&game.engine, &mut self.document, &mut self.editor),
        );
        let passes = match self.last_pass {
            _ if events.destroyed => 0,
            None => FIRST_PASSES,
            Some(last) => u32::from(window.state().is_visible || last.elapsed() >= HIDDEN_PASS),
        };
        for _ in 0..passes {
            self.opener.aim(game.engine.world(), &mut self.editor);
            self.pass(game, window, display);
            self.last_pass = Some(Instant::now());
        }
        Layout {
            view: self.view,
            pixels_per_point: self.pixels_per_point,
            captures_cursor: self.flying,
            quits: self.quit,
        }
    }

    fn knows(&self, file: &Path) -> bool {
        self.document.knows(file)
    }

    fn request_open(&mut self, path: PathBuf) {
        self.editor.request_open(path);
    }

    #[cfg(not(target_family = "wasm"))]
    fn as_editor(&mut self) -> Option<&mut Self> {
        Some(self)
    }

    /// Adds the editor's camera, grid and outlines to the draw list.
    fn decorate(&mut self, engine: &mut Engine) {
        self.editor.decorate(engine.world_mut());
    }

    /// Not while something goes on that the user may be watching from another window.
    fn can_idle(&self, game: &Game) -> bool {
        let moving = match game.timeline.is_looking_back() {
            true => game.timeline.seeking().is_some(),
            false => game.engine.mode() == Mode::Play || !game.timeline.is_live(),
        };
        !moving && !game.timeline.is_inquiring() && !self.opener.is_busy()
    }

    fn show_fault(&mut self, fault: &Fault) -> bool {
        crate::terminal::say(tracing::Level::ERROR, fault);
        self.editor.show_fault(fault);
        true
    }

    /// Unless the user was asked, keeps unsaved work to be offered at the next start.
    fn finish(&mut self, engine: &mut Engine) -> Result<()> {
        self.document.update(engine, Instant::now());
        if self.quit || !self.document.tabs().iter().any(|tab| tab.is_dirty) {
            self.document.close();
            return Ok(());
        }
        self.document.autosave_now(engine)?;
        tracing::warn!("there were unsaved changes; the editor will offer them when it next opens");
        Ok(())
    }
}

fn log_failure(result: Result<()>) {
    if let Err(error) = result {
        tracing::error!("{error}");
    }
}

fn is_pointer_action(event: &egui::Event) -> bool {
    matches!(
        event,
        egui::Event::PointerButton { pressed: true, .. } | egui::Event::MouseWheel { .. }
    )
}
