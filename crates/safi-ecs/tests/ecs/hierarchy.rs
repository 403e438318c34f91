use safi_ecs::{Error, MAX_DEPTH, Tracked, World};

use crate::{Offset, Total, assert_totals, propagate, world_with_offsets};

#[test]
fn children_keep_their_order_and_die_with_their_parent() {
    let mut world = World::new();
    let [root, a, b, c, leaf, other] = [(); 6].map(|()| world.spawn(()));
    for (child, parent) in [(c, root), (a, root), (b, root), (leaf, a), (c, root)] {
        world.set_parent(child, parent).unwrap();
    }
    let hierarchy = world.hierarchy();
    assert_eq!(
        hierarchy.descendants(root).collect::<Vec<_>>(),
        [a, leaf, b, c]
    );
    assert_eq!(hierarchy.ancestors(leaf).collect::<Vec<_>>(), [a, root]);
    assert!(matches!(
        world.set_parent(root, leaf),
        Err(Error::ParentCycle { .. })
    ));
    world.set_parent(b, None).unwrap();
    world.despawn(root);
    assert_eq!(world.entities().collect::<Vec<_>>(), [b, other]);
}

#[test]
fn the_deepest_hierarchy_works_and_one_more_level_is_refused() {
    let mut world = world_with_offsets();
    let chain = world.spawn_batch((0..MAX_DEPTH).map(|_| Offset(1)));
    for pair in chain.windows(2) {
        world.set_parent(pair[1], pair[0]).unwrap();
    }
    let (top, bottom, extra) = (chain[0], chain[MAX_DEPTH - 1], world.spawn(()));
    assert!(matches!(
        world.set_parent(extra, bottom),
        Err(Error::TooDeep(_))
    ));
    assert!(matches!(
        world.set_parent(top, extra),
        Err(Error::TooDeep(_))
    ));
    assert!(matches!(
        world.set_parent(top, bottom),
        Err(Error::ParentCycle { .. })
    ));
    propagate(&mut world);
    assert_eq!(world.get(bottom), Some(&Total(MAX_DEPTH as i64)));
    world.despawn(top);
    assert_eq!(world.entity_count(), 1);
}

#[test]
fn propagation_follows_writes_and_passes_through_plain_entities() {
    let mut world = world_with_offsets();
    let (root, middle, leaf) = (
        world.spawn(Offset(1)),
        world.spawn(()),
        world.spawn(Offset(10)),
    );
    world.set_parent(middle, root).unwrap();
    world.set_parent(leaf, middle).unwrap();
    assert!(propagate(&mut world));
    assert_eq!(world.get(leaf), Some(&Total(11)));
    assert_eq!(
        world
            .query::<&mut Offset>()
            .into_iter()
            .map(|o| o.0)
            .sum::<i64>(),
        11
    );
    assert!(!propagate(&mut world), "reading through `&mut` is no write");
    world.get_mut::<Offset>(root).unwrap().0 = 5;
    assert!(propagate(&mut world));
    assert_totals(&world);
}

#[test]
fn a_span_reports_old_and_new_values() {
    let mut world = world_with_offsets();
    let [moved, _still, teleported, adopted] = [0, 1, 2, 3].map(|n| world.spawn(Offset(n)));
    world.begin_diff::<Offset>();
    let new = world.spawn_batch((0..200).map(Offset))[199];
    for entity in [moved, moved, teleported, adopted, new] {
        world.get_mut::<Offset>(entity).unwrap().0 += 10;
        propagate(&mut world);
    }
    Tracked::restart_diff(&mut world.get_mut::<Offset>(teleported).unwrap());
    world.set_parent(adopted, moved).unwrap();
    let mut seen = Vec::new();
    world.end_diff::<Offset>(|entity, old, new| seen.push((entity, old.0, new.0)));
    assert_eq!(seen, [(moved, 0, 20), (teleported, 12, 12)]);
    world.begin_diff::<Offset>();
    world.end_diff::<Offset>(|entity, _, _| panic!("{entity} was not written"));
}
