//! What every app has before its own systems.

use safi_core::{AssetRoot, Engine};

use crate::Result;

pub(crate) fn install(engine: &mut Engine) -> Result<()> {
    if engine.world().singleton::<AssetRoot>().is_none() {
        let folder = crate::asset_folder::find();
        engine.world_mut().set_singleton(AssetRoot(folder));
    }
    safi_assets::install(engine)?;
    safi_audio::install(engine)?;
    safi_scene::install(engine)?;
    #[cfg(feature = "physics")]
    safi_physics::install(engine)?;
    Ok(())
}
