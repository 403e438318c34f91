//! Writing the changes that were made in a run's later levels to those levels' files.

use safi_core::{AssetPath, AssetRoot, Engine};
use safi_level::{
    Scene, SceneError, Source, folder_of, id_prefix, open_scene_in, scene_text, warn_of_comments,
    write_atomically,
};

use super::Document;
use crate::Result;
use crate::edit::{Op, apply_leniently};

pub(super) fn write(engine: &mut Engine, level: &AssetPath, ops: &[Op]) -> Result<()> {
    let refused = |cause: &dyn ToString| SceneError::Refused(cause.to_string());
    let file = level.under(AssetRoot::of(engine.world()));
    let scene = Scene::read(&file)?;
    // If the level was added beside another, its ids had a prefix, also in links inside values.
    let json = serde_json::to_string(ops).map_err(|error| refused(&error))?;
    let mut ops: Vec<Op> = serde_json::from_str(&json.replace(&id_prefix(level), ""))
        .map_err(|error| refused(&error))?;
    let change = |engine: &mut Engine| {
        let world = engine.world_mut();
        open_scene_in(&scene, world, &folder_of(world, &file))?;
        // An earlier save with the run's changes has made these already.
        ops.retain(|op| {
            !matches!(op, Op::Insert(_)) || op.subjects().iter().all(|id| id.find(world).is_none())
        });
        for error in apply_leniently(world, &ops) {
            tracing::warn!("{level}: a change could not be kept: {error}");
        }
        scene_text(world, &file)
    };
    let text = engine.rehearse(change).map_err(|error| refused(&error))??;
    write_atomically(&file, text)?;
    if Source::of(&scene).had_comments {
        warn_of_comments(&file);
    }
    Ok(())
}

impl Document {
    /// One that cannot be written stays unsaved work, and the next save tries it again.
    pub(super) fn write_kept_levels(&mut self, engine: &mut Engine) {
        for (level, new) in std::mem::take(&mut self.for_levels) {
            let older = self.unwritten.extract_if(.., |(known, _)| *known == level);
            let ops: Vec<_> = older.flat_map(|(_, ops)| ops).chain(new).collect();
            match write(engine, &level, &ops) {
                Ok(()) => tracing::info!("{level}: saved with the run's changes"),
                Err(error) => {
                    tracing::error!(
                        "{level}: the run's changes are not saved; Save tries again: {error}"
                    );
                    self.unwritten.push((level, ops));
                }
            }
        }
    }

    pub(super) fn write_unwritten_levels(&mut self, engine: &mut Engine) -> Result<()> {
        while let Some((level, ops)) = self.unwritten.first() {
            write(engine, level, ops)?;
            self.unwritten.remove(0);
        }
        Ok(())
    }
}
