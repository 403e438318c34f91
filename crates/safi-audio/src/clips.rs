//! The clips that sounds name.

use std::collections::BTreeMap;

use safi_core::AssetPath;
use safi_core::ecs::Component;

use crate::Clip;

/// The singleton that finds a [`Sound`](crate::Sound)'s clip by name. It is outside the simulation.
#[derive(Component, Default, Debug)]
#[component(transient)]
pub struct Clips {
    pub(crate) ready: BTreeMap<AssetPath, Clip>,
    /// Files to load before any sound names them.
    pub(crate) wanted: Vec<AssetPath>,
}

impl Clips {
    /// Gives a clip a name, which then hides any file of that name.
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

    /// Frees a clip's memory. A file is read again when it is next played.
    pub fn remove(&mut self, name: impl Into<AssetPath>) {
        self.ready.remove(&name.into());
    }
}
