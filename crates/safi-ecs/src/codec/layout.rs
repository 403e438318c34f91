//! How the values of one type become rows of bytes.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::context::{SaveReader, SaveWriter};
use super::data::Schema;
use super::wire::{RowsIn, RowsOut};
use crate::BoxError;

/// Implement this for a component that must be saved as something else than its fields: one that
/// holds a handle, or data that it shares or can work out again. The derive then uses it.
///
/// ```
/// use safi_ecs::save::{SaveAs, SaveReader, SaveWriter};
/// use safi_ecs::{BoxError, Component};
///
/// #[derive(Component, Clone)]
/// struct Easing {
///     name: String,
///     curve: fn(f32) -> f32,
/// }
///
/// impl SaveAs for Easing {
///     type Data = String;
///
///     fn save(&self, _: &mut SaveWriter) -> Result<String, BoxError> {
///         Ok(self.name.clone())
///     }
///
///     fn load(name: String, _: &mut SaveReader) -> Result<Self, BoxError> {
///         let curve: fn(f32) -> f32 = match name.as_str() {
///             "in" => |t| t * t,
///             "out" => f32::sqrt,
///             _ => return Err(format!("there is no curve `{name}`").into()),
///         };
///         Ok(Self { name, curve })
///     }
/// }
/// ```
pub trait SaveAs: Sized {
    /// What the file holds.
    type Data: Serialize + DeserializeOwned;

    /// Types with a lower number are saved and loaded first, and so can
    /// [share](SaveWriter::shared) their data with later ones. Other types have 128.
    const ORDER: u8 = USUAL_ORDER;

    /// Gives what the file is to hold.
    fn save(&self, writer: &mut SaveWriter) -> Result<Self::Data, BoxError>;

    /// Makes the value again. An error refuses the whole save.
    fn load(data: Self::Data, reader: &mut SaveReader) -> Result<Self, BoxError>;

    /// Whether a singleton is as `World::init_singleton` would make it, and so need not be saved.
    fn is_blank(&self) -> bool {
        false
    }
}

const USUAL_ORDER: u8 = 128;

/// Gives a type's layout, or says why it has none.
pub(crate) type MakeLayout<T> = fn() -> Result<Layout<T>, String>;

type Write<T> = fn(&T, &mut RowsOut, &mut SaveWriter) -> Result<(), BoxError>;
type Read<T> = fn(&mut RowsIn, &mut SaveReader) -> Result<T, BoxError>;
/// Writes a field's default, and gives false if it has none.
type WriteDefault = fn(&mut RowsOut) -> Result<bool, BoxError>;

/// One field of a struct or a variant.
pub struct Field {
    /// Its name, and then those that it has had.
    pub names: &'static [&'static str],
    /// Why it cannot be saved.
    pub obstacle: Option<String>,
    /// Whether serde leaves it out.
    pub is_skipped: bool,
    /// Whether it asks for its own default, in place of what the whole type's holds.
    pub has_own_default: bool,
    /// Writes its own default.
    pub write_default: WriteDefault,
}

/// A variant of an enum, or all of a struct.
pub struct Variant {
    /// Its name, and then those that it has had. A struct has none.
    pub names: &'static [&'static str],
    /// Those that are saved.
    pub fields: Vec<Field>,
}

/// How a type is written and read.
pub struct Layout<T> {
    /// `None` if a row is one value.
    pub(super) variants: Option<Vec<Variant>>,
    pub(super) write: Write<T>,
    pub(super) read: Read<T>,
    pub(super) default: fn() -> Option<T>,
    pub(super) is_blank: fn(&T) -> bool,
    pub(crate) order: u8,
}

impl<T> Layout<T> {
    fn new(write: Write<T>, read: Read<T>) -> Self {
        Self {
            variants: None,
            write,
            read,
            default: || None,
            is_blank: |_| false,
            order: USUAL_ORDER,
        }
    }

    /// As serde has it.
    pub fn whole() -> Self
    where
        T: Serialize + Deserialize<'static>,
    {
        Self::new(
            |value, out, _| out.put_checked(value),
            |from, _| from.take(),
        )
    }

    /// As its [`SaveAs`] has it.
    pub fn by_hand() -> Self
    where
        T: SaveAs,
    {
        Self {
            is_blank: T::is_blank,
            order: T::ORDER,
            ..Self::new(
                |value, out, writer| out.put(&value.save(writer)?),
                |from, reader| T::load(from.take()?, reader),
            )
        }
    }

    /// Field by field.
    pub fn of_fields(
        variants: Vec<Variant>,
        write: Write<T>,
        read: Read<T>,
        default: fn() -> Option<T>,
    ) -> Self {
        Self {
            variants: Some(variants),
            default,
            ..Self::new(write, read)
        }
    }

    /// The best of those that a type has. Fields come before serde, which may skip some.
    pub fn choose(
        by_hand: Option<Self>,
        of_fields: Option<Self>,
        whole: Option<Self>,
    ) -> Result<Self, String> {
        if let Some(by_hand) = by_hand {
            return Ok(by_hand);
        }
        let Some(of_fields) = of_fields else {
            return whole.ok_or_else(|| "derive Serialize and Deserialize for it".to_owned());
        };
        match first_obstacle(of_fields.variants.as_deref().unwrap_or_default()) {
            None => Ok(of_fields),
            Some((obstacle, skips)) => whole
                .filter(|_| !skips || crate::loading::is_reloading())
                .ok_or(obstacle),
        }
    }

    pub(crate) fn schema(&self) -> Schema {
        schema_of(self.variants.as_deref())
    }

    pub(crate) fn is_blank(&self, value: &T) -> bool {
        (self.is_blank)(value)
    }
}

pub(super) fn schema_of(variants: Option<&[Variant]>) -> Schema {
    let fields = |variant: &Variant| {
        let names = variant.fields.iter().map(|field| field.names[0].to_owned());
        names.collect()
    };
    match variants {
        None => Schema::Whole,
        Some([only]) if only.names.is_empty() => Schema::Struct(fields(only)),
        Some(variants) => {
            let named = |one: &Variant| (one.names[0].to_owned(), fields(one));
            Schema::Enum(variants.iter().map(named).collect())
        }
    }
}

/// Why the fields cannot be saved one by one, and whether serde would skip any of them.
fn first_obstacle(variants: &[Variant]) -> Option<(String, bool)> {
    let fields = || variants.iter().flat_map(|one| &one.fields);
    let (name, cause) = fields().find_map(|one| Some((one.names[0], one.obstacle.as_ref()?)))?;
    let advice = "Derive them, or mark the field #[component(unsaved)]";
    let skips = fields().any(|field| field.is_skipped);
    Some((format!("its field `{name}`: {cause}. {advice}"), skips))
}
