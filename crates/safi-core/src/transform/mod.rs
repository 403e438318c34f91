//! Where entities are, and where they are drawn.

mod corrections;
mod drawn;
mod interpolation;

pub(crate) use corrections::{fade_corrections, forget_corrections, note_poses};
pub(crate) use drawn::for_the_picture;
pub use drawn::{DrawAt, DrawnPoses};
use glam::{Affine3A, Mat3, Quat, Vec3};
pub(crate) use interpolation::{
    begin_frame, begin_last_step, end_last_step, forget_motion, take_motion, update_drawn_poses,
};
use safi_ecs::{Component, Tracked, World};
use safi_math::lanes;
use serde::{Deserialize, Serialize};

/// An entity's place relative to its parent, or to the world if it has none. Lengths are in metres,
/// +Y is up and -Z is forward.
///
/// Writes are logged so that only what moved is recomputed. A query therefore hands out a wrapper,
/// which must be bound with `mut`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
// The padding puts `rotation` where C needs it.
#[component(tracked, leading_padding = 4, path = "safi_core::transform::Transform")]
#[serde(default)]
#[repr(C)]
pub struct Transform {
    /// Where its origin is.
    pub position: Vec3,
    /// How it is turned.
    pub rotation: Quat,
    /// How it is stretched along its own axes.
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    /// At the origin, unturned and at its own size.
    pub const IDENTITY: Self = Self::at(0.0, 0.0, 0.0);

    /// At a position.
    pub const fn at(x: f32, y: f32, z: f32) -> Self {
        Self::from_position(Vec3::new(x, y, z))
    }

    /// At a position.
    pub const fn from_position(position: Vec3) -> Self {
        Self {
            position,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
        }
    }

    /// The transform nearest to a matrix. Shear is lost.
    pub fn from_affine(affine: Affine3A) -> Self {
        let (scale, rotation, position) = affine.to_scale_rotation_translation();
        let rotation = if rotation.is_finite() {
            rotation.normalize()
        } else {
            Quat::IDENTITY
        };
        Self {
            position,
            rotation,
            scale,
        }
    }

    /// With another rotation.
    #[must_use]
    pub const fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// With another scale.
    #[must_use]
    pub const fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// Turned to face a point, upright.
    #[must_use]
    pub fn looking_at(mut self, target: Vec3) -> Self {
        self.look_at(target);
        self
    }

    /// Turns to face a point, upright. Its own position leaves it as it is.
    pub fn look_at(&mut self, target: Vec3) {
        if let Some(back) = (self.position - target).try_normalize() {
            let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
            self.rotation = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
        }
    }

    /// Turns further, about its parent's axes.
    #[inline]
    pub fn rotate(&mut self, by: Quat) {
        self.rotation = lanes::turned(self.rotation, by);
    }

    /// Turns about its parent's X axis.
    #[inline]
    pub fn rotate_x(&mut self, radians: f32) {
        self.rotate(Quat::from_rotation_x(radians));
    }

    /// Turns about its parent's Y axis.
    #[inline]
    pub fn rotate_y(&mut self, radians: f32) {
        self.rotate(Quat::from_rotation_y(radians));
    }

    /// Turns about its parent's Z axis.
    #[inline]
    pub fn rotate_z(&mut self, radians: f32) {
        self.rotate(Quat::from_rotation_z(radians));
    }

    /// Its -Z axis.
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Its +X axis.
    pub fn right(&self) -> Vec3 {
        self.rotation * Vec3::X
    }

    /// Its +Y axis.
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// The matrix from its own space to its parent's.
    #[inline]
    pub fn affine(&self) -> Affine3A {
        lanes::affine((self.position, self.rotation, self.scale))
    }
}

/// An entity's place in the world. Every entity with a [`Transform`] has one, which is brought up to
/// date before each pipeline and fixed step, after `PostUpdate`, and for drawing.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[component(derived, path = "safi::GlobalTransform")]
#[repr(transparent)]
pub struct GlobalTransform(Affine3A);

impl GlobalTransform {
    /// The entity's own, or else its nearest ancestor's: one with no `Transform` is where its parent is.
    pub fn nearest(world: &World, entity: safi_ecs::Entity) -> Option<&Self> {
        let mut lineage = [entity]
            .into_iter()
            .chain(world.hierarchy().ancestors(entity));
        lineage.find_map(|above| world.get(above))
    }

    /// The matrix from an entity's space to the world's, by the `Transform`s as they are now, even if
    /// this pipeline has changed them.
    pub fn compute(world: &World, entity: safi_ecs::Entity) -> Affine3A {
        let lineage = [entity]
            .into_iter()
            .chain(world.hierarchy().ancestors(entity));
        let locals = lineage
            .filter_map(|above| world.get::<Transform>(above))
            .map(Transform::affine);
        locals
            .reduce(|below, above| above * below)
            .unwrap_or_default()
    }

    /// The matrix from the entity's space to the world's.
    #[inline]
    pub fn affine(&self) -> Affine3A {
        self.0
    }

    /// Where its origin is.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.0.translation.into()
    }

    /// As a position, a rotation and a scale.
    pub fn to_transform(&self) -> Transform {
        Transform::from_affine(self.0)
    }
}

/// Moving an entity in a fixed step without drawing it on the way.
pub trait Teleport {
    /// Puts it at a position. It is drawn there at once, with the rotation and scale that it has now.
    fn teleport(&mut self, position: Vec3);
}

impl Teleport for Tracked<'_, Transform> {
    fn teleport(&mut self, position: Vec3) {
        self.position = position;
        Tracked::restart_diff(self);
    }
}

/// Returns whether anything had moved.
#[inline]
pub(crate) fn propagate(world: &mut World) -> bool {
    world.propagate(|parent: Option<&GlobalTransform>, local: &Transform| {
        GlobalTransform(match parent {
            Some(parent) => lanes::under(&parent.0, local.affine()),
            None => local.affine(),
        })
    })
}

pub(crate) fn install(world: &mut World) {
    world.construct_by_default::<Transform>();
    world.add_companion::<Transform, GlobalTransform>();
    world.init_singleton::<interpolation::Motion>();
    world.init_singleton::<drawn::Poses>();
    world.init_singleton::<drawn::Placements>();
}
