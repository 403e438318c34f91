//! Fast bodies, and too many in one place.

use safi_core::glam::Vec3;
use safi_core::{Name, Shape, Transform};
use safi_physics::Body;

use crate::game::Game;

#[test]
fn a_ccd_body_hits_a_thin_plate_of_any_kind_whether_that_moves_or_not() {
    let heavy = Body::dynamic().with_gravity_scale(0.0).with_mass(1e5);
    for plate in [Body::kinematic(), heavy, heavy.with_ccd()] {
        for (speed, plate_speed) in [(250.0, 0.0), (250.0, -40.0), (90.0, 20.0), (0.0, -200.0)] {
            let mut game = Game::empty();
            let target = game.block(
                plate.with_velocity(Vec3::X * plate_speed),
                [0.02, 30.0, 30.0],
                [10.0, 0.0, 0.0],
            );
            let shots: Vec<_> = (0..10)
                .map(|nth| {
                    let shape = [Shape::sphere(0.04), Shape::cube(0.08)][nth % 2];
                    let body = Body::dynamic()
                        .with_ccd()
                        .with_gravity_scale(0.0)
                        .with_velocity(Vec3::X * speed);
                    game.spawn((
                        shape,
                        body,
                        Transform::at(nth as f32 * 0.41, 0.0, nth as f32 - 5.0),
                    ))
                })
                .collect();
            game.step(20);
            let through = shots
                .iter()
                .filter(|&&shot| game.position(shot).x > game.position(target).x);
            assert_eq!(
                through.count(),
                0,
                "at {speed} m/s against {plate:?} at {plate_speed} m/s"
            );
        }
    }
}

#[test]
fn a_heap_is_named_once_and_a_pile_is_not() {
    for (gap, warnings) in [(0.0, 1), (1.0, 0)] {
        let log = tempfile::NamedTempFile::new().unwrap();
        let listener = tracing_subscriber::fmt().with_writer(log.reopen().unwrap());
        tracing::subscriber::with_default(listener.finish(), || {
            let mut game = Game::empty();
            for nth in 0..125 {
                let place = Vec3::from([1, 5, 25].map(|pitch| (nth / pitch % 5) as f32)) * gap;
                game.spawn((
                    Name::new("Coin"),
                    Shape::sphere(0.5),
                    Body::dynamic(),
                    Transform::from_position(place),
                ));
            }
            game.step(3);
        });
        let said = std::fs::read_to_string(log.path()).unwrap();
        assert_eq!(
            said.matches("125 bodies lie in one heap").count(),
            warnings,
            "{said}"
        );
        assert_eq!(said.matches("Coin").count(), warnings, "{said}");
    }
}
