//! A small, sound Rust face of flecs: a world of entities and components, queries, systems,
//! commands and snapshots.
//!
//! Data lives in flecs tables, but everything that decides a simulation's future is Safi's own:
//! entity handles, the order in which queries walk tables, and the hierarchy. That is what lets
//! [`World::restore`] bring back the same future as well as the same contents.
//!
//! ```
//! use safi_ecs::{Component, World};
//!
//! #[derive(Component, Clone)]
//! struct Health(u32);
//!
//! let mut world = World::new();
//! let hero = world.spawn(Health(100));
//! let before = world.snapshot();
//! for health in world.query::<&mut Health>() {
//!     health.0 -= 10;
//! }
//! world.restore(&before).unwrap();
//! assert_eq!(world.get::<Health>(hero).unwrap().0, 100);
//! ```

#![allow(unsafe_code)]

extern crate self as safi_ecs;

/// Calls a macro once for each tuple length that Safi supports.
macro_rules! for_tuples {
    ($each:ident) => {
        for_tuples!($each: A a B b C c D d E e F f G g H h I i J j K k L l);
    };
    ($each:ident:) => {
        $each!();
    };
    ($each:ident: $first:ident $first_value:ident $($rest:ident)*) => {
        $each!($first $first_value $($rest)*);
        for_tuples!($each: $($rest)*);
    };
}

mod bundle;
mod change;
mod checksum;
mod commands;
#[cfg(doctest)]
mod compile_fail;
#[doc(hidden)]
pub mod describe;
mod entities;
mod entity;
mod error;
mod foreign;
mod hierarchy;
mod inspect;
#[doc(hidden)]
pub mod json;
mod local;
#[doc(hidden)]
pub mod pipeline;
mod propagate;
mod query;
mod reflect;
mod registry;
mod singleton;
mod snapshot;
mod structure;
mod system;
mod table;
mod threads;
mod world;

pub use bundle::Bundle;
pub use change::{Mut, Tracked};
pub use checksum::Checksum;
pub use commands::{Commands, EntityCommands, ParallelCommands};
pub use describe::Component;
pub use entity::{Entity, EntityNames, with_entity_names};
pub use error::{BoxError, Error};
pub use hierarchy::{Hierarchy, MAX_DEPTH};
pub use inspect::{FRESH, Field};
pub use local::Local;
pub use query::{Query, QueryData, QueryFilter, QueryIter, ReadOnly, With, Without};
pub use reflect::{CheckedJson, ComponentValue, Owner};
pub use registry::ComponentType;
pub use safi_derive::Component;
pub use snapshot::Snapshot;
pub use system::{Access, IntoSystem, System, SystemOutput, SystemParam, source};
pub use threads::Threads;
pub use world::World;
