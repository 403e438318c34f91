//! A small game among props that stand still.

use std::collections::VecDeque;

use safi::prelude::*;

const MODELS: usize = 15;
pub const BULLETS_A_STEP: usize = 20;

/// Goes round this point.
#[derive(Component, Clone, Serialize, Deserialize)]
struct Mover(Vec3);

#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub struct Score {
    bullets: VecDeque<Entity>,
    pub hits: u32,
}

/// Props stand 4 m apart on a square about the origin, and the game goes on between the middle ones.
fn populate(world: &mut World, props: usize) {
    let assets = Assets::of(world);
    let model = |nth: usize| {
        let mesh = Mesh::rounded_cuboid(vec3(1.0, 1.0 + nth as f32 / 10.0, 1.0), 0.1);
        assets.add_mesh(&format!("prop {nth}"), mesh)
    };
    let models: Vec<_> = (0..MODELS).map(model).collect();
    let prop = |nth: usize, at| {
        let model = Model::new(&models[nth % MODELS]);
        (model, Collider::auto(), Transform::from_position(at))
    };
    let cell = |nth: usize, side: usize| {
        let [x, z] = [nth % side, nth / side].map(|at| 4.0 * (at as f32 - (side / 2) as f32));
        vec3(x, 1.0, z)
    };
    let side = (props as f32).sqrt().ceil() as usize;
    world.spawn_batch((0..props).map(|nth| prop(nth, cell(nth, side))));
    world.spawn((Shape::cuboid(2000.0, 1.0, 2000.0), Collider::auto()));
    for nth in 0..100 {
        let centre = cell(nth, 10) + vec3(2.0, 3.0, 2.0);
        world.spawn((prop(nth, centre), Body::kinematic(), Mover(centre)));
    }
    for nth in 0..50 {
        let place = Transform::from_position(cell(nth, 7) + vec3(2.0, 0.0, 2.0));
        world.spawn((Shape::cube(1.0), Body::dynamic().always_awake(), place));
    }
}

fn circle(clock: &Clock, mut movers: Query<(&mut Transform, &Mover)>) {
    let (sin, cos) = (clock.steps() as f32 / 30.0).sin_cos();
    for (mut transform, mover) in &mut movers {
        transform.position = mover.0 + vec3(cos, 0.0, sin);
    }
}

fn shoot(score: &mut Score, rng: &mut Rng, physics: Physics, mut commands: Commands) {
    let aim = rng.direction().with_y(-0.1);
    let hit = physics.cast_ray(vec3(2.0, 2.0, 0.0), aim, 100.0, Filter::SOLIDS);
    score.hits += u32::from(hit.is_some());
    for _ in 0..BULLETS_A_STEP {
        let place = Transform::from_position(rng.direction() * 10.0);
        let bullet = commands.spawn((Shape::sphere(0.1), place)).id();
        score.bullets.push_back(bullet);
    }
    let spent = score.bullets.len().saturating_sub(10 * BULLETS_A_STEP);
    for bullet in score.bullets.drain(..spent) {
        commands.entity(bullet).despawn();
    }
}

/// The game, among so many props.
pub fn app(props: usize) -> App {
    let app = App::new().singleton(Score::default());
    let app = app.add_system(Phase::Startup, move |world: &mut World| {
        populate(world, props)
    });
    app.add_system(Phase::FixedUpdate, (circle, shoot))
}
