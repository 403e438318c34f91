//! Components that say what an entity is to people and tools.

use std::fmt;

use safi_ecs::{Component, Entity, World};
use serde::{Deserialize, Serialize};

/// What an entity is called. Any text will do, and names may repeat.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(path = "safi_core::name::Name")]
pub struct Name(pub String);

impl Name {
    /// A name.
    pub fn new(name: impl Into<String>) -> Self {
        Self(name.into())
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A singleton that tells [`display_name`] what to call an entity without a [`Name`]. Scenes set it
/// to give the entity's id in its file.
#[derive(Component)]
#[component(transient, path = "safi::FallbackName")]
pub struct FallbackName(fn(&World, Entity) -> Option<String>);

impl FallbackName {
    /// Names entities with this function.
    pub fn new(name: fn(&World, Entity) -> Option<String>) -> Self {
        Self(name)
    }
}

/// What to call an entity in a message or a list: its [`Name`], or else its [`FallbackName`].
pub fn display_name(world: &World, entity: Entity) -> Option<String> {
    match world.get::<Name>(entity) {
        Some(name) if !name.0.is_empty() => Some(name.0.clone()),
        _ => world.singleton::<FallbackName>()?.0(world, entity),
    }
}

/// Marks an entity that was made from something else, such as a model's node, and so is not saved.
#[derive(Component, Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[component(internal, path = "safi::Generated")]
pub struct Generated;
