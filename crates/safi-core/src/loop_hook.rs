//! Work that goes on around the ticks: sources of input, and devices that follow the game.

use safi_ecs::BoxError;

use crate::{Engine, Frame};

/// A plugin's part in the program's loop. It is outside the simulation, so it may use devices, the
/// network and the wall clock, and it changes the game only by adding to the next [`Frame`].
///
/// An error ends the run. In the editor it is logged, and pauses the game.
pub trait LoopHook: 'static {
    /// Runs once, before the first frame.
    fn start(&mut self, _context: &mut LoopContext) -> Result<(), BoxError> {
        Ok(())
    }

    /// Adds input and edits to the frame that is about to run. It is not called during a replay or
    /// while the timeline shows the past, where the frames are already known.
    fn fill_frame(&mut self, _context: &mut LoopContext) -> Result<(), BoxError> {
        Ok(())
    }

    /// Runs before every tick, when the frame is full. A UI takes its own input out of it here.
    fn before_tick(&mut self, _context: &mut LoopContext) -> Result<(), BoxError> {
        Ok(())
    }

    /// Runs after every tick, before the picture is drawn. The frame is now the next one.
    fn after_tick(&mut self, _context: &mut LoopContext) -> Result<(), BoxError> {
        Ok(())
    }
}

/// Which method of the hooks to call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoopPoint {
    /// [`LoopHook::start`].
    Start,
    /// [`LoopHook::fill_frame`].
    FillFrame,
    /// [`LoopHook::before_tick`].
    BeforeTick,
    /// [`LoopHook::after_tick`].
    AfterTick,
}

/// What a [`LoopHook`] works on.
#[non_exhaustive]
pub struct LoopContext<'a> {
    /// The engine. Change only what is outside the simulation, such as transient singletons: any
    /// other change is in no frame, so a replay would miss it.
    pub engine: &'a mut Engine,
    /// The next frame to run.
    pub frame: &'a mut Frame,
    /// How the program is running.
    pub host: &'a mut HostState,
}

/// What the program around an engine tells its hooks, and is told by them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HostState {
    /// Whether someone sees and hears the run.
    pub has_window: bool,
    /// Whether the editor is open around the game.
    pub has_editor: bool,
    /// Whether a seek is under way, so that the world is at no moment that anyone asked for.
    pub is_seeking: bool,
    /// Whether the last tick ran no frame, because the timeline holds the past still.
    pub is_still: bool,
    /// The text that was typed into the game since the last tick.
    pub typed: String,
    /// The window's scale.
    pub pixels_per_point: f32,
    /// Set it after a tick to keep the cursor free, as an open menu does.
    pub wants_cursor: bool,
}

impl Default for HostState {
    fn default() -> Self {
        Self {
            has_window: false,
            has_editor: false,
            is_seeking: false,
            is_still: false,
            typed: String::new(),
            pixels_per_point: 1.0,
            wants_cursor: false,
        }
    }
}

struct FrameSource<F>(F);

impl<F: FnMut(&Engine, &mut Frame) -> Result<(), BoxError> + 'static> LoopHook for FrameSource<F> {
    fn fill_frame(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
        (self.0)(context.engine, context.frame)
    }
}

impl Engine {
    /// Adds a hook to the program's loop. Hooks run in the order of adding.
    pub fn add_loop_hook(&mut self, hook: impl LoopHook) {
        self.plugins.hooks.push(Box::new(hook));
    }

    /// Adds a source of input or edits, such as a device, a bot or a socket: a hook that only
    /// [fills frames](LoopHook::fill_frame). What it adds is recorded, so a replay runs without it.
    pub fn add_frame_source(
        &mut self,
        source: impl FnMut(&Self, &mut Frame) -> Result<(), BoxError> + 'static,
    ) {
        self.add_loop_hook(FrameSource(source));
    }

    /// Calls one method of every hook, and gives the first error. An `App` does this; a loop of
    /// your own must too.
    pub fn run_loop_hooks(
        &mut self,
        point: LoopPoint,
        frame: &mut Frame,
        host: &mut HostState,
    ) -> Result<(), BoxError> {
        let mut hooks = std::mem::take(&mut self.plugins.hooks);
        let context = &mut LoopContext {
            engine: self,
            frame,
            host,
        };
        let mut first = Ok(());
        for hook in &mut hooks {
            first = first.and(match point {
                LoopPoint::Start => hook.start(context),
                LoopPoint::FillFrame => hook.fill_frame(context),
                LoopPoint::BeforeTick => hook.before_tick(context),
                LoopPoint::AfterTick => hook.after_tick(context),
            });
        }
        hooks.append(&mut self.plugins.hooks);
        self.plugins.hooks = hooks;
        first
    }
}
