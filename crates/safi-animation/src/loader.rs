//! `.anim` files: a graph as JSON.

use safi_core::ecs::BoxError;
use safi_core::store::{AssetLoader, LoadContext};
use serde::{Deserialize, Serializer};

use crate::AnimationGraph;

const VERSION: u32 = 1;

pub(crate) fn write_version<S: Serializer>(_: &u32, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_u32(VERSION)
}

impl AnimationGraph {
    /// Reads the text of an `.anim` file. `serde_json` writes one.
    pub fn parse(json: &str) -> Result<Self, BoxError> {
        #[derive(Deserialize)]
        #[serde(expecting = "an animation graph")]
        struct Header {
            version: u32,
        }
        let Header { version } = serde_json::from_str(json)?;
        if version > VERSION {
            return Err(format!(
                "it is of version {version}, and this build reads up to {VERSION}"
            )
            .into());
        }
        let graph: Self = serde_json::from_str(json)?;
        graph.check()?;
        Ok(graph)
    }
}

pub(crate) struct GraphLoader;

impl AssetLoader for GraphLoader {
    type Asset = AnimationGraph;
    const NAME: &str = "animation graph";
    const EXTENSIONS: &[&str] = &["anim"];

    fn load(&self, file: &LoadContext) -> Result<AnimationGraph, BoxError> {
        AnimationGraph::parse(&file.text()?)
    }
}
