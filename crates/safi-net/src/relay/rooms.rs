//! Who is in which of a relay's rooms, and where each signal goes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::Duration;

use super::{Greeting, VERSION, wrap};
use crate::invite::{ROOM_CHARS, Secret};
use crate::limits;
use crate::protocol::{Allowance, Peer, Signal, decode};

/// Connections that have yet to greet. The oldest makes room.
const STRANGERS: usize = 256;
/// No two of them look alike.
const LETTERS: &[u8; 32] = b"ABCDEFGHJKLMNPQRSTUVWXYZ23456789";

pub(super) fn code(random: Secret) -> String {
    let letter = |&byte: &u8| char::from(LETTERS[usize::from(byte) % LETTERS.len()]);
    random.0[..ROOM_CHARS].iter().map(letter).collect()
}

enum Role {
    Host {
        code: String,
        clients: BTreeSet<Peer>,
    },
    Client {
        host: Peer,
        allowance: Allowance,
    },
}

pub(super) struct Rooms {
    secret: Secret,
    random: Box<dyn Fn() -> Option<Secret>>,
    /// Connections that have yet to greet, with their times. The numbers rise with those.
    strangers: BTreeMap<Peer, Duration>,
    roles: HashMap<Peer, Role>,
    hosts: HashMap<String, Peer>,
    pub(super) outbox: Vec<(Peer, Signal)>,
}

impl Rooms {
    pub(super) fn new(secret: Secret, random: Box<dyn Fn() -> Option<Secret>>) -> Self {
        let (strangers, roles, hosts, outbox) = Default::default();
        Self {
            secret,
            random,
            strangers,
            roles,
            hosts,
            outbox,
        }
    }

    pub(super) fn count(&self) -> usize {
        self.hosts.len()
    }

    pub(super) fn turn_strangers_away(&mut self, now: Duration) {
        let late = self
            .strangers
            .extract_if(.., |_, since| now > *since + limits::GREETING);
        self.outbox
            .extend(late.map(|(peer, _)| (peer, Signal::Lost("it did not greet".into()))));
    }

    pub(super) fn receive(&mut self, now: Duration, peer: Peer, signal: Signal) {
        let outcome = match (self.roles.get_mut(&peer), signal) {
            (None, Signal::Open) => {
                self.strangers.insert(peer, now);
                if self.strangers.len() > STRANGERS
                    && let Some((oldest, _)) = self.strangers.pop_first()
                {
                    self.outbox
                        .push((oldest, Signal::Lost("it did not greet".into())));
                }
                return;
            }
            (None, Signal::Datagram(_)) | (_, Signal::Open) => return,
            (None, signal) => match (self.strangers.remove(&peer), signal) {
                (Some(_), Signal::Message(bytes)) => self.greet(now, peer, &bytes),
                _ => return,
            },
            (Some(_), end @ (Signal::Close(_) | Signal::Lost(_))) => return self.remove(peer, end),
            (Some(Role::Client { host, allowance }), signal) => (allowance.spend(now, &signal))
                .map(|()| self.outbox.push((*host, wrap(peer, signal)))),
            (
                Some(Role::Host { clients, .. }),
                Signal::Datagram(bytes) | Signal::Message(bytes),
            ) => {
                match decode::<(Peer, Signal)>(&bytes) {
                    None | Some((_, Signal::Open)) => {
                        Err("it sent something that cannot be read".to_owned())
                    }
                    // That one may have left just now.
                    Some((client, _)) if !clients.contains(&client) => return,
                    Some((client, signal)) => {
                        if signal.is_end() {
                            clients.remove(&client);
                            self.roles.remove(&client);
                        }
                        return self.outbox.push((client, signal));
                    }
                }
            }
        };
        if let Err(cause) = outcome {
            let end = Signal::Close(format!("the relay has refused this machine: {cause}"));
            self.outbox.push((peer, end.clone()));
            self.remove(peer, end);
        }
    }

    fn greet(&mut self, now: Duration, peer: Peer, bytes: &[u8]) -> Result<(), String> {
        let greeting = postcard::take_from_bytes::<u32>(bytes)
            .ok()
            .filter(|(version, _)| *version == VERSION);
        let greeting = greeting.and_then(|(_, bytes)| decode(bytes));
        let role = match greeting.ok_or("it has another version of Safi")? {
            Greeting::Host(secret) if secret != self.secret => {
                return Err("its address has the wrong key".into());
            }
            Greeting::Host(_) => {
                let codes = std::iter::from_fn(&self.random).take(16).map(code);
                let free = codes
                    .into_iter()
                    .find(|code| !self.hosts.contains_key(code));
                let code = free
                    .filter(|_| self.hosts.len() < limits::ROOMS)
                    .ok_or("it has no room left")?;
                self.hosts.insert(code.clone(), peer);
                self.outbox
                    .push((peer, Signal::Message(code.clone().into_bytes())));
                Role::Host {
                    code,
                    clients: BTreeSet::new(),
                }
            }
            Greeting::Join(code) => {
                let host = self.hosts.get(&code).copied();
                let Some((host, Role::Host { clients, .. })) =
                    host.and_then(|host| Some((host, self.roles.get_mut(&host)?)))
                else {
                    return Err("no match has that room code, so it may have ended".into());
                };
                // The host turns away those that are too many, but not while it stalls.
                if clients.len() > limits::MACHINES + limits::STRANGERS {
                    return Err("the match is full".into());
                }
                clients.insert(peer);
                self.outbox.push((host, wrap(peer, Signal::Open)));
                Role::Client {
                    host,
                    allowance: Allowance::new(now),
                }
            }
        };
        self.roles.insert(peer, role);
        Ok(())
    }

    fn remove(&mut self, peer: Peer, end: Signal) {
        match self.roles.remove(&peer) {
            Some(Role::Host { code, clients }) => {
                self.hosts.remove(&code);
                for client in clients {
                    self.roles.remove(&client);
                    self.outbox.push((
                        client,
                        Signal::Close("the host has lost its connection".into()),
                    ));
                }
            }
            Some(Role::Client { host, .. }) => {
                if let Some(Role::Host { clients, .. }) = self.roles.get_mut(&host) {
                    clients.remove(&peer);
                }
                // Its own words might be too long to wrap.
                let end = match end {
                    Signal::Close(_) => Signal::Close(String::new()),
                    _ => Signal::Lost(String::new()),
                };
                self.outbox.push((host, wrap(peer, end)));
            }
            None => {}
        }
    }
}
