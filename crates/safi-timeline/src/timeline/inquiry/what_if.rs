//! The recorded input, played again with other code or other values.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use safi_core::ecs::{Entity, With};
use safi_core::{Edit, Engine, Frame, Mode, Transform};
use safi_host::time::Instant;
use serde::{Deserialize, Serialize};

use super::ghosts::{self, Ghost, Parting};
use crate::timeline::audit::Auditor;
use crate::timeline::history::{History, presenting_if};
use crate::timeline::log::Entry;
use crate::timeline::motion::{Moves, Pose, Tracker, pose_of};
use crate::timeline::replica::{Budget, Replica};
use crate::timeline::{Moment, Seek, Timeline, TimelineError};

/// The two futures are compared for this many steps at most: 30 seconds at 60 Hz.
const MAX_STEPS: u64 = 1800;

/// What to play again.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::timeline) struct Plan {
    from: Moment,
    /// The old future is in the run's log up to here.
    fork: Moment,
    /// The rest of it, which an edit in the past has cut off.
    tail: Vec<Entry>,
    /// Those made since, each with its frame. The new future begins with them.
    edits: Vec<(u64, Edit)>,
    /// How entities moved in the old future, if that was noted as it ran. Otherwise this build can
    /// work it out.
    recorded: Vec<Moves>,
}

impl Plan {
    fn entry_after(
        &self,
        history: &mut History,
        frame: u64,
    ) -> Result<Option<Entry>, TimelineError> {
        Ok(match frame.checked_sub(self.fork.frame) {
            Some(nth) => self.tail.get(nth as usize).cloned(),
            None => Some(history.log.entry_after(frame)?.clone()),
        })
    }

    pub(in crate::timeline) fn starts_at(&self) -> u64 {
        self.from.frame
    }

    fn last_step(&self) -> u64 {
        self.tail.last().map_or(self.fork.steps, |entry| entry.1)
    }

    fn add_edits_to(&self, first: &mut Frame) {
        first
            .edits
            .splice(..0, self.edits.iter().map(|own| own.1.clone()));
    }
}

/// One of the two futures, being run.
struct Pass {
    is_old: bool,
    replica: Replica,
    /// The old future's count of steps so far.
    steps: u64,
    tracker: Option<Tracker>,
    moves: Vec<Moves>,
    /// The components that differ from the first frame on: the change itself.
    given: Option<Vec<String>>,
    parting: Option<Parting>,
}

/// Two futures of one moment: the one that was, and the one that the same input gives now.
pub struct WhatIf {
    pub(in crate::timeline) plan: Plan,
    start: HashMap<Entity, Pose>,
    old: Option<Vec<Moves>>,
    pass: Option<Pass>,
    /// Whether the plan has changed since the last pass began.
    is_stale: bool,
    outcome: Option<(Vec<Ghost>, Option<Parting>)>,
    refusal: Option<String>,
}

impl WhatIf {
    pub(in crate::timeline) fn new(plan: Plan) -> Self {
        Self {
            plan,
            start: HashMap::new(),
            old: None,
            pass: None,
            is_stale: true,
            outcome: None,
            refusal: None,
        }
    }

    /// The fixed steps that are compared, from the chosen moment on.
    pub fn steps(&self) -> RangeInclusive<u64> {
        let first = self.plan.from.steps;
        first..=self.plan.last_step().min(first + MAX_STEPS)
    }

    /// The latest step that can be chosen as the start: that of the edit, or the last.
    pub fn latest_start(&self) -> u64 {
        self.plan.fork.steps
    }

    /// How far the work on it has come, from 0 to 1, unless it is up to date.
    pub fn progress(&self) -> Option<f32> {
        let (first, last) = self.steps().into_inner();
        let done = self
            .pass
            .as_ref()
            .map_or(0, |pass| pass.steps.saturating_sub(first));
        self.is_working()
            .then(|| done as f32 / (last - first).max(1) as f32)
    }

    /// Whether there is an outcome yet. While the next is worked out, the last one stays.
    pub fn has_outcome(&self) -> bool {
        self.outcome.is_some()
    }

    /// Up to 32 entities that move differently, farthest apart first.
    pub fn ghosts(&self) -> &[Ghost] {
        self.outcome.as_ref().map_or(&[], |outcome| &outcome.0)
    }

    /// Where the two part, if they do.
    pub fn parting(&self) -> Option<&Parting> {
        self.outcome.as_ref()?.1.as_ref()
    }

    /// Why one of the edits cannot be made at the start, such as one to an entity that came later.
    pub fn refusal(&self) -> Option<&str> {
        self.refusal.as_deref()
    }

    pub(super) fn is_working(&self) -> bool {
        self.is_stale || self.pass.is_some()
    }

    /// Takes in a live frame. Says whether the question still stands, which it does until the game goes on.
    pub(super) fn follow(&mut self, frame: &Frame, at: Moment) -> bool {
        let is_change = |edit: &&Edit| !matches!(edit, Edit::SetMode(_) | Edit::Step | Edit::Stop);
        for edit in frame.edits.iter().filter(is_change) {
            self.plan.edits.push((at.frame, edit.clone()));
            self.is_stale = true;
        }
        at.steps == self.plan.fork.steps
            && !frame
                .edits
                .iter()
                .any(|edit| matches!(edit, Edit::Load(_) | Edit::Restore(_)))
    }

    /// Says whether there is time left.
    pub(super) fn work(
        &mut self,
        history: &mut History,
        engine: &mut Engine,
        auditor: &mut Auditor,
        budget: &mut Budget,
    ) -> Result<bool, TimelineError> {
        while self.is_working() {
            let mut pass = match self.pass.take() {
                Some(pass) => pass,
                None => self.begin_pass(history, engine)?,
            };
            pass.replica.resume(engine)?;
            while self.advance(&mut pass, history, engine, auditor)? {
                if !budget.spend() {
                    pass.replica.park(engine)?;
                    self.pass = Some(pass);
                    return Ok(false);
                }
            }
            match &self.old {
                Some(old) if !pass.is_old => {
                    let start = (self.plan.from.steps, &self.start);
                    let (ghosts, moved) = ghosts::compare(start, [old, &pass.moves]);
                    let parting = pass
                        .parting
                        .into_iter()
                        .chain(moved)
                        .min_by_key(|own| own.frame);
                    self.outcome = Some((ghosts, parting));
                }
                _ => self.old = Some(pass.moves),
            }
        }
        Ok(true)
    }

    fn begin_pass(
        &mut self,
        history: &History,
        engine: &mut Engine,
    ) -> Result<Pass, TimelineError> {
        let (from, last) = (self.plan.from, *self.steps().end());
        let recorded = &self.plan.recorded;
        if self.old.is_none()
            && recorded
                .first()
                .is_some_and(|first| first.frame <= from.frame + 1)
        {
            let is_within = |moves: &&Moves| moves.frame > from.frame && moves.steps <= last;
            let mut old: Vec<_> = recorded.iter().filter(is_within).cloned().collect();
            // A pass ends with the last step, and not with the pause after it.
            old.truncate(
                old.iter()
                    .position(|moves| moves.steps == last)
                    .map_or(usize::MAX, |nth| nth + 1),
            );
            self.old = Some(old);
        }
        let is_old = self.old.is_none();
        self.is_stale = is_old;
        let replica = Replica::start(history, engine, from.frame)?;
        Ok(Pass {
            is_old,
            steps: replica.at.steps,
            replica,
            tracker: None,
            moves: Vec::new(),
            given: None,
            parting: None,
        })
    }

    /// Runs one frame, unless the pass is over.
    fn advance(
        &mut self,
        pass: &mut Pass,
        history: &mut History,
        engine: &mut Engine,
        auditor: &mut Auditor,
    ) -> Result<bool, TimelineError> {
        let (at, from, last) = (
            pass.replica.at.frame,
            self.plan.from.frame,
            *self.steps().end(),
        );
        let entry = self.plan.entry_after(history, at)?;
        let goes_on =
            |entry: &Entry| at < from || (pass.steps < last && entry.1 <= last && engine.in_run());
        let Some((mut frame, steps, marks)) = entry.filter(goes_on) else {
            return Ok(false);
        };
        if at == from {
            let world = engine.world();
            pass.tracker = Some(Tracker::new(world));
            if self.start.is_empty() {
                let all = world.read_filtered::<Entity, With<Transform>>().into_iter();
                self.start = all.map(|entity| (entity, pose_of(world, entity))).collect();
            }
            if !pass.is_old {
                self.plan.add_edits_to(&mut frame);
                engine.take_refused_edits();
            }
        }
        pass.replica
            .advance(history, engine, |engine| _ = engine.tick(&frame));
        pass.steps = steps;
        if at == from && !pass.is_old {
            self.refusal = engine.take_refused_edits().first().map(ToString::to_string);
        }
        let Some(tracker) = &mut pass.tracker else {
            return Ok(true);
        };
        pass.moves.push(tracker.moves(
            engine.world(),
            Moment {
                frame: at + 1,
                steps,
            },
        ));
        if !pass.is_old && pass.parting.is_none() && !marks.is_empty() {
            auditor.marks(engine.world(), at + 1, None);
            let mut components = auditor.differing(&marks);
            let given = pass.given.get_or_insert_with(|| components.clone());
            components.retain(|name| !given.contains(name));
            pass.parting = (!components.is_empty()).then_some(Parting {
                frame: at + 1,
                step: steps,
                components,
            });
        }
        Ok(true)
    }
}

impl Timeline {
    /// Whether an edit in the past starts a [what-if](Self::what_if) against the future that it
    /// cuts off. The editor switches this on.
    pub fn compare_edits(&mut self, on: bool) {
        self.inquiries.compares_edits = on;
    }

    /// The what-if that is open. It lasts until the game goes on, and follows every edit meanwhile.
    pub fn what_if(&self) -> Option<&WhatIf> {
        self.inquiries.what_if.as_ref()
    }

    /// Plays the input again from this step, or moves the start of the open what-if there. In the
    /// part of the run from before a reload, it starts at the nearest stored moment before.
    pub fn what_if_from(&mut self, step: u64) -> Result<(), TimelineError> {
        let recorded = self.recorded_moves();
        let history = self.history.as_mut().ok_or(TimelineError::NoHistory)?;
        let open = self.inquiries.what_if.take();
        let fork = open.as_ref().map_or(history.last(), |open| open.plan.fork);
        let mut from = history
            .log
            .last_moment(|at| at.steps <= step && at.frame <= fork.frame)?;
        if history.anchors.cover(from.frame) {
            from = history
                .anchors
                .up_to(from.frame)
                .map_or(history.first(), |anchor| anchor.at);
        }
        self.inquiries.what_if = Some(match open {
            Some(open) if open.plan.from == from => open,
            Some(WhatIf { plan, outcome, .. }) => WhatIf {
                outcome,
                ..WhatIf::new(Plan { from, ..plan })
            },
            None => WhatIf::new(Plan {
                from,
                fork,
                tail: Vec::new(),
                edits: Vec::new(),
                recorded,
            }),
        });
        Ok(())
    }

    /// Closes the what-if. Its edits stay in the run, and the old future among the
    /// [`futures`](Self::futures).
    pub fn dismiss_what_if(&mut self) {
        self.inquiries.what_if = None;
    }

    /// Makes the what-if's new future the run's own, in the next ticks, and holds the game at its
    /// end. What it replaces joins the [`futures`](Self::futures).
    pub fn adopt_what_if(&mut self) -> Result<(), TimelineError> {
        let (Some(WhatIf { plan, .. }), Some(history)) =
            (self.inquiries.what_if.take(), &mut self.history)
        else {
            return Ok(());
        };
        let mut entries = history.log.entries(plan.from.frame, plan.fork.frame)?;
        entries.extend(plan.tail.iter().cloned());
        // Of the pause at the end, which may have lasted long, only what was done in it matters.
        let (last, mut steps) = (plan.last_step(), plan.from.steps);
        entries.retain(|(frame, after, _)| {
            std::mem::replace(&mut steps, *after) < last
                || !frame.edits.is_empty()
                || !frame.input.is_empty()
        });
        let mut frames: Vec<_> = entries.into_iter().map(|entry| entry.0).collect();
        frames.resize_with(frames.len().max(1), Frame::default);
        plan.add_edits_to(&mut frames[0]);
        self.go_to(Seek::Frame(plan.from.frame));
        self.inquiries.adopting = frames.into();
        Ok(())
    }

    /// Says whether no adopted frames are left to run.
    pub(in crate::timeline) fn go_on_adopting(
        &mut self,
        engine: &mut Engine,
        deadline: Option<Instant>,
    ) -> Result<bool, TimelineError> {
        if self.inquiries.adopting.is_empty() {
            return Ok(true);
        }
        self.travel(engine, None)?;
        self.cut_here()?;
        self.still = true;
        while let Some(frame) = self.inquiries.adopting.pop_front() {
            let is_last = self.inquiries.adopting.is_empty();
            let ran = presenting_if(is_last, engine, |engine| self.run(engine, &frame));
            // New code may fail where the old did not, and the run ends there.
            ran.inspect_err(|_| self.inquiries.adopting.clear())?;
            if !is_last && deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(false);
            }
        }
        tracing::info!(
            "the new future is adopted, up to step {}",
            self.cursor.at.steps
        );
        self.still = engine.mode() == Mode::Play && self.history.is_some();
        Ok(true)
    }

    /// Call it when the run is about to go on from the moment shown, because of an edit or not.
    pub(in crate::timeline) fn begin_what_if(
        &mut self,
        is_edit: bool,
    ) -> Result<(), TimelineError> {
        let (at, open) = (self.cursor.at, self.inquiries.what_if.take());
        let wanted = is_edit && (self.inquiries.compares_edits || open.is_some());
        let recorded = if wanted {
            self.recorded_moves()
        } else {
            Vec::new()
        };
        let Some(history) = self.history.as_mut().filter(|_| wanted) else {
            return Ok(());
        };
        let mut plan = match open {
            Some(mut open) if open.plan.fork.frame <= at.frame => {
                open.plan.edits.retain(|own| own.0 <= at.frame);
                self.inquiries.what_if = Some(open);
                return Ok(());
            }
            Some(open) => open.plan,
            None if history.last().steps == at.steps => return Ok(()),
            None => Plan {
                from: at,
                fork: history.last(),
                tail: Vec::new(),
                edits: Vec::new(),
                recorded,
            },
        };
        plan.tail
            .splice(..0, history.log.entries(at.frame, plan.fork.frame)?);
        plan.from = if plan.from.frame < at.frame {
            plan.from
        } else {
            at
        };
        plan.fork = at;
        plan.edits.iter_mut().for_each(|edit| edit.0 = at.frame);
        self.inquiries.what_if = Some(WhatIf::new(plan));
        Ok(())
    }
}
