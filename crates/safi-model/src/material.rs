//! Metal-roughness surfaces.

use glam::{Vec3, Vec4};

use crate::{CustomShader, Layers, Texture};

/// A surface in glTF's metal-roughness model. Colours are linear; each map multiplies its factor.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MaterialData {
    /// Colour and opacity.
    pub base_color: Vec4,
    /// sRGB colour, with opacity in alpha.
    pub base_color_map: Option<Texture>,
    /// 0 for a dielectric, 1 for a metal.
    pub metallic: f32,
    /// 0 for a mirror, 1 for chalk.
    pub roughness: f32,
    /// Roughness in green, metalness in blue.
    pub metallic_roughness_map: Option<Texture>,
    /// Tangent-space normals. Needs a mesh with tangents.
    pub normal_map: Option<Texture>,
    /// Scales the normal map's X and Y.
    pub normal_scale: f32,
    /// Ambient occlusion in red.
    pub occlusion_map: Option<Texture>,
    /// 0 ignores the occlusion map, 1 applies it fully.
    pub occlusion_strength: f32,
    /// Light given off; may exceed 1.
    pub emissive: Vec3,
    /// sRGB colour of the light given off.
    pub emissive_map: Option<Texture>,
    /// What opacity does.
    pub alpha: AlphaMode,
    /// Draws and lights back faces too.
    pub double_sided: bool,
    /// Shows the base colour exactly, untouched by light or tone mapping.
    pub unlit: bool,
    /// WGSL that changes the surface, pixel by pixel, before it is lit.
    pub custom: Option<CustomShader>,
    /// Textures for that shader, read as plain numbers. With any of them, the layers' maps are not drawn.
    pub custom_maps: [Option<Texture>; 4],
    /// The farthest that the shader moves a vertex, in the mesh's units. Culling allows for it.
    pub custom_reach: f32,
    /// Glass, coats and cloth.
    pub layers: Layers,
    /// Whether it blocks light: in shadow maps, ambient occlusion, bounces and reflections.
    pub casts_shadows: bool,
    /// Whether shadows and ambient occlusion darken it.
    pub receives_shadows: bool,
    /// From 0 to 31. A view can leave a layer out, and a decal lands on one layer only.
    pub render_layer: u8,
    /// Whether its meshes turn to the camera. Those that do cast no shadows.
    pub facing: Facing,
}

/// How a mesh is turned in each view. It keeps its instance's position and scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Facing {
    /// As its instance is.
    #[default]
    Fixed,
    /// As the camera is, so that its +Z side is seen.
    Camera,
    /// The same, but only about the world's Y.
    Upright,
}

impl Default for MaterialData {
    /// White plastic, which shows its shape under any light.
    fn default() -> Self {
        Self {
            base_color: Vec4::ONE,
            base_color_map: None,
            metallic: 0.0,
            roughness: 0.5,
            metallic_roughness_map: None,
            normal_map: None,
            normal_scale: 1.0,
            occlusion_map: None,
            occlusion_strength: 1.0,
            emissive: Vec3::ZERO,
            emissive_map: None,
            alpha: AlphaMode::Opaque,
            double_sided: false,
            unlit: false,
            custom: None,
            custom_maps: Default::default(),
            custom_reach: 0.0,
            layers: Layers::default(),
            casts_shadows: true,
            receives_shadows: true,
            render_layer: 0,
            facing: Facing::Fixed,
        }
    }
}

/// What a material's opacity does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// Pixels below this opacity are cut out.
    Mask(f32),
    /// The surface is blended over what lies behind it.
    Blend,
}
