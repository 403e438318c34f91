//! Sounds: one-shots, loops, buses and positions in the world.
//!
//! What is playing, and how far it has got, is simulation data that no device and no sound file
//! can change. The `playback` feature adds the part that reads that data and makes it heard, so a
//! game has the same checksums with speakers, without them, and built without the feature.
//!
//! ```
//! use safi_audio::{Audio, Sound};
//! use safi_core::{Input, Key};
//!
//! fn honk(input: Input, mut audio: Audio) {
//!     if input.pressed(Key::H) {
//!         audio.play(Sound::new("horn.wav").with_volume(0.8));
//!     }
//! }
//! ```

mod clip;
mod clips;
mod files;
mod mixer;
#[cfg(feature = "playback")]
mod playback;
mod shots;
mod sound;
mod timing;

pub use clip::{Clip, SoundError};
pub use clips::Clips;
pub use mixer::{Bus, Mixer};
#[cfg(feature = "playback")]
pub use playback::{Capture, open_speakers};
pub use shots::Audio;
pub use sound::{DefaultListener, Fade, Listener, Sound, Spatial};

use safi_core::ecs::BoxError;
use safi_core::{Engine, IntoSystems, Phase, Plugin, Result};

/// Adds the sound components, their systems and their files. A run is heard if it has a window, or
/// once an output is opened.
#[derive(Clone, Copy, Debug, Default)]
pub struct AudioPlugin;

impl Plugin for AudioPlugin {
    fn build(self, engine: &mut Engine) -> Result<(), BoxError> {
        let world = engine.world_mut();
        world.register::<Sound>();
        world.register::<Listener>();
        world.init_singleton::<Mixer>();
        world.init_singleton::<Clips>();
        world.init_singleton::<DefaultListener>();
        world.init_singleton::<shots::Shots>();
        world.init_singleton::<timing::Passing>();

        engine.add_asset_loader(files::ClipLoader)?;
        engine.add_asset_loader(files::SoundFile)?;
        engine.on_asset_sweep(files::sweep);
        engine.add_system(Phase::Game, timing::note_game_time.named("sound_time"))?;
        engine.add_system(Phase::PostFrame, play_sounds.last())?;
        #[cfg(feature = "playback")]
        engine.add_loop_hook(playback::SpeakerHook);
        Ok(())
    }
}

/// Adds the [`AudioPlugin`].
pub fn install(engine: &mut Engine) -> Result<()> {
    engine.add_plugin(AudioPlugin)
}

/// One system in every build, so that the schedule does not depend on the feature.
fn play_sounds(world: &mut safi_core::ecs::World) {
    let pace = timing::Pace::take(world);
    files::look_for_files(world);
    #[cfg(feature = "playback")]
    playback::present(world, pace);
    timing::advance(world, pace);
}
