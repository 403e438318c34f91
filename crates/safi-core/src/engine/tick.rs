//! One frame, from its edits and input to the picture.

use super::{Engine, Snapshot};
use crate::input::InputState;
use crate::save::SaveRequests;
use crate::{
    Clock, Control, Error, Frame, Mode, Phase, Pipeline, Presentation, Probe, Result, Span,
    transform,
};

/// Which movement is drawn interpolated.
#[derive(Clone, Copy, PartialEq)]
enum Glide {
    LastStep,
    /// Online, every pipeline runs at the pace of the steps.
    Frame,
    Nothing,
}

impl Engine {
    /// Runs one frame: startup systems, the frame's edits and input, then the variable, fixed, game
    /// and render pipelines.
    ///
    /// If a system fails, the game pauses, the frame is still drawn, and the error is
    /// [`Error::Fault`](crate::Error::Fault). If the systems cannot be ordered, nothing runs.
    pub fn tick(&mut self, frame: &Frame) -> Result<()> {
        self.update_plan()?;
        self.scheduler.begin_tick();
        self.past.reached = None;
        // Online, the program takes the requests of several steps at once.
        if let Some(requests) = self.world.singleton_mut::<SaveRequests>()
            && !self.scheduler.has_pictures_apart()
        {
            *requests = SaveRequests::default();
        }
        self.world.sync_foreign();
        self.world.begin_foreign_frame(frame.dt.as_secs_f32());
        let result = self.run_frame(frame);
        if self.world.end_foreign_frame() {
            self.control().quit();
        }
        result.and(self.scheduler.take_fault())
    }

    fn run_frame(&mut self, frame: &Frame) -> Result<()> {
        self.run_hook(Phase::Startup, self.mode())?;
        self.update_plan()?;
        self.admit(frame)?;
        self.scheduler.probe(&self.world, Probe::AfterEdits);
        let mut stepping = self.begin_single_step();
        // Stop must also undo what the variable pipeline does in the first frame of a run.
        let mut run_start = self.prepare_to_play(None)?;

        self.change_clock(|clock| clock.begin_frame(frame.dt));
        transform::begin_frame(&mut self.world);
        let glide = self.glide();
        if glide == Glide::Frame {
            transform::begin_last_step(&mut self.world);
        }
        self.run(Pipeline::Variable, frame.dt, self.mode() == Mode::Play)?;

        if self.stop_if_asked()? {
            run_start = None;
        }
        stepping = (self.begin_single_step() || stepping) && self.mode() == Mode::Play;
        run_start = self.prepare_to_play(run_start)?;
        let playing = self.mode() == Mode::Play;
        self.announce(if stepping { Mode::Paused } else { self.mode() }, run_start)?;

        if playing && !self.scheduler.has_fault() {
            self.play(frame.measured, stepping, glide)?;
        }
        if glide == Glide::Frame {
            transform::end_last_step(&mut self.world);
        }
        if !playing || stepping || self.scheduler.has_fault() {
            self.change_clock(Clock::empty_accumulator);
            transform::forget_motion(&mut self.world);
        }
        self.run(Pipeline::Render, frame.dt, playing)?;
        if self.scheduler.has_pictures_apart() {
            self.scheduler.skip_picture(&mut self.world);
        }
        transform::update_drawn_poses(&mut self.world);
        if (stepping || self.scheduler.has_fault()) && self.mode() == Mode::Play {
            self.set_mode(Mode::Paused);
        }
        Ok(())
    }

    fn glide(&self) -> Glide {
        if !self.scheduler.has_pictures_apart() || self.clock().scale() != 1.0 {
            return Glide::LastStep;
        }
        match self
            .world
            .singleton::<Presentation>()
            .is_none_or(|shown| shown.on)
        {
            true => Glide::Frame,
            false => Glide::Nothing,
        }
    }

    /// The gated half of the frame.
    fn play(&mut self, measured: bool, stepping: bool, glide: Glide) -> Result<()> {
        let steps = self.change_clock(|clock| match stepping {
            true => {
                clock.empty_accumulator();
                1
            }
            false => clock.take_steps(measured),
        });
        for step in 1..=steps {
            self.scheduler.probe(&self.world, Probe::BeforeStep);
            let dt = self.change_clock(Clock::begin_step);
            let glides = step == steps && glide == Glide::LastStep;
            if glides {
                transform::begin_last_step(&mut self.world);
            }
            self.run(Pipeline::Fixed, dt, true)?;
            if glides {
                transform::end_last_step(&mut self.world);
            }
            if !self.scheduler.has_fault() {
                self.follow_rewind();
            }
            self.scheduler.probe(&self.world, Probe::AfterStep);
            if self.scheduler.has_fault() {
                return Ok(());
            }
        }
        let dt = self.world.init_singleton::<Clock>().begin_game(stepping);
        self.run(Pipeline::Game, dt, true)
    }

    fn run(&mut self, pipeline: Pipeline, dt: Span, playing: bool) -> Result<()> {
        self.scheduler
            .run_pipeline(&mut self.world, pipeline, dt, playing)
    }

    pub(super) fn run_hook(&mut self, phase: Phase, mode: Mode) -> Result<()> {
        self.scheduler
            .run_sequence(&mut self.world, phase, mode == Mode::Play)
    }

    pub(super) fn control(&mut self) -> &mut Control {
        self.world.init_singleton()
    }

    fn begin_single_step(&mut self) -> bool {
        let stepping = std::mem::take(&mut self.control().step);
        if stepping {
            self.set_mode(Mode::Play);
        }
        stepping
    }

    /// Returns what Stop will go back to, if a run is about to begin.
    fn prepare_to_play(&mut self, earlier: Option<Snapshot>) -> Result<Option<Snapshot>> {
        if self.mode() != Mode::Play {
            return Ok(None);
        }
        if self.scheduler.has_fault() {
            self.set_mode(Mode::Paused);
            return Ok(None);
        }
        self.scheduler.retry_failed_systems();
        if earlier.is_some() || self.in_run() {
            return Ok(earlier);
        }
        // With nothing to go back to, playing would change the scene for good.
        let start = self
            .try_snapshot()
            .inspect_err(|_| self.set_mode(Mode::Edit));
        match start {
            Err(Error::Fault(fault)) => self.scheduler.raise(fault),
            other => return other.map(Some),
        }
        Ok(None)
    }

    /// Runs the hooks for a change of mode, and for the start of a run.
    fn announce(&mut self, mode: Mode, run_start: Option<Snapshot>) -> Result<()> {
        let former = std::mem::replace(&mut self.announced, mode);
        if mode != former {
            self.run_hook(Phase::Exit(former), mode)?;
        }
        if run_start.is_some() {
            self.run_start = run_start;
            self.run_hook(Phase::RunStart, Mode::Play)?;
        }
        if mode != former {
            self.run_hook(Phase::Enter(mode), mode)?;
        }
        Ok(())
    }

    pub(super) fn stop_if_asked(&mut self) -> Result<bool> {
        let asked = self.control().stop;
        if asked {
            self.stop()?;
        }
        Ok(asked)
    }

    pub(super) fn stop(&mut self) -> Result<()> {
        self.set_mode(Mode::Edit);
        if let Some(start) = self.run_start.clone() {
            let former = std::mem::replace(&mut self.announced, Mode::Edit);
            if former != Mode::Edit {
                self.run_hook(Phase::Exit(former), Mode::Edit)?;
            }
            self.run_hook(Phase::RunStop, Mode::Edit)?;
            self.go_back_to(&start)?;
            if former != Mode::Edit {
                self.run_hook(Phase::Enter(Mode::Edit), Mode::Edit)?;
            }
        }
        self.world.init_singleton::<InputState>().forget_gameplay();
        *self.control() = Control {
            quit: self.quit_requested(),
            ..Control::default()
        };
        Ok(())
    }
}
