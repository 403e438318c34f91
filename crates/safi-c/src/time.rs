//! What the clock knows beyond `SafiTime`.

use flecs_ecs_sys as sys;
use safi::ecs::BoxError;
use safi::engine::{Clock, Edit, Engine, LoopContext, LoopHook};

use crate::app::queue;
use crate::error::{or_zero, worked};
use crate::world::{WorldMut, WorldRef};

#[unsafe(no_mangle)]
extern "C" fn safi_time_set_scale(world: WorldMut, scale: f64) -> bool {
    worked(|| {
        world.singleton::<Clock>()?.set_scale(scale)?;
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

/// Keeps flecs's time scale equal to Safi's, and puts a change that C makes to it in the next frame.
pub(crate) struct FlecsTimeScale {
    written: f32,
}

impl FlecsTimeScale {
    pub(crate) fn new() -> Self {
        Self { written: 1.0 }
    }

    fn changed(&self, engine: &mut Engine) -> Option<f32> {
        // SAFETY: the world is alive, and its info has a float there.
        let scale = unsafe {
            let info = sys::ecs_get_world_info(engine.world_mut().raw().cast());
            info.byte_add(TIME_SCALE_OFFSET).cast::<f32>().read()
        };
        (scale.to_bits() != self.written.to_bits()).then_some(scale)
    }

    fn write(&mut self, engine: &mut Engine, scale: f32) {
        self.written = scale;
        // SAFETY: the world is alive, and no system is running.
        unsafe { sys::ecs_set_time_scale(engine.world_mut().raw().cast(), scale) };
    }
}

impl LoopHook for FlecsTimeScale {
    fn fill_frame(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
        let wanted = self.changed(context.engine);
        context
            .frame
            .edits
            .extend(wanted.map(|scale| Edit::SetScale(scale.into())));
        let scale = wanted.unwrap_or(context.engine.clock().scale() as f32);
        self.write(context.engine, scale);
        Ok(())
    }

    /// A frame that is run again has the edit after it already.
    fn after_tick(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
        if !context.host.is_live || self.changed(context.engine).is_none() {
            let scale = context.engine.clock().scale() as f32;
            self.write(context.engine, scale);
        }
        Ok(())
    }
}
