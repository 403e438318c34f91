//! parry's collision tests, with a cure for contacts that have gone stale.
//!
//! parry keeps a contact's normal for as long as the two shapes move only along it. A body that
//! slides straight over a seam would stay "inside" the next tile's hidden side, ever deeper.

use rapier3d::parry::query::details::NormalConstraints;
use rapier3d::parry::query::{
    ClosestPoints, Contact, ContactManifoldsWorkspace, DefaultQueryDispatcher,
    NonlinearRigidMotion, PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit,
    ShapeCastOptions, ShapeDistance, ShapeIntersection, Unsupported,
};
use rapier3d::prelude::{ContactData, ContactManifold, ContactManifoldData, Pose, Shape};
use safi_core::glam::Vec3;

/// A contact deeper than this is looked at afresh.
const SUSPECT_DEPTH: f32 = 0.01;

pub(super) struct Dispatcher;

macro_rules! as_default {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $name(&self, $($argument: $type),*) -> Result<$result, Unsupported> {
            DefaultQueryDispatcher.$name($($argument),*)
        }
    )*};
}

impl QueryDispatcher for Dispatcher {
    as_default! {
        intersection_test(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeIntersection;
        distance(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeDistance;
        contact(pose: &Pose, a: &dyn Shape, b: &dyn Shape, reach: f32) -> Option<Contact>;
        closest_points(pose: &Pose, a: &dyn Shape, b: &dyn Shape, reach: f32) -> ClosestPoints;
        cast_shapes(
            pose: &Pose, velocity: Vec3, a: &dyn Shape, b: &dyn Shape, options: ShapeCastOptions
        ) -> Option<ShapeCastHit>;
        cast_shapes_nonlinear(
            of_a: &NonlinearRigidMotion, a: &dyn Shape, of_b: &NonlinearRigidMotion, b: &dyn Shape,
            start: f32, end: f32, stops_inside: bool
        ) -> Option<ShapeCastHit>;
    }
}

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for Dispatcher {
    fn contact_manifolds(
        &self,
        pose: &Pose,
        a: &dyn Shape,
        b: &dyn Shape,
        reach: f32,
        manifolds: &mut Vec<ContactManifold>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        let is_new = manifolds.is_empty();
        DefaultQueryDispatcher.contact_manifolds(pose, a, b, reach, manifolds, workspace)?;
        let kept = depth(manifolds);
        if kept > SUSPECT_DEPTH && !is_new {
            let mut fresh = Vec::new();
            DefaultQueryDispatcher.contact_manifolds(pose, a, b, reach, &mut fresh, &mut None)?;
            if depth(&fresh) < kept / 4.0 {
                // The solver has notes in the old manifolds, so it is those that are filled again.
                manifolds
                    .iter_mut()
                    .for_each(|manifold| manifold.points.clear());
                DefaultQueryDispatcher
                    .contact_manifolds(pose, a, b, reach, manifolds, workspace)?;
            }
        }
        Ok(())
    }

    as_default! {
        contact_manifold_convex_convex(
            pose: &Pose, a: &dyn Shape, b: &dyn Shape, of_a: Option<&dyn NormalConstraints>,
            of_b: Option<&dyn NormalConstraints>, reach: f32, manifold: &mut ContactManifold
        ) -> ();
    }
}

fn depth(manifolds: &[ContactManifold]) -> f32 {
    let points = manifolds.iter().flat_map(|manifold| &manifold.points);
    points.map(|point| -point.dist).fold(0.0, f32::max)
}
