//! Input by what it means to the game, instead of by device.

mod binding;
mod bindings;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::LazyLock;

pub use binding::Binding;
pub use bindings::{BindingTable, Bindings};
use glam::Vec2;
use safi_ecs::source::Source;
use safi_ecs::{self as ecs, SystemParam, World};

use crate::run_context::RunContext;
use crate::{Dt, Input, MAX_PLAYERS};

/// How far a stick or trigger must go, past its dead zone, to count as held.
const HELD_FROM: f32 = 0.5;

/// A system parameter: [`Input`] seen through the [`Bindings`]. Like `Input`, it covers the time
/// since the system's pipeline last ran, so a fixed step gets each press exactly once.
///
/// An action that was never bound is at rest, and gives one warning.
pub struct Actions<'w> {
    input: Input<'w>,
    bindings: &'w Bindings,
    player: Option<u8>,
    seconds: f32,
    unknown: Option<&'w RefCell<BTreeSet<String>>>,
}

/// What one control did.
struct Activity {
    held: bool,
    pressed: bool,
    released: bool,
}

impl<'w> Actions<'w> {
    /// The running pipeline's actions, for a system that takes the whole world.
    pub fn of(world: &'w World) -> Self {
        static UNBOUND: LazyLock<Bindings> = LazyLock::new(Bindings::default);
        Self {
            input: Input::of(world),
            bindings: world.singleton().unwrap_or_else(|| &*UNBOUND),
            seconds: RunContext::of(world).dt.seconds(),
            unknown: None,
            player: None,
        }
    }

    /// The actions of one player, by their own bindings where they have any. See [`Input::player`].
    pub fn player(&self, player: u8) -> Self {
        Self {
            input: self.input.player(player),
            player: Some(player),
            ..*self
        }
    }

    /// Everyone who can play now, in order: the [`Input::players`], and offline also player 0 and
    /// those with keys of their own. A game that keeps a hero for each of these is right after a
    /// load or a rewind too.
    pub fn seats(&self) -> impl Iterator<Item = u8> + use<'w> {
        let (input, bindings) = (self.input, self.bindings);
        (0..MAX_PLAYERS).filter(move |&seat| {
            let has_keys = !input.is_online() && (seat == 0 || bindings.has_own_keys(seat));
            has_keys || input.players().any(|player| player == seat)
        })
    }

    /// Keys that a player has bound for themselves are theirs, whoever has the keyboard.
    fn input_for(&self, action: &str) -> Input<'w> {
        match self
            .player
            .and_then(|player| self.bindings.own(player, action))
        {
            Some(_) => self.input.with_keyboard(),
            None => self.input,
        }
    }

    /// Whether any of its controls is down.
    pub fn held(&self, action: &str) -> bool {
        self.activity(action).any(|control| control.held)
    }

    /// Whether it began. A second control, pressed while the first stays down, does not begin it again.
    pub fn pressed(&self, action: &str) -> bool {
        self.activity(action).any(|control| control.pressed) && !self.held_throughout(action)
    }

    /// Whether it ended: a control came up, and no other stayed down.
    pub fn released(&self, action: &str) -> bool {
        self.activity(action).any(|control| control.released) && !self.held_throughout(action)
    }

    /// How far it is pushed, from -1 to 1: the X of [`vector`](Self::vector).
    pub fn value(&self, action: &str) -> f32 {
        self.vector(action).x
    }

    /// Which way it is pushed, with right and up positive; no longer than 1 unless a binding is
    /// scaled. Of several bindings the strongest counts. A tap too short to be held counts once.
    pub fn vector(&self, action: &str) -> Vec2 {
        let (mut strongest, input) = (Vec2::ZERO, self.input_for(action));
        for binding in self.bindings_of(action) {
            let (lean, scale) = binding.lean(self.bindings.dead_zone, |axis| input.axis(axis));
            let down = binding
                .pushes()
                .filter(|&(button, _)| input.held(button) || input.pressed(button));
            let push = lean * scale + down.map(|(_, way)| way).sum::<Vec2>().normalize_or_zero();
            if push.length_squared() > strongest.length_squared() {
                strongest = push;
            }
        }
        strongest
    }

    /// How far it has moved: the mouse's and the wheel's travel, with up positive, plus
    /// [`vector`](Self::vector) times dt. One `look` action can so serve a mouse and a stick, and
    /// turns equally far at any frame rate.
    pub fn motion(&self, action: &str) -> Vec2 {
        let travel = self
            .bindings_of(action)
            .iter()
            .map(|binding| match *binding {
                Binding::Mouse { scale } => {
                    self.input_for(action).mouse_motion() * Vec2::new(scale.x, -scale.y)
                }
                Binding::Wheel { scale } => self.input_for(action).wheel() * scale,
                _ => Vec2::ZERO,
            });
        travel.sum::<Vec2>() + self.vector(action) * self.seconds
    }

    fn held_throughout(&self, action: &str) -> bool {
        self.activity(action)
            .any(|control| control.held && !control.pressed)
    }

    fn activity(&self, action: &str) -> impl Iterator<Item = Activity> {
        let (input, dead_zone) = (self.input_for(action), self.bindings.dead_zone);
        self.bindings_of(action).iter().flat_map(move |binding| {
            let held = binding.lean(dead_zone, |axis| input.axis(axis)).0.length() >= HELD_FROM;
            let before = binding
                .lean(dead_zone, |axis| input.axis_before(axis))
                .0
                .length()
                >= HELD_FROM;
            let buttons = binding.pushes().map(move |(button, _)| Activity {
                held: input.held(button),
                pressed: input.pressed(button),
                released: input.released(button),
            });
            buttons.chain([Activity {
                held,
                pressed: held && !before,
                released: before && !held,
            }])
        })
    }

    fn bindings_of(&self, action: &str) -> &'w [Binding] {
        let own = match self.input.seat_bindings() {
            Some(table) => table.get(action).map(Vec::as_slice),
            None => (self.player).and_then(|player| self.bindings.own(player, action)),
        };
        if let Some(bindings) = own.or_else(|| self.bindings.actions.get(action).map(Vec::as_slice))
        {
            return bindings;
        }
        if self
            .unknown
            .is_some_and(|unknown| unknown.borrow_mut().insert(action.to_owned()))
        {
            let known: Vec<_> = self.bindings.actions().collect();
            tracing::warn!("there is no action {action:?}; those bound are {known:?}");
        }
        &[]
    }
}

type Parts = (Input<'static>, Dt, &'static Bindings);

impl SystemParam for Actions<'_> {
    type Source = <Parts as SystemParam>::Source;
    /// Beside the parts' own, the unknown actions that have been warned of.
    type Setup = (<Parts as SystemParam>::Setup, RefCell<BTreeSet<String>>);
    type Item<'w> = Actions<'w>;

    fn set_up(world: &mut World) -> Result<Self::Setup, ecs::Error> {
        Ok((Parts::set_up(world)?, RefCell::default()))
    }

    fn build<'w>(
        source: <Self::Source as Source>::Item<'w>,
        (setup, unknown): &'w Self::Setup,
    ) -> Actions<'w> {
        let (input, dt, bindings) = Parts::build(source, setup);
        Actions {
            input,
            bindings,
            seconds: dt.seconds(),
            unknown: Some(unknown),
            player: None,
        }
    }
}
