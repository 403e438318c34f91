//! Every case, in the order of the results.

mod c_systems;
mod costs;
mod editor;
mod engines;
mod history;
mod iteration;
mod online;
mod physics;
mod saves;
mod scenes;
mod spawning;
mod still_world;
mod systems;
mod transforms;

pub use engines::set_bevy_threads;

use crate::harness::Case;

const FILES: &[&[Case]] = &[
    systems::CASES,
    iteration::CASES,
    spawning::CASES,
    transforms::CASES,
    physics::CASES,
    scenes::CASES,
    saves::CASES,
    history::CASES,
    still_world::CASES,
    online::CASES,
    costs::CASES,
    editor::CASES,
    c_systems::CASES,
];

pub fn all() -> impl Iterator<Item = &'static Case> {
    FILES.iter().copied().flatten()
}
