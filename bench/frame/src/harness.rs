//! Timing Safi and its peers in turn, so that a noisy machine slows them alike.

use std::time::Instant;

use serde::{Deserialize, Serialize};

const WARM_UP_ROUNDS: usize = 2;

/// One row of the results.
pub struct Case {
    pub name: &'static str,
    /// The highest ratio that is good enough.
    pub target: f64,
    /// Whether to try the peer with one thread as well as with all.
    pub against_bevy: bool,
    /// Measures, and panics unless both sides got the same result.
    pub run: fn() -> Figures,
}

impl Case {
    /// A case against a baseline of its own.
    pub const fn new(name: &'static str, target: f64, run: fn() -> Figures) -> Self {
        Self {
            name,
            target,
            against_bevy: false,
            run,
        }
    }

    /// A case against Bevy.
    pub const fn against_bevy(name: &'static str, target: f64, run: fn() -> Figures) -> Self {
        Self {
            name,
            target,
            against_bevy: true,
            run,
        }
    }
}

/// Seconds for one piece of work.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Figures {
    pub safi: f64,
    pub peer: f64,
}

impl Figures {
    pub fn ratio(self) -> f64 {
        self.safi / self.peer
    }
}

/// The mean seconds of `repeats` calls.
pub fn timed(repeats: u32, mut work: impl FnMut()) -> f64 {
    let start = Instant::now();
    (0..repeats).for_each(|_| work());
    start.elapsed().as_secs_f64() / f64::from(repeats)
}

/// The medians of interleaved samples. Each closure returns one sample, in seconds.
pub fn compare(rounds: usize, safi: impl FnMut() -> f64, mut peer: impl FnMut() -> f64) -> Figures {
    compare_with_best(rounds, safi, &mut [()], |()| peer())
}

/// The same against the fastest of several set-ups of the peer.
pub fn compare_with_best<P>(
    rounds: usize,
    mut safi: impl FnMut() -> f64,
    peers: &mut [P],
    mut sample: impl FnMut(&mut P) -> f64,
) -> Figures {
    let (mut ours, mut theirs) = (Vec::new(), vec![Vec::new(); peers.len()]);
    for _ in 0..WARM_UP_ROUNDS + rounds {
        ours.push(safi());
        peers
            .iter_mut()
            .zip(&mut theirs)
            .for_each(|(peer, samples)| samples.push(sample(peer)));
    }
    Figures {
        safi: median(ours),
        peer: theirs.into_iter().map(median).fold(f64::INFINITY, f64::min),
    }
}

fn median(mut samples: Vec<f64>) -> f64 {
    let samples = &mut samples[WARM_UP_ROUNDS..];
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
