//! The entities in the order in which the hierarchy shows them.

use std::collections::{BTreeSet, HashMap, HashSet};

use safi_core::Name;
use safi_core::ecs::{Entity, World};

use crate::{looks, widgets};

/// How many entities are sorted in one frame when it was the game that changed them. A big world
/// that never stops spawning then shows a list that is a moment old, and costs no more per frame.
const SLICE: usize = 1000;

#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub(crate) entity: Entity,
    pub(crate) depth: usize,
}

#[derive(Default)]
pub(crate) struct Listing {
    /// Each entity after its parent, or `None` for the top level, sorted by parent. Children are in
    /// their own order, and the top level is by its numbers and then by name.
    sorted: Vec<(Option<Entity>, Entity)>,
    /// The world's revision and size when the last sort began.
    revision: Option<u64>,
    count: usize,
    needle: String,
    sort: Option<Sort>,
    open: HashSet<Entity>,
    rows: Vec<Row>,
    rows_are_stale: bool,
}

/// A sort in progress.
struct Sort {
    waiting: Vec<Entity>,
    done: BTreeSet<(Option<Entity>, bool, String, Entity)>,
}

impl Listing {
    /// Catches up with the world: wholly if `at_once`. With a `needle`, lists matches and no tree.
    pub(crate) fn refresh(&mut self, world: &World, needle: &str, at_once: bool) {
        let revision = Some(
            world
                .revision::<Name>()
                .wrapping_add(world.revision::<safi_level::ListOrder>()),
        );
        let searched = needle != self.needle;
        let count = world.entity_count();
        // Too much has changed for the old list to be of use, as when a scene opens.
        let unlike = count.abs_diff(self.count) * 2 > self.count;
        let at_once = at_once || searched || unlike;
        if searched || revision != self.revision && (at_once || self.sort.is_none()) {
            (self.revision, self.count) = (revision, count);
            needle.clone_into(&mut self.needle);
            self.sort = Some(Sort {
                waiting: world.entities().collect(),
                done: BTreeSet::new(),
            });
        }
        if let Some(sort) = &mut self.sort {
            let keep = match at_once {
                true => 0,
                false => sort.waiting.len().saturating_sub(SLICE),
            };
            for entity in sort.waiting.drain(keep..) {
                let parent = match needle {
                    "" => world.hierarchy().parent(entity),
                    _ if widgets::matches(&looks::name(world, entity), needle) => None,
                    _ => continue,
                };
                let key = (world.get::<Name>(entity)).map_or_else(String::new, |n| sort_key(&n.0));
                sort.done.insert((parent, key.is_empty(), key, entity));
            }
        }
        if let Some(sort) = self.sort.take_if(|sort| sort.waiting.is_empty()) {
            let done = sort.done.into_iter();
            self.sorted = done.map(|(parent, .., entity)| (parent, entity)).collect();
            let roots = self.sorted.partition_point(|entry| entry.0.is_none());
            let numbers = world.read::<&safi_level::ListOrder>();
            let number = |entity| numbers.get(entity).map_or(f64::INFINITY, |own| own.0);
            if !numbers.is_empty() {
                self.sorted[..roots].sort_by(|a, b| number(a.1).total_cmp(&number(b.1)));
            }
            for siblings in self.sorted.chunk_by_mut(|a, b| a.0 == b.0) {
                let Some(parent) = siblings[0].0.filter(|_| siblings.len() > 1) else {
                    continue;
                };
                let places: HashMap<_, _> = world.hierarchy().children(parent).zip(0..).collect();
                // A prefab's roots come first, listed as they are in its own tab.
                let is_instance = world.has::<safi_level::Prefab>(parent);
                let is_root =
                    |child: &Entity| is_instance && world.has::<safi_core::Generated>(*child);
                if is_instance {
                    siblings.sort_by(|a, b| number(a.1).total_cmp(&number(b.1)));
                }
                siblings.sort_by_cached_key(|(_, child)| {
                    places.get(child).copied().filter(|_| !is_root(child))
                });
            }
            self.open.retain(|&entity| world.contains(entity));
            self.rows_are_stale = true;
        }
        if std::mem::take(&mut self.rows_are_stale) {
            self.flatten();
        }
    }

    pub(crate) fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// During a search, that is only the matches.
    pub(crate) fn top_level(&self) -> impl Iterator<Item = Entity> {
        self.children(None).iter().map(|entry| entry.1)
    }

    pub(crate) fn position(&self, entity: Entity) -> Option<usize> {
        self.rows.iter().position(|row| row.entity == entity)
    }

    pub(crate) fn has_children(&self, entity: Entity) -> bool {
        !self.children(Some(entity)).is_empty()
    }

    pub(crate) fn is_open(&self, entity: Entity) -> bool {
        self.open.contains(&entity)
    }

    pub(crate) fn set_open(&mut self, entity: Entity, open: bool) {
        self.rows_are_stale |= match open {
            true => self.open.insert(entity),
            false => self.open.remove(&entity),
        };
    }

    fn children(&self, parent: Option<Entity>) -> &[(Option<Entity>, Entity)] {
        let start = self.sorted.partition_point(|entry| entry.0 < parent);
        let end = self.sorted.partition_point(|entry| entry.0 <= parent);
        &self.sorted[start..end]
    }

    fn flatten(&mut self) {
        let mut rows = std::mem::take(&mut self.rows);
        rows.clear();
        let mut levels = vec![self.children(None).iter()];
        while let Some(level) = levels.last_mut() {
            let Some(&(_, entity)) = level.next() else {
                levels.pop();
                continue;
            };
            let depth = levels.len() - 1;
            rows.push(Row { entity, depth });
            if self.is_open(entity) {
                levels.push(self.children(Some(entity)).iter());
            }
        }
        self.rows = rows;
    }
}

/// Ignores case, and puts each number's length before it so that `Crate 2` precedes `Crate 10`.
fn sort_key(name: &str) -> String {
    let mut key = String::with_capacity(name.len() + 2);
    let mut in_number = false;
    for (at, letter) in name.char_indices() {
        if letter.is_ascii_digit() && !in_number {
            let digits = name[at..].bytes().take_while(u8::is_ascii_digit).count();
            key.push(char::from(b'0' + digits.min(16) as u8));
        }
        in_number = letter.is_ascii_digit();
        key.extend(letter.to_lowercase());
    }
    key
}
