//! Rigid bodies for Safi: bodies, colliders, joints and characters as components, stepped in the
//! fixed pipeline, and rewound with the rest of the world.
//!
//! ```
//! use safi_core::{Engine, Frame, Mode, Shape, Transform};
//! use safi_physics::{Body, PhysicsPlugin};
//!
//! let mut engine = Engine::new();
//! engine.add_plugin(PhysicsPlugin)?;
//! let world = engine.world_mut();
//! world.spawn((Shape::cuboid(10.0, 1.0, 10.0), Body::fixed()));
//! let cube = world.spawn((Shape::cube(1.0), Body::dynamic(), Transform::at(0.0, 5.0, 0.0)));
//!
//! engine.set_mode(Mode::Play);
//! for _ in 0..120 {
//!     engine.tick(&Frame::at_fps(60))?;
//! }
//! let height = engine.world().get::<Transform>(cube).unwrap().position.y;
//! assert!((height - 1.0).abs() < 0.01);
//! # Ok::<(), safi_core::Error>(())
//! ```

mod body;
mod changes;
mod character;
mod collider;
mod contact;
mod error;
mod form;
mod gizmo;
mod height_field;
mod index;
mod joint;
mod layers;
mod mesh_sweep;
mod mirror;
mod near_part;
mod outline;
mod placement;
mod query;
mod scan;
mod settings;
mod sign;
mod simulation;
mod solid;
mod still_colliders;
mod stretch;
mod vehicle;

pub use body::{Body, BodyKind};
pub use character::Character;
pub use collider::{Collider, ColliderShape};
pub use contact::{Contact, Touch};
pub use error::PhysicsError;
pub use height_field::HeightField;
pub use joint::{Joint, JointKind, Motor};
pub use layers::{PhysicsLayers, UnknownLayer};
pub use outline::{Outline, outlines, outlines_of};
pub use query::{Filter, Hit, Physics};
pub use settings::PhysicsSettings;
pub use still_colliders::StillColliders;
pub use vehicle::{Vehicle, Wheel};

use safi_core::ecs::{BoxError, World};
use safi_core::{Clock, Engine, IntoSystems, Phase, Plugin, Result, WorldExt};

/// Adds physics to an engine. Its step is the system `"physics"`, at the end of `FixedUpdate`, and
/// the gizmo `"safi/colliders"` shows its colliders.
#[derive(Clone, Copy, Debug, Default)]
pub struct PhysicsPlugin;

impl Plugin for PhysicsPlugin {
    fn build(self, engine: &mut Engine) -> Result<(), BoxError> {
        let world = engine.world_mut();
        safi_core::save::saveable::<Contact>();
        safi_core::tap::describe(world, Contact::describe);
        world.register::<Body>();
        world.register::<Collider>();
        world.register::<Joint>();
        world.register::<Character>();
        world.register::<PhysicsLayers>();
        world.register::<Vehicle>();
        world.register::<Wheel>();
        world.init_singleton::<PhysicsSettings>();
        world.init_singleton::<simulation::Simulation>();
        world.init_singleton::<form::ModelForms>();
        Physics::of(world);
        engine.add_system(Phase::FixedUpdate, vehicle::drive.named("vehicles").last())?;
        engine.add_system(Phase::FixedUpdate, step.named("physics").last())?;
        engine.add_gizmo(gizmo::colliders());
        Ok(())
    }
}

/// Adds the [`PhysicsPlugin`].
pub fn install(engine: &mut Engine) -> Result<()> {
    engine.add_plugin(PhysicsPlugin)
}

fn step(world: &mut World) -> Result<(), PhysicsError> {
    let dt = world
        .singleton::<Clock>()
        .map_or(0.0, |clock| clock.step_length().as_secs_f32());
    let mut contacts = Vec::new();
    let result = simulation::step(world, dt, &mut contacts);
    contacts
        .into_iter()
        .for_each(|contact| world.send_event(contact));
    result
}
