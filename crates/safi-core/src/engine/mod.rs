//! A world with its frame.

mod admit;
pub mod online;
pub mod reload;
mod rewind;
mod saving;
mod settings;
mod snapshot;
mod tick;

use std::collections::HashMap;
use std::io::{self, Write};
use std::rc::Rc;
use std::time::Duration;

pub use rewind::Rewind;
use safi_ecs::pipeline::Node;
use safi_ecs::{BoxError, World};
use safi_host::time::Instant;
pub use saving::{GameCapture, LoadReport};
pub use snapshot::Snapshot;

use crate::input::InputState;
use crate::plugin::Plugins;
use crate::run_context::{RunContext, SetupContext};
use crate::schedule::Scheduler;
use crate::{
    Ambiguity, Clock, Control, EditorState, Error, Generated, IntoLabel, IntoSystems, Mode, Name,
    Phase, Pipeline, Presentation, Probe, ProbeId, Result, Rng, Schedule, Span, SystemId, Time,
    WorldExt, transform,
};

type EditHandler = Box<dyn Fn(&mut World, &str) -> Result<(), BoxError>>;

/// A world, its clock, its systems and its four pipelines. It touches no window, file or wall clock:
/// the caller hands each [`Frame`](crate::Frame) to [`tick`](Self::tick).
pub struct Engine {
    world: Box<World>,
    scheduler: Rc<Scheduler>,
    /// The mode that the hooks last heard of.
    announced: Mode,
    run_start: Option<Snapshot>,
    past: rewind::Past,
    mode_keys: bool,
    edit_handlers: HashMap<String, EditHandler>,
    refused_edits: Vec<Error>,
    save_rules: saving::SaveRules,
    settings: Vec<settings::Kept>,
    kept_through_rewinds: Vec<settings::Kept>,
    pub(crate) plugins: Plugins,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    /// An empty world in Edit, with 60 fixed steps a second.
    pub fn new() -> Self {
        crate::save::allow_common_types();
        let mut world = World::new();
        let scheduler = Scheduler::install(&mut world);
        world.construct_by_default::<EditorState>();
        world.construct_by_default::<Time>();
        transform::install(&mut world);
        world.init_singleton::<EditorState>();
        world.init_singleton::<Control>();
        world.init_singleton::<InputState>();
        world.init_singleton::<crate::Bindings>();
        world.init_singleton::<crate::WindowOptions>();
        world.init_singleton::<crate::Rumble>();
        world.init_singleton::<Presentation>();
        world.init_singleton::<Rng>();
        world.init_singleton::<RunContext>();
        world.init_singleton::<online::Pass>();
        world.init_singleton::<SetupContext>();
        world.init_singleton::<crate::store::AssetStore>();
        world.register::<Name>();
        world.register::<Generated>();
        world.register::<Rewind>();
        let mut engine = Self {
            world,
            scheduler,
            announced: Mode::Edit,
            run_start: None,
            past: Default::default(),
            mode_keys: true,
            edit_handlers: HashMap::new(),
            refused_edits: Vec::new(),
            save_rules: Default::default(),
            settings: Vec::new(),
            kept_through_rewinds: Vec::new(),
            plugins: Plugins::default(),
        };
        engine.change_clock(|_| {});
        engine.on_edit(online::SeatEdit::KIND, online::SeatEdit::apply);
        engine
            .add_built_in_systems()
            .expect("the engine's own systems are valid");
        engine
    }

    fn add_built_in_systems(&mut self) -> Result<()> {
        let propagate = |world: &mut World| _ = transform::propagate(world);
        self.add_system(
            Phase::PostUpdate,
            propagate.named("propagate_transforms").built_in(i8::MAX),
        )?;
        let poses = [
            (Phase::Late, "interpolate_poses"),
            (Phase::OnStore, "place_poses"),
            (Phase::PostFrame, "finish_poses"),
        ];
        for (phase, name) in poses {
            self.add_system(
                phase,
                transform::update_drawn_poses
                    .named(name)
                    .built_in(i8::MIN)
                    .for_picture(),
            )?;
        }
        Ok(())
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, to set it up. A change made here between ticks is in no frame, so a recording
    /// misses it: use an [`Edit`](crate::Edit) for that.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Adds a system or a tuple of them. See [`WorldExt::add_system`].
    pub fn add_system<M>(
        &mut self,
        phase: Phase,
        systems: impl IntoSystems<M>,
    ) -> Result<SystemId> {
        self.world.add_system(phase, systems)
    }

    /// Adds a phase that runs in the pipeline of `after`: behind it, and ahead of the next built-in one.
    pub fn add_phase(&mut self, name: &str, after: Phase) -> Result<Phase> {
        self.scheduler.add_phase(&mut self.world, name, after)
    }

    /// Switches systems on or off.
    pub fn set_system_enabled<M>(
        &mut self,
        systems: impl IntoLabel<M>,
        enabled: bool,
    ) -> Result<()> {
        self.world.set_system_enabled(systems, enabled)
    }

    /// Switches a phase on or off, with the custom phases that follow from it.
    pub fn set_phase_enabled(&mut self, phase: Phase, enabled: bool) -> Result<()> {
        self.scheduler
            .set_phase_enabled(&mut self.world, phase, enabled)
    }

    /// Sets what [`Edit::Custom`](crate::Edit::Custom) of this kind does. Given the same world and
    /// data it must do the same, or replays will differ. Kinds that start with `safi/` are Safi's own.
    pub fn on_edit(
        &mut self,
        kind: &str,
        handler: impl Fn(&mut World, &str) -> Result<(), BoxError> + 'static,
    ) {
        self.edit_handlers
            .insert(kind.to_owned(), Box::new(handler));
    }

    /// Why edits were refused since the last call: the latest hundred at most.
    pub fn take_refused_edits(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.refused_edits)
    }

    /// The mode.
    pub fn mode(&self) -> Mode {
        self.world.mode()
    }

    /// Sets the mode for the next tick. It restores nothing.
    pub fn set_mode(&mut self, mode: Mode) {
        self.world.set_mode(mode);
    }

    /// Whether the game has played since the last Stop.
    pub fn in_run(&self) -> bool {
        self.run_start.is_some()
    }

    /// What Stop would go back to.
    pub fn run_start(&self) -> Option<&Snapshot> {
        self.run_start.as_ref()
    }

    /// Whether F1, F7, F8 and F10 control the mode, as they do at first, or are ordinary keys.
    pub fn set_mode_keys(&mut self, on: bool) {
        self.mode_keys = on;
    }

    /// Whether the mode keys are on.
    pub fn has_mode_keys(&self) -> bool {
        self.mode_keys
    }

    /// The exact time.
    pub fn clock(&self) -> Clock {
        self.world.singleton().copied().unwrap_or_default()
    }

    /// Sets the seconds in a fixed step, and how many steps a frame may run. Zero means the default:
    /// 1/60 and 4.
    pub fn set_fixed_step(&mut self, seconds: f64, max_steps: u32) -> Result<()> {
        self.change_clock(|clock| {
            clock
                .set_step(seconds)
                .map(|()| clock.set_max_steps(max_steps))
        })
    }

    /// Changes the clock, and rounds `Time` from it again.
    fn change_clock<R>(&mut self, change: impl FnOnce(&mut Clock) -> R) -> R {
        let clock = self.world.init_singleton::<Clock>();
        let (result, time) = (change(clock), clock.time());
        self.world.set_singleton(time);
        result
    }

    /// Whether a system has asked to end the program.
    pub fn quit_requested(&self) -> bool {
        self.world
            .singleton::<Control>()
            .is_some_and(|control| control.quit)
    }

    /// Sets [`Presentation`].
    pub fn set_presenting(&mut self, on: bool) {
        self.world.init_singleton::<Presentation>().on = on;
    }

    /// Runs one pipeline's systems and nothing else, in any mode. The clock does not advance.
    pub fn run_pipeline(&mut self, pipeline: Pipeline, dt: impl Into<Span>) -> Result<()> {
        self.update_plan()?;
        let playing = self.mode() == Mode::Play;
        self.scheduler
            .run_pipeline(&mut self.world, pipeline, dt.into(), playing)?;
        self.scheduler.take_fault()
    }

    fn update_plan(&mut self) -> Result<()> {
        if self.world.is_in_system() {
            return Err(safi_ecs::Error::NestedPipeline.into());
        }
        self.scheduler.update_plan(&mut self.world)
    }

    /// Every system in running order, with what came of it in the last frame.
    pub fn schedule(&mut self) -> Result<Schedule> {
        self.update_plan()?;
        Ok(self.scheduler.explain(&self.world, self.announced))
    }

    /// The pairs of Rust systems in one phase that write the same data, and that no constraint
    /// orders. What a system does through `Commands` or `&mut World` is not known.
    pub fn ambiguities(&mut self) -> Result<Vec<Ambiguity>> {
        self.update_plan()?;
        Ok(self.scheduler.ambiguities())
    }

    /// Switches the timing of systems, which [`schedule`](Self::schedule) reports.
    pub fn set_profiling(&mut self, on: bool) {
        self.scheduler.set_profiling(&mut self.world, on);
    }

    /// Whether systems are being timed, for the schedule or for a trace.
    pub fn is_profiling(&self) -> bool {
        self.scheduler.is_profiling()
    }

    /// Adds one frame's render passes to the schedule's report and to the trace, while profiling.
    /// A program with a window calls it.
    pub fn note_gpu_times(&mut self, submitted: Instant, passes: Vec<(String, Duration)>) {
        self.scheduler.note_gpu_times(submitted, passes);
    }

    /// Adds a part of the program's own frame to the schedule's report and to the trace, while
    /// profiling. It began at `started`, and ends now.
    pub fn note_host_time(&mut self, name: &'static str, started: Instant) {
        self.scheduler.note_host_time(name, started);
    }

    /// Keeps the timing of every system and pipeline from now on.
    pub fn start_trace(&mut self) {
        self.scheduler.start_trace(&mut self.world);
    }

    /// Writes those timings in Chrome's trace format, which Perfetto opens.
    pub fn write_trace(&self, out: impl Write) -> io::Result<()> {
        self.scheduler.write_trace(out)
    }

    /// Has `probe` called around each fixed step and after each system, for tools that watch a
    /// simulation as it runs. Probes are called in the order in which they were added.
    pub fn add_probe(&mut self, probe: impl FnMut(&World, Probe) + 'static) -> ProbeId {
        self.scheduler.add_probe(Box::new(probe))
    }

    /// Drops a probe. Without any, and without the profiler, systems run on the faster path.
    pub fn remove_probe(&mut self, probe: ProbeId) {
        self.scheduler.remove_probe(probe);
    }

    /// A phase's flecs entity. Those of built-in phases are the same in every engine.
    #[doc(hidden)]
    pub fn phase_node(&self, phase: Phase) -> Result<Node> {
        self.scheduler.phase_node(phase)
    }

    /// A pipeline's flecs entity, which is the same in every engine.
    #[doc(hidden)]
    pub fn pipeline_node(&self, pipeline: Pipeline) -> Node {
        self.scheduler.pipeline_node(&self.world, pipeline)
    }
}
