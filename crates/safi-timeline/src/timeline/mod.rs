//! The timeline: what stands between a source of frames and the engine, so that time can be
//! rewound, recorded, replayed and checked.

mod anchors;
mod assets;
mod audit;
mod devices;
mod error;
mod futures;
mod history;
pub mod inquiry;
mod intent;
mod keyframes;
pub mod live;
mod log;
mod motion;
mod observer;
mod recent;
mod replica;
pub mod rollback;
mod seek;
mod tick;
mod twin;

use safi_core::Clock;
use safi_core::ecs::World;

use crate::recording::{Recorder, Replay};
use assets::AssetVersions;
use audit::Auditor;
pub use audit::InexactSeek;
use devices::Devices;
pub use error::TimelineError;
use history::{Cursor, History};
use observer::Observer;
pub use seek::Seek;
pub use twin::Nondeterminism;
use twin::Twin;

/// The end of a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
struct Moment {
    frame: u64,
    steps: u64,
}

impl Moment {
    const STEP_WORK: u64 = 8;

    /// An estimate of the cost of running up to here. A frame without a step counts for little.
    fn work(self) -> u64 {
        self.frame + self.steps * (Self::STEP_WORK - 1)
    }
}

fn steps_of(world: &World) -> u64 {
    world.singleton().map_or(0, Clock::steps_played)
}

/// Runs an engine's frames, and keeps them so that any moment of a run can be had back.
///
/// A new one only passes frames on. Switch on history, a recording, a replay or the determinism
/// check, in any combination, and call [`tick`](Self::tick) in place of `Engine::tick`.
///
/// ```
/// use safi_core::{Edit, Engine, Frame, Mode};
/// use safi_timeline::{Seek, Timeline};
///
/// let (mut engine, mut timeline) = (Engine::new(), Timeline::new());
/// timeline.keep_history(Some(Timeline::DEFAULT_BUDGET))?;
/// timeline.tick(&mut engine, Frame::at_fps(60).with_edit(Edit::SetMode(Mode::Play)))?;
/// for _ in 1..300 {
///     timeline.tick(&mut engine, Frame::at_fps(60))?;
/// }
/// timeline.seek(&mut engine, Seek::Step(180))?; // two seconds ago
/// assert_eq!(engine.clock().steps(), 180);
/// timeline.branch()?;
/// timeline.tick(&mut engine, Frame::at_fps(60))?;
/// assert_eq!(timeline.step_range(), Some(1..=181));
/// # Ok::<(), safi_timeline::TimelineError>(())
/// ```
#[derive(Default)]
pub struct Timeline {
    budget: Option<usize>,
    /// Of the current run.
    history: Option<History>,
    /// Whether this run has none, because its first keyframe could not be taken.
    lacks_history: bool,
    auditor: Auditor,
    cursor: Cursor,
    /// Whether live frames are kept from the engine.
    still: bool,
    seeking: Option<seek::PendingSeek>,
    branches: u32,
    /// As the live frames describe them, even if those frames have not reached the engine.
    real_devices: Devices,
    /// The engine's frame count when the timeline last left it.
    engine_frames: u64,
    recorder: Option<Recorder>,
    replay: Option<Replay>,
    /// The seconds by which the replay lags behind the wall clock.
    replay_lag: f64,
    recent: Option<recent::Recent>,
    ran_live: bool,
    twin: Option<Twin>,
    sync_test: Option<rollback::SyncTest>,
    observer: Observer,
    asset_versions: AssetVersions,
    inquiries: inquiry::Inquiries,
    mirror: Option<live::Mirror>,
}

impl Timeline {
    /// The memory that the editor gives to history: 256 MiB.
    pub const DEFAULT_BUDGET: usize = 256 << 20;

    /// A timeline with everything switched off.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps the history of each run in about `budget` bytes, or with `None` keeps none. The
    /// history so far is forgotten. However small the budget, the run's first keyframe is kept, and
    /// the present while the past is shown.
    pub fn keep_history(&mut self, budget: Option<usize>) -> Result<(), TimelineError> {
        self.branch()?;
        (self.budget, self.history) = (budget, None);
        self.inquiries.forget_run();
        Ok(())
    }

    /// Writes every frame to `recorder`, starting with the engine's first.
    pub fn record(&mut self, recorder: Recorder) -> Result<(), TimelineError> {
        self.require_first_frame(recorder.path())?;
        self.recorder = Some(recorder);
        Ok(())
    }

    /// The recording under way, to tell it about assets.
    pub fn recorder_mut(&mut self) -> Option<&mut Recorder> {
        self.recorder.as_mut()
    }

    /// Ends the recording under way, if there is one.
    pub fn finish_recording(&mut self) -> Result<(), TimelineError> {
        Ok(self.recorder.take().map_or(Ok(()), Recorder::finish)?)
    }

    /// Takes frames from `replay` in place of the live ones, starting with the engine's first, and
    /// verifies each. A difference is an error, unless the replay resumes or has another
    /// [`SIMULATION_VERSION`](crate::SIMULATION_VERSION): then it is one warning.
    pub fn replay(&mut self, replay: Replay) -> Result<(), TimelineError> {
        self.require_first_frame(replay.path())?;
        self.replay = Some(replay).filter(|replay| !(replay.is_over() && replay.resumes()));
        Ok(())
    }

    fn require_first_frame(&self, path: &std::path::Path) -> Result<(), crate::RecordingError> {
        match self.cursor.at.frame {
            0 => Ok(()),
            _ => Err(crate::RecordingError::already_running(path)),
        }
    }

    /// How many frames of the replay have been played, and how many it has. `None` once the run is
    /// live.
    pub fn replay_progress(&self) -> Option<(u64, u64)> {
        Some((self.cursor.at.frame, self.replay.as_ref()?.frames()))
    }

    /// Whether the next tick's frame will reach the engine: the timeline neither replays nor looks
    /// back. Sources of edits that need no user, such as finished loads, should wait until it does.
    pub fn is_live(&self) -> bool {
        !self.still && self.replay.is_none()
    }

    /// Whether the last tick ran the frame that it was given.
    pub fn ran_live(&self) -> bool {
        self.ran_live
    }

    /// Whether a replay that does not resume has reached its end, or a difference that is an error.
    /// Ticks then do nothing.
    pub fn replay_is_over(&self) -> bool {
        self.replay.as_ref().is_some_and(Replay::is_over) && !self.is_looking_back()
    }

    /// Whether the replay under way has differed from its recording. Later frames are not verified.
    pub fn replay_has_differed(&self) -> bool {
        self.replay.as_ref().is_some_and(Replay::has_differed)
    }

    /// Runs every frame on a restored copy too, and fails the first tick in which the two differ.
    pub fn check_determinism(&mut self, on: bool) {
        self.twin = on.then(Twin::default);
    }
}
