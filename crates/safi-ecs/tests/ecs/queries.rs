use safi_ecs::{Commands, Entity, Query, Threads, With, Without, World};

use crate::{A, B, Offset, Tag, Text, assert_totals, propagate, run, world_with_offsets};

#[test]
fn filters_and_options_choose_the_right_rows() {
    let mut world = World::new();
    assert!(world.read::<&A>().is_empty());
    let (plain, tagged) = (world.spawn(A(1)), world.spawn((A(2), Tag, B(9))));
    let other = world.spawn(B(3));
    let with: Vec<_> = world
        .read_filtered::<Entity, With<Tag>>()
        .into_iter()
        .collect();
    let without = world.read_filtered::<Entity, (With<A>, Without<Tag>)>();
    assert_eq!((with, without.single()), (vec![tagged], Some(plain)));
    let rows: Vec<_> = world
        .read::<(&A, Option<&B>, Option<&Tag>)>()
        .into_iter()
        .collect();
    assert_eq!(
        rows,
        [(&A(1), None, None), (&A(2), Some(&B(9)), Some(&Tag))]
    );

    let mut query = world.query::<&mut A>();
    assert!(query.single().is_none() && !query.contains(other));
    assert!(query.get_pair_mut(plain, plain).is_none());
    let (a, b) = query.get_pair_mut(plain, tagged).unwrap();
    std::mem::swap(a, b);
    let mut rest = query.iter();
    assert_eq!((rest.next(), rest.len()), (Some(&A(2)), 1));
    assert_eq!(rest.map(|a| a.0).sum::<i64>(), 1);
}

#[test]
fn order_ignores_which_table_came_first() {
    let spawns: [fn(&mut World) -> Entity; 3] = [
        |world| world.spawn((Text::default(), A(1))),
        |world| world.spawn((A(2), B(0))),
        |world| world.spawn(A(3)),
    ];
    for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
        let mut world = World::new();
        order
            .into_iter()
            .for_each(|nth| _ = spawns[nth](&mut world));
        let seen: Vec<_> = world.read::<&A>().iter().map(|a| a.0).collect();
        assert_eq!(seen, [3, 2, 1]);
    }
}

#[test]
#[should_panic(expected = "bad query")]
fn a_query_cannot_alias_itself() {
    World::new().query::<(&mut A, Option<&A>)>();
}

#[test]
fn parallel_work_is_the_same_at_any_thread_count() {
    fn churn(mut commands: Commands, mut query: Query<(Entity, &mut Offset)>) {
        query
            .in_batches_of(16)
            .par_each(|(_, mut offset)| offset.0 += 1);
        query.par_each_with(&mut commands, |commands, (entity, offset)| {
            match offset.0 % 11 {
                0 => commands.despawn(entity),
                1 => commands.spawn((Offset(offset.0 * 3), Text(entity.to_string()))),
                2 => _ = commands.entity(entity).insert(Tag),
                _ => {}
            }
        });
    }
    let checksums = [1, 2, 5].map(|threads| {
        let mut world = world_with_offsets();
        world.set_threads(Threads::exactly(threads).unwrap());
        let all = world.spawn_batch((0..3000).map(Offset));
        for family in all.chunks(3) {
            world.set_parent(family[0], family[2]).unwrap();
        }
        for _ in 0..3 {
            run(&mut world, churn).unwrap();
            propagate(&mut world);
            assert_totals(&world);
        }
        assert!(world.read::<&Text>().len() > 100);
        world.checksum()
    });
    assert_eq!(checksums, [checksums[0]; 3]);
}
