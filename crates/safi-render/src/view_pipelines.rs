//! The pipelines that one view needs now, and those that it may need later.

use safi_draw::Background;

use crate::features::Features;
use crate::kernels::Kernel;
use crate::pipelines::{Key, Need};
use crate::route::{Format, Route};
use crate::scene::GpuScene;
use crate::targets::{COLOR_FORMAT, HDR_FORMAT};
use crate::view::{ViewJob, ViewState};
use crate::{ambient_occlusion, effects, particles};

/// Those that no material has a say in.
fn fixed_keys(hdr: bool) -> impl Iterator<Item = Key> {
    let always = [
        Key::Background { hdr },
        Key::Grid { hdr },
        Key::Lines { hdr },
        Key::LinesOnTop,
        Key::Outline,
        Key::Screen,
        Key::Copy(COLOR_FORMAT),
        Key::Copy(wgpu::TextureFormat::Rgba8Unorm),
        Key::Resize,
        Key::CopyOpaque(COLOR_FORMAT),
        Key::CopyToSamples,
        Key::ResolveDepth,
        Key::SmoothEdges,
    ];
    let for_light = [
        Key::Copy(HDR_FORMAT),
        Key::ResolveLight,
        Key::ToneMap,
        Key::BloomStart,
        Key::BloomDown,
        Key::BloomUp,
    ];
    always
        .into_iter()
        .chain(for_light.into_iter().filter(move |_| hdr))
}

impl ViewState {
    pub(crate) fn overlay_pipelines(&self) -> impl Iterator<Item = Key> {
        let keys = [
            (!self.plan.outlined.is_empty()).then_some(Key::Outline),
            (!self.overlay.lines[1].is_empty()).then_some(Key::LinesOnTop),
            (!self.overlay.screen.is_empty()).then_some(Key::Screen),
        ];
        keys.into_iter().flatten()
    }

    /// Asks for those that this frame draws with.
    pub(crate) fn want_pipelines(&mut self, scene: &mut GpuScene, job: ViewJob, route: Route) {
        let (pipelines, residents) = (&mut scene.pipelines, &scene.instances.residents);
        let mut left_out = Vec::new();
        for draw in self.plan.draws() {
            if let Some(resident) = &residents[draw.resident]
                && !pipelines.want_mesh(resident, draw.features)
                && draw.features.is_main_pass()
            {
                left_out.push(draw.resident);
            }
        }
        // Their depth would leave a hole in the picture.
        self.plan
            .occluders
            .retain(|draw| !left_out.contains(&draw.resident));
        let has_openness = job.lighting.ambient_occlusion;
        for draw in self.plan.opaque.iter().filter(|_| has_openness) {
            if let Some(resident) = &residents[draw.resident]
                && let Some(features) = ambient_occlusion::depth_variant(resident, draw.features)
            {
                pipelines.want_mesh(resident, features);
            }
        }
        let (hdr, has_bloom) = (route.hdr, effects::has_bloom(&job.view.effects));
        for &(_, nth) in &self.particles.seen {
            pipelines.want(
                particles::key(&job.list.particles[nth], hdr),
                None,
                Need::Soon,
            );
        }
        if let Some((key, program)) = &self.shader {
            pipelines.want(*key, Some(program), Need::Soon);
        }
        let keys = [
            hdr.then_some(Key::Copy(HDR_FORMAT)),
            has_bloom.then_some(Key::BloomStart),
            has_bloom.then_some(Key::BloomDown),
            has_bloom.then_some(Key::BloomUp),
            route.smooths.then_some(Key::SmoothEdges),
            (job.list.environment.background == Background::Sky).then_some(Key::Background { hdr }),
            route.grid.then_some(Key::Grid { hdr }),
            (!self.overlay.lines[0].is_empty()).then_some(Key::Lines { hdr }),
            hdr.then_some(Key::ResolveLight),
            hdr.then_some(Key::ToneMap),
            (route.reads_depth || self.particles.are_soft).then_some(Key::ResolveDepth),
            route.late_overlays.then_some(Key::CopyToSamples),
            (!route.direct).then(|| job.target.conversion()),
        ];
        for key in keys.into_iter().flatten().chain(self.overlay_pipelines()) {
            pipelines.want(key, None, Need::Now);
        }
    }

    /// Has the background threads compile what later frames may ask for.
    pub(crate) fn look_ahead(&mut self, scene: &mut GpuScene, format: Format) {
        let pipelines = &mut scene.pipelines;
        for &(index, features) in &self.plan.newcomers {
            if let Some(resident) = &scene.instances.residents[index] {
                let (key, program) = resident.pipeline(features);
                pipelines.want(key, program, Need::Perhaps);
            }
        }
        // With these to stand in, the first mesh that fades need not be waited for.
        for features in self.plan.draws().map(|draw| draw.features) {
            if features.is_main_pass() && features.contains(Features::LIT) {
                pipelines.want(Key::Mesh(features.plain_blended(), 0), None, Need::Perhaps);
            }
        }
        if pipelines.may_defer && self.looked_ahead.replace(format) != Some(format) {
            for key in fixed_keys(format.hdr).chain(particles::all_keys(format.hdr)) {
                pipelines.want(key, None, Need::Perhaps);
            }
            for kernel in Kernel::COMMON {
                pipelines.want_kernel(kernel, Need::Perhaps);
            }
        }
    }

    /// Asks for all that the last frame would have needed in another format, and says whether it is
    /// ready.
    pub(crate) fn can_change_to(&self, scene: &mut GpuScene, format: Format) -> bool {
        let (pipelines, residents) = (&mut scene.pipelines, &scene.instances.residents);
        pipelines.one_sample = format.samples == 1;
        let mut is_ready = true;
        for draw in self.plan.draws() {
            // A new batch may have taken the place of the one that was drawn.
            if let Some(resident) = residents[draw.resident]
                .as_ref()
                .filter(|own| own.frames > 1)
            {
                let mut features = draw.features;
                features.set(Features::HDR, format.hdr && features.is_main_pass());
                if format.hdr || !features.contains(Features::TRANSMISSION) {
                    let (key, program) = resident.pipeline(features);
                    is_ready &= pipelines.want(key, program, Need::Soon);
                }
            }
        }
        for &(index, features) in self.plan.waiting_glass.iter().filter(|_| format.hdr) {
            if let Some(resident) = &residents[index] {
                let (key, program) = resident.pipeline(features | Features::HDR);
                is_ready &= pipelines.want(key, program, Need::Soon);
            }
        }
        let is_in_use = |_: &Key| !self.particles.seen.is_empty();
        let keys = fixed_keys(format.hdr).chain(particles::all_keys(format.hdr).filter(is_in_use));
        keys.fold(is_ready, |all, key| {
            all & pipelines.want(key, None, Need::Soon)
        })
    }
}
