//! A running app, and its loop.

mod start;
mod timeline;

use safi_core::ecs::World;
use safi_core::glam::UVec2;
use safi_core::{AssetRoot, Button, Edit, Engine, Frame, InputEvent, Mode, Span};
use safi_scene::{RecordingError, Timeline};

pub(crate) use self::start::TimelineSettings;
use crate::app::Settings;
use crate::game_ui::GameUi;
use crate::key_script::KeyScript;
use crate::screen::{EarlyGpu, Screen};
use crate::signals::Signals;
use crate::time_source::TimeSource;
use crate::{Result, RunOptions, outputs};

const HEADLESS_FPS: f64 = 60.0;
const HEADLESS_SIZE: UVec2 = UVec2::new(1280, 720);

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
    engine: Engine,
    timeline: Timeline,
    /// Why the recording ended early, which is also the run's result.
    lost_recording: Option<RecordingError>,
    options: RunOptions,
    keys: KeyScript,
    time: TimeSource,
    /// The input and edits gathered so far for the next frame.
    next: Frame,
    frames_run: u64,
    has_played: bool,
    finished: bool,
    screen: Option<Screen>,
    gpu: EarlyGpu,
    pub(crate) ui: GameUi,
    pub(crate) signals: Option<Signals>,
}

/// The parts of a runner that its screen works on.
#[cfg_attr(not(feature = "window"), expect(dead_code))]
pub(crate) struct Game<'a> {
    pub(crate) engine: &'a mut Engine,
    pub(crate) timeline: &'a mut Timeline,
    pub(crate) ui: &'a mut GameUi,
    pub(crate) next: &'a mut Frame,
}

impl Runner {
    pub(crate) fn new(
        mut engine: Engine,
        mut settings: Settings,
        mut options: RunOptions,
    ) -> Result<Self> {
        if options.schedule {
            crate::terminal::print(engine.schedule()?)?;
            options = RunOptions::default();
            (options.headless, options.frames) = (true, Some(0));
        }
        let scene = (settings.scene.as_ref()).map(|path| AssetRoot::of(engine.world()).join(path));
        outputs::prepare(&mut engine, &options, scene.as_deref())?;
        let mut gpu = std::mem::take(&mut settings.gpu);
        if options.needs_gpu() {
            gpu.start();
        }
        let (mut timeline, start) = start::begin(&mut engine, &mut settings, &options)?;
        engine.set_presenting(options.needs_gpu());

        let mut next = Frame::default();
        let mode = match (options.play, settings.mode) {
            (false, Some(mode)) => mode,
            (false, None) if settings.editor => Mode::Edit,
            _ => Mode::Play,
        };
        if mode != Mode::Edit && timeline.is_live() {
            next.edits.push(Edit::SetMode(mode));
        }
        let screen = match options.headless {
            true => {
                let size = options.size.unwrap_or(HEADLESS_SIZE);
                next.input.push(InputEvent::ViewSize(size.as_vec2()));
                None
            }
            false => Some(Screen::open(&engine, &settings, &options, &mut gpu)?),
        };
        let mut time = match (options.fps, settings.time.take()) {
            (Some(rate), _) => TimeSource::at_fps(rate),
            (None, Some(time)) => time,
            (None, None) if options.headless => TimeSource::at_fps(HEADLESS_FPS),
            (None, None) => TimeSource::wall(),
        };
        time.restart();
        start::record(&mut timeline, &start, &options)?;
        if screen.is_some() {
            crate::speakers::open(engine.world_mut());
        }
        Ok(Self {
            ui: GameUi::new(settings.editor && screen.is_some()),
            engine,
            timeline,
            lost_recording: None,
            keys: KeyScript::new(&options.keys),
            options,
            time,
            next,
            frames_run: 0,
            has_played: false,
            finished: false,
            screen,
            gpu,
            signals: None,
        })
    }

    /// The whole loop's body: gather a frame, tick, show.
    fn frame(&mut self, dt: Option<Span>) -> Result<bool> {
        if self.is_over() {
            return Ok(false);
        }
        let is_first = self.frames_run == 0;
        if is_first {
            // The editor looks at the world before the first tick, to place its camera.
            let world = self.world_mut();
            world.sync_foreign();
            safi_core::WorldExt::propagate_transforms(world);
        }
        self.gather()?;
        if is_first {
            self.time.forget_loading();
        }
        match dt {
            Some(dt) => (self.next.dt, self.next.measured) = (dt, false),
            None => self.time.measure(&mut self.next),
        }
        self.advance()?;
        self.show()?;
        if is_first {
            self.time.forget_loading();
        }
        let is_scripted = self.options.frames.is_some() || !self.keys.is_over();
        if let Some((screen, game, options)) = self.on_screen() {
            screen.pace(&game, options, is_scripted)?;
        }
        Ok(!self.is_over())
    }

    /// Fills the next frame from the window, the editor, finished loads and `--key`.
    fn gather(&mut self) -> Result<()> {
        if let Some((screen, mut game, _)) = self.on_screen() {
            let waiting = game.next.edits.len() * usize::from(game.timeline.is_live());
            screen.gather(&mut game)?;
            match game.timeline.is_live() {
                true => safi_assets::poll_loads(game.engine.world(), &mut game.next.edits),
                // They were meant for the present, and must not start a branch in the past.
                false => drop(game.next.edits.drain(..waiting)),
            }
        }
        self.press_scripted_keys();
        self.ui.take_input(&mut self.next);
        Ok(())
    }

    /// Takes what the tick left to the HUD, the speakers and the window.
    fn show(&mut self) -> Result<()> {
        if self.timeline.seeking().is_none() {
            self.ui.run(&self.engine, &mut self.next)?;
        }
        if !self.timeline.is_live() {
            // The game's UI has reacted to a frame whose sequel is settled.
            self.next.edits.clear();
        }
        crate::speakers::follow_camera(self.engine.world_mut());
        self.on_screen()
            .map_or(Ok(()), |(screen, mut game, _)| screen.show(&mut game))
    }

    fn on_screen(&mut self) -> Option<(&mut Screen, Game<'_>, &RunOptions)> {
        let game = Game {
            engine: &mut self.engine,
            timeline: &mut self.timeline,
            ui: &mut self.ui,
            next: &mut self.next,
        };
        Some((self.screen.as_mut()?, game, &self.options))
    }

    fn press_scripted_keys(&mut self) {
        let now = self.engine.clock().frame_count() + 1;
        while let Some(event) = self.keys.next(now) {
            if self.timeline.replay_progress().is_none() {
                self.send(event);
            }
        }
    }

    /// The editor shows a system's failure and goes on. Anywhere else it is the caller's.
    fn report(&mut self, ticked: safi_core::Result<()>) -> Result<()> {
        for refusal in self.engine.take_refused_edits() {
            tracing::warn!("{refusal}");
        }
        if let (Err(safi_core::Error::Fault(fault)), Some(screen)) = (&ticked, &mut self.screen)
            && screen.show_fault(fault)
        {
            return Ok(());
        }
        Ok(ticked?)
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
        let ran = self.step(u64::MAX);
        outputs::first_error([ran, self.finish()])
    }

    /// Ends the run, and writes the files that its options name. Dropping the runner does the same,
    /// but can only log an error.
    pub fn finish(mut self) -> Result<()> {
        self.wind_up()
    }

    fn wind_up(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.finished, true) {
            return Ok(());
        }
        if self.options.check_determinism && !self.has_played {
            tracing::warn!("the game never played, so no gameplay was checked; add --play");
        }
        let kept = self
            .on_screen()
            .map_or(Ok(()), |(screen, game, _)| screen.finish(game.engine));
        let recorded = self.finish_recording();
        let written = outputs::write(&mut self.engine, &self.options);
        let picture = self.options.screenshot.take().map_or(Ok(()), |path| {
            outputs::write_file(&path, &self.screenshot()?.encode_png()?)
        });
        outputs::first_error([kept, recorded, written, picture])
    }

    /// Whether the game, the user, a signal, `--frames` or a replay's end has ended the run.
    pub fn is_over(&self) -> bool {
        (self.engine.quit_requested() && !self.timeline.is_looking_back())
            || self.timeline.replay_is_over()
            || self
                .options
                .frames
                .is_some_and(|frames| self.frames_run >= frames)
            || self.signals.as_ref().is_some_and(Signals::received)
            || self.screen.as_ref().is_some_and(Screen::is_closed)
    }

    /// The last frame's picture: the whole window, or with none the game's view. Headless, this is
    /// the only thing that opens a GPU.
    pub fn screenshot(&mut self) -> Result<safi_assets::Image> {
        let size = self.options.size.unwrap_or(HEADLESS_SIZE);
        match self.on_screen() {
            Some((screen, mut game, _)) => screen.screenshot(&mut game),
            None => Screen::offscreen(&mut self.engine, size, &mut self.gpu, &self.ui),
        }
    }

    /// The GPU that draws the window, if there is one.
    #[cfg(feature = "window")]
    #[doc(hidden)]
    pub fn gpu(&self) -> Option<&safi_render::Gpu> {
        self.screen.as_ref().map(Screen::gpu)
    }

    /// Opens a scene or a model in the editor's window, as if it had been dropped there. A bad file
    /// is logged, and changes nothing.
    #[cfg(feature = "editor")]
    pub fn open(&mut self, path: impl Into<std::path::PathBuf>) -> &mut Self {
        if let Some(screen) = &mut self.screen {
            screen.request_open(path.into());
        }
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

    /// Adds any input to the next frame.
    pub fn send(&mut self, event: InputEvent) -> &mut Self {
        self.next.input.push(event);
        self
    }

    /// Adds an edit to the next frame. Unlike a change through [`world_mut`](Self::world_mut), it
    /// is recorded.
    pub fn edit(&mut self, edit: Edit) -> &mut Self {
        self.next.edits.push(edit);
        self
    }

    /// The world.
    pub fn world(&self) -> &World {
        self.engine.world()
    }

    /// The world, to change between frames.
    pub fn world_mut(&mut self) -> &mut World {
        self.engine.world_mut()
    }

    /// The engine: its mode, clock, schedule and snapshots.
    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// The engine, to change between frames.
    pub fn engine_mut(&mut self) -> &mut Engine {
        &mut self.engine
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        if !std::thread::panicking()
            && let Err(error) = self.wind_up()
        {
            tracing::error!("{error}");
        }
    }
}

impl std::fmt::Debug for Runner {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Runner");
        fields
            .field("frames_run", &self.frames_run)
            .finish_non_exhaustive()
    }
}
