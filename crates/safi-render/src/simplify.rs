//! Fewer triangles over a mesh's own vertices.

use std::collections::HashMap;

use glam::Vec3A;
use optimesh::simplifier::{
    Attributes, SIMPLIFY_ERROR_ABSOLUTE, SIMPLIFY_LOCK_BORDER, SIMPLIFY_PERMISSIVE,
    SIMPLIFY_SPARSE, SIMPLIFY_VERTEX_PROTECT, SimplifyTarget, VertexData, simplify_with_attributes,
};
use safi_draw::model::{Mesh, Topology};

use crate::meshes::{GpuMesh, place_of, skin};

/// A smaller mesh has nothing to lose, and a larger one would stall the frame that simplifies it.
pub(crate) const TRIANGLES: std::ops::Range<usize> = 48..100_000;

pub(crate) fn can_simplify(mesh: &Mesh) -> bool {
    let is_plain = mesh.topology == Topology::Triangles && mesh.morph_targets.is_empty();
    is_plain && TRIANGLES.contains(&mesh.triangles())
}

/// Indices that treat vertices in the same place as one. With them the shadow of a faceted mesh
/// runs a third of the vertices or fewer.
pub(crate) fn welded(mesh: &Mesh) -> Vec<u32> {
    let skin = skin(mesh);
    weld(mesh, |index| skin.get(index))
}

/// Each index becomes the first one with the same position and the same `key`.
fn weld<K: Eq + std::hash::Hash>(mesh: &Mesh, key: impl Fn(usize) -> K) -> Vec<u32> {
    let mut first = HashMap::new();
    let weld = |&index: &u32| {
        let place = mesh.positions[index as usize].map(f32::to_bits);
        *first.entry((place, key(index as usize))).or_insert(index)
    };
    mesh.indices.iter().map(weld).collect()
}

/// Keeps only the shape, to within `error`.
pub(crate) fn shape(mesh: &Mesh, own: &GpuMesh, error: f32) -> Vec<u32> {
    let bones: Vec<_> = (0..mesh.positions.len())
        .map(|nth| bone(mesh, own, nth))
        .collect();
    simplified(mesh, &welded(mesh), &bones, None, error, 0)
}

/// Keeps normals, colours and texture seams too.
pub(crate) fn surface(mesh: &Mesh, own: &GpuMesh, error: f32) -> Vec<u32> {
    const NORMAL_WEIGHT: f32 = 0.5;
    let paint = |nth: usize| {
        let [[u, v], [s, t]] = mesh
            .uvs
            .each_ref()
            .map(|set| set.get(nth).copied().unwrap_or_default());
        let [r, g, b, _] = mesh.colors.get(nth).copied().unwrap_or_default();
        [u, v, s, t, r, g, b]
    };
    let attributes = |nth: usize| -> [f32; 13] {
        let normal = mesh.normals.get(nth).copied().unwrap_or_default();
        let normal = normal.map(|along| along * NORMAL_WEIGHT);
        let mut all = paint(nth)
            .into_iter()
            .chain(normal)
            .chain(bone(mesh, own, nth));
        std::array::from_fn(|_| all.next().filter(|value| value.is_finite()).unwrap_or(0.0))
    };
    let attributes: Vec<_> = (0..mesh.positions.len()).map(attributes).collect();
    let tangent = |nth: usize| mesh.tangents.get(nth).map(|one| one.map(f32::to_bits));
    let is_mirrored = |nth: u32| {
        mesh.tangents
            .get(nth as usize)
            .is_some_and(|one| one[3] < 0.0)
    };
    let indices = weld(mesh, |nth| {
        (attributes[nth].map(f32::to_bits), tangent(nth))
    });

    // A crease may be smoothed away, but not a seam between two parts of a texture.
    let mut locks = vec![0; mesh.positions.len()];
    for (&index, first) in indices.iter().zip(weld(mesh, |_| ())) {
        if paint(index as usize) != paint(first as usize)
            || is_mirrored(index) != is_mirrored(first)
        {
            locks[index as usize] = SIMPLIFY_VERTEX_PROTECT;
        }
    }
    // Open edges stay, or gaps would show between the pieces of a level.
    let options = SIMPLIFY_PERMISSIVE | SIMPLIFY_LOCK_BORDER;
    simplified(mesh, &indices, &attributes, Some(&locks), error, options)
}

/// Where a vertex's joints lie on average, in the mesh's radii. A straight limb would lose its elbow
/// if this did not change there.
fn bone(mesh: &Mesh, own: &GpuMesh, vertex: usize) -> [f32; 3] {
    let joints = mesh.joints.get(vertex).into_iter().flatten();
    let joints = joints.zip(mesh.weights.get(vertex).into_iter().flatten());
    let places = joints.filter_map(|(&joint, &weight)| {
        let moved = own.joints[place_of(&own.joints, joint)?].1;
        Some((moved.centre() - own.bounds.centre()) * weight).filter(|place| place.is_finite())
    });
    (places.sum::<Vec3A>() * 4.0 / own.radius()).to_array()
}

fn simplified<const N: usize>(
    mesh: &Mesh,
    indices: &[u32],
    attributes: &[[f32; N]],
    locks: Option<&[u8]>,
    error: f32,
    options: u32,
) -> Vec<u32> {
    let vertices = VertexData {
        positions: mesh.positions.as_flattened(),
        count: mesh.positions.len(),
        stride: size_of::<[f32; 3]>(),
    };
    let is_used = |channel: usize| attributes.iter().any(|one| one[channel] != 0.0);
    let attributes = Attributes {
        data: attributes.as_flattened(),
        stride: size_of::<[f32; N]>(),
        weights: &std::array::from_fn::<_, N, _>(|channel| f32::from(u8::from(is_used(channel)))),
        count: N,
    };
    let target = SimplifyTarget {
        target_index_count: 0,
        target_error: error,
        // Without `SPARSE` the vertices that welding left unused would count as seams.
        options: options | SIMPLIFY_ERROR_ABSOLUTE | SIMPLIFY_SPARSE,
    };
    let mut fewer = vec![0; indices.len()];
    let (count, _) =
        simplify_with_attributes(&mut fewer, indices, &vertices, &attributes, locks, &target);
    fewer.truncate(count);
    // A thin mesh can vanish whole.
    if fewer.is_empty() {
        indices.to_vec()
    } else {
        fewer
    }
}
