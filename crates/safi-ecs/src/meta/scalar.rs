//! The numbers, texts and links of which a foreign value is made.

use std::collections::BTreeSet;
use std::ffi::{CStr, CString, c_char};
use std::sync::{Mutex, PoisonError};
use std::{ptr, slice};

use flecs_ecs_sys as sys;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::Entity;

/// One field's value. Saves hold the names of the variants, so they are short.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Scalar {
    #[serde(rename = "b")]
    Bool(bool),
    #[serde(rename = "i")]
    Integer(i128),
    #[serde(rename = "f")]
    Float(f32),
    #[serde(rename = "d")]
    Double(f64),
    /// `None` for a null pointer.
    #[serde(rename = "t")]
    Text(Option<ByteBuf>),
    /// An enum's constant, by name.
    #[serde(rename = "c")]
    Constant(String),
    /// A flecs id, which only this world knows.
    #[serde(rename = "e")]
    Id(u64),
    /// An id as tools have it: an entity's handle, or the flecs path of one that has none.
    Link(Entity),
    Path(String),
}

#[derive(Clone, Copy)]
pub(super) struct Integer {
    pub(super) size: usize,
    pub(super) signed: bool,
}

impl Integer {
    pub(super) fn range(self) -> (i64, u64) {
        let unused = 64 - 8 * self.size as u32;
        match self.signed {
            true => (i64::MIN >> unused, i64::MAX as u64 >> unused),
            false => (0, u64::MAX >> unused),
        }
    }

    /// # Safety
    /// `at` must point to such an integer.
    unsafe fn read(self, at: *const u8) -> i128 {
        // SAFETY: the caller vouches for the size.
        let bits: u64 = unsafe {
            match self.size {
                1 => at.read().into(),
                2 => at.cast::<u16>().read_unaligned().into(),
                4 => at.cast::<u32>().read_unaligned().into(),
                _ => at.cast::<u64>().read_unaligned(),
            }
        };
        let unused = 64 - 8 * self.size as u32;
        match self.signed {
            true => ((bits << unused).cast_signed() >> unused).into(),
            false => bits.into(),
        }
    }

    /// # Safety
    /// As for [`read`](Self::read).
    unsafe fn write(self, at: *mut u8, value: i128) {
        // SAFETY: the caller vouches for the size.
        unsafe {
            match self.size {
                1 => at.write(value as u8),
                2 => at.cast::<u16>().write_unaligned(value as u16),
                4 => at.cast::<u32>().write_unaligned(value as u32),
                _ => at.cast::<u64>().write_unaligned(value as u64),
            }
        }
    }
}

/// One field's type.
#[derive(Clone)]
pub(super) enum Kind {
    Bool,
    Integer(Integer),
    Float,
    Double,
    /// An array of this many `char`s.
    Chars(usize),
    /// A `char *`.
    Text,
    Entity,
    /// With the names and the values of its constants.
    Enum(Integer, &'static [&'static str], Vec<i128>),
}

/// The text in a `char` array, without what an earlier and longer one has left behind it.
fn up_to_nul(bytes: &[u8]) -> &[u8] {
    CStr::from_bytes_until_nul(bytes).map_or(bytes, CStr::to_bytes)
}

impl Kind {
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Bool => 1,
            Self::Integer(integer) | Self::Enum(integer, ..) => integer.size,
            Self::Float => 4,
            Self::Double | Self::Entity => 8,
            Self::Chars(count) => *count,
            Self::Text => size_of::<*const c_char>(),
        }
    }

    /// The same value as this type has it, if it can hold it.
    pub(super) fn fit(&self, value: Scalar) -> Result<Scalar, String> {
        Ok(match (self, value) {
            (Self::Integer(integer) | Self::Enum(integer, ..), Scalar::Integer(number)) => {
                let (least, most) = integer.range();
                if !(least.into()..=most.into()).contains(&number) {
                    return Err(format!("{number} is not from {least} to {most}"));
                }
                Scalar::Integer(number)
            }
            (Self::Enum(_, names, _), Scalar::Constant(name)) if !names.contains(&&*name) => {
                return Err(format!("`{name}` is not one of {}", names.join(", ")));
            }
            (Self::Chars(room), Scalar::Text(Some(text))) if text.len() > *room => {
                return Err(format!("it has room for {room} bytes"));
            }
            (Self::Float, Scalar::Integer(number)) => Scalar::Float(number as f32),
            (Self::Float, Scalar::Double(number)) => Scalar::Float(number as f32),
            (Self::Double, Scalar::Integer(number)) => Scalar::Double(number as f64),
            (Self::Double, Scalar::Float(number)) => Scalar::Double(number.into()),
            (Self::Bool, same @ Scalar::Bool(_))
            | (Self::Float, same @ Scalar::Float(_))
            | (Self::Double, same @ Scalar::Double(_))
            | (Self::Chars(_), same @ Scalar::Text(Some(_)))
            | (Self::Text, same @ Scalar::Text(_))
            | (Self::Enum(..), same @ Scalar::Constant(_))
            | (Self::Entity, same @ (Scalar::Id(_) | Scalar::Link(_) | Scalar::Path(_))) => same,
            _ => return Err(self.expectation()),
        })
    }

    pub(super) fn expectation(&self) -> String {
        let what = match self {
            Self::Bool => "true or false",
            Self::Integer(_) => "a whole number",
            Self::Float | Self::Double => "a number",
            Self::Chars(_) | Self::Text => "text",
            Self::Entity => "a link to an entity",
            Self::Enum(..) => "the name of a constant",
        };
        format!("expected {what}")
    }

    /// # Safety
    /// `at` must point to a value of this type.
    pub(super) unsafe fn read(&self, at: *const u8) -> Scalar {
        // SAFETY: the caller vouches for the type, and a `char *` is null or a C string.
        unsafe {
            match self {
                Self::Bool => Scalar::Bool(at.read() != 0),
                Self::Integer(integer) => Scalar::Integer(integer.read(at)),
                Self::Float => Scalar::Float(at.cast::<f32>().read_unaligned()),
                Self::Double => Scalar::Double(at.cast::<f64>().read_unaligned()),
                Self::Entity => Scalar::Id(at.cast::<u64>().read_unaligned()),
                Self::Chars(count) => {
                    let text = up_to_nul(slice::from_raw_parts(at, *count));
                    Scalar::Text(Some(ByteBuf::from(text)))
                }
                Self::Text => {
                    let text = at.cast::<*const c_char>().read_unaligned();
                    let text = (!text.is_null()).then(|| CStr::from_ptr(text).to_bytes());
                    Scalar::Text(text.map(ByteBuf::from))
                }
                Self::Enum(integer, names, values) => {
                    let number = integer.read(at);
                    match values.iter().position(|&value| value == number) {
                        Some(nth) => Scalar::Constant(names[nth].to_owned()),
                        None => Scalar::Integer(number),
                    }
                }
            }
        }
    }

    /// Stores a value that [fits](Self::fit). Links must have been turned into ids.
    ///
    /// # Safety
    /// `at` must point to a value of this type. If `owns_text`, a string there is flecs's to free.
    pub(super) unsafe fn write(&self, at: *mut u8, value: &Scalar, owns_text: bool) {
        // SAFETY: the caller vouches for the type, and no more bytes are copied than there is room for.
        unsafe {
            match (self, value) {
                (Self::Bool, Scalar::Bool(value)) => at.write((*value).into()),
                (Self::Integer(integer) | Self::Enum(integer, ..), Scalar::Integer(number)) => {
                    integer.write(at, *number);
                }
                (Self::Enum(integer, names, values), Scalar::Constant(name)) => {
                    let nth = names.iter().position(|known| known == name);
                    nth.inspect(|&nth| integer.write(at, values[nth]));
                }
                (Self::Float, Scalar::Float(number)) => at.cast::<f32>().write_unaligned(*number),
                (Self::Double, Scalar::Double(number)) => at.cast::<f64>().write_unaligned(*number),
                (Self::Entity, Scalar::Id(id)) => at.cast::<u64>().write_unaligned(*id),
                (Self::Chars(_) | Self::Text, _) if self.read(at) == *value => {}
                (Self::Chars(room), Scalar::Text(Some(text))) => {
                    at.write_bytes(0, *room);
                    at.copy_from_nonoverlapping(text.as_ptr(), text.len().min(*room));
                }
                (Self::Text, Scalar::Text(text)) => {
                    let text = text.as_ref().map(|text| up_to_nul(text));
                    replace_text(
                        at.cast(),
                        text.and_then(|text| CString::new(text).ok()),
                        owns_text,
                    );
                }
                _ => {}
            }
        }
    }
}

/// # Safety
/// As for [`Kind::write`].
unsafe fn replace_text(at: *mut *const c_char, new: Option<CString>, owns_text: bool) {
    // Nothing tells when the last copy of a pointer has gone, so equal texts are kept once, for ever.
    static KEPT: Mutex<BTreeSet<CString>> = Mutex::new(BTreeSet::new());
    // SAFETY: flecs's functions are set while a world lives, and the caller vouches for the old text.
    unsafe {
        let api = (sys::ecs_os_api.strdup_, sys::ecs_os_api.free_);
        if let (true, (Some(duplicate), Some(free))) = (owns_text, api) {
            free(at.read_unaligned().cast_mut().cast());
            at.write_unaligned(new.map_or(ptr::null(), |new| duplicate(new.as_ptr())));
            return;
        }
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        kept.extend(new.clone());
        let lasting = new.and_then(|new| kept.get(&new));
        at.write_unaligned(lasting.map_or(ptr::null(), |text| text.as_ptr()));
    }
}
