//! What the derive calls to write and read a type's fields.

use std::any::type_name;
use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::layout::{Layouts, SaveAs, lacks_serde};
use super::wire::{RowsIn, RowsOut};
use crate::BoxError;

/// Lets the derive ask which traits a type has: method lookup tries the traits that need one first,
/// and reaches their fallbacks only through one more reference.
pub struct Probe<T>(PhantomData<T>);

impl<T> Probe<T> {
    /// The only value.
    pub const NEW: Self = Self(PhantomData);
}

/// Says as a type that every field so far can be saved. A type whose fields all can is then spared
/// the code that would save it whole.
pub struct Fit;

/// Says that one cannot.
pub struct Unfit;

impl Fit {
    /// Takes in the next field.
    pub fn and<Next>(self, next: Next) -> Next {
        next
    }

    /// Something with no traits.
    pub fn whole<T>(self) -> Probe<Self> {
        Probe::NEW
    }
}

impl Unfit {
    /// Takes in the next field.
    pub fn and<Next>(self, _: Next) -> Self {
        self
    }

    /// The type itself.
    pub fn whole<T>(self) -> Probe<T> {
        Probe::NEW
    }
}

// Method lookup on `&&&Probe<T>` takes the first of these three that fits. The bound is not
// `DeserializeOwned`, because lookup ignores lifetimes: a `&'static str` would seem to fit, and
// then fail to compile.

/// Implemented for a field that serde can write and read.
pub trait SerdeField<T> {
    /// Whether it can be saved.
    fn fit(&self) -> Fit {
        Fit
    }
    /// Its name, if it cannot.
    fn opaque(&self) -> Option<&'static str> {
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
    /// Whether it can be saved.
    fn fit(&self) -> Fit {
        Fit
    }
    /// Its name, if it cannot.
    fn opaque(&self) -> Option<&'static str> {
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
    /// Whether it can be saved.
    fn fit(&self) -> Unfit {
        Unfit
    }
    /// Its name, if it cannot.
    fn opaque(&self) -> Option<&'static str> {
        Some(type_name::<T>())
    }
    /// Fails.
    fn write_field(&self, _: &T, _: &mut RowsOut) -> Result<(), BoxError> {
        Err(lacks_serde(type_name::<T>()).into())
    }
    /// Fails.
    fn read_field(&self, _: &mut RowsIn) -> Result<T, BoxError> {
        Err(lacks_serde(type_name::<T>()).into())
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
optional!(WithSaveAs, WithoutSaveAs, layout_by_hand -> Layouts<T>, Layouts::by_hand(), SaveAs);

/// Implemented where the type has serde.
pub trait WithSerde<T> {
    /// Saving it whole.
    fn whole_layout(&self) -> Layouts<T>;
}

impl<T: Serialize + DeserializeOwned> WithSerde<T> for Probe<T> {
    fn whole_layout(&self) -> Layouts<T> {
        Layouts::whole()
    }
}

/// The fallback for a type without it.
pub trait WithoutSerde {
    /// Nothing.
    fn whole_layout<T>(&self) -> Layouts<T> {
        Layouts::NONE
    }
}

impl<T> WithoutSerde for &Probe<T> {}

/// The traits, for the derive to bring into scope without their names.
pub mod probes {
    pub use super::{
        ArrayField as _, OpaqueField as _, SerdeField as _, WithDefault as _, WithSaveAs as _,
        WithSerde as _, WithoutDefault as _, WithoutSaveAs as _, WithoutSerde as _,
    };
}
