//! A world as text.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use safi_core::ecs::{ComponentType, Entity, Owner, World, with_entity_names};
use safi_core::{AssetPath, AssetRoot, Clock, Engine, Mode, Name, Time, with_asset_paths};
use serde_json::Value;

use super::json::Printer;
use super::scene::OpenFile;
use super::{SINGLETONS, write_atomically};
use crate::error::{Result, cause_of, component_cause};
use crate::id::{describe, in_file_order};
use crate::links::{Linker, Relabel};
use crate::prefab::{ADDED_TO, AddedTo, Overrides, parent_in_file};
use crate::record::{NAME, UnknownData, UnknownField, is_saved};
use crate::singletons::SceneSingletons;
use crate::tree::{pose_below, roots, saved_trees, topmost};
use crate::{EntityId, Prefab, SceneError};

/// The world's entities as the text of a scene file at `path`, which asset paths then count from.
///
/// It fails if a value would not load again, as a NaN would not.
pub fn scene_text(world: &World, path: impl AsRef<Path>) -> Result<String, SceneError> {
    let path = path.as_ref();
    let saved = saved_trees(world, roots(world));
    refuse_itself(world, path)?;
    let mut writer = Writer::new(world, Purpose::File);
    if saved.len() < world.entity_count() {
        let saved: HashSet<Entity> = saved.iter().copied().collect();
        let others = world.entities().filter(|entity| !saved.contains(entity));
        others.for_each(|entity| writer.linker.leave_out(entity));
    }
    let stored = world.singleton::<SceneSingletons>();
    let stored = stored.filter(|all| !(all.known.is_empty() && all.unknown.is_empty()));
    let is_second = writer.version(&saved, stored.is_some());
    for (key, json) in world
        .singleton::<OpenFile>()
        .iter()
        .flat_map(|file| file.keys.iter())
    {
        // In a file of version 1 that key was the user's own.
        let suffix = if is_second && key == SINGLETONS {
            " of version 1"
        } else {
            ""
        };
        writer.out.member(&format!("{key}{suffix}"), json);
    }
    let root = AssetRoot::of(world).to_owned();
    let folder = path.parent().unwrap_or(path).to_owned();
    let rebase = remembering(move |path| AssetPath::between(&folder, &path.under(&root)));
    with_asset_paths(rebase, || {
        stored.map_or(Ok(()), |stored| writer.singletons(stored))?;
        writer.entities(saved)
    })
}

/// Remembers the answers, since most paths repeat and each may take a look at the disk.
pub(super) fn remembering(
    translate: impl Fn(&AssetPath) -> AssetPath + 'static,
) -> Rc<dyn Fn(&AssetPath) -> AssetPath> {
    let known = std::cell::RefCell::new(std::collections::HashMap::new());
    Rc::new(move |path| {
        let mut known = known.borrow_mut();
        known
            .entry(path.clone())
            .or_insert_with(|| translate(path))
            .clone()
    })
}

fn refuse_itself(world: &World, path: &Path) -> Result<()> {
    let own = AssetPath::between(AssetRoot::of(world), path);
    let places_it = |entity: &Entity| {
        world
            .get::<Prefab>(*entity)
            .is_some_and(|prefab| prefab.path == own)
    };
    match world.entities().find(places_it) {
        Some(entity) => Err(unsavable(
            world,
            entity,
            "Prefab",
            format!("{own} would contain itself"),
        )),
        None => Ok(()),
    }
}

fn unsavable(world: &World, entity: Entity, component: &str, cause: String) -> SceneError {
    SceneError::Unsavable {
        entity: describe(world, entity),
        component: component.to_owned(),
        cause,
    }
}

/// Saves the authored scene atomically. During a run that is the world as it was when the run
/// began; the run goes on unharmed.
pub fn save_scene(engine: &mut Engine, path: impl AsRef<Path>) -> Result<(), SceneError> {
    let path = path.as_ref();
    write_atomically(path, authored_text(engine, path, None)?)?;
    if engine
        .world()
        .singleton::<OpenFile>()
        .is_some_and(|file| file.had_comments)
    {
        warn_of_comments(path);
    }
    Ok(())
}

/// Logs that a save has dropped comments.
pub fn warn_of_comments(path: &Path) {
    tracing::warn!(
        "{}: saved without the comments that the scene was read with",
        path.display()
    );
}

/// The text of the authored scene after `change`, if there is one. The engine ends as it began.
pub fn authored_text(
    engine: &mut Engine,
    path: &Path,
    change: Option<&dyn Fn(&mut World)>,
) -> Result<String> {
    let start = engine.run_start().cloned();
    if start.is_none() && change.is_none() {
        return scene_text(engine.world(), path);
    }
    let refused = |error: safi_core::Error| SceneError::Refused(error.to_string());
    let write = |engine: &mut Engine| {
        if let Some(start) = start {
            engine.restore(&start).map_err(refused)?;
        }
        if let Some(change) = change {
            change(engine.world_mut());
        }
        scene_text(engine.world(), path)
    };
    engine.rehearse(write).map_err(refused)?
}

/// These entities and their descendants as text for the clipboard, which
/// `SceneEdit::Paste` takes. It is a scene whose paths count from the
/// asset root, and whose roots are placed as they are in the world.
pub fn copy_entities(world: &World, entities: &[Entity]) -> Result<String, SceneError> {
    let tops = topmost(world, entities)?;
    let mut writer = Writer::new(world, Purpose::File);
    writer.tops = tops.iter().copied().collect();
    let saved = saved_trees(world, tops);
    writer.version(&saved, false);
    writer.entities(saved)
}

/// The simulation as JSON: its mode, checksum and time, and every entity as a scene would hold it,
/// generated ones too. A number that is not finite is `null`.
pub fn state_json(engine: &Engine) -> String {
    let world = engine.world();
    let mut writer = Writer::new(world, Purpose::State);
    let mode = match engine.mode() {
        Mode::Edit => "\"edit\"",
        Mode::Play => "\"play\"",
        Mode::Paused => "\"paused\"",
    };
    writer.out.member("mode", mode);
    writer.out.key("checksum");
    writer.out.string(&engine.checksum().to_string());
    let time = world.singleton::<Time>().copied().unwrap_or_default();
    let seconds = |seconds: f32| serde_json::to_string(&seconds).unwrap_or_default();
    writer.out.key("time");
    writer.out.open('{');
    for (key, json) in [
        ("frame_count", time.frame_count.to_string()),
        ("elapsed", seconds(time.elapsed)),
        (
            "fixed_steps",
            world
                .singleton::<Clock>()
                .map_or(0, Clock::steps)
                .to_string(),
        ),
        ("fixed_elapsed", seconds(time.fixed_elapsed)),
        ("fixed_overshoot", seconds(time.fixed_overshoot)),
    ] {
        writer.out.member(key, &json);
    }
    writer.out.close('}');
    writer
        .entities(world.entities().collect())
        .expect("only files refuse values")
}

/// Fails, with the cause, if JSON that `known` has written would not load again. JSON has no NaN
/// or infinity, so serde writes `null`, which a float then refuses.
pub fn reads_back(known: &ComponentType, json: &str) -> Result<(), String> {
    if !json.contains("null") {
        return Ok(());
    }
    let links = Relabel::new(|name| Some(name.to_owned()));
    match with_entity_names(links, || known.normalize_json(json)) {
        Ok(_) => Ok(()),
        Err(error) => Err(format!(
            "{} (a number that is not finite shows as null in {json:.300})",
            component_cause(&error)
        )),
    }
}

#[derive(PartialEq)]
enum Purpose {
    /// It must load again.
    File,
    State,
}

struct Writer<'w> {
    world: &'w World,
    purpose: Purpose,
    out: Printer,
    linker: Linker,
    /// Written without their parents.
    tops: HashSet<Entity>,
}

impl<'w> Writer<'w> {
    fn new(world: &'w World, purpose: Purpose) -> Self {
        let mut out = Printer::default();
        out.open('{');
        Self {
            world,
            purpose,
            out,
            linker: Linker::default(),
            tops: HashSet::new(),
        }
    }

    /// Writes the lowest version that can hold these, and gives whether that is the second.
    fn version(&mut self, entities: &[Entity], has_singletons: bool) -> bool {
        let overrides =
            |&one: &Entity| self.world.has::<Overrides>(one) || self.world.has::<AddedTo>(one);
        let is_second = has_singletons || entities.iter().any(overrides);
        self.out
            .member("version", if is_second { "2" } else { "1" });
        is_second
    }

    fn singletons(&mut self, stored: &SceneSingletons) -> Result<()> {
        let mut all: BTreeMap<_, _> = stored.unknown.iter().cloned().collect();
        for known in self.world.components_of(Owner::World) {
            let name = known.name();
            if !stored.known.contains_key(name) {
                continue;
            }
            let json = self
                .linker
                .get(self.world, Owner::World, name)
                .map_err(|error| component_cause(&error));
            let json = json.and_then(|json| reads_back(known, &json).map(|()| json));
            let json = json.map_err(|cause| SceneError::Unsavable {
                entity: "the world".to_owned(),
                component: name.to_owned(),
                cause,
            })?;
            let json = match all.get(name) {
                Some(text) => with_fields_of(known, text, json),
                None => json,
            };
            all.insert(name.to_owned(), json);
        }
        self.out.key(SINGLETONS);
        self.out.open('{');
        all.iter()
            .for_each(|(name, json)| self.out.member(name, json));
        self.out.close('}');
        Ok(())
    }

    /// Writes the last member of the file.
    fn entities(mut self, entities: Vec<Entity>) -> Result<String> {
        self.out.key("entities");
        self.out.open('[');
        for entity in in_file_order(self.world, entities) {
            self.entity(&EntityId::of(self.world, entity), entity)?;
        }
        self.out.close(']');
        self.out.close('}');
        Ok(self.out.finish())
    }

    fn entity(&mut self, id: &EntityId, entity: Entity) -> Result<()> {
        let world = self.world;
        self.out.item();
        self.out.open('{');
        self.out.key("id");
        self.out.string(&id.to_string());
        let is_top = self.tops.contains(&entity);
        let parent = match self.purpose {
            Purpose::File => parent_in_file(world, entity).filter(|_| !is_top),
            Purpose::State => world.hierarchy().parent(entity),
        };
        let parent = parent.map(|parent| EntityId::of(world, parent).to_string());
        for (key, text) in [
            ("name", world.get::<Name>(entity).map(|name| &name.0)),
            ("parent", parent.as_ref()),
        ] {
            self.out.key(key);
            match text {
                Some(text) => self.out.string(text),
                None => self.out.value("null"),
            }
        }
        let unknown = world
            .get::<UnknownData>(entity)
            .filter(|_| self.purpose == Purpose::File);
        for (key, json) in unknown.iter().flat_map(|unknown| &unknown.keys) {
            self.out.member(key, json);
        }

        let mut components = Vec::new();
        for known in world.components_of(entity) {
            if is_saved(known) && known.name() != NAME && !(is_top && known.name() == ADDED_TO) {
                components.push((known.name(), self.component(entity, known, unknown)?));
            }
        }
        let kept = unknown.iter().flat_map(|unknown| &unknown.components);
        components.extend(kept.map(|(name, json)| (name.as_str(), json.clone())));
        // A type registered after the file was read can be here twice, and the live value wins.
        components.sort_by_key(|(name, _)| *name);
        components.dedup_by_key(|(name, _)| *name);
        self.out.key("components");
        self.out.open('{');
        for (name, json) in components {
            self.out.member(name, &json);
            if self.out.too_deep && self.purpose == Purpose::File {
                return Err(unsavable(
                    world,
                    entity,
                    name,
                    "it is nested too deep".to_owned(),
                ));
            }
        }
        self.out.close('}');
        self.out.close('}');
        Ok(())
    }

    fn component(
        &self,
        entity: Entity,
        known: &ComponentType,
        unknown: Option<&UnknownData>,
    ) -> Result<String> {
        let name = known.name();
        let mut json = self.linker.get(self.world, entity, name);
        if name == "Transform"
            && self.tops.contains(&entity)
            && let Some(pose) = pose_below(self.world, entity, None)
        {
            json = serde_json::to_string(&pose).or(json);
        }
        if self.purpose == Purpose::State {
            return Ok(json.unwrap_or_else(|_| "null".to_owned()));
        }
        let unsavable = |cause| unsavable(self.world, entity, name, cause);
        let json = json.map_err(|error| unsavable(component_cause(&error)))?;
        reads_back(known, &json).map_err(unsavable)?;

        let fields = unknown.iter().flat_map(|unknown| &unknown.fields);
        let mut fields = fields.filter(|field| field.component == name).peekable();
        if fields.peek().is_none() {
            return Ok(json);
        }
        with_fields(&json, fields).map_err(|error| unsavable(cause_of(&error)))
    }
}

/// Puts back the fields of `text` that the type lacks.
fn with_fields_of(known: &ComponentType, text: &str, json: String) -> String {
    let (mut fields, links) = (Vec::new(), Relabel::new(|name| Some(name.to_owned())));
    _ = with_entity_names(links, || super::fit::fit(known, text, &mut fields));
    with_fields(&json, &fields).unwrap_or(json)
}

fn with_fields<'a>(
    json: &str,
    fields: impl IntoIterator<Item = &'a UnknownField>,
) -> serde_json::Result<String> {
    let mut whole: Value = serde_json::from_str(json)?;
    for field in fields {
        if let Some(object) = whole
            .pointer_mut(&field.within)
            .and_then(Value::as_object_mut)
        {
            object
                .entry(&field.key)
                .or_insert_with(|| field.value.clone());
        }
    }
    Ok(whole.to_string())
}
