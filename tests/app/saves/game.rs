//! A random game that keeps state in every place where a game can.

use std::collections::VecDeque;

use safi::prelude::*;

/// It has no serde, and no system names it.
#[derive(Component, Clone)]
pub(super) struct Fuse {
    steps: u32,
    spark: Spark,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Spark {
    Slow,
    Fast(f32),
}

#[derive(Component, Clone, Copy)]
pub(super) struct Blast(f32);

/// Whatever the systems notice is mixed into this, so that it shows in checksums.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    pub(super) mixed: u64,
    pub(super) contacts: u32,
    alive: VecDeque<Entity>,
}

impl Tally {
    fn mix(&mut self, value: u64) {
        self.mixed = (self.mixed ^ value)
            .wrapping_mul(0x100_0000_01b3)
            .rotate_left(9);
    }
}

fn build_level(world: &mut World) {
    let rng = &mut world.init_singleton::<Rng>().fork();
    let block = Assets::of(world).add_mesh("block", Mesh::cuboid(vec3(2.0, 1.0, 2.0)));
    let own = CustomMesh::new(Mesh::cuboid(vec3(2.0, 1.0, 2.0)));
    // The larger floor has so many tiles that most stay out of the solver.
    let side = *rng.choose(&[3, 10]).unwrap();
    for (x, z) in (-side..side).flat_map(|x| (-side..side).map(move |z| (x, z))) {
        let tile = (
            Transform::at(2.0 * x as f32, -0.5, 2.0 * z as f32),
            Collider::auto(),
        );
        match rng.int(0..3) {
            0 => world.spawn((tile, Model::new(&block))),
            1 => world.spawn((tile, own.clone())),
            _ => world.spawn((tile, Shape::cuboid(2.0, 1.0, 2.0))),
        };
    }
    let lift = Body::kinematic().with_velocity(Vec3::Y * 0.1);
    world.spawn((
        Shape::cuboid(2.0, 0.2, 2.0),
        lift,
        Transform::at(3.0, 0.1, 0.0),
    ));
    for x in [3.0, -1.0] {
        world.spawn((Character::default(), Transform::at(x, 1.3, 0.0)));
    }
    let mut above = Entity::NONE;
    for nth in 0..3 {
        let mut joint = Joint::default();
        (joint.kind, joint.target, joint.anchor) = (JointKind::Ball, above, Vec3::NEG_X * 0.6);
        let place = Transform::at(0.6 * nth as f32, 3.0, 1.0);
        joint.target_anchor = if nth == 0 {
            vec3(-0.6, 3.0, 1.0)
        } else {
            Vec3::ZERO
        };
        above = world.spawn((Shape::cube(0.3), Body::dynamic(), joint, place));
    }
    world.spawn((
        Model::demo(),
        AnimationPlayer::default(),
        Transform::at(0.0, 5.0, 0.0),
    ));
}

fn drop_things(rng: &mut Rng, tally: &mut Tally, mut commands: Commands, mut audio: Audio) {
    let place = Transform::at(
        rng.range(-2.0..2.0),
        rng.range(1.0..3.0),
        rng.range(-2.0..2.0),
    );
    let body = Body::dynamic().with_velocity(rng.direction() * 2.0);
    let thing = commands.spawn((body, place));
    let mut thing = match rng.int(0..4) {
        0 => thing.insert(CustomMesh::new(Mesh::cuboid(Vec3::splat(0.4)))),
        1 => thing.insert(Shape::sphere(0.3)),
        _ => thing.insert(Shape::cube(0.5)),
    };
    if rng.chance(0.5) {
        let spark = if rng.chance(0.5) {
            Spark::Slow
        } else {
            Spark::Fast(rng.f32())
        };
        thing = thing.insert(Fuse {
            steps: rng.int(1..9) as u32,
            spark,
        });
    }
    let thing = thing.id();
    if rng.chance(0.3) {
        commands
            .spawn((Name::new("Tag"), Transform::at(0.0, 1.0, 0.0)))
            .set_parent(thing);
        audio.play("safi:none");
    }
    tally.alive.push_back(thing);
    if tally.alive.len() > 12 {
        let nth = rng.int(0..12) as usize;
        commands.entity(tally.alive.remove(nth).unwrap()).despawn();
    }
}

fn burn(world: &mut World) {
    let lit: Vec<_> = world
        .read::<(Entity, &Fuse)>()
        .into_iter()
        .map(|(one, _)| one)
        .collect();
    for entity in lit {
        let fuse = world.get_mut::<Fuse>(entity).unwrap();
        fuse.steps -= 1;
        if fuse.steps == 0 {
            let force = if let Spark::Fast(force) = fuse.spark {
                force
            } else {
                0.1
            };
            world.remove::<Fuse>(entity);
            world.send_event(Blast(force));
        }
    }
}

/// It runs after the step, so its impulses wait in the bodies across a save.
fn shake(mut blasts: EventReader<Blast>, mut bodies: Query<&mut Body>) {
    if let Some(Blast(force)) = blasts.read().next() {
        for body in (&mut bodies)
            .into_iter()
            .filter(|body| body.kind == BodyKind::Dynamic)
        {
            body.apply_impulse(Vec3::Y * *force);
        }
    }
}

fn walk(input: Input, time: &Time, mut turns: Local<f32>, mut walkers: Query<&mut Character>) {
    *turns += if input.held(Key::D) { 0.05 } else { 0.01 };
    for walker in &mut walkers {
        let pace = if walker.ground().is_some() {
            1.0 + time.elapsed.sin()
        } else {
            0.2
        };
        (walker.velocity.x, walker.velocity.z) = (pace * turns.cos(), pace * turns.sin());
    }
}

fn notice(
    tally: &mut Tally,
    mut contacts: EventReader<Contact>,
    moved: Query<Entity, Changed<Transform>>,
    named: Query<Entity, Added<Name>>,
    gone: Removed<Shape>,
) {
    for contact in contacts.read() {
        tally.contacts += 1;
        tally.mix(contact.a.to_bits() ^ u64::from(contact.speed.to_bits()));
    }
    for entity in moved.iter().chain(named.iter()).chain(gone.iter()) {
        tally.mix(entity.to_bits());
    }
}

fn drift(tally: &mut Tally) {
    tally.mix(1);
}

fn flip(rng: &mut Rng, mut commands: Commands) {
    commands.set_system_enabled("drift", rng.chance(0.5));
}

pub(super) fn game(seed: u64) -> App {
    let app = super::app()
        .singleton(Rng::new(seed))
        .singleton(Tally::default());
    app.add_system(Phase::Startup, build_level)
        .add_system(
            Phase::FixedUpdate,
            (drop_things.every(0.15), walk, drift, flip.every(0.4)),
        )
        .add_system(Phase::Game, (burn.every(0.1), shake, notice.every(0.12)))
}
