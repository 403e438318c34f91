//! Input in a match, where every event is one player's.

use std::sync::Arc;

use super::InputState;
use crate::actions::BindingTable;
use crate::{Button, GamepadAxis, InputEvent, MAX_PLAYERS, PlayerInput};

impl InputState {
    pub(crate) fn go_online(&mut self) {
        self.go_offline();
        self.is_online = true;
    }

    pub(crate) fn is_online(&self) -> bool {
        self.is_online
    }

    pub(super) fn go_offline(&mut self) {
        self.is_online = false;
        self.apply(InputEvent::FocusLost, true);
        for player in 0..self.players.len() as u8 {
            self.apply(InputEvent::Player(player, PlayerInput::Left), true);
            self.player_mut(player).bindings = None;
        }
    }

    pub(crate) fn bind(&mut self, player: u8, table: Arc<BindingTable>) {
        if player < MAX_PLAYERS {
            self.player_mut(player).bindings = Some(table);
        }
    }

    /// Takes who is there, and their bindings, from the simulation's input.
    pub(crate) fn copy_seats(&mut self, from: &Self) {
        self.is_online = from.is_online;
        for (player, theirs) in (0..).zip(&from.players) {
            let own = self.player_mut(player);
            own.bindings.clone_from(&theirs.bindings);
            own.levels.is_present = theirs.levels.is_present;
            own.change(1, |_| {});
        }
    }

    /// Lets code that names no player hear all players as one.
    pub(super) fn share(&mut self, player: u8, input: PlayerInput, for_gameplay: bool) {
        match input {
            PlayerInput::Up(button) => self.release_unless_held(button),
            PlayerInput::Axis(axis, _) => self.follow_strongest(axis, for_gameplay),
            PlayerInput::Left => {
                Button::all().for_each(|button| self.release_unless_held(button));
                (GamepadAxis::ALL.iter())
                    .for_each(|&axis| self.follow_strongest(axis, for_gameplay));
            }
            PlayerInput::Cursor(_) | PlayerInput::ViewSize(_) => {
                let theirs = self.player_mut(player).levels;
                (self.levels.cursor, self.levels.view_size) = (theirs.cursor, theirs.view_size);
            }
            _ => (input.event().into_iter()).for_each(|event| self.apply(event, for_gameplay)),
        }
    }

    fn release_unless_held(&mut self, button: Button) {
        if !self.players.iter().any(|own| own.is_down(button)) {
            self.apply(InputEvent::Up(button), true);
        }
    }

    fn follow_strongest(&mut self, axis: GamepadAxis, for_gameplay: bool) {
        let values = self
            .players
            .iter()
            .map(|own| own.levels.axes[axis as usize]);
        let strongest = values.max_by(|a, b| a.abs().total_cmp(&b.abs()));
        self.apply(
            InputEvent::Axis(axis, strongest.unwrap_or(0.0)),
            for_gameplay,
        );
    }
}
