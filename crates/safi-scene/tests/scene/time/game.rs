//! A small game that uses every kind of state, and a rig that runs it on a timeline.

use std::path::Path;

use safi_core::ecs::{Checksum, Commands, Component, Entity, Local, Query};
use safi_core::glam::Vec3;
use safi_core::{
    Dt, Edit, Engine, EventReader, EventWriter, Frame, Input, Key, Mode, Name, Phase, Rng,
    Transform,
};
use safi_scene::{Recorder, RecordingStart, Replay, Seek, Timeline, TimelineError};
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Health {
    pub(super) points: i32,
}

#[derive(Component, Clone, Serialize, Deserialize)]
pub(super) struct Spark {
    velocity: Vec3,
    steps_left: i32,
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(super) struct Score {
    pub(super) total: u64,
    seconds: f32,
}

#[derive(Clone)]
struct Damage(i32);

fn set_up(mut commands: Commands) {
    commands.spawn((
        Name::new("Hero"),
        Transform::IDENTITY,
        Health { points: 100 },
    ));
}

fn walk(dt: Dt, input: Input, mut heroes: Query<(&mut Transform, &Health)>) {
    for (mut transform, _) in &mut heroes {
        let speed = f32::from(input.held(Key::W)) - f32::from(input.held(Key::S));
        transform.position.z -= speed * dt.seconds();
    }
}

fn emit(mut commands: Commands, rng: &mut Rng, mut steps: Local<u32>) {
    *steps += 1;
    if steps.is_multiple_of(3) {
        let spark = Spark {
            velocity: rng.direction(),
            steps_left: rng.int(5..30),
        };
        commands.spawn((Transform::IDENTITY, spark));
    }
}

/// The score depends on the order in which the query walks.
fn fly(
    mut commands: Commands,
    dt: Dt,
    score: &mut Score,
    mut sparks: Query<(Entity, &mut Transform, &mut Spark)>,
) {
    for (entity, mut transform, spark) in &mut sparks {
        transform.position += spark.velocity * dt.seconds();
        score.total = score.total.wrapping_mul(31).wrapping_add(entity.to_bits());
        spark.steps_left -= 1;
        if spark.steps_left <= 0 {
            commands.despawn(entity);
        }
    }
}

/// Runs in the game pipeline, so its event waits for the next frame's step.
fn attack(dt: Dt, input: Input, score: &mut Score, mut damage: EventWriter<Damage>) {
    score.seconds += dt.seconds();
    if input.pressed(Key::Space) {
        damage.send(Damage(10));
    }
}

fn suffer(mut damage: EventReader<Damage>, mut victims: Query<&mut Health>) {
    for Damage(points) in damage.read() {
        (&mut victims)
            .into_iter()
            .for_each(|health| health.points -= points);
    }
}

pub(super) fn game() -> Engine {
    let mut engine = Engine::new();
    engine.world_mut().set_singleton(Score::default());
    engine.add_system(Phase::Startup, set_up).unwrap();
    engine
        .add_system(Phase::FixedUpdate, (walk, emit, fly, suffer))
        .unwrap();
    engine.add_system(Phase::Game, attack).unwrap();
    engine
}

pub(super) fn idle() -> Frame {
    Frame::at_fps(60)
}

pub(super) fn edit(edit: Edit) -> Frame {
    idle().with_edit(edit)
}

pub(super) fn play() -> Frame {
    edit(Edit::SetMode(Mode::Play))
}

pub(super) struct Rig {
    pub(super) engine: Engine,
    pub(super) timeline: Timeline,
}

impl Rig {
    pub(super) fn new(engine: Engine) -> Self {
        Self {
            engine,
            timeline: Timeline::new(),
        }
    }

    pub(super) fn with_history(mut self, budget: usize) -> Self {
        self.timeline.keep_history(Some(budget)).unwrap();
        self
    }

    pub(super) fn recording(mut self, path: &Path, state: bool) -> Self {
        let start = RecordingStart::default();
        let recorder = match state {
            true => Recorder::create_with_state(path, &start),
            false => Recorder::create(path, &start),
        };
        self.timeline.record(recorder.unwrap()).unwrap();
        self
    }

    pub(super) fn replaying(mut self, replay: Replay) -> Self {
        self.timeline.replay(replay).unwrap();
        self
    }

    pub(super) fn try_tick(&mut self, frame: Frame) -> Result<Checksum, TimelineError> {
        self.timeline.tick(&mut self.engine, frame)?;
        Ok(self.engine.checksum())
    }

    #[track_caller]
    pub(super) fn tick(&mut self, frame: Frame) -> Checksum {
        self.try_tick(frame).unwrap()
    }

    /// The checksum after each of that many idle frames.
    #[track_caller]
    pub(super) fn run(&mut self, frames: usize) -> Vec<Checksum> {
        (0..frames).map(|_| self.tick(idle())).collect()
    }

    /// Starts a run. The checksum after frame `n` is at `n - 1`.
    #[track_caller]
    pub(super) fn play(&mut self, frames: usize) -> Vec<Checksum> {
        [vec![self.tick(play())], self.run(frames - 1)].concat()
    }

    /// The checksum after each frame of the replay.
    pub(super) fn play_back(&mut self) -> Result<Vec<Checksum>, TimelineError> {
        let mut sums = Vec::new();
        while self.timeline.replay_progress().is_some() && !self.timeline.replay_is_over() {
            sums.push(self.try_tick(idle())?);
        }
        Ok(sums)
    }

    #[track_caller]
    pub(super) fn seek(&mut self, seek: Seek) -> Checksum {
        self.timeline.seek(&mut self.engine, seek).unwrap();
        self.engine.checksum()
    }

    pub(super) fn hero(&self) -> Entity {
        let world = self.engine.world();
        world
            .entities()
            .find(|&entity| world.has::<Health>(entity))
            .unwrap()
    }

    pub(super) fn health(&self) -> i32 {
        self.engine
            .world()
            .get::<Health>(self.hero())
            .unwrap()
            .points
    }

    pub(super) fn position(&self) -> Vec3 {
        self.engine
            .world()
            .get::<Transform>(self.hero())
            .unwrap()
            .position
    }

    pub(super) fn set_health(&self, points: i32) -> Edit {
        Edit::SetField {
            owner: self.hero().into(),
            component: "Health".into(),
            pointer: "/points".into(),
            json: points.to_string(),
        }
    }
}

pub(super) fn with_history() -> Rig {
    Rig::new(game()).with_history(Timeline::DEFAULT_BUDGET)
}

pub(super) fn replay_of(path: &Path) -> Rig {
    Rig::new(game()).replaying(Replay::open(path).unwrap())
}

/// A path for a recording, in a folder that lasts as long as the first value.
pub(super) fn scratch() -> (tempfile::TempDir, std::path::PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.rec");
    (folder, path)
}
