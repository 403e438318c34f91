//! What the derive calls to write and read a type's fields.

use std::any::type_name;
use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::layout::{Layout, SaveAs};
use super::wire::{RowsIn, RowsOut};
use crate::{BoxError, short_name};

/// Lets the derive ask which traits a type has: method lookup tries the traits that need one first,
/// and reaches their fallbacks only through one more reference.
pub struct Probe<T>(PhantomData<T>);

impl<T> Probe<T> {
    /// The only value.
    pub const NEW: Self = Self(PhantomData);
}

fn lacks_serde<T>() -> String {
    let name = short_name(type_name::<T>());
    format!("`{name}` does not have both Serialize and Deserialize")
}

// Method lookup on `&&&Probe<T>` takes the first of these three that fits. The bound is not
// `DeserializeOwned`, because lookup ignores lifetimes: a `&'static str` would seem to fit, and
// then fail to compile.

/// Implemented for a field that serde can write and read.
pub trait SerdeField<T> {
    /// Why it cannot be saved.
    fn obstacle(&self) -> Option<String> {
        None
    }
    /// Writes one.
    fn write_field(&self, value: &T, out: &mut RowsOut) -> Result<(), BoxError>;
    /// Reads one.
    fn read_field(&self, from: &mut RowsIn) -> Result<T, BoxError>;
}

impl<T: Serialize + Deserialize<'static>> SerdeField<T> for &&Probe<T> {
    #[inline]
    fn write_field(&self, value: &T, out: &mut RowsOut) -> Result<(), BoxError> {
        out.put_checked(value)
    }

    #[inline]
    fn read_field(&self, from: &mut RowsIn) -> Result<T, BoxError> {
        from.take()
    }
}

/// Implemented for an array that is too long for serde.
pub trait ArrayField<T> {
    /// Why it cannot be saved.
    fn obstacle(&self) -> Option<String> {
        None
    }
    /// Writes one.
    fn write_field(&self, value: &T, out: &mut RowsOut) -> Result<(), BoxError>;
    /// Reads one.
    fn read_field(&self, from: &mut RowsIn) -> Result<T, BoxError>;
}

impl<T, const N: usize> ArrayField<[T; N]> for &Probe<[T; N]>
where
    T: Serialize + Deserialize<'static>,
{
    fn write_field(&self, value: &[T; N], out: &mut RowsOut) -> Result<(), BoxError> {
        out.put(value.as_slice())
    }

    fn read_field(&self, from: &mut RowsIn) -> Result<[T; N], BoxError> {
        let wrong = |saved: Vec<T>| format!("it has {} items, not {N}", saved.len()).into();
        from.take::<Vec<T>>()?.try_into().map_err(wrong)
    }
}

/// The fallback for any other field.
pub trait OpaqueField<T> {
    /// Why it cannot be saved.
    fn obstacle(&self) -> Option<String> {
        Some(lacks_serde::<T>())
    }
    /// Fails.
    fn write_field(&self, _: &T, _: &mut RowsOut) -> Result<(), BoxError> {
        Err(lacks_serde::<T>().into())
    }
    /// Fails.
    fn read_field(&self, _: &mut RowsIn) -> Result<T, BoxError> {
        Err(lacks_serde::<T>().into())
    }
}

impl<T> OpaqueField<T> for Probe<T> {}

macro_rules! optional {
    ($has:ident, $lacks:ident, $method:ident -> $result:ty, $make:expr, $($bound:tt)+) => {
        /// Implemented where the type has the trait.
        pub trait $has<T> {
            /// What the trait allows.
            fn $method(&self) -> Option<$result>;
        }
        impl<T: $($bound)+> $has<T> for Probe<T> {
            fn $method(&self) -> Option<$result> {
                Some($make)
            }
        }
        /// The fallback for a type without the trait.
        pub trait $lacks<T> {
            /// Nothing.
            fn $method(&self) -> Option<$result> {
                None
            }
        }
        impl<T> $lacks<T> for &Probe<T> {}
    };
}

optional!(WithDefault, WithoutDefault, default_value -> T, T::default(), Default);
optional!(WithSaveAs, WithoutSaveAs, layout_by_hand -> Layout<T>, Layout::by_hand(), SaveAs);
optional!(
    WithSerde, WithoutSerde, whole_layout -> Layout<T>, Layout::whole(),
    Serialize + DeserializeOwned
);

/// The traits, for the derive to bring into scope without their names.
pub mod probes {
    pub use super::{
        ArrayField as _, OpaqueField as _, SerdeField as _, WithDefault as _, WithSaveAs as _,
        WithSerde as _, WithoutDefault as _, WithoutSaveAs as _, WithoutSerde as _,
    };
}
