//! Makes the world's sounds heard. It reads the simulation and never writes it.
//!
//! A voice runs on the device's clock for as long as its sound moves on as expected. A sound that
//! is held or inaudible has no voice, and one that has jumped gets a new voice at its new position:
//! that one rule covers pausing, seeking, Stop and edits.

mod decode;
mod loader;
mod output;
mod voice;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::mem;
use std::rc::Rc;

use safi_core::ecs::{Entity, With, World};
use safi_core::glam::{Affine3A, Vec3};
use safi_core::{AssetRoot, GlobalTransform, Presentation};

pub use self::output::{Capture, open_speakers};

use self::loader::Loader;
use self::output::Output;
use self::voice::{Levels, Voice};
use crate::shots::{Shot, Shots};
use crate::timing::{Flow, Pace};
use crate::{Clips, DefaultListener, Listener, Mixer, Sound};

/// The most one-shots followed at once. The oldest make room.
const MAX_SHOTS: usize = 192;

struct Player {
    output: Output,
    loader: Loader,
    components: BTreeMap<u64, Followed>,
    shots: Vec<(Shot, Option<Voice>)>,
    /// What [`Shots`] will hold next if time goes straight on: its seconds, and at least this count.
    expected: Option<(f64, u64)>,
}

/// The voice of an entity's sound.
struct Followed {
    voice: Option<Voice>,
    next_time: f64,
    alive: bool,
}

/// What every sound of one frame is played with.
struct Stage<'a> {
    output: &'a mut Output,
    loader: &'a mut Loader,
    clips: &'a mut Clips,
    mixer: &'a Mixer,
    listener: Affine3A,
}

impl Stage<'_> {
    fn update(
        &mut self,
        voice: &mut Option<Voice>,
        sound: &Sound,
        place: Option<Vec3>,
        flow: Option<Flow>,
    ) {
        let old = voice.take();
        let clip = self.loader.find(self.clips, &sound.clip);
        let levels =
            flow.and_then(|flow| Levels::of(sound, place, flow, self.mixer, &self.listener));
        let (Some(clip), Some(levels)) = (clip, levels) else {
            return;
        };
        *voice = match old.filter(|old| old.plays(&clip, sound.looping)) {
            Some(mut voice) => {
                voice.set(levels);
                Some(voice)
            }
            None => Voice::start(self.output, clip, sound, levels),
        };
    }

    /// Whether a one-shot has anything left to play.
    fn lasts(&self, sound: &Sound, voice: Option<&Voice>) -> bool {
        match (voice, self.clips.ready.get(&sound.clip)) {
            (Some(voice), _) => !voice.has_ended(),
            (None, Some(clip)) => sound.time < clip.seconds(),
            (None, None) => self.loader.is_loading(&sound.clip),
        }
    }
}

pub(crate) fn present(world: &mut World, pace: Pace) {
    let Some(player) = world.service::<RefCell<Player>>() else {
        return;
    };
    let mut player = player.borrow_mut();
    if world
        .singleton::<Presentation>()
        .is_some_and(|presentation| !presentation.on)
    {
        return player.fall_silent();
    }
    let Some(mut clips) = world.singleton_mut::<Clips>().map(mem::take) else {
        return;
    };
    player.play(world, &mut clips, pace);
    world.set_singleton(clips);
}

/// Stops every voice until the next tick. It is for a host that stops ticking, as the editor does
/// while the user looks at the past.
#[doc(hidden)]
pub fn silence(world: &World) {
    if let Some(player) = world.service::<RefCell<Player>>() {
        player.borrow_mut().fall_silent();
    }
}

impl Player {
    fn attach(world: &mut World, output: Output, load_in_background: bool) {
        world.set_service(Rc::new(RefCell::new(Self {
            output,
            loader: Loader::new(load_in_background),
            components: BTreeMap::new(),
            shots: Vec::new(),
            expected: None,
        })));
    }

    fn fall_silent(&mut self) {
        self.components.clear();
        self.shots.clear();
        self.expected = None;
    }

    fn play(&mut self, world: &World, clips: &mut Clips, pace: Pace) {
        let (Some(shots), Some(mixer)) = (world.singleton::<Shots>(), world.singleton()) else {
            return self.fall_silent();
        };
        let sounds = world.read::<(Entity, &Sound, Option<&GlobalTransform>)>();
        let has_sounds = shots.started > 0
            || !sounds.is_empty()
            || !clips.ready.is_empty()
            || !clips.wanted.is_empty();
        if !has_sounds || !self.output.open() {
            return self.fall_silent();
        }
        self.loader.poll(clips, AssetRoot::of(world));
        self.adopt(shots, pace);

        let mut stage = Stage {
            output: &mut self.output,
            loader: &mut self.loader,
            clips,
            mixer,
            listener: listener(world),
        };
        for (entity, sound, pose) in &sounds {
            let followed = self.components.entry(entity.to_bits()).or_insert(Followed {
                voice: None,
                next_time: sound.time,
                alive: true,
            });
            if followed.next_time != sound.time {
                followed.voice = None;
            }
            let flow = pace.of_component(sound);
            let place = pose
                .or_else(|| GlobalTransform::nearest(world, entity))
                .map(GlobalTransform::position);
            stage.update(&mut followed.voice, sound, place, flow);
            followed.next_time = sound.time_after(flow.map_or(0.0, |flow| flow.seconds));
            followed.alive = true;
        }
        self.components
            .retain(|_, followed| mem::take(&mut followed.alive));

        self.shots.retain_mut(|(shot, voice)| {
            let flow = pace.of_shot(&shot.sound);
            stage.update(voice, &shot.sound, shot.place, flow);
            if let Some(flow) = flow {
                shot.sound.advance(flow.seconds);
            }
            stage.lasts(&shot.sound, voice.as_ref())
        });
    }

    /// Takes on the new one-shots; after a jump in time, all that the simulation remembers.
    fn adopt(&mut self, shots: &Shots, pace: Pace) {
        let first_new = match self.expected {
            Some((seconds, started)) if seconds == shots.seconds && started <= shots.started => {
                started
            }
            _ => {
                self.shots.clear();
                0
            }
        };
        let new = shots.recent.iter().filter(|shot| shot.number >= first_new);
        self.shots.extend(new.map(|shot| (shot.clone(), None)));
        self.shots
            .drain(..self.shots.len().saturating_sub(MAX_SHOTS));
        self.expected = Some((shots.seconds + pace.game_seconds(), shots.started));
    }
}

fn listener(world: &World) -> Affine3A {
    let marked = world.read_filtered::<Entity, With<Listener>>();
    let pose = (marked.iter()).find_map(|entity| GlobalTransform::nearest(world, entity));
    pose.map(GlobalTransform::affine)
        .or_else(|| {
            world
                .singleton::<DefaultListener>()
                .map(|listener| listener.0)
        })
        .unwrap_or_default()
}
