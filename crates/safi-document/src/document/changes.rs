//! The edits made during a run, as a list that the user can choose from.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use safi_core::ecs::{Entity, World};
use safi_level::{EntityId, EntityRecord, Linker, NAME, describe};
use serde_json::Value;

use crate::edit::{Op, Step, UndoHistory};

/// Something that the user changed during a run, however many edits it took.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunChange {
    /// What changed, such as `Fan: Spin.speed from 5 to 7`.
    pub label: String,
    /// The entity, or the first of several.
    pub entity: EntityId,
}

/// The steps of runs that have been neither kept nor discarded. A Stop or a seek takes them out of
/// the world's history, so they are held here.
#[derive(Default)]
pub(super) struct RunEdits {
    pub(super) steps: Vec<Arc<Step>>,
    pub(super) changes: Vec<RunChange>,
    /// In their order, each with the position of its change, or none if it goes with any.
    ops: Vec<(Option<usize>, Op)>,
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

    pub(super) fn ops(&self, chosen: impl Fn(usize) -> bool) -> Vec<Op> {
        let mut ops = Vec::new();
        for (_, op) in self
            .ops
            .iter()
            .filter(|(change, _)| change.is_none_or(&chosen))
        {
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
                Op::Parent { id, .. } => (vec![id], None),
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

        let mut groups = Groups::default();
        self.steps.iter().for_each(|step| groups.add_step(step));
        let mut fates = Vec::new();
        self.changes.clear();
        for group in &groups.list {
            // Stop removes what the simulation spawned, so edits to those entities are dropped.
            let exists = history.in_run
                || matches!(group.kind, Kind::Created(_))
                || group.id.find(world).is_some();
            fates.push(match groups.label(group, world, history.in_run) {
                _ if !exists => None,
                Some(label) => {
                    self.changes.push(RunChange {
                        label,
                        entity: group.id.clone(),
                    });
                    Some(Some(self.changes.len() - 1))
                }
                // Keep these, since other changes may depend on a parent that was later undone.
                None => matches!(group.kind, Kind::Created(_) | Kind::Parent).then_some(None),
            });
        }
        let ops = groups.ops.into_iter();
        self.ops = ops
            .filter_map(|(group, op)| Some((fates[group]?, op)))
            .collect();
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Kind<'a> {
    Fields(&'a str, Vec<&'a str>),
    /// Adding or removing it, and all later edits to it.
    Component(&'a str),
    Parent,
    /// This many, and all later edits to them.
    Created(usize),
    Deleted,
}

struct Group<'a> {
    id: &'a EntityId,
    kind: Kind<'a>,
    /// The operation that takes back the first of the group, and the last that it made.
    first: Option<&'a Op>,
    last: Option<&'a Op>,
    /// How many of the created entities have been deleted again.
    deleted: usize,
    /// Whether something else changed the fields between two of its edits.
    disturbed: bool,
}

#[derive(Default)]
struct Groups<'a> {
    list: Vec<Group<'a>>,
    by_key: HashMap<(&'a EntityId, Kind<'a>), usize>,
    created: HashMap<&'a EntityId, usize>,
    created_tops: HashSet<&'a EntityId>,
    /// Entities that may no longer be there to ask for their names.
    records: HashMap<&'a EntityId, &'a EntityRecord>,
    ops: Vec<(usize, Op)>,
}

fn key_of(op: &Op) -> Option<(&EntityId, Kind<'_>)> {
    Some(match op {
        Op::Fields {
            id,
            component,
            fields,
        } => (
            id,
            Kind::Fields(
                component,
                fields.iter().map(|(pointer, _)| pointer.as_str()).collect(),
            ),
        ),
        Op::Component { id, component, .. } => (id, Kind::Component(component)),
        Op::Parent { id, .. } => (id, Kind::Parent),
        _ => return None,
    })
}

impl<'a> Groups<'a> {
    fn group(&mut self, id: &'a EntityId, kind: Kind<'a>) -> usize {
        let whole = match kind {
            Kind::Fields(component, _) => self.by_key.get(&(id, Kind::Component(component))),
            _ => None,
        };
        if let Some(&group) = self.created.get(id).or(whole) {
            return group;
        }
        *self.by_key.entry((id, kind.clone())).or_insert_with(|| {
            self.list.push(Group {
                id,
                kind,
                first: None,
                last: None,
                deleted: 0,
                disturbed: false,
            });
            self.list.len() - 1
        })
    }

    fn add_step(&mut self, step: &'a Step) {
        for op in &step.backward {
            if let Op::Fields { fields: found, .. } = op
                && let Some(&group) = key_of(op).and_then(|key| self.by_key.get(&key))
                && let Some(Op::Fields { fields: left, .. }) = self.list[group].last
            {
                self.list[group].disturbed |= found != left;
            }
        }
        let mut deleted = step.backward.iter().filter_map(|op| match op {
            Op::Insert(records) => Some(records),
            _ => None,
        });
        for op in &step.forward {
            match op {
                Op::Insert(records) => {
                    let tops: Vec<_> = EntityRecord::tops(records).collect();
                    let Some(first) = tops.first() else { continue };
                    let group = self.group(&first.id, Kind::Created(tops.len()));
                    self.created
                        .extend(records.iter().map(|record| (&record.id, group)));
                    self.created_tops.extend(tops.iter().map(|top| &top.id));
                    self.ops.push((group, op.clone()));
                }
                Op::Remove(_) => {
                    if let Some(records) = deleted.next() {
                        self.add_deletion(records);
                    }
                }
                _ => {
                    let Some((id, kind)) = key_of(op) else {
                        continue;
                    };
                    let group = self.group(id, kind.clone());
                    if self.list[group].kind == kind {
                        self.list[group].last = Some(op);
                    }
                    self.ops.push((group, op.clone()));
                }
            }
            self.note_records(op);
        }
        for op in &step.backward {
            self.note_records(op);
            if let Some(&group) = key_of(op).and_then(|key| self.by_key.get(&key)) {
                self.list[group].first.get_or_insert(op);
            }
        }
    }

    /// An authored entity that is deleted along with one made in this run is listed by itself.
    fn add_deletion(&mut self, records: &'a [EntityRecord]) {
        let tops: HashSet<_> = EntityRecord::tops(records).map(|top| &top.id).collect();
        for EntityRecord { id, parent, .. } in records {
            let below_created = parent
                .as_ref()
                .is_some_and(|id| self.created.contains_key(id));
            if self.created_tops.contains(id) || tops.contains(id) || below_created {
                let group = self.group(id, Kind::Deleted);
                self.list[group].deleted += usize::from(self.created_tops.contains(id));
                self.ops.push((group, Op::Remove(vec![id.clone()])));
            }
        }
    }

    fn note_records(&mut self, op: &'a Op) {
        if let Op::Insert(records) = op {
            self.records
                .extend(records.iter().map(|record| (&record.id, record)));
        }
    }

    fn name(&self, id: &EntityId, world: &World) -> String {
        let recorded = || self.records.get(id).map(|record| record.describe());
        let living = id.find(world).map(|entity| describe(world, entity));
        living.or_else(recorded).unwrap_or_else(|| id.to_string())
    }

    /// `None` if its edits cancel out.
    fn label(&self, group: &Group<'_>, world: &World, in_run: bool) -> Option<String> {
        let name = self.name(group.id, world);
        Some(match (&group.kind, group.first, group.last) {
            (Kind::Created(count), ..) => match count.checked_sub(group.deleted + 1)? {
                0 => format!("Create {name}"),
                more => format!("Create {name} and {more} more"),
            },
            (Kind::Deleted, ..) => format!("Delete {name}"),
            (
                Kind::Fields(component, _),
                Some(Op::Fields { fields: old, .. }),
                Some(Op::Fields { fields: new, .. }),
            ) => {
                if old == new && !group.disturbed {
                    return None;
                }
                // After Stop, keeping replaces the authored value, not the one that was played.
                let authored = group.id.find(world).filter(|_| !in_run).and_then(|entity| {
                    let json = Linker::default().get(world, entity, component).ok()?;
                    serde_json::from_str::<Value>(&json).ok()
                });
                let changes = old.iter().zip(new).map(|((pointer, old), (_, new))| {
                    let authored = authored.as_ref().and_then(|whole| whole.pointer(pointer));
                    let (old, new) = (brief(authored.unwrap_or(old)), brief(new));
                    format!("{} from {old} to {new}", field_name(component, pointer))
                });
                format!("{name}: {}", changes.collect::<Vec<_>>().join(", "))
            }
            (_, Some(Op::Component { json: None, .. }), Some(Op::Component { json: None, .. })) => {
                return None;
            }
            (Kind::Component(component), _, Some(Op::Component { json: None, .. })) => {
                format!("{name}: remove {component}")
            }
            (Kind::Component(NAME), ..) => format!("{name}: rename"),
            (Kind::Component(component), ..) => format!("{name}: add {component}"),
            (Kind::Fields(component, _), ..) => format!("{name}: change {component}"),
            (_, Some(Op::Parent { parent: old, .. }), Some(Op::Parent { parent: new, .. }))
                if old == new =>
            {
                return None;
            }
            (
                _,
                _,
                Some(Op::Parent {
                    parent: Some(parent),
                    ..
                }),
            ) => format!("{name}: move into {}", self.name(parent, world)),
            (Kind::Parent, ..) => format!("{name}: move to the top level"),
        })
    }
}

/// The field as Rust code would write it, such as `Transform.position.y`.
fn field_name(component: &str, pointer: &str) -> String {
    let parts = pointer
        .split('/')
        .skip(1)
        .map(|part| match part.parse::<usize>() {
            Ok(axis @ ..4) if component == "Transform" => {
                format!(".{}", ["x", "y", "z", "w"][axis])
            }
            Ok(index) => format!("[{index}]"),
            Err(_) => format!(".{part}"),
        });
    parts.fold(component.to_owned(), |name, part| name + &part)
}

/// Short enough for a line of a dialog.
fn brief(value: &Value) -> String {
    const LONGEST: usize = 40;
    let text = match value {
        Value::Number(number) if number.is_f64() => {
            let exact = number.as_f64().unwrap_or_default();
            let rounded = (exact * 1e3).round() / 1e3;
            (if rounded == 0.0 && exact.abs() > 1e-6 {
                exact
            } else {
                rounded + 0.0
            })
            .to_string()
        }
        Value::Array(items) => format!(
            "[{}]",
            items
                .iter()
                .take(LONGEST)
                .map(brief)
                .collect::<Vec<_>>()
                .join(", ")
        ),
        other => other.to_string(),
    };
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
