//! Compute pipelines, which all views share.

use std::sync::{Arc, OnceLock};

use crate::features::Features;
use crate::layouts::Layouts;
use crate::pipelines::{compute_pipeline, pipeline_layout, shader_module, with_samples};
use crate::targets::SAMPLES;
use crate::{Gpu, effects};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kernel {
    Classify,
    Scan,
    Scatter,
    PickOccluders,
    FindSeen,
    ReduceDepth,
    ReduceDepthSamples,
    Skin,
    Meter,
    FindHorizons,
    BlurOcclusion,
    UpdateParticles,
    UpdateProbes,
    StoreProbes,
}

impl Kernel {
    /// Those that a frame may need without notice.
    pub(crate) const COMMON: [Self; 12] = [
        Self::Classify,
        Self::Scan,
        Self::Scatter,
        Self::PickOccluders,
        Self::FindSeen,
        Self::ReduceDepth,
        Self::ReduceDepthSamples,
        Self::Skin,
        Self::Meter,
        Self::FindHorizons,
        Self::BlurOcclusion,
        Self::UpdateParticles,
    ];
    pub(crate) const PROBES: [Self; 2] = [Self::UpdateProbes, Self::StoreProbes];
    pub(crate) const COUNT: usize = Self::COMMON.len() + Self::PROBES.len();
}

/// Clones share the pipelines.
#[derive(Clone)]
pub(crate) struct Kernels {
    gpu: Gpu,
    layouts: Layouts,
    made: Arc<[OnceLock<wgpu::ComputePipeline>; Kernel::COUNT]>,
}

impl Kernels {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        Self {
            gpu: gpu.clone(),
            layouts: layouts.clone(),
            made: Arc::default(),
        }
    }

    pub(crate) fn is_ready(&self, kernel: Kernel) -> bool {
        self.made[kernel as usize].get().is_some()
    }

    /// Compiles it, unless that has been done.
    pub(crate) fn get(&self, kernel: Kernel) -> &wgpu::ComputePipeline {
        self.made[kernel as usize].get_or_init(|| self.build(kernel))
    }

    fn build(&self, kernel: Kernel) -> wgpu::ComputePipeline {
        const CULL: &str = concat!(
            include_str!("shaders/cull.wgsl"),
            include_str!("shaders/occlusion.wgsl")
        );
        const HORIZONS: &str = include_str!("shaders/ambient_occlusion.wgsl");
        let Self { gpu, layouts, .. } = self;
        let build = |wgsl: &str, entry_point, groups: &[_]| {
            let layout = (!groups.is_empty()).then(|| pipeline_layout(gpu, groups));
            let module = shader_module(gpu, entry_point, wgsl);
            compute_pipeline(gpu, &module, entry_point, layout.as_ref())
        };
        let cull = |entry_point| build(CULL, entry_point, &[Some(&layouts.cull)]);
        let reduce = |samples| {
            let wgsl = with_samples(include_str!("shaders/depth_pyramid.wgsl"), samples);
            build(&wgsl, "reduce", &[])
        };
        match kernel {
            Kernel::Classify => cull("classify"),
            Kernel::Scan => cull("scan"),
            Kernel::Scatter => cull("scatter"),
            Kernel::PickOccluders => cull("pick_occluders"),
            Kernel::FindSeen => cull("find_seen"),
            Kernel::ReduceDepth => reduce(1),
            Kernel::ReduceDepthSamples => reduce(SAMPLES),
            Kernel::Skin => build(include_str!("shaders/skin.wgsl"), "skin", &[]),
            Kernel::Meter => build(effects::WGSL, "meter", &[]),
            Kernel::FindHorizons => build(HORIZONS, "find_horizons", &[]),
            Kernel::BlurOcclusion => build(HORIZONS, "blur", &[]),
            Kernel::UpdateParticles => {
                let lamps = Features::LIGHTS | Features::LAMP_SHADOWS;
                let features =
                    Features::PARTICLE_PASS | Features::SHADOWS | Features::BOUNCE | lamps;
                let groups = [Some(&layouts.frame), Some(&layouts.particle_jobs)];
                build(&features.wgsl(), "update_particles", &groups)
            }
            Kernel::UpdateProbes => build(
                &(Features::BOUNCE | Features::PROBE_PASS).wgsl(),
                "update_probes",
                &[Some(&layouts.frame), Some(&layouts.probe_jobs)],
            ),
            Kernel::StoreProbes => build(
                include_str!("shaders/probe_store.wgsl"),
                "store_probes",
                &[],
            ),
        }
    }
}
