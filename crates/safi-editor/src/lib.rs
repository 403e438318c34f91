//! Safi's editor: panels that read the world and produce edits.
