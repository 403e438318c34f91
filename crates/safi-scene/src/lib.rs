//! Safi's world as data: scene files, undo, the timeline and recordings.
