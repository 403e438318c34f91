use std::sync::Arc;

use safi_core::ecs::Entity;
use safi_core::glam::{Quat, Vec3};
use safi_core::{Geometry, Rng, Shape, Transform, Triangles};
use safi_physics::{Body, Character, Collider, Filter, Physics};

use crate::game::{Game, assert_at, assert_near};

/// The height of the default capsule's centre over its ground.
const STANDING: f32 = 0.91;

struct Course {
    game: Game,
    hero: Entity,
    fps: u32,
}

impl Course {
    fn walk(&mut self, velocity: Vec3) {
        self.game.edit::<Character>(self.hero).walk(velocity);
    }

    /// Runs for some tenths of a second, and returns whether it was on the ground in every frame.
    fn tenths(&mut self, tenths: u32) -> bool {
        let mut grounded = true;
        for _ in 0..tenths * self.fps / 10 {
            self.game.frames(1, self.fps);
            grounded &= self.character().is_grounded();
        }
        grounded
    }

    fn character(&self) -> Character {
        *self.game.get(self.hero).unwrap()
    }

    fn position(&self) -> Vec3 {
        self.game.position(self.hero)
    }

    /// A slab whose top rises from the ground at x = 2.
    fn ramp(&mut self, degrees: f32) {
        let tilt = Quat::from_rotation_z(degrees.to_radians());
        let place = Transform::from_position(Vec3::X * 2.0 + tilt * Vec3::new(9.0, -0.5, 0.0))
            .with_rotation(tilt);
        self.game.spawn((Collider::cuboid(20.0, 1.0, 20.0), place));
    }

    /// A block that stands on the ground from `x` on.
    fn block(&mut self, x: f32, height: f32) -> Entity {
        self.game.spawn((
            Collider::cuboid(20.0, height, 20.0),
            Transform::at(x + 10.0, height / 2.0, 0.0),
        ))
    }

    fn teleport(&mut self, to: Vec3) {
        self.game.edit::<Transform>(self.hero).position = to;
    }
}

/// Runs a trial with 60 Hz steps at 30, 60 and 240 fps, which must end on the same bits, and then
/// with steps of those rates.
fn at_every_rate(trial: impl Fn(&mut Course)) {
    let ends = [(30, 60), (60, 60), (240, 60), (30, 30), (240, 240)].map(|(fps, hertz)| {
        println!("{fps} fps, {hertz} Hz");
        let (mut game, _) = Game::with_ground();
        game.engine
            .set_fixed_step(1.0 / f64::from(hertz), 0)
            .unwrap();
        let hero = game.spawn((Character::default(), Transform::at(0.0, 1.0, 0.0)));
        let mut course = Course { game, hero, fps };
        course.tenths(3);
        trial(&mut course);
        course.position()
    });
    assert_eq!([ends[0], ends[2]], [ends[1]; 2]);
}

#[test]
fn it_stands_still_and_walks_at_its_speed() {
    at_every_rate(|course| {
        let start = course.position();
        assert_at(start, [0.0, STANDING, 0.0], 0.006);
        assert!(course.tenths(10));
        assert_eq!(course.position(), start);
        course.walk(Vec3::new(3.0, 9.0, -4.0));
        assert!(course.tenths(40));
        assert_at(course.position(), [12.0, STANDING, -16.0], 0.02);
    });
}

#[test]
fn it_walks_up_and_down_a_gentle_slope_and_stands_on_it() {
    for degrees in [10.0_f32, 30.0, 45.0] {
        at_every_rate(|course| {
            course.ramp(degrees);
            course.walk(Vec3::X * 4.0);
            assert!(course.tenths(20));
            let (tan, cos) = (degrees.to_radians().tan(), degrees.to_radians().cos());
            assert_at(
                course.position(),
                [8.0, 6.0 * tan + 0.5 + 0.41 / cos, 0.0],
                0.03,
            );
            course.walk(Vec3::ZERO);
            let halted = course.position();
            assert!(course.tenths(10));
            assert_at(course.position(), halted.into(), 0.006);
            course.walk(Vec3::X * -8.0);
            assert!(course.tenths(10));
            assert_at(course.position(), [0.0, STANDING, 0.0], 0.03);
        });
    }
}

#[test]
fn it_cannot_climb_a_steep_slope_and_slides_off_one() {
    for degrees in [50.0, 70.0] {
        at_every_rate(|course| {
            course.ramp(degrees);
            course.walk(Vec3::X * 5.0);
            assert!(course.tenths(20));
            assert!(
                course.position().x < 2.0 && course.position().y < STANDING + 0.02,
                "{}",
                course.position()
            );
            course.walk(Vec3::ZERO);
            course.teleport(Vec3::new(3.0, 6.0, 0.0));
            course.tenths(25);
            assert!(
                course.character().is_grounded() && course.position().y < STANDING + 0.02,
                "{}",
                course.position()
            );
        });
    }
}

#[test]
fn it_takes_stairs_both_ways_at_any_speed_without_leaving_them() {
    for (speed, tenths) in [(1.0, 50), (5.0, 10)] {
        at_every_rate(|course| {
            (0..6)
                .for_each(|nth| _ = course.block(1.0 + 0.45 * nth as f32, 0.3 * (nth + 1) as f32));
            course.walk(Vec3::X * speed);
            assert!(course.tenths(tenths));
            assert_at(course.position(), [5.0, 1.8 + STANDING, 0.0], 0.05);
            course.walk(Vec3::X * -speed);
            assert!(course.tenths(tenths));
            assert_at(course.position(), [0.0, STANDING, 0.0], 0.05);
        });
    }
}

#[test]
fn a_ledge_above_its_step_height_is_a_wall_to_slide_along() {
    for height in [0.38, 0.6, 3.0] {
        at_every_rate(|course| {
            let wall = course.block(1.0, height);
            course.walk(Vec3::new(3.0, 0.0, 2.0));
            assert!(course.tenths(20));
            assert_at(course.position(), [0.59, STANDING, 4.0], 0.03);
            assert_eq!(course.character().wall().unwrap().0, wall);
        });
    }
}

#[test]
fn it_jumps_as_high_as_its_speed_allows_or_to_the_ceiling() {
    at_every_rate(|course| {
        course.game.edit::<Character>(course.hero).jump(4.905);
        assert!(!course.tenths(5));
        assert_near(course.position().y, STANDING + 1.226, 0.01);
        course.tenths(6);
        assert!(course.character().is_grounded());
        course.game.spawn((
            Collider::cuboid(5.0, 1.0, 5.0),
            Transform::at(0.0, 2.6, 0.0),
        ));
        course.game.edit::<Character>(course.hero).jump(9.0);
        course.tenths(4);
        assert!(course.character().is_grounded());
        assert_near(course.position().y, STANDING, 0.01);
    });
}

#[test]
fn it_rides_a_platform_any_way_and_keeps_its_speed_in_a_jump() {
    for velocity in [Vec3::X * 3.0, Vec3::new(1.0, 2.0, -2.0), Vec3::NEG_Y * 3.0] {
        at_every_rate(|course| {
            let platform = course.game.spawn((
                Shape::cuboid(4.0, 1.0, 4.0),
                Body::kinematic(),
                Transform::at(0.0, 19.5, 0.0),
            ));
            course.teleport(Vec3::Y * 21.0);
            course.tenths(3);
            course.game.edit::<Body>(platform).velocity = velocity;
            assert!(course.tenths(20));
            let aboard = |course: &Course| course.position() - course.game.position(platform);
            assert_at(aboard(course), [0.0, 0.5 + STANDING, 0.0], 0.01);
            course.walk(Vec3::Z);
            assert!(course.tenths(10));
            course.walk(Vec3::ZERO);
            assert_at(aboard(course), [0.0, 0.5 + STANDING, 1.0], 0.01);
            course.game.edit::<Character>(course.hero).jump(3.0);
            course.tenths(15);
            assert_eq!(course.character().ground().unwrap().0, platform);
            assert_at(aboard(course), [0.0, 0.5 + STANDING, 1.0], 0.02);
        });
    }
}

#[test]
fn it_turns_with_a_turntable() {
    at_every_rate(|course| {
        let table = course.game.spawn((
            Shape::cylinder(4.0, 1.0),
            Body::kinematic(),
            Transform::at(0.0, 0.5, 0.0),
        ));
        course.teleport(Vec3::new(3.0, 2.0, 0.0));
        course.tenths(3);
        course.game.edit::<Body>(table).angular_velocity.y = std::f32::consts::FRAC_PI_2;
        assert!(course.tenths(10));
        assert_at(course.position(), [0.0, 1.0 + STANDING, -3.0], 0.02);
        assert_at(
            course.game.get::<Transform>(course.hero).unwrap().forward(),
            [-1.0, 0.0, 0.0],
            0.01,
        );
    });
}

#[test]
fn it_pushes_light_crates_and_is_pushed_by_doors() {
    at_every_rate(|course| {
        let light = course.game.spawn((
            Shape::cube(1.0),
            Body::dynamic().with_mass(10.0),
            Transform::at(2.0, 0.5, 0.0),
        ));
        course.walk(Vec3::X * 2.0);
        course.tenths(20);
        assert!(
            course.game.position(light).x > 4.0,
            "{}",
            course.game.position(light)
        );
        course.game.edit::<Body>(light).mass = 500.0;
        course.tenths(10);
        let stuck = course.position();
        course.tenths(5);
        assert_at(course.position(), stuck.into(), 0.02);

        course.walk(Vec3::ZERO);
        course.teleport(Vec3::new(-10.0, STANDING, 0.0));
        course.game.spawn((
            Shape::cuboid(3.0, 3.0, 0.2),
            Body::kinematic().with_velocity(Vec3::Z * 2.0),
            Transform::at(-10.0, 1.5, -1.0),
        ));
        assert!(course.tenths(20));
        assert_at(course.position(), [-10.0, STANDING, 3.51], 0.02);
    });
}

#[test]
fn it_crosses_the_seams_of_a_mesh_in_any_shape() {
    for shape in [
        Shape::capsule(0.3, 0.4),
        Shape::cube(1.0),
        Shape::cylinder(0.4, 1.0),
        Shape::sphere(0.5),
    ] {
        at_every_rate(|course| {
            let positions = (0..42)
                .map(|nth| Vec3::new((nth / 2) as f32 - 1.0, 2.0, (nth % 2) as f32 * 4.0 - 2.0))
                .collect();
            let indices = (0..20)
                .flat_map(|nth| {
                    [[0, 1, 2], [2, 1, 3]].map(|corners| corners.map(|corner| corner + 2 * nth))
                })
                .collect();
            course.game.spawn((
                Geometry::new(Arc::new(Triangles { positions, indices })),
                Collider::mesh(),
            ));
            course.game.insert(course.hero, shape).unwrap();
            course.teleport(Vec3::Y * 2.6);
            course.tenths(3);
            course.walk(Vec3::X * 5.0);
            assert!(course.tenths(30));
            assert_at(course.position(), [15.0, 2.51, 0.0], 0.03);
        });
    }
}

#[test]
fn it_falls_off_a_cliff() {
    at_every_rate(|course| {
        course.block(-19.0, 3.0);
        course.teleport(Vec3::Y * 4.0);
        course.tenths(3);
        course.walk(Vec3::X * 2.0);
        assert!(!course.tenths(20));
        assert_at(course.position().with_x(4.0), [4.0, STANDING, 0.0], 0.01);
        assert_near(course.position().x, 4.0, 0.2);
    });
}

#[test]
fn wandering_through_clutter_it_never_enters_a_solid_or_leaps() {
    for seed in 0..6 {
        let ((mut game, _), mut rng) = (Game::with_ground(), Rng::new(seed));
        for _ in 0..40 {
            let (a, b) = (rng.range(0.2..1.5), rng.range(0.2..2.0));
            let shapes = [
                Shape::cuboid(a, b, 2.0),
                Shape::sphere(a),
                Shape::cylinder(a, b),
                Shape::cone(a, b),
            ];
            let place = Transform::at(
                rng.range(-6.0..6.0),
                rng.range(-0.5..1.0),
                rng.range(-6.0..6.0),
            );
            game.spawn((
                Collider::from(*rng.choose(&shapes).unwrap()),
                place.with_rotation(Quat::from_scaled_axis(rng.direction())),
            ));
        }
        let hero = game.spawn((Character::default(), Transform::at(0.0, 5.0, 0.0)));
        game.step(1);
        let (mut airborne, mut walked) = (0, 0.0);
        for step in 0..900 {
            let before = game.position(hero);
            let character = game.edit::<Character>(hero);
            if step % 30 == 0 {
                character.walk((rng.direction() - before * 0.1).with_y(0.0).normalize() * 4.0);
            }
            if character.is_grounded() && rng.chance(0.02) {
                character.jump(5.0);
            }
            airborne = if character.is_grounded() {
                0
            } else {
                airborne + 1
            };
            game.step(1);
            let now = game.position(hero);
            let stride = (now - before).with_y(0.0).length();
            walked += stride;
            let inside = Physics::of(&mut game).overlaps(
                Shape::capsule(0.39, 1.0),
                Transform::from_position(now),
                Filter::except(hero),
            );
            let fine =
                inside.is_empty() && stride < 0.3 && now.y - before.y < 0.4 && airborne < 180;
            assert!(
                fine,
                "seed {seed}, step {step}: {before} to {now}, inside {inside:?}, {airborne} steps in the air"
            );
        }
        assert!(walked > 15.0, "seed {seed}: stuck after {walked} m");
    }
}

#[test]
fn two_characters_do_not_pass_through_each_other() {
    at_every_rate(|course| {
        let mut other = Character::default();
        other.walk(Vec3::NEG_X * 3.0);
        let other = course
            .game
            .spawn((other, Transform::at(4.0, STANDING, 0.0)));
        course.walk(Vec3::X * 3.0);
        for _ in 0..15 {
            course.tenths(1);
            assert!(course.position().distance(course.game.position(other)) > 0.65);
        }
    });
}
