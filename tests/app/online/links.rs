//! Links that are slow, cut or relayed.

use safi::online::Relay;

use super::*;

#[test]
fn a_player_who_freezes_stalls_nobody_and_gets_their_hero_back() {
    let mut party = Party::pair(game, LAGGY());
    party.add(game(), MatchOptions::named("Cy"), LAGGY());
    party.games[1].press(Key::D);
    party.step(120);
    let (mut frozen, start) = (party.games.remove(1), party.games[1].online().stats().step);
    party.step(900);
    assert!(party.games[1].online().stats().step.abs_diff(start + 900) < 5);
    assert_eq!(names(&party.games[0]), ["0 Ada", "2 Cy"]);
    let stopped = hero(&party.games[0], 1).1;
    party.step(10);
    assert_eq!(hero(&party.games[0], 1).1, stopped);

    frozen.tick_dt(15.0).unwrap();
    party.games.push(frozen);
    party.step(240);
    assert_eq!(names(&party.games[2]), ["0 Ada", "1 Bo", "2 Cy"]);
    assert_eq!(
        (
            tally(&party.games[0]).joins[1],
            tally(&party.games[0]).leaves[1]
        ),
        (2, 1)
    );
    assert!(
        hero(&party.games[0], 1).1.x > stopped.x + 5.0,
        "the key is still held"
    );
    party.assert_never_out_of_sync();
}

#[test]
fn a_client_gives_up_on_a_host_that_has_vanished() {
    let mut party = Party::pair(game, LAGGY());
    party.links[1].set_conditions(Conditions::CUT);
    party.step(120);
    assert!(
        party.games[1]
            .labels()
            .contains(&"Waiting for the host…".to_owned())
    );
    party.step(60 * 29);
    assert_eq!(
        party.games[1].online().ended(),
        Some("the connection to the host is lost")
    );
    game()
        .replay(party.games[1].online().recording().unwrap())
        .unwrap();
}

#[test]
fn many_sticks_on_a_slow_link_do_not_pile_up() {
    let mut party = Party::host(game(), MatchOptions::default());
    party.add(
        game(),
        MatchOptions::default().with_seats(6),
        Conditions::new(0.3, 0.0),
    );
    party.step(120);
    for frame in 0..400 {
        for (seat, axis) in (0..6).flat_map(|seat| {
            [GamepadAxis::LeftStickX, GamepadAxis::RightStickX].map(|axis| (seat, axis))
        }) {
            party.games[1].send_as(seat, PlayerInput::Axis(axis, (frame % 50) as f32 / 50.0));
        }
        party.step(1);
    }
    party.games[1].tap(Key::Space);
    party.step(35);
    assert_eq!(tally(&party.games[0]).jumps[1], 1);
    party.assert_never_out_of_sync();
}

#[test]
fn what_is_said_while_connecting_and_just_before_leaving_arrives() {
    let mut party = Party::host(game(), MatchOptions::default());
    party.add(game(), MatchOptions::named("Bo"), LAGGY());
    party.games[1].online().say("hello");
    party.step(90);
    party.games[1].online().say("bye");
    party.games[1].online().leave();
    party.step(60);
    let roster = party.games[0].world().singleton::<Roster>().unwrap();
    assert_eq!(
        roster.chat().collect::<Vec<_>>(),
        [("Bo", "hello"), ("Bo", "bye")]
    );
}

#[test]
fn a_machine_that_stalls_before_it_greets_tries_again() {
    let mut party = Party::host(game(), MatchOptions::default());
    party.add(game(), MatchOptions::default(), Conditions::new(0.0, 0.0));
    party.games[0].step(400).unwrap();
    party.step(180);
    assert_eq!(party.games[1].online().state(), MatchState::Joined);
}

#[test]
fn a_relay_carries_two_matches_apart() {
    let network = Network::in_memory();
    let mut relay = Relay::open(&network, "0").unwrap();
    let mut parties = [(); 2].map(|()| {
        let own = network.another_machine();
        own.set_conditions(Conditions::new(0.05, 0.05));
        let mut host = game().network(&own).headless().unwrap();
        host.host(relay.address(), MatchOptions::default()).unwrap();
        Party {
            games: vec![host],
            links: vec![own],
            checksums: BTreeMap::new(),
        }
    });
    let mut step = |parties: &mut [Party], frames| {
        for _ in 0..frames {
            parties.iter_mut().for_each(|party| party.step(1));
            relay.tick(Span::per_second(60).into());
        }
        relay.matches()
    };
    assert_eq!(step(&mut parties, 30), 2);
    parties
        .iter_mut()
        .for_each(|party| _ = party.add(game(), MatchOptions::default(), LAGGY()));
    step(&mut parties, 120);
    parties[0].games[1].tap(Key::Space);
    step(&mut parties, 60);
    assert_eq!(
        parties
            .each_ref()
            .map(|party| tally(&party.games[0]).jumps[1]),
        [1, 0]
    );

    let invite = parties[0].games[0].online().invite().unwrap().to_owned();
    parties[0].games[0].online().leave();
    assert_eq!(step(&mut parties, 30), 1);
    assert_eq!(
        parties[0].games[1].online().ended(),
        Some("the host has ended the match")
    );
    parties[0].games[1]
        .online()
        .join(&invite, MatchOptions::default());
    step(&mut parties, 30);
    assert!(
        parties[0].games[1]
            .online()
            .ended()
            .unwrap()
            .contains("no match has that room code")
    );
    assert!(
        parties[1]
            .games
            .iter()
            .all(|game| game.online().is_in_match() && game.online().desyncs().is_empty())
    );
}
