//! `Added`, `Changed`, `Or` and `Removed`, and the logs under them.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use proptest::prelude::*;
use safi_ecs::{
    Added, ChangeCursor, ChangeSet, Changed, Component, Entity, IntoSystem, Or, Query, QueryFilter,
    Removed, RunningChecksum, SnapshotMeter, System, With, Without, World,
};

use crate::history::{apply, config, ops};
use crate::{A, B, Offset, Tag, Text, assert_totals, propagate, run, world_with_offsets};

#[derive(Component, Clone, Default)]
struct Report(Vec<Entity>);

/// A system that reports what passes a filter.
pub(crate) struct Watcher(System);

impl Watcher {
    pub(crate) fn of<F: QueryFilter>(world: &mut World) -> Self {
        let report = |query: Query<Entity, F>, report: &mut Report| {
            report.0 = query.iter().collect();
            assert_eq!(query.len(), report.0.len());
            assert!(report.0.iter().all(|&entity| query.contains(entity)));
        };
        Self(report.into_system(world).unwrap())
    }

    pub(crate) fn of_removed<T: Component>(world: &mut World) -> Self {
        let report = |gone: Removed<T>, report: &mut Report| report.0 = gone.iter().collect();
        Self(report.into_system(world).unwrap())
    }

    pub(crate) fn look(&mut self, world: &mut World) -> Vec<Entity> {
        world.init_singleton::<Report>();
        self.0.run(world).unwrap();
        std::mem::take(&mut world.init_singleton::<Report>().0)
    }
}

#[test]
fn changed_means_that_the_value_differs() {
    let mut world = World::new();
    let all = world.spawn_batch([A(0), A(1), A(2)]);
    let mut changed = Watcher::of::<Changed<A>>(&mut world);
    assert_eq!(changed.look(&mut world), all);
    assert_eq!(changed.look(&mut world), []);
    for a in world.query::<&mut A>() {
        a.0 = a.0.min(1);
    }
    assert_eq!(changed.look(&mut world), [all[2]]);
    world.insert(all[0], Tag).unwrap();
    assert_eq!(changed.look(&mut world), []);
}

#[test]
fn a_type_that_cannot_be_compared_is_changed_by_a_borrow_and_not_by_a_restore() {
    #[derive(Component, Clone)]
    struct Opaque(u8);
    let mut world = World::new();
    let all = world.spawn_batch([Opaque(0), Opaque(0), Opaque(0)]);
    let mut changed = Watcher::of::<Changed<Opaque>>(&mut world);
    changed.look(&mut world);
    world.get_mut::<Opaque>(all[1]).unwrap().0 = 0;
    let snapshot = world.snapshot();
    for _ in 0..2 {
        assert_eq!(changed.look(&mut world), [all[1]]);
        world.get_mut::<Opaque>(all[2]).unwrap().0 = 1;
        world.restore(&snapshot).unwrap();
    }
}

#[test]
fn a_component_that_goes_and_comes_back_is_both_removed_and_added() {
    let mut world = World::new();
    let all = world.spawn_batch([Tag, Tag, Tag]);
    let mut added = Watcher::of::<Added<Tag>>(&mut world);
    let mut removed = Watcher::of_removed::<Tag>(&mut world);
    assert_eq!(added.look(&mut world), all);
    assert_eq!(removed.look(&mut world), []);
    world.remove::<Tag>(all[0]);
    world.insert(all[0], Tag).unwrap();
    world.insert(all[1], Tag).unwrap();
    world.despawn(all[2]);
    let heir = world.spawn(Tag);
    assert_eq!(added.look(&mut world), [all[0], heir]);
    assert_eq!(removed.look(&mut world), [all[0], all[2]]);
}

#[test]
fn a_systems_own_writes_are_no_news_to_it_and_reach_only_what_passes() {
    let mut world = World::new();
    let all = world.spawn_batch((0..9000).map(|_| A(1)));
    let double = |mut changed: Query<&mut A, Changed<A>>| {
        changed.in_batches_of(16).par_each(|a| a.0 *= 2);
    };
    let mut double = double.into_system(&mut world).unwrap();
    double.run(&mut world).unwrap();
    for &entity in all.iter().step_by(3) {
        world.get_mut::<A>(entity).unwrap().0 = 5;
    }
    (0..2).for_each(|_| double.run(&mut world).unwrap());
    for (nth, &entity) in all.iter().enumerate() {
        assert_eq!(
            world.get(entity),
            Some(&A(if nth % 3 == 0 { 10 } else { 2 }))
        );
    }
}

#[test]
fn or_passes_what_any_part_does_and_makes_no_queries_disjoint() {
    let mut world = World::new();
    let [a, b, tagged] = [
        world.spawn(A(0)),
        world.spawn(B(0)),
        world.spawn((A(0), Tag)),
    ];
    assert_eq!(
        world
            .read_filtered::<Entity, Or<(With<B>, With<Tag>)>>()
            .len(),
        2
    );
    let mut either = Watcher::of::<Or<(Changed<A>, Changed<B>, With<Tag>)>>(&mut world);
    assert_eq!(either.look(&mut world), [a, tagged, b]);
    world.get_mut::<B>(b).unwrap().0 = 1;
    assert_eq!(either.look(&mut world), [tagged, b]);

    type Either = Or<(Without<Tag>, With<B>)>;
    let clash = |_: Query<&mut A, With<Tag>>, _: Query<&mut A, Either>| {};
    assert!(run(&mut world, clash).is_err());
}

/// Enough entities for several pages of a snapshot, some of them in families.
fn large_world() -> Box<World> {
    let mut world = world_with_offsets();
    let all = world.spawn_batch((0..300).map(|n| (Offset(n), Text(n.to_string()))));
    world.spawn_batch((0..200).map(A));
    for pair in all.chunks(2).step_by(3) {
        world.set_parent(pair[1], pair[0]).unwrap();
    }
    world
}

fn values<T: Component + Clone>(world: &World) -> BTreeMap<Entity, T> {
    let all = world.read::<(Entity, &T)>().into_iter();
    all.map(|(entity, value)| (entity, value.clone())).collect()
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn changed_and_removed_agree_with_a_comparison_of_everything(ops in ops()) {
        let mut world = large_world();
        let mut changed = Watcher::of::<(Changed<Offset>, Without<Tag>)>(&mut world);
        let mut removed = Watcher::of_removed::<Offset>(&mut world);
        let mut before = BTreeMap::new();
        for op in ops {
            apply(&mut world, op);
            let now = values::<Offset>(&world);
            let untagged = world.read_filtered::<(Entity, &Offset), Without<Tag>>().into_iter();
            let differing = untagged.filter(|(entity, value)| before.get(entity) != Some(*value));
            let differing: Vec<_> = differing.map(|(entity, _)| entity).collect();
            prop_assert_eq!(changed.look(&mut world), differing);
            let mut gone: Vec<_> = before.into_keys().filter(|e| !now.contains_key(e)).collect();
            gone.sort_by_key(|entity| entity.index());
            prop_assert_eq!(removed.look(&mut world), gone);
            before = now;
        }
    }

    /// Each snapshot shares pages with the last, and each restore rewrites only some rows.
    #[test]
    fn any_walk_among_snapshots_gives_each_one_back(ops in ops(), more in ops()) {
        let mut world = large_world();
        let mut watchers = [
            Watcher::of::<Changed<Text>>(&mut world),
            Watcher::of::<Added<Tag>>(&mut world),
            Watcher::of_removed::<Offset>(&mut world),
        ];
        let (mut kept, mut running) = (Vec::new(), RunningChecksum::default());
        let (mut copy, mut since) = (BTreeMap::new(), ChangeCursor::default());
        for (op, (choice, pick, _)) in ops.into_iter().zip(more) {
            apply(&mut world, op);
            let mut news = |world: &mut World| watchers.each_mut().map(|one| one.look(world));
            match choice % 4 {
                0 => kept.push((world.snapshot(), world.checksum(), news(&mut world))),
                1 | 2 if !kept.is_empty() => {
                    let nth = usize::from(pick) % kept.len();
                    world.restore(&kept[nth].0).unwrap();
                    prop_assert_eq!(world.checksum(), kept[nth].1);
                    prop_assert_eq!(&news(&mut world), &kept[nth].2);
                    prop_assert_eq!(world.entities().count(), world.entity_count());
                    propagate(&mut world);
                    assert_totals(&world);
                    if pick % 5 == 0 {
                        kept.remove(nth);
                    }
                }
                _ => {}
            }
            prop_assert_eq!(running.parts(&world), RunningChecksum::default().parts(&world));

            let mut changed = ChangeSet::default();
            changed.add::<Text>(&world, std::mem::take(&mut since));
            since = world.change_cursor();
            copy.retain(|entity: &Entity, _| !changed.contains(entity.index()));
            let read = |entity| Some((entity, world.get::<Text>(entity)?.clone()));
            copy.extend(changed.entities(&world).filter_map(read));
            prop_assert_eq!(&copy, &values::<Text>(&world));
        }
    }

    #[test]
    fn the_running_checksum_tells_apart_what_the_whole_one_does(ops in ops()) {
        let (mut world, mut running) = (large_world(), RunningChecksum::default());
        let mut both = |world: &World| (world.checksum(), safi_ecs::Checksum::of_parts(running.parts(world)));
        let mut before = both(&world);
        for op in ops {
            apply(&mut world, op);
            let now = both(&world);
            prop_assert_eq!(now.0 == before.0, now.1 == before.1);
            before = now;
        }
    }
}

#[test]
fn snapshots_share_what_has_not_changed() {
    #[derive(Component, Clone)]
    struct Map([u8; 100_000]);
    let mut world = World::new();
    let all = world.spawn_batch((0..50_000).map(|n| (A(n), Text(n.to_string()))));
    world.set_singleton(Map([0; _]));
    let [_, first] = [world.snapshot(), world.snapshot()];
    world.get_mut::<A>(all[7]).unwrap().0 = -1;
    world.despawn(all[20_000]);
    let second = world.snapshot();

    let mut meter = SnapshotMeter::default();
    meter.add(&first);
    assert_eq!(meter.bytes(), first.bytes());
    meter.add(&second);
    assert!((1..first.bytes() / 50).contains(&(meter.bytes() - first.bytes())));
    meter.remove(&first);
    assert_eq!(meter.bytes(), second.bytes());
    world.singleton_mut::<Map>().unwrap().0[0] = 1;
    world.restore(&second).unwrap();
    assert_eq!(world.singleton::<Map>().unwrap().0[0], 0);
}

#[test]
fn a_value_that_changes_behind_a_shared_reference_still_rewinds() {
    #[derive(Component)]
    struct Hits(AtomicU32);
    impl Clone for Hits {
        fn clone(&self) -> Self {
            Self(self.0.load(Relaxed).into())
        }
    }
    let mut world = World::new();
    let entity = world.spawn(Hits(0.into()));
    world.set_singleton(Hits(0.into()));
    let hit = |world: &World| {
        let both = [world.get(entity), world.singleton()];
        both.map(|hits: Option<&Hits>| hits.unwrap().0.fetch_add(1, Relaxed))
    };
    let snapshots = [(); 4].map(|()| (world.snapshot(), hit(&world)));
    for (snapshot, expected) in snapshots.iter().rev() {
        world.restore(snapshot).unwrap();
        assert_eq!(hit(&world), *expected);
    }
}

#[test]
fn a_propagation_that_was_due_at_a_snapshot_is_due_again_after_a_restore() {
    #[derive(Component, Clone, Copy, Debug, PartialEq)]
    struct Plain(i64);
    let mut world = World::new();
    let entity = world.spawn((Offset(1), Plain(0)));
    let carry = |world: &mut World| world.propagate(|_: Option<&Plain>, own: &Offset| Plain(own.0));
    carry(&mut world);
    let _starts_the_logs = [world.snapshot(), world.snapshot()];
    world.get_mut::<Offset>(entity).unwrap().0 = 2;
    let snapshot = world.snapshot();
    for _ in 0..2 {
        carry(&mut world);
        assert_eq!(world.get(entity), Some(&Plain(2)));
        world.restore(&snapshot).unwrap();
    }
}

#[test]
fn a_value_that_moves_to_another_optional_field_has_changed() {
    #[derive(Component, Clone, serde::Serialize)]
    struct Hands {
        #[serde(skip_serializing_if = "Option::is_none")]
        left: Option<u8>,
        #[serde(skip_serializing_if = "Option::is_none")]
        right: Option<u8>,
    }
    let hands = |left, right| Hands { left, right };
    let mut world = World::new();
    let entity = world.spawn(hands(Some(1), None));
    let mut changed = Watcher::of::<Changed<Hands>>(&mut world);
    changed.look(&mut world);
    world.insert(entity, hands(None, Some(1))).unwrap();
    assert_eq!(changed.look(&mut world), [entity]);
}

#[test]
fn a_snapshot_counts_containers_that_are_not_serialized() {
    #[derive(Component, Clone)]
    struct Tiles(Vec<u32>, Option<Box<[u8]>>);
    let mut world = World::new();
    let empty = world.snapshot().bytes();
    world.spawn(Tiles(vec![0; 100_000], Some(vec![0; 50_000].into())));
    let added = world.snapshot().bytes() - empty;
    assert!((450_000..455_000).contains(&added), "{added}");
}
