//! The determinism check names the system at fault, and only then.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{SystemTime, UNIX_EPOCH};

use safi_core::ecs::{Component, Local};
use safi_core::{Clock, Engine, IntoSystems, Key, Phase, Presentation};
use safi_scene::{Nondeterminism, Seek, TimelineError};
use serde::{Deserialize, Serialize};

use super::game::{Rig, Score, game, idle, play, with_history};

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Table(HashMap<u64, u64>);

fn fold(score: &mut Score, keys: impl Iterator<Item = u64>) {
    score.total = keys.fold(score.total, |sum, key| {
        sum.wrapping_mul(31).wrapping_add(key)
    });
}

fn reads_the_clock(clock: &Clock, score: &mut Score) {
    if clock.steps() >= 7 {
        score.total ^= SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap()
            .as_nanos() as u64;
    }
}

fn keeps_a_static(score: &mut Score) {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    score.total ^= CALLS.fetch_add(1, Relaxed);
}

fn walks_a_new_map(score: &mut Score) {
    fold(
        score,
        (0..50)
            .map(|key| (key, ()))
            .collect::<HashMap<_, _>>()
            .into_keys(),
    );
}

fn walks_its_own_map(score: &mut Score, mut map: Local<HashMap<u64, ()>>) {
    map.extend((0..50).map(|key| (key, ())));
    fold(score, map.keys().copied());
}

fn walks_a_singleton(score: &mut Score, table: &mut Table) {
    table.0.extend((0..50).map(|key| (key, key)));
    fold(score, table.0.keys().copied());
}

fn hides_it_for_a_frame(score: &mut Score, mut hidden: Local<u64>) {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    score.total ^= *hidden;
    *hidden = CALLS.fetch_add(1, Relaxed);
}

fn plays_to_the_audience(score: &mut Score, now: &Presentation) {
    score.total ^= u64::from(now.on);
}

fn runs_now_and_then(score: &mut Score) {
    score.total ^= 1;
}

fn checked(
    add: impl FnOnce(&mut Engine) -> safi_core::Result<safi_core::SystemId>,
) -> Nondeterminism {
    let mut engine = game();
    engine.world_mut().set_singleton(Table::default());
    add(&mut engine).unwrap();
    engine
        .add_system(Phase::FixedUpdate, |score: &mut Score| score.total ^= 2)
        .unwrap();
    let mut rig = Rig::new(engine);
    rig.timeline.check_determinism(true);
    match (0..20).try_for_each(|_| rig.try_tick(play()).map(drop)) {
        Err(TimelineError::Nondeterministic(found)) => *found,
        other => panic!("the check should fail, and gave {other:?}"),
    }
}

macro_rules! assert_blames {
    ($phase:ident, $system:ident, step $step:literal) => {{
        let found = checked(|engine| engine.add_system(Phase::$phase, $system));
        assert!(
            found
                .to_string()
                .contains(concat!(stringify!($system), "` is not deterministic")),
            "{found}"
        );
        assert_eq!(
            (found.step, found.components),
            ($step, vec!["Score".to_owned()])
        );
    }};
}

#[test]
fn it_names_a_system_that_reads_the_wall_clock() {
    assert_blames!(FixedUpdate, reads_the_clock, step 7);
}

#[test]
fn it_names_a_system_that_keeps_a_static() {
    assert_blames!(FixedUpdate, keeps_a_static, step 1);
    assert_blames!(Game, keeps_a_static, step 1);
    assert_blames!(FixedUpdate, hides_it_for_a_frame, step 2);
}

#[test]
fn it_names_a_system_that_walks_a_hash_map_wherever_the_map_is_kept() {
    assert_blames!(FixedUpdate, walks_a_new_map, step 1);
    assert_blames!(FixedUpdate, walks_its_own_map, step 1);
    assert_blames!(FixedUpdate, walks_a_singleton, step 1);
}

#[test]
fn it_names_gameplay_that_depends_on_being_drawn() {
    assert_blames!(OnStore, plays_to_the_audience, step 1);
}

#[test]
fn it_names_a_system_whose_condition_is_at_fault() {
    for first in [0, 1] {
        let calls = std::sync::Arc::new(AtomicU64::new(first));
        let condition = move || calls.fetch_add(1, Relaxed).is_multiple_of(2);
        let found = checked(|engine| {
            engine.add_system(Phase::FixedUpdate, runs_now_and_then.run_if(condition))
        });
        assert!(found.system.unwrap().ends_with("runs_now_and_then"));
    }
}

#[test]
fn a_deterministic_game_passes_and_plays_the_same() {
    let play_through = |check| {
        let mut rig = with_history();
        rig.timeline.check_determinism(check);
        let mut sums = Vec::new();
        for key in [Key::F1, Key::Space, Key::F7, Key::F10, Key::F8, Key::F1] {
            sums.push(rig.tick(idle().with_tap(key)));
            sums.extend(rig.run(10));
        }
        rig.seek(Seek::Step(4));
        sums.extend(rig.play(10));
        rig.engine.set_mode(safi_core::Mode::Paused);
        sums.extend(rig.run(3));
        sums
    };
    assert_eq!(play_through(true), play_through(false));
}
