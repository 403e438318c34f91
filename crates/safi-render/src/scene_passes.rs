//! Records the renderer's own passes for one view, once its draws are planned.

use std::ops::Range;

use glam::{UVec2, Vec3, Vec4};
use safi_draw::{Background, DrawList, Lighting};
use wgpu::{BindingResource, CommandEncoder, RenderPass, StoreOp, TextureView};

use crate::attachments::Attachments;
use crate::buffer::Buffer;
use crate::cascade::Cascade;
use crate::commands::{attachment, begin, begin_with, copy_pass, copy_texture, cover, loaded};
use crate::frame::{FrameUniform, pixels_per_point};
use crate::layouts::bind;
use crate::mesh_draws::MeshDraws;
use crate::pipelines::Key;
use crate::plan::Draw;
use crate::route::Route;
use crate::scene::GpuScene;
use crate::shadows::{MAX_CASCADES, Stills};
use crate::sky::Sky;
use crate::targets::HDR_FORMAT;
use crate::view::ViewState;
use crate::{Target, ambient_occlusion};

/// A view whose resources are all ready.
pub(crate) struct ScenePasses<'a> {
    pub(crate) list: &'a DrawList,
    pub(crate) lighting: Lighting,
    pub(crate) scene: &'a GpuScene,
    pub(crate) sky: &'a Sky,
    pub(crate) state: &'a ViewState,
    pub(crate) attachments: &'a Attachments,
    pub(crate) route: Route,
    /// Where the tone-mapped picture goes.
    pub(crate) picture: &'a TextureView,
}

impl ScenePasses<'_> {
    fn depth_samples(&self) -> &TextureView {
        let is_read =
            self.route.reads_depth || self.route.occludes || self.state.particles.are_soft;
        self.attachments.depth_samples(is_read)
    }

    /// Draws the depth of the instances that are large in the picture.
    pub(crate) fn occluders(&self, encoder: &mut CommandEncoder) {
        self.state
            .cull
            .pick_occluders(&self.scene.pipelines.kernels, encoder);
        let depth = (self.depth_samples(), StoreOp::Store);
        let mut pass = begin(encoder, "occluders", None, Some(depth));
        pass.set_bind_group(0, &self.unlit_frame_group(&self.state.frame_buffer), &[]);
        self.meshes(&mut pass, &self.state.plan.occluders);
    }

    pub(crate) fn cull(&self, encoder: &mut CommandEncoder) {
        let (cull, kernels) = (&self.state.cull, &self.scene.pipelines.kernels);
        if self.route.occludes {
            (cull.occlusion).reduce(&self.scene.gpu, kernels, encoder, self.depth_samples());
        }
        cull.make_lists(kernels, encoder, self.route.occludes);
    }

    pub(crate) fn shadows(
        &self,
        encoder: &mut CommandEncoder,
        mut frame: FrameUniform,
        cascades: &[Option<Cascade>; MAX_CASCADES],
    ) {
        let ViewState {
            shadows,
            plan,
            cascade_buffers,
            ..
        } = self.state;
        for (index, cascade) in cascades.iter().enumerate() {
            let Some(cascade) = cascade else { continue };
            frame.look_through(cascade.clip_from_world);
            cascade_buffers[index].write(&self.scene.gpu, 0, &[frame]);
            let group = self.unlit_frame_group(&cascade_buffers[index]);
            let draw = |encoder: &mut CommandEncoder, layer, load, draws| {
                let mut pass = begin_with(
                    encoder,
                    "shadows",
                    None,
                    Some((layer, StoreOp::Store)),
                    load,
                );
                let [x, y, width, height] = cascade.scissor.to_array();
                pass.set_scissor_rect(x, y, width, height);
                pass.set_bind_group(0, &group, &[]);
                self.meshes(&mut pass, draws);
            };
            let mut load = wgpu::LoadOp::Clear(0.0);
            if shadows.stills[index] == Stills::Renewed {
                draw(
                    encoder,
                    &shadows.still_layers[index],
                    load,
                    &plan.still_shadows[index],
                );
            }
            if shadows.stills[index] != Stills::Direct {
                shadows.copy_stills(encoder, index);
                load = wgpu::LoadOp::Load;
            }
            draw(encoder, &shadows.layers[index], load, &plan.shadows[index]);
        }
    }

    pub(crate) fn ambient_occlusion(&self, encoder: &mut CommandEncoder) {
        let pictures = self.attachments.openness();
        let depth = (&pictures.depth, StoreOp::Store);
        let mut pass = begin(encoder, "depth for occlusion", None, Some(depth));
        pass.set_bind_group(0, &self.unlit_frame_group(&self.state.frame_buffer), &[]);
        let draws = &self.state.plan.opaque;
        (self.mesh_draws()).record_as(&mut pass, draws, ambient_occlusion::depth_variant);
        drop(pass);
        pictures.find(encoder, self.scene);
    }

    pub(crate) fn probes(&self, encoder: &mut CommandEncoder) {
        (self.state.probes).run(self.scene, encoder, &self.frame_group(false));
    }

    pub(crate) fn particles(&self, encoder: &mut CommandEncoder) {
        (self.state.particles).run(self.scene, encoder, &self.frame_group(false));
    }

    pub(crate) fn silhouette(&self, encoder: &mut CommandEncoder) {
        let ViewState {
            plan, frame_buffer, ..
        } = self.state;
        if !plan.outlined.is_empty() {
            let [samples, resolved] = self.attachments.silhouette();
            let color = attachment(samples, Some(resolved), Vec4::W);
            let mut pass = begin(encoder, "silhouette", Some(color), None);
            pass.set_bind_group(0, &self.unlit_frame_group(frame_buffer), &[]);
            self.meshes(&mut pass, &plan.outlined);
        }
    }

    /// Draws the world, and the overlays too unless a pass comes between the two.
    pub(crate) fn scene(&self, encoder: &mut CommandEncoder) {
        let ViewState {
            plan,
            overlay,
            particles,
            ..
        } = self.state;
        let Route {
            hdr, reads_depth, ..
        } = self.route;
        let background = self.list.environment.background;
        let clear = match background {
            Background::Color(color) if color.is_finite() => color.clamp(Vec3::ZERO, Vec3::ONE),
            _ => Vec3::ZERO,
        };
        let (samples, glass) = (self.attachments.color_samples(hdr), plan.first_glass());
        let clear = clear.extend(if hdr {
            self.route.background_alpha
        } else {
            1.0
        });
        let keeps_depth = reads_depth || self.route.late_overlays && overlay.tests_depth;
        // The pass is broken where the picture or the depth so far must be read.
        let begin = |encoder: &mut CommandEncoder, is_first: bool, is_last: bool| {
            let resolves = !hdr && (is_last || self.attachments.samples == 1);
            let mut color = attachment(samples, resolves.then_some(self.picture), clear);
            let mut load = wgpu::LoadOp::Load;
            if !is_first {
                color.ops.load = wgpu::LoadOp::Load;
            } else if !self.route.occludes {
                load = wgpu::LoadOp::Clear(0.0);
            }
            let store = if is_last && !keeps_depth {
                StoreOp::Discard
            } else {
                StoreOp::Store
            };
            let depth = (self.depth_samples(), store);
            begin_with(encoder, "picture", Some(color), Some(depth), load).forget_lifetime()
        };
        let mut pass = begin(encoder, true, glass.is_none() && !particles.are_soft);
        let group = self.frame_group(false);
        pass.set_bind_group(0, &group, &[]);

        self.meshes(&mut pass, &plan.opaque);
        if background == Background::Sky {
            let panorama = Some(&self.sky.panorama);
            self.effect(&mut pass, Key::Background { hdr }, panorama, 3, 0..1);
        }
        if self.route.grid {
            self.effect(&mut pass, Key::Grid { hdr }, None, 4, 0..1);
        }
        self.quads(&mut pass, Key::Lines { hdr }, None, &overlay.lines[0]);
        if particles.are_soft {
            drop(pass);
            self.resolve_depth(encoder);
            pass = begin(encoder, false, glass.is_none());
            pass.set_bind_group(0, &group, &[]);
        }
        let (places, split) = (&plan.emitter_places, glass.unwrap_or(plan.blended.len()));
        let behind = places.partition_point(|&place| place <= split);
        self.blended(&mut pass, 0..split, 0..behind);
        if glass.is_some() {
            drop(pass);
            self.backdrop(encoder);
            pass = begin(encoder, false, true);
            pass.set_bind_group(0, &self.frame_group(true), &[]);
            self.blended(&mut pass, split..plan.blended.len(), behind..places.len());
        }
        if !self.route.late_overlays {
            self.draw_overlays(&mut pass);
        }
    }

    /// Draws some of the blended meshes, with these emitters' particles among them.
    fn blended(&self, pass: &mut RenderPass, mut draws: Range<usize>, emitters: Range<usize>) {
        let (
            ViewState {
                plan, particles, ..
            },
            scene,
        ) = (self.state, self.scene);
        let mut group = None;
        for nth in emitters {
            let place = plan.emitter_places[nth];
            self.meshes(
                pass,
                &plan.blended[std::mem::replace(&mut draws.start, place)..place],
            );
            let group = group.get_or_insert_with(|| {
                // Any depth texture will do where none is read.
                let depth = match particles.are_soft {
                    true => self.attachments.depth(),
                    false => &self.state.shadows.layers[0],
                };
                particles.group(scene, depth)
            });
            pass.set_bind_group(2, &*group, &[]);
            particles.draw(pass, scene, self.list, nth, self.route.hdr);
        }
        self.meshes(pass, &plan.blended[draws]);
    }

    /// Copies the light so far, ever more blurred, for glass to show.
    fn backdrop(&self, encoder: &mut CommandEncoder) {
        let GpuScene {
            gpu,
            layouts,
            pipelines,
            ..
        } = self.scene;
        let samples = layouts.bind_samples(gpu, self.attachments.color_samples(true));
        let (mut key, mut source) = (Key::ResolveLight, samples);
        for level in &self.attachments.backdrop().levels {
            copy_pass(encoder, pipelines, key, &source, level);
            (key, source) = (Key::Copy(HDR_FORMAT), self.texture_group(level));
        }
    }

    /// Makes the single-sampled light and depth that passes work on.
    pub(crate) fn resolve(&self, encoder: &mut CommandEncoder) {
        let GpuScene {
            gpu,
            layouts,
            pipelines,
            ..
        } = self.scene;
        if self.route.hdr {
            let samples = layouts.bind_samples(gpu, self.attachments.color_samples(true));
            let light = self.attachments.picture(true);
            copy_pass(encoder, pipelines, Key::ResolveLight, &samples, light);
        }
        if self.route.reads_depth {
            self.resolve_depth(encoder);
        }
    }

    fn resolve_depth(&self, encoder: &mut CommandEncoder) {
        let samples = (self.scene.layouts).bind_samples(&self.scene.gpu, self.depth_samples());
        let depth = (self.attachments.depth(), StoreOp::Store);
        let mut pass = begin(encoder, "resolve depth", None, Some(depth));
        cover(
            &mut pass,
            &self.scene.pipelines,
            Key::ResolveDepth,
            &samples,
        );
    }

    /// Runs the view's own full-screen effect, on the light or on the finished colours.
    pub(crate) fn view_shader(&self, encoder: &mut CommandEncoder, hdr: bool) {
        let (Some((key, _)), scene) = (&self.state.shader, self.scene) else {
            return;
        };
        let picture = if hdr {
            self.attachments.picture(true)
        } else {
            self.picture
        };
        let copy = self.attachments.picture_copy(hdr);
        copy_texture(encoder, picture, copy);
        let resources = [
            self.state.shader_buffer.binding(),
            BindingResource::TextureView(copy),
            BindingResource::Sampler(&scene.layouts.sampler),
            BindingResource::TextureView(self.attachments.depth()),
        ];
        let group = bind(&scene.gpu, &scene.layouts.full_screen, resources);
        let mut pass = begin(encoder, "screen effect", Some(loaded(picture)), None);
        cover(&mut pass, &scene.pipelines, *key, &group);
    }

    /// Draws the overlays on a picture that passes have changed since it was resolved.
    pub(crate) fn late_overlays(&self, encoder: &mut CommandEncoder) {
        let copy = self.attachments.picture_copy(false);
        copy_texture(encoder, self.picture, copy);
        let samples = self.attachments.color_samples(false);
        let color = attachment(samples, Some(self.picture), Vec4::W);
        let depth = (self.depth_samples(), StoreOp::Discard);
        let load = match self.state.overlay.tests_depth {
            true => wgpu::LoadOp::Load,
            false => wgpu::LoadOp::Clear(0.0),
        };
        let mut pass = begin_with(encoder, "overlays", Some(color), Some(depth), load);
        let copy = self.texture_group(copy);
        cover(&mut pass, &self.scene.pipelines, Key::CopyToSamples, &copy);
        pass.set_bind_group(0, &self.frame_group(false), &[]);
        self.draw_overlays(&mut pass);
    }

    /// Copies the finished picture to its place in the target.
    pub(crate) fn output(&self, encoder: &mut CommandEncoder, target: Target, origin: UVec2) {
        let size = self.attachments.size;
        let color = match size == target.size() {
            true => attachment(target.view, None, Vec4::W),
            false => loaded(target.view),
        };
        let mut pass = begin(encoder, "output", Some(color), None);
        let (origin, size) = (origin.as_vec2(), size.as_vec2());
        pass.set_viewport(origin.x, origin.y, size.x, size.y, 0.0, 1.0);
        let picture = self.texture_group(self.picture);
        cover(
            &mut pass,
            &self.scene.pipelines,
            target.conversion(),
            &picture,
        );
    }

    fn texture_group(&self, texture: &TextureView) -> wgpu::BindGroup {
        self.scene.layouts.bind_texture(&self.scene.gpu, texture)
    }

    fn unlit_frame_group(&self, frame: &Buffer) -> wgpu::BindGroup {
        let resources = [frame.binding(), self.scene.instances.buffer.binding()];
        bind(&self.scene.gpu, &self.scene.layouts.unlit_frame, resources)
    }

    fn frame_group(&self, for_glass: bool) -> wgpu::BindGroup {
        let ViewState {
            lights,
            shadows,
            probes,
            decals,
            ..
        } = self.state;
        let or_unused = |view| {
            BindingResource::TextureView(Option::unwrap_or(view, &self.scene.textures.magenta))
        };
        let has_openness = self.lighting.ambient_occlusion;
        let resources = [
            self.state.frame_buffer.binding(),
            self.scene.instances.buffer.binding(),
            lights.buffer.binding(),
            lights.cells.buffer.binding(),
            BindingResource::TextureView(&self.sky.cube),
            BindingResource::Sampler(&self.sky.sampler),
            BindingResource::TextureView(&shadows.array),
            BindingResource::Sampler(&shadows.sampler),
            BindingResource::TextureView(&self.scene.lamp_shadows.maps.array),
            or_unused(has_openness.then(|| &self.attachments.openness().smooth)),
            // A shader may have no more textures, and glass takes no decals.
            or_unused(match for_glass {
                true => Some(&self.attachments.backdrop().whole),
                false => self.scene.decal_atlas.view.as_ref(),
            }),
            or_unused(probes.atlases().map(|[light, _]| light)),
            or_unused(probes.atlases().map(|[_, depth]| depth)),
            probes.uniform.binding(),
            self.scene.traced.meshes.buffer.binding(),
            self.scene.traced.buffer.binding(),
            decals.buffer.binding(),
            decals.cells.buffer.binding(),
        ];
        bind(&self.scene.gpu, &self.scene.layouts.frame, resources)
    }

    fn draw_overlays(&self, pass: &mut RenderPass) {
        let overlay = &self.state.overlay;
        self.outline(pass);
        self.quads(pass, Key::LinesOnTop, None, &overlay.lines[1]);
        let atlas = overlay.atlas.as_ref().map(|atlas| &atlas.group);
        self.quads(pass, Key::Screen, atlas, &overlay.screen);
    }

    fn outline(&self, pass: &mut RenderPass) {
        let plan = &self.state.plan;
        if plan.outlined.is_empty() {
            return;
        }
        let size = self.attachments.size;
        let margin = 2.0 * pixels_per_point(self.list) + 2.0;
        let low = (plan.outlined_area.0 * size.as_vec2() - margin)
            .as_uvec2()
            .min(size);
        let high = (plan.outlined_area.1 * size.as_vec2() + margin)
            .as_uvec2()
            .clamp(low, size);
        pass.set_scissor_rect(low.x, low.y, high.x - low.x, high.y - low.y);
        let silhouette = self.texture_group(&self.attachments.silhouette()[1]);
        self.effect(pass, Key::Outline, Some(&silhouette), 3, 0..1);
        pass.set_scissor_rect(0, 0, size.x, size.y);
    }

    fn quads(
        &self,
        pass: &mut RenderPass,
        key: Key,
        texture: Option<&wgpu::BindGroup>,
        quads: &Range<u32>,
    ) {
        if !quads.is_empty() {
            pass.set_vertex_buffer(0, self.state.overlay.buffer.raw.slice(..));
            self.effect(pass, key, texture, 4, quads.clone());
        }
    }

    fn effect(
        &self,
        pass: &mut RenderPass,
        key: Key,
        texture: Option<&wgpu::BindGroup>,
        vertices: u32,
        instances: Range<u32>,
    ) {
        let Some(pipeline) = self.scene.pipelines.get(key) else {
            return;
        };
        pass.set_pipeline(pipeline);
        if let Some(texture) = texture {
            pass.set_bind_group(1, texture, &[]);
        }
        pass.draw(0..vertices, instances);
    }

    fn mesh_draws(&self) -> MeshDraws<'_> {
        MeshDraws {
            list: self.list,
            scene: self.scene,
            listed: &self.state.plan.listed_buffer,
            view: Some(self.state),
        }
    }

    fn meshes(&self, pass: &mut RenderPass, draws: &[Draw]) {
        self.mesh_draws().record(pass, draws);
    }
}
