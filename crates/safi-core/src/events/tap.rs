//! Hearing every event that is sent, without being a reader, so that the simulation cannot tell.

use std::any::{Any, type_name};
use std::sync::{Mutex, PoisonError};

use safi_ecs::{Component, World, short_name};

use super::{Event, Readers};

/// Says what an event is about, or gives `None` to leave it out.
type Describe<T> = fn(&T, &World) -> Option<String>;
/// Gets the name of an event's type, and its description if the type has one.
pub type Listener<'a> = dyn FnMut(&str, Option<String>) + 'a;

#[derive(Clone, Copy)]
struct Kind {
    switch: fn(&mut World, bool),
    drain: fn(&World, &mut Listener),
}

#[derive(Component, Default)]
#[component(transient, path = "safi::EventKinds")]
struct Kinds {
    all: Vec<Kind>,
    is_on: bool,
    describers: Vec<Box<dyn Any + Send + Sync>>,
}

/// Call it for each type once, in place of making its readers' list.
pub(super) fn add<T: Event>(world: &mut World) {
    let switch = |world: &mut World, on: bool| {
        world.init_singleton::<Readers<T>>().1 = on.then(Mutex::default)
    };
    let kinds = world.init_singleton::<Kinds>();
    let (drain, is_on) = (drain_one::<T>, kinds.is_on);
    kinds.all.push(Kind { switch, drain });
    switch(world, is_on);
}

#[cold]
pub(super) fn copy<T: Event>(tap: &Mutex<Vec<T>>, event: &T) {
    (tap.lock().unwrap_or_else(PoisonError::into_inner)).push(event.clone());
}

/// For an event that is sent without a system's writer.
pub(super) fn hear<T: Event>(world: &mut World, event: &T) {
    super::prepare::<T>(world)
        .1
        .as_ref()
        .inspect(|tap| copy(tap, event));
}

fn drain_one<T: Event>(world: &World, listener: &mut Listener) {
    let Some(tap) = world
        .singleton::<Readers<T>>()
        .and_then(|own| own.1.as_ref())
    else {
        return;
    };
    let sent = std::mem::take(&mut *tap.lock().unwrap_or_else(PoisonError::into_inner));
    let mut describers = world
        .singleton::<Kinds>()
        .into_iter()
        .flat_map(|own| &own.describers);
    let describe = describers.find_map(|own| own.downcast_ref::<Describe<T>>());
    for event in &sent {
        match describe.map(|describe| describe(event, world)) {
            Some(None) => {}
            text => listener(&short_name(type_name::<T>()), text.flatten()),
        }
    }
}

/// Sets how events of this type are described.
pub fn describe<T: Event>(world: &mut World, describe: Describe<T>) {
    world
        .init_singleton::<Kinds>()
        .describers
        .push(Box::new(describe));
}

/// Starts or stops keeping copies of events.
pub fn switch(world: &mut World, on: bool) {
    let kinds = world.init_singleton::<Kinds>();
    kinds.is_on = on;
    for kind in kinds.all.clone() {
        (kind.switch)(world, on);
    }
}

/// Tells of those that have been sent since the last call.
pub fn drain(world: &World, listener: &mut Listener) {
    for kind in world.singleton::<Kinds>().iter().flat_map(|own| &own.all) {
        (kind.drain)(world, listener);
    }
}
