//! Makes the world's sounds heard. It reads the simulation and never writes it.
//!
//! A voice runs on the device's clock for as long as its sound moves on as expected. A sound that
//! is held or inaudible has no voice, and one that has jumped gets a new voice at its new position:
//! that one rule covers pausing, seeking, Stop and edits.

mod connection;
mod decode;
mod loader;
mod online;
mod output;
mod voice;
mod wav;

use std::collections::BTreeMap;
use std::mem;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::Poll;

use safi_core::ecs::{BoxError, Component, Entity, With, World};
use safi_core::glam::{Affine3A, Vec3};
use safi_core::online::Pass;
use safi_core::{
    AssetPath, EditorState, GlobalTransform, LoopContext, LoopHook, Mode, Presentation, Rewind,
};

pub use self::output::{Capture, open_speakers};

use self::loader::Loader;
use self::output::Output;
use self::voice::{Levels, Voice};
use crate::shots::{Shot, Shots};
use crate::timing::{Flow, Pace};
use crate::{Clips, DefaultListener, Listener, Mixer, Sound};

/// The most one-shots followed at once. The oldest make room.
const MAX_SHOTS: usize = 192;

/// The world's player. The lock is only there because kira's types are not `Sync`.
#[derive(Component)]
#[component(transient, path = "safi::Speakers")]
struct Speakers(Mutex<Player>);

fn player(world: &World) -> Option<MutexGuard<'_, Player>> {
    let player = world.singleton::<Speakers>()?.0.lock();
    Some(player.unwrap_or_else(PoisonError::into_inner))
}

struct Player {
    output: Output,
    waits_for_files: bool,
    components: BTreeMap<u64, Followed>,
    shots: Vec<(Shot, Option<Voice>)>,
    /// What [`Shots`] will hold next if time goes straight on: its seconds, and at least this count.
    expected: Option<(f64, u64)>,
    /// Online, the one-shots that have been started.
    heard: online::Heard,
}

/// The voice of an entity's sound.
struct Followed {
    clip: AssetPath,
    voice: Option<Voice>,
    next_time: f64,
    alive: bool,
}

/// What every sound of one frame is played with.
struct Mixdown<'a> {
    output: &'a mut Output,
    loader: Loader<'a>,
    mixer: &'a Mixer,
    listener: Affine3A,
}

impl Mixdown<'_> {
    fn update(
        &mut self,
        voice: &mut Option<Voice>,
        sound: &Sound,
        place: Option<Vec3>,
        flow: Option<Flow>,
    ) {
        let old = voice.take();
        let clip = self.loader.find(&sound.clip);
        let levels =
            flow.and_then(|flow| Levels::of(sound, place, flow, self.mixer, &self.listener));
        let (Poll::Ready(Some(clip)), Some(levels)) = (clip, levels) else {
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
    fn lasts(&mut self, sound: &Sound, voice: Option<&Voice>) -> bool {
        match (voice, self.loader.find(&sound.clip)) {
            (Some(voice), _) => !voice.has_ended(),
            (None, Poll::Ready(clip)) => clip.is_some_and(|clip| sound.time < clip.seconds()),
            (None, Poll::Pending) => true,
        }
    }
}

pub(crate) fn present(world: &mut World, pace: Pace) {
    // An online game's steps may run many times, so it is heard with each picture instead.
    if !Pass::of(world).is_online {
        play(world, pace);
    }
}

fn play(world: &mut World, pace: Pace) {
    if world.singleton::<Speakers>().is_none() {
        return;
    }
    match world.singleton::<Presentation>() {
        Some(presentation) if presentation.is_rehearsal => return,
        Some(presentation) if !presentation.on => return silence(world),
        _ => {}
    }
    // A rewind in every step would start each voice anew in every frame, which buzzes.
    let is_playing = world
        .singleton::<EditorState>()
        .is_some_and(|state| state.mode() == Mode::Play);
    if is_playing && world.singleton().is_some_and(Rewind::has_just_happened) {
        return silence(world);
    }
    let Some(mut clips) = world.singleton_mut::<Clips>().map(mem::take) else {
        return;
    };
    if let Some(mut player) = player(world) {
        player.play(world, &mut clips, pace);
    }
    world.set_singleton(clips);
}

/// Opens the speakers of a run that has a window, and stops them while time stands still.
pub(crate) struct SpeakerHook;

impl LoopHook for SpeakerHook {
    fn start(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
        if context.host.has_window {
            open_speakers(context.engine.world_mut());
        }
        Ok(())
    }

    fn after_tick(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
        if context.host.has_window && context.host.is_still {
            silence(context.engine.world());
        }
        if context.host.is_online {
            let (seconds, engine) = (context.frame.dt.as_secs_f32(), &mut *context.engine);
            let passed =
                (engine.mode() == Mode::Play).then_some(seconds * engine.clock().scale() as f32);
            let pace = Pace::new(engine.world(), passed, seconds);
            play(engine.world_mut(), pace);
        }
        Ok(())
    }
}

/// Stops every voice until the next frame.
fn silence(world: &World) {
    if let Some(mut player) = player(world) {
        player.fall_silent();
    }
}

impl Player {
    fn attach(world: &mut World, output: Output) {
        world.set_singleton(Speakers(Mutex::new(Self {
            waits_for_files: matches!(output, Output::Memory(_)),
            output,
            components: BTreeMap::new(),
            shots: Vec::new(),
            expected: None,
            heard: Default::default(),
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
            || !clips.removed.is_empty()
            || !clips.wanted.is_empty();
        if !has_sounds || !self.output.open() {
            return self.fall_silent();
        }
        let pass = Pass::of(world);
        if pass.is_online {
            self.expected = None;
            self.heard.follow(shots, pass, &mut self.shots);
            if pass.corrected.is_some() {
                online::rematch(world, &mut self.components);
            }
        } else {
            self.heard = Default::default();
            self.adopt(shots, pace);
        }
        self.shots
            .drain(..self.shots.len().saturating_sub(MAX_SHOTS));

        let mut mixdown = Mixdown {
            output: &mut self.output,
            loader: Loader::new(world, clips, self.waits_for_files),
            mixer,
            listener: listener(world),
        };
        for (entity, sound, pose) in &sounds {
            let followed = self
                .components
                .entry(entity.to_bits())
                .or_insert_with(|| Followed {
                    clip: sound.clip.clone(),
                    voice: None,
                    next_time: sound.time,
                    alive: true,
                });
            let flow = pace.of_component(sound);
            let has_jumped = match pass.is_online {
                true => online::has_jumped(followed.next_time, sound, flow, pass),
                false => followed.next_time != sound.time,
            };
            if has_jumped {
                followed.voice = None;
            }
            let place = pose
                .or_else(|| GlobalTransform::nearest(world, entity))
                .map(GlobalTransform::position);
            let is_starting = pass.is_online && followed.voice.is_none();
            let rewound = is_starting.then(|| online::from_its_start(sound)).flatten();
            mixdown.update(
                &mut followed.voice,
                rewound.as_ref().unwrap_or(sound),
                place,
                flow,
            );
            let expected = flow.filter(|_| !pass.is_online);
            followed.next_time = sound.time_after(expected.map_or(0.0, |flow| flow.seconds));
            followed.clip.clone_from(&sound.clip);
            followed.alive = true;
        }
        self.components
            .retain(|_, followed| mem::take(&mut followed.alive));

        self.shots.retain_mut(|(shot, voice)| {
            let flow = pace.of_shot(&shot.sound);
            mixdown.update(voice, &shot.sound, shot.place, flow);
            if let Some(flow) = flow {
                shot.sound.advance(flow.seconds);
            }
            mixdown.lasts(&shot.sound, voice.as_ref())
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
