//! Models on entities, and ways to reach their nodes.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use safi_core::AssetPath;
use safi_core::ecs::Component;
use serde::{Deserialize, Serialize};

use safi_core::Geometry;
use safi_core::ecs::BoxError;
use safi_core::save::{SaveAs, SaveReader, SaveWriter};
use safi_core::store::saved_asset;

use super::added_field;
use crate::posing::{Given, Moment, Posed};
use crate::{AnimationPlayer, ModelData};

/// A glTF model, by reference. The whole model is this one entity: reach its nodes with
/// [`Attach`], [`ModelPose`] and [`LoadedModel`].
#[derive(Component, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(path = "safi_assets::components::model::Model")]
#[serde(default)]
#[non_exhaustive]
pub struct Model {
    /// A `.glb` or `.gltf` file from the asset root, or what
    /// [`Assets::add_model`](crate::Assets::add_model) gave. `city.glb#2` picks that file's scene 2.
    pub path: AssetPath,
    /// Whether the lights in the file shine.
    pub lights: bool,
    /// The name of one of the file's other sets of materials. Empty is its usual ones.
    #[serde(serialize_with = "added_field")]
    pub variant: String,
}

impl Model {
    /// The path of the built-in model, which needs no file.
    pub const DEMO: &str = "safi:demo";

    /// The model at `path`.
    pub fn new(path: impl Into<AssetPath>) -> Self {
        Self {
            path: path.into(),
            lights: true,
            variant: String::new(),
        }
    }

    /// Sets [`variant`](Self::variant).
    #[must_use]
    pub fn with_variant(self, variant: impl Into<String>) -> Self {
        Self {
            variant: variant.into(),
            ..self
        }
    }

    /// The built-in model: see [`ModelData::demo`].
    pub fn demo() -> Self {
        Self::new(Self::DEMO)
    }
}

impl Default for Model {
    fn default() -> Self {
        Self::demo()
    }
}

/// What an entity's [`Model`] holds. The engine adds it when the load enters the simulation.
#[derive(Component, Clone)]
#[component(internal, path = "safi::LoadedModel")]
pub struct LoadedModel {
    pub(crate) path: AssetPath,
    pub(crate) data: Arc<ModelData>,
}

impl LoadedModel {
    /// The nodes, meshes, clips and warnings.
    pub fn data(&self) -> &Arc<ModelData> {
        &self.data
    }

    /// The file that it came from.
    pub fn path(&self) -> &AssetPath {
        &self.path
    }

    /// Where the first node of this name is in the entity's space, given the entity's other two
    /// components. It poses the whole model; to follow a node all the time, use [`Attach`]. Under an
    /// animator, use [`Skeleton::node`](crate::Skeleton::node).
    pub fn node(
        &self,
        name: &str,
        player: Option<&AnimationPlayer>,
        overrides: Option<&ModelPose>,
    ) -> Option<Affine3A> {
        let node = self.data.find_node(name)?;
        Some(self.posed(player, None, overrides).nodes[node])
    }

    pub(crate) fn posed(
        &self,
        player: Option<&AnimationPlayer>,
        skeleton: Option<&crate::Skeleton>,
        overrides: Option<&ModelPose>,
    ) -> Posed {
        let mut posed = Posed::default();
        posed.set(
            &self.data,
            Moment::of(&self.data, player),
            skeleton.map(Given::now),
            overrides,
        );
        posed
    }
}

impl SaveAs for LoadedModel {
    /// Its path, and the number of its geometry.
    type Data = (AssetPath, u32);
    const ORDER: u8 = 32;

    fn save(&self, writer: &mut SaveWriter) -> Result<Self::Data, BoxError> {
        let (number, _) = Geometry::new(self.data.clone()).number_in(writer);
        Ok((self.path.clone(), number))
    }

    fn load((path, number): Self::Data, reader: &mut SaveReader) -> Result<Self, BoxError> {
        let (loaded, is_same) = match saved_asset(reader, &path) {
            Ok((data, has_changed)) => (Self { path, data }, !has_changed),
            // No `Model` has this path, so the next frame gives the entity what its own names.
            Err(_) => (
                Self {
                    path: "safi:missing".into(),
                    data: Arc::default(),
                },
                false,
            ),
        };
        Geometry::new(loaded.data.clone()).load_as(number, is_same, reader);
        Ok(loaded)
    }
}

impl std::fmt::Debug for LoadedModel {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("LoadedModel").field(&self.path).finish()
    }
}

/// Makes a child of a [`Model`] follow one of its nodes, as a sword follows a hand.
///
/// The engine writes the entity's `Transform` once a frame, just before drawing, or in each fixed step
/// if the model has a [`Skeleton`](crate::Skeleton). For an offset, put the sword on a child of this entity.
#[derive(Component, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(path = "safi_assets::components::model::Attach")]
#[serde(default)]
#[non_exhaustive]
pub struct Attach {
    /// The node's name.
    pub node: String,
    /// Whether it takes the scale of the node and the model, as it does by default. If not, its
    /// scale in the world is 1.
    #[serde(serialize_with = "serialize_inherit_scale")]
    pub inherit_scale: bool,
}

fn serialize_inherit_scale<S: serde::Serializer>(
    on: &bool,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    safi_core::ecs::serialize_added_field(on, &true, serializer)
}

impl Default for Attach {
    fn default() -> Self {
        Self::to("")
    }
}

impl Attach {
    /// Follows the first node of this name.
    pub fn to(node: impl Into<String>) -> Self {
        Self {
            node: node.into(),
            inherit_scale: true,
        }
    }

    /// Keeps its own size on a rig that is scaled, as many are to 0.01.
    #[must_use]
    pub fn without_scale(self) -> Self {
        Self {
            inherit_scale: false,
            ..self
        }
    }
}

/// Changes to a [`Model`]'s nodes, by name, applied on top of its animation.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(path = "safi_assets::components::model::ModelPose")]
#[serde(default)]
#[non_exhaustive]
pub struct ModelPose {
    /// Each applies to the first node of that name.
    pub nodes: BTreeMap<String, NodeOverride>,
}

impl ModelPose {
    /// The change to one node, which starts as none.
    pub fn node(&mut self, name: &str) -> &mut NodeOverride {
        if !self.nodes.contains_key(name) {
            self.nodes.insert(name.to_owned(), NodeOverride::default());
        }
        self.nodes.get_mut(name).expect("it was just added")
    }
}

/// A change to one node, which its children inherit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct NodeOverride {
    /// Added to its position, in its parent's space.
    pub offset: Vec3,
    /// Turns it about its own axes.
    pub rotation: Quat,
    /// Multiplies its scale. Zero hides it.
    pub scale: Vec3,
    /// Replaces this many of its morph weights, from the first.
    pub morph_weights: Vec<f32>,
    /// Shows or hides it and its descendants, whatever the file says of it.
    #[serde(serialize_with = "added_field")]
    pub visible: Option<bool>,
}

impl Default for NodeOverride {
    fn default() -> Self {
        Self {
            offset: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            morph_weights: Vec::new(),
            visible: None,
        }
    }
}
