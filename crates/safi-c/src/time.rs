//! What the clock knows beyond `SafiTime`.

use safi::engine::{Clock, Edit};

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
