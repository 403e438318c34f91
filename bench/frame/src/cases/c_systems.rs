//! Plain flecs systems in Safi's frame, against flecs's own loop.

use std::mem::zeroed;

use flecs_ecs_sys::*;
use safi_core::Transform;

use super::engines::{safi, time_frames};
use crate::harness::{Case, Figures, compare, timed};

pub const CASES: &[Case] = &[Case::new("c_systems_100", 1.25, c_systems_100)];

const SYSTEMS: usize = 100;
const ENTITIES: usize = 10;
const FRAMES: u32 = 2000;

unsafe extern "C-unwind" fn count_up(iter: *mut ecs_iter_t) {
    unsafe {
        let counters = ecs_field_w_size(iter, size_of::<u64>(), 0).cast::<u64>();
        (0..(*iter).count as usize).for_each(|row| *counters.add(row) += 1);
    }
}

/// Adds the systems and their entities. Returns one of those, and the component.
unsafe fn populate(world: *mut ecs_world_t) -> (u64, u64) {
    unsafe {
        let mut component: ecs_component_desc_t = zeroed();
        (component.type_.size, component.type_.alignment) = (8, 8);
        let counter = ecs_component_init(world, &component);
        for _ in 0..SYSTEMS {
            let mut system: ecs_system_desc_t = zeroed();
            system.entity = ecs_new_w_id(world, ecs_make_pair(EcsDependsOn, EcsOnUpdate));
            system.query.terms[0].id = counter;
            system.callback = Some(count_up);
            ecs_system_init(world, &system);
        }
        let entities = [(); ENTITIES].map(|()| ecs_new(world));
        for entity in entities {
            ecs_set_id(world, entity, counter, 8, std::ptr::from_ref(&0u64).cast());
        }
        (entities[0], counter)
    }
}

/// Safi's frame is one of Play, with a fixed step, physics, and the watch on C's transforms.
fn c_systems_100() -> Figures {
    let mut engine = safi();
    let world = engine.world_mut().raw().cast();
    engine.world_mut().watch_foreign_writes(Transform::eq);
    safi_physics::install(&mut engine).unwrap();
    unsafe {
        let plain = ecs_init();
        let counters = [world, plain].map(|world| (world, populate(world)));
        let figures = compare(
            15,
            || time_frames(&mut engine, FRAMES),
            || timed(FRAMES, || assert!(ecs_progress(plain, 1.0 / 60.0))),
        );
        let [ours, theirs] = counters
            .map(|(world, (entity, counter))| *ecs_get_id(world, entity, counter).cast::<u64>());
        assert!(ours == theirs && ours > 0);
        ecs_fini(plain);
        figures
    }
}
