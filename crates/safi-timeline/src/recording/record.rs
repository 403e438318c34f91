//! The records inside chunks, in postcard's encoding. A check is written as its changes from the
//! one before it in the same group.

use std::collections::BTreeMap;
use std::mem;
use std::rc::Rc;

use safi_core::ecs::Entity;
use safi_core::{Frame, Span};
use serde::{Deserialize, Serialize};

use super::check::{Check, Part, Values};
use super::chunk::Flaw;
use super::start::{Asset, Build};
use super::{RecordingStart, SIMULATION_VERSION};

const GROUP: u8 = 0;
const FRAME: u8 = 1;
pub(super) const CHECK: u8 = 2;
const ASSET: u8 = 3;
const END: u8 = 4;

/// The most input events, and the most edits, in one frame.
const MAX_EVENTS: usize = 1 << 20;
const MAX_PARTS: usize = 1 << 14;
const MAX_SETTINGS: usize = 1 << 10;

/// The first chunk.
pub(super) struct Header {
    pub(super) build: Build,
    pub(super) has_state: bool,
    pub(super) start: RecordingStart,
    pub(super) simulation: u32,
}

pub(super) enum Record {
    Group,
    Frame(Frame),
    /// [`Decoder::check`] now holds it.
    Check,
    Asset(Asset),
    End,
}

#[derive(Default)]
pub(super) struct Encoder {
    pub(super) bytes: Vec<u8>,
    previous: Check,
}

impl Encoder {
    fn put(&mut self, value: &(impl Serialize + ?Sized)) {
        self.bytes = postcard::to_extend(value, mem::take(&mut self.bytes))
            .expect("plain data of known length always fits a Vec");
    }

    pub(super) fn header(&mut self, start: &RecordingStart, has_state: bool) -> Result<(), String> {
        if start.settings.len() > MAX_SETTINGS {
            return Err(format!(
                "it has more than the limit of {MAX_SETTINGS} settings"
            ));
        }
        self.put(&(Build::current(), has_state, &start.scene, &start.settings));
        self.put(&SIMULATION_VERSION);
        start.save.iter().for_each(|save| self.put(save));
        Ok(())
    }

    pub(super) fn group(&mut self) {
        self.previous = Check::default();
        self.bytes.push(GROUP);
    }

    pub(super) fn frame(&mut self, frame: &Frame) -> Result<(), String> {
        if frame.input.len().max(frame.edits.len()) > MAX_EVENTS {
            return Err(format!(
                "a frame has more than the limit of {MAX_EVENTS} events or edits"
            ));
        }
        self.put(&(FRAME, frame.dt, frame.measured, &frame.input, &frame.edits));
        Ok(())
    }

    pub(super) fn asset(&mut self, asset: &Asset) {
        self.put(&(ASSET, asset));
    }

    pub(super) fn end(&mut self) {
        self.bytes.push(END);
    }

    pub(super) fn check(&mut self, check: &Check, has_state: bool) {
        let previous = mem::replace(&mut self.previous, check.clone());
        let names: Vec<_> = check.parts.iter().map(|part| &part.name).collect();
        let same_names = previous
            .parts
            .iter()
            .map(|part| &part.name)
            .eq(names.iter().copied());
        self.put(&(CHECK, check.steps, check.sum.to_le_bytes()));
        self.put(&(!same_names).then_some(names));

        let absent = Part::default();
        let pairs: Vec<_> = (check.parts.iter().enumerate())
            .map(|(nth, part)| match same_names {
                true => (&previous.parts[nth], part),
                false => (previous.part(&part.name).unwrap_or(&absent), part),
            })
            .collect();
        for eight in pairs.chunks(8) {
            let changed = || {
                (0..)
                    .zip(eight)
                    .filter(|(_, (old, new))| old.hash != new.hash)
            };
            self.bytes.push(changed().map(|(bit, _)| 1u8 << bit).sum());
            self.bytes
                .extend(changed().flat_map(|(_, (_, new))| new.hash.to_le_bytes()));
        }
        for (old, new) in pairs.iter().filter(|_| has_state) {
            self.put(&changes(&old.values, &new.values));
        }
    }
}

fn changes<'a>(old: &Rc<Values>, new: &'a Rc<Values>) -> Vec<(Entity, Option<&'a String>)> {
    if Rc::ptr_eq(old, new) {
        return Vec::new();
    }
    let removed = old.keys().filter(|owner| !new.contains_key(owner));
    let written = new
        .iter()
        .filter(|(owner, json)| old.get(owner) != Some(json));
    (removed.map(|&owner| (owner, None)))
        .chain(written.map(|(&owner, json)| (owner, Some(json))))
        .collect()
}

/// What is left of a chunk.
pub(super) struct Bytes<'a>(pub(super) &'a [u8]);

impl<'a> Bytes<'a> {
    fn take<T: Deserialize<'a>>(&mut self) -> Result<T, Flaw> {
        let (value, rest) = postcard::take_from_bytes(self.0).map_err(|_| Flaw::Damaged)?;
        self.0 = rest;
        Ok(value)
    }

    /// A list's items can be far larger in memory than in the file, so their number is capped.
    fn list<T: Deserialize<'a>>(&mut self, at_most: usize) -> Result<Vec<T>, Flaw> {
        match self.take::<usize>()? {
            count if count > at_most => Err(Flaw::Damaged),
            count => (0..count).map(|_| self.take()).collect(),
        }
    }

    pub(super) fn header(&mut self) -> Result<Header, Flaw> {
        let (build, has_state, scene) = self.take()?;
        let settings = self
            .list::<(String, String)>(MAX_SETTINGS)?
            .into_iter()
            .collect();
        // The first release wrote no version, and ignores what follows the settings.
        let simulation = if self.0.is_empty() { 1 } else { self.take()? };
        let save = (!self.0.is_empty()).then(|| self.take()).transpose()?;
        Ok(Header {
            build,
            has_state,
            start: RecordingStart {
                scene,
                save,
                settings,
            },
            simulation,
        })
    }
}

#[derive(Default)]
pub(super) struct Decoder {
    pub(super) has_state: bool,
    /// The latest check.
    pub(super) check: Check,
}

impl Decoder {
    pub(super) fn new(has_state: bool) -> Self {
        Self {
            has_state,
            ..Self::default()
        }
    }

    pub(super) fn record(&mut self, bytes: &mut Bytes) -> Result<Record, Flaw> {
        Ok(match bytes.take()? {
            GROUP => {
                self.check = Check::default();
                Record::Group
            }
            FRAME => {
                let mut frame = Frame::new(bytes.take::<Span>()?);
                frame.measured = bytes.take()?;
                frame.input = bytes.list(MAX_EVENTS)?;
                frame.edits = bytes.list(MAX_EVENTS)?;
                Record::Frame(frame)
            }
            CHECK => {
                self.read_check(bytes)?;
                Record::Check
            }
            ASSET => Record::Asset(bytes.take()?),
            END => Record::End,
            _ => return Err(Flaw::Damaged),
        })
    }

    fn read_check(&mut self, bytes: &mut Bytes) -> Result<(), Flaw> {
        let check = &mut self.check;
        check.steps = bytes.take()?;
        check.sum = u64::from_le_bytes(bytes.take()?);
        if bytes.take()? {
            let mut old: BTreeMap<_, _> =
                (check.parts.drain(..).map(|part| (part.name.clone(), part))).collect();
            let part = |name: String| {
                old.remove(&name).unwrap_or_else(|| Part {
                    name,
                    ..Part::default()
                })
            };
            check.parts = bytes.list(MAX_PARTS)?.into_iter().map(part).collect();
        }
        for eight in check.parts.chunks_mut(8) {
            let changed: u8 = bytes.take()?;
            for (_, part) in (0..).zip(eight).filter(|(bit, _)| changed >> bit & 1 == 1) {
                part.hash = u16::from_le_bytes(bytes.take()?);
            }
        }
        for part in check.parts.iter_mut().filter(|_| self.has_state) {
            let values = Rc::make_mut(&mut part.values);
            for _ in 0..bytes.take::<usize>()? {
                match bytes.take()? {
                    (owner, Some(json)) => values.insert(owner, json),
                    (owner, None) => values.remove(&owner),
                };
            }
        }
        Ok(())
    }
}
