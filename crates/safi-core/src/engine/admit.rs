//! Applying a frame's edits and input.

use std::panic::{AssertUnwindSafe, catch_unwind};

use safi_ecs::json::swap_fields;
use safi_ecs::{self as ecs, BoxError, Owner};

use super::Engine;
use crate::input::InputState;
use crate::{Button, Edit, Error, Frame, InputEvent, Mode, ModeKey, Result};

const MAX_REFUSED_EDITS: usize = 100;

impl Engine {
    pub(super) fn admit(&mut self, frame: &Frame) -> Result<()> {
        self.stop_if_asked()?;
        for edit in &frame.edits {
            self.note_mode_for_events();
            if let Err(error) = self.apply(edit) {
                if self.refused_edits.len() == MAX_REFUSED_EDITS {
                    self.refused_edits.remove(0);
                }
                self.refused_edits.push(error);
            }
        }
        for &event in &frame.input {
            let taken = match event {
                InputEvent::Down(button) if self.mode_keys => {
                    !self.world.init_singleton::<InputState>().is_down(button)
                        && self.press_mode_key(button)?
                }
                _ => false,
            };
            let playing = self.mode() == Mode::Play || self.control().step;
            self.world
                .init_singleton::<InputState>()
                .receive(event, playing && !taken);
        }
        Ok(())
    }

    /// Who gets an event that an edit sends follows the mode now, not in the last frame run.
    pub(super) fn note_mode_for_events(&mut self) {
        let playing = self.mode() == Mode::Play;
        self.world
            .init_singleton::<crate::run_context::RunContext>()
            .playing = playing;
    }

    /// Returns whether it is a mode key.
    fn press_mode_key(&mut self, button: Button) -> Result<bool> {
        let Some(key) = ModeKey::of(button) else {
            return Ok(false);
        };
        let mode = if self.control().step {
            Mode::Paused
        } else {
            self.mode()
        };
        if let Some(edit) = key.edit(mode) {
            self.apply(&edit)?;
        }
        Ok(true)
    }

    pub(super) fn apply(&mut self, edit: &Edit) -> Result<()> {
        match edit {
            Edit::SetMode(mode) => {
                self.control().step = false;
                self.set_mode(*mode);
            }
            Edit::Step => self.control().step(),
            Edit::Stop => self.stop()?,
            Edit::SetScale(scale) => self.change_clock(|clock| clock.set_scale(*scale))?,
            Edit::SetComponent {
                owner,
                component,
                json,
            } => self.world.set_json(*owner, component, json)?,
            Edit::SetField {
                owner,
                component,
                pointer,
                json,
            } => self
                .set_field(*owner, component, pointer, json)
                .map_err(|cause| refusal(&format!("{component}{pointer}"), &cause))?,
            Edit::RemoveComponent { owner, component } => {
                _ = self.world.remove_named(*owner, component)?
            }
            Edit::Despawn(entity) => self
                .world
                .despawn(*entity)
                .then_some(())
                .ok_or(ecs::Error::NoEntity(*entity))?,
            Edit::SetParent { child, parent } => self.world.set_parent(*child, *parent)?,
            Edit::EnableSystem { name, on } => self.set_system_enabled(name.as_str(), *on)?,
            Edit::Custom { kind, data } => self
                .call_handler(kind, data)
                .map_err(|cause| refusal(kind, &cause))?,
            Edit::Load(save) => self.load_for_player(save)?,
            Edit::Restore(save) => _ = self.load_game(save)?,
        }
        Ok(())
    }

    fn set_field(
        &mut self,
        owner: Owner,
        component: &str,
        pointer: &str,
        json: &str,
    ) -> Result<(), BoxError> {
        let field = (pointer.to_owned(), serde_json::from_str(json)?);
        let whole = swap_fields(
            component,
            &self.world.get_json(owner, component)?,
            &mut [field],
        )?;
        Ok(self.world.set_json(owner, component, &whole)?)
    }

    fn call_handler(&mut self, kind: &str, data: &str) -> Result<(), BoxError> {
        let handler = self
            .edit_handlers
            .get(kind)
            .ok_or("this program has no handler for it")?;
        catch_unwind(AssertUnwindSafe(|| handler(&mut self.world, data)))
            .unwrap_or_else(|panic| Err(ecs::Error::from_panic(panic).into()))
    }
}

fn refusal(kind: &str, cause: &BoxError) -> Error {
    Error::BadEdit {
        kind: kind.to_owned(),
        cause: cause.to_string(),
    }
}
