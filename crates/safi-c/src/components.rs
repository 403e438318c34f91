//! Transforms, names, scenes, and any component as JSON.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::rc::Rc;

use safi::ecs::{Entity, EntityNames, Owner, World, with_entity_names};
use safi::engine::{GlobalTransform, Name, Teleport, Transform};
use safi::glam::Mat4;
use safi::scene::Scene;
use serde_json::Value;

use crate::error::{Result, or_zero, worked};
use crate::pointers::{In, Out, Text};
use crate::world::{Id, WorldMut, WorldRef, adopt, handle, id_of};

/// A transform as its column holds it.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub(crate) struct SafiTransform(MaybeUninit<u32>, pub(crate) Transform);

impl From<Transform> for SafiTransform {
    fn from(transform: Transform) -> Self {
        Self(MaybeUninit::zeroed(), transform)
    }
}

impl In<SafiTransform> {
    pub(crate) fn transform(&self, name: &str) -> Result<Transform> {
        Ok(self.get(name)?.1)
    }
}

#[unsafe(no_mangle)]
extern "C" fn safi_transform_look_at(transform: Out<SafiTransform>, target: In<[f32; 3]>) -> bool {
    worked(|| {
        let turned = transform
            .get("transform")?
            .1
            .looking_at(target.vector("target")?);
        transform.set(turned.into());
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_teleport(world: WorldMut, entity: Id, position: In<[f32; 3]>) -> bool {
    worked(|| {
        let position = position.vector("position")?;
        world.update::<Transform, _>(entity, move |mut transform| transform.teleport(position))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_world_matrix(world: WorldRef, entity: Id, matrix: Out<[f32; 16]>) -> bool {
    worked(|| {
        world.placed()?;
        matrix.set(Mat4::from(world.read::<GlobalTransform>(entity)?.affine()).to_cols_array());
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_find(world: WorldRef, name: Text) -> Id {
    or_zero(|| {
        let (world, name) = (world.get()?, name.get("name")?);
        let found = world
            .read::<(Entity, &Name)>()
            .into_iter()
            .find(|(_, own)| own.as_str() == name);
        Ok(id_of(
            world,
            found
                .ok_or_else(|| format!("no entity is called `{name}`"))?
                .0,
        ))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_open_scene(world: WorldMut, path: Text) -> bool {
    worked(|| {
        let root = safi::engine::AssetRoot::of(world.unsynced()?);
        let files = safi::store::AssetStore::of(world.unsynced()?).file_source();
        let scene = Scene::read_from(&*files, root.join(path.get("path")?))?;
        world.change(move |world| Ok(scene.open(world).map(drop)?))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_preload_scene(world: WorldMut, path: Text) -> bool {
    worked(|| {
        let path = safi::engine::AssetPath::new(path.get("path")?);
        world.change(move |world| {
            safi::store::Loaded::<Scene>::of(world).preload(path);
            Ok(())
        })
    })
}

/// In C's JSON, a link to an entity is its flecs id as a decimal string.
struct FlecsIds(WorldMut);

impl EntityNames for FlecsIds {
    fn name(&self, entity: Entity) -> Option<String> {
        Some(self.0.unsynced().ok()?.flecs_id(entity)?.to_string())
    }

    fn entity(&self, name: &str) -> Option<Entity> {
        self.0.unsynced().ok()?.handle_of(name.parse().ok()?)
    }
}

pub(crate) fn with_flecs_ids<R>(world: &mut World, work: impl FnOnce(&mut World) -> R) -> R {
    with_entity_names(Rc::new(FlecsIds(WorldMut::of(world))), || work(world))
}

/// Changes a component of an entity, or with zero of the world.
fn change_component(
    world: WorldMut,
    id: Id,
    component: Text,
    work: impl FnOnce(&mut World, Owner, &str) -> Result + 'static,
) -> Result {
    let component = component.get("component")?.to_owned();
    if world.get()?.component_type(&component).is_none() {
        return Err(safi::ecs::Error::UnknownComponent(component).into());
    }
    let work = move |world: &mut World, owner| {
        with_flecs_ids(world, |world| work(world, owner, &component))
    };
    match id {
        0 => world.change(move |world| work(world, Owner::World)),
        _ => world.change_entity(id, move |world, entity| work(world, entity.into())),
    }
}

fn field<'a>(whole: &'a mut Value, component: &str, pointer: &str) -> Result<&'a mut Value> {
    Ok(whole
        .pointer_mut(pointer)
        .ok_or_else(|| format!("`{component}` has no field `{pointer}`"))?)
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_json(
    world: WorldMut,
    entity: Id,
    component: Text,
    pointer: Text,
    json: Text,
) -> bool {
    worked(|| {
        let pointer = pointer.optional("pointer")?.unwrap_or_default().to_owned();
        let json = json.get("json")?.to_owned();
        let value: Value =
            serde_json::from_str(&json).map_err(|error| format!("`json` is not JSON: {error}"))?;
        change_component(world, entity, component, move |world, owner, component| {
            if pointer.is_empty() {
                return Ok(world.set_json(owner, component, &json)?);
            }
            let mut whole = serde_json::from_str(&world.get_json(owner, component)?)?;
            *field(&mut whole, component, &pointer)? = value;
            Ok(world.set_json(owner, component, &whole.to_string())?)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_get_json(
    world: WorldRef,
    entity: Id,
    component: Text,
    pointer: Text,
    buffer: Out<c_char>,
    size: usize,
) -> usize {
    let json = or_zero(|| {
        let (world, component) = (world.get()?, component.get("component")?);
        let owner = if entity == 0 {
            Owner::World
        } else {
            handle(world, entity)?.into()
        };
        let json = with_flecs_ids(world, |world| world.get_json(owner, component))?;
        Ok(match pointer.optional("pointer")?.unwrap_or_default() {
            "" => json,
            pointer => field(&mut serde_json::from_str(&json)?, component, pointer)?.to_string(),
        })
    });
    let fitting = json.bytes().take(size.saturating_sub(1));
    buffer.fill(size, fitting.chain([0]).map(|byte| byte as c_char));
    json.len()
}

#[unsafe(no_mangle)]
extern "C" fn safi_remove(world: WorldMut, entity: Id, component: Text) -> bool {
    worked(|| {
        change_component(world, entity, component, |world, owner, name| {
            Ok(world.remove_named(owner, name).map(drop)?)
        })
    })
}

/// The handle of an entity that another links to; zero means none.
pub(crate) fn link(world: &mut World, id: Id) -> Result<Entity> {
    if id == 0 {
        Ok(Entity::NONE)
    } else {
        adopt(world, id)
    }
}
