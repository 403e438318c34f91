//! Safi's window, input devices and main loop.
