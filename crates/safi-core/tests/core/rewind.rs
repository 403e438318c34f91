use proptest::prelude::*;
use safi_core::ecs::{Checksum, Commands, Component, Entity, Local, Query, Threads};
use safi_core::{
    Clock, Dt, Edit, Engine, EventReader, EventWriter, Frame, Input, IntoSystems, Key, Mode, Phase,
    Rng, Transform,
};
use serde::{Deserialize, Serialize};

use crate::support::*;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Score(u64);

fn churn(
    rng: &mut Rng,
    input: Input,
    all: Query<(Entity, &Transform)>,
    mut commands: Commands,
    mut events: EventWriter<u64>,
) {
    let entities: Vec<Entity> = all.iter().map(|(entity, _)| entity).collect();
    let spawned = commands
        .spawn(Transform::at(rng.f32(), input.presses(Key::W) as f32, 0.0))
        .id();
    match (rng.int(0..4), rng.choose(&entities)) {
        (0, Some(&victim)) => commands.despawn(victim),
        (1, Some(&parent)) => _ = commands.entity(spawned).set_parent(parent),
        (2, _) => _ = commands.entity(spawned).insert(Score(1)),
        _ => events.send(spawned.to_bits()),
    }
}

fn drift(dt: Dt, mut movers: Query<&mut Transform>) {
    movers
        .in_batches_of(4)
        .par_each(|mut transform| transform.rotate_y(dt.seconds()));
}

fn tally(score: &mut Score, mut events: EventReader<u64>, mut runs: Local<u64>) {
    *runs += 1;
    score.0 = events.read().fold(score.0 ^ *runs, |sum, event| {
        sum.wrapping_mul(31).wrapping_add(*event)
    });
}

fn game() -> Engine {
    let mut engine = Engine::new();
    engine.world_mut().init_singleton::<Score>();
    engine
        .add_system(Phase::Startup, |mut commands: Commands| {
            commands.spawn_batch([Transform::IDENTITY; 5])
        })
        .unwrap();
    engine
        .add_system(Phase::FixedUpdate, (churn, drift, tally.every_n(3)))
        .unwrap();
    engine
}

fn play(engine: &mut Engine, frames: &[Frame]) -> Vec<(Checksum, Mode, bool)> {
    let tick = |frame| {
        engine.tick(frame).unwrap();
        (engine.checksum(), engine.mode(), engine.in_run())
    };
    frames.iter().map(tick).collect()
}

fn frames() -> impl Strategy<Value = Vec<Frame>> {
    let frame = (20u32..200, 0usize..30).prop_map(|(fps, what)| match (Frame::at_fps(fps), what) {
        (frame, 0..7) => {
            frame.with_tap([Key::F1, Key::F1, Key::F7, Key::F8, Key::F10, Key::W, Key::W][what])
        }
        (frame, 7..9) => frame.with_edit(Edit::EnableSystem {
            name: "drift".into(),
            on: what == 7,
        }),
        (frame, 9) => frame.with_edit(Edit::SetScale(f64::from(fps) / 100.0)),
        (frame, 10..13) => frame.with_edit(Edit::SetMode(Mode::Play)),
        (frame, _) => changed!(frame, measured = what % 2 == 0),
    });
    prop::collection::vec(frame, 0..40)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn twins_agree_at_any_thread_count(frames in frames()) {
        let [one, three] = [1, 3].map(|threads| {
            let mut engine = game();
            engine.world_mut().set_threads(Threads::exactly(threads).unwrap());
            play(&mut engine, &frames)
        });
        prop_assert_eq!(one, three);
    }

    #[test]
    fn an_abandoned_future_leaves_no_trace(past in frames(), abandoned in frames(), future in frames()) {
        let (mut rewound, mut fresh) = (game(), game());
        play(&mut rewound, &past);
        let snapshot = rewound.snapshot();
        play(&mut rewound, &abandoned);
        rewound.restore(&snapshot).unwrap();
        play(&mut fresh, &past);
        prop_assert_eq!(play(&mut rewound, &future), play(&mut fresh, &future));
        prop_assert_eq!(time(&rewound), time(&fresh));
    }
}

#[test]
fn fixed_steps_give_the_same_bits_at_any_frame_rate_and_through_a_freeze() {
    let results = [(30, 0), (60, 0), (144, 0), (60, 7)].map(|(fps, frozen)| {
        let mut engine = game();
        for (mode, frames) in [
            (Mode::Play, fps / 2),
            (Mode::Edit, frozen),
            (Mode::Play, fps / 2),
        ] {
            engine.set_mode(mode);
            run(&mut engine, frames, fps);
        }
        (engine.clock().steps(), engine.checksum())
    });
    assert_eq!(results, [(60, results[0].1); 4]);
}

#[test]
fn stop_restores_all_but_the_wall_clock_even_after_a_panic() {
    let mut engine = game();
    engine
        .add_system(Phase::Game, |clock: &Clock| assert!(clock.steps() < 100))
        .unwrap();
    run(&mut engine, 3, 60);
    let before = (engine.checksum(), Vec::from_iter(engine.world().entities()));
    let mut script = vec![Frame::at_fps(75); 120];
    script[0] = Frame::at_fps(75).with_tap(Key::F1);

    let first = play(&mut engine, &script);
    assert!(engine.tick(&Frame::at_fps(15)).is_err());
    tap(&mut engine, Key::F8);
    assert_eq!(
        (engine.checksum(), Vec::from_iter(engine.world().entities())),
        before
    );
    assert_eq!((engine.mode(), engine.in_run()), (Mode::Edit, false));
    assert_eq!(
        (time(&engine).frame_count, time(&engine).fixed_elapsed),
        (125, 0.0)
    );
    assert_eq!(play(&mut engine, &script), first);
}

#[test]
fn stop_undoes_the_variable_pipeline_of_a_runs_first_frame() {
    let mut engine = playing();
    engine.world_mut().init_singleton::<Score>();
    engine
        .add_system(
            Phase::OnUpdate,
            (|score: &mut Score| score.0 += 1).run_if(safi_core::in_mode(Mode::Play)),
        )
        .unwrap();
    run(&mut engine, 5, 60);
    tap(&mut engine, Key::F8);
    assert_eq!(engine.world().singleton::<Score>().unwrap().0, 0);
}

#[test]
fn the_rng_repeats_for_a_seed_and_stays_in_range() {
    let draw = |seed| {
        let mut rng = Rng::new(seed);
        Vec::from_iter((0..200).map(|_| (rng.int(-2..=2), rng.range(1.0..2.0), rng.direction())))
    };
    assert_eq!(draw(1), draw(1));
    assert_ne!(draw(1), draw(2));
    assert!(draw(3).iter().all(|(int, float, direction)| int.abs() <= 2
        && (1.0..=2.0).contains(float)
        && direction.is_normalized()));
}
