//! What a gizmo draws with.

use std::collections::HashSet;
use std::f32::consts::{PI, TAU};

use glam::{Affine3A, Vec3};
use safi_ecs::{Component, Entity, World};

use super::drawing::{GizmoColor, GizmoDrawing, GizmoIcon, GizmoLine, GizmoMarker};
use crate::{DrawnPoses, Shape};

/// Keeps a frame short when a whole level is selected.
const MAX_SELECTED: usize = 1000;
const SEGMENTS_PER_CIRCLE: f32 = 48.0;

/// How a tool is looking at the world.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GizmoView<'a> {
    /// Where the camera is.
    pub eye: Vec3,
    /// The picture's width over its height.
    pub aspect: f32,
    /// The selected entities.
    pub selection: &'a [Entity],
}

impl<'a> GizmoView<'a> {
    /// A view with all of its fields.
    pub fn new(eye: Vec3, aspect: f32, selection: &'a [Entity]) -> Self {
        Self {
            eye,
            aspect,
            selection,
        }
    }
}

impl Default for GizmoView<'_> {
    /// A square picture from the origin, with nothing selected.
    fn default() -> Self {
        Self::new(Vec3::ZERO, 1.0, &[])
    }
}

/// Draws lines, wire shapes and markers for a [`Gizmo`](crate::gizmo::Gizmo).
///
/// Points are in the world, except inside [`each`](Self::each) and [`in_space`](Self::in_space).
/// Whatever is not finite is left out.
pub struct GizmoPainter<'a> {
    world: &'a World,
    view: GizmoView<'a>,
    only_selected: bool,
    drawing: &'a mut GizmoDrawing,
    space: Affine3A,
    on_top: bool,
}

impl<'a> GizmoPainter<'a> {
    pub(super) fn new(
        world: &'a World,
        view: GizmoView<'a>,
        only_selected: bool,
        drawing: &'a mut GizmoDrawing,
    ) -> Self {
        Self {
            world,
            view,
            only_selected,
            drawing,
            space: Affine3A::IDENTITY,
            on_top: false,
        }
    }

    /// The camera and the selection.
    pub fn view(&self) -> GizmoView<'a> {
        self.view
    }

    /// The entities to draw for, or `None` for all. These are the selected ones and their
    /// descendants, once each and 1,000 at most.
    pub fn subset(&self) -> Option<Vec<Entity>> {
        self.only_selected.then(|| {
            let mut subset = Vec::new();
            let mut seen = HashSet::new();
            for &top in self.view.selection {
                if !self.world.contains(top) || seen.contains(&top) {
                    continue;
                }
                let family = std::iter::once(top).chain(self.world.hierarchy().descendants(top));
                let room = MAX_SELECTED - subset.len();
                subset.extend(family.filter(|&entity| seen.insert(entity)).take(room));
                if subset.len() == MAX_SELECTED {
                    break;
                }
            }
            subset
        })
    }

    /// Calls `paint` for each entity in the gizmo's scope that has a `T` and a `Transform`. Points
    /// are then relative to the entity's drawn position and rotation. Its scale is left out, so
    /// lengths stay in metres.
    pub fn each<T: Component>(&mut self, mut paint: impl FnMut(&mut Self, Entity, &T)) {
        let (world, subset) = (self.world, self.subset());
        let poses = DrawnPoses::of(world);
        let outer = self.space;
        let mut visit = |entity, value: &T| {
            if let Some(pose) = poses.transform(entity) {
                self.space = pose.with_scale(Vec3::ONE).affine();
                paint(self, entity, value);
            }
        };
        if let Some(subset) = subset {
            for entity in subset {
                if let Some(value) = world.get(entity) {
                    visit(entity, value);
                }
            }
        } else {
            for (entity, value) in world.read::<(Entity, &T)>() {
                visit(entity, value);
            }
        }
        self.space = outer;
    }

    /// Calls `paint` with points in a space of its own, which `pose` places in the present one.
    pub fn in_space(&mut self, pose: Affine3A, paint: impl FnOnce(&mut Self)) {
        let outer = self.space;
        self.space *= pose;
        paint(self);
        self.space = outer;
    }

    /// Where a point of the present space is in the world.
    pub fn to_world(&self, point: Vec3) -> Vec3 {
        self.space.transform_point3(point)
    }

    /// Whether the lines that follow show through what is in front of them. At first they do not.
    pub fn set_on_top(&mut self, on_top: bool) {
        self.on_top = on_top;
    }

    /// An icon that selects `entity` when it is clicked.
    pub fn marker(&mut self, entity: Entity, position: Vec3, icon: GizmoIcon, color: GizmoColor) {
        let position = self.to_world(position);
        if position.is_finite() {
            self.drawing.markers.push(GizmoMarker {
                entity,
                position,
                icon,
                color,
            });
        }
    }

    /// A straight line.
    pub fn line(&mut self, from: Vec3, to: Vec3, color: GizmoColor) {
        let (from, to) = (self.to_world(from), self.to_world(to));
        if from.is_finite() && to.is_finite() {
            self.drawing.lines.push(GizmoLine {
                from,
                to,
                color,
                on_top: self.on_top,
            });
        }
    }

    /// Lines from each point to the next.
    pub fn path(&mut self, points: impl IntoIterator<Item = Vec3>, color: GizmoColor) {
        let mut last = None;
        for point in points {
            if let Some(last) = last.replace(point) {
                self.line(last, point, color);
            }
        }
    }

    /// A line with a head at `to`.
    pub fn arrow(&mut self, from: Vec3, to: Vec3, color: GizmoColor) {
        let Some(forward) = (to - from).try_normalize() else {
            return;
        };
        self.line(from, to, color);
        let head = from.distance(to) * 0.15;
        let (u, v) = forward.any_orthonormal_pair();
        for side in [u, v, -u, -v] {
            self.line(to, to + (side * 0.35 - forward) * head, color);
        }
    }

    /// A circle that faces along `normal`.
    pub fn circle(&mut self, centre: Vec3, normal: Vec3, radius: f32, color: GizmoColor) {
        let (u, v) = normal.normalize_or(Vec3::Y).any_orthonormal_pair();
        self.arc(centre, u * radius, v * radius, TAU, color);
    }

    /// The edges of a solid around the origin. Use [`in_space`](Self::in_space) to move it.
    pub fn shape(&mut self, shape: Shape, color: GizmoColor) {
        const SIDES: [Vec3; 4] = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
        match shape {
            Shape::Cuboid { size } => {
                for axis in 0..3 {
                    let [along, u, v] = [0, 1, 2].map(|n| Vec3::AXES[(axis + n) % 3] * size / 2.0);
                    for middle in [u + v, u - v, v - u, -u - v] {
                        self.line(middle - along, middle + along, color);
                    }
                }
            }
            Shape::Sphere { radius } => {
                for normal in Vec3::AXES {
                    self.circle(Vec3::ZERO, normal, radius, color);
                }
            }
            Shape::Capsule { radius, length } => {
                self.shape(Shape::cylinder(radius, length), color);
                for up in [Vec3::Y, Vec3::NEG_Y] {
                    for side in [Vec3::X, Vec3::Z] {
                        self.arc(up * length / 2.0, side * radius, up * radius, PI, color);
                    }
                }
            }
            Shape::Cylinder { radius, height } => {
                let top = Vec3::Y * height / 2.0;
                self.circle(top, Vec3::Y, radius, color);
                self.circle(-top, Vec3::Y, radius, color);
                for side in SIDES {
                    self.line(side * radius - top, side * radius + top, color);
                }
            }
            Shape::Cone { radius, height } => {
                let top = Vec3::Y * height / 2.0;
                self.circle(-top, Vec3::Y, radius, color);
                for side in SIDES {
                    self.line(side * radius - top, top, color);
                }
            }
        }
    }

    /// Starts at `centre + u`, and turns towards `centre + v`.
    fn arc(&mut self, centre: Vec3, u: Vec3, v: Vec3, radians: f32, color: GizmoColor) {
        let segments = (SEGMENTS_PER_CIRCLE * radians / TAU).round();
        let points = (0..=segments as u32).map(|index| {
            let (sin, cos) = (radians * index as f32 / segments).sin_cos();
            centre + u * cos + v * sin
        });
        self.path(points, color);
    }
}
