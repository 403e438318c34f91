//! An entity's outline at another place than its own.

use std::f32::consts::TAU;

use egui::Pos2;
use safi_core::ecs::{Entity, World};
use safi_core::glam::{Affine3A, Vec3, vec3};
use safi_core::{GlobalTransform, Shape};
use safi_visual::{CustomMesh, LoadedModel, Mesh};

use super::view::View;

const MAX_PARTS: usize = 24;
const MAX_POINTS: usize = 400;

/// The points of each part, in the space of the entity without its scale.
pub(super) struct Silhouette(Vec<Vec<Vec3>>);

impl Silhouette {
    /// Models are taken at rest. It has no parts if the entity is gone, or draws nothing.
    pub(super) fn of(world: &World, entity: Entity) -> Self {
        let (_, rotation, position) =
            GlobalTransform::compute(world, entity).to_scale_rotation_translation();
        let from_world = Affine3A::from_rotation_translation(rotation, position).inverse();
        let mut parts: Vec<Vec<Vec3>> = Vec::new();
        for member in [entity]
            .into_iter()
            .chain(world.hierarchy().descendants(entity))
            .take(MAX_PARTS)
        {
            let place = from_world * GlobalTransform::compute(world, member);
            let mut add = |place: Affine3A, points: Vec<Vec3>| {
                parts.push(
                    points
                        .into_iter()
                        .map(|point| place.transform_point3(point))
                        .collect(),
                );
            };
            world
                .get::<Shape>(member)
                .inspect(|shape| add(place, surface_of(shape)));
            world
                .get::<CustomMesh>(member)
                .inspect(|own| add(place, some_points(own.mesh())));
            if let Some(model) = world.get::<LoadedModel>(member).map(LoadedModel::data) {
                let mut nodes = Vec::new();
                model.model_from_nodes(&model.rest_pose(), &mut nodes);
                for (node, from_node) in model.nodes.iter().zip(nodes).filter(|own| own.0.visible) {
                    let place = if node.skin.is_some() {
                        place
                    } else {
                        place * from_node
                    };
                    (node.parts.iter().take(MAX_PARTS))
                        .for_each(|part| add(place, some_points(&part.mesh)));
                }
            }
        }
        parts.truncate(MAX_PARTS);
        Self(parts)
    }

    /// A convex outline on the screen for each part that is wholly in front of the camera.
    pub(super) fn outlines(&self, place: Affine3A, view: View) -> impl Iterator<Item = Vec<Pos2>> {
        let project = move |part: &Vec<Vec3>| {
            part.iter()
                .map(|&point| view.project(place.transform_point3(point)))
                .collect()
        };
        self.0.iter().filter_map(project).map(convex_hull)
    }
}

fn some_points(mesh: &Mesh) -> Vec<Vec3> {
    let stride = mesh.positions.len().div_ceil(MAX_POINTS).max(1);
    mesh.positions
        .iter()
        .step_by(stride)
        .map(|&point| point.into())
        .collect()
}

fn surface_of(shape: &Shape) -> Vec<Vec3> {
    let half = shape.size() / 2.0;
    // Rings round the Y axis, each as its radius and its height.
    let rounded = |radius: f32| {
        let ring = move |nth: i8| {
            let (sin, cos) = safi_core::math::sin_cos(f32::from(nth) * TAU / 24.0);
            (radius * cos, radius * sin)
        };
        let straight = half.y - radius;
        (0..=6)
            .map(ring)
            .flat_map(|(radius, y)| [(radius, y + straight), (radius, -y - straight)])
            .collect()
    };
    let rings: Vec<(f32, f32)> = match *shape {
        Shape::Sphere { radius } | Shape::Capsule { radius, .. } => rounded(radius),
        Shape::Cylinder { radius, .. } => vec![(radius, half.y), (radius, -half.y)],
        Shape::Cone { radius, .. } => vec![(0.0, half.y), (radius, -half.y)],
        _ => {
            let sign = |corner: u8, bit: u8| if corner & bit == 0 { -1.0 } else { 1.0 };
            return (0..8)
                .map(|corner| half * vec3(sign(corner, 1), sign(corner, 2), sign(corner, 4)))
                .collect();
        }
    };
    let around = |(radius, y): (f32, f32)| {
        let point = move |nth: u8| safi_core::math::sin_cos(f32::from(nth) * TAU / 20.0);
        (0..20)
            .map(point)
            .map(move |(sin, cos)| vec3(radius * cos, y, radius * sin))
    };
    rings.into_iter().flat_map(around).collect()
}

/// By Andrew's monotone chain. It runs clockwise on the screen, as egui wants.
fn convex_hull(mut points: Vec<Pos2>) -> Vec<Pos2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull: Vec<Pos2> = Vec::new();
    for _ in 0..2 {
        let start = hull.len();
        for &point in &points {
            while let [.., a, b] = hull[start..]
                && (b - a).x * (point - a).y - (b - a).y * (point - a).x <= 0.01
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}
