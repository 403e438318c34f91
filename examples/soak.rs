//! A day of game time, headless, with spawns, changes of level, saves, loads, seeks and Stops. It
//! checks that the step count is exact, and that memory stops growing once history is full.
//!
//! ```text
//! cargo run -p safi --release --example soak --no-default-features --features physics,saves
//! ```

use std::time::Instant;

use clap::Parser;
use safi::prelude::*;

const STEPS_A_MINUTE: u64 = 60 * 60;
/// Frames that are no whole number of steps, so that the clock has a remainder to get wrong.
const FPS: u64 = 50;
const LEVELS: [&str; 2] = ["wide.scene.json", "narrow.scene.json"];

#[derive(Parser)]
struct Arguments {
    /// Hours of game time
    #[arg(long, default_value_t = 24)]
    hours: u64,
    /// Hours from Play to Stop
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u64).range(1..))]
    run_hours: u64,
    /// The history's budget in MiB
    #[arg(long, default_value_t = 256)]
    budget: usize,
}

#[derive(Component, Clone, Serialize, Deserialize)]
struct Expires {
    step: u64,
}

fn drop_crate(mut commands: Commands, clock: &Clock, rng: &mut Rng) {
    let place = Transform::at(rng.range(-2.0..2.0), 3.0, rng.range(-2.0..2.0));
    let step = clock.steps() + 150;
    commands.spawn((Shape::cube(0.5), Body::dynamic(), place, Expires { step }));
}

fn expire(mut commands: Commands, clock: &Clock, crates: Query<(Entity, &Expires)>) {
    for (entity, expires) in &crates {
        if clock.steps() >= expires.step {
            commands.despawn(entity);
        }
    }
}

/// A floor, whose size tells the levels apart.
fn level_text(width: u32) -> String {
    let shape = format!(r#"{{"Cuboid": {{"size": [{width}, 0.2, 20]}}}}"#);
    let floor = format!(r#"{{"Shape": {shape}, "Body": {{"kind": "Fixed"}}, "Transform": {{}}}}"#);
    format!(r#"{{"version": 1, "entities": [{{"id": "floor", "components": {floor}}}]}}"#)
}

fn obey_keys(input: Input, mut levels: Levels, mut saves: Saves) {
    if input.pressed(Key::N) {
        let is_in_first = levels
            .current()
            .is_some_and(|own| own.as_str() == LEVELS[0]);
        levels.change_to(LEVELS[usize::from(is_in_first)]);
    } else if input.pressed(Key::S) {
        saves.save("soak");
    } else if input.pressed(Key::L) {
        saves.load("soak");
    }
}

/// Presses a key in the last frame of these seconds.
fn play_then(game: &mut Runner, seconds: u64, key: Key) -> safi::Result<()> {
    game.step(seconds * FPS - 1)?;
    game.tap(key).step(1)
}

/// Plays a minute. It goes back twice, by a load from the other level and by a seek, and each time
/// checks that playing on comes to the same state.
fn play_a_minute(game: &mut Runner) -> safi::Result<()> {
    play_then(game, 10, Key::S)?;
    game.step(5 * FPS)?;
    let after_save = game.engine().checksum();
    play_then(game, 5, Key::N)?;
    play_then(game, 10, Key::L)?;
    game.step(5 * FPS)?;
    assert!(
        game.is_over() || game.engine().checksum() == after_save,
        "after a load"
    );
    let level = Levels::of(game.world_mut()).current().cloned();
    play_then(game, 5, Key::N)?;
    game.step(20 * FPS)?;
    assert!(game.is_over() || Levels::of(game.world_mut()).current() != level.as_ref());

    let (frame, checksum) = (game.timeline().frame(), game.engine().checksum());
    game.seek(Seek::Frame(frame - 2 * FPS))?
        .branch()?
        .step(2 * FPS)?;
    if game.is_over() {
        return Err(BoxError::from("interrupted").into());
    }
    assert_eq!(game.engine().checksum(), checksum, "after frame {frame}");
    Ok(())
}

/// Resident memory in MiB, where the system tells.
fn resident() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find(|line| line.starts_with("VmRSS:"))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1024.0)
}

fn main() -> safi::Result<()> {
    let arguments = Arguments::parse();
    let mut options = RunOptions::default();
    (options.headless, options.fps) = (true, Some(FPS as f64));
    let folder = tempfile::tempdir()?;
    for (level, width) in LEVELS.into_iter().zip([20, 10]) {
        std::fs::write(folder.path().join(level), level_text(width))?;
    }
    let mut game = App::new()
        .assets(folder.path())
        .data_folder(folder.path())
        .scene(LEVELS[0])
        .add_system(Phase::OnUpdate, obey_keys)
        .mode(Mode::Edit)
        .history(Some(arguments.budget << 20))
        .add_system(Phase::FixedUpdate, (drop_crate.every_n(30), expire))
        .start(options)?;
    game.step(1)?;
    let authored = game.engine().checksum();

    println!("hour      steps  history MiB  resident MiB  seconds");
    let (start, mut total) = (Instant::now(), 0);
    for hour in 1..=arguments.hours {
        let steps_before = game.engine().clock().steps_played();
        game.edit(Edit::SetMode(Mode::Play));
        for _ in 0..60 {
            play_a_minute(&mut game)?;
        }
        total += game.engine().clock().steps_played() - steps_before;
        assert_eq!(total, hour * 60 * STEPS_A_MINUTE);
        let history = game.timeline().memory_used();
        assert!(history <= arguments.budget << 20);
        println!(
            "{hour:4} {total:10} {:12.1} {:13.1} {:8.0}",
            history as f64 / f64::from(1 << 20),
            resident().unwrap_or(f64::NAN),
            start.elapsed().as_secs_f64()
        );
        if hour % arguments.run_hours == 0 {
            game.edit(Edit::Stop).step(1)?;
            assert_eq!(game.engine().checksum(), authored, "after Stop");
        }
    }
    game.finish()
}
