//! Save games, the player's settings, and bug reports.
//!
//! A system saves and loads through [`Saves`], and a menu through its `Hud`.

use safi_audio::Mixer;
use safi_core::ecs::Component;
pub use safi_core::save::*;
use safi_core::{Bindings, Engine, WindowOptions};
pub use safi_save::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// What [`App::keep_settings`](crate::App::keep_settings) does, for code that holds the engine.
pub fn keep_built_in_settings(engine: &mut Engine) {
    keep(engine, Bindings::default(), |from, to| to.clone_from(from));
    keep(engine, Mixer::default(), |from, to| to.clone_from(from));
    keep(engine, safi_assets::Graphics::default(), |from, to| {
        *to = *from
    });
    keep(engine, WindowOptions::default(), |from, to| {
        to.fullscreen = from.fullscreen;
    });
}

pub(crate) fn keep<T>(engine: &mut Engine, default: T, carry: fn(&T, &mut T))
where
    T: Component + Clone + PartialEq + Serialize + DeserializeOwned,
{
    PlayerSettings::keep(engine, default, carry);
    // Or a level that stores one would pass for the player's choice.
    safi_scene::Levels::carry_over::<T>(engine.world_mut());
}
