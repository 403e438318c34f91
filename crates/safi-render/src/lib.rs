//! Safi's renderer: a draw list into pixels.
