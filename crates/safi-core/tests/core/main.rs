//! The frame's contract, tested through the public API.

mod actions;
mod allocation;
mod clock;
mod events;
mod explain;
mod faults;
mod input;
mod mode;
mod order;
mod pipelines;
mod rewind;
mod support;
mod transforms;
