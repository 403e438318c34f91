//! The singletons that the open scene stores.

use std::collections::{BTreeMap, BTreeSet};

use safi_core::ecs::{Component, Owner, World};
use safi_core::{Mode, WorldExt};

use crate::error::Result;
use crate::links::Linker;
use crate::record::Members;

#[derive(Component, Clone, Default)]
#[component(internal, path = "safi::SceneSingletons")]
pub(crate) struct SceneSingletons {
    /// Each with the JSON that it had before a scene set it, or `None` if the world lacked it.
    pub(crate) known: BTreeMap<String, Option<String>>,
    /// Those of them that no file has set, and that were edited during the run.
    edited: BTreeSet<String>,
    /// Those that this build lacks, which are written back.
    pub(crate) unknown: Members,
}

/// Says whether the open scene stores the singleton with this name, and gives whether it did. Its
/// present value is the one that comes back when another scene is opened.
pub fn store_singleton(world: &mut World, name: &str, stores: bool) -> bool {
    let did = stores_singleton(world, name);
    if stores && did {
        return true;
    }
    let before = world.get_json(Owner::World, name).ok();
    let in_run = world.mode() != Mode::Edit;
    let all = world.init_singleton::<SceneSingletons>();
    if stores {
        all.known.insert(name.to_owned(), before);
        all.edited.extend(in_run.then(|| name.to_owned()));
    } else {
        all.known.remove(name);
        all.edited.remove(name);
    }
    did
}

/// Whether the open scene stores the singleton with this name.
pub fn stores_singleton(world: &World, name: &str) -> bool {
    (world.singleton::<SceneSingletons>()).is_some_and(|all| all.known.contains_key(name))
}

/// Takes back what the last scene set, and sets what this one does. Those in `kept` stay as they are.
pub(crate) fn replace(
    world: &mut World,
    new: &Members,
    unknown: Members,
    kept: &[String],
) -> Result<()> {
    if world.singleton::<SceneSingletons>().is_none() && new.is_empty() && unknown.is_empty() {
        return Ok(());
    }
    let mut all = std::mem::take(world.init_singleton::<SceneSingletons>());
    let edited = std::mem::take(&mut all.edited);
    all.known.retain(|name, _| !edited.contains(name));
    for (name, before) in all.known.extract_if(.., |name, _| !kept.contains(name)) {
        _ = match before {
            Some(json) => world.set_checked_json(Owner::World, &name, &json),
            None => world.remove_named(Owner::World, &name).map(drop),
        };
    }
    world.set_singleton(SceneSingletons { unknown, ..all });
    for (name, json) in new {
        let is_kept = kept.contains(name) && world.get_json(Owner::World, name).is_ok();
        store_singleton(world, name, true);
        world.init_singleton::<SceneSingletons>().edited.clear();
        if !is_kept {
            Linker::default().set(world, Owner::World, name, json)?;
        }
    }
    Ok(())
}
