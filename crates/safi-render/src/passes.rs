//! Records a planned frame's render passes.

use std::ops::Range;

use glam::Vec3;
use safi_draw::{Background, DrawList};
use wgpu::{BindingResource, CommandEncoder, RenderPass, TextureView};

use crate::buffer::Buffer;
use crate::features::Features;
use crate::frame::{FrameUniform, pixels_per_point};
use crate::layouts::bind;
use crate::meshes::STREAMS;
use crate::pipelines::{Key, Pipelines};
use crate::plan::{Draw, Scene, Source};
use crate::sky::Sky;
use crate::targets::Attachments;
use crate::{Renderer, Target};

/// A frame whose resources are all ready.
pub(crate) struct Passes<'a> {
    pub(crate) renderer: &'a Renderer,
    pub(crate) scene: &'a Scene<'a>,
    pub(crate) sky: &'a Sky,
    pub(crate) attachments: &'a Attachments,
}

impl Passes<'_> {
    pub(crate) fn encode(&self, encoder: &mut CommandEncoder, target: Target) {
        let Renderer {
            gpu,
            layouts,
            lights,
            shadows,
            pipelines,
            ..
        } = self.renderer;
        let frame = FrameUniform::new(self.scene.list, self.scene.view, lights, shadows, self.sky);
        self.renderer.frame_buffer.write(gpu, 0, &[frame]);
        self.shadow_passes(encoder, frame);
        self.silhouette_pass(encoder);
        if let Some(conversion) = target.conversion() {
            let unconverted = self.attachments.unconverted(gpu, layouts);
            self.main_pass(encoder, &unconverted.view);
            copy_pass(
                encoder,
                pipelines,
                conversion,
                &unconverted.group,
                target.view,
            );
        } else {
            self.main_pass(encoder, target.view);
        }
    }

    fn unlit_frame_group(&self, frame: &Buffer) -> wgpu::BindGroup {
        let Renderer {
            gpu,
            layouts,
            instances,
            ..
        } = self.renderer;
        bind(
            gpu,
            &layouts.unlit_frame,
            [frame.binding(), instances.buffer.binding()],
        )
    }

    fn shadow_passes(&self, encoder: &mut CommandEncoder, mut frame: FrameUniform) {
        let Renderer {
            gpu,
            shadows,
            plan,
            cascade_buffers,
            ..
        } = self.renderer;
        for (index, cascade) in self.scene.cascades.iter().enumerate() {
            let Some(cascade) = cascade else { continue };
            frame.clip_from_world = cascade.clip_from_world;
            cascade_buffers[index].write(gpu, 0, &[frame]);
            let mut pass = begin(
                encoder,
                "shadows",
                None,
                Some((&shadows.layers[index], wgpu::StoreOp::Store)),
            );
            let [x, y, width, height] = cascade.scissor.to_array();
            pass.set_scissor_rect(x, y, width, height);
            pass.set_bind_group(0, &self.unlit_frame_group(&cascade_buffers[index]), &[]);
            self.meshes(&mut pass, &plan.shadows[index]);
        }
    }

    fn silhouette_pass(&self, encoder: &mut CommandEncoder) {
        let Renderer {
            gpu,
            layouts,
            plan,
            frame_buffer,
            ..
        } = self.renderer;
        if !plan.outlined.is_empty() {
            let (multisampled, resolved) = self.attachments.silhouette(gpu, layouts);
            let color = attachment(multisampled, Some(&resolved.view), Vec3::ZERO);
            let mut pass = begin(encoder, "silhouette", Some(color), None);
            pass.set_bind_group(0, &self.unlit_frame_group(frame_buffer), &[]);
            self.meshes(&mut pass, &plan.outlined);
        }
    }

    fn main_pass(&self, encoder: &mut CommandEncoder, resolved: &TextureView) {
        let Renderer {
            gpu,
            layouts,
            lights,
            shadows,
            plan,
            overlay,
            ..
        } = self.renderer;
        let list = self.scene.list;
        let clear = match list.environment.background {
            Background::Color(color) if color.is_finite() => color,
            _ => Vec3::ZERO,
        };
        let color = attachment(&self.attachments.color, Some(resolved), clear);
        let mut pass = begin(
            encoder,
            "picture",
            Some(color),
            Some((&self.attachments.depth, wgpu::StoreOp::Discard)),
        );
        let resources = [
            self.renderer.frame_buffer.binding(),
            self.renderer.instances.buffer.binding(),
            lights.buffer.binding(),
            lights.mask_buffer.binding(),
            BindingResource::TextureView(&self.sky.cube),
            BindingResource::Sampler(&self.sky.sampler),
            BindingResource::TextureView(&shadows.array),
            BindingResource::Sampler(&shadows.sampler),
        ];
        pass.set_bind_group(0, &bind(gpu, &layouts.frame, resources), &[]);

        self.meshes(&mut pass, &plan.opaque);
        if list.environment.background == Background::Sky {
            self.effect(
                &mut pass,
                Key::Background,
                Some(&self.sky.panorama),
                3,
                0..1,
            );
        }
        if list.grid {
            self.effect(&mut pass, Key::Grid, None, 4, 0..1);
        }
        self.quads(
            &mut pass,
            Key::Lines { on_top: false },
            None,
            &overlay.lines[0],
        );
        self.meshes(&mut pass, &plan.blended);
        self.outline(&mut pass, list);
        self.quads(
            &mut pass,
            Key::Lines { on_top: true },
            None,
            &overlay.lines[1],
        );
        self.quads(
            &mut pass,
            Key::Screen,
            overlay.atlas.as_ref().map(|atlas| &atlas.group),
            &overlay.screen,
        );
    }

    fn outline(&self, pass: &mut RenderPass, list: &DrawList) {
        let Renderer {
            gpu, layouts, plan, ..
        } = self.renderer;
        if plan.outlined.is_empty() {
            return;
        }
        let size = self.attachments.size;
        let margin = 2.0 * pixels_per_point(list) + 2.0;
        let low = (plan.outlined_area.0 * size.as_vec2() - margin)
            .as_uvec2()
            .min(size);
        let high = (plan.outlined_area.1 * size.as_vec2() + margin)
            .as_uvec2()
            .clamp(low, size);
        pass.set_scissor_rect(low.x, low.y, high.x - low.x, high.y - low.y);
        self.effect(
            pass,
            Key::Outline,
            Some(&self.attachments.silhouette(gpu, layouts).1.group),
            3,
            0..1,
        );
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
            pass.set_vertex_buffer(0, self.renderer.overlay.buffer.raw.slice(..));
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
        let Some(pipeline) = self.renderer.pipelines.get(key) else {
            return;
        };
        pass.set_pipeline(pipeline);
        if let Some(texture) = texture {
            pass.set_bind_group(1, texture, &[]);
        }
        pass.draw(0..vertices, instances);
    }

    fn meshes(&self, pass: &mut RenderPass, draws: &[Draw]) {
        let Renderer {
            pipelines,
            materials,
            instances,
            plan,
            cull,
            ..
        } = self.renderer;
        let mut bound_mesh = None;
        let mut listed_is_bound = false;
        for draw in draws {
            let Some(resident) = &instances.residents[draw.resident] else {
                continue;
            };
            let Some(batch) = self.scene.list.get(resident.id) else {
                continue;
            };
            let Some(pipeline) = pipelines.get(resident.pipeline(draw.features).0) else {
                continue;
            };
            pass.set_pipeline(pipeline);
            let has_surface = draw.features.contains(Features::SURFACE);
            if has_surface {
                pass.set_bind_group(1, materials.group(batch.material()), &[]);
            }
            if let Some(poses) = &resident.poses {
                pass.set_bind_group(2, poses.group.as_ref(), &[]);
            }

            let mesh = &*resident.mesh;
            let wanted = Some((std::ptr::from_ref(mesh), draw.features));
            if std::mem::replace(&mut bound_mesh, wanted) != wanted {
                let streams = STREAMS.iter().zip(&mesh.streams);
                let streams =
                    streams.filter(|(stream, _)| draw.features.contains(stream.needed_by));
                for (slot, buffer) in (1..).zip(streams.filter_map(|(_, buffer)| buffer.as_ref())) {
                    pass.set_vertex_buffer(slot, buffer.slice(..));
                }
                let indices = mesh
                    .welded_indices
                    .get()
                    .filter(|_| !has_surface)
                    .unwrap_or(&mesh.indices);
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            }
            match &draw.source {
                Source::Listed(range) => {
                    if !std::mem::replace(&mut listed_is_bound, true) {
                        pass.set_vertex_buffer(0, plan.listed_buffer.raw.slice(..));
                    }
                    pass.draw_indexed(0..mesh.index_count, 0, range.clone());
                }
                Source::Culled(indirect) => {
                    listed_is_bound = false;
                    pass.set_vertex_buffer(0, cull.visible.raw.slice(indirect.visible..));
                    pass.draw_indexed_indirect(&cull.draw_buffer.raw, indirect.arguments);
                }
            }
        }
    }
}

/// Draws `source` over all of `target` with one of the copying pipelines.
pub(crate) fn copy_pass(
    encoder: &mut CommandEncoder,
    pipelines: &Pipelines,
    key: Key,
    source: &wgpu::BindGroup,
    target: &TextureView,
) {
    let Some(pipeline) = pipelines.get(key) else {
        return;
    };
    let mut pass = begin(
        encoder,
        "copy",
        Some(attachment(target, None, Vec3::ZERO)),
        None,
    );
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, source, &[]);
    pass.draw(0..3, 0..1);
}

fn attachment<'a>(
    view: &'a TextureView,
    resolve_target: Option<&'a TextureView>,
    clear: Vec3,
) -> wgpu::RenderPassColorAttachment<'a> {
    let [r, g, b] = clear.as_dvec3().to_array();
    let store = if resolve_target.is_some() {
        wgpu::StoreOp::Discard
    } else {
        wgpu::StoreOp::Store
    };
    let ops = wgpu::Operations {
        load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
        store,
    };
    wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target,
        ops,
    }
}

fn begin<'a>(
    encoder: &'a mut CommandEncoder,
    label: &str,
    color: Option<wgpu::RenderPassColorAttachment>,
    depth: Option<(&TextureView, wgpu::StoreOp)>,
) -> RenderPass<'a> {
    let colors = [color];
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: if colors[0].is_some() { &colors } else { &[] },
        depth_stencil_attachment: depth.map(|(view, store)| {
            wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0.0),
                    store,
                }),
                stencil_ops: None,
            }
        }),
        ..Default::default()
    })
}
