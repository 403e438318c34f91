//! Render pipelines, compiled when they are first needed: at once, or while frames go on.

use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, Weak};

use rayon::prelude::*;
use wgpu::TextureFormat;

use crate::Gpu;
use crate::background::Background;
use crate::custom::Program;
use crate::error::one_line;
use crate::features::Features;
use crate::gpu::caught;
use crate::instances::Resident;
use crate::kernels::{Kernel, Kernels};
use crate::layouts::Layouts;
use crate::recipes::recipe;
use crate::targets::SAMPLES;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    /// With the id of a custom program, or 0.
    Mesh(Features, u32),
    Particles(Features),
    /// With the id of its program.
    ViewShader {
        program: u32,
        hdr: bool,
    },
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
    /// Draws an image at any size, from the mipmap level that suits it.
    Resize,
    /// Puts the picture in a target of this format.
    CopyOpaque(TextureFormat),
    /// The same, for a format that does not encode sRGB itself.
    EncodeSrgb(TextureFormat),
    /// Copies the picture to every sample, so that smooth edges can be drawn over it.
    CopyToSamples,
    ResolveLight,
    ResolveDepth,
    ToneMap,
    BloomStart,
    BloomDown,
    BloomUp,
    SmoothEdges,
}

/// A key, and whether its pipeline is for a view with a single sample in each pixel.
type Variant = (Key, bool);

/// An error is the driver's refusal of a custom program.
type Slot = Arc<OnceLock<Result<wgpu::RenderPipeline, String>>>;

struct Entry {
    slot: Slot,
    program: Option<Weak<Program>>,
    queued: Option<Need>,
}

impl Entry {
    fn pipeline(&self) -> Option<&wgpu::RenderPipeline> {
        self.slot.get()?.as_ref().ok()
    }
}

struct Job {
    variant: Variant,
    slot: Slot,
    program: Option<Arc<Program>>,
}

impl Job {
    /// If another thread is at it, this waits for that.
    fn run(self, gpu: &Gpu, layouts: &Layouts) {
        self.slot.get_or_init(|| {
            let Some(program) = &self.program else {
                return Ok(build(gpu, layouts, self.variant, ""));
            };
            let internal = gpu.device.push_error_scope(wgpu::ErrorFilter::Internal);
            let validation = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
            let pipeline = build(gpu, layouts, self.variant, &program.source);
            let error = caught(validation).or(caught(internal));
            error.map_or(Ok(pipeline), |error| Err(one_line(error)))
        });
    }
}

/// How soon a pipeline is needed.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Need {
    /// The frame waits for it.
    Now,
    /// The frame would use it, but can do without.
    Soon,
    /// A later frame may use it.
    Perhaps,
}

impl Need {
    /// Whether a job must be queued for this need. One that has become urgent is queued again, at
    /// the front; whichever copy runs second finds the work done.
    fn is_news(self, queued: &mut Option<Self>) -> bool {
        let is_news = queued.is_none_or(|before| self < before);
        if is_news {
            *queued = Some(self);
        }
        is_news
    }
}

pub(crate) struct Pipelines {
    gpu: Gpu,
    layouts: Layouts,
    pub(crate) kernels: Kernels,
    /// Whether the view that is being drawn has a single sample in each pixel.
    pub(crate) one_sample: bool,
    /// Whether this frame may do without a pipeline that is not ready.
    pub(crate) may_defer: bool,
    /// How many times this frame has had to, and whether once for a shadow.
    pub(crate) deferred: usize,
    pub(crate) lacks_shadows: bool,
    /// How many pipelines this frame has waited for.
    pub(crate) waited_for: usize,
    entries: HashMap<Variant, Entry>,
    /// For this frame's mesh pipelines that are not ready, the nearest that is.
    stand_ins: HashMap<Variant, Option<Key>>,
    wanted: Vec<Job>,
    queued_kernels: [Option<Need>; Kernel::COUNT],
    background: Background,
}

impl Pipelines {
    pub(crate) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        Self {
            gpu: gpu.clone(),
            layouts: layouts.clone(),
            kernels: Kernels::new(gpu, layouts),
            one_sample: false,
            may_defer: false,
            deferred: 0,
            lacks_shadows: false,
            waited_for: 0,
            entries: HashMap::new(),
            stand_ins: HashMap::new(),
            wanted: Vec::new(),
            queued_kernels: Default::default(),
            background: Background::new(),
        }
    }

    /// Drops the pipelines of custom programs that are gone.
    pub(crate) fn begin_frame(&mut self, may_defer: bool) {
        (self.may_defer, self.deferred, self.lacks_shadows) = (may_defer, 0, false);
        self.waited_for = 0;
        self.background.resume_panic();
        self.stand_ins.clear();
        self.entries
            .retain(|_, entry| entry.program.as_ref().is_none_or(|p| p.strong_count() > 0));
    }

    fn variant(&self, key: Key) -> Variant {
        // These are also used before any view has begun.
        let is_shared = match key {
            Key::Mesh(features, _) => features.contains(Features::SHADOW_PASS),
            _ => matches!(key, Key::Copy(_) | Key::Resize),
        };
        (key, self.one_sample && !is_shared)
    }

    /// Asks for a pipeline, and says whether it will be there after the next
    /// [`compile`](Self::compile).
    pub(crate) fn want(&mut self, key: Key, program: Option<&Arc<Program>>, need: Need) -> bool {
        if need == Need::Perhaps && !self.may_defer {
            return false;
        }
        let variant = self.variant(key);
        let entry = self.entries.entry(variant).or_insert_with(|| Entry {
            slot: Slot::default(),
            program: program.map(Arc::downgrade),
            queued: None,
        });
        if entry.slot.get().is_some() {
            return true;
        }
        let job = Job {
            variant,
            slot: entry.slot.clone(),
            program: program.cloned(),
        };
        if need == Need::Now || !self.may_defer {
            if self.wanted.iter().all(|other| other.variant != variant) {
                self.wanted.push(job);
            }
            return true;
        }
        if need.is_news(&mut entry.queued) {
            let (gpu, layouts) = (self.gpu.clone(), self.layouts.clone());
            (self.background).run(need == Need::Soon, move || job.run(&gpu, &layouts));
        }
        self.deferred += usize::from(need == Need::Soon);
        false
    }

    /// Has a kernel compiled in the background, if frames need not wait. Says whether to use it now.
    pub(crate) fn want_kernel(&mut self, kernel: Kernel, need: Need) -> bool {
        if !self.may_defer || self.kernels.is_ready(kernel) {
            return true;
        }
        if need.is_news(&mut self.queued_kernels[kernel as usize]) {
            let kernels = self.kernels.clone();
            (self.background).run(need == Need::Soon, move || _ = kernels.get(kernel));
        }
        self.deferred += usize::from(need == Need::Soon);
        false
    }

    /// Asks for what draws a batch with these features, and says whether it will be drawn.
    pub(crate) fn want_mesh(&mut self, resident: &Resident, features: Features) -> bool {
        let (key, program) = resident.pipeline(features);
        let is_seen = features.is_main_pass();
        let mut is_drawn = self.want(key, program, Need::Soon);
        if !is_drawn {
            self.lacks_shadows |= features.contains(Features::SHADOW_PASS);
            let variant = self.variant(key);
            let find = || stand_in(&self.entries, variant);
            is_drawn = self.stand_ins.entry(variant).or_insert_with(find).is_some();
        }
        // A short wait is better than to have something vanish.
        if !is_drawn && is_seen && resident.mesh.has_been_seen.load(Relaxed) {
            is_drawn = self.want(key, program, Need::Now);
        }
        (resident.mesh.has_been_seen).fetch_or(is_drawn && is_seen, Relaxed);
        // A batch changes between these two ways as its shadows come and go.
        let ways = Features::SKIN | Features::SKINNED;
        if features & Features::POSED == Features::SKINNED
            || features & Features::POSED == Features::SKIN && !features.intersects(Features::MOVED)
        {
            self.want(resident.pipeline(features ^ ways).0, program, Need::Perhaps);
        }
        is_drawn
    }

    pub(crate) fn has_work(&self) -> bool {
        !self.wanted.is_empty()
    }

    pub(crate) fn in_background(&self) -> usize {
        self.background.unfinished()
    }

    pub(crate) fn compile(&mut self) {
        self.waited_for += self.wanted.len();
        (self.wanted.par_drain(..)).for_each(|job| job.run(&self.gpu, &self.layouts));
    }

    /// The id of each custom program that the driver has refused, and why.
    pub(crate) fn refusals(&self) -> impl Iterator<Item = (u32, &str)> {
        self.entries.values().filter_map(|entry| {
            let why = entry.slot.get()?.as_ref().err()?;
            Some((entry.program.as_ref()?.upgrade()?.id, why.as_str()))
        })
    }

    pub(crate) fn get(&self, key: Key) -> Option<&wgpu::RenderPipeline> {
        self.entries.get(&self.variant(key))?.pipeline()
    }

    /// A mesh's pipeline or its stand-in, with the features that that has.
    pub(crate) fn mesh(&self, key: Key) -> Option<(Features, &wgpu::RenderPipeline)> {
        let stand_in = || *self.stand_ins.get(&self.variant(key))?;
        let with = |key| match key {
            Key::Mesh(features, _) => Some((features, self.get(key)?)),
            _ => None,
        };
        with(key).or_else(|| with(stand_in()?))
    }
}

/// The ready pipeline that can draw the same meshes, and whose picture is most alike.
fn stand_in(entries: &HashMap<Variant, Entry>, (key, one_sample): Variant) -> Option<Key> {
    let Key::Mesh(wanted, program) = key else {
        return None;
    };
    let ready =
        (entries.iter()).filter(|(own, entry)| own.1 == one_sample && entry.pipeline().is_some());
    let fitting = ready.filter_map(|(&(key, _), _)| match key {
        Key::Mesh(own, id) if (id == 0 || id == program) && own.can_stand_in_for(wanted) => {
            Some((own, id))
        }
        _ => None,
    });
    let unlikeness = |own: Features| ((own ^ wanted).bits().count_ones(), own);
    (fitting.min_by_key(|one| unlikeness(one.0))).map(|(own, id)| Key::Mesh(own, id))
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
                entry_point: Some(recipe.vertex),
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
