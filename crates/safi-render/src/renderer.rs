//! One frame, from the list to the queue.

use std::collections::VecDeque;

use glam::UVec2;
use safi_draw::model::Image;
use safi_draw::{DrawList, View};

use crate::pass_runner::PassRunner;
use crate::pipelines::{Key, Need};
use crate::scene::GpuScene;
use crate::targets::{COLOR_FORMAT, offscreen};
use crate::timer::Timer;
use crate::view::{Access, ViewJob, ViewState};
use crate::{Error, FrameTimes, Gpu, Problem, RenderPasses, Target, backdrop, lamp_shadows};

/// Offscreen frames that may be on the GPU at once.
const FRAMES_IN_FLIGHT: usize = 2;
/// A view into an image with sides this long has shadow maps of the full size.
const FULL_SIZE: f32 = 2048.0;

/// Draws [`DrawList`]s. It keeps a GPU copy of each mesh, material and image that it has drawn,
/// and frees it in the first frame after the last `Arc` is dropped.
pub struct Renderer {
    scene: GpuScene,
    /// One for each view of the last frame.
    views: Vec<ViewState>,
    image_views: Vec<ViewState>,
    /// Kept while the views leave gaps.
    backdrop: Option<Box<(DrawList, ViewState)>>,
    compiles_in_background: bool,
    passes: PassRunner,
    timer: Timer,
    may_occlude: bool,
    offscreen: Option<wgpu::TextureView>,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
}

/// What the last frame took, and what is on the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Draw calls for meshes, in all passes and views.
    pub draw_calls: usize,
    /// Instances that were sent to the GPU because they were new or had changed.
    pub uploaded_instances: usize,
    /// Cascades that were drawn; one is kept while neither the scene nor its view moves.
    pub shadow_maps_drawn: usize,
    /// Sides of point, spot and area lights whose shadows were drawn; each light has six, and each
    /// is kept while nothing on that side moves.
    pub light_shadow_maps_drawn: usize,
    /// Light probes that were worked out. They rest once the bounced light has settled.
    pub probes_traced: usize,
    /// Draws and passes that were left out or made plainer, because their shaders were still being
    /// [compiled](Renderer::set_background_compiling).
    pub waiting_for_shaders: usize,
    /// Shaders for drawing that the frame stopped to compile. Each is a hitch.
    pub shaders_waited_for: usize,
    /// Shaders that other threads have yet to finish, with those that a later frame may want.
    pub shaders_in_background: usize,
    /// Bytes of the meshes held.
    pub mesh_bytes: u64,
    /// Bytes of the materials' images held, with their mipmaps.
    pub texture_bytes: u64,
}

impl Renderer {
    /// Quick: shaders are compiled by the first frame that needs them.
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            scene: GpuScene::new(gpu, Default::default()),
            views: Vec::new(),
            image_views: Vec::new(),
            backdrop: None,
            compiles_in_background: false,
            passes: PassRunner::default(),
            timer: Timer::default(),
            may_occlude: true,
            offscreen: None,
            in_flight: VecDeque::new(),
        }
    }

    /// The GPU that this draws on.
    pub fn gpu(&self) -> &Gpu {
        &self.scene.gpu
    }

    /// Runs these passes in every view from now on. Those that it already runs keep their state,
    /// so this can be called every frame.
    pub fn set_passes(&mut self, passes: &RenderPasses) {
        self.passes.set(passes);
    }

    /// Whether a busy view leaves out what is hidden, and the shadows that fall only on that. It
    /// does at first, but for views in which that has lately hidden little. The picture is the same
    /// either way.
    pub fn set_occlusion_culling(&mut self, on: bool) {
        self.states_mut()
            .for_each(|view| view.payoff = Default::default());
        self.may_occlude = on;
    }

    /// Whether frames after the first go on while new shaders are compiled on other threads, as
    /// they do in an app's window. Meanwhile, a new material is drawn more plainly or not at all, and
    /// a camera's effects stay as they were. It is off at first, and does nothing in a browser.
    pub fn set_background_compiling(&mut self, on: bool) {
        self.compiles_in_background = on && !safi_host::IS_WEB;
    }

    /// Whether to time each pass on the GPU. It does nothing on a card that has no timestamps.
    pub fn set_profiling(&mut self, on: bool) {
        self.timer.switch(&self.scene.gpu, on);
    }

    /// The times of the frames that the GPU has finished since the last call, oldest first.
    pub fn take_frame_times(&mut self) -> Vec<FrameTimes> {
        self.timer.take(&self.scene.gpu)
    }

    /// Waits for the GPU, and counts the triangles that culling left in the last frame: those drawn
    /// for the cameras, and those drawn into shadow maps.
    pub fn count_triangles(&self) -> Result<[u64; 2], Error> {
        self.states().try_fold([0; 2], |[seen, casting], view| {
            let own = view.count_triangles(&self.scene)?;
            Ok([seen + own[0], casting + own[1]])
        })
    }

    /// Submits the commands that draw `list` into `target` from each of its
    /// [`views`](DrawList::views), and does not wait for them. What those leave uncovered is black.
    pub fn draw(&mut self, list: &DrawList, target: Target) -> Result<(), Error> {
        self.submit_list(list, target, Access::Draw).map(drop)
    }

    /// Like [`draw`](Self::draw), from `view` in place of the list's own.
    pub fn draw_view(&mut self, list: &DrawList, view: View, target: Target) -> Result<(), Error> {
        self.draw_views(list, &[(view, target)])
    }

    /// Uploads the list once, and draws it from each view in turn. Views may share a target, and
    /// a later one covers an earlier one.
    ///
    /// Each view has shadow maps and depth and colour buffers of its own, which last until a call has
    /// fewer views. So give all of a frame's views at once, with ids or in a steady order.
    pub fn draw_views(&mut self, list: &DrawList, views: &[(View, Target)]) -> Result<(), Error> {
        self.submit(list, views, Access::Draw, None).map(drop)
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
        let view = kept.map_or_else(|| offscreen(self.gpu(), size), Ok)?;
        if self.in_flight.len() >= FRAMES_IN_FLIGHT {
            self.scene.gpu.wait(self.in_flight.pop_front())?;
        }
        let submission = self.submit_list(list, Target::new(&view), Access::Draw)?;
        self.in_flight.extend(submission);
        self.offscreen = Some(view);
        Ok(())
    }

    /// The last picture from [`draw_offscreen`](Self::draw_offscreen), as opaque 8-bit sRGB.
    pub fn read_offscreen(&self) -> Result<Image, Error> {
        self.gpu()
            .read_texture(self.offscreen.as_ref().ok_or(Error::NoPicture)?.texture())
    }

    /// Lets bounced light settle for the list's views, which otherwise takes up to 60 frames.
    pub fn settle(&mut self, list: &DrawList) -> Result<(), Error> {
        self.waiting_for_shaders(|own| own.draw_until_settled(list))
    }

    /// Runs `draw` with background compiling off, for a picture that must be complete.
    pub(crate) fn waiting_for_shaders<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> T {
        let was_on = std::mem::take(&mut self.compiles_in_background);
        let result = draw(self);
        self.compiles_in_background = was_on;
        result
    }

    fn draw_until_settled(&mut self, list: &DrawList) -> Result<(), Error> {
        let mut is_settling = list.lighting.bounce;
        while is_settling {
            // Probes do not depend on the picture's size.
            self.draw_offscreen(list, 32, 32)?;
            self.states_mut()
                .for_each(|view| view.finisher.forget_exposure());
            is_settling = self.stats().probes_traced > 0 || self.scene.traced.meshes.has_deferred;
        }
        Ok(())
    }

    /// Draws offscreen, with the light settled, and reads the picture back.
    pub fn screenshot(&mut self, list: &DrawList, width: u32, height: u32) -> Result<Image, Error> {
        self.settle(list)?;
        self.waiting_for_shaders(|own| own.draw_offscreen(list, width, height))?;
        self.read_offscreen()
    }

    /// Waits until the GPU has finished every frame.
    pub fn finish(&mut self) -> Result<(), Error> {
        self.in_flight.clear();
        self.gpu().wait(None)
    }

    /// What is wrong with the passes, and with the shaders, meshes and images that have been drawn
    /// and still exist, sorted by message. Each is also logged, once.
    pub fn problems(&self) -> Vec<&Problem> {
        let mut problems: Vec<_> = self
            .scene
            .problems()
            .chain(self.passes.problems())
            .collect();
        problems.sort_by_cached_key(ToString::to_string);
        problems.dedup();
        problems
    }

    /// Figures for the last frame.
    pub fn stats(&self) -> Stats {
        Stats {
            draw_calls: self.states().map(|view| view.draw_calls).sum(),
            uploaded_instances: self.scene.instances.uploaded,
            shadow_maps_drawn: self.states().map(|view| view.shadow_maps_drawn).sum(),
            light_shadow_maps_drawn: self.scene.lamp_shadows.drawn(),
            probes_traced: self.states().map(|view| view.probes.traced()).sum(),
            waiting_for_shaders: self.scene.pipelines.deferred,
            shaders_waited_for: self.scene.pipelines.waited_for,
            shaders_in_background: self.scene.pipelines.in_background(),
            mesh_bytes: self.scene.instances.mesh_bytes(),
            texture_bytes: self.scene.textures.bytes(),
        }
    }

    /// Draws all of the list's views.
    pub(crate) fn submit_list(
        &mut self,
        list: &DrawList,
        target: Target,
        access: Access,
    ) -> Result<Option<wgpu::SubmissionIndex>, Error> {
        let views: Vec<_> = list.views().collect();
        let has_gaps = !backdrop::are_covering(&views, target.size());
        let views: Vec<_> = views.into_iter().map(|view| (view, target)).collect();
        self.submit(list, &views, access, has_gaps.then_some(target))
    }

    /// `gaps` is a target to clear first.
    fn submit(
        &mut self,
        list: &DrawList,
        views: &[(View, Target)],
        access: Access,
        gaps: Option<Target>,
    ) -> Result<Option<wgpu::SubmissionIndex>, Error> {
        let gpu = &self.gpu().clone();
        gpu.check()?;
        gpu.catch_loss(|| {
            let result = self.record(list, views, access, gaps);
            self.end_frame(gpu, &result);
            result
        })?
    }

    fn record(
        &mut self,
        list: &DrawList,
        views: &[(View, Target)],
        access: Access,
        gaps: Option<Target>,
    ) -> Result<Option<wgpu::SubmissionIndex>, Error> {
        let (scene, timer) = (&mut self.scene, &mut self.timer);
        let gpu = &scene.gpu.clone();
        // The first picture has no earlier one to go on from.
        scene
            .pipelines
            .begin_frame(self.compiles_in_background && !self.views.is_empty());
        ViewState::assign(gpu, &mut self.views, views.iter().map(|own| own.0.id));
        ViewState::assign(
            gpu,
            &mut self.image_views,
            list.image_views.iter().map(|own| own.view.id),
        );
        scene.update(list)?;

        let pictures: Vec<_> = (scene.textures.pictures.iter())
            .map(|own| own.target.clone())
            .collect();
        let job = |index, view, target, access, share: f32| ViewJob {
            list,
            view,
            index,
            target,
            access,
            lighting: list.lighting,
            has_particles: !list.particles.is_empty(),
            shadow_halvings: (-share.log2()).clamp(0.0, 2.0) as u32,
            may_occlude: self.may_occlude,
        };
        let in_images = (views.len()..).zip(list.image_views.iter().zip(&pictures));
        let in_images = in_images.map(|(index, (own, picture))| {
            let share = own.size.max_element() as f32 / FULL_SIZE;
            job(
                index,
                &own.view,
                Target::new(picture),
                Access::Output,
                share,
            )
        });
        let on_screen = (views.iter().enumerate()).map(|(index, (view, target))| {
            job(index, view, *target, access, view.size.max_element())
        });
        let jobs: Vec<_> = in_images.chain(on_screen).collect();
        lamp_shadows::draw(scene, timer, list, &jobs)?;

        let (in_images, on_screen) = jobs.split_at(pictures.len());
        let mut last = None;
        for (state, &job) in self.image_views.iter_mut().zip(in_images) {
            scene
                .pipelines
                .want(Key::Copy(COLOR_FORMAT), None, Need::Now);
            if state.draw(scene, &mut self.passes, timer, job)?.is_some() {
                (scene.textures.without_mipmaps).push(job.target.view.texture().clone());
                (scene.textures).make_mipmaps(gpu, &scene.layouts, &scene.pipelines);
            }
        }
        self.backdrop.take_if(|_| gaps.is_none());
        if let Some(target) = gaps {
            scene.make_resources(list);
            let (own, state) = &mut **(self.backdrop)
                .get_or_insert_with(|| Box::new((DrawList::new(), ViewState::new(gpu))));
            backdrop::copy_screen(list, own);
            let job = ViewJob {
                list: own,
                view: &own.view(),
                index: 0,
                target,
                access,
                lighting: own.lighting,
                has_particles: false,
                shadow_halvings: 0,
                may_occlude: false,
            };
            last = state.draw(scene, &mut PassRunner::default(), timer, job)?;
        }
        for (state, &job) in self.views.iter_mut().zip(on_screen) {
            last = state.draw(scene, &mut self.passes, timer, job)?.or(last);
        }
        Ok(last)
    }

    fn states(&self) -> impl Iterator<Item = &ViewState> {
        self.views.iter().chain(&self.image_views)
    }

    fn states_mut(&mut self) -> impl Iterator<Item = &mut ViewState> {
        self.views.iter_mut().chain(&mut self.image_views)
    }

    fn end_frame<T>(&mut self, gpu: &Gpu, result: &Result<T, Error>) {
        match result {
            Ok(_) => self.timer.end_frame(gpu),
            Err(_) => self.timer.discard(),
        }
        if let Err(Error::OutOfMemory | Error::Refused(_)) = result {
            // Any cached resource may be the one that failed, so the next frame starts afresh.
            self.scene = GpuScene::new(gpu, std::mem::take(&mut self.scene.shaders));
            self.views.clear();
            self.image_views.clear();
            self.backdrop = None;
            self.passes.remake();
            self.in_flight.clear();
            self.offscreen = None;
        }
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
