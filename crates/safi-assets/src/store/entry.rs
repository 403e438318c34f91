//! One asset in the store, and reading it from disk.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::Poll;

use safi_core::AssetPath;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{
    Disk, FileSource, Image, LoadError, LoadErrorKind, LoadOptions, LoadProgress, Model, ModelData,
    ModelNode, ModelPart, Shader, SourceFile,
};

const LONGEST_IMAGE: u64 = 4 << 30;
const LONGEST_SHADER: u64 = 1 << 20;
/// As many instances as the smallest GPU takes.
const MOST_MATRICES: u64 = 2_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Model,
    Image,
    Shader,
}

impl Kind {
    pub(super) const ALL: [Self; 3] = [Self::Model, Self::Image, Self::Shader];
}

#[derive(Clone)]
pub(crate) enum Asset {
    Model(Arc<ModelData>),
    Image(Arc<Image>),
    Shader(Arc<Shader>),
}

/// An asset as its files were at one time.
#[derive(Clone)]
pub(crate) struct Version {
    pub(crate) asset: Asset,
    /// Of the files' contents; 0 if there are no files.
    pub(crate) hash: u64,
}

impl Version {
    pub(crate) fn into_model(self) -> Arc<ModelData> {
        match self.asset {
            Asset::Model(model) => model,
            _ => unreachable!("each kind has a map of its own"),
        }
    }

    fn is_shared(&self) -> bool {
        1 < match &self.asset {
            Asset::Model(model) => Arc::strong_count(model),
            Asset::Image(image) => Arc::strong_count(image),
            Asset::Shader(shader) => Arc::strong_count(shader),
        }
    }
}

#[derive(Default)]
pub(super) struct Entry {
    current: Option<Version>,
    /// Why the latest load failed. An earlier one may still be current.
    error: Option<LoadError>,
    loading: Option<(u64, LoadProgress)>,
    /// The files whose change calls for a reload.
    paths: Vec<PathBuf>,
    /// It came from code, so it could not be loaded again.
    added: bool,
    wanted: bool,
}

impl Entry {
    pub(super) fn added(asset: Asset) -> Self {
        Self {
            current: Some(Version { asset, hash: 0 }),
            added: true,
            ..Self::default()
        }
    }

    pub(super) fn current(&self) -> Option<&Version> {
        self.current.as_ref()
    }

    pub(super) fn error(&self) -> Option<&LoadError> {
        self.error.as_ref()
    }

    pub(super) fn progress(&self) -> Option<&LoadProgress> {
        self.loading.as_ref().map(|(_, progress)| progress)
    }

    #[cfg(feature = "hot-reload")]
    pub(super) fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    pub(super) fn poll(&mut self) -> Poll<Result<Version, LoadError>> {
        self.wanted = true;
        match (&self.current, &self.error) {
            (Some(version), _) => Poll::Ready(Ok(version.clone())),
            (None, Some(error)) if self.loading.is_none() => Poll::Ready(Err(error.clone())),
            _ => Poll::Pending,
        }
    }

    pub(super) fn keep(&mut self) {
        self.wanted = true;
    }

    pub(super) fn survives_sweep(&mut self) -> bool {
        let shared = self.current.as_ref().is_some_and(Version::is_shared);
        std::mem::take(&mut self.wanted) || shared || self.added || self.loading.is_some()
    }

    /// A load under way is cancelled: it may have read a file that has changed since.
    pub(super) fn begin(&mut self, ticket: u64, progress: LoadProgress) {
        if let Some((_, earlier)) = self.loading.replace((ticket, progress)) {
            earlier.cancel();
        }
    }

    pub(super) fn awaits(&self, ticket: u64) -> bool {
        matches!(self.loading, Some((awaited, _)) if awaited == ticket)
    }

    /// Takes the result of a load, and gives the files that came into use.
    pub(super) fn finish(&mut self, Loaded { mut paths, result }: Loaded) -> Vec<SourceFile> {
        (self.loading, self.wanted) = (None, true);
        self.paths.append(&mut paths);
        self.paths.sort();
        self.paths.dedup();
        let result = result.and_then(|(asset, files)| {
            self.check_images(&asset, &files)?;
            Ok((asset, files))
        });
        let (asset, files) = match result {
            Ok(loaded) => loaded,
            Err(error) => {
                if self.error.as_ref() != Some(&error) {
                    tracing::warn!("{error}");
                }
                self.error = Some(error);
                return Vec::new();
            }
        };
        let chain = |hash, file: &SourceFile| xxh3_64_with_seed(&file.hash.to_le_bytes(), hash);
        let hash = files.iter().fold(0, chain);
        self.error = None;
        if self.current.as_ref().is_none_or(|old| old.hash != hash) {
            if let (Asset::Model(model), Some(file)) = (&asset, files.first()) {
                for warning in &model.warnings {
                    tracing::warn!("{}: {warning}", file.path.display());
                }
            }
            self.current = Some(Version { asset, hash });
        }
        files
    }

    /// A model opens without a texture that is damaged, but should not replace one that has it.
    fn check_images(&self, new: &Asset, files: &[SourceFile]) -> Result<(), LoadError> {
        let old = self.current.as_ref().map(|old| &old.asset);
        let (Some(Asset::Model(old)), Asset::Model(new), Some(file)) = (old, new, files.first())
        else {
            return Ok(());
        };
        let mut faults = new.image_faults.iter();
        let new_fault = faults.find(|fault| !old.image_faults.contains(fault));
        new_fault.map_or(Ok(()), |fault| {
            let error = LoadError::new(&file.path, LoadErrorKind::Malformed, &fault.cause);
            Err(error.with_advice("the model stays as it was"))
        })
    }
}

/// What a worker thread brings back.
pub(super) struct Loaded {
    paths: Vec<PathBuf>,
    result: Result<(Asset, Vec<SourceFile>), LoadError>,
}

impl Loaded {
    pub(super) fn read(kind: Kind, root: &Path, name: &AssetPath, progress: &LoadProgress) -> Self {
        if !name.is_file() {
            return Self::built_in(kind, name);
        }
        // Messages read better without a leading `./`.
        let root = root.strip_prefix(".").unwrap_or(root);
        let mut options = LoadOptions::default().progress(progress);
        let mut path = name.under(root);
        if let Some((file, scene)) = name.as_str().rsplit_once('#')
            && let (Kind::Model, Ok(scene)) = (kind, scene.parse())
        {
            (path, options) = (root.join(file), options.scene(scene));
        }
        let read = || match kind {
            Kind::Model => ModelData::load_with(&path, &options).and_then(|model| {
                check_drawable(&model, &path)?;
                Ok(with_files(model))
            }),
            Kind::Image => read_one(&path, LONGEST_IMAGE, |bytes| {
                Ok(Asset::Image(Arc::new(Image::from_bytes(&path, &bytes)?)))
            }),
            Kind::Shader => read_one(&path, LONGEST_SHADER, |bytes| {
                let name = path.display().to_string();
                let source = utf8(bytes, &path)?;
                Ok(Asset::Shader(Arc::new(Shader { name, source })))
            }),
        };
        // Whoever waits for this load must hear back even if a decoder panics.
        let result = catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| {
            let cause = "the compressed data is damaged";
            Err(LoadError::new(&path, LoadErrorKind::Malformed, cause))
        });
        let mut paths = vec![path];
        if let Ok((Asset::Model(model), files)) = &result {
            paths.extend(files.iter().map(|file| file.path.clone()));
            paths.extend(model.missing_files.iter().cloned());
        }
        Self { paths, result }
    }

    fn built_in(kind: Kind, name: &AssetPath) -> Self {
        let result = match (kind, name.as_str()) {
            (Kind::Model, Model::DEMO) => Ok(with_files(ModelData::demo())),
            (_, name) => {
                Err(
                    LoadError::new(name, LoadErrorKind::Unreadable, "no asset has this name")
                        .with_advice("add it to `Assets` first"),
                )
            }
        };
        let paths = Vec::new();
        Self { paths, result }
    }
}

/// Nodes, parts, instances and joints multiply, so a small file can ask for more than memory holds.
fn check_drawable(model: &ModelData, path: &Path) -> Result<(), LoadError> {
    let of_node = |node: &ModelNode| {
        let skin = node.skin.and_then(|skin| model.skins.get(skin));
        let joints = skin.map_or(0, |skin| skin.joints.len());
        // Twelve weights take the room of one matrix.
        let of_part = |part: &ModelPart| (1 + joints + part.mesh.morph_targets.len() / 12) as u64;
        let once: u64 = node.parts.iter().map(of_part).sum();
        once.saturating_mul(node.instances.len().max(1) as u64)
    };
    match model.nodes.iter().map(of_node).fold(0, u64::saturating_add) {
        ..=MOST_MATRICES => Ok(()),
        count => Err(LoadError::new(
            path,
            LoadErrorKind::TooLarge,
            format!(
                "drawing it takes {count} instances and joints, past the limit of {MOST_MATRICES}"
            ),
        )),
    }
}

fn with_files(model: ModelData) -> (Asset, Vec<SourceFile>) {
    let files = model.files.clone();
    (Asset::Model(Arc::new(model)), files)
}

fn read_one(
    path: &Path,
    limit: u64,
    decode: impl FnOnce(Vec<u8>) -> Result<Asset, LoadError>,
) -> Result<(Asset, Vec<SourceFile>), LoadError> {
    let unreadable = |error| LoadError::unreadable(path, &error);
    if Disk.size(path).map_err(unreadable)? > limit {
        let cause = format!("the decoded data would pass the limit of {limit} bytes");
        return Err(LoadError::new(path, LoadErrorKind::TooLarge, cause));
    }
    let bytes = Disk.read(path).map_err(unreadable)?;
    let file = SourceFile::new(path, xxh3_64(&bytes));
    Ok((decode(bytes)?, vec![file]))
}

fn utf8(bytes: Vec<u8>, path: &Path) -> Result<String, LoadError> {
    let text = String::from_utf8(bytes).map_err(|_| {
        LoadError::new(path, LoadErrorKind::Malformed, "this is not UTF-8 text")
            .with_advice("save it as UTF-8")
    })?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}
