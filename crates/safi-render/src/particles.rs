//! Finds the emitters that a view sees, has a compute pass work their particles out, and draws those.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, UVec2, Vec3, Vec3A, Vec4};
use safi_draw::model::Texture;
use safi_draw::{DrawList, DrawParticles, EmitterShape, ParticleBlend};
use wgpu::{BindingResource, BufferUsages};

use crate::buffer::{Buffer, filled};
use crate::camera::{Camera, sane};
use crate::features::Features;
use crate::kernels::Kernel;
use crate::layouts::bind;
use crate::pipelines::Key;
use crate::scene::GpuScene;
use crate::textures::Reading;
use crate::view::ViewJob;
use crate::volume::Aabb;
use crate::{Error, Gpu};

// As in the shader. A row is two vertices, and a particle that is no ribbon has two rows.
const RIBBON_ROWS: u32 = 8;
const ROW_BYTES: u64 = 32;
const GROUP: u32 = 64;
/// The most rows in one view, which is what one dispatch can make. Past it the farthest emitters are
/// left out.
const MAX_ROWS: u32 = 4_000_000;
/// As many as 16-bit indices reach.
const ROWS_A_DRAW: u32 = 1 << 15;

/// Mirrors `Emitter` in the shader. [`DrawParticles`] describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Emitter {
    whole: [u32; 4],
    timing: Vec4,
    half_size: Vec4,
    gravity: Vec4,
    launch: Vec4,
    look: Vec4,
    path: [u32; 2],
    frames: UVec2,
    curve_ends: [u32; 2],
    end_row: u32,
    blend: u32,
    sizes: [f32; 8],
    colors: [Vec4; 8],
}

/// Mirrors `EmitterPose` in the shader.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Pose {
    offset: Vec3,
    age: f32,
    rotation: Quat,
}

pub(crate) struct Particles {
    emitter_buffer: Buffer,
    pose_buffer: Buffer,
    row_buffer: Buffer,
    /// For squares and for ribbons, made when they are first needed.
    indices: [Option<wgpu::Buffer>; 2],
    /// The depth of each that is seen and its index in the list, farthest first.
    pub(crate) seen: Vec<(f32, usize)>,
    /// Whether any of those needs the scene's depth.
    pub(crate) are_soft: bool,
    emitters: Vec<Emitter>,
    poses: Vec<Pose>,
}

/// The ways in which the pipelines that draw particles differ.
const CHOICES: [Features; 3] = [Features::BLEND, Features::BASE_COLOR_MAP, Features::SOFT];

fn key_of(chosen: [bool; 3], hdr: bool) -> Key {
    let mut features = Features::PARTICLES;
    (CHOICES.into_iter().zip(chosen)).for_each(|(one, is_on)| features.set(one, is_on));
    features.set(Features::HDR, hdr);
    Key::Particles(features)
}

pub(crate) fn key(own: &DrawParticles, hdr: bool) -> Key {
    let covers = own.blend != ParticleBlend::Additive;
    key_of([covers, own.image.is_some(), own.softness > 0.0], hdr)
}

pub(crate) fn all_keys(hdr: bool) -> impl Iterator<Item = Key> {
    (0..8).map(move |bits| key_of([1, 2, 4].map(|bit| bits & bit != 0), hdr))
}

fn rows_each(own: &DrawParticles) -> u32 {
    if own.trail > 0.0 { RIBBON_ROWS } else { 2 }
}

fn rows(own: &DrawParticles) -> u32 {
    let most = DrawParticles::MAX_COUNT.min(MAX_ROWS / rows_each(own));
    own.waves.saturating_mul(own.per_wave).min(most) * rows_each(own)
}

/// The triangles of one draw's worth of strips, each of this many rows.
fn strips(gpu: &Gpu, each: u32) -> wgpu::Buffer {
    let joined = (0..ROWS_A_DRAW).filter(|row| row % each != each - 1);
    let indices = joined.flat_map(|row| [0, 1, 2, 2, 1, 3].map(|corner| (2 * row + corner) as u16));
    filled(
        gpu,
        "particle indices",
        BufferUsages::INDEX,
        &Vec::from_iter(indices),
    )
}

pub(crate) fn map_of(own: &DrawParticles) -> Option<Texture> {
    own.image.clone().map(Texture::new)
}

/// The farthest that any part of a particle gets from where the emitter was.
fn reach(own: &DrawParticles) -> f32 {
    // Under drag, no speed lasts longer than this.
    let (life, coasting) = (own.lifetime, own.lifetime.min(own.drag.max(0.0).recip()));
    let size = (own.sizes.values().iter()).fold(0.0, |most, size| size.abs().max(most));
    let flight = (own.speed.abs() + own.outward_speed.abs()) * coasting
        + own.gravity.length() * life * coasting.min(life / 2.0);
    (own.shape.half_size().length() + flight + 2.0 * own.turbulence.abs() + size) * own.scale.abs()
}

impl Particles {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let label = "the size of the particle emitters in bytes";
        Self {
            emitter_buffer: Buffer::new(gpu, label, BufferUsages::STORAGE),
            pose_buffer: Buffer::new(gpu, label, BufferUsages::STORAGE),
            row_buffer: Buffer::new(
                gpu,
                "the size of the particles in bytes",
                BufferUsages::STORAGE,
            ),
            indices: Default::default(),
            seen: Vec::new(),
            are_soft: false,
            emitters: Vec::new(),
            poses: Vec::new(),
        }
    }

    pub(crate) fn update(&mut self, gpu: &Gpu, job: ViewJob, camera: &Camera) -> Result<(), Error> {
        let ViewJob { list, view, .. } = job;
        let path =
            |own: &DrawParticles| list.emitter_poses.get(own.path.clone()).unwrap_or_default();
        self.seen.clear();
        for (index, own) in list
            .particles
            .iter()
            .enumerate()
            .filter(|_| job.has_particles)
        {
            let places = path(own).iter().map(|pose| Vec3A::from(pose.position));
            let (aabb, reach) = (places.fold(Aabb::EMPTY, Aabb::including), reach(own));
            if view.shows(own.layer)
                && reach.is_finite()
                && camera.frustum.sees_box(aabb.grown(reach))
            {
                self.seen
                    .push((camera.depth_plane.dot(aabb.centre().extend(1.0)), index));
            }
        }
        self.seen.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut room = MAX_ROWS;
        self.seen.retain(|one| {
            let left = room
                .checked_sub(rows(&list.particles[one.1]))
                .filter(|&left| left < room);
            left.inspect(|&left| room = left).is_some()
        });
        self.seen.reverse();

        self.emitters.clear();
        self.poses.clear();
        self.are_soft = false;
        let eye = Vec3::from(camera.world_from_view.translation);
        for own in self.seen.iter().map(|one| &list.particles[one.1]) {
            let first = self.poses.len() as u32;
            self.poses.extend(path(own).iter().map(|pose| Pose {
                offset: pose.position - eye,
                age: pose.age,
                rotation: Quat::from_vec4(Vec4::from(pose.rotation).normalize_or(Vec4::W)),
            }));
            self.emitters.push(pack(
                own,
                [first, self.poses.len() as u32 - 1],
                self.row_count(),
            ));
            let (each, is_ribbon) = (rows_each(own), usize::from(own.trail > 0.0));
            self.indices[is_ribbon].get_or_insert_with(|| strips(gpu, each));
            self.are_soft |= own.softness > 0.0;
        }
        self.row_buffer
            .fit(gpu, u64::from(self.row_count()) * ROW_BYTES)?;
        self.emitter_buffer.set(gpu, &self.emitters)?;
        self.pose_buffer.set(gpu, &self.poses)
    }

    fn row_count(&self) -> u32 {
        self.emitters.last().map_or(0, |last| last.end_row)
    }

    /// Works out the rows, once the shadows and the probes that light them are ready.
    pub(crate) fn run(
        &self,
        scene: &GpuScene,
        encoder: &mut wgpu::CommandEncoder,
        frame: &wgpu::BindGroup,
    ) {
        // The shader counts the emitters by the size of their binding.
        let emitters = BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &self.emitter_buffer.raw,
            offset: 0,
            size: wgpu::BufferSize::new(size_of_val(&*self.emitters) as u64),
        });
        let resources = [
            emitters,
            self.pose_buffer.binding(),
            self.row_buffer.binding(),
        ];
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(scene.pipelines.kernels.get(Kernel::UpdateParticles));
        pass.set_bind_group(0, frame, &[]);
        pass.set_bind_group(
            1,
            &bind(&scene.gpu, &scene.layouts.particle_jobs, resources),
            &[],
        );
        pass.dispatch_workgroups(self.row_count().div_ceil(GROUP), 1, 1);
    }

    /// Group 2 of the pipelines that draw particles.
    pub(crate) fn group(&self, scene: &GpuScene, depth: &wgpu::TextureView) -> wgpu::BindGroup {
        let depth = BindingResource::TextureView(depth);
        let resources = [
            self.emitter_buffer.binding(),
            self.row_buffer.binding(),
            depth,
        ];
        bind(&scene.gpu, &scene.layouts.particles, resources)
    }

    /// Draws one of those that are seen. Groups 0 and 2 must be set.
    pub(crate) fn draw(
        &self,
        pass: &mut wgpu::RenderPass,
        scene: &GpuScene,
        list: &DrawList,
        nth: usize,
        hdr: bool,
    ) {
        let (own, textures) = (&list.particles[self.seen[nth].1], &scene.textures);
        let indices = &self.indices[usize::from(own.trail > 0.0)];
        let (Some(pipeline), Some(indices)) = (scene.pipelines.get(key(own, hdr)), indices) else {
            return;
        };
        let image = map_of(own).map_or(&textures.magenta, |map| {
            textures.view(&map, Reading::SPRITE)
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(1, &scene.layouts.bind_texture(&scene.gpu, image), &[]);
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint16);
        let (end, each, emitter) = (self.emitters[nth].end_row, rows_each(own), nth as u32);
        for first in (end - rows(own)..end).step_by(ROWS_A_DRAW as usize) {
            let count = (end - first).min(ROWS_A_DRAW) / each;
            pass.draw_indexed(
                0..count * (each - 1) * 6,
                2 * first as i32,
                emitter..emitter + 1,
            );
        }
    }
}

fn pack(own: &DrawParticles, path: [u32; 2], first_row: u32) -> Emitter {
    let unsigned = |value| sane(value, 0.0, 1e30, 0.0);
    let signed = |value| sane(value, -1e9, 1e9, 0.0);
    let shape = match own.shape {
        EmitterShape::Sphere { .. } | EmitterShape::Point => 0,
        EmitterShape::Disc { .. } => 1,
        EmitterShape::Ring { .. } => 2,
        _ => 3,
    };
    let (sizes, colors) = (own.sizes.values(), own.colors.values());
    let variation = sane(own.variation, 0.0, 1.0, 0.0);
    // Past the limit, the oldest waves are left out.
    let skipped = own
        .waves
        .saturating_sub((rows(own) / rows_each(own) / own.per_wave.max(1)).max(1));
    let first_age = own.first_age - skipped as f32 * own.interval;
    let spread = sane(own.spread, 0.0, std::f32::consts::PI, 0.0).cos();
    Emitter {
        whole: [
            own.seed,
            own.first_wave
                .wrapping_add(skipped)
                .wrapping_mul(own.per_wave),
            own.per_wave,
            shape,
        ],
        timing: Vec4::new(first_age, own.interval, own.lifetime, variation).map(unsigned),
        half_size: own.shape.half_size().extend(own.scale).map(unsigned),
        gravity: own.gravity.extend(unsigned(own.drag)),
        launch: Vec4::new(own.speed, spread, own.outward_speed, own.turbulence),
        look: Vec4::new(
            signed(own.swirl),
            signed(own.spin),
            unsigned(own.softness),
            unsigned(own.trail),
        ),
        path,
        frames: (own.image.as_ref()).map_or(UVec2::ONE, |_| {
            own.frames.clamp(UVec2::ONE, UVec2::splat(256))
        }),
        curve_ends: [sizes.len() as u32 - 1, colors.len() as u32 - 1],
        end_row: first_row + rows(own),
        blend: match own.blend {
            ParticleBlend::Additive => 0,
            ParticleBlend::Lit => 2,
            _ => 1,
        },
        sizes: std::array::from_fn(|nth| unsigned(sizes[nth.min(sizes.len() - 1)])),
        colors: std::array::from_fn(|nth| colors[nth.min(colors.len() - 1)].map(unsigned)),
    }
}
