//! A pose that is part of the simulation.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use safi_core::ecs::{BoxError, Component, Entity};
use safi_core::save::{SaveAs, SaveReader, SaveWriter};

use crate::{LoadedModel, NodePose, Pose};

/// The pose of an entity's model after the last fixed step. An `Animator` adds it and writes it
/// anew in each step, and the picture shows it between the last two.
#[derive(Component, Clone, Debug, Default)]
#[component(heap = Self::heap_bytes, internal, path = "safi::Skeleton")]
pub struct Skeleton {
    /// Snapshots share them.
    now: Arc<Pose>,
    before: Arc<Pose>,
}

impl Skeleton {
    /// Each node in its parent's space, in the model's order.
    pub fn pose(&self) -> &Pose {
        &self.now
    }

    /// The same, for a stage of your own to change.
    pub fn pose_mut(&mut self) -> &mut Pose {
        Arc::make_mut(&mut self.now)
    }

    /// Where the first node of this name is in the entity's space, before any `ModelPose`.
    pub fn node(&self, model: &LoadedModel, name: &str) -> Option<Affine3A> {
        Some(
            model
                .data
                .model_from_node(&self.now, model.data.find_node(name)?),
        )
    }

    /// Keeps the pose as that of the step before, and gives a stale one to overwrite whole.
    pub fn begin_step(&mut self) -> &mut Pose {
        std::mem::swap(&mut self.now, &mut self.before);
        self.pose_mut()
    }

    /// Begins a step in which the pose stays as it is.
    pub fn hold(&mut self) {
        self.before = self.now.clone();
    }

    fn heap_bytes(&self) -> usize {
        let of_node = size_of::<NodePose>() + size_of::<Vec<f32>>();
        (self.now.nodes.len() + self.before.nodes.len()) * of_node
    }

    pub(crate) fn before(&self) -> &Pose {
        &self.before
    }
}

type SavedPose = (Vec<(Vec3, Quat, Vec3)>, Vec<Vec<f32>>);

impl SaveAs for Skeleton {
    type Data = [SavedPose; 2];

    fn save(&self, _: &mut SaveWriter) -> Result<Self::Data, BoxError> {
        Ok([&self.now, &self.before].map(|pose| {
            let nodes = pose
                .nodes
                .iter()
                .map(|node| (node.position, node.rotation, node.scale));
            (nodes.collect(), pose.morph_weights.clone())
        }))
    }

    fn load(saved: Self::Data, _: &mut SaveReader) -> Result<Self, BoxError> {
        let [now, before] = saved.map(|(nodes, morph_weights)| {
            let nodes = nodes
                .into_iter()
                .map(|(position, rotation, scale)| NodePose {
                    position,
                    rotation,
                    scale,
                });
            Arc::new(Pose {
                nodes: nodes.collect(),
                morph_weights,
            })
        });
        Ok(Self { now, before })
    }
}

/// A singleton outside the simulation: the animated models that have no [`Skeleton`] yet.
#[derive(Component, Clone, Debug, Default)]
#[component(transient, path = "safi::PosePreviews")]
#[non_exhaustive]
pub struct PosePreviews {
    /// What a tool shows before a run.
    pub poses: BTreeMap<Entity, Pose>,
    /// Those that a step of this run is yet to pose. Until it has, nothing moves what is attached to them.
    pub waiting: BTreeSet<Entity>,
}
