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
    /// Whether gamepads are numbered from player 1, which leaves player 0 the keyboard alone.
    #[serde(serialize_with = "added_field")]
    pub keyboard_apart: bool,
    pub(super) actions: BindingTable,
    /// For each player, the actions whose bindings are their own.
    #[serde(serialize_with = "added_field")]
    pub(super) players: Vec<BindingTable>,
}

/// The bindings of each action.
pub type BindingTable = BTreeMap<String, Vec<Binding>>;

fn added_field<T: Serialize + PartialEq + Default, S: serde::Serializer>(
    value: &T,
    to: S,
) -> Result<S::Ok, S::Error> {
    safi_ecs::serialize_added_field(value, &T::default(), to)
}

impl Default for Bindings {
    fn default() -> Self {
        Self {
            dead_zone: 0.15,
            keyboard_apart: false,
            actions: BindingTable::new(),
            players: Vec::new(),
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
        Self::replace(self.of_mut(action), button.into());
        self
    }

    /// [`rebind`](Self::rebind) for one player alone.
    pub fn rebind_for(&mut self, player: u8, action: &str, button: impl Into<Button>) -> &mut Self {
        Self::replace(self.of_player_mut(player, action), button.into());
        self
    }

    /// [`bind`](Self::bind) for one player alone. With keys, this lets players share a keyboard.
    pub fn bind_for(&mut self, player: u8, action: &str, binding: impl Into<Binding>) -> &mut Self {
        let (bindings, binding) = (self.of_player_mut(player, action), binding.into());
        if !bindings.contains(&binding) {
            bindings.push(binding);
        }
        self
    }

    /// The bindings that a player has of their own for an action, to change freely. They begin as
    /// a copy of everyone's, less the keyboard and mouse for any player but 0.
    pub fn of_player_mut(&mut self, player: u8, action: &str) -> &mut Vec<Binding> {
        let is_theirs = |binding: &&Binding| {
            let is_mouse = matches!(binding, Binding::Mouse { .. } | Binding::Wheel { .. });
            player == 0
                || !is_mouse
                    && binding
                        .pushes()
                        .all(|own| matches!(own.0, Button::Gamepad(_)))
        };
        let shared: Vec<_> = self
            .of_mut(action)
            .iter()
            .filter(is_theirs)
            .copied()
            .collect();
        self.players.resize_with(
            self.players.len().max(usize::from(player) + 1),
            BindingTable::new,
        );
        self.players[usize::from(player)]
            .entry(action.to_owned())
            .or_insert(shared)
    }

    /// The bindings by which a player's action is read.
    pub fn of_player(&self, player: u8, action: &str) -> &[Binding] {
        self.own(player, action).unwrap_or_else(|| self.of(action))
    }

    /// The buttons that a player has bound for themselves.
    fn own_buttons(&self, player: u8) -> impl Iterator<Item = Button> {
        let own = self.players.get(usize::from(player)).into_iter();
        let bindings = own.flat_map(BindingTable::values).flatten();
        bindings
            .flat_map(|binding| binding.pushes())
            .map(|(button, _)| button)
    }

    /// Whether any of those is a key or a mouse button.
    pub(super) fn has_own_keys(&self, player: u8) -> bool {
        self.own_buttons(player)
            .any(|button| !matches!(button, Button::Gamepad(_)))
    }

    /// Gives a player everyone's bindings again.
    pub fn reset_player(&mut self, player: u8) {
        self.players
            .get_mut(usize::from(player))
            .into_iter()
            .for_each(BindingTable::clear);
    }

    /// All that a player's actions are read by, and the buttons that they have bound for themselves.
    #[doc(hidden)]
    pub fn of_seat(&self, player: u8) -> (BindingTable, Vec<Button>) {
        let own = self
            .players
            .get(usize::from(player))
            .cloned()
            .unwrap_or_default();
        (
            self.actions.clone().into_iter().chain(own).collect(),
            self.own_buttons(player).collect(),
        )
    }

    pub(super) fn own(&self, player: u8, action: &str) -> Option<&[Binding]> {
        self.players
            .get(usize::from(player))?
            .get(action)
            .map(Vec::as_slice)
    }

    fn replace(bindings: &mut Vec<Binding>, button: Button) {
        let on_gamepad = |button| matches!(button, Button::Gamepad(_));
        let is_replaced = |binding: &Binding| matches!(*binding, Binding::Button(old) if on_gamepad(old) == on_gamepad(button));
        let place = bindings
            .iter()
            .position(is_replaced)
            .unwrap_or(bindings.len());
        bindings.retain(|binding| !is_replaced(binding));
        bindings.insert(place, button.into());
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
