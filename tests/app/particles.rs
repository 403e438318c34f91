//! Particles through seeks, saves and frame rates.

use safi::assets::DrawList;
use safi::prelude::*;

#[derive(Component, Clone)]
struct Torch;

/// A torch that circles and is put out now and then, and sparks at random places.
fn app() -> App {
    let start = |mut commands: Commands| {
        _ = commands.spawn((Torch, Particles::fire(), Transform::IDENTITY))
    };
    let play = |clock: &Clock,
                rng: &mut Rng,
                mut torches: Query<(&mut Transform, &mut Particles), With<Torch>>,
                mut commands: Commands| {
        for (mut transform, fire) in &mut torches {
            transform.position.x = math::sin(clock.steps().min(150) as f32 / 20.0);
            fire.emitting = clock.steps() % 40 < 30;
        }
        if clock.steps().is_multiple_of(25) {
            let place = Transform::at(rng.range(-2.0..2.0), 1.0, 0.0);
            commands.spawn((Particles::sparks().then_despawn(), place));
        }
    };
    (App::new().mode(Mode::Play).register::<Torch>())
        .add_system(Phase::Startup, start)
        .add_system(Phase::FixedUpdate, play)
}

fn shown(game: &mut Runner) -> String {
    safi::assets::redraw(game.world_mut());
    let list = game.world().singleton::<DrawList>().unwrap();
    format!("{:?} {:?}", list.particles, list.emitter_poses)
}

#[test]
fn a_seek_and_a_save_give_the_same_particles() {
    let mut game = app().history(Some(64 << 20)).headless().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut seen = Vec::new();
    for step in 1..=200 {
        game.step(1).unwrap();
        seen.push(shown(&mut game));
        if step == 110 {
            game.save_game(folder.path().join("a.save")).unwrap();
        }
    }
    assert!(seen.windows(2).all(|pair| pair[0] != pair[1]));
    for step in [170, 3, 96, 41, 200] {
        game.seek(Seek::Step(step)).unwrap();
        assert_eq!(shown(&mut game), seen[step as usize - 1], "{step}");
    }
    let mut loaded = app().headless().unwrap();
    loaded
        .load_game(folder.path().join("a.save"))
        .unwrap()
        .step(1)
        .unwrap();
    while loaded.engine().clock().steps() < 130 {
        loaded.step(1).unwrap();
    }
    assert_eq!(shown(&mut loaded), seen[129]);
}

#[test]
fn spent_emitters_go_in_the_same_step_at_any_frame_rate() {
    let runs = [30, 60, 120].map(|fps| {
        let (mut game, mut counts) = (app().headless().unwrap(), Vec::new());
        for frame in 1..=fps * 4 {
            game.tick_dt(1.0 / f64::from(fps)).unwrap();
            if frame % (fps / 30) == 0 {
                counts.push(game.world().read::<&Particles>().iter().count());
            }
        }
        counts
    });
    assert!(runs[0] == runs[1] && runs[1] == runs[2]);
    // Sparks come every 25 steps and live for 60.
    assert_eq!(runs[0].iter().max(), Some(&4));
}

#[test]
fn a_save_does_not_grow_with_the_number_of_particles() {
    let folder = tempfile::tempdir().unwrap();
    let bytes = [10.0, 100_000.0].map(|rate| {
        let mut game = App::new().mode(Mode::Play).headless().unwrap();
        game.world_mut()
            .spawn((Particles::stream(rate, 1.0), Transform::IDENTITY));
        game.step(90).unwrap();
        shown(&mut game);
        let alive = game.world().singleton::<DrawList>().unwrap().particles[0].waves;
        assert!(alive.abs_diff(rate as u32) <= 1);
        game.save_game(folder.path().join("a.save")).unwrap();
        folder.path().join("a.save").metadata().unwrap().len()
    });
    assert!(bytes[0].abs_diff(bytes[1]) < 16, "{bytes:?}");
}

/// An emitter, and what the steps do to it.
fn scripted(particles: Particles, script: fn(u64, &mut Particles)) -> (Runner, Entity) {
    let play = move |clock: &Clock, mut all: Query<&mut Particles>| {
        all.par_each(|own| script(clock.steps(), own))
    };
    let mut game = App::new()
        .mode(Mode::Play)
        .add_system(Phase::FixedUpdate, play)
        .headless()
        .unwrap();
    let entity = game.world_mut().spawn((particles, Transform::IDENTITY));
    (game, entity)
}

fn bursts(game: &mut Runner) -> usize {
    shown(game);
    game.world()
        .singleton::<DrawList>()
        .unwrap()
        .particles
        .len()
}

#[test]
fn every_shot_has_its_burst_at_any_frame_rate() {
    for fps in [15, 30, 60, 144] {
        let (mut game, _) = scripted(Particles::burst(10, 2.0), |step, own| match step {
            5 | 9 => own.emitting = false,
            6 | 10 => own.emitting = true,
            13 | 14 => own.restart(),
            _ => {}
        });
        (0..fps).for_each(|_| _ = game.tick_dt(1.0 / f64::from(fps)).unwrap());
        assert_eq!(bursts(&mut game), 5, "{fps}");
    }
}

#[test]
fn a_burst_outlasts_the_hitch_that_it_began_in() {
    let (mut game, _) = scripted(Particles::burst(10, 0.15), |_, _| {});
    game.tick_dt(0.25).unwrap();
    assert_eq!(bursts(&mut game), 1);
}

#[test]
fn a_burst_is_despawned_a_lifetime_after_it_last_fired() {
    let mut mine = Particles::burst(10, 1.0).then_despawn();
    mine.emitting = false;
    let (mut game, mine) = scripted(mine, |step, own| {
        if step == 100 || step == 150 {
            own.restart();
        }
    });
    game.step(209).unwrap();
    assert!(game.world().has::<Particles>(mine));
    game.step(3).unwrap();
    assert!(!game.world().has::<Particles>(mine));
}
