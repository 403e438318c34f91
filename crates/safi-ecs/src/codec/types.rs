//! The types that this program can save, whether or not a world has met them.

use std::any::{TypeId, type_name};
use std::collections::BTreeMap;
use std::sync::{LazyLock, PoisonError, RwLock};

use serde::{Deserialize, Serialize};

use super::layout::{AnyLayouts, Fill, Layout, Layouts};
use crate::values::ValueType;
use crate::{World, short_name};

/// A component type without generic parameters. The derive lists each, so that a save can name one
/// that the game has yet to spawn.
pub struct Derived {
    pub(crate) type_id: fn() -> TypeId,
    pub(crate) names: fn() -> Names,
    pub(crate) register: fn(&mut World) -> Option<usize>,
    pub(crate) saving: fn() -> Saving,
}

inventory::collect!(Derived);

impl Derived {
    pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
        #[cfg(target_family = "wasm")]
        crate::web_libc::run_constructors();
        inventory::iter::<Self>.into_iter()
    }
}

/// What a save may call a component.
#[derive(Clone)]
pub(crate) struct Names {
    pub(crate) name: String,
    pub(crate) path: String,
    pub(crate) former: &'static [&'static str],
}

/// One type's size, layouts and default.
pub(crate) type Saving = (&'static ValueType, AnyLayouts, Option<Fill>);

type Table = BTreeMap<TypeId, fn() -> Saving>;

static LAYOUTS: LazyLock<RwLock<Table>> = LazyLock::new(|| {
    let mut layouts = BTreeMap::new();
    layouts.extend(Derived::all().map(|one| ((one.type_id)(), one.saving)));
    RwLock::new(layouts)
});

/// Lets events and `Local`s of this type be saved, from now on and in every world.
///
/// There is no need for a type that derives `Component`. Nor is there for numbers, `bool`,
/// `String`, `Entity`, `Span`, `Timer` and glam's usual vectors, or an `Option` or a `Vec` of one.
pub fn saveable<T: Serialize + Deserialize<'static> + 'static>() {
    if super::IS_BUILT {
        add_type(TypeId::of::<T>(), || {
            (ValueType::of::<T>(), Layouts::<T>::whole().erase(), None)
        });
    }
}

fn add_type(type_id: TypeId, saving: fn() -> Saving) {
    let mut layouts = LAYOUTS.write().unwrap_or_else(PoisonError::into_inner);
    layouts.entry(type_id).or_insert(saving);
}

/// Whether events and `Local`s of this type can be saved. If not, it says what to do.
pub fn is_saveable<T: 'static>() -> Result<(), String> {
    layout_of::<T>().map(drop)
}

#[inline]
pub(super) fn layout_of<T: 'static>() -> Result<Layout, String> {
    layout_by(TypeId::of::<T>(), type_name::<T>())
}

fn layout_by(type_id: TypeId, name: &str) -> Result<Layout, String> {
    if !super::IS_BUILT {
        return Err(super::LACKS_FEATURE.into());
    }
    let layouts = LAYOUTS.read().unwrap_or_else(PoisonError::into_inner);
    let saving = layouts.get(&type_id).copied();
    drop(layouts);
    let (of, layouts, default) = saving.ok_or_else(|| {
        let name = short_name(name);
        format!(
            "derive Component for `{name}`, or give it serde and call `App::saveable::<{name}>()`"
        )
    })?();
    // SAFETY: all three are of one type.
    unsafe { layouts.choose(of, default) }
}
