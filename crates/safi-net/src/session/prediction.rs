//! A client's steps: it runs ahead on guesses, and goes back when one was wrong.

use std::collections::VecDeque;

use safi_core::{Engine, Result, Snapshot};
use safi_timeline::rollback::{Checks, Values};

use super::Machine;
use super::stepper::{low_bits, named_parts};
use crate::protocol::{Client, Step};

/// A stick is guessed a little wrong in every step, so such errors wait this many for a rollback,
/// or half as many as it is deep. They are a round trip old already, and deep rollbacks cost more.
const BETWEEN_ROLLBACKS: u32 = 4;
/// While guesses are right, a snapshot every so many steps keeps the next rollback short.
const BETWEEN_SNAPSHOTS: u32 = 8;

/// A step that has run on a guess.
struct Guess {
    step: Step,
    checks: Checks,
    fault: Result<()>,
    after: Option<Snapshot>,
}

/// The first step in which the checksum was not the host's.
pub(super) struct Desync {
    pub(super) step: u32,
    pub(super) parts: Vec<(String, u16)>,
    /// A world from before it, with its step, from which this machine's values can be had again.
    base: (u32, Snapshot),
}

pub(super) struct Prediction {
    /// The last step that has run as the host ran it, and is recorded.
    settled: u32,
    /// Those after it.
    guesses: VecDeque<Guess>,
    /// While there are guesses, the world after a step up to `settled`.
    base: Option<(u32, Snapshot)>,
    /// The newest step at the last rollback.
    corrected_at: u32,
    pub(super) desync: Option<Desync>,
}

impl Prediction {
    /// For a world that has just been loaded.
    pub(super) fn new(step: u32) -> Self {
        Self {
            settled: step,
            guesses: VecDeque::new(),
            base: None,
            corrected_at: step,
            desync: None,
        }
    }

    /// The step that the world is at.
    pub(super) fn head(&self) -> u32 {
        self.settled + self.guesses.len() as u32
    }

    /// Brings the world to `target`, with all that the host has confirmed.
    pub(super) fn advance(
        &mut self,
        machine: &mut Machine,
        engine: &mut Engine,
        client: &mut Client,
        target: u32,
    ) -> Result<()> {
        self.settle_right_guesses(machine, engine, client)?;
        let (head, target) = (self.head(), target.max(self.head()));
        if self.is_worth_correcting(client, target) {
            self.roll_back(machine, engine, client, head, head == target)?;
            self.corrected_at = target;
        }
        for number in head + 1..=target {
            client.add_input(
                number + machine.options.input_delay,
                machine.seating.sample(client.has_room_in(number)),
            );
            self.run(machine, engine, client, number == target)?;
            if number >= self.corrected_at + BETWEEN_SNAPSHOTS
                && number.is_multiple_of(BETWEEN_SNAPSHOTS)
                && let Some(last) = self.guesses.back_mut()
            {
                last.after = Some(engine.try_snapshot()?);
            }
        }
        let bases = self
            .base
            .iter()
            .chain(self.desync.as_ref().map(|desync| &desync.base));
        client.forget_until(bases.map(|base| base.0).min().unwrap_or(self.settled));
        Ok(())
    }

    fn settle_right_guesses(
        &mut self,
        machine: &mut Machine,
        engine: &mut Engine,
        client: &Client,
    ) -> Result<()> {
        while let Some(step) = client.step(self.settled + 1)
            && let Some(guess) = (self.guesses)
                .pop_front_if(|guess| step.edits.is_empty() && step.changes == guess.step.changes)
        {
            self.settle(machine, engine, step, guess.checks, guess.fault)?;
            if let Some(after) = guess.after {
                self.base = Some((self.settled, after));
            }
        }
        self.base.take_if(|_| self.guesses.is_empty());
        Ok(())
    }

    fn is_worth_correcting(&self, client: &Client, target: u32) -> bool {
        let numbered = (self.settled + 1..).zip(&self.guesses);
        let mut known = numbered
            .map_while(|(number, guess)| Some((client.step(number)?, &guess.step)))
            .peekable();
        let is_far_off = |(real, guess): (&Step, &Step)| {
            let [real_presses, guessed] =
                [real, guess].map(|step| step.changes.iter().filter(|one| one.1.is_sudden()));
            !real.edits.is_empty() || !real_presses.eq(guessed)
        };
        let patience = BETWEEN_ROLLBACKS.max(self.guesses.len() as u32 / 2);
        known.peek().is_some() && (target >= self.corrected_at + patience || known.any(is_far_off))
    }

    /// Goes back to the base, and runs up to `until` with what is known now.
    pub(super) fn roll_back(
        &mut self,
        machine: &mut Machine,
        engine: &mut Engine,
        client: &Client,
        until: u32,
        is_shown: bool,
    ) -> Result<()> {
        let Some(base) = self.base.take() else {
            return Ok(());
        };
        machine.stats.rollbacks += 1;
        machine.stats.rollback_depth = until - base.0;
        let length = machine.stepper.length * u64::from(until - self.settled);
        self.guesses.clear();
        engine.as_correction(length, |engine| {
            rerun(machine, engine, client, &base, self.settled)?;
            (self.settled + 1..=until).try_for_each(|number| {
                self.run(machine, engine, client, is_shown && number == until)
            })
        })
    }

    /// Runs the step after the head.
    fn run(
        &mut self,
        machine: &mut Machine,
        engine: &mut Engine,
        client: &Client,
        is_shown: bool,
    ) -> Result<()> {
        let number = self.head() + 1;
        if let Some(step) = client.step(number).filter(|_| self.guesses.is_empty()) {
            let (checks, fault) = machine.stepper.run(engine, number, step, is_shown, true);
            return self.settle(machine, engine, step, checks, fault);
        }
        if self.guesses.is_empty() {
            self.base = Some((self.settled, engine.try_snapshot()?));
        }
        let step = client.predict(number);
        let (checks, fault) = machine.stepper.run(engine, number, &step, is_shown, true);
        let after = None;
        self.guesses.push_back(Guess {
            step,
            checks,
            fault,
            after,
        });
        Ok(())
    }

    fn settle(
        &mut self,
        machine: &mut Machine,
        engine: &Engine,
        step: &Step,
        checks: Checks,
        fault: Result<()>,
    ) -> Result<()> {
        self.settled += 1;
        machine
            .recording
            .add(engine, step.to_frame(machine.stepper.length), &checks);
        // The host has had it too, and decides whether the match goes on.
        fault.unwrap_or_else(|error| tracing::error!("{error}"));
        if self.desync.is_none() && low_bits(&checks, engine) != step.check {
            let base = match self.base.clone() {
                Some(base) => base,
                None => (self.settled, engine.try_snapshot()?),
            };
            let step = self.settled;
            self.desync = Some(Desync {
                step,
                parts: named_parts(&checks, engine),
                base,
            });
        }
        Ok(())
    }

    /// Leaves the world at the last confirmed step, with every step up to there recorded.
    pub(super) fn finish(
        &mut self,
        machine: &mut Machine,
        engine: &mut Engine,
        client: &Client,
    ) -> Result<()> {
        self.settle_right_guesses(machine, engine, client)?;
        self.roll_back(machine, engine, client, self.settled, false)?;
        (self.head()..client.confirmed()).try_for_each(|_| self.run(machine, engine, client, false))
    }
}

impl Desync {
    /// What this machine makes of the steps up to `step`. It leaves the world there.
    pub(super) fn values_at(
        &self,
        machine: &mut Machine,
        engine: &mut Engine,
        client: &Client,
        step: u32,
    ) -> Result<Values> {
        rerun(machine, engine, client, &self.base, step)?;
        Ok(Values::of(engine.world()))
    }
}

/// Restores a world, and runs the steps after it again that have been dealt with already.
fn rerun(
    machine: &mut Machine,
    engine: &mut Engine,
    client: &Client,
    base: &(u32, Snapshot),
    until: u32,
) -> Result<()> {
    engine.restore(&base.1)?;
    for (number, step) in
        (base.0 + 1..=until).map_while(|number| Some((number, client.step(number)?)))
    {
        _ = machine.stepper.run(engine, number, step, false, false);
    }
    Ok(())
}
