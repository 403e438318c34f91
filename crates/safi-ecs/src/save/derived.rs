//! What the derive and the engine use to make a type saveable.

use std::any::{TypeId, type_name};

pub use inventory;

use crate::codec::Names;
pub use crate::codec::fields::probes;
pub use crate::codec::{
    Derived, Field, Layout, Probe, RowsIn, RowsOut, Variant, from_message_pack, in_field,
    no_variant,
};
use crate::registry::lasting_path;
use crate::{Component, World, short_name};

impl Derived {
    /// The entry for `T`.
    pub const fn of<T: Component>() -> Self {
        Self {
            type_id: TypeId::of::<T>,
            names: || {
                let description = T::describe();
                let path = lasting_path(type_name::<T>(), description.path);
                Names {
                    name: (description.name).map_or_else(|| short_name(&path), str::to_owned),
                    path,
                    former: description.former_names,
                }
            },
            register: World::index_if_it_fits::<T>,
            layout: || Box::new(T::describe().layout),
        }
    }
}
