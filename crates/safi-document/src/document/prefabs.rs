//! Making prefabs, and writing an instance's overrides to its prefab.

use safi_core::ecs::{Entity, World};
use safi_core::{AssetPath, Engine, Transform};
use safi_level::{
    AddedTo, EntityId, EntityRecord, Linker, OVERRIDES, Overrides, Prefab, Scene, SceneError,
    authored_id, copy_entities, describe, folder_of, locate_part, open_scene_in, pose_below, roots,
    saved_trees, scene_text, space_of, spawn_authored, topmost,
};
use serde_json::json;

use super::Document;
use crate::{Result, SceneEdit};

/// Runs `work` on a copy of the world.
fn aside<R>(engine: &mut Engine, work: impl FnOnce(&mut World) -> Result<R>) -> Result<R> {
    let done = engine.rehearse(|engine| work(engine.world_mut()));
    done.map_err(|error| SceneError::Refused(error.to_string()))?
}

impl Document {
    /// Writes entities to a new scene file under the asset root, and puts an instance of that in
    /// their place, as one step of undo. The last of them is at the prefab's origin.
    pub fn make_prefab(
        &mut self,
        engine: &mut Engine,
        entities: &[Entity],
        path: &AssetPath,
    ) -> Result<(), SceneError> {
        let (world, file) = (engine.world(), path.under(&self.root));
        let tops = topmost(world, entities)?;
        let &last = tops
            .last()
            .ok_or_else(|| SceneError::Refused("a prefab needs an entity".into()))?;
        if file.exists() {
            return Err(SceneError::Refused(format!("{path} exists already")));
        }
        let own = world.get::<Transform>(last).copied().unwrap_or_default();
        let (parent, in_world) = (
            world.hierarchy().parent(last),
            pose_below(world, last, None).unwrap_or(own),
        );
        // A single entity hands its whole pose to the instance. Several keep their ways in the world.
        let is_single = tops.len() == 1;
        let place = match parent {
            _ if is_single => own,
            None => Transform::from_position(own.position),
            _ => Transform::from_affine(
                space_of(world, parent).inverse()
                    * Transform::from_position(in_world.position).affine(),
            ),
        };
        let copied = Scene::parse(copy_entities(world, &tops)?, &file)?;
        let text = aside(engine, |world| {
            open_scene_in(&copied, world, &AssetPath::default())?;
            for root in roots(world).collect::<Vec<_>>() {
                if let Some(&old) = world.get::<Transform>(root) {
                    let shifted = Transform {
                        position: old.position - in_world.position,
                        ..old
                    };
                    world.insert(
                        root,
                        if is_single {
                            Transform::IDENTITY
                        } else {
                            shifted
                        },
                    )?;
                }
                world.remove::<safi_level::ListOrder>(root);
            }
            scene_text(world, &file)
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
    /// those of one part, or of one of its components. Otherwise the children that were added to the
    /// instance go too. A link to something outside the instance stays an override.
    pub fn apply_overrides(
        &mut self,
        engine: &mut Engine,
        instance: Entity,
        only: Option<(&str, Option<&str>)>,
    ) -> Result<(), SceneError> {
        let (world, name) = (engine.world(), describe(engine.world(), instance));
        authored_id(world, instance)?;
        let prefab = world
            .get::<Prefab>(instance)
            .ok_or_else(|| SceneError::Refused(format!("{name} is not a prefab's instance")))?;
        let (path, file) = (prefab.path.clone(), prefab.path.under(&self.root));
        if self.tab_of(&file).is_some_and(|tab| tab.is_dirty) {
            return Err(SceneError::Refused(format!(
                "{path} has unsaved changes in its own tab: save them first"
            )));
        }
        let [taken, rest] = Overrides::split(world, instance, only);
        let added: Vec<_> = saved_trees(world, [instance])
            .into_iter()
            .skip(1)
            .filter(|_| only.is_none())
            .collect();
        let records = added
            .iter()
            .map(|&child| added_record(world, instance, child))
            .collect::<Result<Vec<_>>>()?;
        let scene = Scene::read(&file)?;
        let text = aside(engine, |world| {
            open_scene_in(&scene, world, &folder_of(world, &file))?;
            spawn_authored(world, &records)?;
            taken.make_in_open_scene(world)?;
            scene_text(world, &file)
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

/// Something that was added to an instance, as the prefab's own scene would hold it.
fn added_record(world: &World, instance: Entity, child: Entity) -> Result<EntityRecord> {
    let mut record = EntityRecord::capture(world, &Linker::default(), child)?;
    let parent = world.hierarchy().parent(child).unwrap_or(instance);
    if parent == instance {
        record.parent = None;
    } else if let Some((_, key)) = locate_part(world, parent).filter(|(of, _)| *of == instance) {
        record.parent = Some(EntityId::from(key.as_str()));
        record
            .components
            .retain(|(name, _)| Some(name.as_str()) != world.component_name::<AddedTo>());
    }
    record.handle = None;
    Ok(record)
}
