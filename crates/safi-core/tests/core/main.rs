//! The frame's contract, tested through the public API.

/// A struct literal with a base, for types that may gain fields and so allow none.
macro_rules! changed {
    ($base:expr, $($field:ident = $value:expr),* $(,)?) => {{
        let mut changed = $base;
        $(changed.$field = $value;)*
        changed
    }};
}

mod actions;
mod allocation;
mod clock;
mod events;
mod explain;
mod faults;
mod gizmos;
mod input;
mod mode;
mod order;
mod pipelines;
mod probes;
mod rewind;
mod rng;
mod support;
mod transforms;
