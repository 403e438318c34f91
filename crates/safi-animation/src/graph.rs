//! What can play, and when: the data of an `.anim` file.

use std::collections::BTreeMap;

use safi_core::AssetPath;
use serde::{Deserialize, Serialize};

use crate::{AnimationLayer, Condition, Motion};

/// Layers of states that play clips. It is an asset: load an `.anim` file, or give one made by code
/// to `Assets::add`. It names clips and nodes, so it suits every model that has those.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct AnimationGraph {
    #[serde(serialize_with = "crate::loader::write_version")]
    version: u32,
    /// Each is applied over those before it.
    pub layers: Vec<AnimationLayer>,
    /// The values of parameters that an animator has not set. Any other is 0.
    #[serde(default)]
    pub parameters: BTreeMap<String, f32>,
    /// Marked times in clips.
    #[serde(default)]
    pub events: Vec<ClipEvent>,
    /// Models in which to look for the clips that the entity's own lacks. Nodes are matched by name.
    #[serde(default)]
    pub clips_from: Vec<AssetPath>,
    /// A node whose travel over the ground moves the entity instead.
    #[serde(default)]
    pub root_motion: Option<String>,
}

impl AnimationGraph {
    /// A graph of these layers.
    pub fn new(layers: impl IntoIterator<Item = AnimationLayer>) -> Self {
        Self {
            layers: layers.into_iter().collect(),
            ..Self::default()
        }
    }

    /// Sends an event of this name whenever the clip passes one of these times, in seconds.
    #[must_use]
    pub fn with_event(mut self, name: &str, clip: &str, at: impl Into<Vec<f32>>) -> Self {
        self.events.push(ClipEvent {
            name: name.into(),
            clip: clip.into(),
            at: at.into(),
        });
        self
    }

    /// Adds to [`parameters`](Self::parameters).
    #[must_use]
    pub fn with_parameter(mut self, name: &str, value: f32) -> Self {
        self.parameters.insert(name.into(), value);
        self
    }

    /// Adds to [`clips_from`](Self::clips_from).
    #[must_use]
    pub fn with_clips_from(mut self, model: impl Into<AssetPath>) -> Self {
        self.clips_from.push(model.into());
        self
    }

    /// Sets [`root_motion`](Self::root_motion).
    #[must_use]
    pub fn with_root_motion(self, node: &str) -> Self {
        Self {
            root_motion: Some(node.into()),
            ..self
        }
    }

    /// Every parameter that it reads, with the least and the most value that matter to it.
    pub fn parameter_ranges(&self) -> BTreeMap<&str, [f32; 2]> {
        let mut values: Vec<(&String, f32)> = self
            .parameters
            .iter()
            .map(|(name, &value)| (name, value))
            .collect();
        let mut amounts = Vec::new();
        for layer in &self.layers {
            amounts.push(&layer.weight);
            for state in &layer.states {
                amounts.push(&state.speed);
                match &state.motion {
                    Motion::Nothing | Motion::Clip(_) => {}
                    Motion::Blend { by, clips } => {
                        values.extend(clips.iter().map(|one| (by, one.0)))
                    }
                    Motion::Blend2d { by: [x, y], clips } => {
                        values.extend(clips.iter().flat_map(|one| [(x, one.0.x), (y, one.0.y)]));
                    }
                    Motion::Mix(clips) => amounts.extend(clips.iter().map(|one| &one.0)),
                }
            }
            for condition in layer.transitions.iter().flat_map(|one| &one.when) {
                if let Condition::Above(name, value) | Condition::Below(name, value) = condition {
                    values.extend([
                        (name, (value - 1.0).max(value.min(0.0) * 2.0)),
                        (name, value + 1.0),
                    ]);
                }
            }
        }
        for amount in amounts {
            if let Amount::Parameter(name) = amount {
                values.extend([(name, 0.0), (name, 1.0)]);
            }
        }
        let mut ranges = BTreeMap::new();
        for (name, value) in values {
            let [least, most] = ranges.entry(name.as_str()).or_insert([value; 2]);
            (*least, *most) = (value.min(*least), value.max(*most));
        }
        ranges
    }

    /// The names of the triggers that it waits for. They can repeat.
    pub fn triggers(&self) -> impl Iterator<Item = &str> {
        let transitions = self.layers.iter().flat_map(|layer| &layer.transitions);
        transitions
            .flat_map(|one| &one.when)
            .filter_map(|condition| match condition {
                Condition::Trigger(name) => Some(name.as_str()),
                _ => None,
            })
    }

    /// Finds the first mistake that does not depend on a model.
    pub(crate) fn check(&self) -> Result<(), String> {
        for (nth, layer) in self.layers.iter().enumerate() {
            if self.layers[..nth]
                .iter()
                .any(|other| other.name == layer.name)
            {
                return Err(format!("two layers are named {:?}", layer.name));
            }
            layer
                .check()
                .map_err(|cause| format!("layer {:?}: {cause}", layer.name))?;
        }
        Ok(())
    }
}

/// Times in a clip at which an [`AnimationEvent`](crate::AnimationEvent) is sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ClipEvent {
    /// What the event is called.
    pub name: String,
    /// The clip's name.
    pub clip: String,
    /// Seconds from the clip's start.
    pub at: Vec<f32>,
}

/// A number, or the name of the parameter that gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number, or the name of a parameter")]
#[non_exhaustive]
pub enum Amount {
    /// Always this.
    Fixed(f32),
    /// As an animator has it.
    Parameter(String),
}

impl Default for Amount {
    fn default() -> Self {
        Self::Fixed(1.0)
    }
}

impl From<f32> for Amount {
    fn from(value: f32) -> Self {
        Self::Fixed(value)
    }
}

impl From<&str> for Amount {
    fn from(parameter: &str) -> Self {
        Self::Parameter(parameter.into())
    }
}
