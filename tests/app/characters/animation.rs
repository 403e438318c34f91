mod limbs;

use safi::animation::{AnimationState, Condition, Skeleton, Transition};
use safi::assets::{AnimationClip, DrawList, ModelData, Pose};

use super::puppet::puppet;
use super::*;

fn layer(motion: impl Into<Motion>) -> AnimationLayer {
    AnimationLayer::new("base").state("only", motion)
}

fn gait() -> Motion {
    Motion::blend("speed", [(0.0, "Idle"), (1.0, "Walk"), (3.0, "Run")])
}

fn figure(world: &mut World, graph: AnimationGraph) -> Entity {
    let assets = Assets::of(world);
    let parts = (
        Model::new(assets.add_model("puppet", puppet())),
        Animator::new(assets.add("graph", graph)),
    );
    world.spawn((parts, Transform::IDENTITY))
}

fn note_events(mut events: EventReader<AnimationEvent>, diary: &mut Diary) {
    diary
        .0
        .extend(events.read().map(|event| event.name.clone()));
}

fn started(graph: AnimationGraph) -> (Runner, Entity) {
    let mut game = playing()
        .add_system(Phase::Game, note_events)
        .headless()
        .unwrap();
    let entity = figure(game.world_mut(), graph);
    (game, entity)
}

fn animator(game: &mut Runner, entity: Entity) -> &mut Animator {
    game.world_mut().get_mut::<Animator>(entity).unwrap()
}

fn node(game: &Runner, entity: Entity, name: &str) -> Affine3A {
    let world = game.world();
    world
        .get::<Skeleton>(entity)
        .unwrap()
        .node(world.get(entity).unwrap(), name)
        .unwrap()
}

fn turn(pose: &Pose, bone: &str) -> f32 {
    pose.nodes[puppet().find_node(bone).unwrap()]
        .rotation
        .to_euler(EulerRot::XYZ)
        .0
}

fn posed(game: &Runner, entity: Entity, bone: &str) -> f32 {
    turn(game.world().get::<Skeleton>(entity).unwrap().pose(), bone)
}

fn sampled(clip: &str, seconds: f32, bone: &str) -> f32 {
    let model = puppet();
    let mut pose = model.rest_pose();
    model.clips[model.find_clip(clip).unwrap()].sample(seconds, &mut pose);
    turn(&pose, bone)
}

#[track_caller]
fn assert_angle(found: f32, expected: f32) {
    assert!((found - expected).abs() < 5e-3, "{found} is not {expected}");
}

#[test]
fn a_blend_keeps_its_clips_in_step() {
    let (mut game, entity) =
        started(AnimationGraph::new([layer(gait())]).with_parameter("speed", 2.0));
    // Half of each makes a cycle of 0.8 s, and this is a quarter of it.
    game.step(12).unwrap();
    assert_angle(
        posed(&game, entity, "leg.l"),
        (sampled("Walk", 0.25, "leg.l") + sampled("Run", 0.15, "leg.l")) / 2.0,
    );
}

#[test]
fn the_weights_of_blends_add_up_and_favour_the_nearest() {
    let points = [
        (Vec2::ZERO, "Idle"),
        (Vec2::Y, "Walk"),
        (Vec2::X, "Run"),
        (Vec2::NEG_X, "Punch"),
    ];
    let mix = Motion::mix([("x", "Walk"), ("y", "Run")]);
    let graph = AnimationGraph::new([layer(Motion::blend_2d(["x", "y"], points))
        .state("line", gait())
        .state("mix", mix)]);
    let weights = |state, x, y| {
        let animator = Animator::default()
            .with("x", x)
            .with("y", y)
            .with("speed", x);
        Vec::from_iter(
            animator
                .clip_weights(&graph, "base", state)
                .into_iter()
                .map(|own| own.1),
        )
    };
    assert_eq!(weights("only", 0.0, 1.0), [0.0, 1.0, 0.0, 0.0]);
    assert_eq!(weights("only", -0.25, 0.0), [0.75, 0.0, 0.0, 0.25]);
    assert_eq!(weights("line", 1.5, 0.0), [0.0, 0.75, 0.25]);
    assert_eq!(
        [weights("line", -9.0, 0.0), weights("line", 9.0, 0.0)],
        [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]]
    );
    assert_eq!(weights("mix", 1.0, 3.0), [0.25, 0.75]);
    let mut rng = Rng::default();
    for _ in 0..500 {
        let all = weights("only", rng.range(-5.0..5.0), rng.range(-5.0..5.0));
        assert!(
            (all.iter().sum::<f32>() - 1.0).abs() < 1e-5 && all.iter().all(|&own| own >= 0.0),
            "{all:?}"
        );
    }
}

#[test]
fn a_masked_layer_plays_once_over_the_upper_body() {
    let arms = AnimationLayer::new("arms")
        .masked("spine")
        .one_shot("punch", "Punch");
    let (mut game, entity) = started(AnimationGraph::new([layer("Walk"), arms]));
    game.step(5).unwrap();
    animator(&mut game, entity).trigger("punch");
    game.step(3).unwrap();
    let weights: Vec<_> = animator(&mut game, entity)
        .weights()
        .map(|own| (own.state.to_owned(), (own.weight * 100.0).round()))
        .collect();
    assert_eq!(
        weights,
        [
            ("only".into(), 100.0),
            ("punch".into(), 50.0),
            ("none".into(), 50.0)
        ]
    );
    game.step(12).unwrap();
    assert_angle(
        posed(&game, entity, "arm.r"),
        sampled("Punch", 0.25, "arm.r"),
    );
    assert_angle(
        posed(&game, entity, "leg.l"),
        sampled("Walk", 20.0 / 60.0, "leg.l"),
    );
    game.step(35).unwrap();
    assert_eq!(animator(&mut game, entity).state("arms"), Some("none"));
    assert_angle(
        posed(&game, entity, "arm.r"),
        sampled("Walk", 55.0 / 60.0, "arm.r"),
    );
}

#[test]
fn an_additive_layer_adds_its_change_by_its_weight() {
    let extra = AnimationLayer::new("extra")
        .additive()
        .with_weight(0.5)
        .state("punch", "Punch");
    let (mut game, entity) = started(AnimationGraph::new([layer("Walk"), extra]));
    game.step(10).unwrap();
    let change = sampled("Punch", 1.0 / 6.0, "forearm.r") - sampled("Punch", 0.0, "forearm.r");
    assert_angle(
        posed(&game, entity, "forearm.r"),
        sampled("Walk", 1.0 / 6.0, "forearm.r") + change / 2.0,
    );
}

#[test]
fn conditions_and_requests_change_the_state() {
    let base = layer("Idle")
        .state("run", "Run")
        .state("hit", "Punch")
        .with_transition(Transition::between("only", "run").when(Condition::above("speed", 1.0)))
        .with_transition(Transition::between("run", "only").when(Condition::below("speed", 0.5)));
    let (mut game, entity) = started(AnimationGraph::new([base]));
    for (speed, state) in [(0.9, "only"), (1.1, "run"), (0.9, "run"), (0.1, "only")] {
        animator(&mut game, entity).set("speed", speed);
        game.step(1).unwrap();
        assert_eq!(animator(&mut game, entity).state("base"), Some(state));
    }
    animator(&mut game, entity).play("hit", 0.0);
    game.step(15).unwrap();
    assert_angle(
        posed(&game, entity, "arm.r"),
        sampled("Punch", 0.25, "arm.r"),
    );
}

#[test]
fn each_event_comes_once_at_any_speed_and_in_reverse() {
    let events = |state: AnimationState, speed: f32, steps| {
        let graph =
            AnimationGraph::new([AnimationLayer::new("base").with_state(state.with_speed(speed))]);
        let graph = graph
            .with_event("a", "Walk", [0.0])
            .with_event("b", "Walk", [0.25])
            .with_event("c", "Walk", [0.5]);
        let (mut game, _) = started(graph.with_event("z", "Walk", [1.0]));
        game.step(steps).unwrap();
        diary(&game).concat()
    };
    let walk = || AnimationState::new("walk", "Walk");
    for (speed, steps) in [(1.0, 170), (0.37, 450), (170.0, 1), (15.0, 11)] {
        assert_eq!(events(walk(), speed, steps), "abczabczabc", "{speed}");
        assert_eq!(
            events(walk(), -speed * 1.02, steps),
            "zcbazcbazcb",
            "{speed}"
        );
        assert_eq!(
            [
                events(walk().once(), speed, steps),
                events(walk().once(), -speed, steps)
            ],
            ["abcz", "zcba"]
        );
    }
}

#[test]
fn root_motion_walks_a_character_until_a_wall() {
    let (mut game, model) =
        started(AnimationGraph::new([layer("Stride")]).with_root_motion("hips"));
    let world = game.world_mut();
    block(world, [20.0, 1.0, 20.0], [0.0, -0.5, 0.0]);
    block(world, [1.0, 4.0, 20.0], [5.5, 2.0, 0.0]);
    let place =
        Transform::at(0.0, 0.9, 0.0).with_rotation(Quat::from_rotation_y(90_f32.to_radians()));
    let walker = world.spawn((Character::default(), place));
    world.set_parent(model, Some(walker)).unwrap();
    game.step(150).unwrap();
    assert_near(position(&game, walker), vec3(3.75, 0.9, 0.0), 0.05);
    assert_near(
        node(&game, model, "hips").translation.into(),
        Vec3::Y * 0.95,
        1e-5,
    );
    game.step(100).unwrap();
    assert_near(position(&game, walker), vec3(4.6, 0.9, 0.0), 0.05);
}

#[test]
fn clips_come_from_another_model_by_the_names_of_nodes() {
    let mut lender = ModelData::default();
    let mut own = puppet();
    let (leg, walk) = (own.find_node("leg.l").unwrap(), own.clips.remove(1));
    let track = walk
        .tracks()
        .iter()
        .find(|track| track.node() == leg)
        .unwrap();
    let track = safi::assets::Track::new(
        0,
        track.interpolation(),
        track.times(),
        track.keys().clone(),
    );
    lender.nodes.push(own.nodes[leg].clone());
    lender.nodes[0].parent = None;
    lender
        .clips
        .push(AnimationClip::new("Kick", vec![track.unwrap()]));
    let (mut game, entity) =
        started(AnimationGraph::new([layer("Kick")]).with_clips_from("safi:lender"));
    Assets::of(game.world()).add_model("lender", lender);
    game.step(315).unwrap();
    assert_angle(
        posed(&game, entity, "leg.l"),
        sampled("Walk", 0.25, "leg.l"),
    );
}

#[test]
fn bones_events_and_attachments_are_the_same_at_any_frame_rate_and_through_time() {
    let set_up = |world: &mut World| {
        let arms = AnimationLayer::new("arms")
            .masked("spine")
            .one_shot("punch", "Punch");
        let entity = figure(
            world,
            AnimationGraph::new([layer(gait()), arms]).with_event("step", "Walk", [0.1, 0.6]),
        );
        let sword = world.spawn((Attach::to("hand.r"), Transform::IDENTITY));
        world.set_parent(sword, Some(entity)).unwrap();
        block(world, [20.0, 1.0, 20.0], [0.0, -0.55, 0.0]);
    };
    let play = |clock: &Clock,
                diary: &mut Diary,
                mut all: Query<(Entity, &mut Animator)>,
                swords: Query<&GlobalTransform, With<Attach>>,
                mut commands: Commands| {
        for (entity, animator) in &mut all {
            animator.set("speed", clock.steps() as f32 / 40.0);
            match clock.steps() {
                20 | 40 | 75 => animator.trigger("punch"),
                130 => _ = commands.entity(entity).insert(Ragdoll::default()),
                _ => {}
            }
        }
        diary
            .0
            .extend(swords.iter().map(|sword| sword.position().to_string()));
    };
    let lines = assert_timeless(160, || {
        playing()
            .add_system(Phase::Startup, set_up)
            .add_system(Phase::FixedUpdate, (note_events, play))
    });
    assert!(lines.contains(&"step".into()) && lines.windows(2).all(|pair| pair[0] != pair[1]));
}

#[test]
fn the_picture_is_between_two_steps_and_plays_before_a_run() {
    let drawn = |game: &Runner| {
        format!(
            "{:?}",
            game.world()
                .singleton::<DrawList>()
                .unwrap()
                .batches()
                .next()
                .unwrap()
                .joints()
        )
    };
    for mode in [Mode::Play, Mode::Edit] {
        let mut game = App::new().mode(mode).headless().unwrap();
        figure(game.world_mut(), AnimationGraph::new([layer("Run")]));
        game.engine_mut().set_presenting(true);
        (0..3).for_each(|_| _ = game.tick_dt(1.0 / 60.0).unwrap());
        let (mut pictures, before) = (Vec::new(), game.world().checksum());
        for _ in 0..3 {
            game.tick_dt(1.0 / 240.0).unwrap();
            pictures.push(drawn(&game));
        }
        assert!(
            pictures[0] != pictures[1] && pictures[1] != pictures[2],
            "{mode:?}"
        );
        assert!(mode == Mode::Play || game.world().checksum() == before);
    }
}

#[test]
fn a_file_holds_a_graph_and_mistakes_are_named() {
    let graph = AnimationGraph::new([layer(gait()).with_weight("w").one_shot("hit", "Punch")])
        .with_event("step", "Walk", [0.5]);
    let text = safi::serde_json::to_string(&graph).unwrap();
    assert_eq!(AnimationGraph::parse(&text).unwrap().layers, graph.layers);
    for (old, new, message) in [
        ("\"version\":1", "\"version\":2", "version 2"),
        (
            "\"to\":\"hit\"",
            "\"to\":\"hti\"",
            "layer \"base\": a transition names \"hti\"",
        ),
        ("3.0", "0.5", "state \"only\": a blend's values"),
        ("looping", "loops", "unknown field `loops`"),
    ] {
        let error = AnimationGraph::parse(&text.replace(old, new))
            .unwrap_err()
            .to_string();
        assert!(error.contains(message), "{error}");
    }
    assert!((0..text.len()).all(|end| AnimationGraph::parse(&text[..end]).is_err()));

    let (mut game, entity) = started(AnimationGraph::new([layer("Wlak").masked("spin")]));
    animator(&mut game, entity).set("sped", 1.0);
    game.step(2).unwrap();
    let problems = Assets::of(game.world()).problems().join("\n");
    for wanted in [
        "safi:graph: no clip is named \"Wlak\"",
        "no node is named \"spin\"",
        "no parameter is named \"sped\"",
    ] {
        assert!(problems.contains(wanted), "{problems}");
    }
}

#[test]
fn root_motion_ends_with_its_graph() {
    let (mut game, entity) =
        started(AnimationGraph::new([layer("Stride")]).with_root_motion("hips"));
    game.step(60).unwrap();
    animator(&mut game, entity).graph = "missing.anim".into();
    game.step(60).unwrap();
    assert_near(position(&game, entity), Vec3::Z * 1.5, 1e-3);
}

#[test]
fn a_layer_keeps_its_state_when_another_graph_moves_it() {
    let base = || layer("Idle").state("hit", "Punch");
    let (mut game, entity) = started(AnimationGraph::new([base()]));
    animator(&mut game, entity).play("hit", 0.0);
    game.step(5).unwrap();
    let later = AnimationGraph::new([AnimationLayer::new("new").state("walk", "Walk"), base()]);
    animator(&mut game, entity).graph = Assets::of(game.world()).add("later", later);
    game.step(10).unwrap();
    assert_angle(
        posed(&game, entity, "arm.r"),
        sampled("Punch", 0.25, "arm.r"),
    );
}

#[test]
fn a_paused_picture_shows_the_last_step() {
    let (mut game, entity) = started(AnimationGraph::new([layer("Stride")]));
    game.engine_mut().set_presenting(true);
    game.step(20).unwrap();
    game.edit(Edit::SetMode(Mode::Paused)).step(2).unwrap();
    let list = game.world().singleton::<DrawList>().unwrap();
    let drawn = Affine3A::from(list.batches().next().unwrap().joints()[0]);
    assert_near(
        drawn.transform_point3(Vec3::Y * 0.95),
        node(&game, entity, "hips").translation.into(),
        1e-5,
    );
}
