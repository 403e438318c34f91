//! Moves sounds on in the simulation, after the frame has been heard, so that a sound is always
//! heard from its very first sample.

use safi_core::ecs::{Component, World};
use safi_core::{Clock, Dt, EditorState, Mode, Time};

use crate::Sound;
use crate::shots::Shots;

/// The game time of this frame, if the game pipeline has run. It is empty between frames.
#[derive(Component, Default)]
#[component(transient, path = "safi::Passing")]
pub(crate) struct Passing(Option<f32>);

pub(crate) fn note_game_time(dt: Dt, passing: &mut Passing) {
    passing.0 = Some(dt.seconds());
}

/// How time passes for one sound.
#[derive(Clone, Copy)]
pub(crate) struct Flow {
    pub(crate) seconds: f64,
    /// Its seconds for each second of the wall clock.
    #[cfg_attr(not(feature = "playback"), expect(dead_code))]
    pub(crate) scale: f64,
}

/// How time passes in this frame.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    game: Option<Flow>,
    real: Flow,
    editing: bool,
}

impl Pace {
    pub(crate) fn take(world: &mut World) -> Self {
        let passed = world
            .singleton_mut::<Passing>()
            .and_then(|passing| passing.0.take());
        let real = world.singleton::<Time>().map_or(0.0, |time| time.delta);
        Self::new(world, passed, real)
    }

    /// `passed` is the game time, if the game has played.
    pub(crate) fn new(world: &World, passed: Option<f32>, real: f32) -> Self {
        let scale = world.singleton::<Clock>().map_or(1.0, Clock::scale);
        Self {
            game: passed.map(|seconds| Flow {
                seconds: seconds.into(),
                scale,
            }),
            real: Flow {
                seconds: real.into(),
                scale: 1.0,
            },
            editing: world
                .singleton::<EditorState>()
                .is_none_or(|state| state.mode() == Mode::Edit),
        }
    }

    pub(crate) fn game_seconds(self) -> f64 {
        self.game.map_or(0.0, |flow| flow.seconds)
    }

    /// `None` while the sound is held.
    pub(crate) fn of_shot(self, sound: &Sound) -> Option<Flow> {
        if sound.real_time {
            Some(self.real)
        } else {
            self.game
        }
    }

    /// In Edit a component is the authored scene, which playing would change.
    pub(crate) fn of_component(self, sound: &Sound) -> Option<Flow> {
        self.of_shot(sound)
            .filter(|_| self.game.is_some() || !self.editing)
    }
}

pub(crate) fn advance(world: &mut World, pace: Pace) {
    if let Some(shots) = world.singleton_mut::<Shots>() {
        shots.advance(pace);
    }
    if pace.editing && pace.game.is_none() {
        return;
    }
    for sound in world.query::<&mut Sound>() {
        if let Some(flow) = pace.of_component(sound) {
            sound.advance(flow.seconds);
        }
    }
}
