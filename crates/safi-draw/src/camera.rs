//! A point of view, and the rays through its pixels.

use glam::{Affine3A, Vec2, Vec3};
use safi_model::Projection;

/// The point of view of a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DrawCamera {
    /// Where the camera is. Scale is ignored.
    pub world_from_view: Affine3A,
    /// Its lens.
    pub projection: Projection,
}

impl DrawCamera {
    /// A 45° perspective camera at `eye` that faces `target`, with +Y up.
    pub fn looking_at(eye: Vec3, target: Vec3) -> Self {
        let back = (eye - target).normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
        let up = back.cross(right);
        Self {
            world_from_view: Affine3A::from_cols(right.into(), up.into(), back.into(), eye.into()),
            projection: Projection::Perspective {
                fov_y: 45f32.to_radians(),
                near: 0.05,
            },
        }
    }

    /// The ray through `pixel`, counted from the top left of a picture of `size`.
    pub fn ray(&self, pixel: Vec2, size: Vec2) -> Ray {
        let pose = self.unscaled();
        let across = (pixel - size / 2.0) / size.y * Vec2::new(1.0, -1.0);
        let (origin, direction) = match self.projection {
            Projection::Perspective { fov_y, .. } => (
                Vec3::ZERO,
                (across * 2.0 * (fov_y / 2.0).tan()).extend(-1.0),
            ),
            Projection::Orthographic { height, near, .. } => {
                ((across * height).extend(-near), Vec3::NEG_Z)
            }
        };
        Ray {
            origin: pose.transform_point3(origin),
            direction: pose.transform_vector3(direction).normalize_or(Vec3::NEG_Z),
        }
    }

    /// The pixel at which `point` shows in a picture of `size`; `None` if it is behind the camera.
    pub fn project(&self, point: Vec3, size: Vec2) -> Option<Vec2> {
        let local = self.unscaled().inverse().transform_point3(point);
        let (height, near) = match self.projection {
            Projection::Perspective { fov_y, .. } => (-local.z * 2.0 * (fov_y / 2.0).tan(), 0.0),
            Projection::Orthographic { height, near, .. } => (height, near),
        };
        (-local.z > near).then(|| size / 2.0 + Vec2::new(local.x, -local.y) / height * size.y)
    }

    fn unscaled(&self) -> Affine3A {
        let pose = self.world_from_view;
        let back = pose.z_axis.normalize_or_zero();
        let right = pose.y_axis.cross(back).normalize_or_zero();
        Affine3A::from_cols(right, back.cross(right), back, pose.translation)
    }
}

impl Default for DrawCamera {
    fn default() -> Self {
        Self::looking_at(Vec3::new(4.0, 3.0, 6.0), Vec3::ZERO)
    }
}

/// A half-line in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// The way it goes, of unit length.
    pub direction: Vec3,
}

impl Ray {
    /// The point this many metres along it.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Where it meets the plane through `point`, from either side; `None` if it points away.
    pub fn meet_plane(&self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance >= 0.0 && distance.is_finite()).then(|| self.at(distance))
    }
}
