//! How a kind of asset is read.

use std::any::{Any, TypeId};
use std::sync::Arc;

use crate::{AssetPath, BoxError, LoadContext, LoadError};

/// What a store can hold: any type that threads can share.
pub trait Asset: Send + Sync + 'static {}

impl<T: Send + Sync + 'static> Asset for T {}

/// Turns files into assets of one type.
///
/// The store calls it on a worker thread, and again whenever a file that it read changes. The same
/// files must give the same asset, or replays will differ.
pub trait AssetLoader: Send + Sync + 'static {
    /// What it makes.
    type Asset: Asset;

    /// Names the kind of asset in recordings and in the editor, so it must not change. If several
    /// loaders make one type, the first names it.
    const NAME: &'static str;

    /// How the names of its files end, in lower case and without the first dot. If several loaders
    /// make one type, the last that lists a file's ending reads it, or else the first of all.
    const EXTENSIONS: &'static [&'static str];

    /// The most bytes that [`LoadContext::bytes`] and its kin read from one file.
    const MAX_BYTES: u64 = 1 << 30;

    /// Reads one asset. Any error is reported with the file's name, as is a panic.
    fn load(&self, file: &LoadContext) -> Result<Self::Asset, BoxError>;

    /// The warning to log when an asset fails to load at all, or `None` if its users report that
    /// themselves. A failed reload is always logged, as is a failure that `Loaded::get` would hide.
    fn warning(&self, _path: &AssetPath, error: &LoadError) -> Option<String> {
        Some(error.to_string())
    }
}

/// A type of asset that a store can load.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AssetKind {
    /// Its [`AssetLoader::NAME`].
    pub name: &'static str,
    /// The endings of all its loaders' files.
    pub extensions: Vec<&'static str>,
}

impl AssetKind {
    /// Whether a file of this name is of this kind, by its ending.
    pub fn matches(&self, file_name: &str) -> bool {
        has_extension(file_name, &self.extensions)
    }
}

pub(crate) fn has_extension(file_name: &str, extensions: &[&str]) -> bool {
    let name = file_name.to_ascii_lowercase();
    let mut stems = extensions.iter().filter_map(|end| name.strip_suffix(end));
    stems.any(|stem| stem.ends_with('.'))
}

/// An asset of any type.
pub type AnyAsset = Arc<dyn Any + Send + Sync>;

/// An [`AssetLoader`] without its type.
pub(crate) trait AnyLoader: Send + Sync {
    fn loader_type(&self) -> TypeId;
    fn name(&self) -> &'static str;
    fn extensions(&self) -> &'static [&'static str];
    fn max_bytes(&self) -> u64;
    fn load(&self, file: &LoadContext) -> Result<AnyAsset, BoxError>;
    fn warning(&self, path: &AssetPath, error: &LoadError) -> Option<String>;
}

impl<L: AssetLoader> AnyLoader for L {
    fn loader_type(&self) -> TypeId {
        TypeId::of::<L>()
    }

    fn name(&self) -> &'static str {
        L::NAME
    }

    fn extensions(&self) -> &'static [&'static str] {
        L::EXTENSIONS
    }

    fn max_bytes(&self) -> u64 {
        L::MAX_BYTES
    }

    fn load(&self, file: &LoadContext) -> Result<AnyAsset, BoxError> {
        Ok(Arc::new(AssetLoader::load(self, file)?))
    }

    fn warning(&self, path: &AssetPath, error: &LoadError) -> Option<String> {
        AssetLoader::warning(self, path, error)
    }
}
