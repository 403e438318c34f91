//! Random numbers that rewind and replay.

use std::ops::{Bound, Range, RangeBounds};

use glam::Vec3;
use safi_ecs::Component;
use serde::{Deserialize, Serialize};

/// A seeded generator. The world has one as a singleton, with seed 0; parallel code can give each
/// entity a [`fork`](Self::fork) as a component. It is not fit for secrets.
///
/// It is SplitMix64, and a seed's numbers are the same in every release, so that seeded levels and
/// recordings last. No dependency promises that.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[component(path = "safi_core::rng::Rng")]
pub struct Rng {
    state: u64,
}

impl Rng {
    /// The same seed always gives the same numbers.
    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// Evenly from 0 to below `count`, to within `count` parts in 2⁶⁴.
    #[inline]
    fn below(&mut self, count: u64) -> u64 {
        ((u128::from(self.u64()) * u128::from(count)) >> 64) as u64
    }

    /// A new generator, seeded from this one.
    pub fn fork(&mut self) -> Self {
        Self::new(self.u64())
    }

    /// Any `u64`.
    #[inline]
    pub fn u64(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A whole number in a range. Panics if the range is empty.
    #[inline]
    pub fn int(&mut self, range: impl RangeBounds<i32>) -> i32 {
        let first = match range.start_bound() {
            Bound::Included(&first) => i64::from(first),
            Bound::Excluded(&before) => i64::from(before) + 1,
            Bound::Unbounded => i32::MIN.into(),
        };
        let last = match range.end_bound() {
            Bound::Included(&last) => i64::from(last),
            Bound::Excluded(&after) => i64::from(after) - 1,
            Bound::Unbounded => i32::MAX.into(),
        };
        assert!(first <= last, "the range {first}..={last} is empty");
        (first + self.below((last - first + 1) as u64) as i64) as i32
    }

    /// From 0, and below 1.
    #[inline]
    pub fn f32(&mut self) -> f32 {
        (self.u64() >> 40) as f32 / (1 << 24) as f32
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
            safi_math::sin_cos(self.f32() * std::f32::consts::TAU),
        );
        let radius = (1.0 - y * y).sqrt();
        Vec3::new(radius * cos, y, radius * sin)
    }

    /// One of the items, unless there are none.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len() as u64) as usize)
    }

    /// Puts the items in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }
}
