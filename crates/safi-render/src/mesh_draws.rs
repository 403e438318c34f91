//! Records planned draws of meshes into a pass.

use safi_draw::DrawList;
use wgpu::RenderPass;

use crate::buffer::Buffer;
use crate::features::Features;
use crate::instances::Resident;
use crate::meshes::STREAMS;
use crate::plan::{Draw, Source};
use crate::scene::GpuScene;
use crate::view::ViewState;

pub(crate) struct MeshDraws<'a> {
    pub(crate) list: &'a DrawList,
    pub(crate) scene: &'a GpuScene,
    /// The instances of the draws that the CPU has culled.
    pub(crate) listed: &'a Buffer,
    /// For draws that the GPU has culled or skinned.
    pub(crate) view: Option<&'a ViewState>,
}

impl MeshDraws<'_> {
    pub(crate) fn record(&self, pass: &mut RenderPass, draws: &[Draw]) {
        self.record_as(pass, draws, |_, features| Some(features));
    }

    /// Draws each with the features that `variant` gives it, or not at all.
    pub(crate) fn record_as(
        &self,
        pass: &mut RenderPass,
        draws: &[Draw],
        variant: fn(&Resident, Features) -> Option<Features>,
    ) {
        let GpuScene {
            pipelines,
            materials,
            instances,
            ..
        } = self.scene;
        let mut bound_mesh = None;
        let mut listed_is_bound = false;
        for draw in draws {
            let Some(resident) = &instances.residents[draw.resident] else {
                continue;
            };
            let Some(batch) = self.list.get(resident.id) else {
                continue;
            };
            let Some(features) = variant(resident, draw.features) else {
                continue;
            };
            let Some((features, pipeline)) = pipelines.mesh(resident.pipeline(features).0) else {
                continue;
            };
            pass.set_pipeline(pipeline);
            let has_surface = features.contains(Features::SURFACE);
            if has_surface {
                pass.set_bind_group(1, materials.group(batch.material()), &[]);
            }
            if let Some(view) = self.view.filter(|_| features.contains(Features::SKINNED)) {
                pass.set_bind_group(2, view.plan.skinning.group(draw.resident), &[]);
            } else if let Some(poses) = &resident.poses {
                pass.set_bind_group(2, poses.group.as_ref(), &[]);
            }

            let mesh = &*resident.mesh;
            let wanted = Some((std::ptr::from_ref(mesh), features, draw.detail));
            let (indices, index_count) = mesh.indices(draw.detail);
            if std::mem::replace(&mut bound_mesh, wanted) != wanted {
                let streams = STREAMS.iter().zip(&mesh.streams);
                let streams = streams.filter(|(stream, _)| features.contains(stream.needed_by));
                for (slot, buffer) in (1..).zip(streams.filter_map(|(_, buffer)| buffer.as_ref())) {
                    pass.set_vertex_buffer(slot, buffer.slice(..));
                }
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            }
            match &draw.source {
                Source::Listed(range) => {
                    if !std::mem::replace(&mut listed_is_bound, true) {
                        pass.set_vertex_buffer(0, self.listed.raw.slice(..));
                    }
                    pass.draw_indexed(0..index_count, 0, range.clone());
                }
                Source::Culled(indirect) => {
                    let Some(ViewState { cull, .. }) = self.view else {
                        continue;
                    };
                    listed_is_bound = false;
                    pass.set_vertex_buffer(0, cull.visible.raw.slice(indirect.visible..));
                    pass.draw_indexed_indirect(&cull.draw_buffer.raw, indirect.arguments);
                }
            }
        }
    }
}
