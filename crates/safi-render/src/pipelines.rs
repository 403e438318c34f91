//! Render pipelines, compiled in parallel when they are first needed.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use rayon::prelude::*;
use wgpu::TextureFormat;

use crate::Gpu;
use crate::custom::Program;
use crate::error::one_line;
use crate::features::Features;
use crate::gpu::caught;
use crate::instances::Instances;
use crate::layouts::Layouts;
use crate::plan::Draw;
use crate::recipes::recipe;
use crate::targets::SAMPLES;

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
    FindHorizons,
    BlurOcclusion,
    BloomStart,
    BloomDown,
    BloomUp,
    SmoothEdges,
}

/// A key, and whether its pipeline is for a view with a single sample in each pixel.
type Variant = (Key, bool);

struct Entry {
    /// `None` until it is compiled, and for a custom program that the driver refused.
    pipeline: Option<wgpu::RenderPipeline>,
    program: Option<Weak<Program>>,
}

#[derive(Default)]
pub(crate) struct Pipelines {
    /// Whether the view that is being drawn has a single sample in each pixel.
    pub(crate) one_sample: bool,
    entries: HashMap<Variant, Entry>,
    wanted: Vec<(Variant, Option<Arc<Program>>)>,
}

impl Pipelines {
    fn variant(&self, key: Key) -> Variant {
        // These are also used before any view has begun.
        let is_shared = match key {
            Key::Mesh(features, _) => features.contains(Features::SHADOW_PASS),
            _ => matches!(key, Key::Copy(_)),
        };
        (key, self.one_sample && !is_shared)
    }

    /// Asks for a pipeline to exist after the next [`compile`](Self::compile).
    pub(crate) fn want(&mut self, key: Key, program: Option<&Arc<Program>>) {
        let key = self.variant(key);
        self.entries.entry(key).or_insert_with(|| {
            self.wanted.push((key, program.cloned()));
            Entry {
                pipeline: None,
                program: program.map(Arc::downgrade),
            }
        });
    }

    /// Asks for the pipeline of each draw.
    pub(crate) fn want_draws<'a>(
        &mut self,
        instances: &Instances,
        draws: impl IntoIterator<Item = &'a Draw>,
    ) {
        for draw in draws {
            if let Some(resident) = &instances.residents[draw.resident] {
                let (key, program) = resident.pipeline(draw.features);
                self.want(key, program);
            }
        }
    }

    pub(crate) fn has_work(&self) -> bool {
        !self.wanted.is_empty()
    }

    /// Returns the id of each custom program that the driver refused, and why.
    pub(crate) fn compile(&mut self, gpu: &Gpu, layouts: &Layouts) -> Vec<(u32, String)> {
        let compile = |(key, program): (Variant, Option<Arc<Program>>)| {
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
        self.entries.get(&self.variant(key))?.pipeline.as_ref()
    }

    /// Drops the pipelines of custom programs that are gone.
    pub(crate) fn sweep(&mut self) {
        self.entries
            .retain(|_, entry| entry.program.as_ref().is_none_or(|p| p.strong_count() > 0));
    }
}

fn build(
    gpu: &Gpu,
    layouts: &Layouts,
    (key, one_sample): Variant,
    custom: &str,
) -> wgpu::RenderPipeline {
    let samples = if one_sample { 1 } else { SAMPLES };
    let recipe = recipe(layouts, key, samples, custom);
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
                count: recipe.samples.min(samples),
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

/// A shader that reads each of `SAMPLES` samples, made to fit a texture with this many.
pub(crate) fn with_samples(wgsl: &str, samples: u32) -> String {
    let kind = if samples > 1 {
        "_multisampled_2d"
    } else {
        "_2d"
    };
    format!("const SAMPLES = {samples};\n") + &wgsl.replace("_multisampled_2d", kind)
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
