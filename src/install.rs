//! The plugins that every app has before its own.

use safi_assets::{DrawList, VisualPlugin};
use safi_audio::{AudioPlugin, DefaultListener};
use safi_core::ecs::BoxError;
use safi_core::{AssetRoot, Engine, LoopContext, LoopHook};

use crate::Result;

pub(crate) fn install(engine: &mut Engine) -> Result<()> {
    if engine.world().singleton::<AssetRoot>().is_none() {
        let folder = crate::asset_folder::find();
        engine.world_mut().set_singleton(AssetRoot(folder));
    }
    engine.add_plugin(VisualPlugin)?;
    engine.add_plugin(AudioPlugin)?;
    engine.add_plugin(safi_scene::ScenePlugin)?;
    #[cfg(feature = "navigation")]
    engine.add_plugin(safi_nav::NavigationPlugin)?;
    #[cfg(feature = "animation")]
    engine.add_plugin(safi_animation::AnimationPlugin)?;
    #[cfg(feature = "physics")]
    engine.add_plugin(safi_physics::PhysicsPlugin)?;
    #[cfg(feature = "online")]
    engine.add_plugin(safi_net::NetPlugin)?;
    #[cfg(feature = "ui")]
    engine.add_plugin(safi_ui::UiPlugin)?;
    engine.add_plugin(safi_save::SavePlugin)?;
    engine.add_loop_hook(HearFromTheCamera);
    Ok(())
}

/// With no `Listener`, sounds are heard from where the picture was seen.
struct HearFromTheCamera;

impl LoopHook for HearFromTheCamera {
    fn after_tick(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
        let world = context.engine.world_mut();
        if let Some(list) = world.singleton::<DrawList>() {
            world.set_singleton(DefaultListener(list.camera.world_from_view));
        }
        Ok(())
    }
}
