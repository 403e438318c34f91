//! Running frames of the past on a copy of the simulation, a little in each tick.

use std::time::Duration;

use safi_core::{Engine, Frame, Rumble, Snapshot};
use safi_host::time::Instant;

use super::assets::AssetVersions;
use super::history::{History, presenting_if};
use super::log::Entry;
use super::{Moment, TimelineError, steps_of};

/// How much work one tick may do.
pub(super) enum Budget {
    Until(Instant),
    Frames(u64),
}

impl Budget {
    /// On a real clock, a share of the frame, so that a slow window still gets its answers.
    pub(super) fn of(live: &Frame, is_playing: bool) -> Self {
        if !live.measured {
            return Self::Frames(120);
        }
        let (share, least) = if is_playing {
            (0.25, 0.003)
        } else {
            (0.5, 0.010)
        };
        let seconds = (live.dt.as_secs_f64() * share).clamp(least, 0.1);
        Self::Until(Instant::now() + Duration::from_secs_f64(seconds))
    }

    /// Counts a frame, and says whether there is time for another.
    pub(super) fn spend(&mut self) -> bool {
        match self {
            Self::Until(deadline) => Instant::now() < *deadline,
            Self::Frames(left) => {
                *left = left.saturating_sub(1);
                *left > 0
            }
        }
    }
}

/// Lends the engine to `work`, unseen and unheard, and then goes on with the game's own values.
pub(super) fn on_copy<R>(
    engine: &mut Engine,
    shown: Moment,
    work: impl FnOnce(&mut Engine) -> Result<R, TimelineError>,
) -> Result<R, TimelineError> {
    // What these frames log was logged when they first ran.
    let quiet = tracing::subscriber::NoSubscriber::default();
    let unseen = |engine: &mut Engine| presenting_if(false, engine, work);
    let outcome = tracing::subscriber::with_default(quiet, || engine.rehearse(unseen));
    engine.take_refused_edits();
    engine.world_mut().set_singleton(Rumble::default());
    AssetVersions::past(engine, shown.frame);
    outcome?
}

/// A copy's place in the run.
pub(super) struct Replica {
    pub(super) at: Moment,
    /// Its state, while the engine is in other use.
    parked: Option<Snapshot>,
}

impl Replica {
    /// Starts at the last stored moment up to `frame`.
    pub(super) fn start(
        history: &History,
        engine: &mut Engine,
        frame: u64,
    ) -> Result<Self, TimelineError> {
        let at = history.restore_up_to(engine, frame)?.at;
        Ok(Self { at, parked: None })
    }

    /// Call it before anything else uses the engine.
    pub(super) fn park(&mut self, engine: &Engine) -> Result<(), TimelineError> {
        self.parked = Some(engine.try_snapshot()?);
        Ok(())
    }

    pub(super) fn resume(&mut self, engine: &mut Engine) -> Result<(), TimelineError> {
        Ok(self
            .parked
            .take()
            .map_or(Ok(()), |parked| engine.restore(&parked))?)
    }

    /// The logged frame that comes next.
    pub(super) fn next(&self, history: &mut History) -> Result<Entry, TimelineError> {
        Ok(history.log.entry_after(self.at.frame)?.clone())
    }

    /// Has `tick` run one frame, with the files and the assets that it had.
    pub(super) fn advance(
        &mut self,
        history: &mut History,
        engine: &mut Engine,
        tick: impl FnOnce(&mut Engine),
    ) {
        let frame = self.at.frame + 1;
        AssetVersions::past(engine, frame);
        match frame <= history.last().frame {
            true => history.journal.during(frame, || tick(engine)),
            false => tick(engine),
        }
        let steps = steps_of(engine.world());
        self.at = Moment { frame, steps };
    }
}
