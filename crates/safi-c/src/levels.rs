//! Levels and prefabs.

use std::ffi::{c_char, c_uint};
use std::ptr;

use safi::engine::AssetPath;
use safi::scene::{CarryOver, LevelEvent, Levels, Overrides, Prefab};

use crate::components::with_flecs_ids;
use crate::error::{or_zero, worked};
use crate::inbox::answers;
use crate::lent::{Lent, lending};
use crate::pointers::{Out, Text};
use crate::world::{Id, WorldMut, WorldRef, handle, id_of};

type SafiLevelEventKind = c_uint;

#[derive(Clone, Copy)]
#[repr(C)]
struct SafiLevelEvent {
    kind: SafiLevelEventKind,
    path: *const c_char,
}

#[unsafe(no_mangle)]
extern "C" fn safi_level_change(world: WorldMut, path: Text) -> bool {
    worked(|| {
        Levels::of(world.unsynced()?).change_to(path.get("path")?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_level_add(world: WorldMut, path: Text) -> bool {
    worked(|| {
        Levels::of(world.unsynced()?).add(path.get("path")?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_level_remove(world: WorldMut, path: Text) -> bool {
    worked(|| {
        Levels::of(world.unsynced()?).remove(path.get("path")?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_level_current(world: WorldRef) -> *const c_char {
    or_zero(|| {
        let levels = Levels::of(world.unsynced()?);
        let path = levels.current();
        Ok(lending(|lent| {
            path.map_or(ptr::null(), |path| lent.text(path.as_str()))
        }))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_level_loading(world: WorldRef, progress: Out<f32>) -> bool {
    or_zero(|| {
        Ok(Levels::progress(world.unsynced()?)
            .map(|done| progress.set(done))
            .is_some())
    })
}

fn convert_event(event: &LevelEvent, lent: &mut Lent) -> Option<SafiLevelEvent> {
    let (kind, path) = match event {
        LevelEvent::Entered(path) => (0, path),
        LevelEvent::Added(path) => (1, path),
        LevelEvent::Removed(path) => (2, path),
        LevelEvent::Failed(path) => (3, path),
        _ => return None,
    };
    let path = lent.text(path.as_str());
    Some(SafiLevelEvent { kind, path })
}

#[unsafe(no_mangle)]
extern "C" fn safi_level_events(
    world: WorldRef,
    events: Out<SafiLevelEvent>,
    capacity: usize,
) -> usize {
    or_zero(|| {
        let all = answers(world.unsynced()?)
            .into_iter()
            .flat_map(|all| &all.levels);
        Ok(lending(|lent| {
            events.fill(capacity, all.filter_map(|one| convert_event(one, lent)))
        }))
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_carry_over(world: WorldMut, entity: Id) -> bool {
    worked(|| world.change_entity(entity, |world, entity| Ok(world.insert(entity, CarryOver)?)))
}

#[unsafe(no_mangle)]
extern "C" fn safi_carry_over_singleton(world: WorldMut, component: Text) -> bool {
    worked(|| {
        Ok(Levels::carry_over_named(
            world.get()?,
            component.get("component")?,
        )?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_set_prefab(world: WorldMut, entity: Id, path: Text, overrides: Text) -> bool {
    worked(|| {
        let prefab = Prefab::new(AssetPath::new(path.get("path")?));
        let json = overrides.optional("overrides")?.unwrap_or("{}");
        let overrides: Overrides = with_flecs_ids(world.get()?, |_| serde_json::from_str(json))
            .map_err(|error| format!("`overrides` does not fit: {error}"))?;
        world.change_entity(entity, move |world, entity| {
            Ok(prefab.fill(world, entity, overrides)?)
        })
    })
}

#[unsafe(no_mangle)]
extern "C" fn safi_prefab_part(world: WorldRef, instance: Id, part: Text) -> Id {
    or_zero(|| {
        let (world, name) = (world.get()?, part.get("part")?);
        let instance = handle(world, instance)?;
        let part = Prefab::part(world, instance, name);
        Ok(id_of(
            world,
            part.ok_or_else(|| format!("it has no part `{name}`"))?,
        ))
    })
}
