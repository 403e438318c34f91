//! Names for the layers of colliders.

use safi_core::ecs::Component;
use serde::{Deserialize, Serialize};

/// The singleton that names physics layers, for code and for the Inspector. A collider keeps only
/// their bits, so add new names at the end.
#[derive(Component, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(name = "safi.PhysicsLayers", path = "safi::PhysicsLayers")]
#[serde(default)]
#[non_exhaustive]
pub struct PhysicsLayers {
    /// From the lowest bit up. Colliders start on the first, and only 32 count.
    pub names: Vec<String>,
}

impl Default for PhysicsLayers {
    fn default() -> Self {
        Self::new(["default"])
    }
}

impl PhysicsLayers {
    /// Layers of these names.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            names: names.into_iter().map(Into::into).collect(),
        }
    }

    /// The bits of these layers, for a [`Collider`](crate::Collider) or a [`Filter`](crate::Filter).
    pub fn bits<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Result<u32, UnknownLayer> {
        let known = &self.names[..self.names.len().min(32)];
        names.into_iter().try_fold(0, |bits, name| {
            match known.iter().position(|own| own == name) {
                Some(nth) => Ok(bits | 1 << nth),
                None => Err(UnknownLayer(format!(
                    "no physics layer is named {name:?}; there are {known:?}"
                ))),
            }
        })
    }
}

/// A name that the [`PhysicsLayers`] lack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownLayer(String);

impl std::fmt::Display for UnknownLayer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for UnknownLayer {}
