//! A running app, as its program or its test holds it.

#[cfg(feature = "online")]
mod online;
mod saving;
mod timeline;

use safi_core::ecs::World;
use safi_core::{Button, Edit, Engine, InputEvent, Presentation, Span};

use crate::app::Settings;
use crate::game::Game;
use crate::platform::Platform;
use crate::{Result, RunOptions, outputs};

/// A running app, advanced a frame at a time, with or without a window.
///
/// ```
/// use safi::prelude::*;
///
/// fn walk(input: Input, dt: Dt, mut walkers: Query<&mut Transform>) {
///     for mut transform in &mut walkers {
///         if input.held(Key::D) {
///             transform.position.x += 2.0 * dt.seconds();
///         }
///     }
/// }
///
/// let mut game = App::new().add_system(Phase::FixedUpdate, walk).headless()?;
/// let hero = game.world_mut().spawn(Transform::IDENTITY);
/// game.press(Key::D).step(60)?;
/// let x = game.world().get::<Transform>(hero).unwrap().position.x;
/// assert!((x - 2.0).abs() < 1e-4);
/// # Ok::<(), safi::Error>(())
/// ```
pub struct Runner {
    pub(crate) game: Game,
    platform: Box<dyn Platform>,
    finished: bool,
    /// Whether the latest frame ended in an error.
    has_failed: bool,
}

impl Runner {
    pub(crate) fn new(engine: Engine, settings: Settings, options: RunOptions) -> Result<Self> {
        let (game, platform) = Game::start(engine, settings, options)?;
        Ok(Self {
            game,
            platform,
            finished: false,
            has_failed: false,
        })
    }

    fn frame(&mut self, dt: Option<Span>) -> Result<bool> {
        (self.game.open_late()).inspect_err(|_| self.has_failed = true)?;
        if self.is_over() {
            return Ok(false);
        }
        // Whoever steps a run by hand may ask for a screenshot next.
        self.world_mut()
            .init_singleton::<Presentation>()
            .keeps_drawing = true;
        let ran = self.platform.run_once(&mut self.game, dt);
        self.has_failed = ran.is_err();
        ran.map(|_| !self.is_over())
    }

    /// Runs one frame, as long as the app's clock says. Gives false once the run is over.
    pub fn tick(&mut self) -> Result<bool> {
        self.frame(None)
    }

    /// Runs one frame of this many seconds. Gives false once the run is over.
    pub fn tick_dt(&mut self, seconds: f64) -> Result<bool> {
        self.frame(Some(Span::try_from_secs(seconds)?))
    }

    /// Runs this many frames, or until the run is over.
    pub fn step(&mut self, frames: u64) -> Result<()> {
        for _ in 0..frames {
            if !self.tick()? {
                break;
            }
        }
        Ok(())
    }

    /// Runs to the end and [finishes](Self::finish), also after an error.
    pub fn run(mut self) -> Result<()> {
        let ran = self.platform.run(&mut self.game);
        self.has_failed = ran.is_err();
        outputs::first_error([ran, self.finish()])
    }

    /// Ends the run, and writes the files that its options name. Dropping the runner does the same,
    /// but can only log an error.
    pub fn finish(mut self) -> Result<()> {
        self.wind_up()
    }

    fn wind_up(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.finished, true) || !self.platform.has_begun() {
            return Ok(());
        }
        if (self.game.options.check_determinism || self.game.options.sync_test)
            && !self.game.has_played
        {
            tracing::warn!("the game never played, so no gameplay was checked; add --play");
        }
        let recorded = self.game.finish_recording();
        let written = outputs::write(&mut self.game.engine, &self.game.options);
        let unsaved = safi_save::SaveService::finish(&mut self.game.engine);
        let unsaved = outputs::first_error(unsaved.into_iter().map(|error| Err(error.into())));
        let game = match self.game.options.save_game.take() {
            Some(_) if self.has_failed || std::thread::panicking() => {
                tracing::warn!("the run failed, so --save-game leaves its file as it was");
                Ok(())
            }
            path => path.map_or(Ok(()), |path| self.save_game(path)),
        };
        let (engine, save) = (&mut self.game.engine, self.game.save.take());
        if save.is_some() || self.game.host.has_editor {
            outputs::leave_run_that_cannot_be_copied(engine);
        }
        let kept = self.platform.finish(engine);
        let saved = save.map_or(Ok(()), |save| {
            save.write(engine, |file| self.platform.knows(file))
        });
        let picture = self.game.options.screenshot.take().map_or(Ok(()), |path| {
            outputs::write_file(&path, &self.screenshot()?.encode_png()?)
        });
        let watched = self.game.watches.finish();
        outputs::first_error([
            kept, watched, recorded, written, unsaved, game, saved, picture,
        ])
    }

    /// Whether the game, the user, a signal, `--frames` or a replay's end has ended the run.
    pub fn is_over(&self) -> bool {
        self.game.is_over()
    }

    /// The last frame's picture: the whole window, or with none the game's view. Headless, this is
    /// the only thing that opens a GPU.
    pub fn screenshot(&mut self) -> Result<safi_assets::Image> {
        self.platform.screenshot(&mut self.game)
    }

    /// The GPU that draws the window, if there is one.
    #[cfg(feature = "window")]
    pub fn gpu(&self) -> Option<&safi_render::Gpu> {
        self.platform.gpu()
    }

    /// Opens a scene or a model in the editor's window, as if it had been dropped there. A bad file
    /// is logged, and changes nothing.
    #[cfg(feature = "editor")]
    pub fn open(&mut self, path: impl Into<std::path::PathBuf>) -> &mut Self {
        self.platform.request_open(path.into());
        self
    }

    /// Holds a key or button down from the next frame on.
    pub fn press(&mut self, button: impl Into<Button>) -> &mut Self {
        self.send(InputEvent::Down(button.into()))
    }

    /// Lets go of it in the next frame.
    pub fn release(&mut self, button: impl Into<Button>) -> &mut Self {
        self.send(InputEvent::Up(button.into()))
    }

    /// Presses and releases it within the next frame.
    pub fn tap(&mut self, button: impl Into<Button>) -> &mut Self {
        let button = button.into();
        self.press(button).release(button)
    }

    /// Adds what one player's gamepad does to the next frame. As in a window, it also counts for everyone.
    pub fn send_as(&mut self, player: u8, input: safi_core::PlayerInput) -> &mut Self {
        let shared = input
            .event()
            .filter(|_| input != safi_core::PlayerInput::Left);
        self.game.next.input.extend(shared);
        self.send(InputEvent::Player(player, input))
    }

    /// Adds any input to the next frame.
    pub fn send(&mut self, event: InputEvent) -> &mut Self {
        self.game.next.input.push(event);
        self
    }

    /// Adds an edit to the next frame. Unlike a change through [`world_mut`](Self::world_mut), it
    /// is recorded.
    pub fn edit(&mut self, edit: Edit) -> &mut Self {
        self.game.next.edits.push(edit);
        self
    }

    /// The world.
    pub fn world(&self) -> &World {
        self.game.engine.world()
    }

    /// The world, to change between frames.
    pub fn world_mut(&mut self) -> &mut World {
        self.game.engine.world_mut()
    }

    /// The engine: its mode, clock, schedule and snapshots.
    pub fn engine(&self) -> &Engine {
        &self.game.engine
    }

    /// The engine, to change between frames.
    pub fn engine_mut(&mut self) -> &mut Engine {
        &mut self.game.engine
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.game.report_failure();
        } else if let Err(error) = self.wind_up() {
            tracing::error!("{error}");
        }
    }
}

impl std::fmt::Debug for Runner {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Runner");
        fields
            .field("frames_run", &self.game.frames_run)
            .finish_non_exhaustive()
    }
}
