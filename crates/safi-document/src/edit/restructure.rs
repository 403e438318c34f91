//! The edits that are made of many operations: unpacking, grouping and changing paths.

use std::cell::Cell;
use std::rc::Rc;

use safi_core::ecs::{Entity, Owner};
use safi_core::{AssetPath, Transform, with_asset_paths};
use safi_level::{
    AddedTo, EntityId, EntityRecord, Identity, NAME, OVERRIDES, Overrides, Prefab, SceneError,
    authored_id, describe, id_from_seed, is_saved, locate_part, own_parts, roots, saved_trees,
    stores_singleton, topmost,
};
use serde_json::json;

use super::copies::{self, Names};
use super::op::Op;
use super::request::with_ids;
use super::transaction::Transaction;
use crate::Result;

/// What `path` becomes when the file or folder `from` is moved, if it is that or in it.
pub(crate) fn moved(path: &AssetPath, from: &AssetPath, to: &AssetPath) -> Option<AssetPath> {
    let rest = path.as_str().strip_prefix(from.as_str())?;
    // A model's path may end in the number of a scene.
    (rest.is_empty() || rest.starts_with(['/', '#']))
        .then(|| AssetPath::new(&format!("{to}{rest}")))
}

impl Transaction<'_> {
    pub(super) fn unpack(&mut self, instance: Entity, seed: u64) -> Result<()> {
        let (world, id) = (&*self.world, authored_id(self.world, instance)?);
        if !world.has::<Prefab>(instance) {
            return Err(SceneError::Refused(format!(
                "{} is not a prefab's instance",
                describe(world, instance)
            )));
        }
        let parts = own_parts(world, instance);
        let mut records =
            copies::capture(world, &parts.iter().map(|part| part.0).collect::<Vec<_>>())?;
        for (record, &(part, _)) in records.iter_mut().zip(&parts) {
            let overrides = Overrides::of_nested(world, instance, part);
            record.components.retain(|(name, _)| name != OVERRIDES);
            if !overrides.is_empty() {
                record.components.push((
                    OVERRIDES.to_owned(),
                    with_ids(world, OVERRIDES, &json!(overrides).to_string())?,
                ));
            }
            // A child that the prefab's file adds to a nested instance's part belongs to that instance.
            let mut above = world.hierarchy().ancestors(part);
            let parent =
                above.find(|&one| one == instance || parts.iter().any(|part| part.0 == one));
            record.parent = parent.map(|parent| EntityId::of(world, parent));
        }
        copies::renew(world, &mut records, seed)?;
        let new_parent = |child: Entity| {
            let (_, key) = locate_part(world, world.hierarchy().parent(child)?)
                .filter(|(of, _)| *of == instance)?;
            let (nth, rest) = (0..).zip(&parts).find_map(|(nth, (_, id))| {
                let rest = key.strip_prefix(id.as_str())?;
                (rest.is_empty() || rest.starts_with('/')).then_some((nth, rest))
            })?;
            Some((
                EntityId::of(world, child),
                format!("{}{rest}", records[nth as usize].id)
                    .as_str()
                    .into(),
            ))
        };
        let added = world.hierarchy().descendants(instance);
        let added =
            added.filter(|&one| world.has::<AddedTo>(one) && authored_id(world, one).is_ok());
        let added: Vec<(EntityId, EntityId)> = added.filter_map(new_parent).collect();

        let adopt = |child: &EntityId, parent: &EntityId| Op::Parent {
            id: child.clone(),
            parent: Some(parent.clone()),
            keep_pose: false,
        };
        added
            .iter()
            .try_for_each(|(child, _)| self.apply(adopt(child, &id)))?;
        // Undo restores the overrides last, and that makes the parts again.
        for component in [OVERRIDES, "Prefab"].map(String::from) {
            self.apply(Op::Component {
                id: id.clone(),
                component,
                json: None,
            })?;
        }
        self.add(records)?;
        added
            .iter()
            .try_for_each(|(child, parent)| self.apply(adopt(child, parent)))
    }

    pub(super) fn group(&mut self, entities: &[Entity], seed: u64) -> Result<()> {
        let (world, tops) = (&*self.world, topmost(self.world, entities)?);
        let Some(&last) = tops.last() else {
            return Ok(());
        };
        let (parent, id) = (world.hierarchy().parent(last), id_from_seed(seed, ""));
        let place = world
            .get::<Transform>(last)
            .copied()
            .unwrap_or_default()
            .position;
        let mut record = EntityRecord::new(
            Identity::fresh(id.clone()),
            parent.map(|parent| EntityId::lasting(world, parent)),
        );
        record.components = vec![
            (
                NAME.to_owned(),
                json!(Names::of(world).next_after("Group")).to_string(),
            ),
            (
                "Transform".to_owned(),
                json!(Transform::from_position(place)).to_string(),
            ),
        ];
        let members: Vec<_> = tops.iter().map(|&top| EntityId::of(world, top)).collect();
        self.add(vec![record])?;
        members.into_iter().try_for_each(|member| {
            self.apply(Op::Parent {
                id: member,
                parent: Some(id.clone()),
                keep_pose: true,
            })
        })
    }

    pub(super) fn change_paths(&mut self, from: AssetPath, to: AssetPath) -> Result<()> {
        let (world, is_named) = (&*self.world, Rc::new(Cell::new(false)));
        let noted = is_named.clone();
        let translate = move |path: &AssetPath| {
            moved(path, &from, &to)
                .inspect(|_| noted.set(true))
                .unwrap_or_else(|| path.clone())
        };
        let mut changes = Vec::new();
        with_asset_paths(Rc::new(translate), || {
            for owner in saved_trees(world, roots(world))
                .into_iter()
                .map(Owner::Entity)
                .chain([Owner::World])
            {
                for known in world
                    .components_of(owner)
                    .into_iter()
                    .filter(|known| is_saved(known))
                {
                    let is_stored = owner != Owner::World || stores_singleton(world, known.name());
                    let json = is_stored
                        .then(|| world.get_json(owner, known.name()).ok())
                        .flatten();
                    let value = json
                        .filter(|_| is_named.take())
                        .and_then(|json| serde_json::from_str(&json).ok());
                    changes.extend(value.map(|value| (owner, known.name().to_owned(), value)));
                }
            }
        });
        changes
            .into_iter()
            .try_for_each(|(owner, component, value)| self.set(owner, component, "", value))
    }
}
