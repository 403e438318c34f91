//! What the clock knows beyond `SafiTime`.

use flecs_ecs_sys as sys;
use safi::ecs::{BoxError, Component, World};
use safi::engine::{Clock, ESSENTIAL, Edit, Engine, IntoSystems, LoopContext, LoopHook, Phase};

use crate::app::queue;
use crate::error::{or_zero, worked};
use crate::online::is_between_steps;
use crate::world::{WorldMut, WorldRef};

#[unsafe(no_mangle)]
extern "C" fn safi_time_set_scale(world: WorldMut, scale: f64) -> bool {
    worked(|| {
        let mut checked = *world.singleton::<Clock>()?;
        checked.set_scale(scale)?;
        if !is_between_steps(world)? {
            *world.singleton()? = checked;
        }
        queue(world, Edit::SetScale(scale));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_time_scale(world: WorldRef) -> f64 {
    or_zero(|| Ok(world.singleton::<Clock>()?.scale()))
}

#[unsafe(no_mangle)]
extern "C" fn safi_time_steps(world: WorldRef) -> u64 {
    or_zero(|| Ok(world.singleton::<Clock>()?.steps()))
}

#[unsafe(no_mangle)]
extern "C" fn safi_time_elapsed(world: WorldRef) -> f64 {
    or_zero(|| Ok(world.singleton::<Clock>()?.elapsed().as_secs_f64()))
}

#[unsafe(no_mangle)]
extern "C" fn safi_time_dropped(world: WorldRef) -> f64 {
    or_zero(|| Ok(world.singleton::<Clock>()?.dropped().as_secs_f64()))
}

/// Where `time_scale` is in `ecs_world_info_t`: after three ids and two floats. The bindings' own
/// struct is laid out for other flecs addons.
const TIME_SCALE_OFFSET: usize = 3 * size_of::<u64>() + 2 * size_of::<f32>();

/// flecs's time scale as Safi last saw it. Any other value there is C's doing.
#[derive(Component)]
#[component(transient, path = "safi::FlecsTimeScale")]
struct Seen(f32);

/// What C has set since the last look, if anything.
fn take_change(world: &mut World) -> Option<f64> {
    // SAFETY: the world is alive, and its info has a float there.
    let scale = unsafe {
        let info = sys::ecs_get_world_info(world.raw().cast());
        info.byte_add(TIME_SCALE_OFFSET).cast::<f32>().read()
    };
    let before = std::mem::replace(&mut world.singleton_mut::<Seen>()?.0, scale);
    (before.to_bits() != scale.to_bits()).then_some(scale.into())
}

fn show_scale(world: &mut World) {
    let scale = world.singleton().map_or(1.0, Clock::scale) as f32;
    world
        .singleton_mut::<Seen>()
        .into_iter()
        .for_each(|seen| seen.0 = scale);
    // SAFETY: the world is alive, and this only stores the number.
    unsafe { sys::ecs_set_time_scale(world.raw().cast(), scale) };
}

/// A system's change is made inside the frame, so that a seek makes it again.
fn take_scale(world: &mut World) -> Result<(), BoxError> {
    if let Some(scale) = take_change(world) {
        world.init_singleton::<Clock>().set_scale(scale)?;
    }
    show_scale(world);
    Ok(())
}

/// A change between ticks is an edit, so that it is recorded.
struct BetweenTicks;

impl LoopHook for BetweenTicks {
    fn fill_frame(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
        let wanted = take_change(context.engine.world_mut());
        context.frame.edits.extend(wanted.map(Edit::SetScale));
        Ok(())
    }
}

/// Makes flecs's time scale and Safi's one.
pub(crate) fn install(engine: &mut Engine) -> safi::Result<()> {
    engine.world_mut().set_singleton(Seen(1.0));
    engine.add_loop_hook(BetweenTicks);
    let (show, take) = (
        show_scale.named("show_time_scale"),
        take_scale.named("take_time_scale"),
    );
    engine.add_system(Phase::PreFrame, show.in_set(ESSENTIAL).first())?;
    engine.add_system(Phase::PostFrame, take.in_set(ESSENTIAL).last())?;
    Ok(())
}
