//! The world: its life cycle, and reading and writing single components.

use std::any::TypeId;
use std::cell::{Cell, UnsafeCell};
use std::ffi::c_void;
use std::marker::PhantomPinned;
use std::mem::MaybeUninit;
use std::ptr;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use flecs_ecs_sys as sys;

use crate::bundle::Layout;
use crate::cells::typed;
use crate::change::Tracking;
use crate::commands::Queue;
use crate::entities::Entities;
use crate::foreign::Bridge;
use crate::links::Links;
use crate::local::Locals;
use crate::logs::Logs;
use crate::pipeline::Graph;
use crate::propagate::Memo;
use crate::query::QueryCaches;
use crate::reader::Readers;
use crate::registry::{ComponentType, Registry, TypeMap};
use crate::snapshot::Bases;
use crate::table::{Tables, on_table_event};
use crate::{Component, Entity, Error, Mut, Threads};

/// flecs sets process-wide state when a world is created or destroyed.
static FLECS_GLOBALS: Mutex<()> = Mutex::new(());
static NEXT_WORLD_ID: AtomicU64 = AtomicU64::new(0);

/// Declares `World`, and a sized twin with the same layout from which it is made.
macro_rules! world {
    ($($(#[$doc:meta])* $field:ident: $type:ty,)*) => {
        /// Entities, their components, and singletons.
        ///
        /// flecs holds the world's address, so the type is unsized: it lives in a `Box`, and a
        /// system that gets `&mut World` cannot swap it for another in mid-frame.
        #[repr(C)]
        pub struct World {
            $($(#[$doc])* pub(crate) $field: $type,)*
            unsized_tail: [()],
        }

        #[repr(C)]
        struct SizedWorld {
            $($field: $type,)*
        }
    };
}

world! {
    raw: *mut sys::ecs_world_t,
    id: u64,
    /// Whether the raw pointer has been handed out, so that code we cannot see may change things.
    foreign: bool,
    bridge: Bridge,
    /// The component that holds each row's `Entity`.
    handle_id: u64,
    entities: Entities,
    registry: Registry,
    tables: Tables,
    links: Vec<Links>,
    memo: Memo,
    /// How many entity indices the change logs cover.
    log_capacity: usize,
    logs: Logs,
    readers: Readers,
    bases: Bases,
    /// Counts spawns, despawns, and added and removed components.
    structure_revision: u64,
    bundles: TypeMap<Rc<Layout>>,
    queries: QueryCaches,
    commands: UnsafeCell<Queue>,
    locals: Locals,
    /// The name under which saves hold the state of parameters that are set up now.
    system_being_added: String,
    graph: Graph,
    threads: Threads,
    /// The first panic of a `Serialize` in a checksum that has not been reported.
    checksum_fault: Cell<Option<Error>>,
    /// Callbacks from flecs reach the world while a `&mut` to it is live further up the stack.
    /// This tells the compiler not to assume otherwise.
    _aliased: PhantomPinned,
}

fn widen(address: *mut c_void) -> *mut World {
    ptr::slice_from_raw_parts_mut(address.cast::<()>(), 0) as *mut World
}

impl World {
    /// An empty world.
    pub fn new() -> Box<Self> {
        let raw = {
            let _globals = FLECS_GLOBALS.lock().unwrap_or_else(PoisonError::into_inner);
            // SAFETY: no other world is being created or destroyed.
            unsafe { sys::ecs_init() }
        };
        let address = Box::into_raw(Box::new(SizedWorld {
            raw,
            id: NEXT_WORLD_ID.fetch_add(1, Ordering::Relaxed),
            foreign: false,
            bridge: Bridge::default(),
            handle_id: 0,
            entities: Entities::default(),
            registry: Registry::default(),
            tables: Tables::default(),
            links: Vec::new(),
            memo: Memo::default(),
            log_capacity: 0,
            logs: Logs::default(),
            readers: Readers::default(),
            bases: Bases::default(),
            structure_revision: 0,
            bundles: TypeMap::default(),
            queries: QueryCaches::default(),
            commands: UnsafeCell::default(),
            locals: Locals::default(),
            system_being_added: String::new(),
            graph: Graph::default(),
            threads: Threads::shared(),
            checksum_fault: Cell::default(),
            _aliased: PhantomPinned,
        }));
        // SAFETY: `World` is `SizedWorld` followed by nothing, so size and alignment agree.
        let mut world = unsafe { Box::from_raw(widen(address.cast())) };
        world.set_own_ids_aside();
        world.handle_id = world.create_component(
            size_of::<Entity>(),
            align_of::<Entity>(),
            Default::default(),
        );
        // SAFETY: the world is alive and its address is fixed from here on.
        unsafe {
            sys::ecs_set_binding_ctx(raw, address.cast(), None);
            let own_only = sys::ecs_make_pair(sys::EcsOnInstantiate, sys::EcsDontInherit);
            sys::ecs_add_id(raw, world.handle_id, own_only);
            world.observe(
                world.handle_id,
                &[sys::EcsOnTableCreate, sys::EcsOnTableDelete],
                on_table_event,
            );
        }
        world.set_up_graph();
        world
    }

    /// Has flecs call `callback` for `events` on anything that holds `id`, disabled or not.
    pub(crate) fn observe(
        &mut self,
        id: u64,
        events: &[u64],
        callback: unsafe extern "C-unwind" fn(*mut sys::ecs_iter_t),
    ) {
        let mut zeroed = MaybeUninit::<sys::ecs_observer_desc_t>::zeroed();
        // SAFETY: zero is its default. It stays in place because flecs compares its padding too.
        let desc = unsafe { zeroed.assume_init_mut() };
        desc.entity = self.create_own();
        desc.callback = Some(callback);
        desc.events[..events.len()].copy_from_slice(events);
        desc.query.terms[0].id = id;
        desc.query.terms[0].src.id = sys::EcsSelf as u64;
        desc.query.flags =
            sys::EcsQueryMatchDisabled | sys::EcsQueryMatchPrefab | sys::EcsQueryMatchEmptyTables;
        // SAFETY: the world is alive and the description is complete.
        unsafe { sys::ecs_observer_init(self.raw, desc) };
    }

    /// The world that owns a flecs world or stage, unless Safi did not create it.
    ///
    /// # Safety
    /// `raw` must be a living `ecs_world_t*` whose binding context only Safi has set, and no other
    /// borrow of that world may be used while the result is.
    pub unsafe fn from_raw<'a>(raw: *const c_void) -> Option<&'a mut Self> {
        // SAFETY: the binding context is null or the address of the boxed world.
        unsafe { widen(sys::ecs_get_binding_ctx(sys::ecs_get_world(raw))).as_mut() }
    }

    /// Whether the entity exists.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.entities.locate(entity).is_some()
    }

    /// How many entities exist.
    pub fn entity_count(&self) -> usize {
        self.tables.iter().map(|table| table.len()).sum()
    }

    /// Every entity, by rising [`Entity::index`].
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        (0..self.entities.capacity() as u32).filter_map(|index| self.entities.at(index))
    }

    /// Where the entity's value of a type is, and that type.
    #[inline]
    pub(crate) fn find(
        &self,
        entity: Entity,
        type_id: TypeId,
    ) -> Option<(*mut u8, &ComponentType)> {
        let location = self.entities.locate(entity)?;
        let table = self.tables.of(location.table);
        let member = table.member(type_id)?;
        let component = &self.registry.types[member.component];
        Some((
            table
                .column(member.column)
                .wrapping_add(location.row * component.size),
            component,
        ))
    }

    /// Whether the entity exists and holds a `T`.
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.find(entity, TypeId::of::<T>()).is_some()
    }

    /// The entity's `T`.
    #[inline]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        let (value, _) = self.find(entity, TypeId::of::<T>())?;
        // SAFETY: it is a `T`, and nothing writes while the world is borrowed.
        Some(unsafe { &*typed(value) })
    }

    /// The entity's `T`, to change.
    #[inline]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<Mut<'_, T>> {
        let (value, component) = self.find(entity, TypeId::of::<T>())?;
        component.touch();
        if !T::Tracking::LOGGED {
            self.mark(&component.writes, entity.index());
        }
        // SAFETY: it is this entity's `T`, and the world is borrowed exclusively.
        Some(unsafe { T::Tracking::wrap(&mut *typed(value), &entity, component.log.as_deref()) })
    }

    /// A number that differs whenever some entity's `T` may differ, or entities or components have
    /// come or gone. It is for caches, and is not part of the simulation.
    pub fn revision<T: Component>(&self) -> u64 {
        self.structure_revision + self.registry.of::<T>().map_or(0, ComponentType::revision)
    }

    /// A number that differs whenever entities or components have come or gone, or a parent changed.
    /// Like [`revision`](Self::revision) it is for caches, and is not rewound.
    pub fn structure_revision(&self) -> u64 {
        self.structure_revision
    }

    /// The name of the system whose parameters are being set up, which no other system has. A
    /// parameter that keeps state saves it under this name.
    pub fn system_being_added(&self) -> &str {
        &self.system_being_added
    }

    /// Names the system that is about to be set up. The scheduler does this.
    pub fn set_system_being_added(&mut self, name: &str) {
        name.clone_into(&mut self.system_being_added);
    }

    /// The threads on which this world's parallel work runs.
    pub fn threads(&self) -> &Threads {
        &self.threads
    }

    /// Chooses the threads. Results do not depend on them.
    pub fn set_threads(&mut self, threads: Threads) {
        self.threads = threads;
    }
}

impl Drop for World {
    fn drop(&mut self) {
        // SAFETY: the world is never used again. Without its context, callbacks that flecs makes on
        // the way out do nothing. Users' values go before the lock is taken, as one may hold a world.
        unsafe {
            sys::ecs_set_binding_ctx(self.raw, ptr::null_mut(), None);
            self.drop_all_values();
            let _globals = FLECS_GLOBALS.lock().unwrap_or_else(PoisonError::into_inner);
            sys::ecs_fini(self.raw);
        }
    }
}
