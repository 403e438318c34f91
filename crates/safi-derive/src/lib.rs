//! Derive macros for Safi.
