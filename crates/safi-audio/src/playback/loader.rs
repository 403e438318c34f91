//! Finds the clip that a sound names.

use std::mem;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use safi_core::ecs::World;
use safi_core::store::AssetStore;
use safi_core::{AssetPath, AssetRoot};

use crate::{Clip, Clips};

/// A frame waits for a file up to this size, so that a short effect is not late.
const SMALL_BYTES: u64 = 128 << 10;
/// It gives up after this long, as on a slow disk.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// The clips of one frame.
pub(super) struct Loader<'a> {
    world: &'a World,
    store: AssetStore,
    clips: &'a mut Clips,
    /// Whether to wait for every file, however long it takes.
    waits: bool,
}

impl<'a> Loader<'a> {
    /// Also starts on what was asked for ahead.
    pub(super) fn new(world: &'a World, clips: &'a mut Clips, waits: bool) -> Self {
        let store = AssetStore::of(world);
        for name in mem::take(&mut clips.removed) {
            store.unload::<Clip>(name);
        }
        let wanted = mem::take(&mut clips.wanted);
        let mut loader = Self {
            world,
            store,
            clips,
            waits,
        };
        for name in wanted {
            let _ = loader.find(&name);
        }
        loader
    }

    /// `Ready(None)` if there is no such clip.
    pub(super) fn find(&mut self, name: &AssetPath) -> Poll<Option<Clip>> {
        if self.clips.ready.contains_key(name) || name.is_empty() {
            return Poll::Ready(self.clips.ready.get(name).cloned());
        }
        let is_new = self.clips.requested.insert(name.clone());
        let answer = if self.waits {
            Poll::Ready(self.store.load(name))
        } else if is_new && self.is_small(name) {
            self.store.load_within(name, LONGEST_WAIT)
        } else {
            self.store.request(name)
        };
        answer.map(|result| result.ok().map(Arc::unwrap_or_clone))
    }

    fn is_small(&self, name: &AssetPath) -> bool {
        let file = name.under(AssetRoot::of(self.world));
        (self.store.file_source().size(&file)).is_ok_and(|size| size <= SMALL_BYTES)
    }
}
