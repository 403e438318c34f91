//! Exact lengths of time.

use std::fmt;
use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Error, Result};

/// Divisible by a billion and by every common frame rate, so that neither needs rounding.
pub(super) const PER_SECOND: u128 = (1 << 14) * 81 * 1_953_125 * 49 * 11 * 13 * 17 * 19;
pub(super) const PER_NANOSECOND: u128 = PER_SECOND / 1_000_000_000;
const MAX_SECONDS: f64 = 1e12;

/// An exact length of time: sixty spans of 1/60 s make one second, with nothing over.
///
/// A float is read as the simple fraction that it stands for, so `1.0f32 / 120.0` is exactly
/// 1/120 s. `From` reads a negative or NaN float as zero; [`try_from_secs`](Self::try_from_secs)
/// refuses it. Arithmetic saturates.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span(pub(super) u128);

impl Span {
    /// No time.
    pub const ZERO: Self = Self(0);

    /// The period of a rate in Hz. A rate of zero gives no time.
    pub const fn per_second(rate: u32) -> Self {
        match rate {
            0 => Self::ZERO,
            _ => Self(PER_SECOND.div_ceil(rate as u128)),
        }
    }

    /// A whole number of milliseconds.
    pub const fn from_millis(milliseconds: u64) -> Self {
        Self(milliseconds as u128 * (PER_SECOND / 1000))
    }

    /// This many seconds, unless that is negative, not finite or more than 10¹².
    pub fn try_from_secs(seconds: f64) -> Result<Self> {
        Self::setting("a length of time", seconds)
    }

    pub(crate) fn setting(name: &'static str, seconds: f64) -> Result<Self> {
        if !(0.0..=MAX_SECONDS).contains(&seconds) {
            let expected = "from 0 to 1e12 seconds";
            return Err(Error::BadSetting {
                name,
                value: seconds,
                expected,
            });
        }
        Ok(Self(PER_SECOND).scaled(Fraction::meant_by(seconds)))
    }

    /// In seconds.
    pub fn as_secs_f64(self) -> f64 {
        self.0 as f64 / PER_SECOND as f64
    }

    /// In seconds.
    pub fn as_secs_f32(self) -> f32 {
        self.as_secs_f64() as f32
    }

    /// Whether it is no time at all.
    pub fn is_zero(self) -> bool {
        self.0 == 0
    }

    /// Rounds up, so that parts never add up to less than their whole.
    pub(super) fn scaled(self, by: Fraction) -> Self {
        if by.above == by.below {
            return self;
        }
        let (above, below) = (u128::from(by.above), u128::from(by.below));
        let whole = (self.0 / below).saturating_mul(above);
        Self(whole.saturating_add((self.0 % below * above).div_ceil(below)))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Fraction {
    above: u64,
    below: u64,
}

impl Fraction {
    pub(super) const ONE: Self = Self { above: 1, below: 1 };

    /// The first convergent of `value` that rounds to it, in `f32` if it can have come from one.
    /// `value` must be from 0 to `MAX_SECONDS`.
    pub(super) fn meant_by(value: f64) -> Self {
        let from_f32 = value < 16.0 && f64::from(value as f32) == value;
        let (mut older, mut newer, mut rest) = ((0.0, 1.0), (1.0, 0.0), value);
        loop {
            let whole = rest.floor();
            (older, newer) = (
                newer,
                (whole * newer.0 + older.0, whole * newer.1 + older.1),
            );
            if !(newer.0 < 1e15 && newer.1 < 1e15) {
                break;
            }
            let guess = newer.0 / newer.1;
            if guess == value || (from_f32 && guess as f32 == value as f32) {
                return Self {
                    above: newer.0 as u64,
                    below: newer.1 as u64,
                };
            }
            rest = (rest - whole).recip();
        }
        let below = 1 << (62 - (value as u64).max(1).ilog2());
        Self {
            above: (value * below as f64) as u64,
            below,
        }
    }
}

impl From<f64> for Span {
    fn from(seconds: f64) -> Self {
        Self::try_from_secs(seconds.clamp(0.0, MAX_SECONDS)).unwrap_or_default()
    }
}

impl From<f32> for Span {
    fn from(seconds: f32) -> Self {
        f64::from(seconds).into()
    }
}

/// A `Duration` cannot hold 1/60 s, so one within rounding of a rate up to 1 kHz means that rate.
impl From<Duration> for Span {
    fn from(duration: Duration) -> Self {
        let exact = duration.as_nanos().saturating_mul(PER_NANOSECOND);
        let rate = duration.as_secs_f64().recip().round();
        let period = Self::per_second(rate.clamp(1.0, 1000.0) as u32);
        // One nanosecond for the `Duration`, and the rest for an `f32` before it.
        match period.0.abs_diff(exact) <= PER_NANOSECOND + (exact >> 24) {
            true => period,
            false => Self(exact),
        }
    }
}

impl From<Span> for Duration {
    fn from(span: Span) -> Self {
        let nanoseconds = (span.0 % PER_SECOND + PER_NANOSECOND / 2) / PER_NANOSECOND;
        let seconds = u64::try_from(span.0 / PER_SECOND).unwrap_or(u64::MAX);
        Self::from_secs(seconds).saturating_add(Self::from_nanos(nanoseconds as u64))
    }
}

impl Add for Span {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Span {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<u64> for Span {
    type Output = Self;

    fn mul(self, times: u64) -> Self {
        Self(self.0.saturating_mul(times.into()))
    }
}

impl AddAssign for Span {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Span {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_secs_f64().fmt(f)?;
        f.write_str(" s")
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Seconds in text formats, and the exact count in binary ones.
impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return ((self.0 >> 64) as u64, self.0 as u64).serialize(serializer);
        }
        // Dividing small integers gives the nearest float, which is read back as this very fraction.
        let (mut common, mut rest) = (PER_SECOND, self.0);
        while rest != 0 {
            (common, rest) = (rest, common % rest);
        }
        serializer.serialize_f64((self.0 / common) as f64 / (PER_SECOND / common) as f64)
    }
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() && !safi_ecs::save::is_loading() {
            return Self::try_from_secs(f64::deserialize(deserializer)?).map_err(de::Error::custom);
        }
        let (high, low) = <(u64, u64)>::deserialize(deserializer)?;
        Ok(Self(u128::from(high) << 64 | u128::from(low)))
    }
}
