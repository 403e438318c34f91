//! A game's UI functions, and the edits through which they reach it.

use std::any::{TypeId, type_name};

use safi_core::ecs::World;
use safi_core::ecs::short_name;
use safi_core::{Control, Engine, Mode, Phase, PlayerPaused, Result, WorldExt};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::UiPlugin;
use crate::hud::{Hud, Pass};

pub(crate) const PAUSE: &str = "safi/ui/pause";
pub(crate) const QUIT: &str = "safi/ui/quit";

/// What a UI function can [`send`](Hud::send) to systems: any type that is `Clone`, `Serialize`
/// and `Deserialize`.
pub trait Message: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static> Message for T {}

type Draw = dyn Fn(&World, &Pass);

pub(crate) struct UiFunction {
    pub(crate) name: String,
    pub(crate) draw: Box<Draw>,
}

#[derive(Default)]
pub(crate) struct Registry {
    pub(crate) functions: Vec<UiFunction>,
    kinds: Vec<(TypeId, String)>,
}

/// Adds a function that draws a HUD or a menu in every frame of Play and Paused. Later ones are
/// drawn in front.
pub fn add_ui<M: Message, F: Fn(&Hud<M>) + 'static>(engine: &mut Engine, draw: F) -> Result<()> {
    if engine.extension::<Registry>().is_none() {
        install(engine)?;
    }
    safi_core::save::saveable::<M>();
    let kind = edit_kind::<M>(engine);
    engine
        .extension_mut::<Registry>()
        .functions
        .push(UiFunction {
            name: short_name(type_name::<F>()),
            draw: Box::new(move |world, pass| draw(&Hud::new(world, pass, &kind))),
        });
    Ok(())
}

fn install(engine: &mut Engine) -> Result<()> {
    fn end_player_pause(paused: &mut PlayerPaused) {
        paused.0 = false;
    }
    engine.add_plugin(UiPlugin)?;
    engine.world_mut().init_singleton::<PlayerPaused>();
    engine.add_system(Phase::Enter(Mode::Play), end_player_pause)?;
    engine.on_edit(PAUSE, |world: &mut World, _: &str| {
        world.set_singleton(PlayerPaused(true));
        Ok(())
    });
    engine.on_edit(QUIT, |world: &mut World, _: &str| {
        world.init_singleton::<Control>().quit();
        Ok(())
    });
    Ok(())
}

/// The name under which recordings hold an `M`. It has no module path, so it survives moving code.
fn edit_kind<M: Message>(engine: &mut Engine) -> String {
    let kinds = &mut engine.extension_mut::<Registry>().kinds;
    if let Some((_, kind)) = kinds.iter().find(|(id, _)| *id == TypeId::of::<M>()) {
        return kind.clone();
    }
    let mut kind = format!("safi/ui/send/{}", short_name(type_name::<M>()));
    while kinds.iter().any(|(_, taken)| *taken == kind) {
        kind.push('\'');
    }
    kinds.push((TypeId::of::<M>(), kind.clone()));
    engine.on_edit(&kind, |world: &mut World, json: &str| {
        // The cause may quote what another machine has sent, and goes to the log.
        let one_line = |cause: serde_json::Error| cause.to_string().replace(char::is_control, " ");
        world.send_event(serde_json::from_str::<M>(json).map_err(one_line)?);
        Ok(())
    });
    kind
}
