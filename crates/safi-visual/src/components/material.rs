//! An entity's surface.

use glam::{Vec2, Vec4};
use safi_core::AssetPath;
use safi_core::ecs::Component;
use safi_core::range::{within, zero_or_more};
use serde::{Deserialize, Serialize};

use super::added_field;
use crate::{Color, MaterialLayers};

/// How a shape or mesh takes the light. On a model, it replaces all the model's own materials.
///
/// The base colour is the entity's [`Color`]. Paths count from the asset root, and an empty one
/// means none. Entities with equal materials and the same mesh are drawn in one call.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(check = Self::check, path = "safi_assets::components::material::Material")]
#[serde(default)]
#[non_exhaustive]
pub struct Material {
    /// 0 for paint, wood or stone; 1 for bare metal.
    pub metallic: f32,
    /// 0 for a mirror, 1 for chalk.
    pub roughness: f32,
    /// The colour of the light that it gives off.
    pub emissive: Color,
    /// Multiplies `emissive`.
    pub emissive_strength: f32,
    /// The path of an image that multiplies the base colour.
    pub texture: AssetPath,
    /// The path of a tangent-space normal map.
    pub normal_map: AssetPath,
    /// How many times the images repeat along U and V.
    pub tiling: Vec2,
    /// Shows the images' pixels as sharp squares.
    pub pixelated: bool,
    /// What the texture's or the shader's opacity does.
    pub alpha: Alpha,
    /// Draws and lights back faces too.
    pub double_sided: bool,
    /// Shows the base colour exactly, untouched by light.
    pub unlit: bool,
    /// The path of WGSL that defines `fn surface(input: SurfaceInput, base: Surface) -> Surface`.
    pub shader: AssetPath,
    /// The shader reads these as `input.uniforms`.
    pub uniforms: [Vec4; 4],
    /// The paths of images that the shader reads as `texture_0` to `texture_3`.
    #[serde(serialize_with = "added_field")]
    pub shader_textures: [AssetPath; 4],
    /// The farthest that the shader moves a vertex, in the mesh's units.
    #[serde(serialize_with = "added_field")]
    pub shader_reach: f32,
    /// Glass, varnish and cloth.
    #[serde(serialize_with = "added_field")]
    pub layers: MaterialLayers,
}

/// What the opacity of a [`Material`]'s texture or shader does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Alpha {
    /// Nothing.
    #[default]
    Opaque,
    /// Pixels less than half opaque are cut out.
    Cutout,
    /// The surface is blended over what lies behind it.
    Blend,
}

impl Material {
    /// Bare metal.
    pub fn metal(roughness: f32) -> Self {
        Self {
            metallic: 1.0,
            roughness,
            ..Self::default()
        }
    }

    /// Solid glass, tinted by the entity's colour. Roughness frosts it.
    pub fn glass(roughness: f32) -> Self {
        let mut glass = Self::default().with_roughness(roughness);
        (glass.layers.transmission, glass.layers.thickness) = (1.0, 1.0);
        glass
    }

    /// A surface that shows its colour exactly.
    pub fn unlit() -> Self {
        Self {
            unlit: true,
            ..Self::default()
        }
    }

    /// A surface that gives off light. It lights its neighbours only where light bounces.
    pub fn glowing(emissive: Color, emissive_strength: f32) -> Self {
        Self {
            emissive,
            emissive_strength,
            ..Self::default()
        }
    }

    /// A surface that shows an image.
    pub fn textured(path: impl Into<AssetPath>) -> Self {
        Self {
            texture: path.into(),
            ..Self::default()
        }
    }

    /// An image in its exact colours, with its clear parts cut out, as for a
    /// [`Billboard`](crate::Billboard).
    pub fn sprite(path: impl Into<AssetPath>) -> Self {
        Self::unlit().with_texture(path).with_alpha(Alpha::Cutout)
    }

    /// A surface that a WGSL file changes.
    pub fn shader(path: impl Into<AssetPath>) -> Self {
        Self {
            shader: path.into(),
            ..Self::default()
        }
    }

    /// Sets [`metallic`](Self::metallic).
    #[must_use]
    pub fn with_metallic(self, metallic: f32) -> Self {
        Self { metallic, ..self }
    }

    /// Sets [`roughness`](Self::roughness).
    #[must_use]
    pub fn with_roughness(self, roughness: f32) -> Self {
        Self { roughness, ..self }
    }

    /// Sets [`texture`](Self::texture).
    #[must_use]
    pub fn with_texture(self, texture: impl Into<AssetPath>) -> Self {
        Self {
            texture: texture.into(),
            ..self
        }
    }

    /// Sets [`normal_map`](Self::normal_map).
    #[must_use]
    pub fn with_normal_map(self, normal_map: impl Into<AssetPath>) -> Self {
        Self {
            normal_map: normal_map.into(),
            ..self
        }
    }

    /// Sets [`tiling`](Self::tiling).
    #[must_use]
    pub fn with_tiling(self, tiling: Vec2) -> Self {
        Self { tiling, ..self }
    }

    /// Sets [`alpha`](Self::alpha).
    #[must_use]
    pub fn with_alpha(self, alpha: Alpha) -> Self {
        Self { alpha, ..self }
    }

    pub(super) fn check(&self) -> Result<(), String> {
        within("metallic", self.metallic, 0.0..=1.0)?;
        within("roughness", self.roughness, 0.0..=1.0)?;
        zero_or_more("emissive_strength", self.emissive_strength)?;
        zero_or_more("shader_reach", self.shader_reach)?;
        self.layers.check()?;
        self.emissive.check()
    }
}

impl Default for Material {
    /// Plastic, which is also what an entity without a material gets.
    fn default() -> Self {
        Self {
            metallic: 0.0,
            roughness: 0.5,
            emissive: Color::BLACK,
            emissive_strength: 1.0,
            texture: AssetPath::default(),
            normal_map: AssetPath::default(),
            tiling: Vec2::ONE,
            pixelated: false,
            alpha: Alpha::Opaque,
            double_sided: false,
            unlit: false,
            shader: AssetPath::default(),
            uniforms: [Vec4::ZERO; 4],
            shader_textures: Default::default(),
            shader_reach: 0.0,
            layers: MaterialLayers::default(),
        }
    }
}
