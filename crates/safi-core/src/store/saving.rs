//! The simulation's assets in a save game, which holds their paths and not their contents.

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::task::Poll;

use safi_ecs::BoxError;
use safi_ecs::save::{SaveAs, SaveReader, SaveWriter};
use safi_store::driver::{AnyAsset, TypeKey, typed};
use safi_store::{Asset, AssetPath, AssetRoot, AssetStore, LoadError, LoadErrorKind, driver};
use serde::{Deserialize, Serialize};

use super::holdings::{Held, Holdings};
use super::loaded::{Access, LoadedAssets};

#[derive(Serialize, Deserialize)]
pub struct SavedAsset {
    path: AssetPath,
    state: State,
    pinned: bool,
    used: bool,
}

#[derive(Serialize, Deserialize)]
enum State {
    Pending,
    Failed,
    /// With the hash of its files.
    Loaded(u64),
    Inserted,
}

/// The assets that a save has brought, by their types.
#[derive(Default)]
struct Brought(HashMap<(TypeId, AssetPath), AnyAsset>);

#[derive(Default)]
struct ChangedFiles(HashSet<AssetPath>);

/// For a [`SaveAs`] type that holds an asset: the one at `path`, the same that
/// [`Loaded`](super::Loaded) will have, and whether its files have changed since the save was made.
pub fn saved_asset<T: Asset>(
    reader: &mut SaveReader,
    path: &AssetPath,
) -> Result<(Arc<T>, bool), LoadError> {
    let key = TypeKey::of::<T>();
    let asset = match reader.shared::<Brought>().0.get(&(key.id, path.clone())) {
        Some(brought) => brought.clone(),
        None => driver::load(&AssetStore::of(reader.world()), key, path)?.0,
    };
    Ok((
        typed(asset),
        reader.shared::<ChangedFiles>().0.contains(path),
    ))
}

impl<T: Asset> SaveAs for LoadedAssets<T> {
    type Data = Vec<SavedAsset>;
    const ORDER: u8 = 0;

    fn save(&self, _: &mut SaveWriter) -> Result<Self::Data, BoxError> {
        Ok(self.0.save())
    }

    fn load(saved: Self::Data, reader: &mut SaveReader) -> Result<Self, BoxError> {
        Ok(Self::holding(Holdings::load(
            Access::of::<T>(),
            saved,
            reader,
        )))
    }

    fn is_blank(&self) -> bool {
        self.0.held.is_empty()
    }
}

impl Holdings {
    fn save(&self) -> Vec<SavedAsset> {
        let describe = |(path, held): (&AssetPath, &Held)| SavedAsset {
            path: path.clone(),
            state: match held.asset {
                _ if held.inserted => State::Inserted,
                Poll::Pending => State::Pending,
                Poll::Ready(Ok(_)) => State::Loaded(held.hash),
                Poll::Ready(Err(_)) => State::Failed,
            },
            pinned: held.pinned,
            used: held.used,
        };
        self.held.iter().map(describe).collect()
    }

    fn load(access: Access, saved: Vec<SavedAsset>, reader: &mut SaveReader) -> Self {
        let (store, key) = (AssetStore::of(reader.world()), access.key);
        // All are started before any is waited for, so that they load side by side.
        for one in saved
            .iter()
            .filter(|one| !matches!(one.state, State::Inserted))
        {
            let _ = driver::request(&store, key, &one.path);
        }
        let mut all = BTreeMap::new();
        for SavedAsset {
            path,
            state,
            pinned,
            used,
        } in saved
        {
            let held = match state {
                State::Pending => Held::new(Poll::Pending),
                State::Failed => Held::new(Poll::Ready(Err(failed_then(&store, key, &path)))),
                State::Loaded(hash) => {
                    let found = driver::load_version(&store, key, &path, hash);
                    match &found {
                        Ok((_, now)) if *now == hash => {}
                        Ok(_) => _ = reader.shared::<ChangedFiles>().0.insert(path.clone()),
                        Err(error) => reader.report_dropped(format!("an asset: {error}")),
                    }
                    Held::new(Poll::Ready(found))
                }
                State::Inserted => {
                    let now = (access.get)(reader.world()).and_then(|now| now.held.get(&path));
                    let Some(now) = now.filter(|now| now.inserted).cloned() else {
                        reader.report_dropped(format!(
                            "the asset {path:?}, which code had made and has not made again"
                        ));
                        continue;
                    };
                    now
                }
            };
            if let Poll::Ready(Ok(asset)) = &held.asset {
                reader
                    .shared::<Brought>()
                    .0
                    .insert((key.id, path.clone()), asset.clone());
            }
            all.insert(
                path,
                Held {
                    pinned,
                    used,
                    ..held
                },
            );
        }
        let mut holdings = Self::new(key);
        holdings.replace(all, AssetRoot::of(reader.world()).to_owned());
        holdings
    }
}

fn failed_then(store: &AssetStore, key: TypeKey, path: &AssetPath) -> LoadError {
    let cause = "it had not loaded when the game was saved";
    let error = driver::error_of(store, key, path);
    error.unwrap_or_else(|| LoadError::new(path.as_str(), LoadErrorKind::Unreadable, cause))
}
