//! What a save holds of a world with foreign code. Ids are flecs's, as the saving process had them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::ids::{INDEX, halves};
use super::slots::FilledSlot;
use crate::meta::Scalar;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct ForeignData {
    /// The paths of what the program had set up, each with its id.
    pub(super) setup: BTreeMap<String, u64>,
    /// What is named by the rest, and is no entity of the game.
    pub(super) definitions: BTreeMap<u64, Definition>,
    /// The paths of the game's entities that were in use as tags.
    pub(super) tags: BTreeMap<u64, String>,
    /// For each component with values: the JSON pointers of a value's fields.
    pub(super) fields: BTreeMap<u64, Vec<String>>,
    /// The types of all tables, oldest first, which is the order in which flecs's queries walk them.
    pub(super) tables: Vec<Vec<u64>>,
    /// One for each of the save's lists of entities.
    pub(super) groups: Vec<GroupData>,
    /// Singletons and systems' timers: the owner, the component, and any value.
    pub(super) attached: Vec<(u64, u64, Option<ValuesData>)>,
    pub(super) slots: Vec<FilledSlot>,
    pub(super) free: Vec<u64>,
    pub(super) highest: u64,
    pub(super) timers: BTreeMap<u64, f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Definition {
    /// The component that holds handles.
    Handle,
    /// One of the save's Rust types.
    Kind(usize),
    /// A foreign component, a system or the like, with its path if it has one.
    Other(Option<String>),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct GroupData {
    pub(super) ids: Vec<u64>,
    pub(super) type_ids: Vec<u64>,
    pub(super) values: Vec<(u64, ValuesData)>,
    /// Names, symbols and aliases: either none of a kind, or one for each entity.
    pub(super) identifiers: [Vec<Option<ByteBuf>>; 3],
    pub(super) toggles: Vec<(u64, Vec<bool>)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct ValuesData {
    /// The component, which for a pair is one of its halves.
    pub(super) of: u64,
    /// Value after value.
    pub(super) scalars: Vec<Scalar>,
}

/// What migrations do.
impl ForeignData {
    /// The paths of components and tags.
    fn paths(&self) -> impl Iterator<Item = (u64, &str)> {
        let others = self.definitions.iter().filter_map(|(id, one)| match one {
            Definition::Other(Some(path)) => Some((id, path)),
            _ => None,
        });
        others.chain(&self.tags).map(|(id, path)| (*id, &**path))
    }

    fn id_of(&self, name: &str) -> Option<u64> {
        Some(self.paths().find(|(_, path)| *path == name)?.0)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.id_of(name).is_some_and(|id| {
            self.groups.iter().any(|group| group.type_ids.contains(&id))
                || self
                    .attached
                    .iter()
                    .any(|(_, component, _)| *component == id)
        })
    }

    pub(crate) fn rename(&mut self, old: &str, new: &str) {
        let id = self.setup.get(old).copied().or_else(|| self.id_of(old));
        let renamed = |path: &str| {
            let rest = path
                .strip_prefix(old)
                .filter(|rest| rest.is_empty() || rest.starts_with('.'));
            rest.map_or_else(|| path.to_owned(), |rest| format!("{new}{rest}"))
        };
        self.setup = (self.setup.iter())
            .map(|(path, id)| (renamed(path), *id))
            .collect();
        let others = self.definitions.values_mut().filter_map(|one| match one {
            Definition::Other(path) => path.as_mut(),
            _ => None,
        });
        others
            .chain(self.tags.values_mut())
            .for_each(|path| *path = renamed(path));
        if let (Some(_), Some((_, old)), Some((_, new))) =
            (id, old.rsplit_once('.'), new.rsplit_once('.'))
        {
            self.rename_constant(old, new);
        }
        for group in &mut self.groups {
            let mut rows = group.ids.iter().zip(&mut group.identifiers[0]);
            if let Some((_, name)) = rows.find(|(one, _)| Some(**one) == id) {
                *name = new.rsplit('.').next().map(ByteBuf::from);
            }
        }
    }

    fn rename_constant(&mut self, old: &str, new: &str) {
        let of_entities = self.groups.iter_mut().flat_map(|group| &mut group.values);
        let attached = self
            .attached
            .iter_mut()
            .filter_map(|(.., values)| values.as_mut());
        let all = of_entities.map(|(_, values)| values).chain(attached);
        for scalar in all.flat_map(|values| &mut values.scalars) {
            if let Scalar::Constant(name) = scalar
                && name == old
            {
                new.clone_into(name);
            }
        }
    }

    pub(crate) fn rename_field(&mut self, component: &str, old: &str, new: &str) {
        let fields = self
            .id_of(component)
            .and_then(|id| self.fields.get_mut(&id));
        for pointer in fields.into_iter().flatten() {
            let rest = pointer
                .strip_prefix('/')
                .and_then(|name| name.strip_prefix(old));
            if let Some(rest) = rest.filter(|rest| rest.is_empty() || rest.starts_with('/')) {
                *pointer = format!("/{new}{rest}");
            }
        }
    }

    pub(crate) fn remove(&mut self, name: &str) {
        let Some(id) = self.id_of(name) else {
            return;
        };
        let is_other = |used: &u64| halves(*used).all(|half| half != id & INDEX);
        (self.groups.iter_mut()).for_each(|group| group.type_ids.retain(is_other));
        self.attached
            .retain(|(_, component, _)| is_other(component));
    }
}
