//! Safi's editor panels.
