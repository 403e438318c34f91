use safi_core::ecs::{Commands, Component, Entity, Query, With};
use safi_core::glam::{Affine3A, Quat, Vec3};

use safi_core::{
    DrawAt, DrawnPoses, Edit, Engine, Frame, GlobalTransform, IntoSystems, Key, Mode, Phase, Rng,
    Teleport, Transform,
};

use crate::support::*;

#[derive(Component, Clone)]
struct Mover;

fn advance(mut movers: Query<&mut Transform, With<Mover>>) {
    movers
        .iter_mut()
        .for_each(|mut transform| transform.position.x += 1.0);
}

/// At 10 Hz, a parent that `advance` moves in `phase`, and its child at +`offset`.
fn family(phase: Phase, offset: f32) -> (Engine, Entity, Entity) {
    let mut engine = playing();
    engine.set_fixed_step(0.1, 0).unwrap();
    engine.add_system(phase, advance).unwrap();
    let world = engine.world_mut();
    let (parent, child) = (
        world.spawn((Transform::IDENTITY, Mover)),
        world.spawn(Transform::at(offset, 0.0, 0.0)),
    );
    world.set_parent(child, parent).unwrap();
    (engine, parent, child)
}

fn drawn(engine: &Engine, entity: Entity) -> f32 {
    DrawnPoses::of(engine.world())
        .get(entity)
        .unwrap()
        .translation
        .x
}

#[test]
fn each_step_and_the_game_pipeline_see_current_world_transforms() {
    let ((mut engine, _, child), seen) = (family(Phase::FixedUpdate, 2.0), Seen::new());
    for phase in [Phase::FixedUpdate, Phase::Game] {
        let seen = seen.clone();
        let look = move |globals: Query<&GlobalTransform>| {
            seen.push(globals.get(child).unwrap().position().x)
        };
        engine.add_system(phase, look.first()).unwrap();
    }
    engine.tick(&Frame::new(0.3)).unwrap();
    assert_eq!(seen.take(), [2.0, 3.0, 4.0, 5.0]);
}

#[test]
fn what_any_pipeline_writes_is_drawn_in_that_frame() {
    for phase in [
        Phase::PostUpdate,
        Phase::Game,
        Phase::PreStore,
        Phase::OnStore,
    ] {
        let ((mut engine, _, child), seen) = (family(phase, 2.0), Seen::new());
        let inner = seen.clone();
        engine
            .add_system(Phase::PostFrame, move |poses: DrawnPoses| {
                inner.push(poses.get(child).unwrap().translation.x)
            })
            .unwrap();
        engine.tick(&Frame::new(0.15)).unwrap();
        assert_eq!(seen.take(), [3.0], "{phase:?}");
    }
}

#[test]
fn stepped_motion_is_drawn_between_its_last_two_poses() {
    let (mut engine, parent, child) = family(Phase::FixedUpdate, 1.0);
    let loner = engine.world_mut().spawn((Transform::IDENTITY, Mover));
    engine.tick(&Frame::new(0.325)).unwrap();
    assert_eq!(
        [parent, child, loner].map(|entity| drawn(&engine, entity)),
        [2.25, 3.25, 2.25]
    );
    assert_eq!(
        engine
            .world()
            .get::<GlobalTransform>(parent)
            .unwrap()
            .position()
            .x,
        3.0
    );
    engine.tick(&Frame::new(0.05)).unwrap();
    assert_eq!(drawn(&engine, child), 3.75);
}

#[test]
fn a_teleport_a_spawn_an_edit_and_stop_leave_no_streak() {
    let (mut engine, parent, child) = family(Phase::FixedUpdate, 1.0);
    let jump = move |mut movers: Query<&mut Transform>| {
        movers.get_mut(parent).unwrap().teleport(Vec3::X * 100.0)
    };
    let spawn = |mut commands: Commands| _ = commands.spawn((Transform::at(50.0, 0.0, 0.0), Mover));
    engine
        .add_system(Phase::FixedUpdate, (jump, spawn.first()).in_set("once"))
        .unwrap();
    engine.tick(&Frame::new(0.15)).unwrap();
    let spawned = engine.world().entities().last().unwrap();
    assert_eq!(
        [parent, child, spawned].map(|entity| drawn(&engine, entity)),
        [100.0, 101.0, 51.0]
    );

    engine.set_system_enabled("once", false).unwrap();
    engine.tick(&Frame::new(0.1)).unwrap();
    assert_eq!(drawn(&engine, child), 101.5);
    let (owner, component) = (parent.into(), "Transform".into());
    let edit = Edit::SetField {
        owner,
        component,
        pointer: "/position/0".into(),
        json: "200".into(),
    };
    engine.tick(&Frame::new(0.0).with_edit(edit)).unwrap();
    assert_eq!(
        [drawn(&engine, parent), drawn(&engine, child)],
        [200.0, 201.0]
    );

    engine.tick(&Frame::new(0.1)).unwrap();
    tap(&mut engine, Key::F8);
    assert_eq!([drawn(&engine, parent), drawn(&engine, child)], [0.0, 1.0]);
}

#[test]
fn the_picture_never_goes_backwards_on_pause_or_resume() {
    let (mut engine, parent, _) = family(Phase::FixedUpdate, 1.0);
    let positions: Vec<f32> = (0..200)
        .map(|nth| {
            engine.set_mode(if nth % 23 < 19 {
                Mode::Play
            } else {
                Mode::Paused
            });
            run(&mut engine, 1, 37);
            drawn(&engine, parent)
        })
        .collect();
    assert!(positions.is_sorted() && positions[199] > 30.0);
}

#[test]
fn a_follow_camera_changes_the_picture_alone() {
    let (mut engine, parent, _) = family(Phase::FixedUpdate, 1.0);
    let world = engine.world_mut();
    let (camera, lamp) = (
        world.spawn(Transform::IDENTITY),
        world.spawn(Transform::at(0.5, 0.0, 0.0)),
    );
    world.set_parent(lamp, camera).unwrap();
    let follow = move |poses: DrawnPoses, mut draw_at: DrawAt| {
        draw_at.place(camera, poses.transform(parent).unwrap())
    };
    engine.add_system(Phase::Late, follow).unwrap();
    engine.tick(&Frame::new(0.325)).unwrap();
    assert_eq!([drawn(&engine, camera), drawn(&engine, lamp)], [2.25, 2.75]);
    assert_eq!(engine.world().get(camera), Some(&Transform::IDENTITY));
    engine.set_system_enabled(follow, false).unwrap();
    engine.tick(&Frame::new(0.0)).unwrap();
    assert_eq!(drawn(&engine, lamp), 0.5);
}

#[test]
fn drawn_poses_cannot_leak_into_the_simulation() {
    let mut engine = Engine::new();
    assert!(engine.add_system(Phase::Game, |_: DrawnPoses| {}).is_err());
    assert!(
        engine
            .add_system(Phase::OnStore, |_: DrawnPoses, _: Commands| {})
            .is_err()
    );
    assert!(
        engine
            .add_system(Phase::Late, advance)
            .unwrap_err()
            .to_string()
            .contains("`Transform`")
    );
}

#[test]
fn look_at_faces_the_target_from_anywhere() {
    for target in [Vec3::new(3.0, 1.0, -2.0), Vec3::Y, Vec3::NEG_Y] {
        assert!(
            Transform::IDENTITY
                .looking_at(target)
                .forward()
                .abs_diff_eq(target.normalize(), 1e-6)
        );
    }
    assert_eq!(
        Transform::IDENTITY.looking_at(Vec3::ZERO),
        Transform::IDENTITY
    );
}

#[test]
fn a_crowd_gets_the_matrices_that_glam_would_give() {
    let (mut engine, mut rng) = (Engine::new(), Rng::new(1));
    let mut random = || {
        let rotation = Quat::from_axis_angle(rng.direction(), rng.range(-7.0..7.0));
        Transform {
            position: rng.direction(),
            rotation,
            scale: rng.direction(),
        }
    };
    let crowd = engine.world_mut().spawn_batch((0..5000).map(|_| random()));
    // Refilling gaps leaves some rows out of the order of their handles.
    crowd[..1000]
        .iter()
        .step_by(70)
        .for_each(|&gone| _ = engine.world_mut().despawn(gone));
    engine.world_mut().spawn_batch((0..100).map(|_| random()));
    run(&mut engine, 1, 60);
    for (local, global) in engine.world().read::<(&Transform, &GlobalTransform)>() {
        let expected =
            Affine3A::from_scale_rotation_translation(local.scale, local.rotation, local.position);
        assert!(global.affine().abs_diff_eq(expected, 1e-6));
    }
}
