//! Playing a model's clips.

use safi_core::ecs::Component;
use serde::{Deserialize, Serialize};

use crate::ModelData;
use crate::posing::{Moment, Sample};

/// Plays a clip of its entity's [`Model`](crate::Model). It runs on game time, so it freezes,
/// rewinds and replays with everything else.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(path = "safi_assets::components::player::AnimationPlayer")]
#[serde(default)]
#[non_exhaustive]
pub struct AnimationPlayer {
    /// The clip's name. Empty is the model's first clip.
    pub clip: String,
    /// 1 is as authored, 0 holds still, and less than 0 plays backwards from `time`.
    pub speed: f32,
    /// Whether it starts again at the end, or holds the last pose.
    pub looping: bool,
    /// Seconds into the clip.
    pub time: f32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    finished: bool,
    /// Clips on their way out, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fading: Vec<Fading>,
}

/// A clip that is giving way to the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Fading {
    clip: String,
    speed: f32,
    looping: bool,
    time: f32,
    elapsed: f32,
    duration: f32,
}

impl AnimationPlayer {
    /// Loops the clip of this name.
    pub fn new(clip: impl Into<String>) -> Self {
        Self {
            clip: clip.into(),
            speed: 1.0,
            looping: true,
            time: 0.0,
            finished: false,
            fading: Vec::new(),
        }
    }

    /// Plays it once and holds the last pose.
    #[must_use]
    pub fn once(self) -> Self {
        Self {
            looping: false,
            ..self
        }
    }

    /// Plays it at another speed.
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// Starts it `time` seconds in.
    #[must_use]
    pub fn starting_at(self, time: f32) -> Self {
        Self { time, ..self }
    }

    /// Cuts to the start of a clip, even if it is the one that is playing.
    pub fn play(&mut self, clip: &str) {
        self.fading.clear();
        self.start(clip);
    }

    /// Blends into the start of a clip over `seconds`. If it is already the clip, nothing happens,
    /// so this can be called every frame.
    pub fn cross_fade(&mut self, clip: &str, seconds: f32) {
        if self.clip == clip {
            return;
        }
        if !(seconds > 0.0 && seconds.is_finite()) {
            return self.play(clip);
        }
        if self.fading.len() >= Moment::MOST_CLIPS - 1 {
            self.fading.remove(0);
        }
        self.fading.push(Fading {
            clip: std::mem::take(&mut self.clip),
            speed: self.speed,
            looping: self.looping,
            time: self.time,
            elapsed: 0.0,
            duration: seconds,
        });
        self.start(clip);
    }

    /// Whether a clip that does not loop has reached its end.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    fn start(&mut self, clip: &str) {
        clip.clone_into(&mut self.clip);
        (self.time, self.finished) = (0.0, false);
    }

    /// Returns `false` if the model lacks the clip.
    pub(crate) fn advance(&mut self, model: &ModelData, seconds: f32) -> bool {
        let duration = |name: &str| Some(model.clips[clip_index(model, name)?].duration());
        for old in &mut self.fading {
            let duration = duration(&old.clip).unwrap_or(0.0);
            old.time = within(old.time + old.speed * seconds, duration, old.looping);
            old.elapsed += seconds;
        }
        // A fade that is complete hides every clip before it.
        if let Some(last) = self.fading.iter().rposition(|old| old.share() >= 1.0) {
            self.fading.drain(..=last);
        }
        let Some(duration) = duration(&self.clip) else {
            return self.clip.is_empty();
        };
        self.time = within(self.time + self.speed * seconds, duration, self.looping);
        let end = if self.speed < 0.0 { 0.0 } else { duration };
        self.finished = !self.looping && self.time == end;
        true
    }

    pub(crate) fn moment(&self, model: &ModelData) -> Moment {
        let skipped = self.fading.len().saturating_sub(Moment::MOST_CLIPS - 1);
        let (mut moment, mut share) = (Moment::default(), 1.0);
        let mut add = |name: &str, time, looping, share| {
            let clip = clip_index(model, name);
            let duration = clip.map_or(0.0, |clip| model.clips[clip].duration());
            let seconds = within(time, duration, looping);
            moment.push(Sample {
                clip,
                seconds,
                share,
            });
        };
        for old in &self.fading[skipped..] {
            add(&old.clip, old.time, old.looping, share);
            share = old.share();
        }
        add(&self.clip, self.time, self.looping, share);
        moment
    }
}

impl Fading {
    /// How much the next clip has taken over.
    fn share(&self) -> f32 {
        (self.elapsed / self.duration).min(1.0)
    }
}

impl Default for AnimationPlayer {
    /// Loops the model's first clip.
    fn default() -> Self {
        Self::new("")
    }
}

fn clip_index(model: &ModelData, name: &str) -> Option<usize> {
    match name {
        "" => (!model.clips.is_empty()).then_some(0),
        _ => model.find_clip(name),
    }
}

fn within(time: f32, duration: f32, looping: bool) -> f32 {
    match looping {
        _ if !time.is_finite() || duration <= 0.0 => 0.0,
        true => time.rem_euclid(duration),
        false => time.clamp(0.0, duration),
    }
}
