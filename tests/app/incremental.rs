//! What follows the change logs is always what would be made from nothing.

use safi::assets::{DrawList, Viewport, redraw};
use safi::ecs::{Checksum, RunningChecksum};
use safi::prelude::*;

use crate::memory_files::{Files, scene};
use crate::support::triangle;

/// More still colliders than the solver holds at once.
const TILES: i32 = 18;

fn anywhere(rng: &mut Rng) -> Transform {
    let [x, z] = [(); 2].map(|()| rng.range(2.0..30.0));
    Transform::at(x, rng.range(1.0..4.0), z)
}

fn floor(mut commands: Commands) {
    for nth in 0..TILES * TILES {
        let place = Transform::at((nth % TILES * 2) as f32, -0.5, (nth / TILES * 2) as f32);
        let tile = commands.spawn((Shape::cuboid(2.0, 1.0, 2.0), place));
        match nth % 2 {
            0 => tile.insert(Body::fixed()),
            _ => tile.insert(Collider::auto()),
        };
    }
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Thing;

/// Makes one change at random.
fn meddle(world: &mut World) {
    let mut rng = world.init_singleton::<Rng>().fork();
    let things: Vec<_> = world
        .read_filtered::<Entity, With<Thing>>()
        .iter()
        .collect();
    let mut pick = || rng.choose(&things).copied().unwrap_or_default();
    let (thing, other, place) = (pick(), pick(), anywhere(&mut rng));
    let (ball, file) = (
        Shape::sphere(0.5),
        ["a.gltf", "b.gltf"][rng.int(0..2) as usize],
    );
    let scaled = place.with_scale(Vec3::splat(rng.range(0.5..2.0)));
    match rng.int(0..24) {
        0 => _ = world.spawn((Thing, ball, Body::dynamic(), place)),
        1 => _ = world.spawn((Thing, Model::new(file), Collider::mesh(), scaled)),
        2 => _ = world.spawn((Thing, Prefab::new("a.scene.json"), place)),
        3 => _ = world.spawn((Thing, Shape::cube(0.5), Color::RED)),
        4 => _ = world.spawn((Thing, Model::demo(), place)),
        5 => _ = world.spawn((Thing, Character::default(), place)),
        6 | 7 => _ = world.despawn(thing),
        8 => _ = world.insert(thing, Hidden),
        9 => _ = world.remove::<Hidden>(thing),
        10 => {
            _ = world.insert(
                thing,
                Color::rgba(0.0, 1.0, 0.0, rng.range(0.7..1.3).min(1.0)),
            )
        }
        11 => _ = world.insert(thing, Material::shader("a.wgsl")),
        12 => _ = world.set_parent(thing, other),
        13 => _ = world.set_parent(thing, None),
        14 => _ = world.insert(thing, place),
        15 => {
            _ = world.insert(
                thing,
                (ball, Body::kinematic().with_velocity(rng.direction())),
            )
        }
        16 => _ = world.insert(thing, (ball, Body::fixed())),
        17 => _ = world.remove::<Body>(thing),
        18 => _ = world.insert(thing, Collider::sphere(1.0).sensor()),
        19 => _ = world.remove::<Model>(thing),
        20 if world.has::<Model>(thing) => _ = world.insert(thing, AnimationPlayer::default()),
        21 => _ = world.remove::<AnimationPlayer>(thing),
        _ => {}
    }
}

/// Every instance of every batch, in an order that does not depend on how the list came about.
fn picture(world: &World) -> Vec<String> {
    let list = world.singleton::<DrawList>().unwrap();
    let mut lines = Vec::new();
    for batch in list.batches() {
        let (material, mesh) = (batch.material(), std::sync::Arc::as_ptr(batch.mesh()));
        for (nth, instance) in (0..).zip(batch.instances()) {
            let look = (material.alpha, material.custom.is_some());
            let outlined = list.outlines.contains(&(batch.id(), nth));
            let joints =
                &batch.joints()[nth as usize * batch.joint_count()..][..batch.joint_count()];
            lines.push(format!(
                "{mesh:?} {look:?} {instance:?} {joints:?} {outlined}"
            ));
        }
    }
    lines.sort();
    lines
}

fn hits(world: &mut World) -> Vec<Vec<safi::physics::Hit>> {
    let (physics, mut rng) = (Physics::of(world), Rng::new(1));
    let mut cast = |_| {
        let (from, filter) = (anywhere(&mut rng).position, Filter::SOLIDS.with_sensors());
        physics.cast_ray_all(from, rng.direction() * vec3(1.0, 0.2, 1.0), 40.0, filter)
    };
    (0..60).map(&mut cast).collect()
}

/// Makes every entity count as changed, so that each cache is made again from the components.
fn touch_everything(world: &mut World) {
    for mut transform in world.query::<&mut Transform>() {
        let _ = &mut *transform;
    }
    world.query::<&mut Shape>().iter_mut().for_each(drop);
    world.query::<&mut Collider>().iter_mut().for_each(drop);
    world.set_singleton(DrawList::new());
    redraw(world);
}

#[test]
fn after_any_spawns_edits_seeks_and_reloads_the_caches_are_those_made_from_nothing() {
    for seed in 0..6 {
        let (files, mut rng) = (Files::default(), Rng::new(seed));
        let prefab = |radius: i32| {
            let shape = format!(r#""Shape": {{"Sphere": {{"radius": {radius}}}}}"#);
            scene(&[("Inside", &format!(r#"{shape}, "Collider": {{}}"#))])
        };
        files.write("a.gltf", triangle(""));
        files.write("a.wgsl", "// plain");
        files.write("a.scene.json", prefab(1));
        let app = files
            .app()
            .singleton(Rng::new(seed))
            .history(Some(64 << 20));
        let app = app.add_system(Phase::Startup, floor);
        let mut game = app
            .add_system(Phase::FixedUpdate, meddle)
            .headless()
            .unwrap();
        game.engine_mut().set_presenting(true);
        let (mut past, mut running) = (Vec::new(), RunningChecksum::default());
        for round in 0..16 {
            game.branch().unwrap();
            past.truncate(game.engine().clock().frame_count() as usize);
            let selected = game.world().read_filtered::<Entity, With<Thing>>();
            let selected = selected.iter().step_by(3).collect();
            game.world_mut().init_singleton::<Viewport>().selected = selected;
            for _ in 0..rng.int(5..45) {
                game.tick_dt(f64::from(rng.range(0.005..0.03))).unwrap();
                past.push(game.engine().checksum());
                running.parts(game.world());
            }
            match rng.int(0..5) {
                0 => files.change(&game, "a.scene.json", prefab(rng.int(1..3))),
                1 => files.change(&game, "b.gltf", triangle("")),
                2 | 3 => {
                    let frame = (past.len() - rng.int(1..40) as usize % past.len()).max(2) - 1;
                    game.seek(Seek::Frame(frame as u64 + 1)).unwrap();
                    assert_eq!(game.engine().checksum(), past[frame], "{seed}, {round}");
                }
                _ => {}
            }
            let world = game.world_mut();
            let fresh = Checksum::of_parts(RunningChecksum::default().parts(world));
            assert_eq!(Checksum::of_parts(running.parts(world)), fresh);
            redraw(world);
            let kept = (picture(world), hits(world));
            touch_everything(world);
            assert!(kept.0 == picture(world), "seed {seed}, round {round}");
            assert_eq!(kept.1, hits(world), "seed {seed}, round {round}");
        }
    }
}

/// Only the tiles near a body are in the solver, and they must come before it does.
#[test]
fn bodies_and_characters_cross_a_large_floor_and_stop_at_its_walls() {
    let mut game = App::new()
        .add_system(Phase::Startup, floor)
        .headless()
        .unwrap();
    let world = game.world_mut();
    let wall = Transform::at(33.0, 2.0, 16.0);
    world.spawn((Collider::cuboid(1.0, 4.0, 34.0), Body::fixed(), wall));
    let ball = |speed: f32, z| {
        let body = Body::dynamic().with_velocity(Vec3::X * speed).with_ccd();
        (Shape::sphere(0.5), body, Transform::at(1.0, 0.5, z))
    };
    let mut all = world.spawn_batch([ball(12.0, 4.0), ball(300.0, 8.0)]);
    let mut walker = Character::default();
    walker.walk(Vec3::X * 8.0);
    all.push(world.spawn((walker, Transform::at(1.0, 1.0, 12.0))));
    let mut farthest = [0.0; 3];
    for _ in 0..360 {
        game.step(1).unwrap();
        for (&entity, farthest) in all.iter().zip(&mut farthest) {
            let at = game.world().get::<Transform>(entity).unwrap().position;
            assert!(at.y > 0.3 && at.x < 32.3, "{entity} is at {at}");
            *farthest = at.x.max(*farthest);
        }
    }
    assert!(farthest.iter().all(|&x| x > 31.0), "{farthest:?}");
}

#[test]
fn a_joint_and_a_sensor_work_on_fixed_bodies_that_nothing_was_near() {
    let mut game = App::new()
        .add_system(Phase::Startup, floor)
        .headless()
        .unwrap();
    let world = game.world_mut();
    let beam = world.spawn((
        Shape::cube(1.0),
        Body::fixed(),
        Transform::at(9.0, 50.0, 9.0),
    ));
    let gate = world.spawn((
        Collider::sphere(1.0).sensor(),
        Transform::at(20.0, 20.0, 9.0),
    ));
    game.step(5).unwrap();
    let weight = |x| {
        (
            Shape::cube(1.0),
            Body::dynamic(),
            Transform::at(x, 40.0, 9.0),
        )
    };
    let hung = game
        .world_mut()
        .spawn((weight(9.0), Joint::rope(10.0).to(beam)));
    let dropped = game.world_mut().spawn(weight(20.0));
    let mut was_seen = false;
    for _ in 0..240 {
        game.step(1).unwrap();
        let inside = Physics::of(game.world_mut()).touching(gate);
        was_seen |= inside.iter().any(|touch| touch.entity == dropped);
    }
    let height = |entity| game.world().get::<Transform>(entity).unwrap().position.y;
    assert!(was_seen && height(hung) > 39.0 && (height(dropped) - 0.5).abs() < 0.05);
}

#[test]
fn a_ray_meets_a_scaled_mesh_where_a_thin_ball_does() {
    let mut game = App::new().headless().unwrap();
    let model = Assets::of(game.world()).add_mesh("ball", Mesh::sphere(1.0));
    let mut place = Transform::at(1.0, 2.0, 3.0).with_scale(vec3(3.0, -0.5, 2.0));
    place.rotate_y(0.7);
    game.world_mut()
        .spawn((Model::new(model), Collider::auto(), place));
    game.step(1).unwrap();
    let (physics, mut rng) = (Physics::of(game.world_mut()), Rng::new(2));
    for _ in 0..50 {
        let aim = rng.direction();
        let (from, solids) = (place.position - aim * 9.0, Filter::SOLIDS);
        let ray = physics.cast_ray(from, aim, 9.0, solids).unwrap();
        let start = Transform::from_position(from);
        let ball = physics.cast_shape(Shape::sphere(0.001), start, aim, 9.0, solids);
        let ball = ball.unwrap();
        assert!(ray.point.distance(ball.point) < 0.02 && ray.normal.dot(ball.normal) > 0.9);
    }
}

#[test]
fn keyframes_of_a_large_still_world_take_little_and_keep_coming() {
    let mut game = App::new().history(Some(16 << 20)).headless().unwrap();
    let one = |nth: i32| {
        let place = Transform::at((nth % 150 * 2) as f32, 0.0, (nth / 150 * 2) as f32);
        (Shape::cube(1.0), Body::fixed(), place)
    };
    game.world_mut().spawn_batch((0..20_000).map(one));
    let ball = (Shape::sphere(0.5), Body::dynamic().always_awake());
    game.world_mut().spawn((ball, Transform::at(2.0, 3.0, 2.0)));
    game.step(2).unwrap();
    let first = game.timeline().memory_used();
    game.step(600).unwrap();
    assert!(game.timeline().keyframe_steps().count() > 18);
    assert!(game.timeline().memory_used() < first + first / 4);
}

#[test]
fn a_spring_cannot_pull_a_resting_body_through_a_wall() {
    let mut game = App::new()
        .add_system(Phase::Startup, floor)
        .headless()
        .unwrap();
    let world = game.world_mut();
    world.spawn((
        Collider::cuboid(0.05, 4.0, 4.0),
        Transform::at(12.0, 20.0, 9.0),
    ));
    let post = world.spawn((Body::fixed(), Transform::at(18.0, 20.0, 9.0)));
    let body = Body::dynamic().with_gravity_scale(0.0);
    let ball = world.spawn((Shape::sphere(0.1), body, Transform::at(10.0, 20.0, 9.0)));
    game.step(200).unwrap();
    (game
        .world_mut()
        .insert(ball, Joint::spring(0.0, 1e5, 0.0).to(post)))
    .unwrap();
    game.step(1).unwrap();
    let x = game.world().get::<Transform>(ball).unwrap().position.x;
    assert!((11.0..12.0).contains(&x), "{x}");
}

#[test]
fn fixed_bodies_whose_colliders_come_later_stay_out_of_keyframes() {
    let mut game = App::new().history(Some(64 << 20)).headless().unwrap();
    let place = |nth: i32| Transform::at((nth % 100 * 2) as f32, 0.0, (nth / 100 * 2) as f32);
    let all = (game.world_mut()).spawn_batch((0..5000).map(|nth| (Body::fixed(), place(nth))));
    let ball = (Shape::sphere(0.5), Body::dynamic().always_awake());
    game.world_mut().spawn((ball, Transform::at(2.0, 3.0, 2.0)));
    game.step(2).unwrap();
    for entity in all {
        game.world_mut().insert(entity, Shape::cube(1.0)).unwrap();
    }
    game.step(40).unwrap();
    let first = game.timeline().memory_used();
    game.step(300).unwrap();
    let growth = game.timeline().memory_used() - first;
    assert!(growth < 1 << 20, "{growth}");
}

#[test]
fn characters_that_walk_to_one_point_stay_apart_and_on_the_ground() {
    fn gather(mut all: Query<(&mut Character, &Transform)>) {
        for (character, place) in &mut all {
            character.walk(
                (vec3(16.0, 0.0, 16.0) - place.position)
                    .with_y(0.0)
                    .normalize_or_zero()
                    * 3.0,
            );
        }
    }
    let app = App::new().add_system(Phase::Startup, floor);
    let mut game = app
        .add_system(Phase::FixedUpdate, gather)
        .headless()
        .unwrap();
    let place = |nth: i32| Transform::at((11 + nth % 6 * 2) as f32, 1.0, (11 + nth / 6 * 2) as f32);
    let all = (game.world_mut()).spawn_batch((0..36).map(|nth| (Character::default(), place(nth))));
    game.step(240).unwrap();
    let at = |entity: &Entity| game.world().get::<Transform>(*entity).unwrap().position;
    for (nth, one) in all.iter().enumerate() {
        assert!(game.world().get::<Character>(*one).unwrap().is_grounded());
        assert!(
            (at(one).y - at(&all[0]).y).abs() < 0.01
                && at(one).distance(vec3(16.0, 1.0, 16.0)) < 4.0
        );
        let nearest = all[..nth]
            .iter()
            .map(|other| at(other).distance(at(one)))
            .fold(9.0, f32::min);
        assert!(nearest > 0.5, "{nearest}");
    }
}

#[test]
fn characters_that_start_on_one_spot_step_apart() {
    let mut game = App::new()
        .add_system(Phase::Startup, floor)
        .headless()
        .unwrap();
    let start = Transform::at(16.0, 1.0, 16.0);
    let both = (game.world_mut()).spawn_batch([(Character::default(), start); 2]);
    game.step(30).unwrap();
    let [a, b] = [0, 1].map(|nth| game.world().get::<Transform>(both[nth]).unwrap().position);
    assert!(
        a.distance(b) > 0.79 && a.distance(start.position) < 1.0,
        "{a}, {b}"
    );
}
