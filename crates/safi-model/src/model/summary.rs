//! The facts that `safi info` prints.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::error::one_line;
use crate::{Bounds, ModelData};

/// What a model holds. It serializes as `safi info --json` prints it, and displays as a table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ModelSummary {
    /// See [`ModelData::triangles`].
    pub triangles: u64,
    /// See [`ModelData::bounds`].
    pub bounds: Option<Bounds>,
    /// Animations in the file.
    pub animations: usize,
    /// Skins in the file.
    pub skins: usize,
    /// Nodes in the scene.
    pub nodes: usize,
    /// Distinct meshes in the scene.
    pub meshes: usize,
    /// Distinct materials in the scene.
    pub materials: usize,
    /// Distinct images in those materials.
    pub images: usize,
    /// Cameras in the scene.
    pub cameras: usize,
    /// Lights in the scene.
    pub lights: usize,
    /// The index of the scene that is described.
    pub scene: usize,
    /// The names of the file's scenes.
    pub scenes: Vec<String>,
    /// Each animation's name and length.
    pub clips: Vec<ClipSummary>,
    /// The glTF extensions that the file says it uses.
    pub extensions: Vec<String>,
    /// See [`ModelData::warnings`].
    pub warnings: Vec<String>,
}

/// An animation in a [`ModelSummary`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClipSummary {
    /// The clip's name.
    pub name: String,
    /// Its length.
    pub seconds: f32,
}

impl ModelData {
    /// Counts what the model holds.
    pub fn summary(&self) -> ModelSummary {
        let parts = || self.nodes.iter().flat_map(|node| &node.parts);
        let images = parts().flat_map(|part| {
            let m = &part.material;
            let maps = [
                &m.base_color_map,
                &m.metallic_roughness_map,
                &m.normal_map,
                &m.occlusion_map,
                &m.emissive_map,
            ];
            maps.into_iter().flatten().map(|texture| &texture.image)
        });
        let clips = self.clips.iter();
        ModelSummary {
            triangles: self.triangles(),
            bounds: self.bounds(),
            animations: self.clips.len(),
            skins: self.skins.len(),
            nodes: self.nodes.len(),
            meshes: distinct(parts().map(|part| &part.mesh)),
            materials: distinct(parts().map(|part| &part.material)),
            images: distinct(images),
            cameras: self
                .nodes
                .iter()
                .filter(|node| node.camera.is_some())
                .count(),
            lights: self
                .nodes
                .iter()
                .filter(|node| node.light.is_some())
                .count(),
            scene: self.scene,
            scenes: self.scenes.clone(),
            clips: clips
                .map(|c| ClipSummary {
                    name: c.name().to_owned(),
                    seconds: c.duration(),
                })
                .collect(),
            extensions: self.extensions.clone(),
            warnings: self.warnings.clone(),
        }
    }
}

fn distinct<'a, T: 'a>(items: impl Iterator<Item = &'a Arc<T>>) -> usize {
    let mut seen = HashSet::new();
    items.filter(|item| seen.insert(Arc::as_ptr(item))).count()
}

impl fmt::Display for ModelSummary {
    /// One fact a line, each ending in a line break.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut row = |label: &str, value: &dyn fmt::Display| {
            writeln!(f, "{label:<12}{}", one_line(&value.to_string()))
        };
        row("triangles", &self.triangles)?;
        if let Some(bounds) = self.bounds {
            let size = bounds.size();
            // Three or four significant digits of the longest side, however small the model is.
            let digits = (3.0 - size.max_element().log10().floor()).clamp(0.0, 9.0) as usize;
            row(
                "size",
                &format!(
                    "{:.digits$} × {:.digits$} × {:.digits$} m",
                    size.x, size.y, size.z
                ),
            )?;
            row(
                "bounds",
                &format!("{:.digits$} to {:.digits$}", bounds.min, bounds.max),
            )?;
        }
        for (label, count) in [
            ("nodes", self.nodes),
            ("meshes", self.meshes),
            ("materials", self.materials),
            ("images", self.images),
            ("cameras", self.cameras),
            ("lights", self.lights),
            ("skins", self.skins),
            ("animations", self.animations),
        ] {
            row(label, &count)?;
        }
        for clip in &self.clips {
            row("", &format!("{} ({:.2} s)", clip.name, clip.seconds))?;
        }
        if self.scenes.len() > 1 {
            row("scenes", &self.scenes.len())?;
            for (index, name) in self.scenes.iter().enumerate() {
                let mark = if index == self.scene {
                    " (described here)"
                } else {
                    ""
                };
                row("", &format!("{index}: {name}{mark}"))?;
            }
        }
        if !self.extensions.is_empty() {
            row("extensions", &self.extensions.join(", "))?;
        }
        self.warnings
            .iter()
            .try_for_each(|warning| row("warning", warning))
    }
}
