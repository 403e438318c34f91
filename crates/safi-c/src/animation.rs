//! Animation graphs and their events.

use std::ffi::c_char;

use safi::animation::{AnimationEvent, AnimationGraph, Animator, Skeleton};
use safi::assets::{Assets, LoadedModel};
use safi::engine::{Engine, GlobalTransform};
use safi::glam::Mat4;

use crate::error::{or_zero, worked};
use crate::inbox::Gameplay;
use crate::lent::lending;
use crate::pointers::{Out, Text};
use crate::world::{Id, WorldMut, WorldRef, handle, id_of};

#[derive(Clone, Copy)]
#[repr(C)]
struct SafiAnimationEvent {
    entity: Id,
    name: *const c_char,
}

pub(crate) fn install(engine: &mut Engine) -> safi::Result<()> {
    Gameplay::collect(engine, "c_animation_events", |inbox| &mut inbox.animation)
}

#[unsafe(no_mangle)]
extern "C" fn safi_animation_events(
    world: WorldRef,
    events: Out<SafiAnimationEvent>,
    capacity: usize,
) -> usize {
    or_zero(|| {
        let world = &*world.unsynced()?;
        let inbox = &Gameplay::of(world, "animation events")?.animation;
        Ok(lending(|lent| {
            let convert = |event: &AnimationEvent| SafiAnimationEvent {
                entity: id_of(world, event.entity),
                name: lent.text(&event.name),
            };
            events.fill(capacity, inbox.iter().map(convert))
        }))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_add_animation_graph(world: WorldMut, name: Text, json: Text) -> bool {
    worked(|| {
        let name = name.get("name")?;
        let graph =
            AnimationGraph::parse(json.get("json")?).map_err(|cause| format!("{name}: {cause}"))?;
        Assets::of(world.unsynced()?).add(name, graph);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_animator(world: WorldMut, entity: Id, graph: Text) -> bool {
    worked(|| world.place(entity, Animator::new(graph.get("graph")?)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_animator_set(world: WorldMut, entity: Id, parameter: Text, value: f32) -> bool {
    worked(|| {
        let parameter = parameter.get("parameter")?.to_owned();
        world.update::<Animator, _>(entity, move |own| own.set(&parameter, value))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_animator_trigger(world: WorldMut, entity: Id, trigger: Text) -> bool {
    worked(|| {
        let trigger = trigger.get("trigger")?.to_owned();
        world.update::<Animator, _>(entity, move |own| own.trigger(&trigger))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_animator_play(
    world: WorldMut,
    entity: Id,
    state: Text,
    fade_seconds: f32,
) -> bool {
    worked(|| {
        let state = state.get("state")?.to_owned();
        world.update::<Animator, _>(entity, move |own| own.play(&state, fade_seconds))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_animator_is_in(world: WorldRef, entity: Id, layer: Text, state: Text) -> bool {
    or_zero(|| {
        Ok(world.read::<Animator>(entity)?.state(layer.get("layer")?) == Some(state.get("state")?))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_node_matrix(
    world: WorldRef,
    entity: Id,
    node: Text,
    matrix: Out<[f32; 16]>,
) -> bool {
    worked(|| {
        let (name, world) = (node.get("node")?, world.get()?);
        let entity = handle(world, entity)?;
        let posed = world
            .get::<Skeleton>(entity)
            .zip(world.get::<LoadedModel>(entity));
        let (skeleton, model) = posed.ok_or("no animator has posed the entity's model yet")?;
        let node = skeleton
            .node(model, name)
            .ok_or_else(|| format!("{}: no node is named {name:?}", model.path()))?;
        matrix.set(Mat4::from(GlobalTransform::compute(world, entity) * node).to_cols_array());
        Ok(())
    })
}
