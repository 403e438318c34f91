//! The components: what sounds, and who hears it.

use safi_core::AssetPath;
use safi_core::ecs::{Component, serialize_frame_timed};
use safi_core::glam::Affine3A;
use serde::{Deserialize, Serialize};

/// A clip and how to play it. On an entity it plays for as long as the entity lives and can be
/// changed as it plays; given to [`Audio`](crate::Audio) it plays once.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(path = "safi_audio::sound::Sound")]
#[serde(default)]
#[non_exhaustive]
pub struct Sound {
    /// A name given to [`Clips::insert`](crate::Clips::insert), or else the path of a WAV, MP3,
    /// FLAC or Ogg Vorbis file among the game's assets.
    pub clip: AssetPath,
    /// Multiplies the samples: 0 is silent and 1 is as recorded.
    #[serde(serialize_with = "serialize_frame_timed")]
    pub volume: f32,
    /// 2 is twice as fast and an octave higher. It counts up to [`Sound::MAX_SPEED`].
    pub speed: f32,
    /// Whether it starts again at the end.
    pub looping: bool,
    /// `false` holds it where it is.
    #[serde(serialize_with = "serialize_frame_timed")]
    pub playing: bool,
    /// Seconds of the clip played so far, counting on past its end. Write it to jump.
    #[serde(serialize_with = "serialize_frame_timed")]
    pub time: f64,
    /// The [`Mixer`](crate::Mixer) bus that it goes through.
    pub bus: String,
    /// Set if it comes from its entity's place in the world.
    pub spatial: Option<Spatial>,
    /// Whether it follows the wall clock and plays on in a pause, as a menu's sounds do.
    pub real_time: bool,
    /// A change of `volume` that is under way.
    #[serde(serialize_with = "serialize_frame_timed")]
    pub fade: Option<Fade>,
}

impl Default for Sound {
    fn default() -> Self {
        Self::new("")
    }
}

impl Sound {
    /// The highest `speed`.
    pub const MAX_SPEED: f32 = 16.0;

    /// The clip as recorded, once, on the bus `effects`.
    pub fn new(clip: impl Into<AssetPath>) -> Self {
        Self {
            clip: clip.into(),
            volume: 1.0,
            speed: 1.0,
            looping: false,
            playing: true,
            time: 0.0,
            bus: "effects".to_owned(),
            spatial: None,
            real_time: false,
            fade: None,
        }
    }

    /// The clip in a loop on the bus `music`.
    pub fn music(clip: impl Into<AssetPath>) -> Self {
        Self::new(clip).looping().with_bus("music")
    }

    /// Sets the volume.
    pub fn with_volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// Sets the speed, and with it the pitch.
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Makes it start again at the end.
    pub fn looping(self) -> Self {
        Self {
            looping: true,
            ..self
        }
    }

    /// Sends it through another bus.
    pub fn with_bus(self, bus: impl Into<String>) -> Self {
        Self {
            bus: bus.into(),
            ..self
        }
    }

    /// Makes it come from its entity's place: at full volume within `near` metres, and silent
    /// beyond `far`.
    pub fn spatial(self, near: f32, far: f32) -> Self {
        Self {
            spatial: Some(Spatial { near, far }),
            ..self
        }
    }

    /// Makes it ignore pauses and the time scale.
    pub fn real_time(self) -> Self {
        Self {
            real_time: true,
            ..self
        }
    }

    /// Plays it from the start.
    pub fn restart(&mut self) {
        self.time = 0.0;
        self.playing = true;
    }

    /// Moves the volume evenly to `volume`, over `seconds`.
    pub fn fade_to(&mut self, volume: f32, seconds: f32) {
        self.fade = Some(Fade { volume, seconds });
    }

    /// The speed that counts: a negative or NaN one holds the sound.
    pub(crate) fn rate(&self) -> f64 {
        if self.playing && self.speed > 0.0 {
            f64::from(self.speed.min(Self::MAX_SPEED))
        } else {
            0.0
        }
    }

    pub(crate) fn time_after(&self, seconds: f64) -> f64 {
        self.time + seconds * self.rate()
    }

    pub(crate) fn advance(&mut self, seconds: f64) {
        self.time = self.time_after(seconds);
        let seconds = seconds as f32;
        match &mut self.fade {
            Some(fade) if fade.seconds > seconds => {
                self.volume += (fade.volume - self.volume) * (seconds / fade.seconds);
                fade.seconds -= seconds;
            }
            Some(fade) => {
                self.volume = fade.volume;
                self.fade = None;
            }
            None => {}
        }
    }
}

impl From<&str> for Sound {
    fn from(clip: &str) -> Self {
        Self::new(clip)
    }
}

/// What is left of a [`Sound::fade_to`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Fade {
    /// The volume at the end.
    pub volume: f32,
    /// The time still to go.
    pub seconds: f32,
}

/// How a sound in the world weakens with distance: by half for each doubling beyond `near`, and
/// down to nothing over the last quarter of the way to `far`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Spatial {
    /// Metres within which it has its full volume.
    pub near: f32,
    /// Metres beyond which it is silent.
    pub far: f32,
}

impl Default for Spatial {
    fn default() -> Self {
        Self {
            near: 5.0,
            far: 100.0,
        }
    }
}

/// Marks the entity that hears spatial sounds, with its right ear towards its +X. With none, the
/// camera hears them.
#[derive(Component, Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[component(path = "safi_audio::sound::Listener")]
pub struct Listener;

/// The pose that hears when no entity is a [`Listener`]. An `App` keeps it at the camera.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(transient, path = "safi::DefaultListener")]
pub struct DefaultListener(pub Affine3A);
