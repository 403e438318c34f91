//! What scenes add to an engine.

use std::collections::HashSet;

use safi_core::ecs::{Component, Entity, World};
use safi_core::store::AssetStore;
use safi_core::{Engine, Generated, IntoSystems, Name, Phase, Transform};

use crate::file::SceneLoader;
use crate::id::{self, Identity};
use crate::{Prefab, Scene, levels, prefab};

/// Lets an engine fill in prefabs and change level, and keep what startup spawns out of the open scene.
pub fn install(engine: &mut Engine) -> safi_core::Result<()> {
    engine.add_asset_loader(SceneLoader)?;
    engine.on_asset_loaded::<Scene>(prefab::on_loaded);
    prepare(engine.world_mut());
    safi_core::save::saveable::<levels::LevelEvent>();
    engine.add_system(
        Phase::Startup,
        list_entities
            .named("scene: before startup")
            .in_set(safi_core::ESSENTIAL)
            .first(),
    )?;
    engine.add_system(
        Phase::Startup,
        mark_startup_entities
            .named("scene: after startup")
            .in_set(safi_core::ESSENTIAL)
            .last(),
    )?;
    let update = |world: &mut World| {
        levels::update(world);
        prefab::update_instances(world);
    };
    let prefabs = || update.named("prefabs");
    engine.add_system(Phase::PostLoad, prefabs())?;
    // Waiting for the next frame would make a fixed step's spawn depend on the frame rate.
    engine.add_system(Phase::FixedUpdate, prefabs().last())?;
    Ok(())
}

/// What a world needs to read scenes.
pub(crate) fn prepare(world: &mut World) {
    world.register::<Name>();
    world.register::<Transform>();
    world.register::<Prefab>();
    world.register::<prefab::Overrides>();
    world.register::<prefab::AddedTo>();
    world.register::<levels::CarryOver>();
    world.register::<crate::Locked>();
    world.register::<crate::HiddenInEditor>();
    world.register::<crate::ListOrder>();
    id::install(world);
    // This fails only if another type has taken the name, which opening a scene then reports.
    let _ = world.init_singleton::<AssetStore>().add_loader(SceneLoader);
}

/// The entities that code had spawned before the startup systems ran.
#[derive(Component)]
#[component(transient, path = "safi::BeforeStartup")]
struct BeforeStartup(HashSet<Entity>);

fn from_code(world: &World) -> impl Iterator<Item = Entity> {
    world
        .entities()
        .filter(|&entity| !world.has::<Identity>(entity))
}

fn list_entities(world: &mut World) {
    world.set_singleton(BeforeStartup(from_code(world).collect()));
}

/// Startup code runs again each time that the scene is opened, so if what it adds were saved in the
/// file, every save would add another copy.
fn mark_startup_entities(world: &mut World) {
    let Some(before) = world
        .singleton::<BeforeStartup>()
        .filter(|_| Scene::is_open_in(world))
    else {
        return;
    };
    let added: Vec<_> = from_code(world)
        .filter(|entity| !before.0.contains(entity))
        .collect();
    for entity in added {
        let _ = world.insert(entity, Generated);
    }
}
