//! Which controls trigger which actions.

use std::collections::BTreeMap;

use safi_ecs::Component;
use serde::{Deserialize, Serialize};

use super::Binding;
use crate::Button;

/// The singleton that gives each action its [`Binding`]s. It is part of the simulation, so
/// rebinding rewinds and replays.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(path = "safi_core::actions::bindings::Bindings")]
#[serde(default)]
pub struct Bindings {
    /// How much of a stick's travel counts as rest; 0.15 by default.
    pub dead_zone: f32,
    pub(super) actions: BTreeMap<String, Vec<Binding>>,
}

impl Default for Bindings {
    fn default() -> Self {
        Self {
            dead_zone: 0.15,
            actions: BTreeMap::new(),
        }
    }
}

impl Bindings {
    /// Adds a way to trigger an action, and the action if it is new.
    pub fn bind(&mut self, action: &str, binding: impl Into<Binding>) -> &mut Self {
        let (bindings, binding) = (self.of_mut(action), binding.into());
        if !bindings.contains(&binding) {
            bindings.push(binding);
        }
        self
    }

    /// Binds an action to a button in place of its other single buttons on the same kind of
    /// device. Keyboard and mouse are one kind, and the gamepad is the other.
    pub fn rebind(&mut self, action: &str, button: impl Into<Button>) -> &mut Self {
        let button = button.into();
        let on_gamepad = |button| matches!(button, Button::Gamepad(_));
        let is_replaced = |binding: &Binding| matches!(*binding, Binding::Button(old) if on_gamepad(old) == on_gamepad(button));
        let bindings = self.of_mut(action);
        let place = bindings
            .iter()
            .position(is_replaced)
            .unwrap_or(bindings.len());
        bindings.retain(|binding| !is_replaced(binding));
        bindings.insert(place, button.into());
        self
    }

    /// An action's bindings; none if there is no such action.
    pub fn of(&self, action: &str) -> &[Binding] {
        self.actions.get(action).map_or(&[], Vec::as_slice)
    }

    /// The same, to change freely. A new action is added.
    pub fn of_mut(&mut self, action: &str) -> &mut Vec<Binding> {
        self.actions.entry(action.to_owned()).or_default()
    }

    /// The names of the actions, sorted.
    pub fn actions(&self) -> impl Iterator<Item = &str> {
        self.actions.keys().map(String::as_str)
    }

    /// Every button that an action listens to.
    pub fn buttons(&self, action: &str) -> impl Iterator<Item = Button> {
        self.of(action)
            .iter()
            .flat_map(|binding| binding.pushes())
            .map(|(button, _)| button)
    }
}
