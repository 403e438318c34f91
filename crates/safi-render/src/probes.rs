//! Keeps one view's light probes up to date, some in each frame, until their light has settled.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, UVec3};
use safi_draw::DrawList;
use wgpu::{BindingResource, BufferUsages, CommandEncoder, TextureUsages, TextureView};

use crate::buffer::Buffer;
use crate::camera::Camera;
use crate::frame::sky_intensity;
use crate::kernels::Kernel;
use crate::layouts::bind;
use crate::lights::{Lamp, Lights, Sun};
use crate::probe_grid::{self, GRIDS, Grid, GridUniform, SIDE};
use crate::scene::GpuScene;
use crate::targets::HDR_FORMAT;
use crate::textures::descriptor;
use crate::{Error, Gpu};

// As in the shaders.
const MAX_LAMPS: usize = 64;
const TILES: UVec2 = UVec2::new(128, 96);
const BYTES_EACH: u64 = 256 * 16;
/// Probes that are worked out again in a frame.
const BUDGET: usize = 2048;
/// The most in a frame that follows a cut. It is one whole grid.
const BURST: usize = (SIDE * SIDE * SIDE) as usize;
/// Each round over the probes adds a bounce. They rest this many rounds after the last change.
const ROUNDS: usize = 7;

/// Mirrors `Bounce` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct BounceUniform {
    grids: [[GridUniform; GRIDS]; 2],
    roots: [u32; 2],
    lamp_count: [u32; 2],
    lamps: [Lamp; MAX_LAMPS],
}

/// All that the probes' light depends on, but for the lamps.
#[derive(PartialEq)]
struct Inputs {
    scene: u64,
    sun: Sun,
    sky: Option<TextureView>,
    strengths: [f32; 2],
}

struct Resources {
    /// Of light and of depth.
    atlases: [TextureView; 2],
    jobs: Buffer,
    results: Buffer,
}

pub(crate) struct Probes {
    pub(crate) uniform: Buffer,
    resources: Option<Resources>,
    spacing: f32,
    /// Those whose probes all hold light.
    grids: [Option<Grid>; GRIDS],
    inputs: Option<Inputs>,
    lamps: Vec<Lamp>,
    /// For each grid: the next probe in its round, and how many are left to do before it rests.
    turns: [(usize, usize); GRIDS],
    jobs: Vec<u32>,
}

fn job(grid: usize, probe: UVec3) -> u32 {
    u32::from_le_bytes([probe.x as u8, probe.y as u8, probe.z as u8, grid as u8])
}

impl Probes {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let bytes = size_of::<BounceUniform>() as u64;
        Self {
            uniform: Buffer::with_size(gpu, "bounced light", BufferUsages::UNIFORM, bytes),
            resources: None,
            spacing: 0.0,
            grids: [None; GRIDS],
            inputs: None,
            lamps: Vec::new(),
            turns: Default::default(),
            jobs: Vec::new(),
        }
    }

    pub(crate) fn atlases(&self) -> Option<&[TextureView; 2]> {
        Some(&self.resources.as_ref()?.atlases)
    }

    /// How many probes this frame works out.
    pub(crate) fn traced(&self) -> usize {
        self.jobs.len()
    }

    /// Frees the probes, for a view in which light does not bounce.
    pub(crate) fn clear(&mut self, gpu: &Gpu) {
        if self.resources.is_some() {
            *self = Self::new(gpu);
        }
    }

    /// Moves the grids with the camera, and chooses this frame's probes.
    pub(crate) fn update(
        &mut self,
        scene: &GpuScene,
        list: &DrawList,
        camera: &Camera,
        lights: &Lights,
        exposure: f32,
    ) -> Result<(), Error> {
        let gpu = &scene.gpu;
        let earlier = self.grids;
        let wanted = probe_grid::place(camera, scene.instances.bounds, &mut self.spacing);
        let mut has_changed = self.move_to(wanted);
        has_changed |= self.choose_lamps(lights, wanted[0]);
        let inputs = Some(Inputs {
            scene: scene.traced.revision,
            sun: lights.sun,
            sky: scene.sky.as_ref().map(|sky| sky.cube.clone()),
            strengths: [exposure, sky_intensity(list)],
        });
        has_changed |= self.inputs != inputs;
        self.inputs = inputs;
        self.take_turns(earlier, has_changed);

        let eye = camera.world_from_view.translation;
        let pack = |grid: Option<Grid>| grid.map_or(Zeroable::zeroed(), |grid| grid.uniform(eye));
        let mut uniform = BounceUniform {
            grids: [self.grids.map(pack), earlier.map(pack)],
            roots: scene.traced.roots,
            lamp_count: [self.lamps.len() as u32, 0],
            lamps: Zeroable::zeroed(),
        };
        uniform.lamps[..self.lamps.len()].copy_from_slice(&self.lamps);
        self.uniform.write(gpu, 0, &[uniform]);
        let resources = self.resources.get_or_insert_with(|| Resources::new(gpu));
        resources.jobs.set(gpu, &self.jobs)
    }

    /// Starts this frame's jobs with the probes that are new. A grid that has too many of them is
    /// not used until a later frame. Returns whether there are any.
    fn move_to(&mut self, wanted: [Option<Grid>; GRIDS]) -> bool {
        self.jobs.clear();
        for (nth, wanted) in wanted.into_iter().enumerate().rev() {
            let earlier = std::mem::replace(&mut self.grids[nth], wanted);
            let Some(grid) =
                wanted.filter(|grid| earlier.is_none_or(|one| !one.has_probes_of(*grid)))
            else {
                continue;
            };
            let before = self.jobs.len();
            let new = grid.probes(earlier).filter(|(_, is_old)| !is_old);
            self.jobs.extend(new.map(|(probe, _)| job(nth, probe)));
            if self.jobs.len() > BURST {
                self.jobs.truncate(before);
                self.grids[nth] = None;
            }
        }
        !self.jobs.is_empty()
    }

    /// Takes the lamps that reach nearest to the finest grid. Returns whether they have changed.
    fn choose_lamps(&mut self, lights: &Lights, finest: Option<Grid>) -> bool {
        let mut lamps: Vec<_> = lights
            .all
            .iter()
            .map(|lamp| lamp.unmapped())
            .enumerate()
            .collect();
        if let Some(centre) = finest.map(Grid::centre).filter(|_| lamps.len() > MAX_LAMPS) {
            lamps.select_nth_unstable_by(MAX_LAMPS, |a, b| {
                a.1.gap(centre).total_cmp(&b.1.gap(centre))
            });
        }
        lamps.truncate(MAX_LAMPS);
        lamps.sort_by_key(|(index, _)| *index);
        let lamps: Vec<_> = lamps.into_iter().map(|(_, lamp)| lamp).collect();
        std::mem::replace(&mut self.lamps, lamps) != self.lamps
    }

    /// Adds old probes to the jobs, from each grid that has not settled.
    fn take_turns(&mut self, earlier: [Option<Grid>; GRIDS], has_changed: bool) {
        let mut budget = BUDGET.saturating_sub(self.jobs.len());
        for nth in (0..GRIDS).rev() {
            let Some(grid) = self.grids[nth] else {
                continue;
            };
            let (next, left) = &mut self.turns[nth];
            let count = grid.probes(None).size_hint().0;
            if has_changed {
                *left = ROUNDS * count;
            }
            // The finest grid is the one that shows most, so it has the largest share.
            let share = (budget / (1 << nth)).min(count).min(*left);
            let round = grid.probes(earlier[nth]);
            let round = round.skip(*next % count).chain(grid.probes(earlier[nth]));
            let old = round.take(share).filter(|(_, is_old)| *is_old);
            self.jobs.extend(old.map(|(probe, _)| job(nth, probe)));
            (*next, *left, budget) = ((*next + share) % count, *left - share, budget - share);
        }
    }

    pub(crate) fn run(
        &self,
        scene: &GpuScene,
        encoder: &mut CommandEncoder,
        frame: &wgpu::BindGroup,
    ) {
        let gpu = &scene.gpu;
        let [update, store] = Kernel::PROBES.map(|kernel| scene.pipelines.kernels.get(kernel));
        let Some(own) = &self.resources else { return };
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(update);
        pass.set_bind_group(0, frame, &[]);
        pass.set_bind_group(
            1,
            &bind(
                gpu,
                &scene.layouts.probe_jobs,
                [own.jobs.binding(), own.results.binding()],
            ),
            &[],
        );
        pass.dispatch_workgroups(self.jobs.len() as u32, 1, 1);
        let [light, depth] = own.atlases.each_ref().map(BindingResource::TextureView);
        let layout = store.get_bind_group_layout(0);
        pass.set_pipeline(store);
        pass.set_bind_group(
            0,
            &bind(gpu, &layout, [own.results.binding(), light, depth]),
            &[],
        );
        pass.dispatch_workgroups(self.jobs.len() as u32, 1, 1);
    }
}

impl Resources {
    fn new(gpu: &Gpu) -> Self {
        let usage = TextureUsages::STORAGE_BINDING | TextureUsages::TEXTURE_BINDING;
        let atlas = |side| {
            let texture = gpu
                .device
                .create_texture(&descriptor(TILES * side, HDR_FORMAT, usage));
            texture.create_view(&Default::default())
        };
        Self {
            atlases: [8_u32, 16].map(atlas),
            jobs: Buffer::new(gpu, "probes", BufferUsages::STORAGE),
            results: Buffer::with_size(
                gpu,
                "probes",
                BufferUsages::STORAGE,
                BURST as u64 * BYTES_EACH,
            ),
        }
    }
}
