//! Work that goes on around the ticks: sources of input, and devices that follow the game.

use std::any::type_name;
use std::panic::{AssertUnwindSafe, catch_unwind};

use safi_ecs::{self as ecs, BoxError};

use crate::{Engine, Frame};

/// A plugin's part in the program's loop. It is outside the simulation, so it may use devices, the
/// network and the wall clock, and it changes the game only by adding to the next [`Frame`].
///
/// While the timeline is not [live](HostState::is_live), edits that a hook adds are dropped.
///
/// An error or a panic ends the run. Once the editor is running, it is logged instead, and pauses
/// the game.
pub trait LoopHook: 'static {
    /// Runs once, before the other methods. If it fails, the hook is dropped.
    fn start(&mut self, _context: &mut LoopContext) -> Result<(), BoxError> {
        Ok(())
    }

    /// Adds input and edits to the frame that is about to run. It is not called during a replay or
    /// while the timeline shows the past, and so not for the frame that starts a branch.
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
    /// The next live frame. After a tick its `dt` is still that of the last one. A replay runs its
    /// own frames in place of it.
    pub frame: &'a mut Frame,
    /// How the program is running.
    pub host: &'a HostState,
    wants_cursor: bool,
}

impl LoopContext<'_> {
    /// Call it after a tick to keep the game from capturing the cursor, as an open menu does.
    pub fn keep_cursor_free(&mut self) {
        self.wants_cursor = true;
    }
}

/// What came of [`Engine::run_loop_hooks`].
#[derive(Debug, Default)]
#[must_use]
#[non_exhaustive]
pub struct LoopOutput {
    /// Whether a hook asked to [keep the cursor free](LoopContext::keep_cursor_free).
    pub wants_cursor: bool,
    /// The hooks that failed, in their order.
    pub errors: Vec<HookError>,
}

/// A [`LoopHook`]'s error or panic.
#[derive(Debug, thiserror::Error)]
#[error("the loop hook `{hook}` failed: {cause}")]
#[non_exhaustive]
pub struct HookError {
    /// The name of the hook's type, or of a frame source's function.
    pub hook: &'static str,
    /// What went wrong.
    pub cause: BoxError,
}

/// What the program around an engine tells its hooks.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct HostState {
    /// Whether someone sees and hears the run.
    pub has_window: bool,
    /// Whether the editor is open around the game.
    pub has_editor: bool,
    /// Whether ticks run new frames. They do not in a replay, or while the timeline shows the past.
    pub is_live: bool,
    /// Whether a recording is being played.
    pub is_replay: bool,
    /// Whether a seek is under way, so that the world is at no moment that anyone asked for.
    pub is_seeking: bool,
    /// Whether the last tick ran no frame, because the timeline holds the past still.
    pub is_still: bool,
    /// Whether the last tick ran the live frame that it was given.
    pub ran_live: bool,
    /// Whether an online match is under way. A tick then runs any number of steps, and of a
    /// client's frame only the input and the HUD's messages count.
    pub is_online: bool,
    /// The text that was typed into the game since the last tick.
    pub typed: String,
    /// The window's scale.
    pub pixels_per_point: f32,
}

impl Default for HostState {
    fn default() -> Self {
        Self {
            has_window: false,
            has_editor: false,
            is_live: true,
            is_replay: false,
            is_seeking: false,
            is_still: false,
            ran_live: true,
            is_online: false,
            typed: String::new(),
            pixels_per_point: 1.0,
        }
    }
}

struct FrameSource<F>(F);

impl<F: FnMut(&Engine, &mut Frame) -> Result<(), BoxError> + 'static> LoopHook for FrameSource<F> {
    fn fill_frame(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
        (self.0)(context.engine, context.frame)
    }
}

pub(crate) struct AddedHook {
    hook: Box<dyn LoopHook>,
    name: &'static str,
    has_started: bool,
}

impl AddedHook {
    fn call(&mut self, point: LoopPoint, context: &mut LoopContext) -> Result<(), BoxError> {
        if !self.has_started {
            self.hook.start(context)?;
            self.has_started = true;
        }
        match point {
            LoopPoint::Start => Ok(()),
            LoopPoint::FillFrame => self.hook.fill_frame(context),
            LoopPoint::BeforeTick => self.hook.before_tick(context),
            LoopPoint::AfterTick => self.hook.after_tick(context),
        }
    }
}

impl Engine {
    /// Adds a hook to the program's loop. Hooks run in the order of adding.
    pub fn add_loop_hook<H: LoopHook>(&mut self, hook: H) {
        self.add_named_hook(type_name::<H>(), Box::new(hook));
    }

    /// Adds a source of input or edits, such as a device, a bot or a socket: a hook that only
    /// [fills frames](LoopHook::fill_frame). What it adds is recorded, so a replay runs without it.
    pub fn add_frame_source<F>(&mut self, source: F)
    where
        F: FnMut(&Self, &mut Frame) -> Result<(), BoxError> + 'static,
    {
        let name = type_name::<F>().trim_end_matches("::{{closure}}");
        self.add_named_hook(name, Box::new(FrameSource(source)));
    }

    fn add_named_hook(&mut self, name: &'static str, hook: Box<dyn LoopHook>) {
        self.plugins.hooks.push(AddedHook {
            hook,
            name,
            has_started: false,
        });
    }

    /// Calls one method of every hook. An `App` does this; a loop of your own must too.
    pub fn run_loop_hooks(
        &mut self,
        point: LoopPoint,
        frame: &mut Frame,
        host: &HostState,
    ) -> LoopOutput {
        let (mut hooks, edits) = (std::mem::take(&mut self.plugins.hooks), frame.edits.len());
        let mut context = LoopContext {
            engine: self,
            frame,
            host,
            wants_cursor: false,
        };
        let mut errors = Vec::new();
        hooks.retain_mut(|added| {
            let outcome = catch_unwind(AssertUnwindSafe(|| added.call(point, &mut context)));
            let outcome = outcome.unwrap_or_else(|panic| Err(ecs::Error::from_panic(panic).into()));
            let hook = added.name;
            errors.extend(outcome.err().map(|cause| HookError { hook, cause }));
            added.has_started
        });
        let wants_cursor = context.wants_cursor;
        if !host.is_live {
            // An edit would hold the replay, or start a branch and so discard the run's future.
            frame.edits.truncate(edits);
        }
        hooks.append(&mut self.plugins.hooks);
        self.plugins.hooks = hooks;
        LoopOutput {
            wants_cursor,
            errors,
        }
    }
}
