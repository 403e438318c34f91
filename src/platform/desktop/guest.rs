//! A live game, whose window another process holds.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use safi_assets::{Image, Pixels};
use safi_core::ecs::save::while_reloading;
use safi_core::save::Thumbnail;
use safi_core::{Edit, Engine, InputEvent, Mode, Span};
use safi_document::DocumentMemory;
use safi_editor::EditorMemory;
use safi_render::{Display, Gpu};
use safi_save::SaveService;
use safi_timeline::live::{self, Resumption};

use super::game_window::{GameWindow, Steering, WindowState};
use super::screen::Screen;
use crate::Result;
use crate::app::Settings;
use crate::game::Game;
use crate::live::Link;
use crate::live::protocol::{FromGame, Handover, Picture, Shown, ToGame};
use crate::platform::Platform;

/// How often the host is told of the editor's camera and selection, in case of a crash.
const REMEMBER_EVERY: Duration = Duration::from_millis(500);

/// Stands in for the window during a frame.
struct Remote {
    state: WindowState,
    ui_input: egui::RawInput,
    context: Option<egui::Context>,
    shown: Shown,
}

impl GameWindow for Remote {
    fn state(&self) -> WindowState {
        self.state
    }

    fn steer(&mut self, steering: Steering) {
        self.shown.steering = steering;
    }

    fn present(&mut self, display: &mut Display) -> Result<bool> {
        if let Image {
            width,
            height,
            pixels: Pixels::Rgba8(rgba),
            ..
        } = display.screenshot(self.state.size)?
        {
            self.shown.picture = Some(Picture {
                size: [width as usize, height as usize],
                rgba,
            });
        }
        Ok(true)
    }

    fn set_title(&mut self, title: &str) {
        self.shown.title = Some(title.to_owned());
    }

    fn attach_ui(&mut self, context: &egui::Context, _: usize) {
        self.context = Some(context.clone());
    }

    fn take_ui_input(&mut self) -> egui::RawInput {
        let events = std::mem::take(&mut self.ui_input.events);
        egui::RawInput {
            events,
            ..self.ui_input.clone()
        }
    }

    fn apply_ui_output(&mut self, output: egui::PlatformOutput) {
        self.shown.ui_output.append(output);
    }
}

pub(crate) struct Guest {
    screen: Screen,
    remote: Remote,
    link: Link,
    /// The starting scene's text, until the host has been told that the game is ready.
    greeting: Option<Option<String>>,
    has_shown: bool,
    /// When the host was last told of the editor, and whether the document was dirty then.
    remembered: Option<(Instant, bool)>,
}

impl Guest {
    pub(in crate::platform) fn open(
        engine: &Engine,
        settings: &mut Settings,
        link: Link,
    ) -> Result<Self> {
        let mut remote = Remote {
            state: link.window,
            ui_input: Default::default(),
            context: None,
            shown: Shown::default(),
        };
        let mut display = Display::without_window(settings.gpu.take()?);
        // The first picture replaces a finished one, so it must not lack what waits for a shader.
        display
            .canvas()
            .renderer_mut()
            .set_background_compiling(false);
        Ok(Self {
            screen: Screen::new(engine, settings, display, &mut remote),
            remote,
            link,
            greeting: Some(settings.timeline.start.scene.take()),
            has_shown: false,
            remembered: None,
        })
    }

    /// Serves the host until it has asked for a frame, and that has run.
    fn serve(&mut self, game: &mut Game, dt: Option<Span>) -> Result<()> {
        if let Some(scene) = self.greeting.take() {
            // The old build plays on until this one is ready.
            safi_core::reload::start_up(&mut game.engine)?;
            self.link.send(&FromGame::Ready { scene });
        }
        loop {
            match self.link.receive() {
                Some(ToGame::Begin(handover)) => self.begin(game, handover)?,
                Some(ToGame::Status(status)) => {
                    if let Some(own) = self.screen.shell.as_editor() {
                        status.show_in(&mut own.editor);
                    }
                }
                Some(ToGame::Freeze) => {
                    finish_saves(game);
                    let frozen = live::freeze(&mut game.timeline, &mut game.engine);
                    self.remember(game, true);
                    self.link
                        .send(&FromGame::Frozen(frozen.map_err(|error| error.to_string())));
                }
                Some(ToGame::Frame {
                    window,
                    events,
                    ui_input,
                    zoom,
                }) => {
                    (self.remote.state, self.remote.ui_input) = (window, *ui_input);
                    if let Some(context) = self.remote.context.as_ref().filter(|_| !self.has_shown)
                    {
                        context.set_zoom_factor(zoom);
                    }
                    let rest = self.screen.frame(game, &mut self.remote, events, dt)?;
                    self.report(game, rest);
                    return Ok(());
                }
                None => {
                    game.closed = true;
                    return Ok(());
                }
            }
        }
    }

    fn begin(&mut self, game: &mut Game, handover: Option<Box<Handover>>) -> Result<()> {
        let (timeline, engine, sink) = (&mut game.timeline, &mut game.engine, self.link.sink());
        let Some(Handover {
            archive,
            memory,
            after_crash,
            was_recovered,
        }) = handover.map(|own| *own)
        else {
            let is_loaded = game.options.load_game.is_some() || game.options.replay.is_some();
            return Ok(live::start(timeline, engine, is_loaded, sink)?);
        };
        let how = Resumption {
            compares: !after_crash && game.host.has_editor,
            is_start_whole: !game.lacks_scene,
        };
        let resumed = live::resume(timeline, engine, archive, how, sink)?;
        self.screen.router.assume(&resumed.held);
        game.next.edits.clear();
        let mode = match engine.mode() {
            Mode::Play if after_crash => Some(Mode::Paused),
            // With no editor, nothing else would end the pause that a crash began.
            Mode::Paused if was_recovered && !game.host.has_editor => Some(Mode::Play),
            _ => None,
        };
        game.next.edits.extend(mode.map(Edit::SetMode));
        game.next
            .input
            .extend(after_crash.then_some(InputEvent::FocusLost));
        if let Some((own, memory)) = self.screen.shell.as_editor().zip(memory) {
            let (editor, document): (EditorMemory, DocumentMemory) =
                serde_json::from_str(&memory).map_err(std::io::Error::from)?;
            editor.give_to(&mut own.editor);
            document.give_to(&mut own.document, engine);
            own.opener.keep_camera();
        }
        self.link.send(&FromGame::Resumed {
            reset: resumed.reset,
            spawns_differ: resumed.spawns_differ,
        });
        Ok(())
    }

    fn report(&mut self, game: &mut Game, rest: safi_window::Rest) {
        if !std::mem::replace(&mut self.has_shown, true) {
            self.screen
                .display
                .canvas()
                .renderer_mut()
                .set_background_compiling(true);
        }
        let mut shown = std::mem::take(&mut self.remote.shown);
        (shown.rest, shown.ui_output.accesskit_update) = (Some(rest), None);
        shown.zoom = self.remote.context.as_ref().map(egui::Context::zoom_factor);
        self.remember(game, false);
        if let Some(own) = self.screen.shell.as_editor().filter(|own| own.restarts) {
            own.document.close();
            finish_saves(game);
            self.link.send(&FromGame::Restart);
        }
        self.link.send(&FromGame::Shown(Box::new(shown)));
        if game.is_over() {
            self.link.send(&FromGame::Over);
        }
    }

    fn remember(&mut self, game: &mut Game, is_last: bool) {
        let Some(own) = self.screen.shell.as_editor() else {
            return;
        };
        if is_last {
            own.document.update(&mut game.engine, Instant::now());
            let _ = own
                .document
                .autosave_now(&mut game.engine)
                .inspect_err(|error| tracing::warn!("{error}"));
        }
        let state = own.document.is_dirty();
        let is_due = |(at, then): (Instant, bool)| at.elapsed() > REMEMBER_EVERY || then != state;
        if is_last || self.remembered.is_none_or(is_due) {
            let memory = (
                EditorMemory::of(&own.editor),
                DocumentMemory::of(&own.document),
            );
            match while_reloading(|| serde_json::to_string(&memory)) {
                Ok(memory) => self.link.send(&FromGame::Memory(memory)),
                Err(error) => tracing::warn!("a reload would lose the editor's state: {error}"),
            }
            self.remembered = Some((Instant::now(), state));
        }
    }
}

impl Platform for Guest {
    fn run_once(&mut self, game: &mut Game, dt: Option<Span>) -> Result<()> {
        (self.serve(game, dt))
            .inspect_err(|error| self.link.send(&FromGame::Failed(error.to_string())))
    }

    fn run(&mut self, game: &mut Game) -> Result<()> {
        while !game.is_over() {
            self.run_once(game, None)?;
        }
        Ok(())
    }

    fn has_begun(&self) -> bool {
        self.has_shown
    }

    fn screenshot(&mut self, game: &mut Game) -> Result<Image> {
        self.screen.screenshot(game, self.remote.state.size)
    }

    fn thumbnail(&mut self, game: &mut Game) -> Option<Thumbnail> {
        self.screen.thumbnail(game)
    }

    fn finish(&mut self, engine: &mut Engine) -> Result<()> {
        self.screen.shell.finish(engine)
    }

    fn knows(&self, file: &Path) -> bool {
        self.screen.shell.knows(file)
    }

    fn request_open(&mut self, path: PathBuf) {
        self.screen.shell.request_open(path);
    }

    fn gpu(&self) -> Option<&Gpu> {
        Some(self.screen.display.gpu())
    }
}

/// The host is about to kill this process.
fn finish_saves(game: &mut Game) {
    (SaveService::finish(&mut game.engine).iter()).for_each(|error| tracing::error!("{error}"));
}
