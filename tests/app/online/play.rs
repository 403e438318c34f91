//! Input, joins and leaves, on good and bad networks.

use safi::engine::Frame;
use safi::store::{AssetStore, MemoryFiles};

use super::*;

fn with_crates() -> App {
    let set_up = |mut commands: Commands| {
        commands.spawn((
            Shape::cuboid(40.0, 1.0, 40.0),
            Body::fixed(),
            Transform::at(0.0, -1.0, 0.0),
        ));
    };
    let throw = |actions: Actions,
                 heroes: Query<(&Hero, &Transform)>,
                 all: Query<(Entity, &Body)>,
                 mut commands: Commands| {
        for (_, place) in heroes
            .iter()
            .filter(|one| actions.player(one.0.0).pressed("jump"))
        {
            commands.spawn((
                Shape::cube(0.5),
                Body::dynamic(),
                Transform::at(place.position.x, 2.0, 0.0),
            ));
        }
        let thrown = all.iter().filter(|one| one.1.kind == BodyKind::Dynamic);
        thrown.skip(6).for_each(|one| commands.despawn(one.0));
    };
    game()
        .add_system(Phase::Startup, set_up)
        .add_system(Phase::FixedUpdate, throw)
}

#[test]
fn all_agree_under_loss_delay_reordering_duplication_cuts_joins_and_leaves() {
    for seed in 0..3 {
        let rng = &mut Rng::new(seed);
        let conditions = |rng: &mut Rng| {
            let mut own = Conditions::new(rng.range(0.0..0.25), rng.range(0.0..0.2));
            (own.jitter, own.duplicates) = (rng.range(0.0..0.06).into(), rng.range(0.0..0.2));
            own
        };
        let mut party = Party::host(with_crates(), MatchOptions::default());
        let (mut rollbacks, mut comebacks) = (0, 0);
        for frame in 0..1100 {
            if frame % 130 == 0 && party.games.len() < 5 {
                let options = MatchOptions::default().with_seats(rng.int(0..3) as u8);
                party.add(
                    with_crates(),
                    options.with_input_delay(rng.int(0..4) as u32),
                    conditions(rng),
                );
            }
            let invite = party.games[0].online().invite().unwrap().to_owned();
            for (nth, (game, link)) in party.games.iter_mut().zip(&party.links).enumerate() {
                let key = *rng.choose(&[Key::A, Key::D, Key::Space]).unwrap();
                match rng.int(0..1000) {
                    0..40 => _ = game.press(key),
                    40..80 => _ = game.release(key),
                    80..140 => {
                        _ = game.send_as(
                            0,
                            PlayerInput::Axis(GamepadAxis::LeftStickX, rng.range(-1.0..1.0)),
                        )
                    }
                    140..142 => {
                        _ = game.send_as(
                            2,
                            *rng.choose(&[PlayerInput::Joined, PlayerInput::Left])
                                .unwrap(),
                        )
                    }
                    142..144 => game.online().say("hello"),
                    144..150 if nth > 1 => link.set_conditions(conditions(rng)),
                    150 if nth > 1 => link.set_conditions(Conditions::CUT),
                    151 if nth > 1 => game.online().join(&invite, MatchOptions::default()),
                    _ => {}
                }
            }
            // Long enough for the connection to be made anew.
            match frame {
                300 => party.links[1].set_conditions(Conditions::CUT),
                700 => party.links[1].set_conditions(conditions(rng)),
                _ => {
                    comebacks += u32::from(
                        frame == 690 && party.games[1].online().state() == MatchState::Reconnecting,
                    )
                }
            }
            party.step(1);
            rollbacks += party.games[1..]
                .iter()
                .map(|game| game.online().stats().rollbacks)
                .sum::<u64>()
                .min(1);
        }
        party.links[1..]
            .iter()
            .for_each(|link| link.set_conditions(LAGGY()));
        party.step(120);
        party.assert_never_out_of_sync();
        let jumps: u32 = tally(&party.games[0]).jumps.iter().sum();
        assert!(
            rollbacks > 500 && comebacks == 1 && jumps > 10,
            "seed {seed}"
        );
        assert_eq!(
            party.games[1].online().state(),
            MatchState::Joined,
            "seed {seed}"
        );

        let files: Vec<_> = party
            .games
            .iter()
            .map(|game| game.online().recording().map(std::path::Path::to_owned))
            .collect();
        party.games[0].online().leave();
        party.step(30);
        let [hosts, clients] =
            [0, 1].map(|nth| with_crates().replay(files[nth].as_ref().unwrap()).unwrap());
        assert_eq!(
            hosts.engine().checksum(),
            clients.engine().checksum(),
            "seed {seed}"
        );
    }
}

#[test]
fn own_input_shows_in_the_next_step_or_after_the_delay() {
    for delay in [0, 3] {
        let mut party = Party::host(game(), MatchOptions::default().with_input_delay(delay));
        party.add(
            game(),
            MatchOptions::default().with_input_delay(delay),
            LAGGY(),
        );
        party.step(300);
        for own in 0..2 {
            let start = party.games[own].tap(Key::Space).online().stats().step;
            while tally(&party.games[own]).jumps[own] == 0 {
                party.step(1);
            }
            assert_eq!(party.games[own].online().stats().step - start, 1 + delay);
            // It was in time, so it is never taken back.
            for _ in 0..40 {
                party.step(1);
                assert_eq!(tally(&party.games[own]).jumps[own], 1);
            }
        }
    }
}

#[test]
fn every_tap_counts_once_however_late_it_comes() {
    let mut party = Party::pair(game, Conditions::new(0.2, 0.4));
    for _ in 0..50 {
        party.games[1].tap(Key::Space);
        party.step(5);
    }
    party.assert_never_out_of_sync();
    assert_eq!(
        (
            tally(&party.games[0]).jumps[..2].to_vec(),
            tally(&party.games[0]).any_jumps
        ),
        (vec![0, 50], 50)
    );
}

#[test]
fn right_guesses_cause_no_rollback() {
    let mut party = Party::pair(game, LAGGY());
    party.games[0].press(Key::D);
    party.step(60);
    let before = party.games[1].online().stats().rollbacks;
    party.games[1].press(Key::A).tap(Key::Space);
    party.step(300);
    assert_eq!(party.games[1].online().stats().rollbacks, before);
    assert!(hero(&party.games[1], 0).1.x > 30.0 && hero(&party.games[1], 1).1.x < -29.0);
}

#[test]
fn clocks_keep_in_step_at_other_frame_rates_and_with_drift() {
    let mut party = Party::pair(game, Conditions::new(0.1, 0.05));
    let mut steps = Vec::new();
    // This client's clock runs 1% fast, at 144 frames a second.
    for frame in 0..144 * 20 {
        if frame * 60 / 144 != (frame + 1) * 60 / 144 {
            party.games[0].step(1).unwrap();
        }
        party.games[1].tick_dt(1.01 / 144.0).unwrap();
        steps.push(party.games[1].online().stats().step);
    }
    let lead = steps[steps.len() - 1] - party.games[0].online().stats().step;
    assert!((3..12).contains(&lead), "{lead}");
    let in_a_sixth = steps.windows(25).map(|run| run[24] - run[0]);
    assert!(
        in_a_sixth.clone().all(|count| (9..=11).contains(&count)),
        "{:?}",
        in_a_sixth.max()
    );
}

#[test]
fn several_players_share_a_machine_by_gamepad_or_by_keyboard() {
    let sharing = || {
        game().add_system(Phase::Startup, |bindings: &mut Bindings| {
            _ = bindings.bind_for(1, "move", Binding::arrows())
        })
    };
    let mut party = Party::host(sharing(), MatchOptions::named("Ada"));
    party.add(sharing(), MatchOptions::named("Bo").with_seats(2), LAGGY());
    party.step(60);
    party.games[1].send_as(2, PlayerInput::Joined);
    party.step(60);
    assert_eq!(
        names(&party.games[0]),
        ["0 Ada", "1 Bo", "2 Bo 2", "3 Bo 3"]
    );
    let stick = PlayerInput::Axis(GamepadAxis::LeftStickX, 1.0);
    party.games[1]
        .press(Key::D)
        .press(Key::ArrowLeft)
        .send_as(2, stick);
    party.assert_never_out_of_sync();
    let ways =
        [0, 1, 2, 3].map(|player| (hero(&party.games[0], player).1.x / 5.0).clamp(-1.0, 1.0));
    assert_eq!(ways, [0.0, 1.0, -1.0, 1.0]);
}

#[test]
fn each_player_has_their_own_cursor_and_mouse() {
    #[derive(Component, Clone, Default, Serialize, Deserialize)]
    struct Pointers([(Option<Vec2>, Vec2, Vec2); 2]);
    let follow = |input: Input, seen: &mut Pointers| {
        for (player, seen) in (0..).zip(&mut seen.0) {
            let own = input.player(player);
            *seen = (own.cursor(), own.view_size(), seen.2 + own.mouse_motion());
        }
    };
    let mut party = Party::pair(
        || {
            game()
                .singleton(Pointers::default())
                .add_system(Phase::Game, follow)
        },
        LAGGY(),
    );
    party.games[1]
        .send(InputEvent::ViewSize(vec2(640.0, 480.0)))
        .send(InputEvent::Cursor(Some(vec2(7.0, 9.0))));
    for _ in 0..16 {
        party.games[1].send(InputEvent::MouseMotion(vec2(0.0625, -2.0)));
        party.step(1);
    }
    party.assert_never_out_of_sync();
    let expected = [
        (None, vec2(1280.0, 720.0), Vec2::ZERO),
        (Some(vec2(7.0, 9.0)), vec2(640.0, 480.0), vec2(1.0, -32.0)),
    ];
    assert_eq!(
        party.games[0].world().singleton::<Pointers>().unwrap().0,
        expected
    );
}

#[test]
fn a_spectator_has_no_player_and_never_guesses() {
    let mut party = Party::pair(game, LAGGY());
    let watcher = party.add(
        game(),
        MatchOptions::default().with_seats(0),
        Conditions::new(0.1, 0.05),
    );
    for _ in 0..30 {
        party
            .games
            .iter_mut()
            .for_each(|game| _ = game.tap(Key::Space));
        party.step(10);
    }
    party.assert_never_out_of_sync();
    assert_eq!(names(&party.games[watcher]), ["0 Ada", "1 Bo"]);
    assert_eq!(tally(&party.games[watcher]).jumps[..3], [30, 30, 0]);
    assert_eq!(party.games[watcher].online().stats().rollbacks, 0);
}

#[test]
fn a_host_with_no_player_has_no_seat_for_its_keyboard() {
    let mut party = Party::host(game(), MatchOptions::default().with_seats(0));
    let seats = |party: &Party| Actions::of(party.games[0].world()).seats().count();
    party.step(10);
    assert_eq!(seats(&party), 0);
    party.add(game(), MatchOptions::default(), LAGGY());
    party.step(120);
    assert_eq!(seats(&party), 1);
}

#[test]
fn a_level_changes_for_all_and_the_hosts_checkpoint_loads_for_all() {
    let app = || {
        let files = MemoryFiles::default();
        files.insert(
            "assets/cellar.scene.json",
            r#"{"version": 1, "entities": [{"id": "rat", "name": "Rat"}]}"#,
        );
        let keys = |input: Input, mut levels: Levels, mut saves: Saves| match () {
            _ if input.pressed(Key::L) => levels.change_to("cellar.scene.json"),
            _ if input.pressed(Key::F5) => saves.save("quick"),
            _ if input.pressed(Key::F9) => saves.load("quick"),
            _ => {}
        };
        let with_files = |engine: &mut Engine| {
            AssetStore::of(engine.world()).set_file_source(files);
            Ok(())
        };
        game()
            .assets("assets")
            .add_plugin(with_files)
            .add_system(Phase::FixedUpdate, keys)
    };
    let has_rat = |game: &Runner| {
        game.world()
            .read::<&Name>()
            .iter()
            .any(|name| name.as_str() == "Rat")
    };
    let mut party = Party::pair(app, Conditions::new(0.15, 0.1));
    for (key, in_cellar) in [(Key::F5, false), (Key::L, true), (Key::F9, false)] {
        party.games[1].tap(key);
        party.assert_never_out_of_sync();
        assert!(
            party.games.iter().all(|game| has_rat(game) == in_cellar),
            "{key}"
        );
    }
    let slots = |game: &Runner| {
        game.world()
            .singleton::<safi::save::SaveSlots>()
            .unwrap()
            .list()
            .len()
    };
    assert_eq!(party.games.iter().map(slots).collect::<Vec<_>>(), [1, 0]);
    party.games[1].tap(Key::Space);
    party.assert_never_out_of_sync();
    assert_eq!(
        (
            names(&party.games[1]).len(),
            tally(&party.games[0]).jumps[1]
        ),
        (2, 1)
    );
}

#[test]
fn the_host_pauses_slows_and_edits_for_all_and_a_client_cannot() {
    let mut party = Party::pair(game, LAGGY());
    let hero = hero(&party.games[0], 0).0;
    let said = crate::support::logged(|| {
        party.games[1]
            .edit(Edit::Despawn(hero))
            .edit(Edit::SetMode(Mode::Paused));
        party.assert_never_out_of_sync();
    });
    assert!(
        said.contains("only the host of a match can edit the world"),
        "{said}"
    );
    assert!(
        party
            .games
            .iter()
            .all(|game| game.world().contains(hero) && game.engine().mode() == Mode::Play)
    );
    for edit in [
        Edit::SetScale(0.3),
        Edit::SetScale(2.5),
        Edit::Despawn(hero),
        Edit::SetMode(Mode::Paused),
    ] {
        party.games[0].edit(edit);
        party.assert_never_out_of_sync();
    }
    assert!(
        !party.games[1].world().contains(hero) && party.games[1].engine().mode() == Mode::Paused
    );
}

#[test]
fn when_the_match_ends_each_game_goes_on_by_itself() {
    let mut party = Party::pair(game, LAGGY());
    party.games[0].online().leave();
    party.step(30);
    let [host, client] = &mut party.games[..] else {
        unreachable!()
    };
    assert_eq!(
        (host.online().ended(), client.online().ended()),
        (None, Some("the host has ended the match"))
    );
    assert!(client.online().recording().unwrap().exists());
    assert_eq!(
        (tally(host).leaves[1], tally(client)),
        (1, &Tally::default())
    );
    for game in [&mut *host, client] {
        assert!(game.world().singleton::<Roster>().is_none());
        game.tap(Key::Space).step(2).unwrap();
        assert_eq!(tally(game).any_jumps, 1);
    }
    assert_eq!(tally(host).jumps[..2], [1, 0]);
}

#[test]
fn a_matchs_recording_has_history_and_can_be_played_on_from() {
    let mut party = Party::pair(game, LAGGY());
    party.games[1].press(Key::D).tap(Key::Space);
    party.step(60);
    let file = party.games[0].online().recording().unwrap().to_owned();
    party.games[0].online().leave();
    party.step(1);
    let mut replay = game().history(Some(1 << 24)).replay(file).unwrap();
    assert_eq!(tally(&replay).jumps[1], 1);
    assert_eq!(
        replay
            .changes("Hero 1/Transform.position.x")
            .unwrap()
            .pop()
            .unwrap()
            .system,
        "steer".into()
    );
    replay.seek(Seek::Step(150)).unwrap();
    assert_eq!((tally(&replay).jumps[1], names(&replay).len()), (0, 2));
    let tap = Frame::at_fps(60).with_tap(Key::Space);
    replay.engine_mut().tick(&tap).unwrap();
    assert_eq!(tally(&replay).jumps[..2], [1, 0]);
}
