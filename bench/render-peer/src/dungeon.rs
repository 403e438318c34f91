//! The dungeon in Bevy.

use std::f32::consts::PI;

use bevy::camera::visibility::NoCpuCulling;
use bevy::prelude::*;

use crate::scenes::{self, Motion, StartsAt};
use crate::spec::{self, Scene, dungeon};

#[derive(Component)]
struct Knight(usize);

#[derive(Component)]
struct Bullet {
    nth: u32,
    age: u32,
}

#[derive(Resource)]
struct BulletLook((Mesh3d, MeshMaterial3d<StandardMaterial>));

pub fn populate(app: &mut App, scene: Scene, gpu_culling_only: bool) {
    let side = scene.rooms().expect("it is a dungeon");
    app.add_systems(FixedUpdate, (run_in_circles, shoot).run_if(scenes::moving));
    let world = app.world_mut();
    let look = scenes::cuboid(world, [dungeon::BULLET_SIZE; 3], spec::CUBE_COLOR);
    world.insert_resource(BulletLook(look));

    // Each piece is one mesh, so it is one entity, without the parents that a glTF scene brings.
    let looks = dungeon::PIECES.map(|file| {
        (
            Mesh3d(world.load_asset(format!("{file}#Mesh0/Primitive0"))),
            MeshMaterial3d::<StandardMaterial>(world.load_asset(format!("{file}#Material0/std"))),
        )
    });
    for (model, place) in dungeon::pieces(side) {
        let mut piece = world.spawn((looks[model].clone(), placed(place)));
        if gpu_culling_only {
            piece.insert(NoCpuCulling);
        }
    }
    let light = PointLight {
        color: Color::srgb_from_array(dungeon::LIGHT_COLOR),
        // Bevy's is in lumens.
        intensity: dungeon::LIGHT_CANDELA * 4.0 * PI,
        range: dungeon::LIGHT_RANGE,
        ..default()
    };
    let nearest = dungeon::nearest_lights();
    world.spawn_batch(dungeon::lights().map(move |at| {
        let light = PointLight {
            shadow_maps_enabled: scene == Scene::DungeonLit && nearest.contains(&at),
            ..light
        };
        (light, placed((at, 0.0)))
    }));
    let knight = scenes::animated(world, dungeon::KNIGHT, dungeon::RUN.1, gpu_culling_only);
    for nth in 0..dungeon::KNIGHTS {
        let (start, place) = (dungeon::knight_start(nth), dungeon::knight(nth, 0));
        world.spawn((Knight(nth), StartsAt(start), knight.clone(), placed(place)));
    }
}

fn placed((position, turn): dungeon::Place) -> Transform {
    Transform::from_translation(position.into()).with_rotation(Quat::from_rotation_y(turn))
}

fn run_in_circles(motion: Res<Motion>, mut knights: Query<(&mut Transform, &Knight)>) {
    for (mut transform, knight) in &mut knights {
        *transform = placed(dungeon::knight(knight.0, motion.frames));
    }
}

fn shoot(
    look: Res<BulletLook>,
    mut bullets: Query<(Entity, &mut Transform, &mut Bullet)>,
    mut commands: Commands,
) {
    for (entity, mut transform, mut bullet) in &mut bullets {
        bullet.age += 1;
        transform.translation = dungeon::bullet(bullet.nth, bullet.age).into();
        if bullet.age == dungeon::BULLET_STEPS {
            commands.entity(entity).despawn();
        }
    }
    for nth in 0..dungeon::BULLETS_A_STEP {
        let place = placed((dungeon::bullet(nth, 0), 0.0));
        commands.spawn((Bullet { nth, age: 0 }, look.0.clone(), place));
    }
}
