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

mod access;
mod bundle;
mod cells;
mod change;
mod change_set;
mod checksum;
mod codec;
mod column;
mod commands;
#[cfg(doctest)]
mod compile_fail;
mod component_value;
#[doc(hidden)]
pub mod describe;
mod diff;
mod entities;
mod entity;
mod erased;
mod error;
mod foreign;
mod hasher;
mod heap;
mod hierarchy;
mod holders;
mod inspect;
pub mod json;
mod limits;
mod links;
mod loading;
mod local;
mod logs;
mod meta;
#[doc(hidden)]
pub mod pipeline;
mod propagate;
mod query;
mod raw_table;
mod reader;
mod reflect;
mod registry;
pub mod save;
mod singleton;
mod snapshot;
mod structure;
mod system;
mod table;
mod threads;
mod type_name;
mod values;
#[cfg(target_family = "wasm")]
mod web_libc;
mod world;
mod write_log;

pub use access::Access;
pub use bundle::Bundle;
pub use change::{Logged, Tracked};
pub use change_set::{ChangeCursor, ChangeSet};
pub use checksum::{Checksum, RunningChecksum};
pub use commands::{Commands, EntityCommands, ParallelCommands};
pub use component_value::ComponentValue;
#[doc(inline)]
pub use describe::{Component, Mut};
pub use entity::{Entity, EntityNames, Owner, with_entity_names};
pub use erased::CheckedJson;
pub use error::{BoxError, Error};
pub use hasher::{serialize_added_field, serialize_frame_timed};
pub use hierarchy::Hierarchy;
pub use inspect::{FRESH, Field};
pub use limits::MAX_ENTITIES;
pub use links::MAX_DEPTH;
pub use local::Local;
pub use query::{
    Added, Changed, Or, Query, QueryData, QueryFilter, QueryIter, ReadOnly, With, Without,
};
pub use reader::Removed;
pub use registry::ComponentType;
pub use safi_derive::Component;
pub use snapshot::{Originals, Snapshot, SnapshotMeter};
pub use system::{IntoSystem, System, SystemOutput, SystemParam, source};
pub use threads::Threads;
pub use type_name::short_name;
pub use world::World;
