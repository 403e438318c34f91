//! What component types are called, when several want one name.

use std::collections::HashMap;

use super::Registry;
use crate::describe::short_name;

impl Registry {
    /// The next type's short name, its name in files, and its name in checksums.
    pub(super) fn claim_names(
        &mut self,
        path: &str,
        chosen: Option<&str>,
        internal: bool,
    ) -> [String; 3] {
        let (index, built_in) = (self.types.len(), is_built_in(path));
        let short = chosen.map_or_else(|| short_name(path), str::to_owned);
        if !built_in {
            self.free_name(&short, path, !internal);
        }
        let first_free = |taken: &HashMap<String, usize>, wanted: String| {
            let mut names = [wanted, path.to_owned()].into_iter();
            let free = names.find(|name| !taken.contains_key(name));
            free.unwrap_or_else(|| format!("{path}#{index}"))
        };
        let name = first_free(&self.by_name, short.clone());
        let lasting_name = match built_in && internal {
            true => first_free(&self.by_name, format!("safi::{short}")),
            false => name.clone(),
        };
        self.by_name.insert(name.clone(), index);
        self.by_name.insert(lasting_name.clone(), index);
        [short, name, lasting_name]
    }

    /// Safi's internal types are in no file, so they give way to a game's of the same name.
    fn free_name(&mut self, name: &str, wanted_by: &str, is_saved: bool) {
        let Some(&index) = self.by_name.get(name) else {
            return;
        };
        let holder = &mut self.types[index];
        let path = holder.sort_key.1;
        if holder.internal && is_built_in(path) {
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

fn is_built_in(type_path: &str) -> bool {
    const CRATES: [&str; 8] = [
        "ecs", "core", "scene", "physics", "assets", "audio", "ui", "c",
    ];
    let own = type_path
        .strip_prefix("safi_")
        .and_then(|rest| rest.split_once("::"));
    own.is_some_and(|(name, _)| CRATES.contains(&name))
}
