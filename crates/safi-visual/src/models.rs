//! Gives entities the models that their components name, and the geometry that physics takes.

use std::mem::take;
use std::path::PathBuf;

use safi_core::ecs::{BoxError, ChangeCursor, ChangeSet, Component, Entity, With, Without, World};
use safi_core::save::{SaveAs, SaveReader, SaveWriter};
use safi_core::store::{AssetStore, Loaded};
use safi_core::{AssetPath, AssetRoot, Geometry};

use crate::in_use::PathsInUse;
use crate::{
    Assets, CustomMesh, Decal, Image, LoadedModel, Material, Model, ModelData, Particles,
    ScreenEffect, Shader, Sky,
};

/// The folder from which the paths of the entities' models counted when they were given out.
#[derive(Component, Clone, Default)]
#[component(internal, path = "safi::ModelRoot")]
pub(crate) struct ModelRoot(PathBuf);

/// The folder differs from machine to machine, and a save's models are loaded from the present one.
impl SaveAs for ModelRoot {
    type Data = ();

    fn save(&self, _: &mut SaveWriter) -> Result<(), BoxError> {
        Ok(())
    }

    fn load((): (), reader: &mut SaveReader) -> Result<Self, BoxError> {
        Ok(Self(AssetRoot::of(reader.world()).to_owned()))
    }
}

/// Marks a [`Geometry`] that came from a [`CustomMesh`].
#[derive(Component, Clone)]
#[component(internal, path = "safi::MeshGeometry")]
struct MeshGeometry;

/// What [`resolve`] keeps from one call to the next. It is outside the simulation.
#[derive(Component, Default)]
#[component(transient, path = "safi::Resolved")]
pub(crate) struct Resolved {
    since: ChangeCursor,
    changed: ChangeSet,
    /// The entities whose models have not come, and the revision of the models that they saw.
    waiting: ChangeSet,
    models: u64,
    model_paths: PathsInUse,
    /// Materials' textures, normal maps and shaders.
    material_paths: [PathsInUse; 3],
    shader_textures: [PathsInUse; 4],
    material_files: PathsInUse,
}

impl Resolved {
    fn update_paths(&mut self, world: &World) {
        let [textures, normal_maps, shaders] = &mut self.material_paths;
        (self.model_paths).update(world, |model: &Model| &model.path);
        (self.material_files).update(world, |file: &crate::MaterialFile| &file.path);
        textures.update(world, |material: &Material| &material.texture);
        normal_maps.update(world, |material: &Material| &material.normal_map);
        shaders.update(world, |material: &Material| &material.shader);
        for (nth, paths) in self.shader_textures.iter_mut().enumerate() {
            paths.update(world, |material: &Material| &material.shader_textures[nth]);
        }
    }
}

/// Hands a model that has arrived, or been reloaded, to the entities that name it.
pub(crate) fn on_loaded(world: &mut World, path: &AssetPath) {
    let users = world.read::<(Entity, &Model)>().into_iter();
    let users = users.filter_map(|(entity, user)| (user.path == *path).then_some(entity));
    let users: Vec<Entity> = users.collect();
    hand_out(world, &users);
}

/// Gives each entity the model and the geometry that its components now ask for.
pub(crate) fn resolve(world: &mut World) {
    let root = AssetRoot::of(world);
    let same_root = |given: &ModelRoot| given.0.as_os_str() == root.as_os_str();
    let moved = !world.singleton().is_some_and(same_root);
    if moved {
        world.set_singleton(ModelRoot(root.to_owned()));
    }
    let models = Loaded::<ModelData>::revision(world);
    let resolved = world.init_singleton::<Resolved>();
    let since = if moved {
        ChangeCursor::default()
    } else {
        resolved.since
    };
    let mut changed = take(&mut resolved.changed);
    changed.clear();
    if std::mem::replace(&mut resolved.models, models) != models {
        changed.add_set(&resolved.waiting);
        resolved.waiting.clear();
    }
    changed.add::<Model>(world, since);
    changed.add::<LoadedModel>(world, since);
    changed.add::<CustomMesh>(world, since);
    changed.add::<Geometry>(world, since);
    if moved || !changed.is_empty() {
        Assets::unite(world);
        update_models(world, &changed, moved);
        update_mesh_geometry(world, &changed);
        let mut resolved = take(world.init_singleton::<Resolved>());
        let waiting = world.read_filtered::<Entity, (With<Model>, Without<LoadedModel>)>();
        for entity in changed.entities(world).filter(|&one| waiting.contains(one)) {
            resolved.waiting.insert(entity.index());
        }
        // Done as things come, or the sweep after a large level has loaded would take long.
        resolved.update_paths(world);
        resolved.since = world.change_cursor();
        world.set_singleton(resolved);
    }
    world.init_singleton::<Resolved>().changed = changed;
}

fn update_models(world: &mut World, changed: &ChangeSet, moved: bool) {
    let models = world.read::<(Entity, &Model, Option<&LoadedModel>)>();
    let unserved = models.among(changed).filter_map(|(entity, model, loaded)| {
        let served = loaded.map_or("", |loaded| loaded.path.as_str());
        (moved || served != model.path.as_str()).then_some(entity)
    });
    let orphans = world.read_filtered::<Entity, (With<LoadedModel>, Without<Model>)>();
    let unserved: Vec<Entity> = unserved.chain(orphans).collect();
    if !unserved.is_empty() {
        hand_out(world, &unserved);
    }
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

fn update_mesh_geometry(world: &mut World, changed: &ChangeSet) {
    let meshes =
        world.read_filtered::<(Entity, &CustomMesh, Option<&Geometry>), Without<LoadedModel>>();
    let changed = meshes.among(changed).filter_map(|(entity, mesh, old)| {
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
    let mut resolved = take(world.init_singleton::<Resolved>());
    resolved.update_paths(world);
    Loaded::<ModelData>::of(world).unload_unused(resolved.model_paths.iter());
    if let Some(assets) = world.singleton::<Assets>() {
        let [textures, normal_maps, shaders] = &resolved.material_paths;
        let skies = world.read::<&Sky>().into_iter().map(|sky| &sky.image);
        let maps = [textures, normal_maps]
            .into_iter()
            .chain(&resolved.shader_textures);
        let decals = world.read::<&Decal>().into_iter().map(|own| &own.texture);
        let particles = world
            .read::<&Particles>()
            .into_iter()
            .map(|own| &own.texture);
        let changes = || {
            world
                .read::<&crate::ModelMaterials>()
                .into_iter()
                .flat_map(|all| all.0.values())
        };
        let files = resolved
            .material_files
            .iter()
            .chain(changes().map(|change| &change.file));
        // Asking for a file keeps it.
        let shared: Vec<_> = (files.filter(|path| !path.is_empty()))
            .filter_map(|path| match assets.request::<Material>(path) {
                std::task::Poll::Ready(loaded) => loaded.ok(),
                std::task::Poll::Pending => None,
            })
            .collect();
        let maps = || {
            let of_files = shared.iter().flat_map(|own| {
                [&own.texture, &own.normal_map]
                    .into_iter()
                    .chain(&own.shader_textures)
            });
            (maps.clone().flat_map(PathsInUse::iter))
                .chain(of_files)
                .chain(changes().map(|change| &change.texture))
        };
        assets.keep::<Image>(maps().chain(skies).chain(decals).chain(particles));
        assets.keep::<crate::Ktx2>(maps());
        let effects = world
            .read::<&ScreenEffect>()
            .into_iter()
            .map(|own| &own.shader);
        assets.keep::<Shader>(
            shaders
                .iter()
                .chain(effects)
                .chain(shared.iter().map(|own| &own.shader)),
        );
        let fonts = world.singleton::<crate::Fonts>();
        assets.keep::<crate::Font>(fonts.into_iter().flat_map(|fonts| &fonts.files));
    }
    world.set_singleton(resolved);
}
