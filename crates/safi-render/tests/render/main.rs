//! Draws small pictures on whatever GPU there is, and checks their pixels.

/// A struct literal with a base, for types that may gain fields and so allow none.
macro_rules! changed {
    ($base:expr, $($field:ident = $value:expr),* $(,)?) => {{
        let mut changed = $base;
        $(changed.$field = $value;)*
        changed
    }};
}

mod batches;
mod bounce;
mod cameras;
mod compiling;
mod compressed;
mod decals;
mod detail;
mod distance;
mod effects;
mod faults;
mod lamps;
mod layers;
mod lighting;
mod materials;
mod occlusion;
mod overlays;
mod particles;
mod passes;
mod poses;
mod signs;
mod support;
mod transparency;
mod views;
mod world;
