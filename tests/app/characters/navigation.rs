use safi::navigation::{NavArea, NavLink, NavSettings, NavStatus, NoPath, Path};

use super::*;

/// A floor 40 m square, with a wall along X = 0 that ends at Z = 10.
fn walled(world: &mut World) -> Entity {
    block(world, [40.0, 1.0, 40.0], [0.0, -0.5, 0.0]);
    block(world, [1.0, 3.0, 30.0], [0.0, 1.5, -5.0])
}

fn path(game: &mut Runner, from: [f32; 2], to: [f32; 2]) -> Result<Path, NoPath> {
    Navigation::of(game.world_mut()).path(vec3(from[0], 0.0, from[1]), vec3(to[0], 0.0, to[1]))
}

fn agent(world: &mut World, agent: NavAgent, x: f32, z: f32) -> Entity {
    world.spawn((agent, Character::default(), Transform::at(x, 0.9, z)))
}

fn status(game: &Runner, entity: Entity) -> NavStatus {
    game.world()
        .get::<NavAgent>(entity)
        .unwrap()
        .status()
        .clone()
}

#[test]
fn a_path_goes_round_a_wall_and_says_why_there_is_none() {
    let mut game = playing().headless().unwrap();
    let wall = walled(game.world_mut());
    let length = path(&mut game, [-5.0, 0.0], [5.0, 0.0]).unwrap().length();
    assert!((23.0..25.0).contains(&length), "{length}");
    assert_eq!(
        path(&mut game, [-5.0, 30.0], [5.0, 0.0]),
        Err(NoPath::StartOffMesh)
    );
    assert_eq!(
        path(&mut game, [-5.0, 0.0], [f32::NAN, 0.0]),
        Err(NoPath::GoalOffMesh)
    );
    block(game.world_mut(), [1.0, 3.0, 10.0], [0.0, 1.5, 15.0]);
    assert_eq!(
        path(&mut game, [-5.0, 0.0], [5.0, 0.0]),
        Err(NoPath::Unreachable)
    );
    game.world_mut().get_mut::<Collider>(wall).unwrap().enabled = false;
    assert!(
        path(&mut game, [-15.0, -14.0], [15.0, 3.0])
            .unwrap()
            .length()
            < 1.02 * vec2(30.0, 17.0).length()
    );
    game.world_mut().init_singleton::<NavSettings>().cell_size = 0.0;
    assert!(matches!(
        path(&mut game, [0.0; 2], [0.0; 2]),
        Err(NoPath::BadSettings(_))
    ));
}

#[test]
fn only_the_tiles_that_change_are_built_again_and_are_as_if_new() {
    let mut rng = Rng::default();
    let mut game = playing().headless().unwrap();
    block(game.world_mut(), [40.0, 1.0, 40.0], [0.0, -0.5, 0.0]);
    let crates: Vec<_> = (0..12)
        .map(|nth| {
            block(
                game.world_mut(),
                [4.0, 2.0, 1.0],
                [nth as f32 * 3.0 - 18.0, 1.0, 5.0],
            )
        })
        .collect();
    assert_eq!(
        Navigation::of(game.world_mut()).build_around(Vec3::ZERO, 20.0),
        16
    );
    for &moved in &crates {
        let mut point = || [rng.range(-17.0..17.0), rng.range(-17.0..17.0)];
        let ([x, z], from, to) = (point(), point(), point());
        game.world_mut()
            .insert(moved, Transform::at(x, 1.0, z))
            .unwrap();
        game.step(1).unwrap();
        assert!((1..=8).contains(&Navigation::of(game.world_mut()).build_around(Vec3::ZERO, 20.0)));
        let mut fresh = playing().headless().unwrap();
        let all = game.world().read::<(&Collider, &Transform)>().into_iter();
        fresh
            .world_mut()
            .spawn_batch(all.map(|(collider, place)| (collider.clone(), *place)));
        let found = path(&mut game, from, to).unwrap();
        assert_eq!(Ok(&found), path(&mut fresh, from, to).as_ref());
        let physics = Physics::of(game.world_mut());
        for pair in found.waypoints.windows(2) {
            let (start, way) = (
                pair[0].position + Vec3::Y,
                pair[1].position - pair[0].position,
            );
            assert_eq!(
                physics.cast_ray(start, way, way.length(), Filter::SOLIDS),
                None
            );
        }
    }
}

#[test]
fn dear_ground_is_avoided_while_that_is_cheaper() {
    let mut game = playing().headless().unwrap();
    block(game.world_mut(), [40.0, 1.0, 40.0], [0.0, -0.5, 0.0]);
    let size = vec3(4.0, 2.0, 8.0);
    let mud = game.world_mut().spawn(Transform::at(6.0, 0.0, 6.0));
    for (area, is_crossed) in [
        (NavArea::new(size, 1.25), true),
        (NavArea::new(size, 8.0), false),
        (NavArea::blocked(size), false),
    ] {
        game.world_mut().insert(mud, area).unwrap();
        let length = path(&mut game, [1.0, 6.0], [11.0, 6.0]).unwrap().length();
        assert!(
            (length < 11.0) == is_crossed && length < 16.5,
            "{area:?}: {length}"
        );
    }
}

#[test]
fn an_agent_jumps_a_gap_by_a_link() {
    let mut game = playing().headless().unwrap();
    let world = game.world_mut();
    block(world, [8.0, 1.0, 8.0], [-5.0, -0.5, 0.0]);
    block(world, [8.0, 1.0, 8.0], [5.0, 0.5, 0.0]);
    let jumper = agent(world, NavAgent::to(vec3(7.0, 1.0, -2.0)), -7.0, -2.0);
    game.step(150).unwrap();
    assert_eq!(
        status(&game, jumper),
        NavStatus::Failed(NoPath::Unreachable)
    );
    assert_near(position(&game, jumper), vec3(-1.6, 0.9, -2.0), 0.4);
    let link = game.world_mut().spawn((
        NavLink::jump(vec3(3.6, 1.0, 0.0)).one_way(),
        Transform::at(-1.8, 0.0, 2.0),
    ));
    let mut used = None;
    for _ in 0..420 {
        game.step(1).unwrap();
        used = used.or(game.world().get::<NavAgent>(jumper).unwrap().link());
    }
    assert_eq!(
        (status(&game, jumper), used),
        (NavStatus::Arrived, Some(link))
    );
    assert_near(position(&game, jumper), vec3(7.0, 1.9, -2.0), 0.15);
    assert_eq!(
        path(&mut game, [7.0, 0.0], [-7.0, 0.0]),
        Err(NoPath::Unreachable)
    );
}

#[test]
fn an_agent_crosses_hills() {
    let mut game = playing().headless().unwrap();
    let height = |at: Vec2| 2.0 * math::sin(at.x / 5.0) * math::sin(at.y / 6.0);
    game.world_mut()
        .spawn(Collider::height_field(HeightField::from_fn(
            Vec2::splat(70.0),
            36,
            height,
        )));
    let goal = vec3(25.0, height(vec2(25.0, 22.0)), 22.0);
    let walker = agent(
        game.world_mut(),
        NavAgent::to(goal).with_speed(6.0),
        -28.0,
        0.0,
    );
    game.step(720).unwrap();
    assert_near(position(&game, walker), goal + Vec3::Y * 0.9, 0.3);
}

#[test]
fn agents_that_swap_places_do_not_touch() {
    let mut game = playing().headless().unwrap();
    block(game.world_mut(), [40.0, 1.0, 40.0], [0.0, -0.5, 0.0]);
    let starts = (0..8)
        .map(|nth| Quat::from_rotation_y(nth as f32 * std::f32::consts::FRAC_PI_4) * Vec3::X * 6.0);
    let all: Vec<_> = starts
        .map(|at| (agent(game.world_mut(), NavAgent::to(-at), at.x, at.z), -at))
        .collect();
    let mut closest = f32::INFINITY;
    for _ in 0..360 {
        game.step(1).unwrap();
        let pairs = all
            .iter()
            .flat_map(|a| all.iter().filter(|b| a.0 < b.0).map(|b| (a.0, b.0)));
        closest = pairs
            .map(|(a, b)| position(&game, a).distance(position(&game, b)))
            .fold(closest, f32::min);
    }
    assert!(closest > 0.83, "{closest}");
    all.iter()
        .for_each(|&(entity, goal)| assert_near(position(&game, entity), goal.with_y(0.9), 0.15));
}

#[test]
fn a_crowd_gets_through_a_door() {
    let mut game = playing().headless().unwrap();
    walled(game.world_mut());
    block(game.world_mut(), [1.0, 3.0, 8.4], [0.0, 1.5, 15.8]);
    let place = |nth: usize| {
        vec3(
            6.0 + (nth % 5) as f32 * 2.0,
            0.9,
            4.0 + (nth / 5) as f32 * 2.0,
        )
    };
    let all: Vec<_> = (0..20)
        .map(|nth| {
            agent(
                game.world_mut(),
                NavAgent::to(place(nth)),
                -place(nth).x,
                place(nth).z,
            )
        })
        .collect();
    game.step(1200).unwrap();
    (0..20).for_each(|nth| assert_near(position(&game, all[nth]), place(nth), 0.3));
}

#[test]
fn a_chase_is_the_same_at_any_frame_rate_and_through_time() {
    let set_up = |world: &mut World| {
        walled(world);
        let prey = world.spawn((Name::new("prey"), Transform::at(4.0, 0.9, 6.0)));
        (0..4).for_each(|nth| {
            _ = agent(
                world,
                NavAgent::following(prey).with_speed(6.0),
                -3.0,
                3.0 + nth as f32,
            )
        });
    };
    let play = |clock: &Clock,
                diary: &mut Diary,
                agents: Query<(&GlobalTransform, &NavAgent)>,
                mut prey: Query<&mut Transform, With<Name>>,
                mut commands: Commands| {
        (&mut prey)
            .into_iter()
            .for_each(|mut prey| prey.position.x += 0.01);
        if clock.steps() == 30 {
            commands.spawn((
                Collider::cuboid(1.0, 3.0, 2.0),
                Transform::at(0.0, 1.5, 11.0),
            ));
        }
        diary.0.push(format!(
            "{:?}",
            Vec::from_iter(
                agents
                    .iter()
                    .map(|(place, agent)| (place.position(), agent.status()))
            )
        ));
    };
    let lines = assert_timeless(300, || {
        playing()
            .add_system(Phase::Startup, set_up)
            .add_system(Phase::FixedUpdate, play)
    });
    assert!(lines[lines.len() - 1].contains("Arrived") && !lines[100].contains("Arrived"));
}

#[test]
fn a_goal_on_an_island_fails_without_searching_the_world_and_solids_have_no_floor() {
    let mut game = playing().headless().unwrap();
    block(game.world_mut(), [2000.0, 1.0, 2000.0], [0.0, -0.5, 0.0]);
    block(game.world_mut(), [8.0, 4.0, 8.0], [6.0, 2.0, 6.0]);
    let navigation = Navigation::of(game.world_mut());
    assert_eq!(
        navigation.path(Vec3::NEG_X, vec3(6.0, 4.0, 6.0)),
        Err(NoPath::Unreachable)
    );
    assert!(navigation.build_around(Vec3::ZERO, 38.0) > 10);
    assert_eq!(
        navigation
            .nearest(vec3(6.0, 0.0, 6.0))
            .map(|ground| ground.y > 3.0),
        Some(true)
    );
}

#[test]
fn an_agent_says_when_it_is_blocked_and_plans_anew_when_teleported() {
    let mut game = playing().headless().unwrap();
    walled(game.world_mut());
    block(game.world_mut(), [1.0, 3.0, 8.6], [0.0, 1.5, 15.7]);
    game.world_mut().spawn((
        Collider::cuboid(0.5, 3.0, 3.0),
        Body::kinematic(),
        Transform::at(0.0, 1.5, 10.7),
    ));
    let walker = agent(
        game.world_mut(),
        NavAgent::to(vec3(5.0, 0.0, 0.0)),
        -3.0,
        10.0,
    );
    game.step(240).unwrap();
    assert_eq!(status(&game, walker), NavStatus::Blocked);
    game.world_mut()
        .insert(walker, Transform::at(9.0, 0.9, 0.0))
        .unwrap();
    game.step(2).unwrap();
    assert_eq!(
        (
            status(&game, walker),
            game.world().get::<NavAgent>(walker).unwrap().path().len()
        ),
        (NavStatus::Moving, 1)
    );
}

#[test]
fn an_agent_without_a_character_is_named_once() {
    let mut game = playing().headless().unwrap();
    walled(game.world_mut());
    agent(game.world_mut(), NavAgent::to(Vec3::NEG_X), -5.0, 0.0);
    assert_eq!(crate::support::logged(|| game.step(3).unwrap()), "");
    let stuck = (game.world_mut()).spawn((NavAgent::to(Vec3::X), Transform::IDENTITY));
    let log = crate::support::logged(|| game.step(3).unwrap());
    let warning = format!("{stuck} has a `NavAgent` but no `Character`");
    assert_eq!(log.matches(&warning).count(), 1, "{log}");
}
