//! The editor's own camera, which is no entity and so no part of the simulation.

use std::f32::consts::FRAC_PI_2;

use safi_core::glam::{Affine3A, EulerRot, Quat, Vec2, Vec3};
use safi_visual::{DrawCamera, Projection};

const FOV_Y: f32 = 45f32.to_radians();
const RADIANS_PER_POINT: f32 = 0.006;
const MIN_DISTANCE: f32 = 0.01;
const MAX_DISTANCE: f32 = 100_000.0;

/// Looks at `target` from `distance` away.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct OrbitCamera {
    pub(crate) target: Vec3,
    pub(crate) distance: f32,
    pub(crate) orthographic: bool,
    /// Multiplies the speed of flight.
    pub(crate) fly_speed: f32,
    yaw: f32,
    pitch: f32,
}

impl Default for OrbitCamera {
    fn default() -> Self {
        Self::looking_at(Vec3::new(5.0, 4.0, 8.0), Vec3::Y)
    }
}

impl OrbitCamera {
    pub(crate) fn looking_at(eye: Vec3, target: Vec3) -> Self {
        let mut camera = Self {
            target,
            distance: eye.distance(target).clamp(MIN_DISTANCE, MAX_DISTANCE),
            orthographic: false,
            fly_speed: 1.0,
            yaw: 0.0,
            pitch: 0.0,
        };
        camera.view_from(eye - target);
        camera
    }

    pub(crate) fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    fn eye(&self) -> Vec3 {
        self.target + self.rotation() * Vec3::Z * self.distance
    }

    /// Metres from the bottom of the picture to its top, at the target.
    fn height(&self) -> f32 {
        2.0 * self.distance * (FOV_Y / 2.0).tan()
    }

    pub(crate) fn lens(&self) -> DrawCamera {
        let projection = if self.orthographic {
            let reach = self.distance * 4.0 + 200.0;
            Projection::Orthographic {
                height: self.height(),
                near: -reach,
                far: reach,
            }
        } else {
            Projection::Perspective {
                fov_y: FOV_Y,
                near: (self.distance * 0.02).min(0.05),
            }
        };
        DrawCamera {
            world_from_view: Affine3A::from_rotation_translation(self.rotation(), self.eye()),
            projection,
        }
    }

    /// Moves round the target until the eye is on this side of it.
    pub(crate) fn view_from(&mut self, side: Vec3) {
        let back = side.normalize_or(Vec3::Z);
        // Adding zero turns -0 into 0, for which `atan2` would otherwise give half a turn.
        self.yaw = (back.x + 0.0).atan2(back.z + 0.0);
        self.pitch = -back.y.clamp(-1.0, 1.0).asin();
    }

    /// Goes to where another camera is, and faces its way.
    pub(crate) fn look_through(&mut self, other: &DrawCamera) {
        let pose = other.world_from_view;
        if pose.is_finite() {
            self.view_from(pose.z_axis.into());
            self.target += Vec3::from(pose.translation) - self.eye();
        }
    }

    /// The same view from within another space, as far as a camera that stays upright can have it.
    pub(crate) fn in_space(self, from_world: Affine3A) -> Self {
        let moved = Self::looking_at(
            from_world.transform_point3(self.eye()),
            from_world.transform_point3(self.target),
        );
        Self {
            orthographic: self.orthographic,
            fly_speed: self.fly_speed,
            ..moved
        }
    }

    pub(crate) fn orbit(&mut self, points: Vec2) {
        self.yaw -= points.x * RADIANS_PER_POINT;
        self.pitch = (self.pitch - points.y * RADIANS_PER_POINT).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Turns on the spot.
    pub(crate) fn look(&mut self, points: Vec2) {
        let eye = self.eye();
        self.orbit(points * 0.5);
        self.target += eye - self.eye();
    }

    /// Slides so that what is at the target's depth follows the pointer.
    pub(crate) fn pan(&mut self, points: Vec2, view_height: f32) {
        let metres = points * self.height() / view_height.max(1.0);
        self.target += self.rotation() * Vec3::new(-metres.x, metres.y, 0.0);
    }

    /// A factor above 1 comes closer.
    pub(crate) fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(MIN_DISTANCE, MAX_DISTANCE);
    }

    /// Flies right, straight up and back by the parts of `heading`.
    pub(crate) fn fly(&mut self, heading: Vec3, seconds: f32) {
        let direction = self.rotation() * heading.with_y(0.0) + Vec3::Y * heading.y;
        let speed = self.fly_speed * (self.distance * 0.6).max(0.5);
        self.target += direction.normalize_or_zero() * speed * seconds;
    }

    /// Fits a sphere into a view of this aspect.
    pub(crate) fn frame(&mut self, centre: Vec3, radius: f32, aspect: f32) {
        if centre.is_finite() && radius.is_finite() {
            let half_angle = ((FOV_Y / 2.0).tan() * aspect.clamp(0.1, 1.0)).atan();
            self.target = centre;
            self.distance = (radius * 1.2 / half_angle.sin()).clamp(MIN_DISTANCE, MAX_DISTANCE);
        }
    }
}
