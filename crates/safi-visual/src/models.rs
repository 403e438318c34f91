//! Gives entities the models that their components name, and the geometry that physics takes.

use std::path::PathBuf;

use safi_core::ecs::{Component, Entity, With, Without, World};
use safi_core::store::{AssetStore, Loaded};
use safi_core::{AssetPath, AssetRoot, Geometry};

use crate::{Assets, CustomMesh, Image, LoadedModel, Material, Model, ModelData, Shader, Sky};

/// The folder from which the paths of the entities' models counted when they were given out.
#[derive(Component, Clone, Default)]
#[component(internal, path = "safi::ModelRoot")]
pub(crate) struct ModelRoot(PathBuf);

/// Marks a [`Geometry`] that came from a [`CustomMesh`].
#[derive(Component, Clone)]
#[component(internal, path = "safi::MeshGeometry")]
struct MeshGeometry;

/// The revisions at which every entity last had the right model and geometry.
#[derive(Component, Default)]
#[component(transient, path = "safi::Resolved")]
pub(crate) struct Resolved(Option<[u64; 3]>);

/// Hands a model that has arrived, or been reloaded, to the entities that name it.
pub(crate) fn on_loaded(world: &mut World, path: &AssetPath) {
    let users = world.read::<(Entity, &Model)>().into_iter();
    let users = users.filter_map(|(entity, user)| (user.path == *path).then_some(entity));
    let users: Vec<Entity> = users.collect();
    hand_out(world, &users);
}

/// Gives each entity the model and the geometry that its components now ask for.
pub(crate) fn resolve(world: &mut World) {
    let revisions = |world: &World| {
        let models = Loaded::<ModelData>::revision(world);
        [
            world.revision::<Model>(),
            world.revision::<CustomMesh>(),
            models,
        ]
    };
    let root = AssetRoot::of(world);
    let same_root = |given: &ModelRoot| given.0.as_os_str() == root.as_os_str();
    let moved = !world.singleton().is_some_and(same_root);
    let seen = world.singleton::<Resolved>().and_then(|seen| seen.0);
    if moved {
        world.set_singleton(ModelRoot(root.to_owned()));
    } else if seen == Some(revisions(world)) {
        return;
    }
    Assets::unite(world);
    let models = world.read::<(Entity, &Model, Option<&LoadedModel>)>();
    let unserved = models.into_iter().filter_map(|(entity, model, loaded)| {
        let served = loaded.map_or("", |loaded| loaded.path.as_str());
        (moved || served != model.path.as_str()).then_some(entity)
    });
    let orphans = world.read_filtered::<Entity, (With<LoadedModel>, Without<Model>)>();
    let unserved: Vec<Entity> = unserved.chain(orphans).collect();
    if !unserved.is_empty() {
        hand_out(world, &unserved);
    }
    update_mesh_geometry(world);
    world.set_singleton(Resolved(Some(revisions(world))));
}

fn hand_out(world: &mut World, entities: &[Entity]) {
    let store = AssetStore::of(world);
    let models = Loaded::<ModelData>::scope(world, |world, models| {
        let path = |&entity: &Entity| Some(&world.get::<Model>(entity)?.path);
        // All are started before any is waited for, so that they load side by side.
        let paths = entities.iter().filter_map(path);
        for path in paths.filter(|path| !path.is_empty() && !models.contains(*path)) {
            let _ = store.request::<ModelData>(path);
        }
        let mut load = |path: &AssetPath| {
            let (data, path) = (models.get(path)?, path.clone());
            Some(LoadedModel { path, data })
        };
        let loaded = entities
            .iter()
            .map(|entity| path(entity).and_then(&mut load));
        loaded.collect::<Vec<_>>()
    });
    for (&entity, loaded) in entities.iter().zip(models) {
        if let Some(loaded) = loaded {
            let geometry = Geometry::new(loaded.data.clone());
            // The entity was found just above.
            let _ = world.insert(entity, (loaded, geometry));
        } else if world.remove::<LoadedModel>(entity) {
            world.remove::<Geometry>(entity);
        }
    }
}

fn update_mesh_geometry(world: &mut World) {
    let meshes =
        world.read_filtered::<(Entity, &CustomMesh, Option<&Geometry>), Without<LoadedModel>>();
    let changed = meshes.into_iter().filter_map(|(entity, mesh, old)| {
        let new = Geometry::new(mesh.mesh().clone());
        (!old.is_some_and(|old| old.same_as(&new))).then_some((entity, new))
    });
    for (entity, geometry) in changed.collect::<Vec<_>>() {
        let _ = world.insert(entity, (geometry, MeshGeometry));
    }
    let orphans = world.read_filtered::<Entity, (With<MeshGeometry>, Without<CustomMesh>)>();
    for entity in orphans.into_iter().collect::<Vec<_>>() {
        world.remove::<MeshGeometry>(entity);
        if !world.has::<LoadedModel>(entity) {
            world.remove::<Geometry>(entity);
        }
    }
}

/// Lets go of the models that no entity names, and keeps the images and shaders that one does.
pub(crate) fn sweep(world: &mut World) {
    Loaded::<ModelData>::scope(world, |world, models| {
        models.unload_unused(world.read::<&Model>().into_iter().map(|model| &model.path));
    });
    let Some(assets) = world.singleton::<Assets>() else {
        return;
    };
    let materials = || world.read::<&Material>().into_iter();
    let maps = materials().flat_map(|material| [&material.texture, &material.normal_map]);
    assets.keep::<Image>(maps.chain(world.read::<&Sky>().into_iter().map(|sky| &sky.image)));
    assets.keep::<Shader>(materials().map(|material| &material.shader));
}
