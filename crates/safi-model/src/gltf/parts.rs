//! The meshes and materials of a scene: the slow part of a load, done in parallel.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::document::Document;
use super::json::Json;
use super::primitive::Primitive;
use super::textures::Images;
use super::{materials, variants};
use crate::error::Result;
use crate::{MaterialData, ModelPart, PartVariant};

/// What nodes need to know of one of the file's meshes.
pub(super) struct MeshParts {
    pub(super) parts: Vec<ModelPart>,
    pub(super) variants: Vec<PartVariant>,
    /// One for each morph target.
    pub(super) morph_weights: Vec<f32>,
    /// The fewest joints that a skin must have to move it.
    pub(super) joints_needed: usize,
}

/// Meshes and the materials that they use, each by its index in the file.
pub(super) struct Parts {
    pub(super) meshes: BTreeMap<usize, MeshParts>,
    pub(super) materials: BTreeMap<usize, Arc<MaterialData>>,
}

/// The distinct geometry and materials that some meshes use.
#[derive(Default)]
struct Plan<'a> {
    primitives: Vec<Primitive<'a>>,
    materials: BTreeMap<usize, Json<'a>>,
    meshes: BTreeMap<usize, Vec<PlannedPart>>,
}

/// A part by its indices.
struct PlannedPart {
    primitive: usize,
    material: Option<usize>,
    /// Each variant with its material.
    variants: Vec<(usize, usize)>,
}

impl<'a> Plan<'a> {
    fn new(document: &Document<'a>, meshes: &BTreeSet<usize>) -> Result<Self> {
        let Document { root, warnings, .. } = document;
        let mut plan = Self::default();
        let mut by_description = BTreeMap::new();
        for &mesh in meshes {
            let (mut parts, mut seen_positions) = (Vec::new(), BTreeSet::new());
            for json in root.item("meshes", mesh)?.items("primitives")? {
                let material = json.link("material", root, "materials").and_then(|index| {
                    index
                        .map(|index| Ok((index, root.item("materials", index)?)))
                        .transpose()
                });
                let material = warnings
                    .tolerate(material, "the default material is used")?
                    .flatten();
                let variants = variants::of_primitive(root, &json);
                let variants = warnings.tolerate(variants, "its variants are left out")?;
                let variants = variants.unwrap_or_default();
                let others = (variants.iter())
                    .filter_map(|&(_, index)| Some((index, root.item("materials", index).ok()?)));
                let all: Vec<_> = material.iter().cloned().chain(others).collect();
                let uv_set = all.iter().find_map(|(_, m)| materials::tangent_uv_set(m));
                // The first to use a vertex array keeps all of it, so the bounds cover it all.
                let shares = !seen_positions.insert(json.require("attributes")?.whole("POSITION")?);
                let keys = ["attributes", "indices", "mode", "targets", "extensions"];
                let description = (keys.map(|key| json.source_text(key)), uv_set, shares);
                let next = plan.primitives.len();
                let primitive = *by_description.entry(description).or_insert(next);
                if primitive == next {
                    plan.primitives
                        .push(Primitive::plan(document, json, uv_set, shares)?);
                }
                parts.push(PlannedPart {
                    primitive,
                    material: material.map(|(index, _)| index),
                    variants,
                });
                plan.materials.extend(all);
            }
            plan.meshes.insert(mesh, parts);
        }
        Ok(plan)
    }
}

/// Reads `meshes`. With `for_drawing` off, no image is decoded and no normal or tangent made.
pub(super) fn read(
    document: &Document,
    meshes: &BTreeSet<usize>,
    for_drawing: bool,
) -> Result<Parts> {
    let Document {
        root,
        warnings,
        progress,
        ..
    } = document;
    let plan = Plan::new(document, meshes)?;
    let textures: BTreeSet<usize> = plan
        .materials
        .values()
        .flat_map(|json| materials::used_textures(root, json))
        .collect();
    let images = Images::open(document, &Vec::from_iter(textures))?;
    let sizes = images
        .decoded_sizes()
        .chain(plan.primitives.iter().map(|p| p.bytes));
    // The one extra stands for the rest of the load.
    progress.start(sizes.map(|size| size as u64).sum::<u64>() + 1);

    let read_primitive = |primitive: &Primitive| {
        crate::load::check_cancelled(progress)?;
        let mesh = primitive.read(document, for_drawing)?;
        progress.advance(primitive.bytes as u64);
        let highest = |mesh: &crate::Mesh| mesh.joints.as_flattened().iter().max().copied();
        let joints_needed = mesh
            .as_ref()
            .and_then(highest)
            .map_or(0, |j| usize::from(j) + 1);
        Ok((mesh.map(Arc::new), joints_needed))
    };
    let (images, geometry) = rayon::join(
        || images.decode(document, for_drawing),
        || {
            plan.primitives
                .par_iter()
                .with_max_len(1)
                .map(read_primitive)
                .collect::<Vec<Result<_>>>()
        },
    );
    let geometry = geometry.into_iter().collect::<Result<Vec<_>>>()?;

    let fallback = Arc::new(materials::fallback());
    let mut made: BTreeMap<usize, Arc<MaterialData>> = BTreeMap::new();
    for (&index, json) in &plan.materials {
        let material = materials::read(document, json, &images);
        let material = warnings.tolerate(material, "the default material is used")?;
        made.insert(index, material.map_or_else(|| fallback.clone(), Arc::new));
    }
    let assemble = |(&mesh, uses): (&usize, &Vec<PlannedPart>)| {
        let (mut parts, mut variants) = (Vec::new(), Vec::new());
        for planned in uses {
            let Some(mesh) = geometry[planned.primitive].0.clone() else {
                continue;
            };
            variants.extend(
                planned
                    .variants
                    .iter()
                    .map(|&(variant, material)| PartVariant {
                        variant,
                        part: parts.len(),
                        material: made[&material].clone(),
                    }),
            );
            let material = planned
                .material
                .map_or(&fallback, |index| &made[&index])
                .clone();
            parts.push(ModelPart { mesh, material });
        }
        let targets = parts
            .iter()
            .map(|part| part.mesh.morph_targets.len())
            .max()
            .unwrap_or(0);
        let mut morph_weights = root
            .item("meshes", mesh)?
            .numbers("weights")?
            .unwrap_or_default();
        morph_weights.resize(targets, 0.0);
        let joints_needed = uses
            .iter()
            .map(|one| geometry[one.primitive].1)
            .max()
            .unwrap_or(0);
        Ok((
            mesh,
            MeshParts {
                parts,
                variants,
                morph_weights,
                joints_needed,
            },
        ))
    };
    Ok(Parts {
        meshes: plan.meshes.iter().map(assemble).collect::<Result<_>>()?,
        materials: made,
    })
}
