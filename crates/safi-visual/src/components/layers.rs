//! The glass, varnish and cloth of a [`Material`](crate::Material).

use safi_core::range::{within, zero_or_more};
use serde::{Deserialize, Serialize};

use crate::{Color, Layers};

/// What a [`Material`](crate::Material) has besides paint and metal. The default is nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct MaterialLayers {
    /// The share of light that passes through, as through glass.
    pub transmission: f32,
    /// How far light goes inside, in the mesh's units; most shapes are one unit across. At 0 it
    /// is a thin wall, which bends nothing.
    pub thickness: f32,
    /// The index of refraction: 1 for air, 1.33 for water, 1.5 for glass and most else.
    pub ior: f32,
    /// The strength of a layer of varnish.
    pub clearcoat: f32,
    /// Its roughness.
    pub clearcoat_roughness: f32,
    /// The colour of the soft rim that cloth has.
    pub sheen: Color,
    /// How far the rim spreads.
    pub sheen_roughness: f32,
    /// How far highlights are stretched along U, as on brushed metal.
    pub anisotropy: f32,
    /// The strength of a thin film's colours, as on a soap bubble.
    pub iridescence: f32,
}

impl MaterialLayers {
    pub(crate) fn check(&self) -> Result<(), String> {
        let shares = [
            ("transmission", self.transmission),
            ("clearcoat", self.clearcoat),
            ("clearcoat_roughness", self.clearcoat_roughness),
            ("sheen_roughness", self.sheen_roughness),
            ("anisotropy", self.anisotropy),
            ("iridescence", self.iridescence),
        ];
        (shares.into_iter()).try_for_each(|(name, share)| within(name, share, 0.0..=1.0))?;
        zero_or_more("thickness", self.thickness)?;
        within("ior", self.ior, 1.0..=10.0)?;
        self.sheen.check()
    }

    /// All its numbers, to hash.
    pub(crate) fn numbers(&self) -> [f32; 11] {
        [
            self.transmission,
            self.thickness,
            self.ior,
            self.clearcoat,
            self.clearcoat_roughness,
            self.sheen.r,
            self.sheen.g,
            self.sheen.b,
            self.sheen_roughness,
            self.anisotropy,
            self.iridescence,
        ]
    }

    pub(crate) fn to_draw(self) -> Layers {
        let mut layers = Layers::default();
        (layers.transmission, layers.thickness, layers.ior) =
            (self.transmission, self.thickness, self.ior);
        (layers.clearcoat, layers.clearcoat_roughness) = (self.clearcoat, self.clearcoat_roughness);
        (layers.sheen_color, layers.sheen_roughness) =
            (self.sheen.linear().truncate(), self.sheen_roughness);
        (layers.anisotropy, layers.iridescence) = (self.anisotropy, self.iridescence);
        layers
    }
}

impl Default for MaterialLayers {
    fn default() -> Self {
        Self {
            transmission: 0.0,
            thickness: 0.0,
            ior: 1.5,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            sheen: Color::BLACK,
            sheen_roughness: 0.5,
            anisotropy: 0.0,
            iridescence: 0.0,
        }
    }
}
