//! Who gets in, and what the others are told.

use safi::store::{AssetStore, MemoryFiles};

use super::*;

fn refusal(host: App, client: App) -> String {
    let mut party = Party::host(host, MatchOptions::default());
    party.add(client, MatchOptions::default(), Conditions::default());
    party.step(30);
    assert_eq!(names(&party.games[0]).len(), 1);
    party.games[1].online().ended().unwrap().to_owned()
}

#[test]
fn another_game_version_or_build_is_refused_by_name() {
    fn cheat() {}
    let cases = [
        (
            game().title("Other"),
            "another game: \"Sofa\", and this is \"Other\"",
        ),
        (
            game().version("2.0"),
            "another version of the game: \"\", and this is \"2.0\"",
        ),
        (
            game().add_system(Phase::Game, cheat),
            "another build: it lacks the system `cheat`",
        ),
    ];
    for (client, expected) in cases {
        assert_eq!(refusal(game(), client), format!("the host has {expected}"));
    }
    // What only draws may differ, as on a dedicated host.
    let mut party = Party::host(game(), MatchOptions::default());
    party.add(
        game().add_system(Phase::OnStore, |_: Draw| {}),
        MatchOptions::default(),
        LAGGY(),
    );
    party.assert_never_out_of_sync();
    assert_eq!(names(&party.games[1]).len(), 2);
}

#[test]
fn other_assets_are_refused_by_name() {
    let with = |text: Option<&str>| {
        let files = MemoryFiles::default();
        text.into_iter()
            .for_each(|text| files.insert("assets/a.scene.json", text));
        let add = |input: Input, mut levels: Levels| {
            input.joined().for_each(|_| levels.add("a.scene.json"))
        };
        game()
            .assets("assets")
            .add_system(Phase::FixedUpdate, add)
            .add_plugin(|engine| {
                AssetStore::of(engine.world()).set_file_source(files);
                Ok(())
            })
    };
    let (own, other) = (
        Some(r#"{"version": 1, "entities": []}"#),
        Some(r#"{"version": 1, "entities": [{"id": "a"}]}"#),
    );
    assert_eq!(
        refusal(with(own), with(other)),
        "the host has another version of the asset \"a.scene.json\""
    );
    assert!(refusal(with(own), with(None)).contains("\"a.scene.json\", which cannot be read here"));
}

#[test]
fn nobody_gets_in_without_the_whole_invite() {
    let mut party = Party::pair(game, Conditions::default());
    let invite = party.games[0].online().invite().unwrap().to_owned();
    let altered = |at: usize| {
        format!(
            "{}{}{}",
            &invite[..at],
            if &invite[at..=at] == "A" { "B" } else { "A" },
            &invite[at + 1..]
        )
    };
    let cases = [
        (altered(invite.len() - 2), "the invite is not this match's"),
        (altered(invite.len() - 60), "cannot join at"),
        (invite[..invite.len() - 4].to_owned(), "its key is cut off"),
        ("safi:nowhere".to_owned(), "no address with a port"),
        ("hello".to_owned(), "does not start with `safi:`"),
    ];
    for (text, expected) in cases {
        party.games[1].online().join(&text, MatchOptions::default());
        party.step(20);
        let reason = party.games[1].online().ended().unwrap();
        assert!(
            reason.contains(expected) && !reason.contains(&invite[invite.len() - 30..][..20]),
            "{reason}"
        );
        assert_eq!(names(&party.games[0]), ["0 Ada"]);
    }
}

#[test]
fn a_ninth_player_is_refused_but_may_watch() {
    let mut party = Party::host(game(), MatchOptions::default().with_seats(8));
    party.add(game(), MatchOptions::default(), LAGGY());
    party.add(game(), MatchOptions::default().with_seats(0), LAGGY());
    party.assert_never_out_of_sync();
    assert_eq!(
        party.games[1].online().ended(),
        Some("the match is full: it has 8 players")
    );
    assert_eq!(names(&party.games[2]).len(), 8);
}

#[test]
fn a_player_who_has_to_wait_gets_the_next_free_place() {
    let mut party = Party::host(game(), MatchOptions::default().with_seats(6));
    party.add(game(), MatchOptions::named("Bo"), LAGGY());
    party.step(60);
    party.add(game(), MatchOptions::named("Cy").with_seats(2), LAGGY());
    party.step(90);
    assert_eq!(names(&party.games[0])[6..], ["6 Bo", "7 Cy"]);
    party.games[1].online().leave();
    party.assert_never_out_of_sync();
    assert_eq!(names(&party.games[0])[6..], ["6 Cy 2", "7 Cy"]);
}

#[test]
fn names_and_chat_stay_one_line_of_text() {
    let mut party = Party::host(game(), MatchOptions::default().with_seats(0));
    party.add(
        game(),
        MatchOptions::named(format!("\x1b[2J\"Bo\"\n\u{202e}{}", "o".repeat(99))),
        LAGGY(),
    );
    party.step(60);
    party.games[1]
        .online()
        .say(&format!("<b>{{\"a\"}}\r\n{}", "é".repeat(999)));
    party.assert_never_out_of_sync();
    let (name, text) = party.games[0]
        .world()
        .singleton::<Roster>()
        .unwrap()
        .chat()
        .next()
        .unwrap();
    assert_eq!(name, format!("[2J\"Bo\"{}", "o".repeat(25)));
    assert_eq!(text, format!("<b>{{\"a\"}}{}", "é".repeat(192)));
}

#[test]
fn a_game_that_cannot_be_saved_cannot_be_hosted() {
    #[derive(Clone, Default)]
    struct Plan;
    let app = game().add_system(Phase::Game, |_: Local<Plan>| {});
    let mut host = app.network(&Network::in_memory()).headless().unwrap();
    let error = host
        .host("0", MatchOptions::default())
        .unwrap_err()
        .to_string();
    assert!(error.contains("Plan"), "{error}");
    host.tap(Key::Space).step(1).unwrap();
    assert_eq!(
        (host.online().state(), tally(&host).any_jumps),
        (MatchState::Offline, 1)
    );
}
