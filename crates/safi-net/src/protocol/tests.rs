//! What no honest client can send, and so no game can test.

use std::time::Duration;

use safi_core::glam::Vec2;
use safi_core::{Binding, Bindings, Edit, Key, Rng};

use super::wire::{Inputs, VERSION};
use super::*;
use crate::controls::Change;
use crate::invite::Secret;
use crate::limits;

const NOW: Duration = Duration::ZERO;

fn hello(token: u8) -> Hello {
    Hello {
        secret: Secret([1; 16]),
        token: Secret([token; 16]),
        name: String::new(),
        identity: Default::default(),
    }
}

fn message(value: &impl Serialize) -> Signal {
    Signal::Message(encode(value))
}

fn greet(host: &mut Host, peer: Peer) {
    host.receive(NOW, peer, Signal::Open);
    host.receive(NOW, peer, message(&(VERSION, hello(10 + peer as u8))));
}

/// Peers 0 and 1 have those players.
fn host() -> Host {
    let (table, _) = Bindings::default()
        .bind("move", Binding::left_stick())
        .of_seat(0);
    let mut host = Host::new(hello(2), table.clone());
    for peer in 0..2 {
        greet(&mut host, peer);
        host.receive(NOW, peer, message(&ToHost::Sit(0, table.clone())));
    }
    host.order(Vec::new(), 0);
    host
}

fn step(host: &mut Host) -> Step {
    let step = host.order(Vec::new(), 0);
    host.publish(step.clone());
    step
}

fn inputs(number: u16, changes: &[(u8, Change)]) -> Signal {
    Signal::Datagram(encode(&Inputs {
        number,
        sent_at: 0,
        round_trip: 0,
        confirmed: 0,
        has_gap: false,
        read: 0,
        before: u32::from(number) * changes.len() as u32,
        step: 0,
        changes: changes.iter().map(|&change| (0, change)).collect(),
    }))
}

fn endings(host: &mut Host) -> Vec<(Peer, String)> {
    let ending = |(peer, signal)| match signal {
        Signal::Close(reason) | Signal::Lost(reason) => Some((peer, reason)),
        _ => None,
    };
    host.outbox.drain(..).filter_map(ending).collect()
}

#[test]
fn a_peer_past_a_limit_is_dropped_and_the_match_goes_on() {
    let send = |kind: &str, data: String| {
        message(&ToHost::Send {
            kind: kind.into(),
            data,
        })
    };
    let press = Change::Down(Key::W.into());
    let cases: [(Vec<Signal>, &str); 11] = [
        (vec![inputs(0, &[(0, press)])], "another machine's player"),
        (
            vec![inputs(0, &[(1, Change::Dropped)])],
            "another machine's player",
        ),
        (vec![send("safi/scene", "{}".into())], "it sent an edit"),
        (
            vec![send("safi/ui/send/Buy", "0".repeat(5000))],
            "over 4096 bytes",
        ),
        (
            vec![message(&ToHost::Say("a".repeat(201)))],
            "over 200 characters",
        ),
        (vec![Signal::Message(vec![0; 40_000])], "a message of over"),
        (vec![Signal::Datagram(vec![255; 9])], "cannot be read"),
        (
            vec![message(&ToHost::Say(String::new())); 300],
            "messages a second",
        ),
        (
            vec![send("safi/ui/send/Buy", "0".repeat(4000)); 100],
            "bytes a second",
        ),
        (vec![inputs(0, &[]); 4000], "packets a second"),
        (
            (0..50)
                .map(|number| inputs(number, &[(1, press); 100]))
                .collect(),
            "changes of its input",
        ),
    ];
    for (signals, expected) in cases {
        let mut host = host();
        signals
            .into_iter()
            .for_each(|signal| host.receive(NOW, 1, signal));
        host.receive(NOW, 0, inputs(0, &[(0, press)]));
        let ended = endings(&mut host);
        assert!(
            matches!(&ended[..], [(1, reason)] if reason.contains(expected)),
            "{expected}: {ended:?}"
        );
        let step = host.order(Vec::new(), 0);
        assert_eq!(step.changes, [(1, Change::Dropped), (0, press)]);
        assert_eq!(step.edits.len(), 1, "only the roster's");
    }
}

#[test]
fn strangers_learn_nothing_and_cannot_keep_others_out() {
    let mut host = host();
    host.outbox.clear();
    (100..140).for_each(|peer| host.receive(NOW, peer, Signal::Open));
    let step = host.order(Vec::new(), 0);
    host.publish(Step {
        changes: vec![(0, Change::Joined)],
        ..step
    });
    host.flush(NOW);
    assert!(
        host.outbox
            .iter()
            .all(|(peer, signal)| *peer < 100 || signal.is_end())
    );
    assert_eq!(endings(&mut host).len(), 40 - limits::STRANGERS);
    greet(&mut host, 2);
    assert_eq!(host.connections().len(), 3);
    host.flush(limits::GREETING * 3 / 2);
    assert_eq!(endings(&mut host).len(), limits::STRANGERS);

    (3..30).for_each(|peer| greet(&mut host, peer));
    assert_eq!(host.connections().len(), limits::MACHINES);
    host.receive(NOW, 50, Signal::Open);
    host.receive(NOW, 50, message(&(VERSION + 1, hello(0).secret)));
    assert!(
        endings(&mut host)
            .pop()
            .unwrap()
            .1
            .contains("another version of Safi")
    );
}

#[test]
fn bindings_cannot_make_a_hero_faster() {
    let (mut host, mut bindings) = (host(), Bindings::default());
    bindings
        .bind("move", Binding::left_stick().scaled(-50.0))
        .bind("move", Binding::Mouse { scale: Vec2::NAN });
    host.receive(
        NOW,
        1,
        message(&ToHost::Sit(0, bindings.bind("fly", Key::F).of_seat(0).0)),
    );
    let edits: Vec<_> = (0..30).flat_map(|_| step(&mut host).edits).collect();
    let [Edit::Custom { data, .. }] = &edits[..] else {
        panic!("one edit is expected");
    };
    assert!(
        data.contains("[-1.0,-1.0]") && data.contains("[0.0,0.0]") && !data.contains("fly"),
        "{data}"
    );
}

#[test]
fn a_client_that_reads_slowly_gets_a_long_message_and_every_step_after_it() {
    let mut host = Host::new(hello(2), Default::default());
    let (mut client, mut on_the_way) = (
        Client::new(hello(3), NOW),
        std::collections::VecDeque::new(),
    );
    host.receive(NOW, 0, Signal::Open);
    client.receive(NOW, Signal::Open);
    let engine = safi_core::Engine::new();
    let mut longest = 0;
    for frame in 1..9000 {
        let now = Duration::from_secs(frame) / 60;
        client.flush(now, true);
        client
            .outbox
            .drain(..)
            .for_each(|signal| host.receive(now, 0, signal));
        step(&mut host);
        for (peer, _) in host.awaiting_snapshot(now) {
            let snapshot = Snapshot {
                step: host.newest(),
                step_length: safi_core::Span::per_second(60),
                save: engine.save_game("a test").unwrap(),
                roster: Default::default(),
                parts: vec![("x".repeat(4 << 20), 0)],
            };
            host.send_snapshot(peer, Ok(snapshot));
        }
        host.flush(now);
        for (_, signal) in host.outbox.drain(..) {
            match signal {
                Signal::Datagram(_) if frame % 100 < 20 => {}
                Signal::Datagram(_) => assert!(client.receive(now, signal).is_none()),
                signal => on_the_way.push_back(signal),
            }
        }
        longest = longest.max(on_the_way.iter().map(Signal::len).sum());
        // The snapshot takes two minutes at this rate.
        if let Some(signal) = on_the_way.pop_front_if(|next| frame % 28 == 0 || next.len() < 1000) {
            assert!(!matches!(
                client.receive(now, signal),
                Some(News::Lost(_) | News::Closed(_))
            ));
        }
    }
    assert!(longest < 1 << 20, "{longest}");
    assert!(
        client.confirmed() + 5 > host.newest(),
        "{}",
        client.confirmed()
    );
}

#[test]
fn damaged_packets_cause_no_panic() {
    let honest = [
        inputs(1, &[(0, Change::Joined)]),
        message(&(VERSION, hello(7))),
        message(&ToHost::Desync(u32::MAX)),
        message(&(0u8, wire::ToClient::Steps(1, vec![Step::default(); 3]))),
    ];
    let rng = &mut Rng::new(1);
    for _ in 0..300 {
        let damaged = |_| {
            let (Signal::Datagram(mut bytes) | Signal::Message(mut bytes)) =
                rng.choose(&honest).unwrap().clone()
            else {
                unreachable!()
            };
            let at = rng.int(0..bytes.len() as i32) as usize;
            bytes[at] = rng.u64() as u8;
            (rng.int(0..20) as u8, bytes)
        };
        let packets: Vec<_> = (0..12).map(damaged).collect();
        trial::read_packets(
            &packets
                .iter()
                .map(|(kind, bytes)| (*kind, &bytes[..]))
                .collect::<Vec<_>>(),
        );
    }
}
