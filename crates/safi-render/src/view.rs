//! Draws one view: culls for its camera, and then runs the list of passes.

use std::sync::Arc;

use safi_draw::{DrawList, Effects, Lighting, View};
use wgpu::{CommandEncoder, SubmissionIndex};

use crate::attachments::Attachments;
use crate::buffer::Buffer;
use crate::camera::Camera;
use crate::cascade::Cascade;
use crate::commands::copy_texture;
use crate::custom::{Program, Purpose};
use crate::decals::Decals;
use crate::effects::Finisher;
use crate::features::Features;
use crate::frame::{FrameUniform, exposure};
use crate::full_screen::Settings;
use crate::gpu_cull::GpuCull;
use crate::kernels::Kernel;
use crate::lights::Lights;
use crate::overlay::Overlay;
use crate::particles::Particles;
use crate::pass_context::PassInputs;
use crate::pass_runner::PassRunner;
use crate::payoff::Payoff;
use crate::pipelines::{Key, Need};
use crate::plan::{Draw, Plan, SceneInView, Source};
use crate::probes::Probes;
use crate::route::{Format, Route};
use crate::scene::GpuScene;
use crate::scene_passes::ScenePasses;
use crate::shadows::{MAX_CASCADES, Shadows};
use crate::timer::Timer;
use crate::{Error, Gpu, PassStage, Target, occlusion};

/// What the renderer keeps for one view from frame to frame.
pub(crate) struct ViewState {
    pub(crate) lights: Lights,
    pub(crate) shadows: Shadows,
    pub(crate) probes: Probes,
    pub(crate) decals: Decals,
    pub(crate) particles: Particles,
    /// The view's own full-screen effect, and its settings.
    pub(crate) shader: Option<(Key, Arc<Program>)>,
    pub(crate) shader_buffer: Buffer,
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
    /// That of the view which it last drew.
    id: u64,
    /// Whether the last frame had a plugin's pass that needs the scene as light.
    had_hdr_pass: bool,
    /// How the last frame was drawn.
    last: Option<(Format, Effects)>,
    /// The format whose pipelines have been asked for ahead.
    pub(crate) looked_ahead: Option<Format>,
}

/// What a view may do with its target.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    /// Only copy the finished picture there, since the scene may show the target.
    Output,
    Draw,
    /// The target is one that `attachments::picture` made.
    DrawAndCopy,
}

/// One view to draw in this frame.
#[derive(Clone, Copy)]
pub(crate) struct ViewJob<'a> {
    pub(crate) list: &'a DrawList,
    pub(crate) view: &'a View,
    pub(crate) index: usize,
    pub(crate) target: Target<'a>,
    pub(crate) access: Access,
    /// The list's, less what is not ready yet.
    pub(crate) lighting: Lighting,
    /// Whether the list has any, and they can be worked out yet.
    pub(crate) has_particles: bool,
    /// How many times the sun's shadow maps are halved, for a view that is small.
    pub(crate) shadow_halvings: u32,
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
            decals: Decals::new(gpu),
            particles: Particles::new(gpu),
            shader: None,
            shader_buffer: uniform(),
            last: None,
            looked_ahead: None,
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
            id: 0,
            had_hdr_pass: false,
        }
    }

    /// Leaves one state for each id: the one that it had, or else one that is spare or new.
    pub(crate) fn assign(
        gpu: &Gpu,
        states: &mut Vec<Self>,
        ids: impl Iterator<Item = u64> + Clone,
    ) {
        if ids.clone().eq(states.iter().map(|state| state.id)) {
            return;
        }
        let mut spare = std::mem::take(states);
        let own = |id| Some(spare.remove(spare.iter().position(|state| state.id == id)?));
        let kept: Vec<_> = ids.clone().map(own).collect();
        let mut spare = spare.into_iter();
        states.extend(ids.zip(kept).map(|(id, state)| {
            Self {
                id,
                ..state
                    .or_else(|| spare.next())
                    .unwrap_or_else(|| Self::new(gpu))
            }
        }));
    }

    /// The format that the scene's pipelines are for, if the plugins' passes stay as they were.
    fn with_passes(&self, format: Format) -> Format {
        Format {
            hdr: format.hdr || self.had_hdr_pass,
            ..format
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
        let mut held = None;
        let (mut job, mut format) = (job, Format::of(job.view, &scene.instances));
        // The view goes on as it was until the pipelines for another format are ready.
        match self.last {
            Some((last, effects))
                if scene.pipelines.may_defer
                    && last != format
                    && !self.can_change_to(scene, self.with_passes(format)) =>
            {
                let view = held.insert(job.view.clone().with_effects(effects));
                view.shader.take_if(|own| own.hdr && !last.hdr);
                (job.view, format) = (view, last);
            }
            _ => self.last = Some((format, job.view.effects)),
        }
        for kernel in Kernel::PROBES
            .into_iter()
            .filter(|_| job.list.lighting.bounce)
        {
            job.lighting.bounce &= scene.pipelines.want_kernel(kernel, Need::Soon);
        }
        job.has_particles =
            job.has_particles && (scene.pipelines).want_kernel(Kernel::UpdateParticles, Need::Soon);
        // Those of another size are freed first, so that a resize never holds both.
        let samples = format.samples;
        let kept =
            (self.attachments.take()).filter(|kept| (kept.size, kept.samples) == (size, samples));
        let attachments = kept.unwrap_or_else(|| Attachments::new(&scene.gpu, size, samples));
        scene.pipelines.one_sample = samples == 1;
        let drawn = self.draw_through(&attachments, scene, passes, timer, (job, format));
        self.attachments = Some(attachments);
        drawn
    }

    fn draw_through(
        &mut self,
        attachments: &Attachments,
        scene: &mut GpuScene,
        passes: &mut PassRunner,
        timer: &mut Timer,
        (job, format): (ViewJob, Format),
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
        let mut route = Route::new(job, attachments.size, format, &recorded);
        route.occludes = job.may_occlude
            && occlusion::is_worthwhile(&scene.instances, camera)
            && (self.payoff).should_cull(job, attachments.size, self.lights.in_view());
        let cascades = self.plan(scene, job, camera, route)?;
        route.late_overlays &= self.overlay_pipelines().next().is_some();
        self.shader = job.view.shader.as_ref().and_then(|own| {
            let program = scene.shaders.program(&own.custom.shader, Purpose::View)?;
            let settings = Settings::new(camera, list.time, own.custom.uniforms);
            self.shader_buffer.write(gpu, 0, &[settings]);
            let (id, hdr) = (program.id, own.hdr);
            Some((Key::ViewShader { program: id, hdr }, program))
        });
        self.want_pipelines(scene, job, route);
        self.had_hdr_pass = recorded.iter().any(|pass| pass.stage == PassStage::Hdr);
        self.look_ahead(scene, self.with_passes(format));
        scene.make_resources(list);
        gpu.check()?;
        let Some(sky) = &scene.sky else {
            return Ok(None);
        };
        let exposure = exposure(job.view);
        let frame = FrameUniform::new(list, camera, job.view, self, sky);
        self.frame_buffer.write(gpu, 0, &[frame]);
        match job.lighting.bounce {
            true => (self.probes).update(scene, list, camera, &self.lights, exposure)?,
            false => self.probes.clear(gpu),
        }
        let effects = &job.view.effects;
        self.finisher.update(gpu, effects, list.time);
        if job.lighting.ambient_occlusion {
            attachments.openness().aim(gpu, camera);
        }

        let picture = match route.direct {
            true => target.view,
            false => attachments.picture(false),
        };
        let own = ScenePasses {
            list,
            lighting: job.lighting,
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
            commands.record("skinning", |encoder| {
                self.plan.skinning.run(&scene.pipelines.kernels, encoder)
            });
        }
        commands.record("shadows", |encoder| own.shadows(encoder, frame, &cascades));
        if job.lighting.ambient_occlusion {
            commands.record("ambient occlusion", |encoder| {
                own.ambient_occlusion(encoder)
            });
        }
        if self.probes.traced() > 0 {
            commands.record("bounced light", |encoder| own.probes(encoder));
        }
        if !self.particles.seen.is_empty() {
            commands.record("particles", |encoder| own.particles(encoder));
        }
        commands.record("scene", |encoder| {
            own.silhouette(encoder);
            own.scene(encoder);
            own.resolve(encoder);
        });
        let run_shader = |commands: &mut Commands, hdr| {
            if job.view.shader.as_ref().is_some_and(|own| own.hdr == hdr) {
                commands.record("screen effect", |encoder| own.view_shader(encoder, hdr));
            }
        };
        run_shader(&mut commands, true);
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
        run_shader(&mut commands, false);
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
        match scene.pipelines.lacks_shadows {
            true => self.shadows.forget(),
            false => self.shadows.mark_drawn(),
        }
        if route.occludes {
            self.payoff.measure(gpu, &self.cull);
        }
        Ok(commands.last)
    }

    /// Finds the lights and the draws that the camera needs, and gives the cascades to draw.
    fn plan(
        &mut self,
        scene: &GpuScene,
        job: ViewJob,
        camera: &Camera,
        route: Route,
    ) -> Result<[Option<Cascade>; MAX_CASCADES], Error> {
        let (GpuScene { gpu, instances, .. }, ViewJob { list, view, .. }) = (scene, job);
        self.lights.update(scene, list, exposure(view), camera)?;
        self.decals.update(scene, list, camera)?;
        self.particles.update(gpu, job, camera)?;
        self.overlay.update(gpu, &scene.layouts, job, camera)?;
        let (sun, mut maps) = (self.lights.sun, list.shadows);
        let to_sun = (sun.shadows && view.layers != 0).then_some(sun.towards);
        maps.resolution >>= job.shadow_halvings;
        self.shadows.fit(gpu, maps, camera, to_sun, instances);
        let cascades = self.shadows.stale(instances);

        let (mut lighting, wanted) = (self.lights.features(), job.lighting);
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
            layers: view.layers,
            decal_layers: self.decals.layers,
            emitters: &self.particles.seen,
            overlays: view.overlays,
            occludes: route.occludes,
        };
        self.plan.make(gpu, &seen, &mut self.cull)?;
        self.cull.prepare(scene, &seen)?;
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
