//! Reads the files that sounds name.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use safi_core::AssetPath;

use crate::{Clip, Clips, SoundError};

/// A file up to this size is read on the spot, so that a short effect is never late.
const SMALL_BYTES: u64 = 128 << 10;

pub(super) struct Loader {
    /// Whether large files are left to a thread.
    background: bool,
    root: PathBuf,
    loading: BTreeMap<AssetPath, JoinHandle<Result<Clip, SoundError>>>,
    /// Each is reported once, and not tried again.
    failed: BTreeSet<AssetPath>,
}

impl Loader {
    pub(super) fn new(background: bool) -> Self {
        Self {
            background,
            root: PathBuf::new(),
            loading: BTreeMap::new(),
            failed: BTreeSet::new(),
        }
    }

    /// Takes in what has loaded, and starts on what was asked for ahead.
    pub(super) fn poll(&mut self, clips: &mut Clips, root: &Path) {
        if self.root != root {
            root.clone_into(&mut self.root);
            self.failed.clear();
        }
        let done: Vec<_> = self
            .loading
            .extract_if(.., |_, thread| thread.is_finished())
            .collect();
        for (name, thread) in done {
            if let Ok(result) = thread.join() {
                self.finish(clips, name, result);
            }
        }
        for name in mem::take(&mut clips.wanted) {
            self.find(clips, &name);
        }
    }

    pub(super) fn is_loading(&self, name: &AssetPath) -> bool {
        self.loading.contains_key(name)
    }

    pub(super) fn find(&mut self, clips: &mut Clips, name: &AssetPath) -> Option<Clip> {
        let known = clips.ready.contains_key(name) || self.failed.contains(name);
        if !known && !name.is_empty() && !self.is_loading(name) {
            let path = name.under(&self.root);
            if self.background && path.metadata().is_ok_and(|file| file.len() > SMALL_BYTES) {
                match thread::Builder::new().spawn(|| Clip::load(path)) {
                    Ok(thread) => drop(self.loading.insert(name.clone(), thread)),
                    Err(error) => self.finish(clips, name.clone(), Err(error.into())),
                }
            } else {
                self.finish(clips, name.clone(), Clip::load(path));
            }
        }
        clips.ready.get(name).cloned()
    }

    fn finish(&mut self, clips: &mut Clips, name: AssetPath, result: Result<Clip, SoundError>) {
        match result {
            Ok(clip) => drop(clips.ready.entry(name).or_insert(clip)),
            Err(error) => {
                // A missing file has had its warning.
                if clips.has_file.get(&name) != Some(&false) {
                    tracing::warn!("the sound `{name}` stays silent: {error}");
                }
                self.failed.insert(name);
            }
        }
    }
}
