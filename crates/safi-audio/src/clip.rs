//! Samples in memory.

use std::fmt;
use std::sync::Arc;

#[cfg(feature = "playback")]
pub(crate) use kira::Frame as Stereo;

#[cfg(not(feature = "playback"))]
#[derive(Clone, Copy)]
pub(crate) struct Stereo {
    left: f32,
    right: f32,
}

/// A piece of stereo sound. Clones share the samples.
#[derive(Clone)]
pub struct Clip {
    pub(crate) sample_rate: u32,
    pub(crate) frames: Arc<[Stereo]>,
}

impl Clip {
    /// The most samples a channel can have: 1 GiB in all, or 46 minutes at 48 kHz.
    pub const MAX_SAMPLES: usize = 1 << 27;

    /// Synthesizes a clip at 48 kHz. `wave` gets the time in seconds and gives a sample from -1 to 1.
    ///
    /// ```
    /// use std::f32::consts::TAU;
    /// let ping = safi_audio::Clip::from_fn(0.5, |t| (TAU * 880.0 * t).sin() * (-12.0 * t).exp());
    /// assert_eq!(ping.seconds(), 0.5);
    /// ```
    pub fn from_fn(seconds: f32, mut wave: impl FnMut(f32) -> f32) -> Self {
        let sample_rate = 48_000;
        let count = ((seconds * sample_rate as f32).round() as usize).min(Self::MAX_SAMPLES);
        let frames = (0..count).map(|nth| stereo([wave(nth as f32 / sample_rate as f32); 2]));
        Self {
            sample_rate,
            frames: frames.collect(),
        }
    }

    /// A clip of left and right samples, `sample_rate` pairs a second.
    pub fn from_samples(
        sample_rate: u32,
        samples: impl IntoIterator<Item = [f32; 2]>,
    ) -> Result<Self, SoundError> {
        if !(1..=768_000).contains(&sample_rate) {
            return Err(SoundError::SampleRate(sample_rate));
        }
        let frames: Arc<[_]> = samples
            .into_iter()
            .take(Self::MAX_SAMPLES + 1)
            .map(stereo)
            .collect();
        if frames.len() > Self::MAX_SAMPLES {
            return Err(SoundError::TooLong);
        }
        Ok(Self {
            sample_rate,
            frames,
        })
    }

    /// How long it lasts.
    pub fn seconds(&self) -> f64 {
        self.frames.len() as f64 / f64::from(self.sample_rate)
    }

    /// Pairs of samples a second.
    pub fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    /// The left and right samples.
    pub fn samples(&self) -> impl ExactSizeIterator<Item = [f32; 2]> {
        self.frames.iter().map(|frame| [frame.left, frame.right])
    }
}

/// One NaN would silence the whole mix.
fn stereo(pair: [f32; 2]) -> Stereo {
    let [left, right] = pair.map(|sample| if sample.is_finite() { sample } else { 0.0 });
    Stereo { left, right }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Clip({:.3} s at {} Hz)",
            self.seconds(),
            self.sample_rate
        )
    }
}

/// Why there is no clip.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SoundError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The data is in another format.
    #[error("not a WAV, MP3, FLAC or Ogg Vorbis file; convert it to one of those")]
    Format,
    /// The file is of a known kind, but what it holds is not.
    #[error(
        "its encoding, such as Opus or GSM, is not read; convert it to a PCM WAV, or to an MP3, FLAC or Ogg Vorbis file"
    )]
    Codec,
    /// The data breaks its format's rules.
    #[error("the sound is damaged: {0}")]
    Damaged(String),
    /// It is neither mono nor stereo.
    #[error("it has {0} channels; convert it to mono or stereo")]
    Channels(usize),
    /// The sample rate is zero or above 768 kHz.
    #[error("a sample rate of {0} Hz is not between 1 and 768,000")]
    SampleRate(u32),
    /// It has more than [`Clip::MAX_SAMPLES`].
    #[error("it is over the limit of 1 GiB when decoded (46 minutes at 48 kHz)")]
    TooLong,
    /// One of the above, in a file.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: std::path::PathBuf,
        /// What is wrong with it.
        cause: Box<SoundError>,
    },
}
