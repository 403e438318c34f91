//! The [`Component`] trait, and the pieces from which `#[derive(Component)]` builds it.

use std::marker::PhantomData;
use std::mem::{MaybeUninit, transmute};
use std::slice;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::World;
pub use crate::change::{Logged, Plain, Tracking};
pub use crate::codec::Probe;
use crate::codec::{AnyLayouts, Fill, Layouts};
use crate::hasher::Hasher;
pub use crate::heap::{Field, IsContainer, IsOpaque};
use crate::inspect::Inspector;

/// Data that an entity, or the world as a singleton, can hold. Derive it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component",
    note = "add `#[derive(Component, Clone)]` to `{Self}`"
)]
pub trait Component: Send + Sync + Sized + 'static {
    /// Whether writes are logged.
    type Tracking: Tracking<Self>;
    /// Whether the type is a singleton outside the simulation.
    const TRANSIENT: bool = false;
    /// How many unused bytes come before each value in its column. Only for a `Copy` type whose
    /// alignment divides it. The next value then starts at a multiple of 16.
    #[doc(hidden)]
    const LEADING_PADDING: usize = 0;
    /// What the engine can do with the type.
    fn describe() -> Description<Self>;
    /// The derive repeats this, so that the code for a type's snapshots, saves and JSON is compiled
    /// with the type, and not again in each crate that uses it.
    #[doc(hidden)]
    fn __add_to(world: &mut World) -> usize {
        add_type::<Self>(world)
    }
}

/// For [`Component::__add_to`] alone.
#[doc(hidden)]
pub fn add_type<T: Component>(world: &mut World) -> usize {
    world.index_or_new::<T>()
}

/// How `&mut T` reaches user code: as itself, or as [`Tracked`](crate::Tracked) for a `tracked` component.
pub type Mut<'a, T> = <<T as Component>::Tracking as Tracking<T>>::Mut<'a>;

/// How a snapshot gets a component's values back.
#[derive(Clone, Copy)]
pub(crate) enum Capture {
    /// Clones this many values from the first address to the second.
    Cloned(unsafe fn(*const u8, *mut u8, usize)),
    /// As its default.
    Derived,
    Never,
}

pub(crate) struct Codec {
    pub(crate) to_json: unsafe fn(*const u8) -> serde_json::Result<String>,
    pub(crate) from_json: unsafe fn(&str, *mut u8) -> serde_json::Result<()>,
    pub(crate) inspector: Inspector,
}

/// Gathers the bits of values, given the first, the bytes from one to the next, and their number.
pub(crate) type Hash = unsafe fn(*const u8, usize, usize, &mut Hasher);

/// A `fn(&T) -> R`.
type OfValue<R> = unsafe fn(*const u8) -> R;

pub(crate) fn of_value<T, R>(function: fn(&T) -> R) -> OfValue<R> {
    // SAFETY: a reference and a raw pointer are passed alike.
    unsafe { transmute::<fn(&T) -> R, OfValue<R>>(function) }
}

/// A [`Description`] without its type, whose values the pointers must point to.
pub(crate) struct Abilities {
    pub(crate) name: Option<&'static str>,
    pub(crate) path: Option<&'static str>,
    pub(crate) former_names: &'static [&'static str],
    pub(crate) internal: bool,
    pub(crate) interior_mutable: bool,
    pub(crate) unsaved: bool,
    pub(crate) capture: Capture,
    pub(crate) hash: Option<Hash>,
    pub(crate) codec: Option<Codec>,
    pub(crate) default: Option<Fill>,
    /// Says what is wrong with a value.
    pub(crate) check: Option<OfValue<Result<(), String>>>,
    pub(crate) layouts: AnyLayouts,
    pub(crate) heap: Option<OfValue<usize>>,
    pub(crate) containers: Option<OfValue<usize>>,
}

/// What the engine can do with a component type.
pub struct Description<T> {
    pub(crate) abilities: Abilities,
    of: PhantomData<fn(T) -> T>,
}

impl<T> Description<T> {
    #[inline]
    fn new(capture: Capture) -> Self {
        let abilities = Abilities {
            name: None,
            path: None,
            former_names: &[],
            internal: false,
            interior_mutable: false,
            unsaved: false,
            capture,
            hash: None,
            codec: None,
            default: None,
            check: None,
            layouts: AnyLayouts::NONE,
            heap: None,
            containers: None,
        };
        let of = PhantomData;
        Self { abilities, of }
    }

    /// Simulation state, which snapshots clone.
    #[inline]
    pub fn cloned() -> Self
    where
        T: Clone,
    {
        // SAFETY: the caller passes that many values of `T`, and room for as many.
        Self::new(Capture::Cloned(|from, to, count| unsafe {
            let to = slice::from_raw_parts_mut(to.cast::<MaybeUninit<T>>(), count);
            to.write_clone_of_slice(slice::from_raw_parts(from.cast(), count));
        }))
    }

    /// A value computed from other components. A restore resets it to its default.
    #[inline]
    pub fn derived() -> Self
    where
        T: Copy + Default,
    {
        Self::new(Capture::Derived).with_default().internal()
    }

    /// A singleton that snapshots leave alone.
    #[inline]
    pub fn transient() -> Self {
        Self::new(Capture::Never).internal()
    }

    /// Gives it another name in files than its type's.
    #[inline]
    pub fn named(mut self, name: &'static str) -> Self {
        self.abilities.name = Some(name);
        self
    }

    /// Gives it a path that stands for its type's, wherever the type moves.
    #[inline]
    pub fn with_path(mut self, path: &'static str) -> Self {
        self.abilities.path = Some(path);
        self
    }

    /// Keeps it out of scenes and the Inspector.
    #[inline]
    pub fn internal(mut self) -> Self {
        self.abilities.internal = true;
        self
    }

    /// Says how it is saved.
    #[inline]
    pub fn with_layouts(mut self, layouts: Layouts<T>) -> Self {
        self.abilities.layouts = layouts.erase();
        self
    }

    /// Gives the names that it has in older saves.
    #[inline]
    pub fn formerly(mut self, former_names: &'static [&'static str]) -> Self {
        self.abilities.former_names = former_names;
        self
    }

    /// Keeps it out of saves.
    #[inline]
    pub fn unsaved(mut self) -> Self {
        self.abilities.unsaved = true;
        self
    }

    /// Says that it can change behind a shared reference, where no log sees it.
    #[inline]
    pub fn interior_mutable(mut self) -> Self {
        self.abilities.interior_mutable = true;
        self
    }

    /// Lets two values be told apart.
    #[inline]
    pub fn with_fingerprint(mut self) -> Self
    where
        T: Serialize,
    {
        self.abilities.hash = Some(|first, stride, count, hasher| {
            for row in 0..count {
                // SAFETY: the caller passes that many values of `T`.
                hasher.add(unsafe { &*first.add(row * stride).cast::<T>() });
            }
        });
        self
    }

    /// Says how to find what is wrong with a value.
    #[inline]
    pub fn with_check(mut self, check: fn(&T) -> Result<(), String>) -> Self {
        self.abilities.check = Some(of_value(check));
        self
    }

    /// Says how many bytes a value keeps on the heap.
    #[inline]
    pub fn with_heap(mut self, heap: fn(&T) -> usize) -> Self {
        self.abilities.heap = Some(of_value(heap));
        self
    }

    /// Says how many bytes the standard containers among a value's fields hold.
    #[inline]
    pub fn with_containers(mut self, containers: fn(&T) -> usize) -> Self {
        self.abilities.containers = Some(of_value(containers));
        self
    }

    /// Lets the editor create it.
    #[inline]
    pub fn with_default(mut self) -> Self
    where
        T: Default,
    {
        self.abilities.default = Some(|to, count| {
            for row in 0..count {
                // SAFETY: the caller passes room for that many values of `T`.
                unsafe { to.cast::<T>().add(row).write(T::default()) };
            }
        });
        self
    }

    /// Lets it be read, written, hashed and saved as data.
    pub fn with_serde(self) -> Self
    where
        T: Serialize + DeserializeOwned,
    {
        match crate::codec::IS_BUILT && self.abilities.layouts.is_none() {
            true => self.with_layouts(Layouts::whole()).with_json(),
            false => self.with_json(),
        }
    }

    /// The same, but for saves, which the derive does by fields.
    #[inline]
    fn with_json(mut self) -> Self
    where
        T: Serialize + DeserializeOwned,
    {
        self.abilities.codec = Some(Codec {
            to_json: of_value::<T, _>(serde_json::to_string),
            from_json: |text, to| {
                // SAFETY: the caller passes room for a `T`.
                serde_json::from_str::<T>(text).map(|value| unsafe { to.cast::<T>().write(value) })
            },
            inspector: Inspector::of::<T>(),
        });
        self.with_fingerprint()
    }
}

macro_rules! probe {
    ($has:ident, $lacks:ident, $method:ident, $with:ident, $($bound:tt)+) => {
        /// Implemented where the type has the trait.
        pub trait $has<T> {
            /// Adds what the trait allows.
            fn $method(&self, description: Description<T>) -> Description<T>;
        }
        impl<T: $($bound)+> $has<T> for Probe<T> {
            fn $method(&self, description: Description<T>) -> Description<T> {
                description.$with()
            }
        }
        /// The fallback for a type without the trait.
        pub trait $lacks<T> {
            /// Adds nothing.
            fn $method(&self, description: Description<T>) -> Description<T> {
                description
            }
        }
        impl<T> $lacks<T> for &Probe<T> {}
    };
}

probe!(
    HasSerde,
    LacksSerde,
    add_serde,
    with_json,
    Serialize + DeserializeOwned
);
probe!(
    HasSerialize,
    LacksSerialize,
    add_fingerprint,
    with_fingerprint,
    Serialize
);
probe!(HasDefault, LacksDefault, add_default, with_default, Default);
