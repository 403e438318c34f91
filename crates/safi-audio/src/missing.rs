//! Finds the sounds that have no file, also in a run that nobody hears.

use safi_core::AssetRoot;
use safi_core::ecs::World;

use crate::shots::Shots;
use crate::{Clips, Sound};

/// Warns once of each name that is neither a clip nor a file.
pub(crate) fn look_for_files(world: &mut World) {
    let (Some(clips), Some(shots)) = (world.singleton::<Clips>(), world.singleton::<Shots>())
    else {
        return;
    };
    let components = world.read::<&Sound>();
    let sounds = components
        .iter()
        .chain(shots.recent.iter().map(|shot| &shot.sound));
    let new: Vec<_> = sounds
        .map(|sound| &sound.clip)
        .filter(|name| !name.is_empty() && !clips.ready.contains_key(name))
        .filter(|name| !clips.has_file.contains_key(name))
        .map(|name| (name.clone(), name.under(AssetRoot::of(world))))
        .collect();
    for (name, path) in new {
        let clips = world.init_singleton::<Clips>();
        clips.has_file.entry(name).or_insert_with_key(|name| {
            let exists = path.exists();
            if !exists {
                let path = path.display();
                tracing::warn!("the sound `{name}` stays silent: there is no file {path}");
            }
            exists
        });
    }
}
