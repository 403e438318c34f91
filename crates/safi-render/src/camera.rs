//! The camera, made safe to draw with.

use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3, Vec3A, Vec4};
use safi_draw::DrawCamera;
use safi_draw::model::Projection;

use crate::volume::Frustum;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    /// Without scale or shear.
    pub(crate) world_from_view: Affine3A,
    pub(crate) view_from_world: Affine3A,
    pub(crate) clip_from_view: Mat4,
    pub(crate) clip_from_world: Mat4,
    pub(crate) frustum: Frustum,
    /// Gives a point's distance ahead of the camera.
    pub(crate) depth_plane: Vec4,
    pub(crate) orthographic: bool,
    /// Half the picture's extent: in metres if orthographic, else at a depth of 1.
    pub(crate) half: Vec2,
    pub(crate) near: f32,
    pub(crate) far: f32,
    pub(crate) size: UVec2,
}

/// `value` within `min..=max`, or `fallback` for a NaN.
pub(crate) fn sane(value: f32, min: f32, max: f32, fallback: f32) -> f32 {
    if value.is_nan() {
        fallback
    } else {
        value.clamp(min, max)
    }
}

impl Camera {
    pub(crate) fn new(camera: &DrawCamera, size: UVec2) -> Self {
        let pose = camera.world_from_view;
        let back = pose.z_axis.normalize_or(Vec3A::Z);
        let right = pose
            .y_axis
            .cross(back)
            .normalize_or(back.any_orthonormal_vector());
        let eye = if pose.translation.is_finite() {
            pose.translation
        } else {
            Vec3A::ZERO
        };
        let world_from_view = Affine3A::from_cols(right, back.cross(right), back, eye);
        let view_from_world = world_from_view.inverse();

        let (half_height, near, far) = match camera.projection {
            Projection::Perspective { fov_y, near } => {
                let half_angle = sane(fov_y, 1e-4, 3.1, 0.8) / 2.0;
                (half_angle.tan(), sane(near, 1e-5, 1e9, 0.05), f32::INFINITY)
            }
            Projection::Orthographic { height, near, far } => {
                let near = sane(near, -1e6, 1e6, 0.0);
                let far = sane(far, near + 1e-3 + near.abs() * 1e-5, 2e6, near + 1e3);
                (sane(height, 1e-6, 1e9, 1.0) / 2.0, near, far)
            }
        };
        let orthographic = far.is_finite();
        let half = Vec2::new(size.x as f32 / size.y as f32, 1.0) * half_height;
        // Depth is reversed, which spreads a float's precision evenly over distance.
        let (z_column, w_column) = if orthographic {
            (
                Vec4::Z / (far - near),
                Vec4::new(0.0, 0.0, far / (far - near), 1.0),
            )
        } else {
            (Vec4::NEG_W, Vec4::Z * near)
        };
        let clip_from_view =
            Mat4::from_cols(Vec4::X / half.x, Vec4::Y / half.y, z_column, w_column);
        let clip_from_world = clip_from_view * Mat4::from(view_from_world);

        let [x, y, _, w] = [0, 1, 2, 3].map(|row| clip_from_world.row(row));
        let side = |plane: Vec4| plane / plane.truncate().length();
        let depth_plane = (-back).extend(back.dot(eye));
        let far_plane = if orthographic {
            Vec4::W * far - depth_plane
        } else {
            Frustum::OPEN
        };
        let near_plane = depth_plane - Vec4::W * near;
        Self {
            world_from_view,
            view_from_world,
            clip_from_view,
            clip_from_world,
            frustum: Frustum([
                side(w + x),
                side(w - x),
                side(w + y),
                side(w - y),
                near_plane,
                far_plane,
            ]),
            depth_plane,
            orthographic,
            half,
            near,
            far,
            size,
        }
    }

    /// Half the picture's extent in metres, at a depth.
    pub(crate) fn half_at(&self, depth: f32) -> Vec2 {
        if self.orthographic {
            self.half
        } else {
            self.half * depth
        }
    }

    /// A rectangle that holds a sphere's image, from (0, 0) at the picture's top left to (1, 1).
    pub(crate) fn covered_by(&self, centre: Vec3, radius: f32) -> (Vec2, Vec2) {
        let centre = self.view_from_world.transform_point3(centre);
        let [near, far] =
            [-radius, radius].map(|offset| self.half_at((offset - centre.z).max(self.near)));
        let middle = Vec2::new(centre.x, -centre.y);
        let (low, high) = (middle - radius, middle + radius);
        let corners = [(low / near).min(low / far), (high / near).max(high / far)];
        corners
            .map(|corner| (corner * 0.5 + 0.5).clamp(Vec2::ZERO, Vec2::ONE))
            .into()
    }
}
