//! What a save holds of a world with foreign code. Ids are flecs's, as the saving process had them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::meta::Scalar;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct ForeignData {
    /// The paths of what the program had set up, each with its id.
    pub(super) setup: BTreeMap<String, u64>,
    /// What is named by the rest, and is no entity of the game.
    pub(super) definitions: BTreeMap<u64, Definition>,
    /// For each component with values: the JSON pointers of a value's fields.
    pub(super) fields: BTreeMap<u64, Vec<String>>,
    /// The types of all tables, oldest first, which is the order in which flecs's queries walk them.
    pub(super) tables: Vec<Vec<u64>>,
    /// One for each of the save's lists of entities.
    pub(super) groups: Vec<GroupData>,
    /// Singletons and systems' timers: the owner, the component, and any value.
    pub(super) attached: Vec<(u64, u64, Option<ValuesData>)>,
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
    /// A plain entity in use as a tag, with its path if it has one. A game may make these as it runs.
    Tag(Option<String>),
    /// A component, a system or the like.
    Other(Option<String>),
    /// A migration has dropped it.
    Removed,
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
    fn id_of(&self, name: &str) -> Option<u64> {
        let found = self
            .definitions
            .iter()
            .find(|(_, one)| one.path() == Some(name));
        found.map(|(id, _)| *id)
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
        if let Some(id) = self.setup.remove(old) {
            self.setup.insert(new.to_owned(), id);
        }
        for one in self.definitions.values_mut() {
            if let Definition::Tag(Some(path)) | Definition::Other(Some(path)) = one
                && path == old
            {
                new.clone_into(path);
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
        if let Some(id) = self.id_of(name) {
            self.definitions.insert(id, Definition::Removed);
        }
    }
}

impl Definition {
    pub(super) fn path(&self) -> Option<&str> {
        match self {
            Self::Tag(path) | Self::Other(path) => path.as_deref(),
            _ => None,
        }
    }
}
