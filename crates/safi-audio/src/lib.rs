//! Safi's sounds.
