//! Safi's frame: one exact clock, four pipelines, and the mode that gates two of them.
//!
//! Whatever changes a simulation from outside arrives in a [`Frame`], so the same frames always give
//! the same world. [`Engine::tick`] is the whole frame in one function.
//!
//! ```
//! use safi_core::{Dt, Engine, Frame, Mode, Phase, Transform, ecs::Query};
//!
//! fn rise(dt: Dt, mut movers: Query<&mut Transform>) {
//!     for mut transform in &mut movers {
//!         transform.position.y += 6.0 * dt.seconds();
//!     }
//! }
//!
//! let mut engine = Engine::new();
//! engine.add_system(Phase::FixedUpdate, rise)?;
//! let balloon = engine.world_mut().spawn(Transform::IDENTITY);
//! engine.set_mode(Mode::Play);
//! for _ in 0..144 {
//!     engine.tick(&Frame::at_fps(144))?;
//! }
//! assert_eq!(engine.clock().steps(), 60);
//! assert!(engine.world().get::<Transform>(balloon).unwrap().position.y > 5.9);
//! # Ok::<(), safi_core::Error>(())
//! ```

mod actions;
mod edit;
mod engine;
mod error;
mod events;
mod ext;
mod frame;
mod geometry;
pub mod gizmo;
mod input;
mod loop_hook;
mod mode;
mod mode_key;
mod name;
mod plugin;
pub mod range;
mod rng;
mod run_context;
pub mod save;
mod schedule;
mod shape;
pub mod store;
mod time;
mod transform;
mod window_options;

pub use actions::{Actions, Binding, Bindings};
pub use edit::Edit;
pub use engine::{Engine, Rewind, Snapshot};
#[doc(hidden)]
pub use engine::{online, reload};
pub use error::{Error, Fault, Result};
#[doc(hidden)]
pub use events::tap;
pub use events::{Event, EventReader, EventWriter, MAX_UNREAD_EVENTS, on_event};
pub use ext::{CommandsExt, WorldExt};
pub use frame::Frame;
pub use geometry::{Geometry, GeometrySource, Triangles};
pub use glam;
pub use input::{
    Button, GamepadAxis, GamepadButton, Input, InputEvent, Key, KeyLabels, LocalPlayers,
    MAX_PLAYERS, MouseButton, PlayerInput, Rumble,
};
pub use loop_hook::{HookError, HostState, LoopContext, LoopHook, LoopOutput, LoopPoint};
pub use mode::{Control, EditorState, Mode, PlayerPaused, Presentation, in_mode};
pub use mode_key::ModeKey;
pub use name::{FallbackName, Generated, Name, display_name};
pub use plugin::Plugin;
pub use rng::Rng;
pub use run_context::Dt;
pub use safi_ecs as ecs;
pub use safi_math as math;
pub use safi_store::{AssetPath, AssetRoot, with_asset_paths};
pub use schedule::{
    Ambiguity, CustomPhase, ESSENTIAL, IntoLabel, IntoSystems, Label, Outcome, Phase, Pipeline,
    Probe, ProbeId, Schedule, ScheduledSystem, SystemDiagnostics, SystemId, Systems,
};
pub use shape::Shape;
pub use time::{Clock, Span, Time, Timer};
pub use transform::{DrawAt, DrawnPoses, GlobalTransform, Teleport, Transform};
pub use window_options::WindowOptions;
