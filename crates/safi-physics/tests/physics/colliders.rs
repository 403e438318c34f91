use safi_core::glam::{Quat, Vec3};
use safi_core::{Shape, Transform};
use safi_physics::{Body, Character, Collider, Joint, Motor, outlines};

use crate::game::{Game, assert_at, assert_near, funnel};

#[test]
fn every_shape_rests_at_its_own_height_at_any_scale() {
    let shapes = [
        Shape::cube(1.0),
        Shape::sphere(0.4),
        Shape::capsule(0.3, 1.0),
        Shape::cylinder(0.5, 0.6),
        Shape::cone(0.5, 0.8),
    ];
    let scales = [
        Vec3::ONE,
        Vec3::splat(2.0),
        Vec3::new(1.0, 0.5, 1.0),
        Vec3::new(-2.0, 1.5, 1.0),
    ];
    let (mut game, _) = Game::with_ground();
    let mut dropped = Vec::new();
    for (row, shape) in shapes.into_iter().enumerate() {
        for (column, scale) in scales.into_iter().enumerate() {
            let place = Transform::at(row as f32 * 4.0, 2.0, column as f32 * 4.0).with_scale(scale);
            dropped.push((
                game.spawn((shape, Body::dynamic().upright(), place)),
                shape.size().y * scale.y / 2.0,
            ));
        }
    }
    game.step(120);
    for (entity, height) in dropped {
        assert_near(game.position(entity).y, height, 0.02);
    }
}

#[test]
fn a_collider_overrides_the_shape_and_follows_edits() {
    let (mut game, _) = Game::with_ground();
    let cube = game.cube(0.0, 3.0, 0.0);
    game.insert(
        cube,
        Collider::cuboid(2.0, 2.0, 2.0).with_offset(Vec3::NEG_Y),
    )
    .unwrap();
    game.step(120);
    assert_near(game.position(cube).y, 2.0, 0.02);
    game.remove::<Collider>(cube);
    game.step(120);
    assert_near(game.position(cube).y, 0.5, 0.02);
    *game.edit::<Shape>(cube) = Shape::sphere(0.2);
    game.step(120);
    assert_near(game.position(cube).y, 0.2, 0.02);
}

#[test]
fn a_model_is_a_mesh_when_fixed_and_a_hull_on_request() {
    let rest = |collider: Collider| {
        let mut game = Game::empty();
        game.spawn((funnel(), collider));
        let ball = game.spawn((
            Shape::sphere(0.2),
            Body::dynamic().with_damping(1.0, 1.0),
            Transform::at(0.5, 2.0, 0.0),
        ));
        game.step(500);
        game.position(ball)
    };
    assert_at(rest(Collider::auto()), [0.0, 0.224, 0.0], 0.03);
    assert_at(rest(Collider::mesh()), [0.0, 0.224, 0.0], 0.03);
    assert_at(rest(Collider::hull()), [0.5, 1.2, 0.0], 0.02);
}

#[test]
fn a_dynamic_model_or_point_cloud_lands_on_its_hull() {
    let (mut game, _) = Game::with_ground();
    let flipped =
        |x| Transform::at(x, 3.0, 0.0).with_rotation(Quat::from_rotation_x(std::f32::consts::PI));
    let late = game.spawn((Body::dynamic(), flipped(0.0)));
    let cloud = game.spawn((
        Collider::convex(funnel().triangles().positions),
        Body::dynamic(),
        flipped(6.0),
    ));
    game.step(5);
    game.insert(late, funnel()).unwrap();
    game.step(120);
    assert_near(game.position(late).y, 1.0, 0.02);
    assert_near(game.position(cloud).y, 1.0, 0.02);
}

#[test]
fn a_model_becomes_a_hull_when_its_body_turns_dynamic() {
    let mut game = Game::empty();
    let bowl = game.spawn((funnel(), Body::fixed()));
    let ball = game.spawn((
        Shape::sphere(0.2),
        Body::dynamic(),
        Transform::at(0.5, 2.0, 0.0),
    ));
    game.step(3);
    *game.edit::<Body>(bowl) = Body::dynamic().upright();
    game.edit::<Body>(bowl).lock_position = [true; 3];
    game.step(60);
    assert_near(game.position(ball).y, 1.2, 0.02);
}

#[test]
fn children_colliders_make_one_body_and_bare_shapes_are_decoration() {
    let (mut game, _) = Game::with_ground();
    let table = game.spawn((
        Shape::cuboid(3.0, 0.2, 1.0),
        Body::dynamic(),
        Transform::at(0.0, 3.0, 0.0),
    ));
    let legs = [-1.0, 1.0].map(|x| {
        game.spawn((
            Shape::cuboid(0.2, 1.0, 1.0),
            Collider::auto(),
            Transform::at(x, -0.6, 0.0),
        ))
    });
    let cloth = game.spawn(Shape::cube(4.0));
    for child in [legs[0], legs[1], cloth] {
        game.set_parent(child, table).unwrap();
    }
    game.step(150);
    assert_at(game.position(table), [0.0, 1.1, 0.0], 0.02);
    game.despawn(legs[0]);
    game.set_parent(legs[1], None).unwrap();
    game.step(150);
    assert_at(game.position(table), [0.0, 0.1, 0.0], 0.02);
}

#[test]
fn layers_let_things_through() {
    let mut game = Game::empty();
    game.spawn(
        Collider::cuboid(20.0, 1.0, 20.0)
            .with_layers(0b010)
            .ignoring(0b100),
    );
    let mut drop =
        |x, collider| game.spawn((collider, Body::dynamic(), Transform::at(x, 2.0, 0.0)));
    let plain = drop(0.0, Collider::sphere(0.5));
    let ignored = drop(2.0, Collider::sphere(0.5).with_layers(0b100));
    let ignoring = drop(4.0, Collider::sphere(0.5).ignoring(0b010));
    game.step(200);
    assert_near(game.position(plain).y, 1.0, 0.02);
    assert!(game.position(ignored).y < -5.0 && game.position(ignoring).y < -5.0);
    game.edit::<Collider>(plain).ignores = 0b010;
    game.step(90);
    assert!(game.position(plain).y < -5.0);
}

#[test]
fn friction_and_bounce_take_effect() {
    let (mut game, ground) = Game::with_ground();
    game.insert(ground, Collider::auto().with_friction(0.0))
        .unwrap();
    let sliding = Body::dynamic().with_velocity(Vec3::X * 3.0);
    let ice = game.spawn((
        Collider::cuboid(1.0, 1.0, 1.0).with_friction(0.0),
        sliding,
        Transform::at(0.0, 0.5, 0.0),
    ));
    let rubber = game.spawn((
        Collider::cuboid(1.0, 1.0, 1.0).with_friction(1.0),
        sliding,
        Transform::at(0.0, 0.5, 3.0),
    ));
    let ball = game.spawn((
        Collider::sphere(0.5).with_bounce(0.8),
        Body::dynamic(),
        Transform::at(0.0, 2.5, 6.0),
    ));
    game.step(69);
    assert_near(game.body(ice).velocity.x, 3.0, 0.01);
    assert_near(game.position(rubber).x, 9.0 / 9.81, 0.05);
    assert_near(game.position(ball).y, 0.5 + 2.0 * 0.64, 0.15);
}

#[test]
fn outlines_lie_on_the_colliders_without_a_step() {
    let mut game = Game::empty();
    let cube = game.spawn((
        Shape::cube(1.0),
        Body::dynamic(),
        Transform::at(5.0, 0.0, 0.0).with_scale(Vec3::splat(2.0)),
    ));
    let ball = game.spawn(Collider::sphere(2.0).sensor());
    let (mesh, hull) = (
        game.spawn((funnel(), Collider::mesh())),
        game.spawn((funnel(), Collider::hull())),
    );
    let of = |entity| {
        let mut lines = Vec::new();
        outlines(&game, |other| other == entity, |line| lines.push(line));
        lines
    };
    assert_eq!(
        [cube, mesh, hull].map(|entity| of(entity).len()),
        [12, 8, 8]
    );
    assert!(
        of(cube)
            .iter()
            .all(|line| (line.from - Vec3::X * 5.0).abs() == Vec3::ONE && !line.sensor)
    );
    assert!(of(ball).len() > 30);
    assert!(
        of(ball)
            .iter()
            .all(|line| (line.to.length() - 2.0).abs() < 1e-4 && line.sensor)
    );
}

#[test]
fn components_read_back_from_json_and_may_leave_fields_out() {
    let mut game = Game::empty();
    let joint = Joint::hinge(Vec3::X)
        .with_limits(-1.0, 1.0)
        .with_motor(Motor::Speed {
            speed: 1.0,
            max_force: 2.0,
        });
    let parts = (
        Body::kinematic().with_mass(0.1),
        Collider::convex([Vec3::X, Vec3::Y]),
        joint,
        Character::default(),
    );
    let (first, second) = (game.spawn(parts.clone()), game.spawn(Transform::IDENTITY));
    for name in ["Body", "Collider", "Joint", "Character"] {
        let json = game.get_json(first, name).unwrap();
        game.set_json(second, name, &json).unwrap();
    }
    assert_eq!(
        game.read::<(&Body, &Collider, &Joint, &Character)>()
            .get(second),
        Some((&parts.0, &parts.1, &parts.2, &parts.3))
    );
    game.set_json(second, "Body", r#"{"kind": "Fixed"}"#)
        .unwrap();
    assert_eq!(game.body(second), Body::fixed());
    assert!(game.set_json(second, "Body", r#"{"weight": 3}"#).is_err());
}

#[test]
fn a_collider_scaled_to_nothing_is_gone_until_it_grows_again() {
    let mut game = Game::empty();
    let shelf = game.spawn((
        Shape::cuboid(4.0, 1.0, 4.0),
        Collider::default(),
        Transform::IDENTITY,
    ));
    let [first, second] = [1.0, 40.0].map(|height| game.cube(0.0, height, 0.0));
    game.step(10);
    game.edit::<Transform>(shelf).scale = Vec3::ZERO;
    game.step(60);
    assert!(game.position(first).y < -2.0);
    game.edit::<Transform>(shelf).scale = Vec3::ONE;
    game.step(240);
    assert_near(game.position(second).y, 1.0, 0.05);
}
