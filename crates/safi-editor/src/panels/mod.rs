//! The smaller panels.

pub(crate) mod assets;
pub(crate) mod help;
pub(crate) mod log;
pub(crate) mod schedule;
pub(crate) mod time;
pub(crate) mod timeline;
