//! Rigid bodies for Safi.
