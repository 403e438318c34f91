//! The clips that one state plays.

use safi_core::glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Amount;

/// The clips of a state. They share one cycle, whose length is their weighted mean, so feet keep in step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Motion {
    /// None, so that the layers below show.
    Nothing,
    /// One, by its name.
    Clip(String),
    /// The two on either side of a parameter's value.
    Blend {
        /// The parameter.
        by: String,
        /// Each at its value, in rising order.
        clips: Vec<(f32, String)>,
    },
    /// Those round a point.
    Blend2d {
        /// The parameters that give its X and Y.
        by: [String; 2],
        /// Each at a point of its own.
        clips: Vec<(Vec2, String)>,
    },
    /// Any number, in proportion to their weights.
    Mix(Vec<(Amount, String)>),
}

impl From<&str> for Motion {
    fn from(clip: &str) -> Self {
        Self::Clip(clip.into())
    }
}

fn owned<'a, A: Into<B>, B>(clips: impl IntoIterator<Item = (A, &'a str)>) -> Vec<(B, String)> {
    clips
        .into_iter()
        .map(|(key, clip)| (key.into(), clip.into()))
        .collect()
}

impl Motion {
    /// A [`Blend`](Self::Blend).
    pub fn blend<'a>(by: &str, clips: impl IntoIterator<Item = (f32, &'a str)>) -> Self {
        Self::Blend {
            by: by.into(),
            clips: owned(clips),
        }
    }

    /// A [`Blend2d`](Self::Blend2d).
    pub fn blend_2d<'a>(by: [&str; 2], clips: impl IntoIterator<Item = (Vec2, &'a str)>) -> Self {
        Self::Blend2d {
            by: by.map(String::from),
            clips: owned(clips),
        }
    }

    /// A [`Mix`](Self::Mix).
    pub fn mix<'a>(clips: impl IntoIterator<Item = (impl Into<Amount>, &'a str)>) -> Self {
        Self::Mix(owned(clips))
    }

    pub(crate) fn clips(&self) -> Vec<&str> {
        fn names<T>(clips: &[(T, String)]) -> Vec<&str> {
            clips.iter().map(|one| one.1.as_str()).collect()
        }
        match self {
            Self::Nothing => Vec::new(),
            Self::Clip(clip) => vec![clip],
            Self::Blend { clips, .. } => names(clips),
            Self::Blend2d { clips, .. } => names(clips),
            Self::Mix(clips) => names(clips),
        }
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        /// A 2D blend compares each clip with every other.
        const MOST_POINTS: usize = 64;
        match self {
            Self::Blend { clips, .. }
                if !clips.is_sorted_by(|a, b| a.0 < b.0)
                    || clips.iter().any(|one| !one.0.is_finite()) =>
            {
                Err("a blend's values must be finite, and rise")
            }
            Self::Blend2d { clips, .. } if clips.len() > MOST_POINTS => {
                Err("a 2D blend takes up to 64 clips")
            }
            Self::Blend2d { clips, .. } => {
                let is_own = |at: Vec2| {
                    at.is_finite() && clips.iter().filter(|one| one.0 == at).count() == 1
                };
                let is_sound = clips.iter().all(|one| is_own(one.0));
                is_sound
                    .then_some(())
                    .ok_or("a blend's points must be finite, and differ")
            }
            _ => Ok(()),
        }
    }
}
