//! The game's point of view.

use glam::{Vec2, Vec3};
use safi_core::Transform;
use safi_core::ecs::Component;
use safi_core::range::{positive, within, zero_or_more};
use serde::{Deserialize, Serialize};

use crate::{DrawCamera, Projection, Ray};

/// Looks down its entity's -Z. The picture comes from the first active camera, or from a default
/// one that faces the origin. Those with a [`ScreenArea`](crate::ScreenArea) or a
/// [`RenderTexture`](crate::RenderTexture) are all drawn besides.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, path = "safi_assets::components::camera::Camera")]
#[serde(default)]
#[non_exhaustive]
pub struct Camera {
    /// Whether it may be chosen.
    pub active: bool,
    /// The vertical angle of a perspective view.
    pub fov_degrees: f32,
    /// Whether size stays the same at any distance.
    pub orthographic: bool,
    /// Metres from the bottom of an orthographic view to its top.
    pub height: f32,
    /// Distance to the closest thing drawn.
    pub near: f32,
    /// Distance to the farthest thing in an orthographic view. A perspective view has no limit.
    pub far: f32,
    /// Multiplies all light.
    pub exposure: f32,
}

impl Camera {
    /// A camera that sees `fov_degrees` from the bottom of the picture to its top.
    pub fn perspective(fov_degrees: f32) -> Self {
        Self {
            active: true,
            fov_degrees,
            orthographic: false,
            height: 10.0,
            near: 0.05,
            far: 1000.0,
            exposure: 1.0,
        }
    }

    /// A camera that sees `height` metres from the bottom of the picture to its top.
    pub fn orthographic(height: f32) -> Self {
        Self {
            orthographic: true,
            height,
            ..Self::default()
        }
    }

    /// Sets [`near`](Self::near).
    #[must_use]
    pub fn with_near(self, near: f32) -> Self {
        Self { near, ..self }
    }

    /// Sets [`exposure`](Self::exposure).
    #[must_use]
    pub fn with_exposure(self, exposure: f32) -> Self {
        Self { exposure, ..self }
    }

    /// Its lens.
    pub fn projection(&self) -> Projection {
        let Self {
            fov_degrees,
            height,
            near,
            far,
            ..
        } = *self;
        match self.orthographic {
            true => Projection::Orthographic { height, near, far },
            false => Projection::Perspective {
                fov_y: fov_degrees.to_radians(),
                near,
            },
        }
    }

    /// The ray through a place in the picture, for this camera at `pose` in the world.
    ///
    /// ```
    /// use safi_visual::Camera;
    /// use safi_core::glam::Vec3;
    /// use safi_core::{Input, Transform};
    ///
    /// fn ground_under_cursor(input: Input, camera: &Camera, pose: Transform) -> Option<Vec3> {
    ///     let ray = camera.ray(pose, input.cursor()?, input.view_size());
    ///     ray.meet_plane(Vec3::ZERO, Vec3::Y)
    /// }
    /// ```
    pub fn ray(&self, pose: Transform, place: Vec2, view_size: Vec2) -> Ray {
        self.at(pose).ray(place, view_size)
    }

    /// Where a point of the world shows in the picture; `None` if it is behind the camera.
    pub fn project(&self, pose: Transform, point: Vec3, view_size: Vec2) -> Option<Vec2> {
        self.at(pose).project(point, view_size)
    }

    fn at(&self, pose: Transform) -> DrawCamera {
        DrawCamera {
            world_from_view: pose.affine(),
            projection: self.projection(),
        }
    }

    fn check(&self) -> Result<(), String> {
        zero_or_more("exposure", self.exposure)?;
        if self.orthographic {
            positive("height", self.height)?;
            positive("far minus near", self.far - self.near)
        } else {
            within("fov_degrees", self.fov_degrees, 0.01..=179.0)?;
            positive("near", self.near)
        }
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::perspective(45.0)
    }
}
