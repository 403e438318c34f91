//! Animation, navigation, players and vehicles.

mod animation;
mod navigation;
mod players;
#[path = "../../../examples/support/puppet.rs"]
mod puppet;
mod vehicles;

use safi::prelude::*;

/// One line for each step, kept in the simulation.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Diary(Vec<String>);

fn diary(game: &Runner) -> Vec<String> {
    game.world().singleton::<Diary>().unwrap().0.clone()
}

fn playing() -> App {
    App::new().mode(Mode::Play).singleton(Diary::default())
}

/// What the app's steps write in the diary is the same at any frame rate, after seeks and after a load.
#[track_caller]
fn assert_timeless(steps: u64, app: impl Fn() -> App) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let (save, mut game) = (
        folder.path().join("a.save"),
        app().history(Some(64 << 20)).headless().unwrap(),
    );
    game.step(steps / 2).unwrap();
    game.save_game(&save).unwrap();
    game.step(steps - steps / 2).unwrap();
    let expected = diary(&game);
    let assert_same = |game: &Runner, what: &str| {
        let found = diary(game);
        assert!(found.len() >= expected.len(), "{what}");
        found
            .iter()
            .zip(&expected)
            .for_each(|(found, expected)| assert_eq!(found, expected, "{what}"));
    };
    for fps in [30.0, 144.0] {
        let mut other = app().headless().unwrap();
        while other.engine().clock().steps() < steps {
            other.tick_dt(1.0 / fps).unwrap();
        }
        assert_same(&other, &format!("at {fps} fps"));
    }
    for back_to in [steps * 2 / 3, 7] {
        game.seek(Seek::Step(back_to)).unwrap();
        game.edit(Edit::SetMode(Mode::Play));
        while game.engine().clock().steps() < steps {
            game.tick().unwrap();
        }
        assert_same(&game, "after a seek");
    }
    let mut loaded = app().headless().unwrap();
    loaded
        .load_game(&save)
        .unwrap()
        .step(steps - steps / 2 + 1)
        .unwrap();
    assert_same(&loaded, "after a load");
    expected
}

fn block(world: &mut World, size: [f32; 3], at: [f32; 3]) -> Entity {
    world.spawn((
        Collider::cuboid(size[0], size[1], size[2]),
        Transform::from_position(at.into()),
    ))
}

fn position(game: &Runner, entity: Entity) -> Vec3 {
    GlobalTransform::compute(game.world(), entity)
        .translation
        .into()
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, within: f32) {
    assert!(
        found.distance(expected) <= within,
        "{found} is not {expected}"
    );
}
