//! Taking the open scene out of the world whole, and putting it back.

use std::sync::Arc;

use safi_core::AssetPath;
use safi_core::ecs::{Owner, World};
use serde::{Deserialize, Serialize};

use super::{OpenFile, close_scene};
use crate::error::Result;
use crate::id::Salt;
use crate::prefab::{self, IfLoading};
use crate::record::{self, EntityRecord, Members, Role};
use crate::singletons::{self, SceneSingletons};
use crate::tree::{roots, saved_trees};
use crate::{Linker, times_opened};

/// A scene outside the world. Unlike its text, this has its handles, and components that are no data.
#[derive(Serialize, Deserialize)]
pub struct Shelved {
    records: Vec<EntityRecord>,
    singletons: Members,
    unknown_singletons: Members,
    /// The fields of `OpenFile`, which checksums would count if it had serde's traits.
    file: Option<(u64, AssetPath, Members, bool)>,
    salt: Option<u64>,
}

impl Shelved {
    /// Copies the open scene.
    pub fn of(world: &World) -> Result<Self> {
        let (linker, stored) = (
            Linker::default(),
            world
                .singleton::<SceneSingletons>()
                .cloned()
                .unwrap_or_default(),
        );
        let records = saved_trees(world, roots(world))
            .into_iter()
            .map(|entity| EntityRecord::capture(world, &linker, entity));
        let value =
            |name: String| Some((name.clone(), linker.get(world, Owner::World, &name).ok()?));
        let file = world.singleton::<OpenFile>();
        Ok(Self {
            records: records.collect::<Result<_>>()?,
            singletons: stored.known.into_keys().filter_map(value).collect(),
            unknown_singletons: stored.unknown,
            file: file.map(|own| {
                (
                    own.hash,
                    own.path.clone(),
                    (*own.keys).clone(),
                    own.had_comments,
                )
            }),
            salt: world.singleton::<Salt>().map(|salt| salt.0),
        })
    }

    /// Replaces the open scene. Prefabs are read afresh.
    pub fn open(&self, world: &mut World) -> Result<()> {
        let nth = times_opened(world) + 1;
        close_scene(world);
        if let Some((hash, path, keys, had_comments)) = self.file.clone() {
            let keys = Arc::new(keys);
            world.set_singleton(OpenFile {
                hash,
                path,
                nth,
                keys,
                had_comments,
            });
        }
        world.set_singleton(Salt(self.salt.unwrap_or(0)));
        let entities = record::spawn(world, &self.records, Role::Authored)?;
        prefab::fill_instances(world, entities, IfLoading::Wait);
        singletons::replace(
            world,
            &self.singletons,
            self.unknown_singletons.clone(),
            &[],
        )
    }
}
