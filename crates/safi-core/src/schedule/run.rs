//! Running pipelines, hooks and single systems.

use std::rc::Rc;

use safi_ecs::pipeline::{PipelineId, WorldScheduler};
use safi_ecs::{self as ecs, World};

use super::{Body, Entry, Phase, Pipeline, Probe, Scheduler};
use crate::input::InputState;
use crate::run_context::RunContext;
use crate::{Clock, Dt, Fault, Mode, Result, Span, WorldExt, transform};

/// What came of a system's turn.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Turn {
    Ran,
    Off,
    Failed,
    /// The condition that did not hold.
    Unmet(u32),
}

impl WorldScheduler for Scheduler {
    fn run_batch(&self, world: &mut World, pipeline: PipelineId, number: usize, dt: f32) {
        let pipeline = Pipeline::ALL[pipeline.index()];
        if number == 0 {
            self.open_pipeline(world, pipeline, dt);
        }
        let plan = self.plan.borrow().clone();
        let batches = &plan.pipelines[pipeline as usize];
        let Some(batch) = batches.get(number) else {
            return;
        };
        if number > 0 && self.watched.get() {
            self.after_foreign(world, &batches[number - 1].foreign);
        }
        batch
            .rust
            .iter()
            .for_each(|entry| self.take_turn(world, entry));
    }
}

impl Scheduler {
    pub(crate) fn begin_tick(&self) {
        self.tick.set(self.tick.get() + 1);
    }

    pub(crate) fn run_pipeline(
        &self,
        world: &mut World,
        pipeline: Pipeline,
        dt: Span,
        playing: bool,
    ) -> Result<()> {
        self.next_run.set(Some((dt, playing)));
        let started = self.watched.get().then(|| self.start_timing()).flatten();
        let result = world.run_pipeline(self.pipelines[pipeline as usize], dt.as_secs_f32());
        self.next_run.set(None);
        if self.watched.get() {
            let plan = self.plan.borrow().clone();
            if let Some(last) = plan.pipelines[pipeline as usize].last() {
                self.after_foreign(world, &last.foreign);
            }
            self.end_timing(started, pipeline);
        }
        Ok(result?)
    }

    /// It runs inside the pipeline, so that one run by hand through flecs gets it too.
    fn open_pipeline(&self, world: &mut World, pipeline: Pipeline, flecs_dt: f32) {
        let ordered = self.next_run.take();
        // A tick reports the error itself, the next time.
        if let Err(error) = self.update_plan(world)
            && ordered.is_none()
        {
            tracing::error!("{error}");
        }
        let (dt, playing) =
            ordered.unwrap_or_else(|| (flecs_dt.into(), world.mode() == Mode::Play));
        self.pipeline_ticks[pipeline as usize].set(Some(self.tick.get()));
        world.set_singleton(RunContext {
            pipeline: Some(pipeline),
            dt: Dt::new(dt),
            playing,
        });
        if pipeline != Pipeline::Render
            && let Some(input) = world.singleton_mut::<InputState>()
        {
            input.deliver(pipeline);
        }
        transform::propagate(world);
        if world.has_foreign_code() {
            world.advance_foreign_timers(self.pipelines[pipeline as usize], dt.as_secs_f64());
        }
        self.probe(world, Probe::BeforePipeline);
    }

    /// Runs a hook's systems, or the startup systems that have not run yet.
    pub(crate) fn run_sequence(
        &self,
        world: &mut World,
        phase: Phase,
        playing: bool,
    ) -> Result<()> {
        let plan = self.plan.borrow().clone();
        for entry in plan.sequences[phase.index()]
            .iter()
            .filter(|entry| !entry.done.get())
        {
            if entry.phase_disabled.get() || !world.is_node_enabled(entry.node) {
                continue;
            }
            entry.done.set(phase == Phase::Startup);
            world.set_singleton(RunContext {
                playing,
                ..RunContext::default()
            });
            transform::propagate(world);
            if entry.body.is_some() {
                self.take_turn(world, entry);
                continue;
            }
            world.run_foreign_system(entry.node, 0.0)?;
            entry.last.set((self.tick.get(), Turn::Ran));
            if self.watched.get() {
                self.after_foreign(world, std::slice::from_ref(entry));
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn take_turn(&self, world: &mut World, entry: &Rc<Entry>) {
        let Some(body) = &entry.body else { return };
        let body = &mut *body.borrow_mut();
        let unusual = entry.disabled.get()
            | entry.phase_disabled.get()
            | entry.faulted.get()
            | self.watched.get();
        let turn = if unusual || !body.conditions.is_empty() {
            self.take_unusual_turn(world, entry, body)
        } else {
            body.system
                .run(world)
                .map_or_else(|error| self.fail(world, entry, &error), |()| Turn::Ran)
        };
        entry.last.set((self.tick.get(), turn));
    }

    #[inline(never)]
    fn take_unusual_turn(&self, world: &mut World, entry: &Rc<Entry>, body: &mut Body) -> Turn {
        if entry.disabled.get() || entry.phase_disabled.get() || entry.faulted.get() {
            body.skip(world);
            return if entry.faulted.get() {
                Turn::Failed
            } else {
                Turn::Off
            };
        }
        let started = self.start_timing();
        let turn = run_if_due(world, body).unwrap_or_else(|error| self.fail(world, entry, &error));
        if let Some(started) = started {
            self.note_time(entry, started, started.elapsed());
        }
        if turn == Turn::Ran {
            self.probe(world, Probe::AfterSystem(&entry.name));
        }
        // With several steps in a frame, having run in one is the answer that matters.
        match (turn, entry.last.get()) {
            (Turn::Unmet(_), (tick, Turn::Ran)) if tick == self.tick.get() => Turn::Ran,
            _ => turn,
        }
    }

    fn after_foreign(&self, world: &mut World, entries: &[Rc<Entry>]) {
        self.note_foreign_times(world, entries);
        entries
            .iter()
            .for_each(|entry| self.probe(world, Probe::AfterSystem(&entry.name)));
    }

    #[cold]
    fn fail(&self, world: &World, entry: &Entry, error: &ecs::Error) -> Turn {
        entry.faulted.set(true);
        self.any_faulted.set(true);
        let frame = world.singleton().map_or(0, Clock::frame_count);
        let fault = Fault {
            system: entry.name.clone(),
            component: None,
            message: error.to_string(),
            frame,
        };
        self.raise(fault);
        Turn::Failed
    }

    pub(crate) fn raise(&self, fault: Fault) {
        match &mut *self.fault.borrow_mut() {
            // Only the first is returned, but none may pass in silence.
            Some(_) => tracing::error!("{fault}"),
            first => *first = Some(fault),
        }
    }

    pub(crate) fn has_fault(&self) -> bool {
        self.fault.borrow().is_some()
    }

    pub(crate) fn take_fault(&self) -> Result<()> {
        self.fault.take().map_or(Ok(()), |fault| Err(fault.into()))
    }

    /// Gives the systems that have failed another chance.
    pub(crate) fn retry_failed_systems(&self) {
        if self.any_faulted.take() {
            self.entries
                .borrow()
                .values()
                .for_each(|entry| entry.faulted.set(false));
        }
    }
}

/// Every condition is asked, so that each keeps its own count of time and events.
fn run_if_due(world: &mut World, body: &mut Body) -> Result<Turn, Box<ecs::Error>> {
    let (mut unmet, mut switched_off) = (None, false);
    for (nth, condition) in (0..).zip(&mut body.conditions) {
        if !condition.test.run(world)? {
            unmet = unmet.or(Some(nth));
            switched_off |= !condition.periodic;
        }
    }
    if switched_off {
        body.system.skip(world);
    }
    unmet.map_or_else(
        || body.system.run(world).map(|()| Turn::Ran),
        |nth| Ok(Turn::Unmet(nth)),
    )
}
