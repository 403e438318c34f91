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
