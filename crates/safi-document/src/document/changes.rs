//! The edits made during a run, as a list that the user can choose from.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use safi_core::AssetPath;
use safi_core::ecs::{Entity, World};
use safi_level::EntityId;

use super::groups::{Groups, Kind};
use crate::edit::{Op, Step, UndoHistory, owner_of};

/// Something that the user changed during a run, however many edits it took.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunChange {
    /// What changed, such as `Fan: Spin.speed from 5 to 7`.
    pub label: String,
    /// The entity, or the first of several.
    pub entity: EntityId,
    /// The file that it belongs in, from the asset root, if that is not the document's.
    pub level: Option<AssetPath>,
}

/// The steps of runs that have been neither kept nor discarded. A Stop or a seek takes them out of
/// the world's history, so they are held here.
#[derive(Default)]
pub(super) struct RunEdits {
    pub(super) steps: Vec<Arc<Step>>,
    pub(super) changes: Vec<RunChange>,
    /// By level and in their order, each with the position of its change, or none if it goes with any.
    ops: BTreeMap<Option<AssetPath>, Vec<(Option<usize>, Op)>>,
    /// The entities that the live run's edits have touched, and which of their components.
    marks: HashMap<Entity, HashSet<String>>,
}

impl RunEdits {
    pub(super) fn follow(&mut self, history: &UndoHistory) {
        let undone = history
            .undone
            .iter()
            .filter(|step| step.in_run)
            .map(|step| step.id);
        let settled = history
            .done
            .iter()
            .flat_map(|step| step.settles.iter().copied());
        let gone: HashSet<u64> = undone.chain(settled).collect();
        self.steps.retain(|step| !gone.contains(&step.id));
        // Steps keep their order, since one that a rewind removed may depend on an earlier one.
        let places: HashMap<u64, usize> = self.steps.iter().map(|step| step.id).zip(0..).collect();
        for step in history.done.iter().filter(|step| step.in_run) {
            match places.get(&step.id) {
                Some(&place) => self.steps[place] = step.clone(),
                None => self.steps.push(step.clone()),
            }
        }
    }

    /// The other files that have a chosen change.
    pub(super) fn levels(&self, chosen: impl Fn(usize) -> bool) -> BTreeSet<&AssetPath> {
        let changes = self
            .changes
            .iter()
            .enumerate()
            .filter(|(nth, _)| chosen(*nth));
        changes
            .filter_map(|(_, change)| change.level.as_ref())
            .collect()
    }

    pub(super) fn ops(&self, level: Option<&AssetPath>, chosen: impl Fn(usize) -> bool) -> Vec<Op> {
        let (all, mut ops) = (
            self.ops.get(&level.cloned()).into_iter().flatten(),
            Vec::new(),
        );
        for (_, op) in all.filter(|(change, _)| change.is_none_or(&chosen)) {
            match (ops.last_mut(), op) {
                // Each removal searches the whole world for links.
                (Some(Op::Remove(all)), Op::Remove(more)) => all.extend_from_slice(more),
                _ => ops.push(op.clone()),
            }
        }
        ops
    }

    pub(super) fn is_marked(&self, entity: Entity, component: Option<&str>) -> bool {
        let marked = self.marks.get(&entity);
        marked.is_some_and(|marked| component.is_none_or(|component| marked.contains(component)))
    }

    pub(super) fn summarise(&mut self, world: &World, history: &UndoHistory) {
        self.marks.clear();
        for op in history
            .done
            .iter()
            .filter(|step| step.in_run)
            .flat_map(|step| &step.forward)
        {
            let (ids, component) = match op {
                Op::Fields { id, component, .. } | Op::Component { id, component, .. } => {
                    (vec![id], Some(component))
                }
                Op::Parent { id, .. } | Op::Move { id, .. } | Op::Part { id, .. } => {
                    (vec![id], None)
                }
                Op::Insert(records) => (records.iter().map(|record| &record.id).collect(), None),
                _ => continue,
            };
            for entity in ids.into_iter().filter_map(|id| id.find(world)) {
                self.marks
                    .entry(entity)
                    .or_default()
                    .extend(component.cloned());
            }
        }

        self.changes.clear();
        self.ops.clear();
        let levels = self
            .steps
            .iter()
            .flat_map(|step| step.homes.values().cloned());
        for level in levels.chain([None]).collect::<BTreeSet<_>>() {
            let in_level = |step: &Arc<Step>| match step.homes.is_empty() && level.is_none() {
                true => step.clone(),
                false => Arc::new(step.in_level(level.as_ref())),
            };
            let steps: Vec<_> = self.steps.iter().map(in_level).collect();
            self.add_changes(&steps, level, world, history.in_run);
        }
    }

    fn add_changes(
        &mut self,
        steps: &[Arc<Step>],
        level: Option<AssetPath>,
        world: &World,
        in_run: bool,
    ) {
        let mut groups = Groups::new(level.is_some());
        steps.iter().for_each(|step| groups.add_step(step));
        let mut fates = Vec::new();
        for group in &groups.list {
            // Stop removes what the simulation spawned, so edits to those entities are dropped.
            let is_past = in_run || level.is_some();
            let exists = is_past
                || matches!(group.kind, Kind::Created(_))
                || owner_of(world, group.id).is_some();
            fates.push(match groups.label(group, world, is_past) {
                _ if !exists => None,
                Some(label) => {
                    self.changes.push(RunChange {
                        label: level
                            .as_ref()
                            .map(|path| format!("{path}: {label}"))
                            .unwrap_or(label),
                        entity: group.id.clone(),
                        level: level.clone(),
                    });
                    Some(Some(self.changes.len() - 1))
                }
                // Keep these, since other changes may depend on a parent that was later undone.
                None => matches!(group.kind, Kind::Created(_) | Kind::Parent).then_some(None),
            });
        }
        let ops = groups
            .ops
            .into_iter()
            .filter_map(|(group, op)| Some((fates[group]?, op)));
        self.ops.insert(level, ops.collect());
    }
}
