//! Gamepads: each as a player of its own, and all together as one.

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, EventType, GamepadId, Gilrs};
use safi_core::{GamepadAxis, GamepadButton, InputEvent, PlayerInput};

const BUTTONS: [(gilrs::Button, GamepadButton); 17] = [
    (gilrs::Button::South, GamepadButton::South),
    (gilrs::Button::East, GamepadButton::East),
    (gilrs::Button::West, GamepadButton::West),
    (gilrs::Button::North, GamepadButton::North),
    (gilrs::Button::LeftTrigger, GamepadButton::LeftBumper),
    (gilrs::Button::RightTrigger, GamepadButton::RightBumper),
    (gilrs::Button::LeftTrigger2, GamepadButton::LeftTrigger),
    (gilrs::Button::RightTrigger2, GamepadButton::RightTrigger),
    (gilrs::Button::Select, GamepadButton::Select),
    (gilrs::Button::Start, GamepadButton::Start),
    (gilrs::Button::Mode, GamepadButton::Guide),
    (gilrs::Button::LeftThumb, GamepadButton::LeftStick),
    (gilrs::Button::RightThumb, GamepadButton::RightStick),
    (gilrs::Button::DPadUp, GamepadButton::DPadUp),
    (gilrs::Button::DPadDown, GamepadButton::DPadDown),
    (gilrs::Button::DPadLeft, GamepadButton::DPadLeft),
    (gilrs::Button::DPadRight, GamepadButton::DPadRight),
];

/// Which gamepad has, or last had, each place in the order of players.
struct Seats<Id>(Vec<(Id, bool)>);

impl<Id: Copy + PartialEq> Seats<Id> {
    fn of(&self, pad: Id) -> Option<usize> {
        self.0.iter().position(|&seat| seat == (pad, true))
    }

    /// One that comes back gets its place again, and a new one the first that is vacant.
    fn take(&mut self, pad: Id) -> usize {
        let own = self.0.iter().position(|seat| seat.0 == pad);
        let nth = own
            .or_else(|| self.0.iter().position(|seat| !seat.1))
            .unwrap_or(self.0.len());
        self.0.resize(self.0.len().max(nth + 1), (pad, true));
        self.0[nth] = (pad, true);
        nth
    }

    fn taken(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&nth| self.0[nth].1)
    }
}

pub(crate) struct Gamepads {
    /// `None` on a system that offers no gamepads, such as a container.
    gilrs: Option<Gilrs>,
    seats: Seats<GamepadId>,
    /// The number of the first seat's player: as wanted, and as the game has been told. Events wait
    /// until the game has said which it wants.
    pub(crate) first_player: Option<u8>,
    announced: Option<u8>,
    /// An effect stops when it is dropped.
    effects: Vec<(u8, Effect)>,
}

fn for_seat(first: u8, seat: usize, input: PlayerInput) -> InputEvent {
    InputEvent::Player(
        first.saturating_add(seat.try_into().unwrap_or(u8::MAX)),
        input,
    )
}

impl Gamepads {
    pub(crate) fn open() -> Self {
        let gilrs = Gilrs::new()
            .inspect_err(|error| tracing::debug!("no gamepads: {error}"))
            .ok();
        let seats = gilrs
            .iter()
            .flat_map(Gilrs::gamepads)
            .map(|(pad, _)| (pad, true));
        Self {
            seats: Seats(seats.collect()),
            gilrs,
            first_player: None,
            announced: None,
            effects: Vec::new(),
        }
    }

    /// Gamepads report to every program, so their presses count only while ours has the focus.
    pub(crate) fn poll(&mut self, focused: bool, input: &mut Vec<InputEvent>) {
        let (Some(gilrs), Some(first)) = (&mut self.gilrs, self.first_player) else {
            return;
        };
        let earlier = self.announced.replace(first);
        if earlier != Some(first) {
            for (first, news) in [
                (earlier, PlayerInput::Left),
                (Some(first), PlayerInput::Joined),
            ] {
                input.extend(
                    self.seats
                        .taken()
                        .filter_map(|seat| Some(for_seat(first?, seat, news))),
                );
            }
        }
        while let Some(gilrs::Event { id, event, .. }) = gilrs.next_event() {
            let start = input.len();
            if focused {
                translate(event, input);
            }
            match (event, self.seats.of(id)) {
                (EventType::Connected, None) => {
                    input.push(for_seat(first, self.seats.take(id), PlayerInput::Joined))
                }
                (EventType::Disconnected, Some(seat)) => {
                    self.seats.0[seat].1 = false;
                    input.push(for_seat(first, seat, PlayerInput::Left));
                }
                (_, Some(seat)) => {
                    let own = input.get(start).copied().and_then(PlayerInput::of);
                    input.extend(own.map(|own| for_seat(first, seat, own)));
                }
                (_, None) => {}
            }
        }
    }

    pub(crate) fn rumble(&mut self, player: u8, strength: f32, seconds: f32) {
        self.effects.retain(|own| own.0 != player);
        let seat = player
            .checked_sub(self.first_player.unwrap_or(0))
            .and_then(|nth| self.seats.0.get(usize::from(nth)));
        let (Some(gilrs), Some(&(pad, true))) = (&mut self.gilrs, seat) else {
            return;
        };
        if strength <= 0.0 || seconds <= 0.0 {
            return;
        }
        let (magnitude, length) = (
            (strength * f32::from(u16::MAX)) as u16,
            Ticks::from_ms((seconds * 1000.0).ceil() as u32),
        );
        let mut builder = EffectBuilder::new();
        for kind in [
            BaseEffectType::Strong { magnitude },
            BaseEffectType::Weak { magnitude },
        ] {
            let scheduling = Replay {
                play_for: length,
                ..Replay::default()
            };
            builder.add_effect(BaseEffect {
                kind,
                scheduling,
                ..BaseEffect::default()
            });
        }
        let effect = builder
            .repeat(Repeat::For(length))
            .gamepads(&[pad])
            .finish(gilrs);
        match effect.and_then(|effect| effect.play().map(|()| effect)) {
            Ok(effect) => self.effects.push((player, effect)),
            Err(error) => tracing::debug!("the gamepad of player {player} cannot rumble: {error}"),
        }
    }
}

fn translate(event: EventType, input: &mut Vec<InputEvent>) {
    match event {
        EventType::ButtonPressed(from, _) => input.extend(button(from).map(InputEvent::Down)),
        EventType::ButtonReleased(from, _) => input.extend(button(from).map(InputEvent::Up)),
        EventType::ButtonChanged(gilrs::Button::LeftTrigger2, value, _) => {
            input.push(InputEvent::Axis(GamepadAxis::LeftTrigger, value));
        }
        EventType::ButtonChanged(gilrs::Button::RightTrigger2, value, _) => {
            input.push(InputEvent::Axis(GamepadAxis::RightTrigger, value));
        }
        EventType::AxisChanged(from, value, _) => {
            input.extend(axis(from).map(|axis| InputEvent::Axis(axis, value)));
        }
        // An unplugged pad sends no releases.
        EventType::Disconnected => {
            let (buttons, axes) = (GamepadButton::ALL.iter(), GamepadAxis::ALL.iter());
            input.extend(buttons.map(|&button| InputEvent::Up(button.into())));
            input.extend(axes.map(|&axis| InputEvent::Axis(axis, 0.0)));
        }
        _ => {}
    }
}

fn button(from: gilrs::Button) -> Option<safi_core::Button> {
    let found = BUTTONS.iter().find(|(known, _)| *known == from);
    found.map(|&(_, button)| button.into())
}

fn axis(from: Axis) -> Option<GamepadAxis> {
    match from {
        Axis::LeftStickX => Some(GamepadAxis::LeftStickX),
        Axis::LeftStickY => Some(GamepadAxis::LeftStickY),
        Axis::RightStickX => Some(GamepadAxis::RightStickX),
        Axis::RightStickY => Some(GamepadAxis::RightStickY),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gamepad_that_comes_back_keeps_its_player_and_a_new_one_fills_a_gap() {
        let mut seats = Seats(Vec::new());
        assert_eq!(['a', 'b', 'c'].map(|pad| seats.take(pad)), [0, 1, 2]);
        (seats.0[0].1, seats.0[1].1) = (false, false);
        assert_eq!((seats.of('b'), seats.of('c')), (None, Some(2)));
        assert_eq!(['b', 'd', 'a'].map(|pad| seats.take(pad)), [1, 0, 3]);
    }

    #[test]
    fn every_button_can_be_pressed_and_unplugging_lets_go_of_all() {
        let mut input = Vec::new();
        translate(EventType::Disconnected, &mut input);
        let reached = BUTTONS.iter().filter_map(|&(from, _)| button(from));
        let mut releases: Vec<_> = reached.map(InputEvent::Up).collect();
        let axes = GamepadAxis::ALL.iter();
        releases.extend(axes.map(|&axis| InputEvent::Axis(axis, 0.0)));
        assert_eq!(input, releases);
    }
}
