//! Messages between systems, which each reader gets exactly once whatever its pipeline's pace.

mod saving;
mod shown;
pub mod tap;

use std::any::type_name;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

use safi_ecs::source::{Read, Source, Write};
use safi_ecs::{self as ecs, Component, SystemParam, World, short_name};

use self::shown::Shown;
use crate::online::Pass;
use crate::run_context::{RunContext, SetupContext};

/// How many events of one type may wait for a reader that runs but does not read. Past that the
/// oldest are dropped, with a warning.
pub const MAX_UNREAD_EVENTS: usize = 1 << 20;

/// Any type that can be cloned and shared is an event; it needs no registering. To be in save
/// games, it must derive `Component` or be made [`saveable`](crate::save::saveable).
pub trait Event: Clone + Send + Sync + 'static {}

impl<T: Clone + Send + Sync + 'static> Event for T {}

struct Cursor {
    /// The number of the next event that a reader gets. Readers share the queue, so it is atomic.
    next: AtomicU64,
    /// Its name, for as long as its system lives.
    reader: Weak<str>,
}

impl Cursor {
    fn new(next: u64, reader: &Weak<str>) -> Self {
        let (next, reader) = (next.into(), reader.clone());
        Self { next, reader }
    }
}

impl Clone for Cursor {
    fn clone(&self) -> Self {
        Self::new(self.next.load(Relaxed), &self.reader)
    }
}

#[derive(Clone)]
struct Queue<T> {
    events: VecDeque<T>,
    /// The number of the front event.
    first: u64,
    cursors: Vec<Cursor>,
    has_readers: bool,
    overflowed: bool,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        Self {
            events: VecDeque::new(),
            first: 0,
            cursors: Vec::new(),
            has_readers: false,
            overflowed: false,
        }
    }
}

impl<T> Queue<T> {
    fn end(&self) -> u64 {
        self.first + self.events.len() as u64
    }

    /// Takes in new readers, and drops what all have read.
    fn compact(&mut self, readers: &[Weak<str>]) {
        let end = self.end();
        let new = readers.iter().skip(self.cursors.len());
        self.cursors
            .extend(new.map(|reader| Cursor::new(end, reader)));
        let living = (self.cursors.iter()).filter(|cursor| cursor.reader.strong_count() > 0);
        let slowest = living.map(|cursor| cursor.next.load(Relaxed)).min();
        let read = slowest.unwrap_or(end).saturating_sub(self.first);
        self.events.drain(..read as usize);
        self.first += read;
        self.has_readers = slowest.is_some();
    }

    fn push(&mut self, event: T) {
        if self.events.len() == MAX_UNREAD_EVENTS {
            self.events.pop_front();
            self.first += 1;
            if !std::mem::replace(&mut self.overflowed, true) {
                let name = short_name(type_name::<T>());
                tracing::warn!(
                    "{MAX_UNREAD_EVENTS} `{name}` events are unread, so the oldest are being dropped"
                );
            }
        }
        self.events.push_back(event);
    }
}

/// Gated readers have a queue of their own, which stands still outside Play while the other flows.
#[derive(Component, Clone)]
#[component(internal, interior_mutable, path = "safi::Events")]
pub struct Events<T: Event>([Queue<T>; 2]);

impl<T: Event> Default for Events<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

/// Who reads each queue, and the copies for a [tap]. Systems are not rewound, so neither is this.
#[derive(Component)]
#[component(transient, path = "safi::Readers")]
pub struct Readers<T: Event>([Vec<Weak<str>>; 2], Option<Mutex<Vec<T>>>);

impl<T: Event> Default for Readers<T> {
    fn default() -> Self {
        Self(Default::default(), None)
    }
}

/// The copies for an online game's picture.
#[derive(Component)]
#[component(transient, path = "safi::ShownEvents")]
pub struct ShownEvents<T: Event>(Shown<T>);

impl<T: Event> Default for ShownEvents<T> {
    fn default() -> Self {
        Self(Shown::default())
    }
}

fn prepare<T: Event>(world: &mut World) -> &mut Readers<T> {
    world.init_singleton::<ShownEvents<T>>();
    world.init_singleton::<Pass>();
    world.init_singleton::<Events<T>>();
    if world.singleton::<Readers<T>>().is_none() {
        tap::add::<T>(world);
    }
    world.init_singleton()
}

/// A system parameter that sends events. One sent in Play reaches every reader, after a pause if
/// need be; one sent outside Play reaches only the variable and render pipelines.
pub struct EventWriter<'w, T: Event> {
    queues: &'w mut [Queue<T>; 2],
    playing: bool,
    tap: Option<&'w Mutex<Vec<T>>>,
    shown: Option<(&'w mut Shown<T>, &'w Pass)>,
}

impl<'w, T: Event> EventWriter<'w, T> {
    fn new(events: &'w mut Events<T>, readers: &[Vec<Weak<str>>; 2], playing: bool) -> Self {
        for (queue, readers) in events.0.iter_mut().zip(readers) {
            queue.compact(readers);
        }
        Self {
            queues: &mut events.0,
            playing,
            tap: None,
            shown: None,
        }
    }

    /// For code that holds the world.
    pub(crate) fn send_in(world: &'w mut World, event: T) {
        tap::hear(world, &event);
        let (playing, pass) = (RunContext::of(world).playing, Pass::of(world));
        let readers = prepare::<T>(world).0.clone();
        (world.init_singleton::<ShownEvents<T>>().0).hear(&pass, &event);
        Self::new(world.init_singleton(), &readers, playing).send(event);
    }

    /// Sends an event.
    pub fn send(&mut self, event: T) {
        if let Some(tap) = self.tap {
            tap::copy(tap, &event);
        }
        if let Some((shown, pass)) = &mut self.shown {
            shown.hear(pass, &event);
        }
        let [ungated, gated] = self.queues;
        if self.playing && gated.has_readers {
            gated.push(event.clone());
        }
        if ungated.has_readers {
            ungated.push(event);
        }
    }
}

impl<T: Event> SystemParam for EventWriter<'_, T> {
    type Source = (
        Write<Events<T>>,
        Read<Readers<T>>,
        Read<RunContext>,
        Write<ShownEvents<T>>,
        Read<Pass>,
    );
    type Setup = ();
    type Item<'w> = EventWriter<'w, T>;

    fn set_up(world: &mut World) -> Result<(), ecs::Error> {
        prepare::<T>(world);
        Ok(())
    }

    fn build<'w>(
        (events, readers, context, shown, pass): <Self::Source as Source>::Item<'w>,
        (): &'w (),
    ) -> Self::Item<'w> {
        EventWriter {
            tap: readers.1.as_ref(),
            shown: (pass.is_online && !readers.0[0].is_empty()).then_some((&mut shown.0, pass)),
            ..EventWriter::new(events, &readers.0, context.playing)
        }
    }
}

/// A system parameter that reads events, each once and in order. Those sent while the system is
/// switched off, or its condition is false, are skipped.
pub struct EventReader<'w, T: Event> {
    queue: &'w Queue<T>,
    /// Missing until the first event is sent.
    cursor: Option<&'w Cursor>,
    /// In an online game's picture, these take the place of the queue.
    shown: &'w [T],
    /// How many of those it has had.
    shown_read: &'w AtomicUsize,
}

impl<'w, T: Event> EventReader<'w, T> {
    fn new(events: &'w Events<T>, slot: &'w ReaderSlot) -> Self {
        let queue = &events.0[usize::from(slot.gated)];
        Self {
            queue,
            cursor: queue.cursors.get(slot.index),
            shown: &[],
            shown_read: &slot.shown_read,
        }
    }

    /// The events that this system has not had yet. Any that are not taken wait for its next run.
    pub fn read(&mut self) -> impl Iterator<Item = &'w T> + use<'w, T> {
        let (queue, cursor) = (self.queue, self.cursor);
        let (shown, shown_read) = (self.shown, self.shown_read);
        std::iter::from_fn(move || {
            if let Some(event) = shown.get(shown_read.load(Relaxed)) {
                shown_read.fetch_add(1, Relaxed);
                return Some(event);
            }
            let next = cursor?.next.load(Relaxed).max(queue.first);
            let event = queue.events.get((next - queue.first) as usize)?;
            cursor?.next.store(next + 1, Relaxed);
            Some(event)
        })
    }

    /// Skips all that are waiting. Returns whether there were any.
    pub fn clear(&mut self) -> bool {
        let end = self.queue.end();
        self.cursor
            .is_some_and(|cursor| cursor.next.swap(end, Relaxed) < end)
            | (self.shown_read.swap(self.shown.len(), Relaxed) < self.shown.len())
    }
}

/// A reader's place in a queue.
pub struct ReaderSlot {
    gated: bool,
    index: usize,
    shown_read: AtomicUsize,
    /// Once the system is dropped, events no longer wait for it.
    _name: Arc<str>,
}

impl<T: Event> SystemParam for EventReader<'_, T> {
    type Source = (Read<Events<T>>, Read<ShownEvents<T>>, Read<Pass>);
    type Setup = ReaderSlot;
    type Item<'w> = EventReader<'w, T>;

    fn set_up(world: &mut World) -> Result<ReaderSlot, ecs::Error> {
        let Some(pipeline) = world.init_singleton::<SetupContext>().pipeline else {
            let cause =
                "startup systems and hooks cannot read events, which would pile up for them";
            return Err(ecs::Error::Failed(cause.into()));
        };
        let (gated, mut name) = (pipeline.is_gated(), world.system_being_added().to_owned());
        let readers = &mut prepare::<T>(world).0[usize::from(gated)];
        // A system and its run condition may both read.
        while readers
            .iter()
            .any(|other| other.upgrade().as_deref() == Some(&name))
        {
            name.push('\'');
        }
        let name = Arc::from(name);
        readers.push(Arc::downgrade(&name));
        Ok(ReaderSlot {
            gated,
            index: readers.len() - 1,
            shown_read: AtomicUsize::new(0),
            _name: name,
        })
    }

    fn build<'w>(
        (events, shown, pass): <Self::Source as Source>::Item<'w>,
        slot: &'w ReaderSlot,
    ) -> Self::Item<'w> {
        let mut reader = EventReader::new(events, slot);
        if pass.is_between_steps() {
            slot.shown_read.store(0, Relaxed);
            (reader.cursor, reader.shown) = (None, shown.0.of_picture(pass));
        }
        reader
    }

    fn skip(world: &mut World, slot: &ReaderSlot) {
        if let Some(events) = world.singleton::<Events<T>>() {
            EventReader::new(events, slot).clear();
        }
    }
}

/// A run condition: whether a `T` has been sent since it was last checked.
pub fn on_event<T: Event>(mut events: EventReader<T>) -> bool {
    events.clear()
}
