//! Whether two machines run the same game.

use std::path::{Component, Path};

use safi_core::ecs::World;
use safi_core::store::AssetStore;
use safi_core::{AssetRoot, Engine};
use safi_timeline::rollback::Asset;
use serde::{Deserialize, Serialize};

use crate::text::plain;

const QUOTED_CHARS: usize = 120;

/// What builds of one game share, on any platform and with or without a window.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Identity {
    game: String,
    version: String,
    safi: String,
    systems: Vec<String>,
}

impl Identity {
    pub(crate) fn of(engine: &mut Engine, version: &str) -> safi_core::Result<Self> {
        let (release, simulation) = (env!("CARGO_PKG_VERSION"), safi_timeline::SIMULATION_VERSION);
        Ok(Self {
            game: engine.game_id().to_owned(),
            version: version.to_owned(),
            safi: format!("{release}, simulation {simulation}"),
            systems: engine.gameplay_systems()?,
        })
    }

    /// Why a client cannot join this host, in words for the client.
    pub(crate) fn refusal(&self, client: &Self) -> Option<String> {
        let labels = [
            ("game", &self.game, &client.game),
            ("version of the game", &self.version, &client.version),
            ("version of Safi", &self.safi, &client.safi),
        ];
        if let Some((what, own, theirs)) = labels.into_iter().find(|(_, own, theirs)| own != theirs)
        {
            let theirs = plain(theirs, QUOTED_CHARS);
            return Some(format!(
                "the host has another {what}: \"{own}\", and this is \"{theirs}\""
            ));
        }
        let only_in = |one: &Self, other: &Self| {
            let found = one
                .systems
                .iter()
                .find(|name| !other.systems.contains(name));
            found.map(|name| plain(name, QUOTED_CHARS))
        };
        let difference = match (only_in(self, client), only_in(client, self)) {
            (Some(name), _) => format!("it has the system `{name}`, which this one lacks"),
            (_, Some(name)) => format!("it lacks the system `{name}`"),
            _ if self.systems != client.systems => "its systems run in another order".to_owned(),
            _ => return None,
        };
        Some(format!("the host has another build: {difference}"))
    }
}

/// Whether another machine would find the file among its own assets.
pub(crate) fn is_shared(asset: &Asset) -> bool {
    let is_plain = |part| matches!(part, Component::Normal(_));
    !asset.path.contains(['\\', ':']) && Path::new(&asset.path).components().all(is_plain)
}

/// Those of the host's files that this machine has not read with the same content.
pub(crate) fn unknown_assets(world: &World, mut hosts: Vec<Asset>) -> Vec<Asset> {
    let loaded: std::collections::BTreeSet<_> =
        Asset::loaded_since(world, &mut 0).into_iter().collect();
    hosts.retain(|asset| is_shared(asset) && !loaded.contains(asset));
    hosts
}

/// Why this machine cannot play with a host that has read this file.
pub(crate) fn asset_mismatch(world: &World, asset: &Asset) -> Option<String> {
    let (files, root) = (AssetStore::of(world).file_source(), AssetRoot::of(world));
    let name = plain(&asset.path, QUOTED_CHARS);
    match asset.read_hash(&*files, root.strip_prefix(".").unwrap_or(root)) {
        Ok(hash) if hash == asset.hash => None,
        Ok(_) => Some(format!(
            "the host has another version of the asset \"{name}\""
        )),
        Err(cause) => Some(format!(
            "the host has the asset \"{name}\", which cannot be read here: {cause}"
        )),
    }
}
