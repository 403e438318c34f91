//! The solver's state as bytes, without the geometry of models.
//!
//! Colliders share their geometry, but serde writes it once for each, and the solver has no way to
//! swap a shape that leaves the next step as it was. So those bytes are cut out, and put back from the
//! models on loading.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use memchr::memmem;
use rapier3d::prelude::SharedShape;
use rustc_hash::FxHashMap;
use safi_core::ecs::BoxError;
use serde::{Deserialize, Serialize};

use super::State;
use crate::form::{Form, ModelForms, Source};

#[derive(Serialize, Deserialize)]
pub(super) struct Packed {
    /// Each with the number of the form whose geometry follows it.
    pieces: Vec<(serde_bytes::ByteBuf, usize)>,
    rest: serde_bytes::ByteBuf,
}

/// Each shape's bytes, made once.
#[derive(Default)]
struct Encoded(FxHashMap<usize, Vec<u8>>);

impl Encoded {
    fn of(&mut self, shape: &SharedShape) -> postcard::Result<&[u8]> {
        Ok(match self.0.entry(Arc::as_ptr(&shape.0).addr()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(postcard::to_stdvec(shape)?),
        })
    }
}

impl Packed {
    pub(super) fn new(state: &State) -> Result<Self, BoxError> {
        let slots = state
            .colliders
            .iter()
            .chain(&state.gone_colliders)
            .map(|entry| &entry.value);
        let mut models: Vec<_> = (slots.enumerate())
            .filter(|(_, slot)| {
                matches!(
                    slot.form.source,
                    Source::Mesh(_) | Source::Hull(_) | Source::Heights(_)
                )
            })
            .map(|(nth, slot)| (slot.handle, nth))
            .collect();
        // That is the order in which they are written.
        models.sort_unstable_by_key(|(handle, _)| handle.into_raw_parts());
        let (whole, mut encoded, mut pieces) =
            (postcard::to_stdvec(state)?, Encoded::default(), Vec::new());
        let mut rest = &whole[..];
        for (handle, nth) in models {
            if let Some(collider) = state.solver.colliders.get(handle)
                && let shape = encoded.of(collider.shared_shape())?
                // Searching for the start is much quicker than for all of it.
                && let Some(at) = memmem::find_iter(rest, &shape[..shape.len().min(32)]).find(|&at| rest[at..].starts_with(shape))
            {
                pieces.push((rest[..at].to_vec().into(), nth));
                rest = &rest[at + shape.len()..];
            }
        }
        let rest = rest.to_vec().into();
        Ok(Self { pieces, rest })
    }

    /// `forms` are those of the state's colliders.
    pub(super) fn unpack(&self, forms: &[Form]) -> Result<State, BoxError> {
        let (built, mut encoded, mut whole) =
            (ModelForms::default(), Encoded::default(), Vec::new());
        // They are kept, so that no other takes the address of one.
        let mut shapes = Vec::new();
        for (before, nth) in &self.pieces {
            let shape = forms.get(*nth).and_then(|form| built.build(form).ok());
            let shape = shape.ok_or("a collider's geometry cannot be made")?;
            whole.extend(before.iter());
            whole.extend(encoded.of(&shape)?);
            shapes.push(shape);
        }
        whole.extend(self.rest.iter());
        Ok(postcard::from_bytes(&whole)?)
    }
}
