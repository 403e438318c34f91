//! A graph with its names looked up in one model.

use std::collections::BTreeSet;
use std::sync::Arc;

use safi_core::glam::{Affine3A, Vec3};
use safi_visual::{AnimationClip, Interpolation, Keys, ModelData, Pose, Track};

use crate::{AnimationGraph, AnimationLayer};

/// What a rig is made from. It is kept, so that no other asset can take one of its addresses.
#[derive(Clone)]
pub(crate) struct Sources {
    pub(crate) graph: Arc<AnimationGraph>,
    /// The entity's own, and then those that lend clips.
    pub(crate) models: Vec<Arc<ModelData>>,
}

impl Sources {
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.graph, &other.graph)
            && self
                .models
                .iter()
                .map(Arc::as_ptr)
                .eq(other.models.iter().map(Arc::as_ptr))
    }
}

pub(crate) struct Rig {
    pub(crate) sources: Sources,
    pub(crate) rest: Pose,
    /// The nodes that have morph targets.
    morphed: Vec<usize>,
    /// None if the graph is unsound.
    pub(crate) layers: Vec<Layer>,
    pub(crate) root: Option<Root>,
    pub(crate) parameters: BTreeSet<String>,
    pub(crate) problems: Vec<String>,
}

pub(crate) struct Root {
    pub(crate) node: usize,
    /// At rest.
    pub(crate) model_from_parent: Affine3A,
}

pub(crate) struct Layer {
    /// The nodes that it moves, and those of them that have morph targets.
    pub(crate) nodes: Vec<usize>,
    pub(crate) morphed: Vec<usize>,
    /// Each state's clips.
    pub(crate) states: Vec<Vec<Clip>>,
}

pub(crate) struct Clip {
    /// Only those that move the layer's nodes from rest.
    pub(crate) tracks: AnimationClip,
    /// Only the root's position.
    pub(crate) travel: AnimationClip,
    pub(crate) duration: f32,
    /// The pose at its start, in an additive layer.
    pub(crate) reference: Option<Pose>,
    /// Events' names, by their share of the duration, in order.
    pub(crate) marks: Vec<(f32, String)>,
}

/// Says that a model lacks a clip or a node.
pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.take(30).collect();
    format!("no {what} is named {name:?}; there are {known:?}")
}

pub(crate) fn find_node(model: &ModelData, name: &str) -> Result<usize, String> {
    (model.find_node(name)).ok_or_else(|| {
        unknown(
            "node",
            name,
            model.nodes.iter().map(|node| node.name.as_str()),
        )
    })
}

impl Rig {
    pub(crate) fn new(sources: Sources) -> Self {
        let (graph, model) = (sources.graph.clone(), sources.models[0].clone());
        let mut rig = Self {
            sources,
            rest: model.rest_pose(),
            morphed: (0..model.nodes.len())
                .filter(|&node| !model.nodes[node].morph_weights.is_empty())
                .collect(),
            layers: Vec::new(),
            root: None,
            parameters: graph
                .parameter_ranges()
                .into_keys()
                .map(String::from)
                .collect(),
            problems: Vec::new(),
        };
        if let Err(problem) = graph.check() {
            rig.problems.push(problem);
            return rig;
        }
        let mut bare = (*graph).clone();
        bare.parameters.clear();
        let read = bare.parameter_ranges();
        if let Some(name) = graph
            .parameters
            .keys()
            .find(|name| !read.contains_key(name.as_str()))
        {
            rig.problems.push(format!(
                "nothing reads the parameter {name:?}; those that are read are {:?}",
                read.keys()
            ));
        }
        let mut at_rest = Vec::new();
        model.model_from_nodes(&rig.rest, &mut at_rest);
        rig.root = (graph.root_motion.as_ref())
            .and_then(|name| rig.node(name))
            .map(|node| {
                let parent = model.nodes[node]
                    .parent
                    .and_then(|parent| at_rest.get(parent));
                Root {
                    node,
                    model_from_parent: parent.copied().unwrap_or_default(),
                }
            });
        rig.root
            .take_if(|root| !root.model_from_parent.matrix3.determinant().is_normal());
        rig.layers = graph.layers.iter().map(|layer| rig.layer(layer)).collect();
        for event in &graph.events {
            let duration = rig
                .find_clip(&event.clip)
                .map(|(model, clip)| model.clips[clip].duration());
            if let Some(duration) = duration
                && let Some(at) = event.at.iter().find(|at| !(0.0..=duration).contains(at))
            {
                let (name, clip) = (&event.name, &event.clip);
                rig.problems.push(format!(
                    "the event {name:?} is at {at} s, but {clip:?} lasts {duration} s"
                ));
            }
        }
        rig
    }

    /// Makes a pose the one at rest. It is several times as fast as going through the model's nodes.
    pub(crate) fn reset(&self, pose: &mut Pose) {
        pose.nodes.clone_from(&self.rest.nodes);
        pose.morph_weights.resize_with(pose.nodes.len(), Vec::new);
        for &node in &self.morphed {
            pose.morph_weights[node].clone_from(&self.rest.morph_weights[node]);
        }
    }

    /// Whether a pose has a place for everything that a clip may write.
    pub(crate) fn fits(&self, pose: &Pose) -> bool {
        let weights = |pose: &Pose, node: usize| pose.morph_weights[node].len();
        pose.nodes.len() == self.rest.nodes.len()
            && (self.morphed.iter()).all(|&node| weights(pose, node) == weights(&self.rest, node))
    }

    pub(crate) fn graph(&self) -> &AnimationGraph {
        &self.sources.graph
    }

    fn node(&mut self, name: &str) -> Option<usize> {
        find_node(&self.sources.models[0], name)
            .map_err(|problem| self.problems.push(problem))
            .ok()
    }

    fn find_clip(&mut self, name: &str) -> Option<(Arc<ModelData>, usize)> {
        let models = &self.sources.models;
        let found = models
            .iter()
            .find_map(|model| Some((model.clone(), model.find_clip(name)?)));
        if found.is_none() {
            let known = models
                .iter()
                .flat_map(|model| &model.clips)
                .map(AnimationClip::name);
            self.problems.push(unknown("clip", name, known));
        }
        found
    }

    fn layer(&mut self, layer: &AnimationLayer) -> Layer {
        let model = self.sources.models[0].clone();
        let mut mask = vec![layer.mask.is_empty(); model.nodes.len()];
        layer
            .mask
            .iter()
            .filter_map(|name| self.node(name))
            .for_each(|node| mask[node] = true);
        for (index, node) in model.nodes.iter().enumerate() {
            mask[index] |= node
                .parent
                .is_some_and(|parent| mask.get(parent) == Some(&true));
        }
        let nodes: Vec<_> = (0..mask.len()).filter(|&node| mask[node]).collect();
        let is_morphed = |node: &usize| !model.nodes[*node].morph_weights.is_empty();
        let states = layer.states.iter().map(|state| {
            let names = state.motion.clips().into_iter();
            names
                .map(|name| self.clip(name, &mask, layer.additive))
                .collect()
        });
        Layer {
            states: states.collect(),
            morphed: nodes.iter().copied().filter(is_morphed).collect(),
            nodes,
        }
    }

    /// A clip that is missing holds the pose at rest.
    fn clip(&mut self, name: &str, mask: &[bool], is_additive: bool) -> Clip {
        let (mut tracks, mut duration) = (Vec::new(), 0.0);
        let own = self.sources.models[0].clone();
        if let Some((model, clip)) = self.find_clip(name) {
            let clip = &model.clips[clip];
            let own_node = |node: usize| match Arc::ptr_eq(&model, &own) {
                true => Some(node),
                false => own.find_node(&model.nodes.get(node)?.name),
            };
            if !clip.tracks().is_empty()
                && clip
                    .tracks()
                    .iter()
                    .all(|track| own_node(track.node()).is_none())
            {
                self.problems.push(format!(
                    "the clip {name:?} moves no node that the model has"
                ));
            }
            // Tracks that share their times are sampled with one search.
            let mut shared: Vec<(&[f32], Arc<[f32]>)> = Vec::new();
            for track in clip.tracks() {
                let node = own_node(track.node()).filter(|&node| mask.get(node) == Some(&true));
                let Some(node) = node.filter(|&node| !self.is_at_rest(track, node)) else {
                    continue;
                };
                let nth = shared
                    .iter()
                    .position(|own| own.0 == track.times())
                    .unwrap_or_else(|| {
                        shared.push((track.times(), track.times().into()));
                        shared.len() - 1
                    });
                tracks.extend(Track::new(
                    node,
                    track.interpolation(),
                    shared[nth].1.clone(),
                    track.keys().clone(),
                ));
            }
            duration = clip.duration();
        }
        let root = self.root.as_ref().map(|root| root.node);
        let travels = |track: &&Track| {
            Some(track.node()) == root && matches!(track.keys(), Keys::Position(_))
        };
        let travel = AnimationClip::new(name, tracks.iter().filter(travels).cloned().collect());
        let tracks = AnimationClip::new(name, tracks);
        let reference = is_additive.then(|| {
            let mut pose = self.rest.clone();
            tracks.sample(0.0, &mut pose);
            pose
        });
        let events = self
            .graph()
            .events
            .iter()
            .filter(|event| event.clip == name);
        let mut marks: Vec<_> = events
            .flat_map(|event| event.at.iter().map(|&at| (at, &event.name)))
            .filter(|(at, _)| (0.0..=duration).contains(at))
            .map(|(at, name)| (at / duration.max(f32::MIN_POSITIVE), name.clone()))
            .collect();
        marks.sort_by(|a, b| a.0.total_cmp(&b.0));
        Clip {
            tracks,
            travel,
            duration,
            reference,
            marks,
        }
    }

    /// Exporters key every node in every clip, and most of those tracks change nothing.
    fn is_at_rest(&self, track: &Track, node: usize) -> bool {
        let rest = self.rest.nodes[node];
        let all_are =
            |values: &[Vec3], rest: Vec3| values.iter().all(|value| value.abs_diff_eq(rest, 1e-6));
        track.interpolation() != Interpolation::Cubic
            && match track.keys() {
                Keys::Position(values) => all_are(values, rest.position),
                Keys::Scale(values) => all_are(values, rest.scale),
                Keys::Rotation(values) => values
                    .iter()
                    .all(|value| value.abs_diff_eq(rest.rotation, 1e-6)),
                _ => false,
            }
    }
}

/// The rigs that have been used lately.
#[derive(Default)]
pub(crate) struct Rigs(Vec<(Arc<Rig>, bool)>);

impl Rigs {
    pub(crate) fn get(&mut self, sources: Sources) -> Arc<Rig> {
        let nth = self
            .0
            .iter()
            .position(|own| own.0.sources.is_same(&sources))
            .unwrap_or_else(|| {
                self.0.push((Arc::new(Rig::new(sources)), true));
                self.0.len() - 1
            });
        self.0[nth].1 = true;
        self.0[nth].0.clone()
    }

    /// Drops those that have not been asked for since the last call.
    pub(crate) fn sweep(&mut self) {
        self.0.retain_mut(|own| std::mem::take(&mut own.1));
    }
}
