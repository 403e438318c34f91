//! flecs pipelines, phases and systems, as far as a scheduler needs them. Games do not use this.
//!
//! flecs takes about 150 ns to dispatch a system. So Rust systems that follow one another run from
//! one flecs system, a *batch*, while each is still a [`Node`] that can be named and disabled.
//! Systems written against flecs itself are *foreign*, and flecs runs them between the batches.

mod nodes;
mod timers;

use std::any::Any;
use std::collections::HashMap;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr;
use std::rc::Rc;

use flecs_ecs_sys as sys;
pub use nodes::{BuiltinPhase, Node};

use crate::{Error, World};

/// One of a world's pipelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PipelineId(usize);

impl PipelineId {
    /// How many pipelines were created before it.
    pub fn index(self) -> usize {
        self.0
    }
}

/// What runs at one place in a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// The next batch of Rust systems.
    Batch,
    /// A foreign system.
    Foreign(Node),
}

/// Runs one batch, given its pipeline, its number there, and flecs's `delta_time`.
pub type BatchRunner = dyn Fn(&mut World, PipelineId, usize, f32);

/// A [`BatchRunner`] that code inside a system can find again, to add or switch systems.
pub trait WorldScheduler: Any {
    /// Runs one batch.
    fn run_batch(&self, world: &mut World, pipeline: PipelineId, number: usize, dt: f32);

    /// Makes it what the world's batches call.
    fn attach(self: Rc<Self>, world: &mut World)
    where
        Self: Sized,
    {
        world.graph.runner = Some(self);
    }

    /// The one that is attached, if it is of this type.
    fn attached_to(world: &World) -> Option<Rc<Self>>
    where
        Self: Sized,
    {
        (world.graph.runner.clone()? as Rc<dyn Any>).downcast().ok()
    }
}

struct PlainRunner(Rc<BatchRunner>);

impl WorldScheduler for PlainRunner {
    fn run_batch(&self, world: &mut World, pipeline: PipelineId, number: usize, dt: f32) {
        self.0(world, pipeline, number, dt);
    }
}

struct Pipeline {
    entity: u64,
    /// Marks the systems that belong to it.
    tag: u64,
    /// Batch 0 opens every run, even with nothing to do.
    batches: Vec<u64>,
    /// Its batches and foreign systems. One that is deleted is struck off at once.
    members: Vec<(u64, *mut sys::ecs_system_t)>,
    /// Whether its last turn is a foreign system's.
    ends_foreign: bool,
}

#[derive(Default)]
pub(crate) struct Graph {
    pipelines: Vec<Pipeline>,
    /// The component by which pipelines sort their systems.
    rank_id: u64,
    runner: Option<Rc<dyn WorldScheduler>>,
    running: bool,
    /// Batch 0 of the pipeline that flecs is about to run has had its turn.
    opened: bool,
    in_frame: bool,
    /// A panic that must wait until flecs has returned.
    panic: Option<Box<dyn Any + Send>>,
    /// When each system and phase appeared. flecs ids cannot tell, because they are recycled.
    creation_order: HashMap<u64, u64>,
    created_so_far: u64,
    changed: bool,
    timers: timers::Timers,
}

const BATCH_BITS: u32 = 20;

// It is not in flecs's header, which is one reason why its version is pinned.
unsafe extern "C-unwind" {
    fn flecs_run_system(
        world: *mut sys::ecs_world_t,
        stage: *mut c_void,
        system: u64,
        data: *mut sys::ecs_system_t,
        stage_index: i32,
        stage_count: i32,
        delta_time: f32,
        param: *mut c_void,
    ) -> u64;
}

impl World {
    pub(crate) fn set_up_graph(&mut self) {
        self.graph.rank_id =
            self.create_component(size_of::<u32>(), align_of::<u32>(), Default::default());
        self.take_over_timers();
        self.watch_nodes();
    }

    /// Sets what batches call.
    pub fn set_batch_runner(&mut self, runner: Rc<BatchRunner>) {
        Rc::new(PlainRunner(runner)).attach(self);
    }

    /// Creates a pipeline that holds batch 0 and nothing else.
    pub fn create_pipeline(&mut self, name: &str) -> PipelineId {
        let (entity, tag) = (self.create_node(name).0, self.create_node("").0);
        let mut zeroed = MaybeUninit::<sys::ecs_pipeline_desc_t>::zeroed();
        // SAFETY: flecs's constants are set, the ids are alive and the description is complete.
        // It stays in place because flecs compares its padding too.
        unsafe {
            let desc = zeroed.assume_init_mut();
            desc.entity = entity;
            for (term, id) in
                desc.query
                    .terms
                    .iter_mut()
                    .zip([sys::EcsSystem, self.graph.rank_id, tag])
            {
                term.id = id;
                term.inout = sys::ecs_inout_kind_t_EcsIn as i16;
            }
            desc.query.order_by = self.graph.rank_id;
            desc.query.order_by_callback = Some(compare_ranks);
            sys::ecs_pipeline_init(self.raw, desc);
        }
        self.graph.pipelines.push(Pipeline {
            entity,
            tag,
            batches: Vec::new(),
            members: Vec::new(),
            ends_foreign: false,
        });
        let id = PipelineId(self.graph.pipelines.len() - 1);
        self.set_turns(id, &[]);
        id
    }

    /// The pipeline's own entity.
    pub fn pipeline_node(&self, pipeline: PipelineId) -> Node {
        Node(self.graph.pipelines[pipeline.0].entity)
    }

    /// Sets what runs after batch 0.
    pub fn set_turns(&mut self, pipeline: PipelineId, turns: &[Turn]) {
        let mut order = Vec::new();
        let mut batches = 0;
        for turn in [Turn::Batch].iter().chain(turns) {
            match *turn {
                Turn::Foreign(node) => order.push(node.0),
                Turn::Batch => {
                    order.push(self.batch(pipeline, batches));
                    batches += 1;
                }
            }
        }
        self.graph.pipelines[pipeline.0].ends_foreign =
            matches!(turns.last(), Some(Turn::Foreign(_)));
        let (raw, rank_id) = (self.raw, self.graph.rank_id);
        let tag = self.graph.pipelines[pipeline.0].tag;
        let former = std::mem::take(&mut self.graph.pipelines[pipeline.0].members);
        let kept: std::collections::HashSet<u64> = order.iter().copied().collect();
        // SAFETY: former members are alive, and new ones are used only if they are living systems.
        unsafe {
            for (id, _) in former.into_iter().filter(|(id, _)| !kept.contains(id)) {
                sys::ecs_remove_id(raw, id, tag);
            }
            for (rank, id) in (0u32..).zip(order) {
                if let Some(system) = self.system_data(Node(id)) {
                    sys::ecs_set_id(
                        raw,
                        id,
                        rank_id,
                        size_of::<u32>(),
                        ptr::from_ref(&rank).cast(),
                    );
                    sys::ecs_add_id(raw, id, tag);
                    self.graph.pipelines[pipeline.0].members.push((id, system));
                }
            }
        }
    }

    fn batch(&mut self, pipeline: PipelineId, number: usize) -> u64 {
        if let Some(&existing) = self.graph.pipelines[pipeline.0].batches.get(number) {
            return existing;
        }
        let desc = sys::ecs_system_desc_t {
            entity: self.create_own(),
            callback: Some(run_batch),
            ctx: ptr::without_provenance_mut(pipeline.0 << BATCH_BITS | number),
            immediate: true,
            ..Default::default()
        };
        // SAFETY: the description is complete.
        let created = unsafe { sys::ecs_system_init(self.raw, &desc) };
        self.graph.pipelines[pipeline.0].batches.push(created);
        created
    }

    /// Whether a system is running, or flecs is holding changes back for one.
    pub fn is_in_system(&self) -> bool {
        self.graph.running || self.is_deferred()
    }

    /// `work` returns whether foreign code ran after its last batch.
    fn outside_systems(&mut self, work: impl FnOnce(&mut Self) -> bool) -> Result<(), Error> {
        if self.is_in_system() {
            return Err(Error::NestedPipeline);
        }
        self.graph.running = true;
        let ends_foreign = work(self);
        self.sync_after(ends_foreign);
        self.graph.running = false;
        self.graph
            .panic
            .take()
            .map_or(Ok(()), |payload| resume_unwind(payload))
    }

    /// Runs a pipeline. One that holds only batch 0 is spared flecs's dispatch.
    pub fn run_pipeline(&mut self, pipeline: PipelineId, dt: f32) -> Result<(), Error> {
        let is_lone = |world: &Self| world.graph.pipelines[pipeline.0].members.len() == 1;
        self.outside_systems(|world| {
            if is_lone(world) {
                world.call_batch(pipeline, 0, dt, false);
                // The batch may have given the pipeline more turns.
                if is_lone(world) {
                    return false;
                }
                world.graph.opened = true;
            }
            // SAFETY: the pipeline is alive and no other is running.
            unsafe {
                sys::ecs_run_pipeline(world.raw, world.graph.pipelines[pipeline.0].entity, dt)
            };
            world.graph.opened = false;
            world.graph.pipelines[pipeline.0].ends_foreign
        })
    }

    fn call_batch(&mut self, pipeline: PipelineId, number: usize, dt: f32, after_foreign: bool) {
        let Some(runner) = self.graph.runner.clone() else {
            return;
        };
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            self.sync_after(after_foreign);
            runner.run_batch(self, pipeline, number, dt);
        }));
        if let Err(payload) = outcome {
            self.graph.panic.get_or_insert(payload);
        }
    }

    /// Runs one foreign system outside any pipeline, and applies what it deferred.
    pub fn run_foreign_system(&mut self, system: Node, dt: f32) -> Result<(), Error> {
        let Some(data) = self.system_data(system) else {
            return Ok(());
        };
        // SAFETY: it is a living system, run as a pipeline would run it. `ecs_run` would give an
        // immediate one a stage, where it expects the world.
        self.outside_systems(|world| unsafe {
            let raw = world.raw;
            if (*data).immediate {
                sys::ecs_defer_begin(raw);
                flecs_run_system(
                    raw,
                    ptr::null_mut(),
                    system.0,
                    data,
                    0,
                    1,
                    dt,
                    ptr::null_mut(),
                );
                sys::ecs_defer_end(raw);
            } else {
                sys::ecs_run(raw, system.0, dt, ptr::null_mut());
            }
            true
        })
    }

    /// Opens a flecs frame, so that foreign code sees flecs's own frame count and time advance.
    pub fn begin_foreign_frame(&mut self, dt: f32) {
        if self.foreign && !self.graph.in_frame && !self.is_in_system() {
            self.graph.in_frame = true;
            // SAFETY: no frame is open. Given zero, flecs would measure a time of its own.
            unsafe { sys::ecs_frame_begin(self.raw, dt.max(f32::MIN_POSITIVE)) };
        }
    }

    /// Closes that frame. Returns whether foreign code has asked to quit.
    pub fn end_foreign_frame(&mut self) -> bool {
        if self.is_in_system() || !std::mem::take(&mut self.graph.in_frame) {
            return false;
        }
        // SAFETY: a frame is open, and no system is running.
        unsafe {
            sys::ecs_frame_end(self.raw);
            sys::ecs_should_quit(self.raw)
        }
    }

    /// Only a foreign system, or the caller of a run by hand, is likely to have written values.
    /// An observer's writes wait for the next of those, or the next frame.
    #[inline]
    fn sync_after(&mut self, foreign_code: bool) {
        match foreign_code {
            true => self.sync_foreign(),
            false => self.sync_foreign_entities(),
        }
    }

    /// When a pipeline's systems change in mid-run, flecs resumes after the last one that has run
    /// in its current frame. A pipeline can run many times in a frame, so the marks must be wiped.
    fn forget_earlier_runs(&mut self, pipeline: PipelineId) {
        for &(_, system) in self.graph.pipelines[pipeline.0].members.iter().skip(1) {
            // SAFETY: members are living systems.
            unsafe { (*system).last_frame = 0 };
        }
    }
}

unsafe extern "C-unwind" fn compare_ranks(
    _: u64,
    a: *const c_void,
    _: u64,
    b: *const c_void,
) -> i32 {
    // SAFETY: flecs passes two values of the rank component.
    unsafe { (*a.cast::<u32>()).cmp(&*b.cast::<u32>()) as i32 }
}

unsafe extern "C-unwind" fn run_batch(iter: *mut sys::ecs_iter_t) {
    // SAFETY: flecs passes a valid iterator, and whoever started the pipeline waits for it.
    let (world, code, dt) = unsafe {
        (
            World::from_raw((*iter).real_world.cast()),
            (*iter).ctx.addr(),
            (*iter).delta_time,
        )
    };
    let Some(world) = world else { return };
    let (pipeline, number) = (
        PipelineId(code >> BATCH_BITS),
        code & ((1 << BATCH_BITS) - 1),
    );

    if !std::mem::take(&mut world.graph.opened) {
        let was_running = std::mem::replace(&mut world.graph.running, true);
        // SAFETY: flecs defers even around an immediate system; Rust systems need the world itself.
        unsafe { sys::ecs_defer_end(world.raw) };
        world.call_batch(pipeline, number, dt, number > 0 || !was_running);
        // SAFETY: it reopens the deferral that flecs expects to end.
        unsafe { sys::ecs_defer_begin(world.raw) };
        world.graph.running = was_running;
    }
    if number == 0 {
        world.forget_earlier_runs(pipeline);
    }
}
