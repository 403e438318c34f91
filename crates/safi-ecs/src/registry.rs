//! The component types that a world knows, with their types erased.

mod described;
mod hooks;
mod names;

use std::any::{Any, TypeId};
use std::cell::Cell;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher as StdHasher};
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use flecs_ecs_sys as sys;

use self::hooks::{default_values, drop_values, hooks_of};
pub(crate) use self::names::lasting_path;
use crate::change::ChangeLog;
use crate::erased::{Ops, erase};
use crate::limits::{MAX_ALIGNMENT, MAX_SIZE, MAX_TYPES, most_holders};
use crate::meta::Described;
use crate::raw_table::RawTable;
use crate::write_log::WriteLog;
use crate::{Component, Error, World};

/// A `TypeId` is a hash already.
#[derive(Default)]
pub(crate) struct IdentityHasher(u64);

impl StdHasher for IdentityHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes
            .iter()
            .fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }
    #[inline]
    fn write_u64(&mut self, value: u64) {
        self.0 = value;
    }
    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

pub(crate) type TypeMap<V> = HashMap<TypeId, V, BuildHasherDefault<IdentityHasher>>;

/// Where a singleton was put. Foreign code can move its values, but seldom its entity.
#[derive(Clone, Copy)]
pub(crate) struct Home {
    pub(crate) record: *const sys::ecs_record_t,
    pub(crate) table: RawTable,
    pub(crate) column: i32,
}

/// A component type registered with a world.
pub struct ComponentType {
    pub(crate) index: usize,
    pub(crate) flecs_id: u64,
    pub(crate) type_id: TypeId,
    /// In flecs, where a type without data still takes room if it must be dropped.
    pub(crate) size: usize,
    pub(crate) most_holders: usize,
    name: String,
    /// Its name in checksums, which must not change when it gives way.
    pub(crate) lasting_name: String,
    /// Orders components the same way whatever the order of registration.
    pub(crate) sort_key: (String, String, TypeId),
    path_is_pinned: bool,
    internal: bool,
    serializable: bool,
    pub(crate) former_names: &'static [&'static str],
    unsaved: bool,
    pub(crate) transient: bool,
    pub(crate) derived: bool,
    pub(crate) interior_mutable: bool,
    pub(crate) ops: &'static Ops,
    /// Set for a foreign component. To the rest of this crate it is a transient type with no values.
    pub(crate) described: Option<Arc<Described>>,
    /// The entities whose value has been written, added or removed.
    pub(crate) writes: WriteLog,
    /// Those that have gained or lost it.
    pub(crate) presence: WriteLog,
    /// The stamp of the singleton's last write.
    singleton_written: Cell<u64>,
    /// A `tracked` type's flags.
    pub(crate) log: Option<Box<ChangeLog>>,
    /// A component that comes and goes with this one.
    pub(crate) companion: Option<usize>,
    /// The singleton's value, or null. Trusted only while no foreign code can move it.
    pub(crate) singleton: *mut u8,
    pub(crate) home: Option<Home>,
    /// Recreates the singleton when a snapshot from before its time is restored.
    pub(crate) reset_singleton: Option<fn(&mut World)>,
    touched: AtomicBool,
    revision: AtomicU64,
}

impl ComponentType {
    /// The names are the short one, that in files and that in checksums.
    fn new(
        ops: &'static Ops,
        index: usize,
        flecs_id: u64,
        path: String,
        names: [String; 3],
    ) -> Self {
        let (description, size) = (&ops.abilities, ops.stored_size());
        let [short, name, lasting_name] = names;
        Self {
            index,
            flecs_id,
            type_id: ops.type_id,
            size,
            most_holders: most_holders(size),
            name,
            lasting_name,
            sort_key: (short, path, ops.type_id),
            path_is_pinned: description.path.is_some(),
            internal: description.internal,
            serializable: description.codec.is_some(),
            former_names: description.former_names,
            unsaved: description.unsaved,
            transient: ops.is_transient(),
            derived: ops.is_derived(),
            interior_mutable: description.interior_mutable,
            ops,
            described: None,
            writes: WriteLog::default(),
            presence: WriteLog::default(),
            singleton_written: Cell::new(0),
            log: None,
            companion: None,
            singleton: ptr::null_mut(),
            home: None,
            reset_singleton: None,
            touched: AtomicBool::new(false),
            revision: AtomicU64::new(0),
        }
    }

    /// Its name in files. If two types share a name, the later one goes by its full path; Safi's
    /// internal types always give way.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The path that `#[component(path = "…")]` gave it, with its generic arguments.
    pub fn pinned_path(&self) -> Option<&str> {
        self.path_is_pinned.then_some(&self.sort_key.1)
    }

    /// Whether it is kept out of scenes and the Inspector.
    pub fn is_internal(&self) -> bool {
        self.internal
    }

    /// Whether it can be read and written as JSON, and counts in checksums.
    pub fn is_serializable(&self) -> bool {
        self.serializable
    }

    /// Whether saves hold it.
    pub fn is_saved(&self) -> bool {
        self.described.is_some() || self.is_in_columns()
    }

    /// Whether saves hold it as they do a Rust type.
    pub(crate) fn is_in_columns(&self) -> bool {
        !self.transient && (!self.unsaved || self.is_internal() && crate::loading::is_reloading())
    }

    /// Its default value as JSON, if it has one.
    pub fn default_json(&self) -> Option<String> {
        match &self.described {
            Some(described) => described.write_json(&described.default).ok(),
            None => self.ops.default_json(),
        }
    }

    /// Notes that a value may have been written.
    #[inline]
    pub(crate) fn touch(&self) {
        if !self.touched.load(Relaxed) {
            self.touched.store(true, Relaxed);
        }
    }

    #[inline(always)]
    pub(crate) fn note_singleton_write(&self, now: u64) {
        self.singleton_written.set(now);
    }

    /// Whether the singleton may have been written, set or removed after that stamp.
    pub(crate) fn singleton_is_newer(&self, since: u64) -> bool {
        self.interior_mutable || since == 0 || self.singleton_written.get() > since
    }

    pub(crate) fn revision(&self) -> u64 {
        if self.touched.load(Relaxed) {
            self.touched.store(false, Relaxed);
            self.revision.fetch_add(1, Relaxed);
        }
        self.revision.load(Relaxed)
    }
}

#[derive(Default)]
pub(crate) struct Registry {
    pub(crate) types: Vec<ComponentType>,
    by_type: TypeMap<usize>,
    by_name: HashMap<String, usize>,
    by_flecs_id: HashMap<u64, usize>,
    /// The types that have a change log.
    pub(crate) logged: Vec<usize>,
    /// The foreign types, by their flecs ids.
    foreign: HashMap<u64, usize>,
    /// The values that flecs's constructor hooks copy.
    defaults: Vec<Box<dyn Any>>,
}

impl Registry {
    #[inline]
    pub(crate) fn of<T: 'static>(&self) -> Option<&ComponentType> {
        self.by_type
            .get(&TypeId::of::<T>())
            .map(|&index| &self.types[index])
    }

    pub(crate) fn named(&self, name: &str) -> Result<&ComponentType, Error> {
        let index = self
            .by_name
            .get(name)
            .ok_or_else(|| Error::UnknownComponent(name.to_owned()))?;
        Ok(&self.types[*index])
    }

    pub(crate) fn with_flecs_id(&self, id: u64) -> Option<&ComponentType> {
        self.by_flecs_id.get(&id).map(|&index| &self.types[index])
    }

    /// Whether it is the entry of a foreign component, even of one that has gone.
    pub(crate) fn is_foreign(&self, known: &ComponentType) -> bool {
        self.foreign.contains_key(&known.flecs_id)
    }

    pub(crate) fn logs(&self) -> impl Iterator<Item = &ChangeLog> {
        self.logged
            .iter()
            .filter_map(|&index| self.types[index].log.as_deref())
    }
}

impl World {
    /// Makes a component known by name, so that scenes can load it and the editor can add it.
    /// Using it in a system or on an entity does the same.
    pub fn register<T: Component>(&mut self) -> &ComponentType {
        let index = self.index_of::<T>();
        &self.registry.types[index]
    }

    #[inline]
    pub(crate) fn index_of<T: Component>(&mut self) -> usize {
        const {
            assert!(
                align_of::<T>() <= MAX_ALIGNMENT,
                "flecs aligns components to 16 bytes at most: box this one"
            );
            assert!(
                size_of::<T>() <= MAX_SIZE,
                "a component may take 1 MiB at most: box this one"
            );
        }
        match self.registry.of::<T>() {
            Some(known) => known.index,
            None => T::__add_to(self),
        }
    }

    /// For a type that the program may never use as a component, and so must compile as it is.
    pub(crate) fn index_if_it_fits<T: Component>(&mut self) -> Option<usize> {
        let fits = align_of::<T>() <= MAX_ALIGNMENT && size_of::<T>() <= MAX_SIZE;
        fits.then(|| T::__add_to(self))
    }

    pub(crate) fn index_or_new<T: Component>(&mut self) -> usize {
        self.index_by(erase::<T>())
    }

    pub(crate) fn index_by(&mut self, ops: &'static Ops) -> usize {
        match self.registry.by_type.get(&ops.type_id) {
            Some(&index) => index,
            None => self.add_type(ops),
        }
    }

    #[cold]
    fn add_type(&mut self, ops: &'static Ops) -> usize {
        assert!(
            self.registry.types.len() < MAX_TYPES,
            "a world knows {MAX_TYPES} component types at most"
        );
        let flecs_id = self.create_component(ops.stored_size(), ops.cells.align, hooks_of(ops));

        let (registry, description) = (&mut self.registry, &ops.abilities);
        let index = registry.types.len();
        let path = names::lasting_path((ops.value_type.name)(), description.path);
        let names = registry.claim_names(&path, description.name, description.internal);
        let log = (ops.is_logged).then(|| Box::new(ChangeLog::new(ops.value_type.size)));
        registry.logged.extend(log.is_some().then_some(index));
        registry.by_type.insert(ops.type_id, index);
        registry.by_flecs_id.insert(flecs_id, index);
        registry.types.push(ComponentType {
            log,
            ..ComponentType::new(ops, index, flecs_id, path, names)
        });
        let known = &mut registry.types[index];
        known.writes.grow(self.logs.entities);
        known.presence.grow(self.logs.entities);
        if self.logs.all_on.get() && !known.interior_mutable {
            // No entity has had it, so its log is complete from the beginning.
            known.writes.turn_on(1);
        }
        self.log_capacity = 0;
        self.grow_logs();
        self.observe_tables_of(index);
        index
    }

    pub(crate) fn create_component(
        &mut self,
        size: usize,
        align: usize,
        hooks: sys::ecs_type_hooks_t,
    ) -> u64 {
        let type_ = sys::ecs_type_info_t {
            size: size as i32,
            alignment: align as i32,
            hooks,
            component: 0,
            name: ptr::null(),
        };
        // SAFETY: the world is alive and the description is complete.
        unsafe {
            // Foreign code keeps its components' ids in globals, for every world that it makes.
            // It gets the same ones each time only if Safi leaves the low ids to it.
            let entity = match self.foreign {
                true => self.create_own(),
                false => sys::ecs_new_low_id(self.raw),
            };
            sys::ecs_add_id(self.raw, entity, self.bridge.outside_id);
            if size > 0 {
                sys::ecs_component_init(
                    self.raw,
                    &sys::ecs_component_desc_t {
                        _canary: 0,
                        entity,
                        type_,
                    },
                );
            }
            entity
        }
    }

    /// Has flecs fill in `T::default()` when `T` is added without a value, as C code can do.
    /// Returns `false`, and does nothing, once an entity or the world has held a `T`.
    #[doc(hidden)]
    pub fn construct_by_default<T: Component + Copy + Default>(&mut self) -> bool {
        let id = self.register::<T>().flecs_id;
        if size_of::<T>() == 0 || self.is_in_a_table(id) {
            return false;
        }
        // The hook copies a value made here, so that no user code runs inside flecs.
        let mut value = Box::new(T::default());
        let hooks = sys::ecs_type_hooks_t {
            ctor: Some(default_values::<T>),
            lifecycle_ctx: ptr::from_mut(&mut *value).cast(),
            ..Default::default()
        };
        self.registry.defaults.push(value);
        // SAFETY: the component exists, has data and is in no table yet, as flecs requires.
        unsafe { sys::ecs_set_hooks_id(self.raw, id, &hooks) };
        true
    }

    /// Drops every Rust value in place.
    ///
    /// # Safety
    /// Nothing may use the values again, or run their hooks.
    pub(crate) unsafe fn drop_all_values(&mut self) {
        let types = self.registry.types.iter();
        for known in types.filter(|known| known.ops.value_type.drop.is_some()) {
            // SAFETY: the world is alive, and each table's values of this type are its one field.
            unsafe {
                let mut tables = sys::ecs_each_id(self.raw, known.flecs_id);
                while sys::ecs_each_next(&mut tables) {
                    drop_values(known.ops, &mut tables);
                }
            }
        }
    }

    fn is_in_a_table(&self, id: u64) -> bool {
        // SAFETY: the world is alive.
        unsafe { sys::ecs_id_in_use(self.raw, id) }
    }

    /// Makes every entity with a `T` also hold a `Companion`, at first its default, as a `Transform`
    /// brings a `GlobalTransform`. Removing the `T` removes both.
    ///
    /// Returns `false`, and does nothing, once either type has been used or paired with another.
    pub fn add_companion<T: Component + Copy, Companion: Component + Copy + Default>(
        &mut self,
    ) -> bool {
        let (main, companion) = (self.index_of::<T>(), self.index_of::<Companion>());
        let types = &self.registry.types;
        let (main_id, companion_id) = (types[main].flecs_id, types[companion].flecs_id);
        let linked = |t: &ComponentType| {
            t.companion
                .is_some_and(|c| [t.index, c].iter().any(|i| [main, companion].contains(i)))
        };
        if main == companion
            || types[companion].transient
            || types.iter().any(linked)
            || self.is_in_a_table(main_id)
            || !self.construct_by_default::<Companion>()
        {
            return false;
        }
        // SAFETY: both components exist and neither is in use, as flecs requires of this trait.
        unsafe {
            sys::ecs_add_id(
                self.raw,
                main_id,
                sys::ecs_make_pair(sys::EcsWith, companion_id),
            )
        };
        self.registry.types[main].companion = Some(companion);
        true
    }
}
