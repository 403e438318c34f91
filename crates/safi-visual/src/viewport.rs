//! How a tool looks at the world.

use safi_core::ecs::{Component, Entity};

use crate::DrawCamera;

/// A singleton outside the simulation: it changes the picture and nothing else.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[component(transient, path = "safi::Viewport")]
#[non_exhaustive]
pub struct Viewport {
    /// Used in place of the world's camera.
    pub camera: Option<DrawCamera>,
    /// Shows a grid on the plane y = 0.
    pub grid: bool,
    /// These entities and their descendants are outlined.
    pub selected: Vec<Entity>,
    /// Shown in place of one entity's own animation.
    pub preview: Option<ClipPreview>,
}

/// One moment of one of a model's clips.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipPreview {
    /// The entity with the [`Model`](crate::Model).
    pub entity: Entity,
    /// An index into [`ModelData::clips`](crate::ModelData::clips).
    pub clip: usize,
    /// The time in that clip.
    pub seconds: f32,
}
