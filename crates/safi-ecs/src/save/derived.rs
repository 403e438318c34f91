//! What the derive and the engine use to make a type saveable.

use std::any::TypeId;

pub use inventory;

use crate::codec::Names;
pub use crate::codec::fields::{Fit, Unfit, probes};
pub use crate::codec::{
    Derived, Field, IS_BUILT, Layouts, Probe, RowsIn, RowsOut, Variant, from_message_pack,
    in_field, no_variant,
};
use crate::erased::{Ops, erase};
use crate::registry::lasting_path;
use crate::{Component, World, short_name};

impl Derived {
    /// The entry for `T`.
    pub const fn of<T: Component>() -> Self {
        Self {
            type_id: TypeId::of::<T>,
            names: || names(erase::<T>()),
            register: World::index_if_it_fits::<T>,
            saving: || {
                let ops = erase::<T>();
                (ops.value_type, ops.abilities.layouts, ops.abilities.default)
            },
        }
    }
}

pub(super) fn names(ops: &Ops) -> Names {
    let path = lasting_path((ops.value_type.name)(), ops.abilities.path);
    Names {
        name: (ops.abilities.name).map_or_else(|| short_name(&path), str::to_owned),
        path,
        former: ops.abilities.former_names,
    }
}
