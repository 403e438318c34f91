//! The [`Component`] trait, and the pieces from which `#[derive(Component)]` builds it.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::World;
pub use crate::change::{Logged, Plain, Tracking};
pub use crate::codec::Probe;
use crate::codec::{Layout, MakeLayout};
use crate::error::contained;
use crate::hasher::Hasher;
pub use crate::heap::{Field, IsContainer, IsOpaque};
use crate::inspect::{Inspected, inspect, missing_field};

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
pub(crate) enum Capture<T> {
    Cloned(fn(&[T]) -> Vec<T>),
    Derived(fn(usize) -> Vec<T>),
    Never,
}

pub(crate) struct Codec<T> {
    pub(crate) to_json: fn(&T) -> serde_json::Result<String>,
    pub(crate) from_json: fn(&str) -> serde_json::Result<T>,
    pub(crate) inspect: fn(&serde_json::Value) -> Inspected,
    pub(crate) missing_field: fn(&serde_json::Value) -> Option<&'static str>,
    pub(crate) hash: fn(&[T], &mut Hasher),
}

/// Says what is wrong with a value.
type Check<T> = fn(&T) -> Result<(), String>;

/// What the engine can do with a component type.
pub struct Description<T> {
    pub(crate) name: Option<&'static str>,
    pub(crate) path: Option<&'static str>,
    pub(crate) internal: bool,
    pub(crate) interior_mutable: bool,
    /// Gathers a value's bits, for `Changed`.
    pub(crate) fingerprint: Option<fn(&T, &mut Hasher)>,
    pub(crate) capture: Capture<T>,
    pub(crate) codec: Option<Codec<T>>,
    pub(crate) default: Option<fn() -> T>,
    pub(crate) check: Option<Check<T>>,
    pub(crate) layout: MakeLayout<T>,
    has_own_layout: bool,
    pub(crate) former_names: &'static [&'static str],
    pub(crate) unsaved: bool,
    heap: Option<fn(&T) -> usize>,
    containers: fn(&T) -> usize,
}

impl<T> Description<T> {
    fn new(capture: Capture<T>) -> Self {
        Self {
            name: None,
            path: None,
            internal: false,
            interior_mutable: false,
            fingerprint: None,
            capture,
            codec: None,
            default: None,
            check: None,
            layout: || Layout::choose(None, None, None),
            has_own_layout: false,
            former_names: &[],
            unsaved: false,
            heap: None,
            containers: |_| 0,
        }
    }

    /// Simulation state, which snapshots clone.
    pub fn cloned() -> Self
    where
        T: Clone,
    {
        Self::new(Capture::Cloned(<[T]>::to_vec))
    }

    /// A value computed from other components. A restore resets it to its default.
    pub fn derived() -> Self
    where
        T: Copy + Default,
    {
        Self::new(Capture::Derived(|count| vec![T::default(); count])).internal()
    }

    /// A singleton that snapshots leave alone.
    pub fn transient() -> Self {
        Self::new(Capture::Never).internal()
    }

    /// Gives it another name in files than its type's.
    pub fn named(self, name: &'static str) -> Self {
        Self {
            name: Some(name),
            ..self
        }
    }

    /// Gives it a path that stands for its type's, wherever the type moves.
    pub fn with_path(self, path: &'static str) -> Self {
        Self {
            path: Some(path),
            ..self
        }
    }

    /// Keeps it out of scenes and the Inspector.
    pub fn internal(self) -> Self {
        Self {
            internal: true,
            ..self
        }
    }

    /// Says how it is saved.
    pub fn with_layout(self, layout: MakeLayout<T>) -> Self {
        Self {
            layout,
            has_own_layout: true,
            ..self
        }
    }

    /// Gives the names that it has in older saves.
    pub fn formerly(self, former_names: &'static [&'static str]) -> Self {
        Self {
            former_names,
            ..self
        }
    }

    /// Keeps it out of saves.
    pub fn unsaved(self) -> Self {
        Self {
            unsaved: true,
            ..self
        }
    }

    /// Says that it can change behind a shared reference, where no log sees it.
    pub fn interior_mutable(self) -> Self {
        Self {
            interior_mutable: true,
            ..self
        }
    }

    /// Lets two values be told apart.
    pub fn with_fingerprint(self) -> Self
    where
        T: Serialize,
    {
        Self {
            fingerprint: Some(|value, hasher| hasher.add(value)),
            ..self
        }
    }

    /// Says how to find what is wrong with a value.
    pub fn with_check(self, check: Check<T>) -> Self {
        Self {
            check: Some(check),
            ..self
        }
    }

    /// Says how many bytes a value keeps on the heap.
    pub fn with_heap(self, heap: fn(&T) -> usize) -> Self {
        Self {
            heap: Some(heap),
            ..self
        }
    }

    /// Says how many bytes the standard containers among a value's fields hold.
    pub fn with_containers(self, containers: fn(&T) -> usize) -> Self {
        Self { containers, ..self }
    }

    /// What the values keep on the heap: as declared, or else as much as they serialize to or as
    /// their containers hold, whichever is more.
    pub(crate) fn heap_bytes(&self, values: &[T]) -> usize {
        match self.heap {
            Some(heap) => values.iter().map(heap).sum(),
            None if std::mem::needs_drop::<T>() => {
                let mut hasher = Hasher::default();
                if let Some(codec) = &self.codec {
                    // A checksum reports such a panic.
                    _ = contained::<T, _>("Serialize", || (codec.hash)(values, &mut hasher));
                }
                (hasher.bytes_seen()).max(values.iter().map(self.containers).sum())
            }
            None => 0,
        }
    }

    /// Lets it be read, written and hashed as data.
    pub fn with_serde(self) -> Self
    where
        T: Serialize + DeserializeOwned,
    {
        let codec = Codec {
            to_json: serde_json::to_string,
            from_json: |text| serde_json::from_str(text),
            inspect: inspect::<T>,
            missing_field: missing_field::<T>,
            hash: |values, hasher| values.iter().for_each(|value| hasher.add(value)),
        };
        Self {
            codec: Some(codec),
            layout: match self.has_own_layout {
                true => self.layout,
                false => || Ok(Layout::whole()),
            },
            ..self
        }
    }

    /// Lets the editor create it.
    pub fn with_default(self) -> Self
    where
        T: Default,
    {
        Self {
            default: Some(T::default),
            ..self
        }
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
    with_serde,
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
