//! Handing an instance's overrides on: to its prefab's file, or to the prefabs nested in it.

use std::sync::Arc;

use safi_core::ecs::{Entity, World};

use super::overrides::{Overrides, change_with};
use super::parts;
use super::tweak::Tweak;
use crate::error::Result;
use crate::{EntityId, SceneError};

impl Overrides {
    /// Splits an instance's into those that its prefab's file can hold, by their parts' ids, and the
    /// rest: links to what is outside the instance or in a nested prefab, and changes to parts that are gone. With `only`,
    /// all but that part's, or that component's of it, are among the rest too.
    #[doc(hidden)]
    pub fn split(world: &World, instance: Entity, only: Option<(&str, Option<&str>)>) -> [Self; 2] {
        let (mut taken, all) = (
            Self::new(),
            world.get::<Self>(instance).cloned().unwrap_or_default(),
        );
        let mut rest = all.clone();
        let is_own =
            |key: &str| parts::resolve(world, instance, key).is_some_and(|(of, _)| of == instance);
        let is_chosen = |key: &str| {
            only.is_none_or(|only| only.0 == key) && !parts::is_lost(world, instance, key)
        };
        for (key, changes) in all.0.iter().filter(|(key, _)| is_chosen(key)) {
            let Some(changes) = changes else {
                (taken, rest) = (taken.without_part(key), rest.reverted(key));
                continue;
            };
            for (component, fields) in changes {
                let is_wanted = only
                    .and_then(|only| only.1)
                    .is_none_or(|name| name == component);
                if is_wanted
                    && !fields
                        .iter()
                        .flatten()
                        .any(|(_, value)| value.links_outside(&is_own))
                {
                    let own = Arc::make_mut(&mut taken.0).entry(key.clone()).or_default();
                    own.get_or_insert_default()
                        .insert(component.clone(), fields.clone());
                    rest = rest.reverted_component(key, component);
                }
            }
        }
        [taken, rest]
    }

    /// Makes these changes to the open scene, which is the prefab's own.
    #[doc(hidden)]
    pub fn make_in_open_scene(&self, world: &mut World) -> Result<()> {
        for (key, changes) in self.0.iter() {
            let Some(entity) = find_in_open_scene(world, key) else {
                continue;
            };
            let Some(changes) = changes else {
                match parts::locate(world, entity) {
                    Some((nested, key)) => {
                        let own = world.get::<Self>(nested).cloned().unwrap_or_default();
                        world.insert(nested, own.without_part(&key))?;
                    }
                    None => _ = world.despawn(entity),
                }
                continue;
            };
            for (component, fields) in changes {
                change_with(
                    world,
                    &find_in_open_scene,
                    entity,
                    component,
                    fields.as_ref(),
                )
                .map_err(SceneError::Refused)?;
                let pointers: Vec<_> = fields
                    .iter()
                    .flat_map(|all| all.keys().map(String::as_str))
                    .collect();
                Self::note(world, entity, component, &pointers);
            }
        }
        Ok(())
    }

    /// What one of an instance's parts, which is an instance itself, needs to stay as it is on its own.
    #[doc(hidden)]
    pub fn of_nested(world: &World, instance: Entity, nested: Entity) -> Self {
        let mut own = world.get::<Self>(nested).cloned().unwrap_or_default();
        let within = |key: &'_ str| {
            let mut splits = key.match_indices('/').map(|(at, _)| key.split_at(at));
            let (_, rest) =
                splits.find(|(start, _)| parts::find(world, instance, start) == Some(nested))?;
            Some(rest[1..].to_owned())
        };
        let prefix = parts::locate(world, nested)
            .map(|(_, key)| key + "/")
            .unwrap_or_default();
        let relink = |value: &Tweak| {
            let mut value = value.clone();
            value.link_parts(&|key| parts::find(world, instance, key).unwrap_or(Entity::NONE));
            value.name_parts(&|linked| {
                Some(
                    parts::locate(world, linked)?
                        .1
                        .strip_prefix(&prefix)?
                        .to_owned(),
                )
            });
            value
        };
        let outer = world
            .get::<Self>(instance)
            .into_iter()
            .flat_map(|all| all.0.iter());
        for (key, changes) in outer.filter_map(|(key, changes)| Some((within(key)?, changes))) {
            if changes.is_none() {
                own = own.without_part(&key);
            }
            for (component, fields) in changes.iter().flatten() {
                match fields {
                    Some(fields) => fields.iter().for_each(|(pointer, value)| {
                        own.set(&key, component, pointer, relink(value))
                    }),
                    None => own = own.without(&key, component),
                }
            }
        }
        own
    }
}

/// The entity of the open scene that an instance of it would know by this key.
fn find_in_open_scene(world: &World, key: &str) -> Option<Entity> {
    EntityId::from(key).find(world).or_else(|| {
        let named = world.read_filtered::<(Entity, &safi_core::Name), safi_core::ecs::Without<safi_core::Generated>>();
        named.iter().find_map(|(entity, name)| match key.strip_prefix(name.as_str())? {
            "" => Some(entity),
            rest => parts::find(world, entity, rest.strip_prefix('/')?),
        })
    })
}
