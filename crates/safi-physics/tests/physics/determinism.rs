use safi_core::ecs::{Commands, Entity, Query, Threads, With};
use safi_core::glam::Vec3;
use safi_core::{Clock, Edit, EventReader, Frame, Mode, Phase, Rng, Shape, Transform};
use safi_physics::{Body, Character, Collider, Contact, Filter, Joint, Physics};

use crate::game::{Game, funnel};

/// Spawns, deletes, ties and shoots, with each choice hanging on the simulation so far.
fn meddle(
    clock: &Clock,
    rng: &mut Rng,
    physics: Physics,
    mut contacts: EventReader<Contact>,
    mut bodies: Query<(Entity, &mut Body), With<Shape>>,
    mut commands: Commands,
) {
    let dynamic = bodies
        .iter()
        .filter(|(_, body)| body.kind == safi_physics::BodyKind::Dynamic);
    let loose: Vec<Entity> = dynamic.map(|(entity, _)| entity).collect();
    for contact in contacts.read().filter(|contact| contact.speed > 3.0) {
        if let Some((_, body)) = bodies.get_mut(contact.b) {
            body.apply_angular_impulse(rng.direction() * 0.1);
        }
    }
    let (one, other) = (*rng.choose(&loose).unwrap(), *rng.choose(&loose).unwrap());
    match clock.steps() % 20 {
        _ if clock.steps() < 95 => {}
        0 => {
            _ = commands.spawn((
                Shape::sphere(0.4),
                Body::dynamic(),
                Transform::from_position(Vec3::Y * 6.0 + rng.direction()),
            ))
        }
        5 => commands.despawn(one),
        10 if one != other => {
            _ = commands
                .entity(one)
                .insert(Joint::spring(2.0, 5.0, 1.0).to(other))
        }
        15 => {
            if let Some(hit) = physics.cast_ray(
                Vec3::Y * 20.0,
                rng.direction() - Vec3::Y * 8.0,
                50.0,
                Filter::SOLIDS,
            ) && let Some((_, body)) = bodies.get_mut(hit.body)
            {
                body.apply_impulse_at(rng.direction() * 3.0, hit.point);
            }
        }
        _ => {}
    }
}

/// A wall of boxes that a heavy ball reaches just before step 90, among one of everything else.
fn stack(threads: usize, columns: u32) -> Game {
    let (mut game, _) = Game::with_ground();
    game.set_threads(Threads::exactly(threads).unwrap());
    for nth in 0..columns * 4 {
        let column = nth / 4;
        game.cube(
            (column / 8) as f32,
            0.5 + (nth % 4) as f32,
            (column % 8) as f32 - 1.0,
        );
    }
    let ball = Body::dynamic()
        .with_mass(20.0)
        .with_gravity_scale(0.0)
        .with_velocity(Vec3::X * 10.0);
    game.spawn((Shape::sphere(0.8), ball, Transform::at(-15.5, 1.5, 0.2)));
    game.spawn((funnel(), Collider::mesh(), Transform::at(0.0, 0.0, -4.0)));
    game.spawn((
        Shape::cuboid(5.0, 0.5, 0.3),
        Body::kinematic().with_angular_velocity(Vec3::Y),
        Transform::at(-4.0, 0.3, -4.0),
    ));
    let mut walker = Character::default();
    walker.walk(Vec3::X * 2.0);
    game.spawn((walker, Transform::at(-5.0, 1.0, 1.5)));
    let mut above = Entity::NONE;
    for link in 0..4 {
        let joint = Joint::ball().to(above).with_anchor(Vec3::X * -0.4);
        above = game.spawn((
            Shape::sphere(0.3),
            Body::dynamic(),
            joint,
            Transform::at(link as f32 * 0.8, 7.0, -6.0),
        ));
    }
    game.engine.add_system(Phase::FixedUpdate, meddle).unwrap();
    game
}

/// Every entity in the order of iteration, with the bits of its pose.
fn poses(game: &Game) -> Vec<(Entity, [u32; 3], [u32; 4])> {
    let bits = |(entity, place): (Entity, &Transform)| {
        (
            entity,
            place.position.to_array().map(f32::to_bits),
            place.rotation.to_array().map(f32::to_bits),
        )
    };
    game.read::<(Entity, &Transform)>()
        .into_iter()
        .map(bits)
        .collect()
}

fn run_to(game: &mut Game, step: u64, fps: u32) {
    while game.engine.clock().steps() < step {
        game.frames(1, fps);
    }
    assert_eq!(game.engine.clock().steps(), step);
}

#[test]
fn a_snapshot_in_mid_impact_replays_every_step() {
    let mut game = stack(2, 3);
    game.step(90);
    let struck = game
        .read::<&Body>()
        .iter()
        .filter(|body| body.mass == 1.0 && body.velocity.x > 3.0)
        .count();
    assert!(struck >= 1, "the ball has not reached the stack");
    let snapshot = game.engine.snapshot();
    let future = |game: &mut Game| -> Vec<_> {
        let one = |_| {
            game.step(1);
            (game.engine.checksum(), poses(game))
        };
        (0..270).map(one).collect()
    };
    let first = future(&mut game);
    game.engine.restore(&snapshot).unwrap();
    game.cube(0.0, 5.0, 0.0);
    assert!(future(&mut game) != first);
    game.engine.restore(&snapshot).unwrap();
    assert!(future(&mut game) == first);

    let mut fresh = stack(2, 3);
    fresh.step(90);
    assert!(future(&mut fresh) == first);
}

#[test]
fn restoring_at_any_step_changes_nothing() {
    let (mut plain, mut restored) = (stack(1, 3), stack(1, 3));
    for step in 0..300 {
        plain.step(1);
        let snapshot = restored.engine.snapshot();
        restored.step(step % 3);
        restored.engine.restore(&snapshot).unwrap();
        restored.step(1);
        assert!(poses(&plain) == poses(&restored), "step {step}");
    }
}

#[test]
fn one_and_two_threads_agree() {
    let [one, two] = [1, 2].map(|threads| {
        let mut game = stack(threads, 80);
        game.step(130);
        poses(&game)
    });
    assert!(one == two);
}

#[test]
fn frame_rate_speed_and_freezes_leave_the_bits_alone() {
    let run = |fps, scale: f64, freeze: bool| {
        let mut game = stack(1, 3);
        let mut frame = Frame::new(safi_core::Span::default());
        frame.edits.push(Edit::SetScale(scale));
        game.engine.tick(&frame).unwrap();
        run_to(&mut game, 88, fps);
        for mode in [Mode::Edit, Mode::Paused, Mode::Play]
            .into_iter()
            .filter(|_| freeze)
        {
            game.frames(7 * u32::from(game.engine.mode() != Mode::Play), fps);
            game.engine.set_mode(mode);
        }
        run_to(&mut game, 160, fps);
        poses(&game)
    };
    let expected = run(60, 1.0, false);
    for (fps, scale, freeze) in [
        (30, 1.0, false),
        (144, 1.0, false),
        (144, 1.0, true),
        (60, 1.0 / 16.0, false),
        (60, 8.0, false),
    ] {
        assert!(
            run(fps, scale, freeze) == expected,
            "{fps} fps at {scale}×, freeze {freeze}"
        );
    }
}

#[test]
fn a_run_after_stop_repeats_the_first() {
    let mut game = stack(1, 3);
    let authored = poses(&game);
    game.step(150);
    let first = poses(&game);
    let mut stop = Frame::at_fps(60);
    stop.edits.push(Edit::Stop);
    game.engine.tick(&stop).unwrap();
    assert!(poses(&game) == authored);
    game.engine.set_mode(Mode::Play);
    game.step(150);
    assert!(poses(&game) == first);
}

/// Waking several sleeping groups at once is where the solver would follow a hash set's order.
#[test]
fn joints_between_sleeping_bodies_wake_them_in_the_same_order() {
    let run = || {
        let (mut game, _) = Game::with_ground();
        let cubes: Vec<_> = (0..16)
            .map(|nth| game.cube((nth % 4) as f32 * 2.0, 0.5, (nth / 4) as f32 * 2.1))
            .collect();
        game.step(200);
        for pair in cubes.windows(2) {
            game.insert(pair[0], Joint::spring(0.0, 30.0, 0.1).to(pair[1]))
                .unwrap();
        }
        game.step(40);
        cubes
            .iter()
            .step_by(3)
            .for_each(|cube| _ = game.despawn(*cube));
        game.step(40);
        poses(&game)
    };
    let first = run();
    assert!((0..3).all(|_| run() == first));
}

#[test]
fn a_body_turning_under_an_unevenly_scaled_parent_goes_on_the_same_after_a_restore() {
    let end = |restores: bool| {
        let (mut game, _) = Game::with_ground();
        let parent = game.spawn(Transform::IDENTITY.with_scale(Vec3::new(2.0, 1.0, 1.0)));
        let cube = game.cube(0.0, 3.0, 0.0);
        game.set_parent(cube, parent).unwrap();
        game.edit::<Body>(cube).angular_velocity = Vec3::Z * 2.5;
        for _ in 0..90 {
            game.step(1);
            if restores {
                let now = game.engine.snapshot();
                game.engine.restore(&now).unwrap();
            }
        }
        game.engine.checksum()
    };
    assert_eq!(end(false), end(true));
}
