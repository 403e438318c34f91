//! Culls and sorts batches on the GPU, for the camera and the cascades at once.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec4};
use rayon::prelude::*;
use wgpu::BufferUsages;

use crate::buffer::Buffer;
use crate::cascade::Cascade;
use crate::detail::{Detail, LEVELS};
use crate::instances::Resident;
use crate::kernels::{Kernel, Kernels};
use crate::layouts::bind;
use crate::occlusion::{Occlusion, occluder_size};
use crate::plan::{MAX_CPU_CULLED, SceneInView};
use crate::scene::GpuScene;
use crate::shadows::{MAX_CASCADES, Stills};
use crate::{Error, Gpu};

// As in the shader.
const GROUP: u32 = 256;
const BINS: u64 = 68;
const MOST_LISTS: usize = 2 * LEVELS + MAX_CASCADES;
const HIDDEN: usize = MOST_LISTS + 2;
const DRAWS: usize = HIDDEN + 1;
/// The first two are for occlusion culling.
const STEPS: [Kernel; 5] = [
    Kernel::PickOccluders,
    Kernel::FindSeen,
    Kernel::Classify,
    Kernel::Scan,
    Kernel::Scatter,
];

/// Mirrors `Views` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Views {
    planes: [[Vec4; 6]; 1 + MAX_CASCADES],
    depth: Vec4,
    right: Vec4,
    up: Vec4,
    slices: [Vec4; MAX_CASCADES],
    scene: [Vec4; 2],
    half: Vec2,
    near: f32,
    far: f32,
    size: Vec2,
    tiles: UVec2,
}

impl Views {
    fn of(scene: &SceneInView) -> Self {
        let (view, mut planes) = (scene.view, [scene.view.frustum.0; 1 + MAX_CASCADES]);
        for (planes, cascade) in planes[1..].iter_mut().zip(scene.cascades) {
            *planes = cascade.map(|one| one.frustum).unwrap_or_default().0;
        }
        let rows = glam::Mat4::from(view.view_from_world).transpose();
        let bounds = scene.instances.bounds;
        let unread = Vec4::new(f32::MAX, f32::MIN, 0.0, 0.0);
        let slice = |one: Cascade| one.depths.extend(one.margin()).extend(0.0);
        Self {
            planes,
            depth: view.depth_plane,
            right: rows.x_axis,
            up: rows.y_axis,
            slices: scene.cascades.map(|cascade| cascade.map_or(unread, slice)),
            scene: [bounds.min, bounds.max].map(|corner| corner.extend(0.0)),
            half: view.half,
            near: view.near,
            far: if view.orthographic { view.far } else { 0.0 },
            size: view.size.as_vec2(),
            tiles: Occlusion::tiles(view.size) * u32::from(scene.occludes),
        }
    }
}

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
    occluder_size: f32,
    levels: u32,
    level_sizes: [f32; LEVELS - 1],
}

impl Job {
    fn first_cascade(&self) -> usize {
        2 * self.levels as usize
    }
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
    /// Where the batch starts in [`GpuCull::keys`].
    pub(crate) fn first_key(&self) -> u32 {
        self.job.first_group * GROUP
    }

    /// The plain instances in view for a `winding` of 0, the mirrored ones for 1.
    pub(crate) fn camera(&self, winding: usize, level: usize) -> Indirect {
        let list = winding * self.job.levels as usize + level;
        self.list(list, winding * LEVELS + level)
    }

    pub(crate) fn cascade(&self, number: usize) -> Indirect {
        self.list(self.job.first_cascade() + number, 2 * LEVELS + number)
    }

    /// The instances of a winding that may hide others, if the batch can have any.
    pub(crate) fn occluders(&self, winding: usize) -> Option<Indirect> {
        let list = winding * self.job.levels as usize;
        (self.job.occluder_size > 0.0).then(|| self.list(list, MOST_LISTS + winding))
    }

    fn list(&self, list: usize, draw: usize) -> Indirect {
        Indirect {
            visible: 4 * u64::from(self.job.first_visible + list as u32 * self.job.len),
            arguments: ((self.first_draw + draw) * size_of::<DrawArguments>()) as u64,
        }
    }
}

pub(crate) struct GpuCull {
    pub(crate) visible: Buffer,
    pub(crate) draw_buffer: Buffer,
    pub(crate) occlusion: Occlusion,
    views: Buffer,
    job_buffer: Buffer,
    group_buffer: Buffer,
    pub(crate) keys: Buffer,
    counts: Buffer,
    jobs: Vec<Job>,
    job_of_group: Vec<u32>,
    draws: Vec<DrawArguments>,
    /// `None` in a frame with nothing to cull.
    group: Option<wgpu::BindGroup>,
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
        Self {
            visible: storage(BufferUsages::VERTEX),
            draw_buffer: storage(BufferUsages::INDIRECT | BufferUsages::COPY_SRC),
            occlusion: Occlusion::new(gpu),
            views: Buffer::new(gpu, "views", BufferUsages::UNIFORM),
            job_buffer: storage(BufferUsages::empty()),
            group_buffer: storage(BufferUsages::empty()),
            keys: storage(BufferUsages::empty()),
            counts: storage(BufferUsages::empty()),
            jobs: Vec::new(),
            job_of_group: Vec::new(),
            draws: Vec::new(),
            group: None,
        }
    }

    pub(crate) fn clear(&mut self) {
        self.jobs.clear();
        self.job_of_group.clear();
        self.draws.clear();
    }

    fn visible_len(&self) -> u32 {
        self.jobs.last().map_or(0, |job| {
            job.first_visible + (job.first_cascade() + MAX_CASCADES) as u32 * job.len
        })
    }

    /// How much of the draw buffer this frame uses.
    pub(crate) fn draw_bytes(&self) -> u64 {
        size_of_val(&*self.draws) as u64
    }

    /// The triangles in view that were drawn and that were hidden, from a copy of those bytes.
    pub(crate) fn seen_and_hidden(bytes: &[u8]) -> [u64; 2] {
        let batches = bytes.chunks_exact(size_of::<[DrawArguments; DRAWS]>());
        let draws: Vec<[DrawArguments; DRAWS]> =
            batches.map(bytemuck::pod_read_unaligned).collect();
        let count = |lists: std::ops::Range<usize>| {
            // At full detail, which is the first draw's, so that the two compare.
            let of_batch = |draws: &[DrawArguments; DRAWS]| {
                let instances = draws[lists.clone()].iter().map(|draw| u64::from(draw[1]));
                instances.sum::<u64>() * u64::from(draws[0][0] / 3)
            };
            draws.iter().map(of_batch).sum()
        };
        [count(0..2 * LEVELS), count(HIDDEN..DRAWS)]
    }

    /// Has a batch culled for the camera and for the cascades that have one of `casters`.
    pub(crate) fn add(
        &mut self,
        resident: &Resident,
        scene: &SceneInView,
        level_sizes: [f32; LEVELS - 1],
        casters: [Option<Detail>; MAX_CASCADES],
        stills: [Stills; MAX_CASCADES],
    ) -> Lists {
        let (view, len) = (scene.view, resident.spheres.len() as u32);
        let (near, far) = resident.extent.aabb.span(view.depth_plane);
        let near = near.max(view.near);
        let job = Job {
            first_instance: resident.first,
            len,
            first_group: self.job_of_group.len() as u32,
            group_count: len.div_ceil(GROUP),
            first_visible: self.visible_len(),
            cascades: (casters.map(|one| one.is_some()).into_iter())
                .chain(stills.map(|one| one == Stills::Renewed))
                .rfold(0, |bits, bit| bits << 1 | u32::from(bit)),
            levels: if level_sizes[0] > 0.0 {
                LEVELS as u32
            } else {
                1
            },
            level_sizes,
            near,
            // A small batch keeps the order that it has on the CPU, so that ties in depth end alike.
            inverse_depth_range: match resident.spheres.len() > MAX_CPU_CULLED {
                true => (far - near).max(1e-6).recip(),
                false => 0.0,
            },
            occluder_size: (occluder_size(resident, view).filter(|_| scene.occludes))
                .unwrap_or(0.0),
        };
        let lists = Lists {
            job,
            first_draw: self.draws.len(),
        };
        self.job_of_group
            .extend((0..job.group_count).map(|_| self.jobs.len() as u32));
        self.jobs.push(job);
        let detail = |draw: usize| match draw.checked_sub(2 * LEVELS) {
            None => Detail::Level(draw % LEVELS),
            Some(nth) => casters.get(nth).copied().flatten().unwrap_or(Detail::FULL),
        };
        (self.draws)
            .extend((0..DRAWS).map(|draw| [resident.mesh.indices(detail(draw)).1, 0, 0, 0, 0]));
        lists
    }

    /// Uploads the jobs that have been added.
    pub(crate) fn prepare(&mut self, shared: &GpuScene, scene: &SceneInView) -> Result<(), Error> {
        let (gpu, kernels) = (&shared.gpu, &shared.pipelines.kernels);
        self.group = None;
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
        let steps = &STEPS[if scene.occludes { 0 } else { 2 }..];
        if !steps.iter().all(|&step| kernels.is_ready(step)) {
            steps.par_iter().for_each(|&step| _ = kernels.get(step));
        }
        if scene.occludes {
            self.occlusion.prepare(gpu, scene.view.size)?;
        }
        self.views.write(gpu, 0, &[Views::of(scene)]);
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
            &self.occlusion.buffer,
        ];
        self.group = Some(bind(
            gpu,
            &shared.layouts.cull,
            buffers.map(Buffer::binding),
        ));
        Ok(())
    }

    pub(crate) fn pick_occluders(&self, kernels: &Kernels, encoder: &mut wgpu::CommandEncoder) {
        self.dispatch(kernels, encoder, &STEPS[..1]);
    }

    /// Makes every list. With `occludes`, the depth pyramid must be ready.
    pub(crate) fn make_lists(
        &self,
        kernels: &Kernels,
        encoder: &mut wgpu::CommandEncoder,
        occludes: bool,
    ) {
        self.dispatch(kernels, encoder, &STEPS[if occludes { 1 } else { 2 }..]);
    }

    fn dispatch(&self, kernels: &Kernels, encoder: &mut wgpu::CommandEncoder, steps: &[Kernel]) {
        let Some(group) = &self.group else {
            return;
        };
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, group, &[]);
        for &step in steps {
            pass.set_pipeline(kernels.get(step));
            match step {
                Kernel::Scan => {
                    pass.dispatch_workgroups(self.jobs.len() as u32, MOST_LISTS as u32, 1)
                }
                _ => pass.dispatch_workgroups(self.job_of_group.len() as u32, 1, 1),
            }
        }
    }
}
