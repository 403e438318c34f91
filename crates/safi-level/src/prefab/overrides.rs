//! How an instance differs from its prefab.

use std::collections::BTreeMap;
use std::sync::Arc;

use safi_core::ecs::{Component, Entity, World};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::parts::{self, PrefabContents};
use super::tweak::Tweak;
use crate::file::with_defaults;
use crate::id::describe;

/// The name of [`Overrides`] in files.
pub const OVERRIDES: &str = "safi.Overrides";

/// Values by their JSON pointers, in which order a whole comes before its fields.
pub(super) type Fields = BTreeMap<String, Tweak>;
/// `None` removes the component.
pub(super) type Components = BTreeMap<String, Option<Fields>>;

/// How the parts of a [`Prefab`](crate::Prefab) instance differ from the file. Changing it makes
/// the parts anew. The editor writes it when you edit a part.
///
/// A part is called by its id in the prefab's file, or else by its name. For a part of a nested
/// prefab, join them with a slash, as in `door/handle`.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[component(name = "safi.Overrides", path = "safi_level::Overrides")]
#[serde(transparent)]
pub struct Overrides(
    /// `None` removes the part.
    pub(super) Arc<BTreeMap<String, Option<Components>>>,
);

impl Overrides {
    /// No differences.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a field of a part's component. `pointer` is a JSON pointer such as `/position/1`; the
    /// empty one adds the component or replaces all of it.
    #[must_use]
    pub fn with(
        mut self,
        part: &str,
        component: &str,
        pointer: &str,
        value: impl Serialize,
    ) -> Self {
        let value = Tweak::capture("", || serde_json::to_string(&value).ok());
        self.set(
            part,
            component,
            pointer,
            value.unwrap_or(Tweak::Plain(Value::Null)),
        );
        self
    }

    /// Takes a component off a part.
    #[must_use]
    pub fn without(mut self, part: &str, component: &str) -> Self {
        self.components(part).insert(component.to_owned(), None);
        self
    }

    /// Leaves out a part, and all that is below it.
    #[must_use]
    pub fn without_part(mut self, part: &str) -> Self {
        Arc::make_mut(&mut self.0).insert(part.to_owned(), None);
        self
    }

    /// Makes a part as the prefab has it again.
    #[must_use]
    pub fn reverted(mut self, part: &str) -> Self {
        Arc::make_mut(&mut self.0).remove(part);
        self
    }

    /// The same for one component of a part.
    #[must_use]
    pub fn reverted_component(mut self, part: &str, component: &str) -> Self {
        let all = Arc::make_mut(&mut self.0);
        if let Some(Some(components)) = all.get_mut(part)
            && components.remove(component).is_some()
            && components.is_empty()
        {
            all.remove(part);
        }
        self
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each part that differs, with the names of its components that do. A part that is left out has
    /// none.
    pub fn parts(&self) -> impl Iterator<Item = (&str, impl Iterator<Item = &str>)> {
        let all = self.0.iter();
        all.map(|(part, changed)| {
            (
                part.as_str(),
                changed
                    .iter()
                    .flat_map(|all| all.keys().map(String::as_str)),
            )
        })
    }

    fn components(&mut self, part: &str) -> &mut Components {
        Arc::make_mut(&mut self.0)
            .entry(part.to_owned())
            .or_default()
            .get_or_insert_default()
    }

    pub(super) fn set(&mut self, part: &str, component: &str, pointer: &str, value: Tweak) {
        let fields = self
            .components(part)
            .entry(component.to_owned())
            .or_default();
        let fields = fields.get_or_insert_default();
        fields.retain(|old, _| {
            !old.strip_prefix(pointer)
                .is_some_and(|rest| rest.starts_with('/'))
        });
        fields.insert(pointer.to_owned(), value);
    }

    /// If `entity` is a part: notes that these fields of its component are now as it has them, or
    /// that it lacks the component. Gives the instance and the overrides that it had.
    pub fn note(
        world: &mut World,
        entity: Entity,
        component: &str,
        pointers: &[&str],
    ) -> Option<(Entity, Option<Self>)> {
        let (instance, part) = parts::locate(world, entity)?;
        let before = world.get::<Self>(instance).cloned();
        let mut now = before.clone().unwrap_or_default();
        // Another key may name the same part, and must not be applied after this one.
        let same = now
            .0
            .keys()
            .find(|key| parts::find(world, instance, key) == Some(entity));
        let part = same.cloned().unwrap_or(part);
        let is_held = (world.components_of(entity).iter()).any(|known| known.name() == component);
        if !is_held {
            now = now.without(&part, component);
        }
        let own_part = |linked| parts::locate(world, linked).filter(|(of, _)| *of == instance);
        for pointer in pointers.iter().filter(|_| is_held) {
            let mut value = Tweak::capture(pointer, || world.get_json(entity, component).ok())?;
            value.name_parts(&|linked| Some(own_part(linked)?.1));
            now.set(&part, component, pointer, value);
        }
        Self::set_as_applied(world, instance, Some(now));
        Some((instance, before))
    }

    /// Sets or removes an instance's overrides, whose parts are already as these say.
    pub fn set_as_applied(world: &mut World, instance: Entity, overrides: Option<Self>) {
        if let Some(contents) = world.get_mut::<PrefabContents>(instance) {
            contents.applied = overrides.clone().unwrap_or_default();
        }
        match overrides {
            Some(overrides) => _ = world.insert(instance, overrides),
            None => _ = world.remove::<Self>(instance),
        }
    }

    /// Applies what `holder`'s overrides say of the parts that `filled` has just been given.
    pub(super) fn apply(world: &mut World, holder: Entity, filled: Entity) {
        let Some(overrides) = world.get::<Self>(holder).cloned() else {
            return;
        };
        for (key, changes) in overrides.0.iter() {
            let part = parts::resolve(world, holder, key).filter(|(of, _)| *of == filled);
            let Some((_, part)) = part.filter(|(_, part)| world.contains(*part)) else {
                continue;
            };
            let Some(changes) = changes else {
                world.despawn(part);
                continue;
            };
            for (component, fields) in changes {
                if let Err(cause) = change(world, holder, part, component, fields.as_ref()) {
                    warn_of_kept(world, holder, &format!("`{component}` of {key:?}"), &cause);
                }
            }
        }
    }

    /// Sets the links between parts again, now that the nested ones have been made too.
    pub(super) fn link_parts(world: &mut World, holder: Entity) {
        let overrides = world.get::<Self>(holder).cloned().unwrap_or_default();
        for (key, changes) in overrides.0.iter() {
            for (component, fields) in changes.iter().flatten() {
                let fields = fields
                    .as_ref()
                    .filter(|all| all.values().any(Tweak::links_to_a_part));
                if let Some((fields, part)) = fields.zip(parts::find(world, holder, key)) {
                    // Any fault has been reported already.
                    _ = change(world, holder, part, component, Some(fields));
                    Self::reapply_outer(world, holder, part, component);
                }
            }
        }
    }

    /// Gives the instances around `holder` the last word on one component of a part.
    fn reapply_outer(world: &mut World, holder: Entity, part: Entity, component: &str) {
        for holder in parts::outward(world, holder).skip(1).collect::<Vec<_>>() {
            let overrides = world.get::<Self>(holder).cloned().unwrap_or_default();
            for (key, changes) in overrides.0.iter() {
                if let Some(fields) = changes.as_ref().and_then(|all| all.get(component))
                    && parts::find(world, holder, key) == Some(part)
                {
                    _ = change(world, holder, part, component, fields.as_ref());
                }
            }
        }
    }

    pub(super) fn warn_of_lost_parts(world: &World, holder: Entity) {
        let keys = world
            .get::<Self>(holder)
            .into_iter()
            .flat_map(|all| all.0.keys());
        for key in keys.filter(|key| parts::is_lost(world, holder, key)) {
            warn_of_kept(
                world,
                holder,
                &format!("{key:?}"),
                "its prefab has no such part",
            );
        }
    }
}

fn warn_of_kept(world: &World, holder: Entity, what: &str, cause: &str) {
    let holder = describe(world, holder);
    tracing::warn!("{holder}: the override of {what} is kept, but has no effect: {cause}");
}

/// Sets the fields that it can, and gives the first one's fault.
fn change(
    world: &mut World,
    holder: Entity,
    part: Entity,
    component: &str,
    fields: Option<&Fields>,
) -> Result<(), String> {
    change_with(
        world,
        &|world, key| parts::find(world, holder, key),
        part,
        component,
        fields,
    )
}

/// `find` gives the part that a link names.
pub(super) fn change_with(
    world: &mut World,
    find: &dyn Fn(&World, &str) -> Option<Entity>,
    part: Entity,
    component: &str,
    fields: Option<&Fields>,
) -> Result<(), String> {
    let known = world
        .component_type(component)
        .filter(|known| !known.is_internal());
    known.ok_or("this build has no such component")?;
    let Some(fields) = fields else {
        return world
            .remove_named(part, component)
            .map(drop)
            .map_err(|error| error.to_string());
    };
    let set = |(pointer, value): (&String, &Tweak)| {
        let value = value.to_json(&|name| find(world, name).unwrap_or(Entity::NONE));
        let json = match world
            .component_type(component)
            .filter(|_| pointer.is_empty())
        {
            Some(known) => with_defaults(known, &value.to_string())?,
            None => {
                let whole = world
                    .get_json(part, component)
                    .map_err(|_| "the part no longer has it")?;
                let swapped = safi_core::ecs::json::swap_fields(
                    component,
                    &whole,
                    &mut [(pointer.clone(), value)],
                );
                swapped.map_err(|error| error.to_string())?
            }
        };
        world
            .set_checked_json(part, component, &json)
            .map_err(|error| error.to_string())
    };
    fields.iter().map(set).fold(Ok(()), Result::and)
}
