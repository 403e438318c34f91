//! Asking a run what happened, and what would have.

use safi::ecs::Owner;
use safi::inquiry::{Change, Condition, Direction, MarkKind, SearchState, Subject};
use safi::prelude::*;
use safi::scene::Timeline;

use crate::support::{Sandbox, assert_refused};

#[derive(Component, Clone, Serialize, Deserialize)]
struct Hero {
    health: f32,
    jump: f32,
    target: Option<f32>,
}

#[derive(Clone)]
struct Ouch;

fn hurt(input: Input, mut heroes: Query<&mut Hero>, mut events: EventWriter<Ouch>) {
    for hero in &mut heroes {
        if input.pressed(Key::H) {
            hero.health -= 10.0;
            events.send(Ouch);
        }
        hero.target = input.held(Key::T).then_some(1.0);
        hero.health *= if input.pressed(Key::N) { f32::NAN } else { 1.0 };
    }
}

fn heal(input: Input, mut heroes: Query<&mut Hero>) {
    (heroes.iter_mut().filter(|_| input.pressed(Key::J))).for_each(|hero| hero.health += 3.0);
}

fn jump(input: Input, mut heroes: Query<(&Hero, &mut Character)>) {
    for (hero, character) in &mut heroes {
        character.walk(Vec3::X * f32::from(u8::from(input.held(Key::D))));
        if input.pressed(Key::Space) {
            character.jump(hero.jump);
        }
    }
}

fn shoot(input: Input, shots: Query<Entity, With<Color>>, mut commands: Commands) {
    if input.pressed(Key::F) {
        commands.spawn((Name::new("Shot"), Color::RED, Transform::IDENTITY));
    }
    (shots.iter().filter(|_| input.pressed(Key::G))).for_each(|shot| commands.despawn(shot));
}

fn game() -> (Runner, Entity) {
    let app = App::new().history(Some(64 << 20));
    let mut game = app
        .add_system(Phase::FixedUpdate, (hurt, heal, jump, shoot))
        .headless()
        .unwrap();
    let world = game.world_mut();
    world.spawn((
        Name::new("Floor"),
        Shape::cuboid(90.0, 1.0, 90.0),
        Body::fixed(),
        Transform::at(0.0, -0.5, 0.0),
    ));
    world.spawn((
        Name::new("Ball"),
        Shape::sphere(0.5),
        Body::dynamic(),
        Transform::at(0.0, 2.0, 9.0),
    ));
    let hero = Hero {
        health: 100.0,
        jump: 4.0,
        target: None,
    };
    let hero = world.spawn((
        Name::new("Hero"),
        hero,
        Character::default(),
        Transform::at(0.0, 1.0, 0.0),
    ));
    (game, hero)
}

/// Runs up to each step, and taps its key in that one.
fn play(game: &mut Runner, taps: &[(u64, Key)], last: u64) {
    for step in game.engine().clock().steps() + 1..=last {
        taps.iter()
            .filter(|tap| tap.0 == step)
            .for_each(|tap| _ = game.tap(tap.1));
        game.step(1).unwrap();
    }
}

fn health(game: &Runner) -> Subject {
    Subject::field(game.world(), "Hero/Hero.health").unwrap()
}

fn brief(change: &Change) -> String {
    let [before, after] = [&change.before, &change.after]
        .map(|own| own.as_ref().map_or("-".into(), ToString::to_string));
    format!("{} {} {before} {after}", change.step, change.system)
}

fn set(entity: Entity, field: &str, json: &str) -> Edit {
    Edit::SetField {
        owner: entity.into(),
        component: "Hero".into(),
        pointer: format!("/{field}"),
        json: json.into(),
    }
}

#[test]
fn a_watch_names_each_writer_also_within_one_step_and_before_it_was_asked() {
    let (mut game, hero) = game();
    play(
        &mut game,
        &[(20, Key::H), (150, Key::H), (150, Key::J)],
        200,
    );
    game.edit(set(hero, "health", "50")).step(1).unwrap();
    let changes: Vec<_> = game
        .changes("Hero/Hero.health")
        .unwrap()
        .iter()
        .map(brief)
        .collect();
    assert_eq!(
        changes,
        [
            "20 hurt 100.0 90.0",
            "150 hurt 90.0 80.0",
            "150 heal 80.0 83.0",
            "200 (an edit) 83.0 50.0"
        ]
    );
}

#[test]
fn whenever_a_watch_begins_it_finds_the_same_and_the_run_is_as_without_it() {
    for seed in 0..8 {
        let ([(mut asked, hero), (mut plain, _)], rng) = ([game(), game()], &mut Rng::new(seed));
        let subjects = [health(&asked), Subject::Place(hero), Subject::Marks];
        let (begins, mut expected) = (rng.int(0..200), Vec::new());
        for turn in 0..200 {
            let (key, seconds) = (
                *rng.choose(&[Key::H, Key::J, Key::Space, Key::F, Key::X, Key::X])
                    .unwrap(),
                rng.range(0.002..0.04),
            );
            let back = (turn > 20 && rng.chance(0.02))
                .then(|| plain.timeline().frame() - rng.int(1..15) as u64);
            for game in [&mut asked, &mut plain] {
                if let Some(frame) = back {
                    game.seek(Seek::Frame(frame)).unwrap().branch().unwrap();
                }
                game.tap(key).tick_dt(seconds.into()).unwrap();
            }
            if turn == begins {
                asked
                    .inquire(|timeline| subjects.iter().for_each(|one| timeline.watch(one.clone())))
                    .unwrap();
            }
            assert_eq!(
                asked.engine().checksum(),
                plain.engine().checksum(),
                "seed {seed}, turn {turn}"
            );
        }
        for game in [&mut plain, &mut asked] {
            game.inquire(|timeline| subjects.iter().for_each(|one| timeline.watch(one.clone())))
                .unwrap();
            let found = game.timeline().watches().iter().map(|watch| {
                (
                    watch.changes().to_vec(),
                    watch.marks().to_vec(),
                    watch.value_at(0).cloned(),
                )
            });
            expected.push(found.collect::<Vec<_>>());
        }
        assert!(expected[0][0].0.len() > 20 && expected[0][2].1.len() > 100);
        assert_eq!(expected[0], expected[1], "seed {seed}");
    }
}

#[test]
fn searches_go_back_and_forth_and_stop_only_at_their_condition() {
    let (mut game, _) = game();
    play(
        &mut game,
        &[
            (10, Key::H),
            (100, Key::H),
            (200, Key::H),
            (250, Key::T),
            (300, Key::N),
        ],
        400,
    );
    let whole = Subject::field(game.world(), "Hero/Hero").unwrap();
    let mut find = |subject: Option<&Subject>, condition, direction| {
        let subject = subject.cloned().unwrap_or_else(|| health(&game));
        let found = game.find(subject, condition, direction).unwrap();
        found
            .inspect(|change| assert_eq!(game.engine().clock().steps(), change.step))
            .map(|change| brief(&change))
    };
    assert_eq!(
        find(None, Condition::BecomesNan, Direction::Backward).unwrap(),
        "300 hurt 70.0 NaN"
    );
    assert_eq!(
        find(None, Condition::Crosses(85.0), Direction::Backward).unwrap(),
        "100 hurt 90.0 80.0"
    );
    assert_eq!(
        find(None, Condition::Crosses(85.0), Direction::Backward),
        None
    );
    assert_eq!(
        find(None, Condition::Changes, Direction::Forward).unwrap(),
        "200 hurt 80.0 70.0"
    );
    assert_eq!(
        find(None, Condition::Changes, Direction::Backward).unwrap(),
        "100 hurt 90.0 80.0"
    );
    // A `None` is written as NaN is.
    assert!(
        find(Some(&whole), Condition::BecomesNan, Direction::Forward)
            .unwrap()
            .starts_with("300 ")
    );
}

#[test]
fn a_search_works_a_little_in_each_tick_and_then_waits_for_live_play() {
    let (mut game, _) = game();
    play(&mut game, &[(5, Key::H)], 900);
    let (mut timeline, subject) = (Timeline::new(), health(&game));
    game.inquire(|own| std::mem::swap(own, &mut timeline))
        .unwrap();
    let mut frame = safi::engine::Frame::at_fps(60);
    timeline.find(subject.clone(), Condition::Changes, Direction::Backward);
    timeline.tick(game.engine_mut(), frame.clone()).unwrap();
    assert!(matches!(
        timeline.search().unwrap().state(),
        SearchState::Looking(0.05..0.5)
    ));
    timeline.cancel_search();
    timeline.find(subject, Condition::Crosses(75.0), Direction::Forward);
    frame = frame.with_tap(Key::H);
    for _ in 0..2 {
        assert_eq!(timeline.search().unwrap().state(), SearchState::Waiting);
        timeline.tick(game.engine_mut(), frame.clone()).unwrap();
    }
    timeline.tick(game.engine_mut(), frame).unwrap();
    assert!(timeline.is_looking_back() && game.engine().clock().steps() == 903);
}

#[test]
fn an_entity_has_a_spawn_and_a_despawn_and_the_run_has_marks() {
    let (mut game, hero) = game();
    play(&mut game, &[(70, Key::F), (80, Key::H)], 90);
    let Ok(Subject::Field {
        owner: Owner::Entity(shot),
        ..
    }) = Subject::field(game.world(), "Shot/Color")
    else {
        panic!("there is no shot");
    };
    game.edit(set(hero, "jump", "5"));
    play(&mut game, &[(120, Key::G)], 200);
    let mut find = |condition, way| {
        brief(
            &game
                .find(Subject::Lifetime(shot), condition, way)
                .unwrap()
                .unwrap(),
        )
    };
    assert_eq!(
        find(Condition::Appears, Direction::Backward),
        "70 shoot - true"
    );
    assert_eq!(
        find(Condition::Disappears, Direction::Forward),
        "120 shoot true -"
    );

    game.inquire(|timeline| timeline.watch(Subject::Marks))
        .unwrap();
    let marks = game.timeline().watches()[0].marks();
    let has = |kind, step, text: &str| {
        marks
            .iter()
            .any(|mark| (mark.kind, mark.step, &*mark.text) == (kind, step, text))
    };
    assert!(
        has(MarkKind::Input, 70, "F")
            && has(MarkKind::Event, 80, "Ouch")
            && has(MarkKind::Edit, 91, "Set Hero.jump"),
        "{marks:#?}"
    );
    assert!(
        has(MarkKind::Spawn, 70, "Shot is spawned")
            && has(MarkKind::Spawn, 120, "Shot is despawned")
    );
    assert!(marks.iter().any(|mark| mark.kind == MarkKind::Contact
        && mark.text.contains("Ball")
        && mark.text.contains("touches")));
}

#[test]
fn a_step_can_be_seen_system_by_system_and_the_game_goes_on_as_before() {
    let ([(mut game, hero), (mut plain, _)], taps) =
        ([game(), game()], [(50, Key::H), (50, Key::J)]);
    play(&mut game, &taps, 60);
    game.inquire(|timeline| timeline.dissect(Some(50))).unwrap();
    let turns = &game.timeline().dissection().unwrap().turns;
    let nth = |system: &str| turns.iter().position(|turn| turn.system == system).unwrap();
    let (hurts, heals) = (nth("hurt"), nth("heal"));
    let [change] = &turns[hurts].changes[..] else {
        panic!("{:?}", turns[hurts].changes)
    };
    assert_eq!(
        (&*change.field, change.after.as_ref().unwrap().json()),
        (".health", "90.0")
    );
    assert!(turns[nth("shoot")].changes.is_empty());
    for (turn, health) in [
        (Some(hurts), 90.0),
        (Some(hurts - 1), 100.0),
        (Some(heals), 93.0),
        (None, 93.0),
        (Some(hurts), 90.0),
    ] {
        game.inquire(|timeline| timeline.show_turn(turn)).unwrap();
        game.step(2).unwrap();
        assert_eq!(game.world().get::<Hero>(hero).unwrap().health, health);
    }
    game.branch().unwrap().step(30).unwrap();
    play(&mut plain, &taps, 80);
    assert_eq!(game.engine().checksum(), plain.engine().checksum());
}

/// Frames of uneven length, with a key that is held throughout and a jump in frame 100.
fn run_and_jump(game: &mut Runner, frames: std::ops::Range<u32>) {
    for frame in frames {
        _ = (frame == 10).then(|| _ = game.press(Key::D));
        _ = (frame == 100).then(|| _ = game.tap(Key::Space));
        game.tick_dt(0.011 + 0.003 * f64::from(frame % 5)).unwrap();
    }
}

#[test]
fn an_edit_in_the_past_shows_both_futures_and_adopting_gives_the_new_one_exactly() {
    let [(mut game, hero), (mut direct, _)] = [game(), game()];
    game.inquire(|timeline| timeline.compare_edits(true))
        .unwrap();
    run_and_jump(&mut game, 0..240);
    let jumps_at = game
        .changes("Hero/Character.velocity.y")
        .unwrap()
        .iter()
        .find(|own| &*own.system == "jump")
        .unwrap()
        .step;
    game.seek(Seek::Frame(50)).unwrap();
    let mut gaps = Vec::new();
    for speed in ["4", "5", "7"] {
        game.edit(set(hero, "jump", speed)).step(1).unwrap();
        game.inquire(|_| ()).unwrap();
        let open = game.timeline().what_if().unwrap();
        assert_eq!(
            open.parting().map(|at| at.step),
            (speed != "4").then_some(jumps_at)
        );
        gaps.extend(
            open.ghosts()
                .iter()
                .inspect(|ghost| assert_eq!(ghost.entity, hero))
                .map(|ghost| ghost.gap),
        );
    }
    assert!(
        gaps.len() == 2 && 0.3 < gaps[0] && gaps[0] < gaps[1],
        "{gaps:?}"
    );

    game.inquire(Timeline::adopt_what_if).unwrap().unwrap();
    run_and_jump(&mut direct, 0..50);
    direct.edit(set(hero, "jump", "7"));
    run_and_jump(&mut direct, 50..240);
    assert_eq!(game.engine().checksum(), direct.engine().checksum());
    assert!(game.timeline().what_if().is_none() && game.timeline().is_looking_back());
}

#[test]
fn the_terminal_gets_each_change_of_a_recording_as_a_table_or_as_json() {
    let sandbox = Sandbox::new();
    sandbox.run("--headless --play --frames 5 --record run.rec");
    let watch = |path: &str, more: &str| {
        let mut command = sandbox.safi(&format!("--replay run.rec {more} --watch"));
        command.arg(path);
        command
    };
    let printed = |more| {
        crate::support::succeeded(
            watch("Falling Cube/Transform.position.y", more)
                .output()
                .unwrap(),
        )
    };
    let (table, json) = (printed(""), printed("--watch-json"));
    let lines: Vec<serde_json::Value> = json
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(table.lines().count(), lines.len() + 1, "{table}");
    let [.., before, last] = &lines[..] else {
        panic!("{json}")
    };
    assert_eq!(
        (&last["step"], &last["system"], &last["before"]),
        (&5.into(), &"physics".into(), &before["after"])
    );
    assert!(lines[0].get("before").is_none() && lines[0]["after"] == 4.0);
    for (path, cause) in [
        ("Nobody/Transform", "no entity is named `Nobody`"),
        ("Falling Cube/Transform.postion", "no such field"),
        ("Falling Cube/Trnsform.x", "no component"),
    ] {
        assert_refused(watch(path, "").env("SAFI_LOG", "error"), &[path, cause]);
    }
}

#[test]
fn returning_to_another_future_closes_a_what_if() {
    let (mut game, _) = game();
    play(&mut game, &[], 50);
    game.seek(Seek::Step(20)).unwrap().branch().unwrap();
    play(&mut game, &[], 90);
    game.inquire(|timeline| timeline.what_if_from(10))
        .unwrap()
        .unwrap();
    game.seek(Seek::Future(0)).unwrap();
    assert!(game.timeline().what_if().is_none());
}

#[test]
fn an_edit_in_the_tick_in_which_a_search_ends_stays_in_the_present() {
    let (mut game, hero) = game();
    play(&mut game, &[(5, Key::H)], 20);
    let (mut timeline, subject) = (Timeline::new(), health(&game));
    game.inquire(|own| std::mem::swap(own, &mut timeline))
        .unwrap();
    timeline.find(subject, Condition::Changes, Direction::Backward);
    let frame = safi::engine::Frame::at_fps(60).with_edit(set(hero, "jump", "9"));
    timeline.tick(game.engine_mut(), frame).unwrap();
    assert_eq!((timeline.step_range(), timeline.step()), (Some(1..=21), 5));
}
