//! Where the mix goes: to the sound device, or into memory.

use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};

use kira::backend::{Backend, Renderer};
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, DefaultBackend};
use safi_core::ecs::World;
use safi_host::time::Instant;

use super::Player;
use super::connection::{Connection, Device};

/// How many sounds are mixed at once, those that are fading out included.
const VOICES: usize = 256;

pub(super) enum Output {
    Device(Connection<Box<AudioManager>>),
    Memory(Box<AudioManager<Memory>>),
}

impl Device for Box<AudioManager> {
    fn open() -> Result<Self, String> {
        #[cfg(target_os = "linux")]
        let _complaints = alsa::Output::local_error_handler();
        let manager = AudioManager::<DefaultBackend>::new(settings(Default::default()));
        manager.map(Box::new).map_err(|error| error.to_string())
    }

    /// kira moves to another device by itself, but gives up for good if there is none.
    /// A browser keeps its own device open.
    #[cfg(target_family = "wasm")]
    fn has_played(&mut self) -> bool {
        true
    }

    #[cfg(not(target_family = "wasm"))]
    fn has_played(&mut self) -> bool {
        std::iter::from_fn(|| self.backend_mut().pop_cpu_usage())
            .take(1000)
            .count()
            > 0
    }
}

impl Output {
    /// Whether anything can be heard.
    pub(super) fn open(&mut self) -> bool {
        match self {
            Self::Device(connection) => connection.update(Instant::now()),
            Self::Memory(_) => true,
        }
    }

    /// `None` when every voice is taken.
    pub(super) fn play(&mut self, sound: StaticSoundData) -> Option<StaticSoundHandle> {
        match self {
            Self::Device(connection) => connection.device()?.play(sound).ok(),
            Self::Memory(manager) => manager.play(sound).ok(),
        }
    }
}

fn settings<B: Backend>(backend_settings: B::Settings) -> AudioManagerSettings<B> {
    AudioManagerSettings {
        capacities: Default::default(),
        main_track_builder: MainTrackBuilder::new().sound_capacity(VOICES),
        internal_buffer_size: 128,
        backend_settings,
    }
}

/// Sends this world's sounds to the default device. If there is none, the first sound gives one
/// warning, and the game is silent until one is plugged in.
pub fn open_speakers(world: &mut World) {
    Player::attach(world, Output::Device(Connection::Unopened));
}

/// Mixes a world's sounds into memory instead of playing them, for tests and for rendering a
/// soundtrack. A frame waits for its files, so the samples are the same every time.
pub struct Capture(Arc<Mutex<Option<Renderer>>>);

impl Capture {
    /// Pairs of samples a second.
    pub const SAMPLE_RATE: u32 = 48_000;

    /// Takes the place of the world's speakers.
    pub fn new(world: &mut World) -> Self {
        let renderer = Arc::default();
        let Ok(manager) = AudioManager::<Memory>::new(settings(Arc::clone(&renderer)));
        Player::attach(world, Output::Memory(Box::new(manager)));
        Self(renderer)
    }

    /// The next `seconds` of left and right samples. Call it after each tick with that tick's length.
    pub fn mix(&mut self, seconds: f64) -> Vec<[f32; 2]> {
        let mut pairs = vec![[0.0; 2]; (seconds * f64::from(Self::SAMPLE_RATE)).round() as usize];
        if let Some(renderer) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            renderer.on_start_processing();
            renderer.process(pairs.as_flattened_mut(), 2);
        }
        pairs
    }
}

pub(super) struct Memory(Arc<Mutex<Option<Renderer>>>);

impl Backend for Memory {
    type Settings = Arc<Mutex<Option<Renderer>>>;
    type Error = Infallible;

    fn setup(renderer: Self::Settings, _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(renderer), Capture::SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(renderer);
        Ok(())
    }
}
