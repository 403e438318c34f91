//! Saves and settings in the program's loop.

use safi_core::ecs::{BoxError, World};
use safi_core::save::{SaveEvent, SaveRequest, Saves};
use safi_core::{Engine, LoopContext, LoopHook, Plugin};

use crate::service::EVENT_EDIT;
use crate::{DataFolder, PlayerSettings, SaveService, SaveSlots};

/// Carries out what [`Saves`] and menus ask for, in the [`DataFolder`], and keeps the
/// [`PlayerSettings`] there.
#[derive(Clone, Copy, Debug, Default)]
pub struct SavePlugin;

impl Plugin for SavePlugin {
    fn build(self, engine: &mut Engine) -> Result<(), BoxError> {
        engine.world_mut().init_singleton::<DataFolder>();
        engine.world_mut().init_singleton::<SaveSlots>();
        engine.on_edit(EVENT_EDIT, |world: &mut World, data: &str| {
            serde_json::from_str::<SaveEvent>(data)?.send(world);
            Ok(())
        });
        engine.add_loop_hook(SaveHook);
        Ok(())
    }
}

struct SaveHook;

/// A menu's requests are edits, which never reach the simulation.
fn take_from_menus(context: &mut LoopContext) {
    context.frame.edits.retain(|edit| {
        let request = SaveRequest::from_edit(edit);
        let is_other = request.is_none();
        if let Some(request) = request.filter(|_| context.host.is_live) {
            SaveService::request(context.engine, request);
        }
        is_other
    });
}

impl LoopHook for SaveHook {
    fn start(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
        let world = context.engine.world_mut();
        let folder = world.init_singleton::<DataFolder>().clone();
        world.init_singleton::<SaveSlots>().look_again_in(folder);
        Ok(())
    }

    fn fill_frame(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
        take_from_menus(context);
        // With no window the answer always comes in the next frame, so that a test can count on it.
        let waits = !context.host.has_window;
        SaveService::announce(context.engine, waits, &mut context.frame.edits);
        PlayerSettings::reassert(context.engine, &mut context.frame.edits);
        Ok(())
    }

    fn after_tick(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
        if context.host.ran_live {
            let (requests, event) = Saves::take(context.engine.world_mut());
            if event.is_some() {
                context
                    .engine
                    .world_mut()
                    .init_singleton::<SaveSlots>()
                    .latest = event;
            }
            (requests.into_iter())
                .for_each(|request| SaveService::request(context.engine, request));
        }
        if context.host.is_live {
            take_from_menus(context);
        }
        PlayerSettings::follow(context.engine, context.host);
        Ok(())
    }
}
