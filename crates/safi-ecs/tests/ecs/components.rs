use std::sync::Arc;

use safi_ecs::{Component, Entity, Error, Owner, World};
use serde::{Deserialize, Serialize};

use crate::{A, B, Counted, Offset, Tag, Text, Total, world_with_offsets};

#[test]
fn a_stale_handle_reaches_nothing() {
    let mut world = World::new();
    let old = world.spawn(A(1));
    assert!(world.despawn(old));
    let new = world.spawn(A(2));
    assert_eq!(old.index(), new.index());
    for dead in [old, Entity::NONE, Entity::from_bits(1 << 32 | 999)] {
        assert!(!world.contains(dead) && !world.despawn(dead) && !world.remove::<A>(dead));
        assert!(world.get::<A>(dead).is_none() && world.get_mut::<A>(dead).is_none());
        assert!(matches!(world.insert(dead, A(3)), Err(Error::NoEntity(_))));
        assert!(world.query::<&A>().get(dead).is_none());
    }
    assert_eq!(world.get(new), Some(&A(2)));
    assert_eq!(world.entities().collect::<Vec<_>>(), [new]);
}

#[test]
fn revive_needs_a_free_index() {
    let mut world = World::new();
    let first = world.spawn(A(1));
    world.despawn(first);
    assert!(world.revive(first) && world.contains(first) && !world.has::<A>(first));
    assert!(!world.revive(first));
    world.despawn(first);
    let second = world.spawn(());
    assert!(!world.revive(first) && world.contains(second));
    assert_eq!(world.entity_count(), 1);
}

#[test]
fn values_follow_their_entities_between_tables() {
    let mut world = World::new();
    let all = world.spawn_batch((0..50).map(|n| (A(n), Text(n.to_string()))));
    for &entity in all.iter().step_by(2) {
        world.insert(entity, (Tag, B(7))).unwrap();
    }
    for &entity in all.iter().step_by(3) {
        assert!(world.remove::<A>(entity));
    }
    for (n, &entity) in all.iter().enumerate() {
        assert_eq!(world.get(entity), Some(&Text(n.to_string())));
        assert_eq!(world.get(entity), (n % 3 != 0).then_some(&A(n as i64)));
        assert_eq!(world.has::<Tag>(entity), n % 2 == 0);
    }
}

#[test]
fn every_value_is_dropped_exactly_once() {
    let count = Arc::new(());
    let (value, alive) = (|| Counted(count.clone()), || Arc::strong_count(&count) - 1);
    let mut world = World::new();
    let all = world.spawn_batch((0..10).map(|_| value()));
    let twice = world.spawn((value(), A(1), value(), A(2)));
    assert_eq!((alive(), world.get(twice)), (11, Some(&A(2))));
    world.insert(all[0], (Tag, value())).unwrap();
    world.insert(all[9], A(0)).unwrap();
    assert_eq!(alive(), 11);
    world.remove::<Counted>(all[1]);
    world.remove::<Counted>(all[0]);
    world.despawn(all[2]);
    world.despawn(all[9]);
    assert_eq!(alive(), 7);
    world.insert(all[1], value()).unwrap();
    world.set_singleton(value());
    world.set_singleton(value());
    assert_eq!(alive(), 9);

    let snapshot = world.snapshot();
    world.despawn(all[3]);
    world.spawn((value(), B(0)));
    world.remove_singleton::<Counted>();
    world.restore(&snapshot).unwrap();
    assert_eq!(alive(), 18);
    drop((snapshot, world));
    assert_eq!(alive(), 0);
}

#[test]
fn a_panicking_destructor_leaves_the_world_whole() {
    #[derive(Component, Clone)]
    struct Bomb(u8);
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("bomb {}", self.0);
        }
    }
    let mut world = World::new();
    let (first, second) = (world.spawn((Bomb(1), A(1))), world.spawn((Bomb(2), A(2))));
    assert!(world.despawn(first));
    assert_eq!(world.get(second), Some(&A(2)));
}

#[test]
fn columns_are_aligned() {
    #[derive(Component, Clone)]
    #[repr(align(16))]
    struct Wide(u8);
    let mut world = World::new();
    world.set_singleton(Wide(1));
    assert!(std::ptr::from_ref(world.singleton::<Wide>().unwrap()).is_aligned());
    for n in 0..40 {
        let entity = world.spawn((B(0), Wide(n)));
        let wide = world.get::<Wide>(entity).unwrap();
        assert!(std::ptr::from_ref(wide).is_aligned() && wide.0 == n);
    }
}

#[test]
fn more_types_than_flecs_has_low_ids_for() {
    #[derive(Component, Clone)]
    struct Nth<const ROW: usize, const COLUMN: usize>(usize);
    let mut world = World::new();
    macro_rules! register {
        ($($row:literal)*) => { $(register!(@ $row: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);)* };
        (@ $row:literal: $($column:literal)*) => { $(world.register::<Nth<$row, $column>>();)* };
    }
    register!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    let entity = world.spawn((Nth::<15, 15>(5), Tag, Text("late".into())));
    world.set_singleton(A(3));
    let snapshot = world.snapshot();
    world.despawn(entity);
    world.restore(&snapshot).unwrap();
    assert_eq!(world.get::<Nth<15, 15>>(entity).unwrap().0, 5);
    assert_eq!(world.singleton(), Some(&A(3)));
}

#[test]
fn singletons_are_apart_from_entities() {
    let mut world = World::new();
    world.set_singleton(A(1));
    world.set_singleton(Tag);
    world.set_singleton(Text("one".into()));
    world.spawn_batch((0..100).map(|n| (A(n), Tag)));
    world.singleton_mut::<A>().unwrap().0 += 1;
    assert_eq!(
        (world.singleton(), world.singleton()),
        (Some(&A(2)), Some(&Tag))
    );
    assert_eq!(world.read::<&A>().len(), 100);
    assert!(world.remove_singleton::<Tag>() && !world.remove_singleton::<Tag>());
    assert_eq!(world.singleton(), Some(&Text("one".into())));
}

#[test]
fn a_companion_comes_and_goes_with_its_component() {
    let mut world = world_with_offsets();
    let (spawned, inserted) = (world.spawn(Offset(1)), world.spawn(A(0)));
    let batch = world.spawn_batch([Offset(1), Offset(2)]);
    world.insert(inserted, Offset(2)).unwrap();
    for entity in [spawned, inserted, batch[1]] {
        assert_eq!(world.get(entity), Some(&Total(0)));
        world.remove::<Offset>(entity);
        assert!(!world.has::<Total>(entity));
    }
    assert!(!world.add_companion::<Offset, A>());
}

#[test]
fn json_keeps_every_bit_and_refuses_clearly() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[component(name = "Link")]
    struct Renamed(f32, Entity);
    let mut world = World::new();
    let entity = world.spawn(Counted(Arc::new(())));
    world.set_singleton(Renamed(1e-40, entity));
    let json = world.get_json(Owner::World, "Link").unwrap();
    world.set_json(entity, "Link", &json).unwrap();
    let copy = world.get::<Renamed>(entity).unwrap();
    assert_eq!((copy.0.to_bits(), copy.1), (1e-40f32.to_bits(), entity));

    let before = world.checksum();
    assert!(matches!(
        world.set_json(entity, "Link", "{"),
        Err(Error::BadValue { .. })
    ));
    assert!(matches!(
        world.set_json(entity, "Nope", "1"),
        Err(Error::UnknownComponent(_))
    ));
    assert!(matches!(
        world.get_json(entity, "Counted"),
        Err(Error::NotSerializable(_))
    ));
    assert_eq!(world.checksum(), before);
    let names: Vec<_> = world
        .components_of(entity)
        .iter()
        .map(|c| c.name())
        .collect();
    assert_eq!(names, ["Counted", "Link"]);
    assert!(world.remove_named(entity, "Link").unwrap());
}

#[test]
fn revisions_move_with_writes_only() {
    let mut world = World::new();
    let entity = world.spawn((A(0), B(0)));
    let before = (world.revision::<A>(), world.revision::<B>());
    world.get_mut::<A>(entity).unwrap().0 = 1;
    assert_eq!(world.read::<&B>().iter().count(), 1);
    assert!(world.revision::<A>() != before.0 && world.revision::<B>() == before.1);
}

/// Gives `.0` values while claiming `.1`, then panics if `.2`.
struct Unreliable(i64, usize, bool);

impl Iterator for Unreliable {
    type Item = A;

    fn next(&mut self) -> Option<A> {
        assert!(self.0 > 0 || !self.2);
        self.0 -= 1;
        (self.0 >= 0).then_some(A(1))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.1, None)
    }
}

#[test]
fn a_batch_holds_what_its_iterator_really_gave() {
    for (claimed, panics) in [(3, false), (500, false), (500, true)] {
        let mut world = World::new();
        let spawn = std::panic::AssertUnwindSafe(|| {
            world.spawn_batch(Unreliable(200, claimed, panics)).len()
        });
        assert_eq!(
            std::panic::catch_unwind(spawn).ok(),
            (!panics).then_some(200)
        );
        assert_eq!(world.entity_count(), 200);
        assert!(
            world
                .entities()
                .all(|entity| world.get(entity) == Some(&A(1)))
        );
    }
}

#[test]
fn a_hash_sets_order_is_not_in_the_checksum_but_its_members_are() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    struct Visited(std::collections::HashSet<u32>, Vec<u32>);

    let checksum = |members: std::ops::Range<u32>, path: [u32; 2]| {
        let mut world = World::new();
        world.spawn(Visited(members.collect(), path.into()));
        world.checksum()
    };
    assert_eq!(checksum(0..100, [1, 2]), checksum(0..100, [1, 2]));
    assert_ne!(checksum(0..100, [1, 2]), checksum(1..101, [1, 2]));
    assert_ne!(checksum(0..100, [1, 2]), checksum(0..100, [2, 1]));
}
