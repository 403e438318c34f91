//! A loaded game has the same future, bit for bit.

use safi::prelude::*;

use super::game::{Tally, game};
use super::{assert_has, child, child_task, loaded, one, save_of, start};
use crate::support::{Sandbox, succeeded};

/// The checksums of further frames, whose lengths and keys follow from the seed.
fn future(game: &mut Runner, seed: u64, frames: usize) -> String {
    let mut rng = Rng::new(seed);
    let mut frame = |_| {
        if rng.chance(0.03) {
            _ = if rng.chance(0.5) {
                game.press(Key::D)
            } else {
                game.release(Key::D)
            };
        }
        game.tick_dt(f64::from(rng.int(5..30)) / 1000.0).unwrap();
        format!("{}\n", game.engine().checksum())
    };
    (0..frames).map(&mut frame).collect()
}

#[test]
fn a_fresh_process_goes_on_bit_for_bit() {
    if let Some(seed) = child_task() {
        // Its own start is another level, which the save must replace whole.
        let mut game = start(game(u64::MAX), "--load-game game.save").unwrap();
        return std::fs::write("future", future(&mut game, seed.parse().unwrap(), 300)).unwrap();
    }
    let seeds = std::env::var("SAFI_TEST_SEEDS").map_or(6, |seeds| seeds.parse().unwrap());
    let mut contacts = 0;
    for seed in 0..seeds {
        let (sandbox, mut game) = (Sandbox::new(), game(seed).headless().unwrap());
        future(&mut game, !seed, Rng::new(seed).int(1..250) as usize);
        game.save_game(sandbox.path("game.save")).unwrap();
        let expected = future(&mut game, seed, 300);
        let test = "a_fresh_process_goes_on_bit_for_bit";
        succeeded(child(&sandbox, test, &seed.to_string()).output().unwrap());
        let got = std::fs::read_to_string(sandbox.path("future")).unwrap();
        let differs = expected.lines().zip(got.lines()).position(|(a, b)| a != b);
        assert_eq!((differs, got.len()), (None, expected.len()), "seed {seed}");
        contacts += one::<Tally>(&game).contacts;
    }
    assert!(contacts > 100);
}

#[test]
fn saving_changes_nothing_and_a_used_world_takes_a_save_as_a_fresh_one_does() {
    let [mut saving, mut plain, mut used] = [1, 1, 2].map(|seed| game(seed).headless().unwrap());
    for game in [&mut saving, &mut plain, &mut used] {
        future(game, 0, 90);
    }
    let save = save_of(&saving);
    assert_eq!(used.engine_mut().load_game(&save).unwrap().dropped, [""; 0]);
    let expected = future(&mut plain, 5, 120);
    assert_eq!(future(&mut saving, 5, 120), expected);
    assert_eq!(future(&mut used, 5, 120), expected);
}

#[test]
fn the_flags_save_and_load_the_viewer() {
    let sandbox = Sandbox::new();
    let whole = sandbox.state("--play --frames 90");
    for name in ["half.save", "half"] {
        sandbox.run(&format!("--headless --play --frames 30 --save-game {name}"));
        assert_eq!(
            sandbox.state(&format!("--frames 60 --load-game {name}")),
            whole
        );
    }
    assert!(sandbox.path("safi/saves/slot-half.save").is_file());

    sandbox.run("--headless --load-game half --save-game half --frames 30 --record on.rec");
    assert_eq!(sandbox.state("--frames 30 --load-game half"), whole);
    std::fs::remove_dir_all(sandbox.path("safi/saves")).unwrap();
    assert_eq!(
        sandbox.state("--replay on.rec"),
        sandbox.state("--play --frames 60")
    );
}

#[test]
fn a_save_from_another_solver_opens_without_its_caches() {
    let mut game = game(3).headless().unwrap();
    game.step(100).unwrap();
    let save = super::bad_files::with_world(&save_of(&game), |world| {
        let at = world
            .windows(8)
            .position(|text| text == b"rapier 0")
            .unwrap();
        world[at + 7] = b'9';
    });
    let (mut other, dropped) = loaded(super::game::game(3), &save);
    assert_has(dropped.concat(), &["caches of physics", "rapier 9"]);
    assert_eq!(other.engine().checksum(), game.engine().checksum());
    for game in [&mut game, &mut other] {
        game.step(3).unwrap();
    }
    for (entity, place) in game.world().read::<(Entity, &Transform)>() {
        let there = other.world().get::<Transform>(entity).unwrap();
        assert!(place.position.distance(there.position) < 0.05, "{entity}");
    }
}

#[test]
fn a_changed_or_missing_model_is_followed_and_reported() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("rock.gltf", crate::support::triangle(""));
    let app = || super::app().assets(sandbox.path(""));
    let mut game = app().headless().unwrap();
    let rock = game.world_mut().spawn((
        Model::new("rock.gltf"),
        Collider::auto(),
        Transform::IDENTITY,
    ));
    game.step(3).unwrap();
    let save = save_of(&game);
    assert_eq!(loaded(app(), &save).1, [""; 0]);

    sandbox.write(
        "rock.gltf",
        crate::support::triangle(r#""scale": [2, 2, 2],"#),
    );
    assert_has(loaded(app(), &save).1.concat(), &["model has changed"]);

    std::fs::remove_file(file).unwrap();
    let (mut game, dropped) = loaded(app(), &save);
    assert_has(dropped.concat(), &["rock.gltf"]);
    game.step(2).unwrap();
    assert!(game.world().has::<Model>(rock) && !game.world().has::<LoadedModel>(rock));
}

#[test]
fn colliders_that_share_a_model_do_not_each_store_it() {
    let level = || {
        App::new().add_system(Phase::Startup, |world: &mut World| {
            let mesh = Assets::of(world).add_mesh("rock", Mesh::rounded_cuboid(Vec3::ONE, 0.2));
            for x in 0..40 {
                let place = Transform::at(x as f32, 0.0, 0.0);
                world.spawn((Model::new(&mesh), Collider::auto(), place));
            }
            world.spawn((
                Model::new(&mesh),
                Body::dynamic(),
                Transform::at(3.3, 1.2, 0.4),
            ));
        })
    };
    let mut first = level().headless().unwrap();
    first.step(20).unwrap();
    let save = save_of(&first);
    assert!(save.bytes().len() < 20_000, "{}", save.bytes().len());
    let (mut second, dropped) = loaded(level(), &save);
    assert_eq!(dropped, [""; 0]);
    first.step(60).unwrap();
    second.step(60).unwrap();
    assert_eq!(first.engine().checksum(), second.engine().checksum());
}
