//! Safi's frame: clock, pipelines, mode, input and transforms.
