//! The files under the asset folder that the engine can use.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use safi_core::AssetRoot;
use safi_core::ecs::{Entity, World};
use safi_core::store::{AssetKind, AssetStore};

use crate::icons;

const RESCAN_SECONDS: f64 = 3.0;
/// The folder may be someone's whole home.
const MAX_ENTRIES: usize = 200_000;

/// What the editor can do with a file. The Assets panel lists files in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Scene,
    Model,
    Material,
    Image,
    Sky,
    Sound,
    Shader,
    /// Any other kind that the store can load, by its name there.
    Other(&'static str),
}

impl Kind {
    /// The kind of a file in one of Safi's own formats.
    pub(crate) fn of(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        Some(match name.rsplit_once('.')?.1 {
            "json" if name.ends_with(".scene.json") => Self::Scene,
            "json" if name.ends_with(".material.json") => Self::Material,
            "gltf" | "glb" => Self::Model,
            "png" | "jpg" | "jpeg" | "webp" | "ktx2" => Self::Image,
            "hdr" | "exr" => Self::Sky,
            "wav" | "ogg" | "mp3" | "flac" => Self::Sound,
            "wgsl" => Self::Shader,
            _ => return None,
        })
    }

    /// The same for any file that the store has a loader for.
    fn among(name: &str, kinds: &[AssetKind]) -> Option<Self> {
        let added = || kinds.iter().find(|kind| kind.matches(name));
        Self::of(name).or_else(|| {
            Some(match added()?.name {
                "scene" => Self::Scene,
                "model" => Self::Model,
                "image" => Self::Image,
                "sound" => Self::Sound,
                "shader" => Self::Shader,
                other => Self::Other(other),
            })
        })
    }

    /// Whether such a file can become an entity.
    pub(crate) fn is_placeable(self) -> bool {
        matches!(self, Self::Scene | Self::Model | Self::Sky | Self::Sound)
    }

    pub(crate) fn icon(self) -> &'static str {
        match self {
            Self::Scene => icons::SCENE,
            Self::Model => icons::MODEL,
            Self::Material => icons::SPHERE,
            Self::Image => icons::IMAGE,
            Self::Sky => icons::SKY,
            Self::Sound => icons::SOUND,
            Self::Shader => icons::FILE,
            Self::Other(_) => icons::COMPONENT,
        }
    }
}

/// A file under the asset folder that the engine has a loader for.
///
/// As an egui drag-and-drop payload, it can be dropped in the viewport or on a field in the Inspector.
#[derive(Clone, Debug, PartialEq)]
pub struct AssetFile {
    /// From the asset folder, with forward slashes.
    pub(crate) path: String,
    pub(crate) kind: Kind,
    pub(crate) modified: Option<SystemTime>,
}

impl AssetFile {
    /// Its path from the asset folder, with forward slashes.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Without its folder or its ending.
    pub(crate) fn stem(&self) -> &str {
        let name = split(&self.path).1;
        name.split('.').next().unwrap_or(name)
    }

    /// The model or the prefab that an entity is.
    pub(crate) fn of_entity(world: &World, entity: Entity) -> Option<Self> {
        let prefab = world
            .get::<safi_level::Prefab>(entity)
            .map(|own| (&own.path, Kind::Scene));
        let (path, kind) = prefab
            .or_else(|| Some((&world.get::<safi_visual::Model>(entity)?.path, Kind::Model)))?;
        path.is_file().then(|| Self {
            path: path.to_string(),
            kind,
            modified: None,
        })
    }

    /// The [icon](crate::icons) of its kind.
    pub fn icon(&self) -> &'static str {
        self.kind.icon()
    }

    /// Whether it can become an entity, as a model or a prefab can.
    pub fn is_placeable(&self) -> bool {
        self.kind.is_placeable()
    }

    /// Whether the editor can open it in place of the scene.
    pub fn is_openable(&self) -> bool {
        matches!(self.kind, Kind::Scene | Kind::Model)
    }

    /// Whether to offer it for the field with this name, such as `Material texture`.
    pub(crate) fn suits(&self, field: &str) -> bool {
        let wanted = match field.split(' ').next() {
            Some("Model") => Kind::Model,
            Some("Prefab") => Kind::Scene,
            Some("safi.Animator") => Kind::Other("animation graph"),
            Some("safi.MaterialFile") => Kind::Material,
            Some("safi.ModelMaterials") if field.ends_with(" file") => Kind::Material,
            Some("Sky") => Kind::Sky,
            Some("Sound") => Kind::Sound,
            Some("Material" | "safi.ScreenEffect") if field.ends_with(" shader") => Kind::Shader,
            Some("Material" | "safi.ModelMaterials" | "safi.Particles" | "safi.Decal") => {
                Kind::Image
            }
            _ => return true,
        };
        self.kind == wanted
    }
}

/// A path's folder and its name.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) files: Vec<AssetFile>,
    pub(crate) folders: Vec<String>,
}

#[derive(Default)]
pub(crate) struct AssetIndex {
    pub(crate) listing: Listing,
    scan: Option<JoinHandle<Listing>>,
    /// The folder last scanned, and when.
    scanned: Option<(PathBuf, f64)>,
}

impl AssetIndex {
    /// Looks again soon, since the editor has changed some files.
    pub(crate) fn expire(&mut self) {
        self.scanned = None;
    }

    /// Keeps the list fresh from another thread, since a disk can be slow.
    pub(crate) fn refresh(&mut self, world: &World, now: f64) {
        let root = AssetRoot::of(world);
        if let Some(scan) = self.scan.take_if(|scan| scan.is_finished()) {
            self.listing = scan.join().unwrap_or_default();
        }
        let fresh = |(folder, at): &(PathBuf, f64)| folder == root && now - at < RESCAN_SECONDS;
        if self.scan.is_none() && !self.scanned.as_ref().is_some_and(fresh) {
            self.scanned = Some((root.to_owned(), now));
            let root = root.to_owned();
            let kinds = world.singleton().map(AssetStore::kinds).unwrap_or_default();
            self.scan = thread::Builder::new()
                .spawn(move || scan(&root, &kinds))
                .ok();
        }
    }
}

/// Nearest first, without hidden folders, build output, or links to folders.
fn scan(root: &Path, kinds: &[AssetKind]) -> Listing {
    let (mut files, mut listed) = (Vec::new(), Vec::new());
    let mut folders = VecDeque::from([String::new()]);
    let mut budget = MAX_ENTRIES;
    while let Some(folder) = folders.pop_front().filter(|_| budget > 0) {
        let entries = fs::read_dir(root.join(".").join(&folder))
            .into_iter()
            .flatten();
        for entry in entries.flatten().take(budget) {
            budget -= 1;
            let name = entry.file_name();
            let Some(name) = name.to_str().filter(|name| !name.starts_with('.')) else {
                continue;
            };
            let path = format!("{folder}{name}");
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                if name != "target" {
                    folders.push_back(format!("{path}/"));
                    listed.push(path);
                }
            } else if let Some(kind) = Kind::among(name, kinds) {
                let modified = entry.metadata().and_then(|about| about.modified()).ok();
                files.push(AssetFile {
                    path,
                    kind,
                    modified,
                });
            }
        }
    }
    files.sort_by_cached_key(|file| (file.kind, file.path.to_lowercase()));
    listed.sort_by_cached_key(|folder| folder.to_lowercase());
    Listing {
        files,
        folders: listed,
    }
}
