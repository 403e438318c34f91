//! The last stretch of a run, kept so that it can be written as a recording that starts from a save.

use std::collections::VecDeque;
use std::path::Path;

use safi_core::save::GameCapture;
use safi_core::{Engine, Frame, Span};

use super::{Timeline, TimelineError};
use crate::recording::{Check, Recorder, RecordingStart};

/// What is kept is made of this many stretches, and the one under way.
const STRETCHES: u32 = 6;
/// However short its frames, a stretch ends after this many.
const MAX_FRAMES: usize = 10_000;

struct Stretch {
    /// `None` at the start of the program, and if a replay cannot start here.
    start: Option<GameCapture>,
    /// How many frames came before it.
    after: u64,
    /// The clock's `steps_played` at its start.
    steps_before: u64,
    length: Span,
    frames: Vec<(Frame, Vec<Check>)>,
}

impl Stretch {
    /// Whether gameplay has just gone back to a moment that a save from its start would lack.
    fn is_crossed(&self, engine: &Engine) -> bool {
        engine
            .rewound_to()
            .is_some_and(|to| to <= self.steps_before)
    }
}

pub(super) struct Recent {
    stretch_length: Span,
    stretches: VecDeque<Stretch>,
}

impl Recent {
    /// Call it before the frame runs, so that one which panics is there.
    pub(super) fn add_frame(&mut self, engine: &Engine, after: u64, frame: &Frame) {
        for stretch in &mut self.stretches {
            if stretch.is_crossed(engine) {
                stretch.start = None;
            }
        }
        let is_full =
            |last: &Stretch| last.length >= self.stretch_length || last.frames.len() == MAX_FRAMES;
        if self.stretches.back().is_none_or(is_full) {
            self.stretches.push_back(Stretch {
                // A `Clone` that panics is reported by Play, which needs a snapshot too.
                start: (after > 0).then(|| engine.capture_game().ok()).flatten(),
                after,
                steps_before: engine.clock().steps_played(),
                length: Span::ZERO,
                frames: Vec::new(),
            });
            if self.stretches.len() > STRETCHES as usize + 1 {
                self.stretches.pop_front();
            }
        }
        if let Some(last) = self.stretches.back_mut() {
            last.length += frame.dt;
            last.frames.push((frame.clone(), Vec::new()));
        }
    }

    pub(super) fn add_checks(&mut self, checks: Vec<Check>) {
        if let Some(last) = self
            .stretches
            .back_mut()
            .and_then(|last| last.frames.last_mut())
        {
            last.1 = checks;
        }
    }

    /// Forgets all but the first `frames` frames of the program.
    pub(super) fn cut(&mut self, frames: u64) {
        self.stretches.retain(|stretch| stretch.after < frames);
        if let Some(last) = self.stretches.back_mut() {
            last.frames.truncate((frames - last.after) as usize);
            last.length = (last.frames.iter()).fold(Span::ZERO, |sum, (frame, _)| sum + frame.dt);
        }
    }

    pub(super) fn forget(&mut self) {
        self.stretches.clear();
    }
}

impl Timeline {
    /// Keeps at least this much of the latest frames, and at most a sixth more, for
    /// [`write_recent`](Self::write_recent). It costs a checksum in each step, as recording does.
    pub fn keep_recent(&mut self, length: Option<Span>) {
        self.recent = length.map(|length| Recent {
            stretch_length: (length.as_secs_f64() / f64::from(STRETCHES)).into(),
            stretches: VecDeque::new(),
        });
    }

    /// Writes what [`keep_recent`](Self::keep_recent) has kept as a recording. `start` is how the
    /// program began; unless the frames reach back that far, a save is added to it.
    ///
    /// It fails if the game cannot be saved. It also works after a panic in a tick.
    pub fn write_recent(
        &self,
        engine: &Engine,
        path: &Path,
        start: &RecordingStart,
    ) -> Result<(), TimelineError> {
        let stretches = self.recent.iter().flat_map(|recent| &recent.stretches);
        let (mut stretches, mut start) = (stretches.peekable(), start.clone());
        // A moment that cannot be saved only makes the recording shorter.
        let mut cause = TimelineError::NoHistory;
        loop {
            let Some(first) = stretches.peek() else {
                return Err(cause);
            };
            let name = path.display().to_string();
            let game = first.start.as_ref().filter(|_| !first.is_crossed(engine));
            match game.map(|game| game.to_saved(&name)) {
                Some(Ok(save)) => {
                    start.save = Some(save);
                    break;
                }
                None if first.after == 0 => break,
                Some(Err(error)) => cause = error.into(),
                None => {}
            }
            stretches.next();
        }
        let mut recorder = Recorder::create(path, &start)?;
        recorder.note_loaded_files(engine.world());
        for (frame, checks) in stretches.flat_map(|one| &one.frames) {
            recorder.write_frame(frame)?;
            recorder.add_checks(checks);
        }
        Ok(recorder.finish()?)
    }
}
