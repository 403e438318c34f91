//! The component that plays a graph, and what it reports.

use std::collections::BTreeMap;

use safi_core::AssetPath;
use safi_core::ecs::{Component, Entity};
use safi_core::glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::playback::Playback;
use crate::{Amount, AnimationGraph};

/// Plays an [`AnimationGraph`] on its entity's `Model`, once in each fixed step. It overrules an
/// `AnimationPlayer`.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(name = "safi.Animator", path = "safi::Animator")]
#[serde(default)]
pub struct Animator {
    /// An `.anim` file, or what `Assets::add` gave.
    pub graph: AssetPath,
    /// Multiplies the speed of every state. Fades keep their length.
    pub speed: f32,
    pub(crate) parameters: BTreeMap<String, f32>,
    pub(crate) triggers: Vec<String>,
    pub(crate) requests: Vec<Request>,
    pub(crate) layers: Vec<Playback>,
    pub(crate) root_velocity: Option<Vec3>,
    /// Whether a ragdoll has the pose, so that it stands still.
    pub(crate) is_limp: bool,
    /// What the running step has passed.
    #[serde(skip)]
    pub(crate) passed: Vec<String>,
}

/// A call of [`Animator::play`] that waits for the next step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) state: String,
    pub(crate) fade: f32,
}

impl Default for Animator {
    fn default() -> Self {
        Self::new("")
    }
}

impl Animator {
    /// Plays the graph at this path.
    pub fn new(graph: impl Into<AssetPath>) -> Self {
        Self {
            graph: graph.into(),
            speed: 1.0,
            parameters: BTreeMap::new(),
            triggers: Vec::new(),
            requests: Vec::new(),
            layers: Vec::new(),
            root_velocity: None,
            is_limp: false,
            passed: Vec::new(),
        }
    }

    /// Sets a parameter. A value that is not finite counts as 0.
    pub fn set(&mut self, parameter: &str, value: f32) {
        let value = finite(value);
        match self.parameters.get_mut(parameter) {
            Some(own) => *own = value,
            None => _ = self.parameters.insert(parameter.into(), value),
        }
    }

    /// [`set`](Self::set), as a builder.
    #[must_use]
    pub fn with(mut self, parameter: &str, value: f32) -> Self {
        self.set(parameter, value);
        self
    }

    /// A parameter's value, if it has been set.
    pub fn get(&self, parameter: &str) -> Option<f32> {
        self.parameters.get(parameter).copied()
    }

    /// Makes the conditions that wait for this trigger hold in the next step, and only in that.
    pub fn trigger(&mut self, name: &str) {
        if !self.triggers.iter().any(|own| own == name) {
            self.triggers.push(name.into());
        }
    }

    /// Fades to a state in each layer that has one of this name and is not in it, whatever the
    /// transitions say.
    pub fn play(&mut self, state: &str, fade_seconds: f32) {
        self.requests.retain(|own| own.state != state);
        self.requests.push(Request {
            state: state.into(),
            fade: fade_seconds,
        });
    }

    /// The state that a layer is in, or is fading to. There is none before the first step.
    pub fn state(&self, layer: &str) -> Option<&str> {
        let layer = self.layers.iter().find(|own| own.layer == layer)?;
        Some(&layer.playing.last()?.state)
    }

    /// Every state that is playing, layer by layer, and in each the newest first.
    pub fn weights(&self) -> impl Iterator<Item = StateWeight<'_>> {
        self.layers.iter().flat_map(|layer| {
            layer.weighted().map(|(playing, weight)| StateWeight {
                layer: &layer.layer,
                state: &playing.state,
                weight,
                cycle: playing.cycle as f32,
            })
        })
    }

    /// The clips of one of a graph's states, each with its share under the present parameters.
    pub fn clip_weights<'a>(
        &self,
        graph: &'a AnimationGraph,
        layer: &str,
        state: &str,
    ) -> Vec<(&'a str, f32)> {
        let layer = graph.layers.iter().find(|own| own.name == layer);
        let Some(state) = layer.and_then(|layer| layer.states.get(layer.find_state(state)?)) else {
            return Vec::new();
        };
        let mut weights = Vec::new();
        crate::blend_space::weigh(
            &state.motion,
            Parameters::new(&self.parameters, graph),
            &mut weights,
        );
        state.motion.clips().into_iter().zip(weights).collect()
    }

    /// How fast root motion moved the entity in the last step, in its own space.
    pub fn root_velocity(&self) -> Vec3 {
        self.root_velocity.unwrap_or_default()
    }
}

/// An animator's parameters, over its graph's.
#[derive(Clone, Copy)]
pub(crate) struct Parameters<'a>([&'a BTreeMap<String, f32>; 2]);

impl<'a> Parameters<'a> {
    pub(crate) fn new(own: &'a BTreeMap<String, f32>, graph: &'a AnimationGraph) -> Self {
        Self([own, &graph.parameters])
    }

    pub(crate) fn get(self, name: &str) -> f32 {
        finite(
            self.0
                .iter()
                .find_map(|all| all.get(name))
                .copied()
                .unwrap_or(0.0),
        )
    }

    pub(crate) fn amount(self, amount: &Amount) -> f32 {
        match amount {
            Amount::Fixed(value) => finite(*value),
            Amount::Parameter(name) => self.get(name),
        }
    }
}

pub(crate) fn finite(value: f32) -> f32 {
    if value.is_finite() { value } else { 0.0 }
}

/// One state's part in a layer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StateWeight<'a> {
    /// The layer's name.
    pub layer: &'a str,
    /// The state's name.
    pub state: &'a str,
    /// Those of a layer add up to 1.
    pub weight: f32,
    /// How far through its clips it is, from 0 to 1.
    pub cycle: f32,
}

/// A clip has passed a marked time. Read it with `EventReader<AnimationEvent>`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AnimationEvent {
    /// The one with the [`Animator`].
    pub entity: Entity,
    /// As in the graph.
    pub name: String,
}
