//! What a game shows: models, materials, lights and animation, from files to the draw list.
//!
//! Files become plain data ([`ModelData`], [`Image`]). Components say what each entity looks like,
//! and [`install`] keeps a [`DrawList`] equal to them. No GPU is involved.
//!
//! ```
//! use safi_assets::{Color, DrawList};
//! use safi_core::{Engine, Frame, Shape, Transform};
//!
//! let mut engine = Engine::new();
//! safi_assets::install(&mut engine)?;
//! engine.world_mut().spawn((Shape::cube(1.0), Color::RED, Transform::at(0.0, 2.0, 0.0)));
//! engine.tick(&Frame::at_fps(60))?;
//! let list = engine.world().singleton::<DrawList>().unwrap();
//! assert_eq!(list.batches().count(), 1);
//! # Ok::<(), safi_core::Error>(())
//! ```

mod animation;
mod color;
mod components;
mod demo;
mod draw;
mod draw_list;
mod error;
mod extract;
mod gizmos;
mod gltf;
mod image;
mod image_file;
mod install;
mod library;
mod load;
mod material;
mod mesh;
mod model;
mod pick;
mod posing;
mod primitives;
mod store;
mod viewport;

pub use crate::image::{Image, Pixels, Sampler, Texture, TextureFilter, UvTransform, Wrap};
pub use animation::{AnimationClip, Interpolation, Keys, NodePose, Pose, Track, TrackError};
pub use color::Color;
pub use components::{
    Alpha, AnimationPlayer, Attach, Camera, CustomMesh, DirectionalLight, Hidden, LoadedModel,
    Material, Model, ModelPose, NodeOverride, PointLight, Sky, SpotLight,
};
pub use draw::Draw;
pub use draw_list::{
    Background, Batch, BatchId, CustomShader, DrawCamera, DrawLight, DrawList, Environment,
    Instance, Line, PackedAffine, Screen, ScreenItem, Shader, ShadowSettings,
};
pub use error::{LoadError, LoadErrorKind};
pub use extract::{CameraView, cameras, redraw};
pub use install::install;
pub use library::poll_loads;
pub use load::{LoadOptions, LoadProgress, SourceFile};
pub use material::{AlphaMode, MaterialData};
pub use mesh::{Bounds, Mesh, MeshError, MorphTarget, Topology};
pub use model::{
    ClipSummary, LightKind, ModelData, ModelLight, ModelNode, ModelPart, ModelSummary, Projection,
    Skin,
};
pub use pick::{PickHit, Ray, bounds, pick};
pub use store::Assets;
pub use viewport::{ClipPreview, Viewport};
