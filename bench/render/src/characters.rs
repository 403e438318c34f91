//! Animation and navigation in Safi. They need the kit's models, but no GPU.

use safi::navigation::NavStatus;
use safi::prelude::*;

use crate::Result;
use crate::spec::{self, Job, Scene, dungeon, knights};

/// Rooms along each side of the agents' dungeon.
const SIDE: i32 = 10;
/// Steps before the timing, in which the mesh is built and a crowd gathers.
const GATHERING: u64 = 600;

#[derive(Component, Clone)]
struct Prey;

pub fn run(job: &Job) -> Result<()> {
    let app = match job.scene {
        Scene::Agents(count) => in_the_dungeon(count, true),
        Scene::Walkers(count) => in_the_dungeon(count, false),
        _ => App::new().add_system(Phase::Startup, spawn_knights),
    };
    let mut game = app.mode(Mode::Play).assets(&job.models).headless()?;
    // This adds all that the picture needs of a pose: the nodes' and skins' matrices, and the draw list.
    game.engine_mut()
        .set_presenting(job.scene == Scene::Knights);
    game.step(if job.scene == Scene::Knights {
        1
    } else {
        GATHERING
    })?;
    spec::time_frames(|| _ = game.tick().expect("the frame runs"));
    if let Some(problem) = Assets::of(game.world()).problems().pop() {
        return Err(problem.into());
    }
    let mut agents = game.world().read::<&NavAgent>().into_iter();
    if let Some(lost) = agents.find(|own| matches!(own.status(), NavStatus::Failed(_))) {
        return Err(format!("an agent has no path: {:?}", lost.status()).into());
    }
    game.engine_mut().set_profiling(true);
    game.step(5)?;
    let systems = game.engine_mut().schedule()?.systems.into_iter();
    for system in systems.filter(|system| system.time.as_micros() >= 50) {
        eprintln!("  {} {:.2}", system.name, system.time.as_secs_f64() * 1e3);
    }
    Ok(())
}

fn spawn_knights(assets: &Assets, mut commands: Commands) {
    let gait = Motion::blend("pace", [(0.0, knights::WALK.0), (1.0, knights::RUN.0)]);
    let arms = AnimationLayer::new("arms")
        .masked(knights::UPPER_BODY)
        .state("attack", knights::ATTACK.0);
    let graph = assets.add(
        "knight",
        AnimationGraph::new([AnimationLayer::new("legs").state("move", gait), arms]),
    );
    for (place, pace, speed) in knights::all() {
        let mut animator = Animator::new(&graph).with("pace", pace);
        animator.speed = speed;
        commands.spawn((
            Model::new(dungeon::KNIGHT),
            animator,
            Transform::from_position(place.into()),
        ));
    }
}

/// Characters in every room, which chase one that goes to and fro, or else walk in small circles.
fn in_the_dungeon(count: usize, chase: bool) -> App {
    let set_up = move |world: &mut World| {
        for (model, (at, turn)) in dungeon::joined_pieces(SIDE) {
            let place =
                Transform::from_position(at.into()).with_rotation(Quat::from_rotation_y(turn));
            world.spawn((Model::new(dungeon::PIECES[model]), Collider::auto(), place));
        }
        let prey = world.spawn((Prey, Transform::at(0.0, 1.0, 0.0)));
        let rooms = (SIDE * SIDE) as usize;
        for nth in 0..count {
            let (room, seat) = ((nth % rooms) as i32, nth / rooms);
            let middle = vec3(
                (room % SIDE - SIDE / 2) as f32,
                0.0,
                (room / SIDE - SIDE / 2) as f32,
            ) * dungeon::ROOM;
            let place = middle
                + vec3(
                    (seat % 4) as f32 * 1.5 - 2.25,
                    1.5,
                    (seat / 4) as f32 * 1.5 - 1.5,
                );
            let one = world.spawn((Character::default(), Transform::from_position(place)));
            if chase {
                world
                    .insert(one, NavAgent::following(prey))
                    .expect("it was just spawned");
            }
        }
    };
    let walk = |time: &Time,
                mut prey: Query<&mut Transform, With<Prey>>,
                mut walkers: Query<&mut Character, Without<NavAgent>>| {
        for mut prey in &mut prey {
            prey.position.x = 24.0 * (time.fixed_elapsed / 8.0).sin();
        }
        let (sin, cos) = (time.fixed_elapsed * 4.0).sin_cos();
        for walker in &mut walkers {
            walker.walk(3.5 * vec3(cos, 0.0, sin));
        }
    };
    App::new()
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::FixedUpdate, walk)
}
