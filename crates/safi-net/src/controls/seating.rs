//! The people at one machine. Seats are numbered as the players of an offline game are, and the
//! host gives each a player of the match.

use safi_core::glam::Vec2;
use safi_core::online::{BindingTable, PictureInput};
use safi_core::{Bindings, Button, Engine, Input, InputEvent, PlayerInput};

use super::PlayerChange;
use super::seat::Seat;
use crate::limits::PLAYERS;

#[derive(Default)]
struct Place {
    seat: Seat,
    player: Option<u8>,
    has_gamepad: bool,
    /// The bindings that the host has been asked for, and with them for a player.
    asked: Option<BindingTable>,
    /// The match was full.
    is_refused: bool,
    /// The keys that it has bound for itself, on the first seat's keyboard.
    keys: Vec<Button>,
}

pub(crate) struct Seating {
    places: [Place; PLAYERS as usize],
    /// So many seats are taken even without a gamepad. With none, gamepads take none either.
    fixed: usize,
    /// As when the seats were last looked at.
    bindings: Option<Bindings>,
    view_size: Vec2,
    pub(crate) picture: PictureInput,
}

impl Seating {
    /// Starts from the devices as an offline game has them.
    pub(crate) fn new(engine: &Engine, seats: u8) -> Self {
        let mut seating = Self {
            places: Default::default(),
            fixed: seats.into(),
            bindings: None,
            view_size: Vec2::ZERO,
            picture: PictureInput::default(),
        };
        (seating.places.iter_mut().take(seats.into()))
            .for_each(|place| place.seat.follow(PlayerInput::Joined));
        let input = Input::of(engine.world());
        seating.follow(&[
            InputEvent::ViewSize(input.view_size()),
            InputEvent::Cursor(input.cursor()),
        ]);
        seating.follow(&engine.held_input());
        seating
    }

    pub(crate) fn follow(&mut self, events: &[InputEvent]) {
        for &event in events {
            if self.fixed == 0 {
                self.picture.receive(event);
            }
            match (event, PlayerInput::of(event)) {
                (InputEvent::Player(seat @ ..PLAYERS, input), _) => self.give(seat.into(), input),
                (InputEvent::FocusLost, _) => {
                    self.places
                        .iter_mut()
                        .for_each(|place| place.seat.release(|_| true));
                    self.picture.receive(event);
                }
                // A gamepad's events come for its seat too.
                (
                    InputEvent::Down(Button::Gamepad(_))
                    | InputEvent::Up(Button::Gamepad(_))
                    | InputEvent::Axis(..),
                    _,
                ) => {}
                (InputEvent::Down(button) | InputEvent::Up(button), Some(input)) => {
                    for seat in 0..self.places.len() {
                        if seat == 0 || self.places[seat].keys.contains(&button) {
                            self.give(seat, input);
                        }
                    }
                }
                (InputEvent::ViewSize(size), Some(input)) => {
                    self.view_size = size;
                    (0..self.places.len()).for_each(|seat| self.give(seat, input));
                }
                (_, input) => input.into_iter().for_each(|input| self.give(0, input)),
            }
        }
    }

    fn give(&mut self, seat: usize, input: PlayerInput) {
        let place = &mut self.places[seat];
        if matches!(input, PlayerInput::Joined | PlayerInput::Left) {
            place.has_gamepad = input == PlayerInput::Joined;
            self.bindings = None;
        }
        match input {
            PlayerInput::Left if seat < self.fixed => place
                .seat
                .release(|button| matches!(button, Button::Gamepad(_))),
            _ => place.seat.follow(input),
        }
        if let Some(player) = place.player {
            self.picture.receive(InputEvent::Player(player, input));
        }
    }

    /// The seats that are newly taken or have other bindings, for the host. Those that it has
    /// refused ask again once the match `has_room`.
    pub(crate) fn requests(
        &mut self,
        bindings: &Bindings,
        has_room: bool,
    ) -> Vec<(u8, BindingTable)> {
        for place in self
            .places
            .iter_mut()
            .filter(|place| place.is_refused && has_room)
        {
            (place.is_refused, place.asked, self.bindings) = (false, None, None);
        }
        if self.fixed == 0 || self.bindings.as_ref() == Some(bindings) {
            return Vec::new();
        }
        self.bindings = Some(bindings.clone());
        let places = (0..).zip(&mut self.places);
        let taken =
            places.filter(|(seat, place)| usize::from(*seat) < self.fixed || place.has_gamepad);
        let changed = taken.filter_map(|(seat, place)| {
            let (table, keys) = bindings.of_seat(seat);
            place.keys = keys;
            (place.asked.replace(table.clone()).as_ref() != Some(&table)).then_some((seat, table))
        });
        changed.collect()
    }

    /// Takes the host's answer.
    pub(crate) fn assign(&mut self, seat: u8, player: Option<u8>) {
        let Some(place) = self.places.get_mut(usize::from(seat)) else {
            return;
        };
        place.is_refused = player.is_none();
        if place.is_refused {
            tracing::warn!("the match is full, so one more player here has to wait");
        }
        if let Some(player) = player.filter(|&new| place.player != Some(new)) {
            place.player = Some(player);
            place.seat.start_afresh();
            (self.picture).receive(InputEvent::Player(
                player,
                PlayerInput::ViewSize(self.view_size),
            ));
        }
    }

    /// After a lost connection, every seat has to ask again.
    pub(crate) fn unseat(&mut self) {
        self.bindings = None;
        for place in &mut self.places {
            (place.player, place.asked) = (None, None);
        }
    }

    /// Each seat that has a player, and that player.
    pub(crate) fn players(&self) -> impl Iterator<Item = (u8, u8)> {
        (0..)
            .zip(&self.places)
            .filter_map(|(seat, place)| Some((seat, place.player?)))
    }

    /// What the players have done since the last call. Unless `all` is wanted, a seat waits until
    /// it has a press.
    pub(crate) fn sample(&mut self, all: bool) -> Vec<PlayerChange> {
        let mut changes = Vec::new();
        for place in &mut self.places {
            if let Some(player) = place
                .player
                .filter(|_| all || place.seat.has_sudden_change())
            {
                place.seat.sample(|change| changes.push((player, change)));
            }
        }
        changes
    }

    /// The events that give an offline game these devices.
    pub(crate) fn hand_back(&self) -> Vec<InputEvent> {
        let presence = (0..)
            .zip(&self.places)
            .map(|(seat, place)| match place.has_gamepad {
                true => InputEvent::Player(seat, PlayerInput::Joined),
                false => InputEvent::Player(seat, PlayerInput::Left),
            });
        let start = [InputEvent::FocusLost, InputEvent::ViewSize(self.view_size)];
        start.into_iter().chain(presence).collect()
    }
}
