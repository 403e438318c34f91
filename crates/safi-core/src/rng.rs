//! Random numbers that rewind and replay.

use std::ops::{Range, RangeBounds};

use glam::Vec3;
use safi_ecs::Component;
use serde::{Deserialize, Serialize};

/// A seeded generator. The world has one as a singleton, with seed 0; parallel code can give each
/// entity a [`fork`](Self::fork) as a component. It is not fit for secrets.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rng {
    state: u64,
}

impl Rng {
    /// The same seed always gives the same numbers.
    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    #[inline]
    fn draw<R>(&mut self, draw: impl FnOnce(&mut fastrand::Rng) -> R) -> R {
        let mut generator = fastrand::Rng::with_seed(self.state);
        let drawn = draw(&mut generator);
        self.state = generator.get_seed();
        drawn
    }

    /// A new generator, seeded from this one.
    pub fn fork(&mut self) -> Self {
        Self::new(self.u64())
    }

    /// Any `u64`.
    #[inline]
    pub fn u64(&mut self) -> u64 {
        self.draw(|generator| generator.u64(..))
    }

    /// A whole number in a range. Panics if the range is empty.
    #[inline]
    pub fn int(&mut self, range: impl RangeBounds<i32>) -> i32 {
        self.draw(|generator| generator.i32(range))
    }

    /// From 0, and below 1.
    #[inline]
    pub fn f32(&mut self) -> f32 {
        self.draw(fastrand::Rng::f32)
    }

    /// A float between a range's ends.
    #[inline]
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.f32()
    }

    /// True with this probability.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.f32() < probability
    }

    /// A unit vector, equally likely to point anywhere.
    pub fn direction(&mut self) -> Vec3 {
        let (y, (sin, cos)) = (
            self.range(-1.0..1.0),
            (self.f32() * std::f32::consts::TAU).sin_cos(),
        );
        let radius = (1.0 - y * y).sqrt();
        Vec3::new(radius * cos, y, radius * sin)
    }

    /// One of the items, unless there are none.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        self.draw(|generator| generator.choice(items))
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        self.draw(|generator| generator.shuffle(items));
    }
}
