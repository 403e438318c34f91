//! The clips that sounds name.

use std::collections::{BTreeMap, BTreeSet};

use safi_core::AssetPath;
use safi_core::ecs::Component;

use crate::Clip;

/// The singleton that finds a [`Sound`](crate::Sound)'s clip by name. It is outside the simulation.
#[derive(Component, Default, Debug)]
#[component(transient, path = "safi::Clips")]
pub struct Clips {
    pub(crate) ready: BTreeMap<AssetPath, Clip>,
    /// Files to load before any sound names them.
    pub(crate) wanted: Vec<AssetPath>,
    /// Files that the store has been asked to decode, and is to keep.
    pub(crate) requested: BTreeSet<AssetPath>,
    /// Those that it is to let go of.
    pub(crate) removed: Vec<AssetPath>,
    /// The names that have been looked for as files. It is `None` until the store answers.
    pub(crate) has_file: BTreeMap<AssetPath, Option<bool>>,
}

impl Clips {
    /// Gives a clip a name, which then hides any file of that name. It is a path like any other, so
    /// a scene file counts it from its own folder, unless it starts with `safi:`.
    pub fn insert(&mut self, name: impl Into<AssetPath>, clip: Clip) {
        self.ready.insert(name.into(), clip);
    }

    /// Starts to load a file now, so that it is there when first played. Large files need it to
    /// start on time.
    pub fn preload(&mut self, path: impl Into<AssetPath>) {
        let path = path.into();
        if !self.wanted.contains(&path) {
            self.wanted.push(path);
        }
    }

    /// The names that sounds have used, and that are neither a clip nor a file. They are found
    /// with or without speakers, so a test can assert that there are none.
    pub fn missing(&self) -> impl Iterator<Item = &AssetPath> {
        let lacking = self
            .has_file
            .iter()
            .filter(|(_, exists)| **exists == Some(false));
        lacking
            .map(|(name, _)| name)
            .filter(|name| !self.ready.contains_key(name))
    }

    /// Frees a clip's memory. A file is read again when it is next played.
    pub fn remove(&mut self, name: impl Into<AssetPath>) {
        let name = name.into();
        self.ready.remove(&name);
        self.has_file.remove(&name);
        self.removed.extend(self.requested.take(&name));
    }
}
