//! Animation on the fixed clock: blend spaces, layers, state machines, events, root motion, inverse
//! kinematics and ragdolls.
//!
//! An [`AnimationGraph`] says what can play. An [`Animator`] plays one on its entity's model, and
//! leaves the pose in a [`Skeleton`].

mod animator;
mod blend_space;
mod graph;
mod ik;
mod layer;
mod loader;
mod mixer;
mod motion;
mod playback;
mod preview;
#[cfg(feature = "physics")]
mod ragdoll;
mod rig;
mod root_motion;
mod step;

pub use animator::{AnimationEvent, Animator, StateWeight};
pub use graph::{Amount, AnimationGraph, ClipEvent};
pub use ik::{Limb, LookAt, TwoBoneIk};
pub use layer::{AnimationLayer, AnimationState, Condition, Transition};
pub use motion::Motion;
#[cfg(feature = "physics")]
pub use ragdoll::{Ragdoll, RagdollPart};
pub use safi_visual::Skeleton;

use safi_core::ecs::BoxError;
use safi_core::{Engine, IntoSystems, Phase, Plugin};

/// Plays [`Animator`]s. It needs the visual plugin, and goes before physics.
///
/// | system, in this order at the end of `FixedUpdate` | work |
/// |---|---|
/// | `load_animation_graphs`, `animators` | move each [`Animator`] on, and write its [`Skeleton`] |
/// | `root_motion` | moves entities as their clips do |
/// | `inverse_kinematics` | applies each [`LookAt`] and [`TwoBoneIk`] |
/// | `ragdolls` | makes ragdolls, and poses them as their bodies lie |
/// | `attach_to_skeletons` | moves each `Attach` to its node |
#[derive(Clone, Copy, Debug, Default)]
pub struct AnimationPlugin;

impl Plugin for AnimationPlugin {
    fn build(self, engine: &mut Engine) -> Result<(), BoxError> {
        engine.add_asset_loader(loader::GraphLoader)?;
        engine.on_asset_sweep(step::sweep);
        safi_core::save::saveable::<AnimationEvent>();
        let world = engine.world_mut();
        world.register::<Animator>();
        world.register::<LookAt>();
        world.register::<TwoBoneIk>();
        world.init_singleton::<step::RigCache>();
        #[cfg(feature = "physics")]
        world.register::<Ragdoll>();
        #[cfg(feature = "physics")]
        world.register::<RagdollPart>();

        let fixed = Phase::FixedUpdate;
        engine.add_system(fixed, step::find_rigs.named("load_animation_graphs").last())?;
        engine.add_system(fixed, step::animate.named("animators").last())?;
        engine.add_system(fixed, root_motion::apply.named("root_motion").last())?;
        engine.add_system(fixed, ik::solve.named("inverse_kinematics").last())?;
        #[cfg(feature = "physics")]
        engine.add_system(fixed, ragdoll::update.named("ragdolls").last())?;
        let attach = safi_visual::attach_to_skeletons;
        engine.add_system(fixed, attach.named("attach_to_skeletons").last())?;
        let preview = preview::pose.named("preview_animators");
        engine.add_system(Phase::PreStore, preview.first())?;
        Ok(())
    }
}
