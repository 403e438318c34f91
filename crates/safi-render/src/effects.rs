//! Turns one view's light into its picture, with the camera's [`Effects`].

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use safi_draw::{Effects, ToneMapping};
use wgpu::{BindingResource, BufferUsages, CommandEncoder, TextureView};

use crate::Gpu;
use crate::attachments::Attachments;
use crate::buffer::Buffer;
use crate::camera::sane;
use crate::commands::{begin, copy_pass, copy_texture, cover, loaded};
use crate::kernels::Kernel;
use crate::layouts::bind;
use crate::pipelines::Key;
use crate::scene::GpuScene;

pub(crate) const WGSL: &str = concat!(
    include_str!("shaders/tone_curve.wgsl"),
    include_str!("shaders/dither.wgsl"),
    include_str!("shaders/cover.wgsl"),
    include_str!("shaders/effects.wgsl"),
);
/// A longer step of game time, or one back, is a seek, after which the exposure is right at once.
const LONGEST_STEP: f32 = 0.5;

/// Mirrors `Effects` in the shader, which describes the fields.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct EffectsUniform {
    tint: Vec3,
    saturation: f32,
    contrast: f32,
    vignette: f32,
    bloom: f32,
    bloom_threshold: f32,
    stops: [f32; 2],
    adaptation: f32,
    curve: u32,
}

pub(crate) fn has_bloom(effects: &Effects) -> bool {
    effects.bloom > 0.0
}

fn is_metered(effects: &Effects) -> bool {
    effects.exposure_stops != [0.0; 2]
}

/// Whether the scene must be drawn as light, and not tone-mapped as it is drawn.
pub(crate) fn needs_light(effects: &Effects) -> bool {
    let grade = |one: &Effects| {
        (
            one.tint,
            one.saturation,
            one.contrast,
            one.vignette,
            one.tone_mapping,
        )
    };
    has_bloom(effects) || is_metered(effects) || grade(effects) != grade(&Effects::default())
}

pub(crate) struct Finisher {
    uniform: Buffer,
    /// The automatic exposure's gain, which stays on the GPU.
    stops: Buffer,
    /// The game time of the last frame, if it was metered.
    metered_at: Option<f32>,
}

impl Finisher {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            uniform: Buffer::new(gpu, "effects", BufferUsages::UNIFORM),
            stops: Buffer::new(gpu, "exposure", BufferUsages::STORAGE),
            metered_at: None,
        }
    }

    pub(crate) fn update(&mut self, gpu: &Gpu, effects: &Effects, time: f32) {
        let earlier = std::mem::replace(&mut self.metered_at, is_metered(effects).then_some(time));
        let seconds = match earlier.map(|earlier| time - earlier) {
            // The editor's camera moves while game time stands still.
            Some(0.0) => 1.0 / 60.0,
            Some(step @ 0.0..LONGEST_STEP) => step,
            _ => f32::INFINITY,
        };
        let [least, most] = effects
            .exposure_stops
            .map(|stops| sane(stops, -20.0, 20.0, 0.0));
        let uniform = EffectsUniform {
            tint: effects.tint.map(|channel| sane(channel, 0.0, 1e3, 1.0)),
            saturation: sane(effects.saturation, 0.0, 10.0, 1.0),
            contrast: sane(effects.contrast, 0.0, 4.0, 1.0),
            vignette: sane(effects.vignette, 0.0, 1.0, 0.0),
            bloom: sane(effects.bloom, 0.0, 100.0, 0.0),
            bloom_threshold: sane(effects.bloom_threshold, 0.0, 1e6, 1.0),
            stops: [least, most.max(least)],
            adaptation: 1.0 - (-seconds / sane(effects.exposure_seconds, 1e-6, 1e6, 1.0)).exp(),
            curve: match effects.tone_mapping {
                ToneMapping::Filmic => 1,
                ToneMapping::Reinhard => 2,
                ToneMapping::Clip => 3,
                _ => 0,
            },
        };
        self.uniform.write(gpu, 0, &[uniform]);
    }

    /// Has the next frame's exposure be right at once.
    pub(crate) fn forget_exposure(&mut self) {
        self.metered_at = None;
    }

    fn group(
        &self,
        scene: &GpuScene,
        source: &TextureView,
        glow: Option<&TextureView>,
    ) -> wgpu::BindGroup {
        let resources = [
            self.uniform.binding(),
            BindingResource::TextureView(source),
            BindingResource::Sampler(&scene.layouts.sampler),
            BindingResource::TextureView(glow.unwrap_or(&scene.textures.magenta)),
            self.stops.binding(),
        ];
        bind(&scene.gpu, &scene.layouts.effects, resources)
    }

    fn meter(&self, encoder: &mut CommandEncoder, scene: &GpuScene, light: &TextureView) {
        if self.metered_at.is_none() {
            return;
        }
        let pipeline = scene.pipelines.kernels.get(Kernel::Meter);
        let entries = [
            (0, self.uniform.binding()),
            (1, BindingResource::TextureView(light)),
            (2, BindingResource::Sampler(&scene.layouts.sampler)),
            (4, self.stops.binding()),
        ];
        let group = scene
            .gpu
            .device
            .create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(0),
                entries: &entries
                    .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }),
            });
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }

    /// Makes `picture` from the light in `attachments`.
    pub(crate) fn tone_map(
        &self,
        encoder: &mut CommandEncoder,
        scene: &GpuScene,
        attachments: &Attachments,
        effects: &Effects,
        picture: &TextureView,
    ) {
        let (light, pipelines) = (attachments.picture(true), &scene.pipelines);
        self.meter(encoder, scene, light);
        let levels = match has_bloom(effects) {
            true => &attachments.glow().levels[..],
            false => &[],
        };
        let (mut key, mut source) = (Key::BloomStart, light);
        for level in levels {
            copy_pass(
                encoder,
                pipelines,
                key,
                &self.group(scene, source, None),
                level,
            );
            (key, source) = (Key::BloomDown, level);
        }
        for pair in levels.windows(2).rev() {
            let mut pass = begin(encoder, "bloom", Some(loaded(&pair[0])), None);
            cover(
                &mut pass,
                pipelines,
                Key::BloomUp,
                &self.group(scene, &pair[1], None),
            );
        }
        let group = self.group(scene, light, levels.first());
        copy_pass(encoder, pipelines, Key::ToneMap, &group, picture);
    }

    pub(crate) fn smooth_edges(
        &self,
        encoder: &mut CommandEncoder,
        scene: &GpuScene,
        attachments: &Attachments,
        picture: &TextureView,
    ) {
        let copy = attachments.picture_copy(false);
        copy_texture(encoder, picture, copy);
        let group = self.group(scene, copy, None);
        copy_pass(encoder, &scene.pipelines, Key::SmoothEdges, &group, picture);
    }
}
