//! glTF 2.0 into [`ModelData`].
//!
//! Nothing in a file is trusted: each index and range is checked where it is used, and each size
//! is charged to a budget before it is allocated. A fault in the hierarchy, the positions or the
//! indices fails the load. A fault in anything else is a warning, and that thing is left out.

mod accessor;
mod clips;
#[cfg(feature = "compression")]
mod compression;
mod container;
mod document;
mod hierarchy;
mod json;
mod layers;
mod materials;
mod nodes;
mod parts;
mod pointers;
mod primitive;
mod textures;
mod uri;
mod variants;
mod warnings;

use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use self::document::{Document, Lazy};
use self::hierarchy::{Hierarchy, Placed};
use self::json::Json;
use self::parts::{MeshParts, Parts};
use self::pointers::Pointers;
use self::uri::{Files, Folder};
use self::warnings::Warnings;
use crate::error::{LoadError, Problem, Result};
use crate::load::read_file;
use crate::load::{Budget, LoadOptions};
use crate::{Disk, FileSource, ModelData, ModelNode, ModelSummary, Skin, SourceFile};

impl ModelData {
    /// Reads the default scene of a `.gltf` or `.glb` file, decoding on all cores.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::load_with(path, &LoadOptions::default())
    }

    /// Like [`load`](Self::load), with a choice of scene and a report of progress.
    pub fn load_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, LoadError> {
        Self::load_from(&Disk, path, options)
    }

    /// Like [`load_with`](Self::load_with), with the model and all that it refers to read from
    /// `files` in place of the disk.
    pub fn load_from(
        files: &dyn FileSource,
        path: impl AsRef<Path>,
        options: &LoadOptions,
    ) -> Result<Self, LoadError> {
        read_path(files, path.as_ref(), options, true)
    }

    /// Reads a model that is all in memory, such as a `.glb` from `include_bytes!`. No file is
    /// opened. `name` stands for the path in an error.
    pub fn from_bytes(name: &str, bytes: &[u8], options: &LoadOptions) -> Result<Self, LoadError> {
        let budget = Budget::new(options.memory_limit);
        read_bytes(bytes, None, options, &budget, true).map_err(|p| p.in_file(Path::new(name)))
    }
}

impl ModelSummary {
    /// Summarises a `.gltf` or `.glb` file, reading no more of its images than their headers.
    pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, LoadError> {
        Ok(read_path(&Disk, path.as_ref(), options, false)?.summary())
    }
}

fn read_path(
    files: &dyn FileSource,
    path: &Path,
    options: &LoadOptions,
    for_drawing: bool,
) -> Result<ModelData, LoadError> {
    let budget = Budget::new(options.memory_limit);
    let read = || {
        let bytes = read_file(files, path, &budget)?;
        let folder = path.parent().map(|path| Folder { files, path });
        let mut model = read_bytes(&bytes, folder, options, &budget, for_drawing)?;
        model
            .files
            .insert(0, SourceFile::new(path.to_owned(), xxh3_64(&bytes)));
        Ok(model)
    };
    read().map_err(|problem: Problem| problem.in_file(path))
}

fn read_bytes(
    bytes: &[u8],
    folder: Option<Folder>,
    options: &LoadOptions,
    budget: &Budget,
    for_drawing: bool,
) -> Result<ModelData> {
    // The compiler then makes no code for the rest of this module.
    if !cfg!(feature = "gltf") {
        let left_out = Problem::unsupported("this build cannot read glTF");
        return Err(left_out.advise("turn on the `gltf` feature"));
    }
    let warnings = Warnings::default();
    let container = container::parse(bytes, budget, &warnings)?;
    let root = Json::root(&container.json);
    let document = Document {
        binary: container.binary,
        files: Files::new(folder),
        budget,
        warnings: &warnings,
        progress: &options.progress,
        buffers: Lazy::new(root.count("buffers")),
        #[cfg(feature = "compression")]
        unpacked_views: Lazy::new(root.count("bufferViews")),
        dense_accessors: Lazy::new(root.count("accessors")),
        root,
    };
    let mut model =
        safi_store::jobs::on_loading_threads(|| read_scene(&document, options.scene, for_drawing))?;
    crate::load::check_cancelled(&options.progress)?;
    (model.files, model.missing_files) = document.files.read_and_missing();
    model.warnings = warnings.list();
    model.image_faults = warnings.image_faults();
    options.progress.advance(1);
    Ok(model)
}

fn read_scene(document: &Document, chosen: Option<usize>, for_drawing: bool) -> Result<ModelData> {
    let Document {
        root,
        warnings,
        budget,
        ..
    } = document;
    let scenes = root.items("scenes")?;
    let scene = match chosen {
        Some(index) if index >= scenes.len().max(1) => {
            let cause = format!(
                "there is no scene {index}, as the file has {}",
                scenes.len()
            );
            return Err(Problem::unsupported(cause).advise("scenes are counted from 0"));
        }
        Some(index) => index,
        None => {
            let default = root.link("scene", root, "scenes");
            warnings
                .tolerate(default, "the first scene is shown")?
                .flatten()
                .unwrap_or(0)
        }
    };
    let hierarchy = Hierarchy::of_scene(document, scenes.get(scene))?;
    let mesh_of = |node: &Placed| match node.in_scene {
        true => node.json.link("mesh", root, "meshes"),
        false => Ok(None),
    };
    let mesh_of = hierarchy
        .placed
        .iter()
        .map(mesh_of)
        .collect::<Result<Vec<_>>>()?;
    let Parts { meshes, materials } = parts::read(
        document,
        &mesh_of.iter().flatten().copied().collect(),
        for_drawing,
    )?;
    for mesh in mesh_of.iter().flatten().map(|mesh| &meshes[mesh]) {
        budget.charge(
            size_of_val(&*mesh.parts)
                + size_of_val(&*mesh.variants)
                + size_of_val(&*mesh.morph_weights),
            1,
        )?;
    }

    let mut skins = Vec::new();
    for index in 0..root.count("skins") {
        let skin = nodes::skin(document, &hierarchy, index);
        skins.push(
            warnings
                .tolerate(skin, "the skin is left out")?
                .unwrap_or_default(),
        );
    }
    let mut nodes = Vec::with_capacity(mesh_of.len());
    for (placed, mesh) in hierarchy.placed.iter().zip(&mesh_of) {
        nodes.push(read_node(
            document,
            placed,
            mesh.map(|mesh| &meshes[&mesh]),
            &skins,
        )?);
    }
    if nodes.iter().all(|node| node.parts.is_empty()) {
        warnings.add("the scene has nothing to draw".to_owned());
    }
    let mut pointers = Pointers::new(root, &hierarchy, &nodes, &materials);
    let named = |(&index, data): (&usize, &std::sync::Arc<crate::MaterialData>)| {
        Ok((
            root.item("materials", index)?.name_or("Material", index),
            data.clone(),
        ))
    };
    Ok(ModelData {
        materials: materials.iter().map(named).collect::<Result<_>>()?,
        clips: clips::read(document, &hierarchy, &nodes, &mut pointers)?,
        properties: pointers.properties,
        scenes: scenes
            .iter()
            .enumerate()
            .map(|(i, json)| json.name_or("Scene", i))
            .collect(),
        extensions: root.texts("extensionsUsed").map(str::to_owned).collect(),
        variants: (warnings.tolerate(variants::names(root), "the variants are left out")?)
            .unwrap_or_default(),
        scene,
        nodes,
        skins,
        ..ModelData::default()
    })
}

fn read_node(
    document: &Document,
    placed: &Placed,
    mesh: Option<&MeshParts>,
    skins: &[Skin],
) -> Result<ModelNode> {
    let (Document { root, warnings, .. }, json) = (document, &placed.json);
    let name = json.name_or("Node", placed.source);
    let mut node = ModelNode::new(name, placed.parent, nodes::pose(document, json)?);
    let visibility = json.extension("KHR_node_visibility");
    node.visible = visibility.is_none_or(|json| !json.has("visible") || json.flag("visible"));
    if placed.in_scene {
        node.camera = warnings
            .tolerate(nodes::camera(root, json), "the camera is left out")?
            .flatten();
        node.light = warnings
            .tolerate(nodes::light(root, json), "the light is left out")?
            .flatten();
    }
    let Some(mesh) = mesh else { return Ok(node) };
    node.parts = mesh.parts.clone();
    node.variants = mesh.variants.clone();
    node.morph_weights = mesh.morph_weights.clone();
    for (weight, own) in node
        .morph_weights
        .iter_mut()
        .zip(json.numbers("weights")?.unwrap_or_default())
    {
        *weight = own;
    }
    let instances = nodes::instances(document, json);
    node.instances = warnings
        .tolerate(instances, "the mesh is drawn once")?
        .unwrap_or_default();
    let skin = json
        .link("skin", root, "skins")
        .and_then(|skin| match skin {
            Some(skin) if skins[skin].joints.len() < mesh.joints_needed => {
                Err(json.problem(format!(
                    "its mesh uses {} joints, but skins[{skin}] has {}",
                    mesh.joints_needed,
                    skins[skin].joints.len()
                )))
            }
            skin => Ok(skin.filter(|_| mesh.joints_needed > 0)),
        });
    node.skin = warnings
        .tolerate(skin, "the mesh is drawn without its skin")?
        .flatten();
    Ok(node)
}
