//! Saving and loading from systems and menus.

use safi::prelude::*;
use safi::save::SaveSlots;

use super::game::game;
use super::{app, assert_has, one, start};
use crate::support::Sandbox;

#[derive(Component, Clone, Debug, Default)]
#[component(unsaved)]
struct Heard(Vec<SaveEvent>);

fn quick_keys(
    input: Input,
    mut saves: Saves,
    mut events: EventReader<SaveEvent>,
    heard: &mut Heard,
) {
    if input.pressed(Key::F5) {
        saves.save_with_label("quick", "The cave");
    } else if input.pressed(Key::F9) {
        saves.load("quick");
    } else if input.pressed(Key::Delete) {
        saves.delete("quick");
    }
    heard.0.extend(events.read().cloned());
}

fn with_keys(app: App) -> App {
    app.singleton(Heard::default())
        .add_system(Phase::OnUpdate, quick_keys)
}

fn slots(game: &Runner) -> Vec<String> {
    let slots = game.world().singleton::<SaveSlots>().unwrap().list();
    slots.iter().map(|slot| slot.name.clone()).collect()
}

#[test]
fn a_system_saves_lists_loads_and_deletes() {
    let mut game = with_keys(game(0)).headless().unwrap();
    game.tap(Key::F9).step(59).unwrap();
    game.tap(Key::F5).step(21).unwrap();
    let later = game.engine().checksum();
    let listed = game
        .world()
        .singleton::<SaveSlots>()
        .unwrap()
        .get("quick")
        .unwrap();
    let info = listed.info.clone().unwrap();
    assert_eq!(
        (&*info.label, info.played),
        ("The cave", Span::from_millis(1000))
    );
    assert!(info.saved_at().elapsed().unwrap().as_secs() < 3600);

    game.step(30).unwrap();
    game.tap(Key::F9).step(21).unwrap();
    assert_eq!(game.engine().checksum(), later);
    game.tap(Key::Delete).step(2).unwrap();
    assert!(slots(&game).is_empty());
    let (heard, quick) = (one::<Heard>(&game).0, || "quick".to_owned());
    assert_has(format!("{:?}", heard[0]), &["Failed", "no such save"]);
    assert_eq!(
        heard[1..],
        [
            SaveEvent::Saved(quick()),
            SaveEvent::Loaded(quick()),
            SaveEvent::Deleted(quick())
        ]
    );
}

#[test]
fn a_load_rewinds_and_replays_with_no_file() {
    let sandbox = Sandbox::new();
    let app = || {
        with_keys(game(1))
            .data_folder(sandbox.path("data"))
            .history(Some(64 << 20))
    };
    let record = sandbox.path("run.rec");
    let mut game = start(
        app(),
        &format!("--check-determinism --record {}", record.display()),
    )
    .unwrap();
    let mut sums = Vec::new();
    for frame in 1..=90 {
        match frame {
            20 => _ = game.tap(Key::F5),
            50 => _ = game.tap(Key::F9),
            _ => {}
        }
        game.step(1).unwrap();
        sums.push(game.engine().checksum());
    }
    assert_eq!(
        (game.engine().clock().steps(), game.timeline().step_range()),
        (60, Some(1..=90))
    );
    std::fs::remove_dir_all(sandbox.path("data")).unwrap();
    for frame in [70, 30, 51, 10, 20, 50, 90] {
        game.seek(Seek::Frame(frame)).unwrap().step(1).unwrap();
        assert_eq!(game.engine().checksum(), sums[frame as usize - 1]);
    }
    game.finish().unwrap();
    assert_eq!(app().replay(record).unwrap().engine().checksum(), sums[89]);
    assert!(!sandbox.path("data").exists());
}

#[test]
fn a_load_plays_on_with_the_keys_of_now_and_stop_still_goes_back() {
    let sandbox = Sandbox::new();
    let count = |input: Input, held: &mut Rng| _ = input.held(Key::W).then(|| held.u64());
    let app = || app().add_system(Phase::FixedUpdate, count);
    let mut game = app().headless().unwrap();
    game.world_mut().spawn(Name::new("Saved"));
    game.press(Key::W).step(5).unwrap();
    game.edit(Edit::SetMode(Mode::Paused)).step(1).unwrap();
    game.save_game(sandbox.path("one.save")).unwrap();

    let mut other = app().mode(Mode::Edit).headless().unwrap();
    other.world_mut().spawn(Name::new("Authored"));
    other
        .load_game(sandbox.path("one.save"))
        .unwrap()
        .step(3)
        .unwrap();
    assert_eq!(
        (other.engine().mode(), other.engine().clock().steps()),
        (Mode::Play, 8)
    );
    assert_eq!(
        (one::<Rng>(&other), super::all::<Name>(&other)),
        (one(&game), vec![Name::new("Saved")])
    );
    other.edit(Edit::Stop).step(1).unwrap();
    assert_eq!(super::all::<Name>(&other), [Name::new("Authored")]);
}

#[test]
fn any_text_names_a_slot_and_stays_in_the_folder() {
    const NAMES: [&str; 6] = ["../up", "CON", "a/b\\c:d", "100%2F", "セーブ 1", "."];
    let sandbox = Sandbox::new();
    let save_all = |mut saves: Saves| {
        NAMES
            .into_iter()
            .chain(["", &"x".repeat(65)])
            .for_each(|name| saves.save(name));
    };
    let app =
        with_keys(app().data_folder(sandbox.path("data"))).add_system(Phase::Startup, save_all);
    let mut game = app.headless().unwrap();
    game.step(2).unwrap();
    let (mut listed, mut names) = (slots(&game), NAMES);
    listed.sort();
    names.sort();
    assert_eq!(listed, names);
    assert_eq!(
        sandbox.path("data/saves").read_dir().unwrap().count(),
        NAMES.len()
    );
    assert_eq!(
        format!("{:?}", one::<Heard>(&game))
            .matches("1 to 64 characters")
            .count(),
        2
    );
}

#[test]
fn a_game_that_saves_as_it_quits_is_saved_and_does_not_quit_when_loaded() {
    let sandbox = Sandbox::new();
    let leave = |clock: &Clock, mut saves: Saves, control: &mut Control| {
        if clock.steps() == 5 {
            saves.save("last");
            control.quit();
        }
    };
    let app = || {
        app()
            .data_folder(sandbox.path(""))
            .add_system(Phase::FixedUpdate, leave)
    };
    app().headless().unwrap().run().unwrap();
    let mut game = start(app(), "--load-game last").unwrap();
    game.step(4).unwrap();
    assert_eq!(game.engine().clock().steps(), 9);
}

#[test]
fn a_menu_saves_shows_and_loads_slots() {
    fn menu(hud: &Hud) {
        hud.menu("Saves", |ui| {
            if ui.button("Save").clicked() {
                hud.save_game("one", "Harbour");
            }
            for slot in hud.saves().list() {
                if hud.slot_button(ui, slot).clicked() {
                    hud.load_game(&slot.name);
                }
            }
        });
    }
    let sandbox = Sandbox::new();
    sandbox.write("saves/slot-torn.save", "SAFISAVE");
    let mut game = app()
        .data_folder(sandbox.path(""))
        .add_ui(menu)
        .headless()
        .unwrap();
    game.step(60).unwrap();
    game.click("Save").unwrap().step(200).unwrap();
    let labels = game.labels();
    assert_has(
        labels.concat(),
        &["Harbour\n0:00:01", "torn\ncannot be read"],
    );
    let slot = labels
        .iter()
        .find(|label| label.starts_with("Harbour"))
        .unwrap();
    game.click(slot).unwrap().step(5).unwrap();
    assert!((60..80).contains(&game.engine().clock().steps()));
    let latest = game.world().singleton::<SaveSlots>().unwrap().latest();
    assert_eq!(latest, Some(&SaveEvent::Loaded("one".into())));
}
