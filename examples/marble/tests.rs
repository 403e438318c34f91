//! The game, played with no window.

use safi::audio::Capture;
use safi::prelude::*;

use crate::ghost::{Ghost, INTERVAL, Playthrough, Sample, Trail};
use crate::marble::Marble;
use crate::rules::Race;

/// Where the marble is, and its velocity.
fn marble(game: &Runner) -> (Vec3, Vec3) {
    let marbles = game
        .world()
        .read_filtered::<(&Transform, &Body), With<Marble>>();
    let (transform, body) = marbles.single().unwrap();
    (transform.position, body.velocity)
}

fn race(game: &Runner) -> &Race {
    game.world().singleton().unwrap()
}

fn tilt(game: &mut Runner, stick: Vec2) {
    let stick = stick.clamp_length_max(1.0);
    game.send(InputEvent::Axis(GamepadAxis::LeftStickX, stick.x));
    game.send(InputEvent::Axis(GamepadAxis::LeftStickY, stick.y));
}

/// The ghost holds the stick as the game read it, with its dead zone already taken off.
fn remove_dead_zone(game: &mut Runner) {
    game.world_mut().init_singleton::<Bindings>().dead_zone = 0.0;
}

/// Gives the recorded input, and leans the stick towards the recorded route where the marble strays.
fn follow(game: &mut Runner, ghost: &Playthrough) {
    remove_dead_zone(game);
    assert!(ghost.steps > 0, "there is no recorded play-through");
    game.engine_mut().set_presenting(false);
    game.step(ghost.waited).unwrap();
    for step in 0..ghost.steps + 90 {
        let (position, velocity) = marble(game);
        let samples = &ghost.samples;
        let Sample(_, mut stick) = samples[(samples.len() - 1).min((step / INTERVAL) as usize)];
        let route = |ahead: f32| ghost.position(step as f32 + ahead);
        if let (Some(here), Some(before), Some(after)) = (route(0.0), route(-2.0), route(2.0)) {
            let error = (here - position) * 1.5 + ((after - before) * 15.0 - velocity) * 0.3;
            stick += vec2(error.x, -error.z);
        }
        tilt(game, stick);
        if ghost.jumps.contains(&step) {
            game.tap(Key::Space);
        }
        game.step(1).unwrap();
    }
    game.engine_mut().set_presenting(true);
    game.step(2).unwrap();
}

#[test]
fn the_recorded_playthrough_wins_and_the_game_starts_again() {
    let mut game = crate::game().headless().unwrap();
    // The ghost was recorded with 4, so this also shows that it outlives a change in physics.
    game.world_mut()
        .init_singleton::<PhysicsSettings>()
        .substeps = 5;
    let start = marble(&game).0;
    let ghost = game.world().singleton::<Ghost>().unwrap().0.clone();
    follow(&mut game, &ghost);

    let Race {
        finished,
        falls,
        gems,
        ..
    } = *race(&game);
    let advice = "if the level or the handling has changed, record it again: see docs/marble.md";
    assert!(
        finished && falls == ghost.falls,
        "stopped at {} after {falls} falls; {advice}",
        marble(&game).0
    );
    assert!(
        gems + 2 >= ghost.gems && gems > 0,
        "took {gems} of {} gems; {advice}",
        ghost.gems
    );
    assert!(game.labels().iter().any(|label| label == "You made it!"));
    assert_eq!(
        game.world().singleton::<Clips>().unwrap().missing().next(),
        None
    );
    let Trail(trail) = game.world().singleton().unwrap();
    assert_eq!((trail.waited, &trail.jumps), (ghost.waited, &ghost.jumps));

    game.click("Start again").unwrap().step(4).unwrap();
    assert!(!race(&game).finished && race(&game).gems == 0);
    assert!(marble(&game).0.distance(start) < 0.5);
}

#[test]
fn a_recording_of_the_whole_game_replays_to_the_win_and_its_sound_never_clips() -> safi::Result<()>
{
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("run.rec");
    let start = |option: &str| {
        let words = [
            "marble",
            "--headless",
            "--play",
            option,
            file.to_str().unwrap(),
        ];
        crate::game().start(RunOptions::from_args(words)?)
    };
    let mut live = start("--record")?;
    let ghost = live.world().singleton::<Ghost>().unwrap().0.clone();
    follow(&mut live, &ghost);
    let checksum = live.engine().checksum();
    live.finish()?;

    let mut replay = start("--replay")?;
    remove_dead_zone(&mut replay);
    replay.engine_mut().set_presenting(true);
    let (mut speakers, mut peaks) = (Capture::new(replay.world_mut()), Vec::new());
    while replay.tick()? {
        let samples = speakers.mix(1.0 / 60.0).into_iter().flatten();
        peaks.push(samples.map(f32::abs).fold(0.0, f32::max));
    }
    for (second, peaks) in peaks.chunks(60).enumerate() {
        let peak = peaks.iter().copied().fold(0.0, f32::max);
        assert!((0.02..1.0).contains(&peak), "{peak} in second {second}");
    }
    assert!(race(&replay).finished);
    assert_eq!(replay.engine().checksum(), checksum);
    replay.finish()
}

#[test]
fn a_marble_that_falls_comes_back_at_its_checkpoint() {
    let mut game = crate::game().headless().unwrap();
    game.press(Key::D);
    while race(&game).falls == 0 {
        assert!(race(&game).steps < 600, "it never fell");
        game.step(1).unwrap();
    }
    assert!(marble(&game).0.distance(Vec3::ZERO) < 1.0);

    let mut marbles = game
        .world_mut()
        .query_filtered::<&mut Transform, With<Marble>>();
    marbles.single_mut().unwrap().position = vec3(0.0, -2.5, -44.0);
    while race(&game).falls == 1 {
        assert!(race(&game).steps < 1200, "it never fell again");
        game.step(1).unwrap();
    }
    assert!(marble(&game).0.distance(vec3(0.0, -2.5, -44.0)) < 1.0);
}
