//! Sending a run's frames and checkpoints as it goes.

use std::collections::HashSet;
use std::io;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, PoisonError};

use safi_core::reload::{Capture, StartValues};
use safi_core::{Engine, Frame};
use safi_host::time::Instant;

use super::archive::{MAX_FRAMES, News, Note, Parting, RecentMoves, Stored};
use crate::timeline::devices::Devices;
use crate::timeline::inquiry::Subject;
use crate::timeline::motion::{Moves, Tracker};
use crate::timeline::{Moment, Seek, Timeline, TimelineError};

/// The work between checkpoints: 60 steps.
const SPACING: u64 = 60 * Moment::STEP_WORK;
/// The wait after a checkpoint is at least this many times as long as encoding it took.
const WAIT_FACTOR: u32 = 10;

/// Gets the notes, in order, on a thread of its own.
pub type Sink = Box<dyn FnMut(Note) + Send>;

type Job = Box<dyn FnOnce(&mut Encoder) + Send>;

/// The other thread's side.
struct Encoder {
    sink: Sink,
    build: usize,
    rests_until: Arc<Mutex<Option<Instant>>>,
    warned: HashSet<String>,
    /// Why the last checkpoint could not be encoded.
    failure: Option<safi_core::Error>,
}

impl Encoder {
    fn send(&mut self, news: News) {
        (self.sink)(Note(news));
    }

    fn encode(&mut self, at: Moment, capture: &Capture) -> Option<Stored> {
        let started = Instant::now();
        let encoded = capture.encode();
        *self
            .rests_until
            .lock()
            .unwrap_or_else(PoisonError::into_inner) =
            Some(started + started.elapsed() * WAIT_FACTOR);
        let warnings = match &encoded {
            Ok(checkpoint) => checkpoint
                .lost
                .iter()
                .map(|what| format!("a reload will reset {what}"))
                .collect(),
            Err(error) => vec![format!("a reload cannot carry this game over: {error}")],
        };
        for warning in warnings
            .into_iter()
            .filter(|text| self.warned.insert(text.clone()))
        {
            tracing::warn!("{warning}");
        }
        self.failure = None;
        let checkpoint = Arc::new(encoded.map_err(|error| self.failure = Some(error)).ok()?);
        Some(Stored {
            at,
            build: self.build,
            checkpoint,
        })
    }
}

pub(in crate::timeline) struct Mirror {
    jobs: Sender<Job>,
    /// `None` while a checkpoint is being encoded.
    rests_until: Arc<Mutex<Option<Instant>>>,
    /// The archive's first moment and its latest checkpoint, unless it must start afresh.
    pub(super) span: Option<(Moment, Moment)>,
    /// Whether the archive has the start of this run.
    pub(super) has_run_start: bool,
    pub(super) moves: RecentMoves,
    pub(super) tracker: Option<Tracker>,
    /// The moment before a system failed, until the game goes on or is edited.
    pub(in crate::timeline) before_fault: Option<Moment>,
    names: usize,
    watches: Vec<Subject>,
}

impl Mirror {
    /// `build` is the number of builds that the archive has seen.
    pub(super) fn new(
        sink: Sink,
        build: usize,
        start: Option<Arc<StartValues>>,
    ) -> io::Result<Self> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let rests_until = Arc::new(Mutex::new(Some(Instant::now())));
        let mut encoder = Encoder {
            sink,
            build,
            rests_until: rests_until.clone(),
            warned: HashSet::new(),
            failure: None,
        };
        let thread = std::thread::Builder::new().name("safi-mirror".into());
        thread.spawn(move || queue.into_iter().for_each(|job| job(&mut encoder)))?;
        let mirror = Self {
            jobs,
            rests_until,
            span: None,
            has_run_start: false,
            moves: RecentMoves::default(),
            tracker: None,
            before_fault: None,
            names: 0,
            watches: Vec::new(),
        };
        mirror.send(News::Build(start));
        Ok(mirror)
    }

    fn queue(&self, job: impl FnOnce(&mut Encoder) + Send + 'static) {
        // The thread ends only if a `Serialize` has panicked outside its guard.
        let _ = self.jobs.send(Box::new(job));
    }

    fn send(&self, news: News) {
        self.queue(|encoder| encoder.send(news));
    }

    pub(in crate::timeline) fn start_afresh(&mut self) {
        (self.span, self.has_run_start, self.moves) = (None, false, RecentMoves::default());
    }

    pub(in crate::timeline) fn cut(&mut self, last: Moment) {
        self.moves.cut(last.frame);
        self.send(News::Cut(last.frame));
        // The archive keeps less than history, so this may be before its start.
        let is_kept = |span: &(Moment, Moment)| {
            last.frame >= span.0.frame && last.frame + MAX_FRAMES as u64 / 2 > span.1.frame
        };
        self.span = self.span.filter(is_kept).map(|(first, _)| (first, first));
    }

    /// Takes the turn to encode, if the encoder has rested.
    fn may_encode(&self) -> bool {
        let mut rest = self
            .rests_until
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        rest.take_if(|until| Instant::now() >= *until).is_some()
    }

    /// Sends the engine's state as the archive's first moment.
    pub(super) fn send_afresh(&mut self, engine: &mut Engine, at: Moment) -> safi_core::Result<()> {
        let (in_run, first) = (engine.in_run(), Capture::of(engine)?);
        let run_start = engine.run_start().filter(|_| !self.has_run_start).cloned();
        let run_start = run_start
            .map(|start| Capture::of_snapshot(engine, &start))
            .transpose()?;
        (self.span, self.has_run_start) = (Some((at, at)), in_run);
        self.queue(move |encoder| {
            let run_start = run_start.and_then(|capture| encoder.encode(at, &capture));
            if let Some(first) = encoder.encode(at, &first) {
                encoder.send(News::Afresh {
                    first,
                    in_run,
                    run_start,
                });
            }
        });
        Ok(())
    }

    fn send_checkpoint(&mut self, capture: Capture, at: Moment) {
        self.span = self
            .span
            .map(|(first, latest)| (first, if at.frame > latest.frame { at } else { latest }));
        self.queue(move |encoder| {
            if let Some(stored) = encoder.encode(at, &capture) {
                encoder.send(News::Checkpoint(stored));
            }
        });
    }
}

impl Timeline {
    /// Tells the mirror of a frame that has just run for the first time.
    pub(in crate::timeline) fn mirror_frame(&mut self, engine: &mut Engine, frame: &Frame) {
        let (Some(mirror), at) = (&mut self.mirror, self.cursor.at) else {
            return;
        };
        let (world, has_history) = (engine.world(), self.history.is_some());
        if mirror.span.is_some() {
            let tracker = mirror.tracker.as_mut().filter(|_| has_history);
            let moves = tracker.map(|tracker| tracker.moves(world, at));
            moves
                .iter()
                .for_each(|moves| mirror.moves.push(moves.clone()));
            let marks = if has_history {
                self.auditor.latest.clone()
            } else {
                Vec::new()
            };
            mirror.send(News::Frame((frame.clone(), at.steps, marks), moves));
        }
        if has_history && (mirror.span.is_none() || mirror.tracker.is_none()) {
            mirror.tracker = Some(Tracker::new(world));
        }
        if std::mem::replace(&mut mirror.names, self.auditor.names.len()) != mirror.names {
            mirror.send(News::Names(self.auditor.names.clone()));
        }
        let is_due = |(_, latest): (Moment, Moment)| at.work() >= latest.work() + SPACING;
        // A `Clone` that panics is reported by history and by Play, which take snapshots too.
        let _ = match mirror.span {
            Some(span)
                if engine.in_run() == mirror.has_run_start
                    && !(is_due(span) && mirror.may_encode()) =>
            {
                Ok(())
            }
            Some(_) if has_history => {
                Capture::of(engine).map(|capture| mirror.send_checkpoint(capture, at))
            }
            _ => mirror.send_afresh(engine, at),
        };
    }

    pub(in crate::timeline) fn mirror_watches(&mut self) {
        let now = self.inquiries.subjects();
        if let Some(mirror) = self
            .mirror
            .as_mut()
            .filter(|mirror| !now.clone().eq(&mirror.watches))
        {
            mirror.watches = now.cloned().collect();
            mirror.send(News::Watches(mirror.watches.clone()));
        }
    }

    pub(in crate::timeline) fn recorded_moves(&self) -> Vec<Moves> {
        self.mirror
            .iter()
            .flat_map(|mirror| &mirror.moves.all)
            .cloned()
            .collect()
    }
}

/// Sends all that a successor needs to go on exactly from here, and waits until the sink has it.
/// The timeline can go on too.
pub fn freeze(timeline: &mut Timeline, engine: &mut Engine) -> Result<(), TimelineError> {
    timeline.inquiries.dissection.show(None);
    timeline.leave_mid_frame(engine)?;
    let before_fault = timeline
        .mirror
        .as_mut()
        .and_then(|mirror| mirror.before_fault.take());
    if let Some(before) = before_fault.filter(|_| !timeline.still) {
        // The failed system may have left its work half done.
        timeline.go_to(Seek::Frame(before.frame));
    }
    timeline.travel(engine, None)?;
    timeline.go_on_adopting(engine, None)?;
    let (Some(mirror), at) = (&mut timeline.mirror, timeline.cursor.at) else {
        return Ok(());
    };
    let mut parting = Parting {
        shown: timeline.still.then_some(at.frame),
        futures: Vec::new(),
        held: Devices::default().changes_to(&timeline.real_devices),
        what_if: timeline
            .inquiries
            .what_if
            .as_ref()
            .map(|open| open.plan.clone()),
    };
    match (&mut timeline.history, mirror.span) {
        (Some(history), Some((first, _))) => {
            if at.frame >= first.frame {
                mirror.send_checkpoint(Capture::of(engine)?, at);
            }
            if let Some(present) = history.present.as_ref().filter(|_| at != history.last()) {
                mirror.send_checkpoint(Capture::of_snapshot(engine, present)?, history.last());
            }
            for future in &mut history.futures.all {
                let frames = future
                    .log
                    .entries(future.fork.frame, future.log.last().frame)?;
                parting.futures.push((future.fork, frames));
            }
        }
        _ => mirror.send_afresh(engine, at)?,
    }
    let (done, wait) = mpsc::channel();
    mirror.queue(move |encoder| {
        encoder.send(News::Parting(Box::new(parting)));
        let _ = done.send(encoder.failure.take());
    });
    let failure = wait
        .recv()
        .map_err(|_| io::Error::other("the thread that encodes the game has ended"))?;
    failure.map_or(Ok(()), |error| Err(error.into()))
}
