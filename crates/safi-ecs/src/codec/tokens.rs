//! MessagePack's bytes as tokens. Nothing here is generic, so a program holds it once.

use std::fmt;

use rmp::Marker;
use serde::de::{self, Expected, Unexpected};

/// How many levels a value may have.
pub(super) const MAX_NESTING: usize = 256;

/// Why bytes are not a value of some type. It is one pointer, which keeps results small.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub(super) struct Mismatch(Box<crate::BoxError>);

impl Mismatch {
    #[cold]
    #[inline(never)]
    pub(super) fn new(cause: &dyn fmt::Display) -> Self {
        Self(Box::new(cause.to_string().into()))
    }

    pub(super) fn too_deep() -> Self {
        Self::new(&format_args!("it has more than {MAX_NESTING} levels"))
    }
}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self::new(&cause)
    }
}

/// A single value, or the start of a list or a map.
#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    Nil,
    Bool(bool),
    Unsigned(u64),
    Negative(i64),
    F32(f32),
    F64(f64),
    Text(&'a str),
    Bytes(&'a [u8]),
    List(usize),
    Map(usize),
}

impl Token<'_> {
    #[cold]
    #[inline(never)]
    pub(super) fn is_not(self, expected: &dyn Expected) -> Mismatch {
        let found = match self {
            Self::Nil => Unexpected::Unit,
            Self::Bool(value) => Unexpected::Bool(value),
            Self::Unsigned(value) => Unexpected::Unsigned(value),
            Self::Negative(value) => Unexpected::Signed(value),
            Self::F32(value) => Unexpected::Float(value.into()),
            Self::F64(value) => Unexpected::Float(value),
            Self::Text(text) => Unexpected::Str(text),
            Self::Bytes(bytes) => Unexpected::Bytes(bytes),
            Self::List(_) => Unexpected::Seq,
            Self::Map(_) => Unexpected::Map,
        };
        de::Error::invalid_type(found, expected)
    }
}

/// The bytes that are yet to be read.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'a>(pub(super) &'a [u8]);

impl<'a> Tokens<'a> {
    fn slice(&mut self, length: usize) -> Result<&'a [u8], Mismatch> {
        (self.0.split_off(..length)).ok_or_else(|| Mismatch::new(&"it is cut off"))
    }

    /// A big-endian number of this many bytes.
    fn number(&mut self, width: usize) -> Result<u64, Mismatch> {
        let bytes = self.slice(width)?.iter();
        Ok(bytes.fold(0, |sum, &byte| sum << 8 | u64::from(byte)))
    }

    fn length(&mut self, width: usize) -> Result<usize, Mismatch> {
        Ok(self.number(width)? as usize)
    }

    #[inline(never)]
    pub(super) fn next(&mut self) -> Result<Token<'a>, Mismatch> {
        use Marker as M;
        let first = self.slice(1)?[0];
        // The markers of one kind are in a row, and each doubles the width of the last.
        let width = |narrowest: Marker| 1 << (first - narrowest.to_u8());
        let text = |bytes| match str::from_utf8(bytes) {
            Ok(text) => Ok(Token::Text(text)),
            Err(cause) => Err(Mismatch::new(&cause)),
        };
        Ok(match Marker::from_u8(first) {
            M::Null => Token::Nil,
            M::True => Token::Bool(true),
            M::False => Token::Bool(false),
            M::FixPos(number) => Token::Unsigned(number.into()),
            M::FixNeg(number) => Token::Negative(number.into()),
            M::U8 | M::U16 | M::U32 | M::U64 => Token::Unsigned(self.number(width(M::U8))?),
            M::I8 | M::I16 | M::I32 | M::I64 => {
                let unused = 64 - 8 * width(M::I8);
                let number = (self.number(width(M::I8))? << unused) as i64 >> unused;
                u64::try_from(number).map_or(Token::Negative(number), Token::Unsigned)
            }
            M::F32 => Token::F32(f32::from_bits(self.number(4)? as u32)),
            M::F64 => Token::F64(f64::from_bits(self.number(8)?)),
            M::FixStr(length) => text(self.slice(length.into())?)?,
            M::Str8 | M::Str16 | M::Str32 => {
                let length = self.length(width(M::Str8))?;
                text(self.slice(length)?)?
            }
            M::Bin8 | M::Bin16 | M::Bin32 => {
                let length = self.length(width(M::Bin8))?;
                Token::Bytes(self.slice(length)?)
            }
            M::FixArray(count) => Token::List(count.into()),
            M::Array16 | M::Array32 => Token::List(self.length(2 * width(M::Array16))?),
            M::FixMap(count) => Token::Map(count.into()),
            M::Map16 | M::Map32 => Token::Map(self.length(2 * width(M::Map16))?),
            _ => return Err(Mismatch::new(&"it holds a MessagePack extension")),
        })
    }

    /// Passes over a value of at most this many levels.
    pub(super) fn skip(&mut self, levels: usize) -> Result<(), Mismatch> {
        let count = match self.next()? {
            Token::List(count) => count as u64,
            Token::Map(count) => 2 * count as u64,
            _ => return Ok(()),
        };
        let levels = levels.checked_sub(1).ok_or_else(Mismatch::too_deep)?;
        (0..count).try_for_each(|_| self.skip(levels))
    }

    /// Takes the next byte if it is this marker.
    #[inline]
    pub(super) fn eat(&mut self, marker: Marker) -> bool {
        let rest = self.0.strip_prefix(&[marker.to_u8()]);
        rest.inspect(|rest| self.0 = rest).is_some()
    }

    // Most rows are floats, counts and short lists, so these three have a short cut.

    #[inline]
    pub(super) fn f32(&mut self, expected: &dyn Expected) -> Result<f32, Mismatch> {
        match *self.0 {
            [marker, a, b, c, d, ref rest @ ..] if marker == Marker::F32.to_u8() => {
                self.0 = rest;
                Ok(f32::from_be_bytes([a, b, c, d]))
            }
            _ => Ok(self.f64(expected)? as f32),
        }
    }

    #[inline]
    pub(super) fn unsigned(&mut self, expected: &dyn Expected) -> Result<u64, Mismatch> {
        let number;
        (number, self.0) = match *self.0 {
            [number @ ..0x80, ref rest @ ..] => (number.into(), rest),
            [0xcd, a, b, ref rest @ ..] => (u16::from_be_bytes([a, b]).into(), rest),
            [0xce, a, b, c, d, ref rest @ ..] => (u32::from_be_bytes([a, b, c, d]).into(), rest),
            _ => return self.long_unsigned(expected),
        };
        Ok(number)
    }

    #[inline]
    pub(super) fn list(&mut self, expected: &dyn Expected) -> Result<usize, Mismatch> {
        match *self.0 {
            [marker @ 0x90..0xa0, ref rest @ ..] => {
                self.0 = rest;
                Ok((marker & 15).into())
            }
            _ => self.long_list(expected),
        }
    }
}

/// Methods that take one kind of token, and refuse the others.
macro_rules! takers {
    ($($name:ident -> $value:ty { $($token:pat $(if $guard:expr)? => $result:expr),+ })*) => {
        impl<'a> Tokens<'a> {$(
            #[inline(never)]
            pub(super) fn $name(&mut self, expected: &dyn Expected) -> Result<$value, Mismatch> {
                match self.next()? {
                    $($token $(if $guard)? => Ok($result),)+
                    other => Err(other.is_not(expected)),
                }
            }
        )*}
    };
}

takers! {
    unit -> () { Token::Nil | Token::List(0) => () }
    bool -> bool { Token::Bool(value) => value }
    text -> &'a str { Token::Text(text) => text }
    map -> usize { Token::Map(count) | Token::List(count @ 0) => count }
    long_list -> usize { Token::List(count) => count }
    long_unsigned -> u64 { Token::Unsigned(number) => number }
    signed -> i64 {
        Token::Negative(number) => number,
        Token::Unsigned(number) if number <= i64::MAX as u64 => number as i64
    }
    f64 -> f64 {
        Token::F64(number) => number,
        Token::F32(number) => number.into(),
        Token::Unsigned(number) => number as f64,
        Token::Negative(number) => number as f64
    }
    u128 -> u128 {
        Token::Bytes(bytes) if bytes.len() == 16 =>
            bytes.iter().fold(0, |sum, &byte| sum << 8 | u128::from(byte)),
        Token::Unsigned(number) => number.into()
    }
    i128 -> i128 {
        Token::Bytes(bytes) if bytes.len() == 16 =>
            bytes.iter().fold(0, |sum, &byte| sum << 8 | i128::from(byte)),
        Token::Unsigned(number) => number.into(),
        Token::Negative(number) => number.into()
    }
}
