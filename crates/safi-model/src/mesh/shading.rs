//! Normals and tangents for meshes that lack them.

use std::collections::HashMap;

use glam::{Vec2, Vec3};

use crate::{Mesh, MeshError, Topology};

/// MikkTSpace takes time quadratic in the triangles around one vertex, so those around a busier
/// vertex than this get their own face's tangent.
const MOST_TRIANGLES_AT_A_VERTEX: u32 = 128;

impl Mesh {
    /// Gives each triangle its own normal, so that edges look sharp. Vertices are duplicated where
    /// needed, and tangents are dropped. Points and lines are left as they are.
    pub fn generate_flat_normals(&mut self) -> Result<(), MeshError> {
        self.validate()?;
        self.make_flat_normals();
        Ok(())
    }

    /// Gives each vertex the average normal of its triangles, weighted by their angles there.
    /// Vertices that share a position but not an index keep an edge between them. Tangents are
    /// dropped. Points and lines are left as they are.
    pub fn generate_smooth_normals(&mut self) -> Result<(), MeshError> {
        self.validate()?;
        if self.topology == Topology::Triangles {
            self.drop_tangents();
            self.normals = self.smooth_normals();
        }
        Ok(())
    }

    /// Makes the MikkTSpace tangents that a normal map on the first UV set needs. Vertices are
    /// duplicated where the UVs are mirrored. It is an error to lack normals or those UVs.
    pub fn generate_tangents(&mut self) -> Result<(), MeshError> {
        self.validate()?;
        let vertices = self.positions.len();
        for (attribute, found) in [
            ("normals", self.normals.len()),
            ("UVs in set 0", self.uvs[0].len()),
        ] {
            if found != vertices {
                return Err(MeshError::Length {
                    attribute,
                    found,
                    vertices,
                });
            }
        }
        self.make_tangents(0);
        Ok(())
    }

    pub(crate) fn drop_tangents(&mut self) {
        self.tangents = Vec::new();
        self.morph_targets
            .iter_mut()
            .for_each(|target| target.tangents = Vec::new());
    }

    fn faces(&self) -> &[[u32; 3]] {
        self.indices.as_chunks().0
    }

    fn corners(&self, face: [u32; 3]) -> [Vec3; 3] {
        face.map(|vertex| self.positions[vertex as usize].into())
    }

    pub(crate) fn smooth_normals(&self) -> Vec<[f32; 3]> {
        let mut sums = vec![Vec3::ZERO; self.positions.len()];
        for &face in self.faces() {
            let p = self.corners(face);
            let Some(normal) = face_normal(p) else {
                continue;
            };
            for i in 0..3 {
                let edge = |to: usize| (p[to % 3] - p[i]).normalize_or_zero();
                sums[face[i] as usize] +=
                    normal * safi_math::acos(edge(i + 1).dot(edge(i + 2)).clamp(-1.0, 1.0));
            }
        }
        sums.iter()
            .map(|sum| sum.normalize_or(Vec3::Y).into())
            .collect()
    }

    pub(crate) fn make_flat_normals(&mut self) {
        if self.topology != Topology::Triangles {
            return;
        }
        self.drop_tangents();
        self.normals = Vec::new();
        self.morph_targets
            .iter_mut()
            .for_each(|target| target.normals = Vec::new());
        let normals: Vec<Vec3> = self
            .faces()
            .iter()
            .map(|&f| face_normal(self.corners(f)).unwrap_or(Vec3::Y))
            .collect();
        // Faces that are level now may not be once morphed, so those share no vertex.
        let morphs = !self.morph_targets.is_empty();
        self.split_vertices(|corner| {
            let [x, y, z] = (normals[corner / 3] + 0.0).to_array().map(f32::to_bits);
            [x, y, z, if morphs { (corner / 3) as u32 } else { 0 }]
        });
        self.normals = self.per_vertex([0.0, 1.0, 0.0], |corner| normals[corner / 3].into());
        for index in 0..self.morph_targets.len() {
            let offsets = &self.morph_targets[index].positions;
            if offsets.is_empty() {
                continue;
            }
            let change = |(face, &rest): (&[u32; 3], &Vec3)| {
                let moved = |v: u32| {
                    Vec3::from(self.positions[v as usize]) + Vec3::from(offsets[v as usize])
                };
                face_normal(face.map(moved)).unwrap_or(rest) - rest
            };
            let changes: Vec<Vec3> = self.faces().iter().zip(&normals).map(change).collect();
            self.morph_targets[index].normals =
                self.per_vertex([0.0; 3], |c| changes[c / 3].into());
        }
    }

    /// Does nothing unless there are triangles, normals and that UV set.
    pub(crate) fn make_tangents(&mut self, uv_set: usize) {
        let uvs = &self.uvs[uv_set];
        if self.topology != Topology::Triangles || self.normals.is_empty() || uvs.is_empty() {
            return;
        }
        let tangents = Tangents::of(self, uvs);
        self.drop_tangents();
        self.split_vertices(|corner| tangents[corner].map(f32::to_bits));
        self.tangents = self.per_vertex([1.0, 0.0, 0.0, 1.0], |corner| tangents[corner]);
    }

    fn per_vertex<T: Copy>(&self, unused: T, of_corner: impl Fn(usize) -> T) -> Vec<T> {
        let mut values = vec![unused; self.positions.len()];
        for (corner, &vertex) in self.indices.iter().enumerate() {
            values[vertex as usize] = of_corner(corner);
        }
        values
    }

    /// Duplicates vertices until all the corners that share one have the same key.
    fn split_vertices(&mut self, key_of_corner: impl Fn(usize) -> [u32; 4]) {
        let count = self.positions.len();
        let mut first_key = vec![None; count];
        let (mut copy_for, mut copied) = (HashMap::new(), Vec::new());
        for (corner, vertex) in self.indices.iter_mut().enumerate() {
            let key = key_of_corner(corner);
            if *first_key[*vertex as usize].get_or_insert(key) != key {
                *vertex = *copy_for.entry((*vertex, key)).or_insert_with(|| {
                    copied.push(*vertex);
                    (count + copied.len() - 1) as u32
                });
            }
        }
        append_copies(&mut self.positions, &copied);
        append_copies(&mut self.normals, &copied);
        append_copies(&mut self.colors, &copied);
        append_copies(&mut self.joints, &copied);
        append_copies(&mut self.weights, &copied);
        self.uvs
            .iter_mut()
            .for_each(|uvs| append_copies(uvs, &copied));
        for target in &mut self.morph_targets {
            append_copies(&mut target.positions, &copied);
            append_copies(&mut target.normals, &copied);
        }
    }
}

fn append_copies<T: Copy>(values: &mut Vec<T>, of: &[u32]) {
    if !values.is_empty() {
        values.reserve_exact(of.len());
        of.iter()
            .for_each(|&vertex| values.push(values[vertex as usize]));
    }
}

/// In doubles, so that neither tiny nor huge triangles lose their normal.
fn face_normal(corners: [Vec3; 3]) -> Option<Vec3> {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    Some((b - a).cross(c - a).try_normalize()?.as_vec3())
}

/// The view of a mesh that MikkTSpace works on.
struct Tangents<'a> {
    mesh: &'a Mesh,
    uvs: &'a [[f32; 2]],
    /// The faces that MikkTSpace is given.
    faces: Vec<usize>,
    of_corner: Vec<[f32; 4]>,
}

impl<'a> Tangents<'a> {
    fn of(mesh: &'a Mesh, uvs: &'a [[f32; 2]]) -> Vec<[f32; 4]> {
        let mut this = Self {
            mesh,
            uvs,
            faces: Vec::new(),
            of_corner: Vec::new(),
        };
        let mut first_alike = HashMap::new();
        let welded: Vec<usize> = (0..mesh.positions.len())
            .map(|v| {
                let ([x, y, z], [a, b, c], [s, t]) = (mesh.positions[v], mesh.normals[v], uvs[v]);
                *first_alike
                    .entry([x, y, z, a, b, c, s, t].map(|f| (f + 0.0).to_bits()))
                    .or_insert(v)
            })
            .collect();
        let mut triangles_at = vec![0; welded.len()];
        mesh.indices
            .iter()
            .for_each(|&vertex| triangles_at[welded[vertex as usize]] += 1);
        for (index, &face) in mesh.faces().iter().enumerate() {
            let [a, b, c] = mesh.corners(face);
            let [s, t, u] = face.map(|vertex| this.uv(vertex as usize));
            let sign = (t - s).perp_dot(u - s).signum();
            let along_u = ((b - a) * (u - s).y - (c - a) * (t - s).y) * sign;
            let tangents = face.map(|vertex| this.fit(along_u, sign, vertex as usize));
            this.of_corner.extend(tangents);
            let quiet = |&v: &u32| triangles_at[welded[v as usize]] <= MOST_TRIANGLES_AT_A_VERTEX;
            if a != b && b != c && c != a && face.iter().all(quiet) {
                this.faces.push(index);
            }
        }
        // Should it fail, every corner still has its face's tangent.
        let _ = bevy_mikktspace::generate_tangents(&mut this);
        this.of_corner
    }

    /// V runs down an image, but a normal map's green points up it.
    fn uv(&self, vertex: usize) -> Vec2 {
        let [u, v] = self.uvs[vertex];
        Vec2::new(u, 1.0 - v)
    }

    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.indices[self.faces[face] * 3 + corner] as usize
    }

    /// A unit tangent at right angles to the vertex's normal, whatever `direction` is.
    fn fit(&self, direction: Vec3, sign: f32, vertex: usize) -> [f32; 4] {
        let normal = Vec3::from(self.mesh.normals[vertex]).normalize_or(Vec3::Y);
        let tangent = direction.reject_from_normalized(normal).try_normalize();
        let tangent = tangent.unwrap_or_else(|| normal.any_orthonormal_vector());
        tangent.extend(if sign < 0.0 { -1.0 } else { 1.0 }).into()
    }
}

impl bevy_mikktspace::Geometry for Tangents<'_> {
    fn num_faces(&self) -> usize {
        self.faces.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(face, corner)]
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.vertex(face, corner)]
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.uv(self.vertex(face, corner)).into()
    }

    fn set_tangent(
        &mut self,
        space: Option<bevy_mikktspace::TangentSpace>,
        face: usize,
        corner: usize,
    ) {
        if let Some([x, y, z, sign]) = space.map(|space| space.tangent_encoded()) {
            let tangent = self.fit(Vec3::new(x, y, z), sign, self.vertex(face, corner));
            self.of_corner[self.faces[face] * 3 + corner] = tangent;
        }
    }
}
