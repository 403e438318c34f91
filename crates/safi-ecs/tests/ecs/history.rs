//! Snapshots and checksums, over random histories.

use std::collections::HashMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use safi_ecs::{Component, Entity, World};
use serde::{Deserialize, Serialize};

use crate::{A, B, Offset, Tag, Text, assert_totals, propagate, world_with_offsets};

/// What to do, and two numbers that pick its entities.
pub(crate) type Op = (u8, u8, u8);

/// Entities are picked by their place in a query, so a wrong order changes the future.
pub(crate) fn apply(world: &mut World, (kind, x, y): Op) {
    let all: Vec<Entity> = world.read::<Entity>().into_iter().collect();
    let pick = |n: u8| {
        all.get(usize::from(n) % all.len().max(1))
            .copied()
            .unwrap_or_default()
    };
    let (entity, number) = (pick(x), i64::from(y));
    match kind % 15 {
        0 => _ = world.spawn((Offset(number), A(number))),
        1 => _ = world.spawn((Text(y.to_string()), Tag)),
        2 => _ = world.spawn_batch((0..x % 5).map(|n| (B(n), Offset(number)))),
        3 => _ = world.despawn(entity),
        4 => _ = world.insert(entity, Text(x.to_string())),
        5 => _ = world.insert(entity, (Tag, B(y))),
        6 => _ = world.insert(entity, Offset(number)),
        7 => _ = world.remove::<Offset>(entity),
        8 => _ = world.remove::<Text>(entity),
        9 | 10 => _ = world.set_parent(entity, pick(y)),
        11 => _ = world.set_parent(entity, None),
        12 => world.set_singleton(Text(y.to_string())),
        13 => _ = world.remove_singleton::<Text>(),
        _ => (0..)
            .zip(world.query::<&mut A>())
            .for_each(|(nth, a)| a.0 += nth),
    }
    if y % 3 == 0 {
        propagate(world);
        assert_totals(world);
    }
}

/// The checksum after each op, and what is found through the handles, which it does not use.
fn play(world: &mut World, ops: &[Op]) -> Vec<String> {
    let after = |&op: &Op| {
        apply(world, op);
        let found = |e| {
            (
                e,
                world.get::<Text>(e),
                world.get::<Offset>(e),
                world.hierarchy().depth(e),
            )
        };
        let entities: Vec<_> = world.entities().map(found).collect();
        format!("{} {entities:?}", world.checksum())
    };
    ops.iter().map(after).collect()
}

pub(crate) fn ops() -> impl Strategy<Value = Vec<Op>> {
    vec(any::<Op>(), 0..40)
}

pub(crate) fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn twins_agree_whatever_order_types_were_registered_in(ops in ops()) {
        let (mut one, mut two) = (world_with_offsets(), world_with_offsets());
        two.register::<Text>();
        two.register::<Tag>();
        two.register::<B>();
        prop_assert_eq!(play(&mut one, &ops), play(&mut two, &ops));
    }

    #[test]
    fn restoring_repeats_the_future_backwards_and_forwards(past in ops(), future in ops()) {
        let mut world = world_with_offsets();
        play(&mut world, &past);
        let early = world.snapshot();
        let first = play(&mut world, &future);
        let late = world.snapshot();
        let after_late = play(&mut world, &past);
        world.restore(&early).unwrap();
        prop_assert_eq!(play(&mut world, &future), first);
        world.restore(&early).unwrap();
        world.restore(&late).unwrap();
        prop_assert_eq!(play(&mut world, &past), after_late);
    }

    #[test]
    fn an_abandoned_future_leaves_no_trace(past in ops(), abandoned in ops(), future in ops()) {
        let (mut rewound, mut fresh) = (world_with_offsets(), world_with_offsets());
        play(&mut rewound, &past);
        play(&mut fresh, &past);
        let snapshot = rewound.snapshot();
        play(&mut rewound, &abandoned);
        rewound.restore(&snapshot).unwrap();
        prop_assert_eq!(play(&mut rewound, &future), play(&mut fresh, &future));
    }
}

#[test]
fn a_checksum_names_the_part_that_changed() {
    type Change = fn(&mut World, Entity, Entity);
    let changes: [(Change, &str); 4] = [
        (|world, e, _| world.get_mut::<A>(e).unwrap().0 = 9, "A"),
        (|world, _, _| world.set_singleton(B(1)), "B"),
        (
            |world, e, parent| world.set_parent(e, parent).unwrap(),
            "(entities)",
        ),
        (|world, _, _| _ = world.spawn(()), "(entities)"),
    ];
    for (change, name) in changes {
        let mut world = World::new();
        let (first, second) = (world.spawn((A(0), B(0))), world.spawn(A(1)));
        let before: Vec<_> = world.checksum_parts().iter().map(|part| part.1).collect();
        change(&mut world, first, second);
        let after = world.checksum_parts();
        let differing = after
            .iter()
            .zip(before)
            .filter(|(now, then)| now.1 != *then);
        assert_eq!(differing.map(|(now, _)| now.0).collect::<Vec<_>>(), [name]);
    }
}

#[test]
fn a_maps_order_is_not_in_the_checksum() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    struct Bag(HashMap<u32, u32>);
    let checksum = |shift| {
        let mut world = World::new();
        world.spawn(Bag((0..50).map(|n| (n, (n + shift) % 50)).collect()));
        world.checksum()
    };
    assert_eq!(checksum(0), checksum(0));
    assert_ne!(checksum(0), checksum(1));
}

#[test]
fn restore_spares_transient_singletons_and_resets_late_ones() {
    #[derive(Component)]
    #[component(transient)]
    struct Outside(u8);
    let mut world = World::new();
    let snapshot = world.snapshot();
    world.set_singleton(Outside(1));
    world.init_singleton::<A>().0 = 5;
    world.set_singleton(B(1));
    world.restore(&snapshot).unwrap();
    assert_eq!(world.singleton::<Outside>().unwrap().0, 1);
    assert_eq!(
        (world.singleton(), world.singleton::<B>()),
        (Some(&A(0)), None)
    );
}
