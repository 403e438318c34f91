//! What can play, and when: the data of an `.anim` file.

use std::collections::BTreeMap;

use safi_core::AssetPath;
use safi_core::glam::Vec2;
use serde::{Deserialize, Serialize};

/// The seconds that a fade takes unless it is told.
const FADE: f32 = 0.2;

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

/// A state machine that poses some or all of the nodes. It begins in its first state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AnimationLayer {
    /// No other layer has it.
    pub name: String,
    /// It moves only these nodes and their descendants, or all if there are none.
    pub mask: Vec<String>,
    /// Whether it adds each clip's difference from its own first frame, or else replaces the pose.
    pub additive: bool,
    /// From 0 to 1.
    pub weight: Amount,
    /// At least one.
    pub states: Vec<AnimationState>,
    /// In each step, the first that applies is taken.
    pub transitions: Vec<Transition>,
}

impl AnimationLayer {
    /// A layer over the whole model, with no state yet.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// Adds a node and its descendants to the [`mask`](Self::mask).
    #[must_use]
    pub fn masked(mut self, node: &str) -> Self {
        self.mask.push(node.into());
        self
    }

    /// Makes it [`additive`](Self::additive).
    #[must_use]
    pub fn additive(self) -> Self {
        Self {
            additive: true,
            ..self
        }
    }

    /// Sets [`weight`](Self::weight).
    #[must_use]
    pub fn with_weight(self, weight: impl Into<Amount>) -> Self {
        Self {
            weight: weight.into(),
            ..self
        }
    }

    /// Adds a state that loops.
    #[must_use]
    pub fn state(self, name: &str, motion: impl Into<Motion>) -> Self {
        self.with_state(AnimationState::new(name, motion))
    }

    /// Adds any state.
    #[must_use]
    pub fn with_state(mut self, state: AnimationState) -> Self {
        self.states.push(state);
        self
    }

    /// Adds a transition.
    #[must_use]
    pub fn with_transition(mut self, transition: Transition) -> Self {
        self.transitions.push(transition);
        self
    }

    /// Adds a state that plays once at the trigger of the same name, and then returns to the first.
    /// A layer that has no state yet gets an empty one, `none`, as its first.
    #[must_use]
    pub fn one_shot(mut self, name: &str, motion: impl Into<Motion>) -> Self {
        if self.states.is_empty() {
            self = self.state("none", Motion::Nothing);
        }
        let back = Transition::between(name, &self.states[0].name).when(Condition::After(1.0));
        self.with_state(AnimationState::new(name, motion).once())
            .with_transition(
                Transition::to(name)
                    .when(Condition::Trigger(name.into()))
                    .fading(FADE / 2.0),
            )
            .with_transition(back)
    }

    pub(crate) fn find_state(&self, name: &str) -> Option<usize> {
        self.states.iter().position(|state| state.name == name)
    }

    fn check(&self) -> Result<(), String> {
        if self.states.is_empty() {
            return Err("it has no state".into());
        }
        for (nth, state) in self.states.iter().enumerate() {
            let name = &state.name;
            if self.find_state(name) != Some(nth) {
                return Err(format!("two states are named {name:?}"));
            }
            state
                .motion
                .check()
                .map_err(|cause| format!("state {name:?}: {cause}"))?;
        }
        for transition in &self.transitions {
            let mut ends = transition.from.iter().chain([&transition.to]);
            if let Some(name) = ends.find(|name| self.find_state(name).is_none()) {
                return Err(format!(
                    "a transition names {name:?}, but its states are {:?}",
                    Vec::from_iter(self.states.iter().map(|state| &state.name))
                ));
            }
            if !(0.0..f32::INFINITY).contains(&transition.fade) {
                return Err(format!("a fade cannot take {} seconds", transition.fade));
            }
        }
        Ok(())
    }
}

/// One thing that a layer can be doing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AnimationState {
    /// No other state of the layer has it.
    pub name: String,
    /// What it plays.
    pub motion: Motion,
    /// Whether it starts again, or else holds its last frame.
    pub looping: bool,
    /// Below 0 it plays backwards, from the end.
    pub speed: Amount,
}

impl Default for AnimationState {
    fn default() -> Self {
        Self::new("", Motion::Nothing)
    }
}

impl AnimationState {
    /// A state that loops.
    pub fn new(name: &str, motion: impl Into<Motion>) -> Self {
        Self {
            name: name.into(),
            motion: motion.into(),
            looping: true,
            speed: Amount::default(),
        }
    }

    /// Turns [`looping`](Self::looping) off.
    #[must_use]
    pub fn once(self) -> Self {
        Self {
            looping: false,
            ..self
        }
    }

    /// Sets [`speed`](Self::speed).
    #[must_use]
    pub fn with_speed(self, speed: impl Into<Amount>) -> Self {
        Self {
            speed: speed.into(),
            ..self
        }
    }
}

/// The clips of a state. They share one cycle, whose length is their weighted mean, so feet keep in step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Motion {
    /// None, so that the layers below show.
    Nothing,
    /// One, by its name.
    Clip(String),
    /// The two on either side of a parameter's value.
    Blend {
        /// The parameter.
        by: String,
        /// Each at its value, in rising order.
        clips: Vec<(f32, String)>,
    },
    /// Those round a point.
    Blend2d {
        /// The parameters that give its X and Y.
        by: [String; 2],
        /// Each at a point of its own.
        clips: Vec<(Vec2, String)>,
    },
    /// Any number, in proportion to their weights.
    Mix(Vec<(Amount, String)>),
}

impl From<&str> for Motion {
    fn from(clip: &str) -> Self {
        Self::Clip(clip.into())
    }
}

fn owned<'a, A: Into<B>, B>(clips: impl IntoIterator<Item = (A, &'a str)>) -> Vec<(B, String)> {
    clips
        .into_iter()
        .map(|(key, clip)| (key.into(), clip.into()))
        .collect()
}

impl Motion {
    /// A [`Blend`](Self::Blend).
    pub fn blend<'a>(by: &str, clips: impl IntoIterator<Item = (f32, &'a str)>) -> Self {
        Self::Blend {
            by: by.into(),
            clips: owned(clips),
        }
    }

    /// A [`Blend2d`](Self::Blend2d).
    pub fn blend_2d<'a>(by: [&str; 2], clips: impl IntoIterator<Item = (Vec2, &'a str)>) -> Self {
        Self::Blend2d {
            by: by.map(String::from),
            clips: owned(clips),
        }
    }

    /// A [`Mix`](Self::Mix).
    pub fn mix<'a>(clips: impl IntoIterator<Item = (impl Into<Amount>, &'a str)>) -> Self {
        Self::Mix(owned(clips))
    }

    pub(crate) fn clips(&self) -> Vec<&str> {
        fn names<T>(clips: &[(T, String)]) -> Vec<&str> {
            clips.iter().map(|one| one.1.as_str()).collect()
        }
        match self {
            Self::Nothing => Vec::new(),
            Self::Clip(clip) => vec![clip],
            Self::Blend { clips, .. } => names(clips),
            Self::Blend2d { clips, .. } => names(clips),
            Self::Mix(clips) => names(clips),
        }
    }

    fn check(&self) -> Result<(), &'static str> {
        /// A 2D blend compares each clip with every other.
        const MOST_POINTS: usize = 64;
        match self {
            Self::Blend { clips, .. }
                if !clips.is_sorted_by(|a, b| a.0 < b.0)
                    || clips.iter().any(|one| !one.0.is_finite()) =>
            {
                Err("a blend's values must be finite, and rise")
            }
            Self::Blend2d { clips, .. } if clips.len() > MOST_POINTS => {
                Err("a 2D blend takes up to 64 clips")
            }
            Self::Blend2d { clips, .. } => {
                let is_own = |at: Vec2| {
                    at.is_finite() && clips.iter().filter(|one| one.0 == at).count() == 1
                };
                let is_sound = clips.iter().all(|one| is_own(one.0));
                is_sound
                    .then_some(())
                    .ok_or("a blend's points must be finite, and differ")
            }
            _ => Ok(()),
        }
    }
}

/// A way from one state to another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Transition {
    /// With none, it leaves any state. Then only a trigger lets it start its own state anew.
    pub from: Option<String>,
    /// The state that it starts.
    pub to: String,
    /// All must hold.
    pub when: Vec<Condition>,
    /// In seconds: 0.2 unless set.
    pub fade: f32,
}

impl Default for Transition {
    fn default() -> Self {
        Self::to("")
    }
}

impl Transition {
    /// From any state.
    pub fn to(state: &str) -> Self {
        Self {
            from: None,
            to: state.into(),
            when: Vec::new(),
            fade: FADE,
        }
    }

    /// From one state.
    pub fn between(from: &str, to: &str) -> Self {
        Self {
            from: Some(from.into()),
            ..Self::to(to)
        }
    }

    /// Adds a condition.
    #[must_use]
    pub fn when(mut self, condition: Condition) -> Self {
        self.when.push(condition);
        self
    }

    /// Sets [`fade`](Self::fade).
    #[must_use]
    pub fn fading(self, seconds: f32) -> Self {
        Self {
            fade: seconds,
            ..self
        }
    }
}

/// What a [`Transition`] waits for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Condition {
    /// A parameter is over this value.
    Above(String, f32),
    /// A parameter is under this value.
    Below(String, f32),
    /// [`Animator::trigger`](crate::Animator::trigger) has been called since the last step.
    Trigger(String),
    /// The state has played this many cycles. At 1, it has reached its end.
    After(f32),
}

impl Condition {
    /// An [`Above`](Self::Above).
    pub fn above(parameter: &str, value: f32) -> Self {
        Self::Above(parameter.into(), value)
    }

    /// A [`Below`](Self::Below).
    pub fn below(parameter: &str, value: f32) -> Self {
        Self::Below(parameter.into(), value)
    }

    /// A [`Trigger`](Self::Trigger).
    pub fn trigger(name: &str) -> Self {
        Self::Trigger(name.into())
    }
}
