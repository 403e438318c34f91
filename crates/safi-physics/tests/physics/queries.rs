use safi_core::ecs::{Entity, Query};
use safi_core::glam::Vec3;
use safi_core::{Mode, Phase, Rng, Shape, Transform};
use safi_physics::{Body, Collider, Filter, Physics};

use crate::game::{Game, assert_at, assert_near};

fn below(game: &mut Game, filter: Filter) -> Option<(Entity, f32)> {
    let hit =
        Physics::of(game).cast_ray(Vec3::Y * 10.0, Vec3::NEG_Y * 3.0, f32::INFINITY, filter)?;
    Some((hit.entity, hit.distance))
}

#[test]
fn queries_follow_edits_and_restores_without_a_step() {
    let (mut game, ground) = Game::with_ground();
    game.engine.set_mode(Mode::Edit);
    let cube = game.cube(0.0, 4.5, 0.0);
    let before = game.engine.snapshot();
    assert_eq!(below(&mut game, Filter::SOLIDS), Some((cube, 5.0)));
    *game.edit::<Shape>(cube) = Shape::cube(3.0);
    assert_eq!(below(&mut game, Filter::SOLIDS), Some((cube, 4.0)));
    game.edit::<Transform>(cube).position.x = 5.0;
    assert_eq!(below(&mut game, Filter::SOLIDS), Some((ground, 10.0)));
    game.despawn(ground);
    assert_eq!(below(&mut game, Filter::SOLIDS), None);
    game.engine.restore(&before).unwrap();
    assert_eq!(below(&mut game, Filter::SOLIDS), Some((cube, 5.0)));
}

#[test]
fn filters_choose_by_layer_sensor_and_body() {
    let (mut game, ground) = Game::with_ground();
    let gate = game.spawn((Collider::sphere(1.0).sensor(), Transform::at(0.0, 8.0, 0.0)));
    let body = game.cube(0.0, 2.0, 0.0);
    let hat = game.spawn((
        Collider::sphere(1.0).with_layers(2),
        Transform::at(0.0, 2.0, 0.0),
    ));
    game.set_parent(hat, body).unwrap();
    let all = Filter::SOLIDS.with_sensors();
    let filters = [
        all,
        Filter::SOLIDS,
        Filter::SOLIDS.on_layers(1),
        Filter::except(hat),
        Filter::except(body),
    ];
    assert_eq!(
        filters.map(|filter| below(&mut game, filter).unwrap().0),
        [gate, hat, body, body, ground]
    );
    let hits = Physics::of(&mut game).cast_ray_all(Vec3::Y * 10.0, Vec3::NEG_Y, 9.0, all);
    assert_eq!(
        hits.iter()
            .map(|hit| (hit.entity, hit.body))
            .collect::<Vec<_>>(),
        [(gate, gate), (hat, body), (body, body)]
    );
}

#[test]
fn shapes_are_cast_and_overlapped() {
    let (mut game, ground) = Game::with_ground();
    let cube = game.cube(5.0, 0.5, 0.0);
    let physics = Physics::of(&mut game);
    let (ball, start) = (Shape::sphere(0.4), Transform::at(0.0, 0.5, 0.0));
    let hit = physics
        .cast_shape(ball, start, Vec3::X, 10.0, Filter::SOLIDS)
        .unwrap();
    assert_eq!(hit.entity, cube);
    assert_near(hit.distance, 4.1, 1e-3);
    assert_at(hit.point, [4.5, 0.5, 0.0], 0.01);
    assert_at(hit.normal, [-1.0, 0.0, 0.0], 0.01);
    assert_eq!(
        physics.cast_shape(ball, start, Vec3::X, 4.0, Filter::SOLIDS),
        None
    );
    assert_eq!(
        physics.overlaps(
            Shape::sphere(1.0),
            Transform::at(4.0, 0.5, 0.0),
            Filter::SOLIDS
        ),
        [ground, cube]
    );
    assert_eq!(
        physics.overlaps(
            Shape::sphere(1.0),
            Transform::at(3.7, 1.8, 0.0),
            Filter::SOLIDS
        ),
        []
    );
    assert_eq!(
        physics.at_point(Vec3::new(5.0, 0.9, 0.0), Filter::SOLIDS),
        [cube]
    );

    assert_eq!(
        physics.cast_ray(Vec3::NAN, Vec3::X, 9.0, Filter::SOLIDS),
        None
    );
    assert_eq!(
        physics.cast_ray(Vec3::Y, Vec3::ZERO, 9.0, Filter::SOLIDS),
        None
    );
    assert_eq!(
        physics.cast_ray(Vec3::Y, Vec3::NEG_Y, f32::NAN, Filter::SOLIDS),
        None
    );
    assert_eq!(
        physics.cast_shape(Shape::sphere(-1.0), start, Vec3::X, 9.0, Filter::SOLIDS),
        None
    );
    assert_eq!(
        physics.overlaps(ball, Transform::at(f32::NAN, 0.0, 0.0), Filter::SOLIDS),
        []
    );
}

#[test]
fn a_system_can_shoot_what_it_hits() {
    let mut game = Game::empty();
    let target = game.cube(5.0, 0.0, 0.0);
    let shoot = |physics: Physics, mut bodies: Query<(&mut Body, &mut Transform)>| {
        let hit = physics
            .cast_ray(Vec3::Z * 0.4, Vec3::X, 10.0, Filter::SOLIDS)
            .unwrap();
        bodies
            .get_mut(hit.body)
            .unwrap()
            .0
            .apply_impulse_at(Vec3::X, hit.point);
    };
    game.engine.add_system(Phase::Startup, shoot).unwrap();
    game.step(1);
    assert_near(game.body(target).velocity.x, 1.0, 1e-4);
    let side = game.position(target) + Vec3::Z;
    assert_near(
        Physics::of(&mut game).velocity_at(target, side).x,
        1.0 + 0.4 * 6.0,
        0.01,
    );
}

/// Many balls share each spot, so that ties would show any trace of the search tree's history.
#[test]
fn results_match_a_search_of_every_ball_after_any_edits() {
    for seed in 0..8 {
        let (mut game, mut rng) = (Game::empty(), Rng::new(seed));
        let mut balls = Vec::new();
        for _ in 0..600 {
            let spot = Vec3::new(rng.int(0..6) as f32, 0.0, rng.int(0..3) as f32) * 2.0;
            for _ in 0..rng.int(1..3) {
                match (rng.int(0..7), rng.choose(&balls).copied()) {
                    (0 | 1, Some(ball)) => {
                        game.despawn(ball);
                        balls.retain(|other| *other != ball);
                    }
                    (2 | 3, Some(ball)) => game.edit::<Transform>(ball).position = spot,
                    (4, Some(ball)) => game.edit::<Transform>(ball).position.x = f32::NAN,
                    _ => balls
                        .push(game.spawn((Collider::sphere(0.5), Transform::from_position(spot)))),
                }
            }
            let place = |ball: &Entity| game.get::<Transform>(*ball).unwrap().position;
            let ahead = balls
                .iter()
                .filter(|ball| place(ball).z == spot.z && place(ball).x >= spot.x);
            let expected = ahead
                .min_by_key(|ball| (place(ball).x as i32, **ball))
                .copied();
            let hit =
                Physics::of(&mut game).cast_ray(spot - Vec3::X, Vec3::X, 50.0, Filter::SOLIDS);
            assert_eq!(hit.map(|hit| hit.entity), expected, "seed {seed}");
        }
    }
}
