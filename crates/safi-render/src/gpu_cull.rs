//! Culls and sorts large batches on the GPU, for all views in three dispatches.

use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use rayon::prelude::*;
use wgpu::BufferUsages;

use crate::buffer::Buffer;
use crate::camera::Camera;
use crate::instances::Resident;
use crate::layouts::{STORAGE, UNIFORM, WRITABLE, bind, layout};
use crate::pipelines::{compute_pipeline, pipeline_layout, shader_module};
use crate::plan::SceneInView;
use crate::shadows::MAX_CASCADES;
use crate::{Error, Gpu};

// As in the shader.
const GROUP: u32 = 256;
const BINS: u64 = 68;
const LISTS: u32 = 6;

/// Mirrors `Batch` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Job {
    first_instance: u32,
    len: u32,
    first_group: u32,
    group_count: u32,
    first_visible: u32,
    cascades: u32,
    near: f32,
    inverse_depth_range: f32,
}

/// The arguments of an indexed indirect draw. The shader fills in the instance count.
type DrawArguments = [u32; 5];

/// The byte offsets of one list, in [`GpuCull::visible`] and in [`GpuCull::draw_buffer`].
pub(crate) struct Indirect {
    pub(crate) visible: u64,
    pub(crate) arguments: u64,
}

/// The lists of one batch.
pub(crate) struct Lists {
    job: Job,
    first_draw: usize,
}

impl Lists {
    /// The plain instances in view for a `winding` of 0, the mirrored ones for 1.
    pub(crate) fn camera(&self, winding: usize) -> Indirect {
        self.list(winding)
    }

    pub(crate) fn cascade(&self, number: usize) -> Indirect {
        self.list(2 + number)
    }

    fn list(&self, list: usize) -> Indirect {
        Indirect {
            visible: 4 * u64::from(self.job.first_visible + list as u32 * self.job.len),
            arguments: ((self.first_draw + list) * size_of::<DrawArguments>()) as u64,
        }
    }
}

pub(crate) struct GpuCull {
    pub(crate) visible: Buffer,
    pub(crate) draw_buffer: Buffer,
    views: Buffer,
    job_buffer: Buffer,
    group_buffer: Buffer,
    keys: Buffer,
    counts: Buffer,
    jobs: Vec<Job>,
    job_of_group: Vec<u32>,
    draws: Vec<DrawArguments>,
    layout: wgpu::BindGroupLayout,
    /// Empty until a batch is large enough to need them.
    pipelines: Vec<wgpu::ComputePipeline>,
}

impl GpuCull {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let storage = |usage| {
            Buffer::new(
                gpu,
                "the size of the culling tables in bytes",
                BufferUsages::STORAGE | usage,
            )
        };
        let bindings = [
            UNIFORM, STORAGE, STORAGE, STORAGE, WRITABLE, WRITABLE, WRITABLE, WRITABLE,
        ];
        Self {
            visible: storage(BufferUsages::VERTEX),
            draw_buffer: storage(BufferUsages::INDIRECT),
            views: Buffer::new(gpu, "views", BufferUsages::UNIFORM),
            job_buffer: storage(BufferUsages::empty()),
            group_buffer: storage(BufferUsages::empty()),
            keys: storage(BufferUsages::empty()),
            counts: storage(BufferUsages::empty()),
            jobs: Vec::new(),
            job_of_group: Vec::new(),
            draws: Vec::new(),
            layout: layout(gpu, wgpu::ShaderStages::COMPUTE, &bindings),
            pipelines: Vec::new(),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.jobs.clear();
        self.job_of_group.clear();
        self.draws.clear();
    }

    fn visible_len(&self) -> u32 {
        self.jobs
            .last()
            .map_or(0, |job| job.first_visible + LISTS * job.len)
    }

    /// Has a batch culled for the camera and for the `cascades` that are true.
    pub(crate) fn add(
        &mut self,
        resident: &Resident,
        view: &Camera,
        cascades: [bool; MAX_CASCADES],
    ) -> Lists {
        let len = resident.spheres.len() as u32;
        let (near, far) = resident.extent.aabb.span(view.depth_plane);
        let near = near.max(view.near);
        let job = Job {
            first_instance: resident.first,
            len,
            first_group: self.job_of_group.len() as u32,
            group_count: len.div_ceil(GROUP),
            first_visible: self.visible_len(),
            cascades: cascades
                .iter()
                .rev()
                .fold(0, |bits, &drawn| bits << 1 | u32::from(drawn)),
            near,
            inverse_depth_range: (far - near).max(1e-6).recip(),
        };
        let lists = Lists {
            job,
            first_draw: self.draws.len(),
        };
        self.job_of_group
            .extend((0..job.group_count).map(|_| self.jobs.len() as u32));
        self.jobs.push(job);
        self.draws
            .extend([[resident.mesh.index_count, 0, 0, 0, 0]; LISTS as usize]);
        lists
    }

    pub(crate) fn encode(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        scene: &SceneInView,
    ) -> Result<(), Error> {
        let groups = self.job_of_group.len() as u64;
        self.visible.fit(gpu, u64::from(self.visible_len()) * 4)?;
        self.keys.fit(gpu, groups * u64::from(GROUP) * 4)?;
        self.counts.fit(gpu, groups * BINS * 4)?;
        if groups == 0 {
            return Ok(());
        }
        let limit = gpu.device.limits().max_compute_workgroups_per_dimension;
        Error::check_limit(
            "the number of groups of 256 instances",
            groups,
            limit.into(),
        )?;
        if self.pipelines.is_empty() {
            let module = shader_module(gpu, "cull", include_str!("shaders/cull.wgsl"));
            let layout = pipeline_layout(gpu, &[Some(&self.layout)]);
            let compile = |entry_point| compute_pipeline(gpu, &module, entry_point, Some(&layout));
            self.pipelines = ["classify", "scan", "scatter"]
                .into_par_iter()
                .map(compile)
                .collect();
        }

        let mut views = [Vec4::ZERO; 31];
        views[..6].copy_from_slice(&scene.view.frustum.0);
        for (planes, cascade) in views[6..].chunks_mut(6).zip(scene.cascades) {
            planes.copy_from_slice(&cascade.map(|cascade| cascade.frustum).unwrap_or_default().0);
        }
        views[30] = scene.view.depth_plane;
        self.views.write(gpu, 0, &views);
        self.job_buffer.set(gpu, &self.jobs)?;
        self.group_buffer.set(gpu, &self.job_of_group)?;
        self.draw_buffer.set(gpu, &self.draws)?;

        let buffers = [
            &self.views,
            &scene.instances.spheres,
            &self.job_buffer,
            &self.group_buffer,
            &self.keys,
            &self.counts,
            &self.visible,
            &self.draw_buffer,
        ];
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(
            0,
            &bind(gpu, &self.layout, buffers.map(Buffer::binding)),
            &[],
        );
        let sizes = [
            (groups as u32, 1),
            (self.jobs.len() as u32, LISTS),
            (groups as u32, 1),
        ];
        for (pipeline, (x, y)) in self.pipelines.iter().zip(sizes) {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(x, y, 1);
        }
        Ok(())
    }
}
