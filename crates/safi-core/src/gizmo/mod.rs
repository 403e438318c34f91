//! Gizmos: lines and markers that make invisible things visible in the editor.
//!
//! A [`Gizmo`] is a named layer that reads the world and draws with a [`GizmoPainter`]. It runs
//! only when a tool asks for it, so it costs a shipped game nothing and cannot change a simulation.
//!
//! ```
//! use safi_core::gizmo::{Gizmo, GizmoColor, GizmoDrawing, GizmoView};
//! use safi_core::{Engine, Frame, Transform, ecs::Component, glam::Vec3};
//!
//! #[derive(Component, Clone)]
//! struct Fan {
//!     reach: f32,
//! }
//!
//! let mut engine = Engine::new();
//! engine.add_gizmo(Gizmo::new("game/fans", "Fans", |_world, painter| {
//!     painter.each(|painter, _entity, fan: &Fan| {
//!         painter.line(Vec3::ZERO, Vec3::NEG_Z * fan.reach, GizmoColor::CYAN);
//!     });
//! }));
//! engine.world_mut().spawn((Fan { reach: 3.0 }, Transform::at(0.0, 1.0, 0.0)));
//! engine.tick(&Frame::at_fps(60))?;
//!
//! // The editor does this in every frame.
//! let (gizmo, mut drawing) = (&engine.gizmos()[0], GizmoDrawing::default());
//! gizmo.draw(engine.world(), gizmo.scope(), GizmoView::default(), &mut drawing);
//! assert_eq!(drawing.lines[0].to, Vec3::new(0.0, 1.0, -3.0));
//! # Ok::<(), safi_core::Error>(())
//! ```

mod drawing;
mod layer;
mod painter;

pub use drawing::{GizmoColor, GizmoDrawing, GizmoIcon, GizmoLine, GizmoMarker};
pub use layer::{Gizmo, GizmoScope};
pub use painter::{GizmoPainter, GizmoView};
