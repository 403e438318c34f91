use std::sync::Arc;

use safi_core::ecs::Entity;
use safi_core::glam::{Quat, Vec3};
use safi_core::{Frame, Geometry, Mode, Name, Shape, Transform, Triangles};
use safi_physics::{
    Body, Character, Collider, Filter, Joint, Motor, Physics, PhysicsSettings, outlines,
};

use crate::game::{Game, assert_near};

const NAN: f32 = f32::NAN;

fn put(game: &mut Game, entity: Entity, bundle: impl safi_core::ecs::Bundle) {
    game.insert(entity, bundle).unwrap();
}

fn mesh(positions: &[Vec3], indices: &[[u32; 3]]) -> (Geometry, Collider) {
    (
        Geometry::new(Arc::new(Triangles {
            positions: positions.to_vec(),
            indices: indices.to_vec(),
        })),
        Collider::mesh(),
    )
}

type Spoil = fn(&mut Game, Entity);

const CASES: &[(&str, Spoil)] = &[
    ("position", |game, e| {
        game.edit::<Transform>(e).position.x = NAN
    }),
    ("position", |game, e| {
        game.edit::<Transform>(e).position.x = 1e30
    }),
    ("rotation", |game, e| {
        game.edit::<Transform>(e).rotation = Quat::from_xyzw(0.0, 0.0, 0.0, 0.0)
    }),
    ("scale", |game, e| game.edit::<Transform>(e).scale.y = 0.0),
    ("Body.velocity", |game, e| {
        game.edit::<Body>(e).velocity.y = f32::INFINITY
    }),
    ("Body.angular_velocity", |game, e| {
        put(game, e, Body::kinematic().with_angular_velocity(Vec3::NAN))
    }),
    ("Body.mass", |game, e| game.edit::<Body>(e).mass = 0.0),
    ("Body.damping", |game, e| {
        game.edit::<Body>(e).damping = -1.0
    }),
    ("force", |game, e| game.edit::<Body>(e).add_force(Vec3::NAN)),
    ("impulse", |game, e| {
        game.edit::<Body>(e).apply_impulse_at(Vec3::X, Vec3::NAN)
    }),
    ("size", |game, e| put(game, e, Shape::cuboid(1.0, 0.0, 1.0))),
    ("size", |game, e| put(game, e, Collider::sphere(-1.0))),
    ("size", |game, e| put(game, e, Collider::cylinder(NAN, 1.0))),
    ("length", |game, e| {
        put(game, e, Collider::capsule(1.0, -0.5))
    }),
    ("friction", |game, e| {
        put(game, e, Collider::auto().with_friction(NAN))
    }),
    ("bounce", |game, e| {
        put(game, e, Collider::auto().with_bounce(2.0))
    }),
    ("offset", |game, e| {
        put(game, e, Collider::auto().with_offset(Vec3::NAN))
    }),
    ("plane", |game, e| put(game, e, Collider::convex([]))),
    ("plane", |game, e| {
        put(game, e, Collider::convex([Vec3::X; 9]))
    }),
    ("plane", |game, e| {
        put(
            game,
            e,
            Collider::convex([Vec3::X, Vec3::Y, Vec3::Z, Vec3::new(1.0, 1.0, -1.0)]),
        )
    }),
    ("corner", |game, e| {
        put(
            game,
            e,
            Collider::convex([Vec3::X, Vec3::Y, Vec3::Z, Vec3::NAN]),
        )
    }),
    ("corner 7", |game, e| {
        put(game, e, mesh(&Vec3::AXES, &[[0, 1, 7]]))
    }),
    ("no triangle", |game, e| {
        put(game, e, mesh(&Vec3::AXES, &[[0, 1, 1]]))
    }),
    ("axis", |game, e| put(game, e, Joint::hinge(Vec3::ZERO))),
    ("limits", |game, e| {
        put(game, e, Joint::hinge(Vec3::X).with_limits(1.0, -1.0))
    }),
    ("speed", |game, e| {
        put(
            game,
            e,
            Joint::hinge(Vec3::X).with_motor(Motor::Speed {
                speed: NAN,
                max_force: 1.0,
            }),
        )
    }),
    ("rope", |game, e| put(game, e, Joint::rope(0.0))),
    ("itself", |game, e| put(game, e, Joint::ball().to(e))),
    ("target has no Body", |game, e| {
        let bare = game.spawn(Transform::IDENTITY);
        put(game, e, Joint::ball().to(bare));
    }),
    ("Character.velocity", |game, e| {
        put(game, e, Character::default());
        game.edit::<Character>(e).walk(Vec3::NAN);
    }),
];

#[test]
fn a_bad_value_names_its_entity_and_the_game_goes_on_once_it_is_mended() {
    for (cause, spoil) in CASES {
        for steps_before in [0, 3] {
            let (mut game, _) = Game::with_ground();
            let (culprit, bystander) = (game.cube(0.0, 1.0, 0.0), game.cube(3.0, 1.0, 0.0));
            put(&mut game, culprit, Name("Crate".into()));
            game.step(steps_before);
            spoil(&mut game, culprit);
            Physics::of(&mut game)
                .cast_ray(Vec3::Y * 9.0, Vec3::NEG_Y, 20.0, Filter::SOLIDS)
                .unwrap();
            outlines(&game, |_| true, |line| assert!(line.from.is_finite()));
            for _ in 0..2 {
                let error = game
                    .engine
                    .tick(&Frame::at_fps(60))
                    .expect_err(cause)
                    .to_string();
                assert!(
                    error.contains("\"Crate\"") && error.contains(cause),
                    "{cause}: {error}"
                );
                game.engine.set_mode(Mode::Play);
            }

            put(
                &mut game,
                culprit,
                (
                    Shape::cube(1.0),
                    Body::dynamic(),
                    Transform::at(0.0, 1.0, 0.0),
                    Collider::auto(),
                ),
            );
            game.remove::<Joint>(culprit);
            game.remove::<Character>(culprit);
            game.step(40);
            assert_near(game.position(culprit).y, 0.5, 0.02);
            assert_near(game.position(bystander).y, 0.5, 0.02);
        }
    }
}

#[test]
fn bad_settings_are_named() {
    let mut game = Game::empty();
    game.init_singleton::<PhysicsSettings>().substeps = 0;
    let error = game
        .engine
        .tick(&Frame::at_fps(60))
        .unwrap_err()
        .to_string();
    assert!(error.contains("PhysicsSettings.substeps is 0"), "{error}");
}

#[test]
fn extreme_values_that_are_allowed_never_panic_or_leave_a_nan() {
    for seed in 0..60 {
        let ((mut game, _), mut rng) = (Game::with_ground(), safi_core::Rng::new(seed));
        let mut last = Entity::NONE;
        for _ in 0..4 {
            let mut pick = |values: &[f32]| *rng.choose(values).unwrap();
            let [a, b] = [(); 2].map(|()| pick(&[2e-4, 1.0, 1.0, 1e5]));
            let [mass, stiffness] = [(); 2].map(|()| pick(&[1e-6, 1.0, 1e12]));
            let [speed, spin, away] = [(); 3].map(|()| pick(&[0.0, 1.0, 1.0, 1e11]));
            let shape = *rng
                .choose(&[
                    Shape::cuboid(a, b, 1.0),
                    Shape::sphere(a),
                    Shape::capsule(a, b),
                    Shape::cone(a, b),
                ])
                .unwrap();
            let body = Body::dynamic()
                .with_mass(mass)
                .with_velocity(rng.direction() * speed)
                .with_angular_velocity(rng.direction() * spin);
            let entity = game.spawn((
                shape,
                body,
                Transform::from_position(rng.direction() * away),
            ));
            match rng.int(0..4) {
                0 => put(
                    &mut game,
                    entity,
                    Joint::spring(1.0, stiffness, 0.0).to(last),
                ),
                1 => put(&mut game, entity, Character::default()),
                _ => {}
            }
            last = entity;
        }
        for _ in 0..10 {
            if let Err(error) = game.engine.tick(&Frame::at_fps(60)) {
                assert!(
                    error.to_string().contains("entity "),
                    "seed {seed}: {error}"
                );
            }
            let finite =
                |place: &Transform| place.position.is_finite() && place.rotation.is_finite();
            assert!(game.read::<&Transform>().iter().all(finite), "seed {seed}");
        }
    }
}
