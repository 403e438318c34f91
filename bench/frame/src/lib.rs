//! The games that more than one benchmark plays.

pub mod party;
pub mod props;
