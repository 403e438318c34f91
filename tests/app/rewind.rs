//! Gameplay that takes the whole game back in time.

use safi::online::Network;
use safi::prelude::*;

use crate::support::Sandbox;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Uses(u32);

/// Drops a cube at a random place in every tenth step. R goes back a second, and F forgets.
fn app() -> App {
    fn rain(clock: &Clock, rng: &mut Rng, mut commands: Commands) {
        if clock.steps() % 10 == 1 {
            let place = Transform::at(rng.f32(), 3.0, rng.f32());
            commands.spawn((Shape::cube(0.3), Body::dynamic(), place));
        }
    }
    fn power(input: Input, rewind: &mut Rewind, uses: &mut Uses) {
        if input.pressed(Key::R) {
            rewind.by(1.0);
            uses.0 += 1;
        } else if input.pressed(Key::F) {
            rewind.forget();
        }
    }
    let floor = |mut commands: Commands| {
        _ = commands.spawn((Shape::cuboid(99.0, 1.0, 99.0), Body::fixed()))
    };
    App::new()
        .singleton(Uses(0))
        .singleton(Rewind::new(2.0))
        .keep_through_rewinds::<Uses>()
        .add_system(Phase::Startup, floor)
        .add_system(Phase::FixedUpdate, (rain, power))
}

fn start(app: App, words: &str) -> Runner {
    let words = ["game", "--headless", "--play"]
        .into_iter()
        .chain(words.split_whitespace());
    app.start(RunOptions::from_args(words).unwrap()).unwrap()
}

fn steps(game: &Runner) -> u64 {
    game.engine().clock().steps()
}

fn cubes(game: &Runner) -> Vec<(Entity, Transform)> {
    let all = game.world().read::<(Entity, &Transform)>();
    all.iter().map(|(cube, place)| (cube, *place)).collect()
}

#[test]
fn the_game_goes_back_and_has_the_same_future_but_for_what_is_kept() -> safi::Result<()> {
    let (mut game, mut plain) = (app().headless()?, app().headless()?);
    game.step(179)?;
    game.press(Key::W).tap(Key::R).step(1)?;
    plain.step(120)?;
    assert_eq!((steps(&game), cubes(&game)), (120, cubes(&plain)));
    assert_eq!(game.engine().clock().steps_played(), 180);
    assert!(Input::of(game.world()).held(Key::W));

    game.step(100)?;
    plain.step(100)?;
    assert_eq!(cubes(&game), cubes(&plain));
    assert_eq!(game.world().singleton::<Uses>().unwrap().0, 1);
    Ok(())
}

#[test]
fn it_stops_at_its_limit_at_forget_and_at_a_load() -> safi::Result<()> {
    let mut game = app().headless()?;
    let rewind = |game: &mut Runner| {
        (0..4).for_each(|_| game.tap(Key::R).step(1).unwrap());
        steps(game)
    };
    game.step(300)?;
    assert_eq!(rewind(&mut game), 180);
    game.step(100)?;
    game.tap(Key::F).step(50)?;
    assert_eq!(rewind(&mut game), 282);

    game.step(30)?;
    let save = game.engine().save_game("slot")?;
    game.engine_mut().load_game(&save)?;
    game.step(30)?;
    assert_eq!(rewind(&mut game), 315);
    Ok(())
}

#[test]
fn it_is_the_same_at_any_frame_rate() {
    fn twice(clock: &Clock, rewind: &mut Rewind) {
        if [100, 133].contains(&clock.steps_played()) {
            rewind.by(0.7);
        }
    }
    let ends = [20, 60, 144].map(|fps| {
        let mut game = start(
            app().add_system(Phase::FixedUpdate, twice),
            &format!("--fps {fps}"),
        );
        game.step(4 * fps).unwrap();
        (steps(&game), game.engine().checksum())
    });
    assert_eq!(ends, [(155, ends[0].1); 3]);
}

#[test]
fn seeks_replays_and_both_checks_pass_through_it() -> safi::Result<()> {
    let (sandbox, mut rng) = (Sandbox::new(), Rng::new(5));
    let file = sandbox.path("run.rec");
    let words = format!(
        "--check-determinism --sync-test --record {}",
        file.display()
    );
    let mut game = start(app().history(Some(64 << 20)), &words);
    let mut checksums = Vec::new();
    for _ in 0..300 {
        if rng.chance(0.02) {
            game.tap(Key::R);
        }
        game.step(1)?;
        checksums.push(game.engine().checksum());
    }
    assert!(game.world().singleton::<Uses>().unwrap().0 > 2);
    for frame in (0..20).map(|_| rng.int(1..=300)).chain([300]) {
        game.seek(Seek::Frame(frame as u64))?;
        assert_eq!(game.engine().checksum(), checksums[frame as usize - 1]);
    }
    game.finish()?;
    assert_eq!(app().replay(&file)?.engine().checksum(), checksums[299]);
    Ok(())
}

#[test]
fn a_watch_names_it_as_the_writer() -> safi::Result<()> {
    let mut game = app().history(Some(64 << 20)).headless()?;
    game.world_mut().spawn((
        Name::new("Stone"),
        Shape::sphere(1.0),
        Body::dynamic(),
        Transform::at(0.0, 99.0, 0.0),
    ));
    game.step(70)?;
    game.tap(Key::R).step(1)?;
    let changes = game.changes("Stone/Transform.position")?;
    assert_eq!(&*changes.last().unwrap().system, "rewind");
    Ok(())
}

#[test]
fn a_bug_report_starts_where_no_rewind_leads_before_it() -> safi::Result<()> {
    let sandbox = Sandbox::new();
    let slow = || {
        app()
            .fixed_step(0.25, 0)
            .data_folder(sandbox.path(""))
            .bug_reports(Key::F12)
    };
    let mut game = start(slow(), "--fps 4");
    game.step(41)?;
    game.tap(Key::R).step(260)?;
    let replayed = slow().replay(game.write_bug_report()?)?;
    assert_eq!(replayed.engine().checksum(), game.engine().checksum());
    Ok(())
}

#[test]
fn it_does_nothing_in_a_match() -> safi::Result<()> {
    let mut game = app().network(&Network::in_memory()).headless()?;
    game.step(90)?;
    game.host("0", MatchOptions::default())?;
    game.step(90)?;
    let before = steps(&game);
    game.tap(Key::R).step(5)?;
    assert_eq!(game.world().singleton::<Uses>().unwrap().0, 1);
    assert!(steps(&game) > before);
    Ok(())
}

#[test]
fn asking_in_every_step_runs_the_game_backwards_in_silence() -> safi::Result<()> {
    fn hold(input: Input, dt: Dt, rewind: &mut Rewind) {
        if input.held(Key::B) {
            rewind.by(dt.seconds());
        }
    }
    let mut game = app().add_system(Phase::FixedUpdate, hold).headless()?;
    game.engine_mut().set_presenting(true);
    let mut capture = safi::audio::Capture::new(game.world_mut());
    let clips = game.world_mut().init_singleton::<Clips>();
    clips.insert("hum", Clip::from_fn(9.0, |_| 0.5));
    game.world_mut().spawn(Sound::new("hum"));
    game.step(90)?;
    assert!(capture.mix(0.2).last().unwrap()[0] > 0.4);
    game.press(Key::B).step(10)?;
    let rewind = game.world().singleton::<Rewind>().unwrap();
    assert_eq!(
        (steps(&game), rewind.available(), rewind.has_just_happened()),
        (60, 0.95, true)
    );
    assert_eq!(capture.mix(0.2).last().unwrap()[0], 0.0);
    Ok(())
}

#[test]
fn a_bad_length_is_a_fault() {
    let mut game = app().singleton(Rewind::new(f32::NAN)).headless().unwrap();
    let error = game.step(1).unwrap_err().to_string();
    assert!(
        error.contains("`rewind`") && error.contains("seconds is NaN"),
        "{error}"
    );
}
