//! All the changes of one subject in a run.

use std::ops::RangeInclusive;

use safi_core::Engine;
use safi_core::ecs::World;

use super::marks::Mark;
use super::sampler::{Sampler, observe};
use super::search::Direction;
use super::subject::{Change, Reading, Subject};
use crate::timeline::history::History;
use crate::timeline::replica::{Budget, Replica};
use crate::timeline::{Moment, Timeline, TimelineError};

/// With this many changes or marks a watch looks no further back, and later lets the oldest go.
const MAX_FINDINGS: usize = 500_000;

/// What is known of one [`Subject`]. It grows from the moment that was shown when it was asked for
/// towards both ends of the run, and then follows the game.
pub struct Watch {
    subject: Subject,
    pub(super) changes: Vec<Change>,
    marks: Vec<Mark>,
    first_value: Option<Reading>,
    /// The moments between which it has looked.
    pub(super) covered: Option<(Moment, Moment)>,
    /// The run's ends, as last seen.
    pub(super) run: (Moment, Moment),
    /// A search looks only one way.
    pub(super) only: Option<Direction>,
    /// At the end of what it has covered, if a frame has just brought it there.
    sampler: Option<Sampler>,
    stretch: Option<Stretch>,
}

/// The frames that are being looked through.
struct Stretch {
    replica: Replica,
    /// Changes count from here.
    after: Moment,
    is_backward: bool,
    /// Made on reaching `after`, with the value there.
    sampler: Option<(Sampler, Option<Reading>)>,
}

impl Watch {
    pub(super) fn new(subject: Subject) -> Self {
        Self {
            subject,
            changes: Vec::new(),
            marks: Vec::new(),
            first_value: None,
            covered: None,
            run: Default::default(),
            only: None,
            sampler: None,
            stretch: None,
        }
    }

    /// What it watches.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// The changes that it has found, in order.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The marks that it has found, in order, if it is of [`Subject::Marks`].
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// The value at the end of a frame, or at the nearer end of what it has covered.
    pub fn value_at(&self, frame: u64) -> Option<&Reading> {
        match self.changes.partition_point(|change| change.frame <= frame) {
            0 => self.first_value.as_ref(),
            count => self.changes[count - 1].after.as_ref(),
        }
    }

    /// The fixed steps that it has looked through. `None` outside a run.
    pub fn steps(&self) -> Option<RangeInclusive<u64>> {
        self.covered.map(|(first, last)| first.steps..=last.steps)
    }

    /// How much of the run it has looked through, from 0 to 1, unless it is done.
    pub fn progress(&self) -> Option<f32> {
        let (first, last) = self.covered.filter(|_| self.is_behind())?;
        let ahead = self.stretch.as_ref().map_or(0, |own| {
            own.replica.at.frame.saturating_sub(own.after.frame)
        });
        let (start, end) = match self.only {
            None => self.run,
            Some(Direction::Backward) => (self.run.0, last),
            Some(Direction::Forward) => (first, self.run.1),
        };
        Some(
            (last.frame - first.frame + ahead) as f32
                / end.frame.saturating_sub(start.frame).max(1) as f32,
        )
    }

    pub(super) fn has_begun(&self) -> bool {
        self.covered.is_some()
    }

    pub(super) fn begin(&mut self, shown: Moment, run: (Moment, Moment)) {
        self.covered.get_or_insert((shown, shown));
        self.run = run;
    }

    pub(super) fn forget(&mut self) {
        if self.has_begun() {
            *self = Self::new(self.subject.clone());
        }
    }

    pub(super) fn cut(&mut self, last: Moment) {
        (self.sampler, self.stretch, self.run.1) = (None, None, last);
        self.changes.retain(|change| change.frame <= last.frame);
        self.marks.retain(|mark| mark.frame <= last.frame);
        match &mut self.covered {
            Some(covered) if covered.0.frame > last.frame => *covered = (last, last),
            Some((_, end)) if end.frame > last.frame => *end = last,
            _ => {}
        }
    }

    pub(super) fn ends_at(&self, at: Moment) -> bool {
        self.only != Some(Direction::Backward)
            && self.covered.is_some_and(|covered| covered.1 == at)
    }

    fn lacks(&self, direction: Direction) -> bool {
        let Some((first, last)) = self
            .covered
            .filter(|_| self.only.is_none_or(|only| only == direction))
        else {
            return false;
        };
        match direction {
            Direction::Forward => last.frame < self.run.1.frame,
            Direction::Backward => {
                first.frame > self.run.0.frame
                    && self.changes.len() + self.marks.len() < MAX_FINDINGS
            }
        }
    }

    pub(super) fn is_behind(&self) -> bool {
        self.lacks(Direction::Forward) || self.lacks(Direction::Backward)
    }

    /// For the live frame that follows what it has covered.
    pub(super) fn take_sampler(&mut self, world: &World) -> Sampler {
        // Only a census is slow to make, and only it can be trusted after a change between frames.
        let kept = self
            .sampler
            .take()
            .filter(|_| self.subject == Subject::Marks);
        let sampler = kept.unwrap_or_else(|| Sampler::new(self.subject.clone(), world));
        self.note_first(&sampler.value);
        sampler
    }

    fn note_first(&mut self, value: &Option<Reading>) {
        if self.covered.is_some_and(|(first, last)| first == last) {
            self.first_value.clone_from(value);
        }
    }

    /// Takes in what a sampler has found up to `end`.
    pub(super) fn append(&mut self, mut sampler: Sampler, end: Moment) {
        self.take_findings(&mut sampler, end);
        self.sampler = Some(sampler);
    }

    fn take_findings(&mut self, sampler: &mut Sampler, end: Moment) {
        self.changes.append(&mut sampler.changes);
        self.marks.append(&mut sampler.marks);
        let Some(covered) = &mut self.covered else {
            return;
        };
        covered.1 = end;
        self.run.1 = if end.frame > self.run.1.frame {
            end
        } else {
            self.run.1
        };
        if self.changes.len() > 2 * MAX_FINDINGS
            && let Some(last) = self.changes.drain(..MAX_FINDINGS).next_back()
        {
            (covered.0.frame, covered.0.steps, self.first_value) =
                (last.frame, last.step, last.after);
        }
        if self.marks.len() > 2 * MAX_FINDINGS {
            self.marks.drain(..MAX_FINDINGS);
        }
    }

    /// Looks through one stretch between stored moments, or less. Says whether there is time left.
    pub(super) fn work(
        &mut self,
        history: &mut History,
        engine: &mut Engine,
        budget: &mut Budget,
    ) -> Result<bool, TimelineError> {
        let Some((first, last)) = self.covered else {
            return Ok(true);
        };
        let mut stretch = match self.stretch.take() {
            Some(stretch) => stretch,
            None => {
                let is_backward = !self.lacks(Direction::Forward);
                let replica = Replica::start(
                    history,
                    engine,
                    if is_backward {
                        first.frame - 1
                    } else {
                        last.frame
                    },
                )?;
                let after = if is_backward { replica.at } else { last };
                Stretch {
                    replica,
                    after,
                    is_backward,
                    sampler: None,
                }
            }
        };
        stretch.replica.resume(engine)?;
        let anchor = history
            .anchors
            .after(stretch.after.frame)
            .map(|anchor| anchor.at);
        let end = if stretch.is_backward {
            first
        } else {
            anchor.unwrap_or(history.last())
        };
        // A search is checked for a hit after each stretch, so its stretches are short.
        let mut patience = if self.only.is_some() && !stretch.is_backward {
            240
        } else {
            u64::MAX
        };
        let mut has_time = true;
        while stretch.replica.at.frame < end.frame && has_time && patience > 0 {
            let ((frame, steps, _), number) =
                (stretch.replica.next(history)?, stretch.replica.at.frame + 1);
            if number <= stretch.after.frame {
                stretch
                    .replica
                    .advance(history, engine, |engine| _ = engine.tick(&frame));
            } else {
                let (sampler, start) = stretch.sampler.take().unwrap_or_else(|| {
                    let sampler = Sampler::new(self.subject.clone(), engine.world());
                    let start = sampler.value.clone();
                    (sampler, start)
                });
                let mut samplers = vec![sampler];
                let tick = |engine: &mut Engine| {
                    observe(&mut samplers, engine, &frame, number, |engine| {
                        _ = engine.tick(&frame)
                    })
                };
                stretch.replica.advance(history, engine, tick);
                stretch.sampler = samplers.pop().map(|sampler| (sampler, start));
                if let Some((sampler, start)) =
                    stretch.sampler.as_mut().filter(|_| !stretch.is_backward)
                {
                    self.note_first(start);
                    stretch.after = Moment {
                        frame: number,
                        steps,
                    };
                    self.take_findings(sampler, stretch.after);
                    self.sampler = None;
                }
                patience -= 1;
            }
            has_time = budget.spend();
        }
        if stretch.replica.at.frame < end.frame {
            stretch.replica.park(engine)?;
            self.stretch = Some(stretch);
        } else if let Some((sampler, start)) = stretch.sampler.filter(|_| stretch.is_backward) {
            self.changes.splice(..0, sampler.changes);
            self.marks.splice(..0, sampler.marks);
            (self.first_value, self.covered) = (start, Some((stretch.after, last)));
        }
        Ok(has_time)
    }
}

impl Timeline {
    /// Starts finding every change of a subject, in this run and in later ones. It does nothing if
    /// that is being watched already.
    pub fn watch(&mut self, subject: Subject) {
        if self.watched(&subject).is_none() {
            self.inquiries.watches.push(Watch::new(subject));
        }
    }

    /// Stops that, and forgets what it found.
    pub fn unwatch(&mut self, subject: &Subject) {
        self.inquiries
            .watches
            .retain(|watch| watch.subject != *subject);
    }

    /// The watches, oldest first.
    pub fn watches(&self) -> &[Watch] {
        &self.inquiries.watches
    }

    /// The watch of this subject, if there is one.
    pub fn watched(&self, subject: &Subject) -> Option<&Watch> {
        self.watches()
            .iter()
            .find(|watch| watch.subject == *subject)
    }
}
