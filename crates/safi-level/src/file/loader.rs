//! Scenes as a kind of asset: prefabs, and levels that a game loads ahead.

use std::io;

use safi_core::AssetPath;
use safi_core::ecs::BoxError;
use safi_core::store::{AssetLoader, LoadContext, LoadError};

use crate::{Scene, SceneError};

pub(crate) struct SceneLoader;

impl AssetLoader for SceneLoader {
    type Asset = Scene;
    const NAME: &str = "scene";
    const EXTENSIONS: &[&str] = &["scene.json"];
    const MAX_BYTES: u64 = super::MAX_BYTES;

    fn load(&self, file: &LoadContext) -> Result<Scene, BoxError> {
        let scene = match Scene::parse(file.bytes()?, file.file()) {
            Err(SceneError::Invalid { line, cause, .. }) => Err(file.error(cause).at_line(line))?,
            other => other?,
        };
        for path in &scene.files_named()[0] {
            file.depend_on::<Scene>(file.relative(path.as_str()));
        }
        Ok(scene.into_asset())
    }

    /// Whatever places a prefab reports it, with its own file and line.
    fn warning(&self, _: &AssetPath, _: &LoadError) -> Option<String> {
        None
    }
}

impl SceneError {
    pub(crate) fn from_load(error: LoadError) -> Self {
        let (path, cause) = (error.path().to_owned(), error.cause().to_owned());
        let kind = match error.is_missing() {
            true => io::ErrorKind::NotFound,
            false => io::ErrorKind::Other,
        };
        match error.line() {
            Some(line) => Self::Invalid { path, line, cause },
            None => Self::Read {
                path,
                cause: io::Error::new(kind, cause),
            },
        }
    }
}
