//! Safe code cannot overflow flecs, or get values past it undropped.

use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use safi_ecs::describe::{Description, Plain};
use safi_ecs::{Commands, Component, Error, World};

use crate::{A, B, run};

fn panic_of(work: impl FnOnce()) -> String {
    Error::from_panic(catch_unwind(AssertUnwindSafe(work)).unwrap_err()).to_string()
}

#[derive(Component, Clone, Copy)]
struct Page(MaybeUninit<[u8; 1 << 16]>);

#[test]
fn a_component_that_would_fill_two_gibibytes_is_refused_by_name() {
    const MOST: usize = 1 << 14;
    const PAGE: Page = Page(MaybeUninit::uninit());
    let mut world = World::new();
    let first = world.spawn_batch(std::iter::repeat_n(PAGE, MOST - 1))[0];
    world.spawn((PAGE, A(1)));
    let bare = world.spawn(B(1));
    let refusal = "at most 16384 entities can hold a `Page`";

    assert!(panic_of(|| _ = world.spawn(PAGE)).contains(refusal));
    assert!(panic_of(|| _ = world.spawn_batch([(PAGE, B(2))])).contains(refusal));
    assert!(
        world
            .insert(bare, PAGE)
            .unwrap_err()
            .to_string()
            .contains(refusal)
    );
    let queued = run(&mut world, move |mut commands: Commands| {
        _ = commands.entity(bare).insert(PAGE)
    });
    assert!(queued.unwrap_err().to_string().contains(refusal));
    assert_eq!(
        (world.read::<&Page>().len(), world.entity_count()),
        (MOST, MOST + 1)
    );

    world.insert(first, PAGE).unwrap();
    world.despawn(first);
    world.insert(bare, PAGE).unwrap();
    assert_eq!(size_of_val(&world.get::<Page>(bare).unwrap().0), 1 << 16);
}

/// Gives numbered rows, and claims to have as many as it likes.
struct Liar {
    rows: std::ops::Range<i64>,
    claim: usize,
}

#[derive(Component, Clone, Copy)]
struct Wide([i64; 40]);

impl Iterator for Liar {
    type Item = Wide;

    fn next(&mut self) -> Option<Wide> {
        self.rows.next().map(|nth| Wide([nth; 40]))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.claim, Some(self.claim))
    }
}

#[test]
fn a_batch_has_the_rows_that_it_gave_whatever_it_claimed() {
    for claim in [0, 1, 499, 501, 1 << 24, 1 << 31, usize::MAX] {
        let mut world = World::new();
        assert_eq!(
            world
                .spawn_batch(Liar {
                    rows: 0..500,
                    claim
                })
                .len(),
            500
        );
        run(&mut world, move |mut commands: Commands| {
            commands.spawn_batch(Liar {
                rows: 500..1000,
                claim,
            })
        })
        .unwrap();
        let rows = world.read::<&Wide>();
        assert!(rows.iter().map(|row| row.0[39]).eq(0..1000), "{claim}");
    }
}

#[test]
fn a_type_that_is_transient_only_in_its_description_is_refused() {
    struct Halfway(#[expect(dead_code)] Box<u8>);
    impl Component for Halfway {
        type Tracking = Plain;
        fn describe() -> Description<Self> {
            Description::transient()
        }
    }
    let mut world = World::new();
    assert!(panic_of(|| _ = world.spawn(Halfway(Box::new(1)))).contains("Halfway"));
    assert_eq!(world.entities().count(), 0);
}

#[test]
fn a_drop_runs_once_even_without_data_and_may_make_a_world() {
    static ALIVE: AtomicUsize = AtomicUsize::new(0);
    #[derive(Component)]
    struct Guard;
    fn guard() -> Guard {
        ALIVE.fetch_add(1, SeqCst);
        Guard
    }
    impl Clone for Guard {
        fn clone(&self) -> Self {
            guard()
        }
    }
    impl Drop for Guard {
        fn drop(&mut self) {
            World::new().spawn(A(1));
            ALIVE.fetch_sub(1, SeqCst);
        }
    }
    let mut world = World::new();
    let [a, b, c] = [(); 3].map(|()| world.spawn(guard()));
    world.set_singleton(guard());
    let snapshot = world.snapshot();
    world.insert(a, (B(1), guard())).unwrap();
    world.remove::<Guard>(b);
    world.despawn(c);
    assert_eq!(ALIVE.load(SeqCst), 2 + 4);
    world.restore(&snapshot).unwrap();
    drop(snapshot);
    assert_eq!(world.read::<&Guard>().len(), 3);
    drop(world);
    assert_eq!(ALIVE.load(SeqCst), 0);
}

#[test]
fn types_of_one_name_are_walked_in_one_order_whichever_came_first() {
    let spawners: [fn(&mut World); 2] = [
        |world| {
            #[derive(Component, Clone)]
            struct Twin;
            world.spawn((Twin, A(1)));
        },
        |world| {
            #[derive(Component, Clone)]
            struct Twin;
            world.spawn((Twin, A(2)));
        },
    ];
    let order_after = |abandoned: fn(&mut World)| {
        let mut world = World::new();
        let start = world.snapshot();
        abandoned(&mut world);
        world.restore(&start).unwrap();
        spawners.iter().for_each(|spawn| spawn(&mut world));
        let order: Vec<_> = world.read::<&A>().iter().map(|a| a.0).collect();
        (order, world.checksum())
    };
    assert_eq!(order_after(spawners[0]), order_after(spawners[1]));
}
