//! What component types are called, when several want one name.

use std::collections::HashMap;

use super::Registry;
use crate::short_name;

impl Registry {
    /// The next type's short name, its name in files, and its name in checksums.
    pub(super) fn claim_names(
        &mut self,
        path: &str,
        chosen: Option<&str>,
        internal: bool,
    ) -> [String; 3] {
        let (index, gives_way) = (self.types.len(), gives_way(path, internal));
        let short = chosen.map_or_else(|| short_name(path), str::to_owned);
        if !gives_way {
            self.free_name(&short, path, !internal);
        }
        let first_free = |taken: &HashMap<String, usize>, wanted: String| {
            let mut names = [wanted, path.to_owned()].into_iter();
            let free = names.find(|name| !taken.contains_key(name));
            free.unwrap_or_else(|| format!("{path}#{index}"))
        };
        let name = first_free(&self.by_name, short.clone());
        // Which of two types with one path came first may depend on a future that was abandoned.
        if let Some(twin) = self
            .types
            .iter()
            .find(|known| known.sort_key.1 == path && known.sort_key.0 == short)
        {
            let lasting_name = twin.lasting_name.clone();
            self.by_name.insert(name.clone(), index);
            return [short, name, lasting_name];
        }
        let lasting_name = match gives_way {
            true => first_free(&self.by_name, format!("safi::{short}")),
            false => name.clone(),
        };
        self.by_name.insert(name.clone(), index);
        self.by_name.insert(lasting_name.clone(), index);
        [short, name, lasting_name]
    }

    /// A foreign component's name in files. Safi's own components keep theirs.
    pub(super) fn claim_foreign_name(&mut self, path: &str, index: usize) -> String {
        self.free_name(path, path, false);
        let name = match self.by_name.contains_key(path) {
            true => format!("game.{path}"),
            false => path.to_owned(),
        };
        self.by_name.insert(name.clone(), index);
        name
    }

    /// Takes the name from a holder that gives way, or else warns of the clash.
    fn free_name(&mut self, name: &str, wanted_by: &str, is_saved: bool) {
        let Some(&index) = self.by_name.get(name) else {
            return;
        };
        let holder = &mut self.types[index];
        let path = &holder.sort_key.1;
        if gives_way(path, holder.internal) {
            holder.name.clone_from(&holder.lasting_name);
            self.by_name.remove(name);
        } else if is_saved {
            tracing::warn!(
                "`{path}` has the name `{name}`, so files must call the other `{wanted_by}`; \
                 give it a name of its own with #[component(name = \"…\")]"
            );
        }
    }
}

/// The pinned path with the type's generic arguments, or else the type's own path.
pub(crate) fn lasting_path(type_name: &str, pinned: Option<&str>) -> String {
    let Some(pinned) = pinned else {
        return type_name.to_owned();
    };
    let arguments = type_name.find('<').filter(|_| type_name.ends_with('>'));
    pinned.to_owned() + arguments.map_or("", |start| &type_name[start..])
}

/// Safi's internal types are in no file, so they leave their short names to games.
fn gives_way(path: &str, internal: bool) -> bool {
    internal && path.starts_with("safi::")
}
