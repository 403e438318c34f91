//! Creating entities in a new world.

use std::hint::black_box;

use super::iteration::{bevy_sum, movers, safi_sum};
use crate::harness::{Case, Figures, compare, timed};

pub const CASES: &[Case] = &[
    Case::new("spawn_100k", 1.15, || spawn(false)),
    Case::new("spawn_100k_bulk", 0.75, || spawn(true)),
];

const COUNT: u32 = 100_000;

fn spawn(in_bulk: bool) -> Figures {
    let (mut ours, mut theirs) = (0.0, 0.0);
    let safi = || {
        let mut world = safi_core::ecs::World::new();
        let seconds = timed(1, || match in_bulk {
            true => _ = black_box(world.spawn_batch(movers(COUNT))),
            false => movers(COUNT).for_each(|mover| _ = world.spawn(mover)),
        });
        ours = safi_sum(&world);
        seconds
    };
    let bevy = || {
        let mut world = bevy_ecs::world::World::new();
        let seconds = timed(1, || match in_bulk {
            true => _ = world.spawn_batch(movers(COUNT)),
            false => movers(COUNT).for_each(|mover| _ = world.spawn(mover)),
        });
        theirs = bevy_sum(&mut world);
        seconds
    };
    let figures = compare(31, safi, bevy);
    assert_eq!(ours, theirs);
    figures
}
