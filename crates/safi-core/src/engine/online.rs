//! What online play needs of an engine: steps that may run many times, and pictures between them.

use std::sync::Arc;

use safi_ecs::{BoxError, Component, Owner, World};
use serde::{Deserialize, Serialize};

use super::Engine;
pub use crate::actions::BindingTable;
use crate::input::InputState;
use crate::{Bindings, Edit, InputEvent, Mode, Pipeline, Result, Span, transform};

/// What the engine is running. It is a singleton outside the simulation.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(transient, path = "safi::Pass")]
pub struct Pass {
    /// Whether a match is under way.
    pub is_online: bool,
    /// If the steps have been run again since the last picture, how many seconds of them.
    pub corrected: Option<f64>,
    /// The number of the step that is running, if one is.
    pub(crate) step: Option<u32>,
    /// Counts each run of any step.
    pub(crate) runs: u64,
    /// Counts pictures, the one to come included.
    pub(crate) picture: u64,
    /// How many matches have begun.
    pub(crate) matches: u32,
    /// A bit for each player who is on another machine. It is empty in a step.
    pub(crate) remote_players: u16,
}

impl Pass {
    /// That of a world.
    pub fn of(world: &World) -> Self {
        world.singleton().copied().unwrap_or_default()
    }

    /// Whether a match is under way, and none of its steps is running.
    pub fn is_between_steps(&self) -> bool {
        self.is_online && self.step.is_none()
    }
}

/// How a match changes the way that input is read.
#[derive(Serialize, Deserialize)]
pub enum SeatEdit {
    /// From now on each player has a keyboard and a mouse of their own.
    Begin,
    /// This player's actions go by these bindings.
    Bindings(u8, BindingTable),
}

impl SeatEdit {
    pub(super) const KIND: &str = "safi/match/seat";

    /// The same as an edit.
    pub fn to_edit(&self) -> Edit {
        Edit::Custom {
            kind: Self::KIND.to_owned(),
            data: serde_json::to_string(self).expect("its keys are text"),
        }
    }

    pub(super) fn apply(world: &mut World, data: &str) -> Result<(), BoxError> {
        let input = world.init_singleton::<InputState>();
        match serde_json::from_str(data)? {
            Self::Begin => input.go_online(),
            Self::Bindings(player, table) => input.bind(player, Arc::new(table)),
        }
        Ok(())
    }
}

/// The input of this machine alone, at the pace of its pictures.
#[derive(Default)]
pub struct PictureInput(InputState);

impl PictureInput {
    /// Adds an event for the next picture.
    pub fn receive(&mut self, event: InputEvent) {
        self.0.receive(event, false);
    }
}

/// What belongs to the person at a machine, and not to the match.
pub struct Personal(Box<dyn FnOnce(&mut World)>);

#[doc(hidden)]
impl Engine {
    /// Takes the systems that only make the picture out of the ticks, or puts them back.
    pub fn set_online(&mut self, on: bool) -> Result<()> {
        let matches = self.pass().matches + u32::from(on);
        *self.pass() = Pass {
            is_online: on,
            matches,
            picture: self.pass().picture + 1,
            ..Pass::default()
        };
        transform::forget_corrections(&mut self.world);
        self.scheduler.set_pictures_apart(on);
        self.update_plan()
    }

    fn pass(&mut self) -> &mut Pass {
        self.world.init_singleton()
    }

    /// Lets `tick` run the step with this number, for the first time or again.
    pub fn as_step<R>(&mut self, number: u32, tick: impl FnOnce(&mut Self) -> R) -> R {
        let pass = self.pass();
        (pass.step, pass.runs) = (Some(number), pass.runs + 1);
        let remote = std::mem::take(&mut pass.remote_players);
        let outcome = tick(self);
        (self.pass().step, self.pass().remote_players) = (None, remote);
        outcome
    }

    /// Lets `rerun` go back `length` and come to the same step again. Whatever is then somewhere
    /// else slides there in the picture.
    pub fn as_correction<R>(&mut self, length: Span, rerun: impl FnOnce(&mut Self) -> R) -> R {
        transform::note_poses(&mut self.world, false);
        let outcome = rerun(self);
        transform::note_poses(&mut self.world, true);
        let corrected = self.pass().corrected.get_or_insert(0.0);
        *corrected = corrected.max(length.as_secs_f64());
        outcome
    }

    /// Says which players are on this machine. With none, it watches them all.
    pub fn set_local_players(&mut self, players: impl Iterator<Item = u8>) {
        let local = players.fold(0u16, |all, one| all | 1u16.unbounded_shl(one.into()));
        self.pass().remote_players = if local == 0 { 0 } else { !local };
    }

    /// Runs the systems that only make the picture, `dt` after the last time and `ahead` of the
    /// last step. The simulation stays as it is.
    pub fn run_picture(&mut self, dt: Span, ahead: Span, input: &mut PictureInput) -> Result<()> {
        self.update_plan()?;
        let (clock, is_playing) = (self.clock(), self.mode() == Mode::Play);
        self.change_clock(|clock| clock.look_ahead(dt, ahead, is_playing));
        let shared = self.world.init_singleton::<InputState>();
        input.0.copy_seats(shared);
        input.0.deliver(Pipeline::Variable);
        std::mem::swap(shared, &mut input.0);
        transform::begin_frame(&mut self.world);
        transform::fade_corrections(&mut self.world, dt.as_secs_f32());

        let ran = self.scheduler.run_picture(&mut self.world, dt);

        transform::update_drawn_poses(&mut self.world);
        std::mem::swap(self.world.init_singleton(), &mut input.0);
        self.change_clock(|changed| *changed = clock);
        self.pass().picture += 1;
        ran.and(self.scheduler.take_fault())
    }

    /// Call it when the picture and the sound have followed the steps.
    pub fn end_picture(&mut self) {
        self.pass().corrected = None;
    }

    /// Copies the settings, the bindings, and the `Local`s of the systems that make the picture.
    pub fn hold_personal(&self) -> Personal {
        let bindings = self.world.singleton::<Bindings>().cloned();
        let (settings, locals) = (
            self.hold_settings(),
            self.scheduler.hold_picture_locals(&self.world),
        );
        Personal(Box::new(|world| {
            settings(world);
            locals(world);
            bindings
                .into_iter()
                .for_each(|own| world.set_singleton(own));
        }))
    }

    /// Puts that copy in place, and gives a copy of what was there.
    pub fn swap_personal(&mut self, personal: Personal) -> Personal {
        let replaced = self.hold_personal();
        (personal.0)(&mut self.world);
        replaced
    }

    /// Applies as much of an edit as [`hold_personal`](Self::hold_personal) covers, and says whether
    /// that is all of it. Only a part of a singleton may be a setting.
    pub fn apply_personal(&mut self, edit: &Edit) -> Result<bool> {
        let (Edit::SetComponent {
            owner: Owner::World,
            component,
            ..
        }
        | Edit::SetField {
            owner: Owner::World,
            component,
            ..
        }) = edit
        else {
            return Ok(false);
        };
        let mut names = (self.setting_names()).chain(self.world.component_name::<Bindings>());
        if !names.any(|name| name == component) {
            return Ok(false);
        }
        drop(names);
        let value = |engine: &Self| engine.world.get_json(Owner::World, component);
        let before = value(self)?;
        self.apply(edit)?;
        let (wanted, personal) = (value(self)?, self.hold_personal());
        self.world.set_json(Owner::World, component, &before)?;
        (personal.0)(&mut self.world);
        Ok(value(self)? == wanted)
    }

    /// Applies an edit between ticks.
    pub fn apply_now(&mut self, edit: &Edit) -> Result<()> {
        self.apply(edit)
    }

    /// The names of the fixed and the game pipeline's systems, in their order.
    pub fn gameplay_systems(&mut self) -> Result<Vec<String>> {
        self.update_plan()?;
        Ok(self.scheduler.gameplay_systems())
    }
}
