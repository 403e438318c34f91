//! Models, images and the draw list as plain data.

mod draw_list;
mod image;
mod material;
mod mesh;
mod model;

pub use crate::image::{Filter, Image, Pixels, Sampler, Texture, UvTransform, Wrap};
pub use draw_list::{
    Background, Batch, BatchId, CustomShader, DrawCamera, DrawLight, DrawList, Environment,
    Instance, Line, PackedAffine, Screen, ScreenItem, Shader, ShadowSettings,
};
pub use material::{AlphaMode, Material};
pub use mesh::{Bounds, Mesh, MorphTarget, Topology};
pub use model::{LightKind, Projection};
