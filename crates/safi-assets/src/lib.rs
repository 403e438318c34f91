//! Models, images and the draw list as plain data.

mod animation;
mod demo;
mod draw_list;
mod error;
mod gltf;
mod image;
mod image_file;
mod load;
mod material;
mod mesh;
mod model;

pub use crate::image::{Filter, Image, Pixels, Sampler, Texture, UvTransform, Wrap};
pub use animation::{Clip, Interpolation, Keys, NodePose, Pose, Track, TrackError};
pub use draw_list::{
    Background, Batch, BatchId, CustomShader, DrawCamera, DrawLight, DrawList, Environment,
    Instance, Line, PackedAffine, Screen, ScreenItem, Shader, ShadowSettings,
};
pub use error::{LoadError, LoadErrorKind};
pub use load::{LoadOptions, LoadProgress, SourceFile};
pub use material::{AlphaMode, MaterialData};
pub use mesh::{Bounds, Mesh, MeshError, MorphTarget, Topology};
pub use model::{
    ClipSummary, LightKind, ModelData, ModelLight, ModelNode, ModelPart, ModelSummary, Projection,
    Skin,
};
