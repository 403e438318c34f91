//! What the tests share.

use std::sync::{Arc, Mutex};

use proptest::test_runner::{Config, RngSeed};
use safi_core::{Engine, Frame, Key, Mode, Time};

/// What systems have seen. It is outside the world, so Stop does not wipe it.
pub(crate) struct Seen<T>(Arc<Mutex<Vec<T>>>);

impl<T> Clone for Seen<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Clone + 'static> Seen<T> {
    pub(crate) fn new() -> Self {
        Self(Arc::default())
    }

    pub(crate) fn push(&self, value: T) {
        self.0.lock().unwrap().push(value);
    }

    pub(crate) fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }

    /// A system that notes a value.
    pub(crate) fn note(&self, value: T) -> impl Fn() + use<T> {
        let seen = self.clone();
        move || seen.push(value.clone())
    }
}

pub(crate) fn playing() -> Engine {
    let mut engine = Engine::new();
    engine.set_mode(Mode::Play);
    engine
}

pub(crate) fn frame() -> Frame {
    Frame::at_fps(60)
}

pub(crate) fn run(engine: &mut Engine, frames: u32, fps: u32) {
    let frame = Frame::at_fps(fps);
    (0..frames).for_each(|_| engine.tick(&frame).unwrap());
}

/// Ticks, and returns how many steps ran.
pub(crate) fn steps_in(engine: &mut Engine, frame: &Frame) -> u64 {
    let before = engine.clock().steps();
    engine.tick(frame).unwrap();
    engine.clock().steps() - before
}

pub(crate) fn tap(engine: &mut Engine, key: Key) {
    engine.tick(&frame().with_tap(key)).unwrap();
}

pub(crate) fn time(engine: &Engine) -> Time {
    *engine.world().singleton().unwrap()
}

pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
