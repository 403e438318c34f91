//! A client's clock, in steps. It keeps far enough ahead of the host for input to arrive in time,
//! and gets there by running a little fast or slow.

use std::time::Duration;

/// How much of each new measurement counts.
const BLEND: f64 = 0.05;
/// The steps that input spends waiting for its datagram, and for the host's frame.
const SENDING: f64 = 2.0;
/// The steps by which a spectator stays behind, so that one lost datagram does not stop it.
const WATCHING: f64 = 5.0;
/// The most steps by which presses that came late raise the lead.
const MOST_CAUTION: f64 = 4.0;
/// The most by which the pace changes for a small error. Nobody sees that much.
const GENTLE: f64 = 0.04;
/// An error of more steps than this is worked off faster, and one of `FAR` is jumped.
const SMALL: f64 = 8.0;
const FAR: f64 = 30.0;

#[derive(Default)]
pub(super) struct StepClock {
    /// Its whole part is the step to show.
    pub(super) position: f64,
    /// In seconds: the smoothed round trip, and its mean deviation.
    round_trip: Option<(f64, f64)>,
    /// The host's step as its datagrams arrive, less this machine's time in steps.
    host_offset: Option<f64>,
    caution: f64,
    /// Only the newest datagram of a frame counts, since the others have been waiting.
    sample: Option<(u32, Duration)>,
}

impl StepClock {
    pub(super) fn hear(&mut self, newest: u32, round_trip: Duration) {
        self.sample = Some((newest, round_trip));
    }

    pub(super) fn round_trip(&self) -> Duration {
        Duration::from_secs_f64(self.round_trip.map_or(0.0, |(mean, _)| mean))
    }

    /// A press has reached the host after its step.
    pub(super) fn note_late_press(&mut self) {
        self.caution = (self.caution + 0.5).min(MOST_CAUTION);
    }

    /// `step` is a step's length in seconds. A spectator has no `input_delay`.
    pub(super) fn advance(
        &mut self,
        now: Duration,
        dt: Duration,
        step: f64,
        input_delay: Option<u32>,
    ) {
        let (now, passed) = (now.as_secs_f64() / step, dt.as_secs_f64() / step);
        let is_first = self.host_offset.is_none();
        if let Some((newest, round_trip)) = self.sample.take() {
            self.measure(f64::from(newest) - now, round_trip.as_secs_f64());
        }
        let (Some(offset), Some((round_trip, deviation))) = (self.host_offset, self.round_trip)
        else {
            return;
        };
        self.caution = (self.caution - 0.02 * dt.as_secs_f64()).max(0.0);
        let jitter = (2.0 * deviation / step).min(SMALL);
        let lead = match input_delay {
            Some(delay) => round_trip / step + SENDING + jitter + self.caution - f64::from(delay),
            None => -WATCHING - jitter,
        };
        let error = now + offset + lead - (self.position + passed);
        let haste = (0.02 * error.abs()).min(GENTLE) + 0.05 * (error.abs() - SMALL).max(0.0);
        self.position += match is_first || error > FAR {
            true => (passed + error).max(0.0),
            false => passed + (passed * haste.min(1.0)).min(error.abs()).copysign(error),
        };
    }

    fn measure(&mut self, offset: f64, round_trip: f64) {
        self.host_offset = Some(match self.host_offset {
            Some(old) if (offset - old).abs() < FAR => old + (offset - old) * BLEND,
            _ => offset,
        });
        self.round_trip = Some(match self.round_trip {
            // The first measurements include the time spent loading.
            Some((mean, deviation)) if round_trip > mean / 2.0 => (
                mean + (round_trip - mean) * BLEND,
                deviation + ((round_trip - mean).abs() - deviation) * BLEND,
            ),
            Some((mean, deviation)) => ((mean + round_trip) / 2.0, deviation),
            None => (round_trip, 0.0),
        });
    }
}
