//! The user's preferences.

use std::collections::BTreeMap;

use safi_core::gizmo::{Gizmo, GizmoScope};
use serde::{Deserialize, Serialize};

// The gizmos that have buttons of their own above the picture.
pub(crate) const COLLIDERS: &str = "safi/colliders";
pub(crate) const MARKERS: [&str; 2] = ["safi/lights", "safi/cameras"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Tool {
    Select,
    #[default]
    Move,
    Rotate,
    Scale,
}

/// What a thing that is dragged by its body holds on to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Cling {
    Surfaces,
    Vertices,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub(crate) tool: Tool,
    pub(crate) local_axes: bool,
    pub(crate) snap: bool,
    pub(crate) snap_metres: f32,
    pub(crate) snap_degrees: f32,
    pub(crate) snap_scale: f32,
    pub(crate) cling: Option<Cling>,
    pub(crate) brush_radius: f32,
    pub(crate) brush_spacing: f32,
    /// In percent each way.
    pub(crate) brush_variation: f32,
    pub(crate) thumbnails: bool,
    pub(crate) grid: bool,
    /// The scopes that the user has chosen, by the gizmos' ids.
    pub(crate) gizmos: BTreeMap<String, GizmoScope>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tool: Tool::Move,
            local_axes: false,
            snap: false,
            snap_metres: 0.5,
            snap_degrees: 15.0,
            snap_scale: 0.1,
            cling: None,
            brush_radius: 2.0,
            brush_spacing: 1.0,
            brush_variation: 20.0,
            thumbnails: true,
            grid: true,
            gizmos: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// The grid's step if things snap to it now. Ctrl does the opposite of the setting.
    pub(crate) fn grid_step(&self, ctx: &egui::Context) -> Option<f32> {
        (self.snap ^ ctx.input(|input| input.modifiers.command))
            .then_some(self.snap_metres.max(1e-3))
    }

    pub(crate) fn scope_of(&self, gizmo: &Gizmo) -> GizmoScope {
        let chosen = self.gizmos.get(gizmo.id());
        chosen.copied().unwrap_or(gizmo.scope())
    }
}
