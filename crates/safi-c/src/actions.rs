//! Named actions, and what they are bound to.

use safi::engine::{Actions, Binding, Bindings};
use safi::glam::Vec2;

use crate::error::{Result, or_zero, worked};
use crate::input::{SafiAxis, SafiButton, axis, button};
use crate::pointers::{Out, Text};
use crate::world::{WorldMut, WorldRef};

fn bind(world: WorldMut, action: Text, binding: Binding) -> Result {
    let action = action.get("action")?.to_owned();
    world.change(move |world| {
        world.init_singleton::<Bindings>().bind(&action, binding);
        Ok(())
    })
}

fn actions<'a>(world: WorldRef) -> Result<Actions<'a>> {
    Ok(Actions::of(world.unsynced()?))
}

#[unsafe(no_mangle)]
extern "C" fn safi_action_bind(world: WorldMut, action: Text, code: SafiButton) -> bool {
    worked(|| bind(world, action, button(code)?.into()))
}

#[unsafe(no_mangle)]
extern "C" fn safi_action_bind_pair(
    world: WorldMut,
    action: Text,
    negative: SafiButton,
    positive: SafiButton,
) -> bool {
    worked(|| {
        bind(
            world,
            action,
            Binding::pair(button(negative)?, button(positive)?),
        )
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_action_bind_cross(
    world: WorldMut,
    action: Text,
    up: SafiButton,
    left: SafiButton,
    down: SafiButton,
    right: SafiButton,
) -> bool {
    worked(|| {
        bind(
            world,
            action,
            Binding::cross([button(up)?, button(left)?, button(down)?, button(right)?]),
        )
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_action_bind_axis(world: WorldMut, action: Text, code: SafiAxis) -> bool {
    worked(|| bind(world, action, axis(code)?.into()))
}

#[unsafe(no_mangle)]
extern "C" fn safi_action_bind_stick(
    world: WorldMut,
    action: Text,
    x: SafiAxis,
    y: SafiAxis,
) -> bool {
    worked(|| {
        bind(
            world,
            action,
            Binding::Stick {
                x: axis(x)?,
                y: axis(y)?,
                scale: Vec2::ONE,
            },
        )
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_action_unbind(world: WorldMut, action: Text) -> bool {
    worked(|| {
        let action = action.get("action")?.to_owned();
        world.change(move |world| {
            world.init_singleton::<Bindings>().of_mut(&action).clear();
            Ok(())
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_action_held(world: WorldRef, action: Text) -> bool {
    or_zero(|| Ok(actions(world)?.held(action.get("action")?)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_action_pressed(world: WorldRef, action: Text) -> bool {
    or_zero(|| Ok(actions(world)?.pressed(action.get("action")?)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_action_released(world: WorldRef, action: Text) -> bool {
    or_zero(|| Ok(actions(world)?.released(action.get("action")?)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_action_value(world: WorldRef, action: Text) -> f32 {
    or_zero(|| Ok(actions(world)?.value(action.get("action")?)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_action_vector(world: WorldRef, action: Text, vector: Out<[f32; 2]>) {
    vector.set(or_zero(|| {
        Ok(actions(world)?.vector(action.get("action")?).into())
    }));
}

#[unsafe(no_mangle)]
extern "C" fn safi_action_rebind(world: WorldMut, action: Text, code: SafiButton) -> bool {
    worked(|| {
        let (action, button) = (action.get("action")?.to_owned(), button(code)?);
        world.change(move |world| {
            world.init_singleton::<Bindings>().rebind(&action, button);
            Ok(())
        })
    })
}
