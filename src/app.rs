//! Putting a program together.

use std::path::PathBuf;

use safi_assets::{Fonts, Graphics, Quality, QualityOverride};
use safi_core::ecs::Component;
use safi_core::glam::UVec2;
use safi_core::{AssetPath, AssetRoot, Engine, IntoSystems, Mode, Phase, Plugin, Span};

use crate::game::TimelineSettings;
use crate::options::check_size;
use crate::time_source::TimeSource;
use crate::{Error, Result, RunOptions, Runner};

const UNTITLED: &str = "Safi";

/// A game or a tool, before it runs.
///
/// Its methods chain. The first that fails keeps its error for [`run`](Self::run),
/// [`start`](Self::start) or [`headless`](Self::headless) to return.
///
/// ```no_run
/// use safi::prelude::*;
///
/// fn greet() {
///     println!("hello");
/// }
///
/// fn main() -> safi::Result<()> {
///     App::new().title("Hello").add_system(Phase::Startup, greet).run()
/// }
/// ```
#[must_use = "an app does nothing until it is run"]
pub struct App {
    pub(crate) engine: Engine,
    pub(crate) settings: Settings,
    error: Option<Error>,
}

pub(crate) struct Settings {
    pub(crate) title: String,
    pub(crate) data_folder: Option<safi_save::DataFolder>,
    pub(crate) size: Option<UVec2>,
    pub(crate) editor: bool,
    pub(crate) mode: Option<Mode>,
    pub(crate) scene: Option<PathBuf>,
    /// Set in the viewer, where opening a model replaces the scene.
    #[cfg(feature = "editor")]
    pub(crate) showroom: Option<crate::viewer::Showroom>,
    pub(crate) time: Option<TimeSource>,
    pub(crate) max_fps: Option<f64>,
    pub(crate) vsync: bool,
    pub(crate) timeline: TimelineSettings,
    #[cfg(feature = "online")]
    pub(crate) network: safi_net::Network,
    #[cfg(feature = "online")]
    pub(crate) version: String,
    /// The program defines its components after it has started, as one in C does.
    pub(crate) defines_late: bool,
    #[cfg(feature = "window")]
    pub(crate) gpu: crate::platform::EarlyGpu,
    /// To the process that holds the window, under `--live`.
    #[cfg(all(feature = "editor", not(target_family = "wasm")))]
    pub(crate) link: Option<crate::live::Link>,
}

impl App {
    /// An app with everything that this build's features offer, and no entities.
    pub fn new() -> Self {
        #[cfg(target_family = "wasm")]
        crate::platform::web::show_panics();
        Self::from_engine(Engine::new())
    }

    /// As [`new`](Self::new), around an engine that has only had systems or entities added.
    #[doc(hidden)]
    pub fn from_engine(engine: Engine) -> Self {
        let settings = Settings {
            title: UNTITLED.into(),
            data_folder: None,
            size: None,
            editor: cfg!(feature = "editor"),
            mode: None,
            scene: None,
            #[cfg(feature = "editor")]
            showroom: None,
            time: None,
            max_fps: None,
            vsync: true,
            timeline: TimelineSettings::default(),
            #[cfg(feature = "online")]
            network: Default::default(),
            #[cfg(feature = "online")]
            version: String::new(),
            defines_late: engine.world().has_foreign_code(),
            #[cfg(feature = "window")]
            gpu: Default::default(),
            #[cfg(all(feature = "editor", not(target_family = "wasm")))]
            link: None,
        };
        let app = Self {
            engine,
            settings,
            error: None,
        };
        app.add_plugin(crate::install::install)
    }

    /// Adds a system, or a tuple of them, to a phase.
    pub fn add_system<M>(self, phase: Phase, systems: impl IntoSystems<M>) -> Self {
        self.add_plugin(|engine| Ok(engine.add_system(phase, systems).map(drop)?))
    }

    /// Lets scenes and the Inspector name a component that no system mentions.
    pub fn register<T: Component>(mut self) -> Self {
        self.engine.world_mut().register::<T>();
        self
    }

    /// Sets a singleton.
    pub fn singleton(mut self, value: impl Component) -> Self {
        self.engine.world_mut().set_singleton(value);
        self
    }

    /// Adds a way to trigger an action, which systems read through [`Actions`](safi_core::Actions).
    pub fn bind(mut self, action: &str, binding: impl Into<safi_core::Binding>) -> Self {
        self.engine
            .world_mut()
            .init_singleton::<safi_core::Bindings>()
            .bind(action, binding);
        self
    }

    /// [`bind`](Self::bind) for one player alone, on top of what everyone has so far. With keys,
    /// this lets players share a keyboard.
    pub fn bind_for(
        self,
        player: u8,
        action: &str,
        binding: impl Into<safi_core::Binding>,
    ) -> Self {
        use safi_core::{Bindings, MAX_PLAYERS};
        self.add_plugin(|engine| {
            if player >= MAX_PLAYERS {
                return Err(Error::Usage(format!(
                    "`{action}` cannot be bound: there is no player {player}, since they are numbered below {MAX_PLAYERS}"
                )));
            }
            let bindings = engine.world_mut().init_singleton::<Bindings>();
            bindings.bind_for(player, action, binding);
            Ok(())
        })
    }

    /// Adds a [`Plugin`], now. A second one of the same type is ignored if the type has no fields.
    /// Otherwise it is an error, since its settings would be lost.
    pub fn plugin<P: Plugin>(self, plugin: P) -> Self {
        self.add_plugin(|engine| match engine.has_plugin::<P>() && size_of::<P>() > 0 {
            true => Err(Error::Usage(format!(
                "the plugin `{}` has been added already, so these settings would be lost; add it \
                 once, before the plugins that need it",
                std::any::type_name::<P>()
            ))),
            false => Ok(engine.add_plugin(plugin)?),
        })
    }

    /// Lets a function set up the engine, now: one part of a game, or anything that has no method
    /// here. For a type that implements [`Plugin`], use [`plugin`](Self::plugin).
    pub fn add_plugin(mut self, plugin: impl FnOnce(&mut Engine) -> Result<()>) -> Self {
        if self.error.is_none() {
            self.error = plugin(&mut self.engine).err();
        }
        self
    }

    /// Names the window.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.settings.title = title.into();
        self
    }

    /// Sizes the window in points, which are two pixels on most HiDPI screens, unless `--size` gives
    /// its pixels. The default is 1280×720.
    pub fn size(mut self, width: u32, height: u32) -> Self {
        self.settings.size = Some(UVec2::new(width, height));
        self
    }

    /// Sets the length of a fixed step, and the most steps that one frame may run. Zero keeps a
    /// default: 1/60 s, and 4.
    pub fn fixed_step(self, seconds: f64, max_steps: u32) -> Self {
        self.add_plugin(|engine| Ok(engine.set_fixed_step(seconds, max_steps)?))
    }

    /// Whether to open in the editor, with its mode keys. It is on in a build with the `editor`
    /// feature, and cannot be turned on in one without.
    pub fn editor(mut self, on: bool) -> Self {
        self.settings.editor = on && cfg!(feature = "editor");
        self
    }

    /// The mode to start in, unless `--play` is given. The default is Edit with the editor, and
    /// Play without it.
    pub fn mode(mut self, mode: Mode) -> Self {
        self.settings.mode = Some(mode);
        self
    }

    /// The folder from which asset paths count. The default is the first that exists of `assets`
    /// beside the executable, in the Cargo package and in the working directory; or else the
    /// working directory. On the web it is always the one that was built into the page, and a
    /// shipped game on whose machine this folder does not exist uses the one beside it.
    pub fn assets(mut self, folder: impl Into<PathBuf>) -> Self {
        let folder = crate::asset_folder::unless_shipped(folder.into());
        self.engine.world_mut().set_singleton(AssetRoot(folder));
        self
    }

    /// Adds a font from the [assets](Self::assets) for the HUD and for `Draw::text`. Each character
    /// comes from the first font added that has it, or else from a built-in one.
    pub fn font(mut self, path: impl Into<AssetPath>) -> Self {
        self.engine
            .world_mut()
            .init_singleton::<Fonts>()
            .files
            .push(path.into());
        self
    }

    /// Starts from this scene file, whose path counts from the [assets](Self::assets) folder. It
    /// replaces any entities spawned so far; startup systems add to it.
    pub fn scene(mut self, path: impl Into<PathBuf>) -> Self {
        self.settings.scene = Some(path.into());
        self
    }

    /// Has the singleton `T` keep its value through [changes of level](safi_scene::Levels), even if
    /// their files store one.
    pub fn carry_over<T: Component>(mut self) -> Self {
        safi_scene::Levels::carry_over::<T>(self.engine.world_mut());
        self
    }

    /// Has a [`Rewind`](safi_core::Rewind) leave the singleton `T` as it is.
    pub fn keep_through_rewinds<T: Component + Clone>(mut self) -> Self {
        self.engine.keep_through_rewinds::<T>();
        self
    }

    /// Takes each frame's length from `clock`, which gives the time since any fixed moment and is
    /// read once a frame. Its times are used as they are, unsmoothed.
    pub fn clock<T: Into<Span>>(mut self, mut clock: impl FnMut() -> T + 'static) -> Self {
        self.settings.time = Some(TimeSource::supplied(Box::new(move || clock().into())));
        self
    }

    /// Follows the wall clock even with no window, where a frame otherwise lasts 1/60 s.
    pub fn wall_clock(mut self) -> Self {
        self.settings.time = Some(TimeSource::wall());
        self
    }

    /// Caps the window's frame rate, unless `--max-fps` does.
    pub fn max_fps(mut self, rate: f64) -> Self {
        self.settings.max_fps = Some(rate);
        self
    }

    /// The picture's preset, which is [`Quality::Medium`] by default. It adds the [`Graphics`]
    /// singleton, through which the game can change it later. `--quality` overrides both.
    pub fn quality(self, quality: Quality) -> Self {
        self.singleton(Graphics::from(quality))
    }

    /// Whether frames wait for the monitor. They do by default.
    pub fn vsync(mut self, on: bool) -> Self {
        self.settings.vsync = on;
        self
    }

    /// Runs to the end, with the [`RunOptions`] of the command line.
    pub fn run(self) -> Result<()> {
        self.run_with(RunOptions::from_env())
    }

    /// Runs to the end. In a browser it returns at once, and the game goes on in the page.
    pub fn run_with(self, options: RunOptions) -> Result<()> {
        #[cfg(target_family = "wasm")]
        {
            crate::platform::web::run(self, options);
            Ok(())
        }
        #[cfg(not(target_family = "wasm"))]
        {
            let outcome = match self.launch(options) {
                Ok(Some(runner)) => runner.run(),
                ended => ended.map(drop),
            };
            outcome.inspect_err(|error| safi_host::console::alert(error))
        }
    }

    /// Opens the window, if there is to be one, and hands you the loop. While the runner lives,
    /// SIGINT, SIGTERM and SIGHUP end its run and not the process. Afterwards they end the process, even
    /// one that ignored SIGINT or SIGTERM before.
    ///
    /// Under `--live` your loop runs in other processes. In the first one, this call holds the window
    /// and then ends the process.
    pub fn start(self, options: RunOptions) -> Result<Runner> {
        self.launch(options)?
            .map_or_else(|| std::process::exit(0), Ok)
    }

    /// Gives no runner if this process has held the window for a live game, which is over.
    fn launch(self, options: RunOptions) -> Result<Option<Runner>> {
        crate::log::start();
        let signals = crate::signals::Signals::watch()?;
        let runner = match options.live && !options.schedule {
            #[cfg(all(feature = "editor", not(target_family = "wasm")))]
            true => crate::live::launch(self, options, &signals),
            #[cfg(not(all(feature = "editor", not(target_family = "wasm"))))]
            true => Err(Error::MissingFeature {
                what: "--live",
                feature: "editor",
            }),
            false => self.into_runner(options).map(Some),
        };
        let mut runner = runner.inspect_err(Error::show_on_page)?;
        if let Some(runner) = &mut runner {
            runner.game.signals = Some(signals);
        }
        Ok(runner)
    }

    /// Starts for a test or a batch job: in Play, at 60 frames a second, with no window, GPU or
    /// sound. It leaves the process's signals and logging alone, and unless it has been given a
    /// [`data_folder`](Self::data_folder), keeps saves and settings in a temporary one.
    pub fn headless(mut self) -> Result<Runner> {
        self.settings.mode.get_or_insert(Mode::Play);
        self.settings.data_folder.get_or_insert_default();
        self.into_runner(RunOptions {
            headless: true,
            ..RunOptions::default()
        })
    }

    pub(crate) fn into_runner(mut self, mut options: RunOptions) -> Result<Runner> {
        if let Some(error) = self.error {
            return Err(error);
        }
        if let Some(size) = self.settings.size {
            check_size(size).map_err(|why| Error::Usage(format!("the app's size: {why}")))?;
        }
        options.headless |= !options.watch.is_empty();
        if options.headless {
            options.size = options.size.or(self.settings.size);
        }
        options.max_fps = options.max_fps.or(self.settings.max_fps);
        options.check()?;
        if self.engine.game_id().is_empty() {
            let program = safi_host::program();
            match self.settings.title.trim() {
                "" | UNTITLED => self
                    .engine
                    .set_game_id(&program.file_stem().unwrap_or_default().to_string_lossy()),
                title => self.engine.set_game_id(title),
            }
        }
        if let Some(quality) = options.quality {
            (self.engine.world_mut()).set_singleton(QualityOverride(quality));
        }
        Runner::new(self.engine, self.settings, options)
    }
}

impl Default for App {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for App {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("App");
        fields
            .field("title", &self.settings.title)
            .finish_non_exhaustive()
    }
}
