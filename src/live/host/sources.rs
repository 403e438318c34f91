//! Noticing that a source file has been saved.

use std::collections::{BTreeSet, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use super::News;

const EXTENSIONS: [&str; 11] = [
    "rs", "c", "h", "cc", "cpp", "cxx", "hh", "hpp", "inl", "wgsl", "cmake",
];
const NAMES: [&str; 4] = ["Cargo.toml", "Makefile", "CMakeLists.txt", "meson.build"];

fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn is_source(path: &Path) -> bool {
    let has_extension = path
        .extension()
        .is_some_and(|own| EXTENSIONS.iter().any(|known| own == *known));
    !is_hidden(path) && (has_extension || NAMES.iter().any(|name| path.ends_with(name)))
}

/// Watches folder by folder, since a build's own are many and busy.
pub(super) struct Sources {
    watcher: RecommendedWatcher,
    /// The executable's folder, which holds what builds make.
    output: PathBuf,
    /// Of each file's contents. A build may write a source file again as it was.
    hashes: HashMap<PathBuf, Option<u64>>,
    hasher: RandomState,
    pub(super) touched: BTreeSet<PathBuf>,
}

impl Sources {
    pub(super) fn watch(roots: &[PathBuf], program: &Path, news: Sender<News>) -> io::Result<Self> {
        let on_event = move |event: notify::Result<Event>| {
            let Some(event) = event
                .ok()
                .filter(|event| !matches!(event.kind, EventKind::Access(_)))
            else {
                return;
            };
            let is_new = matches!(
                event.kind,
                EventKind::Create(_) | EventKind::Modify(notify::event::ModifyKind::Name(_))
            );
            for path in event.paths {
                if is_source(&path) {
                    let _ = news.send(News::Touched(path));
                } else if is_new && path.is_dir() {
                    let _ = news.send(News::Folder(path));
                }
            }
        };
        let watcher = notify::recommended_watcher(on_event).map_err(io::Error::other)?;
        let mut sources = Self {
            watcher,
            output: program.parent().unwrap_or(program).to_owned(),
            hashes: HashMap::new(),
            hasher: RandomState::new(),
            touched: BTreeSet::new(),
        };
        roots.iter().for_each(|root| sources.add_tree(root));
        sources.have_changed();
        Ok(sources)
    }

    /// Whether any of the files that were touched since the last call has other contents.
    pub(super) fn have_changed(&mut self) -> bool {
        let mut has_changed = false;
        for file in std::mem::take(&mut self.touched) {
            let hash = std::fs::read(&file)
                .ok()
                .map(|bytes| self.hasher.hash_one(bytes));
            has_changed |= self.hashes.insert(file, hash).flatten() != hash;
        }
        has_changed
    }

    /// Watches a folder too, unless it is hidden or a build's. Its files count as touched.
    pub(super) fn add(&mut self, folder: &Path) {
        let is_built = ["CACHEDIR.TAG", "CMakeCache.txt"]
            .iter()
            .any(|mark| folder.join(mark).exists());
        if !(is_hidden(folder) || is_built || folder == self.output) {
            self.add_tree(folder);
        }
    }

    fn add_tree(&mut self, folder: &Path) {
        if let Err(error) = self.watcher.watch(folder, RecursiveMode::NonRecursive) {
            tracing::warn!(
                "changes in {} will not be noticed: {error}",
                folder.display()
            );
        }
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            match entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                true => self.add(&entry.path()),
                false => self
                    .touched
                    .extend(Some(entry.path()).filter(|file| is_source(file))),
            }
        }
    }
}
