//! Changes to files that go with a step of undo. The world's history cannot hold them, since a
//! replay must write nothing.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use safi_core::ecs::World;
use safi_core::store::AssetStore;
use safi_core::{AssetPath, Engine};
use safi_level::{SceneError, read_file, write_atomically};
use serde::{Deserialize, Serialize};

use super::files::FileState;
use super::{Document, random};
use crate::edit::{Step, UndoHistory};
use crate::{Result, SceneEdit};

/// Each pair is before and after.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum DiskChange {
    /// A file that was not there before stays after an undo.
    Text(AssetPath, [Vec<u8>; 2]),
    Move([AssetPath; 2]),
    /// What the scene with this origin knows of its file.
    Known(u64, Box<[FileState; 2]>),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct DiskStep {
    id: u64,
    change: DiskChange,
    is_done: bool,
}

pub(super) fn make_folder_for(file: &Path) -> Result<()> {
    let made = file.parent().map_or(Ok(()), fs::create_dir_all);
    made.map_err(|cause| SceneError::Write {
        path: file.to_owned(),
        cause,
    })
}

impl Document {
    /// Writes a file under the asset root now, and makes these edits in the next frame, as one step
    /// of undo. That puts back what the file held; a new file stays.
    pub fn edit_with_file(
        &mut self,
        engine: &Engine,
        label: impl Into<String>,
        path: &AssetPath,
        text: &str,
        edits: impl IntoIterator<Item = SceneEdit>,
    ) -> Result<(), SceneError> {
        let file = path.under(&self.root);
        let before = if file.exists() {
            read_file(&file)?
        } else {
            text.into()
        };
        let change = DiskChange::Text(path.clone(), [before, text.into()]);
        self.edit_on_disk(
            engine.world(),
            label.into(),
            change,
            edits.into_iter().collect(),
        )
        .map(drop)
    }

    /// Gives the state that the scene has after it.
    pub(super) fn edit_on_disk(
        &mut self,
        world: &World,
        label: String,
        change: DiskChange,
        edits: Vec<SceneEdit>,
    ) -> Result<u64> {
        let step = random();
        self.end_drag();
        self.do_on_disk(world, step, change)?;
        self.send_edits([step; 2], label, edits, true);
        Ok(step)
    }

    pub(super) fn do_on_disk(&mut self, world: &World, id: u64, change: DiskChange) -> Result<()> {
        self.change_disk(world, &change, true)?;
        self.on_disk.push(DiskStep {
            id,
            change,
            is_done: true,
        });
        Ok(())
    }

    /// Says whether a step can be undone, or with `forward` redone. The scene's paths must not change
    /// while the file stays where it is.
    pub(super) fn can_retrace(&self, step: Option<&Arc<Step>>, forward: bool) -> bool {
        let own = self
            .on_disk
            .iter()
            .find(|own| step.is_some_and(|step| step.id == own.id));
        let Some(DiskStep {
            change: DiskChange::Move(paths),
            ..
        }) = own
        else {
            return step.is_none_or(|step| self.has_its_files(step, forward));
        };
        let checked = self.check_move(&paths[usize::from(!forward)], &paths[usize::from(forward)]);
        checked
            .inspect_err(|error| tracing::warn!("{error}"))
            .is_ok()
    }

    /// A step may name a file that has been moved since from another tab.
    fn has_its_files(&self, step: &Step, forward: bool) -> bool {
        let ops = if forward {
            &step.forward
        } else {
            &step.backward
        };
        let is_named = |path: &AssetPath| {
            let (text, start) = (
                serde_json::to_string(ops).unwrap_or_default(),
                format!("\"{path}"),
            );
            text.split(&start)
                .skip(1)
                .any(|rest| rest.starts_with(['"', '\\', '/', '#']))
        };
        let lost = self.on_disk.iter().find_map(|own| {
            let DiskChange::Move(paths) = &own.change else {
                return None;
            };
            let (old, new) = (
                &paths[usize::from(!own.is_done)],
                &paths[usize::from(own.is_done)],
            );
            (!old.under(&self.root).exists() && is_named(old)).then_some((old, new))
        });
        let (verb, label) = (if forward { "redo" } else { "undo" }, &step.label);
        lost.inspect(|(old, new)| {
            tracing::warn!("cannot {verb} \"{label}\": it needs {old}, which is now {new}")
        })
        .is_none()
    }

    /// After a save, undoing a merge no longer changes what the file is known to hold.
    pub(super) fn forget_merged_versions(&mut self) {
        let own = self.history.origin;
        (self.on_disk)
            .retain(|step| !matches!(step.change, DiskChange::Known(origin, _) if origin == own));
    }

    /// Follows undo and redo, and takes back what went with an edit that was refused.
    pub(super) fn follow_on_disk(&mut self, world: &World, history: &UndoHistory, sent: &[u64]) {
        let mut steps = std::mem::take(&mut self.on_disk);
        let count = steps.len();
        let stays_saved = !self.is_dirty()
            && self.source().is_some()
            && history.done.len().abs_diff(self.history.done.len()) == 1;
        // What is undone goes last first.
        for (nth, is_done) in (0..count)
            .rev()
            .map(|nth| (nth, false))
            .chain((0..count).map(|nth| (nth, true)))
        {
            let DiskStep {
                id,
                change,
                is_done: was_done,
            } = &mut steps[nth];
            let [done, undone] =
                [&history.done, &history.undone].map(|all| all.iter().any(|step| step.id == *id));
            if *was_done != is_done && done == is_done && (done || undone || sent.contains(id)) {
                *was_done = is_done;
                match &*change {
                    // A new file stays, whatever it holds by now.
                    DiskChange::Text(_, [before, after]) if before == after => continue,
                    // The scene's own file is mended along with the scene.
                    DiskChange::Move(_) if stays_saved && history.origin == self.history.origin => {
                        let file = self.files.entry(history.origin).or_default();
                        file.saved = Some(history.authored_state());
                    }
                    _ => {}
                }
                if let Err(error) = self.change_disk(world, change, is_done) {
                    tracing::warn!("{error}");
                }
            }
        }
        self.on_disk = steps;
    }

    fn change_disk(&mut self, world: &World, change: &DiskChange, forward: bool) -> Result<()> {
        let [from, to] = if forward { [0, 1] } else { [1, 0] };
        match change {
            DiskChange::Text(path, texts) => {
                let file = path.under(&self.root);
                if read_file(&file).is_ok_and(|now| now != texts[from] && now != texts[to]) {
                    return Err(SceneError::Refused(format!(
                        "{path} has changed since, so it is left as it is"
                    )));
                }
                make_folder_for(&file)?;
                write_atomically(&file, &texts[to])?;
                AssetStore::of(world).reload(path);
            }
            DiskChange::Move(paths) => self.move_on_disk(world, &paths[from], &paths[to])?,
            DiskChange::Known(origin, states) => {
                let path = |file: &FileState| Some(file.source.as_ref()?.path.clone());
                // After a move it is another file's.
                if let Some(file) = self
                    .files
                    .get_mut(origin)
                    .filter(|file| path(file) == path(&states[to]))
                {
                    file.clone_from(&states[to]);
                }
            }
        }
        Ok(())
    }
}
