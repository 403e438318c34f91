//! Meshes, images, materials and animation clips as plain data, and the readers that make them
//! from glTF and image files. Nothing here knows of entities or of the GPU.
//!
//! ```
//! use safi_model::ModelData;
//!
//! let robot = ModelData::demo();
//! let mut pose = robot.rest_pose();
//! robot.clips[0].sample(1.0, &mut pose);
//! assert!(robot.posed_bounds(&pose).is_some());
//! ```

mod animation;
mod basis;
mod demo;
mod error;
mod font;
mod gltf;
mod image;
mod image_file;
mod layers;
mod load;
mod material;
mod mesh;
mod model;
mod properties;
mod shader;

pub use crate::image::{Image, Pixels, Sampler, Texture, TextureFilter, UvTransform, Wrap};
pub use animation::{AnimationClip, Interpolation, Keys, NodePose, Pose, Track, TrackError};
pub use basis::{BlockFormat, Ktx2};
pub use font::Font;
pub use layers::{LayerMap, Layers};
pub use load::LoadOptions;
pub use material::{AlphaMode, Facing, MaterialData};
pub use mesh::{Bounds, Mesh, MeshError, MorphTarget, Topology};
pub use model::{
    ClipSummary, Deformed, ImageFault, LightKind, ModelData, ModelLight, ModelNode, ModelPart,
    ModelSummary, PartVariant, Projection, Skin,
};
pub use properties::Properties;
pub use safi_store::{Disk, FileSource, LoadError, LoadErrorKind, LoadProgress, SourceFile};
pub use shader::{CustomShader, Shader};
