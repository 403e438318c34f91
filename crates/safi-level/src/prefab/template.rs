//! Prefab files, checked against a world's components and ready to spawn.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use safi_core::AssetPath;
use safi_core::ecs::World;
use safi_core::store::{LoadError, LoadErrorKind};

use super::Prefab;
use crate::error::Result;
use crate::file::{Checked, Ids, folder_of};
use crate::record::EntityRecord;
use crate::{Scene, SceneError};

const MAX_NESTING: usize = 32;
/// A few small files that each place the next many times could otherwise fill any memory.
const MAX_CONTENTS: usize = 2_000_000;

/// Gives the scene at a path, waiting for it if need be.
pub(crate) type Fetch<'a> = dyn FnMut(&AssetPath) -> Result<Arc<Scene>, LoadError> + 'a;

#[derive(Default)]
pub(super) struct Template {
    pub(super) records: Vec<EntityRecord>,
    pub(super) names: super::parts::PartNames,
    /// Its file, or one that it places, cannot be used, so it has no records.
    pub(super) failed: bool,
    /// It was built for another file's sake. If it failed, the fault may be in that file.
    is_inner: bool,
    nested: Nested,
}

impl Template {
    pub(super) fn places(&self, path: &AssetPath) -> bool {
        self.nested.files.contains_key(path)
    }

    /// The hash of its own file, unless it failed.
    pub(super) fn version(&self) -> Option<u64> {
        let own = self.nested.files.first().and_then(|(_, hash)| *hash);
        (!self.failed).then(|| own.unwrap_or(0))
    }
}

/// What the prefabs that a scene places amount to.
#[derive(Default)]
pub(crate) struct Nested {
    entities: usize,
    levels: usize,
    /// Each file that was looked at, with its hash if it loaded. Fetching a file changes the
    /// simulation, so a check of a template must fetch in this order, as building it anew would.
    files: IndexMap<AssetPath, Option<u64>>,
}

/// Templates by path. One is used only while its files are the same, so a reload or a seek needs no
/// special care.
#[derive(Default)]
pub(crate) struct Templates {
    built: HashMap<AssetPath, Arc<Template>>,
    /// The error that was logged last for each path, until the path is built without one.
    logged: HashMap<AssetPath, String>,
}

fn hash(fetched: &Result<Arc<Scene>, LoadError>) -> Option<u64> {
    fetched.as_ref().ok().map(|scene| scene.source().hash)
}

impl Templates {
    fn current(&self, path: &AssetPath, fetch: &mut Fetch) -> Option<Arc<Template>> {
        let template = self.built.get(path)?;
        let mut files = template.nested.files.iter();
        (files.all(|(path, then)| hash(&fetch(path)) == *then)).then(|| template.clone())
    }

    /// A file that cannot be used is reported once, and counts as empty.
    pub(super) fn get(
        &mut self,
        world: &World,
        path: &AssetPath,
        fetch: &mut Fetch,
    ) -> Arc<Template> {
        let known = self.current(path, fetch);
        (known.filter(|known| !(known.failed && known.is_inner))).unwrap_or_else(|| {
            self.try_get(world, path, fetch).unwrap_or_else(|error| {
                let error = error.to_string();
                if self.logged.insert(path.clone(), error.clone()).as_ref() != Some(&error) {
                    tracing::error!("the prefab {path} cannot be used: {error}");
                }
                self.built[path].clone()
            })
        })
    }

    pub(super) fn try_get(
        &mut self,
        world: &World,
        path: &AssetPath,
        fetch: &mut Fetch,
    ) -> Result<Arc<Template>> {
        let mut warnings = Vec::new();
        let template = self.build(world, &mut vec![path.clone()], fetch, &mut warnings)?;
        self.logged.remove(path);
        for warning in warnings {
            tracing::warn!("{warning}");
        }
        Ok(template)
    }

    /// The template of the last path in `chain`, which is the files that lead to it. A failure is
    /// kept too, as a template without records.
    fn build(
        &mut self,
        world: &World,
        chain: &mut Vec<AssetPath>,
        fetch: &mut Fetch,
        warnings: &mut Vec<String>,
    ) -> Result<Arc<Template>> {
        let path = chain.last().cloned().unwrap_or_default();
        if let Some(known) = self.current(&path, fetch).filter(|known| !known.failed) {
            return Ok(known);
        }
        let (fetched, mut template) = (fetch(&path), Template::default());
        template.nested.files.insert(path.clone(), hash(&fetched));
        let built = fetched.map_err(SceneError::from_load).and_then(|scene| {
            let mut checked = scene.check(world, &folder_of(world, scene.path()), Ids::Kept)?;
            self.add_nested(
                world,
                &scene,
                &mut checked,
                chain,
                fetch,
                &mut template.nested,
            )?;
            warnings.append(&mut checked.warnings);
            let names = |record: &EntityRecord| (record.id.to_string(), record.name());
            template.names = checked.records.iter().map(names).collect();
            template.records = checked.records;
            Ok(())
        });
        (template.failed, template.is_inner) = (built.is_err(), chain.len() > 1);
        let template = Arc::new(template);
        self.built.insert(path, template.clone());
        built.map(|()| template)
    }

    /// Checks every prefab that `scene` places. `chain` is the files that lead to it, itself last.
    pub(crate) fn add_nested(
        &mut self,
        world: &World,
        scene: &Scene,
        checked: &mut Checked,
        chain: &mut Vec<AssetPath>,
        fetch: &mut Fetch,
        total: &mut Nested,
    ) -> Result<()> {
        for (nth, record) in checked.records.iter().enumerate() {
            let prefab = record.component("Prefab");
            let prefab = prefab.and_then(|json| serde_json::from_str(json).ok());
            let Some(Prefab { path }) = prefab.filter(|prefab: &Prefab| prefab.path.is_file())
            else {
                continue;
            };
            let refuse = |cause| Err(scene.error_at(nth, "Prefab", cause));
            let too_deep = || refuse(format!("prefabs are nested more than {MAX_NESTING} deep"));
            if chain.contains(&path) {
                let chain: Vec<_> = chain.iter().map(AssetPath::as_str).collect();
                return refuse(format!("prefab cycle: {} -> {path}", chain.join(" -> ")));
            } else if chain.len() > MAX_NESTING {
                return too_deep();
            }
            let is_new = !total.files.contains_key(&path);
            chain.push(path.clone());
            let built = self.build(world, chain, fetch, &mut checked.warnings);
            chain.pop();
            let inner = &self.built[&path];
            if is_new {
                total.files.extend(inner.nested.files.clone());
            }
            match (built, fetch(&path)) {
                // The scene has to open for the path to be mended in the editor.
                (Err(_), Err(error)) if is_unreadable(&error) => {
                    let cause = match error.is_missing() {
                        true => "it does not exist",
                        false => error.cause(),
                    };
                    let cause = format!("the prefab {path} is left empty: {cause}");
                    let warning = || scene.error_at(nth, "Prefab", cause).to_string();
                    checked.warnings.extend(is_new.then(warning));
                }
                (built, _) => drop(built?),
            }
            total.entities += inner.records.len() + inner.nested.entities;
            total.levels = total.levels.max(inner.nested.levels + 1);
            if chain.len() + inner.nested.levels > MAX_NESTING {
                return too_deep();
            } else if total.entities > MAX_CONTENTS {
                return refuse(format!("prefabs may add {MAX_CONTENTS} entities at most"));
            }
        }
        Ok(())
    }
}

fn is_unreadable(error: &LoadError) -> bool {
    matches!(
        error.kind(),
        LoadErrorKind::Unreadable | LoadErrorKind::TooLarge
    )
}
