//! Going back never destroys what came after.

use safi_core::{Edit, Key, Mode, Rng};
use safi_scene::{Seek, TimelineError};

use super::game::{edit, idle, play, replay_of, scratch, with_history};

#[test]
fn a_step_in_the_past_follows_the_recorded_future_and_then_goes_on() {
    for step in [idle().with_tap(Key::F10), edit(Edit::Step)] {
        let mut rig = with_history();
        let mut sums = rig.play(20);
        sums.push(rig.tick(idle().with_tap(Key::Space)));
        sums.extend(rig.run(4));
        rig.seek(Seek::Step(19));
        for sum in &sums[19..] {
            assert_eq!(rig.tick(step.clone()), *sum);
            assert_eq!(rig.timeline.step_range(), Some(1..=25));
        }
        rig.tick(step.clone());
        assert_eq!(
            (rig.engine.mode(), rig.timeline.step_range()),
            (Mode::Paused, Some(1..=26))
        );
        assert_eq!(rig.timeline.futures().count(), 0);
    }
}

#[test]
fn an_edit_in_the_past_leaves_a_future_that_can_be_returned_to() {
    let mut rig = with_history();
    let sums = rig.play(90);
    rig.seek(Seek::Step(30));
    rig.tick(edit(rig.set_health(1)));
    let other = *rig.play(10).last().unwrap();
    assert_eq!(rig.timeline.futures().collect::<Vec<_>>(), [30..=90]);

    assert_eq!(rig.seek(Seek::Future(0)), sums[89]);
    assert_eq!(rig.seek(Seek::Step(50)), sums[49]);
    assert_eq!(rig.timeline.futures().collect::<Vec<_>>(), [30..=40]);
    assert_eq!((rig.seek(Seek::Future(0)), rig.health()), (other, 1));
    let missing = rig.timeline.seek(&mut rig.engine, Seek::Future(5));
    assert!(matches!(missing, Err(TimelineError::NoFuture(5))));
}

#[test]
fn many_small_branches_do_not_push_a_long_run_out() {
    let mut rig = with_history();
    let end = *rig.play(200).last().unwrap();
    for _ in 0..40 {
        rig.seek(Seek::Step(10));
        rig.play(2);
    }
    assert_eq!(rig.timeline.futures().count(), 16);
    assert_eq!(rig.seek(Seek::Future(0)), end);
}

#[test]
fn every_future_ends_as_it_first_did_and_the_last_one_is_what_is_recorded() {
    for seed in 0..8 {
        let ((_folder, path), mut rng) = (scratch(), Rng::new(seed));
        let mut rig = with_history().recording(&path, false);
        let mut end = *rig.play(30).last().unwrap();
        let mut left = Vec::new();
        for _ in 0..12 {
            if !left.is_empty() && rng.chance(0.4) {
                let nth = rng.int(0..left.len() as i32) as usize;
                let wanted = left.remove(nth);
                assert_eq!(rig.seek(Seek::Future(nth)), wanted, "seed {seed}");
                left.push(std::mem::replace(&mut end, wanted));
            } else {
                let last = *rig.timeline.step_range().unwrap().end();
                rig.seek(Seek::Step(rng.int(1..last as i32) as u64));
                rig.tick(play().with_edit(rig.set_health(rng.int(0..1000))));
                left.push(end);
                end = *rig.run(rng.int(2..30) as usize).last().unwrap();
            }
            assert_eq!(rig.timeline.futures().count(), left.len(), "seed {seed}");
        }
        rig.timeline.finish_recording().unwrap();
        assert_eq!(
            replay_of(&path).play_back().unwrap().last(),
            Some(&end),
            "seed {seed}"
        );
    }
}

#[test]
fn old_near_copies_of_a_long_run_do_not_push_a_newer_one_out() {
    let mut rig = with_history();
    rig.play(200);
    for _ in 0..16 {
        rig.seek(Seek::StepBack);
        rig.play(1);
    }
    rig.seek(Seek::Step(5));
    let end = *rig.play(50).last().unwrap();
    for _ in 0..2 {
        rig.seek(Seek::Step(10));
        rig.play(1);
    }
    let nth = rig.timeline.futures().position(|steps| steps == (10..=55));
    assert_eq!(rig.seek(Seek::Future(nth.unwrap())), end);
}

#[test]
fn a_future_that_goes_another_way_says_so_and_is_kept() {
    use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
    let (mut rig, visits) = (with_history(), AtomicU32::new(0));
    let trip = move |world: &mut safi_core::ecs::World| {
        let steps = world.singleton::<safi_core::Clock>().unwrap().steps();
        if steps == 20 && visits.fetch_add(1, SeqCst) == 1 {
            safi_core::WorldExt::set_mode(world, Mode::Paused);
        }
    };
    rig.engine
        .add_system(safi_core::Phase::FixedUpdate, trip)
        .unwrap();
    rig.play(25);
    rig.seek(Seek::Step(5));
    rig.play(2);
    rig.seek(Seek::Future(0));
    assert_eq!(rig.timeline.inexact_seek().unwrap().components, ["(steps)"]);
    assert_eq!(rig.timeline.futures().next(), Some(20..=25));
}
