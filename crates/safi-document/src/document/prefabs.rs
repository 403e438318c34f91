//! Making prefabs, and writing an instance's overrides to its prefab.

use std::collections::HashSet;
use std::path::Path;

use safi_core::ecs::{Entity, World};
use safi_core::{AssetPath, Engine, Transform};
use safi_level::{
    AddedTo, EntityId, EntityRecord, ListOrder, OVERRIDES, Overrides, Prefab, Scene, SceneError,
    authored_id, check_scene, copy_entities, describe, folder_of, locate_part, open_scene_in,
    pose_below, referrers, roots, saved_trees, scene_text, space_of, spawn_authored, topmost,
};
use serde_json::json;

use super::files::aside;
use super::{Document, random};
use crate::edit::copies;
use crate::{Result, SceneEdit};

fn refuse<T>(cause: String) -> Result<T> {
    Err(SceneError::Refused(cause))
}

impl Document {
    /// Writes entities to a new scene file under the asset root, and puts an instance of that in
    /// their place, as one step of undo. The last of them is at the prefab's origin. During a run they
    /// are taken as you made them. A link between them and the rest of the scene is refused.
    pub fn make_prefab(
        &mut self,
        engine: &mut Engine,
        entities: &[Entity],
        path: &AssetPath,
    ) -> Result<(), SceneError> {
        let (world, file) = (engine.world(), path.under(&self.root));
        let tops = topmost(world, entities)?;
        let Some(parent) = tops.last().map(|&last| world.hierarchy().parent(last)) else {
            return refuse("a prefab needs an entity".into());
        };
        if file.exists() {
            return refuse(format!("{path} exists already"));
        }
        let named: Vec<_> = tops
            .iter()
            .map(|&top| (EntityId::of(world, top), describe(world, top)))
            .collect();
        let (text, place) = aside(engine, &self.run.ops(None, |_| true), |world| {
            let find = |(id, name): &(EntityId, String)| {
                id.find(world).map_or_else(
                    || {
                        refuse(format!(
                            "{name} was spawned by the game, and is not in the scene"
                        ))
                    },
                    Ok,
                )
            };
            let tops = named.iter().map(find).collect::<Result<Vec<_>>>()?;
            as_prefab(world, &tops, &file)
        })?;
        let name = path
            .as_str()
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .trim_end_matches(".scene.json")
            .to_owned();
        let components = vec![
            ("Prefab".to_owned(), json!(Prefab::new(path))),
            ("Transform".to_owned(), json!(place)),
        ];
        let edits = [
            SceneEdit::Delete(tops),
            SceneEdit::Create {
                name: name.clone(),
                parent,
                components,
            },
        ];
        self.edit_with_file(
            engine,
            format!("Make the prefab {name}"),
            path,
            &text,
            edits,
        )
    }

    /// Writes an instance's overrides to its prefab's file, as one step of undo. With `only`, it is
    /// those of one part, or of one of its components. A link to something outside the instance stays an override.
    ///
    /// Without `only` and outside a run, the children that were added to the instance go too, unless they
    /// have links to or from anything else.
    pub fn apply_overrides(
        &mut self,
        engine: &mut Engine,
        instance: Entity,
        only: Option<(&str, Option<&str>)>,
    ) -> Result<(), SceneError> {
        let (world, name) = (engine.world(), describe(engine.world(), instance));
        let Some(Prefab { path, .. }) =
            authored_id(world, instance).map(|_| world.get(instance).cloned())?
        else {
            return refuse(format!("{name} is not a prefab's instance"));
        };
        let file = path.under(&self.root);
        if self.tab_of(&file).is_some_and(|tab| tab.is_dirty) {
            return refuse(format!(
                "{path} has unsaved changes in its own tab: save them first"
            ));
        }
        let [taken, rest] = Overrides::split(world, instance, only);
        let mut added = saved_trees(world, [instance]).split_off(1);
        if only.is_some() || self.history.in_run {
            added.clear();
        } else if let Some(link) = crossing_link(world, &added) {
            tracing::warn!("what was added to {name} is not applied: {link}");
            added.clear();
        }
        let (records, scene) = (added_records(world, instance, &added)?, Scene::read(&file)?);
        let text = aside(engine, &[], |world| {
            let folder = folder_of(world, &file);
            open_scene_in(&scene, world, &folder)?;
            spawn_authored(world, &records)?;
            taken.make_in_open_scene(world)?;
            let text = scene_text(world, &file)?;
            check_scene(&Scene::parse(text.as_str(), &file)?, world, &folder).map(|()| text)
        })?;
        let (entity, component) = (instance, OVERRIDES.to_owned());
        let overrides = match rest.is_empty() {
            true => SceneEdit::Remove { entity, component },
            false => SceneEdit::Set {
                entity,
                component,
                pointer: String::new(),
                value: json!(rest),
            },
        };
        self.edit_with_file(
            engine,
            format!("Apply {name} to its prefab"),
            &path,
            &text,
            [SceneEdit::Delete(added), overrides],
        )
    }
}

/// Names a link between these entities or their descendants and any other, which a prefab cannot hold.
fn crossing_link(world: &World, entities: &[Entity]) -> Option<String> {
    let inside: HashSet<_> = entities
        .iter()
        .flat_map(|&one| world.hierarchy().descendants(one).chain([one]))
        .collect();
    [("out of", false), ("into", true)]
        .into_iter()
        .filter(|_| !inside.is_empty())
        .find_map(|(way, leads_in)| {
            let (holder, component) = referrers(world, |linked| {
                world.contains(linked) && inside.contains(&linked) == leads_in
            })
            .pop()?;
            Some(format!(
                "`{component}` of {} has a link that would lead {way} the prefab",
                describe(world, holder)
            ))
        })
}

/// The prefab's text, and the transform of its first instance. It leaves the prefab open.
fn as_prefab(world: &mut World, tops: &[Entity], file: &Path) -> Result<(String, Transform)> {
    if let Some(link) = crossing_link(world, tops) {
        return refuse(format!("{link}: select both of its ends, or clear it"));
    }
    let last = tops.last().copied().unwrap_or_default();
    let (own, parent) = (
        world.get::<Transform>(last).copied().unwrap_or_default(),
        world.hierarchy().parent(last),
    );
    let origin = pose_below(world, last, None).unwrap_or(own).position;
    // A single entity hands its whole pose to the instance. Several keep their ways in the world.
    let place = match (tops, parent) {
        ([_], _) => own,
        (_, None) => Transform::from_position(origin),
        _ => Transform::from_affine(
            space_of(world, parent).inverse() * Transform::from_position(origin).affine(),
        ),
    };
    open_scene_in(
        &Scene::parse(copy_entities(world, tops)?, file)?,
        world,
        &AssetPath::default(),
    )?;
    for root in roots(world).collect::<Vec<_>>() {
        if let Some(&old) = world.get::<Transform>(root) {
            let shifted = Transform {
                position: old.position - origin,
                ..old
            };
            world.insert(
                root,
                if tops.len() == 1 {
                    Transform::IDENTITY
                } else {
                    shifted
                },
            )?;
        }
        world.remove::<ListOrder>(root);
    }
    Ok((scene_text(world, file)?, place))
}

/// What was added to an instance, as the prefab's own scene would hold it.
fn added_records(world: &World, instance: Entity, added: &[Entity]) -> Result<Vec<EntityRecord>> {
    let mut records = copies::capture(world, added)?;
    copies::renew(world, &mut records, random())?;
    for (record, &child) in records.iter_mut().zip(added) {
        let parent = world.hierarchy().parent(child).unwrap_or(instance);
        let part = locate_part(world, parent).filter(|(of, _)| *of == instance);
        if parent == instance || part.is_some() {
            record.parent = part.map(|(_, key)| key.as_str().into());
            record
                .components
                .retain(|(name, _)| Some(name.as_str()) != world.component_name::<AddedTo>());
        }
    }
    Ok(records)
}
