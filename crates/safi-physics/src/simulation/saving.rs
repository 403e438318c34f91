//! The solver in a save game. It is a cache: without it the game goes on from its components, only
//! not bit for bit.

use std::sync::Arc;

use safi_core::ecs::BoxError;
use safi_core::glam::Vec3;
use safi_core::save::{SaveAs, SaveReader, SaveWriter};
use safi_core::{Geometry, Shape};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::dispatcher::Dispatcher;
use super::packing::Packed;
use super::{Simulation, State};
use crate::form::{Form, Source};
use crate::stretch::Stretch;

/// Raise it whenever a field of `State`, or of anything in it, changes, or the geometry that a form gives.
const LAYOUT: u32 = 2;

fn solver_version() -> String {
    format!("rapier {}, layout {LAYOUT}", rapier3d::VERSION)
}

type SavedGeometry = <Geometry as SaveAs>::Data;

#[derive(Serialize, Deserialize)]
enum SavedSource {
    Solid(Shape),
    Points(Arc<[Vec3]>),
    Hull(SavedGeometry),
    Mesh(SavedGeometry),
    Heights(Arc<crate::HeightField>),
}

/// All that any later build need understand is the version.
#[derive(Serialize, Deserialize)]
pub struct SavedSolver {
    version: String,
    /// The state and its colliders' forms, in postcard's encoding.
    cache: ByteBuf,
}

pub(super) fn no_form() -> Form {
    Form {
        source: Source::Points(Arc::default()),
        stretch: Stretch::NONE,
    }
}

/// A `Body` with the forces that wait for the next step, which its own serde skips.
pub(super) mod with_requests {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::Body;

    pub(crate) fn serialize<S: Serializer>(body: &Body, to: S) -> Result<S::Ok, S::Error> {
        (body, body.requests).serialize(to)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Body, D::Error> {
        let (body, requests) = Deserialize::deserialize(from)?;
        Ok(Body { requests, ..body })
    }
}

fn save_state(state: &State, writer: &mut SaveWriter) -> Result<SavedSolver, BoxError> {
    let slots = state.colliders.iter().chain(&state.gone_colliders);
    let forms = slots.map(|entry| {
        let Form { source, stretch } = &entry.value.form;
        let source = match source {
            Source::Solid(shape) => SavedSource::Solid(*shape),
            Source::Points(points) => SavedSource::Points(points.clone()),
            Source::Heights(field) => SavedSource::Heights(field.clone()),
            Source::Hull(geometry) => SavedSource::Hull(geometry.save(writer)?),
            Source::Mesh(geometry) => SavedSource::Mesh(geometry.save(writer)?),
        };
        Ok((source, *stretch))
    });
    let forms = forms.collect::<Result<Vec<_>, BoxError>>()?;
    Ok(SavedSolver {
        version: solver_version(),
        cache: postcard::to_stdvec(&(Packed::new(state)?, forms))?.into(),
    })
}

fn load_state(saved: &SavedSolver, reader: &mut SaveReader) -> Result<State, BoxError> {
    if saved.version != solver_version() {
        return Err(format!(
            "they are of {:?}, and this is {:?}",
            saved.version,
            solver_version()
        )
        .into());
    }
    let (packed, forms): (Packed, Vec<_>) = postcard::from_bytes(&saved.cache)?;
    let mut geometry = |saved| match Geometry::load_and_compare(saved, reader) {
        (geometry, true) => Ok(geometry),
        _ => Err("a collider's model has changed"),
    };
    let forms = forms.into_iter().map(|(source, stretch)| {
        let source = match source {
            SavedSource::Solid(shape) => Source::Solid(shape),
            SavedSource::Points(points) => Source::Points(points),
            SavedSource::Heights(field) => Source::Heights(field),
            SavedSource::Hull(saved) => Source::Hull(geometry(saved)?),
            SavedSource::Mesh(saved) => Source::Mesh(geometry(saved)?),
        };
        Ok(Form { source, stretch })
    });
    let forms = forms.collect::<Result<Vec<_>, BoxError>>()?;
    let mut state = packed.unpack(&forms)?;
    state.solver.narrow_phase.set_query_dispatcher(Dispatcher);
    let slots = state.colliders.iter_mut().chain(&mut state.gone_colliders);
    slots
        .zip(forms)
        .for_each(|(entry, form)| entry.value.form = form);
    Ok(state)
}

impl SaveAs for Simulation {
    type Data = Option<SavedSolver>;

    fn save(&self, writer: &mut SaveWriter) -> Result<Self::Data, BoxError> {
        (self.state.as_deref())
            .map(|state| save_state(state, writer))
            .transpose()
    }

    fn load(saved: Self::Data, reader: &mut SaveReader) -> Result<Self, BoxError> {
        let state = saved.map(|saved| load_state(&saved, reader)).transpose();
        let state = state.unwrap_or_else(|cause| {
            reader.report_dropped(format!("the caches of physics: {cause}"));
            None
        });
        Ok(Self {
            state: state.map(Arc::new),
            scratch: None,
        })
    }
}
