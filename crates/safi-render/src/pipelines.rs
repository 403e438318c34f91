//! Render pipelines, compiled in parallel when they are first needed.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use rayon::prelude::*;
use wgpu::{CompareFunction, PrimitiveTopology, TextureFormat, VertexBufferLayout, VertexStepMode};

use crate::Gpu;
use crate::custom::Program;
use crate::error::one_line;
use crate::features::Features;
use crate::gpu::caught;
use crate::layouts::Layouts;
use crate::meshes::STREAMS;
use crate::targets::{COLOR_FORMAT, DEPTH_FORMAT, HDR_FORMAT, SAMPLES, SILHOUETTE_FORMAT};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    /// With the id of a custom program, or 0.
    Mesh(Features, u32),
    Background {
        hdr: bool,
    },
    Grid {
        hdr: bool,
    },
    Lines {
        hdr: bool,
    },
    LinesOnTop,
    Outline,
    Screen,
    /// Averages a texture down to its next mipmap level.
    Copy(TextureFormat),
    /// Puts the picture in a target of this format.
    CopyOpaque(TextureFormat),
    /// The same, for a format that does not encode sRGB itself.
    EncodeSrgb(TextureFormat),
    /// Copies the picture to every sample, so that smooth edges can be drawn over it.
    CopyToSamples,
    ResolveLight,
    ResolveDepth,
    ToneMap,
}

struct Entry {
    /// `None` until it is compiled, and for a custom program that the driver refused.
    pipeline: Option<wgpu::RenderPipeline>,
    program: Option<Weak<Program>>,
}

#[derive(Default)]
pub(crate) struct Pipelines {
    entries: HashMap<Key, Entry>,
    wanted: Vec<(Key, Option<Arc<Program>>)>,
}

impl Pipelines {
    /// Asks for a pipeline to exist after the next [`compile`](Self::compile).
    pub(crate) fn want(&mut self, key: Key, program: Option<&Arc<Program>>) {
        self.entries.entry(key).or_insert_with(|| {
            self.wanted.push((key, program.cloned()));
            Entry {
                pipeline: None,
                program: program.map(Arc::downgrade),
            }
        });
    }

    pub(crate) fn has_work(&self) -> bool {
        !self.wanted.is_empty()
    }

    /// Returns the id of each custom program that the driver refused, and why.
    pub(crate) fn compile(&mut self, gpu: &Gpu, layouts: &Layouts) -> Vec<(u32, String)> {
        let compile = |(key, program): (Key, Option<Arc<Program>>)| {
            let Some(program) = program else {
                return (key, Ok(build(gpu, layouts, key, "")));
            };
            let internal = gpu.device.push_error_scope(wgpu::ErrorFilter::Internal);
            let validation = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
            let pipeline = build(gpu, layouts, key, &program.source);
            let error = caught(validation).or(caught(internal));
            (
                key,
                error.map_or(Ok(pipeline), |error| Err((program.id, one_line(error)))),
            )
        };
        let built: Vec<_> = self.wanted.par_drain(..).map(compile).collect();
        let mut refused = Vec::new();
        for (key, result) in built {
            let pipeline = result.map_err(|refusal| refused.push(refusal)).ok();
            self.entries
                .entry(key)
                .and_modify(|entry| entry.pipeline = pipeline);
        }
        refused
    }

    pub(crate) fn get(&self, key: Key) -> Option<&wgpu::RenderPipeline> {
        self.entries.get(&key)?.pipeline.as_ref()
    }

    /// Drops the pipelines of custom programs that are gone.
    pub(crate) fn sweep(&mut self) {
        self.entries
            .retain(|_, entry| entry.program.as_ref().is_none_or(|p| p.strong_count() > 0));
    }
}

/// The ways in which pipelines differ.
struct Recipe<'a> {
    wgsl: String,
    fragment: Option<&'static str>,
    groups: Vec<Option<&'a wgpu::BindGroupLayout>>,
    buffers: Vec<Option<VertexBufferLayout<'static>>>,
    primitive: wgpu::PrimitiveState,
    depth: Option<wgpu::DepthStencilState>,
    samples: u32,
    color: Option<wgpu::ColorTargetState>,
}

/// Depth is reversed in every pass: 1 is nearest.
fn depth(compare: CompareFunction, write: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(write),
        depth_compare: Some(compare),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

/// The picture keeps the alpha of 1 that it was cleared to.
fn picture(blend: bool) -> wgpu::ColorTargetState {
    wgpu::ColorTargetState {
        format: COLOR_FORMAT,
        blend: blend.then_some(wgpu::BlendState::ALPHA_BLENDING),
        write_mask: wgpu::ColorWrites::COLOR,
    }
}

/// In the HDR picture, alpha is the share of the pixel that is lit, and so is to be tone-mapped.
fn hdr_picture(blend: bool, lit: bool) -> wgpu::ColorTargetState {
    let mut blending = wgpu::BlendState::ALPHA_BLENDING;
    if !lit {
        blending.alpha.src_factor = wgpu::BlendFactor::Zero;
    }
    wgpu::ColorTargetState {
        format: HDR_FORMAT,
        blend: blend.then_some(blending),
        write_mask: wgpu::ColorWrites::ALL,
    }
}

fn mesh_recipe<'a>(layouts: &'a Layouts, features: Features, custom: &str) -> Recipe<'a> {
    const INSTANCE: VertexBufferLayout = VertexBufferLayout {
        array_stride: 4,
        step_mode: VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Uint32],
    };
    let has = |feature| features.intersects(feature);
    let streams = STREAMS
        .iter()
        .filter(|stream| features.contains(stream.needed_by));
    let streams = streams.map(|stream| VertexBufferLayout {
        array_stride: stream.stride,
        step_mode: VertexStepMode::Vertex,
        attributes: stream.attributes,
    });
    let silhouette = has(Features::SHADOW_PASS | Features::OUTLINE_PASS);
    let mut recipe = Recipe {
        wgsl: features.wgsl() + custom,
        fragment: has(Features::SURFACE | Features::OUTLINE_PASS).then_some("fragment_main"),
        groups: vec![
            Some(if silhouette || has(Features::DEPTH_PASS) {
                &layouts.unlit_frame
            } else {
                &layouts.frame
            }),
            has(Features::SURFACE).then_some(&layouts.material),
            has(Features::POSED).then_some(&layouts.poses),
        ],
        buffers: [INSTANCE].into_iter().chain(streams).map(Some).collect(),
        primitive: wgpu::PrimitiveState {
            cull_mode: (!silhouette && !has(Features::DOUBLE_SIDED)).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth: Some(depth(CompareFunction::GreaterEqual, !has(Features::BLEND))),
        samples: SAMPLES,
        color: Some(picture(has(Features::BLEND))),
    };
    if has(Features::HDR) {
        recipe.color = Some(hdr_picture(has(Features::BLEND), has(Features::LIT)));
    }
    if has(Features::MIRRORED) {
        recipe.primitive.front_face = wgpu::FrontFace::Cw;
    }
    if has(Features::LINES) {
        recipe.primitive.topology = PrimitiveTopology::LineList;
    } else if has(Features::POINTS) {
        recipe.primitive.topology = PrimitiveTopology::PointList;
    }
    if has(Features::SHADOW_PASS) {
        let mut biased = depth(CompareFunction::GreaterEqual, true);
        biased.bias.slope_scale = -2.0;
        (recipe.depth, recipe.samples, recipe.color) = (Some(biased), 1, None);
    } else if has(Features::OUTLINE_PASS) {
        (recipe.depth, recipe.color) = (None, Some(SILHOUETTE_FORMAT.into()));
    } else if has(Features::DEPTH_PASS) {
        recipe.color = None;
    }
    recipe
}

fn recipe<'a>(layouts: &'a Layouts, key: Key, custom: &str) -> Recipe<'a> {
    const TONES: &str = concat!(
        include_str!("shaders/tone_curve.wgsl"),
        include_str!("shaders/dither.wgsl")
    );
    const QUADS: VertexBufferLayout = VertexBufferLayout {
        array_stride: 48,
        step_mode: VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4],
    };
    let effect = |wgsl: &str, compare, textured: bool| Recipe {
        wgsl: [include_str!("shaders/frame.wgsl"), TONES, wgsl].concat(),
        fragment: Some("fragment_main"),
        groups: vec![Some(&layouts.frame), textured.then_some(&layouts.texture)],
        buffers: Vec::new(),
        primitive: wgpu::PrimitiveState {
            topology: PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth: Some(depth(compare, false)),
        samples: SAMPLES,
        color: Some(picture(true)),
    };
    let copy = |format: TextureFormat, fragment| Recipe {
        wgsl: [TONES, include_str!("shaders/copy.wgsl")].concat(),
        fragment: Some(fragment),
        groups: vec![Some(&layouts.texture)],
        buffers: Vec::new(),
        primitive: Default::default(),
        depth: None,
        samples: 1,
        color: Some(format.into()),
    };
    let resolve = |layout, fragment| Recipe {
        wgsl: include_str!("shaders/resolve.wgsl").into(),
        groups: vec![Some(layout)],
        ..copy(HDR_FORMAT, fragment)
    };
    let lines = |compare| Recipe {
        buffers: vec![Some(QUADS)],
        ..effect(include_str!("shaders/lines.wgsl"), compare, false)
    };
    let unlit = |hdr| {
        Some(if hdr {
            hdr_picture(true, false)
        } else {
            picture(true)
        })
    };
    let (tested, always) = (CompareFunction::GreaterEqual, CompareFunction::Always);
    match key {
        Key::Mesh(features, _) => mesh_recipe(layouts, features, custom),
        Key::Background { hdr } => {
            let (fragment, color) = match hdr {
                true => ("fragment_hdr", hdr_picture(false, true)),
                false => ("fragment_main", picture(false)),
            };
            Recipe {
                fragment: Some(fragment),
                color: Some(color),
                ..effect(include_str!("shaders/background.wgsl"), tested, true)
            }
        }
        Key::Grid { hdr } => Recipe {
            color: unlit(hdr),
            ..effect(include_str!("shaders/grid.wgsl"), tested, false)
        },
        Key::Lines { hdr } => Recipe {
            color: unlit(hdr),
            ..lines(tested)
        },
        Key::LinesOnTop => lines(always),
        Key::Outline => effect(include_str!("shaders/outline.wgsl"), always, true),
        Key::Screen => Recipe {
            buffers: vec![Some(QUADS)],
            ..effect(include_str!("shaders/screen.wgsl"), always, true)
        },
        Key::Copy(format) => copy(format, "fragment_main"),
        Key::CopyOpaque(format) => copy(format, "copy_opaque"),
        Key::EncodeSrgb(format) => copy(format, "encode_srgb"),
        Key::CopyToSamples => Recipe {
            depth: Some(depth(always, false)),
            samples: SAMPLES,
            ..copy(COLOR_FORMAT, "copy_opaque")
        },
        Key::ResolveLight => resolve(&layouts.color_samples, "resolve_light"),
        Key::ResolveDepth => Recipe {
            depth: Some(depth(always, true)),
            color: None,
            ..resolve(&layouts.depth_samples, "resolve_depth")
        },
        Key::ToneMap => copy(COLOR_FORMAT, "map_tones"),
    }
}

fn build(gpu: &Gpu, layouts: &Layouts, key: Key, custom: &str) -> wgpu::RenderPipeline {
    let recipe = recipe(layouts, key, custom);
    let label = format!("{key:?}");
    let module = shader_module(gpu, &label, &recipe.wgsl);
    let targets = [recipe.color];
    gpu.device
        .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&pipeline_layout(gpu, &recipe.groups)),
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("vertex_main"),
                compilation_options: Default::default(),
                buffers: &recipe.buffers,
            },
            primitive: recipe.primitive,
            depth_stencil: recipe.depth,
            multisample: wgpu::MultisampleState {
                count: recipe.samples,
                ..Default::default()
            },
            fragment: recipe.fragment.map(|entry_point| wgpu::FragmentState {
                module: &module,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: if targets[0].is_some() { &targets } else { &[] },
            }),
            multiview_mask: None,
            cache: None,
        })
}

pub(crate) fn shader_module(gpu: &Gpu, label: &str, wgsl: &str) -> wgpu::ShaderModule {
    gpu.device
        .create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(label),
            source: wgpu::ShaderSource::Wgsl(wgsl.into()),
        })
}

pub(crate) fn pipeline_layout(
    gpu: &Gpu,
    groups: &[Option<&wgpu::BindGroupLayout>],
) -> wgpu::PipelineLayout {
    let used = groups
        .iter()
        .rposition(Option::is_some)
        .map_or(0, |last| last + 1);
    gpu.device
        .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups[..used],
            immediate_size: 0,
        })
}

pub(crate) fn compute_pipeline(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    entry_point: &str,
    layout: Option<&wgpu::PipelineLayout>,
) -> wgpu::ComputePipeline {
    gpu.device
        .create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry_point),
            layout,
            module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            cache: None,
        })
}
