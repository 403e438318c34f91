//! The dungeon in Safi.

use safi::prelude::*;

use crate::spec::{self, Scene, dungeon};

#[derive(Component, Clone, Serialize, Deserialize)]
struct Knight(usize);

#[derive(Component, Clone, Serialize, Deserialize)]
struct Bullet {
    nth: u32,
    age: u32,
}

pub fn add_systems(app: App) -> App {
    app.add_system(Phase::FixedUpdate, (run_in_circles, shoot))
}

pub fn populate(world: &mut World, scene: Scene) {
    let side = scene.rooms().expect("it is a dungeon");
    let models = dungeon::PIECES.map(Model::new);
    let piece = |(model, place): (usize, _)| (models[model].clone(), placed(place));
    world.spawn_batch(dungeon::pieces(side).map(piece));
    let [r, g, b] = dungeon::LIGHT_COLOR;
    let light = PointLight::new(Color::rgb(r, g, b), dungeon::LIGHT_CANDELA);
    let light = light.with_range(dungeon::LIGHT_RANGE);
    let nearest = dungeon::nearest_lights();
    let casts = |at| Shadows::new(scene != Scene::DungeonLit || nearest.contains(&at), true);
    world.spawn_batch(dungeon::lights().map(|at| (light, casts(at), placed((at, 0.0)))));
    world.spawn_batch((0..dungeon::KNIGHTS).map(|nth| {
        (
            Knight(nth),
            Model::new(dungeon::KNIGHT),
            AnimationPlayer::new(dungeon::RUN.0).starting_at(dungeon::knight_start(nth)),
            placed(dungeon::knight(nth, 0)),
        )
    }));
}

fn placed((position, turn): dungeon::Place) -> Transform {
    Transform::from_position(position.into()).with_rotation(Quat::from_rotation_y(turn))
}

fn run_in_circles(clock: &Clock, mut knights: Query<(&mut Transform, &Knight)>) {
    for (mut transform, knight) in &mut knights {
        *transform = placed(dungeon::knight(knight.0, clock.steps() as u32));
    }
}

fn shoot(mut bullets: Query<(Entity, &mut Transform, &mut Bullet)>, mut commands: Commands) {
    for (entity, mut transform, bullet) in &mut bullets {
        bullet.age += 1;
        transform.position = dungeon::bullet(bullet.nth, bullet.age).into();
        if bullet.age == dungeon::BULLET_STEPS {
            commands.entity(entity).despawn();
        }
    }
    let [r, g, b] = spec::CUBE_COLOR;
    for nth in 0..dungeon::BULLETS_A_STEP {
        commands.spawn((
            Bullet { nth, age: 0 },
            Shape::cube(dungeon::BULLET_SIZE),
            Color::rgb(r, g, b),
            placed((dungeon::bullet(nth, 0), 0.0)),
        ));
    }
}
