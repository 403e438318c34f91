//! The component types that a world knows, with their types erased.

mod names;

use std::any::{Any, TypeId, type_name};
use std::collections::HashMap;
use std::ffi::c_void;
use std::hash::{BuildHasherDefault, Hasher as StdHasher};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::{mem, ptr, slice};

use flecs_ecs_sys as sys;

use crate::change::{ChangeLog, Tracking};
use crate::checksum::Hasher;
use crate::describe::{Capture, Description};
use crate::inspect::{Field, Inspected};
use crate::reflect::CheckedJson;
use crate::singleton::Home;
use crate::snapshot::{Blank, Column};
use crate::{Component, Error, Owner, World};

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

/// A component type registered with a world.
pub struct ComponentType {
    pub(crate) index: usize,
    pub(crate) flecs_id: u64,
    pub(crate) type_id: TypeId,
    pub(crate) size: usize,
    name: String,
    /// Its name in checksums, which must not change when it gives way.
    pub(crate) lasting_name: String,
    /// Orders components the same way whatever the order of registration.
    pub(crate) sort_key: (String, String),
    path_is_pinned: bool,
    internal: bool,
    serializable: bool,
    pub(crate) transient: bool,
    pub(crate) ops: &'static dyn Erased,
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

    /// Its default value as JSON, if it has one.
    pub fn default_json(&self) -> Option<String> {
        self.ops.default_json()
    }

    /// Reads `json` as this type. Gives the type of each part, and the value written out again with
    /// whatever was missing or [`FRESH`](crate::FRESH) made up.
    #[doc(hidden)]
    pub fn inspect(&self, json: &serde_json::Value) -> Result<(Field, String), Error> {
        let component = || self.name.clone();
        self.ops
            .inspect(json)
            .ok_or_else(|| Error::NotSerializable(component()))?
            .map_err(|cause| Error::BadValue {
                component: component(),
                cause: serde::de::Error::custom(cause),
            })
    }

    /// Notes that a value may have been written.
    #[inline]
    pub(crate) fn touch(&self) {
        if !self.touched.load(Relaxed) {
            self.touched.store(true, Relaxed);
        }
    }

    pub(crate) fn revision(&self) -> u64 {
        if self.touched.load(Relaxed) {
            self.touched.store(false, Relaxed);
            self.revision.fetch_add(1, Relaxed);
        }
        self.revision.load(Relaxed)
    }
}

/// What can be done to a component without knowing its type.
///
/// The pointers must point to `count` initialised values of that type, or one without a count.
pub(crate) trait Erased: Sync {
    /// `None` for a transient component.
    unsafe fn capture(&self, values: *const u8, count: usize) -> Option<Box<dyn Column>>;
    unsafe fn hash(&self, values: *const u8, count: usize, hasher: &mut Hasher);
    unsafe fn to_json(&self, value: *const u8) -> Option<serde_json::Result<String>>;
    fn set_json(
        &self,
        world: &mut World,
        owner: Owner,
        json: &str,
    ) -> Option<serde_json::Result<()>>;
    fn default_json(&self) -> Option<String>;
    fn inspect(&self, json: &serde_json::Value) -> Option<Inspected>;
    fn check_json(&self, json: &str) -> Option<serde_json::Result<CheckedJson>>;
}

/// Stands for `T`. Having no data, it can be borrowed for ever.
struct Ops<T>(std::marker::PhantomData<T>);

/// flecs has no column for a type without data, and gives null for an empty one.
#[inline]
pub(crate) fn typed<T>(values: *const u8) -> *mut T {
    if size_of::<T>() == 0 || values.is_null() {
        ptr::dangling_mut()
    } else {
        values.cast_mut().cast()
    }
}

impl<T: Component> Erased for Ops<T> {
    unsafe fn capture(&self, values: *const u8, count: usize) -> Option<Box<dyn Column>> {
        // SAFETY: the caller passes `count` values of `T`.
        let values = unsafe { slice::from_raw_parts(typed::<T>(values), count) };
        match T::describe().capture {
            Capture::Cloned(clone) => Some(Box::new((clone(values), clone))),
            Capture::Derived(fill) => Some(Box::new(Blank { count, fill })),
            Capture::Never => None,
        }
    }

    unsafe fn hash(&self, values: *const u8, count: usize, hasher: &mut Hasher) {
        if let Description {
            codec: Some(codec),
            capture: Capture::Cloned(_),
            ..
        } = T::describe()
        {
            // SAFETY: the caller passes `count` values of `T`.
            (codec.hash)(
                unsafe { slice::from_raw_parts(typed::<T>(values), count) },
                hasher,
            );
        }
    }

    unsafe fn to_json(&self, value: *const u8) -> Option<serde_json::Result<String>> {
        // SAFETY: the caller passes a value of `T`.
        Some((T::describe().codec?.to_json)(unsafe {
            &*typed::<T>(value)
        }))
    }

    fn set_json(
        &self,
        world: &mut World,
        owner: Owner,
        json: &str,
    ) -> Option<serde_json::Result<()>> {
        Some(
            (T::describe().codec?.from_json)(json).map(|value| match owner {
                Owner::Entity(entity) => world.put(entity, value),
                Owner::World => world.set_singleton(value),
            }),
        )
    }

    fn inspect(&self, json: &serde_json::Value) -> Option<Inspected> {
        Some((T::describe().codec?.inspect)(json))
    }

    fn check_json(&self, json: &str) -> Option<serde_json::Result<CheckedJson>> {
        let Description { codec, check, .. } = T::describe();
        let codec = codec?;
        Some((codec.from_json)(json).and_then(|value| {
            Ok(CheckedJson {
                json: (codec.to_json)(&value)?,
                problem: check.and_then(|check| check(&value).err()),
            })
        }))
    }

    fn default_json(&self) -> Option<String> {
        let description = T::describe();
        (description.codec?.to_json)(&description.default?()).ok()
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
        match self.registry.of::<T>() {
            Some(known) => known.index,
            None => self.add_type::<T>(),
        }
    }

    #[cold]
    fn add_type<T: Component>(&mut self) -> usize {
        const {
            assert!(
                align_of::<T>() <= 16,
                "flecs aligns components to 16 bytes at most: box this one"
            );
            assert!(
                size_of::<T>() <= 1 << 20,
                "a component may take 1 MiB at most: box this one"
            );
        }
        let description = T::describe();
        let mut hooks = sys::ecs_type_hooks_t::default();
        if mem::needs_drop::<T>() && size_of::<T>() > 0 {
            // With no destructor or move hook flecs moves values bit by bit, as Rust does.
            hooks.on_remove = Some(drop_values::<T>);
            hooks.copy = Some(clone_values::<T>);
        }
        let flecs_id = self.create_component(size_of::<T>(), align_of::<T>(), hooks);

        let registry = &mut self.registry;
        let index = registry.types.len();
        let path = names::lasting_path(type_name::<T>(), description.path);
        let [short, name, lasting_name] =
            registry.claim_names(&path, description.name, description.internal);
        let log = T::Tracking::LOGGED.then(|| Box::new(ChangeLog::new::<T>()));
        registry.logged.extend(log.is_some().then_some(index));
        registry.by_type.insert(TypeId::of::<T>(), index);
        registry.by_flecs_id.insert(flecs_id, index);
        registry.types.push(ComponentType {
            index,
            flecs_id,
            type_id: TypeId::of::<T>(),
            size: size_of::<T>(),
            name,
            lasting_name,
            sort_key: (short, path),
            path_is_pinned: description.path.is_some(),
            internal: description.internal,
            serializable: description.codec.is_some(),
            transient: matches!(description.capture, Capture::Never),
            ops: &const { Ops::<T>(std::marker::PhantomData) },
            log,
            companion: None,
            singleton: ptr::null_mut(),
            home: None,
            reset_singleton: None,
            touched: AtomicBool::new(false),
            revision: AtomicU64::new(0),
        });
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

    fn is_in_a_table(&self, id: u64) -> bool {
        // SAFETY: the world is alive.
        unsafe { sys::ecs_id_in_use(self.raw, id) }
    }

    /// Makes every entity with a `T` also hold a `Companion`, at first its default.
    /// Returns `false`, and does nothing, once either has been used or given a companion.
    #[doc(hidden)]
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

/// User code must not unwind into flecs. The panic hook has printed the message by now.
fn contain(work: impl FnOnce()) -> bool {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(Error::from_panic)
        .is_ok()
}

unsafe extern "C-unwind" fn drop_values<T>(iter: *mut sys::ecs_iter_t) {
    // SAFETY: flecs passes the values that it is about to forget as the hook's only field.
    let (values, count) = unsafe {
        (
            sys::ecs_field_w_size(iter, size_of::<T>(), 0).cast::<T>(),
            (*iter).count,
        )
    };
    for row in 0..count as usize {
        // SAFETY: each of those values is initialised and dropped only here.
        contain(|| unsafe { values.add(row).drop_in_place() });
    }
}

/// Reached only when C code copies an entity, so the destination is new and holds nothing to drop.
unsafe extern "C-unwind" fn clone_values<T: Component>(
    to: *mut c_void,
    from: *const c_void,
    count: i32,
    _: *const sys::ecs_type_info_t,
) {
    let cloned = contain(|| {
        let Capture::Cloned(clone) = T::describe().capture else {
            panic!("a transient component cannot be copied")
        };
        // SAFETY: flecs passes `count` values and room for as many.
        let copies = clone(unsafe { slice::from_raw_parts(from.cast(), count as usize) });
        for (row, copy) in copies.into_iter().enumerate() {
            // SAFETY: as above; `to_vec` keeps the length.
            unsafe { to.cast::<T>().add(row).write(copy) };
        }
    });
    if !cloned {
        // flecs has no way to hear that a copy failed, and would use the uninitialised value.
        std::process::abort();
    }
}

unsafe extern "C-unwind" fn default_values<T: Copy>(
    to: *mut c_void,
    count: i32,
    info: *const sys::ecs_type_info_t,
) {
    // SAFETY: `construct_by_default` stored a `T` for this hook to copy.
    let value = unsafe { *(*info).hooks.lifecycle_ctx.cast::<T>() };
    for row in 0..count as usize {
        // SAFETY: flecs passes room for `count` values.
        unsafe { to.cast::<T>().add(row).write(value) };
    }
}
