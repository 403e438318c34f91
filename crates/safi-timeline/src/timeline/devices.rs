//! What the keys, cursor and sticks are doing. When the user takes over from history or a
//! recording, the engine's idea of them must be brought in line with the real devices.

use std::collections::{BTreeMap, BTreeSet};

use safi_core::glam::Vec2;
use safi_core::{Button, GamepadAxis, InputEvent, MAX_PLAYERS, ModeKey, PlayerInput};

#[derive(Clone, Default)]
pub(super) struct Devices {
    held: BTreeSet<Button>,
    axes: BTreeMap<GamepadAxis, f32>,
    cursor: Option<Vec2>,
    view_size: Option<Vec2>,
    /// Whether each one's device is there, and what it is doing.
    players: BTreeMap<u8, (bool, Self)>,
}

impl Devices {
    pub(super) fn follow(&mut self, input: &[InputEvent]) {
        for &event in input {
            match event {
                InputEvent::Down(button) => _ = self.held.insert(button),
                InputEvent::Up(button) => _ = self.held.remove(&button),
                InputEvent::Axis(axis, value) if value.is_finite() => {
                    _ = self.axes.insert(axis, value)
                }
                InputEvent::Cursor(cursor) => self.cursor = cursor.filter(|at| at.is_finite()),
                InputEvent::ViewSize(size) if size.is_finite() => self.view_size = Some(size),
                InputEvent::Player(player @ ..MAX_PLAYERS, input) => {
                    let (is_present, own) = self.players.entry(player).or_default();
                    *is_present =
                        input == PlayerInput::Joined || *is_present && input != PlayerInput::Left;
                    own.follow(input.event().as_slice());
                }
                InputEvent::FocusLost => {
                    self.players
                        .values_mut()
                        .for_each(|own| own.1.follow(&[event]));
                    self.held.clear();
                    self.axes.clear();
                }
                _ => {}
            }
        }
    }

    /// The events that lead from this state to `real`.
    pub(super) fn changes_to(&self, real: &Self) -> Vec<InputEvent> {
        let released = self.held.difference(&real.held).copied();
        // Pressing a held mode key again would switch the mode a second time.
        let pressed = real
            .held
            .difference(&self.held)
            .copied()
            .filter(|&button| ModeKey::of(button).is_none());
        let mut events: Vec<_> = released
            .map(InputEvent::Up)
            .chain(pressed.map(InputEvent::Down))
            .collect();
        for &axis in GamepadAxis::ALL {
            let [old, new] =
                [self, real].map(|devices| devices.axes.get(&axis).copied().unwrap_or(0.0));
            events.extend((old != new).then_some(InputEvent::Axis(axis, new)));
        }
        events.extend((self.cursor != real.cursor).then_some(InputEvent::Cursor(real.cursor)));
        events.extend(
            real.view_size
                .filter(|_| self.view_size != real.view_size)
                .map(InputEvent::ViewSize),
        );
        let absent = Default::default();
        for player in
            (0..MAX_PLAYERS).filter(|_| !(self.players.is_empty() && real.players.is_empty()))
        {
            let [old, new] =
                [self, real].map(|devices| devices.players.get(&player).unwrap_or(&absent));
            let presence = (old.0 != new.0).then_some(if new.0 {
                PlayerInput::Joined
            } else {
                PlayerInput::Left
            });
            let changes = old
                .1
                .changes_to(&new.1)
                .into_iter()
                .filter_map(PlayerInput::of);
            events.extend(
                presence
                    .into_iter()
                    .chain(changes)
                    .map(|input| InputEvent::Player(player, input)),
            );
        }
        events
    }
}
