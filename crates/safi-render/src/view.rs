//! Draws one view: culls for its camera, and then runs the list of passes.

use safi_draw::{Background, DrawList, View};
use wgpu::{CommandEncoder, SubmissionIndex};

use crate::attachments::Attachments;
use crate::buffer::Buffer;
use crate::camera::Camera;
use crate::cascade::Cascade;
use crate::commands::copy_texture;
use crate::effects::{self, Finisher};
use crate::features::Features;
use crate::frame::{FrameUniform, exposure};
use crate::gpu_cull::GpuCull;
use crate::lights::Lights;
use crate::overlay::Overlay;
use crate::pass_context::PassInputs;
use crate::pass_runner::PassRunner;
use crate::payoff::Payoff;
use crate::pipelines::Key;
use crate::plan::{Draw, Plan, SceneInView, Source};
use crate::probes::Probes;
use crate::route::{Route, samples};
use crate::scene::GpuScene;
use crate::scene_passes::ScenePasses;
use crate::shadows::{MAX_CASCADES, Shadows};
use crate::targets::HDR_FORMAT;
use crate::timer::Timer;
use crate::{Error, Gpu, PassStage, Target};
use crate::{ambient_occlusion, occlusion};

/// What the renderer keeps for one view from frame to frame.
pub(crate) struct ViewState {
    pub(crate) lights: Lights,
    pub(crate) shadows: Shadows,
    pub(crate) probes: Probes,
    pub(crate) finisher: Finisher,
    pub(crate) plan: Plan,
    pub(crate) cull: GpuCull,
    pub(crate) payoff: Payoff,
    pub(crate) overlay: Overlay,
    pub(crate) frame_buffer: Buffer,
    pub(crate) cascade_buffers: [Buffer; MAX_CASCADES],
    pub(crate) draw_calls: usize,
    pub(crate) shadow_maps_drawn: usize,
    attachments: Option<Attachments>,
}

/// One view to draw in this frame.
#[derive(Clone, Copy)]
pub(crate) struct ViewJob<'a> {
    pub(crate) list: &'a DrawList,
    pub(crate) view: &'a View,
    pub(crate) index: usize,
    pub(crate) target: Target<'a>,
    /// Whether passes may draw on the target itself, which saves a copy.
    pub(crate) passes_on_target: bool,
    /// Whether occlusion culling is allowed.
    pub(crate) may_occlude: bool,
}

impl ViewState {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let uniform = || Buffer::new(gpu, "frame", wgpu::BufferUsages::UNIFORM);
        Self {
            lights: Lights::new(gpu),
            shadows: Shadows::new(gpu),
            probes: Probes::new(gpu),
            finisher: Finisher::new(gpu),
            plan: Plan::new(gpu),
            cull: GpuCull::new(gpu),
            payoff: Payoff::default(),
            overlay: Overlay::new(gpu),
            frame_buffer: uniform(),
            cascade_buffers: std::array::from_fn(|_| uniform()),
            draw_calls: 0,
            shadow_maps_drawn: 0,
            attachments: None,
        }
    }

    /// Gives the last submission, or `None` if the view has no pixels.
    pub(crate) fn draw(
        &mut self,
        scene: &mut GpuScene,
        passes: &mut PassRunner,
        timer: &mut Timer,
        job: ViewJob,
    ) -> Result<Option<SubmissionIndex>, Error> {
        (self.draw_calls, self.shadow_maps_drawn) = (0, 0);
        let (_, size) = job.view.pixels(job.target.size());
        if size.min_element() == 0 {
            return Ok(None);
        }
        // Those of another size are freed first, so that a resize never holds both.
        let samples = samples(job.view);
        let kept =
            (self.attachments.take()).filter(|kept| (kept.size, kept.samples) == (size, samples));
        let attachments = kept.unwrap_or_else(|| Attachments::new(&scene.gpu, size, samples));
        scene.pipelines.one_sample = samples == 1;
        let drawn = self.draw_through(&attachments, scene, passes, timer, job);
        self.attachments = Some(attachments);
        drawn
    }

    fn draw_through(
        &mut self,
        attachments: &Attachments,
        scene: &mut GpuScene,
        passes: &mut PassRunner,
        timer: &mut Timer,
        job: ViewJob,
    ) -> Result<Option<SubmissionIndex>, Error> {
        let ViewJob { list, target, .. } = job;
        let gpu = &scene.gpu.clone();
        let camera = &Camera::new(&job.view.camera, attachments.size);
        // The plugins record first, since what they ask for decides how the scene is drawn.
        let mut recorded = passes.record(PassInputs {
            gpu,
            job,
            camera,
            attachments,
        });
        let mut route = Route::new(job, attachments.size, &recorded, &scene.instances);
        route.occludes = job.may_occlude
            && occlusion::is_worthwhile(&scene.instances, camera)
            && self.payoff.should_cull();
        let cascades = self.plan(scene, job, camera, route)?;
        route.late_overlays &= self.overlay_pipelines().next().is_some();
        self.want_pipelines(scene, job, route);
        scene.make_resources(list);
        gpu.check()?;
        let Some(sky) = &scene.sky else {
            return Ok(None);
        };
        let exposure = exposure(job.view);
        let frame = FrameUniform::new(list, camera, job.view, &self.lights, &self.shadows, sky);
        self.frame_buffer.write(gpu, 0, &[frame]);
        (self.probes).update(scene, list, camera, &self.lights, exposure)?;
        let effects = &job.view.effects;
        self.finisher.update(gpu, effects, list.time);
        if list.lighting.ambient_occlusion {
            attachments.openness().aim(gpu, camera);
        }

        let picture = match route.direct {
            true => target.view,
            false => attachments.picture(false),
        };
        let own = ScenePasses {
            list,
            scene,
            sky,
            state: self,
            attachments,
            route,
            picture,
        };
        let mut run = |stage, commands: &mut Commands| {
            for pass in recorded.extract_if(.., |pass| pass.stage == stage) {
                let hdr = stage == PassStage::Hdr;
                if pass.reads_source {
                    let from = if hdr {
                        attachments.picture(true)
                    } else {
                        picture
                    };
                    copy_texture(commands.encoder(), from, attachments.picture_copy(hdr));
                }
                commands.submit()?;
                let name = commands
                    .timer
                    .is_on()
                    .then(|| passes.name_of(&pass).to_owned());
                passes.submit(gpu, pass);
                name.inspect(|name| commands.record(name, |_| ()));
            }
            Ok::<(), Error>(())
        };

        let mut commands = Commands::new(gpu, timer);
        commands.record("", |_| ());
        if route.occludes {
            commands.record("occluders", |encoder| own.occluders(encoder));
        }
        commands.record("culling", |encoder| own.cull(encoder));
        if !self.plan.skinning.is_empty() {
            commands.record("skinning", |encoder| self.plan.skinning.run(encoder));
        }
        commands.record("shadows", |encoder| own.shadows(encoder, frame, &cascades));
        if list.lighting.ambient_occlusion {
            commands.record("ambient occlusion", |encoder| {
                own.ambient_occlusion(encoder)
            });
        }
        if self.probes.traced() > 0 {
            commands.record("bounced light", |encoder| own.probes(encoder));
        }
        commands.record("scene", |encoder| {
            own.silhouette(encoder);
            own.scene(encoder);
            own.resolve(encoder);
        });
        run(PassStage::Hdr, &mut commands)?;
        if route.hdr {
            commands.record("tone mapping", |encoder| {
                self.finisher
                    .tone_map(encoder, scene, attachments, effects, picture)
            });
        }
        if route.smooths {
            commands.record("FXAA", |encoder| {
                self.finisher
                    .smooth_edges(encoder, scene, attachments, picture)
            });
        }
        run(PassStage::Display, &mut commands)?;
        if route.late_overlays {
            commands.record("overlays", |encoder| own.late_overlays(encoder));
        }
        run(PassStage::Overlay, &mut commands)?;
        if !route.direct {
            let origin = job.view.pixels(target.size()).0;
            commands.record("output", |encoder| own.output(encoder, target, origin));
        }
        commands.submit()?;
        self.shadows.mark_drawn();
        if route.occludes {
            self.payoff.measure(gpu, &self.cull);
        }
        Ok(commands.last)
    }

    /// Finds the lights and the draws that the camera needs, and gives the cascades to draw.
    fn plan(
        &mut self,
        scene: &GpuScene,
        ViewJob { list, view, .. }: ViewJob,
        camera: &Camera,
        route: Route,
    ) -> Result<[Option<Cascade>; MAX_CASCADES], Error> {
        let GpuScene { gpu, instances, .. } = scene;
        self.lights.update(scene, list, exposure(view), camera)?;
        let size = camera.size.as_vec2();
        self.overlay
            .update(gpu, &scene.layouts, list, size, view.overlays)?;
        let to_sun = self.lights.sun.shadows.then_some(self.lights.sun.towards);
        self.shadows
            .fit(gpu, list.shadows, camera, to_sun, instances);
        let cascades = self.shadows.stale(instances);

        let (mut lighting, wanted) = (self.lights.features(), list.lighting);
        let has_lamps = lighting.contains(Features::LIGHTS);
        lighting.set(Features::SHADOWS, self.shadows.any());
        lighting.set(
            Features::LAMP_SHADOWS,
            has_lamps && scene.lamp_shadows.is_wanted,
        );
        lighting.set(Features::AMBIENT_OCCLUSION, wanted.ambient_occlusion);
        lighting.set(Features::BOUNCE, wanted.bounce);
        lighting.set(Features::REFLECTIONS, wanted.bounce && wanted.reflections);
        let seen = SceneInView {
            list,
            instances,
            view: camera,
            cascades: &cascades,
            stills: self.shadows.stills,
            lighting,
            hdr: route.hdr,
            samples: samples(view),
            overlays: view.overlays,
            occludes: route.occludes,
        };
        self.plan.make(gpu, &seen, &mut self.cull)?;
        self.cull.prepare(gpu, &seen)?;
        self.plan.skinning.prepare(scene, &self.cull.keys)?;
        self.draw_calls = self.plan.draws().count();
        self.shadow_maps_drawn = cascades.iter().flatten().count();
        Ok(cascades)
    }

    /// The triangles in each list of draws, read back from the GPU where that has culled them.
    pub(crate) fn count_triangles(&self, scene: &GpuScene) -> Result<[u64; 2], Error> {
        let arguments = scene.gpu.read_buffer(&self.cull.draw_buffer.raw)?;
        // After a frame that failed, the plan may be ahead of the buffer.
        let word = |at: u64| {
            let word = arguments.as_chunks().0.get(at as usize / 4);
            word.map_or(0, |word| u64::from(u32::from_ne_bytes(*word)))
        };
        let triangles =
            |draw: &Draw| match (&draw.source, &scene.instances.residents[draw.resident]) {
                (Source::Culled(list), _) => word(list.arguments) / 3 * word(list.arguments + 4),
                (Source::Listed(range), Some(resident)) => {
                    u64::from(resident.mesh.indices(draw.detail).1 / 3) * range.len() as u64
                }
                (Source::Listed(_), None) => 0,
            };
        let seen = self.plan.opaque.iter().chain(&self.plan.blended);
        let casting = self
            .plan
            .shadows
            .iter()
            .chain(&self.plan.still_shadows)
            .flatten();
        Ok([seen.map(triangles).sum(), casting.map(triangles).sum()])
    }

    fn overlay_pipelines(&self) -> impl Iterator<Item = Key> {
        let keys = [
            (!self.plan.outlined.is_empty()).then_some(Key::Outline),
            (!self.overlay.lines[1].is_empty()).then_some(Key::LinesOnTop),
            (!self.overlay.screen.is_empty()).then_some(Key::Screen),
        ];
        keys.into_iter().flatten()
    }

    fn want_pipelines(&self, scene: &mut GpuScene, job: ViewJob, route: Route) {
        scene
            .pipelines
            .want_draws(&scene.instances, self.plan.draws());
        let has_openness = job.list.lighting.ambient_occlusion;
        for draw in self.plan.opaque.iter().filter(|_| has_openness) {
            if let Some(resident) = &scene.instances.residents[draw.resident]
                && let Some(features) = ambient_occlusion::depth_variant(resident, draw.features)
            {
                let (key, program) = resident.pipeline(features);
                scene.pipelines.want(key, program);
            }
        }
        let (hdr, has_bloom) = (route.hdr, effects::has_bloom(&job.view.effects));
        let keys = [
            has_openness.then_some(Key::FindHorizons),
            has_openness.then_some(Key::BlurOcclusion),
            hdr.then_some(Key::Copy(HDR_FORMAT)),
            has_bloom.then_some(Key::BloomStart),
            has_bloom.then_some(Key::BloomDown),
            has_bloom.then_some(Key::BloomUp),
            route.smooths.then_some(Key::SmoothEdges),
            (job.list.environment.background == Background::Sky).then_some(Key::Background { hdr }),
            route.grid.then_some(Key::Grid { hdr }),
            (!self.overlay.lines[0].is_empty()).then_some(Key::Lines { hdr }),
            hdr.then_some(Key::ResolveLight),
            hdr.then_some(Key::ToneMap),
            route.reads_depth.then_some(Key::ResolveDepth),
            route.late_overlays.then_some(Key::CopyToSamples),
            (!route.direct).then(|| job.target.conversion()),
        ];
        for key in keys.into_iter().flatten().chain(self.overlay_pipelines()) {
            scene.pipelines.want(key, None);
        }
    }
}

/// The renderer's own commands, which are submitted whenever a plugin's come next.
struct Commands<'a> {
    gpu: &'a Gpu,
    timer: &'a mut Timer,
    encoder: Option<CommandEncoder>,
    last: Option<SubmissionIndex>,
}

impl<'a> Commands<'a> {
    fn new(gpu: &'a Gpu, timer: &'a mut Timer) -> Self {
        Self {
            gpu,
            timer,
            encoder: None,
            last: None,
        }
    }

    fn encoder(&mut self) -> &mut CommandEncoder {
        let device = &self.gpu.device;
        (self.encoder).get_or_insert_with(|| device.create_command_encoder(&Default::default()))
    }

    /// Records one pass, under its name in the profiler.
    fn record(&mut self, name: &str, work: impl FnOnce(&mut CommandEncoder)) {
        work(self.encoder());
        if let Some(encoder) = &mut self.encoder {
            self.timer.mark(encoder, name);
        }
    }

    fn submit(&mut self) -> Result<(), Error> {
        if let Some(commands) = self.encoder.take().map(CommandEncoder::finish) {
            // Submitting commands that name a failed resource would only bury the first error.
            self.gpu.check()?;
            self.last = Some(self.gpu.queue.submit([commands]));
        }
        self.gpu.check()
    }
}
