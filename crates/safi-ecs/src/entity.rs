//! Entity handles, and how they are written in files.

use std::cell::RefCell;
use std::fmt;
use std::num::NonZeroU32;
use std::rc::Rc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A handle to an entity. Once the entity is despawned, every lookup through it gives `None`.
///
/// Handles come from a counter inside the simulation, so a replay or a rewind hands out the same
/// ones again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)]
pub struct Entity {
    pub(crate) index: u32,
    pub(crate) generation: NonZeroU32,
}

impl Entity {
    /// A handle that never refers to an entity. It is the default, and `null` in files.
    pub const NONE: Self = Self {
        index: u32::MAX,
        generation: NonZeroU32::MAX,
    };

    /// A small number that no other living entity has, for indexing side tables.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The handle as one number.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation.get()) << 32 | u64::from(self.index)
    }

    /// The reverse of [`to_bits`](Self::to_bits). Bits that no handle has give [`NONE`](Self::NONE).
    pub fn from_bits(bits: u64) -> Self {
        NonZeroU32::new((bits >> 32) as u32).map_or(Self::NONE, |generation| Self {
            index: bits as u32,
            generation,
        })
    }

    fn parse(text: &str) -> Option<Self> {
        let (index, generation) = text.split_once('v')?;
        Some(Self {
            index: index.parse().ok()?,
            generation: generation.parse().ok()?,
        })
    }
}

impl Default for Entity {
    fn default() -> Self {
        Self::NONE
    }
}

impl fmt::Display for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.index, self.generation)
    }
}

impl fmt::Debug for Entity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// What holds a component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Owner {
    /// An entity.
    Entity(Entity),
    /// The world, as a singleton.
    World,
}

impl From<Entity> for Owner {
    fn from(entity: Entity) -> Self {
        Self::Entity(entity)
    }
}

/// Translates between handles and the ids that a file uses for them. See [`with_entity_names`].
pub trait EntityNames {
    /// The id to write, or `None` to write `null`.
    fn name(&self, entity: Entity) -> Option<String>;
    /// The entity that an id stands for, or `None` to refuse it.
    fn entity(&self, name: &str) -> Option<Entity>;
}

thread_local! {
    // Serde has no way to pass context down to a field.
    static NAMES: RefCell<Option<Rc<dyn EntityNames>>> = const { RefCell::new(None) };
}

/// Runs `work` with every [`Entity`] in a text format written and read through `names`.
/// It applies to the calling thread, and calls may nest.
pub fn with_entity_names<R>(names: Rc<dyn EntityNames>, work: impl FnOnce() -> R) -> R {
    struct Reinstate(Option<Rc<dyn EntityNames>>);
    impl Drop for Reinstate {
        fn drop(&mut self) {
            NAMES.set(self.0.take());
        }
    }
    let _outer = Reinstate(NAMES.replace(Some(names)));
    work()
}

impl Serialize for Entity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return serializer.serialize_u64(self.to_bits());
        }
        let name = match NAMES.with_borrow(Clone::clone) {
            _ if *self == Self::NONE => None,
            Some(names) => names.name(*self),
            None => Some(self.to_string()),
        };
        serializer.serialize_newtype_struct("Entity", &name)
    }
}

impl<'de> Deserialize<'de> for Entity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // The newtype's name tells a type-aware reader that the string is a link.
        #[derive(Deserialize)]
        #[serde(rename = "Entity")]
        struct Link(Option<String>);

        if !deserializer.is_human_readable() || crate::loading::is_loading() {
            return u64::deserialize(deserializer).map(Self::from_bits);
        }
        let Link(Some(name)) = Link::deserialize(deserializer)? else {
            return Ok(Self::NONE);
        };
        match NAMES.with_borrow(Clone::clone) {
            Some(names) => names.entity(&name),
            None => Self::parse(&name),
        }
        .ok_or_else(|| de::Error::custom(format_args!("no entity has the id {name:?}")))
    }
}
