//! Shows lights and cameras in the editor.

use safi_core::ecs::World;
use safi_core::gizmo::{Gizmo, GizmoColor, GizmoIcon, GizmoPainter};
use safi_core::glam::Vec3;
use safi_core::{DrawnPoses, Engine, Shape};

use crate::{
    AreaLight, Camera, Decal, DirectionalLight, EmitterShape, Hidden, Particles, PointLight,
    Projection, SpotLight,
};

/// How many lights show their reach, and how many cameras their view. More would hide the picture.
const MAX_OUTLINED: usize = 100;
/// A camera this near to the eye is the one that is being looked through.
const SAME_PLACE: f32 = 0.2;
const LIGHT: GizmoColor = GizmoColor::AMBER;
/// Deeper than the marker's violet, to show against a pale floor.
const FRUSTUM: GizmoColor = GizmoColor::hex(0x8a5cf5);
const EFFECT: GizmoColor = GizmoColor::hex(0xf08a5c);
const SIDES: [Vec3; 4] = [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y];

pub(crate) fn add(engine: &mut Engine) {
    engine.add_gizmo(Gizmo::new("safi/lights", "Lights", lights));
    engine.add_gizmo(Gizmo::new("safi/cameras", "Cameras", cameras));
    engine.add_gizmo(Gizmo::new("safi/effects", "Particles and decals", effects));
}

fn lights(world: &World, painter: &mut GizmoPainter<'_>) {
    painter.each(|painter, entity, _: &PointLight| {
        painter.marker(entity, Vec3::ZERO, GizmoIcon::Light, LIGHT);
    });
    painter.each(|painter, entity, _: &SpotLight| {
        painter.marker(entity, Vec3::ZERO, GizmoIcon::SpotLight, LIGHT);
    });
    painter.each(|painter, entity, _: &AreaLight| {
        painter.marker(entity, Vec3::ZERO, GizmoIcon::Light, LIGHT);
    });
    painter.each(|painter, entity, _: &DirectionalLight| {
        painter.marker(entity, Vec3::ZERO, GizmoIcon::Sun, LIGHT);
    });
    let poses = DrawnPoses::of(world);
    for &entity in painter.view().selection.iter().take(MAX_OUTLINED) {
        let Some(pose) = poses.transform(entity) else {
            continue;
        };
        let pose = pose.with_scale(Vec3::ONE).affine();
        painter.in_space(pose, |painter| {
            if let Some(light) = world.get::<PointLight>(entity) {
                painter.shape(Shape::sphere(light.range), LIGHT);
            }
            if let Some(light) = world.get::<SpotLight>(entity) {
                let (radius, depth) = light.outer_angle.sin_cos();
                let (radius, centre) = (radius * light.range, Vec3::NEG_Z * depth * light.range);
                painter.circle(centre, Vec3::Z, radius, LIGHT);
                for side in SIDES {
                    painter.line(Vec3::ZERO, centre + side * radius, LIGHT);
                }
            }
            if let Some(light) = world.get::<AreaLight>(entity) {
                let corners = [
                    (-0.5, -0.5),
                    (0.5, -0.5),
                    (0.5, 0.5),
                    (-0.5, 0.5),
                    (-0.5, -0.5),
                ];
                let corner = |(x, y)| Vec3::new(x * light.width, y * light.height, 0.0);
                painter.path(corners.map(corner), LIGHT);
                painter.line(Vec3::ZERO, Vec3::NEG_Z, LIGHT);
            }
            if world.has::<DirectionalLight>(entity) {
                painter.circle(Vec3::ZERO, Vec3::Z, 0.3, LIGHT);
                for side in SIDES {
                    painter.line(side * 0.3, side * 0.3 + Vec3::NEG_Z * 1.5, LIGHT);
                }
            }
        });
    }
}

fn effects(world: &World, painter: &mut GizmoPainter<'_>) {
    painter.each(|painter, entity, _: &Particles| {
        painter.marker(entity, Vec3::ZERO, GizmoIcon::Particles, EFFECT);
    });
    painter.each(|painter, entity, _: &Decal| {
        painter.marker(entity, Vec3::ZERO, GizmoIcon::Decal, EFFECT);
    });
    let poses = DrawnPoses::of(world);
    for &entity in painter.view().selection.iter().take(MAX_OUTLINED) {
        painter.in_space(poses.get(entity).unwrap_or_default(), |painter| {
            let cuboid = |size: Vec3| Shape::cuboid(size.x, size.y, size.z);
            match world.get::<Particles>(entity).map(|own| own.shape) {
                Some(EmitterShape::Sphere { radius }) => {
                    painter.shape(Shape::sphere(radius), EFFECT)
                }
                Some(EmitterShape::Cuboid { size }) => painter.shape(cuboid(size), EFFECT),
                Some(EmitterShape::Disc { radius } | EmitterShape::Ring { radius }) => {
                    painter.circle(Vec3::ZERO, Vec3::Y, radius, EFFECT);
                }
                _ => {}
            }
            if let Some(decal) = world.get::<Decal>(entity) {
                painter.shape(cuboid(decal.size), EFFECT);
                painter.arrow(Vec3::Z * decal.size.z / 2.0, Vec3::ZERO, EFFECT);
            }
        });
    }
}

fn cameras(world: &World, painter: &mut GizmoPainter<'_>) {
    let eye = painter.view().eye;
    let mut outlined = 0;
    painter.each(|painter, entity, camera: &Camera| {
        painter.marker(entity, Vec3::ZERO, GizmoIcon::Camera, GizmoColor::VIOLET);
        let is_apart = painter.to_world(Vec3::ZERO).distance(eye) > SAME_PLACE;
        if outlined < MAX_OUTLINED && is_apart && !Hidden::covers(world, entity) {
            outlined += 1;
            frustum(painter, camera.projection());
        }
    });
}

/// The first metre of a view.
fn frustum(painter: &mut GizmoPainter<'_>, projection: Projection) {
    let (near, far) = match projection {
        Projection::Perspective { fov_y, .. } => (0.0, (fov_y / 2.0).tan()),
        Projection::Orthographic { height, .. } => (height / 2.0, height / 2.0),
    };
    let aspect = painter.view().aspect;
    let signs = [
        (1.0, 1.0),
        (-1.0, 1.0),
        (-1.0, -1.0),
        (1.0, -1.0),
        (1.0, 1.0),
    ];
    let ring = |half: f32, z| signs.map(|(x, y)| Vec3::new(x * half * aspect, y * half, z));
    let (near, far) = (ring(near, 0.0), ring(far, -1.0));
    painter.path(far, FRUSTUM);
    if near[0] != near[1] {
        painter.path(near, FRUSTUM);
    }
    for corner in 0..4 {
        painter.line(near[corner], far[corner], FRUSTUM);
    }
}
