//! The types that this program can save, whether or not a world has met them.

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;
use std::sync::{LazyLock, PoisonError, RwLock};

use serde::{Deserialize, Serialize};

use super::layout::{Layout, MakeLayout};
use crate::{World, short_name};

/// A component type without generic parameters. The derive lists each, so that a save can name one
/// that the game has yet to spawn.
pub struct Derived {
    pub(crate) type_id: fn() -> TypeId,
    pub(crate) names: fn() -> Names,
    pub(crate) register: fn(&mut World) -> Option<usize>,
    pub(crate) layout: fn() -> Boxed,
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

/// A [`MakeLayout`] of some type.
type Boxed = Box<dyn Any + Send + Sync>;

static LAYOUTS: LazyLock<RwLock<BTreeMap<TypeId, Boxed>>> = LazyLock::new(|| {
    let derived = Derived::all();
    let layouts = derived.map(|one| ((one.type_id)(), (one.layout)()));
    RwLock::new(layouts.collect())
});

/// Lets events and `Local`s of this type be saved, from now on and in every world.
///
/// There is no need for a type that derives `Component`. Nor is there for numbers, `bool`,
/// `String`, `Entity`, `Span`, `Timer` and glam's usual vectors, or an `Option` or a `Vec` of one.
pub fn saveable<T: Serialize + Deserialize<'static> + 'static>() {
    let make: MakeLayout<T> = || Ok(Layout::whole());
    let mut layouts = LAYOUTS.write().unwrap_or_else(PoisonError::into_inner);
    (layouts.entry(TypeId::of::<T>())).or_insert_with(|| Box::new(make));
}

/// Whether events and `Local`s of this type can be saved. If not, it says what to do.
pub fn is_saveable<T: 'static>() -> Result<(), String> {
    layout_of::<T>().map(drop)
}

pub(super) fn layout_of<T: 'static>() -> Result<Layout<T>, String> {
    let layouts = LAYOUTS.read().unwrap_or_else(PoisonError::into_inner);
    let found = layouts.get(&TypeId::of::<T>());
    let make = found.and_then(|make| make.downcast_ref::<MakeLayout<T>>().copied());
    drop(layouts);
    let name = short_name(type_name::<T>());
    make.map_or_else(
        || Err(format!("derive Component for `{name}`, or give it serde and call `App::saveable::<{name}>()`")),
        |make| make(),
    )
}
