//! One load, as its loader sees it.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fmt::Display;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::files::read_limited;
use crate::loader::{AnyAsset, AnyLoader};
use crate::{Asset, AssetPath, FileSource, LoadError, LoadErrorKind, LoadProgress, SourceFile};

/// What a loader reads through. It notes each file, so that the asset is reloaded when one changes
/// and recordings hold their hashes.
///
/// It is also a [`FileSource`], for a parser that opens files by itself.
pub struct LoadContext {
    pub(crate) path: AssetPath,
    pub(crate) root: PathBuf,
    pub(crate) source: Arc<dyn FileSource>,
    pub(crate) max_bytes: u64,
    pub(crate) progress: LoadProgress,
    pub(crate) previous: Option<AnyAsset>,
    pub(crate) notes: Mutex<Notes>,
}

/// What a load has touched.
#[derive(Default)]
pub(crate) struct Notes {
    pub(crate) read: Vec<SourceFile>,
    /// Missing files too, since one that appears calls for a reload.
    pub(crate) looked_for: BTreeSet<PathBuf>,
    pub(crate) dependencies: Vec<(TypeId, AssetPath)>,
    pub(crate) warnings: Vec<String>,
    /// What the loader wants logged about its failure.
    pub(crate) failure_warning: Option<String>,
}

impl LoadContext {
    /// The asset that is asked for.
    pub fn path(&self) -> &AssetPath {
        &self.path
    }

    /// The file that an asset path names.
    pub fn locate(&self, path: &AssetPath) -> PathBuf {
        // Messages read better without a leading `./`.
        path.under(self.root.strip_prefix(".").unwrap_or(&self.root))
    }

    /// The asset's own file.
    pub fn file(&self) -> PathBuf {
        match self.path.is_file() {
            true => self.locate(&self.path),
            false => self.path.as_str().into(),
        }
    }

    /// The asset path of a file that this one names, counted from this one's folder.
    pub fn relative(&self, name: &str) -> AssetPath {
        let name = AssetPath::new(name);
        match Path::new(self.path.as_str()).parent() {
            Some(folder) if name.is_file() => {
                name.counted_from(&folder.into(), &self.locate(&AssetPath::default()))
            }
            _ => name,
        }
    }

    /// The contents of the asset's own file.
    pub fn bytes(&self) -> Result<Vec<u8>, LoadError> {
        self.bytes_of(&self.path)
    }

    /// The contents of another file that the asset is made from.
    pub fn bytes_of(&self, path: &AssetPath) -> Result<Vec<u8>, LoadError> {
        if !path.is_file() {
            return Err(LoadError::unknown_name(path.as_str()));
        }
        read_limited(self, &self.locate(path), self.max_bytes)
    }

    /// The asset's own file as UTF-8 text, without a byte order mark.
    pub fn text(&self) -> Result<String, LoadError> {
        let not_text = |_| (self.error("this is not UTF-8 text")).with_advice("save it as UTF-8");
        let text = String::from_utf8(self.bytes()?).map_err(not_text)?;
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    }

    /// An error in the asset's own file. Add [its line](LoadError::at_line) if you know it.
    pub fn error(&self, cause: impl Display) -> LoadError {
        LoadError::new(self.file(), LoadErrorKind::Malformed, cause)
    }

    /// An error in another file that the asset is made from.
    pub fn error_in(&self, path: &AssetPath, cause: impl Display) -> LoadError {
        LoadError::new(self.locate(path), LoadErrorKind::Malformed, cause)
    }

    /// Logs a fault that the asset can be used with, once for each version of its files.
    pub fn warn(&self, warning: impl Display) {
        self.notes().warnings.push(warning.to_string());
    }

    /// Says that this asset is used together with another. That one starts to load too and is kept
    /// as long, and a running game gets this one only when both are done.
    pub fn depend_on<T: Asset>(&self, path: impl Into<AssetPath>) {
        let dependency = (TypeId::of::<T>(), path.into());
        self.notes().dependencies.push(dependency);
    }

    /// In a reload, the asset as it was. Return an error to keep it.
    pub fn previous<T: Asset>(&self) -> Option<&T> {
        self.previous.as_ref()?.downcast_ref()
    }

    /// Where a slow loader says how far it has got.
    pub fn progress(&self) -> &LoadProgress {
        &self.progress
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs the loader. Whoever waits for the load must hear back even if it panics.
    pub(crate) fn run(&self, loader: &dyn AnyLoader) -> (Result<AnyAsset, LoadError>, Notes) {
        let result = match catch_unwind(AssertUnwindSafe(|| loader.load(self))) {
            Ok(result) => result.map_err(|error| match error.downcast() {
                Ok(error) => *error,
                Err(other) => self.error(other),
            }),
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref::<&str>().copied());
                let text = text.unwrap_or("it gave no message");
                Err(self.error(format!("the {} loader panicked: {text}", loader.name())))
            }
        };
        let mut notes = std::mem::take(&mut *self.notes());
        if let Err(error) = &result {
            let warning = catch_unwind(AssertUnwindSafe(|| loader.warning(&self.path, error)));
            notes.failure_warning = warning.unwrap_or_else(|_| Some(error.to_string()));
        }
        // Threads read an asset's other files in any order, and its hash must not depend on that.
        if let Some((_, others)) = notes.read.split_first_mut() {
            others.sort_by(|a, b| a.path.cmp(&b.path));
        }
        (result, notes)
    }
}

impl Notes {
    /// One hash for the contents of all the files, which recordings hold. It is 0 with no files.
    pub(crate) fn hash(&self) -> u64 {
        let chain = |hash, file: &SourceFile| xxh3_64_with_seed(&file.hash.to_le_bytes(), hash);
        self.read.iter().fold(0, chain)
    }
}

impl FileSource for LoadContext {
    fn size(&self, path: &Path) -> io::Result<u64> {
        self.notes().looked_for.insert(path.to_owned());
        self.source.size(path)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.notes().looked_for.insert(path.to_owned());
        let bytes = self.source.read(path)?;
        let file = SourceFile::new(path, xxh3_64(&bytes));
        self.notes().read.push(file);
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        self.source.list(folder)
    }
}
