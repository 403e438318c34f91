//! A day of game time, headless, with spawns, seeks and Stops. It checks that the step count is
//! exact, and that memory stops growing once history is full.
//!
//! ```text
//! cargo run -p safi --release --example soak --no-default-features --features physics
//! ```

use std::time::Instant;

use clap::Parser;
use safi::prelude::*;

const STEPS_A_MINUTE: u64 = 60 * 60;
/// Frames that are no whole number of steps, so that the clock has a remainder to get wrong.
const FPS: u64 = 50;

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

/// Plays a minute. Then goes back two seconds, and checks that playing on comes to the same state.
fn play_a_minute(game: &mut Runner) -> safi::Result<()> {
    game.step(60 * FPS)?;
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
    let mut game = App::new()
        .mode(Mode::Edit)
        .history(Some(arguments.budget << 20))
        .add_system(Phase::FixedUpdate, (drop_crate.every_n(30), expire))
        .start(options)?;
    game.world_mut().spawn((
        Shape::cuboid(20.0, 0.2, 20.0),
        Body::fixed(),
        Transform::IDENTITY,
    ));
    game.step(1)?;
    let authored = game.engine().checksum();

    println!("hour      steps  history MiB  resident MiB  seconds");
    let (start, mut total) = (Instant::now(), 0);
    for hour in 1..=arguments.hours {
        let steps_before = game.engine().clock().steps();
        game.edit(Edit::SetMode(Mode::Play));
        for _ in 0..60 {
            play_a_minute(&mut game)?;
        }
        total += game.engine().clock().steps() - steps_before;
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
