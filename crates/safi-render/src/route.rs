//! Which passes and pictures one view needs in this frame.

use glam::UVec2;
use safi_draw::{AntiAliasing, View};

use crate::features::Features;
use crate::instances::Instances;
use crate::pass_runner::RecordedPass;
use crate::targets::{COLOR_FORMAT, SAMPLES};
use crate::view::{Access, ViewJob};
use crate::{PassStage, effects};

/// What the scene is drawn into. Every mesh needs another pipeline for each.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Format {
    pub(crate) samples: u32,
    /// The scene is drawn as light, and tone-mapped by a pass of its own.
    pub(crate) hdr: bool,
}

impl Format {
    pub(crate) fn of(view: &View, instances: &Instances) -> Self {
        let mut residents = instances.residents.iter().flatten();
        Self {
            samples: match view.effects.anti_aliasing {
                AntiAliasing::Msaa => SAMPLES,
                _ => 1,
            },
            // Also while glass is out of view, so that the picture does not change as it comes.
            hdr: residents.any(|one| one.features.contains(Features::TRANSMISSION))
                || effects::needs_light(&view.effects)
                || view.shader.as_ref().is_some_and(|own| own.hdr),
        }
    }
}

/// The way that the picture takes in this frame. Effects and the plugins' passes decide most of it.
#[derive(Clone, Copy)]
pub(crate) struct Route {
    /// As in [`Format`], or because a plugin's pass needs it.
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
    pub(crate) fn new(job: ViewJob, size: UVec2, format: Format, passes: &[RecordedPass]) -> Self {
        let (effects, has_shader) = (&job.view.effects, job.view.shader.is_some());
        let hdr = format.hdr || passes.iter().any(|pass| pass.stage == PassStage::Hdr);
        let smooths = effects.anti_aliasing == AntiAliasing::Fxaa;
        let is_changed = hdr || smooths || has_shader;
        let fits = job.target.format == COLOR_FORMAT && size == job.target.size();
        let is_allowed = match job.access {
            Access::Output => false,
            // Late overlays and FXAA copy the picture.
            Access::Draw => !is_changed,
            Access::DrawAndCopy => true,
        };
        Self {
            hdr,
            reads_depth: has_shader || passes.iter().any(|pass| pass.reads_depth),
            occludes: false,
            grid: job.list.grid && job.view.overlays,
            late_overlays: is_changed || passes.iter().any(|pass| pass.stage != PassStage::Overlay),
            // A plugin's pass may leave any alpha, which only the copy to the target sets back to 1.
            direct: fits && is_allowed && passes.is_empty(),
            smooths,
            background_alpha: if effects::has_bloom(effects) {
                -1e-3
            } else {
                0.0
            },
        }
    }
}
