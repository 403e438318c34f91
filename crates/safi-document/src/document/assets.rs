//! Moving a file or a folder, and mending the files that name it.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use safi_core::ecs::World;
use safi_core::store::AssetStore;
use safi_core::{AssetPath, Edit, Engine};
use safi_level::{SceneError, write_atomically};
use xxhash_rust::xxh3::xxh3_64;

use super::Document;
use super::disk::{DiskChange, make_folder_for};
use crate::edit::moved;
use crate::{Result, SceneEdit};

/// The files that name others by the way from their own folder.
const NAMING: [&str; 3] = [".scene.json", ".material.json", ".gltf"];
/// What follows these keys is never a path.
const NO_PATHS: [&str; 3] = ["id", "name", "parent"];

impl Document {
    /// Renames or moves a file or a folder under the asset root, as one step of undo. The open scene
    /// follows, and so do the scenes, materials and `.gltf` files under the root. Code does not. It stops any run.
    pub fn move_file(
        &mut self,
        engine: &Engine,
        from: &AssetPath,
        to: &AssetPath,
    ) -> Result<(), SceneError> {
        let (was_clean, label) = (!self.is_dirty(), format!("Move {from} to {to}"));
        let edit = SceneEdit::ChangePaths {
            from: from.clone(),
            to: to.clone(),
        };
        let state = self.edit_on_disk(
            engine.world(),
            label,
            DiskChange::Move([from.clone(), to.clone()]),
            vec![edit],
        )?;
        // Stop would bring the old paths back.
        self.outbox.insert(self.outbox.len() - 1, Edit::Stop);
        let file = self
            .files
            .get_mut(&self.history.origin)
            .filter(|file| was_clean && file.source.is_some());
        file.into_iter()
            .flat_map(|file| &mut file.saved)
            .for_each(|saved| *saved = state);
        Ok(())
    }

    pub(super) fn check_move(&self, from: &AssetPath, to: &AssetPath) -> Result<()> {
        let is_inside = |path: &AssetPath| {
            path.is_file()
                && !path.as_str().starts_with("../")
                && !path.under("".as_ref()).has_root()
        };
        let cause = if !is_inside(from) || !is_inside(to) {
            "both must be in the asset folder"
        } else if to.under(&self.root).exists() {
            "that exists already"
        } else if moved(to, from, to).is_some() {
            "a folder cannot go into itself"
        } else if self
            .tabs()
            .iter()
            .any(|tab| tab.is_dirty && !tab.is_current)
        {
            "save the scenes in the other tabs first"
        } else {
            return Ok(());
        };
        Err(cannot_move(from, to, cause))
    }

    pub(super) fn move_on_disk(
        &mut self,
        world: &World,
        from: &AssetPath,
        to: &AssetPath,
    ) -> Result<()> {
        self.check_move(from, to)?;
        let (root, mut mended) = (self.root.clone(), Vec::new());
        let after = |path: &AssetPath| moved(path, from, to).unwrap_or_else(|| path.clone());
        let own = self.path().map(|path| AssetPath::between(&root, path));
        for file in naming_files(&root)
            .into_iter()
            .chain(own.clone())
            .collect::<BTreeSet<_>>()
        {
            match fs::read_to_string(file.under(&root)) {
                Ok(text) => mended.extend(
                    mend(&text, &file, &root, &after)
                        .map(|new| (file, xxh3_64(text.as_bytes()), new)),
                ),
                Err(cause) => tracing::warn!("{file} is not mended, if it names {from}: {cause}"),
            }
        }
        let open = self
            .files
            .values_mut()
            .filter_map(|file| file.source.as_mut());
        let open: Vec<_> = open
            .filter_map(|source| {
                Some((
                    moved(&AssetPath::between(&root, &source.path), from, to)?,
                    source,
                ))
            })
            .collect();
        make_folder_for(&to.under(&root))?;
        fs::rename(from.under(&root), to.under(&root))
            .map_err(|cause| cannot_move(from, to, cause))?;
        open.into_iter()
            .for_each(|(path, source)| source.path = path.under(&root));

        let store = AssetStore::of(world);
        for (path, old_hash, text) in mended {
            let written = write_atomically(after(&path).under(&root), &text)
                .inspect_err(|error| tracing::error!("{error}; it still names {from}"));
            store.reload(after(&path));
            let Some(file) = self
                .files
                .get_mut(&self.history.origin)
                .filter(|_| own == Some(path))
            else {
                continue;
            };
            match file
                .source
                .as_mut()
                .filter(|source| source.hash == old_hash && written.is_ok())
            {
                Some(source) => {
                    (source.hash, file.base) =
                        (xxh3_64(text.as_bytes()), Some(text.as_bytes().into()))
                }
                None => file.saved = None,
            }
        }
        // They may have been asked for while they were not there.
        store
            .errors()
            .into_iter()
            .for_each(|(path, _)| store.reload(path));
        Ok(())
    }
}

fn cannot_move(from: &AssetPath, to: &AssetPath, cause: impl std::fmt::Display) -> SceneError {
    SceneError::Refused(format!("cannot move {from} to {to}: {cause}"))
}

/// Without hidden folders, build output, or links to folders.
fn naming_files(root: &Path) -> Vec<AssetPath> {
    let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(".").join(&folder))
            .into_iter()
            .flatten()
            .flatten()
        {
            let name = entry.file_name().to_string_lossy().into_owned();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.extend(
                    (!name.starts_with('.') && name != "target")
                        .then(|| format!("{folder}{name}/")),
                );
            } else if NAMING.iter().any(|ending| name.ends_with(ending)) {
                files.push(AssetPath::new(&format!("{folder}{name}")));
            }
        }
    }
    files
}

/// The text of `file` with its paths mended, if any has to be. A path is any string that names a
/// file, so this needs no component types, and leaves the layout and the comments as they are.
fn mend(
    text: &str,
    file: &AssetPath,
    root: &Path,
    after: &dyn Fn(&AssetPath) -> AssetPath,
) -> Option<String> {
    let folder_of = |file: &AssetPath| AssetPath::new(&format!("{file}/.."));
    let (folder, new_folder) = (folder_of(file), folder_of(&after(file)));
    let is_gltf = file.as_str().ends_with(".gltf");
    let new_path = |written: &str| {
        let written = AssetPath::new(&if is_gltf {
            written.replace("%20", " ")
        } else {
            written.to_owned()
        });
        let old = AssetPath::from(written.under(folder.as_str().as_ref()));
        let (new, is_absolute) = (after(&old), written.under("".as_ref()).has_root());
        let is_affected = (new != old || folder != new_folder) && !is_absolute;
        let is_there = || {
            root.join(old.as_str().split('#').next().unwrap_or_default())
                .is_file()
        };
        let way = (is_affected && is_there())
            .then(|| AssetPath::between(&new_folder.under(root), &new.under(root)))?;
        let text = if is_gltf {
            way.as_str().replace(' ', "%20")
        } else {
            way.to_string()
        };
        (way != written).then(|| serde_json::Value::from(text).to_string())
    };
    let (mut mended, mut key, mut rest, mut is_changed) = (String::new(), "", text, false);
    while let Some(start) = rest.find('"') {
        let mut strings = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<String>();
        // A lone quote in a comment starts no string.
        let value = strings.next().and_then(Result::ok);
        let (literal, later) =
            rest[start..].split_at(value.as_ref().map_or(1, |_| strings.byte_offset()));
        let is_key = later.trim_start().starts_with(':');
        let could_be = |value: &String| {
            !is_key && !NO_PATHS.contains(&key) && value.contains('.') && value.len() < 1000
        };
        let new = value.filter(could_be).and_then(|value| new_path(&value));
        is_changed |= new.is_some();
        mended.extend([&rest[..start], new.as_deref().unwrap_or(literal)]);
        (key, rest) = (
            if is_key {
                literal.trim_matches('"')
            } else {
                ""
            },
            later,
        );
    }
    is_changed.then(|| mended + rest)
}
