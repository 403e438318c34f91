//! Makes colliders, lights and cameras visible.

use std::f32::consts::TAU;

use egui::{Color32, Rect, Rgba, Ui, vec2};
use safi_assets::{Camera, DirectionalLight, Line, PointLight, Projection, SpotLight};
use safi_core::ecs::{Component, Entity, World};
use safi_core::glam::{Affine3A, Vec3, Vec4};
use safi_core::{DrawnPoses, GlobalTransform};
use safi_physics::{BodyKind, Outline};

use super::View;
use crate::desk::Desk;
use crate::selection::Selection;
use crate::settings::Settings;
use crate::{icons, theme, widgets};

/// Of each kind. More would hide the picture.
const MAX_MARKERS: usize = 100;
/// How many of the selected entities and their descendants show their colliders.
const MAX_OUTLINED: usize = 1000;
const MARKER_RADIUS: f32 = 11.0;
/// Deeper than the theme's violet, to show against a pale floor.
const FRUSTUM: Color32 = Color32::from_rgb(0x8a, 0x5c, 0xf5);

fn placed<T: Component>(world: &World) -> impl Iterator<Item = (Entity, &T, &GlobalTransform)> {
    world.read::<(Entity, &T, &GlobalTransform)>().into_iter()
}

/// Paints an icon on each light and camera, and gives the one under the pointer.
pub(super) fn markers(ui: &Ui, desk: &Desk, view: View) -> Option<Entity> {
    let mut hovered = None;
    let mut mark = |icon, color: Color32, all: &mut dyn Iterator<Item = (Entity, Vec3)>| {
        let eye = Vec3::from(view.lens.world_from_view.translation);
        let seen = all.filter(|(_, position)| position.distance(eye) > 0.2);
        let seen = seen.filter_map(|(entity, position)| Some((entity, view.project(position)?)));
        for (entity, at) in seen
            .filter(|(_, at)| view.rect.contains(*at))
            .take(MAX_MARKERS)
        {
            let rect = Rect::from_center_size(at, vec2(2.0, 2.0) * MARKER_RADIUS);
            let under = ui.rect_contains_pointer(rect);
            hovered = under.then_some(entity).or(hovered);
            let lit = under || desk.selection.contains(entity);
            let edge = color.gamma_multiply(if lit { 1.0 } else { 0.3 });
            (ui.painter()).circle(
                at,
                MARKER_RADIUS,
                theme::BACKDROP.gamma_multiply(0.75),
                (1.2, edge),
            );
            widgets::icon(ui, rect, icon, color);
        }
    };
    fn positions<T: Component>(world: &World) -> impl Iterator<Item = (Entity, Vec3)> {
        placed::<T>(world).map(|(entity, _, pose)| (entity, pose.position()))
    }
    let world = desk.world();
    mark(
        icons::LIGHT,
        theme::AMBER,
        &mut positions::<PointLight>(world),
    );
    mark(
        icons::SPOT,
        theme::AMBER,
        &mut positions::<SpotLight>(world),
    );
    mark(
        icons::SUN,
        theme::AMBER,
        &mut positions::<DirectionalLight>(world),
    );
    mark(
        icons::CAMERA,
        theme::VIOLET,
        &mut positions::<Camera>(world),
    );
    hovered
}

/// Adds the edges of colliders, the reach of the selected lights, and cameras' fields of view.
pub(crate) fn lines(
    world: &World,
    selection: &Selection,
    settings: &Settings,
    view: View,
    out: &mut Vec<Line>,
) {
    let drawn = DrawnPoses::of(world);
    let add = |edge: Outline| {
        let color = match edge.kind {
            _ if edge.sensor => theme::AMBER,
            BodyKind::Dynamic => theme::GREEN,
            _ => theme::ICE,
        };
        // A moving body is drawn between two steps, and its collider goes with it.
        let between = drawn.get(edge.entity);
        let lag = between.zip(world.get::<GlobalTransform>(edge.entity));
        let lag = lag.map_or(Vec3::ZERO, |(drawn, now)| {
            Vec3::from(drawn.translation) - now.position()
        });
        out.push(Line::new(edge.from + lag, edge.to + lag, linear(color)));
    };
    if settings.all_colliders {
        safi_physics::outlines(world, |_| true, add);
    } else {
        let family = |top| std::iter::once(top).chain(world.hierarchy().descendants(top));
        let selected = selection.tops(world).into_iter().flat_map(family);
        safi_physics::outlines_of(world, selected.take(MAX_OUTLINED), add);
    }
    if !settings.markers {
        return;
    }
    for &entity in selection.all().iter().take(MAX_MARKERS) {
        let Some(pose) = world.get::<GlobalTransform>(entity) else {
            continue;
        };
        let mut pen = Pen::new(pose, theme::AMBER, out);
        if let Some(light) = world.get::<PointLight>(entity) {
            for (u, v) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
                pen.circle(Vec3::ZERO, u * light.range, v * light.range);
            }
        }
        if let Some(light) = world.get::<SpotLight>(entity) {
            let (radius, depth) = light.outer_angle.sin_cos();
            let (radius, centre) = (radius * light.range, Vec3::NEG_Z * depth * light.range);
            pen.circle(centre, Vec3::X * radius, Vec3::Y * radius);
            for side in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
                pen.path(&[Vec3::ZERO, centre + side * radius]);
            }
        }
        if world.has::<DirectionalLight>(entity) {
            pen.circle(Vec3::ZERO, Vec3::X * 0.3, Vec3::Y * 0.3);
            for side in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y] {
                pen.path(&[side * 0.3, side * 0.3 + Vec3::NEG_Z * 1.5]);
            }
        }
    }
    let eye = Vec3::from(view.lens.world_from_view.translation);
    let others = placed::<Camera>(world).filter(|(.., pose)| pose.position().distance(eye) > 0.2);
    for (_, camera, pose) in others.take(MAX_MARKERS) {
        Pen::new(pose, FRUSTUM, out).frustum(camera.projection(), view.rect.aspect_ratio());
    }
}

fn linear(color: Color32) -> Vec4 {
    Rgba::from(color).to_array().into()
}

/// Draws in an entity's space, without its scale.
struct Pen<'a> {
    pose: Affine3A,
    color: Vec4,
    out: &'a mut Vec<Line>,
}

impl<'a> Pen<'a> {
    fn new(pose: &GlobalTransform, color: Color32, out: &'a mut Vec<Line>) -> Self {
        let pose = pose.to_transform().with_scale(Vec3::ONE).affine();
        let color = linear(color);
        Self { pose, color, out }
    }

    fn path(&mut self, points: &[Vec3]) {
        for ends in points.windows(2) {
            let [from, to] = [0, 1].map(|end| self.pose.transform_point3(ends[end]));
            self.out.push(Line::new(from, to, self.color));
        }
    }

    fn circle(&mut self, centre: Vec3, u: Vec3, v: Vec3) {
        self.path(&std::array::from_fn::<_, 49, _>(|index| {
            let (sin, cos) = (index as f32 / 48.0 * TAU).sin_cos();
            centre + u * cos + v * sin
        }));
    }

    /// The first metre of a view.
    fn frustum(&mut self, projection: Projection, aspect: f32) {
        let (near, far) = match projection {
            Projection::Perspective { fov_y, .. } => (0.0, (fov_y / 2.0).tan()),
            Projection::Orthographic { height, .. } => (height / 2.0, height / 2.0),
        };
        let signs = [
            (1.0, 1.0),
            (-1.0, 1.0),
            (-1.0, -1.0),
            (1.0, -1.0),
            (1.0, 1.0),
        ];
        let ring = |half: f32, z| signs.map(|(x, y)| Vec3::new(x * half * aspect, y * half, z));
        let (near, far) = (ring(near, 0.0), ring(far, -1.0));
        self.path(&far);
        if near[0] != near[1] {
            self.path(&near);
        }
        for corner in 0..4 {
            self.path(&[near[corner], far[corner]]);
        }
    }
}
