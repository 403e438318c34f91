//! Adds this crate to an engine.

use safi_core::ecs::{BoxError, World};
use safi_core::{ESSENTIAL, Engine, IntoSystems, Phase, Plugin, Result, Shape};

use crate::extract::DrawnFrame;
use crate::loaders::{FontLoader, GltfLoader, ImageLoader, Ktx2Loader, ShaderLoader};
use crate::models::{self, ModelRoot, Resolved};
use crate::posing::{self, AttachScratch};
use crate::{
    AnimationPlayer, AntiAliasing, AreaLight, Assets, Attach, AutoExposure, Billboard, Bloom,
    Camera, CameraLayers, Color, ColorGrade, CustomMesh, Decal, DirectionalLight, DrawList, Fog,
    Graphics, Hidden, Material, Model, ModelData, ModelPose, Particles, PlayerView, PointLight,
    RenderLayer, RenderTexture, ScreenArea, ScreenEffect, Shadows, Sky, SpotLight, Viewport,
    WorldBar, WorldText, emission, extract,
};

/// Makes the engine load assets, play animations, and keep a [`DrawList`] singleton equal to the
/// world.
///
/// | system | phase | work |
/// |---|---|---|
/// | `assets` (a set) | first in `PreFrame`, `FixedUpdate` and `PreStore` | gives entities their models |
/// | `despawn_particles` | last in `FixedUpdate` | despawns the [`Particles`] that are done, if they ask for that |
/// | `switch_particles`, `follow_particles` | last in `FixedUpdate`, first in `Game` | note when each emitter is on, and where it is |
/// | `animate` | last in `Game` | moves each [`AnimationPlayer`] on |
/// | `attach` | `PreStore` | moves each [`Attach`] to its node |
/// | `extract` | last in `PostFrame` | updates the list |
#[derive(Clone, Copy, Debug, Default)]
pub struct VisualPlugin;

impl Plugin for VisualPlugin {
    fn build(self, engine: &mut Engine) -> Result<(), BoxError> {
        engine.add_asset_loader(GltfLoader)?;
        engine.add_asset_loader(ImageLoader)?;
        engine.add_asset_loader(ShaderLoader)?;
        engine.add_asset_loader(Ktx2Loader)?;
        engine.add_asset_loader(FontLoader)?;
        engine.add_asset_loader(crate::components::MaterialLoader)?;
        engine.on_asset_loaded::<ModelData>(models::on_loaded);
        engine.on_asset_sweep(models::sweep);
        register(engine.world_mut());
        crate::gizmos::add(engine);

        for (phase, name) in [
            (Phase::PreFrame, "load_models"),
            (Phase::FixedUpdate, "load_models_for_step"),
            (Phase::PreStore, "load_models_for_picture"),
        ] {
            engine.add_system(
                phase,
                models::resolve
                    .named(name)
                    .in_set("assets")
                    .in_set(ESSENTIAL)
                    .first(),
            )?;
        }
        engine.add_system(
            Phase::PreFrame,
            extract::begin_frame
                .named("clear_picture")
                .in_set(ESSENTIAL)
                .first(),
        )?;
        engine.add_system(
            Phase::FixedUpdate,
            emission::despawn_spent.named("despawn_particles").last(),
        )?;
        engine.add_system(
            Phase::FixedUpdate,
            emission::follow_step.named("switch_particles").last(),
        )?;
        engine.add_system(
            Phase::Game,
            emission::follow.named("follow_particles").first(),
        )?;
        engine.add_system(Phase::Game, posing::animate.named("animate").last())?;
        engine.add_system(Phase::PreStore, posing::attach.named("attach"))?;
        engine.add_system(Phase::PreStore, posing::check_overrides)?;
        engine.add_system(
            Phase::PostFrame,
            extract::extract
                .named("extract")
                .in_set(ESSENTIAL)
                .last()
                .for_picture(),
        )?;
        Ok(())
    }
}

/// Adds the [`VisualPlugin`].
pub fn install(engine: &mut Engine) -> Result<()> {
    engine.add_plugin(VisualPlugin)
}

fn register(world: &mut World) {
    macro_rules! each {
        ($method:ident: $($type:ty),*) => { $(world.$method::<$type>();)* };
    }
    each!(register: Shape, Color, Material, Hidden, CustomMesh, Model, ModelPose, Attach);
    each!(register: AnimationPlayer, Camera, DirectionalLight, PointLight, SpotLight, Sky);
    each!(register: AreaLight, Shadows, Graphics);
    each!(register: AntiAliasing, AutoExposure, Bloom, ColorGrade, Fog);
    each!(register: CameraLayers, PlayerView, RenderLayer, RenderTexture, ScreenArea, ScreenEffect);
    each!(register: Billboard, Decal, Particles, WorldBar, WorldText);
    each!(register: crate::MaterialFile, crate::ModelMaterials);
    each!(init_singleton: DrawList, Viewport, ModelRoot, Resolved, AttachScratch, DrawnFrame);
    world.init_singleton::<crate::PosePreviews>();
    Assets::unite(world);
}
