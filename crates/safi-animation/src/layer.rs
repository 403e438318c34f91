//! One layer of a graph: its states, and the transitions between them.

use serde::{Deserialize, Serialize};

use crate::{Amount, Motion};

/// The seconds that a fade takes unless it is told.
const FADE: f32 = 0.2;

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

    pub(crate) fn check(&self) -> Result<(), String> {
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
