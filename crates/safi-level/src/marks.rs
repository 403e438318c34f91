//! What the editor notes of an entity. Scenes store it, and games take no notice of it.

use safi_core::ecs::Component;
use serde::{Deserialize, Serialize};

/// The entity and its descendants cannot be picked or dragged in the picture.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[component(name = "safi.Locked", path = "safi_level::Locked")]
pub struct Locked;

/// The entity and its descendants are left out of the editor's own view.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[component(name = "safi.HiddenInEditor", path = "safi_level::HiddenInEditor")]
pub struct HiddenInEditor;

/// Where the Hierarchy lists a root. The order of a file cannot say, as it is random so that git can merge it.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
#[component(name = "safi.ListOrder", path = "safi_level::ListOrder")]
pub struct ListOrder(pub f64);
