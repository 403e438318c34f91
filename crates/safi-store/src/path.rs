//! Paths of asset files, as components hold them.

use std::cell::RefCell;
use std::fmt;
use std::path::{Component as Part, Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Where an asset is, counted from the asset root, with forward slashes.
///
/// A scene file stores it relative to itself, so a scene can be saved in any folder. The empty
/// path means "none", and one that starts with `safi:` names something built in.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetPath(Arc<str>);

impl AssetPath {
    /// Tidies `path`: backslashes become slashes, and `.` and `..` are worked out where they can be.
    pub fn new(path: &str) -> Self {
        let path = path.replace('\\', "/");
        let rest = path.trim_start_matches('/');
        // Two slashes start a network path on Windows.
        let slashes = &path[..(path.len() - rest.len()).min(2)];
        let mut parts: Vec<&str> = Vec::new();
        for part in rest.split('/') {
            match (part, parts.last()) {
                ("" | ".", _) => {}
                ("..", Some(&last)) if last != ".." => _ = parts.pop(),
                ("..", None) if !slashes.is_empty() => {}
                _ => parts.push(part),
            }
        }
        Self(format!("{slashes}{}", parts.join("/")).into())
    }

    /// The way from `folder` to `file`, or the whole of `file` if they are on different drives.
    /// Either may be relative to the working directory. Where a symbolic link would lead `..`
    /// somewhere else, it is the way between the real places.
    pub fn between(folder: &Path, file: &Path) -> Self {
        let (folder, file) = (absolute(folder), absolute(file));
        let Some(plain) = way(&folder, &file) else {
            return Self::from(file);
        };
        if !plain.starts_with("..") {
            return Self::from(plain);
        }
        let (start, end) = (real(&folder), real(&file));
        let arrives = || real(&absolute(&folder.join(&plain))) == end;
        let direct = way(&start, &end).filter(|direct| !direct.starts_with("..") || !arrives());
        Self::from(direct.unwrap_or(plain))
    }

    /// The asset that this path names when it is written in a file in `folder`, which counts from
    /// `root`. If `..` leads out of a symbolic link, a file at the real place comes first.
    pub fn counted_from(&self, folder: &Self, root: &Path) -> Self {
        let plain = Self::from(self.under(folder.as_str().as_ref()));
        if !self.0.starts_with("../") {
            return plain;
        }
        let file = self.under(&folder.under(root));
        match safi_host::fs::canonicalize(&file) {
            Ok(found) if found != real(&plain.under(root)) => Self::between(root, &file),
            _ => plain,
        }
    }

    /// The path as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether it names nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it names a file, as opposed to nothing or something built in.
    pub fn is_file(&self) -> bool {
        !self.is_empty() && !self.0.starts_with("safi:")
    }

    /// The path of an asset that code has added.
    pub(crate) fn of_name(name: &str) -> Self {
        format!("safi:{name}").into()
    }

    /// The file that it names when counted from `root`.
    pub fn under(&self, root: &Path) -> PathBuf {
        root.join(&*self.0)
    }
}

/// `None` if the two have no start in common.
fn way(folder: &Path, file: &Path) -> Option<PathBuf> {
    let pairs = folder.components().zip(file.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Part::ParentDir);
    (shared > 0).then(|| up.chain(file.components().skip(shared)).collect())
}

/// Absolute and without `..`. The file need not exist.
fn absolute(path: &Path) -> PathBuf {
    let whole = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned());
    let mut tidy = PathBuf::new();
    for part in whole.components() {
        if part != Part::ParentDir {
            tidy.push(part);
            continue;
        } else if tidy.is_symlink() {
            tidy = real(&tidy);
        }
        tidy.pop();
    }
    tidy
}

/// With the links followed, in as much of it as exists.
fn real(path: &Path) -> PathBuf {
    let followed = |start: &Path| {
        let found = safi_host::fs::canonicalize(start).ok()?;
        Some(found.join(path.strip_prefix(start).ok()?))
    };
    path.ancestors()
        .find_map(followed)
        .unwrap_or_else(|| path.to_owned())
}

macro_rules! from {
    ($($type:ty),*) => {$(
        impl From<$type> for AssetPath {
            fn from(path: $type) -> Self {
                Self::new(&AsRef::<Path>::as_ref(&path).to_string_lossy())
            }
        }
    )*};
}
from!(&str, String, &String, &Path, PathBuf, &PathBuf);

impl From<&AssetPath> for AssetPath {
    fn from(path: &Self) -> Self {
        path.clone()
    }
}

impl fmt::Display for AssetPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for AssetPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

type Translate = Rc<dyn Fn(&AssetPath) -> AssetPath>;

thread_local! {
    // Serde has no way to pass context down to a field.
    static TRANSLATE: RefCell<Option<Translate>> = const { RefCell::new(None) };
}

/// Runs `work` with the path of every file that is serialized passed through `translate`, to list
/// the files that a value names or to write them relative to another folder. It applies to the
/// calling thread, and calls may nest.
pub fn with_asset_paths<R>(translate: Translate, work: impl FnOnce() -> R) -> R {
    struct Reinstate(Option<Translate>);
    impl Drop for Reinstate {
        fn drop(&mut self) {
            TRANSLATE.set(self.0.take());
        }
    }
    let _outer = Reinstate(TRANSLATE.replace(Some(translate)));
    work()
}

impl Serialize for AssetPath {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let translated = TRANSLATE
            .with_borrow(Clone::clone)
            .filter(|_| self.is_file())
            .map(|translate| translate(self));
        let path = translated.as_ref().unwrap_or(self);
        serializer.serialize_newtype_struct("AssetPath", path.as_str())
    }
}

impl<'de> Deserialize<'de> for AssetPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // The newtype's name tells a type-aware reader that the string is a path.
        #[derive(Deserialize)]
        #[serde(rename = "AssetPath")]
        struct Text(String);
        Text::deserialize(deserializer).map(|text| Self::new(&text.0))
    }
}
