//! Gathering a run's operations into the changes that a user would name.

use std::collections::{HashMap, HashSet};

use safi_core::ecs::World;
use safi_level::{EntityId, EntityRecord, Linker, NAME, OVERRIDES, describe};
use serde_json::Value;

use crate::edit::{Op, Step, owner_of, world_id};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Kind<'a> {
    Fields(&'a str, Vec<&'a str>),
    /// Adding or removing it, and all later edits to it.
    Component(&'a str),
    Parent,
    Order,
    /// Leaving out a part with these keys, or else reverting it.
    Part(&'a [String], bool),
    /// This many, and all later edits to them.
    Created(usize),
    Deleted,
}

pub(super) struct Group<'a> {
    pub(super) id: &'a EntityId,
    pub(super) kind: Kind<'a>,
    /// The operation that takes back the first of the group, and the last that it made.
    first: Option<&'a Op>,
    last: Option<&'a Op>,
    /// How many of the created entities have been deleted again.
    deleted: usize,
    /// Whether something else changed the fields between two of its edits.
    disturbed: bool,
}

#[derive(Default)]
pub(super) struct Groups<'a> {
    pub(super) list: Vec<Group<'a>>,
    by_key: HashMap<(&'a EntityId, Kind<'a>), usize>,
    created: HashMap<&'a EntityId, usize>,
    created_tops: HashSet<&'a EntityId>,
    /// Entities that may no longer be there to ask for their names.
    records: HashMap<&'a EntityId, &'a EntityRecord>,
    pub(super) ops: Vec<(usize, Op)>,
    names: HashMap<&'a EntityId, &'a str>,
    is_elsewhere: bool,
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
        Op::Move { id, .. } => (id, Kind::Order),
        Op::Part {
            id, keys, left_out, ..
        } => (id, Kind::Part(keys, *left_out)),
        _ => return None,
    })
}

impl<'a> Groups<'a> {
    /// `is_elsewhere` if the world holds another level, whose entities may have the same ids.
    pub(super) fn new(is_elsewhere: bool) -> Self {
        Self {
            is_elsewhere,
            ..Self::default()
        }
    }

    fn group(&mut self, id: &'a EntityId, kind: Kind<'a>) -> usize {
        let whole = match kind {
            Kind::Fields(component, _) => self.by_key.get(&(id, Kind::Component(component))),
            _ => None,
        };
        let of_instance = || {
            id.as_part()
                .find_map(|(instance, _)| self.created.get(&instance))
        };
        if let Some(&group) = self.created.get(id).or_else(of_instance).or(whole) {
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

    pub(super) fn add_step(&mut self, step: &'a Step) {
        self.names
            .extend(step.names.iter().map(|(id, name)| (id, name.as_str())));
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
        if *id == world_id() {
            return "World".to_owned();
        }
        let recorded = || self.records.get(id).map(|record| record.describe());
        let living = match self.is_elsewhere {
            true => self.names.get(id).map(|name| (*name).to_owned()),
            false => id.find(world).map(|entity| describe(world, entity)),
        };
        living.or_else(recorded).unwrap_or_else(|| id.to_string())
    }

    /// `None` if its edits cancel out.
    pub(super) fn label(&self, group: &Group<'_>, world: &World, in_run: bool) -> Option<String> {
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
                let authored = owner_of(world, group.id)
                    .filter(|_| !in_run)
                    .and_then(|owner| {
                        let json = Linker::default().get(world, owner, component).ok()?;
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
            (Kind::Component(OVERRIDES), ..) => format!("{name}: revert its parts"),
            (Kind::Part(keys, left_out), _, last) => {
                let part = match last {
                    Some(Op::Part { name, .. }) => name.clone(),
                    _ => keys.join(", "),
                };
                format!(
                    "{name}: {} {part}",
                    if *left_out { "leave out" } else { "revert" }
                )
            }
            (Kind::Order, ..) => format!("{name}: move among its siblings"),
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
