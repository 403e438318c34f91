//! A scene made of what tends to differ between platforms: compound bodies, joints at their limits,
//! characters, animation, navigation, a car and trigonometry. It takes the run options, and logs its last checksum.

#[path = "../../examples/support/puppet.rs"]
mod puppet;

use std::f32::consts::TAU;

use safi::animation::{Limb, LookAt, TwoBoneIk};
use safi::prelude::*;

/// Every portable function's results, mixed together.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Digest {
    bits: u64,
    not_a_number: f32,
}

impl Digest {
    fn mix(&mut self, values: impl IntoIterator<Item = f32>) {
        for value in values {
            self.bits = (self.bits ^ u64::from(value.to_bits())).wrapping_mul(0x100_0000_01b3);
        }
    }
}

fn turned(rng: &mut Rng, position: Vec3) -> Transform {
    let rotation = Quat::from_axis_angle(rng.direction(), rng.range(0.0..TAU));
    Transform::from_position(position).with_rotation(rotation)
}

fn shape(rng: &mut Rng) -> Shape {
    let [a, b, c] = [(); 3].map(|()| rng.range(0.15..0.5));
    match rng.int(0..4) {
        0 => Shape::sphere(a),
        1 => Shape::cylinder(a, b),
        2 => Shape::capsule(a / 2.0, 1.0 + b),
        _ => Shape::cuboid(a, b, c),
    }
}

fn spawn_compound(world: &mut World, rng: &mut Rng, position: Vec3) {
    let moving = Body::dynamic().with_velocity(rng.direction());
    let body = world.spawn((moving, shape(rng), turned(rng, position)));
    for _ in 0..rng.int(1..4) {
        let offset = rng.direction() * 0.4;
        let part = world.spawn((shape(rng), Collider::auto(), turned(rng, offset)));
        world.set_parent(part, body).expect("it is new");
    }
}

fn spawn_chain(world: &mut World, rng: &mut Rng, top: Vec3) {
    let mut above = world.spawn((
        Body::fixed(),
        Shape::cube(0.1),
        Transform::from_position(top),
    ));
    for link in 1..5 {
        let reach = rng.range(0.1..0.5);
        let mut joint = Joint::hinge(Vec3::Z).to(above).with_limits(-reach, reach);
        (joint.anchor, joint.target_anchor) = (Vec3::NEG_X * 0.3, Vec3::X * 0.3);
        let place = Transform::from_position(top + Vec3::X * 0.6 * link as f32);
        above = world.spawn((Body::dynamic(), Shape::cuboid(0.4, 0.1, 0.1), joint, place));
    }
}

fn build(world: &mut World) {
    let rng = &mut Rng::new(17);
    // So many tiles that most stay out of the solver.
    for (x, z) in (-9..9).flat_map(|x| (-9..9).map(move |z| (x as f32, z as f32))) {
        let tilt = Quat::from_rotation_x(rng.range(-0.05..0.05));
        let place = Transform::at(2.0 * x, -0.5, 2.0 * z).with_rotation(tilt);
        world.spawn((Shape::cuboid(2.0, 1.0, 2.0), Collider::auto(), place));
    }
    let dome = CustomMesh::new(Mesh::sphere(2.0));
    world.spawn((dome, Collider::mesh(), Transform::at(0.0, -1.0, 0.0)));
    for nth in 0..600 {
        let (sin, cos) = math::sin_cos(nth as f32 * 2.4);
        let place = vec3(cos, 0.0, sin) * (nth as f32).sqrt() * 0.6;
        spawn_compound(world, rng, place.with_y(2.5 + (nth % 3) as f32));
    }
    for nth in 0..6 {
        let x = 4.0 * nth as f32 - 12.0;
        spawn_chain(world, rng, vec3(x, 7.0, 3.0));
        world.spawn((Character::default(), Transform::at(x, 1.5, -5.0)));
    }
    let dancer = (Model::demo(), AnimationPlayer::default());
    let dancer = world.spawn((dancer, turned(rng, Vec3::Y * 9.0)));
    for node in ["Antenna", "Second Hand"] {
        let held = world.spawn((Attach::to(node), Transform::IDENTITY));
        world.set_parent(held, dancer).expect("it is new");
    }
}

/// Agents with a blended gait, a reaching arm and a turning head, and one that is limp.
fn spawn_puppets(assets: &Assets, mut commands: Commands) {
    let gait = Motion::blend("speed", [(0.0, "Idle"), (1.5, "Walk"), (5.0, "Run")]);
    let arms = AnimationLayer::new("arms")
        .masked("arm.r")
        .state("punch", "Punch");
    let graph = AnimationGraph::new([AnimationLayer::new("legs").state("move", gait), arms]);
    let (graph, model) = (
        assets.add("puppet.anim", graph),
        assets.add_model("puppet", puppet::puppet()),
    );
    let puppet = |speed| {
        (
            Model::new(&model),
            Animator::new(&graph).with("speed", speed),
        )
    };
    let goal = commands.spawn(Transform::at(-15.0, 1.0, 16.0)).id();
    for nth in 0..4 {
        let place = Transform::at(12.0 + nth as f32, 1.0, 16.5);
        let agent = (Character::default(), NavAgent::following(goal), place);
        let aims = (
            TwoBoneIk::new([Limb::following("hand.l", goal)]),
            LookAt::following("head", goal),
        );
        let agent = commands.spawn((agent, puppet(1.2 * nth as f32), aims)).id();
        commands
            .spawn((Attach::to("hand.l"), Transform::IDENTITY))
            .set_parent(agent);
    }
    commands.spawn((
        puppet(2.0),
        Ragdoll::thrown(Vec3::X),
        Transform::at(-16.0, 0.5, -16.0),
    ));
}

fn spawn_car(mut commands: Commands) {
    let hills = HeightField::from_fn(Vec2::splat(40.0), 21, |at| 0.3 * math::sin(at.x / 3.0));
    commands.spawn((Collider::height_field(hills), Transform::at(60.0, 0.0, 0.0)));
    let mut car = Vehicle::default();
    (car.steering, car.throttle) = (0.4, 1.0);
    let body = (
        Shape::cuboid(1.6, 0.6, 3.6),
        Body::dynamic().with_mass(1000.0),
    );
    let car = commands
        .spawn((car, body, Transform::at(60.0, 1.2, 0.0)))
        .id();
    for (x, z) in [(-0.9, -1.2), (0.9, -1.2), (-0.9, 1.2), (0.9, 1.2)] {
        let wheel = Wheel::new(vec3(x, -0.15, z), 0.4).with_steering(z < 0.0);
        commands.spawn((wheel, Transform::IDENTITY)).set_parent(car);
    }
}

fn walk(time: &Time, mut walkers: Query<(&mut Character, &mut Transform), Without<NavAgent>>) {
    for (walker, mut place) in &mut walkers {
        place.rotate_y(0.01 * math::cos(time.fixed_elapsed));
        let ahead = place.forward() * 3.0;
        (walker.velocity.x, walker.velocity.z) = (ahead.x, ahead.z);
    }
}

fn calculate(rng: &mut Rng, digest: &mut Digest, places: Query<&GlobalTransform>) {
    use math::*;
    for _ in 0..20 {
        let (x, y, unit) = (rng.range(-40.0..40.0), rng.range(0.01..9.0), rng.f32());
        digest.mix([
            sin(x),
            cos(x),
            tan(x),
            asin(unit),
            acos(unit),
            atan(x),
            atan2(x, y),
        ]);
        digest.mix([
            sinh(y),
            cosh(y),
            tanh(x),
            exp(x),
            exp2(x),
            ln(y),
            log2(y),
            log10(y),
        ]);
        digest.mix([
            powf(y, unit),
            powi(y, -7),
            cbrt(x),
            hypot(x, y),
            mul_add(x, y, unit),
        ]);
        digest.mix(
            [
                sin(f64::from(x)).to_bits() as u16,
                powf(f64::from(y), 0.3).to_bits() as u16,
            ]
            .map(f32::from),
        );
        let [a, b] = [(); 2].map(|()| turned(rng, Vec3::ONE));
        digest.mix((a.rotation * b.rotation).slerp(a.rotation, unit).to_array());
        digest.mix(a.affine().inverse().to_cols_array());
        digest.not_a_number = (-y).sqrt();
    }
    (places.iter()).for_each(|place| digest.mix(place.affine().to_cols_array()));
}

fn game() -> App {
    let app = App::new().game_id("torture").editor(false);
    app.singleton(Rng::new(1))
        .singleton(Digest::default())
        .add_system(Phase::Startup, (build, spawn_puppets, spawn_car))
        .add_system(Phase::FixedUpdate, (walk, calculate))
}

fn main() -> safi::Result<()> {
    let mut runner = game().start(RunOptions::from_env())?;
    while runner.tick()? {}
    tracing::info!("checksum {}", runner.engine().checksum());
    runner.finish()
}

/// `cargo xtask platforms` expects the same of every other platform.
#[test]
fn the_checksum_is_the_pinned_one_at_any_thread_count() {
    let (frames, pinned) = include_str!("pinned.txt").trim().split_once(' ').unwrap();
    for threads in [1, 3] {
        let mut runner = game().headless().unwrap();
        let threads = safi::ecs::Threads::exactly(threads).unwrap();
        runner.world_mut().set_threads(threads);
        runner.step(frames.parse().unwrap()).unwrap();
        assert_eq!(runner.engine().checksum().to_string(), pinned);
    }
}
