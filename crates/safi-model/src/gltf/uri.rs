//! What a model's URIs may name, and the list of the files read through them.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{LoadErrorKind, Problem, Result, excerpt};
use crate::load::Budget;
use crate::load::read_file;
use crate::{FileSource, SourceFile};

type Contents = Result<(Arc<Vec<u8>>, u64)>;

/// The folder that holds a model, from which its URIs count.
#[derive(Clone, Copy)]
pub(super) struct Folder<'a> {
    pub(super) files: &'a dyn FileSource,
    pub(super) path: &'a Path,
}

/// Reads each file once, however many URIs name it.
pub(super) struct Files<'a> {
    /// `None` for a model that is not in a file, and so has nothing beside it.
    folder: Option<Folder<'a>>,
    contents: Mutex<BTreeMap<PathBuf, Arc<OnceLock<Contents>>>>,
}

impl<'a> Files<'a> {
    pub(super) fn new(folder: Option<Folder<'a>>) -> Self {
        Self {
            folder,
            contents: Mutex::default(),
        }
    }

    pub(super) fn read(&self, uri: &str, budget: &Budget) -> Result<Arc<Vec<u8>>> {
        if uri
            .get(..5)
            .is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
        {
            budget.charge(uri.len(), 1)?;
            return decode_data(&uri[5..]).map(Arc::new);
        }
        let name = format!("\"{}\"", excerpt(uri));
        let (files, path) = self.resolve(uri).map_err(|problem| problem.at(&name))?;
        let cell = {
            let mut contents = self.contents.lock().unwrap_or_else(PoisonError::into_inner);
            contents.entry(path.clone()).or_default().clone()
        };
        let contents = cell.get_or_init(|| {
            let bytes = read_file(files, &path, budget)?;
            let hash = xxh3_64(&bytes);
            Ok((Arc::new(bytes), hash))
        });
        contents
            .clone()
            .map(|(bytes, _)| bytes)
            .map_err(|problem| match problem.kind() {
                LoadErrorKind::Unreadable => problem
                    .at(name)
                    .advise("keep the model together with the files it came with"),
                _ => problem.at(name),
            })
    }

    fn resolve(&self, uri: &str) -> Result<(&dyn FileSource, PathBuf)> {
        let refuse = |cause| {
            Problem::new(LoadErrorKind::Unreadable, cause)
                .advise("put the file beside the model and use a relative path, or export a .glb")
        };
        let decoded = percent_decode_str(uri)
            .decode_utf8_lossy()
            .replace('\\', "/");
        let literal = uri.replace('\\', "/");
        if !is_relative(&decoded) || !is_relative(&literal) {
            return Err(refuse("only `data:` URIs and relative paths are opened"));
        }
        let folder = self
            .folder
            .ok_or_else(|| refuse("a model in memory cannot refer to files"))?;
        // Exporters forget to escape `%`, and those on Windows and macOS get the case wrong.
        let path = [&decoded, &literal]
            .into_iter()
            .map(|relative| folder.path.join(relative))
            .find(|path| folder.files.size(path).is_ok())
            .or_else(|| find_ignoring_case(folder, &decoded))
            .unwrap_or_else(|| folder.path.join(&decoded));
        Ok((folder.files, path))
    }

    /// The files that were read, and those that could not be, each in order of path.
    pub(super) fn read_and_missing(&self) -> (Vec<SourceFile>, Vec<PathBuf>) {
        let (mut read, mut missing) = (Vec::new(), BTreeSet::new());
        for (path, cell) in self
            .contents
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
        {
            match cell.get() {
                Some(&Ok((_, hash))) => read.push(SourceFile::new(path.clone(), hash)),
                _ => drop(missing.insert(path.clone())),
            }
        }
        (read, missing.into_iter().collect())
    }
}

fn is_relative(path: &str) -> bool {
    // A colon before the first slash marks a scheme or a drive.
    let first = path.split('/').next().unwrap_or_default();
    !first.is_empty() && !first.contains(':') && !path.contains('\0')
}

fn find_ignoring_case(folder: Folder, relative: &str) -> Option<PathBuf> {
    let mut path = folder.path.to_owned();
    for component in Path::new(relative).components() {
        let Component::Normal(name) = component else {
            path.push(component);
            continue;
        };
        let names = folder.files.list(&path).ok()?.into_iter();
        path.push(
            names
                .filter(|found| found.eq_ignore_ascii_case(name))
                .min()?,
        );
    }
    Some(path)
}

fn decode_data(uri: &str) -> Result<Vec<u8>> {
    let (header, payload) = uri
        .split_once(',')
        .ok_or_else(|| Problem::malformed("the `data:` URI has no comma"))?;
    if !header.to_ascii_lowercase().ends_with("base64") {
        return Ok(percent_decode_str(payload).collect());
    }
    STANDARD_PAD_INDIFFERENT
        .decode(standard_base64(payload))
        .map_err(|error| Problem::malformed(format!("the `data:` URI is not base64 ({error})")))
}

/// Undoes what exporters do to base64: percent escapes, line breaks and the URL-safe alphabet.
fn standard_base64(payload: &str) -> Cow<'_, [u8]> {
    // A fold with no early exit is vectorised, which matters for a payload of many megabytes.
    let is_odd = |byte| (byte <= b' ') | (byte == b'%') | (byte == b'-') | (byte == b'_');
    if !payload.bytes().fold(false, |any, byte| any | is_odd(byte)) {
        return payload.as_bytes().into();
    }
    percent_decode_str(payload)
        .filter(|byte| !byte.is_ascii_whitespace())
        .map(|byte| match byte {
            b'-' => b'+',
            b'_' => b'/',
            other => other,
        })
        .collect()
}
