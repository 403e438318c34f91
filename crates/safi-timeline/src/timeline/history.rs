//! One run's past: keyframes, the log of frames, and the way from one moment to another.

use safi_core::{Engine, Frame, Presentation, Snapshot};
use safi_store::journal::Journal;

use super::anchors::Anchors;
use super::assets::AssetVersions;
use super::audit::{Auditor, Marks};
use super::devices::Devices;
use super::futures::Futures;
use super::keyframes::{Keyframe, Keyframes, spacing};
use super::log::FrameLog;
use super::{Moment, Seek, TimelineError};

/// The log gets this fraction of the budget before it spills to disk.
const LOG_SHARE: usize = 64;
/// The futures that branches have left get this fraction.
const FUTURES_SHARE: usize = 8;
/// A long seek leaves keyframes this close to its target, where the next seek is likely to go.
const APPROACH: u64 = 400 * Moment::STEP_WORK;

/// After a keyframe has found no room, the next is tried this much later.
const RETRY: u64 = 600 * Moment::STEP_WORK;

/// The engine's place in time.
#[derive(Clone, Default)]
pub(super) struct Cursor {
    pub(super) at: Moment,
    /// As the engine knows them.
    pub(super) devices: Devices,
}

impl Cursor {
    /// For an engine that was loaded, and not brought there by frames.
    pub(super) fn of(engine: &Engine) -> Self {
        let (at, mut devices) = (Self::moment_of(engine), Devices::default());
        devices.follow(&engine.held_input());
        Self { at, devices }
    }

    pub(super) fn moment_of(engine: &Engine) -> Moment {
        let clock = engine.clock();
        let (frame, steps) = (clock.frames_played(), clock.steps_played());
        Moment { frame, steps }
    }
}

pub(super) struct History {
    pub(super) log: FrameLog,
    pub(super) anchors: Anchors,
    pub(super) journal: Journal,
    pub(super) futures: Futures,
    keyframes: Keyframes,
    budget: usize,
    /// The last moment, kept while the engine is elsewhere, so that coming back loses nothing even
    /// in a game that is not deterministic.
    pub(super) present: Option<Snapshot>,
    /// Where a keyframe last found no room, until one does.
    refused_at: Option<Moment>,
    has_warned: bool,
}

impl History {
    pub(super) fn new(engine: &Engine, cursor: &Cursor, budget: usize) -> safi_core::Result<Self> {
        let mut history = Self {
            log: FrameLog::new(cursor.at, budget / LOG_SHARE),
            anchors: Anchors::default(),
            journal: Journal::default(),
            futures: Futures::default(),
            keyframes: Keyframes::new(keyframe(engine, cursor)?),
            budget,
            present: None,
            refused_at: None,
            has_warned: false,
        };
        if history.keyframes.first_bytes > budget - budget / LOG_SHARE * 2 {
            history.refuse(cursor.at);
        }
        Ok(history)
    }

    pub(super) fn first(&self) -> Moment {
        self.keyframes.all()[0].at
    }

    pub(super) fn last(&self) -> Moment {
        self.log.last()
    }

    pub(super) fn bytes(&self) -> usize {
        self.keyframes.bytes() + self.log.bytes() + self.bytes_beside()
    }

    fn bytes_beside(&self) -> usize {
        self.journal.bytes() + self.futures.bytes() + self.anchors.bytes()
    }

    fn set_present(&mut self, present: Option<Snapshot>) {
        let meter = &mut self.keyframes.meter;
        present.iter().for_each(|new| meter.add(new));
        if let Some(old) = std::mem::replace(&mut self.present, present) {
            meter.remove(&old);
        }
    }

    pub(super) fn keyframes(&self) -> impl Iterator<Item = Moment> {
        self.keyframes.all().iter().map(|keyframe| keyframe.at)
    }

    /// Adds the frame that has just brought the engine to `cursor`.
    pub(super) fn extend(
        &mut self,
        engine: &Engine,
        frame: &Frame,
        cursor: &Cursor,
        marks: &Marks,
    ) -> safi_core::Result<()> {
        self.set_present(None);
        self.log.push(frame, cursor.at.steps, marks);
        self.keep_if_due(engine, cursor)
    }

    fn keep_if_due(&mut self, engine: &Engine, cursor: &Cursor) -> safi_core::Result<()> {
        // Room is left for the log to grow into.
        let log = self.log.bytes().max(self.budget / LOG_SHARE * 2);
        let log = log + self.bytes_beside();
        let (room, keyframes) = (self.budget.saturating_sub(log), &mut self.keyframes);
        let count = room.saturating_sub(keyframes.first_bytes) / keyframes.latest_bytes.max(1);
        let due = keyframes.up_to(cursor.at.frame).at.work() + spacing(count);
        let refused_at = self.refused_at.filter(|at| at.frame <= cursor.at.frame);
        let retry = refused_at.map_or(0, |at| at.work() + RETRY);
        if cursor.at.work() < due.max(retry) || keyframes.first_bytes > room {
            return Ok(());
        }
        let new = keyframe(engine, cursor);
        self.refused_at = new.is_err().then_some(cursor.at);
        if !keyframes.insert(new?, room) {
            self.refuse(cursor.at);
        }
        Ok(())
    }

    fn refuse(&mut self, at: Moment) {
        self.refused_at = Some(at);
        if !std::mem::replace(&mut self.has_warned, true) {
            let Keyframes {
                first_bytes,
                latest_bytes,
                ..
            } = self.keyframes;
            let mebibytes = |bytes: usize| bytes as f64 / f64::from(1 << 20);
            tracing::warn!(
                "history's budget of {:.2} MiB is too small for this world, whose start takes {:.2} \
                 MiB, and a keyframe up to {:.2} MiB more. Seeks will be slow; give `App::history` \
                 room for the start and at least ten such keyframes",
                mebibytes(self.budget),
                mebibytes(first_bytes),
                // With none taken yet, one may be as large as the start.
                mebibytes(if latest_bytes == 0 {
                    first_bytes
                } else {
                    latest_bytes
                }),
            );
        }
    }

    /// The moment that `seek` means, seen from `from`.
    pub(super) fn find(&mut self, seek: Seek, from: Moment) -> Result<Moment, TimelineError> {
        let (first, last) = (self.first(), self.last());
        let steps = match seek {
            Seek::Present => return Ok(last),
            Seek::Frame(frame) => return Ok(self.log.last_moment(|at| at.frame <= frame)?),
            Seek::Future(nth) => {
                let future = self
                    .futures
                    .all
                    .get(nth)
                    .ok_or(TimelineError::NoFuture(nth))?;
                return Ok(future.log.last());
            }
            Seek::Step(steps) => steps,
            Seek::StepBack => from.steps.saturating_sub(1),
            Seek::StepForward => {
                // The next frame to make a step may have made several.
                let end = self.log.last_moment(|at| at.steps <= from.steps)?;
                self.log.last_moment(|at| at.frame <= end.frame + 1)?.steps
            }
        };
        Ok(self
            .log
            .last_moment(|at| at.steps <= steps.max(first.steps))?)
    }

    /// Restores a keyframe, unless running on from `cursor` is the shorter way to `target`.
    pub(super) fn set_out(
        &mut self,
        engine: &mut Engine,
        cursor: &mut Cursor,
        target: Moment,
    ) -> Result<(), TimelineError> {
        if cursor.at == self.last() && cursor.at != target && self.present.is_none() {
            self.set_present(Some(engine.try_snapshot()?));
        }
        // The target's own frame is run again, to be drawn and heard, unless another build ran it.
        let is_anchor = self.anchors.has(target);
        let latest = target.frame.saturating_sub(u64::from(!is_anchor));
        if !(self.stored_up_to(latest).frame..=target.frame).contains(&cursor.at.frame) {
            *cursor = self.restore_up_to(engine, latest)?;
        }
        Ok(())
    }

    /// The last keyframe or anchor at or before `frame`, or else the first.
    pub(super) fn stored_up_to(&self, frame: u64) -> Moment {
        let keyframe = self.keyframes.up_to(frame).at;
        let anchor = self.anchors.up_to(frame).map(|anchor| anchor.at);
        anchor
            .filter(|at| at.frame > keyframe.frame)
            .unwrap_or(keyframe)
    }

    /// Puts the engine at that moment.
    pub(super) fn restore_up_to(
        &self,
        engine: &mut Engine,
        frame: u64,
    ) -> safi_core::Result<Cursor> {
        let (keyframe, at) = (self.keyframes.up_to(frame), self.stored_up_to(frame));
        AssetVersions::past(engine, at.frame);
        if let Some(anchor) = self.anchors.up_to(frame).filter(|_| at != keyframe.at) {
            anchor.load(engine)?;
            return Ok(Cursor::of(engine));
        }
        engine.restore(&keyframe.snapshot)?;
        let devices = keyframe.devices.clone();
        Ok(Cursor { at, devices })
    }

    /// Runs the logged frame after `cursor` again. Only `target` is presented and audited.
    pub(super) fn advance(
        &mut self,
        engine: &mut Engine,
        cursor: &mut Cursor,
        target: Moment,
        auditor: &mut Auditor,
    ) -> Result<(), TimelineError> {
        let next = self.log.last_moment(|at| at.frame <= cursor.at.frame + 1)?;
        let (frame, _, marks) = self.log.entry_after(cursor.at.frame)?;
        AssetVersions::past(engine, next.frame);
        (self.journal).during(next.frame, || tick_again(engine, frame, next == target));
        cursor.at = next;
        cursor.devices.follow(&frame.input);
        if !self.anchors.cover(next.frame) {
            auditor.audit(engine.world(), next, marks, target);
        }
        match &self.present {
            Some(present) if next == self.last() => engine.restore(present)?,
            _ if next.work() + APPROACH >= target.work() => self.keep_if_due(engine, cursor)?,
            _ => {}
        }
        Ok(())
    }

    /// Ends the run at `last`, and keeps what came after it as a future.
    pub(super) fn truncate(&mut self, last: Moment) -> Result<(), TimelineError> {
        let (log, journal) = (self.log.share(), self.journal.clone());
        self.log.truncate(last)?;
        self.journal.truncate(last.frame);
        self.futures.add(last, log, journal);
        (self.futures).fit(self.budget / FUTURES_SHARE, &self.journal);
        self.keyframes.truncate(last.frame);
        self.anchors.truncate(last);
        self.set_present(None);
        Ok(())
    }
}

fn keyframe(engine: &Engine, cursor: &Cursor) -> safi_core::Result<Keyframe> {
    Ok(Keyframe {
        at: cursor.at,
        snapshot: engine.try_snapshot()?,
        devices: cursor.devices.clone(),
    })
}

/// Runs a frame whose faults and refused edits are reported by another run of it.
pub(super) fn tick_again(engine: &mut Engine, frame: &Frame, presented: bool) {
    _ = presenting_if(presented, engine, |engine| engine.tick(frame));
    engine.take_refused_edits();
}

pub(super) fn presenting_if<R>(
    presented: bool,
    engine: &mut Engine,
    work: impl FnOnce(&mut Engine) -> R,
) -> R {
    let was = engine
        .world()
        .singleton::<Presentation>()
        .is_none_or(|now| now.on);
    engine.set_presenting(was && presented);
    let result = work(engine);
    engine.set_presenting(was);
    result
}
