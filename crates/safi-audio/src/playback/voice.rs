//! One sound in kira's mixer.

use std::sync::Arc;
use std::time::Duration;

use kira::sound::PlaybackState;
use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle};
use kira::{Decibels, Panning, PlaybackRate, Tween};
use safi_core::glam::{Affine3A, Vec3};

use super::output::Output;
use crate::timing::Flow;
use crate::{Clip, Mixer, Sound};

/// Long enough that a change does not click.
fn smoothly() -> Tween {
    Tween {
        duration: Duration::from_millis(10),
        ..Tween::default()
    }
}

/// How a sound reaches the ears.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Levels {
    volume: Decibels,
    panning: Panning,
    rate: PlaybackRate,
}

impl Levels {
    /// `None` if it cannot be heard, and so needs no voice.
    pub(super) fn of(
        sound: &Sound,
        place: Option<Vec3>,
        flow: Flow,
        mixer: &Mixer,
        listener: &Affine3A,
    ) -> Option<Self> {
        let (mut gain, mut side) = (sound.volume * mixer.gain(&sound.bus), 0.0);
        if let (Some(spatial), Some(place)) = (sound.spatial, place) {
            let offset = place - Vec3::from(listener.translation);
            let (distance, near) = (offset.length(), spatial.near.max(0.01));
            let fading_over = ((spatial.far - near) / 4.0).max(0.001);
            gain *= near / distance.max(near)
                * ((spatial.far - distance) / fading_over).clamp(0.0, 1.0);
            // The far ear still hears a little, and a source at the head is in neither ear.
            let right = Vec3::from(listener.x_axis).normalize_or_zero();
            side = 0.9 * offset.dot(right) / distance.max(1.0);
        }
        let rate = (sound.rate() * flow.scale).min(Sound::MAX_SPEED.into());
        (gain > 0.001 && rate > 0.0).then(|| Self {
            volume: Decibels(20.0 * gain.min(100.0).log10()),
            panning: Panning(side),
            rate: PlaybackRate(rate),
        })
    }
}

/// Dropping it stops the sound.
pub(super) struct Voice {
    handle: StaticSoundHandle,
    clip: Clip,
    looping: bool,
    levels: Levels,
    /// How it stops.
    ending: Tween,
}

impl Voice {
    /// Starts at the sound's position; `None` if that is past the end.
    pub(super) fn start(
        output: &mut Output,
        clip: Clip,
        sound: &Sound,
        levels: Levels,
    ) -> Option<Self> {
        let position = if sound.looping {
            sound.time % clip.seconds()
        } else {
            sound.time
        };
        if !(0.0..clip.seconds()).contains(&position) {
            return None;
        }
        let mut data = StaticSoundData {
            sample_rate: clip.sample_rate,
            frames: Arc::clone(&clip.frames),
            settings: Default::default(),
            slice: None,
        }
        .start_position(position)
        .fade_in_tween((sound.time > 0.0).then(smoothly))
        .volume(levels.volume)
        .panning(levels.panning)
        .playback_rate(levels.rate);
        if sound.looping {
            data = data.loop_region(..);
        }
        Some(Self {
            handle: output.play(data)?,
            clip,
            looping: sound.looping,
            levels,
            ending: smoothly(),
        })
    }

    /// Stops a sound that should never have been heard, too slowly to draw attention.
    pub(super) fn fade_out(mut self) {
        self.ending.duration = Duration::from_millis(150);
    }

    pub(super) fn plays(&self, clip: &Clip, looping: bool) -> bool {
        Arc::ptr_eq(&self.clip.frames, &clip.frames) && self.looping == looping
    }

    pub(super) fn has_ended(&self) -> bool {
        self.handle.state() == PlaybackState::Stopped
    }

    pub(super) fn set(&mut self, levels: Levels) {
        if levels != self.levels {
            self.levels = levels;
            self.handle.set_volume(levels.volume, smoothly());
            self.handle.set_panning(levels.panning, smoothly());
            self.handle.set_playback_rate(levels.rate, smoothly());
        }
    }
}

impl Drop for Voice {
    fn drop(&mut self) {
        self.handle.stop(self.ending);
    }
}
