//! A glTF primitive into a [`Mesh`].

use glam::Vec3;

use super::accessor::Accessor;
#[cfg(feature = "compression")]
use super::compression::Draco;
use super::document::Document;
use super::json::Json;
use crate::error::Result;
use crate::{Mesh, MorphTarget, Topology};

const TRIANGLES: usize = 4;

/// A primitive whose size has been charged, but which has not been read.
pub(super) struct Primitive<'a> {
    json: Json<'a>,
    /// The UV set of the material's normal map, which needs tangents.
    tangent_uv_set: Option<u8>,
    /// Keeps only the vertices that the indices use, as others share the same vertex arrays.
    compact: bool,
    pub(super) bytes: usize,
}

impl<'a> Primitive<'a> {
    pub(super) fn plan(
        document: &Document,
        json: Json<'a>,
        tangent_uv_set: Option<u8>,
        shares_vertices: bool,
    ) -> Result<Self> {
        let declared = |owner: &Json, key| {
            let index = owner.link(key, &document.root, "accessors")?;
            index
                .map(|i| document.root.item("accessors", i)?.required_whole("count"))
                .transpose()
        };
        let vertices = declared(&json.require("attributes")?, "POSITION")?.unwrap_or(0);
        let indices = declared(&json, "indices")?;
        let compact = shares_vertices && indices.is_some_and(|indices| indices < vertices);
        let mut primitive = Self {
            json,
            tangent_uv_set,
            compact,
            bytes: 0,
        };
        let indices = indices.unwrap_or(vertices);
        primitive.bytes = primitive.size(if compact { indices } else { vertices }, indices)?;
        document
            .budget
            .charge(primitive.bytes, 1)
            .map_err(|p| p.at(primitive.json.place()))?;
        Ok(primitive)
    }

    /// The most bytes that the mesh can take.
    fn size(&self, mut vertices: usize, indices: usize) -> Result<usize> {
        let attributes = self.json.require("attributes")?;
        let corners = match self.json.whole("mode")?.unwrap_or(TRIANGLES) {
            0 | 1 | TRIANGLES => indices,
            _ => indices.saturating_mul(3),
        };
        let needs_tangents = self.tangent_uv_set.is_some() && !attributes.has("TANGENT");
        if needs_tangents || !attributes.has("NORMAL") {
            vertices = vertices.max(corners);
        }
        let optional = [
            ("TEXCOORD_0", 8),
            ("TEXCOORD_1", 8),
            ("COLOR_0", 16),
            ("JOINTS_0", 24),
        ];
        let mut each: usize = optional
            .iter()
            .filter(|(name, _)| attributes.has(name))
            .map(|(_, size)| size)
            .sum();
        each += if needs_tangents || attributes.has("TANGENT") {
            40
        } else {
            24
        };
        for target in self.json.items("targets")? {
            each += if target.has("TANGENT") { 36 } else { 24 };
        }
        Ok(vertices
            .saturating_mul(each)
            .saturating_add(corners.saturating_mul(4)))
    }

    /// `None` if there is nothing to draw. `shade` makes the normals and tangents that are missing.
    pub(super) fn read(&self, document: &Document, shade: bool) -> Result<Option<Mesh>> {
        let mut source = Source {
            document,
            attributes: self.json.require("attributes")?,
            #[cfg(feature = "compression")]
            draco: Draco::decode(document, &self.json)?,
            count: None,
            picked: None,
        };
        #[cfg(feature = "compression")]
        if let Some((vertices, indices)) = source.draco.as_ref().map(Draco::counts) {
            document
                .budget
                .charge(self.size(vertices, indices)?.saturating_sub(self.bytes), 1)?;
        }
        let place = self.json.place();
        let nothing = || {
            document
                .warnings
                .add(format!("{place}: it has nothing to draw, and is left out"));
            Ok(None)
        };
        let Some(positions) = source.attribute("POSITION")?.filter(|p| p.count > 0) else {
            return nothing();
        };
        source.count = Some(positions.count);
        let (topology, mut indices) = source.indices(&self.json, positions.count)?;
        if indices.is_empty() {
            return nothing();
        }
        if self.compact {
            source.picked = Some(renumber(&mut indices));
        }
        let mut mesh = Mesh {
            topology,
            indices,
            positions: positions.floats(document, source.picked.as_deref())?,
            normals: source.optional("NORMAL")?,
            tangents: source.optional("TANGENT")?,
            uvs: [
                source.optional("TEXCOORD_0")?,
                source.optional("TEXCOORD_1")?,
            ],
            colors: source.optional("COLOR_0")?,
            ..Mesh::default()
        };
        source.read_influences(&mut mesh)?;
        for target in self.json.items("targets")? {
            let offsets = |name| source.offsets(&target, name);
            mesh.morph_targets.push(MorphTarget {
                positions: offsets("POSITION")?,
                normals: if mesh.normals.is_empty() {
                    Vec::new()
                } else {
                    offsets("NORMAL")?
                },
                tangents: if mesh.tangents.is_empty() {
                    Vec::new()
                } else {
                    offsets("TANGENT")?
                },
            });
        }
        if shade {
            self.shade(&mut mesh);
        }
        Ok(Some(mesh))
    }

    fn shade(&self, mesh: &mut Mesh) {
        let triangles = mesh.topology == Topology::Triangles;
        if mesh.normals.is_empty() {
            mesh.drop_tangents();
            mesh.make_flat_normals();
        } else if normalize(mesh.normals.as_flattened_mut(), 3) {
            let smooth = if triangles {
                mesh.smooth_normals()
            } else {
                Vec::new()
            };
            for (i, normal) in mesh.normals.iter_mut().enumerate() {
                if *normal == [0.0; 3] {
                    *normal = smooth.get(i).copied().unwrap_or([0.0, 1.0, 0.0]);
                }
            }
        }
        if normalize(mesh.tangents.as_flattened_mut(), 4) {
            if mesh.tangents.iter().all(|tangent| tangent[..3] == [0.0; 3]) {
                mesh.drop_tangents();
            }
            for (tangent, &normal) in mesh.tangents.iter_mut().zip(&mesh.normals) {
                if tangent[..3] == [0.0; 3] {
                    *tangent = Vec3::from(normal)
                        .any_orthonormal_vector()
                        .extend(1.0)
                        .into();
                }
            }
        }
        for tangent in &mut mesh.tangents {
            tangent[3] = if tangent[3] < 0.0 { -1.0 } else { 1.0 };
        }
        if let Some(set) = self.tangent_uv_set.filter(|_| mesh.tangents.is_empty()) {
            mesh.make_tangents(usize::from(set));
        }
    }
}

/// Gives the first three of every `width` values unit length. Those with no direction become
/// zero, and the result says whether there were any.
fn normalize(values: &mut [f32], width: usize) -> bool {
    let mut any_zero = false;
    for v in values.chunks_exact_mut(width) {
        let squared = v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
        if !(0.9999..=1.0001).contains(&squared) {
            let unit = Vec3::from_slice(v).normalize_or_zero();
            any_zero |= unit == Vec3::ZERO;
            unit.write_to_slice(v);
        }
    }
    any_zero
}

/// Numbers the used vertices from 0, and returns their old numbers.
fn renumber(indices: &mut [u32]) -> Vec<u32> {
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    for index in indices {
        *index = used.partition_point(|old| old < index) as u32;
    }
    used
}

/// Where a primitive's vertices come from.
struct Source<'a> {
    document: &'a Document<'a>,
    attributes: Json<'a>,
    #[cfg(feature = "compression")]
    draco: Option<Draco<'a>>,
    count: Option<usize>,
    picked: Option<Vec<u32>>,
}

impl<'a> Source<'a> {
    fn attribute(&self, name: &str) -> Result<Option<Accessor<'a>>> {
        if !self.attributes.has(name) {
            return Ok(None);
        }
        #[cfg(feature = "compression")]
        if let Some(draco) = &self.draco
            && let Some(accessor) = draco.attribute(self.document, &self.attributes, name)?
        {
            if self.count.is_some_and(|count| count != accessor.count) {
                return Err(self.attributes.problem(format!("{name} differs in length")));
            }
            return Ok(Some(accessor));
        }
        Accessor::linked(self.document, &self.attributes, name, self.count).map(Some)
    }

    /// An attribute that the mesh can do without: empty if it is absent or faulty.
    fn optional<const N: usize>(&self, name: &str) -> Result<Vec<[f32; N]>> {
        let read = || match self.attribute(name)? {
            Some(accessor) => {
                let accessor = if name == "COLOR_0" {
                    accessor.normalized()
                } else {
                    accessor
                };
                accessor.floats(self.document, self.picked.as_deref())
            }
            None => Ok(Vec::new()),
        };
        let values = self
            .document
            .warnings
            .tolerate(read(), &format!("{name} is left out"))?;
        Ok(values.unwrap_or_default())
    }

    fn offsets(&self, target: &Json, name: &str) -> Result<Vec<[f32; 3]>> {
        if !target.has(name) {
            return Ok(Vec::new());
        }
        let values = Accessor::linked(self.document, target, name, self.count)
            .and_then(|accessor| accessor.floats(self.document, self.picked.as_deref()));
        let outcome = format!("a morph target's {name} is left out");
        Ok(self
            .document
            .warnings
            .tolerate(values, &outcome)?
            .unwrap_or_default())
    }

    fn listed_indices(&self, primitive: &Json, vertices: usize) -> Result<(usize, Vec<u32>)> {
        #[cfg(feature = "compression")]
        if let Some(draco) = &self.draco {
            return Ok((TRIANGLES, draco.indices()));
        }
        let indices = match primitive.has("indices") {
            true => Accessor::linked(self.document, primitive, "indices", None)?.indices()?,
            false => (0..vertices as u32).collect(),
        };
        Ok((primitive.whole("mode")?.unwrap_or(TRIANGLES), indices))
    }

    /// The indices as a plain list, with strips, loops and fans written out.
    fn indices(&self, primitive: &Json, vertices: usize) -> Result<(Topology, Vec<u32>)> {
        let (mode, mut list) = self.listed_indices(primitive, vertices)?;
        if let Some(index) = list.iter().find(|&&index| index as usize >= vertices) {
            let cause = format!("index {index} is out of range for {vertices} vertices");
            return Err(primitive.problem(cause));
        }
        let topology = match mode {
            0 => Topology::Points,
            1..=3 => Topology::Lines,
            4..=6 => Topology::Triangles,
            _ => return Err(primitive.problem(format!("mode {mode} is unknown"))),
        };
        if mode == 2 && list.len() > 1 {
            list.push(list[0]);
        }
        let triples = list.windows(3);
        let indices = match mode {
            2 | 3 => list.windows(2).flatten().copied().collect(),
            5 => triples
                .enumerate()
                .flat_map(|(i, v)| [v[0], v[1 + i % 2], v[2 - i % 2]])
                .collect(),
            6 => triples.flat_map(|v| [v[1], v[2], list[0]]).collect(),
            _ => {
                let spare = list.len() % topology.corners();
                if spare > 0 {
                    let place = primitive.place();
                    let warning = format!("{place}: {spare} indices at the end form nothing");
                    self.document.warnings.add(warning);
                }
                list.truncate(list.len() - spare);
                list
            }
        };
        Ok((topology, indices))
    }

    /// Keeps each vertex's four strongest joints, with weights that sum to 1.
    fn read_influences(&self, mesh: &mut Mesh) -> Result<()> {
        let mut sets = Vec::new();
        for set in 0..4 {
            let joints = self.optional::<4>(&format!("JOINTS_{set}"))?;
            let weights = self.optional::<4>(&format!("WEIGHTS_{set}"))?;
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            sets.push((joints, weights));
        }
        if sets.is_empty() {
            return Ok(());
        }
        let (mut influences, mut dropped) = (Vec::new(), false);
        for vertex in 0..mesh.positions.len() {
            influences.clear();
            for (joints, weights) in &sets {
                influences.extend(joints[vertex].into_iter().zip(weights[vertex]));
            }
            if sets.len() > 1 {
                influences.sort_by(|a, b| b.1.total_cmp(&a.1));
                dropped |= influences[4].1 > 0.0;
            }
            let total: f32 = influences[..4]
                .iter()
                .map(|(_, weight)| weight.max(0.0))
                .sum();
            let (mut joints, mut weights) = ([0; 4], [0.0; 4]);
            if total.is_normal() {
                // A slot of no weight often holds a joint that does not exist.
                for (slot, &(joint, weight)) in influences[..4].iter().enumerate() {
                    if weight > 0.0 {
                        (joints[slot], weights[slot]) = (joint as u16, weight / total);
                    }
                }
            } else {
                weights[0] = 1.0;
            }
            mesh.joints.push(joints);
            mesh.weights.push(weights);
        }
        if dropped {
            let place = self.attributes.place();
            let warning = format!("{place}: only the four strongest joints of a vertex move it");
            self.document.warnings.add(warning);
        }
        Ok(())
    }
}
