//! The ECS through its public API.

mod changes;
mod components;
mod foreign;
mod hierarchy;
mod history;
mod inspect;
mod limits;
mod message_pack;
mod pipelines;
mod queries;
mod systems;

use std::sync::Arc;

use safi_ecs::{Component, Entity, Error, IntoSystem, World};
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct A(i64);

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct B(u8);

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Text(String);

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Tag;

/// Its strong count tells how many copies are alive.
#[derive(Component, Clone)]
struct Counted(Arc<()>);

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(tracked)]
struct Offset(i64);

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[component(derived)]
struct Total(i64);

fn world_with_offsets() -> Box<World> {
    let mut world = World::new();
    assert!(world.add_companion::<Offset, Total>());
    world
}

fn propagate(world: &mut World) -> bool {
    world.propagate(|above: Option<&Total>, own: &Offset| Total(above.map_or(0, |t| t.0) + own.0))
}

/// Compares every propagated value with a sum over the entity's ancestors.
fn assert_totals(world: &World) {
    let offset = |entity: Entity| world.get::<Offset>(entity).map_or(0, |offset| offset.0);
    for (entity, own, total) in world.read::<(Entity, &Offset, &Total)>() {
        let above: i64 = world.hierarchy().ancestors(entity).map(offset).sum();
        assert_eq!(total.0, above + own.0, "entity {entity}");
    }
}

fn run<Marker>(world: &mut World, system: impl IntoSystem<(), Marker>) -> Result<(), Error> {
    system
        .into_system(world)?
        .run(world)
        .map_err(|error| *error)
}
