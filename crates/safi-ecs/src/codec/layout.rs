//! How the values of one type become rows of bytes.

use std::marker::PhantomData;
use std::mem::{MaybeUninit, transmute};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::context::{SaveReader, SaveWriter};
use super::data::Schema;
use super::wire::{RowsIn, RowsOut};
use crate::BoxError;
use crate::values::ValueType;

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

type Write<T> = fn(&T, &mut RowsOut, &mut SaveWriter) -> Result<(), BoxError>;
type Read<T> =
    for<'p> fn(&mut RowsIn, &mut SaveReader, Place<'p, T>) -> Result<Filled<'p>, BoxError>;
type AnyWrite = unsafe fn(*const u8, &mut RowsOut, &mut SaveWriter) -> Result<(), BoxError>;
type AnyRead =
    unsafe fn(&mut RowsIn, &mut SaveReader, *mut u8) -> Result<Filled<'static>, BoxError>;
/// Writes this many defaults.
pub(crate) type Fill = unsafe fn(*mut u8, usize);
/// Writes a field's default, and gives false if it has none.
type WriteDefault = fn(&mut RowsOut) -> Result<bool, BoxError>;

/// One field of a struct or a variant.
pub struct Field {
    /// Its name, and then those that it has had.
    pub names: &'static [&'static str],
    /// The name of its type, if that lacks serde.
    pub opaque: fn() -> Option<&'static str>,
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
    pub fields: &'static [Field],
}

/// Room for a value that is being read.
#[repr(transparent)]
pub struct Place<'p, T>(&'p mut MaybeUninit<T>, Filled<'p>);

/// Proof that the [`Place`] with this lifetime holds a value.
#[repr(transparent)]
pub struct Filled<'p>(PhantomData<fn(&'p ()) -> &'p ()>);

impl<'p, T> Place<'p, T> {
    /// Puts the value there.
    #[inline]
    pub fn fill(self, value: T) -> Result<Filled<'p>, BoxError> {
        self.0.write(value);
        Ok(self.1)
    }
}

/// Writes and reads one value, through a pointer.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub(super) write: AnyWrite,
    pub(super) read: AnyRead,
}

impl Row {
    #[inline]
    fn new<T>(write: Write<T>, read: Read<T>) -> Self {
        // SAFETY: a reference, a `Place` and a raw pointer are passed alike.
        unsafe {
            Self {
                write: transmute::<Write<T>, AnyWrite>(write),
                read: transmute::<Read<T>, AnyRead>(read),
            }
        }
    }
}

/// The ways in which a type can be saved.
pub struct Layouts<T>(AnyLayouts, PhantomData<fn(T) -> T>);

#[derive(Clone, Copy)]
pub(crate) struct AnyLayouts {
    of_fields: Option<(&'static [Variant], Row)>,
    /// As one value.
    whole: Option<Row>,
    is_blank: Option<unsafe fn(*const u8) -> bool>,
    order: u8,
}

impl<T> Layouts<T> {
    /// None at all.
    pub const NONE: Self = Self(AnyLayouts::NONE, PhantomData);

    /// As serde has it.
    #[inline]
    pub fn whole() -> Self
    where
        T: Serialize + Deserialize<'static>,
    {
        let mut layouts = Self::NONE;
        layouts.0.whole = Some(Row::new::<T>(
            |value, out, _| out.put_checked(value),
            |from, _, place| place.fill(from.take()?),
        ));
        layouts
    }

    /// As its [`SaveAs`] has it.
    #[inline]
    pub fn by_hand() -> Self
    where
        T: SaveAs,
    {
        let mut layouts = Self::NONE;
        layouts.0.whole = Some(Row::new::<T>(
            |value, out, writer| out.put(&value.save(writer)?),
            |from, reader, place| place.fill(T::load(from.take()?, reader)?),
        ));
        // SAFETY: the caller passes a `T`.
        layouts.0.is_blank = Some(|value| unsafe { &*value.cast::<T>() }.is_blank());
        layouts.0.order = T::ORDER;
        layouts
    }

    /// Adds saving field by field.
    #[inline]
    pub fn with_fields(
        mut self,
        variants: &'static [Variant],
        write: Write<T>,
        read: Read<T>,
    ) -> Self {
        self.0.of_fields = Some((variants, Row::new(write, read)));
        self
    }

    #[inline]
    pub(crate) fn erase(self) -> AnyLayouts {
        self.0
    }
}

impl AnyLayouts {
    pub(crate) const NONE: Self = Self {
        of_fields: None,
        whole: None,
        is_blank: None,
        order: USUAL_ORDER,
    };

    pub(crate) fn is_none(&self) -> bool {
        self.of_fields.is_none() && self.whole.is_none()
    }

    /// The best of them. Fields come before serde, which may skip some.
    ///
    /// # Safety
    /// `of` and `default` must be those of the same type.
    pub(crate) unsafe fn choose(
        self,
        of: &'static ValueType,
        default: Option<Fill>,
    ) -> Result<Layout, String> {
        let (variants, row) = match self.of_fields {
            None => (
                None,
                self.whole
                    .ok_or("derive Serialize and Deserialize for it")?,
            ),
            Some((variants, row)) => match first_obstacle(variants) {
                None => (Some(variants), row),
                Some((obstacle, skips)) => {
                    let whole = self
                        .whole
                        .filter(|_| !skips || crate::loading::is_reloading());
                    (None, whole.ok_or(obstacle)?)
                }
            },
        };
        Ok(Layout {
            of,
            variants,
            row,
            default,
            is_blank: self.is_blank,
            order: self.order,
        })
    }
}

/// How a type is written and read.
pub(crate) struct Layout {
    pub(super) of: &'static ValueType,
    /// `None` if a row is one value.
    pub(super) variants: Option<&'static [Variant]>,
    pub(super) row: Row,
    pub(super) default: Option<Fill>,
    is_blank: Option<unsafe fn(*const u8) -> bool>,
    pub(crate) order: u8,
}

impl Layout {
    pub(crate) fn schema(&self) -> Schema {
        schema_of(self.variants)
    }

    /// # Safety
    /// The value must be of its type.
    pub(crate) unsafe fn is_blank(&self, value: *const u8) -> bool {
        // SAFETY: the caller's promise is the same.
        self.is_blank
            .is_some_and(|is_blank| unsafe { is_blank(value) })
    }
}

fn schema_of(variants: Option<&[Variant]>) -> Schema {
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
    let fields = || variants.iter().flat_map(|one| one.fields);
    let (name, opaque) = fields().find_map(|one| Some((one.names[0], (one.opaque)()?)))?;
    let cause = lacks_serde(opaque);
    let advice = "Derive them, or mark the field #[component(unsaved)]";
    let skips = fields().any(|field| field.is_skipped);
    Some((format!("its field `{name}`: {cause}. {advice}"), skips))
}

pub(super) fn lacks_serde(type_name: &str) -> String {
    let name = crate::short_name(type_name);
    format!("`{name}` does not have both Serialize and Deserialize")
}
