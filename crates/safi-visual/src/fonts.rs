//! A game's own fonts.

use safi_core::AssetPath;
use safi_core::ecs::{Component, World};
use safi_draw::FontList;
use serde::{Deserialize, Serialize};

use crate::{Assets, Font};

/// A singleton that names the fonts of the HUD and of [`Draw::text`](crate::Draw::text).
///
/// Each character comes from the first that has it, or else from a built-in font.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[component(name = "safi.Fonts", path = "safi::Fonts")]
#[serde(default)]
#[non_exhaustive]
pub struct Fonts {
    /// TrueType or OpenType files among the assets.
    pub files: Vec<AssetPath>,
}

impl Fonts {
    /// These files, in this order.
    pub fn new(files: impl IntoIterator<Item = impl Into<AssetPath>>) -> Self {
        Self {
            files: files.into_iter().map(Into::into).collect(),
        }
    }

    /// Makes `list` hold the world's fonts, waiting for them to load. A bad file is reported once
    /// and left out.
    pub fn load_into(world: &World, list: &mut FontList) {
        list.0.clear();
        if let (Some(fonts), Some(assets)) =
            (world.singleton::<Self>(), world.singleton::<Assets>())
        {
            let files = fonts.files.iter().filter(|path| !path.is_empty());
            list.0
                .extend(files.filter_map(|path| assets.load::<Font>(path).ok()));
        }
    }
}
