//! Foreign components that have a description: they get a name, JSON and a part in checksums.
//!
//! To tables, queries and snapshots they stay foreign, so describing one changes no order.

use std::mem;
use std::sync::Arc;

use flecs_ecs_sys as sys;

use super::ids::PAIR;
use super::values::{ForeignValues, can_be_rebuilt};
use crate::hasher::Hasher;
use crate::meta::{Described, Scalar, Shape, owns_text};
use crate::{ComponentType, Entity, Owner, World};

/// What decides whether a component counts as described, besides the description itself.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Traits {
    constructor: usize,
    is_state: bool,
}

impl World {
    fn traits_of(&self, component: u64) -> Option<Traits> {
        let info = self
            .is_alive(component)
            .then(|| self.type_info(component))??;
        Some(Traits {
            constructor: info.hooks.ctor.map_or(0, |hook| hook as usize),
            is_state: !self.is_outside(component) && can_be_rebuilt(info),
        })
    }

    /// Notes the components whose hooks or tags have changed, of which flecs tells no observer.
    pub(super) fn find_stale_descriptions(&mut self) {
        let mut stale = mem::take(&mut self.bridge.to_describe);
        let all = self.bridge.described.iter();
        let changed = all.filter(|(id, traits)| self.traits_of(**id) != Some(**traits));
        stale.extend(changed.map(|(id, _)| id));
        self.bridge.to_describe = stale;
    }

    pub(super) fn take_descriptions(&mut self) {
        let mut ids = mem::take(&mut self.bridge.to_describe);
        ids.sort_unstable();
        ids.dedup();
        for id in ids {
            let traits = self.traits_of(id).filter(|_| !self.is_builtin(id));
            match traits {
                Some(traits) => self.bridge.described.insert(id, traits),
                None => self.bridge.described.remove(&id),
            };
            let is_state = traits.is_some_and(|traits| traits.is_state);
            let described = is_state.then(|| Some((self.flecs_path(id)?, self.describe(id)?)));
            self.set_description(id, described.flatten());
        }
    }

    /// The fields of a living component.
    pub(super) fn shape_of(&self, component: u64) -> Option<Shape> {
        self.is_alive(component)
            // SAFETY: foreign code vouches for its descriptions.
            .then(|| unsafe { Shape::of(self.raw, component) })?
    }

    fn describe(&self, component: u64) -> Option<Arc<Described>> {
        let shape = self.shape_of(component)?;
        let fresh = ForeignValues::constructed(self.type_info(component)?, 1);
        // SAFETY: it is one value of that type.
        let default = unsafe { shape.read(fresh.at(0).cast()) };
        let default: Vec<_> = default.map(|one| self.as_link(one)).collect();
        (!default.is_empty()).then(|| Arc::new(Described { shape, default }))
    }

    /// Replaces a flecs id by what files can hold.
    fn as_link(&self, value: Scalar) -> Scalar {
        match value {
            Scalar::Id(id) if !self.is_alive(id) => Scalar::Link(Entity::NONE),
            Scalar::Id(id) => match self.handle_of(id) {
                Some(entity) => Scalar::Link(entity),
                None => Scalar::Path(self.flecs_path(id).unwrap_or_else(|| format!("#{id}"))),
            },
            other => other,
        }
    }

    /// The reverse of [`as_link`](Self::as_link).
    fn as_id(&self, value: &Scalar) -> Scalar {
        match value {
            Scalar::Link(entity) => Scalar::Id(self.flecs_id(*entity).unwrap_or(0)),
            Scalar::Path(path) => {
                let number = path
                    .strip_prefix('#')
                    .and_then(|digits| digits.parse().ok());
                let id = number.or_else(|| self.find_by_path(path));
                let id = id.filter(|&id| self.is_alive(id));
                if id.is_none() {
                    tracing::warn!("a link is left empty, because flecs has no entity `{path}`");
                }
                Scalar::Id(id.unwrap_or(0))
            }
            other => other.clone(),
        }
    }

    /// The flecs entity that holds the owner's value of a component.
    fn holder(&self, owner: Owner, known: &ComponentType) -> Option<u64> {
        let holder = match owner {
            Owner::Entity(entity) => self.flecs_id(entity)?,
            Owner::World => known.flecs_id,
        };
        self.is_alive(known.flecs_id).then_some(holder)
    }

    pub(crate) fn holds_described(&self, owner: Owner, known: &ComponentType) -> bool {
        let holder = self.holder(owner, known);
        holder.is_some_and(|id| self.type_of(id).contains(&known.flecs_id))
    }

    pub(crate) fn get_described(&self, owner: Owner, known: &ComponentType) -> Option<Vec<Scalar>> {
        let shape = &known.described.as_ref()?.shape;
        let holder = (self.holder(owner, known)).filter(|_| self.holds_described(owner, known))?;
        // SAFETY: the holder has a value of that type.
        let value = unsafe { shape.read(sys::ecs_get_id(self.raw, holder, known.flecs_id).cast()) };
        Some(value.map(|one| self.as_link(one)).collect())
    }

    /// Adds or replaces the component with this registry index.
    pub(crate) fn set_described(&mut self, owner: Owner, index: usize, value: &[Scalar]) {
        let known = &self.registry.types[index];
        let (Some(described), Some(holder)) = (known.described.clone(), self.holder(owner, known))
        else {
            return;
        };
        let (id, shape) = (known.flecs_id, &described.shape);
        let Some(info) = self.type_info(id).copied() else {
            return;
        };
        // A copy may be older than the description.
        let value = (0..described.default.len()).zip(value);
        let value =
            value.filter_map(|(leaf, one)| Some((leaf, shape.fit(leaf, self.as_id(one)).ok()?)));
        let value: Vec<_> = value.collect();
        self.structure_revision += u64::from(!self.holds_described(owner, known));
        // SAFETY: the holder is alive.
        unsafe { sys::ecs_add_id(self.raw, holder, id) };
        // It is changed in a copy, so that the component's own hook takes the texts. An observer may
        // have deleted the holder.
        let present = self
            .type_of(holder)
            .contains(&id)
            .then(|| self.copy_foreign(id, &[holder]));
        let mut copy = present
            .flatten()
            .unwrap_or_else(|| ForeignValues::constructed(&info, 1));
        // SAFETY: the copy is one constructed value of that type.
        unsafe {
            for (leaf, one) in &value {
                shape.write(copy.at_mut(0).cast(), *leaf, one, owns_text(&info));
            }
            if self.is_alive(holder) {
                copy.assign(0, self.raw, holder, id);
            }
        }
    }

    pub(crate) fn remove_described(&mut self, owner: Owner, index: usize) -> bool {
        let known = &self.registry.types[index];
        let Some(holder) =
            (self.holder(owner, known)).filter(|_| self.holds_described(owner, known))
        else {
            return false;
        };
        self.structure_revision += 1;
        // SAFETY: the holder is alive, and the component's hooks free its value.
        unsafe { sys::ecs_remove_id(self.raw, holder, known.flecs_id) };
        true
    }

    /// A fingerprint of all of a component's values, those in pairs too; `None` if it has none. flecs
    /// ids do not count, because adding a system to the program shifts them.
    pub(crate) fn hash_described(&self, known: &ComponentType, hasher: &mut Hasher) -> Option<u64> {
        let (shape, own) = (&known.described.as_ref()?.shape, known.flecs_id);
        if !self.is_alive(own) {
            return None;
        }
        // SAFETY: it is a constant.
        let [first, second] = unsafe {
            [(own, sys::EcsWildcard), (sys::EcsWildcard, own)]
                .map(|(a, b)| sys::ecs_make_pair(a, b))
        };
        let is_own_pair = |id: &u64| {
            id & PAIR != 0
                && self
                    .type_info(*id)
                    .is_some_and(|info| info.component == own)
        };
        let mut sum = None;
        for (nth, pattern) in [own, first, second].into_iter().enumerate() {
            for table in self.tables_with(pattern) {
                // SAFETY: the table is alive.
                let (type_ids, holders) = unsafe { (table.type_ids(), table.flecs_ids()) };
                let columns = type_ids.iter().filter(|id| {
                    if nth == 0 {
                        **id == own
                    } else {
                        is_own_pair(id)
                    }
                });
                for (&column, &holder) in
                    columns.flat_map(|id| holders.iter().map(move |one| (id, one)))
                {
                    if holder != own && self.is_outside(holder) && self.handle_of(holder).is_none()
                    {
                        continue;
                    }
                    for one in
                        // SAFETY: the holder has a value of that type there.
                        unsafe {
                            shape.read(sys::ecs_get_id(self.raw, holder, column).cast())
                        }
                    {
                        match self.as_link(one) {
                            Scalar::Path(path) if path.starts_with('#') => hasher.add("#"),
                            one => hasher.add(&one),
                        }
                    }
                    let hash = hasher.finish(self.handle_of(holder).map_or(0, Entity::to_bits));
                    sum = Some(hash.wrapping_add(sum.unwrap_or(0)));
                }
            }
        }
        sum
    }
}
