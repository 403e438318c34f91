//! A save opens in a later build of the game.

use safi::prelude::*;
use safi::save::SavedGame;

use super::{all, app, assert_has, loaded, one, save_of};

/// The first build. Its types have other names in the save than in this program, which lacks them.
fn old_save() -> SavedGame {
    #[derive(Component, Clone)]
    struct OldXHealth {
        points: u32,
        max: u32,
        poison: f32,
    }
    #[derive(Component, Clone)]
    enum OldXMood {
        Calm,
        Cross { at: u8 },
    }
    #[derive(Component, Clone)]
    struct OldXCoins(u32);
    #[derive(Component, Clone)]
    struct OldXHat;

    let count = |mut count: Local<u32>| *count += 1;
    let app = app().add_system(Phase::Game, (count.named("gone"), count.named("count")));
    let mut game = app.headless().unwrap();
    let (world, health) = (game.world_mut(), |points| OldXHealth {
        points,
        max: 10,
        poison: 0.5,
    });
    world.spawn((health(3), OldXMood::Cross { at: 2 }, OldXHat));
    world.spawn((health(4), OldXMood::Calm));
    world.set_singleton(OldXCoins(250));
    game.step(5).unwrap();
    super::bad_files::with_world(&save_of(&game), |world| {
        while let Some(at) = world.windows(4).position(|text| text == b"OldX") {
            world[at..at + 4].copy_from_slice(b"Game");
        }
    })
}

#[derive(Component, Clone, Debug, PartialEq)]
struct GameHealth {
    armour: u8,
    #[component(was = "max")]
    most: f64,
    points: u32,
}

impl Default for GameHealth {
    fn default() -> Self {
        Self {
            armour: 7,
            most: 0.0,
            points: 0,
        }
    }
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(was = "GameMood")]
enum Temper {
    Asleep,
    #[serde(alias = "Cross")]
    Angry {
        at: u8,
        #[serde(default = "loud")]
        volume: f32,
        since: u64,
    },
    Calm,
}

fn loud() -> f32 {
    11.0
}

#[derive(Component, Clone, Debug, Default, PartialEq)]
struct Purse {
    gold: u32,
    silver: u32,
}

#[test]
fn fields_go_by_name_new_ones_take_defaults_and_the_rest_is_reported() {
    #[derive(Component, Clone, Default)]
    struct Counted(u32);
    let count = |mut count: Local<u32>, shown: &mut Counted| {
        *count += 1;
        shown.0 = *count;
    };
    let first = |mut other: Local<u32>| *other += 100;
    let app = app()
        .singleton(Counted(0))
        .singleton(Purse { gold: 1, silver: 2 });
    let (mut game, dropped) = loaded(
        app.add_system(Phase::Game, (first, count.named("count"))),
        &old_save(),
    );

    let health = |points| GameHealth {
        armour: 7,
        most: 10.0,
        points,
    };
    assert_eq!(all::<GameHealth>(&game), [health(3), health(4)]);
    assert_eq!(
        all::<Temper>(&game),
        [
            Temper::Angry {
                at: 2,
                volume: 11.0,
                since: 0
            },
            Temper::Calm
        ]
    );
    assert_eq!(one::<Purse>(&game), Purse { gold: 1, silver: 2 });
    assert_eq!(dropped.len(), 4, "{dropped:?}");
    assert_has(
        dropped.concat(),
        &[
            "`poison` of `GameHealth`",
            "`GameHat`",
            "`GameCoins`",
            "`Local<u32>` of `gone`",
        ],
    );
    game.step(1).unwrap();
    assert_eq!(one::<Counted>(&game).0, 6);
}

#[test]
fn migrations_run_in_order_and_only_on_older_saves() {
    #[derive(Component, Clone, Debug, PartialEq)]
    struct Poisoned(f32);
    #[derive(Deserialize)]
    struct Before {
        poison: f32,
    }
    let later = || {
        let app = app().migration(2, |old| {
            old.convert("Money", |coins: u32| Purse {
                gold: coins / 100,
                silver: coins % 100,
            })?;
            old.add_beside("GameHealth", |before: Before| Poisoned(before.poison))?;
            old.then(|world| world.init_singleton::<Purse>().gold += 1);
            Ok(())
        });
        app.migration(1, |old| {
            old.rename("GameCoins", "Money");
            old.rename_field("GameHealth", "points", "armour");
            old.remove("GameHat");
            Ok(())
        })
    };
    let (game, dropped) = loaded(later(), &old_save());
    assert!(!dropped.concat().contains("GameHat"));
    let again = save_of(&game);
    for game in [game, loaded(later(), &again).0] {
        assert_eq!(
            one::<Purse>(&game),
            Purse {
                gold: 3,
                silver: 50
            }
        );
        assert_eq!(all::<Poisoned>(&game), [Poisoned(0.5), Poisoned(0.5)]);
        assert_eq!(
            all::<GameHealth>(&game)[1],
            GameHealth {
                armour: 4,
                most: 10.0,
                points: 0
            }
        );
    }
    let refused = app()
        .headless()
        .unwrap()
        .engine_mut()
        .load_game(&again)
        .unwrap_err();
    assert_has(refused, &["a newer build", "version is 2"]);
}

#[test]
fn what_no_longer_fits_is_refused_by_name() {
    #[derive(Clone, Serialize, Deserialize)]
    struct Kind(u8);
    #[derive(Component, Clone)]
    struct NoDefault {
        _kind: Kind,
    }
    #[derive(Component, Clone)]
    struct Retyped(String);
    #[derive(Component, Clone)]
    enum Fewer {
        Calm,
    }
    for (old, new, parts) in [
        (
            "GameHat",
            "NoDefault",
            ["`NoDefault`", "`_kind`: it is new"],
        ),
        ("GameCoins", "Retyped", ["`Retyped`", "`0`"]),
        ("GameMood", "Fewer", ["`Fewer`", "variant `Cross`"]),
    ] {
        let app = app().migration(1, move |save| {
            save.rename(old, new);
            Ok(())
        });
        let mut game = app.headless().unwrap();
        let before = game.engine().checksum();
        assert_has(
            game.engine_mut().load_game(&old_save()).unwrap_err(),
            &parts,
        );
        assert_eq!(
            (game.engine().checksum(), game.engine().in_run()),
            (before, false)
        );
    }
}

#[test]
fn a_type_that_serde_saved_whole_can_come_to_be_saved_by_its_fields() {
    #[derive(Component, Clone, Copy, Serialize, Deserialize)]
    #[repr(C, packed)]
    struct Whole {
        silver: u32,
    }
    let mut game = app().singleton(Whole { silver: 5 }).headless().unwrap();
    game.step(1).unwrap();
    let save = super::bad_files::with_world(&save_of(&game), |world| {
        while let Some(at) = world.windows(5).position(|text| text == b"Whole") {
            let is_schema = world[..at].ends_with(b"schema\xa5");
            world[at..at + 5].copy_from_slice(if is_schema { b"WHOLE" } else { b"Purse" });
        }
        while let Some(at) = world.windows(5).position(|text| text == b"WHOLE") {
            world[at..at + 5].copy_from_slice(b"Whole");
        }
    });
    assert_eq!(
        one::<Purse>(&loaded(app(), &save).0),
        Purse { gold: 0, silver: 5 }
    );
}

#[test]
fn a_new_system_stays_off_and_a_singleton_that_a_hook_adds_stays() {
    let begin = |world: &mut World| world.set_singleton(Purse { gold: 4, silver: 0 });
    let cheat = |purse: &mut Purse| purse.gold += 100;
    let app = app().add_system(Phase::RunStart, begin);
    let mut game = app.headless().unwrap();
    let engine = game.engine_mut();
    engine
        .add_system(Phase::Game, cheat.named("cheat"))
        .unwrap();
    engine.set_system_enabled("cheat", false).unwrap();
    game.engine_mut().load_game(&old_save()).unwrap();
    game.step(2).unwrap();
    assert_eq!(one::<Purse>(&game).gold, 4);
}

#[test]
fn a_migration_that_panics_on_the_loaded_world_changes_nothing() {
    let app = app().migration(1, |old| {
        old.then(|_| panic!("a slip"));
        Ok(())
    });
    let mut game = app.headless().unwrap();
    game.step(2).unwrap();
    let before = game.engine().checksum();
    let refused = game.engine_mut().load_game(&old_save()).unwrap_err();
    assert_has(refused, &["a slip"]);
    assert_eq!(game.engine().checksum(), before);
}

#[test]
fn a_variants_present_name_beats_the_former_name_of_another() {
    #[derive(Component, Clone, Debug, PartialEq)]
    enum Swapped {
        #[component(was = "Calm")]
        Asleep,
        Calm,
        Cross,
    }
    let app = app().migration(1, |old| {
        old.rename("GameMood", "Swapped");
        Ok(())
    });
    assert_eq!(
        all::<Swapped>(&loaded(app, &old_save()).0),
        [Swapped::Cross, Swapped::Calm]
    );
}

#[forbid(deprecated, unused_variables)]
#[test]
fn the_derive_trips_no_lint_that_a_crate_forbids() {
    #[derive(Component, Clone)]
    struct Strict(u8);
    let game = app().singleton(Strict(3)).headless().unwrap();
    assert_eq!(one::<Strict>(&loaded(app(), &save_of(&game)).0).0, 3);
}
