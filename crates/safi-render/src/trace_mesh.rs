//! A mesh for rays: a tree of triangles, each of one colour.
//!
//! A triangle is three `Words`: a corner and its colour, an edge and its glow, and the other edge.

use glam::{Vec2, Vec3A, Vec4};
use safi_draw::model::{AlphaMode, MaterialData, Mesh, Pixels, Texture, Wrap};

use crate::bvh::{self, Builder, Item, Words, words};
use crate::mipmaps::LINEAR;
use crate::volume::Aabb;

/// The points of a triangle at which its maps are read, by the weights of its corners.
const SAMPLES: [[f32; 3]; 4] = [
    [1.0 / 3.0; 3],
    [0.7, 0.15, 0.15],
    [0.15, 0.7, 0.15],
    [0.15, 0.15, 0.7],
];

pub(crate) struct TraceMesh {
    pub(crate) words: Vec<Words>,
    pub(crate) root: u32,
    pub(crate) bounds: Aabb,
}

/// Whether a material changes what [`TraceMesh::new`] makes of a mesh.
pub(crate) fn depends_on(material: &MaterialData) -> bool {
    material.base_color_map.is_some()
        || material.emissive_map.is_some()
        || material.alpha != AlphaMode::Opaque
}

impl TraceMesh {
    /// The mesh must be valid.
    pub(crate) fn new(mesh: &Mesh, material: &MaterialData) -> Self {
        let cutoff = match material.alpha {
            AlphaMode::Opaque => f32::MIN,
            AlphaMode::Mask(cutoff) => cutoff,
            _ => 0.5,
        };
        let (mut triangles, mut items) = (Vec::new(), Vec::<Item>::new());
        for corners in mesh.indices.as_chunks::<3>().0 {
            let corners = corners.map(|index| index as usize);
            let mut color = mean(material.base_color_map.as_ref(), mesh, corners);
            if !mesh.colors.is_empty() {
                color *= corners
                    .map(|at| Vec4::from(mesh.colors[at]))
                    .iter()
                    .sum::<Vec4>()
                    / 3.0;
            }
            let [a, b, c] = corners.map(|at| Vec3A::from(mesh.positions[at]));
            if color.w * material.base_color.w < cutoff
                || (b - a).cross(c - a).try_normalize().is_none()
            {
                continue;
            }
            let glow = mean(material.emissive_map.as_ref(), mesh, corners);
            let aabb = [a, b, c].into_iter().fold(Aabb::EMPTY, Aabb::including);
            items.push((aabb, triangles.len() as u32));
            triangles.push([
                words(a, packed(color)),
                words(b - a, packed(glow)),
                words(c - a, 0),
            ]);
        }
        let builder = Builder {
            first: 0,
            stride: 3,
            leaf_size: 3,
        };
        let (root, nodes) = builder.build(&mut items);
        let sorted = items.iter().flat_map(|item| triangles[item.1 as usize]);
        Self {
            words: sorted.chain(nodes).collect(),
            root,
            bounds: bvh::bounds(&items),
        }
    }
}

/// A byte for the square root of each channel.
fn packed(color: Vec4) -> u32 {
    u32::from_le_bytes(
        color
            .to_array()
            .map(|channel| (channel.sqrt() * 255.0).round() as u8),
    )
}

/// A map's linear colour over a triangle, or white.
fn mean(map: Option<&Texture>, mesh: &Mesh, corners: [usize; 3]) -> Vec4 {
    let Some(map) = map else { return Vec4::ONE };
    let uvs = &mesh.uvs[usize::from(map.uv_set > 0 && !mesh.uvs[1].is_empty())];
    let [a, b, c] = corners.map(|at| uvs.get(at).copied().map_or(Vec2::ZERO, Vec2::from));
    let texels = SAMPLES.map(|[x, y, z]| texel(map, a * x + b * y + c * z).unwrap_or(Vec4::ONE));
    texels.iter().sum::<Vec4>() / SAMPLES.len() as f32
}

/// `None` if the image has too few pixels for its size.
fn texel(map: &Texture, uv: Vec2) -> Option<Vec4> {
    let (image, transform) = (&map.image, map.transform);
    let uv = Vec2::from_angle(-transform.rotation).rotate(uv * transform.scale) + transform.offset;
    let place = |axis: usize, size: u32| {
        let share = match map.sampler.wrap[axis] {
            Wrap::Repeat => uv[axis].rem_euclid(1.0),
            Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
            Wrap::Clamp => uv[axis],
        };
        u64::from(((share * size as f32) as u32).min(size.saturating_sub(1)))
    };
    let at =
        usize::try_from(place(1, image.height) * u64::from(image.width) + place(0, image.width))
            .ok()?;
    Some(match &image.pixels {
        Pixels::Rgba32F(floats) => Vec4::from_array(*floats.as_chunks().0.get(at)?),
        Pixels::Rgba8(bytes) => {
            let [r, g, b, a] = *bytes.as_chunks().0.get(at)?;
            let [r, g, b] = [r, g, b].map(|byte| LINEAR[usize::from(byte)]);
            Vec4::new(r, g, b, f32::from(a) / 255.0)
        }
    })
}
