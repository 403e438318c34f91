//! From an entity's player and overrides to the place of each of its model's nodes.

use glam::{Affine3A, Quat, Vec3, Vec4};
use safi_core::ecs::{Commands, Component, Entity, Hierarchy, Query};
use safi_core::{GlobalTransform, Transform};

use crate::{AnimationPlayer, Assets, Attach, LoadedModel, ModelData, ModelPose, Pose, Skeleton};

/// One clip at one time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sample {
    /// `None` is the pose at rest.
    pub(crate) clip: Option<usize>,
    pub(crate) seconds: f32,
    /// How far it replaces the samples before it.
    pub(crate) share: f32,
}

/// The clips that make a pose. The default is the pose at rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Moment {
    samples: [Sample; Self::MOST_CLIPS],
    len: usize,
}

impl Moment {
    pub(crate) const MOST_CLIPS: usize = 4;

    pub(crate) fn of(model: &ModelData, player: Option<&AnimationPlayer>) -> Self {
        player.map_or_else(Self::default, |player| player.moment(model))
    }

    pub(crate) fn push(&mut self, sample: Sample) {
        self.samples[self.len] = sample;
        self.len += 1;
    }

    /// Leaves the values of the model's properties in the first list. The second is to work in.
    pub(crate) fn properties<'a>(
        &self,
        model: &ModelData,
        [values, incoming]: &'a mut [Vec<Vec4>; 2],
    ) -> &'a [Vec4] {
        let at_rest = model.properties.at_rest();
        at_rest.clone_into(values);
        for (nth, sample) in self.samples[..self.len].iter().enumerate() {
            at_rest.clone_into(incoming);
            let clip = sample.clip.and_then(|clip| model.clips.get(clip));
            for (index, value) in clip
                .into_iter()
                .flat_map(|clip| clip.sample_properties(sample.seconds))
            {
                // The clip may have been taken from another model.
                incoming
                    .get_mut(index)
                    .into_iter()
                    .for_each(|own| *own = value);
            }
            let share = if nth == 0 { 1.0 } else { sample.share };
            for (value, &new) in values
                .iter_mut()
                .zip(&*incoming)
                .filter(|(a, b)| **a != **b)
            {
                *value = if share < 1.0 {
                    value.lerp(new, share)
                } else {
                    new
                };
            }
        }
        values
    }
}

/// A pose that takes the place of a player's clips: `alpha` of the way from one to another.
#[derive(Clone, Copy)]
pub(crate) struct Given<'a> {
    from: &'a Pose,
    to: &'a Pose,
    alpha: f32,
}

impl<'a> Given<'a> {
    pub(crate) fn still(pose: &'a Pose) -> Self {
        Self {
            from: pose,
            to: pose,
            alpha: 0.0,
        }
    }

    pub(crate) fn now(skeleton: &'a Skeleton) -> Self {
        Self::still(skeleton.pose())
    }

    pub(crate) fn drawn(skeleton: &'a Skeleton, alpha: f32) -> Self {
        let (from, to) = (skeleton.before(), skeleton.pose());
        match from.nodes.len() == to.nodes.len() && alpha < 1.0 {
            true => Self { from, to, alpha },
            false => Self::still(to),
        }
    }

    /// It may be of a model that has since been replaced.
    fn write(self, model: &ModelData, pose: &mut Pose) {
        let lengths = |pose: &Pose| (pose.nodes.len(), pose.morph_weights.len());
        let count = model.nodes.len();
        // Resetting is slow, and has no effect on a pose that is about to be overwritten whole.
        let is_covered = lengths(pose) == (count, count)
            && lengths(self.from) == (count, count)
            && (pose.morph_weights.iter().map(Vec::len)).eq(self
                .from
                .morph_weights
                .iter()
                .map(Vec::len));
        if !is_covered {
            model.reset_pose(pose);
        }
        if self.from.nodes.len() != count {
            return;
        }
        pose.nodes.copy_from_slice(&self.from.nodes);
        if self.alpha > 0.0 {
            (pose.nodes.iter_mut().zip(&self.to.nodes))
                .for_each(|(own, to)| own.move_towards(to, self.alpha));
        }
        let ends = self.from.morph_weights.iter().zip(&self.to.morph_weights);
        for (weights, (from, to)) in pose.morph_weights.iter_mut().zip(ends) {
            for (weight, (from, to)) in weights.iter_mut().zip(from.iter().zip(to)) {
                *weight = from + (to - from) * self.alpha;
            }
        }
    }
}

/// A posed model. It keeps its memory from one pose to the next.
#[derive(Default)]
pub(crate) struct Posed {
    pub(crate) pose: Pose,
    /// From each node's space to the model's.
    pub(crate) nodes: Vec<Affine3A>,
    /// Whether each node is drawn.
    pub(crate) shown: Vec<bool>,
    incoming: Pose,
    values: [Vec<Vec4>; 2],
}

impl Posed {
    /// Of the model's properties.
    pub(crate) fn values(&self) -> &[Vec4] {
        &self.values[0]
    }

    pub(crate) fn set(
        &mut self,
        model: &ModelData,
        moment: Moment,
        given: Option<Given>,
        overrides: Option<&ModelPose>,
    ) {
        let sample_into = |sample: &Sample, pose: &mut Pose| {
            model.reset_pose(pose);
            if let Some(clip) = sample.clip.and_then(|clip| model.clips.get(clip)) {
                clip.sample(sample.seconds, pose);
            }
        };
        if let Some(given) = given {
            given.write(model, &mut self.pose);
        } else {
            sample_into(&moment.samples[0], &mut self.pose);
            for sample in moment.samples[..moment.len].iter().skip(1) {
                sample_into(sample, &mut self.incoming);
                self.pose.blend(&self.incoming, sample.share);
            }
        }
        self.shown.clear();
        (self.shown).extend(model.nodes.iter().map(|node| node.visible));
        if !model.properties.at_rest().is_empty() {
            let values = moment.properties(model, &mut self.values);
            for (node, is_shown) in model.properties.visibility(values) {
                self.shown
                    .get_mut(node)
                    .into_iter()
                    .for_each(|own| *own = is_shown);
            }
        }
        for (name, change) in overrides.into_iter().flat_map(|overrides| &overrides.nodes) {
            let Some(index) = model.find_node(name) else {
                continue;
            };
            self.shown[index] = change.visible.unwrap_or(self.shown[index]);
            let node = &mut self.pose.nodes[index];
            let turn = Vec4::from(change.rotation).try_normalize();
            node.position += change.offset;
            node.rotation *= turn.map_or(Quat::IDENTITY, Quat::from_vec4);
            node.scale *= change.scale;
            let weights = self.pose.morph_weights[index].iter_mut();
            weights
                .zip(&change.morph_weights)
                .for_each(|(weight, new)| *weight = *new);
        }
        if self.shown.contains(&false) {
            for (index, node) in model.nodes.iter().enumerate() {
                self.shown[index] &= node
                    .parent
                    .is_none_or(|up| self.shown.get(up) != Some(&false));
            }
        }
        model.model_from_nodes(&self.pose, &mut self.nodes);
    }
}

pub(crate) fn animate(
    dt: safi_core::Dt,
    assets: &Assets,
    mut players: Query<(&mut AnimationPlayer, &LoadedModel)>,
) {
    let seconds = dt.seconds();
    players.par_each(|(player, model)| {
        if !player.advance(&model.data, seconds) {
            let clips = model.data.clips.iter().map(crate::AnimationClip::name);
            assets.report_unknown(&model.path, "clip", &player.clip, clips);
        }
    });
}

/// Memory that [`attach`] reuses. Nothing in it outlasts one call.
#[derive(Component, Default)]
#[component(transient, path = "safi::AttachScratch")]
pub struct AttachScratch(Posed);

pub(crate) type Poseable<'a> = (
    &'a LoadedModel,
    Option<&'a AnimationPlayer>,
    Option<&'a ModelPose>,
    Option<&'a Skeleton>,
);

type Attached<'a> = (Entity, &'a Attach, Option<&'a mut Transform>);

/// The system that moves each [`Attach`] whose parent has a [`Skeleton`]. It belongs in a fixed
/// step, after all that changes the pose.
pub fn attach_to_skeletons(
    assets: &Assets,
    scratch: &mut AttachScratch,
    hierarchy: Hierarchy,
    (models, places): (Query<Poseable>, Query<&GlobalTransform>),
    attached: Query<Attached>,
    commands: Commands,
) {
    let find = |parent| models.get(parent).filter(|own| own.3.is_some());
    move_attached(
        assets, scratch, hierarchy, find, &places, attached, commands,
    );
}

/// Moves the others, in each frame.
pub(crate) fn attach(
    assets: &Assets,
    (scratch, previews): (&mut AttachScratch, &crate::PosePreviews),
    hierarchy: Hierarchy,
    (models, places): (Query<Poseable>, Query<&GlobalTransform>),
    attached: Query<Attached>,
    commands: Commands,
) {
    let find = |parent| {
        models
            .get(parent)
            .filter(|own| own.3.is_none() && !previews.waiting.contains(&parent))
    };
    move_attached(
        assets, scratch, hierarchy, find, &places, attached, commands,
    );
}

fn move_attached<'a>(
    assets: &Assets,
    scratch: &mut AttachScratch,
    hierarchy: Hierarchy,
    find: impl Fn(Entity) -> Option<Poseable<'a>>,
    places: &Query<&GlobalTransform>,
    mut attached: Query<Attached>,
    mut commands: Commands,
) {
    let mut posed_for = None;
    for (entity, attach, transform) in &mut attached {
        let parent = hierarchy.parent(entity);
        let Some((model, player, overrides, skeleton)) = parent.and_then(&find) else {
            continue;
        };
        let Some(node) = find_or_report(assets, model, &attach.node) else {
            continue;
        };
        if std::mem::replace(&mut posed_for, parent) != parent {
            let moment = Moment::of(&model.data, player);
            scratch
                .0
                .set(&model.data, moment, skeleton.map(Given::now), overrides);
        }
        let from_node = scratch.0.nodes[node];
        let mut wanted = transform.as_deref().copied().unwrap_or_default();
        wanted.position = from_node.translation.into();
        // A node squashed flat has no rotation to find.
        if from_node.matrix3.determinant().is_normal() {
            let (scale, rotation, _) = from_node.to_scale_rotation_translation();
            (wanted.scale, wanted.rotation) = (scale, rotation.normalize());
        } else {
            wanted.scale = Vec3::ZERO;
        }
        if !attach.inherit_scale && wanted.scale != Vec3::ZERO {
            let above = hierarchy.ancestors(entity).find_map(|one| places.get(one));
            let above = above.map_or(Affine3A::IDENTITY, GlobalTransform::affine);
            let lengths =
                Vec3::AXES.map(|axis| above.transform_vector3(wanted.rotation * axis).length());
            let scale = wanted.scale.signum() / Vec3::from(lengths);
            wanted.scale = if scale.is_finite() { scale } else { Vec3::ZERO };
        }
        match transform {
            _ if !wanted.position.is_finite() => {}
            Some(mut transform) if *transform != wanted => *transform = wanted,
            Some(_) => {}
            None => _ = commands.entity(entity).insert(wanted),
        }
    }
}

pub(crate) fn check_overrides(assets: &Assets, models: Query<(&LoadedModel, &ModelPose)>) {
    for (model, overrides) in &models {
        for name in overrides.nodes.keys() {
            find_or_report(assets, model, name);
        }
    }
}

fn find_or_report(assets: &Assets, model: &LoadedModel, name: &str) -> Option<usize> {
    let node = model.data.find_node(name);
    if node.is_none() {
        let nodes = model.data.nodes.iter().map(|node| node.name.as_str());
        assets.report_unknown(&model.path, "node", name, nodes);
    }
    node
}
