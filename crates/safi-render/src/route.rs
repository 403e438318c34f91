//! Which passes and pictures one view needs in this frame.

use glam::UVec2;
use safi_draw::{AntiAliasing, View};

use crate::features::Features;
use crate::instances::Instances;
use crate::pass_runner::RecordedPass;
use crate::targets::{COLOR_FORMAT, SAMPLES};
use crate::view::ViewJob;
use crate::{PassStage, effects};

/// The way that the picture takes in this frame. Effects and the plugins' passes decide most of it.
#[derive(Clone, Copy)]
pub(crate) struct Route {
    /// The scene is drawn as light, and tone-mapped by a pass of its own.
    pub(crate) hdr: bool,
    pub(crate) reads_depth: bool,
    /// What is hidden is left out, and the scene is drawn over its occluders' depth.
    pub(crate) occludes: bool,
    pub(crate) grid: bool,
    /// Outlines, lines on top and the screen's items wait for the passes that change the scene.
    pub(crate) late_overlays: bool,
    /// The picture is made in the target, and needs no copying there.
    pub(crate) direct: bool,
    /// FXAA runs.
    pub(crate) smooths: bool,
    /// In the light's picture. Below 0, it tells a plain background from unlit surfaces.
    pub(crate) background_alpha: f32,
}

impl Route {
    pub(crate) fn new(
        job: ViewJob,
        size: UVec2,
        passes: &[RecordedPass],
        instances: &Instances,
    ) -> Self {
        let (effects, mut residents) = (&job.view.effects, instances.residents.iter().flatten());
        // Also while glass is out of view, so that the picture does not change as it comes.
        let hdr = residents.any(|one| one.features.contains(Features::TRANSMISSION))
            || effects::needs_light(effects)
            || passes.iter().any(|pass| pass.stage == PassStage::Hdr);
        let smooths = effects.anti_aliasing == AntiAliasing::Fxaa;
        let fits = job.target.format == COLOR_FORMAT && size == job.target.size();
        // Late overlays and FXAA copy the picture, which a caller's target may not allow.
        let may_copy = hdr || smooths || !passes.is_empty();
        Self {
            hdr,
            reads_depth: passes.iter().any(|pass| pass.reads_depth),
            occludes: false,
            grid: job.list.grid && job.view.overlays,
            late_overlays: hdr
                || smooths
                || passes.iter().any(|pass| pass.stage != PassStage::Overlay),
            direct: fits && (!may_copy || job.passes_on_target),
            smooths,
            background_alpha: if effects::has_bloom(effects) {
                -1e-3
            } else {
                0.0
            },
        }
    }
}

/// The samples in each of a view's pixels.
pub(crate) fn samples(view: &View) -> u32 {
    match view.effects.anti_aliasing {
        AntiAliasing::Msaa => SAMPLES,
        _ => 1,
    }
}
