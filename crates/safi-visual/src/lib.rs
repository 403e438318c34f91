//! What a game shows: cameras, lights, looks and animation, and the world as a draw list.
//!
//! Files become plain data ([`ModelData`], [`Image`]). Components say what each entity looks like,
//! and [`install`] keeps a [`DrawList`] equal to them. No GPU is involved.
//!
//! ```
//! use safi_visual::{Color, DrawList};
//! use safi_core::{Engine, Frame, Shape, Transform};
//!
//! let mut engine = Engine::new();
//! safi_visual::install(&mut engine)?;
//! engine.world_mut().spawn((Shape::cube(1.0), Color::RED, Transform::at(0.0, 2.0, 0.0)));
//! engine.tick(&Frame::at_fps(60))?;
//! let list = engine.world().singleton::<DrawList>().unwrap();
//! assert_eq!(list.batches().count(), 1);
//! # Ok::<(), safi_core::Error>(())
//! ```

mod assets;
mod color;
mod components;
mod draw;
mod emission;
mod extract;
mod fonts;
mod gizmos;
mod graphics;
mod in_use;
mod install;
mod loaders;
mod models;
mod pick;
mod posing;
mod primitives;
#[doc(hidden)]
pub mod tool;
mod viewport;

pub use assets::Assets;
pub use color::Color;
pub use components::{
    Alpha, AnimationPlayer, AreaLight, Attach, AutoExposure, Billboard, Bloom, Camera,
    CameraLayers, ColorGrade, CustomMesh, Decal, DirectionalLight, Fog, Hidden, LoadedModel,
    Material, MaterialChange, MaterialFile, MaterialLayers, Model, ModelMaterials, ModelPose,
    NodeOverride, Particles, PlayerView, PointLight, PosePreviews, RenderLayer, RenderTexture,
    ScreenArea, ScreenEffect, Shadows, Skeleton, Sky, SpotLight, WorldBar, WorldText,
};
pub use draw::Draw;
pub use extract::{CameraView, cameras, redraw};
pub use fonts::Fonts;
pub use graphics::{Graphics, Quality, QualityOverride};
pub use install::{VisualPlugin, install};
pub use pick::{PickHit, bounds, pick};
pub use posing::attach_to_skeletons;
pub use safi_core::store::poll_loads;
pub use safi_draw::{
    AntiAliasing, Background, Batch, BatchChunk, BatchId, DrawCamera, DrawDecal, DrawLight,
    DrawList, DrawParticles, Effects, EmitterPose, EmitterShape, Environment, FontList, ImageView,
    Instance, LifeCurve, Lighting, Line, PackedAffine, ParticleBlend, PassData, Placement, Ray,
    Screen, ScreenItem, ShadowSettings, ToneMapping, View, ViewShader, WorldAnchor,
};
pub use safi_model::{
    AlphaMode, AnimationClip, BlockFormat, Bounds, ClipSummary, CustomShader, Facing, Font, Image,
    ImageFault, Interpolation, Keys, Ktx2, LayerMap, Layers, LightKind, LoadError, LoadErrorKind,
    LoadOptions, LoadProgress, MaterialData, Mesh, MeshError, ModelData, ModelLight, ModelNode,
    ModelPart, ModelSummary, MorphTarget, NodePose, PartVariant, Pixels, Pose, Projection,
    Properties, Sampler, Shader, Skin, SourceFile, Texture, TextureFilter, Topology, Track,
    TrackError, UvTransform, Wrap,
};
pub use viewport::{ClipPreview, Viewport};
