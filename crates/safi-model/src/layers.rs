//! What glTF's material extensions add to a metal-roughness surface.

use glam::Vec3;

use crate::Texture;

/// Glass, coats and cloth, with the meanings that the `KHR_materials_*` extensions give them. The
/// default changes nothing, and costs nothing to draw. Colours are linear.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layers {
    /// The index of refraction: 1 for air, 1.33 for water, 1.5 for glass and most else.
    pub ior: f32,
    /// Multiplies a non-metal's reflection.
    pub specular: f32,
    /// Tints it where the surface faces the camera.
    pub specular_color: Vec3,
    /// The share of light that passes through, tinted by the base colour and blurred by roughness.
    pub transmission: f32,
    /// How far light goes inside, in the mesh's units. At 0 it is a thin wall, which bends nothing.
    pub thickness: f32,
    /// What white light becomes after `attenuation_distance` inside.
    pub attenuation_color: Vec3,
    /// In metres; it may be infinite.
    pub attenuation_distance: f32,
    /// The strength of a layer of varnish.
    pub clearcoat: f32,
    /// Its roughness.
    pub clearcoat_roughness: f32,
    /// Scales the X and Y of its normal map.
    pub clearcoat_normal_scale: f32,
    /// The colour of the soft rim that cloth has.
    pub sheen_color: Vec3,
    /// How far the rim spreads.
    pub sheen_roughness: f32,
    /// How far highlights are stretched, as on brushed metal.
    pub anisotropy: f32,
    /// The direction of that, in radians from the tangent.
    pub anisotropy_rotation: f32,
    /// The strength of a thin film's colours, as on a soap bubble.
    pub iridescence: f32,
    /// The film's index of refraction.
    pub iridescence_ior: f32,
    /// Its least and greatest thickness in nanometres. Without a map it has the greatest.
    pub iridescence_thickness: [f32; 2],
    /// Each multiplies its factor. Only the first [`MAX_TEXTURES`](Self::MAX_TEXTURES) different
    /// textures are drawn, so pack several maps into the channels of one.
    pub maps: Vec<(LayerMap, Texture)>,
}

/// What a texture of a material's [`Layers`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayerMap {
    /// In alpha.
    Specular,
    /// In sRGB.
    SpecularColor,
    /// In red.
    Transmission,
    /// In green.
    Thickness,
    /// In red.
    Clearcoat,
    /// In green.
    ClearcoatRoughness,
    /// Tangent-space normals.
    ClearcoatNormal,
    /// In sRGB.
    SheenColor,
    /// In alpha.
    SheenRoughness,
    /// A direction in red and green, and the strength in blue.
    Anisotropy,
    /// In red.
    Iridescence,
    /// In green, from the least thickness to the greatest.
    IridescenceThickness,
}

impl LayerMap {
    /// Whether its texture is read as sRGB. Alpha is linear in either case.
    pub fn is_srgb(self) -> bool {
        use LayerMap::{SheenColor, SheenRoughness, Specular, SpecularColor};
        matches!(self, Specular | SpecularColor | SheenColor | SheenRoughness)
    }
}

impl Layers {
    /// How many different textures the maps may have. WebGPU allows a shader few.
    pub const MAX_TEXTURES: usize = 4;

    /// For each of `maps`, the number of its texture among the different ones.
    pub fn texture_numbers(&self) -> Vec<usize> {
        let mut different = Vec::new();
        let number = |(kind, map): &(LayerMap, Texture)| {
            let image = (std::sync::Arc::as_ptr(&map.image), kind.is_srgb());
            let key = (image, map.sampler, map.uv_set, map.transform);
            let known = different.iter().position(|other| *other == key);
            known.unwrap_or_else(|| {
                different.push(key);
                different.len() - 1
            })
        };
        self.maps.iter().map(number).collect()
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self {
            ior: 1.5,
            specular: 1.0,
            specular_color: Vec3::ONE,
            transmission: 0.0,
            thickness: 0.0,
            attenuation_color: Vec3::ONE,
            attenuation_distance: f32::INFINITY,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            clearcoat_normal_scale: 1.0,
            sheen_color: Vec3::ZERO,
            sheen_roughness: 0.0,
            anisotropy: 0.0,
            anisotropy_rotation: 0.0,
            iridescence: 0.0,
            iridescence_ior: 1.3,
            iridescence_thickness: [100.0, 400.0],
            maps: Vec::new(),
        }
    }
}
