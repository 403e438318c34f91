//! What an entity holds in order to be seen.

mod camera;
mod decal;
mod effects;
mod layers;
mod light;
mod material;
mod model;
mod particles;
mod player;
mod shared_materials;
mod signs;
mod skeleton;
mod views;

use std::collections::HashMap;
use std::sync::Arc;

use safi_core::Geometry;
use safi_core::ecs::BoxError;
use safi_core::ecs::Component;
use safi_core::save::{SaveAs, SaveReader, SaveWriter};
use serde::{Deserialize, Serialize};

pub use self::camera::Camera;
pub use self::decal::Decal;
pub(crate) use self::effects::effects_of;
pub use self::effects::{AutoExposure, Bloom, ColorGrade, Fog, ScreenEffect};
pub use self::layers::MaterialLayers;
pub use self::light::{AreaLight, DirectionalLight, PointLight, Shadows, Sky, SpotLight};
pub use self::material::{Alpha, Material};
pub use self::model::{Attach, LoadedModel, Model, ModelPose, NodeOverride};
pub use self::particles::Particles;
pub use self::player::AnimationPlayer;
pub(crate) use self::shared_materials::MaterialLoader;
pub use self::shared_materials::{MaterialChange, MaterialFile, ModelMaterials};
pub use self::signs::{Billboard, WorldBar, WorldText};
pub use self::skeleton::{PosePreviews, Skeleton};
pub use self::views::{CameraLayers, PlayerView, RenderLayer, RenderTexture, ScreenArea};
use crate::Mesh;

/// For a field that came after recordings were made of its component.
fn added_field<T, S>(value: &T, serializer: S) -> Result<S::Ok, S::Error>
where
    T: Serialize + PartialEq + Default,
    S: serde::Serializer,
{
    safi_core::ecs::serialize_added_field(value, &T::default(), serializer)
}

/// Keeps an entity and its descendants out of the picture, lights included. They still move and
/// collide.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[component(path = "safi_assets::components::Hidden")]
pub struct Hidden;

/// A mesh made by code. It is simulation state: it rewinds, and scenes hold all its vertices.
///
/// Clones share the mesh and are drawn in one call. For a mesh that never changes and that many
/// entities use, [`Assets::add_mesh`](crate::Assets::add_mesh) keeps scenes and checksums small.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(path = "safi_assets::components::CustomMesh")]
#[serde(transparent)]
pub struct CustomMesh(Arc<Mesh>);

impl CustomMesh {
    /// Triangles that lack normals get flat ones.
    pub fn new(mesh: Mesh) -> Self {
        Self(Arc::new(mesh.with_normals()))
    }

    /// The mesh.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.0
    }

    /// The mesh, to change for this entity alone. It is copied and sent to the GPU again, and its
    /// normals are yours to keep right.
    pub fn edit(&mut self) -> &mut Mesh {
        Arc::make_mut(&mut self.0)
    }
}

#[derive(Default)]
struct LoadedMeshes(HashMap<u32, CustomMesh>);

impl SaveAs for CustomMesh {
    /// The number of its geometry, and for the first that shares it, the mesh.
    type Data = (u32, Option<Arc<Mesh>>);
    const ORDER: u8 = 32;

    fn save(&self, writer: &mut SaveWriter) -> Result<Self::Data, BoxError> {
        let (number, is_new) = Geometry::new(self.0.clone()).number_in(writer);
        Ok((number, is_new.then(|| self.0.clone())))
    }

    fn load((number, mesh): Self::Data, reader: &mut SaveReader) -> Result<Self, BoxError> {
        if let Some(mesh) = mesh {
            Geometry::new(mesh.clone()).load_as(number, true, reader);
            reader.shared::<LoadedMeshes>().0.insert(number, Self(mesh));
        }
        let known = reader.shared::<LoadedMeshes>().0.get(&number);
        Ok(known.ok_or("it shares a mesh that is not there")?.clone())
    }
}

impl Hidden {
    /// Whether this entity or one of its ancestors is hidden.
    pub fn covers(world: &safi_core::ecs::World, entity: safi_core::ecs::Entity) -> bool {
        let mut line = [entity]
            .into_iter()
            .chain(world.hierarchy().ancestors(entity));
        line.any(|one| world.has::<Self>(one))
    }
}
