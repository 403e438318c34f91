//! Checking a scene against a world's component types, without changing the world.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::write::remembering;
use safi_core::ecs::{World, with_entity_names};
use safi_core::{AssetPath, AssetRoot, with_asset_paths};

use super::fit::fit;
use super::parse::Entry;
use crate::error::Result;
use crate::id::{Identity, id_from_seed};
use crate::links::Relabel;
use crate::record::{EntityRecord, Members, UnknownData, is_saved};
use crate::{EntityId, Scene, SceneError};

/// What becomes of the file's ids.
#[derive(Clone, Copy)]
pub(crate) enum Ids<'a> {
    /// They stay, and links that lead out of the file become `null`.
    Kept,
    /// They are replaced by ids made from this seed, and links that lead out of the file stay.
    Renewed(u64),
    /// As `Kept`, with this in front.
    Prefixed(&'a str),
}

/// How many of one kind of warning are spelled out.
const SHOWN: usize = 20;

/// Values that load, but that their type objects to: each one's place in the text, and why.
type Problems = Vec<(usize, String)>;

pub(crate) struct Checked {
    pub(crate) records: Vec<EntityRecord>,
    pub(crate) singletons: Members,
    /// The singletons that this build lacks.
    pub(crate) unknown: Members,
    pub(crate) warnings: Vec<String>,
}

/// The scene's entities for pasting: their ids are made anew from `seed`, and their paths count
/// from the asset root.
pub fn records_with_new_ids(scene: &Scene, world: &World, seed: u64) -> Result<Vec<EntityRecord>> {
    let checked = scene.check(world, &AssetPath::default(), Ids::Renewed(seed))?;
    Ok(checked.records)
}

impl Scene {
    /// `folder` is the way from the asset root to where the file's paths count from.
    pub(crate) fn check(&self, world: &World, folder: &AssetPath, ids: Ids) -> Result<Checked> {
        let dangling = Rc::new(RefCell::new(BTreeSet::new()));
        let (scene, noted) = (self.clone(), dangling.clone());
        let (seed, prefix) = match ids {
            Ids::Kept => (None, String::new()),
            Ids::Renewed(seed) => (Some(seed), String::new()),
            Ids::Prefixed(prefix) => (None, prefix.to_owned()),
        };
        let links = Relabel::new(move |name| {
            // A value that had to be completed is read a second time.
            let name = name.strip_prefix(&prefix).unwrap_or(name);
            match (seed, scene.0.outline.positions.contains_key(&name.into())) {
                (Some(seed), true) => Some(id_from_seed(seed, name).to_string()),
                (None, false) => {
                    noted.borrow_mut().insert(format!("{name:?}"));
                    None
                }
                _ => Some(format!("{prefix}{name}")),
            }
        });
        let (folder, root) = (folder.clone(), AssetRoot::of(world).to_owned());
        let paths = remembering(move |path| path.counted_from(&folder, &root));

        let entries = &self.0.outline.entities;
        let mut problems = Problems::new();
        let record = |(nth, entry): (usize, &Entry)| {
            let id = |id: &EntityId| match ids {
                Ids::Kept => id.clone(),
                Ids::Renewed(seed) => id_from_seed(seed, id),
                Ids::Prefixed(prefix) => format!("{prefix}{id}").as_str().into(),
            };
            let identity = match ids {
                Ids::Renewed(_) => Identity::fresh(id(&entry.id)),
                _ => Identity::in_file(id(&entry.id), nth, entries.len()),
            };
            let empty = EntityRecord::new(identity, entry.parent.as_ref().map(id));
            self.fill(world, entry, empty, &mut problems)
        };
        let read_all = || -> Result<_> {
            let records = entries
                .iter()
                .enumerate()
                .map(record)
                .collect::<Result<Vec<_>>>()?;
            Ok((records, self.singletons(world)?))
        };
        let (records, [singletons, unknown]) =
            with_entity_names(links, || with_asset_paths(paths, read_all))?;
        let mut unknown_names = self.unknown_names(&records);
        unknown_names.extend(unknown.iter().map(|(name, _)| name.clone()));
        // Only some of the engine's components have the prefix, so it is easy to get wrong.
        let with_hint = |name: String| {
            let other = name
                .strip_prefix("safi.")
                .map_or_else(|| format!("safi.{name}"), str::to_owned);
            match world.component_type(&other) {
                Some(_) => format!("{name} (did you mean {other}?)"),
                None => name,
            }
        };
        let unknown_names = unknown_names.into_iter().map(with_hint).collect();

        let warnings = [
            (
                "this build does not know these, and keeps them as they are",
                unknown_names,
            ),
            (
                "no entity has these ids, so links to them are now null",
                dangling.take(),
            ),
        ];
        let warnings = warnings.into_iter().filter(|(_, names)| !names.is_empty());
        let warnings = warnings
            .map(|(what, names)| format!("{}: {what}: {}", self.path().display(), list(&names)));
        Ok(Checked {
            records,
            singletons,
            unknown,
            warnings: warnings.chain(self.warn_of(problems)).collect(),
        })
    }

    /// Those that this build has, and the others. One with a field that it lacks is among both.
    fn singletons(&self, world: &World) -> Result<[Members; 2]> {
        let (mut fitted, mut unknown) = (Vec::new(), Vec::new());
        for (name, place) in &self.0.outline.singletons {
            let (text, mut extra) = (&self.0.text[place.clone()], Vec::new());
            let known = world.component_type(name).filter(|known| is_saved(known));
            if let Some(known) = known {
                let checked = fit(known, text, &mut extra).map_err(|misfit| {
                    let cause = format!("bad singleton `{name}`: {}", misfit.cause);
                    self.parser().error(place.start, misfit.line, cause)
                })?;
                fitted.push((name.clone(), checked.json));
            }
            if known.is_none() || !extra.is_empty() {
                unknown.push((name.clone(), text.to_owned()));
            }
        }
        Ok([fitted, unknown])
    }

    fn warn_of(&self, problems: Problems) -> impl Iterator<Item = String> {
        let more = problems.len().saturating_sub(SHOWN);
        let path = self.path().display();
        let rest = (more > 0).then(|| format!("{path}: and {more} more such values"));
        let placed = |(place, cause)| self.parser().error(place, 1, cause).to_string();
        problems.into_iter().take(SHOWN).map(placed).chain(rest)
    }

    fn fill(
        &self,
        world: &World,
        entry: &Entry,
        mut record: EntityRecord,
        problems: &mut Problems,
    ) -> Result<EntityRecord> {
        let mut unknown = UnknownData {
            keys: entry.keys.clone(),
            ..UnknownData::default()
        };
        for (name, place) in &entry.components {
            let text = &self.0.text[place.clone()];
            let Some(known) = world.component_type(name).filter(|known| is_saved(known)) else {
                unknown.components.push((name.clone(), text.to_owned()));
                continue;
            };
            let checked = fit(known, text, &mut unknown.fields).map_err(|misfit| {
                let cause = format!("bad `{name}` of entity {:?}: {}", entry.id, misfit.cause);
                self.parser().error(place.start, misfit.line, cause)
            })?;
            if let Some(problem) = checked.problem {
                let cause = format!("`{name}` of entity {:?}: {problem}", entry.id);
                problems.push((place.start, cause));
            }
            record.components.push((name.clone(), checked.json));
        }
        record.unknown = (unknown != UnknownData::default()).then(|| Box::new(unknown));
        Ok(record)
    }

    /// An error at a component of the `nth` entity.
    pub(crate) fn error_at(&self, nth: usize, component: &str, cause: String) -> SceneError {
        let found = self.0.outline.entities[nth]
            .components
            .iter()
            .find(|(name, _)| name == component);
        self.parser()
            .error(found.map_or(0, |(_, place)| place.start), 1, cause)
    }

    fn unknown_names(&self, records: &[EntityRecord]) -> BTreeSet<String> {
        let top = self
            .0
            .outline
            .keys
            .iter()
            .filter(|(key, _)| key != "$schema");
        let mut names: BTreeSet<_> = top.map(|(key, _)| key.clone()).collect();
        for unknown in records
            .iter()
            .filter_map(|record| record.unknown.as_deref())
        {
            names.extend(
                unknown
                    .keys
                    .iter()
                    .chain(&unknown.components)
                    .map(|(key, _)| key.clone()),
            );
            names.extend(unknown.fields.iter().map(|field| {
                format!(
                    "{}{}.{}",
                    field.component,
                    field.within.replace('/', "."),
                    field.key
                )
            }));
        }
        names
    }
}

fn list(names: &BTreeSet<String>) -> String {
    let shown = names
        .iter()
        .take(SHOWN)
        .cloned()
        .collect::<Vec<_>>()
        .join(", ");
    match names.len().saturating_sub(SHOWN) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
