//! Paths and agents.

use std::ffi::c_uint;

use safi::navigation::{NavAgent, NavStatus, Navigation};

use crate::components::link;
use crate::error::{Result, or_zero, remember, worked};
use crate::pointers::{In, Out};
use crate::world::{Id, WorldMut, WorldRef, id_of};

type SafiNavStatus = c_uint;

#[derive(Clone, Copy)]
#[repr(C)]
struct SafiWaypoint {
    position: [f32; 3],
    link: Id,
}

#[unsafe(no_mangle)]
extern "C" fn safi_find_path(
    world: WorldMut,
    from: In<[f32; 3]>,
    to: In<[f32; 3]>,
    waypoints: Out<SafiWaypoint>,
    capacity: usize,
) -> usize {
    or_zero(|| {
        let world = world.get()?;
        let path = Navigation::of(world)
            .path(from.vector("from")?, to.vector("to")?)
            .map_err(|why| why.to_string())?;
        let all = path.waypoints.iter().map(|own| SafiWaypoint {
            position: own.position.into(),
            link: own.link.map_or(0, |link| id_of(world, link)),
        });
        Ok(waypoints.fill(capacity, all))
    })
}

fn checked(speed: f32) -> Result<f32> {
    Ok((0.0..=1000.0)
        .contains(&speed)
        .then_some(speed)
        .ok_or_else(|| format!("an agent's speed cannot be {speed}"))?)
}

#[unsafe(no_mangle)]
extern "C" fn safi_agent_go_to(
    world: WorldMut,
    entity: Id,
    destination: In<[f32; 3]>,
    speed: f32,
) -> bool {
    worked(|| {
        let (destination, speed) = (destination.vector("destination")?, checked(speed)?);
        world.change_entity(entity, move |world, entity| {
            let mut agent = world.get::<NavAgent>(entity).cloned().unwrap_or_default();
            agent.go_to(destination);
            Ok(world.insert(entity, agent.with_speed(speed))?)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_agent_follow(world: WorldMut, entity: Id, target: Id, speed: f32) -> bool {
    worked(|| {
        let speed = checked(speed)?;
        world.change_entity(entity, move |world, entity| {
            let target = link(world, target)?;
            let mut agent = world
                .get(entity)
                .cloned()
                .unwrap_or_else(|| NavAgent::following(target));
            agent.follows = target;
            Ok(world.insert(entity, agent.with_speed(speed))?)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_agent_stop(world: WorldMut, entity: Id) -> bool {
    worked(|| world.update::<NavAgent, _>(entity, |own| own.stop()))
}

#[unsafe(no_mangle)]
extern "C" fn safi_agent_status(world: WorldRef, entity: Id) -> SafiNavStatus {
    or_zero(|| {
        Ok(match world.read::<NavAgent>(entity)?.status() {
            NavStatus::Moving => 1,
            NavStatus::Arrived => 2,
            NavStatus::Failed(why) => {
                remember(why);
                3
            }
            NavStatus::Blocked => 4,
            _ => 0,
        })
    })
}
