//! Running one step of a match.

use std::collections::BTreeSet;

use safi_core::ecs::Checksum;
use safi_core::{Engine, Presentation, Rumble, Span};
use safi_timeline::rollback::{Checking, Checks};

use crate::controls::Seating;
use crate::protocol::Step;

/// No rollback goes further back than this many rumbles.
const REMEMBERED_RUMBLES: usize = 256;

pub(super) struct Stepper {
    pub(super) length: Span,
    checking: Checking,
    /// The steps and players that have had a rumble, so that each is felt once.
    rumbled: BTreeSet<(u32, u8)>,
    rumbles: Vec<(u8, f32, f32)>,
}

impl Stepper {
    pub(super) fn new(length: Span) -> Self {
        let (checking, rumbled, rumbles) = Default::default();
        Self {
            length,
            checking,
            rumbled,
            rumbles,
        }
    }

    /// Only the last step before a picture `is_shown`. The checks are empty unless they are wanted.
    pub(super) fn run(
        &mut self,
        engine: &mut Engine,
        number: u32,
        step: &Step,
        is_shown: bool,
        wants_checks: bool,
    ) -> (Checks, safi_core::Result<()>) {
        let was_on = engine
            .world()
            .singleton()
            .is_none_or(|now: &Presentation| now.on);
        engine.set_presenting(was_on && is_shown);
        let frame = step.to_frame(self.length);
        let ran = engine.as_step(number, |engine| match wants_checks {
            true => self.checking.tick(engine, &frame),
            false => (Checks::default(), engine.tick(&frame)),
        });
        engine.set_presenting(was_on);
        let asked = engine.world_mut().init_singleton::<Rumble>().take();
        self.rumbles
            .extend(asked.filter(|rumble| self.rumbled.insert((number, rumble.0))));
        while self.rumbled.len() > REMEMBERED_RUMBLES {
            self.rumbled.pop_first();
        }
        ran
    }

    /// Passes the new rumbles of this machine's players on to their seats.
    pub(super) fn rumble(&mut self, engine: &mut Engine, seating: &Seating) {
        for (player, strength, seconds) in self.rumbles.drain(..) {
            for (seat, _) in seating.players().filter(|one| one.1 == player) {
                engine
                    .world_mut()
                    .init_singleton::<Rumble>()
                    .play(seat, strength, seconds);
            }
        }
    }
}

/// What a step carries of its checksum.
pub(super) fn low_bits(checks: &Checks, engine: &Engine) -> [u8; 2] {
    let parts = checks
        .parts(engine.world())
        .map(|(name, bits)| (name, Checksum(bits.into())));
    (Checksum::of_parts(parts).0 as u16).to_le_bytes()
}

pub(super) fn named_parts(checks: &Checks, engine: &Engine) -> Vec<(String, u16)> {
    checks
        .parts(engine.world())
        .map(|(name, bits)| (name.to_owned(), bits))
        .collect()
}
