use super::*;

fn car(world: &mut World, mass: f32) -> Entity {
    let car = world.spawn((
        Vehicle::default(),
        Shape::cuboid(1.6, 0.6, 3.6),
        Body::dynamic().with_mass(mass),
        Transform::at(0.0, 1.0, 0.0),
    ));
    for (x, z) in [(-0.9, -1.2), (0.9, -1.2), (-0.9, 1.2), (0.9, 1.2)] {
        let wheel = world.spawn(Wheel::new(vec3(x, -0.15, z), 0.4).with_steering(z < 0.0));
        world.set_parent(wheel, Some(car)).unwrap();
    }
    car
}

fn drive(
    game: &mut Runner,
    car: Entity,
    [throttle, steering, brake]: [f32; 3],
    steps: u64,
) -> Vec3 {
    let own = game.world_mut().get_mut::<Vehicle>(car).unwrap();
    (own.throttle, own.steering, own.brake) = (throttle, steering, brake);
    game.step(steps).unwrap();
    game.world().get::<Body>(car).unwrap().velocity
}

#[test]
fn a_car_of_any_mass_rests_speeds_up_turns_and_stops() {
    for mass in [1.0, 1500.0] {
        let mut game = playing().headless().unwrap();
        block(game.world_mut(), [400.0, 1.0, 400.0], [0.0, -0.5, 0.0]);
        let car = car(game.world_mut(), mass);
        drive(&mut game, car, [0.0; 3], 180);
        // A spring of 1.5 Hz sags by g / (2π × 1.5)².
        assert_near(position(&game, car), Vec3::Y * (0.85 - 0.1104), 5e-3);
        let expected = 30.0 * (1.0 - math::exp(-8.0 * 2.0 / 30.0_f32));
        assert_near(
            drive(&mut game, car, [1.0, 0.0, 0.0], 120),
            Vec3::NEG_Z * expected,
            0.6,
        );
        assert!(drive(&mut game, car, [0.0, 1.0, 0.0], 60).x > 3.0);
        assert!(game.world().get::<Transform>(car).unwrap().up().y > 0.98);
        assert_near(
            drive(&mut game, car, [0.0, 0.0, 1.0], 180),
            Vec3::ZERO,
            0.01,
        );
        assert!(
            game.world()
                .read::<&Wheel>()
                .iter()
                .all(|wheel| wheel.ground().is_some() && !wheel.is_skidding())
        );
    }
}

#[test]
fn a_braked_car_stays_on_a_slope() {
    let mut game = playing().headless().unwrap();
    let slope = HeightField::from_fn(Vec2::splat(40.0), 9, |at| 0.15 * (at.x + at.y));
    game.world_mut().spawn(Collider::height_field(slope));
    let car = car(game.world_mut(), 900.0);
    drive(&mut game, car, [0.0, 0.0, 1.0], 180);
    let parked = position(&game, car);
    drive(&mut game, car, [0.0, 0.0, 1.0], 300);
    assert_near(position(&game, car), parked, 0.02);
    assert!(drive(&mut game, car, [0.0; 3], 120).z < -1.0);
}

#[test]
fn a_drive_over_hills_is_the_same_at_any_frame_rate_and_through_time() {
    let set_up = |world: &mut World| {
        let hills = HeightField::from_fn(Vec2::splat(80.0), 21, |at| {
            math::sin(at.x / 5.0) * math::sin(at.y / 6.0)
        });
        world.spawn((Collider::height_field(hills), Transform::IDENTITY));
        world.spawn((
            Shape::cube(1.0),
            Body::dynamic().always_awake(),
            Transform::at(4.0, 2.0, 3.0),
        ));
        car(world, 1000.0);
    };
    let play = |diary: &mut Diary, mut cars: Query<&mut Vehicle>, all: Query<&Transform>| {
        (&mut cars)
            .into_iter()
            .for_each(|car| (car.throttle, car.steering) = (1.0, 0.3));
        diary.0.push(format!("{:?}", Vec::from_iter(all.iter())));
    };
    let lines = assert_timeless(200, || {
        playing()
            .add_system(Phase::Startup, set_up)
            .add_system(Phase::FixedUpdate, play)
    });
    assert_ne!(lines[198], lines[199]);
}

#[test]
fn a_height_field_is_where_its_heights_say_and_a_bad_one_is_named() {
    let mut game = playing().headless().unwrap();
    let field = HeightField::new(vec2(4.0, 2.0), 3, vec![0.0, 1.0, 2.0, 3.0, 4.0, 5.0]);
    game.world_mut()
        .spawn((Collider::height_field(field), Transform::at(10.0, 0.0, 0.0)));
    let hit = Physics::of(game.world_mut()).cast_ray(
        vec3(11.0, 9.0, 0.5),
        Vec3::NEG_Y,
        20.0,
        Filter::SOLIDS,
    );
    assert_near(hit.unwrap().point, vec3(11.0, 1.5 + 2.25, 0.5), 1e-4);
    game.world_mut()
        .spawn(Collider::height_field(HeightField::new(
            Vec2::ONE,
            3,
            vec![0.0; 7],
        )));
    let error = game.step(1).unwrap_err().to_string();
    assert!(error.contains("7 heights in rows of 3"), "{error}");
}

#[test]
fn layers_have_names() {
    let layers = PhysicsLayers::new(["default", "player", "enemy"]);
    assert_eq!(layers.bits(["enemy", "default"]), Ok(0b101));
    assert!(
        layers
            .bits(["enmy"])
            .unwrap_err()
            .to_string()
            .contains("\"enmy\"")
    );
}

#[test]
fn a_wheel_does_not_fling_what_it_rolls_over() {
    let mut game = playing().headless().unwrap();
    block(game.world_mut(), [400.0, 1.0, 400.0], [0.0, -0.5, 0.0]);
    let plank = game.world_mut().spawn((
        Shape::cuboid(1.0, 0.05, 1.5),
        Body::dynamic(),
        Transform::at(0.9, 0.03, -5.0),
    ));
    let car = car(game.world_mut(), 1000.0);
    assert!(drive(&mut game, car, [0.5, 0.0, 0.0], 180).z < -5.0);
    assert_near(position(&game, plank), vec3(0.9, 0.03, -5.0), 0.5);
}
