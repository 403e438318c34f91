//! The game's UI in the program's loop.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use safi_core::ecs::BoxError;
use safi_core::glam::Vec2;
use safi_core::{Edit, Engine, InputEvent, LoopContext, LoopHook, Mode, Plugin};

use crate::Interface;

/// Runs a game's UI functions after each tick, and gives them their share of the input.
#[derive(Clone, Copy, Debug, Default)]
pub struct UiPlugin;

#[derive(Clone, Default)]
struct SharedInterface(Rc<RefCell<Interface>>);

impl Plugin for UiPlugin {
    fn build(self, engine: &mut Engine) -> Result<(), BoxError> {
        let interface = engine.extension_mut::<SharedInterface>().clone();
        engine.add_loop_hook(UiHook {
            interface,
            size: Vec2::ZERO,
            halted: false,
        });
        Ok(())
    }
}

impl Interface {
    /// The one that an engine's [`UiPlugin`] runs, to paint it or to drive it from a test.
    pub fn of(engine: &Engine) -> Option<RefMut<'_, Self>> {
        engine
            .extension::<SharedInterface>()?
            .0
            .try_borrow_mut()
            .ok()
    }
}

struct UiHook {
    interface: SharedInterface,
    /// The picture's size in points, as the game was last told.
    size: Vec2,
    /// It has failed in the editor, and waits for Play to try again.
    halted: bool,
}

impl LoopHook for UiHook {
    fn before_tick(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
        let mut interface = self.interface.0.borrow_mut();
        if !context.host.typed.is_empty() {
            interface.type_text(&context.host.typed);
        }
        for event in &context.frame.input {
            if let InputEvent::ViewSize(size) = event {
                self.size = *size;
            }
        }
        if !self.halted {
            interface.take_input(&mut context.frame.input);
        }
        Ok(())
    }

    /// Puts what the player did into the next frame.
    fn after_tick(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
        let (engine, host) = (&*context.engine, context.host);
        let mut interface = self.interface.0.borrow_mut();
        self.halted &= host.is_seeking || engine.mode() == Mode::Paused;
        if !host.is_seeking && !self.halted {
            interface.set_mode_keys(engine.has_mode_keys());
            let seconds = context.frame.dt.as_secs_f64();
            match interface.run(engine, self.size, host.pixels_per_point, seconds) {
                Ok(edits) => context.frame.edits.extend(edits),
                Err(error) if host.has_editor => {
                    tracing::error!("{error}");
                    context.frame.edits.push(Edit::SetMode(Mode::Paused));
                    self.halted = true;
                }
                Err(error) => return Err(error.into()),
            }
        }
        if interface.wants_cursor() {
            context.keep_cursor_free();
        }
        Ok(())
    }
}
