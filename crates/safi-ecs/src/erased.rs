//! What can be done to a component through a pointer, without knowing its type.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use crate::cells::Cells;
use crate::codec::Layout;
use crate::describe::{Abilities, Capture, Codec, Hash, Tracking};
use crate::error::{cloning, contained_as};
use crate::hasher::Hasher;
use crate::inspect::Inspected;
use crate::values::{ValueType, Values};
use crate::{Component, Error};

/// What [`ComponentType::check_json`](crate::ComponentType::check_json) found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckedJson {
    /// The value as its type writes it.
    pub json: String,
    /// What the type's `#[component(check)]` function finds wrong with it.
    pub problem: Option<String>,
}

/// All that is known of a component type.
///
/// Its unsafe methods need `count` cells, or one without a count, that hold values of the type.
pub(crate) struct Ops {
    pub(crate) type_id: TypeId,
    pub(crate) value_type: &'static ValueType,
    pub(crate) cells: &'static Cells,
    pub(crate) is_logged: bool,
    pub(crate) abilities: Abilities,
}

/// Those of `T`, which is asked to describe itself only once in a program.
pub(crate) fn erase<T: Component>() -> &'static Ops {
    intern(TypeId::of::<T>(), T::TRANSIENT, || Ops {
        type_id: TypeId::of::<T>(),
        value_type: ValueType::of::<T>(),
        cells: &const { Cells::of::<T>() },
        is_logged: T::Tracking::LOGGED,
        abilities: T::describe().abilities,
    })
}

fn intern(type_id: TypeId, may_be_transient: bool, make: fn() -> Ops) -> &'static Ops {
    static ALL: Mutex<BTreeMap<TypeId, &Ops>> = Mutex::new(BTreeMap::new());
    let all = || ALL.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = all().get(&type_id) {
        return known;
    }
    // A hand-written `describe` may use a world, so the lock is not held.
    let ops = make();
    assert!(
        may_be_transient || !ops.is_transient(),
        "`{}` describes itself as transient, so its `Component::TRANSIENT` must be true",
        (ops.value_type.name)()
    );
    all()
        .entry(type_id)
        .or_insert_with(|| Box::leak(ops.into()))
}

impl Ops {
    pub(crate) fn is_transient(&self) -> bool {
        matches!(self.abilities.capture, Capture::Never)
    }

    pub(crate) fn is_derived(&self) -> bool {
        matches!(self.abilities.capture, Capture::Derived)
    }

    /// Its size in flecs, which runs no hook for a component without data.
    pub(crate) fn stored_size(&self) -> usize {
        match self.value_type.drop {
            Some(_) => self.value_type.size.max(self.value_type.align),
            None => self.cells.stride,
        }
    }

    fn contained<R>(&self, method: &'static str, call: impl FnOnce() -> R) -> Result<R, Error> {
        contained_as(self.value_type.name, method, call)
    }

    /// Appends clones of bare values. A panic goes on, with the type's name in it.
    pub(crate) unsafe fn clone_into(&self, first: *const u8, count: usize, values: &mut Values) {
        let Capture::Cloned(clone) = self.abilities.capture else {
            panic!("`{}` cannot be copied", (self.value_type.name)())
        };
        // SAFETY: `clone` writes them all, or drops those that it has made.
        let extend = || unsafe { values.extend(count, |to| clone(first, to, count)) };
        cloning(self.value_type.name, extend);
    }

    pub(crate) unsafe fn hash(&self, cells: *const u8, count: usize, hasher: &mut Hasher) {
        if let (Some(_), Capture::Cloned(_)) = (&self.abilities.codec, self.abilities.capture)
            && let Some(hash) = self.abilities.hash
        {
            // SAFETY: the caller vouches for the cells.
            let hash =
                || unsafe { hash(self.cells.value(cells), self.cells.stride, count, hasher) };
            if let Err(fault) = self.contained("Serialize", hash) {
                hasher.fault.get_or_insert(fault);
            }
        }
    }

    /// Gives false, and adds nothing, if the type cannot be serialized.
    pub(crate) unsafe fn fingerprint(&self, cell: *const u8, hasher: &mut Hasher) -> bool {
        // SAFETY: the caller vouches for the cell.
        let add = |hash: Hash| unsafe { hash(self.cells.value(cell), 0, 1, hasher) };
        self.abilities.hash.map(add).is_some()
    }

    /// What the values keep on the heap: as declared, or else as much as they serialize to or as
    /// their containers hold, whichever is more.
    pub(crate) unsafe fn heap_bytes(&self, values: &Values) -> usize {
        let Abilities {
            heap,
            containers,
            hash,
            codec,
            ..
        } = &self.abilities;
        let sum = |bytes: unsafe fn(*const u8) -> usize| {
            // SAFETY: the caller passes values of the type.
            values.iter().map(|one| unsafe { bytes(one) }).sum()
        };
        if heap.is_some() || self.value_type.drop.is_none() {
            return heap.map_or(0, sum);
        }
        let mut hasher = Hasher::default();
        if let (Some(_), Some(hash)) = (codec, hash) {
            // SAFETY: as above.
            let hash = || unsafe {
                hash(
                    values.at(0),
                    self.value_type.size,
                    values.len(),
                    &mut hasher,
                )
            };
            // A checksum reports such a panic.
            _ = self.contained("Serialize", hash);
        }
        hasher.bytes_seen().max(containers.map_or(0, sum))
    }

    pub(crate) fn default_values(&self, count: usize) -> Option<Values> {
        let (fill, mut values) = (
            self.abilities.default?,
            Values::with_capacity(self.value_type, count),
        );
        // SAFETY: it writes that many. If it panics, those so far are leaked.
        unsafe { values.extend(count, |to| fill(to, count)) };
        Some(values)
    }

    unsafe fn write_json(&self, codec: &Codec, value: *const u8) -> serde_json::Result<String> {
        // SAFETY: the caller passes a bare value of the type.
        let text = self.contained("Serialize", || unsafe { (codec.to_json)(value) });
        text.map_err(serde::ser::Error::custom).flatten()
    }

    pub(crate) fn read_json(&self, codec: &Codec, json: &str) -> serde_json::Result<Values> {
        let mut value = Values::with_capacity(self.value_type, 1);
        // SAFETY: it writes one value, or fails.
        let read = || unsafe { value.try_extend(1, |to| (codec.from_json)(json, to)) };
        let read = self.contained("Deserialize", read);
        read.map_err(serde::de::Error::custom)
            .flatten()
            .map(|()| value)
    }

    pub(crate) unsafe fn to_json(&self, cell: *const u8) -> Option<serde_json::Result<String>> {
        // SAFETY: the caller vouches for the cell.
        Some(unsafe { self.write_json(self.abilities.codec.as_ref()?, self.cells.value(cell)) })
    }

    pub(crate) fn default_json(&self) -> Option<String> {
        let codec = self.abilities.codec.as_ref()?;
        let value = self
            .contained("Default", || self.default_values(1))
            .ok()??;
        // SAFETY: it is a value of the type.
        unsafe { self.write_json(codec, value.at(0)) }.ok()
    }

    pub(crate) fn check_json(&self, json: &str) -> Option<serde_json::Result<CheckedJson>> {
        let (codec, check) = (self.abilities.codec.as_ref()?, self.abilities.check);
        // SAFETY: it is a value of the type.
        Some(self.read_json(codec, json).and_then(|value| unsafe {
            Ok(CheckedJson {
                json: self.write_json(codec, value.at(0))?,
                problem: check.and_then(|check| check(value.at(0)).err()),
            })
        }))
    }

    pub(crate) fn inspect(&self, json: &serde_json::Value) -> Option<Inspected> {
        let codec = self.abilities.codec.as_ref()?;
        let inspected = self.contained("Deserialize", || {
            let (field, value) = codec.inspector.inspect(json)?;
            // SAFETY: it is a value of the type.
            let text = unsafe { (codec.to_json)(value.at(0)) };
            Ok((field, text.map_err(|cause| cause.to_string())?))
        });
        Some(inspected.unwrap_or_else(|error| Err(error.to_string())))
    }

    pub(crate) fn missing_field(&self, json: &serde_json::Value) -> Option<&'static str> {
        let inspector = &self.abilities.codec.as_ref()?.inspector;
        (self.contained("Deserialize", || inspector.missing_field(json))).ok()?
    }

    /// How it is saved, or why it cannot be.
    pub(crate) fn layout(&self) -> Result<Layout, String> {
        // SAFETY: all three are from one type's description.
        unsafe { (self.abilities.layouts).choose(self.value_type, self.abilities.default) }
    }

    pub(crate) fn save_order(&self) -> u8 {
        self.layout().map_or(0, |layout| layout.order)
    }
}
