//! Programs that would be unsound, and so must not compile. Each differs from this one, which does,
//! only by its mistake:
//!
//! ```
//! # use safi_ecs::*;
//! # #[derive(Component, Clone)] struct A(u32);
//! let mut world = World::new();
//! let entity = world.spawn(A(1));
//! let value = world.get::<A>(entity).unwrap();
//! assert_eq!(value.0, 1);
//! world.despawn(entity);
//! fn system(mut query: Query<&mut A>) {
//!     query.iter_mut().for_each(|a| a.0 += 1);
//! }
//! system.into_system(&mut world).unwrap().run(&mut world).unwrap();
//! ```

macro_rules! must_not_compile {
    ($($name:ident $code:literal $program:literal)*) => {$(
        #[doc = concat!("```compile_fail,", $code)]
        #[doc = "use safi_ecs::*;"]
        #[doc = "#[derive(Component, Clone)] struct A(u32);"]
        #[doc = "let mut world = World::new();"]
        #[doc = "let entity = world.spawn(A(1));"]
        #[doc = $program]
        #[doc = "```"]
        struct $name;
    )*};
}

must_not_compile! {
    ReadAfterDespawn "E0502" "let a = world.get::<A>(entity).unwrap(); world.despawn(entity); a.0;"
    ReadAfterReplace "E0502" "let a = world.get::<A>(entity).unwrap(); world.insert(entity, A(2)); a.0;"
    ReadAfterDrop "E0505" "let a = world.get::<A>(entity).unwrap(); drop(world); a.0;"
    TwoMutableBorrows "E0499" "let a = world.get_mut::<A>(entity); let b = world.get_mut::<A>(entity); (a, b);"
    SpawnWhileIterating "E0499" "for a in world.query::<&A>() { world.spawn(a.clone()); }"
    WriteThroughSharedWorld "E0277" "world.read::<&mut A>();"
    TwoItemsFromOneQuery "E0499"
        "let mut q = world.query::<&mut A>(); let a = q.get_mut(entity); let b = q.get_mut(entity); (a, b);"
    ReadWhileWritingOneQuery "E0502" "let mut q = world.query::<&mut A>(); for a in &mut q { q.get(entity); }"
    SwapWorlds "E0277" "std::mem::swap(&mut *world, &mut *World::new());"
    SendWorld "E0277" "std::thread::spawn(move || drop(world));"
    KeepSingletonBorrow "E0277" "fn keep(_: &'static A) {} IntoSystem::<(), _>::into_system(keep, &mut world);"
    KeepQuery "E0277" "fn keep(_: Query<'static, &A>) {} IntoSystem::<(), _>::into_system(keep, &mut world);"
    HiddenState "E0525" "let mut runs = 0; IntoSystem::<(), _>::into_system(move || runs += 1, &mut world);"
    StateWithoutClone "E0277" "#[derive(Component)] struct Opaque;"
    TransientOnEntity "E0080" "#[derive(Component)] #[component(transient)] struct T; world.spawn(T);"
    OverAligned "E0080" "#[derive(Component, Clone)] #[repr(align(32))] struct Wide(u8); world.spawn(Wide(0));"
}
