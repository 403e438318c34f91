//! Meshes on the GPU.

use bytemuck::{Pod, Zeroable, cast_slice};
use glam::Vec3A;
use safi_draw::model::Mesh;
use wgpu::{BufferUsages, vertex_attr_array};

use crate::buffer::filled;
use crate::detail::{Detail, Details};
use crate::features::Features;
use crate::volume::Aabb;
use crate::{Gpu, Problem};

/// One vertex buffer. Attributes stay apart so that a shadow pass reads positions only.
pub(crate) struct Stream {
    pub(crate) needed_by: Features,
    pub(crate) stride: u64,
    pub(crate) attributes: &'static [wgpu::VertexAttribute],
}

const fn stream(
    needed_by: Features,
    stride: u64,
    attributes: &'static [wgpu::VertexAttribute],
) -> Stream {
    Stream {
        needed_by,
        stride,
        attributes,
    }
}

pub(crate) const STREAMS: [Stream; 7] = [
    stream(Features::empty(), 12, &vertex_attr_array![1 => Float32x3]),
    stream(Features::NORMALS, 12, &vertex_attr_array![2 => Float32x3]),
    stream(Features::TANGENTS, 16, &vertex_attr_array![3 => Float32x4]),
    stream(Features::UV0, 8, &vertex_attr_array![4 => Float32x2]),
    stream(Features::UV1, 8, &vertex_attr_array![5 => Float32x2]),
    stream(Features::COLORS, 16, &vertex_attr_array![6 => Float32x4]),
    stream(
        Features::SKIN,
        16,
        &vertex_attr_array![7 => Uint16x4, 8 => Unorm16x4],
    ),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SkinVertex {
    joints: [u16; 4],
    weights: [u16; 4],
}

pub(crate) struct GpuMesh {
    /// In the order of [`STREAMS`].
    pub(crate) streams: [Option<wgpu::Buffer>; 7],
    pub(crate) indices: wgpu::Buffer,
    pub(crate) index_count: u32,
    pub(crate) vertex_count: u32,
    pub(crate) details: Details,
    pub(crate) morph_offsets: Option<wgpu::Buffer>,
    pub(crate) bounds: Aabb,
    /// Each joint that moves a vertex, in order, with the box of those vertices. The GPU gets only
    /// these, since a part of a character uses few of its skeleton's.
    pub(crate) joints: Vec<(usize, Aabb)>,
    /// For each morph target, the farthest that it moves a vertex.
    pub(crate) morph_reach: Vec<f32>,
    /// Whether any view has drawn it, with any material.
    pub(crate) has_been_seen: std::sync::atomic::AtomicBool,
}

impl GpuMesh {
    /// `None` for a mesh with nothing to draw.
    pub(crate) fn new(gpu: &Gpu, mesh: &Mesh) -> Result<Option<Self>, Problem> {
        check(gpu, mesh).map_err(|cause| Problem::Mesh(cause).logged())?;
        let indices = &mesh.indices;
        let points = || mesh.positions.iter().map(|&position| Vec3A::from(position));
        let bounds = points().fold(Aabb::EMPTY, Aabb::including);
        if indices.is_empty() {
            return Ok(None);
        }

        let mut skin = skin(mesh);
        let mut joint_bounds = Vec::new();
        for (vertex, point) in skin.iter().zip(points()) {
            for (joint, weight) in vertex
                .joints
                .map(usize::from)
                .into_iter()
                .zip(vertex.weights)
            {
                if weight > 0 {
                    joint_bounds.resize(joint_bounds.len().max(joint + 1), Aabb::EMPTY);
                    joint_bounds[joint] = joint_bounds[joint].including(point);
                }
            }
        }
        let joints: Vec<_> = (joint_bounds.into_iter().enumerate())
            .filter(|(_, bounds)| !bounds.is_empty())
            .collect();
        for joint in skin.iter_mut().flat_map(|vertex| &mut vertex.joints) {
            *joint = place_of(&joints, *joint).unwrap_or(0) as u16;
        }
        let reach = |offsets: &[[f32; 3]]| {
            offsets
                .iter()
                .map(|&offset| Vec3A::from(offset).length())
                .fold(0.0, f32::max)
        };
        let streams: [&[u8]; 7] = [
            cast_slice(&mesh.positions),
            cast_slice(&mesh.normals),
            cast_slice(&mesh.tangents),
            cast_slice(&mesh.uvs[0]),
            cast_slice(&mesh.uvs[1]),
            cast_slice(&mesh.colors),
            cast_slice(&skin),
        ];
        let mut usage = BufferUsages::VERTEX;
        usage.set(BufferUsages::STORAGE, !skin.is_empty());
        let upload =
            |usage, bytes: &[u8]| (!bytes.is_empty()).then(|| filled(gpu, "mesh", usage, bytes));
        Ok(Some(Self {
            streams: streams.map(|bytes| upload(usage, bytes)),
            indices: filled(gpu, "indices", BufferUsages::INDEX, indices),
            index_count: indices.len() as u32,
            vertex_count: mesh.positions.len() as u32,
            details: Details::default(),
            morph_offsets: upload(BufferUsages::STORAGE, cast_slice(&morph_offsets(mesh))),
            // A single point still needs a size to be seen.
            bounds: bounds.grown(1e-6),
            joints,
            has_been_seen: false.into(),
            morph_reach: mesh
                .morph_targets
                .iter()
                .map(|target| reach(&target.positions))
                .collect(),
        }))
    }

    pub(crate) fn radius(&self) -> f32 {
        self.bounds.half().length()
    }

    /// An index buffer, and how many indices it has.
    pub(crate) fn indices(&self, detail: Detail) -> (&wgpu::Buffer, u32) {
        let simpler = self.details.get(detail);
        simpler.map_or((&self.indices, self.index_count), |one| {
            (&one.buffer, one.count)
        })
    }

    pub(crate) fn bytes(&self) -> u64 {
        let optional = self.streams.iter().chain([&self.morph_offsets]).flatten();
        let own = optional.chain([&self.indices]).map(wgpu::Buffer::size);
        own.sum::<u64>() + self.details.bytes()
    }
}

pub(crate) fn place_of(joints: &[(usize, Aabb)], joint: u16) -> Option<usize> {
    joints
        .binary_search_by_key(&usize::from(joint), |used| used.0)
        .ok()
}

fn check(gpu: &Gpu, mesh: &Mesh) -> Result<(), String> {
    mesh.validate().map_err(|error| error.to_string())?;
    let count = mesh.positions.len();
    if count > 0 && mesh.indices.is_empty() {
        return Err(format!("it has {count} positions but no indices"));
    }
    let buffer_limit = gpu.device.limits().max_buffer_size.min(u32::MAX.into());
    let sizes = [
        ("vertices", count as u64 * 16, buffer_limit),
        ("indices", mesh.indices.len() as u64 * 4, buffer_limit),
        (
            "morph targets",
            count as u64 * mesh.morph_targets.len() as u64 * 36,
            gpu.max_storage_bytes(),
        ),
    ];
    match sizes.into_iter().find(|(_, bytes, limit)| bytes > limit) {
        Some((name, bytes, limit)) => Err(format!(
            "its {name} take {bytes} bytes, but this GPU's limit is {limit}"
        )),
        None => Ok(()),
    }
}

pub(crate) fn skin(mesh: &Mesh) -> Vec<SkinVertex> {
    let pack = |(&joints, weights): (&[u16; 4], &[f32; 4])| {
        let weights = weights.map(|weight| weight.max(0.0));
        let scale = 65535.0 / weights.iter().sum::<f32>();
        let mut weights = weights.map(|weight| (weight * scale) as u16);
        // The sum must be exactly 1, or a vertex far from the origin drifts towards it.
        let sum: u32 = weights.iter().map(|&weight| u32::from(weight)).sum();
        let heaviest = (0..4)
            .rev()
            .max_by_key(|&index| weights[index])
            .unwrap_or(0);
        weights[heaviest] += 65535u32.saturating_sub(sum) as u16;
        SkinVertex { joints, weights }
    };
    mesh.joints.iter().zip(&mesh.weights).map(pack).collect()
}

fn morph_offsets(mesh: &Mesh) -> Vec<[[f32; 3]; 3]> {
    let mut offsets = Vec::with_capacity(mesh.morph_targets.len() * mesh.positions.len());
    for target in &mesh.morph_targets {
        let lists = [&target.positions, &target.normals, &target.tangents];
        let at =
            |vertex| lists.map(|list| list.as_slice().get(vertex).copied().unwrap_or_default());
        offsets.extend((0..mesh.positions.len()).map(at));
    }
    offsets
}
