use std::sync::Arc;

use safi_ecs::{Commands, Entity, Error, IntoSystem, Local, Query, Threads, With, Without, World};

use crate::{A, B, Counted, Tag, run};

#[test]
fn clashing_parameters_are_refused() {
    let world = &mut *World::new();
    world.set_singleton(A(0));
    let refused = [
        run(world, |_: Query<&mut A>, _: Query<&A>| {}),
        run(world, |_: Query<(&mut A, &A)>| {}),
        run(
            world,
            |_: Query<(&mut A, Option<&Tag>)>, _: Query<&A, Without<Tag>>| {},
        ),
        run(world, |_: &mut A, _: Option<&A>| {}),
        run(world, |_: Commands, _: Commands| {}),
    ];
    for result in refused {
        assert!(matches!(result, Err(Error::Conflict(_))), "{result:?}");
    }
    run(
        world,
        |_: Query<&mut A, With<Tag>>, _: Query<&mut A, Without<Tag>>, _: &mut A| {},
    )
    .unwrap();
    run(world, |_: Query<&A>, _: Query<&A>, _: &A, _: &A| {}).unwrap();
}

#[test]
fn a_missing_singleton_is_named() {
    let world = &mut *World::new();
    assert!(matches!(run(world, |_: &B| {}), Err(Error::MissingSingleton(name)) if name == "B"));
    run(world, |b: Option<&B>| assert!(b.is_none())).unwrap();
}

#[test]
fn commands_apply_in_order_when_the_system_returns() {
    let world = &mut *World::new();
    let (doomed, freed) = (world.spawn(A(0)), world.spawn(()));
    world.despawn(freed);
    run(world, move |mut commands: Commands, query: Query<&A>| {
        let parent = commands.spawn(A(1)).id();
        commands.run(|world| _ = world.spawn(B(1)));
        commands
            .spawn((A(2), Tag))
            .set_parent(parent)
            .insert(A(3))
            .remove::<Tag>();
        commands.despawn(doomed);
        commands.entity(doomed).insert(B(9)).set_parent(parent);
        commands.spawn(A(4)).despawn();
        commands.spawn_batch([B(2), B(3)]);
        commands.set_singleton(B(5));
        assert_eq!(query.len(), 1);
    })
    .unwrap();
    let rows: Vec<_> = world.read::<(Entity, &A)>().into_iter().collect();
    assert_eq!(rows.iter().map(|row| row.1.0).sum::<i64>(), 4);
    let with = |value| rows.iter().find(|row| row.1.0 == value).map(|row| row.0);
    assert_eq!(world.hierarchy().parent(with(3).unwrap()), with(1));
    assert_eq!((world.entity_count(), world.singleton()), (5, Some(&B(5))));
}

#[test]
fn failures_come_back_as_errors_and_leak_nothing() {
    let world = &mut *World::new();
    world.set_threads(Threads::exactly(2).unwrap());
    world.spawn_batch((0..100).map(A));
    let count = Arc::new(());
    let counted = Counted(count.clone());
    let result = run(
        world,
        move |mut commands: Commands, mut query: Query<&A>| {
            commands.run(|_| panic!("in a command"));
            commands.spawn(Tag);
            query
                .in_batches_of(1)
                .par_each_with(&mut commands, |commands, a| {
                    commands.spawn(counted.clone());
                    assert!(a.0 != 50, "on a thread");
                });
        },
    );
    assert!(matches!(result, Err(Error::Panicked(text)) if text == "on a thread"));
    assert_eq!((Arc::strong_count(&count), world.entity_count()), (1, 101));

    let failed = run(world, || Err::<(), _>("no ammo"));
    assert_eq!(failed.unwrap_err().to_string(), "no ammo");
    let cycle = run(world, |mut commands: Commands| {
        let entity = commands.spawn(()).id();
        commands.entity(entity).set_parent(entity);
    });
    assert!(matches!(cycle, Err(Error::ParentCycle { .. })));
}

#[test]
fn locals_rewind_and_stay_in_their_world() {
    let (world, other) = (&mut *World::new(), &mut *World::new());
    let before_the_system = world.snapshot();
    let count = |mut runs: Local<i64>, mut commands: Commands| {
        *runs += 1;
        commands.set_singleton(A(*runs));
    };
    let mut system = IntoSystem::<(), _>::into_system(count, world).unwrap();
    system.run(world).unwrap();
    for (snapshot, next) in [(world.snapshot(), 2), (before_the_system, 1)] {
        system.run(world).unwrap();
        world.restore(&snapshot).unwrap();
        system.run(world).unwrap();
        assert_eq!(world.singleton(), Some(&A(next)));
        assert!(matches!(
            other.restore(&snapshot),
            Err(Error::OtherWorld(_))
        ));
    }
    assert!(matches!(
        *system.run(other).unwrap_err(),
        Error::OtherWorld(_)
    ));
}
