//! One step of one animator: from its states to a pose.

use std::cell::RefCell;

use safi_core::glam::{Quat, Vec3};
use safi_visual::{NodePose, Pose};

use crate::animator::{Parameters, finite};
use crate::playback::{Crossing, Playback};
use crate::rig::{Clip, Layer, Rig};
use crate::{Animator, blend_space};

/// A clip with less weight than this is not sampled.
const FAINT: f32 = 1e-4;

/// Memory to work in. Nothing in it outlasts one call.
#[derive(Default)]
struct Scratch {
    mixed: Pose,
    sampled: Pose,
    clip_weights: Vec<f32>,
    state_weights: Vec<f32>,
    samples: Vec<Sample>,
    /// For each node, the last layer that replaces it whole.
    covered_by: Vec<usize>,
}

/// A clip's part in the pose.
struct Sample {
    layer: usize,
    state: usize,
    clip: usize,
    seconds: f32,
    weight: f32,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// Moves the animator on, and writes the whole pose.
pub(crate) fn step(animator: &mut Animator, rig: &Rig, seconds: f32, pose: &mut Pose) {
    SCRATCH.with_borrow_mut(|scratch| scratch.step(animator, rig, seconds, pose));
}

impl Scratch {
    fn step(&mut self, animator: &mut Animator, rig: &Rig, seconds: f32, pose: &mut Pose) {
        let graph = rig.graph();
        let parameters = Parameters::new(&animator.parameters, graph);
        rig.reset(pose);
        // A layer sets the nodes that it reads, so these need only the right lengths.
        if !rig.fits(&self.mixed) {
            rig.reset(&mut self.mixed);
            rig.reset(&mut self.sampled);
        }
        self.samples.clear();
        self.covered_by.clear();
        self.covered_by.resize(pose.nodes.len(), 0);
        let names = graph
            .layers
            .iter()
            .take(rig.layers.len())
            .map(|layer| &layer.name);
        if !names
            .clone()
            .eq(animator.layers.iter().map(|own| &own.layer))
        {
            let earlier = std::mem::take(&mut animator.layers);
            let kept = |name: &String| earlier.iter().find(|own| own.layer == *name).cloned();
            (animator.layers).extend(names.map(|name| {
                kept(name).unwrap_or_else(|| Playback {
                    layer: name.clone(),
                    playing: Vec::new(),
                })
            }));
        }
        let mut travel = Vec3::ZERO;
        for (depth, ((layer, bound), playback)) in graph
            .layers
            .iter()
            .zip(&rig.layers)
            .zip(&mut animator.layers)
            .enumerate()
        {
            playback.choose(
                layer,
                parameters,
                &animator.triggers,
                &animator.requests,
                seconds,
            );
            let layer_weight = parameters.amount(&layer.weight).clamp(0.0, 1.0);
            self.state_weights.clear();
            self.state_weights
                .extend(playback.weighted().map(|own| own.1));
            let (mut total, mut own_travel) = (0.0, Vec3::ZERO);
            for (age, playing) in playback.playing.iter_mut().rev().enumerate() {
                let nth = layer.find_state(&playing.state).unwrap_or(0);
                let (state, clips) = (&layer.states[nth], &bound.states[nth]);
                blend_space::weigh(&state.motion, parameters, &mut self.clip_weights);
                let weighted = || clips.iter().zip(self.clip_weights.iter().copied());
                let duration: f32 = weighted()
                    .map(|(clip, weight)| clip.duration * weight)
                    .sum();
                // A state with no length counts a cycle as a second, so that a transition can wait on it.
                let duration = if duration > 0.0 { duration } else { 1.0 };
                let speed = finite(animator.speed * parameters.amount(&state.speed));
                let crossing = playing.advance(
                    f64::from(seconds) * f64::from(speed) / f64::from(duration),
                    state.looping,
                );
                if age == 0
                    && layer_weight > 0.0
                    && let Some((clip, _)) = weighted()
                        .filter(|own| own.1 > 0.0)
                        .max_by(|a, b| a.1.total_cmp(&b.1))
                {
                    crossing.pass(clip, &mut animator.passed);
                }
                for (place, (clip, weight)) in weighted().enumerate() {
                    let weight = weight * self.state_weights[age] * layer_weight;
                    if weight < FAINT {
                        continue;
                    }
                    if let Some(root) = &rig.root {
                        self.sampled.nodes[root.node] = NodePose::IDENTITY;
                        own_travel +=
                            weight * travelled(clip, root.node, crossing, &mut self.sampled);
                    }
                    total += weight;
                    self.samples.push(Sample {
                        layer: depth,
                        state: nth,
                        clip: place,
                        seconds: playing.cycle as f32 * clip.duration,
                        weight,
                    });
                }
            }
            if !layer.additive && total > 0.0 {
                if total > 1.0 - FAINT {
                    (bound.nodes.iter()).for_each(|&node| self.covered_by[node] = depth);
                }
                if rig
                    .root
                    .as_ref()
                    .is_some_and(|root| bound.nodes.contains(&root.node))
                {
                    travel *= (1.0 - total).max(0.0);
                }
            }
            travel += own_travel;
        }
        self.mix(rig, pose);
        let velocity = rig.root.as_ref().map(|root| {
            let (space, position) = (root.model_from_parent, &mut pose.nodes[root.node].position);
            let strayed = space.transform_vector3(*position - rig.rest.nodes[root.node].position);
            *position -= space.inverse().transform_vector3(strayed.with_y(0.0));
            let velocity = space.transform_vector3(travel).with_y(0.0) / seconds;
            if velocity.is_finite() {
                velocity
            } else {
                Vec3::ZERO
            }
        });
        animator.root_velocity = velocity.or(animator.root_velocity);
        animator.requests.clear();
    }

    /// Lays the samples over the pose, layer by layer.
    fn mix(&mut self, rig: &Rig, pose: &mut Pose) {
        for samples in self.samples.chunk_by(|a, b| a.layer == b.layer) {
            let depth = samples[0].layer;
            let (layer, is_additive) = (&rig.layers[depth], rig.graph().layers[depth].additive);
            let shows = |node: usize| self.covered_by[node] <= depth;
            let whole: f32 = samples.iter().map(|sample| sample.weight).sum();
            // A layer that replaces its nodes whole is mixed in place.
            let is_whole = !is_additive && whole > 1.0 - FAINT;
            let mixed = if is_whole || is_additive {
                &mut *pose
            } else {
                &mut self.mixed
            };
            let mut total = 0.0;
            for sample in samples {
                let clip = &layer.states[sample.state][sample.clip];
                let is_first = total == 0.0 && !is_additive;
                let into = if is_first {
                    &mut *mixed
                } else {
                    &mut self.sampled
                };
                layer.copy(&rig.rest, into);
                clip.tracks.sample_nodes(sample.seconds, into, shows);
                total += sample.weight;
                match &clip.reference {
                    Some(reference) => layer.add(&self.sampled, reference, sample.weight, mixed),
                    None if is_first => {}
                    None => layer.blend(&self.sampled, sample.weight / total, mixed),
                }
            }
            if !is_whole && !is_additive {
                layer.blend(&self.mixed, total, pose);
            }
        }
    }
}

/// How far the clip moves the root in its parent's space.
fn travelled(clip: &Clip, root: usize, crossing: Crossing, scratch: &mut Pose) -> Vec3 {
    let mut at = |cycle: f64| {
        clip.travel.sample(cycle as f32 * clip.duration, scratch);
        scratch.nodes[root].position
    };
    let laps = if crossing.loops {
        crossing.to.floor()
    } else {
        0.0
    };
    (at(1.0) - at(0.0)) * laps as f32 + at(crossing.to - laps) - at(crossing.from)
}

impl Layer {
    fn copy(&self, from: &Pose, into: &mut Pose) {
        if self.nodes.len() == from.nodes.len() {
            into.nodes.copy_from_slice(&from.nodes);
        } else {
            self.nodes
                .iter()
                .for_each(|&node| into.nodes[node] = from.nodes[node]);
        }
        for &node in &self.morphed {
            into.morph_weights[node].copy_from_slice(&from.morph_weights[node]);
        }
    }

    fn blend(&self, from: &Pose, share: f32, into: &mut Pose) {
        if share > 1.0 - FAINT {
            return self.copy(from, into);
        }
        for &node in &self.nodes {
            into.nodes[node].move_towards(&from.nodes[node], share);
        }
        for &node in &self.morphed {
            for (own, new) in into.morph_weights[node]
                .iter_mut()
                .zip(&from.morph_weights[node])
            {
                *own += (new - *own) * share;
            }
        }
    }

    fn add(&self, from: &Pose, reference: &Pose, share: f32, into: &mut Pose) {
        for &node in self
            .nodes
            .iter()
            .filter(|&&node| from.nodes[node] != reference.nodes[node])
        {
            let (
                NodePose {
                    position,
                    rotation,
                    scale,
                },
                base,
            ) = (from.nodes[node], reference.nodes[node]);
            let own = &mut into.nodes[node];
            own.position += (position - base.position) * share;
            own.rotation = (own.rotation
                * Quat::IDENTITY.slerp(base.rotation.inverse() * rotation, share))
            .normalize();
            own.scale += (scale - base.scale) * share;
        }
        for &node in &self.morphed {
            let changes = from.morph_weights[node]
                .iter()
                .zip(&reference.morph_weights[node]);
            for (own, (new, base)) in into.morph_weights[node].iter_mut().zip(changes) {
                *own += (new - base) * share;
            }
        }
    }
}
