//! Safi.
