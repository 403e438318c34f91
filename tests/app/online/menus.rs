//! HUDs and settings in a match.

use super::*;

#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Reach(u32);

/// The players who have clicked, and the reach that gameplay saw then.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Clicks(Vec<(Vec<u8>, u32)>);

#[derive(Clone, Serialize, Deserialize)]
struct Buy;

fn with_menu() -> App {
    fn menu(hud: &Hud<Buy>) {
        if hud.pressed(Key::Escape) {
            hud.toggle_pause();
        }
        if hud.player_paused() {
            return hud.menu("Online", |ui| hud.online_menu(ui, "0"));
        }
        hud.panel(Align2::LEFT_TOP, |ui| {
            ui.button("Buy").clicked().then(|| hud.send(Buy));
            ui.button("Longer").clicked().then(|| hud.set(Reach(9)));
            ui.button("Quit").clicked().then(|| hud.quit());
            hud.rebind_button(ui, "Jump", "jump");
        });
    }
    fn buy(
        mut events: EventReader<Buy>,
        roster: Option<&Roster>,
        reach: &Reach,
        clicks: &mut Clicks,
    ) {
        let senders = roster.map_or(&[][..], Roster::senders);
        clicks
            .0
            .extend(events.read().map(|_| (senders.to_vec(), reach.0)));
    }
    game()
        .keep_settings()
        .setting(Reach(1))
        .singleton(Clicks::default())
        .add_ui(menu)
        .add_system(Phase::FixedUpdate, buy)
}

fn click(party: &mut Party, machine: usize, label: &str) {
    party.games[machine].click(label).unwrap();
    party.step(5);
}

#[test]
fn a_match_is_hosted_joined_and_left_from_the_ready_menu() {
    let host = Network::in_memory();
    let links = vec![host.another_machine(), host];
    let games = links
        .iter()
        .map(|link| with_menu().network(link).headless().unwrap());
    let mut party = Party {
        games: games.collect(),
        links,
        checksums: BTreeMap::new(),
    };
    party
        .games
        .iter_mut()
        .for_each(|game| _ = game.tap(Key::Escape));
    party.step(5);
    click(&mut party, 0, "Host a match");
    assert!(
        party.games[0]
            .labels()
            .contains(&"Copy the invite".to_owned())
    );

    let invite = party.games[0].online().invite().unwrap().to_owned();
    for (field, text) in [("Your name", "Bo"), ("Paste an invite", &invite)] {
        click(&mut party, 1, field);
        party.games[1].type_text(text);
        party.step(2);
    }
    click(&mut party, 1, "Join");
    party.step(30);
    party.games[1].tap(Key::Escape);
    party.step(5);
    click(&mut party, 1, "Say something");
    party.games[1].type_text("hi").tap(Key::Enter);
    party.assert_never_out_of_sync();
    let labels = party.games[0].labels();
    assert!(
        ["Player 1", "Bo", "Bo: hi"]
            .iter()
            .all(|label| labels.contains(&label.to_string())),
        "{labels:?}"
    );
    assert!(
        party
            .games
            .iter()
            .all(|game| game.engine().mode() == Mode::Play)
    );

    click(&mut party, 1, "Leave the match");
    assert_eq!(names(&party.games[0]), ["0 Player 1"]);
    assert!(party.games[1].labels().contains(&"Host a match".to_owned()));
}

#[test]
fn a_huds_message_reaches_all_with_its_sender_and_settings_stay_at_home() {
    let mut party = Party::pair(with_menu, LAGGY());
    click(&mut party, 1, "Longer");
    click(&mut party, 1, "Buy");
    party.step(30);
    click(&mut party, 0, "Buy");
    party.assert_never_out_of_sync();
    for (game, reach) in party.games.iter().zip([1, 9]) {
        assert_eq!(
            game.world().singleton::<Clicks>().unwrap().0,
            [(vec![1], 1), (vec![0], 1)]
        );
        assert_eq!(game.world().singleton::<Reach>().unwrap().0, reach);
    }
    party.games[1].online().leave();
    party.step(5);
    assert_eq!(party.games[1].world().singleton::<Reach>().unwrap().0, 9);
}

#[test]
fn what_is_only_partly_a_setting_or_is_unsaved_causes_no_desync() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(unsaved)]
    struct Best(u32);
    let mut party = Party::host(with_menu().singleton(Best(1)), MatchOptions::default());
    party.add(
        with_menu().singleton(Best(2)),
        MatchOptions::default(),
        LAGGY(),
    );
    party.step(60);
    for (game, fullscreen) in party.games.iter_mut().zip([false, true]) {
        let (owner, component) = (safi::ecs::Owner::World, "WindowOptions".to_owned());
        let json = format!(
            r#"{{"capture_cursor": {}, "fullscreen": {fullscreen}}}"#,
            !fullscreen
        );
        game.edit(Edit::SetComponent {
            owner,
            component,
            json,
        });
    }
    party.step(120);
    for (game, fullscreen) in party.games.iter().zip([false, true]) {
        let options: &WindowOptions = game.world().singleton().unwrap();
        assert_eq!(
            (options.capture_cursor, options.fullscreen),
            (true, fullscreen)
        );
        assert!(game.online().is_in_match() && game.online().desyncs().is_empty());
    }
}

#[test]
fn each_player_plays_by_their_own_bindings() {
    let mut party = Party::pair(with_menu, LAGGY());
    click(&mut party, 1, "Jump: Space, GamepadSouth");
    party.games[1].tap(Key::J);
    party.step(30);
    for (key, expected) in [(Key::J, [0, 1]), (Key::Space, [1, 1])] {
        party.games.iter_mut().for_each(|game| _ = game.tap(key));
        party.assert_never_out_of_sync();
        assert_eq!(tally(&party.games[0]).jumps[..2], expected);
    }
}

#[test]
fn quit_in_a_menu_ends_only_that_program() {
    let mut party = Party::pair(with_menu, LAGGY());
    click(&mut party, 1, "Quit");
    assert!(party.games[1].is_over());
    party.games.pop().unwrap().finish().unwrap();
    party.step(30);
    assert!(!party.games[0].is_over() && names(&party.games[0]) == ["0 Ada"]);
}
