//! One layer's state machine as it runs.

use serde::{Deserialize, Serialize};

use crate::animator::{Parameters, Request};
use crate::rig::Clip;
use crate::{AnimationLayer, Condition};

/// The most states that one layer blends. Past that, the oldest gives its share to the next.
const MOST_FADING: usize = 8;
/// The most cycles that one step plays, which bounds its events.
const MOST_CYCLES: f64 = 16.0;

/// It names states, so that a save or a run outlasts changes to the graph.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Playback {
    pub(crate) layer: String,
    /// Oldest first.
    pub(crate) playing: Vec<Playing>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Playing {
    pub(crate) state: String,
    /// From 0 to 1.
    pub(crate) cycle: f64,
    /// Cycles since it began, in either direction.
    played: f64,
    /// The seconds that its fade takes, and those that have passed.
    fade: f32,
    faded: f32,
}

impl Playing {
    fn share(&self) -> f32 {
        if self.faded < self.fade {
            (self.faded / self.fade).max(0.0)
        } else {
            1.0
        }
    }

    /// Moves it on by this many cycles, and says which part of them it has crossed.
    pub(crate) fn advance(&mut self, cycles: f64, loops: bool) -> Crossing {
        let (cycles, is_start) = (cycles.clamp(-MOST_CYCLES, MOST_CYCLES), self.played == 0.0);
        if is_start && cycles != 0.0 {
            self.cycle = if cycles < 0.0 { 1.0 } else { 0.0 };
        }
        let from = if self.cycle.is_nan() {
            0.0
        } else {
            self.cycle.clamp(0.0, 1.0)
        };
        let to = if loops {
            from + cycles
        } else {
            (from + cycles).clamp(0.0, 1.0)
        };
        self.cycle = if loops { to - to.floor() } else { to };
        self.played += cycles.abs();
        Crossing {
            from,
            to,
            is_start,
            loops,
        }
    }
}

/// What one step has played, in cycles. `to` is not wrapped.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    pub(crate) from: f64,
    pub(crate) to: f64,
    is_start: bool,
    pub(crate) loops: bool,
}

impl Crossing {
    /// Adds the clip's events that it has come to, in order. The one that it left from was sent
    /// by the step before.
    pub(crate) fn pass(self, clip: &Clip, passed: &mut Vec<String>) {
        let Self { from, to, .. } = self;
        if clip.marks.is_empty() || from == to {
            return;
        }
        let (least, most, first) = (from.min(to), from.max(to), passed.len());
        let laps = if self.loops {
            least.floor() as i32 - 1..=most.floor() as i32
        } else {
            0..=0
        };
        for lap in laps {
            for (mark, name) in &clip.marks {
                let at = f64::from(lap) + f64::from(*mark);
                if (least..=most).contains(&at) && (at != from || self.is_start && lap == 0) {
                    passed.push(name.clone());
                }
            }
        }
        if to < from {
            passed[first..].reverse();
        }
    }
}

impl Playback {
    /// Each state with its weight, the newest first.
    pub(crate) fn weighted(&self) -> impl Iterator<Item = (&Playing, f32)> {
        self.playing
            .iter()
            .enumerate()
            .rev()
            .scan(1.0, |left, (nth, playing)| {
                let weight = if nth == 0 {
                    *left
                } else {
                    *left * playing.share()
                };
                *left -= weight;
                Some((playing, weight))
            })
    }

    fn start(&mut self, state: &str, fade: f32) {
        if self.playing.len() >= MOST_FADING {
            self.playing.remove(0);
        }
        let fade = crate::animator::finite(fade);
        self.playing.push(Playing {
            state: state.into(),
            fade,
            ..Playing::default()
        });
    }

    /// Takes a request or a transition, if one applies, and moves the fades on. Afterwards there is
    /// at least one state, and the layer has each.
    pub(crate) fn choose(
        &mut self,
        layer: &AnimationLayer,
        parameters: Parameters,
        triggers: &[String],
        requests: &[Request],
        seconds: f32,
    ) {
        self.playing
            .retain(|own| layer.find_state(&own.state).is_some());
        let is_new = self.playing.is_empty();
        if is_new {
            self.start(&layer.states[0].name, 0.0);
        }
        let now = &self.playing[self.playing.len() - 1];
        let holds = |condition: &Condition| match condition {
            Condition::Above(name, value) => parameters.get(name) > *value,
            Condition::Below(name, value) => parameters.get(name) < *value,
            Condition::Trigger(name) => triggers.contains(name),
            Condition::After(cycles) => now.played >= f64::from(*cycles),
        };
        let transition = layer.transitions.iter().find(|own| {
            let is_triggered = || {
                own.when
                    .iter()
                    .any(|one| matches!(one, Condition::Trigger(_)))
            };
            let leaves = own.from.as_ref().map_or_else(
                || own.to != now.state || is_triggered(),
                |from| *from == now.state,
            );
            leaves && own.when.iter().all(holds)
        });
        let next = match requests
            .iter()
            .rfind(|own| layer.find_state(&own.state).is_some())
        {
            Some(request) => (request.state != now.state).then_some((&request.state, request.fade)),
            None => transition.map(|own| (&own.to, own.fade)),
        };
        if let Some((state, fade)) = next {
            // Nothing has been shown yet to fade from.
            self.start(state, if is_new { 0.0 } else { fade });
        }
        for playing in &mut self.playing {
            playing.faded = (playing.faded + seconds).min(playing.fade);
        }
        let covered = self.playing.iter().rposition(|own| own.share() >= 1.0);
        self.playing.drain(..covered.unwrap_or(0));
    }
}
