//! A way in for a fuzzer.

use std::time::Duration;

use safi_core::{Bindings, Key, Span};

use super::{Client, Hello, Host, Signal};
use crate::Relay;
use crate::controls::Change;
use crate::invite::{Invite, MATCH, Secret};

/// Lets a host, a client and a relay talk, and gives them `packets` in between. The number with
/// each says who gets it, and as what. None may panic.
pub fn read_packets(packets: &[(u8, &[u8])]) {
    let hello = |token| Hello {
        secret: Secret([1; 16]),
        token: Secret([token; 16]),
        name: String::new(),
        identity: Default::default(),
    };
    let (bindings, _) = Bindings::default().bind("jump", Key::Space).of_seat(0);
    let (mut now, length) = (Duration::ZERO, Span::per_second(60));
    let (mut host, mut client) = (Host::new(hello(2), bindings), Client::new(hello(3), now));
    host.receive(now, 0, Signal::Open);
    client.receive(now, Signal::Open);
    let mut relay = Relay::for_trial();
    for &(kind, bytes) in [(u8::MAX, &[][..]); 2].iter().chain(packets) {
        let signal = match kind & 1 {
            0 => Signal::Datagram(bytes.to_vec()),
            _ => Signal::Message(bytes.to_vec()),
        };
        match kind >> 1 {
            0 => host.receive(now, 0, signal),
            1 => [Signal::Open, signal]
                .into_iter()
                .for_each(|signal| host.receive(now, 1, signal)),
            2 => _ = client.receive(now, signal),
            3 => _ = Invite::parse(&String::from_utf8_lossy(bytes), MATCH),
            peer @ 4..8 => relay(now, (peer - 4).into(), signal),
            _ => now += Duration::from_millis(kind.into()),
        }
        let position = client.advance_clock(now, length.into(), length, Some(0), 45) as u32;
        client.add_input(
            position,
            (kind == 16)
                .then_some((0, Change::Joined))
                .into_iter()
                .collect(),
        );
        (client
            .step(position)
            .cloned()
            .unwrap_or_else(|| client.predict(position)))
        .to_frame(length);
        client.flush(now, true);
        for signal in std::mem::take(&mut client.outbox) {
            host.receive(now, 0, signal);
        }
        let step = host.order(Vec::new(), 0);
        step.to_frame(length);
        host.publish(step);
        for (peer, _) in host.awaiting_snapshot(now) {
            let snapshot = super::Snapshot {
                step: host.newest(),
                step_length: length,
                save: safi_core::save::SavedGame::new("", Vec::new()),
                roster: Default::default(),
                parts: Vec::new(),
            };
            host.send_snapshot(peer, Ok(snapshot));
        }
        host.flush(now);
        for (_, signal) in std::mem::take(&mut host.outbox)
            .into_iter()
            .filter(|one| one.0 == 0)
        {
            client.receive(now, signal);
        }
    }
}
