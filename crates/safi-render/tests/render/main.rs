//! Draws small pictures on whatever GPU there is, and checks their pixels.

mod batches;
mod faults;
mod lighting;
mod materials;
mod overlays;
mod poses;
mod support;
mod world;
