//! One frame, from the list to the queue.

use std::collections::VecDeque;

use glam::UVec2;
use safi_draw::model::Image;
use safi_draw::{Background, DrawList};

use crate::buffer::Buffer;
use crate::custom::CustomShaders;
use crate::features::Features;
use crate::gpu_cull::GpuCull;
use crate::instances::Instances;
use crate::layouts::Layouts;
use crate::lights::Lights;
use crate::materials::Materials;
use crate::overlay::Overlay;
use crate::passes::Passes;
use crate::pipelines::{Key, Pipelines};
use crate::plan::{Plan, Scene};
use crate::shadows::{MAX_CASCADES, Shadows};
use crate::sky::Sky;
use crate::targets::{Attachments, offscreen};
use crate::textures::Textures;
use crate::view::View;
use crate::{Error, Gpu, Problem, Target, frame};

/// Offscreen frames that may be on the GPU at once.
const FRAMES_IN_FLIGHT: usize = 2;

/// Draws [`DrawList`]s. It keeps a GPU copy of each mesh, material and image that it has drawn,
/// and frees it in the first frame after the last `Arc` is dropped.
pub struct Renderer {
    pub(crate) gpu: Gpu,
    pub(crate) layouts: Layouts,
    pub(crate) pipelines: Pipelines,
    pub(crate) materials: Materials,
    pub(crate) instances: Instances,
    pub(crate) lights: Lights,
    pub(crate) shadows: Shadows,
    pub(crate) plan: Plan,
    pub(crate) cull: GpuCull,
    pub(crate) overlay: Overlay,
    pub(crate) frame_buffer: Buffer,
    pub(crate) cascade_buffers: [Buffer; MAX_CASCADES],
    textures: Textures,
    shaders: CustomShaders,
    sky: Option<Sky>,
    attachments: Option<Attachments>,
    offscreen: Option<wgpu::TextureView>,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
    shadow_maps_drawn: usize,
}

/// What the last frame took, and what is on the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Draw calls for meshes, in all passes.
    pub draw_calls: usize,
    /// Instances that were sent to the GPU because they were new or had changed.
    pub uploaded_instances: usize,
    /// Cascades that were drawn; one is kept while neither the scene nor its view moves.
    pub shadow_maps_drawn: usize,
    /// Bytes of the meshes held.
    pub mesh_bytes: u64,
    /// Bytes of the materials' images held, with their mipmaps.
    pub texture_bytes: u64,
}

impl Renderer {
    /// Quick: shaders are compiled by the first frame that needs them.
    pub fn new(gpu: &Gpu) -> Self {
        let uniform = || Buffer::new(gpu, "frame", wgpu::BufferUsages::UNIFORM);
        Self {
            gpu: gpu.clone(),
            layouts: Layouts::new(gpu),
            pipelines: Pipelines::default(),
            materials: Materials::default(),
            instances: Instances::new(gpu),
            lights: Lights::new(gpu),
            shadows: Shadows::new(gpu),
            plan: Plan::new(gpu),
            cull: GpuCull::new(gpu),
            overlay: Overlay::new(gpu),
            frame_buffer: uniform(),
            cascade_buffers: std::array::from_fn(|_| uniform()),
            textures: Textures::new(gpu),
            shaders: CustomShaders::default(),
            sky: None,
            attachments: None,
            offscreen: None,
            in_flight: VecDeque::new(),
            shadow_maps_drawn: 0,
        }
    }

    /// The GPU that this draws on.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Submits the commands that draw `list` into `target`, and does not wait for them.
    pub fn draw(&mut self, list: &DrawList, target: Target) -> Result<(), Error> {
        self.submit(list, target).map(drop)
    }

    /// Draws into a texture of the renderer's own, first waiting until at most one earlier frame
    /// is unfinished, as a window's surface would. A size of zero draws nothing.
    pub fn draw_offscreen(
        &mut self,
        list: &DrawList,
        width: u32,
        height: u32,
    ) -> Result<(), Error> {
        let size = UVec2::new(width, height);
        let kept = self
            .offscreen
            .take()
            .filter(|view| Target::new(view).size() == size);
        if size.min_element() == 0 {
            return Ok(());
        }
        let view = kept.map_or_else(|| offscreen(&self.gpu, size), Ok)?;
        if self.in_flight.len() >= FRAMES_IN_FLIGHT {
            self.gpu.wait(self.in_flight.pop_front())?;
        }
        let submission = self.submit(list, Target::new(&view))?;
        self.in_flight.push_back(submission);
        self.offscreen = Some(view);
        Ok(())
    }

    /// The last picture from [`draw_offscreen`](Self::draw_offscreen), as opaque 8-bit sRGB.
    pub fn read_offscreen(&self) -> Result<Image, Error> {
        self.gpu
            .read_texture(self.offscreen.as_ref().ok_or(Error::NoPicture)?.texture())
    }

    /// Draws offscreen and reads the picture back.
    pub fn screenshot(&mut self, list: &DrawList, width: u32, height: u32) -> Result<Image, Error> {
        self.draw_offscreen(list, width, height)?;
        self.read_offscreen()
    }

    /// Waits until the GPU has finished every frame.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.in_flight.clear();
        self.gpu.wait(None)
    }

    /// What is wrong with the shaders, meshes and images that have been drawn and still exist,
    /// sorted by message. Each is also logged as a warning, once.
    pub fn problems(&self) -> Vec<&Problem> {
        let assets = self
            .shaders
            .problems()
            .chain(self.instances.problems())
            .chain(self.textures.problems());
        let mut problems: Vec<_> = assets
            .chain(self.sky.iter().flat_map(|sky| &sky.problem))
            .collect();
        problems.sort_by_cached_key(ToString::to_string);
        problems.dedup();
        problems
    }

    /// Figures for the last frame.
    pub fn stats(&self) -> Stats {
        Stats {
            draw_calls: self.plan.draws().count(),
            uploaded_instances: self.instances.uploaded,
            shadow_maps_drawn: self.shadow_maps_drawn,
            mesh_bytes: self.instances.mesh_bytes(),
            texture_bytes: self.textures.bytes(),
        }
    }

    fn submit(&mut self, list: &DrawList, target: Target) -> Result<wgpu::SubmissionIndex, Error> {
        self.gpu.check()?;
        let result = self.encode(list, target).and_then(|commands| {
            // Submitting commands that name a failed resource would only bury the first error.
            self.gpu.check()?;
            let submission = self.gpu.queue.submit([commands]);
            self.gpu.check().map(|()| submission)
        });
        match result {
            Ok(_) => self.shadows.mark_drawn(self.instances.revision),
            Err(Error::OutOfMemory | Error::Refused(_)) => {
                // Any cached resource may be the one that failed, so the next frame starts afresh.
                let shaders = std::mem::take(&mut self.shaders);
                *self = Self {
                    shaders,
                    ..Self::new(&self.gpu)
                };
            }
            Err(_) => {}
        }
        result
    }

    fn encode(&mut self, list: &DrawList, target: Target) -> Result<wgpu::CommandBuffer, Error> {
        let gpu = &self.gpu.clone();
        let view = View::new(&list.camera, target.size());
        self.materials.sweep();
        self.textures.sweep();
        self.shaders.sweep();
        self.pipelines.sweep();

        self.instances
            .update(gpu, &self.layouts, list, &mut self.shaders)?;
        self.lights
            .update(gpu, &list.lights, frame::exposure(list), &view)?;
        self.overlay
            .update(gpu, &self.layouts, list, view.size.as_vec2())?;
        let to_sun = self.lights.sun.shadows.then_some(self.lights.sun.towards);
        self.shadows
            .fit(gpu, list.shadows, &view, to_sun, self.instances.bounds);
        let cascades = if self.instances.has_animated_holes() {
            self.shadows.cascades
        } else {
            self.shadows.stale(self.instances.revision)
        };
        self.shadow_maps_drawn = cascades.iter().flatten().count();

        let mut lighting = Features::empty();
        lighting.set(Features::SHADOWS, self.shadows.any());
        lighting.set(Features::LIGHTS, self.lights.words() > 0);
        let scene = Scene {
            list,
            instances: &self.instances,
            view: &view,
            cascades: &cascades,
            lighting,
        };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.plan.make(gpu, &scene, &mut self.cull)?;
        self.cull.encode(gpu, &mut encoder, &scene)?;

        self.want_resources(list, target);
        self.make_resources(list);
        if self
            .attachments
            .as_ref()
            .is_none_or(|attachments| attachments.size != view.size)
        {
            // Freed first, so that a resize never holds both sizes.
            self.attachments = None;
            self.attachments = Some(Attachments::new(gpu, view.size));
        }
        gpu.check()?;
        if let (Some(sky), Some(attachments)) = (&self.sky, &self.attachments) {
            let scene = Scene {
                list,
                instances: &self.instances,
                view: &view,
                cascades: &cascades,
                lighting,
            };
            Passes {
                renderer: self,
                scene: &scene,
                sky,
                attachments,
            }
            .encode(&mut encoder, target);
        }
        Ok(encoder.finish())
    }

    fn want_resources(&mut self, list: &DrawList, target: Target) {
        for draw in self.plan.draws() {
            if let Some(resident) = &self.instances.residents[draw.resident] {
                let (key, program) = resident.pipeline(draw.features);
                self.pipelines.want(key, program);
            }
        }
        // Also those out of view, so that turning the camera never waits for an upload.
        for batch in list.batches().filter(|batch| !batch.is_empty()) {
            self.materials
                .want(batch.material(), &mut self.textures, &mut self.pipelines);
        }
        let effects = [
            (list.environment.background == Background::Sky).then_some(Key::Background),
            list.grid.then_some(Key::Grid),
            (!self.overlay.lines[0].is_empty()).then_some(Key::Lines { on_top: false }),
            (!self.overlay.lines[1].is_empty()).then_some(Key::Lines { on_top: true }),
            (!self.plan.outlined.is_empty()).then_some(Key::Outline),
            (!self.overlay.screen.is_empty()).then_some(Key::Screen),
            target.conversion(),
        ];
        for key in effects.into_iter().flatten() {
            self.pipelines.want(key, None);
        }
    }

    /// Compiles pipelines, uploads images and filters the sky, all at once: they are most of the
    /// first frame.
    fn make_resources(&mut self, list: &DrawList) {
        let Self {
            gpu,
            layouts,
            pipelines,
            textures,
            sky,
            ..
        } = self;
        let panorama = list.environment.image.as_ref();
        sky.take_if(|sky| !sky.shows(panorama));
        if pipelines.has_work() || textures.has_work() || sky.is_none() {
            let (refused, _) = rayon::join(
                || pipelines.compile(gpu, layouts),
                || {
                    rayon::join(
                        || textures.upload(gpu),
                        || sky.get_or_insert_with(|| Sky::new(gpu, layouts, panorama)),
                    )
                },
            );
            for (program, message) in refused {
                self.shaders.refuse(program, &message);
            }
            textures.make_mipmaps(gpu, layouts, pipelines);
        }
        self.materials.bind(gpu, layouts, textures);
    }
}

impl std::fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter
            .debug_struct("Renderer")
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}
