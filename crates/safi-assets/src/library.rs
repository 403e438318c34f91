//! The models that the simulation has been given, and how they get in.
//!
//! When a load ends depends on the machine, so the simulation never asks. Either it waits, or the
//! end of the load is an edit of some frame. Which of the two holds is itself set by an edit, so a
//! replay needs to be told nothing.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::task::Poll;

use safi_core::ecs::{BoxError, Component, Entity, With, Without, World};
use safi_core::{AssetPath, AssetRoot, Edit, Geometry};
use serde::{Deserialize, Serialize};

use crate::store::{Kind, Version};
use crate::{Assets, CustomMesh, LoadedModel, Material, Model, Sky};

pub(crate) const EDIT_KIND: &str = "safi/assets";
/// An unused asset is let go at the second sweep, so that one that comes and goes stays loaded.
const FRAMES_BETWEEN_SWEEPS: u32 = 120;

#[derive(Component, Clone, Default)]
#[component(internal, path = "safi::ModelLibrary")]
pub(crate) struct Library {
    models: BTreeMap<AssetPath, Held>,
    /// The folder from which their paths count.
    root: PathBuf,
    in_background: bool,
    past_first_frame: bool,
    frames_since_sweep: u32,
}

#[derive(Clone)]
struct Held {
    /// `Ready(None)` if it failed.
    model: Poll<Option<Version>>,
    used: bool,
}

/// Marks a [`Geometry`] that came from a [`CustomMesh`].
#[derive(Component, Clone)]
#[component(internal, path = "safi::MeshGeometry")]
struct MeshGeometry;

/// The revisions at which every entity last had the right model and geometry.
#[derive(Component, Default)]
#[component(transient, path = "safi::Resolved")]
pub(crate) struct Resolved(Option<[u64; 2]>);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Message {
    InBackground,
    Loaded { path: AssetPath, hash: u64 },
    Failed { path: AssetPath },
}

/// Moves loading into the background, and adds an edit for each model that has finished loading or
/// reloading. A program with a window calls it before each live tick, with that frame's edits.
///
/// If it is never called, a frame waits for the assets that it needs. The first frame always does.
pub fn poll_loads(world: &World, edits: &mut Vec<Edit>) {
    let Some(library) = world.singleton::<Library>() else {
        return;
    };
    let assets = Assets::of(world);
    let mut send = |message: Message| {
        edits.extend(serde_json::to_string(&message).map(|data| Edit::Custom {
            kind: EDIT_KIND.to_owned(),
            data,
        }));
    };
    assets.run_in_background();
    if !library.in_background {
        send(Message::InBackground);
    }
    for (name, held) in &library.models {
        let path = || name.clone();
        match (assets.request(Kind::Model, name), &held.model) {
            (Poll::Ready(Ok(new)), Poll::Ready(Some(old))) if new.hash == old.hash => {}
            (Poll::Ready(Ok(Version { hash, .. })), _) => {
                send(Message::Loaded { path: path(), hash })
            }
            (Poll::Ready(Err(_)), Poll::Pending) => send(Message::Failed { path: path() }),
            _ => {}
        }
    }
}

pub(crate) fn apply_edit(world: &mut World, data: &str) -> Result<(), BoxError> {
    let assets = Assets::of(world);
    let (path, model) = match serde_json::from_str(data)? {
        Message::InBackground => {
            world.init_singleton::<Library>().in_background = true;
            return Ok(());
        }
        Message::Failed { path } => (path, None),
        Message::Loaded { path, hash } => {
            let model = assets.model_version(&path, hash)?;
            if model.hash != hash {
                tracing::warn!("{path:?} has changed since this frame was recorded");
            }
            (path, Some(model))
        }
    };
    let users = world.read::<(Entity, &Model)>().into_iter();
    let users = users.filter_map(|(entity, user)| (user.path == path).then_some(entity));
    let users: Vec<Entity> = users.collect();
    let held = Held {
        model: Poll::Ready(model),
        used: true,
    };
    let library = world.init_singleton::<Library>();
    library.models.insert(path, held);
    hand_out(world, &users);
    Ok(())
}

/// Gives each entity the model and the geometry that its components now ask for.
pub(crate) fn resolve(world: &mut World) {
    let revisions = |world: &World| [world.revision::<Model>(), world.revision::<CustomMesh>()];
    let root = AssetRoot::of(world);
    let same_root = |library: &Library| library.root.as_os_str() == root.as_os_str();
    let moved = !world.singleton().is_some_and(same_root);
    let seen = world.singleton::<Resolved>().and_then(|seen| seen.0);
    if moved {
        let root = root.to_owned();
        // Tells the store too.
        Assets::of(world);
        let library = world.init_singleton::<Library>();
        (library.root, library.models) = (root, BTreeMap::new());
    } else if seen == Some(revisions(world)) {
        return;
    }
    let models = world.read::<(Entity, &Model, Option<&LoadedModel>)>();
    let unserved = models.into_iter().filter_map(|(entity, model, loaded)| {
        let served = loaded.map_or("", |loaded| loaded.path.as_str());
        (moved || served != model.path.as_str()).then_some(entity)
    });
    let orphans = world.read_filtered::<Entity, (With<LoadedModel>, Without<Model>)>();
    let unserved: Vec<Entity> = unserved.chain(orphans).collect();
    if !unserved.is_empty() {
        ask_for_models(world, &unserved);
        hand_out(world, &unserved);
    }
    update_mesh_geometry(world);
    world.set_singleton(Resolved(Some(revisions(world))));
}

fn ask_for_models(world: &mut World, entities: &[Entity]) {
    let assets = Assets::of(world);
    let mut library = std::mem::take(world.init_singleton::<Library>());
    for model in entities.iter().filter_map(|&e| world.get::<Model>(e)) {
        if !model.path.is_empty() && !library.models.contains_key(&model.path) {
            // All are started before any is waited for, so that they load side by side.
            let _ = assets.request(Kind::Model, &model.path);
            let held = Held {
                model: Poll::Pending,
                used: true,
            };
            library.models.insert(model.path.clone(), held);
        }
    }
    if !(library.in_background && library.past_first_frame) {
        for (path, held) in &mut library.models {
            if held.model.is_pending() {
                held.model = Poll::Ready(assets.wait_for(Kind::Model, path).ok());
            }
        }
    }
    world.set_singleton(library);
}

fn hand_out(world: &mut World, entities: &[Entity]) {
    for &entity in entities {
        let loaded = world.get::<Model>(entity).and_then(|model| {
            let models = &world.singleton::<Library>()?.models;
            let (path, held) = models.get_key_value(&model.path)?;
            let Poll::Ready(Some(version)) = &held.model else {
                return None;
            };
            let (path, data) = (path.clone(), version.clone().into_model());
            Some(LoadedModel { path, data })
        });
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

/// Counts the frame, and now and then lets go of what is no longer used.
pub(crate) fn end_frame(world: &mut World) {
    let Some(library) = world.singleton_mut::<Library>() else {
        return;
    };
    library.past_first_frame = true;
    library.frames_since_sweep = (library.frames_since_sweep + 1) % FRAMES_BETWEEN_SWEEPS;
    if library.frames_since_sweep != 0 {
        return;
    }
    let mut library = std::mem::take(library);
    for model in world.read::<&Model>() {
        if let Some(held) = library.models.get_mut(&model.path) {
            held.used = true;
        }
    }
    (library.models).retain(|_, held| std::mem::take(&mut held.used));
    if let Some(assets) = world.singleton::<Assets>() {
        let models = library.models.keys().map(|path| (Kind::Model, path));
        let skies = world.read::<&Sky>().into_iter();
        let skies = skies.map(|sky| (Kind::Image, &sky.image));
        let materials = world.read::<&Material>().into_iter().flat_map(|material| {
            [
                (Kind::Image, &material.texture),
                (Kind::Image, &material.normal_map),
                (Kind::Shader, &material.shader),
            ]
        });
        assets.sweep(models.chain(skies).chain(materials));
    }
    world.set_singleton(library);
}
