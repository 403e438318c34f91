//! Small steps that many passes share.

use glam::Vec4;
use wgpu::{CommandEncoder, RenderPass, TextureView};

use crate::pipelines::{Key, Pipelines};

/// Draws `source` over all of `target` with one of the copying pipelines.
pub(crate) fn copy_pass(
    encoder: &mut CommandEncoder,
    pipelines: &Pipelines,
    key: Key,
    source: &wgpu::BindGroup,
    target: &TextureView,
) {
    let color = attachment(target, None, Vec4::W);
    let mut pass = begin(encoder, "copy", Some(color), None);
    cover(&mut pass, pipelines, key, source);
}

/// Draws one triangle over the whole viewport.
pub(crate) fn cover(
    pass: &mut RenderPass,
    pipelines: &Pipelines,
    key: Key,
    source: &wgpu::BindGroup,
) {
    if let Some(pipeline) = pipelines.get(key) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, source, &[]);
        pass.draw(0..3, 0..1);
    }
}

pub(crate) fn copy_texture(encoder: &mut CommandEncoder, from: &TextureView, to: &TextureView) {
    let (from, to) = (from.texture(), to.texture());
    encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), to.size());
}

/// A colour attachment that keeps what is in it.
pub(crate) fn loaded(view: &TextureView) -> wgpu::RenderPassColorAttachment<'_> {
    let mut color = attachment(view, None, Vec4::ZERO);
    color.ops.load = wgpu::LoadOp::Load;
    color
}

/// A colour attachment that starts cleared.
pub(crate) fn attachment<'a>(
    view: &'a TextureView,
    resolve_target: Option<&'a TextureView>,
    clear: Vec4,
) -> wgpu::RenderPassColorAttachment<'a> {
    // With one sample there is nothing to resolve.
    let (view, resolve_target) = match resolve_target {
        Some(target) if view.texture().sample_count() == 1 => (target, None),
        _ => (view, resolve_target),
    };
    let [r, g, b, a] = clear.as_dvec4().to_array();
    let store = if resolve_target.is_some() {
        wgpu::StoreOp::Discard
    } else {
        wgpu::StoreOp::Store
    };
    let ops = wgpu::Operations {
        load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
        store,
    };
    wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target,
        ops,
    }
}

pub(crate) fn begin<'a>(
    encoder: &'a mut CommandEncoder,
    label: &str,
    color: Option<wgpu::RenderPassColorAttachment>,
    depth: Option<(&TextureView, wgpu::StoreOp)>,
) -> RenderPass<'a> {
    begin_with(encoder, label, color, depth, wgpu::LoadOp::Clear(0.0))
}

/// The same, with a choice of whether the depth buffer starts cleared.
pub(crate) fn begin_with<'a>(
    encoder: &'a mut CommandEncoder,
    label: &str,
    color: Option<wgpu::RenderPassColorAttachment>,
    depth: Option<(&TextureView, wgpu::StoreOp)>,
    load: wgpu::LoadOp<f32>,
) -> RenderPass<'a> {
    let colors = [color];
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: if colors[0].is_some() { &colors } else { &[] },
        depth_stencil_attachment: depth.map(|(view, store)| {
            wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(wgpu::Operations { load, store }),
                stencil_ops: None,
            }
        }),
        ..Default::default()
    })
}
