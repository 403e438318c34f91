//! Recording, replaying, and the report of a replay that differs.

use std::fs;
use std::path::Path;

use safi_core::ecs::{Commands, Query};
use safi_core::{Clock, Edit, Error, Frame, InputEvent, Key, Mode, Name, Phase, Rng, Span};
use safi_scene::{
    Divergence, Recorder, RecordingErrorKind, RecordingStart, Replay, Seek, Timeline, TimelineError,
};
use xxhash_rust::xxh3::xxh3_64;

use super::game::{Health, Rig, edit, game, idle, play, replay_of, scratch};

/// Four seconds at about `fps`, on a noisy clock.
fn record_jittery(path: &Path, fps: u32, state: bool) {
    let (mut rig, mut noise) = (Rig::new(game()).recording(path, state), Rng::new(7));
    rig.tick(play());
    for _ in 0..4 * fps {
        let seconds = 1.0 / f64::from(fps) + f64::from(noise.range(-0.001..0.001));
        let mut frame = Frame::new(Span::try_from_secs(seconds).unwrap());
        frame.measured = true;
        rig.tick(frame);
    }
    rig.timeline.finish_recording().unwrap();
}

/// The game, with one field changed in one step.
fn changed_at(step: u64) -> Rig {
    let mut engine = game();
    let hurt = move |clock: &Clock, mut heroes: Query<&mut Health>| {
        for health in &mut heroes {
            health.points -= i32::from(clock.steps() == step);
        }
    };
    engine.add_system(Phase::FixedUpdate, hurt).unwrap();
    Rig::new(engine)
}

fn divergence(rig: Rig, replay: Replay) -> Divergence {
    let mut rig = rig.replaying(replay);
    let Err(TimelineError::Diverged(found)) = rig.play_back() else {
        panic!("the replay should differ")
    };
    assert!(rig.timeline.replay_is_over());
    *found
}

#[test]
fn a_replay_repeats_every_frame_in_every_mode() {
    for state in [false, true] {
        let (_folder, path) = scratch();
        let mut rig = Rig::new(game()).recording(&path, state);
        let mut sums = rig.run(5);
        for key in [
            Key::F1,
            Key::Space,
            Key::F7,
            Key::F10,
            Key::F7,
            Key::F8,
            Key::F1,
        ] {
            sums.push(rig.tick(idle().with_tap(key)));
            sums.push(rig.tick(edit(rig.set_health(sums.len() as i32))));
            sums.extend(rig.run(20));
        }
        drop(rig);
        let replay = Replay::open(&path).unwrap();
        assert_eq!(
            (replay.frames(), replay.damage(), replay.mismatches()),
            (159, None, vec![])
        );
        assert_eq!(replay_of(&path).play_back().unwrap(), sums);
    }
}

#[test]
fn the_report_names_the_step_the_entity_and_the_field() {
    let (_folder, path) = scratch();
    record_jittery(&path, 144, true);
    let found = divergence(changed_at(217), Replay::open(&path).unwrap());
    assert_eq!(
        (found.step, found.components.as_slice()),
        (217, &["Health".to_owned()][..])
    );
    assert!((518..=524).contains(&found.frame), "{found}");
    let report = found.to_string();
    assert!(
        report.contains("step 217")
            && report.ends_with("\"Hero\", Health.points: recorded 100, replayed 99"),
        "{report}"
    );
}

#[test]
fn without_state_the_report_names_the_step_and_the_component() {
    let (_folder, path) = scratch();
    // Three steps to a frame.
    record_jittery(&path, 20, false);
    for step in [100, 101, 102] {
        let found = divergence(changed_at(step), Replay::open(&path).unwrap());
        assert_eq!(
            (found.step, found.components.as_slice()),
            (step, &["Health".to_owned()][..])
        );
        assert!(found.differences.is_empty() && found.to_string().contains("--record-state"));
    }
}

#[test]
fn the_report_names_an_entity_that_was_not_there() {
    let (_folder, path) = scratch();
    record_jittery(&path, 60, true);
    let mut engine = game();
    let intrude = |clock: &Clock, mut commands: Commands| {
        if clock.steps() == 50 {
            commands.spawn(Name::new("Intruder"));
        }
    };
    engine.add_system(Phase::FixedUpdate, intrude).unwrap();
    let report = divergence(Rig::new(engine), Replay::open(&path).unwrap()).to_string();
    assert!(
        report.contains("\"Intruder\", Name: recorded nothing, replayed \"Intruder\""),
        "{report}"
    );
}

#[test]
fn another_step_length_is_a_difference() {
    let (_folder, path) = scratch();
    Rig::new(safi_core::Engine::new())
        .recording(&path, false)
        .play(10);
    let mut engine = safi_core::Engine::new();
    engine.set_fixed_step(1.0 / 120.0, 4).unwrap();
    let found = divergence(Rig::new(engine), Replay::open(&path).unwrap());
    assert_eq!(
        (found.frame, found.components),
        (1, vec!["(steps)".to_owned()])
    );
}

#[test]
fn a_resumed_replay_goes_on_live_even_after_a_difference() {
    let (_folder, path) = scratch();
    let mut rig = Rig::new(game()).recording(&path, false);
    rig.tick(play().with_input(InputEvent::Down(Key::W.into())));
    rig.run(99);
    let there = rig.position();
    drop(rig);

    let again = path.with_extension("again");
    let mut rig = changed_at(30)
        .replaying(Replay::open(&path).unwrap().resume(true))
        .recording(&again, false);
    let mut sums = rig.play_back().unwrap();
    assert_eq!((sums.len(), rig.health(), rig.position()), (100, 99, there));
    sums.push(rig.tick(idle().with_tap(Key::Space)));
    sums.push(rig.tick(idle()));
    assert_eq!(
        (rig.health(), rig.position()),
        (89, there),
        "W is no longer held"
    );
    drop(rig);
    assert_eq!(
        changed_at(30)
            .replaying(Replay::open(&again).unwrap())
            .play_back()
            .unwrap(),
        sums
    );
}

#[test]
fn a_replay_can_be_held_rewound_and_taken_over() {
    let (_folder, path) = scratch();
    let sums = Rig::new(game()).recording(&path, false).play(100);
    let mut rig = replay_of(&path).with_history(Timeline::DEFAULT_BUDGET);
    rig.run(50);
    assert_eq!(
        rig.tick(idle().with_tap(Key::Space)),
        sums[50],
        "live input is ignored"
    );
    assert_eq!(rig.tick(idle().with_tap(Key::F7)), sums[50]);
    assert_eq!(rig.tick(idle()), sums[50]);

    rig.seek(Seek::Frame(20));
    rig.tick(play());
    assert_eq!(rig.run(60), sums[20..80]);
    rig.tick(edit(Edit::SetMode(Mode::Paused)));
    rig.tick(edit(rig.set_health(1)));
    assert_eq!((rig.health(), rig.timeline.replay_progress()), (1, None));
}

#[test]
fn on_a_real_clock_a_replay_keeps_its_recorded_speed() {
    let (_folder, path) = scratch();
    Rig::new(game()).recording(&path, false).play(100);
    let (mut rig, mut live) = (replay_of(&path), Frame::at_fps(240));
    live.measured = true;
    (0..200).for_each(|_| _ = rig.tick(live.clone()));
    assert!((50..=51).contains(&rig.timeline.frame()));
}

#[test]
fn a_fault_replays_as_the_same_fault() {
    let faulty = || {
        let mut engine = game();
        engine
            .add_system(Phase::FixedUpdate, |clock: &Clock| {
                assert_ne!(clock.steps(), 40, "on purpose")
            })
            .unwrap();
        Rig::new(engine)
    };
    let (_folder, path) = scratch();
    let mut rig = faulty().recording(&path, false);
    rig.play(39);
    rig.try_tick(idle()).unwrap_err();
    drop(rig);
    let outcome = faulty().replaying(Replay::open(&path).unwrap()).play_back();
    assert!(
        matches!(outcome, Err(TimelineError::Engine(Error::Fault(fault))) if fault.frame == 40)
    );
}

#[test]
fn the_start_comes_back_and_a_changed_asset_is_named() {
    let (folder, path) = scratch();
    let mut start = RecordingStart::default();
    start.scene = Some("{ \"version\": 1, \"entities\": [] }".into());
    start.settings.insert("level".into(), "château\n2".into());
    let mut recorder = Recorder::create(&path, &start).unwrap();
    for name in ["same.glb", "changed.glb", "gone.glb"] {
        recorder.note_asset(name.as_ref(), xxh3_64(b"old"));
    }
    recorder.finish().unwrap();
    fs::write(folder.path().join("same.glb"), "old").unwrap();
    fs::write(folder.path().join("changed.glb"), "new").unwrap();

    let mut replay = Replay::open(&path).unwrap();
    assert_eq!((replay.start(), replay.frames()), (&start, 0));
    replay.check_assets(folder.path());
    let [changed, gone] = &replay.mismatches()[..] else {
        panic!("{:?}", replay.mismatches())
    };
    assert!(
        changed.contains("changed.glb") && changed.contains("has changed"),
        "{changed}"
    );
    assert!(
        gone.contains("gone.glb") && gone.contains("cannot be read"),
        "{gone}"
    );
}

#[test]
fn a_recording_cannot_begin_late_or_nowhere() {
    let (folder, path) = scratch();
    let mut rig = Rig::new(game());
    rig.run(1);
    let late = rig
        .timeline
        .record(Recorder::create(&path, &RecordingStart::default()).unwrap());
    assert!(
        matches!(late, Err(TimelineError::Recording(error)) if error.kind() == RecordingErrorKind::AlreadyRunning)
    );
    for path in [folder.path(), &folder.path().join("missing/run.rec")] {
        let error = Recorder::create(path, &RecordingStart::default())
            .err()
            .unwrap();
        assert!(
            error
                .to_string()
                .starts_with(&format!("{}: cannot write", path.display()))
        );
    }
}

#[test]
fn keyboard_play_stays_within_five_megabytes_for_ten_minutes() {
    let (_folder, path) = scratch();
    record_jittery(&path, 60, false);
    assert!(fs::metadata(&path).unwrap().len() * (600 / 4) < 5_000_000);
}
