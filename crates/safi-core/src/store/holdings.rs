//! The simulation's assets of one type, with that type erased so that this is compiled once.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::Poll;

use safi_store::driver::{self, AnyAsset, TypeKey};
use safi_store::{AssetPath, AssetStore, LoadError};

#[derive(Clone)]
pub(super) struct Holdings {
    pub(super) key: TypeKey,
    pub(super) held: BTreeMap<AssetPath, Held>,
    /// The folder from which their paths count.
    pub(super) root: PathBuf,
    /// Differs after each change to `held`, and is never used again, even after a rewind.
    pub(super) revision: u64,
    /// Whether a load has been started in this frame.
    pub(super) has_asked: bool,
}

#[derive(Clone)]
pub(super) struct Held {
    pub(super) asset: Poll<Result<AnyAsset, LoadError>>,
    pub(super) hash: u64,
    /// It was given by code, so no file can replace it.
    pub(super) inserted: bool,
    /// It was preloaded or inserted, so it stays even if nothing uses it.
    pub(super) pinned: bool,
    /// It has come or been asked for since [`Holdings::unload_unused`] last ran.
    pub(super) used: bool,
}

impl Held {
    pub(super) fn new(answer: Poll<Result<driver::Hashed, LoadError>>) -> Self {
        Self {
            hash: match answer {
                Poll::Ready(Ok((_, hash))) => hash,
                _ => 0,
            },
            asset: answer.map_ok(|(asset, _)| asset),
            inserted: false,
            pinned: false,
            used: true,
        }
    }
}

fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Relaxed)
}

impl Holdings {
    pub(super) fn new(key: TypeKey) -> Self {
        Self {
            key,
            held: BTreeMap::new(),
            root: PathBuf::new(),
            revision: 0,
            has_asked: false,
        }
    }

    pub(super) fn replace(&mut self, held: BTreeMap<AssetPath, Held>, root: PathBuf) {
        (self.held, self.root, self.revision) = (held, root, next_revision());
    }

    pub(super) fn poll(
        &mut self,
        store: &AssetStore,
        path: AssetPath,
        waits: bool,
    ) -> Poll<Result<AnyAsset, LoadError>> {
        match waits {
            true => Poll::Ready(self.wait(store, path)),
            false => self.ask(store, path).asset.clone(),
        }
    }

    pub(super) fn get(
        &mut self,
        store: &AssetStore,
        path: AssetPath,
        waits: bool,
    ) -> Option<AnyAsset> {
        let path = Some(path).filter(|path| !path.is_empty())?;
        let Poll::Ready(result) = self.poll(store, path.clone(), waits) else {
            return None;
        };
        (result.inspect_err(|_| driver::log_error(store, self.key, &path))).ok()
    }

    pub(super) fn wait(
        &mut self,
        store: &AssetStore,
        path: AssetPath,
    ) -> Result<AnyAsset, LoadError> {
        if let Some(held) = self.held.get_mut(&path)
            && let Poll::Ready(result) = &held.asset
        {
            held.used = true;
            return result.clone();
        }
        let result = driver::load(store, self.key, &path);
        self.put(path, Held::new(Poll::Ready(result.clone())));
        result.map(|(asset, _)| asset)
    }

    /// Ends the loads that are under way.
    pub(super) fn wait_for_all(&mut self, store: &AssetStore) {
        let pending = self.held.iter().filter(|(_, held)| held.asset.is_pending());
        for path in pending.map(|(path, _)| path.clone()).collect::<Vec<_>>() {
            let _ = self.wait(store, path);
        }
    }

    pub(super) fn ask(&mut self, store: &AssetStore, path: AssetPath) -> &mut Held {
        let held = self.held.entry(path).or_insert_with_key(|path| {
            let _ = driver::request(store, self.key, path);
            (self.revision, self.has_asked) = (next_revision(), true);
            Held::new(Poll::Pending)
        });
        held.used = true;
        held
    }

    pub(super) fn contains(&self, path: &AssetPath) -> bool {
        (self.held.get(path)).is_some_and(|held| matches!(held.asset, Poll::Ready(Ok(_))))
    }

    pub(super) fn put(&mut self, path: AssetPath, mut held: Held) {
        held.pinned |= self.held.get(&path).is_some_and(|old| old.pinned);
        self.held.insert(path, held);
        self.revision = next_revision();
    }

    pub(super) fn unload(&mut self, path: &AssetPath) {
        if self.held.remove(path).is_some() {
            self.revision = next_revision();
        }
    }

    pub(super) fn unload_all(&mut self) {
        self.held.clear();
        self.revision = next_revision();
    }

    pub(super) fn unload_unused(&mut self, in_use: &mut dyn Iterator<Item = &AssetPath>) {
        for path in in_use {
            if let Some(held) = self.held.get_mut(path) {
                held.used = true;
            }
        }
        let before = self.held.len();
        (self.held).retain(|_, held| std::mem::take(&mut held.used) || held.pinned);
        if self.held.len() != before {
            self.revision = next_revision();
        }
    }
}
