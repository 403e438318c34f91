//! What a model or a prefab looks like, without a world to put it in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use safi_core::glam::{Affine3A, Vec3, Vec4};
use safi_core::{Shape, Transform};
use safi_level::Scene;
use safi_visual::{Bounds, Color, DrawList, Instance, MaterialData, Mesh, ModelData, tool};
use serde::Deserialize;
use serde_json::Value;

/// A whole level is sketched only in part.
const MAX_PARTS: usize = 10_000;
const MAX_NESTING: usize = 8;

#[derive(Clone)]
pub(crate) struct Part {
    pub(crate) mesh: Arc<Mesh>,
    pub(crate) material: Arc<MaterialData>,
    pub(crate) pose: Affine3A,
    pub(crate) tint: Vec4,
}

#[derive(Default)]
pub(crate) struct Sketch {
    pub(crate) parts: Vec<Part>,
    pub(crate) bounds: Option<Bounds>,
}

impl Sketch {
    pub(crate) fn new(parts: impl IntoIterator<Item = Part>) -> Self {
        let parts: Vec<_> = parts.into_iter().take(MAX_PARTS).collect();
        let mut known = HashMap::new();
        let boxes = parts.iter().filter_map(|part| {
            let own = known
                .entry(Arc::as_ptr(&part.mesh))
                .or_insert_with(|| part.mesh.bounds());
            Some((*own)?.transformed(part.pose))
        });
        Self {
            bounds: boxes.reduce(Bounds::union),
            parts,
        }
    }

    /// It leaves out what cannot be read, and a prefab's overrides. The asset store is not used, since
    /// it would keep, report and record every file that the user has only scrolled past.
    pub(crate) fn read(file: &Path) -> Self {
        Self::new(parts_of(file, &mut HashMap::new(), 0))
    }

    /// Adds it to this frame's picture.
    pub(crate) fn draw(&self, list: &mut DrawList, pose: Affine3A) {
        for part in &self.parts {
            list.draw(
                &part.mesh,
                &part.material,
                Instance::new(pose * part.pose, part.tint),
            );
        }
    }
}

fn parts_of(file: &Path, known: &mut HashMap<PathBuf, Vec<Part>>, depth: usize) -> Vec<Part> {
    if !known.contains_key(file) && depth < MAX_NESTING {
        let parts = match file.to_string_lossy().ends_with(".json") {
            true => scene_parts(file, known, depth),
            false => ModelData::load(file).ok().map(|model| model_parts(&model)),
        };
        known.insert(file.to_owned(), parts.unwrap_or_default());
    }
    known.get(file).cloned().unwrap_or_default()
}

fn model_parts(model: &ModelData) -> Vec<Part> {
    let (mut poses, mut parts) = (Vec::new(), Vec::new());
    model.model_from_nodes(&model.rest_pose(), &mut poses);
    for (node, pose) in model.nodes.iter().zip(poses).filter(|own| own.0.visible) {
        let pose = if node.skin.is_some() {
            Affine3A::IDENTITY
        } else {
            pose
        };
        parts.extend(node.parts.iter().map(|part| Part {
            mesh: part.mesh.clone(),
            material: part.material.clone(),
            pose,
            tint: Vec4::ONE,
        }));
    }
    parts
}

fn scene_parts(
    file: &Path,
    known: &mut HashMap<PathBuf, Vec<Part>>,
    depth: usize,
) -> Option<Vec<Part>> {
    let scene: Value = serde_json::from_str(Scene::read(file).ok()?.text()).ok()?;
    let (entities, mut parts, plain) = (
        scene["entities"].as_array()?,
        Vec::new(),
        Arc::<MaterialData>::default(),
    );
    let by_id: HashMap<_, _> = entities
        .iter()
        .filter_map(|one| Some((one["id"].as_str()?, one)))
        .collect();
    for entity in entities {
        // The scene's outline has been checked, so its parents make no circle.
        let line = std::iter::successors(Some(entity), |below| {
            by_id.get(below["parent"].as_str()?).copied()
        });
        let transforms =
            line.filter_map(|one| Transform::deserialize(&one["components"]["Transform"]).ok());
        let (pose, own) = (
            transforms.fold(Affine3A::IDENTITY, |below, above| above.affine() * below),
            &entity["components"],
        );
        let tint = Color::deserialize(&own["Color"])
            .unwrap_or_default()
            .linear();
        if let Ok((mesh, scale)) =
            Shape::deserialize(&own["Shape"]).map(|shape| tool::mesh_of(&shape))
        {
            parts.push(Part {
                mesh,
                material: plain.clone(),
                pose: pose * Affine3A::from_scale(scale),
                tint,
            });
        }
        for path in ["Model", "Prefab"]
            .into_iter()
            .filter_map(|name| own[name]["path"].as_str())
        {
            let inner = parts_of(&file.with_file_name(path), known, depth + 1).into_iter();
            parts.extend(inner.map(|part| Part {
                pose: pose * part.pose,
                tint: tint * part.tint,
                ..part
            }));
        }
        if parts.len() >= MAX_PARTS {
            break;
        }
    }
    Some(parts)
}

/// The eight corners of a box.
pub(crate) fn corners(bounds: Bounds) -> [Vec3; 8] {
    std::array::from_fn(|nth| {
        Vec3::select(
            [1, 2, 4].map(|bit| nth & bit != 0).into(),
            bounds.max,
            bounds.min,
        )
    })
}
