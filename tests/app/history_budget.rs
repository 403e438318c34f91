//! History takes no more memory than it is given, whatever the game does.

use safi::prelude::*;

const BUDGET: usize = 8 << 20;

/// Compares the most that the game ever holds with history and without.
#[track_caller]
fn assert_within_budget(app: impl Fn() -> App, steps: u64) {
    let peak = |budget| {
        let mut game = app().history(budget).headless().unwrap();
        allocation_counter::measure(|| game.step(steps).unwrap()).bytes_max as usize
    };
    let growth = peak(Some(BUDGET)) - peak(None);
    assert!((BUDGET / 3..BUDGET * 5 / 4).contains(&growth), "{growth}");
}

fn pile(mut commands: Commands) {
    commands.spawn((Shape::cuboid(90.0, 1.0, 90.0), Body::fixed()));
    let place = |nth: i32| Transform::at((nth % 20 * 2) as f32, 1.0, (nth / 20 * 2) as f32);
    let body = Body::dynamic().always_awake();
    commands.spawn_batch((0..300).map(move |nth| (Shape::cube(1.0), body, place(nth))));
}

#[test]
fn after_nearly_every_body_is_despawned() {
    fn unload(clock: &Clock, bodies: Query<Entity, With<Body>>, mut commands: Commands) {
        let doomed = bodies.iter().skip(2).filter(|_| clock.steps() == 20);
        doomed.for_each(|entity| commands.despawn(entity));
    }
    let app = || App::new().add_system(Phase::Startup, pile);
    assert_within_budget(|| app().add_system(Phase::FixedUpdate, unload), 1500);
}

#[test]
fn with_bodies_that_never_sleep() {
    assert_within_budget(|| App::new().add_system(Phase::Startup, pile), 450);
}

#[test]
fn with_a_large_singleton_that_cannot_be_serialized() {
    #[derive(Component, Clone)]
    struct Tiles(Vec<u32>);
    let dig = |tiles: &mut Tiles| tiles.0[0] += 1;
    let app = || App::new().singleton(Tiles(vec![0; 100_000]));
    assert_within_budget(|| app().add_system(Phase::FixedUpdate, dig), 1500);
}

#[test]
fn with_a_past_that_gameplay_keeps() {
    #[derive(Component, Clone)]
    struct Tiles(Vec<u32>);
    let dig = |tiles: &mut Tiles| tiles.0[0] += 1;
    let app = || {
        App::new()
            .singleton(Tiles(vec![0; 10_000]))
            .singleton(Rewind::new(1.0))
    };
    assert_within_budget(|| app().add_system(Phase::FixedUpdate, dig), 3000);
}

#[test]
fn keyframes_are_small_again_once_every_body_is_gone() {
    let app = App::new().add_system(Phase::Startup, pile);
    let mut game = app.history(Some(BUDGET)).headless().unwrap();
    game.step(20).unwrap();
    let bodies: Vec<_> = game
        .world()
        .read_filtered::<Entity, With<Body>>()
        .iter()
        .collect();
    bodies
        .into_iter()
        .for_each(|body| _ = game.world_mut().despawn(body));
    game.step(60).unwrap();
    let before = game.timeline().memory_used();
    game.step(300).unwrap();
    let growth = game.timeline().memory_used() - before;
    assert!(growth < 200_000, "{growth}");
}

#[test]
fn a_budget_that_is_too_small_is_said_once() {
    let said = crate::support::logged(|| {
        let app = App::new().add_system(Phase::Startup, pile);
        app.history(Some(400_000))
            .headless()
            .unwrap()
            .step(100)
            .unwrap();
    });
    assert_eq!(
        said.matches("budget of 0.38 MiB is too small").count(),
        1,
        "{said}"
    );
}
