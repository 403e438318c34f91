//! Rewriting rows that were saved when their type had other fields.

use std::borrow::Cow;

use super::context::{SaveReader, SaveWriter};
use super::data::Schema;
use super::layout::{Field, Layout, Variant};
use super::wire::{RowsIn, RowsOut, in_field, no_variant};
use crate::loading::is_reloading;
use crate::values::Values;
use crate::{BoxError, short_name};

/// One value, taken apart.
#[derive(Default)]
struct Parts<'a> {
    variant: Option<&'a str>,
    fields: Vec<(&'a str, &'a [u8])>,
}

const POSITIONS: [&str; 12] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11"];

impl<'a> Parts<'a> {
    /// Those of the next row. A whole value is a single field.
    fn read(schema: &'a Schema, from: &mut RowsIn<'a>) -> Result<Self, BoxError> {
        let (variant, names) = match schema {
            Schema::Whole => {
                let fields = vec![(POSITIONS[0], from.skip()?)];
                return Ok(Self {
                    variant: None,
                    fields,
                });
            }
            Schema::Struct(names) => (None, names),
            Schema::Enum(variants) => {
                let number = from.variant()?;
                let found = variants.get(number as usize);
                let (name, fields) = found.ok_or_else(|| no_variant(number))?;
                (Some(name.as_str()), fields)
            }
        };
        let fields = names.iter().map(|name| Ok((name.as_str(), from.skip()?)));
        let fields = fields.collect::<Result<_, BoxError>>()?;
        Ok(Self { variant, fields })
    }

    /// Takes apart a value as serde wrote it, for a type that is now saved by its fields.
    fn of_whole(mut value: &'a [u8], variants: &[Variant]) -> Result<Self, BoxError> {
        let mut parts = Self::default();
        let mut wanted = variants.first();
        if wanted.is_none_or(|first| !first.names.is_empty()) {
            let mut rest = value;
            let has_fields = rmp::decode::read_map_len(&mut rest).is_ok();
            let name;
            (name, value) = text(if has_fields { rest } else { value })?;
            parts.variant = Some(name);
            wanted = variant_named(variants, name).map(|nth| &variants[nth]);
            if !has_fields {
                return Ok(parts);
            }
        }
        let (mut as_map, mut as_list) = (value, value);
        if matches!(wanted.map(|one| one.fields), Some([only]) if only.names[0] == "0") {
            parts.fields.push((POSITIONS[0], value));
        } else if let Ok(count) = rmp::decode::read_map_len(&mut as_map) {
            for _ in 0..count {
                let (name, rest) = text(as_map)?;
                let field = RowsIn::new(rest).skip()?;
                parts.fields.push((name, field));
                as_map = &rest[field.len()..];
            }
        } else {
            let count = rmp::decode::read_array_len(&mut as_list);
            let count = count.map_err(|_| "it was saved as a single value, and now has fields")?;
            if count as usize > POSITIONS.len() {
                return Err("it was saved as a list that is too long to become fields".into());
            }
            let mut from = RowsIn::new(as_list);
            for name in POSITIONS.into_iter().take(count as usize) {
                parts.fields.push((name, from.skip()?));
            }
        }
        Ok(parts)
    }

    /// Writes it as one value, the way that serde's derive would.
    fn write_whole(&self, out: &mut Vec<u8>) -> Result<(), BoxError> {
        if let Some(variant) = self.variant {
            if self.fields.is_empty() {
                return Ok(rmp::encode::write_str(out, variant)?);
            }
            rmp::encode::write_map_len(out, 1)?;
            rmp::encode::write_str(out, variant)?;
        }
        let is_named = (self.fields.first()).is_some_and(|(name, _)| name.parse::<u32>().is_err());
        match self.fields.len() as u32 {
            count if is_named => _ = rmp::encode::write_map_len(out, count)?,
            1 => {}
            count => _ = rmp::encode::write_array_len(out, count)?,
        }
        for (name, value) in &self.fields {
            if is_named {
                rmp::encode::write_str(out, name)?;
            }
            out.extend_from_slice(value);
        }
        Ok(())
    }

    fn find(&self, field: &Field) -> Option<&'a [u8]> {
        let saved_as = |name: &&str| self.fields.iter().find(|(saved, _)| saved == name);
        Some(field.names.iter().find_map(saved_as)?.1)
    }
}

/// A present name comes before another variant's former one.
fn variant_named(variants: &[Variant], name: &str) -> Option<usize> {
    let present = variants
        .iter()
        .position(|one| one.names.first() == Some(&name));
    present.or_else(|| variants.iter().position(|one| one.names.contains(&name)))
}

fn text(bytes: &[u8]) -> Result<(&str, &[u8]), BoxError> {
    rmp::decode::read_str_from_slice(bytes).map_err(|_| "a name is not text".into())
}

/// The next row as one value.
pub(crate) fn whole<'a>(schema: &'a Schema, from: &mut RowsIn<'a>) -> Result<Vec<u8>, BoxError> {
    let mut out = Vec::new();
    Parts::read(schema, from)?.write_whole(&mut out)?;
    Ok(out)
}

impl Layout {
    /// Writes the row of the type's default, if it has one.
    fn write_default(&self, out: &mut RowsOut) -> Result<(), BoxError> {
        let Some(fill) = self.default else {
            return Ok(());
        };
        let mut value = Values::with_capacity(self.of, 1);
        // SAFETY: `fill` makes a value of the type, which is what `write` takes.
        unsafe {
            value.extend(1, |to| fill(to, 1));
            (self.row.write)(value.at(0), out, &mut SaveWriter::default())
        }
    }

    /// The rows in this layout. The `unfit` fields get their defaults.
    pub(super) fn adapt<'a>(
        &self,
        saved: &Schema,
        (rows, count): (&'a [u8], usize),
        unfit: &[String],
        reader: &mut SaveReader,
    ) -> Result<Cow<'a, [u8]>, BoxError> {
        let schema = self.schema();
        if *saved == schema && unfit.is_empty() {
            return Ok(rows.into());
        }
        let mut default = RowsOut::default();
        if let Schema::Struct(_) = schema {
            self.write_default(&mut default)?;
        }
        let mut adapter = Adapter {
            variants: self.variants,
            saved,
            default: match &default.bytes[..] {
                [] => Parts::default(),
                row => Parts::read(&schema, &mut RowsIn::new(row))?,
            },
            unfit,
            dropped: Vec::new(),
            reset: Vec::new(),
        };
        let (mut from, mut out) = (RowsIn::new(rows), RowsOut::default());
        (0..count).try_for_each(|_| adapter.next_row(&mut from, &mut out))?;
        // For the caller to refuse.
        out.bytes.extend_from_slice(from.rest());
        let name = short_name((self.of.name)());
        for field in adapter.reset.into_iter().filter(|_| is_reloading()) {
            // A new field has lost nothing.
            if unfit.iter().any(|unfit| unfit == field) {
                let what = format!("the field `{field}` of `{name}`, whose type has changed");
                reader.report_dropped(what);
            }
        }
        for field in adapter.dropped {
            reader.report_dropped(format!("the field `{field}` of `{name}`, which is gone"));
        }
        Ok(out.bytes.into())
    }
}

struct Adapter<'a> {
    variants: Option<&'a [Variant]>,
    saved: &'a Schema,
    /// The struct's default, or nothing.
    default: Parts<'a>,
    /// The saved fields that the type no longer has.
    dropped: Vec<&'a str>,
    unfit: &'a [String],
    /// The fields that have been given their defaults.
    reset: Vec<&'a str>,
}

impl<'a> Adapter<'a> {
    fn next_row(&mut self, from: &mut RowsIn<'a>, out: &mut RowsOut) -> Result<(), BoxError> {
        let mut parts = Parts::read(self.saved, from)?;
        let Some(variants) = self.variants else {
            return parts.write_whole(&mut out.bytes);
        };
        if *self.saved == Schema::Whole {
            parts = Parts::of_whole(parts.fields[0].1, variants)?;
        }
        let number = match parts.variant {
            Some(name) => variant_named(variants, name),
            None => variants.iter().position(|one| one.names.is_empty()),
        };
        let number = number.ok_or_else(|| match parts.variant {
            Some(name) => format!("it no longer has the variant `{name}`"),
            None => "it was a struct, and is now an enum".to_owned(),
        })?;
        if parts.variant.is_some() {
            out.variant(number as u32)?;
        }
        let fields = variants[number].fields;
        for (nth, field) in fields.iter().enumerate() {
            let of_type = self
                .default
                .fields
                .get(nth)
                .filter(|_| !field.has_own_default);
            let name = field.names[0];
            let saved = parts
                .find(field)
                .filter(|_| self.unfit.iter().all(|unfit| unfit != name));
            if saved.is_none() && !self.reset.contains(&name) {
                self.reset.push(name);
            }
            match saved.or(of_type.map(|default| default.1)) {
                Some(value) => out.bytes.extend_from_slice(value),
                None if (field.write_default)(out)? => {}
                None => {
                    return Err(in_field(
                        field.names[0],
                        "it is new, and has no default".into(),
                    ));
                }
            }
        }
        for (name, _) in parts.fields {
            let is_kept = fields.iter().any(|field| field.names.contains(&name));
            if !is_kept && !self.dropped.contains(&name) {
                self.dropped.push(name);
            }
        }
        Ok(())
    }
}
