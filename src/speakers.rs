//! The game's sound in the loop.

use safi_assets::DrawList;
use safi_audio::DefaultListener;
use safi_core::ecs::World;

/// Only a run with a window is heard.
pub(crate) fn open(_world: &mut World) {
    #[cfg(feature = "audio")]
    safi_audio::open_speakers(_world);
}

/// With no `Listener`, sounds are heard from where the picture was seen.
pub(crate) fn follow_camera(world: &mut World) {
    if let Some(pose) = world
        .singleton::<DrawList>()
        .map(|list| list.camera.world_from_view)
    {
        world.set_singleton(DefaultListener(pose));
    }
}
