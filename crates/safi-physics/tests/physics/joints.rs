use safi_core::Transform;
use safi_core::glam::Vec3;
use safi_physics::{Body, Joint, Motor};

use crate::game::{Game, assert_at, assert_near};

#[test]
fn a_pendulum_swings_about_its_anchor_in_its_plane() {
    let mut game = Game::empty();
    let bob = game.cube(2.0, 5.0, 0.0);
    game.insert(bob, Joint::hinge(Vec3::Z).with_anchor(Vec3::X * -2.0))
        .unwrap();
    game.edit::<Body>(bob).velocity.z = 3.0;
    let mut farthest = 0.0_f32;
    for _ in 0..120 {
        game.step(1);
        assert_near(game.position(bob).distance(Vec3::Y * 5.0), 2.0, 0.02);
        assert_near(game.position(bob).z, 0.0, 0.05);
        farthest = farthest.min(game.position(bob).x);
    }
    assert_near(farthest, -2.0, 0.05);
}

#[test]
fn a_weld_holds_until_its_target_or_itself_goes() {
    for target_goes in [true, false] {
        let mut game = Game::empty();
        let post = game.spawn((Body::fixed(), Transform::at(0.0, 5.0, 0.0)));
        let sign = game.cube(2.0, 5.0, 0.0);
        game.insert(sign, Joint::fixed().to(post)).unwrap();
        game.step(200);
        assert_at(game.position(sign), [2.0, 5.0, 0.0], 0.02);
        assert!(if target_goes {
            game.despawn(post)
        } else {
            game.remove::<Joint>(sign)
        });
        game.step(60);
        assert!(game.position(sign).y < 0.5);
    }
}

#[test]
fn a_slider_stops_at_its_limit_and_a_motor_lifts_it() {
    let mut game = Game::empty();
    let lift = game.cube(0.0, 5.0, 0.0);
    game.insert(lift, Joint::slider(Vec3::Y).with_limits(-1.0, 2.0))
        .unwrap();
    game.step(200);
    assert_at(game.position(lift), [0.0, 4.0, 0.0], 0.02);
    game.edit::<Joint>(lift).motor = Some(Motor::Speed {
        speed: 1.0,
        max_force: 5.0,
    });
    game.step(60);
    assert_near(game.position(lift).y, 4.0, 0.02);
    game.edit::<Joint>(lift).motor = Some(Motor::Speed {
        speed: 1.0,
        max_force: 500.0,
    });
    game.step(60);
    assert_near(game.position(lift).y, 5.0, 0.05);
    game.step(200);
    assert_near(game.position(lift).y, 7.0, 0.02);
}

#[test]
fn a_hinge_motor_spins_or_steers() {
    let mut game = Game::empty();
    let wheel = game.cube(0.0, 0.0, 0.0);
    game.insert(
        wheel,
        Joint::hinge(Vec3::NEG_X).with_motor(Motor::Speed {
            speed: 80.0,
            max_force: 100.0,
        }),
    )
    .unwrap();
    game.step(60);
    assert_at(game.body(wheel).angular_velocity, [-80.0, 0.0, 0.0], 0.1);
    game.edit::<Joint>(wheel).motor = Some(Motor::Spring {
        position: 0.5,
        stiffness: 100.0,
        damping: 10.0,
    });
    game.step(120);
    assert_at(
        game.get::<Transform>(wheel)
            .unwrap()
            .rotation
            .to_scaled_axis()
            .abs(),
        [0.5, 0.0, 0.0],
        0.02,
    );
}

#[test]
fn ropes_and_springs_hang_at_their_lengths() {
    let mut game = Game::empty();
    let (roped, sprung) = (game.cube(0.0, 9.0, 0.0), game.cube(5.0, 9.0, 0.0));
    game.insert(roped, Joint::rope(3.0).with_target_anchor(Vec3::Y * 10.0))
        .unwrap();
    game.insert(
        sprung,
        Joint::spring(2.0, 19.62, 5.0).with_target_anchor(Vec3::new(5.0, 10.0, 0.0)),
    )
    .unwrap();
    game.step(300);
    assert_at(game.position(roped), [0.0, 7.0, 0.0], 0.02);
    assert_at(game.position(sprung), [5.0, 7.5, 0.0], 0.03);
}

#[test]
fn joints_on_children_hold_one_body_in_several_places() {
    let mut game = Game::empty();
    let beam = game.cube(0.0, 5.0, 0.0);
    let pins = [-2.0, 2.0].map(|x| game.spawn((Joint::ball(), Transform::at(x, 0.0, 0.0))));
    pins.iter()
        .for_each(|pin| game.set_parent(*pin, beam).unwrap());
    game.step(200);
    assert_at(game.position(beam), [0.0, 5.0, 0.0], 0.02);
    game.despawn(pins[1]);
    game.step(45);
    assert!(game.position(beam).y < 3.6);
    assert_at(game.position(pins[0]), [-2.0, 5.0, 0.0], 0.02);
}

#[test]
fn switching_collisions_does_not_move_where_limits_count_from() {
    let mut game = Game::empty();
    let lift = game.cube(0.0, 5.0, 0.0);
    let mut rail = Joint::slider(Vec3::Y);
    rail.limits = Some([-1.0, 1.0]);
    game.insert(lift, rail).unwrap();
    game.step(60);
    game.edit::<Joint>(lift).collide = true;
    game.step(60);
    assert_near(game.position(lift).y, 4.0, 0.02);
}
