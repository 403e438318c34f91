//! Reaching Safi's world through the `ecs_world_t *` that C holds.

use std::ffi::c_void;

use flecs_ecs_sys as sys;
use safi::ecs::{Bundle, Component, Entity, Mut, World};
use safi::engine::{Transform, WorldExt};

use crate::error::{Result, caller, catch, remember};

/// `ecs_entity_t`.
pub(crate) type Id = u64;

/// `ecs_world_t *`: null, or a living flecs world or stage.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(transparent)]
pub(crate) struct WorldMut(*mut c_void);

/// `const ecs_world_t *`.
pub(crate) type WorldRef = WorldMut;

impl WorldMut {
    pub(crate) fn of(world: &mut World) -> Self {
        Self(world.raw())
    }

    /// The world as flecs has it. Safi may not have heard of the latest changes.
    pub(crate) fn unsynced<'a>(self) -> Result<&'a mut World> {
        if self.0.is_null() {
            return Err("`world` is null".into());
        }
        // SAFETY: the pointer is a living world or stage. Whatever else borrows the world is further
        // up the stack, waiting for C to return.
        let world = unsafe {
            let is_stage = sys::ecs_get_world(self.0).cast() != self.0.cast_const();
            if is_stage && sys::ecs_stage_get_id(self.0.cast()) != 0 {
                return Err("it cannot be called from a multi_threaded system".into());
            }
            World::from_raw(self.0)
        };
        Ok(world.ok_or("this world comes from neither safi_app_init nor safi_ecs_create")?)
    }

    /// The world, with every entity that needs a handle given one.
    pub(crate) fn get<'a>(self) -> Result<&'a mut World> {
        let world = self.unsynced()?;
        world.sync_foreign_entities();
        Ok(world)
    }

    /// The world with its world transforms current. Inside a system they stay as the pipeline's
    /// start left them.
    pub(crate) fn placed<'a>(self) -> Result<&'a mut World> {
        let world = self.unsynced()?;
        if !world.is_in_system() {
            world.sync_foreign();
            world.propagate_transforms();
        }
        Ok(world)
    }

    /// Changes the world now, or inside a system when flecs has applied that system's commands.
    pub(crate) fn change<Work>(self, work: Work) -> Result
    where
        Work: FnOnce(&mut World) -> Result + 'static,
    {
        self.change_as(caller::<Work>(), work)
    }

    fn change_as(
        self,
        caller: &'static str,
        work: impl FnOnce(&mut World) -> Result + 'static,
    ) -> Result {
        let world = self.get()?;
        if !world.is_deferred() {
            return work(world);
        }
        world.defer_to_sync(move |world| {
            if let Err(error) = catch(|| work(world)) {
                tracing::warn!("{caller}: {error}");
                remember(format_args!("{caller}: {error}"));
            }
        });
        Ok(())
    }

    /// [`change`](Self::change) for one entity. If it dies in the meantime, nothing happens.
    pub(crate) fn change_entity<Work>(self, id: Id, work: Work) -> Result
    where
        Work: FnOnce(&mut World, Entity) -> Result + 'static,
    {
        self.change_entity_as(caller::<Work>(), id, work)
    }

    fn change_entity_as(
        self,
        caller: &'static str,
        id: Id,
        work: impl FnOnce(&mut World, Entity) -> Result + 'static,
    ) -> Result {
        check_alive(self.unsynced()?, id)?;
        self.change_as(caller, move |world| match check_alive(world, id) {
            Ok(()) => adopt(world, id).and_then(|entity| work(world, entity)),
            Err(_) => Ok(()),
        })
    }

    /// Gives an entity components that need a place, and a transform if it has none.
    pub(crate) fn place<B: Bundle>(self, id: Id, bundle: B) -> Result {
        self.change_entity_as(std::any::type_name::<B>(), id, move |world, entity| {
            if !world.has::<Transform>(entity) {
                world.insert(entity, Transform::IDENTITY)?;
            }
            Ok(world.insert(entity, bundle)?)
        })
    }

    /// Changes a component that the entity must have.
    pub(crate) fn update<T: Component, Work>(self, id: Id, work: Work) -> Result
    where
        Work: FnOnce(Mut<'_, T>) + 'static,
    {
        self.change_entity_as(caller::<Work>(), id, move |world, entity| {
            world
                .get_mut::<T>(entity)
                .map(work)
                .ok_or_else(|| lacks::<T>(id).into())
        })
    }

    /// A component that the entity must have.
    pub(crate) fn read<'a, T: Component>(self, id: Id) -> Result<&'a T> {
        let world = self.get()?;
        check_alive(world, id)?;
        let value = world.handle_of(id).and_then(|entity| world.get(entity));
        Ok(value.ok_or_else(|| lacks::<T>(id))?)
    }

    /// A singleton, to change in place.
    pub(crate) fn singleton<'a, T: Component>(self) -> Result<&'a mut T> {
        let missing = || format!("the world has no {}", short_name::<T>());
        Ok(self.unsynced()?.singleton_mut().ok_or_else(missing)?)
    }
}

fn short_name<T>() -> String {
    safi::ecs::short_name(std::any::type_name::<T>())
}

fn lacks<T>(id: Id) -> String {
    format!("entity #{} has no {}", id as u32, short_name::<T>())
}

pub(crate) fn check_alive(world: &mut World, id: Id) -> Result {
    // SAFETY: any id but zero may be asked about.
    match id != 0 && unsafe { sys::ecs_is_alive(world.raw().cast(), id) } {
        true => Ok(()),
        false => Err(format!("entity #{} does not exist", id as u32).into()),
    }
}

pub(crate) fn adopt(world: &mut World, id: Id) -> Result<Entity> {
    check_alive(world, id)?;
    let refusal = || {
        format!(
            "entity #{} is a prefab, component, tag or system",
            id as u32
        )
    };
    Ok(world.adopt(id).ok_or_else(refusal)?)
}

/// The handle of an entity that Safi knows.
pub(crate) fn handle(world: &mut World, id: Id) -> Result<Entity> {
    check_alive(world, id)?;
    let unknown = || format!("entity #{} has none of Safi's components", id as u32);
    Ok(world.handle_of(id).ok_or_else(unknown)?)
}

/// Zero for an entity that is gone.
pub(crate) fn id_of(world: &World, entity: Entity) -> Id {
    world.flecs_id(entity).unwrap_or(0)
}
