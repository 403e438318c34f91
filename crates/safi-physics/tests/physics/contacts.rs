use safi_core::ecs::Component;
use safi_core::glam::Vec3;
use safi_core::{EventReader, Phase, Shape, Transform};
use safi_physics::{Body, Character, Collider, Contact, Physics};

use crate::game::{Game, assert_at, assert_near};

#[derive(Component, Clone, Default)]
struct Heard(Vec<Contact>);

fn listen(game: &mut Game) {
    game.set_singleton(Heard::default());
    let hear =
        |mut contacts: EventReader<Contact>, heard: &mut Heard| heard.0.extend(contacts.read());
    game.engine.add_system(Phase::Game, hear).unwrap();
}

fn take(game: &mut Game) -> Vec<Contact> {
    std::mem::take(&mut game.init_singleton::<Heard>().0)
}

#[test]
fn a_landing_is_reported_once_with_its_place_and_speed() {
    for fps in [30, 240] {
        let (mut game, ground) = Game::with_ground();
        listen(&mut game);
        let ball = game.spawn((
            Shape::sphere(0.5),
            Body::dynamic(),
            Transform::at(2.0, 5.5, 0.0),
        ));
        game.frames(4 * fps, fps);
        let [landing] = take(&mut game)[..] else {
            panic!("not one contact")
        };
        assert!(landing.began && !landing.sensor);
        assert_eq!(
            (landing.other(ball), landing.other(ground)),
            (Some(ground), Some(ball))
        );
        assert_at(landing.point, [2.0, 0.0, 0.0], 0.2);
        assert_at(
            landing.normal,
            [0.0, if landing.a == ground { 1.0 } else { -1.0 }, 0.0],
            1e-3,
        );
        assert_near(landing.speed, (2.0_f32 * 9.81 * 5.0).sqrt(), 0.2);

        let [touch] = Physics::of(&mut game).touching(ball)[..] else {
            panic!("not one touch")
        };
        assert_eq!(touch.entity, ground);
        assert_at(touch.normal, [0.0, 1.0, 0.0], 1e-3);

        game.despawn(ball);
        let heir = game.cube(9.0, 9.0, 9.0);
        game.step(2);
        let [parting] = take(&mut game)[..] else {
            panic!("not one contact")
        };
        assert_eq!(
            (parting.began, parting.other(ground), parting.other(heir)),
            (false, Some(ball), None)
        );
    }
}

#[test]
fn a_sensor_notices_every_kind_of_mover_and_stops_none() {
    for kind in 0..4 {
        let mut game = Game::empty();
        listen(&mut game);
        let mover = game.spawn((Shape::sphere(0.3), Transform::at(0.0, 3.0, 0.0)));
        match kind {
            0 => game.insert(mover, Body::dynamic()),
            1 => game.insert(mover, Body::kinematic().with_velocity(Vec3::NEG_Y * 4.0)),
            2 => game.insert(mover, Character::default()),
            _ => game.insert(
                mover,
                Body::dynamic()
                    .with_velocity(Vec3::NEG_Y * 300.0)
                    .with_ccd(),
            ),
        }
        .unwrap();
        let gate = game.spawn(Collider::cuboid(2.0, 1.0, 2.0).sensor());
        let mut was_inside = false;
        for _ in 0..90 {
            game.step(1);
            was_inside |= Physics::of(&mut game)
                .touching(gate)
                .iter()
                .any(|touch| touch.entity == mover);
        }
        let heard: Vec<_> = take(&mut game)
            .iter()
            .map(|contact| (contact.a, contact.b, contact.began, contact.sensor))
            .collect();
        assert_eq!(
            heard,
            [(gate, mover, true, true), (gate, mover, false, true)],
            "mover {kind}"
        );
        assert!(game.position(mover).y < -2.0 && (was_inside || kind == 3));
    }
}

#[test]
fn a_contact_on_a_child_collider_names_its_body_too() {
    let (mut game, ground) = Game::with_ground();
    listen(&mut game);
    let body = game.spawn((Body::dynamic(), Transform::at(0.0, 2.0, 0.0)));
    let foot = game.spawn((Collider::sphere(0.5), Transform::at(0.0, -1.0, 0.0)));
    game.set_parent(foot, body).unwrap();
    game.step(60);
    let landing = take(&mut game)[0];
    assert_eq!(
        [ground, body, foot].map(|side| landing.other(side)),
        [foot, ground, ground].map(Some)
    );
    assert_eq!(Physics::of(&mut game).touching(ground)[0].body, body);
}

#[test]
fn editing_a_collider_does_not_break_its_contacts() {
    let (mut game, ground) = Game::with_ground();
    listen(&mut game);
    let cube = game.cube(0.0, 0.5, 0.0);
    let aura = game.spawn((Collider::sphere(1.0).sensor(), Transform::at(0.0, 1.0, 0.0)));
    game.step(200);
    assert_eq!(take(&mut game).len(), 2);
    for _ in 0..10 {
        game.edit::<Transform>(aura).scale *= 1.1;
        game.edit::<Transform>(cube).scale.x *= 1.1;
        game.step(1);
    }
    game.insert(ground, Collider::auto().with_friction(0.0))
        .unwrap();
    game.insert(cube, Collider::auto().with_friction(0.0))
        .unwrap();
    game.edit::<Body>(cube).velocity.x = 0.2;
    game.step(60);
    assert_near(game.position(cube).x, 0.2, 0.01);
    assert_eq!(take(&mut game), []);
}
