//! What is left of a transform once its position and rotation are taken out.

use safi_core::glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// A shear below this share of the scale is rounding, as after a quarter turn.
const NO_SHEAR: f32 = 1e-4;

/// A scale, with the shear that a turned child gets from an unevenly scaled parent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Stretch {
    /// The diagonal of its matrix. A negative part is a mirror.
    pub(crate) scale: Vec3,
    /// The rest of the matrix: what each axis gains from the next one, and from the one before.
    shear: Option<[Vec3; 2]>,
}

impl Stretch {
    pub(crate) const NONE: Self = Self::scaled(Vec3::ONE);

    pub(crate) const fn scaled(scale: Vec3) -> Self {
        Self { scale, shear: None }
    }

    pub(crate) fn is_sheared(&self) -> bool {
        self.shear.is_some()
    }

    pub(crate) fn to_bits(self) -> [[u32; 3]; 3] {
        let [next, before] = self.shear.unwrap_or_default();
        [self.scale, next, before].map(|part| part.to_array().map(f32::to_bits))
    }

    fn matrix(&self) -> Mat3 {
        let ([next, before], scale) = (self.shear.unwrap_or_default(), self.scale);
        Mat3::from_cols(
            Vec3::new(scale.x, before.y, next.z),
            Vec3::new(next.x, scale.y, before.z),
            Vec3::new(before.x, next.y, scale.z),
        )
    }

    #[inline]
    pub(crate) fn apply(&self, point: Vec3) -> Vec3 {
        match self.shear {
            None => self.scale * point,
            Some(_) => self.matrix() * point,
        }
    }

    pub(crate) fn undo(&self, point: Vec3) -> Vec3 {
        match self.shear {
            None => point / self.scale,
            Some(_) => self.matrix().inverse() * point,
        }
    }

    /// A rotation as the mirror shows it. Doing this twice gives the first back.
    pub(crate) fn mirror(&self, rotation: Quat) -> Quat {
        let signs = self.scale.signum();
        Quat::from_vec4((rotation.xyz() * signs * signs.element_product()).extend(rotation.w))
    }

    /// The stretch of a child, along its own axes.
    pub(crate) fn then(&self, rotation: Quat, scale: Vec3) -> Self {
        if *self == Self::scaled(Vec3::splat(self.scale.x)) {
            return Self::scaled(self.scale * scale);
        }
        let undo = self.mirror(rotation).inverse();
        let axes = Vec3::AXES.map(|axis| self.apply(rotation * axis));
        let [x, y, z] = axes.map(|axis| undo * axis);
        let (lengths, diagonal) = (Vec3::from(axes.map(Vec3::length)), Vec3::new(x.x, y.y, z.z));
        let off = |column: Vec3| column.abs().max_element() > NO_SHEAR;
        let sheared = off(x.with_x(0.0) / lengths.x)
            || off(y.with_y(0.0) / lengths.y)
            || off(z.with_z(0.0) / lengths.z);
        if !sheared {
            return Self::scaled(lengths.copysign(diagonal) * scale);
        }
        let (x, y, z) = (x * scale.x, y * scale.y, z * scale.z);
        Self {
            scale: diagonal * scale,
            shear: Some([Vec3::new(y.x, z.y, x.z), Vec3::new(z.x, x.y, y.z)]),
        }
    }
}
