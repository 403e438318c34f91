//! A collider's geometry, as queries see it.

use std::sync::{Arc, OnceLock};

use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::query::{Ray, RayIntersection};
use rapier3d::prelude::{Pose, SharedShape};
use safi_core::ecs::World;

use crate::form::{Form, ModelForms, Source};
use crate::stretch::Stretch;

#[derive(Clone)]
pub(crate) enum Solid {
    Exact(SharedShape),
    Scaled(Arc<ScaledMesh>),
}

/// A model's mesh at a scale. Its box and rays come from the one mesh that all scales share.
pub(crate) struct ScaledMesh {
    unscaled: SharedShape,
    form: Form,
    forms: ModelForms,
    /// The solver's tests of shape against shape take no scale, so the first of those makes this.
    scaled: OnceLock<Option<SharedShape>>,
}

impl Solid {
    /// `None` if the form cannot be simulated.
    pub(crate) fn new(world: &World, form: &Form) -> Option<Self> {
        let is_scaled = form.stretch != Stretch::NONE && !form.stretch.is_sheared();
        if !(is_scaled && matches!(form.source, Source::Mesh(_))) {
            return form.build(world).ok().map(Self::Exact);
        }
        let unscaled = Form {
            source: form.source.clone(),
            stretch: Stretch::NONE,
        };
        let mesh = Self::Scaled(Arc::new(ScaledMesh {
            unscaled: unscaled.build(world).ok()?,
            form: form.clone(),
            forms: world.singleton().cloned().unwrap_or_default(),
            scaled: OnceLock::new(),
        }));
        (mesh.bounds(&Pose::IDENTITY).extents().is_finite()).then_some(mesh)
    }

    pub(crate) fn bounds(&self, pose: &Pose) -> Aabb {
        match self {
            Self::Exact(shape) => shape.compute_aabb(pose),
            Self::Scaled(mesh) => {
                let bounds = mesh.unscaled.compute_local_aabb();
                bounds.scaled(mesh.form.stretch.scale).transform_by(pose)
            }
        }
    }

    pub(crate) fn cast_ray(&self, pose: &Pose, ray: &Ray, most: f32) -> Option<RayIntersection> {
        let mesh = match self {
            Self::Exact(shape) => return shape.cast_ray_and_get_normal(pose, ray, most, true),
            Self::Scaled(mesh) => mesh,
        };
        let (local, scale) = (ray.inverse_transform_by(pose), mesh.form.stretch.scale);
        // The direction is scaled too, so distances along it stay what they were.
        let unscaled = Ray::new(local.origin / scale, local.dir / scale);
        let mut hit = (mesh.unscaled).cast_local_ray_and_get_normal(&unscaled, most, true)?;
        hit.normal = pose.rotation * (hit.normal / scale).normalize_or_zero();
        Some(hit)
    }

    pub(crate) fn shape(&self) -> Option<&SharedShape> {
        match self {
            Self::Exact(shape) => Some(shape),
            Self::Scaled(mesh) => {
                let build = || mesh.forms.build(&mesh.form).ok();
                mesh.scaled.get_or_init(build).as_ref()
            }
        }
    }
}
