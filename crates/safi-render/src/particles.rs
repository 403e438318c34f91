//! Finds the emitters that a view sees. The vertex shader does all the rest.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, UVec2, Vec3, Vec3A, Vec4};
use safi_draw::model::Texture;
use safi_draw::{DrawList, DrawParticles, EmitterShape, ParticleBlend, View};
use wgpu::BufferUsages;

use crate::buffer::Buffer;
use crate::camera::{Camera, sane};
use crate::features::Features;
use crate::pipelines::Key;
use crate::scene::GpuScene;
use crate::textures::Reading;
use crate::volume::Aabb;
use crate::{Error, Gpu};

/// As in the shader: a ribbon's vertices. A vertex's index, divided by this, is its emitter's.
const VERTICES: u32 = 16;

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
    curve_ends: [u32; 4],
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
    pub(crate) emitter_buffer: Buffer,
    pub(crate) pose_buffer: Buffer,
    /// The depth of each that is seen and its index in the list, farthest first.
    pub(crate) seen: Vec<(f32, usize)>,
    /// Whether any of those needs the scene's depth.
    pub(crate) are_soft: bool,
    emitters: Vec<Emitter>,
    poses: Vec<Pose>,
}

pub(crate) fn key(blend: ParticleBlend, hdr: bool) -> Key {
    // One variant serves any lights, so that smoke never waits for another.
    let lights = Features::SHADOWS | Features::LIGHTS | Features::LAMP_SHADOWS | Features::BOUNCE;
    let mut features = match blend {
        ParticleBlend::Additive => Features::empty(),
        ParticleBlend::Lit => Features::BLEND | Features::LIT_PARTICLES | lights,
        _ => Features::BLEND,
    };
    features.set(Features::HDR, hdr);
    Key::Particles(features | Features::PARTICLES)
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
            seen: Vec::new(),
            are_soft: false,
            emitters: Vec::new(),
            poses: Vec::new(),
        }
    }

    pub(crate) fn update(
        &mut self,
        gpu: &Gpu,
        list: &DrawList,
        view: &View,
        camera: &Camera,
    ) -> Result<(), Error> {
        let path =
            |own: &DrawParticles| list.emitter_poses.get(own.path.clone()).unwrap_or_default();
        self.seen.clear();
        for (index, own) in list.particles.iter().enumerate() {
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
        self.seen.sort_by(|a, b| b.0.total_cmp(&a.0));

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
            self.emitters
                .push(pack(own, [first, self.poses.len() as u32 - 1]));
            self.are_soft |= own.softness > 0.0;
        }
        self.emitter_buffer.set(gpu, &self.emitters)?;
        self.pose_buffer.set(gpu, &self.poses)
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
        let Some(pipeline) = scene.pipelines.get(key(own.blend, hdr)) else {
            return;
        };
        let image = map_of(own).map_or(&textures.magenta, |map| {
            textures.view(&map, Reading::SPRITE)
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(1, &scene.layouts.bind_texture(&scene.gpu, image), &[]);
        let first = nth as u32 * VERTICES;
        let vertices = if own.trail > 0.0 { VERTICES } else { 4 };
        let count = own
            .waves
            .saturating_mul(own.per_wave)
            .min(DrawParticles::MAX_COUNT);
        pass.draw(first..first + vertices, 0..count);
    }
}

fn pack(own: &DrawParticles, path: [u32; 2]) -> Emitter {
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
    let spread = sane(own.spread, 0.0, std::f32::consts::PI, 0.0).cos();
    Emitter {
        whole: [
            own.seed,
            own.first_wave.wrapping_mul(own.per_wave),
            own.per_wave,
            shape,
        ],
        timing: Vec4::new(own.first_age, own.interval, own.lifetime, variation).map(unsigned),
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
        frames: own.frames.clamp(UVec2::ONE, UVec2::splat(256)) * u32::from(own.image.is_some()),
        curve_ends: [sizes.len() as u32 - 1, colors.len() as u32 - 1, 0, 0],
        sizes: std::array::from_fn(|nth| unsigned(sizes[nth.min(sizes.len() - 1)])),
        colors: std::array::from_fn(|nth| colors[nth.min(colors.len() - 1)].map(unsigned)),
    }
}
