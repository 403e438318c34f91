//! Adds this crate to an engine.

use safi_core::ecs::World;
use safi_core::{Engine, IntoSystems, Phase, Result, Shape};

use crate::library::{self, Library, Resolved};
use crate::posing::{self, AttachScratch};
use crate::{
    AnimationPlayer, Assets, Attach, Camera, Color, CustomMesh, DirectionalLight, DrawList, Hidden,
    Material, Model, ModelPose, PointLight, Sky, SpotLight, Viewport, extract,
};

/// Makes the engine load assets, play animations, and keep a [`DrawList`] singleton equal to the
/// world.
///
/// | system | phase | work |
/// |---|---|---|
/// | `assets` (a set) | first in `PreFrame`, `FixedUpdate` and `PreStore` | gives entities their models |
/// | `animate` | last in `Game` | moves each [`AnimationPlayer`] on |
/// | `attach` | `PreStore` | moves each [`Attach`] to its node |
/// | `extract` | last in `PostFrame` | updates the list |
pub fn install(engine: &mut Engine) -> Result<()> {
    register(engine.world_mut());
    crate::gizmos::add(engine);
    engine.on_edit(library::EDIT_KIND, library::apply_edit);

    let find_root = |world: &mut World| drop(Assets::of(world));
    engine.add_system(Phase::Startup, find_root.named("find_asset_root").first())?;
    for (phase, name) in [
        (Phase::PreFrame, "load_models"),
        (Phase::FixedUpdate, "load_models_for_step"),
        (Phase::PreStore, "load_models_for_picture"),
    ] {
        engine.add_system(phase, library::resolve.named(name).in_set("assets").first())?;
    }
    for (phase, name, in_run) in [
        (Phase::RunStart, "keep_replaced_models", true),
        (Phase::RunStop, "free_replaced_models", false),
    ] {
        let note = move |assets: &Assets| assets.set_in_run(in_run);
        engine.add_system(phase, note.named(name))?;
    }
    engine.add_system(
        Phase::PreFrame,
        extract::begin_frame.named("clear_picture").first(),
    )?;
    engine.add_system(Phase::Game, posing::animate.named("animate").last())?;
    engine.add_system(Phase::PreStore, posing::attach.named("attach"))?;
    engine.add_system(Phase::PreStore, posing::check_overrides)?;
    engine.add_system(Phase::PostFrame, extract::extract.named("extract").last())?;
    engine.add_system(
        Phase::PostFrame,
        library::end_frame.named("free_unused_assets"),
    )?;
    Ok(())
}

fn register(world: &mut World) {
    macro_rules! each {
        ($method:ident: $($type:ty),*) => { $(world.$method::<$type>();)* };
    }
    each!(register: Shape, Color, Material, Hidden, CustomMesh, Model, ModelPose, Attach);
    each!(register: AnimationPlayer, Camera, DirectionalLight, PointLight, SpotLight, Sky);
    each!(init_singleton: Assets, DrawList, Viewport, Library, Resolved, AttachScratch);
}
