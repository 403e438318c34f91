//! Making an engine ready for C, the ids that C knows it by, and the order of systems.

use std::ffi::CStr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use flecs_ecs_sys as sys;
use safi::App;
use safi::ecs::pipeline::Node;
use safi::ecs::{Entity, World};
use safi::engine::{
    EditorState, Engine, Mode, Name, Phase, Pipeline, SystemId, Time, Transform, WorldExt,
};

use crate::error::{Result, or_zero, worked};
use crate::physics_queries;
use crate::pointers::Text;
use crate::world::{Id, WorldMut, check_alive};

/// Declares the ids that C reads as globals. Every world stores the same values.
macro_rules! globals {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        #[allow(non_upper_case_globals)]
        static $name: AtomicU64 = AtomicU64::new(0);
    )*};
}

globals! {
    FLECS_IDSafiTransformID_ FLECS_IDSafiTimeID_ FLECS_IDSafiEditorStateID_ SafiTransient
    SafiStartup SafiFixedUpdate SafiGamePhase SafiLate SafiRunStart SafiRunStop
    SafiEnterEdit SafiEnterPlay SafiEnterPaused SafiExitEdit SafiExitPlay SafiExitPaused
}

static PIPELINES: [AtomicU64; 4] = [const { AtomicU64::new(0) }; 4];

/// An app with everything installed, and with Safi's components named in flecs.
pub(crate) fn new_app() -> Result<App> {
    safi::start_logging();
    let mut engine = Engine::new();
    #[cfg(target_os = "linux")]
    log_flecs_to_stderr();
    export(&mut engine)?;
    Ok(App::from_engine(engine)
        .add_plugin(physics_queries::install)
        .add_plugin(crate::animation::install)
        .add_plugin(crate::inbox::install)
        .add_plugin(crate::time::install))
}

/// flecs prints to stdout, and aborts without flushing it: in a pipe, its message would be lost.
#[cfg(target_os = "linux")]
fn log_flecs_to_stderr() {
    unsafe extern "C" {
        static stderr: *mut std::ffi::c_void;
    }
    static ONCE: std::sync::Once = std::sync::Once::new();
    // SAFETY: it is written once, before C has a world of Safi's to log from.
    ONCE.call_once(|| unsafe {
        if sys::ecs_os_api.log_out_.is_null() {
            sys::ecs_os_api.log_out_ = stderr;
        }
    });
}

fn export(engine: &mut Engine) -> Result {
    for (global, phase) in [
        (&SafiStartup, Phase::Startup),
        (&SafiFixedUpdate, Phase::FixedUpdate),
        (&SafiGamePhase, Phase::Game),
        (&SafiLate, Phase::Late),
        (&SafiRunStart, Phase::RunStart),
        (&SafiRunStop, Phase::RunStop),
        (&SafiEnterEdit, Phase::Enter(Mode::Edit)),
        (&SafiEnterPlay, Phase::Enter(Mode::Play)),
        (&SafiEnterPaused, Phase::Enter(Mode::Paused)),
        (&SafiExitEdit, Phase::Exit(Mode::Edit)),
        (&SafiExitPlay, Phase::Exit(Mode::Play)),
        (&SafiExitPaused, Phase::Exit(Mode::Paused)),
    ] {
        global.store(engine.phase_node(phase)?.to_bits(), Relaxed);
    }
    for (global, pipeline) in PIPELINES.iter().zip(Pipeline::ALL) {
        global.store(engine.pipeline_node(pipeline).to_bits(), Relaxed);
    }
    let world = engine.world_mut();
    // SAFETY: the world is new, so the names are free, and all three types are plain numbers.
    unsafe {
        FLECS_IDSafiTransformID_.store(world.export::<Transform>(c"SafiTransform"), Relaxed);
        FLECS_IDSafiTimeID_.store(world.export::<Time>(c"SafiTime"), Relaxed);
        FLECS_IDSafiEditorStateID_.store(world.export::<EditorState>(c"SafiEditorState"), Relaxed);
        sys::ecs_set_name(
            world.raw().cast(),
            world.transient_tag(),
            c"SafiTransient".as_ptr(),
        );
    }
    SafiTransient.store(world.transient_tag(), Relaxed);
    world.watch_foreign_writes(|a: &Transform, b: &Transform| bits(a) == bits(b));
    world.on_foreign_sync(copy_names);
    Ok(())
}

#[inline]
fn bits(transform: &Transform) -> ([u32; 3], [u32; 4], [u32; 3]) {
    let Transform {
        position,
        rotation,
        scale,
    } = transform;
    (
        position.to_array().map(f32::to_bits),
        rotation.to_array().map(f32::to_bits),
        scale.to_array().map(f32::to_bits),
    )
}

/// Shows an entity in the editor under its flecs name.
fn copy_names(world: &mut World, entities: &[Entity]) {
    for &entity in entities {
        let Some(id) = world.flecs_id(entity) else {
            continue;
        };
        // SAFETY: the entity is alive, and its name is null or a C string.
        let name = unsafe {
            sys::ecs_get_name(world.raw().cast(), id)
                .as_ref()
                .map(|name| CStr::from_ptr(name))
        };
        if let Some(name) = name.map(|name| Name::new(name.to_string_lossy())) {
            _ = world.insert(entity, name);
        }
    }
}

fn pipeline(pipeline: Pipeline) -> Result<Id> {
    let id = &PIPELINES[pipeline as usize];
    if id.load(Relaxed) == 0 {
        export(&mut Engine::new())?;
    }
    Ok(id.load(Relaxed))
}

#[unsafe(no_mangle)]
extern "C" fn safi_ecs_variable_pipeline() -> Id {
    or_zero(|| pipeline(Pipeline::Variable))
}

#[unsafe(no_mangle)]
extern "C" fn safi_ecs_fixed_pipeline() -> Id {
    or_zero(|| pipeline(Pipeline::Fixed))
}

#[unsafe(no_mangle)]
extern "C" fn safi_ecs_game_pipeline() -> Id {
    or_zero(|| pipeline(Pipeline::Game))
}

#[unsafe(no_mangle)]
extern "C" fn safi_ecs_render_pipeline() -> Id {
    or_zero(|| pipeline(Pipeline::Render))
}

fn node(world: WorldMut, id: Id) -> Result<SystemId> {
    check_alive(world.unsynced()?, id)?;
    // SAFETY: the scheduler only reads it, and refuses one that is no system.
    Ok(unsafe { Node::from_bits(id) }.into())
}

#[unsafe(no_mangle)]
extern "C" fn safi_system_after(world: WorldMut, system: Id, other: Id) -> bool {
    worked(|| {
        Ok(world
            .unsynced()?
            .run_after(node(world, system)?, node(world, other)?)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_system_before(world: WorldMut, system: Id, other: Id) -> bool {
    worked(|| {
        Ok(world
            .unsynced()?
            .run_before(node(world, system)?, node(world, other)?)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_system_after_name(world: WorldMut, system: Id, name: Text) -> bool {
    worked(|| {
        Ok(world
            .unsynced()?
            .run_after(node(world, system)?, name.get("name")?)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_system_before_name(world: WorldMut, system: Id, name: Text) -> bool {
    worked(|| {
        Ok(world
            .unsynced()?
            .run_before(node(world, system)?, name.get("name")?)?)
    })
}
