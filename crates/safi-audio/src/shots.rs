//! Sounds that are started and forgotten.

use std::collections::VecDeque;

use safi_core::ecs::{self, Component, SystemParam, World, source};
use safi_core::glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::Sound;
use crate::timing::Pace;

/// The simulation knows no clip's length, so it remembers the latest one-shots for a while. These
/// limits say how many one frame can start and which a seek can resume; a longer one plays to its end.
const REMEMBERED: usize = 64;
const REMEMBERED_SECONDS: f64 = 10.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Shot {
    pub(crate) number: u64,
    pub(crate) sound: Sound,
    pub(crate) place: Option<Vec3>,
    pub(crate) age: f64,
}

/// The latest one-shots.
#[derive(Component, Clone, Debug, Default, Serialize, Deserialize)]
#[component(internal, path = "safi::OneShots")]
pub struct Shots {
    #[serde(serialize_with = "ecs::serialize_frame_timed")]
    pub(crate) recent: VecDeque<Shot>,
    pub(crate) started: u64,
    /// Game time so far. A value that the speakers do not expect tells them that time has jumped.
    #[serde(serialize_with = "ecs::serialize_frame_timed")]
    pub(crate) seconds: f64,
}

impl Shots {
    pub(crate) fn advance(&mut self, pace: Pace) {
        self.seconds += pace.game_seconds();
        self.recent.retain_mut(|shot| {
            if let Some(flow) = pace.of_shot(&shot.sound) {
                shot.sound.advance(flow.seconds);
                shot.age += flow.seconds;
            }
            shot.age < REMEMBERED_SECONDS
        });
    }
}

/// A system parameter that plays sounds once. To loop, change or stop a sound, put a [`Sound`] on
/// an entity instead.
pub struct Audio<'w>(&'w mut Shots);

impl<'w> Audio<'w> {
    /// The same for code that holds the world.
    pub fn of(world: &'w mut World) -> Self {
        Self(world.init_singleton())
    }

    /// Plays a [`Sound`], or a clip by name, in both ears alike. Outside Play it waits for Play,
    /// unless it is [`real_time`](Sound::real_time).
    pub fn play(&mut self, sound: impl Into<Sound>) {
        self.start(sound.into(), None);
    }

    /// Plays it from a place in the world.
    pub fn play_at(&mut self, sound: impl Into<Sound>, place: Vec3) {
        let mut sound = sound.into();
        sound.spatial.get_or_insert_default();
        self.start(sound, Some(place));
    }

    /// The latest one-shots, oldest first: up to 64, from the last ten seconds. A test can check
    /// these without mixing anything.
    pub fn recent(&self) -> impl Iterator<Item = &Sound> {
        self.0.recent.iter().map(|shot| &shot.sound)
    }

    fn start(&mut self, mut sound: Sound, place: Option<Vec3>) {
        // Nothing could ever stop, or start, such a sound.
        sound.looping = false;
        if sound.rate() == 0.0 {
            return;
        }
        let shots = &mut *self.0;
        if shots.recent.len() == REMEMBERED {
            shots.recent.pop_front();
        }
        shots.recent.push_back(Shot {
            number: shots.started,
            sound,
            place,
            age: 0.0,
        });
        shots.started += 1;
    }
}

impl SystemParam for Audio<'_> {
    type Source = source::Write<Shots>;
    type Setup = ();
    type Item<'w> = Audio<'w>;

    fn set_up(world: &mut World) -> Result<(), ecs::Error> {
        world.init_singleton::<Shots>();
        Ok(())
    }

    fn build<'w>(shots: <Self::Source as source::Source>::Item<'w>, (): &'w ()) -> Audio<'w> {
        Audio(shots)
    }
}
