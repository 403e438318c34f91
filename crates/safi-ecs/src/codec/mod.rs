//! The values of one type as bytes, with no knowledge of tables.

mod context;
mod data;
pub(crate) mod fields;
mod layout;
mod reader;
mod rows;
mod tokens;
mod types;
mod values;
mod wire;

pub use context::{SaveReader, SaveWriter};
pub use data::SavedValues;
pub(crate) use data::{ReaderData, Schema, StateKey};
pub use fields::Probe;
pub(crate) use layout::{AnyLayouts, Fill, Layout};
pub use layout::{Field, Layouts, SaveAs, Variant};
pub(crate) use rows::whole;
pub(crate) use types::Names;
pub use types::{Derived, is_saveable, saveable};
pub use wire::{RowsIn, RowsOut, from_message_pack, in_field, no_variant};

/// Whether this build has the `saves` feature. Code that only a test of this leads to is not compiled without it.
pub const IS_BUILT: bool = cfg!(feature = "saves");

const LACKS_FEATURE: &str =
    "saving and loading need Safi's `saves` feature, which this build lacks";

pub(crate) fn lacks_feature() -> crate::Error {
    crate::Error::Failed(LACKS_FEATURE.into())
}
