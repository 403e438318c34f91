//! Boxes, spheres and frusta.

use glam::{Affine3A, Vec3A, Vec4};

/// An axis-aligned box, which may be empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aabb {
    pub(crate) min: Vec3A,
    pub(crate) max: Vec3A,
}

impl Aabb {
    pub(crate) const EMPTY: Self = Self {
        min: Vec3A::INFINITY,
        max: Vec3A::NEG_INFINITY,
    };

    #[inline]
    pub(crate) fn around(centre: Vec3A, half: Vec3A) -> Self {
        Self {
            min: centre - half,
            max: centre + half,
        }
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.min.x > self.max.x
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    #[inline]
    pub(crate) fn including(self, point: Vec3A) -> Self {
        self.union(Self {
            min: point,
            max: point,
        })
    }

    #[inline]
    pub(crate) fn centre(self) -> Vec3A {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub(crate) fn half(self) -> Vec3A {
        (self.max - self.min) * 0.5
    }

    #[inline]
    pub(crate) fn grown(self, margin: f32) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    #[inline]
    pub(crate) fn transformed(self, transform: Affine3A) -> Self {
        Self::around(
            transform.transform_point3a(self.centre()),
            transform.matrix3.abs() * self.half(),
        )
    }

    /// A box and a transform that hold this one, whatever rotation takes the place of `transform`'s.
    pub(crate) fn turned_any_way(self, transform: Affine3A) -> (Self, Affine3A) {
        let axes = transform.matrix3;
        let scale = Vec3A::from([axes.x_axis, axes.y_axis, axes.z_axis].map(Vec3A::length));
        let reach = (self.min.abs().max(self.max.abs()) * scale).length();
        let place = Affine3A::from_translation(transform.translation.into());
        (Self::around(Vec3A::ZERO, Vec3A::splat(reach)), place)
    }

    /// How far along a ray the first of the box's three far sides is.
    pub(crate) fn ray_exit(self, origin: Vec3A, direction: Vec3A) -> f32 {
        let far_corner = Vec3A::select(direction.cmpgt(Vec3A::ZERO), self.max, self.min);
        let distances = (far_corner - origin) / direction;
        Vec3A::select(direction.cmpeq(Vec3A::ZERO), Vec3A::MAX, distances).min_element()
    }

    /// The least and the greatest distance of the box from a plane.
    pub(crate) fn span(self, plane: Vec4) -> (f32, f32) {
        let middle = plane.dot(self.centre().extend(1.0));
        let reach = Vec3A::from_vec4(plane).abs().dot(self.half());
        (middle - reach, middle + reach)
    }

    /// [`span`](Self::span) for the part of the box that is inside the four `sides` of a view, which
    /// are parallel to the plane's normal. The first is the greater if no part is.
    pub(crate) fn span_within(self, plane: Vec4, sides: &[Vec4]) -> (f32, f32) {
        let mut span = (f32::INFINITY, f32::NEG_INFINITY);
        let corner = |bits: u32| {
            let high = glam::BVec3A::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            Vec3A::select(high, self.max, self.min).extend(1.0)
        };
        let (mut face, mut kept) = (Vec::new(), Vec::new());
        for (along, a, b) in [(1, 2, 4), (2, 4, 1), (4, 1, 2)] {
            for start in [0, along] {
                face.extend([0, a, a | b, b].map(|bits| corner(start | bits)));
                for side in sides {
                    for (&from, &to) in face.iter().zip(face.iter().cycle().skip(1)) {
                        let [here, there] = [from, to].map(|point| side.dot(point));
                        kept.extend((here >= 0.0).then_some(from));
                        kept.extend(
                            ((here >= 0.0) != (there >= 0.0))
                                .then(|| from.lerp(to, here / (here - there))),
                        );
                    }
                    face.clear();
                    face.append(&mut kept);
                }
                for depth in face.drain(..).map(|point| plane.dot(point)) {
                    span = (span.0.min(depth), span.1.max(depth));
                }
            }
        }
        span
    }

    /// A centre and a radius that hold the transformed box, even when it is sheared.
    #[inline]
    pub(crate) fn sphere(self, transform: Affine3A) -> (Vec3A, f32) {
        let (axes, half) = (transform.matrix3, self.half());
        let (x, y, z) = (
            axes.x_axis * half.x,
            axes.y_axis * half.y,
            axes.z_axis * half.z,
        );
        let shear = x.dot(y).abs() + y.dot(z).abs() + z.dot(x).abs();
        let squared = (x * x + y * y + z * z).element_sum() + 2.0 * shear;
        (transform.transform_point3a(self.centre()), squared.sqrt())
    }
}

/// Six planes with unit normals that face inward.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Frustum(pub(crate) [Vec4; 6]);

impl Frustum {
    /// A plane that has everything in front of it.
    pub(crate) const OPEN: Vec4 = Vec4::W;

    /// The radius is `w`, of either sign. With a radius of 0 it is never seen.
    pub(crate) fn sees_sphere(&self, sphere: Vec4) -> bool {
        let centre = sphere.with_w(1.0);
        sphere.w != 0.0
            && self
                .0
                .iter()
                .all(|plane| plane.dot(centre) > -sphere.w.abs())
    }

    pub(crate) fn sees_box(&self, aabb: Aabb) -> bool {
        !aabb.is_empty() && self.0.iter().all(|&plane| aabb.span(plane).1 >= 0.0)
    }
}
