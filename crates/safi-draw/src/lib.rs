//! Everything that one picture shows, as plain data. A [`DrawList`] is all that a renderer is told.
//!
//! ```
//! use std::sync::Arc;
//!
//! use safi_draw::model::Mesh;
//! use safi_draw::{DrawLight, DrawList, Instance};
//!
//! let mut list = DrawList::new();
//! list.lights.push(DrawLight::sun());
//! list.draw(&Arc::new(Mesh::sphere(1.0)), &Arc::default(), Instance::IDENTITY);
//! assert_eq!(list.batches().count(), 1);
//! ```

mod batch;
mod camera;
mod decal;
mod effects;
mod font_list;
mod lighting;
mod list;
mod overlay;
mod particles;
mod pass_data;
mod view;

pub use batch::{Batch, BatchChunk, BatchId, Instance, PackedAffine};
pub use camera::{DrawCamera, Ray};
pub use decal::DrawDecal;
pub use effects::{AntiAliasing, Effects, ToneMapping};
pub use font_list::{FontList, MissingGlyphs};
pub use lighting::{Background, DrawLight, Environment, Lighting, ShadowSettings};
pub use list::DrawList;
pub use overlay::{Line, Placement, Screen, ScreenItem, WorldAnchor};
pub use particles::{DrawParticles, EmitterPose, EmitterShape, LifeCurve, ParticleBlend};
pub use pass_data::PassData;
/// The meshes, materials and images that a list refers to.
pub use safi_model as model;
pub use view::{ImageView, View, ViewShader};
