//! The edits by which loads and reloads enter the simulation.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::task::Poll;

use safi_ecs::{BoxError, Component, World};
use safi_store::{AssetPath, AssetStore, LoadError, LoadErrorKind, driver};
use serde::{Deserialize, Serialize};

use super::holdings::Held;
use super::loaded::Access;
use crate::Edit;

pub(super) const EDIT_KIND: &str = "safi/assets";
/// Release 0.1.0 loaded only this kind in the background, so its messages name none.
const MODELS: &str = "model";

/// Whether the simulation waits for its assets.
#[derive(Component, Clone, Default)]
#[component(internal, path = "safi::Loading")]
pub struct Loading {
    background: Background,
    pub(super) past_first_frame: bool,
    pub(super) frames_since_sweep: u32,
}

/// The kinds that arrive by edits.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Background {
    #[default]
    None,
    Models,
    All,
}

impl Loading {
    pub(super) fn waits(&self, all: &AssetTypes, id: TypeId) -> bool {
        let known = all.types.iter().find(|one| one.id() == id);
        match (self.background, known) {
            _ if !self.past_first_frame => true,
            // Nothing would ever announce a type that the engine does not know.
            (Background::None, _) | (_, None) => true,
            (Background::Models, Some(known)) => known.name != MODELS,
            (Background::All, _) => false,
        }
    }

    pub(super) fn waits_for(world: &World, id: TypeId) -> bool {
        let loading = world.singleton::<Self>().zip(world.singleton());
        loading.is_none_or(|(loading, all)| loading.waits(all, id))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Message {
    #[serde(rename = "in_background")]
    ModelsInBackground,
    AllInBackground,
    NoneInBackground,
    Loaded {
        #[serde(default = "models")]
        kind: String,
        path: AssetPath,
        hash: u64,
    },
    Failed {
        #[serde(default = "models")]
        kind: String,
        path: AssetPath,
    },
}

fn models() -> String {
    MODELS.to_owned()
}

impl Message {
    fn send(&self, edits: &mut Vec<Edit>) {
        edits.extend(serde_json::to_string(self).map(|data| Edit::Custom {
            kind: EDIT_KIND.to_owned(),
            data,
        }));
    }
}

type Listener = Arc<dyn Fn(&mut World, &AssetPath) + Send + Sync>;
type Sweeper = Arc<dyn Fn(&mut World) + Send + Sync>;

/// What the engine knows of each type of asset, and who is to hear of them.
#[derive(Component, Default)]
#[component(transient, path = "safi::AssetTypes")]
pub struct AssetTypes {
    pub(super) types: Vec<AssetType>,
    pub(super) listeners: Vec<(TypeId, Listener)>,
    pub(super) sweepers: Vec<Sweeper>,
}

/// A type of asset, with the name of its loader.
#[derive(Clone, Copy)]
pub(super) struct AssetType {
    pub(super) access: Access,
    pub(super) name: &'static str,
}

impl AssetType {
    pub(super) fn id(&self) -> TypeId {
        self.access.key.id
    }

    fn count_arrived(&self, world: &mut World, paths: &BTreeSet<AssetPath>) -> usize {
        let (assets, store, waits) = self.access.open(world);
        // All are started before any is waited for, so that they load side by side.
        paths
            .iter()
            .for_each(|path| _ = driver::request(&store, assets.key, path));
        let has_arrived = |&path: &&AssetPath| assets.poll(&store, path.clone(), waits).is_ready();
        paths.iter().filter(has_arrived).count()
    }

    /// If frames wait for this type, ends the loads that this frame has started.
    pub(super) fn wait_for_preloads(&self, world: &mut World) {
        if std::mem::take(&mut (self.access.get_mut)(world).has_asked)
            && let (assets, store, true) = self.access.open(world)
        {
            assets.wait_for_all(&store);
        }
    }

    pub(super) fn keep_in_store(&self, world: &World, store: &AssetStore) {
        if let Some(assets) = (self.access.get)(world) {
            driver::keep(store, assets.key, &mut assets.held.keys());
        }
    }
}

/// [Polls](super::Loaded::poll) assets of the kind whose loader has this name, for a crate that does not
/// know their type. Gives how many have arrived or failed: all, if there is no such loader.
pub fn count_arrived(world: &mut World, kind: &str, paths: &BTreeSet<AssetPath>) -> usize {
    let all = &world.init_singleton::<AssetTypes>().types;
    let known = all.iter().find(|known| known.name == kind).copied();
    known.map_or(paths.len(), |known| known.count_arrived(world, paths))
}

/// Moves loading into the background, and adds an edit for each asset that has finished loading or
/// reloading. A program with a window calls it before each live tick, with that frame's edits.
///
/// If it is never called, a frame waits for the assets that it needs. The first frame always does.
pub fn poll_loads(world: &World, edits: &mut Vec<Edit>) {
    let (Some(loading), Some(_)) = (
        world.singleton::<Loading>(),
        world.singleton::<AssetTypes>(),
    ) else {
        return;
    };
    let store = AssetStore::of(world);
    driver::run_in_background(&store);
    driver::check_for_changes(&store);
    if loading.background != Background::All {
        Message::AllInBackground.send(edits);
    }
    announce_all(world, &store, edits);
}

/// Waits for the reloads under way and adds an edit for each, and lets frames go on waiting for first
/// loads. A program with no window calls it in place of [`poll_loads`].
pub fn poll_reloads(world: &World, edits: &mut Vec<Edit>) {
    // A save or a recording from a window may have brought that setting.
    if (world.singleton()).is_some_and(|loading: &Loading| loading.background != Background::None) {
        Message::NoneInBackground.send(edits);
    }
    if (world.singleton()).is_some_and(driver::check_for_changes) {
        let store = AssetStore::of(world);
        store.wait_until_idle();
        announce_all(world, &store, edits);
    }
}

fn announce_all(world: &World, store: &AssetStore, edits: &mut Vec<Edit>) {
    for known in world
        .singleton::<AssetTypes>()
        .iter()
        .flat_map(|all| &all.types)
    {
        announce(known, world, store, edits);
    }
}

fn announce(known: &AssetType, world: &World, store: &AssetStore, edits: &mut Vec<Edit>) {
    let (Some(assets), kind) = ((known.access.get)(world), known.name) else {
        return;
    };
    for (path, held) in assets.held.iter().filter(|(_, held)| !held.inserted) {
        let message = match (driver::latest_hash(store, assets.key, path), &held.asset) {
            (Poll::Ready(Some(hash)), Poll::Ready(Ok(_))) if hash == held.hash => continue,
            (Poll::Ready(Some(hash)), _) => Message::Loaded {
                kind: kind.to_owned(),
                path: path.clone(),
                hash,
            },
            (Poll::Ready(None), Poll::Pending) => Message::Failed {
                kind: kind.to_owned(),
                path: path.clone(),
            },
            _ => continue,
        };
        message.send(edits);
    }
}

pub(super) fn apply_edit(world: &mut World, data: &str) -> Result<(), BoxError> {
    let mut set_background = |kinds| {
        world.init_singleton::<Loading>().background = kinds;
        Ok(())
    };
    let (kind, path, hash) = match serde_json::from_str(data)? {
        Message::ModelsInBackground => return set_background(Background::Models),
        Message::AllInBackground => return set_background(Background::All),
        Message::NoneInBackground => return set_background(Background::None),
        Message::Loaded { kind, path, hash } => (kind, path, Some(hash)),
        Message::Failed { kind, path } => (kind, path, None),
    };
    let all = world.init_singleton::<AssetTypes>();
    let known = all.types.iter().find(|known| known.name == kind).copied();
    let known = known.ok_or_else(|| format!("this program has no loader named `{kind}`"))?;
    let listeners = all.listeners.iter().filter(|(id, _)| *id == known.id());
    let listeners: Vec<_> = listeners.map(|(_, listener)| listener.clone()).collect();
    receive(known.access, world, &path, hash)?;
    for listener in listeners {
        listener(world, &path);
    }
    Ok(())
}

/// Takes in the version that has this hash, or with none, the news that the load failed.
fn receive(
    access: Access,
    world: &mut World,
    path: &AssetPath,
    hash: Option<u64>,
) -> Result<(), LoadError> {
    let store = AssetStore::of(world);
    let result = match hash {
        Some(hash) => {
            let found = driver::load_version(&store, access.key, path, hash)?;
            if found.1 != hash {
                tracing::warn!("{path:?} has changed since this frame was recorded");
            }
            Ok(found)
        }
        None => Err(
            driver::error_of(&store, access.key, path).unwrap_or_else(|| {
                let cause = "it did not load when this frame first ran";
                LoadError::new(path.as_str(), LoadErrorKind::Unreadable, cause)
            }),
        ),
    };
    access
        .open(world)
        .0
        .put(path.clone(), Held::new(Poll::Ready(result)));
    Ok(())
}
