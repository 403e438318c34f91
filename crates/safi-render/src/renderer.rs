//! One frame, from the list to the queue.

use std::collections::VecDeque;

use glam::UVec2;
use safi_draw::model::Image;
use safi_draw::{DrawList, View};

use crate::pass_runner::PassRunner;
use crate::scene::GpuScene;
use crate::targets::offscreen;
use crate::timer::Timer;
use crate::view::{ViewJob, ViewState};
use crate::{Error, FrameTimes, Gpu, Problem, RenderPasses, Target, lamp_shadows};

/// Offscreen frames that may be on the GPU at once.
const FRAMES_IN_FLIGHT: usize = 2;

/// Draws [`DrawList`]s. It keeps a GPU copy of each mesh, material and image that it has drawn,
/// and frees it in the first frame after the last `Arc` is dropped.
pub struct Renderer {
    scene: GpuScene,
    /// One for each view of the last frame.
    views: Vec<ViewState>,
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
        (self.views.iter_mut()).for_each(|view| view.payoff = Default::default());
        self.may_occlude = on;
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
        self.views.iter().try_fold([0; 2], |[seen, casting], view| {
            let own = view.count_triangles(&self.scene)?;
            Ok([seen + own[0], casting + own[1]])
        })
    }

    /// Submits the commands that draw `list` into `target`, and does not wait for them.
    pub fn draw(&mut self, list: &DrawList, target: Target) -> Result<(), Error> {
        self.draw_view(list, list.view(), target)
    }

    /// Like [`draw`](Self::draw), from `view` in place of the list's own camera.
    pub fn draw_view(&mut self, list: &DrawList, view: View, target: Target) -> Result<(), Error> {
        self.draw_views(list, &[(view, target)])
    }

    /// Uploads the list once, and draws it from each view in turn. Views may share a target, and
    /// a later one covers an earlier one.
    ///
    /// Each place in `views` has shadow maps and depth and colour buffers of its own, which last
    /// until a call has fewer views. So give all of a frame's views at once, in a steady order.
    pub fn draw_views(&mut self, list: &DrawList, views: &[(View, Target)]) -> Result<(), Error> {
        self.submit(list, views, false).map(drop)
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
        let submission = self.submit(list, &[(list.view(), Target::new(&view))], false)?;
        self.in_flight.extend(submission);
        self.offscreen = Some(view);
        Ok(())
    }

    /// The last picture from [`draw_offscreen`](Self::draw_offscreen), as opaque 8-bit sRGB.
    pub fn read_offscreen(&self) -> Result<Image, Error> {
        self.gpu()
            .read_texture(self.offscreen.as_ref().ok_or(Error::NoPicture)?.texture())
    }

    /// Lets bounced light settle for the list's own view, which otherwise takes up to 60 frames.
    pub fn settle(&mut self, list: &DrawList) -> Result<(), Error> {
        let mut is_settling = list.lighting.bounce;
        while is_settling {
            // Probes do not depend on the picture's size.
            self.draw_offscreen(list, 4, 4)?;
            (self.views.iter_mut()).for_each(|view| view.finisher.forget_exposure());
            is_settling = self.stats().probes_traced > 0 || self.scene.traced.meshes.has_deferred;
        }
        Ok(())
    }

    /// Draws offscreen, with the light settled, and reads the picture back.
    pub fn screenshot(&mut self, list: &DrawList, width: u32, height: u32) -> Result<Image, Error> {
        self.settle(list)?;
        self.draw_offscreen(list, width, height)?;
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
            draw_calls: self.views.iter().map(|view| view.draw_calls).sum(),
            uploaded_instances: self.scene.instances.uploaded,
            shadow_maps_drawn: self.views.iter().map(|view| view.shadow_maps_drawn).sum(),
            light_shadow_maps_drawn: self.scene.lamp_shadows.drawn(),
            probes_traced: self.views.iter().map(|view| view.probes.traced()).sum(),
            mesh_bytes: self.scene.instances.mesh_bytes(),
            texture_bytes: self.scene.textures.bytes(),
        }
    }

    /// With `passes_on_target`, each view must fill a target that `attachments::picture` made.
    pub(crate) fn submit(
        &mut self,
        list: &DrawList,
        views: &[(View, Target)],
        passes_on_target: bool,
    ) -> Result<Option<wgpu::SubmissionIndex>, Error> {
        let gpu = &self.gpu().clone();
        gpu.check()?;
        gpu.catch_loss(|| self.submit_on(gpu, list, views, passes_on_target))?
    }

    fn submit_on(
        &mut self,
        gpu: &Gpu,
        list: &DrawList,
        views: &[(View, Target)],
        passes_on_target: bool,
    ) -> Result<Option<wgpu::SubmissionIndex>, Error> {
        self.views.resize_with(views.len(), || ViewState::new(gpu));
        let result = self.scene.update(list).and_then(|()| {
            lamp_shadows::draw(&mut self.scene, &mut self.timer, list, views)?;
            let mut last = None;
            for (index, (state, &(ref view, target))) in
                self.views.iter_mut().zip(views).enumerate()
            {
                let job = ViewJob {
                    list,
                    view,
                    index,
                    target,
                    passes_on_target,
                    may_occlude: self.may_occlude,
                };
                last = state
                    .draw(&mut self.scene, &mut self.passes, &mut self.timer, job)?
                    .or(last);
            }
            Ok(last)
        });
        match result {
            Ok(_) => self.timer.end_frame(gpu),
            Err(_) => self.timer.discard(),
        }
        if let Err(Error::OutOfMemory | Error::Refused(_)) = result {
            // Any cached resource may be the one that failed, so the next frame starts afresh.
            self.scene = GpuScene::new(gpu, std::mem::take(&mut self.scene.shaders));
            self.views.clear();
            self.passes.remake();
            self.in_flight.clear();
            self.offscreen = None;
        }
        result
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
