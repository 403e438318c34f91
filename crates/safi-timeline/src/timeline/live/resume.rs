//! Taking a run over in a new process.

use std::rc::Rc;
use std::sync::Arc;

use safi_core::reload::{self, Patches, StartValues};
use safi_core::{Engine, InputEvent, Mode};

use super::archive::{Archive, Parting, Stored};
use super::mirror::{Mirror, Sink};
use crate::timeline::anchors::Anchor;
use crate::timeline::devices::Devices;
use crate::timeline::history::{Cursor, History, tick_again};
use crate::timeline::inquiry::WhatIf;
use crate::timeline::motion::Tracker;
use crate::timeline::{Seek, Timeline, TimelineError};

/// After a reload in a pause, this much is played again.
const SECONDS_REPLAYED: f64 = 10.0;

/// What a reload could not carry over.
#[derive(Default)]
pub struct Resumed {
    /// A phrase for each thing that was reset or dropped.
    pub reset: Vec<String>,
    /// Whether the startup systems now spawn other entities.
    pub spawns_differ: bool,
    /// The input that is held, which the game must yet see released.
    pub held: Vec<InputEvent>,
}

/// How to [`resume`].
#[derive(Clone, Copy)]
pub struct Resumption {
    /// Whether a run that is not playing gets a what-if.
    pub compares: bool,
    /// Whether the starting scene has opened. If not, this build's start cannot be compared with others.
    pub is_start_whole: bool,
}

/// Starts sending notes from an engine that has yet to run its first frame. One that `is_loaded`
/// from a save no longer shows what the code starts with.
pub fn start(
    timeline: &mut Timeline,
    engine: &mut Engine,
    is_loaded: bool,
    sink: Sink,
) -> Result<(), TimelineError> {
    reload::start_up(engine)?;
    let start = (!is_loaded).then(|| Arc::new(StartValues::of(engine)));
    timeline.mirror = Some(Mirror::new(sink, 0, start)?);
    Ok(())
}

/// Puts such an engine where the archive ends, and then starts sending notes.
pub fn resume(
    timeline: &mut Timeline,
    engine: &mut Engine,
    mut archive: Archive,
    Resumption {
        compares,
        is_start_whole,
    }: Resumption,
    sink: Sink,
) -> Result<Resumed, TimelineError> {
    reload::start_up(engine)?;
    let start = is_start_whole.then(|| Arc::new(StartValues::of(engine)));
    let fresh = engine.try_snapshot()?;
    let to_here = |old: &Option<Arc<StartValues>>| {
        let both = old.as_ref().zip(start.as_ref());
        Rc::new(both.map_or_else(Patches::default, |(old, new)| old.patches_to(new)))
    };
    let patches: Vec<_> = archive.builds.iter().map(to_here).collect();
    let anchor = |stored: &Stored| Anchor {
        at: stored.at,
        checkpoint: stored.checkpoint.clone(),
        patches: patches.get(stored.build).cloned().unwrap_or_default(),
        fresh: fresh.clone(),
    };
    let anchors: Vec<_> = archive.checkpoints.iter().map(anchor).collect();
    let (Some(first), Some(last)) = (anchors.first(), anchors.last()) else {
        return Err(TimelineError::NoHistory);
    };
    if let Some(run_start) = &archive.run_start {
        anchor(run_start).load(engine)?;
    }
    let mut history = None;
    if let Some(budget) = timeline.budget.filter(|_| archive.run_start.is_some()) {
        first.load(engine)?;
        let history = history.insert(History::new(engine, &Cursor::of(engine), budget)?);
        (archive.frames.iter())
            .for_each(|(frame, steps, marks)| history.log.push(frame, *steps, marks));
    }
    let held = archive.parting.as_ref().map(|parting| parting.held.clone());
    let resumed = Resumed {
        held: held.clone().unwrap_or_default(),
        reset: last.load(engine)?,
        spawns_differ: last.patches.spawns_differ,
    };
    // After a crash, some frames have no checkpoint yet.
    for (frame, ..) in archive
        .frames
        .iter()
        .skip((last.at.frame - first.at.frame) as usize)
    {
        tick_again(engine, frame, false);
    }
    let (span, present) = ((first.at, last.at), Cursor::of(engine));
    timeline.real_devices = held.map_or_else(
        || present.devices.clone(),
        |held| {
            let mut real = Devices::default();
            real.follow(&held);
            real
        },
    );
    (timeline.engine_frames, timeline.cursor) = (present.at.frame, present);
    // Those frames may have gone another way in this build, and then the log no longer leads here.
    timeline.history =
        history.filter(|history| history.last() == timeline.cursor.at && engine.in_run());
    timeline.auditor.names = std::mem::take(&mut archive.names);
    archive
        .watches
        .drain(..)
        .for_each(|subject| timeline.watch(subject));

    let mut mirror = Mirror::new(sink, archive.builds.len(), start)?;
    let parting = archive.parting.take().unwrap_or_default();
    if let Some(history) = &mut timeline.history {
        (history.anchors.all, history.anchors.until) = (anchors, Some(history.last()));
        (mirror.span, mirror.has_run_start, mirror.moves) = (Some(span), true, archive.moves);
        mirror.tracker = Some(Tracker::new(engine.world()));
        timeline
            .asset_versions
            .live(engine, timeline.cursor.at.frame);
        timeline.mirror = Some(mirror);
        timeline.take_up(engine, *parting, compares)?;
    } else {
        mirror.send_afresh(engine, timeline.cursor.at)?;
        timeline.mirror = Some(mirror);
    }
    Ok(resumed)
}

impl Timeline {
    /// Shows what the old build was showing.
    fn take_up(
        &mut self,
        engine: &mut Engine,
        parting: Parting,
        compares: bool,
    ) -> Result<(), TimelineError> {
        let Some(history) = &mut self.history else {
            return Ok(());
        };
        let (first, last) = (history.first(), history.last());
        for (fork, frames) in parting
            .futures
            .into_iter()
            .filter(|own| own.0.frame >= first.frame)
        {
            let mut log = history.log.share();
            log.truncate(fork)?;
            (frames.iter()).for_each(|(frame, steps, marks)| log.push(frame, *steps, marks));
            history.futures.add_at_own_fork(fork, log);
        }
        if let Some(frame) = parting.shown {
            self.seek(engine, Seek::Frame(frame))?;
        }
        let plan = parting
            .what_if
            .filter(|plan| plan.starts_at() >= first.frame);
        self.inquiries.what_if = plan.map(WhatIf::new);
        let is_held = self.still || engine.mode() != Mode::Play;
        if compares && is_held && self.inquiries.what_if.is_none() && last.steps > first.steps {
            let steps = (SECONDS_REPLAYED / engine.clock().step_length().as_secs_f64()) as u64;
            // Whoever has gone back has chosen the moment.
            let shown = self.cursor.at.steps;
            self.what_if_from(
                if shown + u64::from(engine.clock().max_steps()) < last.steps {
                    shown
                } else {
                    shown.saturating_sub(steps)
                },
            )?;
        }
        Ok(())
    }
}
