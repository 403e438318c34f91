//! Seeking, stepping back and branching.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use safi_core::ecs::Component;
use safi_core::{Clock, Edit, Frame, InputEvent, Key, Mode, Phase, Presentation, Rng};
use safi_scene::{Seek, Timeline, TimelineError};
use serde::{Deserialize, Serialize};

use super::game::{Rig, Score, edit, game, idle, play, with_history};

/// Counts the steps that the engine runs from now on, those of seeks too.
fn count_steps(rig: &mut Rig) -> Arc<AtomicU64> {
    let count = Arc::new(AtomicU64::new(0));
    let inside = Arc::clone(&count);
    rig.engine
        .add_system(Phase::FixedUpdate, move || _ = inside.fetch_add(1, Relaxed))
        .unwrap();
    count
}

#[derive(Component, Clone, Serialize, Deserialize)]
struct Ballast(String);

/// A game whose keyframes take about 100 kB, nearly all of it on the heap.
fn heavy(budget: usize) -> Rig {
    let mut engine = safi_core::Engine::new();
    engine
        .world_mut()
        .set_singleton(Ballast("x".repeat(100_000)));
    // Keyframes would share a ballast that nothing borrows.
    let step = |rng: &mut Rng, _: &mut Ballast| _ = rng.u64();
    engine.add_system(Phase::FixedUpdate, step).unwrap();
    Rig::new(engine).with_history(budget)
}

#[test]
fn every_frame_of_the_run_can_be_had_back() {
    let mut rig = with_history();
    let sums = rig.play(300);
    assert_eq!(rig.timeline.frame_range(), Some(1..=300));
    for frame in (0..300).map(|nth| nth * 113 % 300 + 1) {
        assert_eq!(
            rig.seek(Seek::Frame(frame)),
            sums[frame as usize - 1],
            "frame {frame}"
        );
        assert_eq!(rig.engine.clock().frame_count(), frame);
    }
    assert_eq!(rig.seek(Seek::Frame(0)), sums[0]);
    assert_eq!(rig.seek(Seek::Frame(u64::MAX)), sums[299]);
}

#[test]
fn playing_on_from_the_past_repeats_the_future() {
    let mut rig = with_history();
    let sums = rig.play(360);
    let entities: Vec<_> = rig.engine.world().entities().collect();
    rig.seek(Seek::Step(90));
    assert_eq!(rig.play(270), sums[90..]);
    assert_eq!(rig.engine.world().entities().collect::<Vec<_>>(), entities);
    assert_eq!(rig.timeline.branches(), 1);
}

#[test]
fn an_event_near_the_seek_is_read_exactly_once() {
    // The press is in frame 29, with a keyframe; the damage is done in frame 30.
    for back_to in [28, 29, 30] {
        let mut rig = with_history();
        rig.play(28);
        let attack = idle().with_tap(Key::Space);
        rig.tick(attack.clone());
        rig.run(10);
        rig.seek(Seek::Frame(back_to));
        assert_eq!(rig.health(), if back_to == 30 { 90 } else { 100 });
        rig.timeline.branch().unwrap();
        rig.tick(if back_to == 28 { attack } else { idle() });
        rig.run(10);
        assert_eq!(rig.health(), 90, "from frame {back_to}");
    }
}

#[test]
fn nothing_changes_the_past_while_it_is_shown() {
    let mut rig = with_history();
    let sums = rig.play(100);
    rig.timeline.go_to(Seek::Step(40));
    for frame in [
        idle(),
        idle().with_tap(Key::Space),
        edit(Edit::SetMode(Mode::Paused)),
    ] {
        assert_eq!(rig.tick(frame), sums[39]);
    }
    assert!(rig.timeline.is_looking_back());
    assert_eq!(
        (rig.timeline.step(), rig.timeline.step_range()),
        (40, Some(1..=100))
    );
    assert_eq!(rig.seek(Seek::Present), sums[99]);
}

#[test]
fn an_edit_in_the_past_starts_a_paused_branch() {
    let mut rig = with_history();
    rig.play(100);
    rig.seek(Seek::Step(40));
    rig.tick(edit(rig.set_health(7)));
    assert_eq!((rig.health(), rig.engine.mode()), (7, Mode::Paused));
    assert_eq!(
        (rig.timeline.step_range(), rig.timeline.branches()),
        (Some(1..=40), 1)
    );

    rig.tick(idle().with_tap(Key::F7));
    let end = *rig.run(50).last().unwrap();
    rig.seek(Seek::Frame(40));
    assert_eq!(rig.health(), 100);
    assert_eq!(rig.seek(Seek::Step(91)), end);
}

#[test]
fn the_mode_keys_act_in_the_past_as_in_paused() {
    for (key, mode) in [(Key::F1, Mode::Play), (Key::F7, Mode::Play)] {
        let mut rig = with_history();
        rig.play(50);
        rig.seek(Seek::Step(20));
        rig.tick(idle().with_tap(key));
        assert_eq!(
            (rig.engine.mode(), rig.timeline.step_range()),
            (mode, Some(1..=21)),
            "{key}"
        );
    }
}

#[test]
fn stepping_goes_by_steps_at_any_frame_rate_and_over_pauses() {
    for (fps, stride) in [(144, 1), (60, 1), (30, 2)] {
        let mut rig = with_history();
        for mode in [Mode::Play, Mode::Paused, Mode::Play, Mode::Paused] {
            rig.tick(Frame::at_fps(fps).with_edit(Edit::SetMode(mode)));
            (1..fps / 6).for_each(|_| _ = rig.tick(Frame::at_fps(fps)));
        }
        let back = (4..20)
            .step_by(stride)
            .rev()
            .map(|step| (Seek::StepBack, step));
        let forward = (4..=20)
            .step_by(stride)
            .skip(1)
            .map(|step| (Seek::StepForward, step));
        for (seek, step) in back.chain(forward) {
            rig.seek(seek);
            assert_eq!(
                rig.engine.clock().steps(),
                step as u64,
                "{seek:?} at {fps} fps"
            );
        }
        assert!(
            !rig.timeline.is_looking_back(),
            "a paused present needs no holding"
        );
    }
}

#[test]
fn a_seek_presents_only_its_destination() {
    let (mut rig, shown) = (with_history(), Arc::new(Mutex::new(Vec::new())));
    let inside = Arc::clone(&shown);
    let draw = move |now: &Presentation, clock: &Clock| {
        inside
            .lock()
            .unwrap()
            .extend(now.on.then(|| clock.frame_count()))
    };
    rig.engine.add_system(Phase::OnStore, draw).unwrap();
    rig.play(100);
    shown.lock().unwrap().clear();
    for frame in [70, 29, 100] {
        rig.seek(Seek::Frame(frame));
    }
    assert_eq!(*shown.lock().unwrap(), [70, 29, 100]);
}

#[test]
fn a_seek_passes_a_fault_and_a_refused_edit_in_silence() {
    let mut rig = with_history();
    let fail = |clock: &Clock, score: &mut Score| {
        score.total ^= clock.frame_count();
        (clock.frame_count() != 30)
            .then_some(())
            .ok_or("on purpose")
    };
    rig.engine.add_system(Phase::OnUpdate, fail).unwrap();
    rig.play(29);
    rig.try_tick(edit(Edit::SetScale(f64::NAN))).unwrap_err();
    assert_eq!(rig.engine.take_refused_edits().len(), 1);
    let sums = [rig.run(5), rig.play(5)].concat();
    for frame in [33, 38, 31] {
        rig.seek(Seek::Frame(20));
        assert_eq!(rig.seek(Seek::Frame(frame)), sums[frame as usize - 31]);
    }
    assert!(rig.engine.take_refused_edits().is_empty());
}

#[test]
fn a_key_held_only_in_the_past_is_let_go_on_a_branch() {
    let mut rig = with_history();
    rig.tick(play().with_input(InputEvent::Down(Key::W.into())));
    rig.run(50);
    rig.tick(idle().with_input(InputEvent::Up(Key::W.into())));
    rig.seek(Seek::Step(30));
    let there = rig.position();
    rig.play(20);
    assert_eq!(rig.position(), there);
}

#[test]
fn the_present_survives_a_look_back_in_a_game_that_is_not_deterministic() {
    let (mut rig, calls) = (with_history(), AtomicU64::new(0));
    let cheat = move |score: &mut Score| score.total ^= calls.fetch_add(1, Relaxed);
    rig.engine.add_system(Phase::Game, cheat).unwrap();
    let present = rig.play(60)[59];
    rig.seek(Seek::Step(10));
    assert_eq!(rig.seek(Seek::Present), present);
}

#[test]
fn old_keyframes_thin_out_and_recent_seeks_stay_short() {
    let budget = 12 << 20;
    let mut rig = heavy(budget);
    let steps = count_steps(&mut rig);
    rig.timeline.tick(&mut rig.engine, play()).unwrap();
    for frame in 1..10_000 {
        // The long pause must not push out the play before it.
        let frame = if frame == 5_000 {
            edit(Edit::SetMode(Mode::Paused))
        } else {
            idle()
        };
        rig.timeline.tick(&mut rig.engine, frame).unwrap();
        assert!(rig.timeline.memory_used() <= budget);
    }
    assert!(rig.timeline.memory_used() > budget / 2);
    assert!(
        BTreeSet::from_iter(rig.timeline.keyframe_steps()).len() < 120,
        "the heap counts"
    );
    // Just before a keyframe, so at the end of a wide gap.
    let far = rig
        .timeline
        .keyframe_steps()
        .find(|&step| step > 600)
        .unwrap()
        - 1;
    let mut cost = |step| {
        steps.store(0, Relaxed);
        rig.seek(Seek::Step(step));
        assert!(rig.timeline.memory_used() <= budget);
        steps.load(Relaxed)
    };
    for step in (3_230..5_000).rev().step_by(97) {
        assert!(cost(step) <= 28, "step {step}");
    }
    assert!(cost(far) < far);
    assert!(cost(far - 34) <= 28, "a far seek leaves keyframes behind");
}

#[test]
fn the_oldest_of_the_last_thirty_seconds_always_has_a_keyframe_near() {
    let mut rig = heavy(10 << 20);
    rig.play(3_000);
    for now in (3_028..4_500).step_by(28) {
        rig.play(28);
        let before = rig
            .timeline
            .keyframe_steps()
            .filter(|&step| step <= now - 1_800);
        assert!(now - 1_800 - before.max().unwrap() <= 32, "at step {now}");
    }
}

#[test]
fn a_log_larger_than_the_budget_spills_and_stays_reachable() {
    let budget = 400_000;
    let mut rig = Rig::new(game()).with_history(budget);
    let mut noise = Rng::new(1);
    let mut sums = vec![rig.tick(play())];
    for _ in 1..700 {
        let mut frame = idle();
        frame.input = (0..100)
            .map(|_| InputEvent::MouseMotion(noise.direction().truncate()))
            .collect();
        sums.push(rig.tick(if noise.chance(0.1) {
            frame.with_tap(Key::Space)
        } else {
            frame
        }));
        assert!(rig.timeline.memory_used() <= budget);
    }
    for frame in [699, 3, 350, 120] {
        assert_eq!(rig.seek(Seek::Frame(frame)), sums[frame as usize - 1]);
    }
    // The branch cuts into the part that is on disk.
    let after = rig.play(600);
    assert_eq!(rig.seek(Seek::Frame(119)), sums[118]);
    assert_eq!(rig.seek(Seek::Frame(500)), after[379]);
}

#[test]
fn a_budget_too_small_for_one_keyframe_still_reaches_the_whole_run() {
    let mut rig = heavy(0);
    let sums = rig.play(100);
    assert_eq!(rig.timeline.keyframe_steps().count(), 1);
    assert_eq!(rig.seek(Seek::Step(77)), sums[76]);
}

#[test]
fn there_is_no_history_unless_asked_for_and_in_a_run() {
    let (mut off, mut editing) = (Rig::new(game()), with_history());
    off.play(5);
    editing.run(5);
    for mut rig in [off, editing] {
        assert_eq!(rig.timeline.memory_used(), 0);
        let sought = rig.timeline.seek(&mut rig.engine, Seek::StepBack);
        assert!(matches!(sought, Err(TimelineError::NoHistory)));
    }
}

#[test]
fn history_begins_anew_after_a_tick_behind_its_back() {
    let mut rig = Rig::new(game()).with_history(Timeline::DEFAULT_BUDGET);
    rig.play(30);
    rig.engine.tick(&idle()).unwrap();
    let sums = rig.run(30);
    assert_eq!(rig.timeline.frame_range(), Some(32..=61));
    assert_eq!(rig.seek(Seek::Frame(40)), sums[8]);
}

#[test]
fn keyframes_go_on_after_one_that_takes_most_of_the_budget() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    struct Level(String);
    let mut engine = safi_core::Engine::new();
    let load = |world: &mut safi_core::ecs::World| {
        if world
            .singleton::<Clock>()
            .is_some_and(|clock| clock.steps() == 100)
        {
            world.spawn(Level("x".repeat(700_000)));
        }
    };
    engine.add_system(Phase::FixedUpdate, load).unwrap();
    let mut rig = Rig::new(engine).with_history(1 << 20);
    rig.play(400);
    assert!(rig.timeline.keyframe_steps().count() > 10);
}
