//! What can be done to a component through a pointer, without knowing its type.

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::slice;
use std::sync::Arc;

use crate::cells::{gather, typed, with_values};
use crate::codec::{SaveReader, SaveWriter, Schema, decode, encode};
use crate::column::{Blank, Cloned, Column, Decoded, Values};
use crate::describe::{Capture, Codec, Description};
use crate::error::{cloning, contained};
use crate::hasher::Hasher;
use crate::inspect::Inspected;
use crate::{BoxError, Component, Owner, World};

/// What [`ComponentType::check_json`](crate::ComponentType::check_json) found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckedJson {
    /// The value as its type writes it.
    pub json: String,
    /// What the type's `#[component(check)]` function finds wrong with it.
    pub problem: Option<String>,
}

/// The pointers must point to `count` initialised values of that type, or one without a count.
pub(crate) trait Erased: Sync {
    /// `None` for a transient component.
    unsafe fn capture(&self, values: *const u8, count: usize) -> Option<Arc<dyn Column>>;
    /// Moves the values out, and leaves copies in their place. `None` for a transient component.
    unsafe fn lend(&self, values: *mut u8, count: usize) -> Option<Box<dyn Values>>;
    unsafe fn hash(&self, values: *const u8, count: usize, hasher: &mut Hasher);
    /// Gives false, and adds nothing, if the type cannot be serialized.
    unsafe fn fingerprint(&self, value: *const u8, hasher: &mut Hasher) -> bool;
    unsafe fn to_json(&self, value: *const u8) -> Option<serde_json::Result<String>>;
    fn set_json(
        &self,
        world: &mut World,
        owner: Owner,
        json: &str,
    ) -> Option<serde_json::Result<()>>;
    fn default_json(&self) -> Option<String>;
    fn inspect(&self, json: &serde_json::Value) -> Option<Inspected>;
    fn missing_field(&self, json: &serde_json::Value) -> Option<&'static str>;
    fn check_json(&self, json: &str) -> Option<serde_json::Result<CheckedJson>>;
    fn component_id(&self) -> TypeId;
    fn save_order(&self) -> u8;
    /// `None` for a singleton that is blank.
    fn save(
        &self,
        pages: &[&dyn Column],
        is_singleton: bool,
        writer: &mut SaveWriter,
    ) -> Result<Option<(Schema, Vec<u8>)>, BoxError>;
    fn load(
        &self,
        schema: &Schema,
        rows: &[u8],
        count: usize,
        reader: &mut SaveReader,
    ) -> Result<Box<dyn Decoded>, BoxError>;
    fn defaults(&self, count: usize) -> Option<Box<dyn Decoded>>;
}

/// Stands for `T`. Having no data, it can be borrowed for ever.
struct Ops<T>(PhantomData<T>);

pub(crate) fn erase<T: Component>() -> &'static dyn Erased {
    &const { Ops::<T>(PhantomData) }
}

impl<T: Component> Erased for Ops<T> {
    unsafe fn capture(&self, values: *const u8, count: usize) -> Option<Arc<dyn Column>> {
        match T::describe().capture {
            // SAFETY: the caller passes `count` values of `T`, and a padded type is plain data.
            Capture::Cloned(clone) => Some(Arc::new(Cloned::new(
                unsafe {
                    match T::LEADING_PADDING {
                        0 => with_values(values, count, |all| cloning::<T, _>(|| clone(all))),
                        _ => gather(values, count),
                    }
                },
                clone,
            ))),
            Capture::Derived(fill) => Some(Arc::new(Blank { count, fill })),
            Capture::Never => {
                // A hand-written `describe` may have changed its answer since it was registered.
                assert!(
                    T::TRANSIENT,
                    "`{}` has become transient",
                    std::any::type_name::<T>()
                );
                None
            }
        }
    }

    unsafe fn lend(&self, values: *mut u8, count: usize) -> Option<Box<dyn Values>> {
        if T::LEADING_PADDING > 0 {
            // SAFETY: the caller passes `count` values of `T`, which is plain data.
            return Some(Box::new(unsafe { gather::<T>(values, count) }));
        }
        // SAFETY: the caller passes `count` values of `T`, which nothing else is using.
        let values = unsafe { slice::from_raw_parts_mut(typed::<T>(values), count) };
        let mut copies = match T::describe().capture {
            Capture::Cloned(clone) => cloning::<T, _>(|| clone(values)),
            // SAFETY: only a type that is `Copy` can be described as derived.
            Capture::Derived(_) => values
                .iter()
                .map(|one| unsafe { std::ptr::read(one) })
                .collect(),
            Capture::Never => return None,
        };
        values.swap_with_slice(&mut copies);
        Some(Box::new(copies))
    }

    unsafe fn hash(&self, values: *const u8, count: usize, hasher: &mut Hasher) {
        if let Description {
            codec: Some(codec),
            capture: Capture::Cloned(_),
            ..
        } = T::describe()
        {
            // SAFETY: the caller passes `count` values of `T`.
            let hash = || unsafe { with_values(values, count, |all| (codec.hash)(all, hasher)) };
            if let Err(fault) = contained::<T, _>("Serialize", hash) {
                hasher.fault.get_or_insert(fault);
            }
        }
    }

    unsafe fn fingerprint(&self, value: *const u8, hasher: &mut Hasher) -> bool {
        // SAFETY: the caller passes a value of `T`.
        let value = unsafe { &*typed::<T>(value) };
        let add = T::describe().fingerprint;
        add.map(|add| add(value, hasher)).is_some()
    }

    unsafe fn to_json(&self, value: *const u8) -> Option<serde_json::Result<String>> {
        // SAFETY: the caller passes a value of `T`.
        let (value, codec) = (unsafe { &*typed::<T>(value) }, T::describe().codec?);
        Some(codec.write(value))
    }

    fn set_json(
        &self,
        world: &mut World,
        owner: Owner,
        json: &str,
    ) -> Option<serde_json::Result<()>> {
        Some(T::describe().codec?.read(json).map(|value| match owner {
            Owner::Entity(entity) => world.put(entity, value),
            Owner::World => world.set_singleton(value),
        }))
    }

    fn inspect(&self, json: &serde_json::Value) -> Option<Inspected> {
        let inspect = T::describe().codec?.inspect;
        let inspected = contained::<T, _>("Deserialize", || inspect(json));
        Some(inspected.unwrap_or_else(|error| Err(error.to_string())))
    }

    fn missing_field(&self, json: &serde_json::Value) -> Option<&'static str> {
        let find = T::describe().codec?.missing_field;
        contained::<T, _>("Deserialize", || find(json)).ok()?
    }

    fn check_json(&self, json: &str) -> Option<serde_json::Result<CheckedJson>> {
        let Description { codec, check, .. } = T::describe();
        let codec = codec?;
        Some(codec.read(json).and_then(|value| {
            Ok(CheckedJson {
                json: codec.write(&value)?,
                problem: check.and_then(|check| check(&value).err()),
            })
        }))
    }

    fn default_json(&self) -> Option<String> {
        let description = T::describe();
        let value = contained::<T, _>("Default", description.default?).ok()?;
        description.codec?.write(&value).ok()
    }

    fn component_id(&self) -> TypeId {
        TypeId::of::<T>()
    }

    fn save_order(&self) -> u8 {
        (T::describe().layout)().map_or(0, |layout| layout.order)
    }

    fn save(
        &self,
        pages: &[&dyn Column],
        is_singleton: bool,
        writer: &mut SaveWriter,
    ) -> Result<Option<(Schema, Vec<u8>)>, BoxError> {
        let layout = (T::describe().layout)()?;
        let pages = pages.iter().map(|&page| page as &dyn Any);
        let pages = pages.filter_map(<dyn Any>::downcast_ref::<Cloned<T>>);
        let mut values = pages.flat_map(|page| &page.values).peekable();
        if is_singleton && values.peek().is_some_and(|value| layout.is_blank(value)) {
            return Ok(None);
        }
        Ok(Some((layout.schema(), encode(&layout, values, writer)?)))
    }

    fn load(
        &self,
        schema: &Schema,
        rows: &[u8],
        count: usize,
        reader: &mut SaveReader,
    ) -> Result<Box<dyn Decoded>, BoxError> {
        let description = T::describe();
        Ok(match description.capture {
            Capture::Derived(fill) => Box::new(Blank { count, fill }),
            _ => Box::new(decode(
                &(description.layout)()?,
                schema,
                rows,
                count,
                reader,
            )?),
        })
    }

    fn defaults(&self, count: usize) -> Option<Box<dyn Decoded>> {
        let Description {
            capture, default, ..
        } = T::describe();
        if let Capture::Derived(fill) = capture {
            return Some(Box::new(Blank { count, fill }));
        }
        let values: Vec<_> = std::iter::repeat_with(default?).take(count).collect();
        Some(Box::new(vec![values]))
    }
}

impl<T> Codec<T> {
    fn write(&self, value: &T) -> serde_json::Result<String> {
        let text = contained::<T, _>("Serialize", || (self.to_json)(value));
        text.map_err(serde::ser::Error::custom).flatten()
    }

    fn read(&self, json: &str) -> serde_json::Result<T> {
        let value = contained::<T, _>("Deserialize", || (self.from_json)(json));
        value.map_err(serde::de::Error::custom).flatten()
    }
}
