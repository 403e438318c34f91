//! A model's contents.

mod bounds;
#[cfg(feature = "geometry")]
mod geometry;
mod summary;

use std::path::PathBuf;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use safi_math::lanes;

pub use self::bounds::Deformed;
pub use self::summary::{ClipSummary, ModelSummary};
use crate::{AnimationClip, MaterialData, Mesh, NodePose, Pose, Properties, SourceFile};

/// One scene of a model, as plain data.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ModelData {
    /// The scene's nodes, depth first, so that a parent comes before its children.
    pub nodes: Vec<ModelNode>,
    /// Every skin of the file. One that only another scene uses has no joints.
    pub skins: Vec<Skin>,
    /// Every animation of the file, with its tracks for this scene's nodes.
    pub clips: Vec<AnimationClip>,
    /// What those change besides the nodes' poses.
    pub properties: Properties,
    /// The names of the file's scenes.
    pub scenes: Vec<String>,
    /// Which of them this is.
    pub scene: usize,
    /// The materials that its parts use, each with its name in the file, or else `Material N`.
    pub materials: Vec<(String, Arc<MaterialData>)>,
    /// The names of the file's other sets of materials: see [`ModelNode::variants`].
    pub variants: Vec<String>,
    /// The glTF extensions that the file says it uses.
    pub extensions: Vec<String>,
    /// What was wrong with the file and what was done about it, one line each.
    pub warnings: Vec<String>,
    /// The images that are missing or damaged. Each also has a line in `warnings`.
    pub image_faults: Vec<ImageFault>,
    /// The files that were read, the model's own first.
    pub files: Vec<SourceFile>,
    /// Files that it refers to but that could not be read. Load it again when one appears.
    pub missing_files: Vec<PathBuf>,
}

/// An image that a model opened without.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct ImageFault {
    /// Its index among the file's `images`.
    pub index: usize,
    /// The place and the cause, in one line.
    pub cause: String,
}

/// A place in a model's hierarchy, and what stands there.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelNode {
    /// As in the file, or `Node N` if it has none there. Names can repeat.
    pub name: String,
    /// The index of an earlier node.
    pub parent: Option<usize>,
    /// At rest, in the parent's space.
    pub position: Vec3,
    /// At rest, in the parent's space.
    pub rotation: Quat,
    /// At rest, along the node's own axes.
    pub scale: Vec3,
    /// What is drawn here.
    pub parts: Vec<ModelPart>,
    /// The index of the skin that moves those parts that have joints. The skin alone places them:
    /// the node's own transform does not apply.
    pub skin: Option<usize>,
    /// The weight of each of the parts' morph targets at rest.
    pub morph_weights: Vec<f32>,
    /// If there are any, the parts are drawn once for each, in the node's space.
    pub instances: Vec<Affine3A>,
    /// A camera that looks from here.
    pub camera: Option<Projection>,
    /// A light that shines from here.
    pub light: Option<ModelLight>,
    /// Whether it and its descendants are drawn and shine. They have geometry either way.
    pub visible: bool,
    /// The materials that its parts have in the model's variants, where they differ.
    pub variants: Vec<PartVariant>,
}

/// The material that one of a node's parts has in one of the model's variants.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PartVariant {
    /// An index into [`ModelData::variants`].
    pub variant: usize,
    /// An index into [`ModelNode::parts`].
    pub part: usize,
    /// What takes the place of the part's own.
    pub material: Arc<MaterialData>,
}

/// A mesh and its material. Nodes that draw the same thing share both.
#[derive(Clone, Debug)]
pub struct ModelPart {
    /// The shape.
    pub mesh: Arc<Mesh>,
    /// The surface.
    pub material: Arc<MaterialData>,
}

/// The joints that bend a mesh.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Skin {
    /// As in the file, or `Skin N`.
    pub name: String,
    /// Indices of nodes. [`Mesh::joints`] holds indices into this list.
    pub joints: Vec<usize>,
    /// For each joint, from the mesh's space to the joint's.
    pub inverse_bind: Vec<Affine3A>,
}

/// A light in a model.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ModelLight {
    /// Its shape.
    pub kind: LightKind,
    /// Linear RGB.
    pub color: Vec3,
    /// Lux for a directional light, candela for the others.
    pub intensity: f32,
    /// Metres beyond which it gives no light; `None` for no limit.
    pub range: Option<f32>,
}

impl ModelLight {
    /// A white light with no limit to its range.
    pub fn new(kind: LightKind, intensity: f32) -> Self {
        Self {
            kind,
            color: Vec3::ONE,
            intensity,
            range: None,
        }
    }
}

impl ModelData {
    /// The triangles drawn, counting each node and each instance.
    pub fn triangles(&self) -> u64 {
        let of_node = |node: &ModelNode| {
            let once: u64 = node
                .parts
                .iter()
                .map(|part| part.mesh.triangles() as u64)
                .sum();
            once.saturating_mul(node.instances.len().max(1) as u64)
        };
        self.nodes.iter().map(of_node).fold(0, u64::saturating_add)
    }

    /// The index of the first node of this name.
    pub fn find_node(&self, name: &str) -> Option<usize> {
        self.nodes.iter().position(|node| node.name == name)
    }

    /// The index of the first clip of this name.
    pub fn find_clip(&self, name: &str) -> Option<usize> {
        self.clips.iter().position(|clip| clip.name() == name)
    }

    /// Every node as the file has it, for [`AnimationClip::sample`] to write over.
    pub fn rest_pose(&self) -> Pose {
        let mut pose = Pose::default();
        self.reset_pose(&mut pose);
        pose
    }

    /// Makes `pose` the rest pose, in the memory that it has.
    pub fn reset_pose(&self, pose: &mut Pose) {
        pose.nodes.clear();
        pose.nodes
            .extend(self.nodes.iter().map(ModelNode::rest_pose));
        pose.morph_weights.resize_with(self.nodes.len(), Vec::new);
        for (weights, node) in pose.morph_weights.iter_mut().zip(&self.nodes) {
            // Most nodes have none, and copying nothing still calls `memcpy`.
            if !(weights.is_empty() && node.morph_weights.is_empty()) {
                weights.clone_from(&node.morph_weights);
            }
        }
    }

    /// One node's transform into the model's space. A node that `pose` does not reach is at rest.
    pub fn model_from_node(&self, pose: &Pose, node: usize) -> Affine3A {
        let up = |&node: &usize| self.nodes[node].parent.filter(|&parent| parent < node);
        let line = std::iter::successors(Some(node).filter(|&node| node < self.nodes.len()), up);
        line.fold(Affine3A::IDENTITY, |below, node| {
            let local = pose
                .nodes
                .get(node)
                .copied()
                .unwrap_or_else(|| self.nodes[node].rest_pose());
            local.to_affine() * below
        })
    }

    /// Replaces the contents of `out` with each node's transform into the model's space.
    /// A node that `pose` does not reach is at rest.
    pub fn model_from_nodes(&self, pose: &Pose, out: &mut Vec<Affine3A>) {
        out.clear();
        for (index, node) in self.nodes.iter().enumerate() {
            let local = pose
                .nodes
                .get(index)
                .map_or_else(|| node.rest_pose(), |&p| p)
                .to_affine();
            let parent = node.parent.and_then(|parent| out.get(parent));
            out.push(parent.map_or(local, |parent| lanes::under(parent, local)));
        }
    }
}

impl ModelNode {
    /// A node that holds nothing yet.
    pub fn new(name: impl Into<String>, parent: Option<usize>, pose: NodePose) -> Self {
        Self {
            name: name.into(),
            parent,
            position: pose.position,
            rotation: pose.rotation,
            scale: pose.scale,
            parts: Vec::new(),
            skin: None,
            morph_weights: Vec::new(),
            instances: Vec::new(),
            camera: None,
            light: None,
            visible: true,
            variants: Vec::new(),
        }
    }

    /// Its position, rotation and scale.
    pub fn rest_pose(&self) -> NodePose {
        NodePose {
            position: self.position,
            rotation: self.rotation,
            scale: self.scale,
        }
    }
}

impl Skin {
    /// Each joint's transform from the mesh's space, given the result of
    /// [`ModelData::model_from_nodes`]. Given world transforms, it leads to the world.
    pub fn joint_transforms(
        &self,
        from_nodes: &[Affine3A],
    ) -> impl ExactSizeIterator<Item = Affine3A> {
        self.joints
            .iter()
            .zip(&self.inverse_bind)
            .map(|(&joint, &inverse_bind)| {
                from_nodes
                    .get(joint)
                    .map_or(Affine3A::IDENTITY, |node| lanes::under(node, inverse_bind))
            })
    }
}

/// How a camera maps space to the picture. It looks down its own -Z, with +Y up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Distant things look smaller. There is no far limit.
    Perspective {
        /// The vertical angle of view, in radians.
        fov_y: f32,
        /// Distance to the closest thing drawn.
        near: f32,
    },
    /// Size does not depend on distance.
    Orthographic {
        /// Metres from the bottom of the picture to its top.
        height: f32,
        /// Distance to the closest thing drawn.
        near: f32,
        /// Distance to the farthest thing drawn.
        far: f32,
    },
}

/// The shape of a light. Directional, spot and area lights shine down their own -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LightKind {
    /// Parallel rays, like the sun's.
    Directional,
    /// Rays in every direction from one point.
    Point,
    /// A cone that fades between two half-angles, in radians.
    Spot {
        /// Full brightness inside this half-angle.
        inner: f32,
        /// Darkness outside this half-angle.
        outer: f32,
    },
    /// A rectangle that glows on one side. Its intensity is that along its axis.
    Area {
        /// Metres along its own X.
        width: f32,
        /// Metres along its own Y.
        height: f32,
    },
}
