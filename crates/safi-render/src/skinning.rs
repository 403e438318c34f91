//! Skinning a large batch once for the picture and all its shadow maps.

use wgpu::{BindGroup, BufferUsages, CommandEncoder};

use crate::buffer::Buffer;
use crate::features::Features;
use crate::instances::Resident;
use crate::kernels::{Kernel, Kernels};
use crate::layouts::bind;
use crate::scene::GpuScene;
use crate::{Error, Gpu};

/// The most bytes of skinned vertices for one view. Further batches are skinned in each pass.
const MOST_BYTES: u64 = 128 << 20;
/// As in the shader.
const GROUP: u32 = 64;

struct Wanted {
    resident: usize,
    first_key: u32,
}

struct Skinned {
    /// The compute shader's `Job`, and the vertex shader's `PoseLayout`.
    layouts: [Buffer; 2],
    vertices: Buffer,
    /// For those two shaders.
    groups: Option<[BindGroup; 2]>,
    workgroups: [u32; 2],
}

#[derive(Default)]
pub(crate) struct Skinning {
    wanted: Vec<Wanted>,
    bytes: u64,
    /// One for each that is wanted.
    skinned: Vec<Skinned>,
}

fn stride(resident: &Resident) -> u32 {
    let extras = resident.features & (Features::NORMALS | Features::TANGENTS);
    1 + extras.bits().count_ones()
}

fn bytes(resident: &Resident) -> u64 {
    let vectors = u64::from(resident.mesh.vertex_count) * u64::from(stride(resident));
    16 * vectors * resident.spheres.len() as u64
}

impl Skinning {
    pub(crate) fn clear(&mut self) {
        self.wanted.clear();
        self.bytes = 0;
    }

    /// Asks for a batch to be skinned after culling, and returns whether it will be. Batches must
    /// come in the order of their indices.
    pub(crate) fn add(&mut self, gpu: &Gpu, resident: &Resident, first_key: u32) -> bool {
        let kind = resident.features & (Features::POSED | Features::SORTED | Features::MOVED);
        let most_groups = gpu.device.limits().max_compute_workgroups_per_dimension;
        let groups =
            (resident.spheres.len() as u32).max(resident.mesh.vertex_count.div_ceil(GROUP));
        let fits = self.bytes + bytes(resident) <= MOST_BYTES.min(gpu.max_storage_bytes());
        let is_added = kind == Features::SKIN && fits && groups <= most_groups;
        if is_added {
            self.bytes += bytes(resident);
            let resident = resident.id.index();
            self.wanted.push(Wanted {
                resident,
                first_key,
            });
        }
        is_added
    }

    pub(crate) fn prepare(&mut self, scene: &GpuScene, keys: &Buffer) -> Result<(), Error> {
        let gpu = &scene.gpu;
        self.skinned.resize_with(self.wanted.len(), || Skinned {
            layouts: [(); 2].map(|()| Buffer::new(gpu, "skin layout", BufferUsages::UNIFORM)),
            vertices: Buffer::new(
                gpu,
                "the size of skinned vertices in bytes",
                BufferUsages::STORAGE,
            ),
            groups: None,
            workgroups: [0; 2],
        });
        for (wanted, own) in self.wanted.iter().zip(&mut self.skinned) {
            own.groups = None;
            let Some(resident) = &scene.instances.residents[wanted.resident] else {
                continue;
            };
            let (mesh, [positions, normals, tangents, .., influences]) =
                (&resident.mesh, &resident.mesh.streams);
            let (Some(poses), Some(positions), Some(influences)) =
                (&resident.poses, positions, influences)
            else {
                continue;
            };
            let pipeline = scene.pipelines.kernels.get(Kernel::Skin);
            own.vertices.fit(gpu, bytes(resident))?;
            for (layout, first) in own.layouts.iter().zip([wanted.first_key, resident.first]) {
                layout.write(
                    gpu,
                    0,
                    &[
                        first,
                        mesh.joints.len() as u32,
                        stride(resident),
                        mesh.vertex_count,
                    ],
                );
            }
            // Any buffer will do for a stream that the shader does not read.
            let [normals, tangents] =
                [normals, tangents].map(|one| one.as_ref().unwrap_or(influences));
            let (job, vertices) = (&own.layouts[0].raw, &own.vertices.raw);
            let writing = [
                job,
                &keys.raw,
                &poses.joints.raw,
                influences,
                positions,
                normals,
                tangents,
                vertices,
            ];
            let writing = writing.map(wgpu::Buffer::as_entire_binding);
            let writing = bind(gpu, &pipeline.get_bind_group_layout(0), writing);
            let reading = [&own.layouts[1], &own.vertices, &poses.joints, &poses.joints];
            let reading = bind(gpu, &scene.layouts.poses, reading.map(Buffer::binding));
            own.groups = Some([writing, reading]);
            own.workgroups = [
                mesh.vertex_count.div_ceil(GROUP),
                resident.spheres.len() as u32,
            ];
        }
        Ok(())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.wanted.is_empty()
    }

    pub(crate) fn run(&self, kernels: &Kernels, encoder: &mut CommandEncoder) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for own in &self.skinned {
            if let Some([writing, _]) = &own.groups {
                pass.set_pipeline(kernels.get(Kernel::Skin));
                pass.set_bind_group(0, writing, &[]);
                pass.dispatch_workgroups(own.workgroups[0], own.workgroups[1], 1);
            }
        }
    }

    /// What takes the place of a batch's poses in its draws.
    pub(crate) fn group(&self, resident: usize) -> Option<&BindGroup> {
        let nth = self
            .wanted
            .binary_search_by_key(&resident, |one| one.resident);
        Some(&self.skinned.get(nth.ok()?)?.groups.as_ref()?[1])
    }
}
