//! Settings that belong to the player.

use safi::prelude::*;

use super::{app, assert_has, one, start};
use crate::support::{Sandbox, logged};

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Tastes {
    speed: f32,
    name: Option<String>,
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Walked(f32);

fn play(actions: Actions, tastes: &Tastes, walked: &mut Walked) {
    walked.0 += if actions.held("walk") {
        tastes.speed
    } else {
        0.0
    };
}

fn adjust(world: &mut World) {
    world.init_singleton::<Bindings>().rebind("walk", Key::K);
    world.init_singleton::<Mixer>().master.volume = 0.3;
    let window = world.init_singleton::<WindowOptions>();
    (window.fullscreen, window.capture_cursor) = (true, true);
    world.set_singleton(Tastes {
        speed: 2.0,
        name: None,
    });
}

fn game(sandbox: &Sandbox) -> App {
    let app = app()
        .data_folder(sandbox.path(""))
        .keep_settings()
        .bind("walk", Key::W);
    let app = app.setting(Tastes {
        speed: 1.0,
        name: Some("Player".into()),
    });
    app.singleton(Walked::default())
        .add_system(Phase::FixedUpdate, play)
        .add_system(
            Phase::OnUpdate,
            adjust.run_if(|input: Input| input.pressed(Key::O)),
        )
}

#[track_caller]
fn assert_adjusted(game: &Runner) {
    assert_eq!(one::<Bindings>(game).of("walk"), [Key::K.into()]);
    assert_eq!(one::<Mixer>(game).master.volume, 0.3);
    assert_eq!(
        one::<Tastes>(game),
        Tastes {
            speed: 2.0,
            name: None
        }
    );
    assert!(one::<WindowOptions>(game).fullscreen);
}

#[test]
fn settings_outlast_stop_a_load_a_branch_and_the_program() {
    let sandbox = Sandbox::new();
    let mut first = game(&sandbox).history(Some(1 << 24)).headless().unwrap();
    first.step(10).unwrap();
    first.save_game(sandbox.path("early.save")).unwrap();
    first.tap(Key::O).step(10).unwrap();
    first.seek(Seek::Frame(5)).unwrap();
    assert_eq!(one::<Tastes>(&first).speed, 1.0);
    first.branch().unwrap().step(2).unwrap();
    assert_adjusted(&first);
    first
        .load_game(sandbox.path("early.save"))
        .unwrap()
        .step(1)
        .unwrap();
    assert_adjusted(&first);
    first.edit(Edit::Stop).step(1).unwrap();
    assert_adjusted(&first);
    assert!(!one::<WindowOptions>(&first).capture_cursor);
    first.finish().unwrap();

    let load = format!("--load-game {}", sandbox.path("early.save").display());
    for words in [&load, ""] {
        let mut later = start(game(&sandbox).bind("jump", Key::Space), words).unwrap();
        later.step(1).unwrap();
        assert_adjusted(&later);
        assert!(!one::<WindowOptions>(&later).capture_cursor);
        assert!(!words.is_empty() || one::<Bindings>(&later).of("jump") == [Key::Space.into()]);
    }
    let file = sandbox.json("settings.json");
    assert_eq!(
        file["settings"]["Mixer"],
        serde_json::json!({"/master/volume": 0.3})
    );
}

#[test]
fn a_replay_has_the_settings_of_whoever_recorded_it_and_writes_none() {
    let (player, tester) = (Sandbox::new(), Sandbox::new());
    game(&player)
        .headless()
        .unwrap()
        .tap(Key::O)
        .step(1)
        .unwrap();
    let record = |sandbox, name: &str, key| {
        let mut game = start(
            game(sandbox),
            &format!("--record {}", player.path(name).display()),
        )
        .unwrap();
        game.press(key).step(10).unwrap();
        game.tap(Key::O).step(1).unwrap();
        one::<Walked>(&game).0
    };
    let walked = record(&player, "adjusted.rec", Key::K);
    let replayed = game(&tester).replay(player.path("adjusted.rec")).unwrap();
    assert_eq!((walked, one::<Walked>(&replayed).0), (22.0, 22.0));
    replayed.finish().unwrap();
    assert!(!tester.path("settings.json").exists());

    record(&tester, "plain.rec", Key::W);
    game(&player)
        .bind("jump", Key::Space)
        .replay(player.path("plain.rec"))
        .unwrap();
}

#[test]
fn a_bad_settings_file_costs_only_what_is_wrong_in_it() {
    let sandbox = Sandbox::new();
    let run = |text: &str| {
        sandbox.write("settings.json", text);
        let mut speed = 0.0;
        let log = logged(|| {
            let mut game = game(&sandbox).headless().unwrap();
            speed = one::<Tastes>(&game).speed;
            game.tap(Key::O).step(1).unwrap();
        });
        (
            speed,
            log,
            std::fs::read_to_string(sandbox.path("settings.json")).unwrap(),
        )
    };
    let (speed, log, after) = run(concat!(
        "\u{feff}",
        r#"{"version": 1, "settings": {"Mod": {"/on": true}, "Tastes": {"/name": 5, "/speed": 3}}}"#
    ));
    assert_eq!(speed, 3.0);
    assert_has(
        log + &after,
        &["settings.json: Tastes/name: invalid type", "\"Mod\""],
    );

    let (speed, log, after) = run("{\"version\": 1,\n oops");
    assert_eq!(speed, 1.0);
    assert_has(log + &after, &["line 2", "/master/volume"]);
    assert!(sandbox.path("settings.damaged-1.json").exists());

    let newer = r#"{"version": 2, "settings": []}"#;
    let (_, log, after) = run(newer);
    assert_has(log, &["format version 2"]);
    assert_eq!(after, newer);
}

#[test]
fn neither_a_level_nor_an_exact_load_changes_the_players_settings() {
    let sandbox = Sandbox::new();
    let level =
        r#"{"version": 2, "singletons": {"Tastes": {"speed": 9, "name": null}}, "entities": []}"#;
    std::fs::write(sandbox.path("loud.scene.json"), level).unwrap();
    let mut game = game(&sandbox).assets(sandbox.path("")).headless().unwrap();
    game.step(2).unwrap();
    let early = super::save_of(&game);
    game.tap(Key::O).step(2).unwrap();
    Levels::of(game.world_mut()).change_to("loud.scene.json");
    game.step(2).unwrap();
    assert!(Levels::of(game.world_mut()).current().is_some());
    assert_adjusted(&game);
    game.engine_mut().load_game(&early).unwrap();
    game.step(2).unwrap();
    assert_adjusted(&game);
}
