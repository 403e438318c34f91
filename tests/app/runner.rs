//! Building an app and stepping it, as a game's own tests do.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use safi::Error;
use safi::prelude::*;

use crate::support::Sandbox;

/// The frames in which the game pipeline saw Space pressed.
#[derive(Component, Clone, Default)]
struct Jumps(Vec<u64>);

fn jump(input: Input, time: &Time, jumps: &mut Jumps) {
    if input.pressed(Key::Space) {
        jumps.0.push(time.frame_count);
    }
}

fn game() -> App {
    App::new()
        .singleton(Jumps::default())
        .add_system(Phase::Game, jump)
}

fn jumps(runner: &Runner) -> &[u64] {
    &runner.world().singleton::<Jumps>().unwrap().0
}

fn headless(words: &str) -> RunOptions {
    RunOptions::from_args(
        ["game", "--headless"]
            .into_iter()
            .chain(words.split_whitespace()),
    )
    .unwrap()
}

#[test]
fn a_test_presses_a_key_and_steps() {
    let mut runner = game().headless().unwrap();
    runner.step(9).unwrap();
    runner.press(Key::Space).step(50).unwrap();
    runner.release(Key::Space).tap(Key::Space).step(1).unwrap();
    assert_eq!(jumps(&runner), [10, 60]);
    assert_eq!(runner.engine().clock().steps(), 60);
}

#[test]
fn scripted_keys_act_in_their_frames_whatever_their_order() {
    let options =
        headless("--play --frames 9 --key space@7 --key Space@1 --key Space@4 --key Space@10");
    let mut runner = game().start(options).unwrap();
    while runner.tick().unwrap() {}
    assert!(!runner.tick().unwrap());
    assert_eq!(runner.engine().clock().frame_count(), 9);
    assert_eq!(jumps(&runner), [1, 4, 7]);
}

#[test]
fn a_game_without_the_editor_starts_in_play_and_has_no_mode_keys() {
    let modes = |app: App| {
        let mut runner = app.start(headless("--key F1@2")).unwrap();
        [(); 2].map(|()| {
            runner.step(1).unwrap();
            runner.engine().mode()
        })
    };
    assert_eq!(modes(game().editor(false)), [Mode::Play, Mode::Play]);
    assert_eq!(modes(game()), [Mode::Edit, Mode::Play]);
}

#[test]
fn the_caller_supplies_each_dt_and_a_bad_one_runs_nothing() {
    let mut runner = game().fixed_step(1.0 / 120.0, 8).headless().unwrap();
    runner.tap(Key::Space);
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(runner.tick_dt(bad).is_err());
    }
    runner.tick_dt(0.05).unwrap();
    assert_eq!(runner.engine().clock().steps(), 6);
    assert_eq!(jumps(&runner), [1]);
}

#[test]
fn a_supplied_clock_is_followed_exactly_and_may_be_set_back() {
    let now = Rc::new(Cell::new(5_000));
    let read = now.clone();
    let app = game().clock(move || Duration::from_millis(read.get()));
    let mut runner = app.headless().unwrap();
    let frames = [5_016, 5_034, 4_000, 4_020].map(|time| {
        now.set(time);
        runner.step(1).unwrap();
        let clock = runner.engine().clock();
        (Duration::from(clock.delta()).as_millis(), clock.steps())
    });
    assert_eq!(frames, [(16, 0), (18, 2), (0, 2), (20, 3)]);
}

#[test]
fn the_first_mistake_in_building_comes_out_at_the_start() {
    fn clash(_: Query<&mut Transform>, _: Query<&Transform>) {}
    let app = App::new()
        .add_system(Phase::Game, clash)
        .fixed_step(-1.0, 4);
    assert!(app.headless().unwrap_err().to_string().contains("clash"));
    let error = App::new().size(0, 600).headless().unwrap_err();
    assert_eq!(error.exit_code(), 2);
}

#[test]
fn a_system_can_end_the_run() {
    fn quit(time: &Time, control: &mut Control) {
        if time.frame_count == 5 {
            control.quit();
        }
    }
    let mut runner = App::new().add_system(Phase::Game, quit).headless().unwrap();
    runner.step(100).unwrap();
    assert!(runner.is_over());
    assert_eq!(runner.engine().clock().frame_count(), 5);
}

#[test]
fn a_fault_ends_the_run_by_name_and_its_files_are_still_written() {
    fn fragile(time: &Time) {
        assert!(time.frame_count < 3, "out of ammo");
    }
    let sandbox = Sandbox::new();
    let mut options = headless("--play --frames 100");
    options.state = Some(sandbox.path("state.json"));
    let error = App::new()
        .add_system(Phase::Game, fragile)
        .run_with(options)
        .unwrap_err();
    let message = format!("{error:?}");
    assert!(
        message.contains("fragile") && message.contains("out of ammo"),
        "{message}"
    );
    assert_eq!(error.exit_code(), 1);
    assert_eq!(sandbox.json("state.json")["time"]["frame_count"], 3);
}

#[test]
fn help_and_a_wrong_command_line_are_told_apart() {
    let read = |word| RunOptions::from_args(["game", word]).unwrap_err();
    assert!(matches!(read("--help"), Error::Help(text) if text.contains("--frames <N>")));
    assert!(matches!(read("--fly"), Error::Usage(text) if text.contains("--fly")));
}

#[test]
fn a_scripted_key_is_held_from_one_frame_until_before_another() {
    let note_held = |input: Input, time: &Time, frames: &mut Jumps| {
        frames
            .0
            .extend(input.held(Key::W).then_some(time.frame_count));
    };
    let app = game().add_system(Phase::Game, note_held);
    let words = "--play --key W@9.. --key W@4..6 --key W@2..4 --key W@7";
    let mut runner = app.start(headless(words)).unwrap();
    runner.step(10).unwrap();
    assert_eq!(jumps(&runner), [2, 3, 4, 5, 9, 10]);
    for wrong in ["W@5..5", "W@5..2", "W@..4", "W@0..4", "W@1..x"] {
        assert!(wrong.parse::<safi::KeyPress>().is_err(), "{wrong}");
    }
}

#[test]
fn a_misspelled_sound_is_found_with_no_speakers() {
    let sandbox = Sandbox::new();
    sandbox.write("coin.wav", "");
    let play = |mut audio: Audio| ["coin.wav", "cion.wav", "beep"].map(|name| audio.play(name))[0];
    let app = App::new()
        .assets(sandbox.path(""))
        .add_system(Phase::Game, play);
    let mut runner = app.headless().unwrap();
    let clips = runner.world_mut().init_singleton::<Clips>();
    clips.insert("beep", Clip::from_fn(0.1, f32::sin));
    runner.step(2).unwrap();
    let missing: Vec<_> = runner
        .world()
        .singleton::<Clips>()
        .unwrap()
        .missing()
        .collect();
    assert_eq!(missing, [&AssetPath::new("cion.wav")]);
}

#[test]
fn a_runner_that_is_dropped_still_writes_its_files() {
    let sandbox = Sandbox::new();
    let mut options = headless("");
    options.state = Some(sandbox.path("state.json"));
    game().start(options).unwrap().step(3).unwrap();
    assert_eq!(sandbox.json("state.json")["time"]["frame_count"], 3);
}

#[test]
fn a_game_keeps_its_own_options_when_safi_gains_some_of_the_same_names() {
    use safi::clap::{self, Parser};

    #[derive(Parser)]
    struct Options {
        #[arg(long)]
        live: Option<u8>,
        #[command(flatten)]
        run: RunOptions,
        #[arg(long)]
        watch: bool,
    }

    let own = Options::try_parse_from("game --live 3 --watch --quality low".split(' ')).unwrap();
    assert_eq!(
        (own.live, own.watch, own.run.live, own.run.quality),
        (Some(3), true, false, Some(Quality::Low))
    );
    assert!(
        Options::try_parse_from(["game", "--safi-live"])
            .unwrap()
            .run
            .live
    );
}

#[test]
fn a_headless_run_that_stays_in_edit_says_so() {
    let log = |words| crate::support::logged(|| drop(game().editor(true).start(headless(words))));
    assert!(log("--frames 600").contains("add --play"));
    assert_eq!(log("--frames 600 --play"), "");
    assert_eq!(log("--frames 600 --key F5@1"), "");
}
