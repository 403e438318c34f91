//! Safi's window, input devices, wall clock and loop.
