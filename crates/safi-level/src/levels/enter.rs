//! Waiting for a level's files, and putting it into the world.

use std::collections::BTreeSet;
use std::task::Poll;

use safi_core::ecs::World;
use safi_core::store::{Loaded, count_arrived};
use safi_core::{AssetPath, Generated, Mode, WorldExt};

use super::{Action, Carried, LevelEvent, LevelState, id_prefix, open_level};
use crate::error::Result;
use crate::file::folder_of;
use crate::{Scene, SceneError};

/// Carries out the requests whose files have come.
pub(crate) fn update(world: &mut World) {
    let next = |world: &World| world.singleton::<LevelState>()?.requests.first().cloned();
    while let Some((action, path)) = next(world) {
        let is_added =
            (world.init_singleton::<LevelState>().added.iter()).any(|(added, _)| *added == path);
        let event = match action {
            Action::Remove => is_added.then(|| remove(world, path)),
            Action::Add if is_added || open_level(world) == Some(&path) => None,
            _ => match arrival(world, &path) {
                Poll::Pending => return,
                Poll::Ready(scene) => {
                    let entered =
                        scene.and_then(|scene| enter(world, action, &scene, path.clone()));
                    Loaded::<Scene>::of(world).unload(&path);
                    Some(entered.unwrap_or_else(|error| {
                        tracing::error!("the level {path} cannot be used: {error}");
                        LevelEvent::Failed(path)
                    }))
                }
            },
        };
        let state = world.init_singleton::<LevelState>();
        state.requests.remove(0);
        state.progress = 0.0;
        event.into_iter().for_each(|event| world.send_event(event));
    }
}

/// The scene, once its models are there too, so that nothing falls through a floor that is late.
fn arrival(world: &mut World, path: &AssetPath) -> Poll<Result<std::sync::Arc<Scene>>> {
    let scene =
        std::task::ready!(Loaded::<Scene>::of(world).poll(path)).map_err(SceneError::from_load)?;
    let (mut scenes, mut prefabs, mut models) =
        (vec![scene.clone()], BTreeSet::new(), BTreeSet::new());
    while let Some(scene) = scenes.pop() {
        let (folder, root) = (
            folder_of(world, scene.path()),
            safi_core::AssetRoot::of(world).to_owned(),
        );
        let [own_prefabs, own_models] = scene.files_named();
        let from_root = |path: &AssetPath| path.counted_from(&folder, &root);
        models.extend(own_models.iter().map(from_root));
        let new = own_prefabs
            .iter()
            .map(from_root)
            .filter(|path| prefabs.insert(path.clone()));
        // A scene arrives with its prefabs, so these waits are short.
        scenes.extend(new.filter_map(|path| Loaded::<Scene>::of(world).wait(path).ok()));
    }
    let arrived = count_arrived(world, "model", &models);
    world.init_singleton::<LevelState>().progress =
        (1 + arrived) as f32 / (1 + models.len()) as f32;
    match arrived == models.len() {
        true => Poll::Ready(Ok(scene)),
        false => Poll::Pending,
    }
}

fn enter(world: &mut World, action: Action, scene: &Scene, path: AssetPath) -> Result<LevelEvent> {
    if action == Action::Change {
        scene.open_carrying(world, |world| Carried::set_aside(world, |_| true))?;
        return Ok(LevelEvent::Entered(path));
    }
    let mut roots = scene.add_beside(world, &id_prefix(&path))?;
    roots.retain(|&one| world.hierarchy().parent(one).is_none());
    // Outside a run it would be saved with the open scene, and then be there twice.
    for &root in roots
        .iter()
        .filter(|_| world.mode() == Mode::Edit)
        .collect::<Vec<_>>()
    {
        _ = world.insert(root, Generated);
    }
    world
        .init_singleton::<LevelState>()
        .added
        .push((path.clone(), roots));
    Ok(LevelEvent::Added(path))
}

fn remove(world: &mut World, path: AssetPath) -> LevelEvent {
    let added = &world.init_singleton::<LevelState>().added;
    let roots = added
        .iter()
        .filter(|(added, _)| *added == path)
        .flat_map(|(_, roots)| roots);
    let roots: BTreeSet<_> = roots.copied().collect();
    let carried = Carried::set_aside(world, |one| roots.contains(&one));
    for &root in roots
        .iter()
        .rev()
        .filter(|root| !carried.roots.contains(root))
    {
        world.despawn(root);
    }
    world
        .init_singleton::<LevelState>()
        .added
        .retain(|(added, _)| *added != path);
    LevelEvent::Removed(path)
}
